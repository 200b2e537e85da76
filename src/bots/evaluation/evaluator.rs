//! Puts a value on a position.

use super::features::DecisionFeature;
use super::lesson::{FeatureSet, Lesson};
use super::measures::{count_pieces, is_pressed, margin, score};
use super::room;
use super::topics::Weight;
use crate::worth::share;
use game::{Game, Runner, Status};
use model::{Player, Seat};

/// With no more pieces than this on the board, whoever is well ahead hunts the others down.
const FEW_PIECES: u32 = 12;
const WELL_AHEAD: f32 = 0.6;
/// What the hunter gains by being a step nearer to the hunted, and by their being far from the middle.
const PER_STEP_NEARER: f32 = 0.05;
const FOR_THE_EDGE: f32 = 0.15;

pub struct Evaluator<'a> {
    game: &'a Game,
    features: &'a FeatureSet,
    weights: &'a [Weight],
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

impl Lesson {
    pub fn evaluator<'a>(&'a self, game: &'a Game) -> Evaluator<'a> {
        Evaluator {
            game,
            features: &self.features,
            weights: &self.weights,
            scorer: game.runner(),
            occupants: Vec::new(),
        }
    }
}

impl Evaluator<'_> {
    /// A seat's likely share of a game that goes on, from 0 to 1.
    pub fn share(&mut self, runner: &Runner, mobility: Mobility, seat: Seat) -> f32 {
        Self::share_from(self.lead(runner, mobility, seat))
    }

    /// How far ahead a seat is, on a scale with no ends.
    pub fn lead(&mut self, runner: &Runner, mobility: Mobility, seat: Seat) -> f32 {
        // Several sums, so that one addition need not wait for the last.
        let (weights, mut sums) = (self.weights, [0.0; 4]);
        let phase = self.features.survey.phase(self.game.program(), runner);
        self.describe(runner, mobility, seat, |weight, amount| {
            let [usual, later] = weights[weight];
            sums = [sums[1], sums[2], sums[3], sums[0] + (usual + phase * later) * amount];
        });
        sums.iter().sum()
    }

    /// The same, with a push towards ending a game that is as good as won. Every move there wins in practice, so no
    /// lesson can tell them apart.
    pub(crate) fn lead_in_pursuit(&mut self, runner: &Runner, mobility: Mobility, seat: Seat) -> f32 {
        let (lead, program, words) = (self.lead(runner, mobility, seat), self.game.program(), runner.globals());
        let is_hunt = self.features.survey.has_captures && program.schema.owners.len() == 2;
        if !is_hunt || lead.abs() <= WELL_AHEAD || count_pieces(program, words) > FEW_PIECES {
            return lead;
        }
        let (board, hunter) = (&*program.board, runner.player_in(seat, program).index() ^ usize::from(lead < 0.0));
        let pieces = |player: usize| board.cells_in(&words[program.schema.owners[player].register..][..board.width]);
        let (mut pairs, mut gain) = (0, 0.0);
        for hunted in pieces(hunter ^ 1) {
            let edge = FOR_THE_EDGE * (1.0 - self.features.middle[hunted.index()]);
            for cell in pieces(hunter) {
                gain += edge + PER_STEP_NEARER * (8 - board.distance(cell, hunted).min(8)) as f32;
                pairs += 1;
            }
        }
        lead + (gain / pairs.max(1) as f32 * (lead.abs() - WELL_AHEAD).min(1.0)).copysign(lead)
    }

    /// A seat's share of a finished game, of which some part goes by its margin on the score. That says more than
    /// who won, and keeps a player trying when the result is settled.
    pub(crate) fn result(&mut self, runner: &mut Runner, seat: Seat, part: f32) -> f32 {
        let (survey, share) = (&self.features.survey, share(self.game, runner, seat) as f32);
        if survey.margin == 0.0 {
            return share;
        }
        let player = runner.player_in(seat, self.game.program());
        let [usual, large] = survey.par;
        let margin = (margin(self.game, &survey.score_entries, &mut self.scorer, runner, player) - usual) / large;
        share + part * (0.5 + 0.5 * margin / (margin.abs() + 1.0) - share)
    }

    /// Whether the player whose turn begins has a threat to answer.
    pub(crate) fn is_pressed(&mut self, runner: &Runner) -> bool {
        self.features.survey.has_threats && is_pressed(&mut self.scorer, runner)
    }

    /// An S-shaped curve. It uses a square root and no exponential, which could round differently between platforms.
    pub(crate) fn share_from(lead: f32) -> f32 {
        0.5 + 0.5 * lead / (4.0 + lead * lead).sqrt()
    }

    pub(crate) fn lead_from(share: f32) -> f32 {
        let edge = (2.0 * share - 1.0).clamp(-0.9999, 0.9999);
        2.0 * edge / (1.0 - edge * edge).sqrt()
    }

    /// Tells of each weight that counts, and how much. The features of the seat's rivals count against it.
    #[inline(always)]
    pub(crate) fn describe(
        &mut self,
        runner: &Runner,
        mobility: Mobility,
        seat: Seat,
        mut tell: impl FnMut(usize, f32),
    ) {
        let (program, mover) = (self.game.program(), runner.turn());
        let FeatureSet { layout, survey, .. } = self.features;
        let own = runner.player_in(seat, program);
        let signs = survey.signs_for(own);
        let mut tell = |player: Player, feature: usize, amount: f32| {
            tell(player.index() * layout.size + feature, amount * signs[player.index()]);
        };
        layout.describe(program, runner.globals(), mover, &mut self.occupants, &mut tell);
        for (player, parts) in (0..).map(Player).zip(&survey.score_entries) {
            for (part, &entry) in parts.iter().enumerate() {
                tell(player, layout.scores + part, score(&mut self.scorer, runner, entry));
            }
        }
        if survey.runs_out_of_room {
            for (player, cells) in (0..).map(Player).zip(room::of_each_player(program, runner.globals())) {
                tell(player, layout.room, cells as f32);
            }
        }
        let mut pace = |player: Player, pace: DecisionFeature, amount| {
            tell(player, layout.pace + 2 * pace as usize + usize::from(player == mover), amount);
        };
        for (player, choices) in mobility.0.into_iter().flatten() {
            pace(player, DecisionFeature::Mobility, (choices as f32).sqrt() - survey.usual_mobility);
        }
        match runner.status() {
            Status::Decide(prompt) if !prompt.starts_turn => pace(prompt.player, DecisionFeature::MidTurn, 1.0),
            Status::Decide(prompt) if runner.choices() <= 2 => pace(prompt.player, DecisionFeature::Forced, 1.0),
            _ => {}
        }
        pace(mover, DecisionFeature::Turn, 1.0);
        if signs.len() != 2 || signs[0] == signs[1] {
            pace(own, DecisionFeature::Hope, 1.0);
        }
    }
}
