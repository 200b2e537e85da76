//! Writes a game's code: its turns, with the handlers woven around whatever sets them off.

mod actions;
mod chain;
mod continuing;
mod endings;
mod handlers;
mod inlining;
mod interrupting;
mod loops;
mod offering;
mod passing;
mod places;
mod primitives;
mod probes;
mod promises;
mod queries;
mod remains;
mod results;
mod routines;
mod sayings;
mod stacks;
mod statements;
mod together;
mod tracking;
mod turn_order;
mod turns;

use super::evaluate::guarded::Guarded;
use super::evaluate::value::Value;
use super::evaluate::{Evaluator, too_large};
use super::ground::Ground;
use super::halt::Lowering;
use crate::Form;
use crate::ir::{Code, Label, Lowered, MAX_STATEMENTS, Statement, Term, Var, VarKind};
use language::check::Rulebook;
use language::check::tree::Local;
use machine::program::{Trace, Traced};
use model::source::Span;
use model::{ClauseId, ClauseRole};

struct Weaver<'a> {
    book: &'a Rulebook,
    ground: &'a Ground,
    values: Evaluator<'a>,
    code: Code,
    context: Context,
    outline: turns::Outline,
    chains: chain::Chains,
    routines: routines::Routines,
}

/// Where in the game the code being written runs. It is put back when a scope ends.
#[derive(Clone, Default)]
struct Context {
    /// The innermost clause outside the prelude.
    clause: Option<ClauseId>,
    running_handlers: Vec<ClauseId>,
    /// The calls whose forbids were judged in the guard.
    guarded: Guarded,
    /// Whether this is the text of a move's effects or of an action that they call, and not of what they set off.
    in_own_body: bool,
    leg: Option<continuing::Leg>,
    /// A `may` whose `stop` leaves the loop around it, and the variable that says so.
    stop_flag: Option<(Span, Var)>,
    situation: Situation,
}

/// The part of the context that a routine takes from its caller.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Situation {
    in_turn: bool,
    in_move: bool,
    in_handler: bool,
    in_routine: bool,
}

pub fn weave(book: &Rulebook, ground: &Ground, form: Form) -> Lowering<Lowered> {
    let is_plain = form.is_plain;
    let mut code = Code::default();
    let mut weaver = Weaver {
        book,
        ground,
        values: Evaluator::new(book, ground, is_plain),
        context: Context::default(),
        outline: turns::Outline::new(book, ground, &mut code),
        code,
        chains: chain::Chains::new(book),
        routines: routines::Routines::new(book, form.calls_everything),
    };
    weaver.values.checks_promises = is_plain && form.checks_promises;
    weaver.values.is_probed = form.is_probed;
    weaver.follow_piece_variables();
    (0..book.withouts.len()).try_for_each(|place| weaver.values.pieces_without(place).map(drop))?;
    let entries = weaver.whole_game()?;
    let Weaver { values, code, .. } = weaver;
    Ok(Lowered {
        effort: values.effort().max(code.statements.len() as f64 / MAX_STATEMENTS as f64),
        always_applied: values.remarks.always_applied.into_iter().collect(),
        terms: values.terms,
        code,
        schema: ground.schema.clone(),
        entries,
        is_plain,
    })
}

impl Weaver<'_> {
    /// Runs `inside`, then puts back the context, and forgets the names that it bound.
    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> Lowering<T>) -> Lowering<T> {
        let (context, outer) = (self.context.clone(), self.values.open_scope());
        let result = inside(self).map_err(|halt| halt.at(self.values.scope.source));
        self.context = context;
        self.values.close_scope(outer);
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
            this.values.enter_clause(clause, locals);
            this.context.in_own_body = false;
            if this.book.span_of(clause).file != 0 {
                this.context.clause = Some(clause);
            }
            inside(this)
        })
    }

    fn with_local<T>(&mut self, local: Local, value: Value, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.values.locals.len();
        self.values.locals.push((local, value));
        let result = inside(self);
        self.values.locals.truncate(outer);
        result
    }

    fn as_player<T>(&mut self, player: u16, inside: impl FnOnce(&mut Self) -> T) -> T {
        let me = std::mem::replace(&mut self.values.scope.me, player);
        let result = inside(self);
        self.values.scope.me = me;
        result
    }

    /// Runs one step of the work, if the budgets allow it.
    fn step<T>(&mut self, span: Span, step: impl FnOnce(&mut Self) -> Lowering<T>) -> Lowering<T> {
        if self.code.statements.len() > MAX_STATEMENTS {
            return too_large();
        }
        let outer = self.values.begin_step(span)?;
        let result = model::with_room_to_recurse(|| step(self));
        self.values.end_step(outer, result)
    }

    fn me(&self) -> u16 {
        self.values.scope.me
    }

    fn emit(&mut self, statement: Statement) {
        self.code.statements.push(statement);
    }

    /// Says that the code after this comes from the text being lowered.
    fn emit_source(&mut self) {
        self.emit(Statement::Source(self.values.scope.source));
    }

    fn assign(&mut self, var: Var, term: Term) {
        self.emit(Statement::Assign(var, term));
    }

    /// A new temporary that starts with this value.
    fn temporary(&mut self, kind: VarKind, term: Term) -> Var {
        let terms = &mut self.values.terms;
        let var = match (terms.is_set(term), kind) {
            (false, VarKind::Fixed) => terms.new_number(kind, terms.interval(term)),
            (is_set, _) => terms.new_var(is_set, kind),
        };
        self.assign(var, term);
        var
    }

    fn jump_unless(&mut self, condition: Term, label: Label) {
        if condition != Term::TRUE {
            let failed = self.values.terms.not(condition);
            self.emit(Statement::Branch(failed, label));
        }
    }

    /// Lowers `body` to run only if the condition holds.
    fn when(&mut self, condition: Term, body: impl FnOnce(&mut Self) -> Lowering<()>) -> Lowering<()> {
        if condition == Term::FALSE {
            return Ok(());
        }
        let skip = self.code.label();
        self.jump_unless(condition, skip);
        self.scoped(body)?;
        self.emit(Statement::Label(skip));
        Ok(())
    }

    /// As [`Self::when`], and after `body` control goes to a label.
    fn when_then(
        &mut self,
        condition: Term,
        onward: Label,
        body: impl FnOnce(&mut Self) -> Lowering<()>,
    ) -> Lowering<()> {
        self.when(condition, |this| body(this).map(|()| this.emit(Statement::Goto(onward))))
    }

    fn trace(&mut self, what: Traced, a: Term, b: Term) {
        self.trace_clause(self.context.clause.unwrap_or(ClauseId(0)), what, a, b);
    }

    fn trace_fired(&mut self, clause: ClauseId) {
        // A handler that only promises leaves no trace.
        if self.book.clauses[clause.index()].role != ClauseRole::Declaration {
            self.trace_clause(clause, Traced::Fired, Term::NO_CELLS, Term::ZERO);
        }
    }

    fn trace_done(&mut self, clause: ClauseId) {
        self.trace_clause(clause, Traced::Done, Term::NO_CELLS, Term::ZERO);
    }

    fn trace_clause(&mut self, clause: ClauseId, what: Traced, a: Term, b: Term) {
        if self.values.is_plain {
            let trace = self.code.add_trace(Trace { clause, what });
            self.emit(Statement::Trace { trace, a, b });
        }
    }
}
