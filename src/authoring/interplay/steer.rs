//! Chooses decisions that lean towards two rules. No one leaning suits every rule, so each attempt draws its own.

use super::party::RuleProfile;
use super::pieces::{FollowedPieces, Roster};
use game::Runner;
use model::{Arg, Cell, Decision, Grid, Info, MoveId, Random, Word};
use std::collections::BTreeSet;

/// Where there are more decisions than this, a sample is weighed.
const MOST_WEIGHED: u32 = 96;
/// A decision weighs two to the power of its score, which is kept within this of the best.
const SCORE_RANGE: i32 = 20;

/// What each trait of a decision adds to its score.
pub struct Leanings {
    rules: [RuleLeanings; 2],
    /// For each step nearer to a piece or cell that concerns either rule.
    approach: i32,
    /// A cell to head for instead.
    goal: Option<Cell>,
    /// For moving one of the pieces that are singled out.
    singled_out: i32,
    /// For each further piece that it names, as jumps and captures do.
    contact: i32,
    stop: i32,
    /// For a move of a third house rule.
    distraction: i32,
}

struct RuleLeanings {
    own_word: i32,
    own_move: i32,
    named_move: i32,
    concern: i32,
    /// Whether the kinds that the rule names concern it. It may name them only to leave them out.
    heeds_kinds: bool,
}

/// What stays the same from one decision to the next.
pub struct Compass<'a> {
    info: &'a Info,
    profiles: &'a [RuleProfile; 2],
    /// The moves of house rules other than the two.
    third_moves: BTreeSet<MoveId>,
}

impl Leanings {
    /// For a player who must move while waiting, and should disturb nothing.
    pub const IDLE: Self = {
        const ALOOF: RuleLeanings =
            RuleLeanings { own_word: 0, own_move: -6, named_move: 0, concern: -4, heeds_kinds: false };
        Self { rules: [ALOOF; 2], approach: -1, goal: None, singled_out: -10, contact: -4, stop: 10, distraction: -8 }
    };

    pub fn draw(random: &mut Random, cells: usize) -> Self {
        let mut among = |choices: &[i32]| choices[random.below(choices.len() as u32) as usize];
        Self {
            rules: [(); 2].map(|()| RuleLeanings {
                own_word: among(&[4, 7, 7, 9]),
                own_move: among(&[-2, 1, 3, 5]),
                named_move: among(&[0, 0, 2, 4]),
                concern: among(&[0, 2, 3, 5]),
                heeds_kinds: among(&[0, 0, 1]) == 1,
            }),
            approach: among(&[0, 1, 2, 3]),
            singled_out: among(&[0, 0, 2, 5]),
            contact: among(&[0, 1, 3, 5]),
            stop: among(&[0, 3, 6]),
            distraction: among(&[-8, -8, -4, 0]),
            goal: (random.below(4) == 0).then(|| Cell(random.below(cells as u32) as u16)),
        }
    }
}

impl<'a> Compass<'a> {
    pub fn new(info: &'a Info, profiles: &'a [RuleProfile; 2]) -> Self {
        let in_named_rules = info.clauses.iter().filter(|clause| !info.rules[clause.rule].is_top_level);
        let moves = in_named_rules.filter(|clause| clause.role == model::ClauseRole::Move);
        let names: BTreeSet<_> = moves.flat_map(|clause| &clause.subjects).collect();
        let ids = (0..).map(MoveId).zip(&info.moves).filter(|(_, action)| names.contains(&action.name));
        let is_third = |id: &MoveId| profiles.iter().all(|profile| !profile.own_moves.contains(id));
        Self { info, profiles, third_moves: ids.map(|(id, _)| id).filter(is_third).collect() }
    }

    /// Whether a decision hands out, or otherwise names, a word of either rule.
    pub fn names_own_word(&self, decision: &Decision) -> bool {
        words_of(decision).any(|word| self.profiles.iter().any(|profile| profile.own_words.contains(&word)))
    }

    /// The index of a decision.
    pub fn choose(
        &self,
        runner: &Runner,
        roster: &Roster,
        singled_out: &[u32],
        leanings: &Leanings,
        random: &mut Random,
    ) -> u32 {
        let count = runner.choices();
        let indices =
            (0..count.min(MOST_WEIGHED)).map(|index| if count > MOST_WEIGHED { random.below(count) } else { index });
        let mut candidates: Vec<_> = indices.map(|index| (runner.decision(index), index)).collect();
        candidates.sort_unstable();
        let of_concern = roster.pieces.iter().filter(|piece| self.concerns(piece, leanings).contains(&true));
        let targets: Vec<Cell> = match leanings.goal {
            Some(goal) => vec![goal],
            None => of_concern.map(|piece| piece.cell).chain(roster.marked.iter().copied()).collect(),
        };
        let score = |(decision, _): &(Decision, u32)| {
            self.score_for_rules(decision, roster, leanings)
                + self.score_for_motion(decision, roster, singled_out, &targets, leanings)
        };
        let scores: Vec<i32> = candidates.iter().map(score).collect();
        let best = scores.iter().copied().max().unwrap_or_default();
        let weights = || scores.iter().map(|score| 1 << (score - best + SCORE_RANGE).max(0));
        candidates[random.by_weight(weights)].1
    }

    fn concerns(&self, piece: &FollowedPieces, leanings: &Leanings) -> [bool; 2] {
        let is_named = |side: usize| piece.kind.is_some_and(|kind| self.profiles[side].named_words.contains(&kind));
        [0, 1].map(|side| piece.concerns[side] || leanings.rules[side].heeds_kinds && is_named(side))
    }

    fn score_for_rules(&self, decision: &Decision, roster: &Roster, leanings: &Leanings) -> i32 {
        let mut score = leanings.distraction * i32::from(self.third_moves.contains(&decision.action))
            + leanings.stop * i32::from(*decision == Decision::STOP);
        for (side, (profile, leaning)) in self.profiles.iter().zip(&leanings.rules).enumerate() {
            let is_of_concern = |cell| {
                roster.marked.contains(&cell)
                    || roster.on(cell).is_some_and(|piece| self.concerns(piece, leanings)[side])
            };
            score += leaning.own_word * i32::from(words_of(decision).any(|word| profile.own_words.contains(&word)))
                + leaning.own_move * i32::from(profile.own_moves.contains(&decision.action))
                + leaning.named_move * i32::from(profile.named_moves.contains(&decision.action))
                + leaning.concern * i32::from(decision.cells().any(is_of_concern));
        }
        score
    }

    /// A decision that names a piece and then other cells is taken to move it to the last of them.
    fn score_for_motion(
        &self,
        decision: &Decision,
        roster: &Roster,
        singled_out: &[u32],
        targets: &[Cell],
        leanings: &Leanings,
    ) -> i32 {
        let mut cells = decision.cells();
        let (Some(mover), Some(to)) = (cells.next().and_then(|from| roster.on(from)), cells.next_back()) else {
            return 0;
        };
        let others = targets.iter().copied().filter(|&cell| cell != mover.cell);
        let rivals = roster.pieces.iter().filter(|piece| piece.owner != mover.owner).map(|piece| piece.cell);
        let distance = |cell: &Cell| self.distance(mover.cell, *cell);
        let target = others.min_by_key(distance).or_else(|| rivals.min_by_key(distance));
        let gain = target.map_or(0, |target| distance(&target) - self.distance(to, target));
        leanings.approach * gain.clamp(-1, 2)
            + leanings.singled_out * i32::from(singled_out.contains(&mover.id))
            + leanings.contact * i32::from(decision.cells().skip(1).any(|cell| roster.on(cell).is_some()))
    }

    fn distance(&self, from: Cell, to: Cell) -> i32 {
        let (from, to) = (&self.info.cells[from.index()], &self.info.cells[to.index()]);
        let (across, up) = ((from.x - to.x).abs(), (from.y - to.y).abs());
        if self.info.grid == Grid::Hex { up + (across - up).max(0) / 2 } else { across.max(up) }
    }
}

fn words_of(decision: &Decision) -> impl Iterator<Item = Word> {
    decision.args().iter().filter_map(|arg| if let Arg::Word(word) = arg { Some(*word) } else { None })
}
