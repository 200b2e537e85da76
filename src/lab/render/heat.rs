//! Heat maps of the match-ups and of the board, as SVG.

use super::charts::{BLUE, ORANGE, hex, label, svg};
use super::columns::amount;
use crate::report::{Figure, Significance, Unit};
use display::picture::BoardLayout;
use display::places;
use model::source::escape_markup;
use model::{Cell, CellInfo, Info};
use std::collections::BTreeMap;

/// More choices than this cannot be read in one square, so the middling ones are left out.
const MOST_CHOICES: usize = 24;
const SQUARE: f64 = 38.0;
const LETTER_WIDTH: f64 = 7.5;
/// An effect of this size gets the deepest colour.
const STRONG_EFFECT: f64 = 0.35;

/// `ranking` names the choices, strongest first.
pub fn matchups(ranking: &[&str], figures: &[Figure]) -> String {
    let mut names = ranking.to_vec();
    if names.len() > MOST_CHOICES {
        names.drain(MOST_CHOICES / 2..names.len() - MOST_CHOICES / 2);
    }
    let margin = names.iter().map(|name| name.chars().count()).max().unwrap_or(0) as f64 * LETTER_WIDTH + 12.0;
    let top = margin * 0.75;
    let mut marks = String::new();
    for (place, name) in names.iter().enumerate() {
        let (middle, name) = ((place as f64 + 0.5) * SQUARE, escape_markup(name));
        marks += &label(margin - 6.0, top + middle + 4.0, "end", &name);
        let slanted = label(0.0, 0.0, "start", &name);
        marks += &format!(r#"<g transform="translate({} {}) rotate(-45)">{slanted}</g>"#, margin + middle, top - 6.0);
    }
    let place = |name: &str| names.iter().position(|other| *other == name).map(|place| place as f64 * SQUARE);
    for figure in figures {
        if let Some((down, across)) = place(&figure.name).zip(figure.against.as_deref().and_then(place)) {
            marks += &square(margin + across, top + down, figure);
        }
    }
    let side = names.len() as f64 * SQUARE;
    svg(margin + side + top, top + side, "match-ups", &marks)
}

fn square(x: f64, y: f64, figure: &Figure) -> String {
    let effect = figure.effect.unwrap_or(0.0);
    let fill = tint(if effect > 0.0 { BLUE } else { ORANGE }, effect.abs() / STRONG_EFFECT);
    let weight = if matches!(figure.verdict, Some(Significance::Higher | Significance::Lower)) { 700 } else { 400 };
    let [low, high] = figure.interval.unwrap_or_default().map(|share| amount(share, Unit::Share));
    format!(
        r#"<g font-weight="{weight}"><title>{}: {low} to {high}, in {} games</title><rect x="{x}" y="{y}" width="{size}" height="{size}" fill="{fill}"/>{}</g>"#,
        escape_markup(&figure.label()),
        figure.games.unwrap_or(0),
        label(x + SQUARE / 2.0, y + SQUARE / 2.0 + 4.0, "middle", &format!("{:.0}", 100.0 * figure.value)),
        size = SQUARE - 1.0,
    )
}

/// Each cell and link with its name and its arrivals in a game.
pub fn board(info: &Info, arrivals: &BTreeMap<String, u64>, games: u64) -> String {
    let layout = BoardLayout::new(info, false);
    let has_links = places::links(info).next().is_some();
    let most = arrivals.values().copied().max().unwrap_or(0).max(1);
    let count = |place: &CellInfo| arrivals.get(&place.name).copied().unwrap_or(0) as f64;
    let cells = info.own_cells().iter().zip(0..).map(|(cell, number)| {
        let (x, y) = layout.centre(Cell(number));
        let (name_size, size) = if has_links { (5.0, 6.0) } else { (7.0, 9.0) };
        format!(
            r##"<path d="{}" fill="{}" stroke="#d5d0c2"/><g text-anchor="middle" fill="#26262b"><text x="{x}" y="{}" style="font-size:{name_size}px" opacity=".7">{}</text><text x="{x}" y="{}" style="font-size:{size}px">{:.2}</text></g>"##,
            layout.patch(Cell(number)),
            tint(ORANGE, count(cell) / most as f64),
            y - name_size / 2.0,
            escape_markup(&cell.name),
            y + size - 2.5,
            count(cell) / games.max(1) as f64,
        )
    });
    let links = places::links(info).map(|link| {
        let (place, (x, y)) = (&info.cells[link.place.index()], layout.centre(link.place));
        format!(
            r##"<g><title>{}</title><path d="{}" fill="{}" stroke="#d5d0c2"/><text x="{x}" y="{}" text-anchor="middle" fill="#26262b" style="font-size:4.5px">{:.2}</text></g>"##,
            escape_markup(&place.name),
            layout.patch(link.place),
            tint(ORANGE, count(place) / most as f64),
            y + 1.5,
            count(place) / games.max(1) as f64,
        )
    });
    let lines = info.equipment.lines.iter().map(|&(one, other)| {
        let ((x1, y1), (x2, y2)) = (layout.centre(one), layout.centre(other));
        format!(r##"<path d="M{x1} {y1}L{x2} {y2}" stroke="#8a8577" stroke-width="1.5"/>"##)
    });
    let parts: String = lines.chain(cells).chain(links).collect();
    // The layout is in millimetres.
    let parts = format!(r#"<g transform="scale(2)" stroke-width=".5">{parts}</g>"#);
    svg((2.0 * layout.width).into(), (2.0 * layout.height).into(), "heat map of the board", &parts)
}

/// From nearly white at 0, to a colour at 1 on which dark text can still be read.
fn tint(color: [u8; 3], depth: f64) -> String {
    hex(color.map(|part| (250.0 + (f64::from(part) - 250.0) * 0.8 * depth.min(1.0)) as u8))
}
