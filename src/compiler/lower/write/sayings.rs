//! `say` and `because`, which only the plain program reports.

use super::Writer;
use crate::ir::Term;
use crate::lower::evaluate::occurrences::Occurrence;
use crate::lower::evaluate::value::{Piece, Value};
use crate::lower::halt::{Lowering, ill_typed};
use language::check::Primitive;
use language::check::tree::Saying;
use machine::program::{Spoken, Traced};

impl Writer<'_> {
    pub fn say(&mut self, saying: &Saying) -> Lowering<()> {
        self.quote(saying)?;
        self.speak(Spoken::Said(saying.parts.clone()), Term::ZERO);
        Ok(())
    }

    /// A saying that holds nothing but these.
    pub fn say_cells(&mut self, cells: Term) {
        self.trace(Traced::Spoken(Spoken::Cells), cells, Term::ZERO);
        self.speak(Spoken::Said(vec![String::new(); 2]), Term::ZERO);
    }

    /// Reports a call of `finish`, before any rule can replace it.
    pub fn announce_ending(&mut self, occurrence: &Occurrence) {
        if let (true, [Value::Word(winner), ..]) = (occurrence.is(Primitive::Finish), occurrence.args.as_slice()) {
            self.speak(Spoken::Ending, winner.id);
        }
    }

    pub fn quote(&mut self, saying: &Saying) -> Lowering<()> {
        for value in &saying.values {
            match self.values.evaluate(value)? {
                Value::Number(number) => self.speak(Spoken::Number, number),
                Value::Word(word) => self.speak(Spoken::Word, word.id),
                Value::Store(stores) if !self.ground.rows.is_empty() => {
                    let word = self.values.calculator().word_of_store(&stores);
                    self.speak(Spoken::Word, word);
                }
                Value::Cell(cells)
                | Value::Cells(cells)
                | Value::Pieces(cells)
                | Value::Piece(Piece { at: cells, .. }) => {
                    self.trace(Traced::Spoken(Spoken::Cells), cells, Term::ZERO);
                }
                Value::Spot(spot) => self.trace(Traced::Spoken(Spoken::Cells), spot.cells, Term::ZERO),
                _ => return ill_typed(),
            }
        }
        Ok(())
    }

    pub fn speak(&mut self, what: Spoken, number: Term) {
        self.trace(Traced::Spoken(what), Term::NO_CELLS, number);
    }
}
