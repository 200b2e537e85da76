//! Stacks on cells, seen from the side so that every piece shows.

use super::layout::Point;
use super::paint::{fitting_size, text, title};
use super::pieces;
use crate::color::Color;
use crate::legend::Legend;
use model::PieceInfo;

const RADIUS: f32 = 22.0;
/// How flat a counter looks from the side.
const SQUASH: f32 = 0.55;
const THICKEST: f32 = 10.0;
const TALLEST: f32 = 44.0;
/// A taller column is counted.
const MOST_AT_A_GLANCE: usize = 3;

/// The stack is given top first.
pub fn draw(legend: &Legend, (x, y): Point, stack: &[&PieceInfo]) -> String {
    let thickness = THICKEST.min(TALLEST / stack.len() as f32);
    let foot = y + (thickness * stack.len() as f32 / 2.0).min(16.0);
    let piece = |(level, piece): (usize, &&PieceInfo)| {
        let is_top = level + 1 == stack.len();
        let below = stack[1..].iter().filter(|_| is_top).map(|it| format!("\non {}", pieces::explanation(legend, it)));
        let mut body = title(&(pieces::explanation(legend, piece) + &below.collect::<String>()));
        body += &draw_disc(legend, piece, thickness, is_top);
        if is_top && stack.len() > MOST_AT_A_GLANCE {
            body += &pieces::draw_count((21.0, -7.0), 8.0, stack.len() as u64);
        }
        let height = ((level + 1) as f32 * thickness * 10.0).round() / 10.0;
        pieces::placed(legend, piece, (x, foot - height), &body)
    };
    stack.iter().rev().enumerate().map(piece).collect()
}

/// Its upper face is centred on the origin. One that is covered shows its kind and tags on its rim.
fn draw_disc(legend: &Legend, piece: &PieceInfo, thickness: f32, is_top: bool) -> String {
    let color = legend.player(piece.owner).color;
    let (edge, depth) = (color.mixed(color.ink(), 0.55), RADIUS * SQUASH);
    let face = piece.kind.and_then(|kind| legend.color(&legend.info.words[kind.index()]));
    let mut parts = format!(
        r#"<g stroke="{edge}" stroke-width=".9"><path d="M-{RADIUS} 0v{thickness:.1}a{RADIUS} {depth:.1} 0 0 0 {} 0V0Z" fill="{}"/><ellipse rx="{RADIUS}" ry="{depth:.1}" fill="{color}"/></g>"#,
        2.0 * RADIUS,
        color.mixed(Color([0; 3]), 0.1),
    );
    let (middle, size) = if is_top { (0.0, 17.0) } else { (depth + thickness / 2.0, thickness) };
    parts.extend(
        face.map(|face| format!(r#"<ellipse cy="{middle:.1}" rx="12" ry="{:.1}" fill="{face}"/>"#, size * 0.45)),
    );
    let symbol = pieces::symbol(legend, piece).unwrap_or_default();
    if !symbol.is_empty() {
        parts +=
            &text("symbol", (0.0, middle), fitting_size(&symbol, size, 24.0), face.unwrap_or(color).ink(), &symbol);
    }
    let (rim, radius) = (depth * 0.75 + thickness / 2.0, thickness * 0.4);
    for (&tag, x) in piece.tags.iter().zip([14, -14]) {
        parts += &format!(r#"<circle cx="{x}" cy="{rim:.1}" r="{radius:.1}" fill="{}"/>"#, legend.badge(tag).color);
    }
    parts
}
