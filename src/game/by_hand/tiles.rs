//! A tile that covers several cells is put down, moved, turned and taken off whole.

use crate::{Fault, Game, Position, State};
use model::ordering::Arrange;
use model::tiles::{Form, Pose, TilePart};
use model::{Cell, Grid, PieceInfo, Word};

/// Cells and pieces are as in a position.
pub(super) struct TileMove {
    lifted: Vec<String>,
    laid: Vec<(String, String)>,
}

impl TileMove {
    pub fn apply_to(self, position: &mut Position) -> Result<(), Fault> {
        position.pieces.retain(|cell, _| !self.lifted.contains(cell));
        for (cell, piece) in self.laid {
            if position.pieces.insert(cell, piece).is_some() {
                return Err(Fault::new("something is in the way"));
            }
        }
        Ok(())
    }
}

impl Game {
    /// `None` for a move of anything else.
    pub(super) fn tile_moved(&self, state: &State, words: &[&str]) -> Result<Option<TileMove>, Fault> {
        let (info, program) = (self.info(), &self.0.program);
        let on = |cell: Cell| program.schema.piece(&state.words, &program.board, cell);
        let new = |owner: &str, kind: &str, cell: &str| {
            let kind = info.words.iter().position(|word| word == kind).map(|index| Word(index as u16));
            let (cell, owner) = (info.cell_named(cell)?, info.player_named(owner)?);
            Some(PieceInfo { cell, owner, kind, tags: Vec::new(), pose: Pose::default() })
        };
        let (held, is_lifted, to) = match *words {
            ["move", from, to] => (info.cell_named(from).and_then(on), true, info.cell_named(to)),
            ["remove", from] => (info.cell_named(from).and_then(on), true, None),
            ["put", owner, kind, to] => (new(owner, kind, to), false, info.cell_named(to)),
            [verb @ ("spin" | "flip"), cell] => {
                let held = info.cell_named(cell).and_then(on);
                let turned = held.and_then(|held| self.tile_turned(&held, verb == "flip", &on));
                return turned.unwrap_or_else(|| Err(Fault::new(format!("there is no tile on {cell}")))).map(Some);
            }
            _ => return Ok(None),
        };
        let Some(held) = held else { return Ok(None) };
        let form = held.kind.and_then(|kind| info.tile(kind)?.form(held.pose.turn));
        let Some(form) = form.filter(|form| form.parts.len() > 1) else { return Ok(None) };

        // The part that is held goes on the cell that is named.
        let form = from_part(form, held.pose.part.into());
        let under = |cell: Cell| info.cells_under(&form, cell).ok_or_else(off_the_board);
        let old = if is_lifted { under(held.cell)? } else { Vec::new() };
        let mut moved =
            TileMove { lifted: old.iter().map(|&cell| info.cell(cell).to_owned()).collect(), laid: Vec::new() };
        for (part, cell) in to.map_or(Ok(Vec::new()), under)?.into_iter().enumerate() {
            let fresh = || PieceInfo { pose: Pose { turn: held.pose.turn, part: part as u8 }, ..held.clone() };
            let piece = old.get(part).and_then(|&cell| on(cell)).unwrap_or_else(fresh);
            moved.laid.push((info.cell(cell).to_owned(), self.piece_text(&piece)));
        }
        Ok(Some(moved))
    }

    /// One step clockwise, or over from left to right, about the part that is held. `None` for what is no tile.
    fn tile_turned(
        &self,
        held: &PieceInfo,
        is_flipped: bool,
        on: &dyn Fn(Cell) -> Option<PieceInfo>,
    ) -> Option<Result<TileMove, Fault>> {
        let (info, round) = (self.info(), self.info().grid.turns());
        let (tile, side, steps) = (info.tile(held.kind?)?, held.pose.turn / round, held.pose.turn % round);
        let turn =
            if is_flipped { (1 - side) * round + (round - steps) % round } else { side * round + (steps + 1) % round };
        let (old, new) = (from_part(tile.form(held.pose.turn)?, held.pose.part.into()), tile.form(turn)?);
        let lifted = info.cells_under(&old, held.cell)?;
        let image = |(x, y): (i32, i32)| match info.grid {
            _ if is_flipped => (-x, y),
            Grid::Square => (y, -x),
            Grid::Hex => ((x + 3 * y) / 2, (y - x) / 2),
        };
        // A form's parts go row by row.
        let mut parts: Vec<((i32, i32), Cell)> =
            old.parts.iter().map(|part| image(part.offset)).zip(lifted.clone()).collect();
        parts.arrange_by_key(|&((x, y), _)| (y, x));
        let pivot = parts.iter().position(|&(_, cell)| cell == held.cell)?;
        let Some(cells) = info.cells_under(&from_part(new, pivot), held.cell) else {
            return Some(Err(off_the_board()));
        };
        let lay = |(part, (cell, (_, from))): (u8, (Cell, (_, Cell)))| {
            let piece = PieceInfo { pose: Pose { turn: new.turn, part }, ..on(from).unwrap_or_else(|| held.clone()) };
            (info.cell(cell).to_owned(), self.piece_text(&piece))
        };
        let laid = (0..).zip(cells.into_iter().zip(parts)).map(lay).collect();
        Some(Ok(TileMove { lifted: lifted.iter().map(|&cell| info.cell(cell).to_owned()).collect(), laid }))
    }
}

/// The same form, with its offsets from one of its parts.
fn from_part(form: &Form, part: usize) -> Form {
    let (x, y) = form.parts.get(part).map_or((0, 0), |part| part.offset);
    let shifted = |part: &TilePart| TilePart { offset: (part.offset.0 - x, part.offset.1 - y), ..part.clone() };
    Form { turn: form.turn, parts: form.parts.iter().map(shifted).collect() }
}

fn off_the_board() -> Fault {
    Fault::new("it would lie off the board")
}
