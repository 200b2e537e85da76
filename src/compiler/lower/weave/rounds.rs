//! Rounds: how one begins, how it ends, and how the next follows.

use super::Weaver;
use crate::ir::{Statement as Ir, Term, Var};
use crate::lower::evaluate::occurrences::Occurrence;
use crate::lower::halt::Lowering;
use crate::lower::write::Writes;
use language::check::Primitive;
use language::check::tree::{NameId, Verb};
use model::Lifetime;

impl Weaver<'_> {
    pub(super) fn is_round_over(&mut self) -> Term {
        self.book.special.rounds.map_or(Term::FALSE, |names| self.shared_variable(names.is_over))
    }

    fn shared_variable(&mut self, name: NameId) -> Term {
        self.writer.values.calculator().global(self.ground.variable(name))
    }

    /// The set-up runs on into the first round, and each later one comes back here.
    pub(super) fn begin_round(&mut self) -> Lowering<()> {
        let (Some(names), Some(again)) = (self.book.special.rounds, self.outline.new_round) else { return Ok(()) };
        let [first, dealt] = [(); 2].map(|()| self.writer.code.label());
        self.writer.code.statements.extend([Ir::Goto(first), Ir::Entry(again), Ir::Tick]);
        self.writer.expire(Lifetime::Round);
        self.writer.emit(Ir::Label(first));
        self.lead_from_dealer(names.dealer)?;
        self.lead_up(&Occurrence::event(Primitive::Round), false, dealt)?;
        self.book.rounds.iter().try_for_each(|script| self.run_script(script))?;
        self.writer.emit(Ir::Label(dealt));
        self.writer.expire(Lifetime::Turn);
        // A round that is over before it has begun is a misdeal.
        let is_over = self.is_round_over();
        self.writer.emit(Ir::Branch(is_over, again));
        self.lead_from_dealer(names.dealer)
    }

    /// Unless a rule has said who is next.
    fn lead_from_dealer(&mut self, dealer: NameId) -> Lowering<()> {
        let dealer = self.shared_variable(dealer);
        let first = self.writer.values.seats_on(dealer, 1);
        self.suggest_next_player(first)
    }

    /// After a turn, and before the game's own endings are tested.
    pub(super) fn test_round_endings(&mut self) -> Lowering<()> {
        let (Some(names), is_over) = (self.book.special.rounds, self.is_round_over()) else { return Ok(()) };
        let goes_on = self.writer.values.terms.not(is_over);
        self.forget_naming();
        self.when(is_over, Self::forget_turns_owed)?;
        for ending in self.book.endings.iter().filter(|ending| ending.is_of_round) {
            self.writer.emit(Ir::Source(ending.condition.span));
            let holds =
                self.in_clause(ending.script.clause, [], |this| this.writer.values.condition(&ending.condition))?;
            let holds = self.writer.values.terms.both(goes_on, holds);
            self.when(holds, |this| this.forget_turns_owed().and_then(|()| this.run_script(&ending.script)))?;
            self.writer.emit_source();
        }
        self.when(is_over, |this| {
            this.follow_up(&Occurrence::event(Primitive::Round))?;

            let played = this.shared_variable(names.played);
            let terms = &mut this.writer.values.terms;
            let (most, one_more) = (terms.interval(played).high, terms.plus(played, Term::ONE));
            let one_more = terms.clamp(one_more, 0, most);
            this.writer.assign(Var(this.ground.variable(names.played).var), one_more);
            Ok(())
        })
    }

    /// Once the game is known to go on.
    pub(super) fn go_to_next_round(&mut self) -> Lowering<()> {
        let (Some(names), Some(again)) = (self.book.special.rounds, self.outline.new_round) else { return Ok(()) };
        let is_over = self.is_round_over();
        self.when_then(is_over, again, |this| {
            this.act_on_one(Occurrence { verb: Verb::Action(names.pass_deal), args: Vec::new(), by: None }, false)?;
            this.writer.expire(Lifetime::Turn);
            Ok(())
        })
    }
}
