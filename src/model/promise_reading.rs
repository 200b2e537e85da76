//! What a program that checks promises reports of them.

use super::Saying;
use super::source::Span;

/// How one promise stood at one point of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PromiseReading {
    /// Where the promise is written.
    pub promise: Span,
    /// How far it is from being broken or, if negative, from being kept. It is never 0.
    pub margin: i64,
    /// Whether it was taken as a turn began, only to be compared with the one at that turn's end.
    pub opens_turn: bool,
    /// Its reason, if it was due here and did not hold.
    pub broken: Option<Saying>,
    /// How many events of the same run came before it.
    pub events_before: usize,
}
