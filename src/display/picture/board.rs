//! The empty board: its frame, cells, regions and coordinates.

use super::layout::{BoardLayout, CELL, FRAME, Point};
use super::paint::{fitting_size, text, title};
use crate::color::{Color, INK, PAPER};
use crate::legend::Legend;
use crate::places;
use model::ordering::Arrange;
use model::source::escape_markup;
use model::{Cell, CellInfo, Grid, Info, Region};
use std::collections::BTreeMap;

pub const WOOD: Color = Color([0x6b, 0x48, 0x2d]);
pub const LIGHT: Color = Color([0xf1, 0xdf, 0xba]);
const WHITE: Color = Color([0xff; 3]);
pub const DARK: Color = Color([0xb9, 0x8a, 0x5a]);

/// How the cells of a board look.
#[derive(Clone, Copy, PartialEq)]
enum CellStyle {
    Shaded,
    /// The cells are the dark squares.
    Chequered,
    /// With no pieces to stand on them, cells are pits for marks.
    Pits,
    /// Blank, so that the lines between cells stand out.
    Paper,
}

pub fn draw(legend: &Legend, layout: &BoardLayout) -> String {
    let info = legend.info;
    let is_chequered = uses_one_color(info);
    let finish = match () {
        _ if places::has_outer_sides(info) => CellStyle::Paper,
        _ if legend.has_pits() => CellStyle::Pits,
        _ if is_chequered => CellStyle::Chequered,
        _ => CellStyle::Shaded,
    };
    let outlines = ground(info, layout, is_chequered);
    let mut parts = vec![frame(info, &outlines)];
    if is_chequered {
        parts.push(format!(r#"<path class="ground" d="{outlines}" fill="{LIGHT}"/>"#));
    }
    if finish == CellStyle::Paper {
        parts.push(format!(
            r#"<path class="ground" d="{outlines}" fill="{PAPER}" stroke="{PAPER}" stroke-width="14" stroke-linejoin="round"/>"#
        ));
    }
    for (index, regions) in regions_by_cell(info).iter().enumerate() {
        parts.push(draw_cell(legend, layout, Cell(index as u16), regions, finish));
    }
    if info.grid == Grid::Square {
        parts.push(coordinates(info, layout, is_chequered));
    }
    parts.join("\n")
}

/// The outlines of the cells or, if it is `filled`, of the whole rectangle that they lie in.
pub fn ground(info: &Info, layout: &BoardLayout, filled: bool) -> String {
    let outline = |(x, y)| layout.outline(layout.centre_at(x, y), 1.0);
    let (columns, rows) = layout.last;
    match filled {
        true => (0..=rows).flat_map(|y| (0..=columns).map(move |x| (x, y))).map(outline).collect(),
        false => info.own_cells().iter().map(|cell| outline((cell.x, cell.y))).collect(),
    }
}

pub fn frame(info: &Info, outlines: &str) -> String {
    let is_narrow = info.grid == Grid::Hex && !places::has_outer_sides(info);
    let width = if is_narrow { FRAME } else { 2.0 * FRAME };
    format!(
        r#"<path class="frame" d="{outlines}" fill="{WOOD}" stroke="{WOOD}" stroke-width="{width}" stroke-linejoin="round"/>"#
    )
}

/// What its regions make of a cell.
pub struct CellLook<'a> {
    pub fill: Color,
    pub explanation: String,
    /// The region that names it, with its symbol.
    pub label: Option<(&'a Region, String)>,
}

pub fn dress<'a>(legend: &Legend, cell: &CellInfo, regions: &[&'a Region], mut fill: Color) -> CellLook<'a> {
    let mut explanation = cell.name.clone();
    let mut label = None;
    for &region in regions {
        let emblem = legend.region(region);
        // A large region with a colour of its own is the board's paint, and needs no name on every cell.
        let is_large = 3 * region.cells.len() > legend.info.own_cells().len();
        let is_paint = is_large && legend.color(&region.name).is_some();
        fill = if is_paint { fill.mixed(emblem.color, 0.9) } else { fill.mixed(emblem.color.mixed(WHITE, 0.55), 0.75) };
        explanation += &format!(", {}", emblem.explanation());
        label = if is_large { label } else { Some((region, emblem.symbol)) };
    }
    CellLook { fill, explanation, label }
}

/// A cell or a link, as the page finds it. `more` holds any further attributes.
pub fn clickable(name: &str, (x, y): Point, more: &str, parts: &[String]) -> String {
    let name = escape_markup(name);
    format!(r#"<g class="cell" data-cell="{name}" data-x="{x}" data-y="{y}"{more}>{}</g>"#, parts.concat())
}

fn draw_cell(legend: &Legend, layout: &BoardLayout, cell: Cell, regions: &[&Region], finish: CellStyle) -> String {
    let info = legend.info;
    let place = &info.cells[cell.index()];
    let (x, y) = layout.centre(cell);
    let bare = match finish {
        CellStyle::Paper => PAPER,
        CellStyle::Chequered => DARK,
        CellStyle::Shaded | CellStyle::Pits => LIGHT.mixed(DARK, shade(info.grid, place)),
    };
    let CellLook { fill, explanation, label } = dress(legend, place, regions, bare);
    let edge = fill.mixed(INK, if finish == CellStyle::Paper { 0.08 } else { 0.3 });
    let faint = fill.mixed(fill.ink(), 0.55);
    let mut parts = vec![title(&explanation)];
    if finish == CellStyle::Pits {
        parts.push(format!(r#"<path class="face" d="{}" fill="{DARK}"/>"#, layout.outline((x, y), 1.01)));
        let pit = fill.mixed(WOOD, 0.75);
        parts.push(format!(r#"<circle cx="{x}" cy="{y}" r="26" fill="{pit}" stroke="{WOOD}" stroke-width="2"/>"#));
    } else {
        parts
            .push(format!(r#"<path class="face" d="{}" fill="{fill}" stroke="{edge}"/>"#, layout.outline((x, y), 1.0)));
        parts.extend(label.map(|(region, label)| draw_label(legend, region, &label, (x, y), faint)));
    }
    if info.grid == Grid::Hex {
        let drop = if layout.size.1 > CELL { 31.0 } else { 26.0 };
        parts.push(text("name", (x, y + drop), 7.5, faint, &place.name));
    }
    clickable(&place.name, (x, y), "", &parts)
}

/// A region's symbol, or its name under its owner's. It is small enough for a piece to cover.
pub fn draw_label(legend: &Legend, region: &Region, label: &str, (x, y): Point, color: Color) -> String {
    let line =
        |words: &str, drop: f32, size: f32| text("label", (x, y + drop), fitting_size(words, size, 39.0), color, words);
    match region.owner {
        _ if label.chars().count() == 1 => line(label, 0.0, 26.0),
        Some(owner) => line(&format!("{}'s", legend.player(owner).name), -6.0, 8.0) + &line(label, 4.0, 11.0),
        None => line(label, 0.0, 11.0),
    }
}

/// Neighbours differ a little in shade, which helps the eye along a line.
fn shade(grid: Grid, cell: &CellInfo) -> f32 {
    match grid {
        Grid::Square => [0.45, 0.0][(cell.x + cell.y).rem_euclid(2) as usize],
        Grid::Hex => [0.0, 0.12, 0.24][cell.x.rem_euclid(3) as usize],
    }
}

/// Whether the cells are those of one colour on a chequered board, whose other squares are then drawn too.
fn uses_one_color(info: &Info) -> bool {
    let (cells, color) = (info.own_cells(), |cell: &CellInfo| (cell.x + cell.y) % 2);
    let area = cells.iter().map(|cell| cell.x + 1).max().unwrap_or(0) as usize
        * cells.iter().map(|cell| cell.y + 1).max().unwrap_or(0) as usize;
    info.grid == Grid::Square
        && (2..=4 * cells.len()).contains(&area)
        && cells.windows(2).all(|pair| color(&pair[0]) == color(&pair[1]))
}

/// Each cell's regions, largest first, so that the smallest names the cell.
pub fn regions_by_cell(info: &Info) -> Vec<Vec<&Region>> {
    let mut regions: Vec<&Region> = info.regions.iter().collect();
    regions.arrange_by_key(|region| std::cmp::Reverse(region.cells.len()));
    let mut by_cell = vec![Vec::new(); info.cells.len()];
    for region in regions {
        region.cells.iter().for_each(|cell| by_cell[cell.index()].push(region));
    }
    by_cell.truncate(info.own_cells().len());
    by_cell
}

/// Letters under each column's lowest cell and numbers before each row's first, on the frame.
pub fn coordinates(info: &Info, layout: &BoardLayout, is_filled: bool) -> String {
    let offset = (layout.size.0 + FRAME) / 2.0 + if places::has_outer_sides(info) { 3.5 } else { 0.0 };
    let (mut columns, mut rows) = (BTreeMap::<&str, Point>::new(), BTreeMap::<&str, Point>::new());
    for cell in info.own_cells() {
        let (letters, number) = cell.name.split_at(cell.name.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let (x, y) = layout.centre_at(cell.x, cell.y);
        let (left, bottom) =
            if is_filled { (FRAME / 2.0, layout.height - FRAME / 2.0) } else { (x - offset, y + offset) };
        let column = columns.entry(letters).or_insert((x, bottom));
        column.1 = column.1.max(bottom);
        let row = rows.entry(number).or_insert((left, y));
        row.0 = row.0.min(left);
    }
    columns.into_iter().chain(rows).map(|(name, place)| text("name", place, 11.0, LIGHT, name)).collect()
}
