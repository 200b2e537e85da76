//! Draws any view as text. Colour only adds to what the characters say, so it can be stripped.

mod board;
mod cards;
mod ink;
mod lattice;
mod panel;
mod points;
mod sheets;
mod symbols;
mod tiles;

use super::english::possessive;
use super::naming::spoken;
use super::places;
use game::View;
use ink::{BOLD, Ink};
use model::equipment::BoardStyle;
use model::{Cell, Event, Grid, Happening, Info};
use symbols::Symbols;

const WIDEST: usize = 100;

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
    let board = match info.equipment.board {
        BoardStyle::Absent => Vec::new(),
        BoardStyle::Points
            if info.grid == Grid::Square && info.boards.len() == 1 && places::links(info).next().is_none() =>
        {
            points::lines(info, view, &symbols, extras)
        }
        _ => boards(info, view, &symbols, extras),
    };
    let lines = [board, panel::lines(info, view, &symbols)];
    lines.iter().flatten().map(|line| line.render(extras.in_colour) + "\n").collect()
}

/// Each board under its name, as many side by side as there is room for.
fn boards(info: &Info, view: &View, symbols: &Symbols, extras: &DrawOptions) -> Vec<Ink> {
    let (in_use, contents) = (places::in_use(info, view), board::contents(info, view, symbols, extras));
    let (mut lines, mut top, mut left) = (Vec::<Ink>::new(), 0, 0);
    for part in &info.boards {
        let cells: Vec<Cell> = in_use.iter().copied().filter(|cell| part.cells.contains(&cell.0)).collect();
        let has_links = places::links(info).any(|link| info.board_of(link.place) == part);
        let mut own = match info.equipment.tiles.iter().any(|tile| tile.has_edges) {
            true => tiles::lines(info, view, symbols, extras, &cells, &contents),
            false if has_links || info.equipment.board == BoardStyle::Graph => {
                lattice::lines(info, view, symbols, extras, &cells, &contents)
            }
            false => board::lines(info, symbols, extras, &cells, &contents),
        };
        if info.boards.len() > 1 {
            let owner = part.owner.map_or(String::new(), |owner| possessive(&spoken(info, info.player(owner))) + " ");
            let mut title = Ink::default();
            title.put(board::MARGIN + 1, Ink::new(&(owner + &spoken(info, &part.name)), BOLD));
            own.insert(0, title);
        }
        let width = own.iter().map(Ink::width).max().unwrap_or(0);
        if left > 0 && left + width > WIDEST {
            (top, left) = (lines.len() + 1, 0);
        }
        lines.resize(lines.len().max(top + own.len()), Ink::default());
        lines[top..].iter_mut().zip(own).for_each(|(line, own)| line.put(left, own));
        left += width + 2;
    }
    lines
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
