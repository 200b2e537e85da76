//! Rounds of practice and study. Their work is counted and never timed, so the same rules always teach the same.

use super::evaluator::Evaluator;
use super::fitting::Fitter;
use super::lesson::{FeatureSet, Lesson};
use super::practice::{Practice, TrainingSet};
use game::{Fault, Game};
use model::Random;
use model::platform::{Deadline, Platform};
use std::sync::{Arc, OnceLock};

pub const ROUNDS: usize = 40;
/// After this many rounds a lesson is good enough for a bot that must answer at once.
pub const FIRST_ROUNDS: usize = 10;
/// What each of the first rounds may cost, and each of the others, in the survey's nanoseconds.
const FIRST_COST: u64 = 20_000_000;
const LATER_COST: u64 = 80_000_000;
/// A round is played in this many parts, however many cores there are.
const PARTS: usize = 2;
/// A small game is learnt well enough from this many games in each part.
const MOST_GAMES: u32 = 150;
const GREATEST_BREADTH: u32 = 32;
const LEARNING_RATE: f32 = 0.02;
/// Games that need a hunch are long and few, and at the usual pace their noise would drown it.
const RATE_AFTER_HUNCH: f32 = 0.003;
const HUNCH_GAMES: usize = 2;
const HUNCH_WEIGHT: f32 = 2.0;

pub struct Training {
    syllabus: Arc<FeatureSet>,
    fit: Fitter,
    pace: f32,
    pub rounds: usize,
}

impl Training {
    pub fn new(syllabus: Arc<FeatureSet>) -> Self {
        let fit = Fitter::new(&syllabus.ties, vec![0.0; syllabus.ties.rates.len()]);
        Self { syllabus, fit, pace: LEARNING_RATE, rounds: 0 }
    }

    pub fn lesson(&self) -> Lesson {
        Lesson::new(self.syllabus.clone(), self.fit.parameters.clone())
    }

    /// Plays and studies one more round. If the deadline passes first, nothing has changed.
    pub fn go_on(&mut self, game: &Game, platform: &dyn Platform, deadline: Deadline) -> Result<(), Fault> {
        let parts: [OnceLock<_>; PARTS] = Default::default();
        platform.run_jobs(PARTS, &|part| drop(parts[part].set(self.practise(game, part, deadline))));
        let batches: Vec<TrainingSet> = parts.into_iter().filter_map(OnceLock::into_inner).collect::<Result<_, _>>()?;
        if deadline.has_passed() {
            return Ok(());
        }
        if self.rounds == 0 && batches.iter().all(|batch| batch.finished == 0) {
            let Some(fit) = self.best_hunch(game, deadline)? else { return Ok(()) };
            (self.fit, self.pace) = (fit, RATE_AFTER_HUNCH);
        } else {
            let pace = self.pace * (1.0 - 0.9 * self.rounds as f32 / ROUNDS as f32);
            self.fit.study(&self.syllabus.ties, &batches, pace, &mut Random::new(self.rounds as u64));
        }
        self.rounds += 1;
        Ok(())
    }

    fn practice<'a>(&'a self, game: &'a Game, weights: &'a [f32], breadth: u32, stream: usize) -> Practice<'a> {
        let evaluator = Evaluator::new(game, &self.syllabus.layout, &self.syllabus.survey, weights);
        Practice::new(game, evaluator, breadth, Random::stream(self.rounds as u64, stream as u64))
    }

    fn practise(&self, game: &Game, part: usize, deadline: Deadline) -> Result<TrainingSet, Fault> {
        let cost = if self.rounds < FIRST_ROUNDS { FIRST_COST } else { LATER_COST };
        let work = cost / PARTS as u64 / self.syllabus.survey.cost;
        let breadth = (1 + self.rounds as u32).min(GREATEST_BREADTH);
        let mut practice = self.practice(game, &self.fit.weights, breadth, part);
        while practice.examples.work <= work && practice.examples.games < MOST_GAMES && !deadline.has_passed() {
            practice.play(&self.fit.weights)?;
        }
        Ok(practice.examples)
    }

    /// Random games that never end teach nothing. This finds the one simple aim that, pursued by all, decides the
    /// most games, and soonest. It is `None` if the deadline passes.
    fn best_hunch(&self, game: &Game, deadline: Deadline) -> Result<Option<Fitter>, Fault> {
        let ties = &self.syllabus.ties;
        let (mut best, mut record) = (Fitter::new(ties, self.fit.parameters.clone()), (0, 0));
        for (&hunch, weight) in ties.hunches.iter().flat_map(|hunch| [(hunch, HUNCH_WEIGHT), (hunch, -HUNCH_WEIGHT)]) {
            let mut parameters = self.fit.parameters.clone();
            parameters[hunch] = weight;
            let fit = Fitter::new(ties, parameters);
            let mut practice = self.practice(game, &fit.weights, GREATEST_BREADTH, 0);
            for played in 0..HUNCH_GAMES as u32 {
                if practice.examples.decided == played && !deadline.has_passed() {
                    practice.play(&fit.weights)?;
                }
            }
            let merit = (practice.examples.decided, u64::MAX - practice.examples.work);
            drop(practice);
            if merit.0 > 0 && merit > record {
                (best, record) = (fit, merit);
            }
        }
        Ok((!deadline.has_passed()).then_some(best))
    }
}
