//! Sets that are a few fixed steps from a cell: a tile's outline, a ship's hull, the two links of a wall.

use super::at_cell::AtCell;
use crate::ir::{Node, Term, Terms, Var};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// With more rotations than this, a look-up for each cell is as quick.
const MOST_ROTATIONS: usize = 12;
const MOST_CELLS: usize = 512;
/// Fewer cells than this are no shape, but a step or a jump.
const FEWEST_CELLS: usize = 3;

/// A term with each set that depends on the cell alone written as shifts of it, where few will do.
pub fn with_shifts(terms: &mut Terms, var: Var, term: Term, done: &mut FxHashMap<Term, Term>) -> Term {
    let is_shifts = |terms: &Terms| {
        let is_step = |&part: &Term| match *terms.node(part) {
            Node::Shift(cell, ..) => *terms.node(cell) == Node::Var(var),
            ref node => *node == Node::Var(var),
        };
        alternatives(terms, term, &[]).iter().all(is_step)
    };
    if !terms.depends(term, var) || terms.board.spots.len() > MOST_CELLS || is_shifts(terms) {
        return term;
    } else if let Some(&new) = done.get(&term) {
        return new;
    }
    let shifts = (terms.is_set(term) && terms.reads(term) == [var]).then(|| as_shifts(terms, var, term)).flatten();
    let new = shifts.unwrap_or_else(|| terms.with_parts(term, |terms, part| with_shifts(terms, var, part, done)));
    done.insert(term, new);
    new
}

fn as_shifts(terms: &mut Terms, var: Var, set: Term) -> Option<Term> {
    let (board, bits, mut landings) = (terms.board.clone(), usize::from(terms.bit_count()), BTreeMap::new());
    for cell in board.cells() {
        for landing in board.cells_in(AtCell { terms, var, cell }.set(set)?.words()) {
            let amount = (board.bit(landing) + bits - board.bit(cell)) % bits;
            landings.entry(amount as u16).or_insert_with(Vec::new).push(landing);
        }
        (landings.len() <= MOST_ROTATIONS).then_some(())?;
    }
    let cell = terms.var(var);
    Some(landings.into_iter().fold(Term::NO_CELLS, |all, (amount, landings)| {
        let mask = terms.cells(landings);
        let shifted = terms.shift(cell, amount, mask);
        terms.union(all, shifted)
    }))
}

/// The sets whose union this is. Those that are `kept_whole` are not taken apart.
fn alternatives(terms: &Terms, set: Term, kept_whole: &[Term]) -> Vec<Term> {
    let (mut found, mut waiting) = (Vec::new(), vec![set]);
    while let Some(next) = waiting.pop() {
        match *terms.node(next) {
            Node::Union(a, b) if found.len() + waiting.len() < 64 && !kept_whole.contains(&next) => {
                waiting.extend([b, a]);
            }
            _ => found.push(next),
        }
    }
    found
}

/// For a union of shifts of one set that is itself a union: that set, and each rotation with its mask.
pub fn steps_from_one_shape(terms: &Terms, set: Term) -> Option<(Term, Vec<(u16, Term)>)> {
    let parts = alternatives(terms, set, &[]);
    let Node::Shift(shape, ..) = *terms.node(parts[0]) else { return None };
    let step = |part: Term| match *terms.node(part) {
        Node::Shift(inner, amount, mask) if inner == shape => Some((amount, mask)),
        _ => None,
    };
    matches!(terms.node(shape), Node::Union(..)).then_some(())?;
    Some((shape, parts.into_iter().map(step).collect::<Option<_>>()?))
}

/// The cells at which a shape fits, in a form whose parts are the same for every shape.
///
/// All that bars one cell of the shape is joined before it is shifted, and the edges of the board are left to one mask.
pub fn as_footprint(terms: &mut Terms, factors: &[Term]) -> Option<Term> {
    let (mut on_board, mut holes, mut others) = (Term::ALL_CELLS, Vec::new(), Vec::new());
    for &factor in factors {
        match *terms.node(factor) {
            Node::Cells(_) => on_board = terms.intersection(on_board, factor),
            Node::Shift(room, amount, mask) => {
                let barred = terms.complement(room);
                holes.push(terms.shift(barred, amount, mask));
                on_board = terms.intersection(on_board, mask);
            }
            Node::Difference(Term::ALL_CELLS, hole) => holes.push(hole),
            _ => others.push(factor),
        }
    }
    let mut barred = BTreeMap::new();
    for (amount, set) in by_rotation(terms, &holes, on_board) {
        barred.entry(amount).or_insert_with(Vec::new).push(set);
    }
    if barred.len() < FEWEST_CELLS || barred.values().map(Vec::len).sum::<usize>() == FEWEST_CELLS {
        return None;
    }
    let barred = barred.into_iter().fold(Term::NO_CELLS, |all, (amount, mut sets)| {
        sets.sort_unstable();
        sets.dedup();
        let set = sets.into_iter().fold(Term::NO_CELLS, |all, set| terms.union(all, set));
        let shifted = terms.shift(set, amount, Term::ALL_CELLS);
        terms.union(all, shifted)
    });
    let wanted = others.into_iter().fold(on_board, |all, set| {
        let mut parts = by_rotation(terms, &[set], on_board);
        parts.sort_unstable();
        let any = parts.into_iter().fold(Term::NO_CELLS, |any, (amount, set)| {
            let shifted = terms.shift(set, amount, Term::ALL_CELLS);
            terms.union(any, shifted)
        });
        terms.intersection(all, any)
    });
    Some(terms.difference(wanted, barred))
}

/// Rotations of sets whose union is that of some others, as far as the cells `within` go.
fn by_rotation(terms: &Terms, sets: &[Term], within: Term) -> Vec<(u16, Term)> {
    let inner = |part: Term| if let Node::Shift(inner, ..) = *terms.node(part) { Some(inner) } else { None };
    let shifted: Vec<Term> = sets.iter().flat_map(|&set| alternatives(terms, set, &[])).filter_map(inner).collect();
    let parts: Vec<Term> = sets.iter().flat_map(|&set| alternatives(terms, set, &shifted)).collect();
    let unmasked = |part: Term| match *terms.node(part) {
        Node::Shift(set, amount, mask) if terms.is_within(within, mask) => (amount, set),
        _ => (0, part),
    };
    parts.into_iter().map(unmasked).collect()
}
