//! Resigning, running out of time and agreeing a draw, where the rules have a say in them.

use super::Weaver;
use crate::ir::{Label, Statement, Term, Var};
use crate::lower::evaluate::occurrences::Occurrence;
use crate::lower::halt::{Lowering, ill_typed};
use crate::lower::settle::sides::event_of;
use crate::lower::write::Writes;
use language::check::Primitive;
use model::Interruption;

impl Weaver<'_> {
    /// If the game goes on, so does the decision that was waiting, unless a handler has asked one of its own.
    pub(super) fn interruption(&mut self, interruption: Interruption) -> Lowering<Label> {
        let Some(is_interrupted) = self.ground.schema.is_interrupted else { return ill_typed() };
        let me = self.writer.me();
        let (entry, event, me) =
            (self.writer.code.label(), event_of(interruption), self.writer.values.calculator().word(me));
        self.writer.emit(Statement::Entry(entry));
        self.writer.assign(Var(is_interrupted.var), Term::TRUE);
        let args = event.params().iter().map(|_| me.clone()).collect();
        self.perform(&Occurrence { args, ..Occurrence::event(event) }, false, &mut |this, _| {
            if interruption == Interruption::AgreeDraw {
                let nobody = this.writer.values.terms.number(this.ground.words.nobody.into());
                this.writer.finish(nobody);
            } else if this.ground.sides.len() > 2 {
                let put_out = Occurrence { args: vec![me.clone()], ..Occurrence::event(Primitive::Eliminate) };
                this.perform(&put_out, false, &mut |this, skipped| this.writer.eliminate(&me, skipped))?;
                this.end_if_one_side_is_left(false)?;
            } else {
                this.writer.finish_against(this.writer.me());
            }
            Ok(())
        })?;
        let still_waits = self.writer.values.calculator().global(is_interrupted);
        self.when(still_waits, |this| {
            this.writer.emit(Statement::Answer(Term::ZERO));
            Ok(())
        })?;
        self.writer.emit(Statement::AbandonCalls);
        self.writer.emit(Statement::Goto(self.turn_of_following_player()));
        Ok(entry)
    }
}
