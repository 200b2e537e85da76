//! A tile that covers several cells is put down, moved and taken off whole.

use crate::{Fault, Game, Position, State};
use model::tiles::{Form, Pose, TilePart};
use model::{Cell, PieceInfo, Word};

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
            _ => return Ok(None),
        };
        let Some(held) = held else { return Ok(None) };
        let form = held.kind.and_then(|kind| info.tile(kind)?.form(held.pose.turn));
        let Some(form) = form.filter(|form| form.parts.len() > 1) else { return Ok(None) };

        // The part that is held goes on the cell that is named.
        let (x, y) = form.parts.get(usize::from(held.pose.part)).map_or((0, 0), |part| part.offset);
        let shifted = |part: &TilePart| TilePart { offset: (part.offset.0 - x, part.offset.1 - y), ..part.clone() };
        let form = Form { turn: form.turn, parts: form.parts.iter().map(shifted).collect() };
        let under = |cell: Cell| info.cells_under(&form, cell).ok_or_else(|| Fault::new("it would lie off the board"));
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
}
