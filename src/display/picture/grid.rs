//! An empty board of squares, hexagons or pits, with its frame and coordinates.

use super::layout::{BoardLayout, CELL, FRAME};
use super::path::Path;
use super::regions::{self, CellLook};
use super::scene::{Item, ORIGIN, Part, Point, TargetSort, circle, group, path, text};
use crate::color::{Color, INK, PAPER, WHITE};
use crate::legend::Legend;
use crate::places;
use model::equipment::BoardStyle;
use model::looks::BOARD;
use model::{Cell, CellInfo, Grid, Region};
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
    /// The colour that a `look` gives a board, or all boards.
    pub fn given(legend: &Legend, layout: &BoardLayout) -> Option<Color> {
        legend.color(&layout.board.name).or_else(|| legend.color(BOARD))
    }

    pub fn of(legend: &Legend, layout: &BoardLayout) -> Self {
        match Self::given(legend, layout) {
            Some(light) => Self { frame: light.mixed(INK, 0.6), light, dark: light.mixed(INK, 0.28) },
            None => Self { frame: WOOD, light: LIGHT, dark: DARK },
        }
    }
}

pub fn draw(legend: &Legend, layout: &BoardLayout) -> Vec<Item> {
    let (info, finish) = (legend.info, Finish::of(legend, layout));
    let (given, regions) = (Finish::given(legend, layout), regions::by_cell(info));
    let is_paper = places::has_outer_sides(info) && layout.links().next().is_some() && given.is_none();
    let is_one_shade = uses_one_shade(layout);
    let ground = ground(layout, is_one_shade);
    let mut items = vec![frame(legend, layout, ground.clone())];
    items.extend(is_one_shade.then(|| path(ground.clone()).fill(finish.light).part(Part::Ground)));
    items.extend(is_paper.then(|| path(ground).fill(PAPER).stroke(PAPER, 7.0).part(Part::Ground)));
    for (cell, place) in layout.places() {
        let bare = match layout.style {
            _ if is_paper => PAPER,
            _ if is_one_shade => finish.dark,
            BoardStyle::Pits => given.unwrap_or(DARK),
            BoardStyle::Chequered => finish.light.mixed(finish.dark, 0.75 * shade(info.grid, place)),
            // Three faint shades help the eye along a line of hexagons.
            _ if info.grid == Grid::Hex => finish.light.mixed(finish.dark, 0.24 * shade(info.grid, place)),
            _ => finish.light,
        };
        items.push(draw_cell(legend, layout, cell, &regions[cell.index()], bare));
    }
    items.extend(if info.grid == Grid::Square { coordinates(layout, is_one_shade) } else { Vec::new() });
    items
}

/// An open table is the cloth itself, so its cells hardly show.
pub fn draw_open(legend: &Legend, layout: &BoardLayout) -> Vec<Item> {
    let regions = regions::by_cell(legend.info);
    let cell = |(cell, place): (Cell, &CellInfo)| {
        let (centre, within) = (layout.centre(cell), &regions[cell.index()]);
        let CellLook { fill, explanation, .. } = regions::dress(legend, place, within, WHITE);
        let spot = path(layout.outline(centre, 0.94)).tint(fill, if within.is_empty() { 0.05 } else { 0.5 });
        let face = path(layout.outline(centre, 1.0)).clear().part(Part::Face);
        group(ORIGIN, [spot, face]).titled(explanation).target(&place.name, TargetSort::Cell, centre)
    };
    layout.places().map(cell).collect()
}

/// The outlines of the cells or, if it is `filled`, of the whole rectangle that they lie in.
pub fn ground(layout: &BoardLayout, filled: bool) -> Path {
    let (right, bottom) = (layout.width - FRAME, layout.height - FRAME);
    match filled {
        true => Path::polygon([(FRAME, FRAME), (right, FRAME), (right, bottom), (FRAME, bottom)]),
        false => layout.cells.iter().map(|&cell| layout.outline(layout.centre(cell), 1.0)).collect(),
    }
}

pub fn frame(legend: &Legend, layout: &BoardLayout, ground: Path) -> Item {
    let is_narrow = legend.info.grid == Grid::Hex && !places::has_outer_sides(legend.info);
    let color = Finish::of(legend, layout).frame;
    path(ground).fill(color).stroke(color, if is_narrow { FRAME } else { 2.0 * FRAME }).part(Part::Frame)
}

fn draw_cell(legend: &Legend, layout: &BoardLayout, cell: Cell, regions: &[&Region], bare: Color) -> Item {
    let (place, centre) = (&legend.info.cells[cell.index()], layout.centre(cell));
    let CellLook { mut fill, explanation, label } = regions::dress(legend, place, regions, bare);
    let face = path(layout.outline(centre, 1.0)).part(Part::Face);
    let mut items = Vec::new();
    if layout.style == BoardStyle::Pits {
        fill = fill.mixed(Finish::of(legend, layout).frame, 0.7);
        items.push(face.fill(bare).stroke(bare, 0.3));
        items.push(circle(centre, 12.8).fill(fill).stroke(fill.mixed(INK, 0.35), 0.9));
    } else {
        items.push(face.fill(fill).stroke(fill.mixed(INK, if bare == PAPER { 0.08 } else { 0.3 }), 0.5));
    }
    let faint = fill.mixed(fill.ink(), 0.55);
    items.extend(label.into_iter().flat_map(|(region, label)| regions::label(legend, region, &label, centre, faint)));
    if legend.info.grid == Grid::Hex {
        let drop = if layout.size.1 > CELL { 15.5 } else { 13.0 };
        items.push(text((centre.0, centre.1 + drop), 3.75, faint, legend.info.label(cell)));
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
fn uses_one_shade(layout: &BoardLayout) -> bool {
    let area = (layout.last.0 + 1) as usize * (layout.last.1 + 1) as usize;
    let shades: Vec<i32> = layout.places().map(|(_, cell)| (cell.x + cell.y) % 2).collect();
    layout.info.grid == Grid::Square
        && (2..=4 * shades.len()).contains(&area)
        && shades.iter().all(|&it| it == shades[0])
}

/// Letters under each column's lowest cell and numbers before each row's first, on the frame.
pub fn coordinates(layout: &BoardLayout, is_filled: bool) -> Vec<Item> {
    let offset = (layout.size.0 + FRAME) / 2.0 + if places::has_outer_sides(layout.info) { 1.75 } else { 0.0 };
    let (mut columns, mut rows) = (BTreeMap::<&str, Point>::new(), BTreeMap::<&str, Point>::new());
    for &cell in &layout.cells {
        let (name, (x, y)) = (layout.info.label(cell), layout.centre(cell));
        let (letters, number) = name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let (left, bottom) =
            if is_filled { (FRAME / 2.0, layout.height - FRAME / 2.0) } else { (x - offset, y + offset) };
        let column = columns.entry(letters).or_insert((x, bottom));
        column.1 = column.1.max(bottom);
        let row = rows.entry(number).or_insert((left, y));
        row.0 = row.0.min(left);
    }
    columns.into_iter().chain(rows).map(|(name, place)| text(place, 5.5, LIGHT, name)).collect()
}
