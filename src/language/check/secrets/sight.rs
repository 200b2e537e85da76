//! Follows which cells lie on a board that `me` cannot see, to tell `empty my sea` from `empty enemy sea`.

use super::label::Labels;
use super::secrecy::Extent::{self, InSight, OutOfSight, Unseen};
use super::secrecy::{SecrecyLabel, Secret, SecretSource};
use crate::check::built_in::BuiltIn;
use crate::check::effects::Part;
use crate::check::tree::{Expr, ExprKind, Infix, Prefix};
use crate::check::types::{Sort, Sorts, Type};

impl Labels<'_> {
    /// The secret that some cells or pieces of this extent would tell.
    pub fn unseen(&self, extent: Extent) -> Option<Secret> {
        let board = (extent == Unseen && self.follows_state).then(|| self.hidden.board(self.book))?;
        board.map(|name| Secret { is_anothers: true, source: SecretSource::Board(name) })
    }

    /// Completes the label of a value whose parts have just been labelled.
    pub fn with_extent(&mut self, expr: &Expr, label: SecrecyLabel) -> SecrecyLabel {
        if self.unseen(Unseen).is_none() {
            return label;
        }
        let (extent, is) = (self.extent_by_kind(expr, label), self.book.type_of(expr));
        let label = match is.is_places() || is == Type::Unknown {
            true => SecrecyLabel { extent, ..label },
            false => SecrecyLabel { secret: label.secret.max(self.unseen(extent)), extent: InSight, ..label },
        };
        self.extents.insert(expr.id, label.extent);
        label
    }

    /// Of what a `choose`, a loop or a `count` goes through. A list of kinds is words, but one kind is its pieces.
    pub fn extent_of_members(&self, things: &Expr) -> Extent {
        match self.book.type_of(things) {
            is @ Type::Word { .. } if !is.is_player() => self.extent_as_set(things),
            Type::Word { .. } | Type::Words { .. } => InSight,
            _ => self.extent_as_set(things),
        }
    }

    /// Of a value that has been labelled, where it stands for cells or pieces.
    pub fn extent_as_set(&self, value: &Expr) -> Extent {
        let is = self.book.type_of(value);
        match is.sorts() {
            _ if self.unseen(Unseen).is_none() || self.is_me(value) => InSight,
            Some(sorts) if sorts.meets(Sorts::of(&[Sort::Kind, Sort::Tag, Sort::Player])) => Unseen,
            Some(sorts) if sorts.has(Sort::Mark) => OutOfSight,
            _ if matches!(is, Type::Mark(_)) => OutOfSight,
            _ => self.extents.get(&value.id).copied().unwrap_or_default(),
        }
    }

    /// Of what is found from some cells, or among them, with the help of others.
    fn extent_from(&self, start: &Expr, others: Extent) -> Extent {
        match self.extent_as_set(start) {
            InSight => InSight,
            extent => extent.max(others),
        }
    }

    fn widest<'e>(&self, parts: impl IntoIterator<Item = &'e Expr>) -> Extent {
        parts.into_iter().map(|part| self.extent_as_set(part)).max().unwrap_or_default()
    }

    fn extent_by_kind(&self, expr: &Expr, label: SecrecyLabel) -> Extent {
        let book = self.book;
        let is_places = |part: &Expr| book.type_of(part).is_places() || book.type_of(part) == Type::Unknown;
        let owned = |thing: &Expr, is_others: bool| match book.type_of(expr) {
            Type::Pieces if is_others || self.is_as_other => self.extent_from(thing, Unseen),
            Type::Cell | Type::Cells | Type::Piece => self.extent_as_set(thing),
            _ => InSight,
        };
        match &expr.kind {
            ExprKind::Local(_) | ExprKind::Definition(..) => label.extent,
            ExprKind::Board(name) => {
                let is_seen = self.hidden.names.get(name).is_none_or(|how| !how.from_owner_too && !self.is_as_other);
                if is_seen { InSight } else { OutOfSight }
            }
            ExprKind::Cell(name) if self.is_as_other && book.is_own_cell(name) => OutOfSight,
            ExprKind::State(_) if book.type_of(expr) == Type::Cell => OutOfSight,
            ExprKind::BuiltIn(built_in, args) => self.extent_of_built_in(*built_in, args, is_places(expr)),
            ExprKind::Prefix(Prefix::Empty, cells) => self.extent_from(cells, Unseen),
            ExprKind::Prefix(Prefix::Any | Prefix::No, things) => self.extent_of_members(things),
            ExprKind::Prefix(Prefix::Not, cells) if is_places(expr) => self.extent_as_set(cells).max(OutOfSight),
            ExprKind::Prefix(prefix @ (Prefix::My | Prefix::Enemy), thing) => owned(thing, *prefix == Prefix::Enemy),
            ExprKind::Of { thing, holder } if book.type_of(holder).is_player() => owned(thing, !self.is_me(holder)),
            ExprKind::Of { thing, holder } if is_places(holder) => self.extent_from(holder, self.extent_as_set(thing)),
            ExprKind::Infix(Infix::And, a, b) if is_places(expr) && self.extent_as_set(b) != InSight => {
                self.extent_from(a, self.extent_as_set(b))
            }
            ExprKind::Infix(Infix::Except | Infix::In | Infix::Is | Infix::Has, a, b)
                if is_places(expr) || is_places(a) || is_places(b) =>
            {
                self.extent_from(a, self.extent_as_set(b))
            }
            ExprKind::Infix(Infix::Or | Infix::Range, ..) | ExprKind::List(_) | ExprKind::If(_) if is_places(expr) => {
                self.widest(expr.parts())
            }
            ExprKind::Filter(binder) => self.extent_of_members(&binder.domain),
            ExprKind::Total(_, binder) if self.extent_of_members(&binder.domain) == Unseen => Unseen,
            ExprKind::Total(value, _) => self.extent_as_set(value),
            ExprKind::Can { player, .. }
                if !self.is_me(player) && book.effects_of_expr(expr).reads.contains(&Part::Pieces) =>
            {
                Unseen
            }
            _ => InSight,
        }
    }

    fn extent_of_built_in(&self, built_in: BuiltIn, args: &[Expr], gives_places: bool) -> Extent {
        let own = if built_in.reads_position() { Unseen } else { OutOfSight };
        let mut places = args.iter().filter(|arg| {
            let is = self.book.type_of(arg);
            is.is_places() || matches!(is, Type::Unknown | Type::Mark(_))
        });
        match built_in {
            BuiltIn::Mine | BuiltIn::Middle if !self.is_as_other => InSight,
            BuiltIn::Count => self.extent_of_members(&args[0]),
            BuiltIn::Twin if self.extent_as_set(&args[0]) == Unseen => Unseen,
            BuiltIn::Twin => self.extent_as_set(&args[1]),
            BuiltIn::Spots => self.extent_as_set(&args[2]),
            BuiltIn::Ahead | BuiltIn::Run | BuiltIn::Flood | BuiltIn::Lines | BuiltIn::InLines | BuiltIn::Within => {
                self.extent_from(&args[0], self.widest(&args[1..]))
            }
            _ => match places.next() {
                Some(start) if gives_places || built_in.reads_position() => {
                    self.extent_from(start, self.widest(places).max(own))
                }
                Some(start) => self.widest(places.chain([start])),
                None if gives_places => own,
                None => InSight,
            },
        }
    }
}
