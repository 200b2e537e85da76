//! One stage of a lesson: rounds of practice and study, within a budget of reckoned processor time.

use super::fitting::{BATCH, Fitter};
use super::practice::{Manner, Practice, TrainingSet};
use crate::evaluation::{Lesson, Weight};
use crate::search::Experience;
use game::{Fault, Game, scramble};
use model::Random;
use model::platform::{Deadline, Platform};
use std::collections::VecDeque;
use std::sync::OnceLock;
use std::time::Duration;

/// A stage has a round for each this many nanoseconds, and at least this many.
const ROUND: u64 = 70_000_000;
const FEWEST_ROUNDS: u64 = 12;
/// A round is played in this many parts, however many cores there are.
const PARTS: usize = 2;
/// A small game is learnt well enough from this many games in each part.
const MOST_GAMES: u32 = 200;
/// The examples of this many parts are studied, unless they have more terms than this.
const PARTS_KEPT: usize = 16;
const TERMS_KEPT: usize = 2_000_000;
/// Each example is studied about this often, if there is time.
const PASSES: usize = 6;
const PACE: f32 = 0.04;
const LAMBDA: f32 = 0.85;
const AIM_GAMES: u32 = 2;
const AIM_WEIGHT: f32 = 2.0;

pub struct Training {
    pub lesson: Lesson,
    fitter: Fitter,
    /// If the lesson began as another game's: what to begin from should that mislead, as it does where the loser wins.
    fallback: Option<Lesson>,
    is_from_nothing: bool,
    seed: u64,
    /// In nanoseconds.
    budget: u64,
    spent: u64,
    rounds: u64,
    sets: VecDeque<TrainingSet>,
    /// The sum of the parameters after each round of the second half, and how many rounds that is.
    sum: (Vec<Weight>, f32),
}

impl Training {
    pub fn new(lesson: Lesson, is_from_nothing: bool, budget: Duration, seed: u64) -> Self {
        let (fitter, sum) = (Fitter::new(&lesson), (vec![[0.0; 2]; lesson.parameters.len()], 0.0));
        let (budget, sets) = (u64::try_from(budget.as_nanos()).unwrap_or(u64::MAX).max(1), VecDeque::new());
        Self { lesson, fitter, fallback: None, is_from_nothing, seed, budget, spent: 0, rounds: 0, sets, sum }
    }

    /// Begins from the lesson of the game that this one is a variant of, and so needs only half as long.
    pub fn inheriting(self, parent: &Lesson) -> Self {
        let (lesson, budget) = (parent.laid_over(self.lesson.clone()), self.budget.div_ceil(2));
        Self { fitter: Fitter::new(&lesson), lesson, fallback: Some(self.lesson), budget, ..self }
    }

    fn planned_rounds(&self) -> u64 {
        (self.budget / ROUND).max(FEWEST_ROUNDS)
    }

    fn progress(&self) -> f32 {
        (self.rounds as f32 / self.planned_rounds() as f32).max(self.spent as f32 / self.budget as f32).min(1.0)
    }

    pub fn is_done(&self) -> bool {
        self.progress() >= 1.0
    }

    /// Plays and studies one more round. If the deadline passes first, nothing has changed.
    pub fn go_on(&mut self, game: &Game, platform: &dyn Platform, deadline: Deadline) -> Result<(), Fault> {
        let parts: [OnceLock<_>; PARTS] = Default::default();
        platform.run_jobs(PARTS, &|part| drop(parts[part].set(self.practise(game, part, deadline))));
        let sets: Vec<TrainingSet> = parts.into_iter().filter_map(OnceLock::into_inner).collect::<Result<_, _>>()?;
        if deadline.has_passed() {
            return Ok(());
        }
        let [right, wrong] = [0, 1].map(|side| sets.iter().map(|set| set.foresight[side]).sum::<f32>());
        if let Some(own) = self.fallback.take().filter(|_| wrong > 1.3 * right) {
            *self = Self::new(own, self.is_from_nothing, Duration::from_nanos(2 * self.budget), self.seed);
            return Ok(());
        }
        let survey = self.lesson.survey();
        let spent = survey.cost * sets.iter().map(|set| set.work).sum::<u64>();
        if self.is_random_round()
            && survey.margin == 0.0
            && !survey.plays_out
            && sets.iter().all(|set| set.finished == 0)
        {
            let Some(lesson) = self.with_best_aim(game, deadline)? else { return Ok(()) };
            (self.fitter, self.lesson) = (Fitter::new(&lesson), lesson);
        } else {
            self.study(sets);
        }
        (self.spent, self.rounds) = (self.spent + spent, self.rounds + 1);
        self.average();
        Ok(())
    }

    fn is_random_round(&self) -> bool {
        self.is_from_nothing && self.rounds == 0 && self.lesson.policy.iter().all(|&weight| weight == 0.0)
    }

    /// The nanoseconds of a round that go to practice, and to study.
    fn shares(&self) -> [u64; 2] {
        let round = self.budget / self.planned_rounds();
        let study = round / if self.lesson.survey().is_filling { 12 } else { 4 };
        [round - study, study]
    }

    /// At first the guesses know nothing, and only the results count.
    fn lambda(&self) -> f32 {
        if self.is_from_nothing { 1.0 - (1.0 - LAMBDA) * self.progress() } else { LAMBDA }
    }

    fn practise(&self, game: &Game, part: usize, deadline: Deadline) -> Result<TrainingSet, Fault> {
        let cost = self.lesson.survey().cost;
        let manner =
            Manner { lambda: self.lambda(), is_random: self.is_random_round(), most_work: self.budget / 4 / cost };
        let (random, mut experience) =
            (Random::stream(scramble(self.seed, self.rounds), part as u64), Experience::default());
        let mut practice = Practice::new(game, &self.lesson, &mut experience, (manner, random), deadline);
        let work = self.shares()[0] / PARTS as u64 / cost;
        while practice.examples.work <= work && practice.examples.games < MOST_GAMES && !deadline.has_passed() {
            practice.play()?;
        }
        Ok(practice.examples)
    }

    fn study(&mut self, mut sets: Vec<TrainingSet>) {
        self.fitter.fit_policy(&mut self.lesson.policy, &sets);
        sets.iter_mut().for_each(|set| (set.choices, set.choice_terms) = Default::default());
        let (examples, terms) =
            sets.iter().fold((0, 0), |all, set| (all.0 + set.positions.len(), all.1 + set.terms.len()));
        // What counts in random play need not count in real play, and there would be far more of it.
        if self.is_from_nothing && self.rounds == 1 {
            self.sets.clear();
        }
        self.sets.extend(sets);
        let kept = |sets: &VecDeque<TrainingSet>| sets.iter().map(|set| set.terms.len()).sum::<usize>();
        while self.sets.len() > PARTS_KEPT || (self.sets.len() > PARTS && kept(&self.sets) > TERMS_KEPT) {
            self.sets.pop_front();
        }
        let ties = &self.lesson.features.ties;
        let step =
            (3 * ties.links.len() + 8 * ties.parameters.len() + 3 * BATCH * terms / examples.max(1)) as u64 + 2000;
        let steps = (self.shares()[1] / step).min((PASSES * examples / BATCH) as u64).max(2);
        let (progress, mut random) = (self.progress(), Random::new(scramble(self.seed, self.rounds)));
        // A short stage has few steps in which to go all the way.
        let pace = PACE * if self.is_from_nothing { 2.0 } else { 1.0 } * (1.0 - 0.75 * progress);
        let plan = (steps, pace, self.lambda());
        self.fitter.fit(&mut self.lesson, &self.sets, plan, &mut random);
        if !self.is_from_nothing && progress > 0.15 {
            self.fitter.review_priors(&self.lesson);
        }
        self.spent += steps * step;
    }

    /// Polyak averaging: the mean of the later rounds is steadier than the last.
    fn average(&mut self) {
        if self.progress() > if self.is_from_nothing { 0.75 } else { 0.5 } {
            for (sum, value) in self.sum.0.iter_mut().zip(&self.lesson.parameters) {
                *sum = [sum[0] + value[0], sum[1] + value[1]];
            }
            self.sum.1 += 1.0;
        }
        if self.is_done() {
            self.lesson.set_parameters(self.sum.0.iter().map(|sum| sum.map(|sum| sum / self.sum.1)).collect());
        }
    }

    /// Random games that never end teach nothing. This finds the one simple aim that, pursued by all, wins the most
    /// games, and soonest. It is `None` if the deadline passes.
    fn with_best_aim(&self, game: &Game, deadline: Deadline) -> Result<Option<Lesson>, Fault> {
        let (aims, cost) = (&self.lesson.features.ties.aims, self.lesson.survey().cost);
        let (mut best, mut record, mut work_left) = (self.lesson.clone(), (0, 0), 2 * self.budget / cost);
        let trials =
            [AIM_WEIGHT, -AIM_WEIGHT].into_iter().flat_map(|weight| aims.iter().map(move |&aim| (aim, weight)));
        for (aim, weight) in trials {
            let (mut lesson, mut experience) =
                (Lesson { aim: Some((aim, weight)), ..self.lesson.clone() }, Experience::default());
            let mut parameters = std::mem::take(&mut lesson.parameters);
            parameters[aim] = [weight, 0.0];
            lesson.set_parameters(parameters);
            let manner = Manner { lambda: 1.0, is_random: false, most_work: work_left / 3 };
            let mut practice =
                Practice::new(game, &lesson, &mut experience, (manner, Random::new(self.seed)), deadline);
            for played in 0..AIM_GAMES {
                if practice.examples.won == played {
                    practice.play()?;
                }
            }
            let (merit, work) = ((practice.examples.won, u64::MAX - practice.examples.work), practice.examples.work);
            drop(practice);
            if merit.0 > 0 && merit > record {
                (best, record) = (lesson, merit);
            }
            work_left = work_left.saturating_sub(work);
        }
        Ok((!deadline.has_passed()).then_some(best))
    }
}
