//! Counts the things that a game needs, by playing it.

use crate::naming::{is_hidden, shown};
use crate::piles::{owner_of, style_of};
use game::{Game, View, Viewer};
use model::equipment::StoreStyle;
use model::faces::usual_suit;
use model::{Info, NameKind, Player, Random, Word};
use std::collections::BTreeMap;

const MOST_GAMES: usize = 60;
const MOST_DECISIONS: usize = 6000;
const LONGEST_GAME: usize = 700;
/// A count that this share of the games reach is taken to be the rules' own limit.
const OFTEN: f64 = 0.2;

/// Things that can stand in for one another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stock {
    /// A card has an owner only if it takes its suit from that player.
    Card(Option<Player>, Word),
    Piece(Player, Word),
    Tile(Word),
    /// A tag, a mark or a token.
    Marker(Word, Option<Player>),
    Dice,
}

type Counts = BTreeMap<Stock, u64>;

#[derive(Clone, Copy)]
pub struct Need {
    pub count: u64,
    /// Whether the rules fix it. If not, another sample of games could give another count.
    pub is_exact: bool,
}

/// The most of each thing that are in use at once, in some random games.
pub fn census(game: &Game) -> BTreeMap<Stock, Need> {
    let (info, peaks) = (game.info(), peaks(game));
    let mut needs = BTreeMap::new();
    for stock in peaks.iter().flat_map(Counts::keys).copied().chain(declared(info, &peaks)) {
        needs.entry(stock).or_insert_with(|| need(info, stock, &peaks));
    }
    needs
}

/// For each game, the most of each thing.
fn peaks(game: &Game) -> Vec<Counts> {
    let (info, mut random) = (game.info(), Random::new(1));
    let (mut peaks, mut left) = (Vec::new(), MOST_DECISIONS);
    while peaks.len() < MOST_GAMES && (left > 0 || peaks.len() < 2) {
        let (mut peak, mut state) = (Counts::new(), game.start().ok());
        for _ in 0..LONGEST_GAME {
            let Some(now) = state else { break };
            for (stock, count) in in_use(info, &shown(info, game.view(&now, Viewer::Referee))) {
                peak.entry(stock).and_modify(|most| *most = count.max(*most)).or_insert(count);
            }
            state = game.random_decision(&now, &mut random).and_then(|decision| game.apply(&now, &decision)).ok();
            left = left.saturating_sub(1);
        }
        peaks.push(peak);
    }
    peaks
}

/// A count that every game reaches is exact. Otherwise players who fare alike get the same, and some spares.
fn need(info: &Info, stock: Stock, peaks: &[Counts]) -> Need {
    let seen = |stock: Stock| peaks.iter().map(move |peak| peak.get(&stock).copied().unwrap_or(0));
    let range = |stock: Stock| (seen(stock).min().unwrap_or(0), seen(stock).max().unwrap_or(0));
    let ((least, most), players) = (range(stock), (0..info.players.len() as u16).map(Player));
    let alike: Vec<Stock> = match stock {
        Stock::Card(_, word) | Stock::Tile(word) => {
            return Need { count: most.max(copies(info, word)).max(1), is_exact: true };
        }
        Stock::Dice => return Need { count: most, is_exact: true },
        Stock::Piece(_, kind) => players.map(|player| Stock::Piece(player, kind)).collect(),
        Stock::Marker(word, Some(_)) => players.map(|player| Stock::Marker(word, Some(player))).collect(),
        Stock::Marker(_, None) => vec![stock],
    };
    let alike: Vec<Stock> = alike.into_iter().filter(|&other| range(other).0.abs_diff(least) <= least / 2).collect();
    if least > 0 && alike.iter().all(|&other| range(other).0 == range(other).1) {
        return Need { count: most, is_exact: true };
    }
    let all: Vec<u64> = alike.iter().flat_map(|&other| seen(other)).collect();
    let most = all.iter().copied().max().unwrap_or(0);
    let is_the_limit = all.iter().filter(|&&count| count == most).count() as f64 >= OFTEN * all.len() as f64;
    let count = most + if is_the_limit { 0 } else { most / 4 };
    let count = match stock {
        Stock::Marker(_, None) => count.max(info.players.len() as u64),
        _ => count.min(most.max(info.cells.len() as u64)).max(1),
    };
    Need { count, is_exact: false }
}

/// Of a card that a table writes out.
fn copies(info: &Info, word: Word) -> u64 {
    let mut written = info.equipment.cards.iter().filter(|card| !card.title.is_empty());
    written.find(|card| card.word == word).map_or(0, |card| card.copies.into())
}

/// What the rules have, and no game came to.
fn declared(info: &Info, peaks: &[Counts]) -> Vec<Stock> {
    let is_met = |word: Word| {
        let is_it = |stock: &Stock| matches!(*stock, Stock::Card(_, it) | Stock::Tile(it) | Stock::Piece(_, it) | Stock::Marker(it, _) if it == word);
        peaks.iter().flat_map(Counts::keys).any(is_it)
    };
    let mut stocks = Vec::new();
    for word in
        (0..info.words.len() as u16).map(Word).filter(|&word| !is_hidden(info, info.word(word)) && !is_met(word))
    {
        let is_declared = |kind| {
            info.names.iter().any(|it| it.kind == kind && it.name == info.word(word) && it.is_used && !it.is_fleeting)
        };
        if info.tile(word).is_some() && (copies(info, word) > 0 || is_declared(NameKind::Kind)) {
            stocks.push(Stock::Tile(word));
        } else if copies(info, word) > 0 {
            stocks.push(Stock::Card(None, word));
        } else if is_declared(NameKind::Kind) {
            stocks.extend((0..info.players.len() as u16).map(|player| Stock::Piece(Player(player), word)));
        } else if is_declared(NameKind::Tag) || is_declared(NameKind::Mark) {
            stocks.push(Stock::Marker(word, None));
        }
    }
    stocks
}

fn in_use(info: &Info, view: &View) -> Counts {
    let mut counts = Counts::new();
    let mut add = |stock: Stock, count: u64| *counts.entry(stock).or_default() += count;
    for piece in &view.pieces {
        match piece.kind {
            Some(kind) if info.tile(kind).is_some() => add(Stock::Tile(kind), u64::from(piece.pose.part == 0)),
            Some(kind) => add(Stock::Piece(piece.owner, kind), 1),
            None => {}
        }
        piece.tags.iter().for_each(|&tag| add(Stock::Marker(tag, None), 1));
    }
    let is_fleeting = |mark: Word| info.names.iter().any(|name| name.is_fleeting && name.name == info.word(mark));
    view.marks
        .iter()
        .filter(|mark| !is_fleeting(mark.mark))
        .for_each(|mark| add(Stock::Marker(mark.mark, mark.owner), mark.count));
    for (store, things) in &view.stores {
        let (owner, style) = (owner_of(info, store), style_of(info, store));
        for &(word, count) in things.iter().filter(|(_, count)| *count > 0) {
            let stock = match (style, owner) {
                _ if info.tile(word).is_some() => Stock::Tile(word),
                (Some(StoreStyle::Dice), _) => Stock::Dice,
                (Some(StoreStyle::Cards), _) => {
                    let is_bare = info.equipment.cards.iter().all(|card| card.word != word);
                    Stock::Card(owner.filter(|&owner| is_bare && usual_suit(info.player(owner)).is_some()), word)
                }
                (None, Some(owner))
                    if info.names.iter().any(|it| it.kind == NameKind::Kind && it.name == info.word(word)) =>
                {
                    Stock::Piece(owner, word)
                }
                (None, _) => Stock::Marker(word, None),
            };
            add(stock, count);
        }
    }
    counts
}
