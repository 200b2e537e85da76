//! Blocks of effects.

use super::Weaver;
use crate::ir::{Label, Statement as Ir, Term};
use crate::lower::evaluate::Mask;
use crate::lower::halt::{Lowering, ill_typed};
use crate::lower::write::Writes;
use language::check::tree::{Expr, Statement, StatementKind, Verb};
use language::check::{Primitive, Sort, only_promises};
use model::trail::Probe;
use std::ops::ControlFlow;

impl Weaver<'_> {
    pub(super) fn block(&mut self, block: &[Statement]) -> Lowering<()> {
        if let [Statement { kind: StatementKind::Act(act), span }, rest @ ..] = block
            && act.verb == Verb::Primitive(Primitive::Roll)
        {
            return self.scoped(|this| {
                let mut roll = this.writer.values.occurrence(act)?;
                roll.args[0] = this.writer.keep(roll.args[0].clone());
                this.perform(&roll, this.writer.context.guarded.has(*span), &mut |this, _| this.block(rest))
            });
        }
        let (end, is_probed) = (self.writer.code.label(), block.first().is_some_and(|first| first.span.file != 0));
        self.writer.probe(is_probed.then_some(Probe::Block));
        self.scoped(|this| {
            let (is_plain, checks_promises) = (this.writer.values.is_plain, this.writer.values.checks_promises);
            let is_wanted = |statement: &&Statement| {
                !statement.only_speaks()
                    || checks_promises
                    || is_plain && !only_promises(std::slice::from_ref(statement))
            };
            for statement in block.iter().filter(is_wanted) {
                if statement.span.file != 0 {
                    this.writer.emit(Ir::Source(statement.span));
                    this.writer.probe_statement(statement);
                }
                if this.step(statement.span, |this| this.statement(statement, end))?.is_break() {
                    break;
                }
            }
            Ok(())
        })?;
        self.writer.emit(Ir::Label(end));
        self.writer.probe(is_probed.then_some(Probe::End));
        self.writer.emit_source();
        Ok(())
    }

    /// `end` is the end of the block, where a failed `need` or an empty `choose` goes.
    fn statement(&mut self, statement: &Statement, end: Label) -> Lowering<ControlFlow<()>> {
        self.draw_for(statement)?;
        match &statement.kind {
            StatementKind::Let(local, value) => {
                let value = self.writer.values.evaluate(value)?;
                let value = self.writer.keep(value);
                self.writer.values.locals.push((*local, value));
            }
            StatementKind::Choose(question) if self.deal_from_the_top(question)? => {}
            StatementKind::Choose(question) => return self.question(question, end),
            StatementKind::Need(condition) => {
                let condition = self.writer.values.condition(condition)?;
                self.writer.jump_unless(condition, end);
            }
            StatementKind::Act(act) => self.scoped(|this| {
                for payment in this.book.sendings(act).iter().filter(|sending| sending.manner.payment.is_some()) {
                    let can_pay = this.writer.values.can_pay(payment, None)?;
                    this.writer.jump_unless(can_pay, end);
                }
                this.writer.values.scope.is_regardless |= act.regardless;
                this.explained_act(act, statement.span)
            })?,
            StatementKind::Promise(promise) => self.writer.promise(promise, statement.span)?,
            StatementKind::Say(saying) => self.writer.say(saying)?,
            StatementKind::If { condition, then, otherwise } => {
                let (condition, done) = (self.writer.values.condition(condition)?, self.writer.code.label());
                self.when_then(condition, done, |this| this.block(then))?;
                if condition != Term::TRUE {
                    self.block(otherwise)?;
                }
                self.writer.emit(Ir::Label(done));
            }
            StatementKind::ForEach { binder, order, body } => self.scoped(|this| this.for_each(binder, order, body))?,
            StatementKind::ForEachPlayer(body) => {
                for player in 0..self.ground.player_count() {
                    self.as_player(player, |this| this.block(body))?;
                }
            }
            StatementKind::Together(body) => self.scoped(|this| this.together(body))?,
            StatementKind::Repeat { times, condition, body } => self.repeat(times, condition, body)?,
            StatementKind::As { player, body } => {
                let (player, done) = (self.writer.values.evaluate(player)?, self.writer.code.label());
                for (player, is_it) in self.writer.values.calculator().player_cases(&player)? {
                    self.when_then(is_it, done, |this| this.as_player(player, |this| this.block(body)))?;
                }
                self.writer.emit(Ir::Label(done));
            }
            StatementKind::Without { tags, piece, body } => self.scoped(|this| {
                this.mask(tags, piece)?;
                this.block(body)
            })?,
            StatementKind::Play { offers, mode } => self.scoped(|this| this.play(offers, *mode))?,
            StatementKind::Then { offers, mode } => self.then(offers, *mode)?,
            StatementKind::NoMoreMoves => self.cancel_chain(),
            StatementKind::Invalid => return ill_typed(),
        }
        Ok(ControlFlow::Continue(()))
    }

    fn mask(&mut self, tags: &Expr, pieces: &Expr) -> Lowering<()> {
        let (tags, pieces) = (self.writer.values.evaluate(tags)?, self.writer.values.evaluate(pieces)?);
        let pieces = self.writer.values.pieces_on(&pieces)?;
        let (tags, pieces) = (self.writer.keep(tags), self.writer.keep(pieces));
        let (pieces, _) = self.writer.values.set(&pieces)?;
        let cases = self.writer.values.calculator().cases_of(&tags, &[Sort::Tag])?;
        for alike in cases.chunk_by(|(_, a), (_, b)| a == b) {
            let pieces = self.writer.values.terms.select(alike[0].1, pieces, Term::NO_CELLS);
            self.writer.values.scope.masks.push(Mask { tags: alike.iter().map(|&(tag, _)| tag).collect(), pieces });
        }
        Ok(())
    }
}
