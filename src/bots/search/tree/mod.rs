//! Monte Carlo tree search. Where the bot knows the state, it also proves wins and losses, as Winands's solver does.
//! Otherwise each playout starts in a world drawn afresh and all share one tree, so that no plan leans on what the seat
//! cannot see: that is Cowling's information-set search. With a lesson, a [`Guide`] chooses and plays out.

mod guide;
mod node;
mod pick;
mod select;

pub use node::TreeNode;

use super::SearchMemory;
use super::task::Task;
use crate::odds::{fraction, index_at};
use crate::worth::{even_share, has_plain_results, seats, share};
use game::{Fault, Game, Runner, Status, Viewer};
use guide::Guide;
use machine::interpreter::Waypoint;
use model::{Decision, Random, Seat};
use node::Proof;
use pick::RatedDecision;
use select::{Selector, is_unseen};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

/// The most nodes in all of a bot's trees together. A node takes about 100 bytes.
const MOST_NODES: usize = 600_000;
/// Keeps the recursion shallow, whatever the game.
const DEEPEST: u32 = 200;
/// Nodes this near the root are checked for a decision that wins at once. With a lesson, one fewer is.
const SCAN_DEPTH: u32 = 2;
/// A playout is cut off after this many turns, or two for each cell if that is more.
const PLAYOUT_TURNS: u64 = 300;
/// With fewer playouts than this, only luck could speak for a pass while most of the board is still to be filled.
const FEW_PLAYOUTS: u32 = 16;
/// A playout looks at the clock this often, as some rules are slow.
const TURNS_BETWEEN_CLOCK_CHECKS: u64 = 50;

/// One thread's search for one decision.
struct TreeSearch<'a> {
    task: Task<'a>,
    game: &'a Game,
    runner: Runner,
    waypoint: Waypoint,
    random: Random,
    /// How many more nodes the tree may grow.
    room: usize,
    first_turn: u64,
    is_certain: bool,
    selector: Selector<'a>,
    guide: Option<Guide<'a>>,
    /// What the latest playout was worth to each seat.
    rewards: Vec<f64>,
}

/// Grows one tree on each thread, and takes the decision that did best in them all.
pub(super) fn choose(task: Task, memory: &mut SearchMemory) -> Result<Decision, Fault> {
    let (threads, trees, positions) = (task.means.threads.unwrap_or(1), &mut memory.trees, AtomicU64::new(0));
    trees.resize_with(threads, TreeNode::default);
    let (shared, first_fault) = (Vec::from_iter(trees.iter_mut().map(Mutex::new)), OnceLock::new());
    task.means.platform.run_jobs(threads, &|number| {
        let mut tree = shared[number].lock().unwrap_or_else(PoisonError::into_inner);
        let room = (MOST_NODES / threads).saturating_sub(tree.size());
        let mut search = TreeSearch::new(task, task.seed.wrapping_add(number as u64), room);
        if let Err(fault) = search.run(&mut tree) {
            first_fault.get_or_init(|| fault);
        }
        positions.fetch_add(search.guide.map_or(0, |guide| guide.positions), Relaxed);
    });
    memory.positions += positions.into_inner();
    first_fault.into_inner().map_or(Ok(()), Err)?;
    let (mut runner, selector, _) = setting(task);
    runner.load(&task.worlds[0].0)?;
    let candidates = runner.decisions().zip(0..).filter(|(decision, _)| task.is_candidate(decision));
    let findings: Vec<_> = candidates
        .map(|(decision, index)| RatedDecision::gather(decision, selector.key(&runner, index), trees))
        .collect();
    memory.support = findings.iter().map(|finding| finding.support(task.seat)).collect();
    let best = pick::best(task.game, task.seat, &findings).unwrap_or(task.candidates[0]);
    let filling = task.lesson.map(|lesson| lesson.survey()).filter(|survey| survey.is_filling);
    Ok(match filling.map(|survey| survey.phase(task.game.program(), &runner) < 0.0) {
        Some(true) if task.playouts < FEW_PLAYOUTS => pick::best_on_board(task.game, task.seat, findings),
        Some(false) => pick::graceful_end(&best, &findings),
        _ => None,
    }
    .unwrap_or(best))
}

/// A search's runner and selector, and whether each of its nodes has just one state.
fn setting(task: Task) -> (Runner, Selector, bool) {
    let Task { game, lesson, .. } = task;
    // A bot that has learnt the game searches in the same way however many worlds there are. Otherwise whoever
    // held a secret would have the better search.
    let is_known = if lesson.is_some() { !game.info().has_secrets } else { task.worlds.len() == 1 };
    let is_certain = is_known && has_plain_results(game);
    let runner = if is_certain && lesson.is_some() { game.skimming_runner() } else { game.runner() };
    (runner, Selector::new(game.info(), task.seat, is_certain), is_certain)
}

impl<'a> TreeSearch<'a> {
    fn new(task: Task<'a>, seed: u64, room: usize) -> Self {
        let (Task { game, lesson, .. }, (runner, selector, is_certain)) = (task, setting(task));
        Self {
            task,
            game,
            runner,
            waypoint: Waypoint::default(),
            random: Random::new(seed),
            room,
            first_turn: game.turns_played(&task.worlds[0].0),
            is_certain,
            selector,
            guide: lesson.map(|lesson| Guide::new(task, lesson, is_certain)),
            rewards: vec![0.0; game.info().players.len()],
        }
    }

    /// Grows the tree until the playouts or the time run out, or the result is certain.
    fn run(&mut self, root: &mut TreeNode) -> Result<(), Fault> {
        let Task { worlds, playouts, means, .. } = self.task;
        let (weights, seed) = (worlds.iter().map(|&(_, weight)| weight), self.random.clone().next_seed());
        if let Some(guide) = &mut self.guide {
            self.runner.load(&worlds[0].0)?;
            guide.open(root, &self.runner, &mut self.selector, &mut self.random);
        }
        let (mut made, mut starts) = (0, Vec::from_iter(worlds.iter().map(|_| None)));
        while made < playouts || self.guide.as_ref().is_some_and(Guide::has_work_left) {
            let opening = self.guide.as_mut().and_then(|guide| guide.begin(root, seed, &mut self.random));
            let place = opening.map_or_else(|| fraction(&mut self.random), |opening| opening.1);
            let world = index_at(weights.clone(), place);
            match &mut starts[world] {
                Some(start) => self.runner.return_to(start),
                unseen => {
                    self.runner.load(&worlds[world].0)?;
                    self.runner.keep_in(unseen.insert(Waypoint::default()));
                }
            }
            self.first_turn = self.runner.turns_played();
            let index = opening.and_then(|(key, _)| self.index_of(key));
            self.descend(root, 0, index)?;
            made = made.saturating_add(1);
            if root.proof.is_some() || means.deadline.has_passed() {
                break;
            }
        }
        Ok(())
    }

    fn index_of(&self, key: u64) -> Option<u32> {
        let is_it = |&index: &u32| self.selector.key(&self.runner, index) == key;
        if self.is_certain { Some(key as u32) } else { (0..self.runner.choices()).find(is_it) }
    }

    /// `given` is the choice to make, if that is settled already.
    fn descend(&mut self, node: &mut TreeNode, depth: u32, given: Option<u32>) -> Result<(), Fault> {
        let (is_certain, is_guided) = (self.is_certain, self.guide.is_some());
        let prompt = match self.runner.status() {
            Status::Over(outcome) => {
                node.proof = is_certain.then_some(Proof::at_end(outcome));
                return self.take_result();
            }
            Status::Decide(prompt) => Some(prompt),
            Status::Chance => None,
        };
        let chooser = prompt.map(|prompt| prompt.seat);
        if let Some(proof) = node.proof {
            return self.settle(proof.winner);
        }
        let is_leaf = self.guide.as_ref().map_or(node.visits == 0, |guide| guide.is_leaf(node, self.room));
        if depth >= DEEPEST || (depth > 0 && is_leaf) {
            return self.play_out();
        }
        let is_near = depth + u32::from(is_guided) <= SCAN_DEPTH;
        // Nothing can be proven across worlds, so a rival is supposed to find a reply that wins at once in this one.
        if let Some(rival) = chooser.filter(|&seat| seat != self.task.seat && !is_certain && is_near)
            && self.winning_choice(rival)?.is_some()
        {
            return self.take_result();
        }
        let mut choices = self.runner.choices();
        if let Some(seat) = chooser.filter(|_| is_certain && is_near && !node.is_scanned) {
            self.scan(node, seat)?;
            if node.proof.is_some() {
                return self.settle(chooser);
            }
        }

        let mut index = match (prompt, &mut self.guide) {
            (Some(prompt), Some(guide)) => {
                let before = node.children.len();
                let select = || guide.select(node, &mut self.runner, prompt, &mut self.selector, &mut self.random);
                let index = given.map_or_else(select, Ok)?;
                choices = node.children.len() as u32;
                self.room = self.room.saturating_sub(node.children.len().saturating_sub(before));
                index
            }
            (Some(prompt), None) => {
                self.selector.select(node, &self.runner, prompt.seat, self.room > 0, &mut self.random)
            }
            (None, _) => self.runner.random_choice(&mut self.random),
        };
        // A proven draw has no more to teach. It is counted, and the playout goes to a sibling that is still open.
        let may_detour = is_certain && !is_guided && chooser.is_some();
        let detour = may_detour.then(|| node.detour_from(index.into(), even_share(self.game))).flatten();
        index = detour.map_or(index, |key| key as u32);
        // Below a decision that the seat will not see, a tree of exact states would plan as if it had.
        let is_last = is_certain && is_unseen(self.game.info(), self.task.seat, &self.runner, index);
        let Some(child) = self.child(node, self.selector.key(&self.runner, index)) else { return self.play_out() };
        self.runner.take(index)?;
        if self.game.info().has_secrets {
            self.decline_afterthought()?;
        }
        if let Some(guide) = &mut self.guide {
            guide.step(&self.runner, child.cell, &mut self.random);
        }
        if is_last { self.play_out() } else { self.descend(child, depth + 1, None) }?;
        let (reward, cell) = (chooser.map_or(0.0, |seat| self.rewards[seat.index()]), child.cell);
        child.record(reward);
        if child.proof.is_some() {
            node.try_to_prove(chooser, choices);
        }
        if let Some((guide, prompt)) = self.guide.as_mut().zip(prompt) {
            guide.echo(node, prompt.player, cell, reward as f32);
        }
        if detour.is_some() { self.settle(None) } else { Ok(()) }
    }

    /// The child with a key, which is added if it is new and there is room.
    fn child<'n>(&mut self, node: &'n mut TreeNode, key: u64) -> Option<&'n mut TreeNode> {
        let place = node.children.iter().position(|child| child.key == key).unwrap_or(node.children.len());
        if place == node.children.len() {
            self.room = self.room.checked_sub(1)?;
            node.children
                .push(TreeNode { offers: node.children.first().map_or(1, |first| first.offers), ..TreeNode::new(key) });
        }
        node.children.get_mut(place)
    }

    /// Proves the node if one of its decisions wins at once.
    fn scan(&mut self, node: &mut TreeNode, seat: Seat) -> Result<(), Fault> {
        node.is_scanned = true;
        let choices = self.runner.choices();
        if let Some(index) = self.winning_choice(seat)? {
            let proof = Some(Proof { winner: Some(seat), distance: 0 });
            node.children = vec![TreeNode { proof, ..TreeNode::new(index.into()) }];
            node.try_to_prove(Some(seat), choices);
        }
        Ok(())
    }

    /// A decision that wins at once. If there is none, the runner is left where it was.
    fn winning_choice(&mut self, seat: Seat) -> Result<Option<u32>, Fault> {
        self.runner.keep_in(&mut self.waypoint);
        for index in 0..self.runner.choices() {
            if self.runner.allows(index)? {
                self.runner.take(index)?;
                if share(self.game, &mut self.runner, seat) == 1.0 {
                    return Ok(Some(index));
                }
                self.runner.return_to(&self.waypoint);
            }
        }
        Ok(None)
    }

    /// With secrets an afterthought is mostly a look, which a tree shared between worlds cannot use.
    fn decline_afterthought(&mut self) -> Result<(), Fault> {
        match self.runner.status() {
            Status::Decide(prompt) if prompt.is_afterthought => {
                self.runner.find(&Decision::STOP).map_or(Ok(()), |stop| self.runner.take(stop))
            }
            _ => Ok(()),
        }
    }

    fn play_out(&mut self) -> Result<(), Fault> {
        if let Some(guide) = &mut self.guide {
            return guide.play_out(&mut self.runner, &mut self.random, &mut self.rewards);
        }
        let mut turns_left = PLAYOUT_TURNS.max(2 * self.game.info().cells.len() as u64);
        while turns_left > 0 {
            let turns = turns_left.min(TURNS_BETWEEN_CLOCK_CHECKS);
            if self.runner.playout(&mut self.random, turns)?.outcome.is_some() {
                return self.take_result();
            }
            turns_left = if self.task.means.deadline.has_passed() { 0 } else { turns_left - turns };
        }
        self.reward(self.leader(), 0.5);
        Ok(())
    }

    /// The one seat with the highest score.
    fn leader(&self) -> Option<Seat> {
        // A score that is secret is only this world's guess.
        self.game.program().entries.scores.first().filter(|parts| !parts.is_empty())?;
        let view = self.game.view(&self.runner.state(), Viewer::Referee);
        let highest = view.scores.iter().max()?;
        let mut leaders = (0..view.seats.len()).filter(|&seat| view.scores[view.seats[seat].index()] == *highest);
        leaders.next().filter(|_| leaders.next().is_none()).map(|seat| Seat(seat as u16))
    }

    /// Rewards the seats for the game that the runner has finished.
    fn take_result(&mut self) -> Result<(), Fault> {
        if self.guide.is_some() {
            return self.play_out();
        }
        let (even, strength) = (even_share(self.game), self.strength());
        for (seat, reward) in seats(self.game).zip(&mut self.rewards) {
            *reward = even + (share(self.game, &mut self.runner, seat) - even) * strength;
        }
        Ok(())
    }

    /// Rewards them for a result that has been proven.
    fn settle(&mut self, winner: Option<Seat>) -> Result<(), Fault> {
        self.reward(winner, self.strength());
        Ok(())
    }

    /// A distant win counts for less, so that the bot gets on with it.
    fn strength(&self) -> f64 {
        let turns = self.runner.turns_played().saturating_sub(self.first_turn) as f64;
        // An evaluation sees to that by itself.
        if self.guide.is_some() { 1.0 } else { 1.0 - 0.4 * turns / (turns + 60.0) }
    }

    fn reward(&mut self, winner: Option<Seat>, strength: f64) {
        let even = even_share(self.game);
        for (seat, reward) in seats(self.game).zip(&mut self.rewards) {
            *reward = winner.map_or(even, |winner| even + (f64::from(winner == seat) - even) * strength);
        }
    }
}
