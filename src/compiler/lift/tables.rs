//! Answers questions of geometry for every cell at load time, so that play only looks them up.

use super::at_cell::AtCell;
use crate::ir::{Node, Term, Terms, Var};
use model::board::Bits;

/// Cheaper work is no slower than a look-up, and dearer work takes too long to do for every cell.
const WORTH_A_TABLE: std::ops::Range<u32> = 3..200;
/// Tables take time and room by the square of the board.
const MOST_CELLS: usize = 400;
const FEWEST_SHIFTS: usize = 3;
const MOST_TABLES: usize = 256;

/// A set that depends on one of these picked cells and on nothing else, as a look-up.
pub fn tabulate(terms: &mut Terms, set: Term, picked: &[Var]) -> Term {
    let &[var] = terms.reads(set) else { return set };
    if !picked.contains(&var) || !WORTH_A_TABLE.contains(&terms.cost(set)) || !has_room(terms) {
        return set;
    }
    let (cell, cells) = (terms.var(var), terms.board.cells());
    if !terms.tabulated.contains_key(&set) {
        let rows: Option<Vec<_>> = cells.map(|cell| AtCell { terms, var, cell }.set(set)).collect();
        let table = rows.map(|rows| terms.set_table(|cell| rows[cell.index()].clone()));
        terms.tabulated.insert(set, table);
    }
    terms.tabulated[&set].map_or(set, |table| terms.map(cell, table))
}

/// The cells for `var` at which a comparison with another cell holds, as in `rank of to >= rank of piece`.
pub fn compare_cells(terms: &mut Terms, var: Var, sides: [Term; 2], holds: impl Fn(i64, i64) -> bool) -> Option<Term> {
    let (cell, board) = (terms.var(var), terms.board.clone());
    let (&Node::Lookup(left, left_table), &Node::Lookup(right, right_table)) =
        (terms.node(sides[0]), terms.node(sides[1]))
    else {
        return None;
    };
    let is_left = left == cell;
    let (other, own_table, other_table) =
        if is_left { (right, left_table, right_table) } else { (left, right_table, left_table) };
    if !(is_left || right == cell) || terms.depends(other, var) || !has_room(terms) {
        return None;
    }
    let [own, others] = [own_table, other_table].map(|table| terms.number_tables[usize::from(table)].clone());
    let passing = |theirs: i64| {
        let passes = |ours: i64| if is_left { holds(ours, theirs) } else { holds(theirs, ours) };
        board.set(board.cells().filter(|&cell| passes(own[board.bit(cell)])))
    };
    let table = terms.set_table(|cell| passing(others[board.bit(cell)]));
    let (is_a_cell, for_cell, for_none) =
        (terms.any(other), terms.map(other, table), terms.intern(Node::Cells(passing(0))));
    Some(terms.select(is_a_cell, for_cell, for_none))
}

/// The cells for `var` at which a comparison of a constant with its distance from another cell holds.
pub fn compare_distance(
    terms: &mut Terms,
    var: Var,
    sides: [Term; 2],
    holds: impl Fn(i64, i64) -> bool,
) -> Option<Term> {
    let (is_left, cell, board) = (terms.is_constant(sides[1]), terms.var(var), terms.board.clone());
    let (distance, limit) = (sides[usize::from(!is_left)], terms.as_number(sides[usize::from(is_left)])?);
    let Node::Distance(a, b) = *terms.node(distance) else { return None };
    let other = if a == cell { b } else { a };
    if (a != cell && b != cell) || terms.depends(other, var) || !has_room(terms) {
        return None;
    }
    let passes = |distance| if is_left { holds(distance, limit) } else { holds(limit, distance) };
    let table = terms.set_table(|from| board.set(board.cells().filter(|&to| passes(board.distance(from, to)))));
    let (is_a_cell, for_cell) = (terms.any(other), terms.map(other, table));
    Some(if passes(0) { terms.select(is_a_cell, for_cell, Term::ALL_CELLS) } else { for_cell })
}

/// A union of several shifts of one cell, such as a knight's leaps, as a look-up.
pub fn tabulate_shifts(terms: &mut Terms, set: Term) -> Option<Term> {
    if !has_room(terms) || terms.board.width > 2 || terms.cost(set) >= WORTH_A_TABLE.end {
        return None;
    }
    let (mut waiting, mut leaves, mut shifts) = (vec![set], Vec::new(), 0);
    while let Some(next) = waiting.pop() {
        match *terms.node(next) {
            Node::Union(a, b) => waiting.extend([a, b]),
            Node::Shift(inner, ..) => {
                waiting.push(inner);
                shifts += 1;
            }
            _ => leaves.push(next),
        }
    }
    let cell = leaves[0];
    if shifts < FEWEST_SHIFTS || leaves.iter().any(|&leaf| leaf != cell) || !terms.is_single(cell) {
        return None;
    }
    let board = terms.board.clone();
    let rows: Vec<Bits> = board.cells().map(|at| shifts_from(terms, set, &board.set([at]))).collect();
    let table = terms.set_table(|at| rows[at.index()].clone());
    Some(terms.map(cell, table))
}

/// What a union of shifts of one set comes to, where that set is `at`.
fn shifts_from(terms: &Terms, set: Term, at: &Bits) -> Bits {
    match *terms.node(set) {
        Node::Union(a, b) => shifts_from(terms, a, at).zip(&shifts_from(terms, b, at), |a, b| a | b),
        Node::Shift(inner, amount, mask) => {
            let mask = terms.as_bits(mask).expect("a shift's mask is constant");
            shifts_from(terms, inner, at).rotate(amount).zip(mask, |cells, mask| cells & mask)
        }
        _ => at.clone(),
    }
}

fn has_room(terms: &Terms) -> bool {
    terms.board.spots.len() <= MOST_CELLS && terms.set_tables.len() < MOST_TABLES
}
