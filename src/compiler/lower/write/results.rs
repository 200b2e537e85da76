//! How a game ends: one winner, several or none, and players who are put out on the way.

use super::Writer;
use crate::ir::{Label, Statement, Term, Var};
use crate::lower::evaluate::value::{Case, Value, WordValue};
use crate::lower::halt::{Lowering, ill_typed};
use machine::program::{Arithmetic, Schema, Traced};

impl Writer<'_> {
    pub fn bits_of(&mut self, players: &[Case<u16>], besides: i64) -> Term {
        let terms = &mut self.values.terms;
        players.iter().fold(terms.number(besides), |bits, &(player, is_in)| {
            let bit = terms.number(1 << player);
            let bit = terms.select(is_in, bit, Term::ZERO);
            terms.arithmetic(Arithmetic::BitOr, bits, bit)
        })
    }

    /// The first whose condition holds, or else `nobody`.
    pub fn first_of(&mut self, players: &[Case<u16>]) -> Value {
        let (terms, nobody) = (&mut self.values.terms, self.ground.words.nobody);
        let id = players.iter().rev().fold(terms.number(nobody.into()), |later, &(player, holds)| {
            let player = terms.number(player.into());
            terms.select(holds, player, later)
        });
        let among = terms.as_number(id).map_or((0..=nobody).collect(), |only| [only as u16].into());
        self.keep(Value::Word(WordValue { id, among }))
    }

    /// A win for a side that is out goes to the next that is not.
    pub fn finish(&mut self, mut winner: Term) {
        let ground = self.ground;
        if ground.schema.eliminated.is_some() {
            let players = (0..ground.player_count()).map(|it| (it, self.values.calculator().side_plays_on(it)));
            let players: Vec<Case<u16>> = players.collect();
            let (playing, named) = (self.bits_of(&players, 0), self.keep_term(winner));
            let terms = &mut self.values.terms;
            let (all, nobody) = (terms.all_bits(), terms.number(ground.words.nobody.into()));
            let onward = terms.arithmetic(Arithmetic::Shift, all, named);
            let later = terms.and_bits(playing, onward);
            let comes_round = terms.equal(later, Term::ZERO);
            let heirs = terms.select(comes_round, playing, later);
            let below = terms.arithmetic(Arithmetic::Minus, heirs, Term::ONE);
            let passed = terms.clear_bits(below, heirs);
            let heir = terms.arithmetic(Arithmetic::Ones, passed, passed);
            let (heir, is_player) = (terms.arithmetic(Arithmetic::Min, heir, nobody), terms.less(named, nobody));
            winner = terms.select(is_player, heir, named);
        }
        if let Some(listed) = ground.schema.winners {
            let (listed, terms) = (self.values.calculator().global(listed), &mut self.values.terms);
            let (is_empty, is_nobody) =
                (terms.equals(listed, Schema::LISTED), terms.equals(winner, ground.words.nobody.into()));
            let all_have_lost = terms.both(is_empty, is_nobody);
            winner = terms.plus(winner, all_have_lost);
        }
        self.trace(Traced::Finished, Term::NO_CELLS, winner);
        self.emit(Statement::Finish(winner));
    }

    /// Ends the game against a player, with no say for any handler.
    pub fn finish_against(&mut self, player: u16) {
        let (ground, opponent) = (self.ground, self.ground.opponent_of(player));
        let result = if ground.are_allies(player, opponent) { ground.words.nobody + 1 } else { opponent };
        let result = self.values.terms.number(result.into());
        self.finish(result);
    }

    pub fn eliminate(&mut self, player: &Value, skipped: Label) -> Lowering<()> {
        let (Some(eliminated), Value::Word(word)) = (self.ground.schema.eliminated, player) else { return ill_typed() };
        let cases = self.values.calculator().player_cases(player)?;
        let (old, bit) = (self.values.calculator().global(eliminated), self.bits_of(&cases, 0));
        let new = self.values.terms.arithmetic(Arithmetic::BitOr, old, bit);
        let is_out_already = self.values.terms.equal(old, new);
        self.emit(Statement::Branch(is_out_already, skipped));
        self.trace(Traced::Eliminated, Term::NO_CELLS, word.id);
        self.assign(Var(eliminated.var), new);
        Ok(())
    }

    /// A player who is out is asked nothing.
    pub fn skip_if_out(&mut self, onward: Label) {
        let me = self.me();
        let is_out = self.values.calculator().is_out(me);
        if is_out != Term::FALSE {
            self.emit(Statement::Branch(is_out, onward));
        }
    }
}
