//! What a block does with the values that have names, however many actions it hands them to.

use crate::check::rulebook::Rulebook;
use crate::check::tree::{Expr, ExprKind, Local, MOST_CALLS_DEEP, Statement, StatementKind, Verb, walk_block};
use crate::edition::Change;
use rustc_hash::FxHashMap;

/// So that actions that each call several others cannot make the list grow without end.
const MOST_CALLS: usize = 10_000;

/// A call, in a block or in an action that this leads to.
pub struct ReachedCall {
    pub verb: Verb,
    /// For each of its values, the block's own name for it, if it has one.
    pub args: Vec<Option<Local>>,
}

impl Rulebook {
    /// In the order of the text, each action's own calls coming after the call of it.
    pub fn calls_in(&self, block: &[Statement]) -> Vec<ReachedCall> {
        let mut calls = Vec::new();
        self.gather_calls(block, FxHashMap::default(), 0, &mut calls);
        calls
    }

    fn gather_calls(
        &self,
        block: &[Statement],
        mut given: FxHashMap<Local, Option<Local>>,
        depth: usize,
        calls: &mut Vec<ReachedCall>,
    ) {
        let looks_in = self.edition.has(Change::CallsCountAsTheBody);
        walk_block(block, &mut |statement| {
            let named = |value: &Expr| match value.kind {
                ExprKind::Local(local) => given.get(&local).copied().unwrap_or((depth == 0).then_some(local)),
                _ => None,
            };
            match &statement.kind {
                StatementKind::Let(local, value) if looks_in && let Some(same) = named(value) => {
                    given.insert(*local, Some(same));
                }
                StatementKind::Act(act) => {
                    let args: Vec<Option<Local>> = act.args.iter().map(named).collect();
                    calls.push(ReachedCall { verb: act.verb, args: args.clone() });
                    if let Verb::Action(name) = act.verb
                        && looks_in
                        && depth < MOST_CALLS_DEEP
                        && calls.len() < MOST_CALLS
                    {
                        let action = &self.actions[&name];
                        let given = action.params.iter().map(|param| param.local).zip(args).collect();
                        self.gather_calls(&action.body, given, depth + 1, calls);
                    }
                }
                _ => {}
            }
        });
    }
}
