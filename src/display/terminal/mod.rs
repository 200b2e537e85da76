//! Draws any view as text. Colour only adds to what the characters say, so it can be stripped.

mod board;
mod cards;
mod ink;
mod lattice;
mod panel;
mod points;
mod sheets;
mod symbols;

use super::places;
use game::View;
use model::equipment::BoardStyle;
use model::{Cell, Event, Grid, Happening, Info};
use symbols::Symbols;

/// What a drawing shows besides the view.
#[derive(Clone, Debug, Default)]
pub struct DrawOptions {
    /// The cells of the last move, which are bracketed.
    pub changed: Vec<Cell>,
    /// Whether to use colour. Empty hexagons then show their names, dimly.
    pub in_colour: bool,
}

/// The board with its coordinates, then a legend, stacks, tags, marks, stores, cards, dice and scores.
pub fn draw(info: &Info, view: &View, extras: &DrawOptions) -> String {
    let symbols = Symbols::new(info, view);
    let changed = extras.changed.iter().map(|&place| places::ground(info, place)).collect();
    let extras = &DrawOptions { changed, ..*extras };
    let has_lines = info.equipment.board == BoardStyle::Graph || places::links(info).next().is_some();
    let board = match info.equipment.board {
        BoardStyle::Absent => Vec::new(),
        _ if has_lines => lattice::lines(info, view, &symbols, extras),
        BoardStyle::Points if info.grid == Grid::Square => points::lines(info, view, &symbols, extras),
        _ => board::lines(info, view, &symbols, extras),
    };
    let lines = [board, panel::lines(info, view, &symbols)];
    lines.iter().flatten().map(|line| line.render(extras.in_colour) + "\n").collect()
}

/// The cells that pieces left, reached or changed on, and those whose marks changed.
pub fn changed_cells(events: &[Event]) -> Vec<Cell> {
    let cells = |event: &Event| match &event.what {
        Happening::Moved { piece, to } => vec![piece.cell, *to],
        Happening::Swapped(one, other) => vec![one.cell, other.cell],
        Happening::Placed(piece)
        | Happening::Removed(piece)
        | Happening::Given(piece, _)
        | Happening::Made(piece, _)
        | Happening::Tagged { piece, .. } => vec![piece.cell],
        Happening::Marked { cell, .. } => vec![*cell],
        _ => Vec::new(),
    };
    let is_laid_out_again = events.iter().any(|event| event.what == Happening::NewGame);
    events.iter().filter(|_| !is_laid_out_again).flat_map(cells).collect()
}
