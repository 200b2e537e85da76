//! `set`, `clear`, `add` and `take` are four spellings of one thing: a change to a variable or a count.

use super::Part;
use crate::check::built_in::{BuiltIn, Primitive};
use crate::check::rulebook::Rulebook;
use crate::check::tree::{Act, Expr, ExprKind, Infix, NameId, Prefix, Verb};
use crate::check::types::{Sort, Type};
use model::NameKind;

pub struct Write<'a> {
    /// The value of the call that says where.
    pub place: &'a Expr,
    pub target: Target<'a>,
    pub owner: Owner<'a>,
    pub change: Update<'a>,
}

#[derive(Clone, Copy)]
pub enum Target<'a> {
    Variable(NameId),
    NextPlayer,
    /// Of a tag on pieces, a mark on cells or a token in a store.
    Count {
        item: &'a Expr,
        holder: &'a Expr,
    },
    /// Tags or marks everywhere, or all of a store or a history.
    Whole(&'a Expr),
}

/// The player as whom the target is named.
#[derive(Clone, Copy)]
pub enum Owner<'a> {
    Me,
    Enemies,
    Player(&'a Expr),
}

#[derive(Clone, Copy)]
pub enum Update<'a> {
    To(&'a Expr),
    /// With no amount, by one of the item, as in `add gold to a1`.
    By {
        amount: Option<&'a Expr>,
        is_up: bool,
    },
    Cleared,
}

impl Rulebook {
    /// What a call changes, if it is one of the four. `set x to x + 1` is a change by 1.
    pub fn write_of<'a>(&self, act: &'a Act) -> Option<Write<'a>> {
        let (place, change) = match (act.verb, act.args.as_slice()) {
            (Verb::Primitive(Primitive::Set), [place, value]) => (place, self.change_to(place, value)),
            (Verb::Primitive(Primitive::Clear), [place]) => (place, Update::Cleared),
            (Verb::Primitive(verb @ (Primitive::Add | Primitive::Take)), [item, place]) => {
                let is_up = verb == Primitive::Add;
                let is_amount = match self.type_of(place) {
                    Type::Unknown => matches!(self.target(place, Owner::Me), Some((Target::Count { .. }, _))),
                    holds => holds == Type::Number,
                };
                if !is_amount {
                    let (target, change) = (Target::Count { item, holder: place }, Update::By { amount: None, is_up });
                    return Some(Write { place, target, owner: Owner::Me, change });
                }
                (place, Update::By { amount: Some(item), is_up })
            }
            _ => return None,
        };
        let (target, owner) = self.target(place, Owner::Me).unwrap_or((Target::Whole(place), Owner::Me));
        Some(Write { place, target, owner, change })
    }

    fn change_to<'a>(&self, place: &Expr, value: &'a Expr) -> Update<'a> {
        // The count of several holders is their total.
        let is_one_number = match self.target(place, Owner::Me) {
            Some((_, Owner::Enemies)) | None => false,
            Some((Target::Count { holder, .. }, _)) => self.is_one_holder(holder),
            Some(_) => true,
        };
        let by = |amount, is_up| Update::By { amount: Some(amount), is_up };
        match &value.kind {
            _ if !is_one_number => Update::To(value),
            ExprKind::Infix(Infix::Plus, old, amount) if **old == *place => by(amount, true),
            ExprKind::Infix(Infix::Plus, amount, old) if **old == *place => by(amount, true),
            ExprKind::Infix(Infix::Minus, old, amount) if **old == *place => by(amount, false),
            _ => Update::To(value),
        }
    }

    /// The stores that a value can be, or be a part of.
    pub fn stores_in(&self, value: &Expr) -> Vec<NameId> {
        let value = value.whole_pile();
        match self.type_of(value) {
            Type::Store { name: Some(name), .. } | Type::Stores { name: Some(name), .. } => vec![name],
            Type::Number => Vec::new(),
            _ if let ExprKind::Local(local) = &value.kind
                && let Some(stores) = self.stores_of_locals.get(local) =>
            {
                stores.clone()
            }
            _ => {
                let listed = names_listed(self, value);
                self.names_of(NameKind::Store)
                    .filter(|name| listed.as_ref().is_none_or(|it| it.contains(name)))
                    .collect()
            }
        }
    }

    pub(in crate::check) fn is_one_holder(&self, holder: &Expr) -> bool {
        matches!(self.type_of(holder), Type::Cell | Type::Piece | Type::Store { .. })
    }

    fn target<'a>(&self, place: &'a Expr, owner: Owner<'a>) -> Option<(Target<'a>, Owner<'a>)> {
        match &place.kind {
            _ if matches!(self.type_of(place), Type::Store { .. }) => None,
            ExprKind::State(name) if self.name(*name).kind == NameKind::Variable => {
                Some((Target::Variable(*name), owner))
            }
            ExprKind::BuiltIn(BuiltIn::NextPlayer, _) => Some((Target::NextPlayer, owner)),
            ExprKind::Prefix(Prefix::My, inner) => self.target(inner, owner),
            ExprKind::Prefix(Prefix::Enemy, inner) => self.target(inner, Owner::Enemies),
            ExprKind::Of { holder, .. } if self.sheet_named(holder).is_some() => self.target(holder, owner),
            ExprKind::Of { thing, holder } => match (self.type_of(holder), &thing.kind) {
                (is, _) if is.is_player() => self.target(thing, Owner::Player(holder)),
                (Type::Unknown, ExprKind::State(_)) => self.target(thing, Owner::Player(holder)),
                _ => Some((Target::Count { item: thing, holder }, owner)),
            },
            _ => None,
        }
    }
}

impl Write<'_> {
    /// Each variable, tag, mark, store or history that it can change.
    pub fn parts(&self, book: &Rulebook) -> Vec<Part> {
        match self.target {
            Target::Variable(name) => vec![Part::Named(name)],
            Target::NextPlayer => vec![Part::Turns],
            Target::Count { holder, .. } if matches!(book.type_of(holder), Type::Store { .. }) => held_by(book, holder),
            Target::Count { item, holder } if book.type_of(holder) == Type::Unknown => {
                held_by(book, item).into_iter().chain(held_by(book, holder)).collect()
            }
            Target::Count { item: whole, .. } | Target::Whole(whole) => held_by(book, whole),
        }
    }

    /// Which of `add` and `take` it can raise. A variable raises neither.
    pub fn events(&self, book: &Rulebook) -> impl Iterator<Item = Primitive> + use<> {
        let is_count = match self.target {
            Target::Variable(_) | Target::NextPlayer => false,
            Target::Count { .. } => true,
            Target::Whole(whole) => book.type_of(whole) != Type::History,
        };
        let (can_rise, can_fall) = match self.change {
            Update::Cleared | Update::To(Expr { kind: ExprKind::Number(0), .. }) => (false, true),
            Update::By { amount: None | Some(Expr { kind: ExprKind::Number(0..), .. }), is_up } => (is_up, !is_up),
            Update::By { .. } | Update::To(_) => (true, true),
        };
        let events = [(can_rise, Primitive::Add), (can_fall, Primitive::Take)];
        events.into_iter().filter(move |&(can, _)| can && is_count).map(|(_, event)| event)
    }
}

/// The tags, marks, stores or histories that a value can stand for.
pub(super) fn held_by(book: &Rulebook, value: &Expr) -> Vec<Part> {
    let is = book.type_of(value);
    let can_be = |kind: NameKind| match (is, kind) {
        (Type::Store { .. } | Type::Unknown, NameKind::Store) | (Type::History, NameKind::History) => true,
        (Type::Mark(_) | Type::Unknown, NameKind::Mark) | (Type::Pieces | Type::Unknown, NameKind::Tag) => true,
        (_, NameKind::Tag | NameKind::Mark) => is.sorts().is_some_and(|sorts| sorts.has(Sort::of(kind))),
        _ => false,
    };
    let names = match is {
        Type::Word { name: Some(name), .. } | Type::Store { name: Some(name), .. } | Type::Mark(Some(name)) => {
            vec![name]
        }
        _ => names_listed(book, value).unwrap_or_else(|| (0..book.names.len() as u32).map(NameId).collect()),
    };
    names.into_iter().filter(|&name| can_be(book.name(name).kind)).map(Part::Named).collect()
}

/// The names that a value is made of, unless it can come from a local or a variable.
fn names_listed(book: &Rulebook, value: &Expr) -> Option<Vec<NameId>> {
    let (mut names, mut waiting, mut is_open) = (Vec::new(), vec![value], false);
    while let Some(value) = waiting.pop() {
        value.walk(&mut |part| match part.kind {
            ExprKind::Local(_) => is_open = true,
            ExprKind::State(name) if book.name(name).kind == NameKind::Variable => is_open = true,
            ExprKind::Word(name) | ExprKind::State(name) => names.push(name),
            ExprKind::Definition(name, _) if !names.contains(&name) => {
                names.push(name);
                let layers = book.definitions.get(&name).into_iter().flat_map(|definition| &definition.layers);
                waiting.extend(layers.flat_map(|layer| layer.change.values()));
            }
            _ => {}
        });
    }
    (!is_open).then_some(names)
}
