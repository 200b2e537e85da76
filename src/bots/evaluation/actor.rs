//! Gives each choice its odds by the learnt policy, and draws one.

use super::evaluator::{Evaluator, Mobility};
use super::lesson::{FeatureSet, Lesson};
use super::policy::Situation;
use super::surroundings::Surroundings;
use crate::odds::{fraction, rough_exp};
use crate::offered::{NO_CELL, Offered, each_offer};
use game::{Fault, Game, Prompt, Runner, State, Status};
use machine::interpreter::Waypoint;
use model::{Decision, Player, Random, Seat};

/// With more choices than this, a playout does not look at what each leads to.
const MOST_FORESEEN: usize = 24;
/// The part of a result that goes by the margin, in practice and wherever luck would drown who won.
pub const MARGIN_PART: f32 = 0.5;

pub struct Actor<'a> {
    game: &'a Game,
    features: &'a FeatureSet,
    weights: &'a [f32],
    surroundings: Option<Surroundings<'a>>,
    situation: Situation,
    waypoint: Waypoint,
    /// The last cell that the latest decision named.
    pub last: u16,
    /// The choices that were last rated, in the order of their indices, and the odds of each.
    pub offers: Vec<Offered>,
    pub odds: Vec<f32>,
}

impl Lesson {
    pub(crate) fn actor<'a>(&'a self, game: &'a Game) -> Actor<'a> {
        let neighbourhoods = self.features.policy.neighbourhoods.as_ref();
        Actor {
            game,
            features: &self.features,
            weights: &self.policy,
            surroundings: neighbourhoods.map(|board| Surroundings::new(board, game.info().players.len())),
            situation: Situation::default(),
            waypoint: Waypoint::default(),
            last: NO_CELL,
            offers: Vec::new(),
            odds: Vec::new(),
        }
    }
}

impl<'a> Actor<'a> {
    /// A hash of each word's name.
    pub fn names(&self) -> &'a [u32] {
        &self.features.policy.words
    }

    /// Takes in the position in which a player is to decide.
    pub fn look(&mut self, runner: &Runner, player: Player) {
        let (program, features) = (self.game.program(), self.features);
        (self.situation.player, self.situation.follows_pause) = (player.0, self.last == NO_CELL);
        let phase = features.survey.phase(program, runner);
        features.policy.read_facts(program, runner.globals(), player, phase, &mut self.situation.facts);
        if let Some(surroundings) = &mut self.surroundings {
            surroundings.update(program, runner.globals());
        }
    }

    /// The logarithm of a choice's odds, in the position that was last looked at.
    #[inline(always)]
    pub fn liking(&mut self, words: &[u64], offered: &Offered) -> f32 {
        self.liking_alone(words, offered) + self.liking_for_cell(offered.last)
    }

    fn liking_alone(&self, words: &[u64], offered: &Offered) -> f32 {
        let (weights, mut sum) = (self.weights, 0.0);
        self.features
            .policy
            .describe((self.game.program(), words), &self.situation, offered, |slot| sum += weights[slot]);
        sum
    }

    #[inline(always)]
    fn liking_for_cell(&mut self, bit: u16) -> f32 {
        let surroundings = self.surroundings.as_mut().filter(|_| bit != NO_CELL);
        surroundings.map_or(0.0, |surroundings| surroundings.weigh(self.situation.player, bit, self.last, self.weights))
    }

    /// Tells of the weights that make up that.
    pub fn describe(&self, words: &[u64], offered: &Offered, mut tell: impl FnMut(usize)) {
        self.features.policy.describe((self.game.program(), words), &self.situation, offered, &mut tell);
        if let Some(surroundings) = self.surroundings.as_ref().filter(|_| offered.last != NO_CELL) {
            surroundings.describe(self.situation.player, offered.last, self.last, tell);
        }
    }

    /// The best liked of some decisions, by a state that may be long out of date.
    pub fn favourite(&mut self, state: &State, seat: Seat, decisions: &[Decision]) -> Option<Decision> {
        let (program, names, mut runner) = (self.game.program(), self.names(), self.game.runner());
        runner.load(state).ok()?;
        self.look(&runner, runner.player_in(seat, program));
        let liked = decisions.iter().map(|it| (self.liking(runner.globals(), &Offered::of(program, it, names)), *it));
        liked.max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, decision)| decision)
    }

    /// Lists a player's choices, with their odds.
    pub fn rate(&mut self, runner: &Runner, player: Player) {
        self.look(runner, player);
        self.offers.clear();
        self.odds.clear();
        let (harmless, words) = (&self.features.survey.harmless, runner.globals());
        // Where cells are filled, one choice after another differs only in what surrounds its cell.
        let (is_filling, mut latest) = (self.surroundings.is_some(), (None, 0.0));
        each_offer(self.game.program(), runner, player, self.names(), |mut offered| {
            // Such a piece may be one that the player cannot see.
            offered.victim = if harmless[usize::from(offered.action)] { NO_CELL } else { offered.victim };
            let sort = Some((offered.action, offered.values, offered.last == NO_CELL));
            if !is_filling || sort != latest.0 {
                latest = (sort, self.liking_alone(words, &offered));
            }
            let odds = rough_exp(latest.1 + self.liking_for_cell(offered.last));
            self.offers.push(offered);
            self.odds.push(odds);
        });
    }

    /// Sharpens the odds by the value of what each choice leads to. Gives how many positions it looked at.
    pub fn foresee(&mut self, runner: &mut Runner, prompt: Prompt, evaluator: &mut Evaluator) -> Result<u64, Fault> {
        if !(2..=MOST_FORESEEN).contains(&self.offers.len()) {
            return Ok(0);
        }
        let mut values = [f32::MIN; MOST_FORESEEN];
        runner.keep_in(&mut self.waypoint);
        for (value, offered) in values.iter_mut().zip(&self.offers) {
            if runner.allows(offered.index)? {
                runner.take(offered.index)?;
                *value = match runner.status() {
                    Status::Over(_) => evaluator.result(runner, prompt.seat, MARGIN_PART),
                    _ => evaluator.share(runner, Mobility::default(), prompt.seat),
                };
                runner.return_to(&self.waypoint);
            }
        }
        let (best, temperature) = (values.into_iter().fold(f32::MIN, f32::max), self.features.survey.temperature());
        for (odds, value) in self.odds.iter_mut().zip(values) {
            *odds = odds.sqrt() * rough_exp((value - best).max(-1.0) / temperature);
        }
        Ok(self.offers.len() as u64)
    }

    /// One of the rated choices, drawn by its odds. It may be illegal, if the runner skims.
    pub fn draw(&self, random: &mut Random) -> Offered {
        let (chunks, rest) = self.odds.as_chunks::<4>();
        let sums =
            chunks.iter().fold([0.0; 4], |sums: [f32; 4], odds| std::array::from_fn(|lane| sums[lane] + odds[lane]));
        let mut left = fraction(random) as f32 * sums.iter().chain(rest).sum::<f32>();
        let is_reached = |odds: &f32| {
            left -= odds;
            left < 0.0
        };
        let place = self.odds.iter().position(is_reached).or_else(|| self.odds.iter().rposition(|&odds| odds > 0.0));
        self.offers[place.unwrap_or(0)]
    }

    pub fn draw_legal(&mut self, runner: &mut Runner, random: &mut Random) -> Result<Offered, Fault> {
        loop {
            let offered = self.draw(random);
            if runner.allows(offered.index)? {
                return Ok(offered);
            }
            self.odds[offered.index as usize] = 0.0;
        }
    }
}
