//! The types of prefix and infix operators.

use super::Typer;
use super::expressions::belonging;
use super::piles::row_of;
use super::wanted::Typed;
use crate::check::tables::{Column, Face, Holds};
use crate::check::tree::{Expr, ExprKind, Infix, Prefix};
use crate::check::types::{Sort, Sorts, Type};
use model::source::{Diagnostic, Span};

/// A lone word of these sorts is its pieces or its cells, and not a list of one.
const THINGS: Sorts = Sorts::of(&[Sort::Kind, Sort::Tag, Sort::Mark]);
/// The sorts of word that there can be several copies of.
const STORED: Sorts = Sorts::of(&[Sort::Token, Sort::Kind, Sort::Tag, Sort::Mark, Sort::OptionValue]);

impl Typer<'_> {
    pub(super) fn prefix(&mut self, prefix: Prefix, operand: &Expr, span: Span) -> Type {
        let value = self.typed(operand);
        match (prefix, value.is) {
            (Prefix::My | Prefix::Enemy, Type::Cell | Type::Cells | Type::Piece) if self.book.picks_pieces(operand) => {
                self.reads_position = true;
                self.picked_among.insert(operand.id);
                Type::Pieces
            }
            (Prefix::My | Prefix::Enemy, _) => belonging(value.is),
            (Prefix::Empty, _) => {
                self.reads_position = true;
                self.join(Infix::And, Typed { is: Type::Cells, span }, value)
            }
            (Prefix::Forward | Prefix::Backward, _) => self.join(Infix::And, Typed { is: Type::WAYS, span }, value),
            (Prefix::Minus, _) => self.number(value),
            (Prefix::Not, Type::Truth | Type::Unknown) => value.is,
            (Prefix::Not, Type::Number) => self.mismatch(value, "a condition"),
            (Prefix::Not, _) if self.set(value) == Type::Unknown => Type::Unknown,
            (Prefix::Not, _) => Type::Cells,
            (Prefix::Any | Prefix::No, Type::Truth) => {
                let message = "expected things to look among, but this is a condition";
                self.error_with_hint(value.span, message, "write `any x in S where ...`");
                Type::Truth
            }
            (Prefix::Any | Prefix::No, _) => {
                self.member(value);
                Type::Truth
            }
        }
    }

    pub(super) fn infix(&mut self, infix: Infix, left: &Expr, right: &Expr) -> Type {
        let a = self.typed(left);
        if matches!(infix, Infix::And | Infix::Or) && a.is == Type::Truth {
            self.condition(right);
            return Type::Truth;
        }
        let b = self.typed(right);
        if infix == Infix::Is {
            self.warn_if_list_is_taken_for_word(left, b);
        }
        match infix {
            Infix::And | Infix::Or | Infix::Except => return self.join(infix, a, b),
            Infix::Is | Infix::In => self.is_among(a, b),
            Infix::Has => self.has(a, b),
            Infix::Less | Infix::AtMost | Infix::Greater | Infix::AtLeast => self.compare(a, b),
            Infix::Range if a.is == Type::Cell || b.is == Type::Cell => {
                self.cell(a);
                self.cell(b);
                return Type::Cells;
            }
            Infix::Times if let Some(sorts) = b.is.sorts().filter(|sorts| sorts.meets(STORED)) => {
                self.number(a);
                return Type::Words { sorts, has_each: false };
            }
            Infix::Range | Infix::Plus | Infix::Minus | Infix::Times | Infix::Divide | Infix::Mod => {
                self.number(a);
                self.number(b);
                return if infix == Infix::Range { Type::Range } else { Type::Number };
            }
        }
        Type::Truth
    }

    /// `and`, `or` or `except`, on lists of words or on sets.
    fn join(&mut self, infix: Infix, a: Typed, b: Typed) -> Type {
        if let Some(row) = row_of(&[a.is, b.is]) {
            return if infix == Infix::Or { row } else { row_of(&[a.is]).unwrap_or(row) };
        }
        let (was_store, [a, b]) = (
            [a, b].map(|side| side.is != side.is.as_list()),
            [a, b].map(|side| Typed { is: side.is.as_list(), ..side }),
        );
        if was_store.contains(&true) && a.is.is_numeric() && b.is.is_numeric() {
            return Type::Numbers;
        }
        let is_list = |found: Type| !matches!(found, Type::Word { sorts, .. } if sorts.meets(THINGS));
        let is_unsure = |found: Type| matches!(found, Type::Word { sorts, .. } if sorts.are_mixed());
        match (a.is.sorts(), b.is.sorts()) {
            _ if a.is == Type::Unknown || b.is == Type::Unknown || is_unsure(a.is) => Type::Unknown,
            _ if are_numbers(a.is) && (are_numbers(b.is) || b.is == Type::Number) => Type::Numbers,
            _ if b.is == Type::Truth => self.error_with_hint(
                a.span,
                format!("expected a condition, but this is {}", a.is.describe()),
                "each side must be a whole question, as in `to is empty or to is enemy`",
            ),
            (Some(ours), Some(theirs)) if is_list(a.is) || (infix == Infix::Or && is_list(b.is)) => match infix {
                Infix::Or => Type::EMPTY_LIST.with_item(a.is).with_item(b.is),
                Infix::And if ours.meets(theirs) => Type::Words { sorts: ours.and(theirs), has_each: false },
                _ => Type::Words { sorts: ours, has_each: false },
            },
            _ => match (infix, self.set(a), self.set(b)) {
                (_, Type::Unknown, _) | (_, _, Type::Unknown) => Type::Unknown,
                (Infix::Or, a, b) => Type::set(a == Type::Pieces && b == Type::Pieces),
                (Infix::And, a, b) => Type::set(a == Type::Pieces || b == Type::Pieces),
                (_, a, _) => a,
            },
        }
    }

    /// `is` and `in`.
    pub(super) fn is_among(&mut self, a: Typed, b: Typed) {
        match (a.is, b.is) {
            (Type::Unknown, _) | (Type::Truth, Type::Truth) | (Type::Piece, Type::Gone) => {}
            (Type::Store { holds: Sorts::FACES, .. }, _) | (_, Type::Store { holds: Sorts::FACES, .. }) => {}
            (Type::Number, Type::Number | Type::Range | Type::Numbers | Type::EMPTY_LIST | Type::Jumble) => {}
            (Type::Number, Type::Store { holds: Sorts::NUMBERS, .. }) => {}
            (Type::Word { .. }, Type::Word { .. } | Type::Words { .. } | Type::Store { .. }) => self.share_a_word(a, b),
            (Type::Store { .. }, Type::Stores { .. }) => {}
            (Type::Cell | Type::Piece, _) => _ = self.set(b),
            (_, Type::Unknown) => {}
            (Type::Cells | Type::Pieces | Type::Store { .. }, Type::Number) => self.uncounted(a),
            (Type::Cells | Type::Pieces | Type::Mark(_), _) => _ = self.set(b),
            (Type::Word { .. } | Type::Words { .. }, Type::Cells | Type::Pieces | Type::Mark(_))
                if a.is.sorts().is_some_and(|sorts| sorts.are_within(THINGS)) => {}
            (Type::Store { .. }, Type::Store { .. })
                if [a, b].iter().any(|it| matches!(it.is, Type::Store { name: None, .. })) => {}
            (Type::Words { .. } | Type::Store { .. }, Type::Word { .. } | Type::Words { .. } | Type::Store { .. })
                if a.is.is_numeric() == b.is.is_numeric() =>
            {
                self.share_a_word(a, b)
            }
            (ours, theirs)
                if [ours, theirs]
                    .iter()
                    .all(|&is| is != Type::Number && (is.is_numeric() || is == Type::EMPTY_LIST)) => {}
            (Type::Store { .. }, Type::Cells) => {
                let hint = "to ask whether it holds nothing, put `no` before it";
                self.error_with_hint(a.span, "a store cannot be compared with cells", hint);
            }
            _ => self.incomparable(a, b),
        }
    }

    /// Options and stores mix sorts freely, but a way is never anything else.
    fn share_a_word(&mut self, a: Typed, b: Typed) {
        self.warn_if_cell_is_taken_for_card(a, b);
        let things = THINGS.or(Sorts::of(&[Sort::Player]));
        let is_only =
            |found: Type, allowed| found.sorts().is_some_and(|sorts| sorts != Sorts::NONE && sorts.are_within(allowed));
        if [(a.is, b.is), (b.is, a.is)].iter().any(|&(way, thing)| is_only(way, Sorts::WAYS) && is_only(thing, things))
        {
            self.incomparable(a, b);
        }
    }

    /// `card is treasure`, where `type of card is treasure` is meant.
    fn warn_if_cell_is_taken_for_card(&mut self, card: Typed, word: Typed) {
        let (Type::Word { sorts, name: None } | Type::Store { holds: sorts, .. }) = card.is else { return };
        let Type::Word { name: Some(name), sorts: own } = word.is else { return };
        let has_it = |column: &&Column| column.entries.values().any(|entry| entry.values == [Face::Word(name)]);
        if sorts == Sorts::of(&[Sort::Token])
            && own == Sorts::of(&[Sort::OptionValue])
            && let Some(column) = self.book.columns.iter().find(has_it)
        {
            let [word_text, column] = [name, column.getter].map(|name| &self.book.name(name).written);
            let warning = Diagnostic::warning(word.span, format!("`{word_text}` is no card, so this never holds"));
            self.report(warning.hint(format!("ask about its column, as in `{column} of card is {word_text}`")));
        }
    }

    /// `type of card is attack`, once some card has two types.
    fn warn_if_list_is_taken_for_word(&mut self, list: &Expr, word: Typed) {
        let (ExprKind::Definition(name, _), Type::Word { .. }) = (&list.kind, word.is) else { return };
        if self.book.columns.iter().any(|column| column.getter == *name && column.holds == Holds::Words) {
            let column = &self.book.name(*name).written;
            let message = format!("a card's `{column}` can be several words, and then this does not hold");
            let hint = format!("write `{column} of card has ...`; for that word and no other, put it in `[ ]`");
            self.report(Diagnostic::warning(word.span, message).hint(hint));
        }
    }

    fn has(&mut self, holder: Typed, item: Typed) {
        match holder.is {
            Type::Unknown | Type::Store { holds: Sorts::FACES, .. } => {}
            Type::Store { .. } | Type::Words { .. } if item.is == Type::Unknown => {}
            Type::Store { .. } | Type::Words { .. } if item.is.sorts().is_some() => self.share_a_word(holder, item),
            Type::Store { holds: Sorts::NUMBERS, .. } if are_numbers(item.is) => {}
            Type::Store { holds: Sorts::NUMBERS, .. } => _ = self.number(item),
            Type::Cell | Type::Piece => self.is_among(holder, item),
            found if found.is_player() && item.is.sorts() == Some(Sorts::of(&[Sort::Token])) => {
                let message = "a player has no tokens, but a store has";
                self.error_with_hint(holder.span, message, "write `my STORE has ...`");
            }
            _ => {
                self.set(holder);
                self.set(item);
            }
        }
    }

    fn compare(&mut self, a: Typed, b: Typed) {
        match (a.is, b.is) {
            (Type::Unknown, _) | (_, Type::Unknown) | (Type::Word { .. }, Type::Word { .. }) => {}
            (Type::Cell | Type::Piece, Type::Cell | Type::Piece) => {}
            (Type::Cells | Type::Pieces | Type::Store { .. }, Type::Number) => self.uncounted(a),
            _ => {
                self.number(a);
                self.number(b);
            }
        }
    }

    fn uncounted(&mut self, several: Typed) {
        let message = format!("expected a number, but this is {}", several.is.describe());
        self.error_with_hint(several.span, message, "to count them, put `count of` before it");
    }

    fn incomparable(&mut self, a: Typed, b: Typed) {
        let span = if a.span.file == b.span.file && a.span.start <= b.span.start { a.span.to(b.span) } else { b.span };
        self.error(span, format!("{} cannot be compared with {}", a.is.describe(), b.is.describe()));
    }
}

fn are_numbers(found: Type) -> bool {
    matches!(found, Type::Range | Type::Numbers)
}
