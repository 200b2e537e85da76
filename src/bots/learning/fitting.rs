//! Moves the parameters towards what some examples show, by Adam's method.

use super::evaluator::Evaluator;
use super::practice::{TrainingPosition, TrainingSet};
use super::weight_sharing::WeightSharing;
use model::Random;

const BATCH: usize = 192;
const MOMENTUM: f32 = 0.8;
const SQUARE_DECAY: f32 = 0.99;
/// Pulls a parameter back to 0, unless the examples keep it up.
const DECAY: f32 = 0.01;

pub struct Fitter {
    pub parameters: Vec<f32>,
    pub weights: Vec<f32>,
    slopes: Vec<Gradient>,
    /// What is left of the belief that every slope began at 0.
    doubt: f32,
}

#[derive(Clone, Copy, Default)]
struct Gradient {
    latest: f32,
    mean: f32,
    mean_square: f32,
}

impl Fitter {
    pub fn new(ties: &WeightSharing, parameters: Vec<f32>) -> Self {
        let mut weights = Vec::new();
        ties.weights_from(&parameters, &mut weights);
        Self { slopes: vec![Gradient::default(); parameters.len()], parameters, weights, doubt: 1.0 }
    }

    /// Goes through the examples once, in a random order.
    pub fn study(&mut self, ties: &WeightSharing, batches: &[TrainingSet], pace: f32, random: &mut Random) {
        let mut all: Vec<(&TrainingSet, &TrainingPosition)> =
            batches.iter().flat_map(|batch| batch.list.iter().map(move |example| (batch, example))).collect();
        for place in 1..all.len() {
            all.swap(place, random.below(place as u32 + 1) as usize);
        }
        let mut errors = vec![0.0; self.weights.len()];
        // Each step goes through every link, so a game with many takes fewer steps.
        for some in all.chunks(BATCH.max(ties.links.len() / 200)) {
            errors.fill(0.0);
            for (batch, example) in some {
                let terms = &batch.terms[example.terms.clone()];
                let lead = terms.iter().map(|&(weight, amount)| self.weights[weight as usize] * amount).sum();
                let error = (Evaluator::share_from(lead) - example.share) / some.len() as f32;
                terms.iter().for_each(|&(weight, amount)| errors[weight as usize] += error * amount);
            }
            self.step(ties, &errors, pace);
        }
    }

    fn step(&mut self, ties: &WeightSharing, errors: &[f32], pace: f32) {
        for link in &ties.links {
            self.slopes[link.parameter as usize].latest += link.factor * errors[link.weight as usize];
        }
        self.doubt *= SQUARE_DECAY;
        for ((parameter, slope), rate) in self.parameters.iter_mut().zip(&mut self.slopes).zip(&ties.rates) {
            // The tiny term keeps clear of the numbers near 0 on which processors are slow.
            let latest = std::mem::take(&mut slope.latest) + 1e-12;
            slope.mean += (1.0 - MOMENTUM) * (latest - slope.mean);
            slope.mean_square += (1.0 - SQUARE_DECAY) * (latest * latest - slope.mean_square);
            let push = slope.mean / ((slope.mean_square / (1.0 - self.doubt)).sqrt() + 1e-3);
            *parameter -= pace * (rate * push + DECAY * (1.0 - rate) * *parameter);
        }
        ties.weights_from(&self.parameters, &mut self.weights);
    }
}
