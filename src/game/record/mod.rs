//! A game as people play it: its history, its save, and the moves that they type.
//! Nothing here does I/O.

mod clocks;
mod ending;
mod history;
#[doc(hidden)]
pub mod notation;
mod opening;
#[doc(hidden)]
pub mod pgn;
mod played_turn;
mod save;
mod time_control;
mod told;
mod turn_number;
mod undo;

pub use history::{Ending, Match, Moment, Written};
pub use opening::Opening;
#[doc(hidden)]
pub use played_turn::{MadeDecision, PlayedTurn, TurnPart};
pub use save::{Save, Seating};
#[doc(hidden)]
pub use {clocks::Clocks, time_control::TimeControl, turn_number::TurnNumber};

use crate::Fault;

/// A fault that lies in no rule.
fn fault(message: impl Into<String>) -> Fault {
    Fault { message: message.into(), span: None }
}
