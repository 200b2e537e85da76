//! One thing of a pile, whatever it is: a card, a die or a token.

use super::figure::Figure;
use super::lettering::{fitted, pips};
use super::piles::TablePile;
use super::scene::{Item, ORIGIN, Part, Point, circle, slab};
use super::{cards, pieces, tiles, written_cards};
use crate::color::{Color, INK, PAPER};
use crate::facts::label;
use crate::legend::Legend;
use model::equipment::StoreStyle;
use model::{Player, Word};

pub const DIE: Point = (36.0, 36.0);
const TOKEN: Point = (46.0, 40.0);

pub fn draw(legend: &Legend, style: Option<StoreStyle>, word: Word, owner: Option<Player>) -> Figure {
    let info = legend.info;
    let explanation = label(info, info.word(word));
    match style {
        _ if let Some(tile) = info.tile(word) => tiles::figure(legend, tile, owner, true),
        Some(StoreStyle::Cards) if cards::is_wordy(info, word) => written_cards::draw(legend, word),
        Some(StoreStyle::Cards) => cards::face(legend, word, owner),
        Some(StoreStyle::Dice) => {
            Figure { size: DIE, items: die(legend, info.word(word)), may_overlap: false, explanation }
        }
        None => {
            let name = fitted((0.0, 15.0), 7.5, TOKEN.0, PAPER, &explanation).regular();
            let items = token(legend, word, owner).into_iter().map(|item| item.moved((0.0, -6.0))).chain([name]);
            Figure {
                size: TOKEN,
                items: items.collect(),
                may_overlap: false,
                explanation: legend.badge(word).explanation(),
            }
        }
    }
}

/// One that cannot be seen. It has a tile's back where the pile can hold nothing else.
pub fn back(legend: &Legend, pile: &TablePile) -> Figure {
    let info = legend.info;
    let tile = pile.sorts.first().filter(|_| pile.sorts.iter().all(|&word| info.tile(word).is_some()));
    let (size, items) = match pile.style {
        Some(StoreStyle::Cards) if let Some(tile) = tile.and_then(|&word| info.tile(word)) => {
            return tiles::figure(legend, tile, pile.owner, false);
        }
        Some(StoreStyle::Cards) => (cards::CARD, pile.back.draw(cards::CARD)),
        Some(StoreStyle::Dice) => (DIE, pile.back.draw(DIE)),
        None => (TOKEN, vec![circle((0.0, -6.0), 13.0).fill(pile.back.color()).stroke(PAPER, 1.5)]),
    };
    Figure { size, items, may_overlap: pile.style != Some(StoreStyle::Dice), explanation: String::new() }
}

/// A piece in hand is drawn as it will be on the board.
fn token(legend: &Legend, word: Word, owner: Option<Player>) -> Vec<Item> {
    if let Some(owner) = owner.filter(|_| legend.is_kind(word)) {
        return pieces::body(legend, &pieces::bare(owner, word));
    }
    let (emblem, name) = (legend.badge(word), legend.info.word(word));
    let symbol = if name.parse::<i64>().is_ok() { name } else { &emblem.symbol };
    vec![
        circle(ORIGIN, 12.5).fill(PAPER).stroke(emblem.color.mixed(INK, 0.5), 0.6).part(Part::Stock),
        circle(ORIGIN, 10.7).fill(emblem.color),
        fitted(ORIGIN, 11.0, 16.0, emblem.ink, symbol),
    ]
}

fn die(legend: &Legend, name: &str) -> Vec<Item> {
    let face = match name.parse() {
        Ok(number @ 1..=6) if legend.symbol(name).is_none() => pips(number, 9.0, INK),
        _ => {
            let symbol = legend.symbol(name).map_or_else(|| label(legend.info, name), str::to_owned);
            fitted(ORIGIN, 20.0, 30.0, legend.color(name).map_or(INK, Color::on_paper), &symbol)
        }
    };
    vec![cards::blank(DIE, 6.5), slab(ORIGIN, (33.5, 33.5), 5.5).stroke(PAPER.mixed(INK, 0.08), 1.2), face]
}
