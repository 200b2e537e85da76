//! What only the probed program has: traces of where it is in the text, and of what it leaves undone.

use super::{Writer, Writes};
use crate::ir::Term;
use crate::lower::evaluate::listeners::Listener;
use crate::lower::evaluate::value::Value;
use crate::lower::halt::Lowering;
use language::check::rulebook::{Hook, Timing};
use language::check::tree::Statement;
use machine::program::Traced;
use model::trail::Probe;

impl Writer<'_> {
    pub fn probe(&mut self, probe: impl Into<Option<Probe>>) {
        if let Some(probe) = probe.into().filter(|_| self.values.is_probed) {
            self.trace(Traced::Probe(probe), Term::NO_CELLS, Term::ZERO);
        }
    }

    /// A notice may have been added by the checker, under another statement's place.
    pub fn probe_statement(&mut self, statement: &Statement) {
        self.probe(Probe::Statement((!statement.is_notice()).then_some(statement.span)));
    }

    fn probe_when(&mut self, condition: Term, probe: Probe) -> Lowering<()> {
        self.when(condition, |this| {
            this.probe(probe);
            Ok(())
        })
    }

    /// Says whose piece a handler fires for: the one that it singles out, or else the first of its event.
    pub fn probe_owner(&mut self, hook: &Hook) -> Lowering<()> {
        if !self.values.is_probed {
            return Ok(());
        }
        let locals = self.book.singled_out(hook).into_iter().chain(hook.bindings.iter().map(|binding| binding.0));
        let piece = locals.filter_map(|local| self.values.local(local).ok()).find(|it| matches!(it, Value::Piece(_)));
        let Some(piece) = piece else { return Ok(()) };
        let owner = self.values.owner_of(&piece)?;
        for (player, is_it) in self.values.calculator().player_cases(&owner)? {
            self.probe_when(is_it, Probe::Handles { handler: hook.clause, is_own: player == self.me() })?;
        }
        Ok(())
    }

    /// An `instead of` is passed over on purpose, so that it can reach the earlier meaning, and a `repeatedly` at its limit.
    pub fn probe_passing_over(&mut self, listener: &Listener, is_idle: Term) -> Lowering<()> {
        let Listener { hook, locals, is_within } = listener;
        let is_meant = hook.timing == Some(Timing::Instead) || hook.repeats.is_some();
        if !self.values.is_probed || is_idle == Term::TRUE || is_meant {
            return Ok(());
        }
        self.in_clause(hook.clause, locals.clone(), |this| {
            this.values.scope.calling.clear();
            let is_running = this.values.terms.not(is_idle);
            let mut would_fire = this.values.terms.both(is_running, *is_within);
            for condition in hook.conditions() {
                let holds = this.values.condition(condition)?;
                would_fire = this.values.terms.both(would_fire, holds);
            }
            this.probe_when(would_fire, Probe::PassedOver(hook.clause))
        })
    }
}
