//! Self-play with open cards, in which each player takes the best of a few decisions.

use super::evaluator::{Evaluator, Mobility};
use crate::select::STRIDE;
use crate::worth::{even_share, share};
use game::{Fault, Game, Runner, Status};
use machine::interpreter::Waypoint;
use model::{Random, Seat};
use std::ops::Range;

/// A game is cut off after this many decisions, or three for each cell if that is more.
const LONGEST_GAME: usize = 400;
/// One decision in this many is made at random, so that the games differ.
const RANDOM_MOVE_EVERY: u32 = 14;
/// How much of a position's target comes from the positions after the next, and in the end from the result.
const TD_LAMBDA: f32 = 0.85;
/// A win is worth a little more for being near, and a loss for being far.
const DISCOUNT: f32 = 0.998;
/// Someone who plays alone and never wins can at least learn to last.
const DISCOUNT_ALONE: f32 = 0.93;

/// Positions, each with the share that it should have been given.
#[derive(Default)]
pub struct TrainingSet {
    /// The weights that counted, and how much.
    pub terms: Vec<(u32, f32)>,
    pub list: Vec<TrainingPosition>,
    pub games: u32,
    pub finished: u32,
    /// The games that somebody won or lost.
    pub decided: u32,
    /// How many positions were looked at.
    pub work: u64,
}

pub struct TrainingPosition {
    pub terms: Range<usize>,
    pub share: f32,
}

pub struct Practice<'a> {
    game: &'a Game,
    evaluator: Evaluator<'a>,
    runner: Runner,
    waypoint: Waypoint,
    random: Random,
    /// The most decisions that a player compares.
    breadth: u32,
    pub examples: TrainingSet,
}

impl<'a> Practice<'a> {
    pub fn new(game: &'a Game, evaluator: Evaluator<'a>, breadth: u32, random: Random) -> Self {
        let (runner, waypoint) = (game.runner(), Waypoint::default());
        Self { game, evaluator, runner, waypoint, random, breadth, examples: TrainingSet::default() }
    }

    /// Plays a game, and notes its positions as one seat fared in them.
    pub fn play(&mut self, weights: &[f32]) -> Result<(), Fault> {
        let game = self.game;
        let seat = Seat(self.random.below(game.info().players.len() as u32) as u16);
        let (first, mut mobility) = (self.examples.list.len(), Mobility::default());
        self.runner.load(&game.start()?)?;
        for _ in 0..LONGEST_GAME.max(3 * game.info().own_cells().len()) {
            if matches!(self.runner.status(), Status::Over(_)) {
                break;
            }
            mobility = mobility.at(&self.runner);
            let is_setting_up = self.runner.is_setting_up(game.program());
            if !is_setting_up {
                self.note(weights, mobility, seat)?;
            }
            let index = match self.runner.status() {
                Status::Decide(prompt) if !is_setting_up && self.random.below(RANDOM_MOVE_EVERY) > 0 => {
                    self.best_of_a_few(mobility, prompt.seat)?
                }
                _ => self.runner.random_choice(&mut self.random),
            };
            self.runner.take(index)?;
            self.examples.work += 2;
        }
        let result = matches!(self.runner.status(), Status::Over(_)).then(|| share(game, &mut self.runner, seat));
        self.examples.games += 1;
        self.examples.finished += u32::from(result.is_some());
        self.examples.decided += u32::from(result.is_some_and(|share| share != even_share(game)));
        self.look_back(first, result);
        Ok(())
    }

    fn note(&mut self, weights: &[f32], mobility: Mobility, seat: Seat) -> Result<(), Fault> {
        let (terms, mut lead) = (&mut self.examples.terms, 0.0);
        let start = terms.len();
        self.evaluator.describe(&self.runner, mobility, seat, |weight, amount| {
            terms.push((weight as u32, amount));
            lead += weights[weight] * amount;
        })?;
        self.examples.list.push(TrainingPosition { terms: start..terms.len(), share: Evaluator::share_from(lead) });
        Ok(())
    }

    /// Turns each guess about a game's positions into what the rest of the game showed.
    fn look_back(&mut self, first: usize, result: Option<f64>) {
        let examples = &mut self.examples.list[first..];
        let even = even_share(self.game) as f32;
        let patience = if self.game.info().players.len() == 1 { DISCOUNT_ALONE } else { DISCOUNT };
        let mut ahead = result.map(|share| share as f32).or(examples.last().map(|last| last.share)).unwrap_or(even);
        for example in examples.iter_mut().rev() {
            let guess = example.share;
            example.share = even + patience * (ahead - even);
            ahead = guess + TD_LAMBDA * (example.share - guess);
        }
    }

    fn best_of_a_few(&mut self, mobility: Mobility, seat: Seat) -> Result<u32, Fault> {
        let choices = self.runner.choices();
        let mut index = self.random.below(choices);
        let mut best = (f32::MIN, index);
        if self.breadth.min(choices) > 1 {
            self.runner.keep_in(&mut self.waypoint);
            for _ in 0..self.breadth.min(choices) {
                self.runner.take(index)?;
                let value = match self.runner.status() {
                    Status::Over(_) => share(self.game, &mut self.runner, seat) as f32,
                    _ => self.evaluator.share(&self.runner, mobility.at(&self.runner), seat)?,
                };
                if value > best.0 {
                    best = (value, index);
                }
                self.runner.return_to(&self.waypoint);
                self.examples.work += 1;
                index = ((u64::from(index) + STRIDE) % u64::from(choices)) as u32;
            }
        }
        Ok(best.1)
    }
}
