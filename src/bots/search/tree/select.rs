//! Which of a node's decisions a search with no lesson tries next: a form of UCB1-Tuned.

use super::node::TreeNode;
use game::{Runner, Status};
use model::{Arg, Info, Random, Seat};

/// A prime above any number of choices: stepping by it visits each of them once.
const STRIDE: u64 = 4_294_967_311;

pub(super) struct Selector<'a> {
    info: &'a Info,
    /// The seat that the search is for.
    seat: Seat,
    /// Whether there is only one world, so that each node has one state.
    is_certain: bool,
    has_free_moves: bool,
    /// The choices at a node, kept to save allocating.
    offers: Vec<KeyedChoice>,
}

#[derive(Clone, Copy)]
struct KeyedChoice {
    key: u64,
    index: u32,
    is_free: bool,
    is_tried: bool,
}

impl<'a> Selector<'a> {
    pub fn new(info: &'a Info, seat: Seat, is_certain: bool) -> Self {
        let has_free_moves = info.moves.iter().any(|action| action.is_free);
        Self { info, seat, is_certain, has_free_moves, offers: Vec::new() }
    }

    /// Names one of the runner's choices in the tree. Where a node has one state, the index will do.
    /// Otherwise it is a digest of as much of the decision as the seat would see.
    pub fn key(&self, runner: &Runner, index: u32) -> u64 {
        if self.is_certain {
            return index.into();
        }
        let decision = runner.decision(index);
        let is_own = is_asked(self.seat, runner);
        let seen = if is_own { decision } else { self.info.as_told(&decision) };
        let values = seen.args().iter().map(|arg| match *arg {
            Arg::Cell(cell) => u64::from(cell.0),
            Arg::Word(word) => u64::from(word.0) | 1 << 32,
            Arg::Number(number) => u64::from(number.cast_unsigned()) | 2 << 32,
        });
        let first = u64::from(decision.action.0) * 2 + u64::from(is_own);
        values
            .fold(first, |digest, value| (digest ^ 0x5bd1).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29) ^ value)
    }

    /// The index of an untried choice, while there are any and the tree may grow; then of the most promising.
    pub fn select(
        &mut self,
        node: &mut TreeNode,
        runner: &Runner,
        chooser: Seat,
        may_grow: bool,
        random: &mut Random,
    ) -> u32 {
        if self.is_certain && !self.has_free_moves {
            return select_by_index(node, runner.choices(), chooser, may_grow, random);
        }
        self.list_offers(runner, random);
        let (mut best, mut visits, mut free_moves_tried) = (None, 0, 0_u64);
        for child in &mut node.children {
            let Ok(place) = self.offers.binary_search_by_key(&child.key, |offer| offer.key) else { continue };
            let offer = &mut self.offers[place];
            offer.is_tried = true;
            child.offers = child.offers.saturating_add(1);
            visits += u64::from(child.visits);
            free_moves_tried += u64::from(offer.is_free);
            let promise = child.promise();
            if !child.is_lost_for(chooser) && best.is_none_or(|(highest, _)| promise > highest) {
                best = Some((promise, offer.index));
            }
        }
        // A few dozen free moves, each with all the others behind it, would swamp the search. They are let in slowly.
        let is_free_move_due = best.is_none() || free_moves_tried * free_moves_tried < visits;
        let fallback = best.map_or(self.offers[0].index, |(_, index)| index);
        self.offers.retain(|offer| !offer.is_tried && (is_free_move_due || !offer.is_free));
        if self.offers.is_empty() || (!may_grow && best.is_some()) {
            return fallback;
        }
        self.offers[random.below(self.offers.len() as u32) as usize].index
    }

    /// The key and the index of each choice, in the order of the keys.
    pub fn keyed(&mut self, runner: &Runner, random: &mut Random) -> impl Iterator<Item = (u64, u32)> + Clone {
        self.list_offers(runner, random);
        self.offers.iter().map(|offer| (offer.key, offer.index))
    }

    /// Lists the choices by key. Those that look alike share a key, and the one that stands for them varies.
    fn list_offers(&mut self, runner: &Runner, random: &mut Random) {
        let choices = runner.choices();
        let first = random.below(choices);
        self.offers.clear();
        for index in (first..choices).chain(0..first) {
            let is_free = self.has_free_moves && self.info.moves[runner.decision(index).action.index()].is_free;
            self.offers.push(KeyedChoice { key: self.key(runner, index), index, is_free, is_tried: false });
        }
        self.offers.sort_by_key(|offer| offer.key);
        self.offers.dedup_by_key(|offer| offer.key);
    }
}

/// The usual case, in which the choices need not be listed. They are tried in a scattered order.
fn select_by_index(node: &mut TreeNode, choices: u32, chooser: Seat, may_grow: bool, random: &mut Random) -> u32 {
    node.children.iter_mut().for_each(|child| child.offers = child.offers.saturating_add(1));
    let Some(last) = node.children.last() else { return random.below(choices) };
    if may_grow && node.children.len() < choices as usize {
        return ((last.key + STRIDE) % u64::from(choices)) as u32;
    }
    let hopeful = node.children.iter().filter(|child| !child.is_lost_for(chooser));
    let best = hopeful.map(|child| (child.promise(), child.key)).max_by(|one, other| one.0.total_cmp(&other.0));
    best.map_or(last.key, |(_, key)| key) as u32
}

/// Whether one of the runner's choices would be made without the seat seeing what it chose.
pub(super) fn is_unseen(info: &Info, seat: Seat, runner: &Runner, index: u32) -> bool {
    info.has_secrets && !is_asked(seat, runner) && info.is_secret(&runner.decision(index))
}

fn is_asked(seat: Seat, runner: &Runner) -> bool {
    matches!(runner.status(), Status::Decide(prompt) if prompt.seat == seat)
}
