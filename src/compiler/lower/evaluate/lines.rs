//! Steps, runs, lines and floods. On a grid each is an instruction; on a graph they are made of its lines.

use super::Evaluator;
use super::value::{Case, Value};
use crate::ir::{Node, Term};
use crate::lower::halt::Lowering;
use language::check::Sort;
use machine::program::Ray;
use model::Cell;
use model::board::Way;

impl Evaluator<'_> {
    fn lines_of_graph(&mut self, ways: u8) -> Vec<(Cell, Cell)> {
        let board = &self.ground.board;
        self.work.steps += board.spots.len() / 8;
        let from = |cell| Way::among(ways).filter_map(move |way| Some((cell, board.next(cell, way)?)));
        board.own_cells().flat_map(from).collect()
    }

    pub(super) fn one_step(&mut self, set: Term, way: Way) -> Term {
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

    pub(super) fn run(&mut self, from: Term, through: Term, way: Way) -> Term {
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
    pub(super) fn in_lines(&mut self, set: Term, length: Term) -> Term {
        let (lengths, mut all) = (self.terms.interval(length), Term::NO_CELLS);
        for way in self.ground.board.ways().filter(|way| way.0 < 4) {
            let (mut ends, longest) = (set, self.longest_line(way) as i64);
            for case in 1..=lengths.high.clamp(1, longest) {
                if case >= lengths.low {
                    let (lined, case) = (self.trailing(ends, way, case), self.terms.number(case));
                    let is_enough = self.at_most(length, case);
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
        self.work.steps += length as usize;
        (1..length).fold(ends, |lined, _| {
            let behind = self.one_step(lined, way.opposite());
            self.terms.union(ends, behind)
        })
    }

    pub(super) fn has_line(&mut self, cells: &Value, length: &Value) -> Lowering<Term> {
        let (board, set, length) = (&*self.ground.board, self.cells(cells)?, self.number(length)?);
        if board.graph.is_some() {
            let lined = self.in_lines(set, length);
            return Ok(self.terms.any(lined));
        }
        let extent = |cell| board.spot(cell).row.max(board.spot(cell).column);
        let too_long = i64::from(board.cells().map(extent).max().unwrap_or(0)) + 1;
        let lengths = self.terms.interval(length);
        let [least, most] = [lengths.low, lengths.high].map(|length| length.clamp(1, too_long));
        let mut found = None;
        for case in (least..=most).rev() {
            let line = if case == 1 { self.terms.any(set) } else { self.terms.intern(Node::Lines(set, case as u16)) };
            let case = self.terms.number(case);
            let is_it = self.at_most(length, case);
            found = Some(found.map_or(line, |longer| self.terms.select_truth(is_it, line, longer)));
        }
        Ok(found.unwrap_or(Term::FALSE))
    }

    pub(super) fn flood(&mut self, args: &[Value]) -> Lowering<Value> {
        let (from, (through, is_pieces)) = (self.cells(&args[0])?, self.set(&args[1])?);
        if let Some(links) = args.get(2).filter(|along| !along.is_words() || self.sort_of(along) == Some(Sort::Mark)) {
            let ((links, _), touches) = (self.set(links)?, self.touches()?);
            let (table, all_links) = (self.terms.relation_table(&touches), self.links());
            let links = self.terms.intersection(links, all_links);
            let open = self.terms.union(through, links);
            let reached = self.terms.spread(from, open, table);
            return Ok(Value::set(self.terms.intersection(reached, through), is_pieces));
        }
        let every_way = self.ways_where(&|_| true);
        let ways = args.get(2).unwrap_or(&every_way);
        let cases = self.way_cases(ways)?;
        let flooded = match ways {
            Value::Word(_) => self.along(ways, |this, way| this.flood_along(from, through, way.bit()))?,
            _ => self.flood_by_cases(from, through, 0, &cases),
        };
        Ok(Value::set(flooded, is_pieces))
    }

    fn flood_along(&mut self, from: Term, through: Term, ways: u8) -> Term {
        if self.ground.board.graph.is_none() {
            return self.terms.flood(from, through, ways);
        }
        let lines = self.lines_of_graph(ways);
        let table = self.terms.relation_table(&lines);
        self.terms.spread(from, through, table)
    }

    /// A flood's ways are part of its instruction, so there is one for each way that the cases can fall.
    fn flood_by_cases(&mut self, from: Term, through: Term, ways: u8, cases: &[Case<Way>]) -> Term {
        let [(way, is_there), rest @ ..] = cases else { return self.flood_along(from, through, ways) };
        let with = self.flood_by_cases(from, through, ways | way.bit(), rest);
        if *is_there == Term::TRUE {
            return with;
        }
        let without = self.flood_by_cases(from, through, ways, rest);
        self.terms.select(*is_there, with, without)
    }

    /// The union of a set for each of some ways.
    pub(super) fn along(&mut self, ways: &Value, set: impl Fn(&mut Self, Way) -> Term) -> Lowering<Term> {
        let mut all = Term::NO_CELLS;
        for (way, is_there) in self.way_cases(ways)? {
            let set = set(self, way);
            let set = self.terms.select(is_there, set, Term::NO_CELLS);
            all = self.terms.union(all, set);
        }
        Ok(all)
    }
}
