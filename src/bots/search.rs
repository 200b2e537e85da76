//! Monte Carlo tree search. Where the bot knows the state, it also proves wins and losses. Otherwise each playout
//! starts in a world drawn afresh and all share one tree, so that no plan leans on what the seat cannot see.

use super::learning::{Evaluator, Lesson, Mobility};
use super::select::{Selector, is_unseen};
use super::tree::{Proof, TreeNode};
use super::worlds::draw_index;
use super::worth::{even_share, has_plain_results, seats, share};
use game::{Fault, Game, Runner, State, Status, Viewer};
use model::platform::Deadline;
use model::{Decision, Random, Seat};

/// Keeps the recursion shallow, whatever the game.
const DEEPEST: u32 = 200;
/// Nodes this near the root are checked for a decision that wins at once.
const SCAN_DEPTH: u32 = 2;
/// A playout is cut off after this many turns, or two for each cell if that is more.
const PLAYOUT_TURNS: u64 = 300;
/// With a lesson, a playout is cut off after a few turns, and this many of them count as one.
const SHORT_PLAYOUTS: u32 = 3;
const SHORT_PLAYOUT_TURNS: u64 = 12;
/// A playout looks at the clock this often, as some rules are slow.
const TURNS_BETWEEN_CLOCK_CHECKS: u64 = 50;

/// What a search starts from.
#[derive(Clone, Copy)]
pub(super) struct SearchRoot<'a> {
    pub seat: Seat,
    pub worlds: &'a [(State, f64)],
    /// With one, playouts are cut off early.
    pub lesson: Option<&'a Lesson>,
}

impl SearchRoot<'_> {
    /// Whether each node has one state, so that results can be proven. A bot that has learnt the game searches in
    /// the same way however many worlds there are. Otherwise whoever held a secret would have the better search.
    pub fn is_certain(&self, game: &Game) -> bool {
        self.worlds.len() == 1 && self.lesson.is_none() && has_plain_results(game)
    }
}

/// One thread's search for one decision.
pub(super) struct TreeSearch<'a> {
    game: &'a Game,
    seat: Seat,
    runner: Runner,
    random: Random,
    /// How many more nodes the tree may grow.
    room: usize,
    first_turn: u64,
    worlds: &'a [(State, f64)],
    is_certain: bool,
    selector: Selector<'a>,
    evaluator: Option<Evaluator<'a>>,
    /// What the latest playout was worth to each seat.
    rewards: Vec<f64>,
    deadline: Deadline<'a>,
}

impl<'a> TreeSearch<'a> {
    pub fn new(game: &'a Game, grounds: SearchRoot<'a>, seed: u64, room: usize, deadline: Deadline<'a>) -> Self {
        let SearchRoot { seat, worlds, lesson } = grounds;
        Self {
            game,
            seat,
            runner: game.runner(),
            random: Random::new(seed),
            room,
            first_turn: 0,
            worlds,
            is_certain: grounds.is_certain(game),
            selector: Selector::new(game.info(), seat, grounds.is_certain(game)),
            evaluator: lesson.filter(|lesson| !lesson.survey().is_short).map(|lesson| lesson.evaluator(game)),
            rewards: vec![0.0; game.info().players.len()],
            deadline,
        }
    }

    /// Grows the tree until the playouts or the time run out, or the result is certain.
    pub fn run(&mut self, root: &mut TreeNode, playouts: u32) -> Result<(), Fault> {
        let repeats = if self.evaluator.is_some() { SHORT_PLAYOUTS } else { 1 };
        for _ in 0..playouts.saturating_mul(repeats) {
            let (world, _) = &self.worlds[draw_index(self.worlds.iter().map(|&(_, weight)| weight), &mut self.random)];
            self.runner.load(world)?;
            self.first_turn = self.runner.turns_played();
            self.descend(root, 0)?;
            if root.proof.is_some() || self.deadline.has_passed() {
                break;
            }
        }
        Ok(())
    }

    fn descend(&mut self, node: &mut TreeNode, depth: u32) -> Result<(), Fault> {
        let is_certain = self.is_certain;
        let chooser = match self.runner.status() {
            Status::Over(outcome) => {
                node.proof = is_certain.then_some(Proof::at_end(outcome));
                return self.take_result();
            }
            Status::Decide(prompt) => Some(prompt.seat),
            Status::Chance => None,
        };
        if let Some(proof) = node.proof {
            return self.settle(proof.winner);
        }
        if depth >= DEEPEST || (depth > 0 && node.visits == 0) {
            return self.play_out();
        }
        // Nothing can be proven across worlds, so a rival is supposed to find a reply that wins at once in this one.
        if let Some(rival) = chooser.filter(|&seat| seat != self.seat && !is_certain && depth <= SCAN_DEPTH)
            && self.winning_choice(rival)?.is_some()
        {
            return self.take_result();
        }
        let choices = self.runner.choices();
        if let Some(seat) = chooser.filter(|_| is_certain && depth <= SCAN_DEPTH && !node.is_scanned) {
            self.scan(node, seat)?;
            if node.proof.is_some() {
                return self.settle(chooser);
            }
        }

        let mut index = match chooser {
            Some(seat) => self.selector.select(node, &self.runner, seat, self.room > 0, &mut self.random),
            None => self.runner.random_choice(&mut self.random),
        };
        // A proven draw has no more to teach. It is counted, and the playout goes to a sibling that is still open.
        let detour = chooser.filter(|_| is_certain).and_then(|_| node.detour_from(index.into(), even_share(self.game)));
        index = detour.map_or(index, |key| key as u32);
        // Below a decision that the seat will not see, a tree of exact states would plan as if it had.
        let is_last = is_certain && is_unseen(self.game.info(), self.seat, &self.runner, index);
        let Some(child) = self.child(node, self.selector.key(&self.runner, index)) else { return self.play_out() };
        self.runner.take(index)?;
        if self.game.info().has_secrets {
            self.decline_afterthought()?;
        }
        if is_last { self.play_out() } else { self.descend(child, depth + 1) }?;
        child.record(chooser.map_or(0.0, |seat| self.rewards[seat.index()]));
        if child.proof.is_some() {
            node.try_to_prove(chooser, choices);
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
        let here = self.runner.state();
        for index in 0..self.runner.choices() {
            self.runner.take(index)?;
            if share(self.game, &mut self.runner, seat) == 1.0 {
                return Ok(Some(index));
            }
            self.runner.load(&here)?;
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
        if self.evaluator.is_some() {
            return self.play_briefly();
        }
        let mut turns_left = PLAYOUT_TURNS.max(2 * self.game.info().cells.len() as u64);
        while turns_left > 0 {
            let turns = turns_left.min(TURNS_BETWEEN_CLOCK_CHECKS);
            if self.runner.playout(&mut self.random, turns)?.outcome.is_some() {
                return self.take_result();
            }
            turns_left = if self.deadline.has_passed() { 0 } else { turns_left - turns };
        }
        self.reward(self.leader(), 0.5);
        Ok(())
    }

    /// The mean of the position's worth now and a few turns on. An evaluation alone misses what hidden pieces threaten.
    fn play_briefly(&mut self) -> Result<(), Fault> {
        self.rewards.fill(0.0);
        for turns in [0, SHORT_PLAYOUT_TURNS] {
            let is_over = self.runner.playout(&mut self.random, turns)?.outcome.is_some();
            let mobility = (!is_over).then(|| Mobility::default().at(&self.runner));
            for (seat, reward) in seats(self.game).zip(&mut self.rewards) {
                *reward += 0.5
                    * match self.evaluator.as_mut().zip(mobility) {
                        Some((evaluator, mobility)) => evaluator.share(&self.runner, mobility, seat)?.into(),
                        None => share(self.game, &mut self.runner, seat),
                    };
            }
        }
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
        if self.evaluator.is_some() { 1.0 } else { 1.0 - 0.4 * turns / (turns + 60.0) }
    }

    fn reward(&mut self, winner: Option<Seat>, strength: f64) {
        let even = even_share(self.game);
        for (seat, reward) in seats(self.game).zip(&mut self.rewards) {
            *reward = winner.map_or(even, |winner| even + (f64::from(winner == seat) - even) * strength);
        }
    }
}
