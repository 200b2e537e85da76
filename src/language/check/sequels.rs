//! What each `choose` among effects leads straight to, so that it offers nothing that a `forbid` would then bar.

use super::rulebook::Rulebook;
use super::tree::{Act, Block, Expr, GuardItem, Local, Statement, StatementKind};
use std::collections::BTreeMap;

pub fn find(book: &Rulebook) -> BTreeMap<Local, Block> {
    let mut sequels = BTreeMap::new();
    if !book.may_forbid_an_action() || book.redefined(book.special.visible).is_some() {
        return sequels;
    }
    // Chance keeps its odds.
    for (question, rest) in book.questions().into_iter().filter(|(question, _)| !question.is_random) {
        let mut chosen: Vec<Local> = question.guard.iter().filter_map(GuardItem::local).collect();
        let first = chosen.first().copied();
        sequels.extend(first.map(|first| (first, acts_on(&mut chosen, rest))));
    }
    sequels
}

/// A copy of a block as far as its next decision, less the actions that have nothing to do with the chosen values.
fn acts_on(chosen: &mut Vec<Local>, block: &[Statement]) -> Block {
    let mut kept = Vec::new();
    for statement in block {
        let is_chosen = |value: &Expr| chosen.iter().any(|&local| value.mentions(local));
        let kind = match &statement.kind {
            StatementKind::Choose(_) | StatementKind::Together(_) | StatementKind::Play { .. } => break,
            StatementKind::Let(local, value) => {
                let follows = is_chosen(value);
                chosen.extend(follows.then_some(*local));
                StatementKind::Let(*local, value.clone())
            }
            StatementKind::Need(condition) => StatementKind::Need(condition.clone()),
            StatementKind::If { condition, then, otherwise } => {
                let [then, otherwise] = [then, otherwise].map(|side| acts_on(chosen, side));
                StatementKind::If { condition: condition.clone(), then, otherwise }
            }
            StatementKind::Act(act) if act.args.iter().any(is_chosen) => {
                StatementKind::Act(Act { args: act.args.clone(), by: act.by.clone(), reason: None, ..*act })
            }
            _ => continue,
        };
        kept.push(Statement { kind, span: statement.span });
    }
    let does_something = |last: &Statement| match &last.kind {
        StatementKind::If { then, otherwise, .. } => !then.is_empty() || !otherwise.is_empty(),
        kind => matches!(kind, StatementKind::Act(_)),
    };
    kept.truncate(kept.iter().rposition(does_something).map_or(0, |last| last + 1));
    kept
}
