//! Lists of cells in an order, for pieces to go along.

use super::Evaluator;
use super::value::Value;
use crate::ir::Term;
use crate::lower::halt::{Lowering, refuse, refuse_with_hint};
use machine::program::Arithmetic;
use model::Cell;
use model::board::Way;

struct Track {
    cells: Vec<Cell>,
    /// Whether its list ended where it began.
    is_ring: bool,
}

impl Evaluator<'_> {
    /// `a1..f1`: the cells that lie on the straight line from one to the other.
    pub(super) fn stretch(&mut self, first: &Value, last: &Value) -> Lowering<Value> {
        let (Some(first), Some(last)) = (self.fixed_cell(first), self.fixed_cell(last)) else {
            return refuse(None, "the ends of a range of cells must be known before the game starts");
        };
        let board = &self.ground.board;
        let offset = |cell| (board.spot(cell).x - board.spot(first).x, board.spot(cell).row - board.spot(first).row);
        let (across, along) = offset(last);
        let is_along = |(x, y): (i32, i32)| x * along == y * across;
        if board.graph.is_none() && !Way::all().filter_map(|way| way.offset(board.grid)).any(is_along) {
            let message = format!("{} and {} are not in one line", board.name(first), board.name(last));
            return refuse_with_hint(None, message, "go round a corner in two stretches, as in `[a1..c1, c1..c3]`");
        }
        let advance = |cell| offset(cell).0 * across + offset(cell).1 * along;
        let is_between = |&cell: &Cell| match first == last {
            true => cell == first,
            false => offset(cell).0 * along == offset(cell).1 * across && (0..=advance(last)).contains(&advance(cell)),
        };
        let mut cells: Vec<Cell> = board.own_cells().filter(is_between).collect();
        if first > last {
            cells.reverse();
        }
        self.work.steps += board.spots.len() / 8;
        Ok(Value::list(cells.into_iter().map(|cell| Value::Cell(self.terms.cells([cell])))))
    }

    fn fixed_cell(&self, value: &Value) -> Option<Cell> {
        let Value::Cell(cell) = value else { return None };
        self.ground.board.cells_in(self.terms.as_bits(*cell)?.words()).next()
    }

    fn track(&mut self, list: &Value) -> Lowering<Track> {
        let (mut cells, mut waiting) = (Vec::new(), vec![list]);
        while let Some(value) = waiting.pop() {
            match (value, self.fixed_cell(value)) {
                (_, Some(cell)) => cells.push(cell),
                (Value::List(items), _) if items.iter().all(|item| item.1 == Term::TRUE) => {
                    waiting.extend(items.iter().rev().map(|item| &item.0));
                }
                _ => {
                    let hint =
                        "list its cells, as in `[a1..f1, f2..a2]`; for another player's, use `as PLAYER { ... }`";
                    return refuse_with_hint(
                        None,
                        "a track is a list of cells that is the same all through the game",
                        hint,
                    );
                }
            }
        }
        // Two stretches may meet at a corner.
        cells.dedup();
        let is_ring = cells.len() > 1 && cells.first() == cells.last();
        cells.truncate(cells.len() - usize::from(is_ring));
        self.work.steps += cells.len().pow(2) / 64;
        match (0..cells.len()).find(|&place| cells[..place].contains(&cells[place])) {
            Some(twice) => refuse(None, format!("this track passes {} twice", self.ground.board.name(cells[twice]))),
            None => Ok(Track { cells, is_ring }),
        }
    }

    /// The cells of a track, in order.
    pub fn cells_along(&mut self, list: &Value) -> Lowering<Vec<Cell>> {
        Ok(self.track(list)?.cells)
    }

    /// So many steps on, or back. Past an end there is no cell.
    pub(super) fn along_track(&mut self, from: &Value, track: &Value, steps: &Value) -> Lowering<Value> {
        let (Track { cells, is_ring }, set, mut steps) = (self.track(track)?, self.cells(from)?, self.number(steps)?);
        let (length, mut range) = (cells.len() as i64, self.terms.interval(steps));
        if is_ring && (range.low <= -length || range.high >= length) {
            let length = self.terms.number(length);
            steps = self.terms.arithmetic(Arithmetic::Modulo, steps, length);
            range = self.terms.interval(steps);
        }
        let mut reached = Term::NO_CELLS;
        for case in range.low.max(1 - length)..=range.high.min(length - 1) {
            let landing =
                |place: i64| cells.get(usize::try_from(if is_ring { place.rem_euclid(length) } else { place }).ok()?);
            let pairs: Vec<_> =
                (0..).zip(&cells).filter_map(|(place, &cell)| Some((cell, *landing(place + case)?))).collect();
            self.work.steps += pairs.len();
            let (is_it, landings) = (self.terms.equals(steps, case), self.terms.related(set, &pairs));
            reached = self.terms.select(is_it, landings, reached);
        }
        Ok(if from.is_single() { Value::Cell(reached) } else { Value::Cells(reached) })
    }

    /// The place of a cell on a track, or of a word in a list, from 1. It is 0 for what is not there.
    pub(super) fn position(&mut self, thing: &Value, list: &Value) -> Lowering<Term> {
        if thing.is_single() {
            let (cells, cell, board) = (self.track(list)?.cells, self.cell(thing)?, &self.ground.board);
            let place_of =
                |cell| cells.iter().position(|&known| known == board.cell_of(cell)).map_or(0, |place| place as i64 + 1);
            let table = self.terms.number_table(place_of);
            return Ok(self.terms.lookup(cell, table));
        }
        let (mut place, mut found) = (Term::ZERO, Term::ZERO);
        for (word, is_there) in self.cases(list)? {
            let word = self.word(word);
            place = self.terms.plus(place, is_there);
            let is_it = self.is_among(thing, &word)?;
            let is_it = self.terms.both(is_there, is_it);
            found = self.terms.select(is_it, place, found);
        }
        Ok(found)
    }
}
