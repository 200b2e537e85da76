//! Opponents that play any game from its rules alone, knowing only what their seat has observed.

mod bot;
mod effort;
pub mod guest;
mod learning;
mod limits;
mod observations;
mod pick;
mod search;
mod select;
pub mod solve;
mod spec;
mod think;
mod tree;
mod worlds;
pub mod worth;

pub use bot::Bot;
pub use effort::Effort;
pub use learning::{Lesson, LessonLength, Mobility, lesson};
pub use limits::{Limits, Resources};
pub use observations::Observations;
pub use spec::{BotSpec, Level};
