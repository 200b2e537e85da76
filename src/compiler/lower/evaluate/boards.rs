//! Names for boards and their cells, where a game has several, or an open table.

use super::Evaluator;
use super::value::Value;
use crate::lower::halt::{Lowering, refuse};
use language::check::tree::NameId;
use model::{BoardInfo, Cell};

/// The least margin of an open table: enough for a leap over a piece that stands at its reach.
const LEAST_MARGIN: i32 = 2;

impl<'a> Evaluator<'a> {
    /// A name that no shared board has is of my board.
    pub(super) fn named_cell(&mut self, name: &str) -> Lowering<Value> {
        let (known, lowercase) = (&self.ground.cell_names, name.to_lowercase());
        let mine = || known.get(&format!("{}_{lowercase}", self.ground.words.name(self.scope.me).to_lowercase()));
        match known.get(&lowercase).or_else(mine) {
            Some(&cell) => Ok(Value::Cell(self.terms.cells([cell]))),
            None => refuse(None, format!("the board has no cell `{name}`")),
        }
    }

    /// The shared ones, and my own.
    fn my_boards(&self) -> impl Iterator<Item = &'a BoardInfo> + use<'a> {
        let me = self.scope.me;
        self.ground.board.parts.iter().filter(move |board| board.owner.is_none_or(|owner| owner.0 == me))
    }

    pub(super) fn board(&mut self, name: NameId) -> Lowering<Value> {
        let name = &self.book.name(name).text;
        match self.my_boards().find(|board| board.name == *name) {
            Some(board) => Ok(Value::Cells(self.terms.cells(board.own_cells()))),
            None => refuse(None, format!("the board `{name}` is not laid out yet")),
        }
    }

    pub(super) fn origin(&mut self) -> Lowering<Value> {
        match self.my_boards().find(|board| board.is_open) {
            Some(table) => Ok(Value::Cell(self.terms.cells([table.middle()]))),
            None => refuse(None, "`origin` is the middle of an open table, and this game has none"),
        }
    }

    pub(super) fn twin(&mut self, cells: &Value, board: &Value) -> Lowering<Value> {
        let (from, on, whole) = (self.cells(cells)?, self.cells(board)?, &*self.ground.board);
        let label = |cell: Cell| (whole.spot(cell).column, whole.spot(cell).row);
        self.work.steps += whole.spots.len().pow(2) / 64;
        let table = self
            .terms
            .set_table(|cell| whole.set(whole.own_cells().filter(|&other| label(other) == label(whole.cell_of(cell)))));
        let twins = self.terms.map(from, table);
        let twins = self.terms.intersection(twins, on);
        Ok(if cells.is_single() { Value::Cell(twins) } else { Value::Cells(twins) })
    }

    /// How far past an open table's reach a move must still be offered: as far as a tile can stretch.
    pub(super) fn margin(&self) -> i64 {
        let forms = self.ground.tiles.iter().flat_map(|tile| &tile.forms);
        let rows = forms.flat_map(|form| &form.parts).map(|part| part.offset.1 + 1).max().unwrap_or(0);
        rows.max(LEAST_MARGIN).into()
    }
}
