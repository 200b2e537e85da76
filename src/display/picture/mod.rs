//! One SVG of a view, for the browser and for rulebooks.
//!
//! It is styled by attributes alone, so that any viewer draws it alike. Classes and `data-cell` attributes let the
//! page find cells and pieces.

mod block;
mod board;
mod captions;
mod cards;
mod columns;
mod last_move;
mod layout;
mod lines;
mod links;
mod marks;
mod paint;
mod pieces;
mod points;
mod tabletop;

pub use crate::legend::{Emblem, Legend};
pub use captions::captions;
pub use layout::BoardLayout;

use super::places;
use game::View;
use model::equipment::BoardStyle;
use model::source::escape_markup;
use model::{Cell, Event, Info, PieceInfo, Player, Word};

use crate::color::INK;
use layout::CELL;
use tabletop::Tabletop;

const FONTS: &str = "system-ui, 'DejaVu Sans', sans-serif";
/// Between the board and the cloth under it.
const CLOTH_GAP: f32 = 10.0;
const CAPTION_HEIGHT: f32 = 24.0;
const CAPTION_LETTER_WIDTH: f32 = 8.5;

/// What a picture shows besides the view.
#[derive(Default)]
pub struct Framing<'a> {
    /// Draws the board as seen from the far side.
    pub flipped: bool,
    /// Who sits at the near side of a card table, if not the first player.
    pub near: Option<Player>,
    /// The events of the last move, whose path is drawn.
    pub last_move: &'a [Event],
    /// Lines of text under the board.
    pub captions: &'a [String],
}

/// Draws the board with its regions, marks and pieces, and any cards and dice.
pub fn svg(info: &Info, view: &View, framing: &Framing) -> String {
    let layout = BoardLayout::new(info, framing.flipped);
    let legend = Legend::new(info);
    let tabletop = Tabletop::new(&legend, view);
    let dice = tabletop.loose_dice().filter(|_| layout.style == BoardStyle::Points);
    let (near, players) = (framing.near.map_or(0, Player::index), info.players.len());
    let near =
        if framing.flipped && layout.style == BoardStyle::Absent { (near + players / 2) % players } else { near };
    let cloth = match dice {
        Some(_) => Default::default(),
        None => tabletop.draw(Player(near as u16), layout.width),
    };
    let cloth_top = layout.height + if layout.height > 0.0 && cloth.height > 0.0 { CLOTH_GAP } else { 0.0 };
    let (middle, bottom) = (layout.width / 2.0, cloth_top + cloth.height.ceil());

    let longest_caption = framing.captions.iter().map(|caption| caption.chars().count()).max().unwrap_or(0);
    let width = layout.width.max(cloth.width.ceil()).max(longest_caption as f32 * CAPTION_LETTER_WIDTH);
    let height = bottom + framing.captions.len() as f32 * CAPTION_HEIGHT;
    let left = (layout.width - width) / 2.0;
    let mut parts = vec![format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left} 0 {width} {height}" width="{width}" height="{height}" font-family="{FONTS}" text-anchor="middle" aria-label="{}">"#,
        escape_markup(&info.title)
    )];
    parts.extend(draw_board(&legend, &layout, view, framing.last_move));
    parts.extend(dice.map(|dice| dice.svg(points::clearing(&legend, &layout))));
    if cloth.height > 0.0 {
        parts.push(cloth.svg((middle, (cloth_top + bottom) / 2.0)));
    }
    for (row, caption) in framing.captions.iter().enumerate() {
        parts.push(paint::text("caption", (middle, bottom + (row as f32 + 0.4) * CAPTION_HEIGHT), 14.0, INK, caption));
    }
    parts.push("</svg>\n".to_string());
    parts.join("\n")
}

fn draw_board(legend: &Legend, layout: &BoardLayout, view: &View, last_move: &[Event]) -> Vec<String> {
    let info = legend.info;
    let stacks = places::stacks(info, view);
    let mut parts = vec![match layout.style {
        BoardStyle::Absent => return Vec::new(),
        BoardStyle::Cells => board::draw(legend, layout),
        BoardStyle::Crossings | BoardStyle::Graph => lines::draw(legend, layout),
        BoardStyle::Points => points::draw(legend, layout, &stacks),
    }];
    parts.extend(links::draw(legend, layout));
    if !view.unseen.is_empty() {
        let outlines: String = view.unseen.iter().map(|&cell| layout.outline(layout.centre(cell), 1.0)).collect();
        parts.push(format!(r##"<path class="fog" d="{outlines}" fill="#3d4654" fill-opacity=".78"/>"##));
    }
    parts.push(last_move::draw(info, layout, last_move));
    parts.extend(links::draw_contents(legend, layout, view));
    parts.extend(marks::draw(legend, layout, view));
    let on_cells = stacks.iter().filter(|(cell, _)| places::link(info, **cell).is_none());
    parts.extend(on_cells.map(|(&cell, stack)| match stack[..] {
        _ if layout.style == BoardStyle::Points => points::draw_stack(legend, layout, cell, stack),
        [piece] => pieces::draw(legend, layout.centre(cell), piece),
        _ => columns::draw(legend, layout.centre(cell), stack),
    }));
    parts
}

/// Draws one piece alone, with no tags.
pub fn piece_svg(info: &Info, owner: Player, kind: Word) -> String {
    let piece = PieceInfo { cell: Cell(0), owner, kind: Some(kind), tags: Vec::new() };
    let piece = pieces::draw(&Legend::new(info), (CELL / 2.0, CELL / 2.0), &piece);
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" font-family="{FONTS}" text-anchor="middle" viewBox="0 0 {CELL} {CELL}">{piece}</svg>"#
    )
}
