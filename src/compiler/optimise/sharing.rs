//! Finds a dear condition that many candidates would each work out afresh, such as whether a hand can follow suit.

use crate::ir::{DEAR, Node, Term, Terms};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

const FEWEST_USES: usize = 12;
const LOOK_DEPTH: u8 = 4;

/// The dearest part that is common to enough tests. Each candidate has a list of them, and those that begin alike
/// share that beginning.
pub fn shared_condition(terms: &Terms, candidates: &[Vec<Term>]) -> Option<Term> {
    let tests: FxHashSet<&[Term]> =
        candidates.iter().flat_map(|all| (1..=all.len()).map(|length| &all[..length])).collect();
    let mut uses = BTreeMap::<Term, usize>::new();
    let mut waiting: Vec<(Term, u8)> = tests.into_iter().map(|tests| (tests[tests.len() - 1], 0)).collect();
    while let Some((part, depth)) = waiting.pop() {
        if terms.cost(part) <= DEAR {
            continue;
        }
        *uses.entry(part).or_default() += 1;
        if depth < LOOK_DEPTH && matches!(terms.node(part), Node::Not(_) | Node::Both(..) | Node::Either(..)) {
            waiting.extend(terms.node(part).children().map(|child| (child, depth + 1)));
        }
    }
    let common = uses.into_iter().filter(|&(part, uses)| uses >= FEWEST_USES && !terms.can_fail(part));
    common.map(|(part, _)| part).max_by_key(|&part| terms.cost(part))
}
