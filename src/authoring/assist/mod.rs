//! The answers that an editor asks for, from the checked tree. They work in a file that does not load.
//!
//! An [`Analysis`] is one file among those of its game. Offsets count the bytes of its cleaned text.

mod analysis;
mod completion;
mod context;
mod hover;
mod outline;
mod problems;
pub mod reference;
mod rename;
mod search;
mod symbols;

pub use analysis::Analysis;
pub use completion::{Completion, Completions};
pub use hover::Hover;
pub use outline::{Heading, outline};
pub use problems::problems;
pub use search::FileRange;
pub use symbols::Category;
