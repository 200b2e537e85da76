//! How the piles lie as play begins, for a rulebook whose author has not said.

use super::Wording;
use super::english::{capitalised, plural};
use super::things::{MOST_COPIES, Transfer, card_noun};
use crate::naming::shown;
use crate::opening::dealt_with;
use crate::piles::{bare_name, style_of};
use game::{PileView, View, Viewer};
use model::equipment::StoreStyle;

/// What so many deals agree on is taken to be no luck.
const DEALS: u64 = 32;

/// A paragraph for each pile, or for each that all the players have alike.
pub(super) fn piles(wording: &Wording) -> Vec<String> {
    let (game, info) = (wording.game, wording.info);
    let states = (0..DEALS).filter(|_| !info.equipment.stores.is_empty()).map_while(|seed| dealt_with(game, seed).ok());
    let states: Vec<_> = states.collect();
    let Some(open) = states.first().map(|state| game.view(state, Viewer::Onlooker)) else { return Vec::new() };
    let deals: Vec<View> = states.iter().map(|state| shown(info, game.view(state, Viewer::Referee))).collect();
    let held = |deal: &View, pile: &PileView| {
        deal.stores.iter().find(|(name, _)| *name == pile.name).map(|(_, things)| things.clone()).unwrap_or_default()
    };
    let contents = |pile: &PileView| {
        let (things, style) = (held(&deals[0], pile), style_of(info, &pile.name));
        let count: u64 = things.iter().map(|&(_, copies)| copies).sum();
        let what = if count == 0 || style == Some(StoreStyle::Dice) {
            return None;
        } else if deals.iter().all(|deal| held(deal, pile) == things) {
            let copies = |&(word, copies): &(_, u64)| vec![Some(word); copies.min(MOST_COPIES) as usize];
            let things = things.iter().flat_map(copies).collect();
            Transfer { things, from: None, to: Some(&pile.name), is_drawn: false }.what(wording)
        } else {
            let noun = if style.is_some() { card_noun(wording, &pile.sorts) } else { "thing".to_owned() };
            format!("{count} {}, at random", if count == 1 { noun } else { plural(&noun) })
        };
        let unseen = open.piles.iter().find(|it| it.name == pile.name).map_or(count, PileView::unseen);
        Some(match unseen {
            0 => what,
            _ if unseen < count => format!("{what}, {unseen} of them face down"),
            _ => what + if pile.owner.is_some() { ", hidden" } else { ", face down" },
        })
    };
    let mut lines: Vec<String> = Vec::new();
    for pile in &deals[0].piles {
        let Some(what) = contents(pile) else { continue };
        let mut namesakes = deals[0].piles.iter().filter(|other| bare_name(&other.name) == bare_name(&pile.name));
        let is_everybodys = pile.owner.is_some() && namesakes.all(|other| contents(other).as_ref() == Some(&what));
        let place = match is_everybodys && info.players.len() > 1 {
            true => format!("each player's {}", wording.name(bare_name(&pile.name))),
            false => wording.place(&pile.name),
        };
        let line = format!("{}: {what}.", capitalised(&place));
        lines.extend((!lines.contains(&line)).then_some(line));
    }
    lines
}
