//! Cards and dice, one by one and fanned out.

use super::block::Panel;
use super::layout::Point;
use super::paint::{fitting_size, text, title};
use super::pieces::{draw_count, times};
use crate::color::{Color, INK, PAPER};
use crate::facts::label;
use crate::legend::{Legend, abbreviation};
use crate::piles::{MOST_ALIKE, ShownPile};
use model::Word;
use model::equipment::StoreStyle;
use model::faces::{Face, Sign};

const CARD: Point = (66.0, 92.0);
const DIE: f32 = 40.0;
/// The part of a card that holds its rank and suit, which no neighbour may cover.
const INDEX: Point = (27.0, 52.0);
const GAP: f32 = 6.0;
const BACK: Color = Color([0x2c, 0x4a, 0x8c]);
const EDGE: Color = Color([0x77, 0x70, 0x66]);
/// Of a pile that lies face down, no more are drawn.
const MOST_BACKS: u64 = 20;

/// How much of the table a pile may take.
#[derive(Clone, Copy)]
pub struct PileRoom {
    pub width: f32,
    pub scale: f32,
    /// Whether cards that lie face down are held as a hand, rather than squared up as a deck.
    pub is_hand: bool,
}

pub fn draw(legend: &Legend, pile: &ShownPile, room: PileRoom) -> Panel {
    let is_dice = pile.style == StoreStyle::Dice;
    let (size, scale) = if is_dice { ((DIE, DIE), 1.0) } else { (CARD, room.scale) };
    let shown = |&(word, count): &(Word, u64)| {
        let (copies, each) = if count > MOST_ALIKE { (1, count) } else { (count, 1) };
        std::iter::repeat_n(Some((word, each)), copies as usize)
    };
    let backs = pile.face_down.min(if room.is_hand || is_dice { MOST_BACKS } else { 4 });
    let items: Vec<_> = pile.open.iter().flat_map(shown).chain((0..backs).map(|_| None)).collect();

    let (closest, furthest) = match () {
        _ if is_dice => (DIE + GAP, DIE + GAP),
        _ if backs == 0 => (INDEX.0, CARD.0 + GAP),
        _ => (2.0, if room.is_hand { 14.0 } else { 2.0 }),
    };
    let spare = (room.width / scale - size.0).max(0.0);
    let rows = items.len().div_ceil((spare / closest) as usize + 1).max(1);
    let in_a_row = items.len().div_ceil(rows).max(1);
    let step = (furthest.min(spare / (in_a_row - 1).max(1) as f32), if is_dice { DIE + GAP } else { INDEX.1 });
    let last = ((in_a_row - 1) as f32 * step.0, (rows - 1) as f32 * step.1);
    let mut fan = Panel::space((last.0 + size.0) * scale, (last.1 + size.1) * scale);
    let place = |index: usize| {
        let (column, row) = ((index % in_a_row) as f32, (index / in_a_row) as f32);
        ((size.0 / 2.0 + column * step.0) * scale, (size.1 / 2.0 + row * step.1) * scale)
    };
    let scaled = |svg: &str| format!(r#"<g transform="scale({scale})"><g class="body">{svg}</g></g>"#);
    if items.is_empty() && !is_dice {
        let paint = format!(r#"fill="none" stroke="{PAPER}" stroke-opacity=".25" stroke-width="2""#);
        fan.draw(place(0), scaled(&slab(size, &paint)), None);
    }
    for (index, item) in items.iter().enumerate() {
        let Some((word, count)) = *item else {
            let count = (index + 1 == items.len() && pile.face_down > 1 && (!is_dice || backs < pile.face_down))
                .then(|| draw_count((0.0, 0.0), 19.0, pile.face_down));
            let explanation = title(&format!("{}: {} unseen", label(legend.info, pile.store), pile.face_down));
            fan.draw(place(index), explanation + &scaled(&(draw_back(size) + &count.unwrap_or_default())), None);
            continue;
        };
        let name = &legend.info.words[word.index()];
        let mut body = if is_dice { draw_die(legend, name) } else { draw_card(legend, pile, word) };
        body.extend((count > 1).then(|| draw_count((13.0 - size.0 / 2.0, size.1 / 2.0 - 13.0), 11.0, count)));
        let is_row_end = (index + 1) % in_a_row == 0 || index + 1 == items.len();
        let open_width = if is_row_end { size.0 } else { step.0.min(size.0) };
        let open_height = if index / in_a_row + 1 == rows { size.1 } else { step.1.min(size.1) };
        body += &format!(
            r#"<rect class="face" x="-{}" y="-{}" width="{open_width:.1}" height="{open_height}" rx="6" fill-opacity="0"/>"#,
            size.0 / 2.0,
            size.1 / 2.0
        );
        let explanation = title(&(times(count as usize) + &label(legend.info, name)));
        fan.draw(place(index), explanation + &scaled(&body), Some(pile.handle(name)));
    }
    fan
}

fn slab((width, height): Point, paint: &str) -> String {
    format!(r#"<rect x="-{}" y="-{}" width="{width}" height="{height}" rx="6" {paint}/>"#, width / 2.0, height / 2.0)
}

fn blank(size: Point) -> String {
    slab(size, &format!(r##"class="stock" fill="#fffdf7" stroke="{EDGE}""##))
}

fn draw_back(size: Point) -> String {
    let line = BACK.mixed(PAPER, 0.45);
    blank(size)
        + &slab((size.0 - 7.0, size.1 - 7.0), &format!(r#"fill="{BACK}""#))
        + &slab((size.0 - 17.0, size.1 - 17.0), &format!(r#"fill="none" stroke="{line}" stroke-width="1.5""#))
}

fn draw_card(legend: &Legend, pile: &ShownPile, card: Word) -> String {
    let face = Face::of(legend.info, card, pile.owner);
    let color = face.color.map(Color).or_else(|| suit_color(legend, face.suit.as_ref()?)).unwrap_or(INK);
    let color = if color.ink() == INK { color.mixed(INK, 0.3) } else { color };
    let short = |sign: &Sign| sign.symbol.clone().unwrap_or_else(|| abbreviation(sign.name));
    // The selector asks for text, not an emoji.
    let print = |words: &str, place: Point, size: f32, room: f32| {
        let selector = if words.is_ascii() { "" } else { "\u{fe0e}" };
        text("symbol", place, fitting_size(words, size, room), color, &format!("{words}{selector}"))
    };
    let (rank, corner) = (face.ranks.iter().map(short).collect::<String>(), (INDEX.0 - CARD.0) / 2.0);
    let mut parts = blank(CARD) + &print(&rank, (corner, -31.0), 22.0, 26.0);
    parts.extend(face.suit.as_ref().map(|suit| print(&short(suit), (corner, -9.0), 22.0, 22.0)));
    let unsigned = face.ranks.iter().chain(&face.suit).filter(|sign| sign.symbol.is_none());
    let names: Vec<String> = unsigned.map(|sign| label(legend.info, sign.name)).collect();
    if names.is_empty() {
        let (large, place) = face.suit.as_ref().map_or((rank, (0.0, 8.0)), |suit| (short(suit), (9.0, 20.0)));
        return parts + &print(&large, place, 42.0, 46.0);
    }
    let lines = names.iter().rev().take(3).zip([34.0, 21.0, 8.0]);
    parts + &lines.map(|(name, y)| print(name, (0.0, y), 13.0, 64.0)).collect::<String>()
}

/// The colour that a suit is named for, or else one by its place among the suits.
fn suit_color(legend: &Legend, suit: &Sign) -> Option<Color> {
    let place = || legend.info.words.iter().position(|word| word == suit.name).map(Color::nth);
    Color::named(suit.name).or_else(place)
}

fn draw_die(legend: &Legend, name: &str) -> String {
    let Some(number @ 1..=6) = name.parse::<usize>().ok() else {
        let symbol = legend.symbol(name).map_or_else(|| label(legend.info, name), str::to_owned);
        let color = legend.color(name).unwrap_or(INK);
        return blank((DIE, DIE)) + &text("symbol", (0.0, 0.0), fitting_size(&symbol, 24.0, 36.0), color, &symbol);
    };
    let pairs = [(10, -10), (10, 10), (10, 0)].into_iter().take(number / 2).flat_map(|(x, y)| [(x, y), (-x, -y)]);
    let pips: String = pairs.chain((number % 2 == 1).then_some((0, 0))).map(|(x, y)| format!("M{x} {y}h0")).collect();
    blank((DIE, DIE)) + &format!(r#"<path d="{pips}" stroke="{INK}" stroke-width="8" stroke-linecap="round"/>"#)
}
