//! Parts of a stack, such as its top few. With no gaps, the pieces above a piece are as many as the places above it.

use super::{MOST_CASES, StackRewriter};
use crate::ir::{Fold, Node, Term, Terms, Var};
use crate::lift::{conjuncts, factors};
use machine::program::Arithmetic;
use model::Cell;
use model::board::Bits;

/// How something of a loop's own cell is compared with another number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Relation {
    operation: Arithmetic,
    is_negated: bool,
    is_on_the_left: bool,
}

impl Relation {
    fn holds(self, own: i64, other: i64) -> bool {
        let (a, b) = if self.is_on_the_left { (own, other) } else { (other, own) };
        (self.operation.apply(a, b) == Some(1)) != self.is_negated
    }
}

impl StackRewriter {
    /// Moves into a loop's set each of its conditions that is about where in a stack a piece lies.
    pub(super) fn filter(&mut self, terms: &mut Terms, var: Var, mut over: Term, body: Term) -> Option<Term> {
        let (mut rest, mut is_simpler) = (Term::TRUE, false);
        for written in conjuncts(terms, body) {
            let condition = self.about_own_stack(terms, var, over, written).unwrap_or(written);
            is_simpler |= condition != written;
            let narrowed = comparison(terms, var, condition).and_then(|(relation, own, other)| {
                (self.beside_a_piece(terms, var, over, relation, [own, other]))
                    .or_else(|| self.by_pieces_above(terms, var, over, relation, [own, other]))
            });
            match narrowed {
                Some(narrowed) => (over, is_simpler) = (narrowed, true),
                None => rest = terms.both(rest, condition),
            }
        }
        is_simpler.then(|| terms.fold(Fold::Filter, var, over, rest))
    }

    /// In a loop over one stack, that stack is each member's own. `None` if nothing is gained by saying so.
    fn about_own_stack(&mut self, terms: &mut Terms, var: Var, over: Term, condition: Term) -> Option<Term> {
        let sets = factors(terms, over);
        let is_column = |set: Term| matches!(*terms.node(set), Node::Map(place, table) if table == self.tables.columns && terms.is_single(place));
        let column = sets.into_iter().find(|&set| is_column(set))?;
        let member = terms.var(var);
        let own = terms.columns(member);
        let respelt = terms.replace(condition, column, own);
        let simpler = self.term(terms, respelt);
        (terms.has_loop(condition) && !terms.has_loop(simpler)).then_some(simpler)
    }

    /// As in `stack(piece) where it <= piece`.
    fn beside_a_piece(
        &mut self,
        terms: &mut Terms,
        var: Var,
        over: Term,
        relation: Relation,
        [own, other]: [Term; 2],
    ) -> Option<Term> {
        let cell = terms.var(var);
        let (&Node::Lookup(member, own), &Node::Lookup(piece, other)) = (terms.node(own), terms.node(other)) else {
            return None;
        };
        let (column, sets) = (terms.columns(piece), factors(terms, over));
        if member != cell || !terms.is_single(piece) || !sets.contains(&column) {
            return None;
        }
        let columns = usize::from(self.tables.columns);
        let table = *self.parts.entry((relation, own, other)).or_insert_with(|| {
            let (board, rows) = (terms.board.clone(), terms.set_tables[columns].clone());
            let [own, other] = [own, other].map(|table| terms.number_tables[usize::from(table)].clone());
            terms.set_table(|place| {
                let from = board.bit(place);
                Bits::of(board.width, rows[from].iter().filter(|&bit| relation.holds(own[bit], other[from])))
            })
        });
        let part = terms.map(piece, table);
        Some(sets.into_iter().filter(|&set| set != column).fold(part, |all, set| terms.intersection(all, set)))
    }

    /// As in `stack(cell) where count of (other in stack(it) where other < it) < lifted`.
    fn by_pieces_above(
        &mut self,
        terms: &mut Terms,
        var: Var,
        over: Term,
        relation: Relation,
        [own, limit]: [Term; 2],
    ) -> Option<Term> {
        let (cell, occupied, limits) = (terms.var(var), terms.occupied(), terms.interval(limit));
        let Node::Count(pieces) = *terms.node(own) else { return None };
        let (member, table) = terms.pieces_by_table(pieces)?;
        let is_short = limits.high.checked_sub(limits.low).is_some_and(|more| (0..MOST_CASES).contains(&more));
        let is_of_a_stack = member == cell && self.parts.values().any(|&part| part == table);
        if !is_short || !is_of_a_stack || terms.can_fail(limit) || terms.intersection(over, occupied) != over {
            return None;
        }
        let (board, rows) = (terms.board.clone(), &terms.set_tables[usize::from(table)]);
        let count_above = |place: Cell| {
            let above = |count, other: Cell| (other <= place).then_some(count + 1);
            board.cells_in(rows[board.bit(place)].words()).try_fold(0, above)
        };
        let counts: Vec<i64> = board.cells().map(count_above).collect::<Option<_>>()?;
        let passing = (limits.low..=limits.high).fold(None, |others, case| {
            let places = terms.cells(board.cells().filter(|place| relation.holds(counts[place.index()], case)));
            let is_it = terms.equals(limit, case);
            Some(others.map_or(places, |others| terms.select(is_it, places, others)))
        })?;
        Some(terms.intersection(over, passing))
    }
}

/// Takes apart a comparison of which just one side depends on a variable. That side comes first.
fn comparison(terms: &Terms, var: Var, condition: Term) -> Option<(Relation, Term, Term)> {
    let (is_negated, inner) =
        if let Node::Not(inner) = *terms.node(condition) { (true, inner) } else { (false, condition) };
    let Node::Arithmetic(operation @ (Arithmetic::Less | Arithmetic::Equal), a, b) = *terms.node(inner) else {
        return None;
    };
    let is_on_the_left = terms.depends(a, var);
    let (own, other) = if is_on_the_left { (a, b) } else { (b, a) };
    (!terms.depends(other, var)).then_some((Relation { operation, is_negated, is_on_the_left }, own, other))
}
