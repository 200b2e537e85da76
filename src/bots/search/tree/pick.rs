//! Settles on a decision, once the search is done.

use super::node::{Proof, TreeNode};
use crate::offered::NO_CELL;
use crate::worth::even_share;
use game::Game;
use model::{Decision, Seat};

/// A seat whose best decision is worth less than this has lost.
const HOPELESS: f64 = 0.2;

/// A decision, with what all the trees found out about it.
pub(super) struct RatedDecision {
    decision: Decision,
    tally: TreeNode,
}

impl RatedDecision {
    pub fn gather(decision: Decision, key: u64, trees: &[TreeNode]) -> Self {
        let mut tally = TreeNode::new(key);
        for child in trees.iter().flat_map(|tree| &tree.children).filter(|child| child.key == key) {
            tally.visits = tally.visits.saturating_add(child.visits);
            tally.reward += child.reward;
            tally.squared_reward += child.squared_reward;
            tally.proof = tally.proof.or(child.proof);
            (tally.prior, tally.cell) = (child.prior, child.cell);
        }
        Self { decision, tally }
    }

    /// Its visits, but that a proven win or loss outweighs any number of those.
    pub fn support(&self, seat: Seat) -> (Decision, i64) {
        let proven = self.tally.proof.map_or(0, |proof| i64::from(proof.merit(seat)) << u32::BITS);
        (self.decision, proven + i64::from(self.tally.visits))
    }

    fn standard_error(&self) -> f64 {
        (self.tally.variance() / f64::from(self.tally.visits.max(1))).sqrt()
    }
}

/// The pass that the policy likes better than the best decision, if that is hopeless. To put off a sure loss, a bot
/// would fill its own eyes.
pub(super) fn graceful_end(best: &Decision, findings: &[RatedDecision]) -> Option<Decision> {
    let best = &findings.iter().find(|finding| finding.decision == *best)?.tally;
    let is_better = |pass: &&RatedDecision| pass.tally.cell == NO_CELL && pass.tally.prior > best.prior;
    findings.iter().find(is_better).filter(|_| best.mean() < HOPELESS).map(|pass| pass.decision)
}

/// A proven win; or else the most tried decision that is not a proven loss; or else the slowest loss.
pub(super) fn best(game: &Game, seat: Seat, findings: &[RatedDecision]) -> Option<Decision> {
    let proven = findings.iter().filter_map(|finding| Some((finding.tally.proof?, finding.decision)));
    let surest = proven.max_by_key(|(proof, _)| proof.merit(seat));
    let is_free = |finding: &RatedDecision| game.info().moves[finding.decision.action.index()].is_free;
    let unproven = || findings.iter().filter(|finding| finding.tally.proof.is_none());
    let favourite = match (most_tried(unproven()), most_tried(unproven().filter(|finding| !is_free(finding)))) {
        // A free move can wait, so it has to be clearly better than getting on with the game.
        (Some(first), Some(plain)) if first.tally.mean() - plain.tally.mean() < 2.0 * plain.standard_error() => {
            Some(plain)
        }
        (first, _) => first,
    };
    let beats = |proof: Proof, favourite: &RatedDecision| match proof.winner {
        Some(winner) => winner == seat,
        None => favourite.tally.mean() < even_share(game),
    };
    match (surest, favourite) {
        (Some((proof, decision)), Some(favourite)) if beats(proof, favourite) => Some(decision),
        (_, Some(favourite)) => Some(favourite.decision),
        (surest, None) => surest.map(|(_, decision)| decision),
    }
}

/// The same, of those that name a cell.
pub(super) fn best_on_board(game: &Game, seat: Seat, mut findings: Vec<RatedDecision>) -> Option<Decision> {
    findings.retain(|finding| finding.tally.cell != NO_CELL || finding.tally.proof.is_some());
    best(game, seat, &findings)
}

fn most_tried<'a>(findings: impl Iterator<Item = &'a RatedDecision>) -> Option<&'a RatedDecision> {
    findings.max_by(|one, other| {
        one.tally.visits.cmp(&other.tally.visits).then(one.tally.mean().total_cmp(&other.tally.mean()))
    })
}
