//! Writes statements: changes to the state, loops, offers and traces. It knows no handler, chain or turn.

mod context;
mod loops;
mod offering;
mod picking;
mod places;
mod probes;
mod promises;
mod remains;
mod results;
mod sayings;
mod scopes;
mod searching;
mod stacks;
mod stores;
mod tracking;

pub use context::{Carrier, Context, Leg, Situation};
pub use loops::{Loops, Order};
pub use offering::Receiver;
pub use picking::Request;
pub use places::Change;
pub use scopes::Writes;
pub use stores::{PileLoops, Placed};

use super::evaluate::Evaluator;
use super::ground::Ground;
use crate::ir::{Code, Label, Statement, Term, Var, VarKind};
use language::check::Rulebook;
use machine::program::{Trace, Traced};
use model::{ClauseId, ClauseRole};

pub struct Writer<'a> {
    pub book: &'a Rulebook,
    pub ground: &'a Ground,
    pub values: Evaluator<'a>,
    pub code: Code,
    pub context: Context,
}

impl Writer<'_> {
    pub fn me(&self) -> u16 {
        self.values.scope.me
    }

    pub fn emit(&mut self, statement: Statement) {
        self.code.statements.push(statement);
    }

    /// Says that the code after this comes from the text being lowered.
    pub fn emit_source(&mut self) {
        self.emit(Statement::Source(self.values.scope.source));
    }

    pub fn assign(&mut self, var: Var, term: Term) {
        self.emit(Statement::Assign(var, term));
    }

    /// A new temporary that starts with this value.
    pub fn temporary(&mut self, kind: VarKind, term: Term) -> Var {
        let terms = &mut self.values.terms;
        let var = match (terms.is_set(term), kind) {
            (false, VarKind::Fixed) => terms.new_number(kind, terms.interval(term)),
            (is_set, _) => terms.new_var(is_set, kind),
        };
        self.assign(var, term);
        var
    }

    pub fn jump_unless(&mut self, condition: Term, label: Label) {
        if condition != Term::TRUE {
            let failed = self.values.terms.not(condition);
            self.emit(Statement::Branch(failed, label));
        }
    }

    pub fn trace(&mut self, what: Traced, a: Term, b: Term) {
        self.trace_clause(self.context.clause.unwrap_or(ClauseId(0)), what, a, b);
    }

    pub fn trace_fired(&mut self, clause: ClauseId) {
        // A handler that only promises leaves no trace.
        if self.book.clauses[clause.index()].role != ClauseRole::Declaration {
            self.trace_clause(clause, Traced::Fired, Term::NO_CELLS, Term::ZERO);
        }
    }

    pub fn trace_done(&mut self, clause: ClauseId) {
        self.trace_clause(clause, Traced::Done, Term::NO_CELLS, Term::ZERO);
    }

    pub fn trace_clause(&mut self, clause: ClauseId, what: Traced, a: Term, b: Term) {
        if self.values.is_plain {
            let trace = self.code.add_trace(Trace { clause, what });
            self.emit(Statement::Trace { trace, a, b });
        }
    }
}
