//! Goes through the pieces kind by kind, where a guard's later choice depends on which kind each is.
//!
//! Otherwise a piece would have the moves of every kind worked out for it, and all but its own come to nothing.

use crate::ir::{Candidate, GuardStep, Node, Term, Terms, Var};
use crate::lift::tabulate;
use rustc_hash::{FxHashMap, FxHashSet};

/// With one kind that is an exception, `candidates` does as well.
const FEWEST_KINDS: usize = 2;
const MOST_KINDS: usize = 40;
/// A kind has few pieces, so steps in more ways than about four are quicker looked up for each than offered as sets.
const MOST_WORK_FOR_SETS: u32 = 8;

/// `kinds` are their planes, no two of which have a cell in common.
pub fn split_by_kind(terms: &mut Terms, candidate: Candidate, kinds: &[Var]) -> Vec<Candidate> {
    let picks = candidate.steps.iter().enumerate().filter_map(|(index, step)| match *step {
        GuardStep::Pick { var, from } => Some((index, var, from)),
        _ => None,
    });
    let picks: Vec<(usize, Var, Term)> = picks.collect();
    let Some((&(index, var, from), later)) = picks.split_first() else { return vec![candidate] };
    let asked = kinds_asked(terms, var, later.iter().map(|pick| pick.2).collect(), kinds);
    if !(FEWEST_KINDS..=MOST_KINDS).contains(&asked.len()) {
        return vec![candidate];
    }
    let is_named = |kind: &&Var| candidate.steps.iter().any(|step| reads(terms, step, **kind));
    let named: Vec<Var> = kinds.iter().filter(is_named).copied().collect();
    if named.len() > MOST_KINDS {
        return vec![candidate];
    }
    // Kinds that move alike share a loop. The last case is that of a cell with none of the kinds that are named.
    let mut cases: Vec<(Term, Candidate)> = Vec::new();
    let any_named = named.iter().fold(Term::NO_CELLS, |all, &kind| {
        let plane = terms.var(kind);
        terms.union(all, plane)
    });
    for kind in named.iter().copied().map(Some).chain([None]) {
        let mut assuming = Assuming { var, kind, kinds: &named, done: FxHashMap::default() };
        let cells = match kind {
            Some(kind) => terms.var(kind),
            None => terms.complement(any_named),
        };
        let (from, mut case) = (assuming.at_the_piece(terms, from), candidate.clone());
        case.steps[index] = GuardStep::Pick { var, from };
        case.steps[index + 1..]
            .iter_mut()
            .flat_map(GuardStep::terms_mut)
            .for_each(|it| *it = assuming.term(terms, *it));
        match cases.iter_mut().find(|(_, other)| other.steps == case.steps) {
            Some((known, _)) => *known = terms.union(*known, cells),
            None => cases.push((cells, case)),
        }
    }
    let finish = |(cells, mut case): (Term, Candidate)| {
        for (place, step) in case.steps.iter_mut().enumerate().skip(index) {
            let GuardStep::Pick { from, .. } = step else { continue };
            if place == index {
                *from = terms.intersection(*from, cells);
            } else if terms.cost(*from) > MOST_WORK_FOR_SETS {
                *from = tabulate(terms, *from, &[var]);
            }
        }
        case
    };
    cases.into_iter().map(finish).collect()
}

fn reads(terms: &Terms, step: &GuardStep, kind: Var) -> bool {
    match *step {
        GuardStep::Pick { from: term, .. } | GuardStep::Need(term) | GuardStep::Explained { condition: term, .. } => {
            terms.depends(term, kind)
        }
        _ => false,
    }
}

/// The kinds that some terms hold the picked cell against.
fn kinds_asked(terms: &Terms, var: Var, mut waiting: Vec<Term>, kinds: &[Var]) -> FxHashSet<Var> {
    let (mut asked, mut seen) = (FxHashSet::default(), FxHashSet::default());
    while let Some(term) = waiting.pop() {
        if !terms.depends(term, var) || !seen.insert(term) {
            continue;
        }
        if let Some((_, other)) = held_against(terms, var, term) {
            asked.extend(terms.reads(other).iter().filter(|read| kinds.contains(read)));
        }
        waiting.extend(terms.node(term).children());
    }
    asked
}

/// For an intersection or a difference that leaves the picked cell or nothing: that side, and the other.
fn held_against(terms: &Terms, var: Var, set: Term) -> Option<(Term, Term)> {
    let is_it = |side| *terms.node(side) == Node::Var(var);
    match *terms.node(set) {
        Node::Intersection(a, b) | Node::Difference(a, b) if is_it(a) => Some((a, b)),
        Node::Intersection(a, b) if is_it(b) => Some((b, a)),
        _ => None,
    }
}

/// Rewrites terms for a picked cell that has one kind of piece on it, or none of some.
struct Assuming<'a> {
    var: Var,
    kind: Option<Var>,
    kinds: &'a [Var],
    done: FxHashMap<Term, Term>,
}

impl Assuming<'_> {
    fn term(&mut self, terms: &mut Terms, term: Term) -> Term {
        if !terms.depends(term, self.var) {
            return term;
        }
        if let Some(&new) = self.done.get(&term) {
            return new;
        }
        let mut new = terms.with_parts(term, |terms, part| self.term(terms, part));
        if let Some((cell, other)) = held_against(terms, self.var, new) {
            let (is_kept, other) = (matches!(terms.node(new), Node::Intersection(..)), self.at_the_piece(terms, other));
            new = if is_kept { terms.intersection(cell, other) } else { terms.difference(cell, other) };
        }
        if matches!(*terms.node(new), Node::Any(set) if *terms.node(set) == Node::Var(self.var)) {
            new = Term::TRUE;
        }
        self.done.insert(term, new);
        new
    }

    /// A set that has the picked cell just if this one does.
    fn at_the_piece(&mut self, terms: &mut Terms, set: Term) -> Term {
        match *terms.node(set) {
            Node::Var(plane) if self.kind == Some(plane) => Term::ALL_CELLS,
            Node::Var(plane) if self.kinds.contains(&plane) => Term::NO_CELLS,
            // The bound keeps a set whose parts are shared from being gone through again and again.
            Node::Intersection(..) | Node::Union(..) | Node::Difference(..) if terms.cost(set) < 200 => {
                terms.with_parts(set, |terms, part| self.at_the_piece(terms, part))
            }
            _ => set,
        }
    }
}
