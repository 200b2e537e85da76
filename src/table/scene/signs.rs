//! How a page is told of rules, players and the signs on the table.

use display::picture::{Emblem, Legend};
use display::piles;
use display::words::Wording;
use game::View;
use model::Info;
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Named {
    pub name: String,
    pub doc: String,
}

/// How a player or a word is shown.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ShownEmblem {
    pub(super) name: String,
    pub(super) symbol: String,
    pub(super) color: String,
    pub(super) ink: String,
    pub(super) doc: String,
}

impl From<Emblem> for ShownEmblem {
    fn from(Emblem { name, symbol, color, ink, doc }: Emblem) -> Self {
        Self { name, symbol, color: color.to_string(), ink: ink.to_string(), doc }
    }
}

pub fn players(info: &Info) -> Vec<ShownEmblem> {
    Legend::new(info).players().into_iter().map(ShownEmblem::from).collect()
}

pub fn named_rule(wording: &Wording, rule: usize) -> Named {
    Named { name: wording.rule_title(rule), doc: wording.rule_text(rule) }
}

pub fn house_rules(wording: &Wording) -> Vec<Named> {
    let (book, info) = (wording.game.rulebook(), wording.info);
    let is_added = |&rule: &usize| {
        let file = usize::from(info.rules[rule].span.file);
        file > 0 && !book.files[file].is_of_game && info.clauses.iter().any(|clause| clause.rule == rule)
    };
    (0..info.rules.len()).filter(is_added).map(|rule| named_rule(wording, rule)).collect()
}

pub fn signs_in_use(wording: &Wording, legend: &Legend, view: &View) -> Vec<ShownEmblem> {
    let plain_stores = view.stores.iter().filter(|(name, _)| piles::style_of(wording.info, name).is_none());
    let tokens = plain_stores.flat_map(|(_, tokens)| tokens.iter().map(|&(token, _)| token));
    let mut words = legend.signs_in(view);
    words.extend(tokens);
    words
        .into_iter()
        .map(|word| legend.badge(word).into())
        .chain(wording.info.regions.iter().map(|region| legend.region(region).into()))
        .collect()
}
