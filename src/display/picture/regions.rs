//! Regions, as tints and names on their cells, or as a line round them.

use super::layout::BoardLayout;
use super::lettering::fitted;
use super::path::Path;
use super::scene::{Item, ORIGIN, Part, Point, group, path};
use crate::color::{Color, INK, WHITE};
use crate::legend::Legend;
use model::ordering::Arrange;
use model::{CellInfo, Info, Region};

/// What its regions make of a cell.
pub struct CellLook<'a> {
    pub fill: Color,
    pub explanation: String,
    /// The region that names it, with its symbol.
    pub label: Option<(&'a Region, String)>,
}

/// Each cell's regions, largest first, so that the smallest names the cell.
pub fn by_cell(info: &Info) -> Vec<Vec<&Region>> {
    let mut regions: Vec<&Region> = info.regions.iter().collect();
    regions.arrange_by_key(|region| std::cmp::Reverse(region.cells.len()));
    let mut by_cell = vec![Vec::new(); info.cells.len()];
    for region in regions {
        region.cells.iter().for_each(|cell| by_cell[cell.index()].push(region));
    }
    by_cell.truncate(info.own_cells().len());
    by_cell
}

pub fn dress<'a>(legend: &Legend, cell: &CellInfo, regions: &[&'a Region], mut fill: Color) -> CellLook<'a> {
    let mut explanation = cell.name.replace('_', " ");
    let mut label = None;
    for &region in regions {
        let emblem = legend.region(region);
        // A large region with a colour of its own is the board's paint, and needs no name on every cell.
        let is_large = 3 * region.cells.len() > legend.info.own_cells().len();
        fill = match () {
            _ if legend.is_outlined(region) => fill,
            _ if is_large && legend.color(&region.name).is_some() => fill.mixed(emblem.color, 0.9),
            _ => fill.mixed(emblem.color.mixed(WHITE, 0.55), 0.75),
        };
        explanation += &format!(", {}", emblem.explanation());
        label = if is_large { label } else { Some((region, emblem.symbol)) };
    }
    CellLook { fill, explanation, label }
}

/// A region's symbol, or its name under its owner's. It is small enough for a piece to cover.
pub fn label(legend: &Legend, region: &Region, label: &str, (x, y): Point, color: Color) -> Vec<Item> {
    let line = |words: &str, drop: f32, size: f32| fitted((x, y + drop), size, 19.5, color, words);
    match region.owner {
        _ if label.chars().count() == 1 => vec![line(label, 0.0, 13.0)],
        Some(owner) => vec![line(&legend.whose(owner), -3.0, 4.0), line(label, 2.0, 5.5)],
        None => vec![line(label, 0.0, 5.5)],
    }
}

pub fn outlines(legend: &Legend, layout: &BoardLayout) -> Vec<Item> {
    let info = legend.info;
    let outline = |region: &Region| {
        let cells = region.cells.iter().filter(|cell| layout.cells.contains(cell));
        let border = Path::border(cells.map(|&cell| layout.corners(layout.centre(cell), 1.0)));
        group(ORIGIN, [path(border).stroke(legend.region(region).color.mixed(INK, 0.1), 1.5)]).part(Part::Lining)
    };
    info.regions.iter().filter(|region| legend.is_outlined(region)).map(outline).collect()
}
