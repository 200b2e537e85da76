//! Sums and comparisons of values. It knows what is settled, and nothing of the rules' text or of whose turn it is.

mod copies;
mod numbers;
mod order;
mod packed;
mod state;
mod stores;
mod words;

use crate::ir::Terms;
use crate::lower::ground::Ground;

pub struct Calculator<'a> {
    pub ground: &'a Ground,
    pub terms: &'a mut Terms,
    /// The work done, toward the budget.
    pub steps: &'a mut usize,
}
