//! The cells that the last move changed, and the paths of its pieces.

use super::layout::BoardLayout;
use super::lettering::fitted;
use super::path::{Path, between, distance};
use super::points;
use super::scene::{Item, ORIGIN, Part, Point, group, path};
use crate::color::{Color, GOLD, PAPER};
use crate::legend::Legend;
use crate::places;
use crate::terminal::changed_cells;
use model::equipment::BoardStyle;
use model::ordering::Arrange;
use model::{Cell, Event, Happening};

const AMBER: Color = Color([0xc7, 0x7d, 0x0a]);
const ARROW: Color = Color([0xc2, 0x26, 0x0c]);

pub fn draw(legend: &Legend, layout: &BoardLayout, events: &[Event]) -> Item {
    let info = layout.info;
    let mut changed: Vec<Cell> = Vec::new();
    let mut paths = Vec::new();
    // Where everything is placed anew, that is nobody's move.
    for event in events.iter().filter(|_| events.iter().all(|event| event.what != Happening::NewGame)) {
        match &event.what {
            Happening::Moved { piece, to } => {
                changed.extend([piece.cell, *to]);
                // A piece follows a track from point to point, and not a straight line.
                if layout.style != BoardStyle::Points && layout.has(piece.cell) && layout.has(*to) {
                    paths.push(Path::line([layout.centre(piece.cell), layout.centre(*to)]));
                }
            }
            Happening::Swapped(one, other) => changed.extend([one.cell, other.cell]),
            Happening::Placed(piece) | Happening::Removed(piece) => changed.push(piece.cell),
            Happening::Decided { by: Some(_), decision, .. } => changed.extend(decision.cells().next()),
            _ => {}
        }
    }
    changed.iter_mut().for_each(|cell| *cell = places::ground(info, *cell));
    changed.retain(|&cell| layout.has(cell));
    changed.arrange();
    changed.dedup();
    let outline = |&cell: &Cell| match places::link(info, cell) {
        Some(link) => layout.link_outline(&link, 2.75),
        None if places::is_dotted(info) || layout.style == BoardStyle::Pits => Path::circle(layout.centre(cell), 14.3),
        None if layout.style == BoardStyle::Points => points::outline(legend, layout, cell),
        None => layout.outline(layout.centre(cell), 0.93),
    };
    let cells = path(changed.iter().map(outline).collect()).tint(GOLD, 0.4).stroke(AMBER, 1.0);
    let paths = path(paths.into_iter().collect()).stroke(AMBER, 2.0).dashed(Some((0.5, 4.5)));
    group(ORIGIN, [cells, paths].into_iter().filter(|_| !changed.is_empty())).part(Part::LastMove)
}

/// For a diagram of the position before a move: an arrow for each step, and a cross on what is taken.
pub fn foretell(layout: &BoardLayout, events: &[Event]) -> Vec<Item> {
    let spot =
        |cell| if layout.style == BoardStyle::Points { points::seat(layout, cell, 1, 2) } else { layout.centre(cell) };
    let arrow = |from: Point, to: Point| {
        let inset = (6.0 / distance(from, to)).min(0.3);
        let line = path(Path::arrow(between(from, to, inset), between(to, from, inset / 2.0), 5.0));
        vec![line.clone().stroke(PAPER, 3.6), line.stroke(ARROW, 2.0)]
    };
    let sign = |event: &Event| match &event.what {
        Happening::Moved { piece, to } if spot(piece.cell) != spot(*to) => arrow(spot(piece.cell), spot(*to)),
        Happening::Swapped(one, other) => [(one, other), (other, one)]
            .into_iter()
            .flat_map(|(from, to)| arrow(spot(from.cell), spot(to.cell)))
            .collect(),
        Happening::Removed(piece) => vec![fitted(spot(piece.cell), 26.0, 26.0, ARROW, "×").stroke(PAPER, 1.6)],
        _ => Vec::new(),
    };
    let is_here = |event: &&Event| changed_cells(std::slice::from_ref(event)).into_iter().all(|cell| layout.has(cell));
    events.iter().filter(is_here).flat_map(sign).collect()
}

/// A tile covers its cells, so a line goes round the one that was laid.
pub fn round_tiles(layout: &BoardLayout, events: &[Event]) -> Item {
    let laid = events.iter().filter_map(|event| match &event.what {
        Happening::Placed(piece) if layout.has(piece.cell) && layout.info.part_of(piece).is_some() => Some(piece.cell),
        _ => None,
    });
    let border = Path::border(laid.map(|cell| layout.corners(layout.centre(cell), 1.0)));
    group(ORIGIN, [path(border).stroke(GOLD, 1.8)]).part(Part::LastMove)
}
