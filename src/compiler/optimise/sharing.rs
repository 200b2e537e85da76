//! Finds a dear condition that many candidates would each work out afresh, such as whether a hand can follow suit.

use crate::ir::{DEAR, Gathering, GuardStep, Node, Term, Terms, VarKind};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

const FEWEST_USES: usize = 12;
const LOOK_DEPTH: u8 = 4;

pub fn keep_shared_conditions(terms: &mut Terms, gathering: &mut Gathering) {
    let need = |step: &GuardStep| if let GuardStep::Need(condition) = *step { Some(condition) } else { None };
    loop {
        let before_loops = gathering.prospects.iter().map(|one| one.candidate.steps.iter().map_while(need).collect());
        let Some(shared) = shared_condition(terms, &before_loops.collect::<Vec<_>>()) else { return };
        let var = terms.new_number(VarKind::Fixed, terms.interval(shared));
        let kept = terms.var(var);
        gathering.kept.push((var, shared));
        for step in gathering.prospects.iter_mut().flat_map(|prospect| &mut prospect.candidate.steps) {
            if let GuardStep::Need(condition) = step {
                *condition = terms.replace(*condition, shared, kept);
            }
        }
    }
}

/// The dearest part that is common to enough tests. Each candidate has a list of them, and those that begin alike
/// share that beginning.
fn shared_condition(terms: &Terms, candidates: &[Vec<Term>]) -> Option<Term> {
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
