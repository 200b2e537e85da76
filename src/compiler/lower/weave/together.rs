//! `together`: everybody chooses, unseen, before anything comes of any choice.

use super::Weaver;
use crate::ir::{Statement as Ir, Term, VarKind};
use crate::lower::halt::{Lowering, ill_typed};
use crate::lower::write::Writes;
use language::check::tree::{Statement, StatementKind};
use model::MAX_ARGS;

impl Weaver<'_> {
    pub(super) fn together(&mut self, block: &[Statement]) -> Lowering<()> {
        let [Statement { kind: StatementKind::Choose(question), .. }, effects @ ..] = block else { return ill_typed() };
        let mut answers = Vec::new();
        for player in 0..self.ground.player_count() {
            let (has_chosen, end) = (self.writer.temporary(VarKind::Changing, Term::FALSE), self.writer.code.label());
            let room = self.writer.code.statements.len();
            self.writer.code.statements.extend(std::iter::repeat_n(Ir::Nothing, MAX_ARGS));
            if let Some(receiver) = self.as_player(player, |this| this.writer.put_question(question, end))? {
                // A player who chooses nothing must not bring old values into a paused state.
                for (place, var) in (room..).zip(receiver.destination.vars.iter().copied()) {
                    let value = self.writer.values.terms.var(var);
                    self.writer.code.statements[place] = Ir::Assign(var, self.writer.values.terms.nothing_like(value));
                }
                self.writer.assign(has_chosen, Term::TRUE);
                answers.push((player, self.writer.values.terms.var(has_chosen), receiver));
            }
            self.writer.emit(Ir::Label(end));
        }
        // Every chosen piece is followed from here on, whoever moves it.
        let mut chosen = Vec::new();
        for (_, _, receiver) in &answers {
            let outer = self.writer.values.locals.len();
            self.writer.receive(&question.guard, receiver)?;
            chosen.push(self.writer.values.locals.split_off(outer));
        }
        answers.into_iter().zip(chosen).try_for_each(|((player, has_chosen, _), locals)| {
            self.when(has_chosen, |this| {
                this.writer.values.locals.extend(locals);
                this.as_player(player, |this| this.give_notices(question).and_then(|()| this.block(effects)))
            })
        })
    }
}
