//! A stack has no gaps. So it is at least `n` high just if its `n`th place is occupied, which is one shift from its cell.

use super::{LOOK_DEPTH, StackRewriter};
use crate::ir::{Node, Term, Terms, VarKind};
use machine::program::Arithmetic;
use model::Cell;
use model::board::{Board, Place};

/// Where stacks can be higher, working out every cell's height would cost more than it saves.
const HIGHEST_IN_DIGITS: i64 = 64;

impl StackRewriter {
    pub(super) fn height_against_constant(&self, terms: &mut Terms, term: Term) -> Option<Term> {
        match *terms.node(term) {
            Node::Arithmetic(Arithmetic::Less, a, b) if let Some(least) = terms.as_number(b) => {
                let is_enough = self.is_at_least(terms, a, least)?;
                Some(terms.not(is_enough))
            }
            Node::Arithmetic(Arithmetic::Less, a, b) => self.is_at_least(terms, b, terms.as_number(a)?.checked_add(1)?),
            Node::Arithmetic(Arithmetic::Equal, a, b) => {
                let number = terms.as_number(b)?;
                let is_enough = self.is_at_least(terms, a, number)?;
                let is_more = self.is_at_least(terms, a, number.checked_add(1)?)?;
                let is_no_more = terms.not(is_more);
                Some(terms.both(is_enough, is_no_more))
            }
            _ => None,
        }
    }

    /// A height that a loop asks for is read from those of all the cells, and so can be compared for all at once.
    pub(super) fn height_by_digits(&mut self, terms: &mut Terms, pieces: Term) -> Option<Term> {
        let place = self.place_of_stack(terms, pieces)?;
        let Some(&Place::Beneath { depth, .. }) = terms.board.places.last() else { return None };
        let highest = i64::from(depth) + 1;
        if highest > HIGHEST_IN_DIGITS || !terms.reads(place).iter().any(|var| self.loop_vars.contains(var)) {
            return None;
        }
        if self.height_digits.is_empty() {
            self.find_height_digits(terms, highest);
        }
        let cell = self.cells_of(terms, place);
        Some(self.height_digits.iter().rev().fold(Term::ZERO, |higher, &(digit, _)| {
            let having = terms.var(digit);
            let (doubled, digit) = (terms.plus(higher, higher), terms.meets(cell, having));
            terms.plus(doubled, digit)
        }))
    }

    /// A digit flips at each multiple of its worth that a stack reaches.
    fn find_height_digits(&mut self, terms: &mut Terms, highest: i64) {
        let (occupied, tops) = (terms.occupied(), terms.intern(Node::Cells(self.tops.clone())));
        let mut reaching = vec![terms.intersection(occupied, tops)];
        for height in 2..=highest {
            let upward: Vec<_> = layer(&terms.board, height).into_iter().map(|(cell, place)| (place, cell)).collect();
            reaching.push(terms.related(occupied, &upward));
        }
        for worth in (0..=highest.ilog2()).map(|place| 1 << place) {
            let multiples = reaching.iter().skip(worth - 1).step_by(worth);
            let cells = multiples.fold(Term::NO_CELLS, |odd, &cells| terms.exclusive_union(odd, cells));
            self.height_digits.push((terms.new_var(true, VarKind::Changing), cells));
        }
    }

    pub(super) fn reads_digits(&self, terms: &Terms, term: Term) -> bool {
        self.height_digits.iter().any(|&(var, _)| terms.depends(term, var))
    }

    fn cells_of(&self, terms: &mut Terms, places: Term) -> Term {
        if terms.is_on_top(places, &self.tops, LOOK_DEPTH) { places } else { terms.grounded(places) }
    }

    /// `None` unless the number is the height of a stack, or the lesser of that and a constant.
    fn is_at_least(&self, terms: &mut Terms, number: Term, least: i64) -> Option<Term> {
        match *terms.node(number) {
            Node::Arithmetic(Arithmetic::Min, a, b) => {
                let (most, height) = terms.as_number(a).map(|it| (it, b)).or(terms.as_number(b).map(|it| (it, a)))?;
                self.is_at_least(terms, height, least)
                    .map(|is_enough| if most < least { Term::FALSE } else { is_enough })
            }
            Node::Count(pieces) => self.place_of_stack(terms, pieces).map(|place| self.reaches(terms, place, least)),
            _ => None,
        }
    }

    /// If some pieces are just those of one stack, a place in that.
    pub(super) fn place_of_stack(&self, terms: &Terms, pieces: Term) -> Option<Term> {
        let (place, table) = terms.pieces_by_table(pieces)?;
        (table == self.tables.columns && terms.is_single(place)).then_some(place)
    }

    /// Whether the stack of any of some places is at least so high.
    pub(super) fn reaches(&self, terms: &mut Terms, places: Term, height: i64) -> Term {
        if height <= 0 {
            return Term::TRUE;
        }
        let cells = self.cells_of(terms, places);
        let deepest = if height == 1 { cells } else { terms.related(cells, &layer(&terms.board, height)) };
        let occupied = terms.occupied();
        terms.meets(deepest, occupied)
    }
}

/// Each cell whose stack can be so high, with the place of its lowest piece then.
fn layer(board: &Board, height: i64) -> Vec<(Cell, Cell)> {
    let pair = |place: Cell| match board.places[place.index()] {
        Place::Beneath { cell, depth } if i64::from(depth) + 1 == height => Some((cell, place)),
        _ => None,
    };
    board.cells().filter_map(pair).collect()
}
