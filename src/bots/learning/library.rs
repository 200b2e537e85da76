//! Each game's lessons: learnt once, shared by all its bots, and kept by the host for later runs.

use super::lesson::{FeatureSet, Lesson};
use super::training::{FIRST_ROUNDS, ROUNDS, Training};
use game::{Fault, Game};
use model::platform::{Deadline, Platform};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

const PIECE_OF_TIME: Duration = Duration::from_millis(400);

/// How much a bot learns before it plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LessonLength {
    /// A fraction of a second.
    Brief,
    /// A few seconds.
    Full,
    /// The brief lesson at once, and a little more of the full one each time that it is asked for.
    Piecemeal,
}

#[derive(Default)]
struct KnownLessons {
    brief: OnceLock<Arc<Lesson>>,
    full: OnceLock<Arc<Lesson>>,
    course: Mutex<Option<Training>>,
}

/// The lesson, or as much of it as there is when the deadline passes. The next call goes on from there.
pub fn lesson(
    game: &Game,
    schooling: LessonLength,
    platform: &dyn Platform,
    deadline: Deadline,
) -> Result<Arc<Lesson>, Fault> {
    let spare = KnownLessons::default();
    let shelf: &KnownLessons = game.annex().unwrap_or(&spare);
    let wanted = if schooling == LessonLength::Brief { &shelf.brief } else { &shelf.full };
    let recess = deadline.within((schooling == LessonLength::Piecemeal).then_some(PIECE_OF_TIME));
    loop {
        if let Some(lesson) = wanted.get() {
            return Ok(lesson.clone());
        }
        // The lock is let go between rounds, so that a bot in a hurry does not wait for one that is not.
        let mut course = shelf.course.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(course) = &mut *course else {
            *course = Some(shelf.open(game, platform)?);
            continue;
        };
        if wanted.get().is_none() {
            if deadline.has_passed() || (course.rounds >= FIRST_ROUNDS && recess.has_passed()) {
                return Ok(Arc::new(course.lesson()));
            }
            course.go_on(game, platform, deadline)?;
            shelf.keep(course, game, platform);
        }
    }
}

impl KnownLessons {
    fn open(&self, game: &Game, platform: &dyn Platform) -> Result<Training, Fault> {
        let (syllabus, name) = (Arc::new(FeatureSet::of(game)?), Lesson::name_for(game));
        if let Some(kept) = platform.recall(&name).and_then(|text| Lesson::read(&syllabus, &name, &text)) {
            self.full.get_or_init(|| Arc::new(kept));
        }
        Ok(Training::new(syllabus))
    }

    fn keep(&self, course: &Training, game: &Game, platform: &dyn Platform) {
        if course.rounds == FIRST_ROUNDS {
            self.brief.get_or_init(|| Arc::new(course.lesson()));
        } else if course.rounds == ROUNDS {
            let name = Lesson::name_for(game);
            platform.remember(&name, &self.full.get_or_init(|| Arc::new(course.lesson())).text(&name));
        }
    }
}
