//! Boards on which pieces stand where lines meet: graphs, and grids drawn as crossings.

use super::grid::{self, Finish};
use super::layout::{BoardLayout, CELL};
use super::path::Path;
use super::regions::{self, CellLook};
use super::scene::{Item, ORIGIN, Part, Point, TargetSort, circle, group, path, text};
use crate::color::{Color, INK};
use crate::legend::Legend;
use model::board::Way;
use model::equipment::BoardStyle;
use model::{Cell, CellInfo, Grid, Info, Region};
use rustc_hash::FxHashSet;

const GROUND: Color = Color([0xe6, 0xbf, 0x7c]);

pub fn draw(legend: &Legend, layout: &BoardLayout) -> Vec<Item> {
    let (info, color) = (legend.info, Finish::given(legend, layout).unwrap_or(GROUND));
    let is_square = info.grid == Grid::Square;
    let ground = grid::ground(layout, is_square);
    let lines = lines(info, layout).into_iter().map(Path::line).collect();
    let mut items = vec![
        grid::frame(legend, layout, ground.clone()),
        path(ground).fill(color).stroke(color, 0.5).part(Part::Ground),
        path(lines).stroke(line_on(color), if layout.style == BoardStyle::Graph { 2.0 } else { 0.8 }),
    ];
    let regions = regions::by_cell(info);
    items.extend(layout.places().map(|(cell, place)| draw_dot(legend, layout, place, &regions[cell.index()], color)));
    items.extend(if is_square { grid::coordinates(layout, true) } else { Vec::new() });
    items
}

fn line_on(ground: Color) -> Color {
    ground.mixed(ground.ink(), 0.85)
}

fn lines(info: &Info, layout: &BoardLayout) -> Vec<[Point; 2]> {
    if layout.style == BoardStyle::Graph {
        let ends = |&(one, other): &(Cell, Cell)| [one, other].map(|cell| layout.centre(cell));
        return info.equipment.lines.iter().filter(|line| layout.has(line.0)).map(ends).collect();
    }
    let taken: FxHashSet<(i32, i32)> = layout.places().map(|(_, cell)| (cell.x, cell.y)).collect();
    let onward =
        || Way::all().take(4).filter(|way| !way.is_diagonal(info.grid)).filter_map(|way| way.offset(info.grid));
    let pairs = layout.places().flat_map(|(_, it)| onward().map(move |(x, y)| [(it.x, it.y), (it.x + x, it.y + y)]));
    pairs.filter(|pair| taken.contains(&pair[1])).map(|pair| pair.map(|(x, y)| layout.centre_at(x, y))).collect()
}

fn draw_dot(legend: &Legend, layout: &BoardLayout, cell: &CellInfo, regions: &[&Region], ground: Color) -> Item {
    let centre = layout.centre_at(cell.x, cell.y);
    let CellLook { fill, explanation, label } = regions::dress(legend, cell, regions, ground);
    // Near a crossing is near enough to click it.
    let face = if layout.size.0 == CELL { path(layout.outline(centre, 1.0)) } else { circle(centre, CELL / 2.0) };
    let mut items = vec![face.clear().part(Part::Face)];
    items.extend((fill != ground).then(|| circle(centre, 11.5).tint(fill, if label.is_some() { 1.0 } else { 0.7 })));
    let radius =
        if layout.style == BoardStyle::Graph { Some(4.0) } else { is_star(legend.info, layout, cell).then_some(2.5) };
    match label {
        Some((region, label)) => items.extend(regions::label(legend, region, &label, centre, fill.mixed(INK, 0.65))),
        None => items.extend(radius.map(|radius| circle(centre, radius).fill(line_on(ground)))),
    }
    if legend.info.grid == Grid::Hex {
        items.push(text((centre.0, centre.1 + 11.5), 3.75, line_on(ground), &cell.name[layout.board.prefix.len()..]));
    }
    group(ORIGIN, items).titled(explanation).target(&cell.name, TargetSort::Cell, centre)
}

/// A few crossings of a large grid are dotted, to help the eye.
fn is_star(info: &Info, layout: &BoardLayout, cell: &CellInfo) -> bool {
    let ((right, top), (x, y)) = (layout.last, (cell.x - layout.first.0, cell.y - layout.first.1));
    let inset = if right.min(top) < 12 { 2 } else { 3 };
    let is_corner = |at: i32, last: i32| at == inset || at == last - inset;
    let corners = usize::from(is_corner(x, right)) + usize::from(is_corner(y, top));
    let middles = usize::from(2 * x == right) + usize::from(2 * y == top);
    let is_wanted = corners == 2 || middles == 2 || (corners + middles == 2 && right.min(top) > 14);
    info.grid == Grid::Square && right.min(top) >= 8 && is_wanted
}
