//! Answers a question about one cell for all cells at once.

mod at_cell;
mod conditions;
mod digits;
mod shapes;
mod tables;
pub mod words;

pub use conditions::{conjuncts, factors, footprint, intersect_all, lift, rotation_of};
pub use tables::{tabulate, tabulate_shifts};

use crate::ir::{Fold, Node, Term, Terms, Var};
use rustc_hash::FxHashMap;

/// A loop over cells. If each round's answer is fixed by the board alone, it is worked out now.
pub fn over_cells(terms: &mut Terms, fold: Fold, var: Var, over: Term, body: Term) -> Term {
    if terms.reads(body).iter().any(|&read| read != var) {
        return terms.fold(fold, var, over, body);
    }
    let body = all_loops(terms, body, &mut FxHashMap::default());
    let whole = terms.fold(fold, var, over, body);
    outer_loop(terms, whole)
}

fn all_loops(terms: &mut Terms, term: Term, done: &mut FxHashMap<Term, Term>) -> Term {
    if !terms.has_loop(term) {
        return term;
    }
    if let Some(&new) = done.get(&term) {
        return new;
    }
    let rebuilt = terms.with_parts(term, |terms, part| all_loops(terms, part, done));
    let new = outer_loop(terms, rebuilt);
    done.insert(term, new);
    new
}

/// If a term is a loop over cells, as much of it as can be is done on whole sets.
pub fn outer_loop(terms: &mut Terms, term: Term) -> Term {
    match *terms.node(term) {
        Node::Fold { fold: Fold::Filter, var, over, body } => conditions::filter(terms, var, over, body),
        Node::Fold { fold: Fold::Union, var, over, body } => conditions::union_over(terms, var, over, body),
        Node::Fold { fold: Fold::Sum, var, over, body } => digits::sum_over(terms, var, over, body),
        _ => term,
    }
}
