//! What a few random games show of a game's nature.

use super::census::Census;
use super::measures::{Tally, count_pieces, goes_by_placing, score_entries, secrets_decide, work_of_a_decision};
use super::room;
use game::{Fault, Game, Runner};
use machine::program::Program;
use model::Player;
use std::ops::Range;

/// A playout takes about as long as looking at this many positions.
pub const POSITIONS_PER_PLAYOUT: u64 = 20;
/// What the random games may cost, in nanoseconds, and the least and the most decisions in them.
const BUDGET: u64 = 10_000_000;
const DECISIONS: (u64, u64) = (30, 6000);
/// In a game of filling cells, at least this share of a player's choices are still there at their next turn.
const LASTING_SHARE: f32 = 0.6;
/// With fewer choices than this, a full search sees more than playouts do.
const WIDE: f32 = 10.0;
/// Where the choice decides this often whether a player goes again, it pays to try each choice and see.
const EXTRA_TURNS_SHARE: f32 = 0.06;
/// The decisions in a deal that is worth playing out.
const DEAL: Range<u32> = 16..100;
/// A piece that cannot move is worth as much as this many choices are.
const WORTH_OF_STANDING: f32 = 0.8;

#[derive(Clone)]
pub struct Survey {
    /// Roughly what it costs to make a decision and look at the result, in nanoseconds of a usual machine. It is
    /// reckoned and not timed, so that it is the same everywhere.
    pub cost: u64,
    /// The same in the dearest stretch of a game, such as a set-up in which ships are placed.
    pub(crate) greatest_cost: u64,
    /// The mean numbers of the players' decisions, and of turns, in a random game.
    pub(crate) length: f32,
    pub(crate) turns: f32,
    /// The mean root of the number of choices at a turn.
    pub(super) usual_mobility: f32,
    /// For each kind of piece, a first guess at its worth, from how many choices it gives. The usual piece has 1.
    pub(crate) strengths: Vec<f32>,
    /// For each move, whether it names rivals' pieces and never takes one.
    pub(crate) harmless: Vec<bool>,
    pub(super) score_entries: Vec<Vec<u32>>,
    /// The greatest size that each part of the score reached.
    pub(super) scores: Vec<f32>,
    /// A large margin on the score. It is negative where that goes with losing, and 0 where there is no score.
    pub(crate) margin: f32,
    /// The margin of a middling result, and how much more makes a good one.
    pub(super) par: [f32; 2],
    /// The state as ordinary play began.
    pub(super) opening: Vec<u64>,
    /// How many pieces there are as a game begins and as it ends, if that tells how far it has come.
    pieces_by_phase: Option<[f32; 2]>,
    /// Whether the players take turns to fill cells, in an order that matters little.
    pub(crate) is_filling: bool,
    /// Whether playouts tell more than a full search: where cells are filled, or where luck and secrets off the board
    /// leave no line to be counted on.
    pub(crate) plays_out: bool,
    /// Whether the policy plays them to the end however far off that is, as the evaluation cannot tell how it will go:
    /// where filled cells can be lost, where pieces fight in disguise, and in a patience.
    pub(crate) plays_to_the_end: bool,
    /// For each kind, whether it is one that threats are made against: each player always has just one.
    pub(super) royals: Vec<bool>,
    pub(crate) has_captures: bool,
    /// Whether chance has a say once play has begun.
    pub(crate) has_chance: bool,
    /// Whether a game with secrets is a series of deals, each played out with no more luck.
    pub(crate) has_deals: bool,
    /// Whether a player is now and then obliged to answer a threat, as a check is answered.
    pub(crate) has_threats: bool,
    /// Whether some choices earn another turn and others do not, as in Dots and Boxes.
    pub(crate) has_extra_turns: bool,
    /// Whether the open cells are used up as the game goes on, so that it may pay to fence some off.
    pub(super) runs_out_of_room: bool,
    /// The words of a state that come back when a position does.
    pub(crate) position: Vec<Range<usize>>,
    /// For each player, how much each player's features count: 1 for an ally, and against them for a rival.
    signs: Vec<Vec<f32>>,
}

impl Survey {
    pub fn of(game: &Game) -> Result<Self, Fault> {
        let (program, info) = (game.program(), game.info());
        let [rules, dearest] =
            work_of_a_decision(game)?.map(|work| work * (4 + program.board.width as u64) / 7 + program.changing as u64);
        let census = Census::of(game, (BUDGET / (rules + 500)).clamp(DECISIONS.0, DECISIONS.1) as u32)?;
        let counted: usize = program.schema.marks.iter().map(|mark| mark.planes.len().saturating_sub(1)).sum();
        let held = 12 * (census.things.mean() as usize + program.schema.stores.len());
        let features = 18 * census.pieces.mean() as usize + held + 4 * counted * info.cells.len();
        let (has_chance, has_captures) = (census.chances > 0, census.removals > 0);
        let is_filling = info.players.len() > 1
            && !has_chance
            && census.lasting.mean() > LASTING_SHARE
            && census.filling.mean() > 0.75
            && (has_captures || census.choices.mean() >= WIDE);
        let is_unforeseeable = 6 * census.chances > census.decisions || info.has_secrets;
        let has_threats = census.pressed.total > 0.0 && census.pressed.mean() < 0.25;
        let is_alone = info.players.len() == 1;
        let is_in_disguise = info.has_secrets && has_captures && secrets_decide(game)?;
        let plays_to_the_end =
            (is_filling && has_captures) || is_in_disguise || (info.has_secrets && is_alone && has_chance);
        let has_extra_turns = !is_alone && !is_unforeseeable && census.extra_turns.mean() > EXTRA_TURNS_SHARE;
        let probes = if has_extra_turns { rules * census.choices.mean() as u64 / 2 } else { 0 };
        let margin = large_margin(&census.endings, info.sides.len());
        let margin = if goes_by_placing(program) { -margin.abs() } else { margin };
        let deal = census.decisions / (census.deals + census.games);
        let [first, last] = census.left.map(|pieces| pieces.mean());
        let looking = 200 + probes + features as u64 + 5 * census.choices.mean() as u64;
        Ok(Self {
            cost: rules + looking,
            greatest_cost: dearest + looking,
            length: (census.decisions as f32 / census.games as f32).max(1.0),
            turns: (census.mobility.tries as f32 / census.games as f32).max(1.0),
            usual_mobility: census.mobility.mean(),
            strengths: strengths(&census),
            harmless: census.harm.iter().map(|harm| harm.tries >= 8 && harm.total == 0.0).collect(),
            score_entries: score_entries(program),
            margin,
            par: par_alone(&census.endings, margin).filter(|_| info.sides.len() == 1).unwrap_or([0.0, margin]),
            pieces_by_phase: ((last - first).abs() >= (0.25 * first.max(last)).max(4.0)).then_some([first, last]),
            is_filling,
            plays_out: is_filling || plays_to_the_end || (is_unforeseeable && census.on_board.mean() < 0.5),
            plays_to_the_end,
            royals: census.moves.iter().map(|kind| has_threats && kind.tries == census.mobility.tries).collect(),
            has_captures,
            has_chance,
            has_deals: info.has_secrets && has_chance && DEAL.contains(&deal) && !plays_to_the_end,
            has_threats,
            has_extra_turns,
            runs_out_of_room: room::can_be_measured(program) && 2.0 * census.open[1].mean() < census.open[0].mean(),
            position: position_spans(game),
            signs: (0..info.players.len() as u16).map(|own| signs_for(game, Player(own))).collect(),
            scores: census.scores,
            opening: census.opening,
        })
    }

    /// Takes over the measures of a like game, so that the same weights make the same player in both.
    pub(super) fn follow(&mut self, other: &Self) {
        (self.usual_mobility, self.turns, self.length) = (other.usual_mobility, other.turns, other.length);
        if (self.strengths.len(), self.signs.len()) == (other.strengths.len(), other.signs.len()) {
            (self.strengths, self.pieces_by_phase) = (other.strengths.clone(), other.pieces_by_phase);
        }
        if self.scores.len() == other.scores.len() && self.margin * other.margin > 0.0 {
            (self.scores, self.margin, self.par) = (other.scores.clone(), other.margin, other.par);
        }
        if self.has_chance == other.has_chance {
            (self.is_filling, self.plays_out) = (other.is_filling, other.plays_out);
            (self.plays_to_the_end, self.has_deals) = (other.plays_to_the_end, other.has_deals);
        }
    }

    /// Roughly what a game between `think:1` bots costs. They end it sooner than random players do.
    pub fn cost_of_a_game(&self) -> f64 {
        self.cost_of_a_playout() as f64 * (0.6 * f64::from(self.length)).clamp(1.0, 150.0)
    }

    /// What a bot spends on each playout that its effort allows.
    pub(crate) fn cost_of_a_playout(&self) -> u64 {
        let to_the_end =
            if self.plays_to_the_end { (self.length * if self.is_filling { 0.7 } else { 0.3 }) as u64 } else { 0 };
        self.cost * POSITIONS_PER_PLAYOUT.max(to_the_end)
    }

    /// How far a game has come: from -1 as it begins, to 1 as it ends.
    pub(crate) fn phase(&self, program: &Program, runner: &Runner) -> f32 {
        let done = match self.pieces_by_phase {
            Some([first, last]) => (count_pieces(program, runner.globals()) as f32 - first) / (last - first),
            None => runner.turns_played() as f32 / self.turns,
        };
        2.0 * done.clamp(0.0, 1.0) - 1.0
    }

    /// The gain in a seat's share that makes a decision e times as likely in a playout.
    pub(crate) fn temperature(&self) -> f32 {
        0.09 / self.length.clamp(16.0, if self.is_filling { 200.0 } else { 36.0 }).sqrt()
    }

    pub(super) fn signs_for(&self, player: Player) -> &[f32] {
        &self.signs[player.index()]
    }

    pub(crate) fn are_allies(&self, one: Player, other: Player) -> bool {
        self.signs[one.index()][other.index()] > 0.0
    }
}

fn signs_for(game: &Game, own: Player) -> Vec<f32> {
    let (players, allies) = (game.info().players.len(), &game.info().side_of(own).players);
    let against = -(allies.len() as f32) / (players - allies.len()).max(1) as f32;
    (0..players as u16).map(|other| if allies.contains(&Player(other)) { 1.0 } else { against }).collect()
}

/// In random play a free piece is soon lost, so the count of its choices understates it. A power above 1 makes up for that.
fn strengths(census: &Census) -> Vec<f32> {
    let worth = |moves: &Tally| (WORTH_OF_STANDING + moves.mean()) * (WORTH_OF_STANDING + moves.mean()).sqrt().sqrt();
    let pieces: u32 = census.moves.iter().map(|kind| kind.tries).sum();
    let usual = census.moves.iter().map(|kind| kind.tries as f32 * worth(kind)).sum::<f32>() / pieces.max(1) as f32;
    census.moves.iter().map(|kind| if kind.tries == 0 { 1.0 } else { worth(kind) / usual }).collect()
}

/// Twice the usual margin of a random game. With no rival, skill raises the score much further above that.
fn large_margin(endings: &[(f32, f32)], sides: usize) -> f32 {
    let mean = |of: &dyn Fn(&(f32, f32)) -> f32| endings.iter().map(of).sum::<f32>() / endings.len() as f32;
    let (margin, share) = (mean(&|ending| ending.0), mean(&|ending| ending.1));
    let is_contrary = mean(&|ending| (ending.0 - margin) * (ending.1 - share)) < -1e-3;
    mean(&|ending| ending.0 * ending.0).sqrt()
        * if sides > 1 { 2.0 } else { 4.0 }
        * if is_contrary { -1.0 } else { 1.0 }
}

/// With no rival a score need not be near 0, and results would all look alike if they were measured from there.
fn par_alone(endings: &[(f32, f32)], large: f32) -> Option<[f32; 2]> {
    let mean = |of: &dyn Fn(f32) -> f32| endings.iter().map(|ending| of(ending.0)).sum::<f32>() / endings.len() as f32;
    let usual = mean(&|margin| margin);
    let spread = mean(&|margin| (margin - usual) * (margin - usual)).sqrt();
    (endings.len() >= 8 && spread > 0.0).then_some([usual, (3.0 * spread).copysign(large)])
}

/// All but the histories, and the variables that are only bookkeeping.
fn position_spans(game: &Game) -> Vec<Range<usize>> {
    let book = game.rulebook();
    let bookkeeping = book.declarations.iter().filter(|(_, declared)| declared.is_bookkeeping);
    let names: Vec<_> = bookkeeping.map(|(&name, _)| book.name(name).text.as_str()).collect();
    let mut spans = game.spans(false);
    for variable in &game.program().schema.variables {
        let at = variable.at.register;
        if names.contains(&variable.name.rsplit('.').next().unwrap_or_default())
            && let Some(span) = spans.iter_mut().find(|span| span.contains(&at))
        {
            let rest = at + 1..std::mem::replace(&mut span.end, at);
            spans.push(rest);
        }
    }
    spans
}
