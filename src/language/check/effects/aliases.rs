//! Follows piles through the names that choices, loops, `let`s and calls give them.

use crate::check::rulebook::Rulebook;
use crate::check::tree::{Expr, ExprKind, GuardItem, Local, NameId, StatementKind, Verb};
use crate::check::types::Type;
use std::collections::BTreeMap;

/// The stores that each name can stand for, or for a part of.
pub fn stores_of_locals(book: &Rulebook) -> BTreeMap<Local, Vec<NameId>> {
    let guards = book.moves.values().flat_map(|declared| &declared.guard);
    let mut given: Vec<(Local, &Expr)> = guards.filter_map(GuardItem::binding).collect();
    book.walk_statements(&mut |_, statement| match &statement.kind {
        StatementKind::Choose(question) => given.extend(question.guard.iter().filter_map(GuardItem::binding)),
        StatementKind::ForEach { binder, .. } => given.push((binder.local, &binder.domain)),
        StatementKind::Let(local, value) => given.push((*local, value)),
        StatementKind::Act(act) if let Verb::Action(name) = act.verb => {
            given.extend(book.actions[&name].params.iter().map(|param| param.local).zip(&act.args));
        }
        _ => {}
    });
    given.extend(given_to_definitions(book));
    let is_pile = |value: &Expr| matches!(book.type_of(value), Type::Store { .. } | Type::Stores { .. });
    let mut found: BTreeMap<Local, Vec<NameId>> = BTreeMap::new();
    given.iter().filter(|(_, value)| is_pile(value)).for_each(|(local, _)| _ = found.insert(*local, Vec::new()));
    given.retain(|(local, _)| found.contains_key(local));
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for (local, value) in &given {
            let known = if let ExprKind::Local(other) = &value.whole_pile().kind { found.get(other) } else { None };
            let (more, stores) =
                (known.cloned().unwrap_or_else(|| book.stores_in(value)), found.entry(*local).or_default());
            for store in more {
                if let Err(place) = stores.binary_search(&store) {
                    stores.insert(place, store);
                    has_grown = true;
                }
            }
        }
    }
    found
}

/// The parameters of the definitions that no rule redefines, each with every value that it is given.
fn given_to_definitions(book: &Rulebook) -> Vec<(Local, &Expr)> {
    let mut calls: Vec<&Expr> = Vec::new();
    book.walk_exprs(&mut |value| calls.push(value));
    let mut given = Vec::new();
    for call in calls {
        if let ExprKind::Definition(name, args) = &call.kind
            && let Some(definition) = book.definitions.get(name).filter(|it| it.layers.len() == 1)
        {
            given.extend(definition.params().iter().copied().zip(args));
        }
    }
    given
}
