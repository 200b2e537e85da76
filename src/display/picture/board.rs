//! A board with all that is on it.

use super::framing::Framing;
use super::layout::BoardLayout;
use super::scene::{Anchor, Item, Part, Scene, path, text};
use super::{columns, grid, highlights, last_move, lines, links, marks, pieces, points, regions, tiles};
use crate::color::{Color, INK};
use crate::legend::Legend;
use crate::places;
use game::View;
use game::record::notation::Alphabet;
use model::equipment::BoardStyle;
use model::{PieceInfo, Player};

const FOG: Color = Color([0x3d, 0x46, 0x54]);

pub fn draw(legend: &Legend, layout: &BoardLayout, view: &View, framing: &Framing) -> Scene {
    let info = legend.info;
    let mut view = view.clone();
    view.pieces.retain(|piece| layout.has(piece.cell));
    view.marks.retain(|mark| layout.has(mark.cell));
    view.unseen.retain(|&cell| layout.has(cell));
    // A tile is what marks and other pieces lie on.
    let laid: Vec<PieceInfo> = view.pieces.extract_if(.., |piece| info.part_of(piece).is_some()).collect();
    let (view, stacks) = (&view, places::stacks(info, &view));
    let mut items = match layout.style {
        BoardStyle::Absent => return Scene::default(),
        _ if layout.board.is_open => grid::draw_open(legend, layout),
        BoardStyle::Cells | BoardStyle::Chequered | BoardStyle::Pits => grid::draw(legend, layout),
        BoardStyle::Crossings | BoardStyle::Graph => lines::draw(legend, layout),
        BoardStyle::Points => points::draw(legend, layout, &stacks, framing.near.unwrap_or(Player(0))),
    };
    if layout.style != BoardStyle::Points {
        items.extend(regions::outlines(legend, layout));
    }
    items.extend(links::draw(legend, layout));
    if !view.unseen.is_empty() {
        let outlines = view.unseen.iter().map(|&cell| layout.outline(layout.centre(cell), 1.0));
        items.push(path(outlines.collect()).tint(FOG, 0.78).part(Part::Fog));
    }
    items.push(last_move::draw(legend, layout, framing.last_move));
    items.extend(laid.iter().rev().filter_map(|piece| tiles::laid(legend, layout, piece)));
    items.extend((!laid.is_empty()).then(|| last_move::round_tiles(layout, framing.last_move)));
    items.extend(highlights::draw(legend, layout, view, framing.highlights));
    items.extend(links::draw_contents(legend, layout, view));
    items.extend(marks::draw(legend, layout, view));
    let on_cells = stacks.iter().filter(|(cell, _)| places::link(info, **cell).is_none());
    items.extend(on_cells.flat_map(|(&cell, stack)| match stack[..] {
        _ if layout.style == BoardStyle::Points => points::draw_stack(legend, layout, cell, stack),
        [piece] => vec![pieces::draw(legend, layout.centre(cell), piece)],
        _ => columns::draw(legend, layout.centre(cell), stack),
    }));
    items.extend(numbers(layout));
    items.extend(last_move::foretell(layout, framing.next_move));
    Scene { width: layout.width, height: layout.height, items }
}

/// Where moves are written by the cells' numbers, each is in the corner that no piece covers.
fn numbers(layout: &BoardLayout) -> Vec<Item> {
    let number = |(index, &cell): (usize, _)| {
        let number = text(layout.centre(cell), 5.0, INK, &(index + 1).to_string());
        number.moved((-14.0, -11.3)).anchored(Anchor::Start).part(Part::Number)
    };
    Alphabet::new(layout.info)
        .numbered_cells()
        .iter()
        .enumerate()
        .filter(|(_, cell)| layout.has(**cell))
        .map(number)
        .collect()
}
