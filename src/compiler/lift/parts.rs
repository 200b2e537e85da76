//! Takes conditions and sets apart, and puts sets together again in one order.

use crate::ir::{Node, Term, Terms, Var};

/// The most terms that one condition is taken apart into before it is left as it is.
pub(super) const EFFORT: u32 = 2000;

/// The conditions that must all hold for this one to, in order.
pub fn conjuncts(terms: &mut Terms, condition: Term) -> Vec<Term> {
    let (mut found, mut waiting) = (Vec::new(), vec![condition]);
    for _ in 0..EFFORT {
        let Some(next) = waiting.pop() else { break };
        match *terms.node(next) {
            Node::Both(a, b) => waiting.extend([b, a]),
            Node::Not(inner) if let Node::Either(a, b) = *terms.node(inner) => {
                waiting.extend([terms.not(b), terms.not(a)]);
            }
            _ if next == Term::TRUE || found.contains(&next) => {}
            _ => found.push(next),
        }
    }
    found.extend(waiting.into_iter().rev());
    found
}

/// The sets whose intersection this is.
pub fn factors(terms: &mut Terms, set: Term) -> Vec<Term> {
    let (mut found, mut waiting) = (Vec::new(), vec![set]);
    for _ in 0..EFFORT {
        let Some(next) = waiting.pop() else { break };
        match *terms.node(next) {
            Node::Intersection(a, b) => waiting.extend([b, a]),
            Node::Difference(a, b) if a != Term::ALL_CELLS => waiting.extend([terms.complement(b), a]),
            _ => found.push(next),
        }
    }
    found.extend(waiting);
    found
}

/// Intersects in one order whatever the order written: what directions share first, then the shifts.
pub fn intersect_all(terms: &mut Terms, sets: Vec<Term>) -> Term {
    let (mut constant, mut plain, mut shifts) = (Term::ALL_CELLS, Vec::new(), Vec::<(u16, Term)>::new());
    for factor in sets.into_iter().flat_map(|set| factors(terms, set)).collect::<Vec<_>>() {
        match *terms.node(factor) {
            Node::Cells(_) => constant = terms.intersection(constant, factor),
            Node::Shift(_, amount, mask) => {
                constant = terms.intersection(constant, mask);
                match shifts.iter_mut().find(|shift| shift.0 == amount) {
                    Some(shift) => shift.1 = terms.intersection(shift.1, factor),
                    None => shifts.push((amount, factor)),
                }
            }
            _ => plain.push(factor),
        }
    }
    plain.sort_by_key(|&set| (!matches!(terms.node(set), Node::Var(_)), set));
    match shifts.last_mut() {
        Some(shift) => shift.1 = terms.intersection(shift.1, constant),
        None => plain.push(constant),
    }
    let ordered = plain.into_iter().chain(shifts.into_iter().map(|shift| shift.1));
    ordered.fold(Term::ALL_CELLS, |all, set| terms.intersection(all, set))
}

/// The variable that a set is a masked rotation of, and by how much.
pub fn rotation_of(terms: &Terms, set: Term, is_picked: &impl Fn(Var) -> bool) -> Option<(Var, u16)> {
    match *terms.node(set) {
        Node::Var(var) => is_picked(var).then_some((var, 0)),
        Node::Shift(inner, amount, _) => {
            rotation_of(terms, inner, is_picked).map(|(var, first)| (var, (first + amount) % terms.bit_count()))
        }
        Node::Intersection(a, b) if terms.is_constant(a) => rotation_of(terms, b, is_picked),
        Node::Intersection(a, b) if terms.is_constant(b) => rotation_of(terms, a, is_picked),
        _ => None,
    }
}
