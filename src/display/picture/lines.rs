//! Boards on which pieces stand where lines meet: graphs, and grids drawn as crossings.

use super::board::{self, CellLook};
use super::layout::{BoardLayout, CELL, Point, circle, segment};
use super::paint::{text, title};
use crate::color::{Color, INK};
use crate::legend::Legend;
use model::board::Way;
use model::equipment::BoardStyle;
use model::{Cell, CellInfo, Grid, Info, Region};
use rustc_hash::FxHashSet;

const GROUND: Color = Color([0xe6, 0xbf, 0x7c]);
const LINE: Color = Color([0x4a, 0x33, 0x1e]);

pub fn draw(legend: &Legend, layout: &BoardLayout) -> String {
    let (info, is_graph) = (legend.info, layout.style == BoardStyle::Graph);
    let is_square = info.grid == Grid::Square;
    let outlines = board::ground(info, layout, is_square);
    let lines: String = lines(info, layout).into_iter().map(segment).collect();
    let mut parts = vec![
        board::frame(info, &outlines),
        format!(r#"<path class="ground" d="{outlines}" fill="{GROUND}" stroke="{GROUND}"/>"#),
        format!(
            r#"<path class="lines" d="{lines}" stroke="{LINE}" stroke-width="{}" stroke-linecap="square"/>"#,
            if is_graph { 4.0 } else { 1.6 }
        ),
    ];
    for (cell, regions) in info.own_cells().iter().zip(board::regions_by_cell(info)) {
        parts.push(draw_dot(legend, layout, cell, &regions));
    }
    parts.extend(is_square.then(|| board::coordinates(info, layout, true)));
    parts.join("\n")
}

fn lines(info: &Info, layout: &BoardLayout) -> Vec<[Point; 2]> {
    if layout.style == BoardStyle::Graph {
        let ends = |&(one, other): &(Cell, Cell)| [one, other].map(|cell| layout.centre(cell));
        return info.equipment.lines.iter().map(ends).collect();
    }
    let taken: FxHashSet<(i32, i32)> = info.own_cells().iter().map(|cell| (cell.x, cell.y)).collect();
    let onward =
        || Way::all().take(4).filter(|way| !way.is_diagonal(info.grid)).filter_map(|way| way.offset(info.grid));
    let pairs = info.own_cells().iter().flat_map(|it| onward().map(move |(x, y)| [(it.x, it.y), (it.x + x, it.y + y)]));
    pairs.filter(|pair| taken.contains(&pair[1])).map(|pair| pair.map(|(x, y)| layout.centre_at(x, y))).collect()
}

fn draw_dot(legend: &Legend, layout: &BoardLayout, cell: &CellInfo, regions: &[&Region]) -> String {
    let (x, y) = layout.centre_at(cell.x, cell.y);
    let CellLook { fill, explanation, label } = board::dress(legend, cell, regions, GROUND);
    // Near a crossing is near enough to click it.
    let face = if layout.size.0 == CELL { layout.outline((x, y), 1.0) } else { circle((x, y), CELL / 2.0) };
    let mut parts = vec![title(&explanation), format!(r#"<path class="face" d="{face}" fill-opacity="0"/>"#)];
    if !regions.is_empty() {
        let opacity = if label.is_some() { 1.0 } else { 0.7 };
        parts.push(format!(r#"<circle cx="{x}" cy="{y}" r="23" fill="{fill}" fill-opacity="{opacity}"/>"#));
    }
    let radius =
        if layout.style == BoardStyle::Graph { Some(8) } else { is_star(legend.info, layout, cell).then_some(5) };
    parts.extend(match label {
        Some((region, label)) => Some(board::draw_label(legend, region, &label, (x, y), fill.mixed(INK, 0.65))),
        None => radius.map(|radius| format!(r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{LINE}"/>"#)),
    });
    if legend.info.grid == Grid::Hex {
        parts.push(text("name", (x, y + 23.0), 7.5, LINE, &cell.name));
    }
    board::clickable(&cell.name, (x, y), "", &parts)
}

/// A few crossings of a large grid are dotted, to help the eye.
fn is_star(info: &Info, layout: &BoardLayout, cell: &CellInfo) -> bool {
    let (right, top) = layout.last;
    let inset = if right.min(top) < 12 { 2 } else { 3 };
    let is_corner = |at: i32, last: i32| at == inset || at == last - inset;
    let corners = usize::from(is_corner(cell.x, right)) + usize::from(is_corner(cell.y, top));
    let middles = usize::from(2 * cell.x == right) + usize::from(2 * cell.y == top);
    let is_wanted = corners == 2 || middles == 2 || (corners + middles == 2 && right.min(top) > 14);
    info.grid == Grid::Square && right.min(top) >= 8 && is_wanted
}
