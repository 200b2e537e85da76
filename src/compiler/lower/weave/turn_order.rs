//! `extra_turn`, `skip_turn`, `reverse_play` and `hand_over`: what lies between the end of one ordinary turn and the next.

use super::Weaver;
use crate::ir::{Code, Label, Statement, Term, Var};
use crate::lower::evaluate::occurrences::Occurrence;
use crate::lower::evaluate::value::Value;
use crate::lower::ground::Ground;
use crate::lower::halt::{Lowering, ill_typed};
use crate::lower::write::Writes;
use language::check::tree::Verb;
use language::check::{Primitive, Rulebook};
use machine::program::{Domain, Traced, Variable};
use model::{Lifetime, Player};

/// The ways into one player's turn. In a game that uses none of this, they are the turn's own label.
#[derive(Clone, Copy)]
pub struct Approach {
    pub from_another: Label,
    /// Where the turn is due, and may yet be skipped.
    pub due: Label,
    turn: Label,
    /// Where play can be reversed, the code that passes it on from this player.
    pub onward: Option<Label>,
}

impl Approach {
    pub fn new(book: &Rulebook, ground: &Ground, turn: Label, code: &mut Code) -> Self {
        let event = Verb::Primitive(Primitive::HandOver);
        let is_hooked = !book.hooks_on(event).is_empty() || !book.announcers_on(event).is_empty();
        let due = if ground.schema.extra_turns.is_some() { code.label() } else { turn };
        let onward = ground.schema.is_reversed.map(|_| code.label());
        Self { from_another: if is_hooked { code.label() } else { due }, due, turn, onward }
    }

    pub fn is_direct(self) -> bool {
        self.from_another == self.turn
    }
}

impl<'a> Weaver<'a> {
    /// It is below zero while turns are to be skipped.
    fn extra_turns_of(&self, player: u16) -> Option<&'a Variable> {
        let schema = &self.ground.schema;
        schema.extra_turns.map(|first| &schema.variables[first + usize::from(player)])
    }

    pub(super) fn give_turns(&mut self, player: &Value, turns: i64) -> Lowering<()> {
        for (player, is_it) in self.writer.values.calculator().player_cases(player)? {
            self.when(is_it, |this| {
                this.add_turns(player, turns);
                Ok(())
            })?;
        }
        Ok(())
    }

    fn add_turns(&mut self, player: u16, turns: i64) {
        let Some(&Variable { at, domain: Domain::Range(low, high), .. }) = self.extra_turns_of(player) else { return };
        let (old, terms) = (self.writer.values.calculator().global(at), &mut self.writer.values.terms);
        let turns = terms.number(turns);
        let new = terms.plus(old, turns);
        let new = terms.clamp(new, low, high);
        self.writer.assign(Var(at.var), new);
    }

    pub(super) fn forget_turns_owed(&mut self) -> Lowering<()> {
        let counts: Vec<_> = (0..self.ground.player_count()).filter_map(|it| self.extra_turns_of(it)).collect();
        counts.into_iter().for_each(|count| self.writer.reset(count.at));
        Ok(())
    }

    /// From here on, no rule has said who is next.
    pub(super) fn forget_naming(&mut self) {
        self.ground.schema.is_next_named.into_iter().for_each(|is_named| self.writer.reset(is_named));
    }

    /// Makes a player the next, unless a rule has named one.
    pub(super) fn suggest_next_player(&mut self, player: Term) -> Lowering<()> {
        let Some(is_named) = self.ground.schema.is_next_named else { return ill_typed() };
        let is_named = self.writer.values.calculator().global(is_named);
        let is_open = self.writer.values.terms.equals(is_named, 0);
        self.when(is_open, |this| {
            this.writer.assign(Var(this.ground.schema.next_player.var), player);
            Ok(())
        })
    }

    /// The player on the turn's other side comes next. Before the first turn, whoever was to begin still does.
    pub(super) fn reverse_play(&mut self) -> Lowering<()> {
        let Some(variable) = self.ground.schema.is_reversed else { return ill_typed() };
        let was_reversed = self.writer.values.calculator().global(variable);
        let is_reversed = self.writer.values.terms.not(was_reversed);
        self.writer.assign(Var(variable.var), is_reversed);
        if self.writer.values.scope.is_setting_up {
            return Ok(());
        }
        let old = self.writer.values.calculator().global(self.ground.schema.next_player);
        let new = self.writer.values.seats_on(old, 2);
        self.suggest_next_player(new)
    }

    /// Whether I am to take an extra turn next. One is not spent where a rule has made me the next player anyway.
    pub(super) fn has_extra_turn(&mut self) -> Term {
        let Some(count) = self.extra_turns_of(self.writer.me()) else { return Term::FALSE };
        self.writer.values.remarks.uses_next_player = true;
        let (count, next, me) = (
            self.writer.values.calculator().global(count.at),
            self.writer.values.calculator().global(self.ground.schema.next_player),
            self.writer.me(),
        );
        let terms = &mut self.writer.values.terms;
        let (is_owed, is_next) = (terms.less(Term::ZERO, count), terms.equals(next, me.into()));
        terms.select_truth(is_next, Term::FALSE, is_owed)
    }

    pub(super) fn take_extra_turn(&mut self, own: Approach) -> Lowering<()> {
        let has_one = self.has_extra_turn();
        self.when_then(has_one, own.turn, |this| {
            let me = this.writer.me();
            this.add_turns(me, -1);
            this.writer.trace(Traced::ExtraTurn(Player(me)), Term::NO_CELLS, Term::ZERO);
            Ok(())
        })
    }

    /// The code at my approach's labels.
    pub(super) fn approach(&mut self, own: Approach) -> Lowering<()> {
        let me = self.writer.me();
        if let Some(onward) = own.onward {
            let (players, is_reversed) = (self.outline.approaches.len(), self.writer.values.is_reversed());
            let [back, ahead] =
                [players - 1, 1].map(|seats| self.outline.approaches[(usize::from(me) + seats) % players]);
            self.writer.emit(Statement::Entry(onward));
            self.writer.emit(Statement::Branch(is_reversed, back.from_another));
            self.writer.emit(Statement::Goto(ahead.from_another));
        }
        if own.from_another != own.due {
            self.writer.emit(Statement::Entry(own.from_another));
            self.writer.skip_if_out(own.due);
            let event = Occurrence {
                args: vec![self.writer.values.calculator().word(me)],
                ..Occurrence::event(Primitive::HandOver)
            };
            self.perform(&event, false, &mut |_, _| Ok(()))?;
            self.writer.expire(Lifetime::Turn);
            self.writer.emit(Statement::Goto(own.due));
        }
        if let Some(count) = self.extra_turns_of(me) {
            self.writer.emit(Statement::Entry(own.due));
            let count = self.writer.values.calculator().global(count.at);
            let is_skipped = self.writer.values.terms.less(count, Term::ZERO);
            self.writer.jump_unless(is_skipped, own.turn);
            self.add_turns(me, 1);
            self.writer.trace(Traced::TurnSkipped(Player(me)), Term::NO_CELLS, Term::ZERO);
            self.writer.emit(Statement::Tick);
            self.writer.emit(Statement::Goto(self.turn_of_following_player()));
        }
        Ok(())
    }
}
