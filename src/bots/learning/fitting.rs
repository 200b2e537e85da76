//! Moves a lesson towards what some examples show.

use super::practice::TrainingSet;
use crate::evaluation::{Evaluator, Lesson, NARROW, POLICY_SLOTS, Parameter, Weight};
use model::Random;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

pub const BATCH: usize = 128;
const MOMENTUM: f32 = 0.8;
const SQUARE_DECAY: f32 = 0.99;
/// How a weight changes through a game is harder to tell than what it is.
const SPREADS: Weight = [1.0, 0.6];
/// The positions of a game are worth only so many independent ones: few if they all share its result, and more
/// the sooner their targets are taken from guesses.
const WORTH_OF_A_GAME: [f32; 2] = [20.0, 800.0];
const LEAST_WORTH: f32 = 100.0;
/// A family's spread is set to this much of its parameters' size, within these parts of what was expected.
const SPREAD_PER_SIZE: f32 = 1.5;
const SPREAD_PARTS: (f32, f32) = (0.4, 4.0);
const SMALLEST_FAMILY: u32 = 10;
/// How much of the evidence for the policy's weights is kept from one round to the next.
const POLICY_MEMORY: f32 = 0.9;
const LEAST_POLICY_NOISE: f32 = 30.0;

/// Fits the evaluation by Kingma and Ba's Adam, with a Gaussian prior on each parameter. The policy is a regression
/// of each choice's advantage on its features, which is a natural policy gradient with an entropy bonus.
pub struct Fitter {
    priors: Vec<Parameter>,
    /// The present width of each prior.
    spreads: Vec<f32>,
    slopes: Vec<[Slope; 2]>,
    /// What is left of the belief that every slope began at 0.
    doubt: f32,
    evidence: Vec<f32>,
}

#[derive(Clone, Copy, Default)]
struct Slope {
    latest: f32,
    mean: f32,
    mean_square: f32,
}

impl Fitter {
    pub fn new(lesson: &Lesson) -> Self {
        let mut priors = lesson.features.ties.parameters.clone();
        // Games that need an aim are long and few, and at the usual pace their noise would drown it.
        if let Some((aim, value)) = lesson.aim {
            priors.iter_mut().for_each(|prior| prior.spread *= 0.15);
            priors[aim].usual[0] = value;
        }
        let (spreads, slopes) =
            (priors.iter().map(|prior| prior.spread).collect(), vec![Default::default(); priors.len()]);
        Self { priors, spreads, slopes, doubt: 1.0, evidence: vec![0.0; POLICY_SLOTS] }
    }

    /// Takes some steps, each on a batch drawn from the examples. `pace` is a step's size, as a part of a prior's width.
    pub fn fit(
        &mut self,
        lesson: &mut Lesson,
        sets: &VecDeque<TrainingSet>,
        (steps, pace, lambda): (u64, f32, f32),
        random: &mut Random,
    ) {
        let all: Vec<_> =
            sets.iter().flat_map(|set| set.positions.iter().map(move |position| (set, position))).collect();
        let (mut errors, features) = (vec![[0.0_f32; 2]; lesson.weights.len()], lesson.features.clone());
        let games = sets.iter().map(|set| set.games).sum::<u32>() as f32;
        let worth = games * (WORTH_OF_A_GAME[0] + WORTH_OF_A_GAME[1] * (1.0 - lambda));
        let pull = 1.0 / worth.min(2.0 * all.len() as f32).max(LEAST_WORTH);
        for _ in (0..steps).take_while(|_| !all.is_empty()) {
            errors.fill([0.0; 2]);
            for _ in 0..BATCH {
                let (set, position) = all[random.below(all.len() as u32) as usize];
                let terms = &set.terms[position.terms.clone()];
                let error =
                    (Evaluator::share_from(lesson.weigh(terms, position.phase)) - position.share) / BATCH as f32;
                for &(weight, amount) in terms {
                    let sum = &mut errors[weight as usize];
                    *sum = [sum[0] + error * amount, sum[1] + error * position.phase * amount];
                }
            }
            for link in &features.ties.links {
                let (slopes, error) = (&mut self.slopes[link.parameter as usize], errors[link.weight as usize]);
                slopes[0].latest += link.factor * error[0];
                slopes[1].latest += link.factor * error[1];
            }
            let mut parameters = std::mem::take(&mut lesson.parameters);
            self.step(&mut parameters, pull, pace);
            lesson.set_parameters(parameters);
        }
    }

    fn step(&mut self, parameters: &mut [Weight], pull: f32, pace: f32) {
        self.doubt *= SQUARE_DECAY;
        let trust = 1.0 / (1.0 - self.doubt);
        let priors = self.priors.iter().zip(&self.spreads);
        for ((parameter, slopes), (prior, &spread)) in parameters.iter_mut().zip(&mut self.slopes).zip(priors) {
            let (stiffness, stride) = (pull / (spread * spread), pace * spread.max(prior.spread));
            for (part, slope) in slopes.iter_mut().enumerate() {
                let strain =
                    (parameter[part] - prior.usual[part]) * stiffness * (1.0 / (SPREADS[part] * SPREADS[part]));
                // The tiny term keeps clear of the numbers near 0 on which processors are slow.
                let latest = std::mem::take(&mut slope.latest) + strain + 1e-12;
                slope.mean += (1.0 - MOMENTUM) * (latest - slope.mean);
                slope.mean_square += (1.0 - SQUARE_DECAY) * (latest * latest - slope.mean_square);
                parameter[part] -= stride * SPREADS[part] * slope.mean / ((slope.mean_square * trust).sqrt() + 1e-3);
            }
        }
    }

    /// Widens the priors of a family that has turned out to matter, and narrows those of one that is only noise:
    /// MacKay's empirical Bayes.
    pub fn review_priors(&mut self, lesson: &Lesson) {
        let mut families: FxHashMap<u64, (u32, f32)> = FxHashMap::default();
        for (prior, [value, _]) in self.priors.iter().zip(&lesson.parameters).filter(|(_, value)| value[0].abs() > 1e-5)
        {
            let family = families.entry(prior.family).or_default();
            *family = (family.0 + 1, family.1 + value * value);
        }
        for (spread, prior) in self.spreads.iter_mut().zip(&self.priors).filter(|(_, prior)| prior.spread <= NARROW) {
            if let Some(&(count, squares)) = families.get(&prior.family).filter(|family| family.0 >= SMALLEST_FAMILY) {
                let size = SPREAD_PER_SIZE * (squares / count as f32).sqrt();
                *spread = size.clamp(SPREAD_PARTS.0 * prior.spread, SPREAD_PARTS.1 * prior.spread);
            }
        }
    }

    /// Goes through the choices once. Each weight moves less as the evidence for it grows.
    pub fn fit_policy(&mut self, policy: &mut [f32], sets: &[TrainingSet]) {
        let choices = || sets.iter().flat_map(|set| set.choices.iter().map(move |choice| (set, choice)));
        let squares: f32 = choices().map(|(_, choice)| choice.liking * choice.liking).sum();
        let noise = (squares / choices().count().max(1) as f32).max(LEAST_POLICY_NOISE);
        self.evidence.iter_mut().for_each(|evidence| *evidence = (*evidence * POLICY_MEMORY).max(1e-3));
        for (set, choice) in choices() {
            let terms = &set.choice_terms[choice.terms.clone()];
            let error = choice.liking - terms.iter().map(|&(slot, amount)| policy[slot as usize] * amount).sum::<f32>();
            for &(slot, amount) in terms {
                let evidence = &mut self.evidence[slot as usize];
                *evidence += amount * amount;
                policy[slot as usize] += error * amount / (*evidence + noise);
            }
        }
    }
}
