//! Answers about a game, from its rules themselves: why a move is refused, what the rules now are, and what a house
//! rule changes. Nothing here does I/O.

mod citation;
mod diff;
mod refusal;
mod refused;
mod rulebook;
mod terms;
mod trace;
mod verdict;
mod wrap;

pub use citation::{headline, name_of, place, quote};
pub use diff::{ChangeKind, DiffSide, Difference, diff, first_difference};
pub use refusal::why_not;
pub use refused::Refused;
pub use rulebook::{hooks, rulebook};
pub use trace::trace;
pub use verdict::{Ruling, why};
pub use wrap::wrapped;
