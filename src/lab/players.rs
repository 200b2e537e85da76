//! Who plays a run: how hard the bots think, and what they have learnt.
//!
//! Every lesson has its quirks, and one of them can be worth thirty points to a seat. So a run has several lessons.

use super::run::{Run, lock};
use bots::worth::even_share;
use bots::{Bot, BotSpec, Effort, Lesson, LessonLength, Mobility, Survey, lesson_by_seed};
use game::{Fault, Game, Prompt, Runner};
use model::Seat;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::num::{NonZeroU32, NonZeroU64};
use std::sync::{Arc, Mutex};
use std::time::Duration;

const LESSONS_AT_A_TIME: NonZeroU32 = NonZeroU32::new(6).unwrap();
/// A lesson takes this share of the run's work, but within bounds: so many games between `think:1` bots, and so many
/// seconds of one core.
const LESSON_SHARE: f64 = 1.0 / 30.0;
const LESSON_GAMES: [f64; 2] = [500.0, 5000.0];
const LESSON_SECONDS: [f64; 2] = [0.5, 3.0];
/// The first lessons give way to new ones once playing has taken this many times as long as learning did.
const PLAY_TO_LEARNING: f64 = 10.0;
const FEWEST_ROUNDS: f64 = 500.0;
/// In an inquiry, the bots think as hard as lets two cores play this many games in a minute.
const GAMES_IN_A_MINUTE: f64 = 4000.0;
/// A browser, which has no native code, takes this many times as long as the work is reckoned at.
const SLOWNESS: f64 = if cfg!(target_family = "wasm") { 5.0 } else { 1.0 };
const LEAST_EFFORT: f64 = 4.0;
const MOST_EFFORT: f64 = 400.0;
/// The weaker bot does this many times less work, and misjudges positions by this much.
const WEAKNESS: u32 = 10;
const WEAK_BLUR: f32 = 0.5;
/// Enough that no two games are alike.
const STRONG_BLUR: f32 = 0.1;
/// The lead has changed once the first seat's likely share has gone from this far on one side of even to the other.
const CLEAR_LEAD: f32 = 0.15;

/// The lessons that take turns in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lessons {
    /// How many at a time.
    pub(super) count: NonZeroU32,
    /// For how many rounds the first of them serve.
    pub(super) rounds: NonZeroU64,
    /// What each takes, as reckoned.
    milliseconds: u32,
}

/// What a game between `think:1` bots takes, in seconds of one core. It is reckoned and not timed, so that a command
/// plays the same games on any machine.
#[derive(Clone, Copy)]
pub(super) struct Cost(f64);

#[derive(Clone, Copy)]
pub(super) enum Strength {
    AsNamed,
    Stronger,
    Weaker,
}

/// The lessons that have been carried over to one set of rules from another.
#[derive(Default)]
pub(super) struct Carried(Mutex<BTreeMap<u32, Arc<Lesson>>>);

/// Follows who is ahead in one game.
#[derive(Default)]
pub(super) struct Lead {
    mobility: Mobility,
    is_first_ahead: Option<bool>,
    /// `None` until a bot has had something to decide.
    pub changes: Option<u32>,
}

impl Cost {
    pub fn of(game: &Game) -> Result<Self, Fault> {
        Ok(Self(Survey::of(game)?.cost_of_a_game() / 1e9))
    }

    /// The `N` of `think:N` for an inquiry. Up to a minute, more time buys both more thought and more games; after
    /// that, only games.
    pub fn effort_for(self, time: Option<Duration>) -> u32 {
        let minutes = time.map_or(1.0, |time| (time.as_secs_f64() / 60.0).min(1.0));
        (120.0 * minutes.sqrt() / GAMES_IN_A_MINUTE / (SLOWNESS * self.0)).clamp(LEAST_EFFORT, MOST_EFFORT) as u32
    }

    /// For a run that ends with its time, or after so many games.
    pub fn lessons_for(self, effort: u32, time: Option<Duration>, games: Option<u64>) -> Lessons {
        let game = self.0 * f64::from(effort);
        let least = (LESSON_GAMES[0] * self.0).min(LESSON_SECONDS[0]);
        let most = (LESSON_GAMES[1] * self.0).clamp(LESSON_SECONDS[0], LESSON_SECONDS[1]);
        let by_games = games.map_or(most, |games| (LESSON_SHARE * games as f64 * game).clamp(least, most));
        // A lesson that is much shorter teaches too little, so it gives way less than thought does.
        let by_time = |time: Duration| LESSON_SHARE * 2.0 * time.as_secs_f64() / SLOWNESS.sqrt();
        let seconds = time.map_or(by_games, |time| by_games.min(by_time(time)));
        let learning = f64::from(LESSONS_AT_A_TIME.get()) * seconds;
        let rounds = NonZeroU64::new((PLAY_TO_LEARNING * learning / (2.0 * game)).max(FEWEST_ROUNDS) as u64);
        let rounds = rounds.unwrap_or(NonZeroU64::MAX);
        Lessons { count: LESSONS_AT_A_TIME, rounds, milliseconds: (1000.0 * seconds).ceil() as u32 }
    }
}

impl Lessons {
    pub(super) fn learn(&self, game: &Game, number: u32, run: Run) -> Result<Arc<Lesson>, Fault> {
        let length = LessonLength::Counted(Duration::from_millis(self.milliseconds.into()));
        lesson_by_seed(game, length, number.into(), run.platform, run.deadline)
    }
}

impl Carried {
    pub fn to(&self, game: &Game, lesson: &Lesson, number: u32, run: Run) -> Result<Arc<Lesson>, Fault> {
        if let Some(carried) = lock(&self.0).get(&number) {
            return Ok(carried.clone());
        }
        let carried = lesson.carried_to(game)?;
        // The deadline may have cut the lesson short.
        if !run.deadline.has_passed() {
            lock(&self.0).insert(number, carried.clone());
        }
        Ok(carried)
    }
}

/// Whether a run's lessons are for this bot. The levels learn in their own way.
pub(super) fn takes_lessons(spec: BotSpec) -> bool {
    matches!(spec, BotSpec::Think(_) | BotSpec::ThinkFor(_))
}

pub(super) fn new_bot(game: &Game, spec: BotSpec, strength: Strength, lesson: Option<&Arc<Lesson>>, seed: u64) -> Bot {
    let named = Effort::of(spec);
    let effort = match strength {
        Strength::AsNamed => named,
        Strength::Stronger => Effort { blur: STRONG_BLUR, ..named },
        Strength::Weaker => Effort { playouts: (named.playouts / WEAKNESS).max(1), blur: WEAK_BLUR, ..named },
    };
    match lesson.filter(|_| takes_lessons(spec)) {
        Some(lesson) => Bot::with_lesson(game, effort, lesson.clone(), seed),
        None => Bot::with_effort(game, effort, seed),
    }
}

impl Lead {
    pub fn look(&mut self, game: &Game, lesson: &Lesson, runner: &Runner, prompt: Prompt) {
        let changes = self.changes.get_or_insert(0);
        self.mobility = self.mobility.at(runner);
        if prompt.starts_turn && prompt.seat == Seat(0) && !runner.is_setting_up(game.program()) {
            let lead = lesson.evaluator(game).share(runner, self.mobility, Seat(0)) - even_share(game) as f32;
            let is_ahead = (lead.abs() > CLEAR_LEAD).then_some(lead > 0.0).or(self.is_first_ahead);
            *changes += u32::from(self.is_first_ahead.is_some() && is_ahead != self.is_first_ahead);
            self.is_first_ahead = is_ahead;
        }
    }
}
