//! The cells that the last move changed, and the paths of its pieces.

use super::layout::{BoardLayout, circle};
use super::points;
use crate::places;
use model::equipment::BoardStyle;
use model::ordering::Arrange;
use model::{Cell, Event, Happening, Info};

pub fn draw(info: &Info, layout: &BoardLayout, events: &[Event]) -> String {
    let mut changed: Vec<Cell> = Vec::new();
    let mut paths = String::new();
    for event in events {
        match &event.what {
            Happening::Moved { piece, to } => {
                changed.extend([piece.cell, *to]);
                let ((x1, y1), (x2, y2)) = (layout.centre(piece.cell), layout.centre(*to));
                // A piece follows a track from point to point, and not a straight line.
                if layout.style != BoardStyle::Points {
                    paths += &format!("M{x1} {y1}L{x2} {y2}");
                }
            }
            Happening::Swapped(one, other) => changed.extend([one.cell, other.cell]),
            Happening::Placed(piece) | Happening::Removed(piece) => changed.push(piece.cell),
            Happening::Decided { by: Some(_), decision, .. } => changed.extend(decision.cells().next()),
            // Everything is placed anew, which is nobody's move.
            Happening::NewGame => return String::new(),
            _ => {}
        }
    }
    changed.iter_mut().for_each(|cell| *cell = places::ground(info, *cell));
    changed.arrange();
    changed.dedup();
    let outline = |&cell: &Cell| match places::link(info, cell) {
        Some(link) => layout.link_outline(&link, 5.5),
        None if places::is_dotted(info) => circle(layout.centre(cell), 29.0),
        None if layout.style == BoardStyle::Points => points::outline(info, layout, cell),
        None => layout.outline(layout.centre(cell), 0.93),
    };
    let outlines: String = changed.iter().map(outline).collect();
    format!(
        r##"<g class="last-move" stroke="#c77d0a" stroke-linecap="round" stroke-linejoin="round"><path d="{outlines}" fill="#ffd54a" fill-opacity=".4" stroke-width="2"/><path d="{paths}" fill="none" stroke-width="4" stroke-dasharray="1 9"/></g>"##
    )
}
