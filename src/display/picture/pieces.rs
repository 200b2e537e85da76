//! Pieces, with their tags as badges.

use super::lettering::{fitted, times};
use super::path::Path;
use super::scene::{Item, ORIGIN, Part, Point, Role, circle, group, path, slab, text};
use crate::color::{BLACK, Color, INK, PAPER, WHITE};
use crate::legend::{Emblem, Legend, is_vivid};
use model::equipment::BoardStyle;
use model::ordering::Arrange;
use model::{Cell, Grid, PieceInfo, Player, Word};

/// Where badges sit, in the order in which they are filled.
const BADGE_PLACES: [Point; 6] = [(8.5, -8.5), (-8.5, -8.5), (8.5, 8.5), (-8.5, 8.5), (0.0, -11.5), (0.0, 11.5)];

/// One that is on no board.
pub fn bare(owner: Player, kind: Word) -> PieceInfo {
    PieceInfo { cell: Cell(0), owner, kind: Some(kind), tags: Vec::new(), pose: Default::default() }
}

pub fn draw(legend: &Legend, place: Point, piece: &PieceInfo) -> Item {
    placed(legend, piece, place, group(ORIGIN, body(legend, piece)).titled(explanation(legend, piece)))
}

/// A drawing of a piece, as the page finds and moves it.
pub fn placed(legend: &Legend, piece: &PieceInfo, place: Point, body: Item) -> Item {
    group(place, [body.part(Part::Body)]).role(Role::Piece(legend.info.cell(piece.cell).to_owned()))
}

/// A piece seen from above, centred on the origin.
pub fn body(legend: &Legend, piece: &PieceInfo) -> Vec<Item> {
    let info = legend.info;
    let (owner, kind) = (legend.player(piece.owner), kind_of(legend, piece));
    let halo = piece.tags.iter().find_map(|&tag| legend.color(info.word(tag)));
    let halo = halo.map(|halo| circle((0.0, 0.5), 13.0).tint(halo, 0.85).stroke(halo.mixed(INK, 0.35), 0.5));
    let is_stone = info.equipment.board == BoardStyle::Crossings
        && legend.kinds.len() == 1
        && symbol(legend, piece).is_none()
        && owner.symbol.is_empty()
        && !is_vivid(&owner.color);
    let figure = match kind.and_then(|kind| figurine(legend, kind)) {
        Some(figurine) => draw_figurine(figurine, owner.color),
        None if symbol(legend, piece).is_some_and(|symbol| symbol == "■") && info.grid == Grid::Square => {
            draw_tile(&owner)
        }
        None if is_stone => draw_stone(owner.color),
        None => draw_counter(legend, &owner, piece.owner.index() % 2 == 1, kind),
    };
    let badges = tags(legend, piece).into_iter().zip(BADGE_PLACES);
    halo.into_iter().chain(figure).chain(badges.map(|((tag, count), place)| badge(&tag, count, place))).collect()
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

fn tags(legend: &Legend, piece: &PieceInfo) -> Vec<(Emblem, u64)> {
    let mut tags = piece.tags.clone();
    tags.arrange();
    tags.chunk_by(|a, b| a == b).map(|same| (legend.badge(same[0]), same.len() as u64)).collect()
}

/// It covers its cell, and bears its owner's initial.
fn draw_tile(owner: &Emblem) -> Vec<Item> {
    let initial: String = owner.name.chars().take(1).flat_map(char::to_uppercase).collect();
    let symbol = if owner.symbol.is_empty() { &initial } else { &owner.symbol };
    let tile = slab(ORIGIN, (24.0, 24.0), 2.0).fill(owner.color).stroke(owner.color.mixed(INK, 0.3), 0.5);
    vec![tile, fitted(ORIGIN, 11.0, 18.0, owner.ink, symbol)]
}

/// Large and plain, so that neighbours read as a group.
fn draw_stone(color: Color) -> Vec<Item> {
    let glint = Path::line([(-9.0, -3.5)]).arc((9.5, 9.5), true, (-3.5, -9.0));
    vec![
        circle((0.0, 1.0), 13.0).tint(BLACK, 0.3),
        circle(ORIGIN, 13.0).fill(color).stroke(color.mixed(BLACK, 0.5), 0.5),
        path(glint).stroke(color.mixed(WHITE, 0.35), 2.0),
    ]
}

/// A counter in its owner's colour. Sides differ in form too: by a dashed ring, or by square corners where the kinds
/// have colours of their own.
fn draw_counter(legend: &Legend, owner: &Emblem, is_odd_side: bool, kind: Option<&str>) -> Vec<Item> {
    let side = owner.color;
    let has_colored_kinds = legend.kinds.iter().any(|kind| legend.color(kind).is_some());
    let (width, corner) = if has_colored_kinds && is_odd_side { (20.0, 4.0) } else { (22.0, 11.0) };
    let (edge, ring) = (side.mixed(BLACK, 0.5), side.mixed(side.ink(), 0.35));
    let face = kind.and_then(|kind| legend.color(kind));
    let mut items = vec![
        slab((0.0, 1.25), (width, width), corner).tint(edge, 0.7),
        slab(ORIGIN, (width, width), corner).fill(side).stroke(edge, 0.6),
        match face {
            Some(face) => circle(ORIGIN, 7.25).fill(face).stroke(ring, 0.75),
            None => circle(ORIGIN, 8.25).stroke(ring, 0.65).dashed(is_odd_side.then_some((1.4, 1.85))),
        },
    ];
    let symbol = kind.and_then(|kind| kind_symbol(legend, kind)).unwrap_or(owner.symbol.clone());
    let (size, ink) = (if face.is_some() { 8.0 } else { 9.5 }, face.unwrap_or(side).ink());
    items.extend((!symbol.is_empty()).then(|| fitted(ORIGIN, size, 12.5, ink, &symbol)));
    items
}

/// The first kind is the plain one, unless kinds differ by colour or may be hidden.
fn kind_symbol(legend: &Legend, kind: &str) -> Option<String> {
    let has_bare_rival = legend.kinds.iter().any(|other| *other != kind && legend.symbol(other) == Some("●"));
    let is_plain = legend.kinds.first() == Some(&kind) && legend.color(kind).is_none() && !has_bare_rival;
    let could_pass_for_hidden = legend.info.has_secrets && legend.kinds.len() > 1;
    let symbol = legend.symbol(kind).map(str::to_string);
    // A dot is how a terminal draws a bare counter.
    let is_telling = |symbol: &String| symbol != "●" || could_pass_for_hidden;
    symbol.or_else(|| (!is_plain || could_pass_for_hidden).then(|| legend.letters(kind))).filter(is_telling)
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

fn draw_figurine(figurine: char, color: Color) -> Vec<Item> {
    let edge = if color.ink() == INK { INK } else { PAPER.mixed(color, 0.4) };
    // The selector after the figurine asks for text, not an emoji.
    let figure = text(ORIGIN, 26.0, color, &format!("{figurine}\u{fe0e}")).regular().stroke(edge, 1.2);
    vec![circle(ORIGIN, 12.0).clear(), figure]
}

pub fn badge(tag: &Emblem, count: u64, place: Point) -> Item {
    let symbol = if count > 1 { format!("{}{count}", tag.symbol) } else { tag.symbol.clone() };
    let disc = circle(ORIGIN, 5.25).fill(tag.color).stroke(PAPER, 0.75);
    group(place, [disc, fitted(ORIGIN, 6.5, 7.5, tag.ink, &symbol)]).titled(times(count) + &tag.explanation())
}
