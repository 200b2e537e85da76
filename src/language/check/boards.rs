//! Which boards a game has, and which of them a cell's name means.

use super::rulebook::{BoardPlan, Rulebook};
use super::tree::NameId;

impl Rulebook {
    /// The last of each name, in the order in which the names first came. One with no name goes first.
    pub fn boards_in_play(&self) -> Vec<&BoardPlan> {
        let mut plans: Vec<&BoardPlan> = Vec::new();
        for plan in &self.boards {
            match plans.iter().position(|earlier| earlier.name == plan.name) {
                Some(place) => plans[place] = plan,
                None => plans.insert(if plan.name.is_none() { 0 } else { plans.len() }, plan),
            }
        }
        plans
    }

    pub fn board_named(&self, name: NameId) -> Option<&BoardPlan> {
        self.boards.iter().rfind(|plan| plan.name == Some(name))
    }

    /// Whether a cell, as a rule names it, is on whichever board is mine.
    pub(super) fn is_own_cell(&self, cell: &str) -> bool {
        let plans = self.boards_in_play();
        match cell.rsplit_once('_') {
            Some((board, _)) => {
                plans.iter().any(|plan| plan.per_player && plan.name.is_some_and(|it| self.name(it).written == board))
            }
            None => !plans.is_empty() && plans.iter().all(|plan| plan.per_player),
        }
    }
}
