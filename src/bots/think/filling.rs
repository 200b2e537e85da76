//! Tree search for games of filling cells, such as Hex, which no sum of features describes. There a playout tells
//! about every cell that a player came to hold, and not only about the one that they took first.

use super::ThinkingTask;
use crate::learning::POSITIONS_PER_PLAYOUT;
use crate::worth::{seats, share};
use game::{Fault, Runner, Status};
use machine::interpreter::Waypoint;
use model::{Decision, Player, Random, Seat};

/// A branch takes 32 bytes.
const MOST_BRANCHES: usize = 2_000_000;
/// A position gets branches of its own once it has been reached this often.
const VISITS_TO_BRANCH: f32 = 3.0;
/// After about this many playouts of its own, a branch trusts them as much as those that only held its cell.
const RAVE_EQUIVALENCE: f32 = 700.0;
const EXPLORATION: f32 = 0.03;
const NO_CELL: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Branch {
    /// Of the cell that it fills.
    bit: u32,
    own: Mean,
    /// Of the playouts through its parent in which its player came to hold its cell.
    held: Mean,
    /// Its own branches, one for each choice in order, once it has any.
    first: u32,
    count: u32,
    /// 1 if it is proven to win for its player, and -1 if it is proven to lose.
    proof: i8,
}

#[derive(Clone, Copy, Default)]
struct Mean {
    count: f32,
    total: f32,
}

impl Mean {
    fn add(&mut self, share: f32) {
        self.count += 1.0;
        self.total += share;
    }
}

/// A decision on the way down.
struct BranchTaken {
    parent: usize,
    branch: usize,
    seat: Seat,
    player: Player,
}

struct FillingSearch<'a> {
    problem: ThinkingTask<'a>,
    runner: Runner,
    random: Random,
    branches: Vec<Branch>,
    path: Vec<BranchTaken>,
    shares: Vec<f32>,
    /// For each choice at the root, whether it may be made.
    is_candidate: Vec<bool>,
}

pub(super) fn choose(problem: ThinkingTask) -> Result<Decision, Fault> {
    let (mut runner, mut root) = (problem.game.runner(), Waypoint::default());
    runner.load(problem.state)?;
    runner.keep_in(&mut root);
    let is_candidate =
        (0..runner.choices()).map(|index| problem.candidates.contains(&runner.decision(index))).collect();
    let (random, branches) = (Random::new(problem.seed), vec![Branch::default()]);
    let mut search =
        FillingSearch { problem, runner, random, branches, path: Vec::new(), shares: Vec::new(), is_candidate };
    search.grow(0, problem.seat)?;
    let count = search.branches[0].count as usize;
    for _ in 0..problem.positions.div_ceil(POSITIONS_PER_PLAYOUT) {
        if problem.deadline.has_passed() || search.branches[0].proof != 0 {
            break;
        }
        search.descend()?;
        search.runner.return_to(&root);
    }
    let merit = |index: &usize| {
        let branch = &search.branches[1 + index];
        (search.is_candidate[*index], branch.proof, branch.own.total as u64, (1e6 * branch.promise(0.0)) as u64)
    };
    Ok(search.runner.decision((0..count).max_by_key(merit).unwrap_or(0) as u32))
}

impl Branch {
    fn promise(&self, urge: f32) -> f32 {
        let (own, held) = (self.own, self.held);
        let weight = (held.count + 2.0) / (1.0 + (held.count + 2.0) / RAVE_EQUIVALENCE);
        let guess = (held.total + 1.0) / (held.count + 2.0);
        (own.total + weight * guess) / (own.count + weight) + urge / (own.count + 1.0) + 2.0 * f32::from(self.proof)
    }
}

impl FillingSearch<'_> {
    fn descend(&mut self) -> Result<(), Fault> {
        let game = self.problem.game;
        self.path.clear();
        let mut parent = 0;
        while let Status::Decide(prompt) = self.runner.status() {
            if self.branches[parent].count == 0 {
                if self.branches[parent].own.count < VISITS_TO_BRANCH || self.branches.len() > MOST_BRANCHES {
                    break;
                }
                self.grow(parent, prompt.seat)?;
            }
            let index = self.select(parent);
            let branch = self.branches[parent].first as usize + index;
            self.path.push(BranchTaken { parent, branch, seat: prompt.seat, player: prompt.player });
            self.runner.take(index as u32)?;
            parent = branch;
        }
        self.prove();
        self.runner.playout(&mut self.random, 4 * game.info().cells.len() as u64)?;
        self.shares.clear();
        self.shares.extend(seats(game).map(|seat| share(game, &mut self.runner, seat) as f32));
        self.branches[0].own.add(0.0);
        for visit in &self.path {
            let (share, holdings) =
                (self.shares[visit.seat.index()], game.program().schema.owners[visit.player.index()]);
            let Branch { first, count, .. } = self.branches[visit.parent];
            self.branches[visit.branch].own.add(share);
            let words = self.runner.globals();
            for sibling in &mut self.branches[first as usize..][..count as usize] {
                let is_held = f32::from(sibling.bit != NO_CELL && holdings.has(words, sibling.bit as usize));
                sibling.held.count += is_held;
                sibling.held.total += is_held * share;
            }
        }
        Ok(())
    }

    /// Passes a win or a loss at the end of the path up it, as far as that settles anything.
    fn prove(&mut self) {
        let game = self.problem.game;
        let Some(last) = self.path.last().filter(|_| game.info().players.len() == 2) else { return };
        if let Status::Over(_) = self.runner.status() {
            self.branches[last.branch].proof = (2.0 * share(game, &mut self.runner, last.seat) - 1.0) as i8;
        }
        for (place, visit) in self.path.iter().enumerate().rev() {
            let Branch { first, count, .. } = self.branches[visit.parent];
            let siblings = &self.branches[first as usize..][..count as usize];
            let proof = self.branches[visit.branch].proof;
            if proof == 0 || (proof < 0 && siblings.iter().any(|sibling| sibling.proof >= 0)) {
                break;
            }
            let is_same_seat = place > 0 && self.path[place - 1].seat == visit.seat;
            self.branches[visit.parent].proof = if is_same_seat { proof } else { -proof };
        }
    }

    fn select(&self, parent: usize) -> usize {
        let Branch { first, count, own, .. } = self.branches[parent];
        let (urge, mut best) = (EXPLORATION * own.count.sqrt().sqrt(), (f32::MIN, 0));
        for (index, branch) in self.branches[first as usize..][..count as usize].iter().enumerate() {
            let promise = branch.promise(urge);
            if promise > best.0 && (parent > 0 || self.is_candidate[index]) {
                best = (promise, index);
            }
        }
        best.1
    }

    /// Gives the runner's position its branches. Near the root, it also looks for one that wins at once.
    fn grow(&mut self, parent: usize, seat: Seat) -> Result<(), Fault> {
        let (game, choices, mut here) = (self.problem.game, self.runner.choices(), Waypoint::default());
        (self.branches[parent].first, self.branches[parent].count) = (self.branches.len() as u32, choices);
        let is_scanned = self.path.len() < 2;
        if is_scanned {
            self.runner.keep_in(&mut here);
        }
        for index in 0..choices {
            let cell = self.runner.decision(index).cells().next_back();
            let mut branch =
                Branch { bit: cell.map_or(NO_CELL, |cell| game.program().board.bit(cell) as u32), ..Branch::default() };
            if is_scanned {
                self.runner.take(index)?;
                branch.proof = (share(game, &mut self.runner, seat) == 1.0).into();
                self.runner.return_to(&here);
            }
            self.branches.push(branch);
        }
        Ok(())
    }
}
