//! Works out once, ahead of a gathering or a long condition, the sets and masks that many of its parts are made from.

use crate::ir::{Gathering, GuardStep, Node, Statement, Term, Terms, Var, VarKind};
use rustc_hash::{FxHashMap, FxHashSet};

/// A set that is shifted in more ways than this is one that shapes are fitted to.
const MOST_STEPS: usize = 16;
const FEWEST_USES: usize = 3;
/// A cheaper condition has too few parts to share any.
const LONG_CONDITION: u32 = 500;

pub fn hoist_from_gathering(terms: &mut Terms, gathering: &mut Gathering) {
    if gathering.prospects.len() < FEWEST_USES {
        return;
    }
    let (mut parts, mut piles) = (Parts::default(), Parts::default());
    for prospect in &mut gathering.prospects {
        for step in &mut prospect.candidate.steps {
            if let GuardStep::Pick { var, .. } | GuardStep::Count { var, .. } | GuardStep::Each { var, .. } = *step {
                parts.bound.insert(var);
            }
            let parts = if matches!(step, GuardStep::Each { .. }) { &mut piles } else { &mut parts };
            step.terms_mut().for_each(|term| parts.add(terms, *term));
        }
        prospect.offered.iter().for_each(|&(_, set)| parts.add(terms, set));
    }
    piles.bound.extend(&parts.bound);
    let is_shared = |term: &Term| piles.uses[term] >= FEWEST_USES && terms.is_costly(*term);
    let masks = piles.uses.keys().copied().filter(is_shared).filter(|&term| piles.can_hoist(terms, term));
    let shared: Vec<Term> = masks.chain(parts.fitted_to(terms)).collect();
    if shared.is_empty() {
        return;
    }
    let mut kept = keep(terms, shared, &mut gathering.kept);
    for prospect in &mut gathering.prospects {
        let steps = prospect.candidate.steps.iter_mut().flat_map(GuardStep::terms_mut);
        for term in steps.chain(prospect.offered.iter_mut().map(|(_, set)| set)) {
            *term = terms.replace_all(*term, &mut kept);
        }
    }
}

/// Gives the statements that must come before the condition.
pub fn hoist_from_condition(terms: &mut Terms, condition: &mut Term) -> Vec<Statement> {
    if terms.cost(*condition) < LONG_CONDITION {
        return Vec::new();
    }
    let (mut parts, mut assignments) = (Parts::default(), Vec::new());
    parts.add(terms, *condition);
    let shared = parts.fitted_to(terms);
    if !shared.is_empty() {
        let mut kept = keep(terms, shared, &mut assignments);
        *condition = terms.replace_all(*condition, &mut kept);
    }
    assignments.into_iter().map(|(var, term)| Statement::Assign(var, term)).collect()
}

/// Gives each a variable, and says what stands for what.
fn keep(terms: &mut Terms, mut shared: Vec<Term>, assignments: &mut Vec<(Var, Term)>) -> FxHashMap<Term, Term> {
    // A term is made after its parts.
    shared.sort_unstable();
    shared.dedup();
    let mut kept = FxHashMap::default();
    for term in shared {
        let var = match terms.is_set(term) {
            true => terms.new_var(true, VarKind::Fixed),
            false => terms.new_number(VarKind::Fixed, terms.interval(term)),
        };
        assignments.push((var, terms.replace_all(term, &mut kept)));
        kept.insert(term, terms.var(var));
    }
    kept
}

/// Every part of some terms.
#[derive(Default)]
struct Parts {
    /// How many of the terms, and of their different parts, each is or is directly in.
    uses: FxHashMap<Term, usize>,
    /// The variables of loops.
    bound: FxHashSet<Var>,
}

impl Parts {
    fn add(&mut self, terms: &Terms, term: Term) {
        let mut waiting = vec![term];
        while let Some(part) = waiting.pop() {
            let uses = self.uses.entry(part).or_default();
            *uses += 1;
            if *uses == 1 {
                if let Node::Fold { var, .. } | Node::Each { var, .. } = *terms.node(part) {
                    self.bound.insert(var);
                }
                waiting.extend(terms.node(part).children());
            }
        }
    }

    fn can_hoist(&self, terms: &Terms, term: Term) -> bool {
        terms.cost(term) > 0
            && !terms.can_fail(term)
            && !terms.has_loop(term)
            && !terms.reads(term).iter().any(|var| self.bound.contains(var))
    }

    /// Each set that shapes are fitted to, and those of its shifts that several need.
    fn fitted_to(&self, terms: &Terms) -> Vec<Term> {
        let mut shifts = FxHashMap::<Term, Vec<Term>>::default();
        for &part in self.uses.keys() {
            if let Node::Shift(set, ..) = *terms.node(part) {
                shifts.entry(set).or_default().push(part);
            }
        }
        let rotation = |&shift: &Term| if let Node::Shift(_, amount, _) = *terms.node(shift) { amount } else { 0 };
        shifts.retain(|_, shifts| shifts.iter().map(rotation).collect::<FxHashSet<_>>().len() > MOST_STEPS);
        let common = shifts.values().flatten().filter(|shift| self.uses[shift] >= FEWEST_USES);
        shifts.keys().chain(common).copied().filter(|&term| self.can_hoist(terms, term)).collect()
    }
}
