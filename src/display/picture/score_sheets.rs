//! A score sheet, with a line for each box and a column for each player.

use super::lettering::fitted;
use super::path::Path;
use super::scene::{Anchor, ORIGIN, Part, Scene, TargetSort, group, path, slab};
use crate::color::{Color, INK, PAPER};
use crate::english::capitalised;
use crate::facts::{label, player_name};
use crate::legend::Legend;
use game::View;
use model::equipment::Sheet;
use model::{Info, Player};

const LINE: f32 = 27.0;
const NAMES: f32 = 112.0;
const COLUMN: f32 = 56.0;
/// On a wide table, a sheet with more lines is in two halves.
const MOST_LINES: usize = 8;
const RULING: Color = Color([0xb9, 0xb2, 0xa4]);

/// What the page calls a box, so that it can be clicked as a card is.
pub fn box_handle(info: &Info, sheet: &Sheet, owner: Option<Player>, name: &str) -> String {
    format!("{}:{name}", owned(info, owner, &sheet.name))
}

fn owned(info: &Info, owner: Option<Player>, name: &str) -> String {
    owner.map_or(name.to_owned(), |owner| format!("{}.{name}", info.player(owner)))
}

/// The value of a box, if the viewer sees it.
pub fn box_value<'a>(info: &Info, view: &'a View, owner: Option<Player>, name: &str) -> Option<&'a str> {
    let name = owned(info, owner, name);
    view.variables.iter().find(|(own, _)| *own == name).map(|(_, value)| value.as_str())
}

/// It has the columns that the viewer sees.
pub fn draw(legend: &Legend, view: &View, sheet: &Sheet, is_narrow: bool) -> Scene {
    let info = legend.info;
    let owners = (0..info.players.len() as u16).map(|player| Some(Player(player))).chain([None]);
    let is_seen = |owner: &Option<Player>| sheet.boxes.iter().any(|name| box_value(info, view, *owner, name).is_some());
    let owners: Vec<Option<Player>> = owners.filter(is_seen).collect();
    let halves = if is_narrow || sheet.boxes.len() <= MOST_LINES { 1 } else { 2 };
    let parts = sheet.boxes.chunks(sheet.boxes.len().div_ceil(halves).max(1)).filter(|_| !owners.is_empty());
    Scene::shelf(parts.map(|boxes| draw_part(info, view, sheet, &owners, boxes)), 6.0)
}

fn draw_part(info: &Info, view: &View, sheet: &Sheet, owners: &[Option<Player>], boxes: &[String]) -> Scene {
    let size = (NAMES + owners.len() as f32 * COLUMN, (boxes.len() + 1) as f32 * LINE);
    let mut part = Scene::around(slab(ORIGIN, size, 4.0).fill(PAPER), size);
    let at = |column: usize, line: usize| (NAMES + (column as f32 + 0.5) * COLUMN, (line as f32 + 0.5) * LINE);
    for (column, &owner) in owners.iter().enumerate() {
        part.items.extend(owner.map(|owner| fitted(at(column, 0), 12.0, COLUMN - 6.0, INK, &player_name(info, owner))));
        for (line, name) in (1..).zip(boxes) {
            let value = box_value(info, view, owner, name).unwrap_or("?");
            let face = slab(ORIGIN, (COLUMN - 3.0, LINE - 3.0), 2.0).clear().part(Part::Face);
            let written = (value != Sheet::BLANK).then(|| fitted(ORIGIN, 15.0, COLUMN - 8.0, INK, value));
            let title = format!("{}: {value}", label(info, name));
            let drawn = group(at(column, line), [face].into_iter().chain(written)).titled(title);
            part.items.push(drawn.target(&box_handle(info, sheet, owner, name), TargetSort::Place, ORIGIN));
        }
    }
    for (line, name) in (1..).zip(boxes) {
        let name = fitted((6.0, at(0, line).1), 12.5, NAMES - 4.0, INK, &capitalised(&label(info, name)));
        part.items.push(name.regular().anchored(Anchor::Start));
    }
    let across = (1..=boxes.len()).map(|line| [0.0, size.0].map(|x| (x, line as f32 * LINE)));
    let down = (0..owners.len()).map(|column| [0.0, size.1].map(|y| (NAMES + column as f32 * COLUMN, y)));
    part.items.push(path(across.chain(down).map(Path::line).collect()).stroke(RULING, 0.7));
    part
}
