//! Opponents that play any game from its rules alone, knowing only what their seat has observed.
//!
//! A [`Bot`] joins three parts. Its `belief` holds worlds that fit what the seat has seen. The `evaluation` gives a
//! position's value and each decision's odds, with weights that `learning` finds by self-play. The `search` uses both.

mod belief;
mod bot;
mod effort;
mod evaluation;
pub mod guest;
mod learning;
mod limits;
mod memory;
mod observations;
mod odds;
mod offered;
mod ordering;
mod search;
pub mod solve;
mod spec;
mod timing;
pub mod worth;

pub use belief::resample;
pub use bot::Bot;
pub use effort::Effort;
pub use evaluation::{Lesson, Mobility, Survey};
pub use learning::{LessonLength, keep_every_lesson, lesson, lesson_by_seed, study};
pub use limits::{Limits, Resources};
pub use observations::Observations;
pub use spec::{BotSpec, Level};
pub use timing::time_search;
