//! Monte Carlo tree search. Without secrets it also proves wins and losses. With them, each playout starts
//! in a world drawn afresh and all share one tree, so that no plan leans on what the seat cannot see.

use super::limits::Deadline;
use super::tree::{Node, Proof};
use super::worlds::draw_index;
use crate::game::{Fault, Game, Runner, State, Status, Viewer};
use crate::model::{Arg, Decision, Random, Seat};

/// Keeps the recursion shallow, whatever the game.
const DEEPEST: u32 = 200;
/// Nodes this near the root are checked for a decision that wins at once.
const SCAN_DEPTH: u32 = 2;
/// A playout is cut off after this many turns, or two for each cell if that is more.
const PLAYOUT_TURNS: u64 = 300;
/// A prime above any number of choices: stepping by it visits each of them once.
const STRIDE: u64 = 4_294_967_311;

/// One thread's search for one decision.
pub(super) struct Search<'a> {
    game: &'a Game,
    seat: Seat,
    runner: Runner,
    random: Random,
    /// How many more nodes the tree may grow.
    room: usize,
    first_turn: u64,
    /// The keys and indices of the choices at a node, kept to save allocating.
    offered: Vec<(u64, u32)>,
}

/// How a playout went.
#[derive(Clone, Copy)]
struct Verdict {
    winner: Option<Seat>,
    /// From 0 to 1: less for a distant win, so that the bot gets on with it, and for a mere lead.
    strength: f64,
}

impl<'a> Search<'a> {
    pub fn new(game: &'a Game, seat: Seat, seed: u64, room: usize) -> Self {
        Self { game, seat, runner: game.runner(), random: Random::new(seed), room, first_turn: 0, offered: Vec::new() }
    }

    /// Grows the tree until the playouts or the time run out, or the result is certain.
    pub fn run(
        &mut self,
        root: &mut Node,
        worlds: &[(State, f64)],
        playouts: u32,
        deadline: Deadline,
    ) -> Result<(), Fault> {
        for _ in 0..playouts {
            let (world, _) = &worlds[draw_index(worlds.iter().map(|&(_, weight)| weight), &mut self.random)];
            self.runner.load(world)?;
            self.first_turn = self.runner.turns_played();
            self.descend(root, 0)?;
            if root.proof.is_some() || deadline.has_passed() {
                break;
            }
        }
        Ok(())
    }

    /// Names one of the runner's choices in the tree. Without secrets a node has one state, so the index will do.
    /// With them it is a digest of as much of the decision as the seat would see.
    pub fn key(game: &Game, seat: Seat, runner: &Runner, index: u32) -> u64 {
        if !game.info().has_secrets {
            return index.into();
        }
        let decision = runner.decision(index);
        let is_own = matches!(runner.status(), Status::Decide(prompt) if prompt.seat == seat);
        let is_seen = is_own || !game.info().moves[decision.action.index()].is_secret;
        let values = decision.args().iter().filter(|_| is_seen).map(|arg| match *arg {
            Arg::Cell(cell) => u64::from(cell.0),
            Arg::Word(word) => u64::from(word.0) | 1 << 32,
            Arg::Number(number) => u64::from(number.cast_unsigned()) | 2 << 32,
        });
        let first = u64::from(decision.action.0) * 2 + u64::from(is_own);
        values
            .fold(first, |digest, value| (digest ^ 0x5bd1).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29) ^ value)
    }

    fn descend(&mut self, node: &mut Node, depth: u32) -> Result<Verdict, Fault> {
        let is_open = !self.game.info().has_secrets;
        let chooser = match self.runner.status() {
            Status::Over(outcome) => {
                let proof = Proof::at_end(outcome);
                node.proof = is_open.then_some(proof);
                return Ok(self.verdict(proof.winner));
            }
            Status::Decide(prompt) => Some(prompt.seat),
            Status::Chance => None,
        };
        if let Some(proof) = node.proof {
            return Ok(self.verdict(proof.winner));
        }
        if depth >= DEEPEST || (depth > 0 && node.visits == 0) {
            return self.play_out();
        }
        let choices = self.runner.choices();
        if let Some(seat) = chooser.filter(|_| is_open && depth <= SCAN_DEPTH && !node.is_scanned) {
            self.scan(node, seat)?;
            if node.proof.is_some() {
                return Ok(self.verdict(chooser));
            }
        }
        let (key, index) = match chooser {
            Some(seat) if is_open => self.select_open(node, seat),
            Some(_) => self.select_among_offered(node),
            None => self.select_at_random(),
        };
        let Some(child) = self.child(node, key) else { return self.play_out() };
        self.runner.take(index)?;
        if !is_open {
            self.decline_afterthought()?;
        }
        let verdict = self.descend(child, depth + 1)?;
        child.record(chooser.map_or(0.0, |seat| self.reward(verdict, seat)));
        if child.proof.is_some() {
            node.try_to_prove(chooser, choices);
        }
        Ok(verdict)
    }

    /// The child with a key, which is added if it is new and there is room.
    fn child<'n>(&mut self, node: &'n mut Node, key: u64) -> Option<&'n mut Node> {
        let place = node.children.iter().position(|child| child.key == key).unwrap_or(node.children.len());
        if place == node.children.len() {
            self.room = self.room.checked_sub(1)?;
            node.children
                .push(Node { offers: node.children.first().map_or(1, |first| first.offers), ..Node::new(key) });
        }
        node.children.get_mut(place)
    }

    /// Each choice once, in a scattered order; then the most promising that is not a proven loss.
    fn select_open(&mut self, node: &mut Node, seat: Seat) -> (u64, u32) {
        let choices = self.runner.choices();
        node.children.iter_mut().for_each(|child| child.offers = child.offers.saturating_add(1));
        let key = match node.children.last() {
            None => self.random.below(choices).into(),
            Some(last) if node.children.len() < choices as usize && self.room > 0 => {
                (last.key + STRIDE) % u64::from(choices)
            }
            Some(last) => {
                let hopeful =
                    node.children.iter().filter(|child| !child.proof.is_some_and(|proof| proof.is_loss_for(seat)));
                let best =
                    hopeful.map(|child| (child.promise(), child.key)).max_by(|one, other| one.0.total_cmp(&other.0));
                best.map_or(last.key, |(_, key)| key)
            }
        };
        (key, key as u32)
    }

    /// As `select_open`, among the choices that this world offers.
    fn select_among_offered(&mut self, node: &mut Node) -> (u64, u32) {
        let choices = self.runner.choices();
        let first = self.random.below(choices);
        self.offered.clear();
        // Choices that look alike share a key. The sort is stable, so the one that stands for them varies.
        let indices = (first..choices).chain(0..first);
        self.offered.extend(indices.map(|index| (Self::key(self.game, self.seat, &self.runner, index), index)));
        self.offered.sort_by_key(|&(key, _)| key);
        self.offered.dedup_by_key(|&mut (key, _)| key);
        let mut best = (f64::MIN, self.offered[0]);
        let mut tried = 0;
        for child in &mut node.children {
            if let Ok(place) = self.offered.binary_search_by_key(&child.key, |&(key, _)| key) {
                child.offers = child.offers.saturating_add(1);
                tried += 1;
                if child.promise() > best.0 {
                    best = (child.promise(), self.offered[place]);
                }
            }
        }
        if tried == self.offered.len() || (self.room == 0 && tried > 0) {
            return best.1;
        }
        self.offered.retain(|&(key, _)| node.children.iter().all(|child| child.key != key));
        self.offered[self.random.below(self.offered.len() as u32) as usize]
    }

    fn select_at_random(&mut self) -> (u64, u32) {
        let index = self.runner.random_choice(&mut self.random);
        (Self::key(self.game, self.seat, &self.runner, index), index)
    }

    /// Proves the node if one of its decisions wins at once, and otherwise leaves the runner where it was.
    fn scan(&mut self, node: &mut Node, seat: Seat) -> Result<(), Fault> {
        node.is_scanned = true;
        let (here, choices) = (self.runner.state(), self.runner.choices());
        for index in 0..choices {
            self.runner.take(index)?;
            if let Status::Over(outcome) = self.runner.status()
                && Proof::at_end(outcome).winner == Some(seat)
            {
                node.children = vec![Node { proof: Some(Proof::at_end(outcome)), ..Node::new(index.into()) }];
                node.try_to_prove(Some(seat), choices);
                break;
            }
            self.runner.load(&here)?;
        }
        Ok(())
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

    fn play_out(&mut self) -> Result<Verdict, Fault> {
        let most_turns = PLAYOUT_TURNS.max(2 * self.game.info().cells.len() as u64);
        Ok(match self.runner.playout(&mut self.random, most_turns)?.outcome {
            Some(outcome) => self.verdict(Proof::at_end(outcome).winner),
            None => Verdict { winner: self.leader(), strength: 0.5 },
        })
    }

    /// The one seat with the highest score.
    fn leader(&self) -> Option<Seat> {
        let view = self.game.view(&self.runner.state(), Viewer::Referee);
        let highest = view.scores.iter().max()?;
        let mut leaders = (0..view.seats.len()).filter(|&seat| view.scores[view.seats[seat].index()] == *highest);
        leaders.next().filter(|_| leaders.next().is_none()).map(|seat| Seat(seat as u16))
    }

    fn verdict(&self, winner: Option<Seat>) -> Verdict {
        let turns = self.runner.turns_played().saturating_sub(self.first_turn) as f64;
        Verdict { winner, strength: 1.0 - 0.4 * turns / (turns + 60.0) }
    }

    fn reward(&self, verdict: Verdict, seat: Seat) -> f64 {
        let draw = draw_reward(self.game);
        verdict.winner.map_or(draw, |winner| draw + (f64::from(winner == seat) - draw) * verdict.strength)
    }
}

/// A win is worth 1 and a loss 0. A draw is an even share of a win; for someone playing alone, half.
pub(super) fn draw_reward(game: &Game) -> f64 {
    1.0 / game.info().players.len().max(2) as f64
}
