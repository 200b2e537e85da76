//! The types of what is done with piles.

use super::Typer;
use super::wanted::Typed;
use crate::check::built_in::BuiltIn;
use crate::check::tree::{Act, Expr};
use crate::check::types::{Sort, Sorts, Type};
use model::NameKind;

impl Typer<'_> {
    /// `top of`, `upward` and the like. The pile is the last value.
    pub(super) fn part_of_pile(&mut self, part: BuiltIn, args: &[Typed]) -> Type {
        let pile = args[args.len() - 1];
        if !matches!(pile.is, Type::Store { .. } | Type::Words { .. } | Type::Numbers) {
            return self.mismatch(pile, "a pile that is in order");
        }
        match (part, args) {
            (BuiltIn::Upward, &[thing, _]) if !matches!(thing.is, Type::Word { .. } | Type::Number) => {
                self.mismatch(thing, "one thing, such as a card")
            }
            (BuiltIn::Top | BuiltIn::Bottom, [_]) => self.member(pile),
            (BuiltIn::Top | BuiltIn::Bottom, &[few, _]) => {
                self.number(few);
                pile.is.as_list()
            }
            _ => pile.is.as_list(),
        }
    }

    pub(super) fn sending(&mut self, act: &Act, args: &[Typed]) {
        let manner = self.book.manners.get(&act.args[0].id).copied().unwrap_or_default();
        let [things, from, to] = [args[0], args[1], args[2]];
        if from.is == Type::Number || to.is == Type::Number {
            for (place, end) in act.args[1..].iter().zip([from, to]).filter(|(place, _)| !place.is_box()) {
                let variable = place.state_named().filter(|&name| self.book.name(name).kind == NameKind::Variable);
                if end.is != Type::Number || variable.is_none() {
                    self.mismatch(end, "a store, or a variable that holds a number");
                }
            }
            self.number(things);
            return;
        }
        [from, to].into_iter().for_each(|end| self.store(end));
        let source = self.types[act.args[0].whole_pile().id.index()];
        if manner.has_no_source && matches!(source, Some(Type::Word { .. } | Type::Number)) {
            let hint = "say which store, as in `send card from my hand to ...`; for a new one, write `add`";
            self.error_with_hint(things.span, "this does not say where it lies", hint);
        } else if things.is == Type::Number && [from, to].iter().any(|end| holds_only_words(end.is)) {
            let hint = "say what there are so many of, as in `3 coin` or `price * coin`";
            self.error_with_hint(things.span, "expected things, but this is a number", hint);
        } else {
            self.things(things);
        }
    }

    /// What `turn` takes: a part of a pile, or `THINGS in PILE`.
    pub(super) fn turned(&mut self, expr: &Expr, value: Typed) {
        if expr.things_in_pile().is_some() {
            return;
        } else if matches!(self.types[expr.whole_pile().id.index()], Some(Type::Word { .. } | Type::Number)) {
            let hint = "say which pile, as in `turn card in my row face up`";
            self.error_with_hint(value.span, "this does not say where it lies", hint);
        }
        self.things(value);
    }

    /// The store that some dice lie in. `source` is what they were picked out of.
    pub(super) fn home(&mut self, dice: Typed, source: Typed) -> Type {
        match (dice.is, source.is) {
            (store @ Type::Store { .. }, _) | (_, store @ Type::Store { .. }) => store,
            (_, Type::Numbers) => Type::Store { holds: Sorts::NUMBERS, name: None },
            (_, Type::Words { sorts, .. }) => Type::Store { holds: sorts, name: None },
            _ => self.mismatch(dice, "a store of dice, or some of the dice in one"),
        }
    }

    pub(super) fn store(&mut self, value: Typed) {
        if let Type::Stores { .. } = value.is {
            let hint = "take one of them, by its number in brackets, with `choose` or with `for each`";
            self.error_with_hint(value.span, "expected a store, but this is a row of piles", hint);
        } else if !matches!(value.is, Type::Store { .. }) {
            self.mismatch(value, "a store");
        }
    }

    fn things(&mut self, value: Typed) {
        if !value.is.is_numeric() && !matches!(value.is, Type::Stores { .. }) {
            self.words_of(value, Sorts::ANY, "things that a store can hold");
        }
    }

    /// What a hook on `send` is given: a thing and two stores, of any sort that the game has.
    pub(super) fn sent(&mut self) -> Vec<Type> {
        let mut all = Sorts::NONE;
        for name in self.book.names_of(NameKind::Store) {
            if let Type::Store { holds, .. } | Type::Stores { holds, .. } = self.declared_value(name) {
                all = all.or(holds);
            }
        }
        let store = Type::Store { holds: all, name: None };
        match all {
            Sorts::NUMBERS => vec![Type::Number, store, store],
            _ if all == Sorts::NONE || all.has(Sort::Number) => vec![Type::Unknown; 3],
            _ => vec![Type::word(all), store, store],
        }
    }
}

fn holds_only_words(is: Type) -> bool {
    matches!(is, Type::Store { holds, .. } if holds != Sorts::ANY && !holds.has(Sort::Number))
}

/// The type of some stores that are listed or joined, if there is a row among them.
pub fn row_of(parts: &[Type]) -> Option<Type> {
    parts.iter().find(|part| matches!(part, Type::Stores { .. }))?;
    let as_row = |part: &Type| match *part {
        Type::Store { holds, name } | Type::Stores { holds, name } => Some(Type::Stores { holds, name }),
        _ => None,
    };
    parts[1..].iter().try_fold(as_row(&parts[0])?, |all, part| all.merge(as_row(part)?))
}
