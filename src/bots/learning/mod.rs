//! Learns, by self-play, how good a position is under the rules as stacked.
//!
//! A position's value is a weighted sum of its features. Many features are tied to one parameter, such as the worth of
//! a kind of piece wherever it stands, so that a few hundred games teach something.

mod evaluator;
mod features;
mod fitting;
mod landmarks;
mod lesson;
mod library;
mod practice;
mod room;
mod survey;
mod training;
mod weight_sharing;

pub(crate) use evaluator::Evaluator;
pub use evaluator::Mobility;
pub use lesson::Lesson;
pub use library::{LessonLength, lesson};

/// A playout takes about as long as looking at this many positions.
pub(crate) const POSITIONS_PER_PLAYOUT: u64 = 20;
