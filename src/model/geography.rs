//! What a game's description says of its boards, and of the tiles that lie on them.

use super::board::{Grid, Place};
use super::tiles::{Form, Placement, Tile, TilePart};
use super::{Arg, BoardInfo, Cell, Decision, Info, NameKind, PieceInfo, Word};

impl Info {
    /// The board that a cell, a link or a place in a stack belongs to.
    pub fn board_of(&self, place: Cell) -> &BoardInfo {
        let cell = self.cell_of(place);
        &self.boards[self.boards.partition_point(|board| board.cells.end <= cell.0)]
    }

    fn cell_of(&self, place: Cell) -> Cell {
        match self.cells[place.index()].place {
            Place::Cell => place,
            Place::Link { cell, .. } | Place::Beneath { cell, .. } => cell,
        }
    }

    /// A cell's name on its own board: `b4` for `blue_b4`.
    pub fn label(&self, cell: Cell) -> &str {
        &self.cells[cell.index()].name[self.board_of(cell).prefix.len()..]
    }

    /// Whether a name, with no board in front, is this cell's.
    #[doc(hidden)]
    pub fn has_label(&self, cell: Cell, label: &str) -> bool {
        let alias = self.cells[cell.index()].alias.as_ref();
        self.label(cell) == label || alias.is_some_and(|alias| alias[self.board_of(cell).prefix.len()..] == *label)
    }

    /// The cells, on whichever board, that have a label.
    #[doc(hidden)]
    pub fn cells_labelled(&self, label: &str) -> impl Iterator<Item = Cell> {
        (0..self.cells.len() as u16).map(Cell).filter(move |&cell| self.has_label(cell, label))
    }

    /// Why a name is no cell's.
    #[doc(hidden)]
    pub fn no_such_cell(&self, name: &str) -> String {
        match self.cells_labelled(&name.to_lowercase()).next() {
            Some(cell) => format!("`{name}` does not say which board it is on; write as in `{}`", self.cell(cell)),
            None => format!("the board has no cell `{name}`"),
        }
    }

    /// The cells to draw, given the places that hold something. Of an open table, those are the box around what lies
    /// on it, and one cell more each way.
    pub fn cells_in_use(&self, used: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
        let used: Vec<Cell> = used.into_iter().map(|place| self.cell_of(place)).collect();
        let at = |cell: Cell| (self.cells[cell.index()].x, self.cells[cell.index()].y);
        let across = if self.grid == Grid::Hex { 2 } else { 1 };
        let of_board = |board: &BoardInfo| {
            let mut spots: Vec<_> = used.iter().filter(|it| board.cells.contains(&it.0)).map(|&it| at(it)).collect();
            if spots.is_empty() {
                spots.push(at(board.middle()));
            }
            let low = spots.iter().fold(spots[0], |low, spot| (low.0.min(spot.0), low.1.min(spot.1)));
            let high = spots.iter().fold(spots[0], |high, spot| (high.0.max(spot.0), high.1.max(spot.1)));
            let is_near =
                move |(x, y)| (low.0 - across..=high.0 + across).contains(&x) && (low.1 - 1..=high.1 + 1).contains(&y);
            let is_open = board.is_open;
            board.own_cells().filter(move |&cell| !is_open || is_near(at(cell)))
        };
        self.boards.iter().flat_map(of_board).collect()
    }

    pub fn tile(&self, word: Word) -> Option<&Tile> {
        self.equipment.tiles.iter().find(|tile| tile.word == word)
    }

    /// What a piece shows, if it is part of a tile.
    pub fn part_of(&self, piece: &PieceInfo) -> Option<&TilePart> {
        self.tile(piece.kind?)?.form(piece.pose.turn)?.parts.get(usize::from(piece.pose.part))
    }

    /// The tile, turn and cells of a decision that chooses a spot for a tile. It may have been refused.
    pub fn placement(&self, decision: &Decision) -> Option<Placement> {
        let chosen = self.moves.get(decision.action.index())?.placing?.map(|place| decision.args().get(place).copied());
        let [Some(Arg::Word(tile)), Some(Arg::Number(turn)), Some(Arg::Cell(first))] = chosen else { return None };
        let form = self.tile(tile)?.form(u8::try_from(turn).ok()?)?;
        Some(Placement { tile, turn: form.turn, cells: self.cells_under(form, first)? })
    }

    /// `None` if some of it would lie off the board.
    pub fn cells_under(&self, form: &Form, first: Cell) -> Option<Vec<Cell>> {
        let (board, from) = (&self.board_of(first).cells, &self.cells[first.index()]);
        let cells = &self.cells[usize::from(board.start)..usize::from(board.end)];
        let under = |&TilePart { offset: (x, y), .. }: &TilePart| {
            let found = cells.binary_search_by_key(&(from.y + y, from.x + x), |cell| (cell.y, cell.x));
            found.ok().map(|place| Cell(board.start + place as u16))
        };
        form.parts.iter().map(under).collect()
    }

    /// All that a piece can be: the declared kinds, and then the cards that have a shape.
    #[doc(hidden)]
    pub fn kinds(&self) -> Vec<&str> {
        let declared = self.names.iter().filter(|name| name.kind == NameKind::Kind);
        let mut kinds: Vec<&str> = declared.map(|name| name.name.as_str()).collect();
        let tiles = self.equipment.tiles.iter().map(|tile| self.word(tile.word));
        let cards: Vec<&str> = tiles.filter(|tile| !kinds.contains(tile)).collect();
        kinds.extend(cards);
        kinds
    }
}
