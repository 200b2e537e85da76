//! How much each bot learns and searches.

use super::learning::LessonLength;
use super::spec::{BotSpec, Level};
use std::time::Duration;

#[derive(Clone, Copy)]
pub struct Effort {
    /// `None` for a bot that learns nothing.
    pub schooling: Option<LessonLength>,
    pub playouts: u32,
    pub time: Option<Duration>,
    /// How far out a position's lead may be, at random. A little makes games differ, and more makes mistakes.
    pub blur: f32,
}

impl Effort {
    pub fn of(spec: BotSpec) -> Self {
        let plain = Self { schooling: None, playouts: u32::MAX, time: None, blur: 0.0 };
        let learned = Self { schooling: Some(LessonLength::Full), blur: 0.04, ..plain };
        let hasty = Self { schooling: Some(LessonLength::Brief), ..learned };
        match spec {
            BotSpec::Random => Self { playouts: 0, ..plain },
            BotSpec::Iterations(playouts) => Self { playouts, ..plain },
            BotSpec::Time(time) => Self { time: Some(time), ..plain },
            BotSpec::Think(playouts) => Self { playouts, ..learned },
            BotSpec::ThinkFor(time) => Self { time: Some(time), ..learned },
            BotSpec::Level(Level::Easy) => Self { playouts: 4, blur: 0.8, ..hasty },
            BotSpec::Level(Level::Medium) => Self { playouts: 300, blur: 0.15, ..hasty },
            BotSpec::Level(Level::Hard) => {
                Self { schooling: Some(LessonLength::Piecemeal), time: Some(Duration::from_secs(1)), ..learned }
            }
        }
    }
}
