//! The cells that `highlight` clauses pick out: a glow behind a piece, or a small square on an empty cell.

use super::layout::BoardLayout;
use super::scene::{Item, ORIGIN, Role, circle, group, slab};
use crate::color::{Color, INK};
use crate::legend::Legend;
use crate::places;
use game::View;
use model::looks::Highlight;

pub fn draw(legend: &Legend, layout: &BoardLayout, view: &View, highlights: &[Highlight]) -> Vec<Item> {
    let info = legend.info;
    let mut items = Vec::new();
    for highlight in highlights {
        let declared = &info.staging.highlights[highlight.index];
        let color = declared.color.map_or_else(|| legend.player(highlight.player).color, Color);
        let title = match declared.color {
            Some(_) => declared.name.clone(),
            None => format!("{}: {}", declared.name, legend.player(highlight.player).name),
        };
        for cell in highlight.cells.iter().map(|&cell| places::ground(info, cell)).filter(|&cell| layout.has(cell)) {
            let sign = match view.pieces.iter().any(|piece| piece.cell == cell) {
                true => vec![
                    circle(ORIGIN, 14.3).tint(color, 0.35).stroke(color, 1.2),
                    circle(ORIGIN, 11.0).tint(color, 0.5),
                ],
                false => vec![slab(ORIGIN, (10.0, 10.0), 1.0).fill(color).stroke(color.mixed(INK, 0.6), 0.5)],
            };
            let role = Role::Highlight(info.cell(cell).to_owned());
            items.push(group(layout.centre(cell), sign).titled(title.clone()).role(role));
        }
    }
    items
}
