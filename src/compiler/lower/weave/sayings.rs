//! `say` and `because`, which only the plain program reports.

use super::Weaver;
use crate::ir::Term;
use crate::lower::evaluate::occurrences::Occurrence;
use crate::lower::evaluate::value::{Piece, Value};
use crate::lower::halt::{Lowering, ill_typed};
use language::check::Primitive;
use language::check::tree::{Act, Saying};
use machine::program::{Spoken, Traced};
use model::source::Span;

impl Weaver<'_> {
    pub(super) fn say(&mut self, saying: &Saying) -> Lowering<()> {
        self.quote(saying)?;
        self.speak(Spoken::Said(saying.parts.clone()), Term::ZERO);
        Ok(())
    }

    /// A call, whose reason stands for as long as it runs.
    pub(super) fn explained_act(&mut self, act: &Act, span: Span) -> Lowering<()> {
        if !self.values.is_plain {
            return self.act(act, span);
        }
        if let Some(reason) = &act.reason {
            self.quote(reason)?;
            self.speak(Spoken::Reason(reason.parts.clone()), Term::ZERO);
        }
        self.act(act, span)?;
        if act.reason.is_some() {
            self.speak(Spoken::ReasonLapsed, Term::ZERO);
        }
        Ok(())
    }

    /// Reports a call of `finish`, before any rule can replace it.
    pub(super) fn announce_ending(&mut self, occurrence: &Occurrence) {
        if let (true, [Value::Word(winner), ..]) = (occurrence.is(Primitive::Finish), occurrence.args.as_slice()) {
            self.speak(Spoken::Ending, winner.id);
        }
    }

    pub(super) fn quote(&mut self, saying: &Saying) -> Lowering<()> {
        for value in &saying.values {
            match self.values.evaluate(value)? {
                Value::Number(number) => self.speak(Spoken::Number, number),
                Value::Word(word) => self.speak(Spoken::Word, word.id),
                Value::Cell(cells)
                | Value::Cells(cells)
                | Value::Pieces(cells)
                | Value::Piece(Piece { at: cells, .. }) => {
                    self.trace(Traced::Spoken(Spoken::Cells), cells, Term::ZERO);
                }
                _ => return ill_typed(),
            }
        }
        Ok(())
    }

    pub(super) fn speak(&mut self, what: Spoken, number: Term) {
        self.trace(Traced::Spoken(what), Term::NO_CELLS, number);
    }
}
