//! What lies on cells: a symbol, or a heap that can be counted.

use super::layout::BoardLayout;
use super::paint::{fitting_size, text, title};
use super::pieces::{draw_count, times};
use crate::color::{Color, INK};
use crate::legend::Legend;
use crate::places;
use game::{MarkInfo, View};
use model::ordering::Arrange;
use model::source::escape_markup;

const MOST_IN_A_HEAP: u64 = 24;
/// Turning by this angle packs a heap evenly, as in a sunflower.
const GOLDEN_ANGLE: f32 = 2.399_963;
/// Where marks go when a piece or another mark has the middle.
const SIDE_PLACES: [(f32, f32); 4] = [(-21.0, 13.0), (21.0, 13.0), (-24.0, -2.0), (24.0, -2.0)];

pub fn draw(legend: &Legend, layout: &BoardLayout, view: &View) -> Vec<String> {
    let is_drawn = |mark: &&MarkInfo| !legend.is_blank(mark.mark) && places::link(legend.info, mark.cell).is_none();
    let mut marks: Vec<&MarkInfo> = view.marks.iter().filter(is_drawn).collect();
    marks.arrange_by_key(|mark| mark.cell);
    let mut parts = Vec::new();
    for on_cell in marks.chunk_by(|a, b| a.cell == b.cell) {
        let cell = on_cell[0].cell;
        let has_room = on_cell.len() == 1 && !view.pieces.iter().any(|piece| piece.cell == cell);
        let (x, y) = layout.centre(cell);
        let name = escape_markup(&legend.info.cells[cell.index()].name);
        for (mark, (across, down)) in on_cell.iter().zip(SIDE_PLACES) {
            let place = if has_room { format!("{x} {y})") } else { format!("{} {}) scale(.45)", x + across, y + down) };
            parts.push(format!(
                r#"<g class="mark" data-cell="{name}" transform="translate({place}">{}</g>"#,
                draw_mark(legend, mark)
            ));
        }
    }
    parts
}

fn draw_mark(legend: &Legend, mark: &MarkInfo) -> String {
    let emblem = legend.badge(mark.mark);
    let name = &legend.info.words[mark.mark.index()];
    let owner = mark.owner.map(|owner| legend.player(owner));
    let whose = owner.as_ref().map_or(String::new(), |owner| format!("{}'s ", owner.name));
    let edge = owner.map_or(emblem.color.mixed(INK, 0.5), |owner| owner.color);
    let mut parts = vec![title(&format!("{}{whose}{}", times(mark.count as usize), emblem.explanation()))];
    let is_in_pit = legend.has_pits();
    if is_in_pit || (mark.count > 1 && legend.symbol(name).is_none()) {
        parts.push(heap(mark.count, emblem.color, edge));
    } else {
        parts.push(format!(
            r#"<rect x="-13" y="-13" width="26" height="26" rx="5" transform="rotate(45)" fill="{}" stroke="{edge}" stroke-width="2.5"/>"#,
            emblem.color
        ));
        parts.push(text("symbol", (0.0, 0.0), fitting_size(&emblem.symbol, 17.0, 20.0), emblem.ink, &emblem.symbol));
    }
    if is_in_pit || mark.count > 1 {
        parts.push(draw_count((20.0, 20.0), 8.0, mark.count));
    }
    parts.concat()
}

fn heap(count: u64, color: Color, edge: Color) -> String {
    let count = count.min(MOST_IN_A_HEAP);
    let spread = (20.0 / (count as f32).sqrt()).min(6.8);
    let seed = |index: u64| {
        let (radius, angle) = (spread * (index as f32 + 0.4).sqrt(), index as f32 * GOLDEN_ANGLE);
        format!(
            r#"<circle cx="{:.1}" cy="{:.1}" r="{:.1}"/>"#,
            radius * angle.cos(),
            radius * angle.sin(),
            spread * 0.75
        )
    };
    format!(r#"<g fill="{color}" stroke="{edge}" stroke-width=".8">{}</g>"#, (0..count).map(seed).collect::<String>())
}
