//! `extra_turn`, `skip_turn` and `hand_over`: what lies between the end of one ordinary turn and the next.

use super::Weaver;
use crate::ir::{Code, Label, Statement, Term, Var};
use crate::lower::evaluate::occurrences::Occurrence;
use crate::lower::evaluate::value::Value;
use crate::lower::ground::Ground;
use crate::lower::halt::Lowering;
use crate::lower::write::Writes;
use language::check::tree::Verb;
use language::check::{Primitive, Rulebook};
use machine::program::{Domain, Variable};
use model::Lifetime;

/// The ways into one player's turn. In a game that uses none of this, they are the turn's own label.
#[derive(Clone, Copy)]
pub struct Approach {
    pub from_another: Label,
    /// Where the turn is due, and may yet be skipped.
    pub due: Label,
    turn: Label,
}

impl Approach {
    pub fn new(book: &Rulebook, ground: &Ground, turn: Label, code: &mut Code) -> Self {
        let event = Verb::Primitive(Primitive::HandOver);
        let is_hooked = !book.hooks_on(event).is_empty() || !book.announcers_on(event).is_empty();
        let due = if ground.schema.extra_turns.is_some() { code.label() } else { turn };
        Self { from_another: if is_hooked { code.label() } else { due }, due, turn }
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
            this.add_turns(this.writer.me(), -1);
            Ok(())
        })
    }

    /// The code at my approach's labels.
    pub(super) fn approach(&mut self, own: Approach) -> Lowering<()> {
        let me = self.writer.me();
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
            self.writer.emit(Statement::Tick);
            self.writer.emit(Statement::Goto(self.turn_of_following_player()));
        }
        Ok(())
    }
}
