//! The text of a move by hand, as a save holds it: `move a1 b2`, or `send ace_of_spades deck south.hand`.

use crate::{Fault, Game};
use model::{Arg, Decision, Interruption, Word};

/// As a place, it is the box: whatever is out of play.
pub(super) const BOX: &str = "-";
/// As a thing, it is one that is taken without looking.
pub(super) const UNSEEN: &str = "?";
/// These are kept as the lowest numbers.
const SIGNS: [&str; 5] = [BOX, UNSEEN, "none", "false", "true"];

#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Cell,
    Word,
    Number,
    Mark,
    Store,
    Variable,
    Value,
}

const FORMS: [(&str, &[Slot]); 13] = [
    ("move", &[Slot::Cell, Slot::Cell]),
    ("put", &[Slot::Word, Slot::Word, Slot::Cell]),
    ("remove", &[Slot::Cell]),
    ("tag", &[Slot::Cell, Slot::Word, Slot::Number]),
    ("mark", &[Slot::Cell, Slot::Mark, Slot::Number]),
    ("send", &[Slot::Word, Slot::Store, Slot::Store]),
    ("set", &[Slot::Variable, Slot::Value]),
    ("turn", &[Slot::Word]),
    ("spin", &[Slot::Cell]),
    ("flip", &[Slot::Cell]),
    ("show", &[Slot::Word, Slot::Store]),
    ("hide", &[Slot::Word, Slot::Store]),
    ("unseen", &[]),
];

impl Game {
    /// Reads the text of a move by hand. Whether it can be made shows when it is applied.
    #[doc(hidden)]
    pub fn hand_move(&self, text: &str) -> Result<Decision, Fault> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let form = FORMS.iter().position(|(verb, slots)| words.first() == Some(verb) && words.len() == slots.len() + 1);
        let (form, by_hand) = form
            .zip(self.info().interruptions.iter().find(|(known, _)| *known == Interruption::ByHand))
            .ok_or_else(|| Fault::new(format!("`{text}` is no move that a hand can make")))?;
        let mut args = vec![Arg::Number(form as i32)];
        for (&slot, &word) in FORMS[form].1.iter().zip(&words[1..]) {
            args.push(self.read_slot(slot, word).ok_or_else(|| Fault::new(format!("`{word}` does not fit there")))?);
        }
        Ok(Decision::new(by_hand.1, args))
    }

    /// Its verb, and then its values by the names that a position gives them.
    #[doc(hidden)]
    pub fn hand_words(&self, decision: &Decision) -> Vec<String> {
        let [Arg::Number(form), args @ ..] = decision.args() else { return Vec::new() };
        let Some((verb, slots)) = FORMS.get(*form as usize) else { return Vec::new() };
        let word = |(&slot, arg): (&Slot, &Arg)| match *arg {
            Arg::Cell(cell) => self.info().cell(cell).to_owned(),
            Arg::Word(word) => self.info().word(word).to_owned(),
            Arg::Number(number) if let Some(sign) = SIGNS.get(number.abs_diff(i32::MIN) as usize) => (*sign).to_owned(),
            Arg::Number(number) => self.names_for(slot).into_iter().nth(number as usize).unwrap_or(number.to_string()),
        };
        [(*verb).to_owned()].into_iter().chain(slots.iter().zip(args).map(word)).collect()
    }

    fn read_slot(&self, slot: Slot, text: &str) -> Option<Arg> {
        let cell = || self.info().cell_named(text).map(Arg::Cell);
        let word = || self.info().words.iter().position(|word| word == text).map(|index| Arg::Word(Word(index as u16)));
        let number = || text.parse().ok().filter(|&it| it >= i32::MIN + SIGNS.len() as i32).map(Arg::Number);
        let sign = || SIGNS.iter().position(|&sign| sign == text).map(|place| Arg::Number(i32::MIN + place as i32));
        let named = || self.names_for(slot).iter().position(|name| name == text).map(|place| Arg::Number(place as i32));
        match slot {
            Slot::Cell => cell(),
            Slot::Word => word().or_else(|| sign().filter(|_| text == UNSEEN)),
            Slot::Number => number(),
            Slot::Store => named().or_else(|| sign().filter(|_| text == BOX)),
            Slot::Mark | Slot::Variable => named(),
            Slot::Value => number().or_else(word).or_else(cell).or_else(sign),
        }
    }

    /// What is kept by its place in a list.
    fn names_for(&self, slot: Slot) -> Vec<String> {
        let schema = &self.0.program.schema;
        match slot {
            Slot::Mark => schema.marks.iter().map(|mark| self.mark_name(mark)).collect(),
            Slot::Store => schema.stores.iter().map(|store| store.name.clone()).collect(),
            Slot::Variable => schema.variables.iter().map(|variable| variable.name.clone()).collect(),
            _ => Vec::new(),
        }
    }
}
