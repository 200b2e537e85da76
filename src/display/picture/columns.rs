//! Stacks on cells, seen from the side so that every piece shows.

use super::lettering::{count, fitted};
use super::path::{Path, PathStep};
use super::pieces;
use super::scene::{Item, ORIGIN, Point, circle, ellipse, group, path};
use crate::color::BLACK;
use crate::legend::Legend;
use model::PieceInfo;

const RADIUS: f32 = 11.0;
/// How deep a counter's face looks from the side.
const DEPTH: f32 = 6.0;
const THICKEST: f32 = 5.0;
const TALLEST: f32 = 22.0;
/// A taller column is counted.
const MOST_AT_A_GLANCE: usize = 3;

/// The stack is given top first.
pub fn draw(legend: &Legend, (x, y): Point, stack: &[&PieceInfo]) -> Vec<Item> {
    let thickness = THICKEST.min(TALLEST / stack.len() as f32);
    let foot = y + (thickness * stack.len() as f32 / 2.0).min(8.0);
    let piece = |(level, piece): (usize, &&PieceInfo)| {
        let is_top = level + 1 == stack.len();
        let below = stack[1..].iter().filter(|_| is_top).map(|it| format!("\non {}", pieces::explanation(legend, it)));
        let mut body = draw_disc(legend, piece, thickness, is_top);
        body.extend((is_top && stack.len() > MOST_AT_A_GLANCE).then(|| count((10.5, -3.5), 4.0, stack.len() as u64)));
        let body = group(ORIGIN, body).titled(pieces::explanation(legend, piece) + &below.collect::<String>());
        pieces::placed(legend, piece, (x, foot - (level + 1) as f32 * thickness), body)
    };
    stack.iter().rev().enumerate().map(piece).collect()
}

/// Its upper face is centred on the origin. One that is covered shows its kind and tags on its rim.
fn draw_disc(legend: &Legend, piece: &PieceInfo, thickness: f32, is_top: bool) -> Vec<Item> {
    let color = legend.player(piece.owner).color;
    let edge = color.mixed(color.ink(), 0.55);
    let face = piece.kind.and_then(|kind| legend.color(legend.info.word(kind)));
    let side = Path::line([(-RADIUS, 0.0), (-RADIUS, thickness)]).arc((RADIUS, DEPTH), false, (RADIUS, thickness));
    let mut items = vec![
        path(side.then(PathStep::Line((RADIUS, 0.0)))).fill(color.mixed(BLACK, 0.1)).stroke(edge, 0.45),
        ellipse(ORIGIN, (RADIUS, DEPTH)).fill(color).stroke(edge, 0.45),
    ];
    let (middle, size) = if is_top { (ORIGIN, 8.5) } else { ((0.0, DEPTH + thickness / 2.0), thickness) };
    items.extend(face.map(|face| ellipse(middle, (6.0, size * 0.45)).fill(face)));
    items.extend(pieces::symbol(legend, piece).map(|it| fitted(middle, size, 12.0, face.unwrap_or(color).ink(), &it)));
    let rim = DEPTH * 0.75 + thickness / 2.0;
    let tags = piece.tags.iter().zip([7.0, -7.0]);
    items.extend(tags.map(|(&tag, x)| circle((x, rim), thickness * 0.4).fill(legend.badge(tag).color)));
    items
}
