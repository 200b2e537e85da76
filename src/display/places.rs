//! What lies on the places that are not cells: in stacks, and on links.

use game::View;
use model::board::Place;
use model::equipment::BoardStyle;
use model::ordering::Arrange;
use model::{Cell, Info, PieceInfo};
use std::collections::BTreeMap;

/// The cell that a place in a stack is on. A cell or a link is itself.
pub fn ground(info: &Info, place: Cell) -> Cell {
    if let Place::Beneath { cell, .. } = info.cells[place.index()].place { cell } else { place }
}

/// The pieces on each cell or link that has any, top first.
pub fn stacks<'a>(info: &Info, view: &'a View) -> BTreeMap<Cell, Vec<&'a PieceInfo>> {
    let mut stacks = BTreeMap::<Cell, Vec<&PieceInfo>>::new();
    for piece in &view.pieces {
        stacks.entry(ground(info, piece.cell)).or_default().push(piece);
    }
    stacks.values_mut().for_each(|stack| stack.arrange_by_key(|piece| piece.cell));
    stacks
}

/// The most pieces that a cell can hold.
pub fn stack_height(info: &Info) -> u16 {
    match info.cells.last().map(|last| last.place) {
        Some(Place::Beneath { depth, .. }) => depth + 1,
        _ => 1,
    }
}

/// The cells to draw: of an open table, only the part in use.
pub fn in_use(info: &Info, view: &View) -> Vec<Cell> {
    info.cells_in_use(view.pieces.iter().map(|piece| piece.cell).chain(view.marks.iter().map(|mark| mark.cell)))
}

/// A link, with the coordinates of its two ends. One end of an outer side is off the board.
pub struct DrawnLink {
    pub place: Cell,
    /// The cell that it is named for.
    pub cell: Cell,
    pub ends: [(i32, i32); 2],
}

pub fn link(info: &Info, place: Cell) -> Option<DrawnLink> {
    let own = &info.cells[place.index()];
    let Place::Link { cell, way, other } = own.place else { return None };
    let far = match other {
        Some(other) => (info.cells[other.index()].x, info.cells[other.index()].y),
        None => way.offset(info.grid).map(|(across, up)| (own.x + across, own.y + up))?,
    };
    Some(DrawnLink { place, cell, ends: [(own.x, own.y), far] })
}

pub fn links(info: &Info) -> impl Iterator<Item = DrawnLink> {
    (info.own_cells().len()..info.cells.len()).filter_map(|place| link(info, Cell(place as u16)))
}

/// Whether the board is one `with sides`.
pub fn has_outer_sides(info: &Info) -> bool {
    info.cells.iter().any(|cell| matches!(cell.place, Place::Link { other: None, .. }))
}

/// Where pieces stand on dots, a link is the road between two. Elsewhere it is the wall between two cells.
pub fn is_dotted(info: &Info) -> bool {
    matches!(info.equipment.board, BoardStyle::Crossings | BoardStyle::Graph)
}
