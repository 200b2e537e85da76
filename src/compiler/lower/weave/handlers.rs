//! Weaves `forbid`, `instead of`, `before` and `after` around whatever raises their event.

use super::Weaver;
use super::routines::Part;
use crate::ir::{Label, Node, Statement, Term};
use crate::lower::evaluate::listeners::Listener;
use crate::lower::evaluate::occurrences::Occurrence;
use crate::lower::halt::Lowering;
use crate::lower::write::Writes;
use language::check::rulebook::{Hook, Timing};
use language::edition::Change;
use machine::program::Traced;
use model::ClauseId;
use model::trail::Probe;

/// Does the thing itself, or jumps to the label that it is given if it cannot.
type Core<'a, 'b> = &'b mut dyn FnMut(&mut Weaver<'a>, Label) -> Lowering<()>;

impl<'a> Weaver<'a> {
    pub(super) fn perform(&mut self, occurrence: &Occurrence, is_guarded: bool, core: Core<'a, '_>) -> Lowering<()> {
        let done = self.writer.code.label();
        self.lead_up(occurrence, is_guarded, done)?;
        core(self, done)?;
        self.follow_up(occurrence)?;
        self.writer.emit(Statement::Label(done));
        Ok(())
    }

    /// Everything that comes before the thing itself. It jumps to `skipped` if that is not to happen.
    pub(super) fn lead_up(&mut self, occurrence: &Occurrence, is_guarded: bool, skipped: Label) -> Lowering<()> {
        self.writer.probe(Probe::Raised(occurrence.verb.number()));
        let leads_up = |timing: Option<Timing>| timing.map_or(!is_guarded, |timing| timing != Timing::After);
        if !self.calls_hooks(occurrence, leads_up) {
            return self.weave_lead_up(occurrence, is_guarded, skipped);
        }
        let is_stopped = self.call(Part::LeadUp { is_guarded }, occurrence);
        self.writer.emit(Statement::Branch(is_stopped, skipped));
        Ok(())
    }

    pub(super) fn follow_up(&mut self, occurrence: &Occurrence) -> Lowering<()> {
        if !self.calls_hooks(occurrence, |timing| timing == Some(Timing::After)) {
            return self.weave_follow_up(occurrence);
        }
        self.call(Part::FollowUp, occurrence);
        Ok(())
    }

    fn calls_hooks(&self, occurrence: &Occurrence, is_wanted: impl Fn(Option<Timing>) -> bool) -> bool {
        let is_called = self.routines.inlining.calls_hooks(occurrence.verb);
        // One that is running cannot be copied into itself.
        let needs_call = |hook: &Hook| match self.writer.context.running_handlers.contains(&hook.clause) {
            true => hook.repeats.is_some(),
            false => is_called,
        };
        self.book.hooks_set_off_by(occurrence.verb).any(|hook| is_wanted(hook.timing) && needs_call(hook))
    }

    pub(super) fn weave_lead_up(&mut self, occurrence: &Occurrence, is_guarded: bool, skipped: Label) -> Lowering<()> {
        let prohibitions = if is_guarded { Vec::new() } else { self.writer.values.prohibitions(occurrence)? };
        for (clause, applies) in prohibitions {
            self.when_then(applies, skipped, |this| {
                let what = Traced::Skipped(this.book.verb_name(occurrence.verb).into());
                this.writer.trace_clause(clause, what, Term::NO_CELLS, Term::ZERO);
                Ok(())
            })?;
        }
        self.run_handlers(occurrence, Timing::Instead, Some(skipped))?;
        self.run_handlers(occurrence, Timing::Before, None)
    }

    pub(super) fn weave_follow_up(&mut self, occurrence: &Occurrence) -> Lowering<()> {
        self.run_handlers(occurrence, Timing::After, None)
    }

    /// After one has run, control goes to `onward`, if that is given.
    pub(super) fn run_handlers(
        &mut self,
        occurrence: &Occurrence,
        timing: Timing,
        onward: Option<Label>,
    ) -> Lowering<()> {
        for listener in self.writer.values.listeners(occurrence, Some(timing)) {
            let may_begin = self.is_running_less_than(listener.hook.clause, listener.hook.repeats.unwrap_or(1));
            self.writer.probe_passing_over(&listener, may_begin)?;
            let Listener { hook, locals, is_within } = listener;
            let may_fire = self.writer.values.terms.both(is_within, may_begin);
            if may_fire == Term::FALSE {
                continue;
            }
            self.in_clause(hook.clause, locals, |this| {
                this.begin_handler(hook.clause);
                this.writer.context.guarded = Default::default();
                this.writer.values.scope.calling.clear();
                this.writer.values.scope.is_regardless = false;
                let cause = occurrence.by.clone().filter(|_| this.book.edition.has(Change::HandlersInheritTheCause));
                (this.writer.values.scope.own_move, this.writer.values.scope.by) = (Term::ZERO, cause);
                this.writer.emit_source();
                let holds = this.writer.values.optional_condition(&hook.text.when)?;
                // Most conditions are cheaper than a look through the calls, and as safe to test first.
                let terms = &mut this.writer.values.terms;
                let applies =
                    if terms.is_costly(holds) { terms.both(may_fire, holds) } else { terms.both(holds, may_fire) };
                this.when(applies, |this| {
                    this.writer.trace_fired(hook.clause);
                    this.writer.probe_owner(hook)?;
                    if timing == Timing::Instead {
                        let what = Traced::Replaced(this.book.verb_name(occurrence.verb).into());
                        this.writer.trace(what, Term::NO_CELLS, Term::ZERO);
                    }
                    this.block(&hook.text.body)?;
                    this.writer.trace_done(hook.clause);
                    this.writer.code.statements.extend(onward.map(Statement::Goto));
                    Ok(())
                })
            })?;
            self.writer.emit_source();
        }
        Ok(())
    }

    pub(super) fn begin_handler(&mut self, handler: ClauseId) {
        self.writer.context.running_handlers.push(handler);
        self.writer.context.situation.in_handler = true;
    }

    /// Whether a handler is under way fewer than so many times over. In a routine, it may be running in the callers.
    pub(super) fn is_running_less_than(&mut self, handler: ClauseId, times: i64) -> Term {
        let own = self.book.own_effects(handler);
        if times == 0 || self.writer.context.running_handlers.contains(&handler) {
            Term::FALSE
        } else if !self.writer.context.situation.in_routine
            || times == i64::MAX
            || (own.raises.is_empty() && own.plays.is_empty())
        {
            Term::TRUE
        } else {
            let terms = &mut self.writer.values.terms;
            let (running, times) = (terms.intern(Node::TimesRunning(handler)), terms.number(times));
            terms.less(running, times)
        }
    }
}
