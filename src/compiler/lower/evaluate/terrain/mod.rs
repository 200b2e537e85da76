//! Questions about the board, which are asked of sets of cells. It knows nothing of the rules' text or of pieces.

mod lines;
mod places;
mod tracks;

pub use tracks::Track;

use super::calculator::Calculator;
use crate::ir::Terms;
use crate::lower::ground::Ground;

pub struct Terrain<'a> {
    pub ground: &'a Ground,
    pub terms: &'a mut Terms,
    pub steps: &'a mut usize,
}

impl Terrain<'_> {
    fn calculator(&mut self) -> Calculator<'_> {
        Calculator { ground: self.ground, terms: self.terms, steps: self.steps }
    }
}
