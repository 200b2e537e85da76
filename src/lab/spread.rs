//! Spreads a run over workers that share no memory with it, as in a browser.
//!
//! One [`Study`] still says which games come next, so they are the games that threads would have played. Each lesson is
//! learnt by one worker, and reaches the others through what their platforms remember.

use super::LabError;
use super::experiment::Experiment;
use super::fixture::RoundKind;
use super::game_record::GameRecord;
use super::plan::Plan;
use super::play::GameInPlay;
use super::run::Run;
use super::session::Session;
use super::shard::{PlayedGames, Shard};
use super::study::{Outcome, Progress, Study};
use model::ordering::Arrange;
use model::platform::Platform;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::time::Duration;

/// Some games for one worker, and how long it has for them.
#[derive(Serialize, Deserialize)]
pub struct Assignment {
    games: Vec<u64>,
    time: Option<Duration>,
}

/// What came of an [`Assignment`].
#[derive(Serialize, Deserialize)]
pub struct Completed {
    first: u64,
    records: Vec<GameRecord>,
    failed: Vec<u64>,
}

/// Workers that each have the run's [`Experiment::shared`], and answer with [`Experiment::complete`].
pub trait LabWorkers {
    fn count(&self) -> usize;

    /// Asks `assign` for work whenever a worker is free, naming it, until one is done. It is `None` once there is no
    /// work to give, and none under way.
    fn next(
        &mut self,
        assign: &mut dyn FnMut(u32) -> Option<Assignment>,
    ) -> impl Future<Output = Result<Option<Completed>, LabError>>;
}

/// Games that have this in common are played with the same lesson.
type LessonKey = (u32, usize, usize);

/// Who is to play which game, so that little is learnt or compiled twice.
struct Queue<'a> {
    experiment: &'a Experiment,
    workers: usize,
    waiting: Vec<u64>,
    learnt: BTreeSet<LessonKey>,
    being_learnt: BTreeSet<LessonKey>,
    /// Each mix that a worker has compiled, with that worker.
    compiled: BTreeSet<(usize, u32)>,
}

impl Experiment {
    /// One of several copies, whose lessons are all remembered, however short.
    pub fn shared(plan: Plan) -> Result<Self, LabError> {
        let mut experiment = Self::new(plan)?;
        experiment.shares_lessons = true;
        Ok(experiment)
    }

    /// As [`Self::run`], with the games played elsewhere.
    pub async fn run_among(&self, workers: &mut impl LabWorkers, run: Run<'_>) -> Result<Outcome, LabError> {
        let (plan, mut study, mut progress) = (self.plan(), Study::new(self), Progress::default());
        let (shard, played) = (Shard::WHOLE, PlayedGames::default());
        let mut session = Session { run, shard, played, most_games: None, keep: &mut |_| Ok(()) };
        let mut queue = Queue::new(self, workers.count());
        while let Some((games, share)) = study.next_games(&mut progress, &session)? {
            queue.waiting = games.filter(|&game| !session.has_played(game, plan)).collect();
            let mut failed = Vec::new();
            while let Some(done) = workers.next(&mut |worker| queue.assign(worker, run.left_of(share))).await? {
                queue.note(&done);
                failed.extend(done.failed);
                for record in done.records {
                    session.played.insert(record.game - 1);
                    study.add(record);
                }
            }
            // An error does not travel well, so the first game that failed under each mix is played again here.
            let mut mixes = BTreeSet::new();
            failed.arrange();
            failed.retain(|&game| mixes.insert(plan.fixture(game).mix));
            let (untimed, mut games) = (Run::new(run.platform, Some(1)), failed.into_iter());
            session.play(self, untimed, &mut games, &mut |game, record| study.receive(game, record))?;
        }
        study.conclude(run)
    }

    /// A worker's part.
    pub fn complete(&self, Assignment { games, time }: Assignment, platform: &dyn Platform) -> Completed {
        let run = Run::new(platform, Some(1));
        let run = time.map_or(run, |time| run.for_at_most(time));
        let mut done = Completed { first: games[0], records: Vec::new(), failed: Vec::new() };
        for game in games {
            if run.deadline.has_passed() || (!done.failed.is_empty() && self.plan().tuning().is_none()) {
                break;
            }
            match GameInPlay::new(self, game, run).and_then(GameInPlay::play) {
                Ok(played) => done.records.extend(played.map(|(record, _)| record)),
                Err(_) => done.failed.push(game),
            }
        }
        done
    }
}

impl<'a> Queue<'a> {
    fn new(experiment: &'a Experiment, workers: usize) -> Self {
        let (waiting, learnt, being_learnt, compiled) = Default::default();
        Self { experiment, workers, waiting, learnt, being_learnt, compiled }
    }

    fn lesson_of(&self, game: u64) -> LessonKey {
        let fixture = self.experiment.plan().fixture(game);
        let side = if self.experiment.is_won_alike { 0 } else { fixture.side };
        (fixture.lesson, side, if fixture.kind == RoundKind::Confirming { fixture.mix } else { 0 })
    }

    fn is_learnt(&self, game: u64) -> bool {
        self.experiment.plan().lessons.is_none() || self.learnt.contains(&self.lesson_of(game))
    }

    /// The first game with a new lesson goes alone, and the rest wait for it. Other assignments shrink with the queue, so
    /// that the workers finish together.
    fn assign(&mut self, worker: u32, time: Option<Duration>) -> Option<Assignment> {
        if time.is_some_and(|left| left.is_zero()) {
            return None;
        }
        let plan = self.experiment.plan();
        let open = || self.waiting.iter().copied().filter(|&game| !self.being_learnt.contains(&self.lesson_of(game)));
        let is_ours = |game: u64| self.compiled.contains(&(plan.fixture(game).mix, worker));
        let is_nobodys = |game: u64| {
            let mix = plan.fixture(game).mix;
            self.compiled.range((mix, 0)..=(mix, u32::MAX)).next().is_none()
        };
        let first = open().find(|&game| is_ours(game) || is_nobodys(game)).or_else(|| open().next())?;
        let mix = plan.fixture(first).mix;
        let games = if self.is_learnt(first) {
            let fitting = open().filter(|&game| is_ours(game) || plan.fixture(game).mix == mix);
            let most = self.waiting.len().div_ceil(2 * self.workers.max(1));
            fitting.take_while(|&game| self.is_learnt(game)).take(most).collect()
        } else {
            self.being_learnt.insert(self.lesson_of(first));
            vec![first]
        };
        self.compiled.insert((mix, worker));
        let taken = BTreeSet::from_iter(&games);
        self.waiting.retain(|game| !taken.contains(game));
        Some(Assignment { games, time })
    }

    fn note(&mut self, done: &Completed) {
        let lesson = self.lesson_of(done.first);
        if self.being_learnt.remove(&lesson) && !done.records.is_empty() {
            self.learnt.insert(lesson);
        }
        // A tuning goes on with its other mixes. Any other run wants only its earliest error.
        if let (Some(&failed), None) = (done.failed.first(), self.experiment.plan().tuning()) {
            self.waiting.retain(|&game| game < failed);
        }
    }
}
