//! What the text says about piles: what a call sends where, which stores have faces, and whose order is looked at.

use super::built_in::{BuiltIn, Primitive};
use super::rulebook::{Manner, Rulebook};
use super::tree::{Act, Expr, ExprKind, GuardItem, Infix, NameId, Prefix, Question, Statement, StatementKind, Verb};
use super::types::{Sort, Type};
use crate::syntax::ast::DEALT;
use std::collections::BTreeSet;

/// Some things on their way from one store to another, or a number from one variable to another.
#[derive(Clone, Copy)]
pub struct Sending<'a> {
    pub things: &'a Expr,
    /// Where the text leaves it out, this is what the things are a part of.
    pub from: &'a Expr,
    pub to: &'a Expr,
    pub manner: Manner,
}

impl Expr {
    pub fn is_box(&self) -> bool {
        matches!(self.kind, ExprKind::BuiltIn(BuiltIn::Box, _))
    }

    /// What it is picked out of, or else itself.
    pub fn whole_pile(&self) -> &Expr {
        match &self.kind {
            ExprKind::Filter(binder) => binder.domain.whole_pile(),
            ExprKind::Infix(Infix::And | Infix::Except, pile, _) => pile.whole_pile(),
            ExprKind::BuiltIn(part, args) if part.is_part_of_a_pile() || *part == BuiltIn::Home => {
                args[args.len() - 1].whole_pile()
            }
            _ => self,
        }
    }

    /// `THINGS in PILE`, as `turn` takes it.
    pub fn things_in_pile(&self) -> Option<(&Expr, &Expr)> {
        if let ExprKind::Infix(Infix::In, things, pile) = &self.kind { Some((things, pile)) } else { None }
    }
}

impl Rulebook {
    /// One for a `send` or a `pay`, two for a swap of stores, and none for any other call.
    pub fn sendings<'a>(&self, act: &'a Act) -> Vec<Sending<'a>> {
        match (act.verb, act.args.as_slice()) {
            (Verb::Primitive(Primitive::Send), [things, from, to]) => {
                let manner = self.manners.get(&things.id).copied().unwrap_or_default();
                vec![Sending {
                    things,
                    from: if manner.has_no_source { things.whole_pile() } else { from },
                    to,
                    manner,
                }]
            }
            (Verb::Primitive(Primitive::Swap), [one, other])
                if [one, other].iter().any(|side| matches!(self.type_of(side), Type::Store { .. })) =>
            {
                let manner = Manner { has_no_source: true, ..Manner::default() };
                [(one, other), (other, one)].map(|(from, to)| Sending { things: from, from, to, manner }).into()
            }
            _ => Vec::new(),
        }
    }

    /// Whether a `show` is of things, and not of pieces.
    pub fn shows_things(&self, act: &Act) -> bool {
        act.verb == Verb::Primitive(Primitive::Show) && {
            let shown = &act.args[0];
            is_things(self.type_of(shown)) || is_things(self.type_of(shown.whole_pile()))
        }
    }

    pub fn has_payments(&self) -> bool {
        self.manners.values().any(|manner| manner.payment.is_some())
    }

    /// The pile that a question draws from, if it is that of a `deal`.
    pub fn dealt_from<'a>(&self, question: &'a Question) -> Option<&'a Expr> {
        let [GuardItem::Choose(binder, _)] = &question.guard[..] else { return None };
        (self.locals[binder.local.index()].text == DEALT).then_some(&binder.domain)
    }

    /// The stores that are in order and that some call of these actions names.
    pub fn stores_given_to(&self, is_wanted: impl Fn(&Act) -> bool) -> BTreeSet<NameId> {
        let mut found = BTreeSet::new();
        self.walk_statements(&mut |_, statement| match &statement.kind {
            StatementKind::Act(act) if is_wanted(act) => {
                let things = &act.args[0];
                found.extend(self.stores_in(things.things_in_pile().map_or(things, |(_, pile)| pile)));
            }
            _ => {}
        });
        found.retain(|name| self.declarations[name].is_ordered);
        found
    }

    /// Whether it is the thing that a `deal` has drawn.
    pub(super) fn is_dealt(&self, thing: &Expr) -> bool {
        matches!(thing.kind, ExprKind::Local(local) if self.locals[local.index()].text == DEALT)
    }

    /// The stores in which a thing can be laid face down. It stays so as it goes on, unless a store hides it anyway.
    pub fn stores_with_faces(&self, is_hidden: impl Fn(NameId) -> bool) -> BTreeSet<NameId> {
        let mut found = self.stores_given_to(|act| act.verb == Verb::Primitive(Primitive::TurnDown));
        let mut sendings = Vec::new();
        self.walk_statements(&mut |_, statement| {
            if let StatementKind::Act(act) = &statement.kind {
                sendings.extend(self.sendings(act));
            }
        });
        loop {
            let keeps_face = |sending: &Sending| {
                self.stores_in(sending.from).iter().any(|&store| found.contains(&store) && !is_hidden(store))
            };
            let down = sendings.iter().filter(|it| it.manner.is_face_down.unwrap_or_else(|| keeps_face(it)));
            let mut more: Vec<NameId> = down.flat_map(|sending| self.stores_in(sending.to)).collect();
            more.retain(|store| self.declarations[store].is_ordered && !found.contains(store));
            if more.is_empty() {
                return found;
            }
            found.extend(more);
        }
    }

    /// The tops and bottoms of stores that a statement looks at as it begins, so that chance can draw them just before.
    pub fn ends_needed<'a>(&self, statement: &'a Statement) -> Vec<&'a Expr> {
        let mut waiting: Vec<&Expr> = match &statement.kind {
            _ if statement.only_speaks() => Vec::new(),
            StatementKind::Let(_, value) | StatementKind::Need(value) | StatementKind::If { condition: value, .. } => {
                vec![value]
            }
            StatementKind::Act(act) => act.args.iter().collect(),
            StatementKind::ForEach { binder, .. } => vec![&binder.domain],
            StatementKind::Choose(Question { guard, .. }) if let [GuardItem::Choose(first, _), ..] = &guard[..] => {
                vec![&first.domain]
            }
            _ => Vec::new(),
        };
        let mut ends = Vec::new();
        while let Some(value) = waiting.pop() {
            match &value.kind {
                ExprKind::BuiltIn(BuiltIn::Top | BuiltIn::Bottom, _) if self.order_read_by(value).is_some() => {
                    ends.push(value)
                }
                ExprKind::Filter(binder) | ExprKind::Total(_, binder) => waiting.push(&binder.domain),
                // What is inside these may be worked out as another player.
                ExprKind::Prefix(Prefix::My | Prefix::Enemy, _)
                | ExprKind::Of { .. }
                | ExprKind::BuiltIn(BuiltIn::Highest | BuiltIn::AllHighest, _) => {}
                _ => waiting.extend(value.parts()),
            }
        }
        ends
    }

    /// The stores whose order is looked at where chance cannot first be asked, as in a guard. A promise has no say.
    pub fn stores_always_drawn(&self) -> BTreeSet<NameId> {
        let mut values: Vec<&Expr> = self.values().map(|(_, value)| value).collect();
        let announcers = self.announcers.values().flatten().filter(|hook| !super::only_promises(&hook.text.body));
        values.extend(announcers.clone().flat_map(|hook| &hook.text.when));
        let mut waiting: Vec<(&[Statement], bool)> = self.blocks().map(|(_, block)| (block, true)).collect();
        waiting.extend(announcers.map(|hook| (&hook.text.body[..], false)));
        let mut drawn_in_time = BTreeSet::new();
        while let Some((block, can_draw)) = waiting.pop() {
            for statement in block.iter().filter(|it| !super::only_promises(std::slice::from_ref(it))) {
                drawn_in_time.extend(self.ends_needed(statement).iter().filter(|_| can_draw).map(|end| end.id));
                values.extend(statement.exprs());
                let is_together = matches!(statement.kind, StatementKind::Together(_));
                waiting.extend(
                    statement.blocks().map(|inner| (inner, can_draw && !is_together && !statement.only_speaks())),
                );
            }
        }
        let mut found = BTreeSet::new();
        for value in values {
            value.walk(&mut |part| {
                let pile = self.order_read_by(part).filter(|_| !drawn_in_time.contains(&part.id));
                found.extend(pile.into_iter().flat_map(|pile| self.stores_in(pile)));
            });
        }
        found
    }

    /// The store whose order a value itself looks at. What is face up has been drawn.
    fn order_read_by<'a>(&self, value: &'a Expr) -> Option<&'a Expr> {
        use BuiltIn::{Bottom, FaceDown, Position, Top, Upward};
        let ExprKind::BuiltIn(Top | Bottom | Upward | FaceDown | Position, args) = &value.kind else { return None };
        args.last().filter(|pile| matches!(self.type_of(pile), Type::Store { .. } | Type::Unknown))
    }
}

/// Whether it is what only a store can hold.
pub(super) fn is_things(is: Type) -> bool {
    matches!(is, Type::Store { .. } | Type::Stores { .. } | Type::Numbers)
        || is.sorts().is_some_and(|sorts| sorts.has(Sort::Token))
}
