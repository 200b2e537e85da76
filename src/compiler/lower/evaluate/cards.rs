//! A card's suit, rank and the like.

use super::Evaluator;
use super::value::Value;
use crate::lower::ground::Origin;
use crate::lower::halt::{Lowering, ill_typed};
use language::check::rulebook::{Deck, Face};
use machine::program::Arithmetic;

impl Evaluator<'_> {
    /// What is not in the deck has `nobody` for a word, and 0 for a number.
    pub(super) fn face(&mut self, deck: &Deck, attribute: usize, card: &Value) -> Lowering<Value> {
        let Value::Word(card) = card else { return ill_typed() };
        let values = &deck.attributes[attribute].values;
        let first = i64::from(self.ground.words.from(Origin::Declared(deck.cards[0])));
        let place_of =
            |word: u16| usize::try_from(i64::from(word) - first).ok().filter(|&place| place < deck.cards.len());
        let blank = match values[0] {
            Face::Word(_) => self.calculator().word_from(Origin::Nobody),
            Face::Number(_) => self.calculator().face_value(Face::Number(0)),
        };
        if let [only] = *card.among {
            return Ok(place_of(only).map_or(blank, |place| self.calculator().face_value(deck.face(attribute, place))));
        }
        // A deck's cards are numbered in a row.
        let mut index = card.id;
        let steps = [
            (Arithmetic::Minus, first),
            (Arithmetic::Divide, deck.run_of(attribute) as i64),
            (Arithmetic::Modulo, values.len() as i64),
        ];
        for (operation, number) in steps {
            let number = self.terms.number(number);
            index = self.terms.arithmetic(operation, index, number);
        }
        let cases = (0..).zip(values).map(|(place, &face)| (face, self.terms.equals(index, place))).collect();
        let face =
            self.by_case(cases, |this, face| Ok(this.calculator().face_value(face)))?.map_or_else(ill_typed, Ok)?;
        if card.among.iter().all(|&word| place_of(word).is_some()) {
            return Ok(face);
        }
        let [low, high] = [first, first + deck.cards.len() as i64 - 1].map(|word| self.terms.number(word));
        let is_card = self.calculator().is_between(card.id, low, high);
        self.merge(is_card, face, blank)
    }
}
