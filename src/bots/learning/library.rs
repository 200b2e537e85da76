//! Each game's lessons: learnt once, shared by all its bots, and kept by the host for later runs.
//!
//! A lesson is learnt in stages. Each begins from the one before, and from the third on lasts as long as all of those.

use super::storing::{name_for, read, text_of};
use super::training::Training;
use crate::evaluation::{FeatureSet, Lesson, Survey};
use game::{Fault, Game, Recipe, scramble};
use model::platform::{Deadline, Platform};
use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

const BRIEF: Duration = Duration::from_millis(250);
const FULL: Duration = Duration::from_millis(3000);
const LONGEST: Duration = Duration::from_secs(96);
const PIECE_OF_TIME: Duration = Duration::from_millis(400);
/// A game of which a brief lesson could play fewer random games than this begins from itself with no options set.
const FEW_GAMES: f64 = 100.0;
/// A program with more instructions than this takes too long to compile twice before a brief lesson.
const LARGE_PROGRAM: usize = 30_000;

/// How much a bot learns before it plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LessonLength {
    /// A quarter of a second of a usual processor.
    Brief,
    /// Three seconds.
    Full,
    /// This long. The work is reckoned, and not timed.
    Counted(Duration),
    /// The brief lesson at once, and a little more of a very long one each time that it is asked for.
    Piecemeal,
}

impl LessonLength {
    /// For a bot that thinks this long about each decision: whole stages, that take about as long as ten decisions.
    pub(crate) fn for_thought(time: Duration) -> Self {
        let lengths = std::iter::successors(Some(FULL), |length| Some(2 * *length));
        Self::Counted(lengths.take_while(|&length| length <= (12 * time).min(LONGEST / 4)).last().unwrap_or(FULL))
    }

    fn stages(self) -> Vec<Duration> {
        let whole = match self {
            Self::Brief => BRIEF,
            Self::Full => FULL,
            Self::Counted(length) => length,
            Self::Piecemeal => LONGEST,
        };
        let (mut stages, mut done) = (vec![whole.min(BRIEF)], BRIEF);
        while done < whole {
            let next = FULL.max(2 * done).min(whole);
            stages.push(next - std::mem::replace(&mut done, next));
        }
        stages
    }
}

/// The seed, and the lengths of the stages up to one.
type StageKey = (u64, Vec<Duration>);

/// What is kept with a compiled game.
#[derive(Default)]
struct Shelf {
    features: OnceLock<Result<Arc<FeatureSet>, Fault>>,
    parent: OnceLock<Option<Game>>,
    stages: Mutex<FxHashMap<StageKey, Arc<Mutex<Stage>>>>,
    keeps_every_lesson: AtomicBool,
}

#[derive(Default)]
enum Stage {
    #[default]
    Unknown,
    /// No earlier run has kept it.
    Unbegun,
    Underway(Box<Training>),
    Learnt(Arc<Lesson>),
}

/// A lesson that is being asked for.
#[derive(Clone, Copy)]
struct Course<'a> {
    seed: u64,
    platform: &'a dyn Platform,
    deadline: Deadline<'a>,
    /// After this, no round is begun but those of the first stage.
    recess: Deadline<'a>,
}

/// A stage's lesson, or else as much as has been learnt on the way to it.
type Learnt = Result<Arc<Lesson>, Arc<Lesson>>;

/// The lesson, or as much of it as there is when the deadline passes. The next call goes on from there.
pub fn lesson(
    game: &Game,
    length: LessonLength,
    platform: &dyn Platform,
    deadline: Deadline,
) -> Result<Arc<Lesson>, Fault> {
    lesson_by_seed(game, length, 0, platform, deadline)
}

/// One of many lessons that owe nothing to each other. Seed 0 gives the usual one.
pub fn lesson_by_seed(
    game: &Game,
    length: LessonLength,
    seed: u64,
    platform: &dyn Platform,
    deadline: Deadline,
) -> Result<Arc<Lesson>, Fault> {
    let recess = deadline.within((length == LessonLength::Piecemeal).then_some(PIECE_OF_TIME));
    let (Ok(lesson) | Err(lesson)) = Course { seed, platform, deadline, recess }.stage(game, &length.stages())?;
    Ok(lesson)
}

/// Goes on with a lesson of this game, or one that was carried to it, for some reckoned time. Nothing is kept.
pub fn study(
    lesson: &Lesson,
    game: &Game,
    work: Duration,
    seed: u64,
    platform: &dyn Platform,
    deadline: Deadline,
) -> Result<Arc<Lesson>, Fault> {
    let mut training = Training::new(lesson.clone(), false, work, seed);
    while !work.is_zero() && !training.is_done() && !deadline.has_passed() {
        training.go_on(game, platform, deadline)?;
    }
    Ok(Arc::new(training.lesson))
}

/// Has the platform remember a game's short lessons too, for workers that would otherwise each learn them.
pub fn keep_every_lesson(game: &Game) {
    if let Some(shelf) = game.annex::<Shelf>() {
        shelf.keeps_every_lesson.store(true, Ordering::Relaxed);
    }
}

pub(crate) fn features_of(game: &Game) -> Result<Arc<FeatureSet>, Fault> {
    let survey = || Ok(Arc::new(FeatureSet::new(game, Survey::of(game)?)));
    game.annex::<Shelf>().map_or_else(survey, |shelf| shelf.features.get_or_init(survey).clone())
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Course<'_> {
    /// The last of some stages.
    fn stage(self, game: &Game, stages: &[Duration]) -> Result<Learnt, Fault> {
        let spare = Shelf::default();
        let shelf = game.annex().unwrap_or(&spare);
        let slot = locked(&shelf.stages).entry((self.seed, stages.to_vec())).or_default().clone();
        let name = || name_for(game, self.seed, stages);
        let is_kept = stages.iter().sum::<Duration>() >= FULL || shelf.keeps_every_lesson.load(Ordering::Relaxed);
        loop {
            // The lock is let go between rounds, so that a bot in a hurry does not wait for one that is not.
            let mut stage = locked(&slot);
            match &mut *stage {
                Stage::Learnt(lesson) => return Ok(Ok(lesson.clone())),
                Stage::Unknown => {
                    let (text, features) =
                        (is_kept.then(|| self.platform.recall(&name())).flatten(), features_of(game)?);
                    let kept = text.and_then(|text| read(Lesson::blank(features), &name(), &text));
                    *stage = kept.map_or(Stage::Unbegun, |lesson| Stage::Learnt(Arc::new(lesson)));
                }
                Stage::Unbegun => {
                    drop(stage);
                    let training = match self.begin(game, shelf, stages)? {
                        Ok(training) => training,
                        Err(so_far) => return Ok(Err(so_far)),
                    };
                    let mut stage = locked(&slot);
                    if let Stage::Unbegun = *stage {
                        *stage = Stage::Underway(Box::new(training));
                    }
                }
                Stage::Underway(training) if training.is_done() => {
                    if is_kept {
                        self.platform.remember(&name(), &text_of(&training.lesson, &name()));
                    }
                    *stage = Stage::Learnt(Arc::new(training.lesson.clone()));
                }
                Stage::Underway(training) => {
                    if self.deadline.has_passed() || (stages.len() > 1 && self.recess.has_passed()) {
                        return Ok(Err(Arc::new(training.lesson.clone())));
                    }
                    training.go_on(game, self.platform, self.deadline)?;
                }
            }
        }
    }

    /// Learns what the last of some stages begins from.
    fn begin(self, game: &Game, shelf: &Shelf, stages: &[Duration]) -> Result<Result<Training, Arc<Lesson>>, Fault> {
        let (earlier, length) = (&stages[..stages.len() - 1], stages[stages.len() - 1]);
        let own = match earlier {
            [] => Arc::new(Lesson::blank(features_of(game)?)),
            _ => match self.stage(game, earlier)? {
                Ok(lesson) => lesson,
                Err(so_far) => return Ok(Err(so_far)),
            },
        };
        let training =
            Training::new((*own).clone(), earlier.is_empty(), length, scramble(self.seed, earlier.len() as u64));
        let is_brief = stages == [BRIEF] && game.program().code.len() <= LARGE_PROGRAM;
        let inherits = self.seed == 0 && (is_brief || stages == LessonLength::Full.stages());
        let parent = inherits.then(|| shelf.parent.get_or_init(|| parent_of(game, own.survey())).as_ref()).flatten();
        // A variant may mend rules that fail on their own.
        Ok(match parent.map(|parent| self.stage(parent, stages)) {
            Some(Ok(Ok(inherited))) => Ok(training.inheriting(&inherited)),
            Some(Ok(Err(so_far))) if earlier.is_empty() => Err(Arc::new(so_far.laid_over(training.lesson))),
            Some(Ok(Err(_))) => Err(own),
            Some(Err(_)) | None => Ok(training),
        })
    }
}

/// The game without its house rules. If it has none and is slow to play, it is the game with no options set.
fn parent_of(game: &Game, survey: &Survey) -> Option<Game> {
    let (recipe, roles) = (game.recipe(), &game.rulebook().files);
    let own = roles.iter().rposition(|role| role.is_of_game)? + 1;
    let mut parent = Recipe { files: recipe.files.get(..own)?.to_vec(), without: Vec::new(), ..recipe.clone() };
    if parent != *recipe {
        parent = parent.less_stray_options();
    } else if survey.cost as f64 * f64::from(survey.length) * FEW_GAMES > BRIEF.as_nanos() as f64 {
        parent.options.clear();
    }
    Some(parent).filter(|parent| parent != recipe).and_then(|parent| Game::compile(parent).ok())
}
