//! An empty board of squares, hexagons or pits, with its frame and coordinates.

use super::layout::{BoardLayout, CELL, FRAME};
use super::path::Path;
use super::regions::{self, CellLook};
use super::scene::{Item, ORIGIN, Part, Point, TargetSort, circle, group, path, text};
use crate::color::{Color, INK, PAPER};
use crate::legend::Legend;
use crate::places;
use model::equipment::BoardStyle;
use model::looks::BOARD;
use model::{Cell, CellInfo, Grid, Info, Region};
use std::collections::BTreeMap;

pub const WOOD: Color = Color([0x6b, 0x48, 0x2d]);
pub const LIGHT: Color = Color([0xf1, 0xdf, 0xba]);
const DARK: Color = Color([0xb9, 0x8a, 0x5a]);

/// The colours of a board.
#[derive(Clone, Copy)]
pub struct Finish {
    pub frame: Color,
    pub light: Color,
    pub dark: Color,
}

impl Finish {
    pub fn of(legend: &Legend) -> Self {
        match legend.color(BOARD) {
            Some(light) => Self { frame: light.mixed(INK, 0.6), light, dark: light.mixed(INK, 0.28) },
            None => Self { frame: WOOD, light: LIGHT, dark: DARK },
        }
    }
}

pub fn draw(legend: &Legend, layout: &BoardLayout) -> Vec<Item> {
    let (info, finish) = (legend.info, Finish::of(legend));
    let is_paper = places::has_outer_sides(info) && legend.color(BOARD).is_none();
    let is_one_shade = uses_one_shade(info);
    let ground = ground(layout, is_one_shade);
    let mut items = vec![frame(legend, ground.clone())];
    items.extend(is_one_shade.then(|| path(ground.clone()).fill(finish.light).part(Part::Ground)));
    items.extend(is_paper.then(|| path(ground).fill(PAPER).stroke(PAPER, 7.0).part(Part::Ground)));
    for (cell, regions) in (0..).map(Cell).zip(regions::by_cell(info)) {
        let place = &info.cells[cell.index()];
        let bare = match layout.style {
            _ if is_paper => PAPER,
            _ if is_one_shade => finish.dark,
            BoardStyle::Pits => legend.color(BOARD).unwrap_or(DARK),
            BoardStyle::Chequered => finish.light.mixed(finish.dark, 0.75 * shade(info.grid, place)),
            // Three faint shades help the eye along a line of hexagons.
            _ if info.grid == Grid::Hex => finish.light.mixed(finish.dark, 0.24 * shade(info.grid, place)),
            _ => finish.light,
        };
        items.push(draw_cell(legend, layout, cell, &regions, bare));
    }
    items.extend(if info.grid == Grid::Square { coordinates(layout, is_one_shade) } else { Vec::new() });
    items
}

/// The outlines of the cells or, if it is `filled`, of the whole rectangle that they lie in.
pub fn ground(layout: &BoardLayout, filled: bool) -> Path {
    let (right, bottom) = (layout.width - FRAME, layout.height - FRAME);
    match filled {
        true => Path::polygon([(FRAME, FRAME), (right, FRAME), (right, bottom), (FRAME, bottom)]),
        false => layout.info.own_cells().iter().map(|it| layout.outline(layout.centre_at(it.x, it.y), 1.0)).collect(),
    }
}

pub fn frame(legend: &Legend, ground: Path) -> Item {
    let is_narrow = legend.info.grid == Grid::Hex && !places::has_outer_sides(legend.info);
    let color = Finish::of(legend).frame;
    path(ground).fill(color).stroke(color, if is_narrow { FRAME } else { 2.0 * FRAME }).part(Part::Frame)
}

fn draw_cell(legend: &Legend, layout: &BoardLayout, cell: Cell, regions: &[&Region], bare: Color) -> Item {
    let (place, centre) = (&legend.info.cells[cell.index()], layout.centre(cell));
    let CellLook { mut fill, explanation, label } = regions::dress(legend, place, regions, bare);
    let face = path(layout.outline(centre, 1.0)).part(Part::Face);
    let mut items = Vec::new();
    if layout.style == BoardStyle::Pits {
        fill = fill.mixed(Finish::of(legend).frame, 0.7);
        items.push(face.fill(bare).stroke(bare, 0.3));
        items.push(circle(centre, 12.8).fill(fill).stroke(fill.mixed(INK, 0.35), 0.9));
    } else {
        items.push(face.fill(fill).stroke(fill.mixed(INK, if bare == PAPER { 0.08 } else { 0.3 }), 0.5));
    }
    let faint = fill.mixed(fill.ink(), 0.55);
    items.extend(label.into_iter().flat_map(|(region, label)| regions::label(legend, region, &label, centre, faint)));
    if legend.info.grid == Grid::Hex {
        let drop = if layout.size.1 > CELL { 15.5 } else { 13.0 };
        items.push(text((centre.0, centre.1 + drop), 3.75, faint, &place.name));
    }
    group(ORIGIN, items).titled(explanation).target(&place.name, TargetSort::Cell, centre)
}

/// From 0 for the lightest to 1 for the darkest. No two neighbours have the same.
fn shade(grid: Grid, cell: &CellInfo) -> f32 {
    match grid {
        Grid::Square => [1.0, 0.0][(cell.x + cell.y).rem_euclid(2) as usize],
        Grid::Hex => [0.0, 0.5, 1.0][cell.x.rem_euclid(3) as usize],
    }
}

/// Whether the cells are those of one colour on a chequered board, whose other squares are then drawn too.
fn uses_one_shade(info: &Info) -> bool {
    let (cells, color) = (info.own_cells(), |cell: &CellInfo| (cell.x + cell.y) % 2);
    let area = cells.iter().map(|cell| cell.x + 1).max().unwrap_or(0) as usize
        * cells.iter().map(|cell| cell.y + 1).max().unwrap_or(0) as usize;
    info.grid == Grid::Square
        && (2..=4 * cells.len()).contains(&area)
        && cells.windows(2).all(|pair| color(&pair[0]) == color(&pair[1]))
}

/// Letters under each column's lowest cell and numbers before each row's first, on the frame.
pub fn coordinates(layout: &BoardLayout, is_filled: bool) -> Vec<Item> {
    let offset = (layout.size.0 + FRAME) / 2.0 + if places::has_outer_sides(layout.info) { 1.75 } else { 0.0 };
    let (mut columns, mut rows) = (BTreeMap::<&str, Point>::new(), BTreeMap::<&str, Point>::new());
    for cell in layout.info.own_cells() {
        let (letters, number) = cell.name.split_at(cell.name.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let (x, y) = layout.centre_at(cell.x, cell.y);
        let (left, bottom) =
            if is_filled { (FRAME / 2.0, layout.height - FRAME / 2.0) } else { (x - offset, y + offset) };
        let column = columns.entry(letters).or_insert((x, bottom));
        column.1 = column.1.max(bottom);
        let row = rows.entry(number).or_insert((left, y));
        row.0 = row.0.min(left);
    }
    columns.into_iter().chain(rows).map(|(name, place)| text(place, 5.5, LIGHT, name)).collect()
}
