//! Who sits where, and which way play goes round.

use super::Evaluator;
use super::value::{Value, WordValue};
use crate::ir::Term;
use crate::lower::halt::{Lowering, ill_typed};
use machine::program::Arithmetic;

impl Evaluator<'_> {
    /// With two players, both ways are one.
    pub fn is_reversed(&mut self) -> Term {
        let variable = self.ground.schema.is_reversed.filter(|_| self.ground.player_count() > 2);
        variable.map_or(Term::FALSE, |variable| self.calculator().global(variable))
    }

    /// The player so many seats to the left of one.
    fn seat_on_the_left(&mut self, player: Term, seats: Term) -> Term {
        let (place, players) = (self.terms.plus(player, seats), self.terms.number(self.ground.player_count().into()));
        self.terms.arithmetic(Arithmetic::Modulo, place, players)
    }

    /// The player so many seats on from one, the way that play now goes.
    pub fn seats_on(&mut self, player: Term, seats: i64) -> Term {
        let [onward, back] = [seats, -seats].map(|seats| {
            let seats = self.terms.number(seats);
            self.seat_on_the_left(player, seats)
        });
        let is_reversed = self.is_reversed();
        self.terms.select(is_reversed, back, onward)
    }

    pub(super) fn left_of(&mut self, player: &Value, seats: &Value) -> Lowering<Value> {
        let (Value::Word(from), true) = (player, self.ground.is_player(player)) else { return ill_typed() };
        let (id, nobody) = (self.seat_on_the_left(from.id, self.number(seats)?), self.ground.words.nobody);
        let seated = match self.terms.as_number(id) {
            Some(only) => self.calculator().word(only as u16),
            None => Value::Word(WordValue { id, among: (0..nobody).collect() }),
        };
        let is_nobody =
            if from.among.contains(&nobody) { self.terms.equals(from.id, nobody.into()) } else { Term::FALSE };
        let nobody = self.calculator().word(nobody);
        self.merge(is_nobody, nobody, seated)
    }

    /// The next player of another side, the way that play now goes.
    pub(super) fn opponent_of(&mut self, player: &Value) -> Lowering<Value> {
        self.calculator().player_cases(player)?;
        let (cases, ground, is_reversed) = (self.calculator().cases(player)?, self.ground, self.is_reversed());
        let opponent = self.by_case(cases, |this, player| {
            if player >= ground.player_count() {
                return Ok(this.calculator().word(player));
            }
            let [back, onward] =
                [ground.opponent_before(player), ground.opponent_of(player)].map(|it| this.calculator().word(it));
            this.merge(is_reversed, back, onward)
        });
        opponent?.map_or_else(ill_typed, Ok)
    }
}
