//! The code that answers questions about a state: checks, scores, payoffs and sight.

use super::Weaver;
use crate::ir::{Label, Statement as Ir, Term, Var};
use crate::lower::evaluate::value::Value;
use crate::lower::halt::{Lowering, ill_typed};
use crate::lower::settle::sides::best_outcome;
use crate::lower::write::Writes;
use language::check::rulebook::Afterwards;
use machine::program::Query;
use model::Player;
use model::source::Span;

impl Weaver<'_> {
    /// All that can be asked about me, but for my checks and my score.
    pub(super) fn answer_queries(&mut self) -> Lowering<Vec<(Query, Label)>> {
        let (book, ground, player, mut queries) = (self.book, self.ground, Player(self.writer.me()), Vec::new());
        let mut entry = |this: &mut Self, query| {
            queries.push((query, this.writer.code.label()));
            queries[queries.len() - 1].1
        };
        if let Some((name, clause)) = book.redefined(book.special.payoff) {
            let best = best_outcome(ground, book);
            for outcome in -best..=best {
                let given = Value::Number(self.writer.values.terms.number(outcome.into()));
                let payoff = self.in_clause(clause, [], |this| this.writer.values.definition(name, &[given]))?;
                let label = entry(self, Query::Payoff { player, outcome });
                self.answer(label, self.writer.values.number(&payoff)?, book.span_of(clause));
            }
        }
        if let Some((name, clause)) = book.redefined(book.special.placing) {
            let placing = self.in_clause(clause, [], |this| this.writer.values.definition(name, &[]))?;
            let label = entry(self, Query::Placing(player));
            self.answer(label, self.writer.values.number(&placing)?, book.span_of(clause));
        }
        if let (Some((name, clause)), Some(sight)) = (book.redefined(book.special.visible), ground.schema.sight) {
            let visible = self.in_clause(clause, [], |this| this.writer.values.definition(name, &[]))?;
            let (visible, label) = (self.writer.values.cells(&visible)?, entry(self, Query::Sight(player)));
            let source = Ir::Source(book.span_of(clause));
            self.writer.code.statements.extend([
                Ir::Entry(label),
                source,
                Ir::Assign(Var(sight.var), visible),
                Ir::Answer(Term::ZERO),
            ]);
        }
        if let Some((name, clause)) = book.redefined(book.special.extra_half) {
            let Value::Truth(has_half) = self.in_clause(clause, [], |this| this.writer.values.definition(name, &[]))?
            else {
                return ill_typed();
            };
            let (label, secrets) = (entry(self, Query::ExtraHalf(player)), ground.schema.secret_vars());
            let is_secret = self.writer.values.terms.reads(has_half).iter().any(|var| secrets.contains(&var.0));
            self.answer(label, if is_secret { Term::FALSE } else { has_half }, book.span_of(clause));
        }
        for (obligation, amount) in self.amounts()? {
            let label = entry(self, Query::Amount { player, obligation });
            self.answer(label, amount, book.span_of(ground.demands[obligation].obligation.clause));
        }
        for (index, (clause, condition)) in book.warnings.iter().enumerate() {
            let holds = self.in_clause(*clause, [], |this| this.writer.values.condition(condition))?;
            let label = entry(self, Query::Warning { player, index });
            self.answer(label, holds, condition.span);
        }
        if self.writer.values.checks_promises && !book.turn_promises.is_empty() {
            let label = entry(self, Query::Promises(player));
            self.writer.emit(Ir::Entry(label));
            self.turn_promises(false)?;
            self.writer.emit(Ir::Answer(Term::ZERO));
        }
        for &interruption in &ground.interruptions {
            queries.push((
                Query::Interruption(interruption, player),
                self.scoped(|this| this.interruption(interruption))?,
            ));
        }
        queries.extend(self.answer_highlights()?);
        Ok(queries)
    }

    fn answer_highlights(&mut self) -> Lowering<Vec<(Query, Label)>> {
        let (book, player, mut queries) = (self.book, Player(self.writer.me()), Vec::new());
        let highlights = if self.writer.values.is_plain { book.highlights.as_slice() } else { &[] };
        for (index, highlight) in highlights.iter().enumerate() {
            let label = self.writer.code.label();
            self.writer.code.statements.extend([Ir::Entry(label), Ir::Source(highlight.cells.span)]);
            let is_secret = self.in_clause(highlight.clause, [], |this| {
                let holds = this.writer.values.optional_condition(&highlight.when)?;
                let cells = this.writer.values.evaluate(&highlight.cells)?;
                let (cells, _) = this.writer.values.set(&cells)?;
                this.writer.when(holds, |writer| {
                    writer.say_cells(cells);
                    Ok(())
                })?;
                Ok(this.reads_a_secret(&[holds, cells]))
            })?;
            self.writer.emit(Ir::Answer(Term::ZERO));
            queries.push((Query::Highlight { player, index, is_secret }, label));
        }
        Ok(queries)
    }

    fn reads_a_secret(&self, parts: &[Term]) -> bool {
        let secrets = self.ground.schema.secret_vars();
        let (terms, has_fog) = (&self.writer.values.terms, self.ground.schema.sight.is_some());
        let is_secret = |&var: &Var| secrets.contains(&var.0) || (has_fog && terms.var_is_set(var));
        parts.iter().any(|&part| terms.reads(part).iter().any(is_secret))
    }

    /// What is left for each `must use up`, by its place among the obligations.
    pub(super) fn amounts(&mut self) -> Lowering<Vec<(usize, Term)>> {
        let (book, mut amounts) = (self.book, Vec::new());
        for (place, demand) in self.ground.demands.iter().enumerate() {
            if let Some(amount) = demand.amount.and_then(|must| book.musts[must].amount.as_ref()) {
                amounts.push((
                    place,
                    self.in_clause(demand.obligation.clause, [], |this| this.writer.values.amount(amount))?,
                ));
            }
        }
        Ok(amounts)
    }

    /// The condition of each `afterwards`.
    pub(super) fn checks(&mut self) -> Lowering<Vec<Term>> {
        let book = self.book;
        let holds = |it: &Afterwards| self.in_clause(it.clause, [], |this| this.writer.values.condition(&it.condition));
        book.afterwards.iter().map(holds).collect()
    }

    pub(super) fn answer_checks(&mut self, player: u16, checks: &[Term]) {
        let labels = self.outline.checks[usize::from(player)].clone();
        for ((afterwards, (_, label)), &holds) in self.book.afterwards.iter().zip(labels).zip(checks) {
            self.answer(label, holds, afterwards.condition.span);
        }
    }

    /// At the end of my turn, judges the move that a playout is trying, so that its run need not stop for that.
    pub(super) fn confirm_trial(&mut self, checks: &[Term]) {
        let usual = self.book.afterwards.iter().zip(checks).filter(|(afterwards, _)| !afterwards.is_for_chains);
        let Some((first, _)) = usual.clone().next() else { return };
        let is_next_turn_at_hand = self.outline.approaches.iter().all(|approach| approach.is_direct());
        if self.writer.values.is_plain || !is_next_turn_at_hand {
            return;
        }
        let all_hold = usual.fold(Term::TRUE, |all, (_, &holds)| self.writer.values.terms.both(all, holds));
        let (player, label) = (self.writer.me(), self.writer.code.label());
        self.writer.code.statements.extend([
            Ir::Source(first.condition.span),
            Ir::BranchUnlessTrying { player, label },
            Ir::Confirm(all_hold),
            Ir::Label(label),
        ]);
        self.writer.emit_source();
    }

    /// Gives no code where the game keeps no score. One that would give away a secret goes among the queries.
    pub(super) fn answer_score(&mut self, queries: &mut Vec<(Query, Label)>) -> Lowering<Vec<Label>> {
        let Some((name, clause)) = self.book.redefined(self.book.special.score) else { return Ok(Vec::new()) };
        let parts = self.in_clause(clause, [], |this| {
            let score = this.writer.values.definition(name, &[])?;
            this.writer.values.score_parts(&score)
        })?;
        let is_open = !self.reads_a_secret(&parts);
        let labels: Vec<Label> = parts.iter().map(|_| self.writer.code.label()).collect();
        labels.iter().zip(parts).for_each(|(&label, part)| self.answer(label, part, self.book.span_of(clause)));
        if is_open {
            return Ok(labels);
        }
        let player = Player(self.writer.me());
        queries
            .extend(labels.into_iter().enumerate().map(|(part, label)| (Query::SecretScore { player, part }, label)));
        Ok(Vec::new())
    }

    fn answer(&mut self, label: Label, answer: Term, span: Span) {
        self.writer.code.statements.extend([Ir::Entry(label), Ir::Source(span), Ir::Answer(answer)]);
    }
}
