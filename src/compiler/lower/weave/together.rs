//! `together`: everybody chooses, unseen, before anything comes of any choice.

use super::Weaver;
use crate::ir::{Statement as Ir, Term, VarKind};
use crate::lower::evaluate::value::Value;
use crate::lower::halt::{Lowering, ill_typed};
use crate::lower::write::{Receiver, Request, Writes};
use language::check::tree::{Statement, StatementKind};
use model::MAX_ARGS;

enum Answer<'a> {
    Single(Receiver),
    Several(Request<'a>, Value),
}

impl Weaver<'_> {
    pub(super) fn together(&mut self, block: &[Statement]) -> Lowering<()> {
        let [Statement { kind: StatementKind::Choose(question), .. }, effects @ ..] = block else { return ill_typed() };
        let mut answers = Vec::new();
        for player in 0..self.ground.player_count() {
            let (has_chosen, end) = (self.writer.temporary(VarKind::Changing, Term::FALSE), self.writer.code.label());
            if let Some(request) = Request::of(question) {
                let picks = self.as_player(player, |this| this.writer.pick_several(request, end))?;
                self.writer.code.statements.extend([Ir::Assign(has_chosen, Term::TRUE), Ir::Label(end)]);
                answers.push((player, self.writer.values.terms.var(has_chosen), Answer::Several(request, picks)));
                continue;
            }
            let room = self.writer.code.statements.len();
            self.writer.code.statements.extend(std::iter::repeat_n(Ir::Nothing, MAX_ARGS));
            if let Some(receiver) = self.as_player(player, |this| this.writer.put_question(question, end))? {
                // A player who chooses nothing must not bring old values into a paused state.
                for (place, var) in (room..).zip(receiver.destination.vars.iter().copied()) {
                    let value = self.writer.values.terms.var(var);
                    self.writer.code.statements[place] = Ir::Assign(var, self.writer.values.terms.nothing_like(value));
                }
                self.writer.assign(has_chosen, Term::TRUE);
                answers.push((player, self.writer.values.terms.var(has_chosen), Answer::Single(receiver)));
            }
            self.writer.emit(Ir::Label(end));
        }
        // Every chosen piece is followed from here on, whoever moves it.
        let mut chosen = Vec::new();
        for (_, _, answer) in &answers {
            let outer = self.writer.values.locals.len();
            match answer {
                Answer::Single(receiver) => self.writer.receive(&question.guard, receiver)?,
                Answer::Several(request, picks) => self.writer.bind_picks(*request, picks.clone()),
            }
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
