//! Puts a value on a position.

use super::features::{DecisionFeature, FeatureLayout};
use super::room;
use super::survey::Survey;
use super::weight_sharing::block;
use game::{Fault, Game, Runner, Status};
use model::{Player, Seat};

pub struct Evaluator<'a> {
    game: &'a Game,
    layout: &'a FeatureLayout,
    survey: &'a Survey,
    weights: &'a [f32],
    /// Works out scores, which would disturb the runner that is playing.
    scorer: Runner,
    occupants: Vec<u8>,
}

/// How many choices the last two players to begin a turn had. No state holds it, so a search carries it along.
#[derive(Clone, Copy, Default)]
pub struct Mobility([Option<(Player, u32)>; 2]);

impl Mobility {
    /// As it is once the runner has come to its present decision.
    pub fn at(self, runner: &Runner) -> Self {
        let [latest, earlier] = self.0;
        match runner.status() {
            Status::Decide(prompt) if prompt.starts_turn => {
                let other = latest.filter(|&(player, _)| player != prompt.player).or(earlier);
                Self([Some((prompt.player, runner.choices())), other])
            }
            _ => self,
        }
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(game: &'a Game, layout: &'a FeatureLayout, survey: &'a Survey, weights: &'a [f32]) -> Self {
        Self { game, layout, survey, weights, scorer: game.runner(), occupants: Vec::new() }
    }

    /// A seat's likely share of a game that goes on, from 0 to 1.
    pub fn share(&mut self, runner: &Runner, mobility: Mobility, seat: Seat) -> Result<f32, Fault> {
        self.lead(runner, mobility, seat).map(Self::share_from)
    }

    /// How far ahead a seat is, on a scale with no ends.
    pub fn lead(&mut self, runner: &Runner, mobility: Mobility, seat: Seat) -> Result<f32, Fault> {
        // Several sums, so that one addition need not wait for the last.
        let (weights, mut sums) = (self.weights, [0.0; 4]);
        self.describe(runner, mobility, seat, |weight, amount| {
            sums = [sums[1], sums[2], sums[3], sums[0] + weights[weight] * amount];
        })?;
        Ok(sums.iter().sum())
    }

    /// An S-shaped curve. It uses a square root and no exponential, which could round differently between platforms.
    pub fn share_from(lead: f32) -> f32 {
        0.5 + 0.5 * lead / (4.0 + lead * lead).sqrt()
    }

    /// Tells of each weight that counts, and how much. The features of the seat's rivals count against it.
    #[inline(always)]
    pub(super) fn describe(
        &mut self,
        runner: &Runner,
        mobility: Mobility,
        seat: Seat,
        mut tell: impl FnMut(usize, f32),
    ) -> Result<(), Fault> {
        let (program, layout, mover) = (self.game.program(), self.layout, runner.turn());
        let own = runner.player_in(seat, program);
        let signs = self.survey.signs_for(own);
        let mut tell = |player: Player, feature: usize, amount: f32| {
            tell(block(player, player == mover) * layout.size + feature, amount * signs[player.index()]);
        };
        layout.describe(program, runner.globals(), mover, &mut self.occupants, &mut tell);
        for (player, parts) in (0..).map(Player).zip(&program.entries.scores) {
            for (part, &entry) in parts.iter().enumerate() {
                tell(player, layout.scores + part, self.scorer.score_of(runner, entry)? as f32);
            }
        }
        if self.survey.runs_out_of_room {
            for (player, cells) in (0..).map(Player).zip(room::of_each_player(program, runner.globals())) {
                tell(player, layout.room, cells as f32);
            }
        }
        let pace = |pace: DecisionFeature| layout.pace + pace as usize;
        for (player, choices) in mobility.0.into_iter().flatten() {
            tell(player, pace(DecisionFeature::Mobility), (choices as f32).sqrt() - self.survey.usual_mobility);
        }
        match runner.status() {
            Status::Decide(prompt) if !prompt.starts_turn => tell(prompt.player, pace(DecisionFeature::MidTurn), 1.0),
            Status::Decide(prompt) if runner.choices() <= 2 => tell(prompt.player, pace(DecisionFeature::Forced), 1.0),
            _ => {}
        }
        tell(mover, pace(DecisionFeature::Turn), 1.0);
        if signs.len() != 2 || signs[0] == signs[1] {
            tell(own, pace(DecisionFeature::Hope), 1.0);
        }
        Ok(())
    }
}
