//! What lies on cells: a symbol, or a heap that can be counted.

use super::layout::BoardLayout;
use super::lettering::{count, fitted, times};
use super::scene::{Item, ORIGIN, Role, circle, group, slab};
use crate::color::{Color, INK};
use crate::legend::Legend;
use crate::places;
use game::{MarkInfo, View};
use model::equipment::BoardStyle;
use model::ordering::Arrange;

const MOST_IN_A_HEAP: u64 = 24;
/// Turning by this angle packs a heap evenly, as in a sunflower.
const GOLDEN_ANGLE: f32 = 2.399_963;
/// Where marks go when a piece or another mark has the middle.
const SIDE_PLACES: [(f32, f32); 4] = [(-10.5, 6.5), (10.5, 6.5), (-12.0, -1.0), (12.0, -1.0)];
/// A mark with this symbol fills its cell, so that others lie on it.
const COVER: &str = "■";

pub fn draw(legend: &Legend, layout: &BoardLayout, view: &View) -> Vec<Item> {
    let is_drawn = |mark: &&MarkInfo| !legend.is_blank(mark.mark) && places::link(legend.info, mark.cell).is_none();
    let (covers, mut marks): (Vec<&MarkInfo>, Vec<_>) =
        view.marks.iter().filter(is_drawn).partition(|mark| legend.symbol(legend.info.word(mark.mark)) == Some(COVER));
    marks.arrange_by_key(|mark| mark.cell);
    let mut items: Vec<Item> = covers
        .iter()
        .map(|mark| placed(legend, mark, group(layout.centre(mark.cell), body(legend, view, mark))))
        .collect();
    for on_cell in marks.chunk_by(|a, b| a.cell == b.cell) {
        let cell = on_cell[0].cell;
        let has_room = on_cell.len() == 1 && !view.pieces.iter().any(|piece| piece.cell == cell);
        for (mark, aside) in on_cell.iter().zip(SIDE_PLACES) {
            let body = group(layout.centre(cell), body(legend, view, mark));
            items.push(placed(legend, mark, if has_room { body } else { body.moved(aside).scaled(0.45) }));
        }
    }
    items
}

/// A drawing of a mark, as the page finds it.
pub fn placed(legend: &Legend, mark: &MarkInfo, body: Item) -> Item {
    let whose = mark.owner.map_or(String::new(), |owner| legend.whose(owner) + " ");
    let title = format!("{}{whose}{}", times(mark.count), legend.badge(mark.mark).explanation());
    body.titled(title).role(Role::Mark(legend.info.cell(mark.cell).to_owned()))
}

/// Centred on the origin.
fn body(legend: &Legend, view: &View, mark: &MarkInfo) -> Vec<Item> {
    let (emblem, symbol) = (legend.badge(mark.mark), legend.symbol(legend.info.word(mark.mark)));
    let owners = mark.owner.map(|owner| legend.player(owner).color);
    // One with no colour of its own is all in its owner's.
    let (color, edge) = match (legend.color(legend.info.word(mark.mark)), owners) {
        (None, Some(owners)) => (owners, owners.ink()),
        _ => (emblem.color, owners.unwrap_or(emblem.color.mixed(INK, 0.5))),
    };
    let piles_up = view.marks.iter().any(|other| other.mark == mark.mark && other.count > 1);
    let is_heap = symbol.is_none() && (piles_up || legend.info.equipment.board == BoardStyle::Pits);
    let mut items = match symbol {
        _ if is_heap => heap(mark.count, color, edge),
        Some(COVER) => vec![slab(ORIGIN, (27.0, 27.0), 3.0).fill(color).stroke(edge, 1.0)],
        Some("●" | "○") => vec![circle(ORIGIN, 7.0).fill(color).stroke(edge, 1.0)],
        _ => vec![
            slab(ORIGIN, (14.0, 14.0), 2.5).fill(color).stroke(edge, 1.25).turned(45.0),
            fitted(ORIGIN, 8.5, 11.0, color.ink(), &emblem.symbol),
        ],
    };
    items.extend((is_heap || mark.count > 1).then(|| count((10.0, 10.0), 4.0, mark.count)));
    items
}

fn heap(count: u64, color: Color, edge: Color) -> Vec<Item> {
    let count = count.min(MOST_IN_A_HEAP);
    let spread = (10.0 / (count as f32).sqrt()).min(3.4);
    let seed = |index: u64| {
        let (radius, angle) = (spread * (index as f32 + 0.4).sqrt(), index as f32 * GOLDEN_ANGLE);
        circle((radius * angle.cos(), radius * angle.sin()), spread * 0.75).fill(color).stroke(edge, 0.4)
    };
    (0..count).map(seed).collect()
}
