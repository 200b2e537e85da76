//! The search tree: what has been tried, how it went, and what is certain.

use crate::offered::NO_CELL;
use game::Outcome;
use model::Seat;

/// A decision that has been tried, with all that was tried after it.
#[derive(Clone, Debug, Default)]
pub struct TreeNode {
    /// Names the decision among its siblings: see [`super::select::Selector::key`].
    pub key: u64,
    pub visits: u32,
    /// How often the decision was legal when its parent was visited. Secrets can make that less than always.
    pub offers: u32,
    /// The sum of the rewards, for the seat that made the decision.
    pub reward: f64,
    pub squared_reward: f64,
    pub proof: Option<Proof>,
    /// Whether the decisions from here have been checked for one that wins at once.
    pub is_scanned: bool,
    pub children: Vec<TreeNode>,
    /// With a lesson: the decision's chance by the policy, and the bit of the last cell that it names.
    pub prior: f32,
    pub cell: u16,
    /// How many of the playouts through its parent had its player fill that cell, and the sum of their rewards.
    pub echoes: f32,
    pub echoed_reward: f32,
}

/// How the game ends from a node, with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Proof {
    /// `None` for a draw.
    pub winner: Option<Seat>,
    /// How many decisions away the end is.
    pub distance: u16,
}

impl Proof {
    pub fn at_end(outcome: Outcome) -> Self {
        let winner = match outcome {
            Outcome::Win { seat, .. } => Some(seat),
            Outcome::Draw => None,
        };
        Self { winner, distance: 0 }
    }

    pub fn is_loss_for(self, seat: Seat) -> bool {
        self.winner.is_some_and(|winner| winner != seat)
    }

    /// Higher is better for the seat: a quick win, a slow one, a draw, a slow loss, a quick one.
    pub fn merit(self, seat: Seat) -> i32 {
        let haste = i32::from(u16::MAX - self.distance) + 1;
        self.winner.map_or(0, |winner| if winner == seat { haste } else { -haste })
    }
}

impl TreeNode {
    pub fn new(key: u64) -> Self {
        Self { key, cell: NO_CELL, ..Self::default() }
    }

    pub fn record(&mut self, reward: f64) {
        self.visits = self.visits.saturating_add(1);
        self.reward += reward;
        self.squared_reward += reward * reward;
    }

    /// The child with a key, among children that are in the order of their keys.
    pub fn sorted_child(&mut self, key: u64) -> Option<&mut Self> {
        let place = self.children.binary_search_by_key(&key, |child| child.key).ok()?;
        self.children.get_mut(place)
    }

    pub fn is_lost_for(&self, seat: Seat) -> bool {
        self.proof.is_some_and(|proof| proof.is_loss_for(seat))
    }

    pub fn mean(&self) -> f64 {
        self.reward / f64::from(self.visits.max(1))
    }

    pub fn variance(&self) -> f64 {
        (self.squared_reward / f64::from(self.visits.max(1)) - self.mean().powi(2)).max(0.0)
    }

    /// The most that the decision may plausibly be worth. It uses square roots and no logarithm,
    /// which could round differently from one platform to the next.
    pub fn promise(&self) -> f64 {
        let visits = f64::from(self.visits.max(1));
        let spread = (self.variance() + 0.25 / visits).min(0.25);
        let urge = f64::from(self.offers).sqrt().sqrt().min(12.0) + 1.0;
        self.mean() + (spread * urge / visits).sqrt()
    }

    /// If a child is a proven draw and another is unproven, counts a visit to the draw and gives the other's key.
    pub fn detour_from(&mut self, key: u64, draw_reward: f64) -> Option<u64> {
        let is_it = |child: &TreeNode| child.key == key && child.proof.is_some_and(|proof| proof.winner.is_none());
        let drawn = self.children.iter().position(is_it)?;
        let open = self.children.iter().filter(|child| child.proof.is_none());
        let other = open.max_by(|one, other| one.promise().total_cmp(&other.promise()))?.key;
        self.children[drawn].record(draw_reward);
        Some(other)
    }

    /// Proves this node from its children, if they settle it. `chooser` is `None` for chance.
    pub fn try_to_prove(&mut self, chooser: Option<Seat>, choices: u32) {
        let proofs = || self.children.iter().filter_map(|child| child.proof);
        let Some(best) = proofs().max_by_key(|proof| chooser.map_or(proof.distance.into(), |seat| proof.merit(seat)))
        else {
            return;
        };
        let is_win = chooser.is_some() && best.winner == chooser;
        let is_draw_by_choice = chooser.is_some() && best.winner.is_none();
        // A loser who can pick between two winners proves nothing for either.
        let is_settled = || is_draw_by_choice || proofs().all(|proof| proof.winner == best.winner);
        if is_win || (proofs().count() == choices as usize && is_settled()) {
            self.proof = Some(Proof { distance: best.distance.saturating_add(1), ..best });
        }
    }

    /// The subtree under a decision that has now been made; an empty one if it was never tried.
    pub fn into_child(self, key: u64) -> TreeNode {
        self.children.into_iter().find(|child| child.key == key).unwrap_or_default()
    }

    pub fn size(&self) -> usize {
        1 + self.children.iter().map(TreeNode::size).sum::<usize>()
    }
}
