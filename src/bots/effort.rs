//! How much each bot learns and searches.

use super::evaluation::Survey;
use super::learning::LessonLength;
use super::spec::{BotSpec, Level};
use std::time::Duration;

/// The most reckoned time that `easy` or `medium` spends on a search.
const LEVELS_WORK: Duration = Duration::from_millis(350);

#[derive(Clone, Copy)]
pub struct Effort {
    /// `None` for a bot that learns nothing.
    pub schooling: Option<LessonLength>,
    pub playouts: u32,
    pub time: Option<Duration>,
    /// The most reckoned time that the playouts may take, in a game where they are slow.
    pub work: Option<Duration>,
    /// How far out a decision's lead may be, at random. A little makes games differ, and more makes mistakes.
    pub blur: f32,
}

impl Effort {
    pub fn of(spec: BotSpec) -> Self {
        let plain = Self { schooling: None, playouts: u32::MAX, time: None, work: None, blur: 0.0 };
        let learned = Self { schooling: Some(LessonLength::Full), blur: 0.03, ..plain };
        let hasty = Self { schooling: Some(LessonLength::Brief), work: Some(LEVELS_WORK), ..learned };
        match spec {
            BotSpec::Random => Self { playouts: 0, ..plain },
            BotSpec::Iterations(playouts) => Self { playouts, ..plain },
            BotSpec::Time(time) => Self { time: Some(time), ..plain },
            BotSpec::Think(playouts) => Self { playouts, ..learned },
            BotSpec::ThinkFor(time) => {
                Self { schooling: Some(LessonLength::for_thought(time)), time: Some(time), ..learned }
            }
            BotSpec::Level(Level::Easy) => Self { playouts: 4, blur: 0.5, ..hasty },
            BotSpec::Level(Level::Medium) => Self { playouts: 300, blur: 0.12, ..hasty },
            BotSpec::Level(Level::Hard) => {
                Self { schooling: Some(LessonLength::Piecemeal), time: Some(Duration::from_secs(1)), ..learned }
            }
        }
    }

    pub(crate) fn playouts_in(&self, survey: &Survey) -> u32 {
        let affordable = self.work.map(|work| work.as_nanos() / u128::from(survey.cost_of_a_playout()));
        affordable.map_or(self.playouts, |most| most.clamp(1, self.playouts.max(1).into()) as u32)
    }

    /// How often any one part of a decision may do something that costs so many nanoseconds.
    pub(crate) fn ceiling_at(&self, cost: Option<u64>) -> u64 {
        self.work.zip(cost).map_or(u64::MAX, |(work, cost)| (work.as_nanos() as u64 / cost).max(1))
    }
}
