//! Reads a type as the one that its place calls for, or says why it cannot be.

use super::Typer;
use crate::check::rulebook::{Layer, LayerChange};
use crate::check::tree::{Expr, ExprKind};
use crate::check::types::{Sort, Sorts, Type};
use model::source::{Diagnostic, Span};

/// A type, and the text that has it.
#[derive(Clone, Copy)]
pub struct Typed {
    pub is: Type,
    pub span: Span,
}

impl Typer<'_> {
    pub(super) fn typed(&mut self, expr: &Expr) -> Typed {
        Typed { is: self.expr(expr), span: expr.span }
    }

    pub(super) fn mismatch(&mut self, value: Typed, wanted: &str) -> Type {
        let message = format!("expected {wanted}, but this is {}", value.is.describe());
        match value.is {
            Type::Unknown => Type::Unknown,
            Type::Text => self.error_with_hint(value.span, message, "a name or a number is written with no quotes"),
            _ => self.error(value.span, message),
        }
    }

    pub(super) fn condition(&mut self, expr: &Expr) {
        let found = self.expr(expr);
        let hint = match found {
            Type::Truth | Type::Unknown => return,
            Type::Number => "compare it with something, as in `... > 0`",
            Type::Cells | Type::Pieces | Type::Words { .. } | Type::Numbers | Type::Store { .. } => {
                "to ask whether there are some, put `any` or `no` before it"
            }
            Type::Word { .. } => "ask a whole question, as in `piece is king` or `piece is [man, king]`",
            _ => "ask a whole question, as in `to is empty` or `piece is king`",
        };
        self.error_with_hint(expr.span, format!("expected a condition, but this is {}", found.describe()), hint);
    }

    pub(super) fn optional_condition(&mut self, expr: &Option<Expr>) {
        expr.iter().for_each(|expr| self.condition(expr));
    }

    pub(super) fn number(&mut self, value: Typed) -> Type {
        if !matches!(value.is, Type::Number | Type::EMPTY_LIST) {
            self.mismatch(value, "a number");
        }
        Type::Number
    }

    pub(super) fn number_expr(&mut self, expr: &Expr) {
        let value = self.typed(expr);
        self.number(value);
    }

    /// A number, or a list of them in which the later ones break ties.
    pub(super) fn score(&mut self, value: Typed) {
        if value.is != Type::Numbers {
            self.number(value);
        }
    }

    pub(super) fn cell(&mut self, value: Typed) -> Type {
        match value.is {
            Type::Cell | Type::Piece => Type::Cell,
            Type::Cells | Type::Pieces => {
                let message = format!("expected one cell or piece, but this is {}", value.is.describe());
                self.error_with_hint(value.span, message, "take them one at a time, with `choose` or `for each`")
            }
            _ => self.mismatch(value, "a cell or a piece"),
        }
    }

    /// Gives `Cells` or `Pieces`.
    pub(super) fn set(&mut self, value: Typed) -> Type {
        match (value.is.as_set(), value.is.sorts()) {
            (Some(set), _) => set,
            (None, Some(_)) => self.words_of(value, Sorts::ON_BOARD, "cells or pieces"),
            (None, None) => self.mismatch(value, "cells or pieces"),
        }
    }

    /// The piece on a cell, or the pieces on a set of cells.
    pub(super) fn pieces_on(&mut self, value: Typed) -> Type {
        match value.is {
            Type::Cell | Type::Piece => Type::Piece,
            found if found.is_player() => self.mismatch(value, "a piece"),
            _ if self.set(value) == Type::Unknown => Type::Unknown,
            _ => Type::Pieces,
        }
    }

    pub(super) fn player(&mut self, value: Typed) -> Type {
        if !matches!(value.is, Type::Word { sorts, .. } if sorts.meets(Sorts::PLAYERS)) {
            self.mismatch(value, "a player");
        }
        Type::PLAYER
    }

    pub(super) fn ways(&mut self, value: Typed) -> Type {
        self.words_of(value, Sorts::WAYS, "a way, such as `left`, or a list of ways")
    }

    /// A word, a list of words or a store, of the allowed sorts.
    pub(super) fn words_of(&mut self, value: Typed, allowed: Sorts, wanted: &str) -> Type {
        if value.is.sorts().is_none() && !matches!(value.is, Type::Store { .. }) {
            return self.mismatch(value, wanted);
        }
        let Some(misfit) = value.is.misfits(allowed).first() else { return value.is };
        let is_partly_right = value.is.sorts().is_some_and(|sorts| sorts.meets(allowed));
        let found = match value.is {
            Type::Words { sorts, .. } if sorts != Sorts::WAYS => format!("this list holds {}", misfit.describe()),
            _ => format!("this is {}", value.is.describe()),
        };
        let mut error = Diagnostic::error(value.span, format!("expected {wanted}, but {found}"));
        error.notes.extend(self.odd_addition(misfit).filter(|_| is_partly_right));
        self.report(error)
    }

    /// The last `add` that put a word of this sort in a list of another. That is allowed, but may explain an error.
    fn odd_addition(&self, sort: Sort) -> Option<(Span, String)> {
        let sort_of = |item: &Expr| match item.kind {
            ExprKind::Word(name) => Some(Sort::of(self.book.name(name).kind)),
            _ => None,
        };
        let odd_in_list = |layers: &[Layer]| {
            let items = layers.iter().flat_map(|layer| match &layer.change {
                LayerChange::Addition { items, .. } => items.as_slice(),
                LayerChange::Meaning { value: Expr { kind: ExprKind::List(items), .. }, .. } => items,
                LayerChange::Meaning { .. } => &[],
            });
            let mut sorted = items.filter_map(|item| Some((item.span, sort_of(item)?)));
            let first = sorted.next().map(|(_, first)| first).filter(|&first| first != sort)?;
            let (span, _) = sorted.rfind(|&(_, other)| other == sort)?;
            Some((span, format!("this adds {} to a list that began with {}", sort.describe(), first.describe())))
        };
        self.book.definitions.values().filter_map(|definition| odd_in_list(&definition.layers)).max()
    }

    /// The type of each member of something that a binder goes through.
    pub(super) fn member(&mut self, value: Typed) -> Type {
        match value.is {
            Type::Range | Type::Numbers | Type::Store { holds: Sorts::NUMBERS, .. } => Type::Number,
            Type::Stores { holds, name } => Type::Store { holds, name },
            Type::EMPTY_LIST | Type::Store { holds: Sorts::NONE | Sorts::FACES, .. } => Type::Unknown,
            Type::Words { sorts, .. } | Type::Store { holds: sorts, .. } => Type::word(sorts),
            Type::Word { sorts, .. } if sorts.has(Sort::Way) || value.is.is_player() => Type::word(sorts),
            Type::Word { sorts, .. } if sorts.are_mixed() => Type::Unknown,
            Type::Number => self.error_with_hint(
                value.span,
                "expected things to go through, but this is one number",
                "write a range, as in `1..6`",
            ),
            _ => match self.set(value) {
                Type::Pieces => Type::Piece,
                Type::Cells => Type::Cell,
                _ => Type::Unknown,
            },
        }
    }

    /// Checks that a tag, mark or token can be counted in a holder.
    pub(super) fn item_in(&mut self, item: Typed, holder: Typed) {
        const WANTED: &str = "a tag, a mark or a token";
        if matches!(holder.is, Type::Store { holds: Sorts::FACES, .. })
            && (item.is.is_numeric() || item.is == Type::Jumble)
        {
            return;
        }
        if holder.is.is_numeric() && matches!(holder.is, Type::Store { .. }) {
            if !item.is.is_numeric() {
                self.mismatch(item, "a number, as this store holds numbers");
            }
            return;
        }
        if matches!(holder.is, Type::Store { .. } | Type::Unknown) {
            if !(holder.is == Type::Unknown && (item.is.is_numeric() || matches!(item.is, Type::Mark(_)))) {
                self.words_of(item, Sorts::ANY, WANTED);
            }
            return;
        }
        let allowed = Sorts::of(&[Sort::Tag, Sort::Mark, Sort::Nobody]);
        let name = match item.is {
            Type::Word { name: Some(name), .. } => format!("`{}`", self.book.name(name).written),
            _ => "this".into(),
        };
        match item.is.misfits(allowed).first() {
            Some(Sort::Token) if matches!(item.is, Type::Word { .. }) => {
                self.mismatch(holder, &format!("a store, as {name} is a token"));
            }
            Some(Sort::Kind) if matches!(item.is, Type::Word { .. }) => {
                let kind = if name == "this" { "KIND" } else { name.trim_matches('`') };
                let hint = format!("to place one, write `put {kind} on ...`; to change a piece, `make piece {kind}`");
                self.error_with_hint(item.span, format!("{name} is a kind of piece, and not a tag"), hint);
            }
            _ => {
                if !matches!(item.is, Type::Mark(_)) {
                    self.words_of(item, allowed, WANTED);
                }
                self.set(holder);
            }
        }
    }
}
