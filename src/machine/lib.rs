//! A compiled game, and what runs it. Nothing here knows the rule language.

pub mod costs;
mod engine;
pub mod interpreter;
#[cfg(all(feature = "native", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod native;
pub mod program;

pub use engine::{Engine, Gear, force_interpreter};
