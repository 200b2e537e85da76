//! Tracks: lists of cells in order.

use super::Terrain;
use crate::ir::Term;
use crate::lower::evaluate::value::Value;
use crate::lower::halt::{Lowering, refuse, refuse_with_hint};
use model::Cell;
use model::board::Way;

pub struct Track {
    pub cells: Vec<Cell>,
    /// Whether its list ended where it began.
    pub is_ring: bool,
}

impl Terrain<'_> {
    /// `a1..f1`: the cells that lie on the straight line from one to the other.
    pub fn stretch(&mut self, first: &Value, last: &Value) -> Lowering<Value> {
        let (Some(first), Some(last)) = (self.fixed_cell(first), self.fixed_cell(last)) else {
            return refuse(None, "the ends of a range of cells must be known before the game starts");
        };
        let board = &self.ground.board;
        let offset = |cell| (board.spot(cell).x - board.spot(first).x, board.spot(cell).row - board.spot(first).row);
        let (across, along) = offset(last);
        let is_along = |(x, y): (i32, i32)| x * along == y * across;
        let is_straight = board.graph.is_some() || Way::all().filter_map(|way| way.offset(board.grid)).any(is_along);
        if !is_straight || board.part_of(first) != board.part_of(last) {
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
        *self.steps += board.spots.len() / 8;
        Ok(Value::list(cells.into_iter().map(|cell| Value::Cell(self.terms.cells([cell])))))
    }

    fn fixed_cell(&self, value: &Value) -> Option<Cell> {
        let Value::Cell(cell) = value else { return None };
        self.ground.board.cells_in(self.terms.as_bits(*cell)?.words()).next()
    }

    pub fn track(&mut self, list: &Value) -> Lowering<Track> {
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
        *self.steps += cells.len().pow(2) / 64;
        match (0..cells.len()).find(|&place| cells[..place].contains(&cells[place])) {
            Some(twice) => refuse(None, format!("this track passes {} twice", self.ground.board.name(cells[twice]))),
            None => Ok(Track { cells, is_ring }),
        }
    }

    /// The cells of a track, in order.
    pub fn cells_along(&mut self, list: &Value) -> Lowering<Vec<Cell>> {
        Ok(self.track(list)?.cells)
    }
}
