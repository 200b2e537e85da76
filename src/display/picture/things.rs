//! One thing of a pile, whatever it is: a card, a die or a token.

use super::figure::Figure;
use super::lettering::{fitted, pips};
use super::scene::{Item, ORIGIN, Part, Point, circle, slab};
use super::{cards, pieces, tiles, written_cards};
use crate::color::{Color, INK, PAPER};
use crate::facts::label;
use crate::legend::Legend;
use model::equipment::StoreStyle;
use model::{Player, Word};

pub const DIE: Point = (36.0, 36.0);
const TOKEN: Point = (46.0, 40.0);

/// With no word, its back.
pub fn draw(legend: &Legend, style: Option<StoreStyle>, word: Option<Word>, owner: Option<Player>) -> Figure {
    let info = legend.info;
    // The back of a card is a tile's where every card is a tile.
    let are_tiles =
        style == Some(StoreStyle::Cards) && info.equipment.cards.iter().all(|it| info.tile(it.word).is_some());
    let unseen = || info.equipment.cards.first().filter(|_| are_tiles).map(|card| card.word);
    if let Some(tile) = word.or_else(unseen).and_then(|word| info.tile(word)) {
        return tiles::figure(legend, tile, owner, word.is_some());
    }
    let explanation = word.map_or(String::new(), |word| label(info, info.word(word)));
    let plain = |size, items| Figure { size, items, may_overlap: word.is_none(), explanation: explanation.clone() };
    match (style, word) {
        (Some(StoreStyle::Cards), Some(word)) if cards::is_wordy(info, word) => written_cards::draw(legend, word),
        (Some(StoreStyle::Cards), Some(word)) => cards::face(legend, word, owner),
        (Some(StoreStyle::Cards), None) => plain(cards::CARD, cards::back(cards::CARD)),
        (Some(StoreStyle::Dice), Some(word)) => plain(DIE, die(legend, info.word(word))),
        (Some(StoreStyle::Dice), None) => Figure { may_overlap: false, ..plain(DIE, cards::back(DIE)) },
        (None, Some(word)) => {
            let name = fitted((0.0, 15.0), 7.5, TOKEN.0, PAPER, &explanation).regular();
            let items = token(legend, word, owner).into_iter().map(|item| item.moved((0.0, -6.0))).chain([name]);
            Figure { explanation: legend.badge(word).explanation(), ..plain(TOKEN, items.collect()) }
        }
        (None, None) => plain(TOKEN, vec![circle((0.0, -6.0), 13.0).fill(cards::BACK).stroke(PAPER, 1.5)]),
    }
}

/// A piece in hand is drawn as it will be on the board.
pub fn token(legend: &Legend, word: Word, owner: Option<Player>) -> Vec<Item> {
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
