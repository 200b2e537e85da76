//! Steps, runs and floods, on a grid or along the lines of a graph.

use super::Terrain;
use crate::ir::Term;
use crate::lower::evaluate::value::{Case, Value};
use crate::lower::ground::Origin;
use crate::lower::halt::Lowering;
use machine::program::Ray;
use model::Cell;
use model::board::Way;

impl Terrain<'_> {
    pub fn ways_where(&mut self, test: &dyn Fn(Way) -> bool) -> Value {
        let ground = self.ground;
        self.calculator()
            .word_list(ground.board.ways().filter(|&way| test(way)).map(|way| ground.words.from(Origin::Way(way))))
    }

    pub fn cells_where(&mut self, test: &dyn Fn(Cell) -> bool) -> Term {
        *self.steps += self.ground.board.spots.len() / 8;
        self.terms.cells(self.ground.board.own_cells().filter(|&cell| test(cell)))
    }

    fn lines_of_graph(&mut self, ways: u8) -> Vec<(Cell, Cell)> {
        let board = &self.ground.board;
        *self.steps += board.spots.len() / 8;
        let from = |cell| Way::among(ways).filter_map(move |way| Some((cell, board.next(cell, way)?)));
        board.own_cells().flat_map(from).collect()
    }

    pub fn one_step(&mut self, set: Term, way: Way) -> Term {
        if self.ground.board.graph.is_none() {
            return self.terms.step(set, way);
        }
        let lines = self.lines_of_graph(way.bit());
        self.terms.related(set, &lines)
    }

    /// The most cells in a line along a way. A graph's lines may come round to where they began.
    fn longest_line(&self, way: Way) -> usize {
        let board = &self.ground.board;
        let length =
            |cell| std::iter::successors(Some(cell), |&cell| board.next(cell, way)).take(board.spots.len()).count();
        let is_start = |&cell: &Cell| board.graph.is_some() || board.next(cell, way.opposite()).is_none();
        board.own_cells().filter(is_start).map(length).max().unwrap_or(0)
    }

    pub fn run(&mut self, from: Term, through: Term, way: Way) -> Term {
        if self.ground.board.graph.is_none() {
            return self.terms.ray(Ray::Run, from, through, way.bit());
        }
        let (mut front, mut all) = (from, Term::NO_CELLS);
        for _ in 1..self.longest_line(way) {
            let next = self.one_step(front, way);
            front = self.terms.intersection(next, through);
            all = self.terms.union(all, front);
        }
        all
    }

    /// The members of a set that lie in an unbroken straight line of so many.
    pub fn in_lines(&mut self, set: Term, length: Term) -> Term {
        let (lengths, mut all) = (self.terms.interval(length), Term::NO_CELLS);
        for way in self.ground.board.ways().filter(|way| way.0 < 4) {
            let (mut ends, longest) = (set, self.longest_line(way) as i64);
            for case in 1..=lengths.high.clamp(1, longest) {
                if case >= lengths.low {
                    let (lined, case) = (self.trailing(ends, way, case), self.terms.number(case));
                    let is_enough = self.calculator().at_most(length, case);
                    let lined = self.terms.select(is_enough, lined, Term::NO_CELLS);
                    all = self.terms.union(all, lined);
                }
                let further = self.one_step(ends, way);
                ends = self.terms.intersection(further, set);
            }
        }
        all
    }

    /// The lines of this length that end at some cells.
    fn trailing(&mut self, ends: Term, way: Way, length: i64) -> Term {
        *self.steps += length as usize;
        (1..length).fold(ends, |lined, _| {
            let behind = self.one_step(lined, way.opposite());
            self.terms.union(ends, behind)
        })
    }

    pub fn flood_along(&mut self, from: Term, through: Term, ways: u8) -> Term {
        if self.ground.board.graph.is_none() {
            return self.terms.flood(from, through, ways);
        }
        let lines = self.lines_of_graph(ways);
        let table = self.terms.relation_table(&lines);
        self.terms.spread(from, through, table)
    }

    /// A flood's ways are part of its instruction, so there is one for each way that the cases can fall.
    pub fn flood_by_cases(&mut self, from: Term, through: Term, ways: u8, cases: &[Case<Way>]) -> Term {
        let [(way, is_there), rest @ ..] = cases else { return self.flood_along(from, through, ways) };
        let with = self.flood_by_cases(from, through, ways | way.bit(), rest);
        if *is_there == Term::TRUE {
            return with;
        }
        let without = self.flood_by_cases(from, through, ways, rest);
        self.terms.select(*is_there, with, without)
    }

    /// The union of a set for each of some ways.
    pub fn along(&mut self, ways: &Value, set: impl Fn(&mut Self, Way) -> Term) -> Lowering<Term> {
        let mut all = Term::NO_CELLS;
        for (way, is_there) in self.calculator().way_cases(ways)? {
            let set = set(self, way);
            let set = self.terms.select(is_there, set, Term::NO_CELLS);
            all = self.terms.union(all, set);
        }
        Ok(all)
    }
}
