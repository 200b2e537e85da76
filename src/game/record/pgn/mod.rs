//! Whole games as other programs write them: PGN, PDN, or a plain list of moves.

mod headers;
mod leniency;
mod pdn;
mod playing;
mod reading;
mod replaying;
mod results;
mod writing;

pub use playing::RefusedMove;
pub use reading::{Flaw, ScoreSheet, read};
pub use replaying::{Replayed, Replayer};
pub use writing::write;
