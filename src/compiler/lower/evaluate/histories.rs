//! What a history takes the position to be.

use super::Evaluator;
use super::value::Value;
use crate::ir::{Node, Term};
use crate::lower::halt::Lowering;

impl Evaluator<'_> {
    /// Turns the digest of the state into that of the state with each mark where `remembered` says that it is.
    pub fn digest_correction(&mut self) -> Lowering<Term> {
        let (book, ground, mut correction) = (self.book, self.ground, Term::ZERO);
        let Some((remembered, _)) = book.redefined(book.special.remembered) else { return Ok(correction) };
        for (place, mark) in ground.schema.marks.iter().enumerate().filter(|(_, mark)| mark.bound == 1) {
            let owner = mark.owner.map_or(self.scope.me, |owner| owner.0);
            let word: Value = self.calculator().word(mark.word.0);
            let seen = self.as_player(owner, |this| {
                let seen = this.definition(remembered, &[word])?;
                this.cells(&seen)
            })?;
            let actual = self.marked(place);
            if seen != actual {
                let cells = self.terms.exclusive_union(seen, actual);
                let (differs, register) = (self.terms.any(cells), mark.planes[0].register as u32);
                let corrected = self.terms.intern(Node::Correct { cells, earlier: correction, register });
                correction = self.terms.select(differs, corrected, correction);
            }
        }
        Ok(correction)
    }
}
