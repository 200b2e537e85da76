//! Code within code: what a part of the text sees, and when it runs.

use super::Writer;
use crate::ir::{Label, MAX_STATEMENTS, Statement, Term};
use crate::lower::evaluate::too_large;
use crate::lower::evaluate::value::Value;
use crate::lower::halt::Lowering;
use language::check::tree::Local;
use model::ClauseId;
use model::source::Span;

/// Whatever writes through a [`Writer`], and is handed back to itself for the code inside.
pub trait Writes<'a>: Sized {
    fn writer(&mut self) -> &mut Writer<'a>;

    /// Runs `inside`, then puts back the context, and forgets the names that it bound.
    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> Lowering<T>) -> Lowering<T> {
        let (context, outer) = (self.writer().context.clone(), self.writer().values.open_scope());
        let result = inside(self).map_err(|halt| halt.at(self.writer().values.scope.source));
        self.writer().context = context;
        self.writer().values.close_scope(outer);
        result
    }

    /// Runs `inside` as the text of a clause.
    fn in_clause<T>(
        &mut self,
        clause: ClauseId,
        locals: impl IntoIterator<Item = (Local, Value)>,
        inside: impl FnOnce(&mut Self) -> Lowering<T>,
    ) -> Lowering<T> {
        self.scoped(|this| {
            this.writer().values.enter_clause(clause, locals);
            this.writer().context.in_own_body = false;
            if this.writer().book.span_of(clause).file != 0 {
                this.writer().context.clause = Some(clause);
            }
            inside(this)
        })
    }

    fn with_local<T>(&mut self, local: Local, value: Value, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.writer().values.locals.len();
        self.writer().values.locals.push((local, value));
        let result = inside(self);
        self.writer().values.locals.truncate(outer);
        result
    }

    fn as_player<T>(&mut self, player: u16, inside: impl FnOnce(&mut Self) -> T) -> T {
        let me = std::mem::replace(&mut self.writer().values.scope.me, player);
        let result = inside(self);
        self.writer().values.scope.me = me;
        result
    }

    /// Runs one step of the work, if the budgets allow it.
    fn step<T>(&mut self, span: Span, step: impl FnOnce(&mut Self) -> Lowering<T>) -> Lowering<T> {
        if self.writer().code.statements.len() > MAX_STATEMENTS {
            return too_large();
        }
        let outer = self.writer().values.begin_step(span)?;
        let result = model::with_room_to_recurse(|| step(self));
        self.writer().values.end_step(outer, result)
    }

    /// Lowers `body` to run only if the condition holds.
    fn when(&mut self, condition: Term, body: impl FnOnce(&mut Self) -> Lowering<()>) -> Lowering<()> {
        if condition == Term::FALSE {
            return Ok(());
        }
        let skip = self.writer().code.label();
        self.writer().jump_unless(condition, skip);
        self.scoped(body)?;
        self.writer().emit(Statement::Label(skip));
        Ok(())
    }

    /// As [`Self::when`], and after `body` control goes to a label.
    fn when_then(
        &mut self,
        condition: Term,
        onward: Label,
        body: impl FnOnce(&mut Self) -> Lowering<()>,
    ) -> Lowering<()> {
        self.when(condition, |this| body(this).map(|()| this.writer().emit(Statement::Goto(onward))))
    }
}

impl<'a> Writes<'a> for Writer<'a> {
    fn writer(&mut self) -> &mut Self {
        self
    }
}
