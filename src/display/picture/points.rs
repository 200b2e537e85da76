//! Boards of long triangles, along which the pieces of a stack lie side by side.

use super::board::{self, LIGHT, WOOD};
use super::layout::{BoardLayout, FRAME, Point};
use super::paint::{fitting_size, text, title};
use super::pieces;
use crate::color::{Color, INK};
use crate::legend::Legend;
use model::{Cell, Info, PieceInfo, Region};
use std::collections::BTreeMap;

const GROUND: Color = Color([0xea, 0xd3, 0xa2]);
const TRIANGLES: [Color; 2] = [Color([0xa6, 0x3d, 0x32]), Color([0x3f, 0x6b, 0x58])];
const LENGTH: f32 = 208.0;
const PIECE: f32 = 44.0;
/// More than this many overlap, and are counted.
const MOST_IN_LINE: usize = 5;

pub fn draw(legend: &Legend, layout: &BoardLayout, stacks: &BTreeMap<Cell, Vec<&PieceInfo>>) -> String {
    let info = legend.info;
    let mut parts = vec![board::frame(info, &board::ground(info, layout, true))];
    let (mut names, mut points_in_row) = (String::new(), BTreeMap::<i32, i32>::new());
    for (index, regions) in board::regions_by_cell(info).iter().enumerate() {
        let (cell, place) = (Cell(index as u16), &info.cells[index]);
        let mut face = vec![title(&board::dress(legend, place, regions, GROUND).explanation)];
        if let Some(region) = regions.last() {
            face.push(draw_hollow(legend, layout, cell, region));
        } else {
            let count = points_in_row.entry(place.y).or_default();
            *count += 1;
            face.push(draw_point(layout, cell, TRIANGLES[((*count + place.y) % 2) as usize]));
        }
        let height = stacks.get(&cell).map_or(0, Vec::len);
        let (top, (x, y)) = (seat(layout, cell, height.max(1) - 1, height), seat(layout, cell, height, height + 1));
        parts.push(board::clickable(&place.name, top, &format!(r#" data-landing="{x} {y}""#), &face));
        if [0, layout.last.1].contains(&place.y) {
            names += &text("name", along(layout, cell, -FRAME / 2.0), 12.0, LIGHT, &place.name);
        }
    }
    parts.push(names);
    parts.join("\n")
}

/// The stack is given top first.
pub fn draw_stack(legend: &Legend, layout: &BoardLayout, cell: Cell, stack: &[&PieceInfo]) -> String {
    let piece = |(level, piece): (usize, &&PieceInfo)| {
        let is_counted = level + 1 == stack.len() && stack.len() > MOST_IN_LINE;
        let count = if is_counted { pieces::draw_count((0.0, 0.0), 12.0, stack.len() as u64) } else { String::new() };
        pieces::placed(legend, piece, seat(layout, cell, level, stack.len()), &(pieces::body(legend, piece) + &count))
    };
    stack.iter().rev().enumerate().map(piece).collect()
}

/// Where a piece lies that has `level` others under it, in a stack of some height.
pub fn seat(layout: &BoardLayout, cell: Cell, level: usize, height: usize) -> Point {
    let step = PIECE * (MOST_IN_LINE - 1) as f32 / (height.max(MOST_IN_LINE) - 1) as f32;
    along(layout, cell, PIECE / 2.0 + 1.0 + (level as f32 * step).round())
}

/// The path of a point's triangle, or of a hollow.
pub fn outline(info: &Info, layout: &BoardLayout, cell: Cell) -> String {
    let is_hollow = info.regions.iter().any(|region| region.cells.contains(&cell));
    if is_hollow { layout.outline(layout.centre(cell), 0.8) } else { triangle(layout, cell) }
}

fn triangle(layout: &BoardLayout, cell: Cell) -> String {
    let ((x, base), (_, tip), half) =
        (along(layout, cell, 0.0), along(layout, cell, LENGTH), layout.size.0 / 2.0 - 1.0);
    format!("M{} {base}H{}L{x} {tip}Z", x - half, x + half)
}

/// The middle of the widest run of points, where there is room for dice.
pub fn clearing(legend: &Legend, layout: &BoardLayout) -> Point {
    let cells = legend.info.own_cells().iter().zip(board::regions_by_cell(legend.info));
    let row: Vec<_> =
        cells.filter(|(cell, _)| cell.y == 0).map(|(cell, regions)| (cell.x, regions.is_empty())).collect();
    let widest = row.chunk_by(|one, next| one.1 == next.1).filter(|run| run[0].1).max_by_key(|run| run.len());
    let middle =
        |run: &[(i32, bool)]| (layout.centre_at(run[0].0, 0).0 + layout.centre_at(run[run.len() - 1].0, 0).0) / 2.0;
    (widest.map_or(layout.width / 2.0, middle), layout.height / 2.0)
}

/// So far from a point's base towards its tip.
fn along(layout: &BoardLayout, cell: Cell, distance: f32) -> Point {
    let (x, y) = layout.centre(cell);
    let inward = if y < layout.height / 2.0 { 1.0 } else { -1.0 };
    (x, y + inward * (distance - layout.size.1 / 2.0))
}

fn draw_point(layout: &BoardLayout, cell: Cell, color: Color) -> String {
    format!(
        r#"<path class="face" d="{}" fill="{GROUND}" stroke="{GROUND}"/><path d="{}" fill="{color}"/>"#,
        layout.outline(layout.centre(cell), 1.0),
        triangle(layout, cell)
    )
}

/// A cell in a region is no point, but a hollow in the frame.
fn draw_hollow(legend: &Legend, layout: &BoardLayout, cell: Cell, region: &Region) -> String {
    let fill = legend.color(&region.name).unwrap_or(WOOD.mixed(INK, 0.35));
    let label = legend.region(region).symbol;
    format!(
        r#"<path class="face" d="{}" fill="{fill}" stroke="{WOOD}" stroke-width="5"/>{}"#,
        layout.outline(layout.centre(cell), 0.9),
        text(
            "label",
            along(layout, cell, 238.0),
            fitting_size(&label, 12.0, 38.0),
            fill.mixed(fill.ink(), 0.7),
            &label
        )
    )
}
