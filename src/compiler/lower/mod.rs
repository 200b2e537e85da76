//! Turns a rulebook into statements and terms, by partial evaluation: only what depends on the position is left.
//!
//! `settle` fixes the options, the players, the board and the state. `weave` then writes the game's code, with
//! `evaluate` for its expressions.

mod evaluate;
mod ground;
mod halt;
pub mod settle;
pub mod weave;
mod write;

pub use halt::Halt;
