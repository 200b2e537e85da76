//! Finds the lists in which a `choose` could bring in words of its own, as in `choose call in [heads, tails]`.

use crate::syntax::ast::{Binder, Clause, ClauseKind, ExprKind, StatementKind};
use model::source::Span;
use rustc_hash::FxHashSet;

/// The lists of bare names that a clause chooses from.
pub fn lists_chosen_from(clause: &Clause) -> Vec<Vec<(&str, Span)>> {
    let params = if let ClauseKind::Move(declared) = &clause.kind { declared.params.as_slice() } else { &[] };
    let chosen = clause.statements().flat_map(|statement| match &statement.kind {
        StatementKind::Choose { binders, .. } => binders.as_slice(),
        _ => &[],
    });
    let mut lists: Vec<Vec<(&str, Span)>> = params.iter().chain(chosen).filter_map(names_listed).collect();
    lists.sort_by_key(|list| list.first().map(|first| first.1));
    lists
}

fn names_listed(binder: &Binder) -> Option<Vec<(&str, Span)>> {
    let ExprKind::List(items) = &binder.domain.kind else { return None };
    items
        .iter()
        .map(|it| if let ExprKind::Name(name) = &it.kind { Some((name.as_str(), it.span)) } else { None })
        .collect()
}

/// Every name that some clauses give to a value, any of which a list may mean.
pub fn local_names<'a>(clauses: impl Iterator<Item = &'a Clause>) -> FxHashSet<&'a str> {
    let mut names = Vec::new();
    for clause in clauses {
        match &clause.kind {
            ClauseKind::Move(declared) => names.extend(declared.params.iter().map(|param| &param.name)),
            ClauseKind::Action { params, .. } => names.extend(params.iter().map(|param| &param.name)),
            ClauseKind::Handler { trigger, .. } => {
                names.extend(trigger.events.iter().flat_map(|event| &event.params).map(|param| &param.name));
            }
            _ => {}
        }
        for statement in clause.statements() {
            match &statement.kind {
                StatementKind::Let { name, .. } | StatementKind::ForEach { binder: Binder { name, .. }, .. } => {
                    names.push(name);
                }
                StatementKind::Choose { binders, .. } => names.extend(binders.iter().map(|binder| &binder.name)),
                _ => {}
            }
        }
    }
    names.into_iter().map(|name| name.text.as_str()).chain(["piece", "to"]).collect()
}
