//! Learns a game's evaluation and policy by self-play. The work is counted and never timed, so the same rules and the
//! same seed always teach the same lesson.

mod fitting;
mod library;
mod practice;
mod storing;
mod training;

pub(crate) use library::features_of;
pub use library::{LessonLength, keep_every_lesson, lesson, lesson_by_seed, study};
