//! Pieces, with their tags as badges.

use super::layout::Point;
use super::paint::{fitting_size, text, title};
use crate::color::{Color, INK, PAPER};
use crate::legend::{Emblem, Legend, is_vivid};
use model::equipment::BoardStyle;
use model::ordering::Arrange;
use model::source::escape_markup;
use model::{Grid, PieceInfo};

/// Where badges sit, in the order in which they are filled.
const BADGE_PLACES: [(f32, f32); 6] =
    [(17.0, -17.0), (-17.0, -17.0), (17.0, 17.0), (-17.0, 17.0), (0.0, -23.0), (0.0, 23.0)];

pub fn draw(legend: &Legend, place: Point, piece: &PieceInfo) -> String {
    placed(legend, piece, place, &body(legend, piece))
}

/// A drawing of a piece, as the page finds and moves it.
pub fn placed(legend: &Legend, piece: &PieceInfo, (x, y): Point, body: &str) -> String {
    let cell = escape_markup(&legend.info.cells[piece.cell.index()].name);
    format!(r#"<g class="piece" data-cell="{cell}" transform="translate({x} {y})"><g class="body">{body}</g></g>"#)
}

/// A piece seen from above, centred on the origin.
pub fn body(legend: &Legend, piece: &PieceInfo) -> String {
    let info = legend.info;
    let (owner, kind) = (legend.player(piece.owner), kind_of(legend, piece));
    let mut parts = vec![title(&explanation(legend, piece))];
    parts.extend(piece.tags.iter().find_map(|tag| legend.color(&info.words[tag.index()])).map(|halo| {
        format!(r#"<circle cy="1" r="26" fill="{halo}" fill-opacity=".85" stroke="{}"/>"#, halo.mixed(INK, 0.35))
    }));
    let is_stone = info.equipment.board == BoardStyle::Crossings
        && legend.kinds.len() == 1
        && symbol(legend, piece).is_none()
        && owner.symbol.is_empty()
        && !is_vivid(&owner.color);
    parts.push(match kind.and_then(|kind| figurine(legend, kind)) {
        Some(figurine) => draw_figurine(figurine, owner.color),
        None if symbol(legend, piece).is_some_and(|symbol| symbol == "■") && info.grid == Grid::Square => {
            draw_tile(&owner)
        }
        None if is_stone => draw_stone(owner.color),
        None => draw_counter(legend, &owner, piece.owner.index() % 2 == 1, kind),
    });
    let badges = tags(legend, piece).into_iter().zip(BADGE_PLACES);
    parts.extend(badges.map(|((tag, count), place)| draw_badge(&tag, count, place)));
    parts.concat()
}

/// Its owner and kind, and a line for each tag.
pub fn explanation(legend: &Legend, piece: &PieceInfo) -> String {
    let kind = piece.kind.map_or("piece".to_owned(), |kind| legend.badge(kind).name);
    let tags = tags(legend, piece).into_iter().map(|(tag, count)| format!("\n{}{}", times(count), tag.explanation()));
    format!("{} {kind}{}", legend.player(piece.owner).name, tags.collect::<String>())
}

/// What tells its kind, unless that is the plain one.
pub fn symbol(legend: &Legend, piece: &PieceInfo) -> Option<String> {
    kind_symbol(legend, kind_of(legend, piece)?)
}

fn kind_of<'a>(legend: &Legend<'a>, piece: &PieceInfo) -> Option<&'a str> {
    piece.kind.map(|kind| legend.info.words[kind.index()].as_str())
}

fn tags(legend: &Legend, piece: &PieceInfo) -> Vec<(Emblem, usize)> {
    let mut tags = piece.tags.clone();
    tags.arrange();
    tags.chunk_by(|a, b| a == b).map(|same| (legend.badge(same[0]), same.len())).collect()
}

/// It covers its cell, and bears its owner's initial.
fn draw_tile(owner: &Emblem) -> String {
    let initial: String = owner.name.chars().take(1).flat_map(char::to_uppercase).collect();
    let symbol = if owner.symbol.is_empty() { &initial } else { &owner.symbol };
    let edge = owner.color.mixed(INK, 0.3);
    format!(r#"<rect x="-24" y="-24" width="48" height="48" rx="4" fill="{}" stroke="{edge}"/>"#, owner.color)
        + &text("symbol", (0.0, 0.0), fitting_size(symbol, 22.0, 36.0), owner.ink, symbol)
}

/// Large and plain, so that neighbours read as a group.
fn draw_stone(color: Color) -> String {
    let edge = color.mixed(Color([0; 3]), 0.5);
    format!(
        r##"<circle cy="2" r="26" fill-opacity=".3"/><circle r="26" fill="{color}" stroke="{edge}"/><path d="M-18-7a19 19 0 0 1 11-11" fill="none" stroke="#fff" stroke-opacity=".35" stroke-width="4" stroke-linecap="round"/>"##
    )
}

/// A number on a small disc.
pub fn draw_count((x, y): Point, radius: f32, count: u64) -> String {
    let count = count.to_string();
    format!(r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{PAPER}" stroke="{INK}" stroke-width=".7"/>"#)
        + &text("count", (x, y), fitting_size(&count, 1.25 * radius, 1.625 * radius), INK, &count)
}

/// A counter in its owner's colour. Sides differ in form too: by a dashed ring, or by square corners where the kinds
/// have colours of their own.
fn draw_counter(legend: &Legend, owner: &Emblem, is_odd_side: bool, kind: Option<&str>) -> String {
    let side = owner.color;
    let has_colored_kinds = legend.kinds.iter().any(|kind| legend.color(kind).is_some());
    let (half, corner) = if has_colored_kinds && is_odd_side { (20.0, 8.0) } else { (22.0, 22.0) };
    let shape = |drop: f32, paint: String| {
        format!(r#"<rect x="-{half}" y="{}" width="{1}" height="{1}" rx="{corner}" {paint}/>"#, drop - half, 2.0 * half)
    };
    let edge = side.mixed(Color([0; 3]), 0.5);
    let mut parts = vec![
        shape(2.5, format!(r#"fill="{edge}" fill-opacity=".7""#)),
        shape(0.0, format!(r#"fill="{side}" stroke="{edge}" stroke-width="1.2""#)),
    ];
    let ring = side.mixed(side.ink(), 0.35);
    let face = kind.and_then(|kind| legend.color(kind));
    parts.push(match face {
        Some(face) => format!(r#"<circle r="14.5" fill="{face}" stroke="{ring}" stroke-width="1.5"/>"#),
        None => {
            let dashes = if is_odd_side { r#" stroke-dasharray="4 2.5""# } else { "" };
            format!(r#"<circle r="16.5" fill="none" stroke="{ring}" stroke-width="1.3"{dashes}/>"#)
        }
    });
    let symbol = kind.and_then(|kind| kind_symbol(legend, kind)).unwrap_or(owner.symbol.clone());
    if !symbol.is_empty() {
        let size = fitting_size(&symbol, if face.is_some() { 16.0 } else { 19.0 }, 27.0);
        parts.push(text("symbol", (0.0, 0.0), size, face.unwrap_or(side).ink(), &symbol));
    }
    parts.concat()
}

/// The first kind is the plain one, unless kinds differ by colour or may be hidden.
fn kind_symbol(legend: &Legend, kind: &str) -> Option<String> {
    let is_plain = legend.kinds.first() == Some(&kind) && legend.color(kind).is_none();
    let could_pass_for_hidden = legend.info.has_secrets && legend.kinds.len() > 1;
    let initial = || kind.chars().take(1).flat_map(char::to_uppercase).collect();
    let symbol = legend.symbol(kind).map(str::to_string);
    // A dot is how a terminal draws a bare counter.
    let is_telling = |symbol: &String| symbol != "●" || could_pass_for_hidden;
    symbol.or_else(|| (!is_plain || could_pass_for_hidden).then(initial)).filter(is_telling)
}

/// Unicode's figurines stand without a counter, where every kind is one. The solid form takes the owner's colour.
fn figurine(legend: &Legend, kind: &str) -> Option<char> {
    let solid = |kind: &str| match legend.symbol(kind)?.chars().next()? {
        hollow @ '\u{2654}'..='\u{2659}' => char::from_u32(u32::from(hollow) + 6),
        solid @ '\u{265a}'..='\u{265f}' => Some(solid),
        _ => None,
    };
    solid(kind).filter(|_| legend.kinds.iter().all(|kind| solid(kind).is_some()))
}

fn draw_figurine(figurine: char, color: Color) -> String {
    let edge = if color.ink() == INK { INK } else { PAPER.mixed(color, 0.4) };
    // The selector after the figurine asks for text, not an emoji.
    format!(
        r#"<circle r="24" fill-opacity="0"/><text y="18" font-size="52" fill="{color}" stroke="{edge}" stroke-width="2.4" stroke-linejoin="round" paint-order="stroke">{figurine}&#xfe0e;</text>"#
    )
}

fn draw_badge(tag: &Emblem, count: usize, (x, y): (f32, f32)) -> String {
    let symbol = if count > 1 { format!("{}{count}", tag.symbol) } else { tag.symbol.clone() };
    format!(
        r#"<g class="badge">{}<circle cx="{x}" cy="{y}" r="10.5" fill="{}" stroke="{PAPER}" stroke-width="1.5"/>{}</g>"#,
        title(&format!("{}{}", times(count), tag.explanation())),
        tag.color,
        text("symbol", (x, y), fitting_size(&symbol, 13.0, 15.0), tag.ink, &symbol)
    )
}

/// `3 × `, or nothing for one.
pub fn times(count: usize) -> String {
    if count > 1 { format!("{count} × ") } else { String::new() }
}
