//! Counts the things that a game needs.
//!
//! The rules say whether anything can join what the set-up holds, and how much the board has room for. Only where they
//! show no limit does a count go by what random games came to.

use super::sample::{Sample, Stock, Whereabouts};
use crate::naming::is_hidden;
use game::{CountedPart, Game};
use language::check::Primitive;
use language::check::tree::Verb;
use model::board::Place;
use model::{ClauseRole, Info, NameKind, Player, Word};

/// A count that this share of the games reach is taken to be the rules' own limit.
const OFTEN: f64 = 0.2;
const ENOUGH_GAMES: usize = 10;
/// For each player.
const BLANKS: u64 = 2;
/// Of a token that is only counted, more than this are made up in fives.
const MOST_SINGLES: u64 = 40;
const SINGLES_BESIDE_FIVES: u64 = 20;

#[derive(Clone, Copy)]
pub enum Thing {
    Plain(Stock),
    /// A piece that is turned over to show another owner or kind or, with no kind, to hide its own.
    TwoFaced {
        front: (Player, Word),
        back: (Player, Option<Word>),
    },
    /// It stands in for a piece that has changed into one of which none is left.
    Blank(Player),
    /// It is worth five of a token.
    Five(Word),
}

pub struct Need {
    pub thing: Thing,
    pub count: u64,
    /// Whether a game may use more.
    pub is_estimate: bool,
}

pub struct Census {
    pub needs: Vec<Need>,
    /// In words.
    pub dice: Vec<String>,
}

struct Counter<'a> {
    game: &'a Game,
    info: &'a Info,
    sample: Sample,
}

pub fn census(game: &Game) -> Census {
    let counter = Counter { game, info: game.info(), sample: Sample::of(game) };
    let mut needs = counter.pieces();
    for (&stock, seen) in &counter.sample.whereabouts {
        match stock {
            Stock::Card(_, word) | Stock::Tile(word) => needs.push(counter.cards(stock, word)),
            Stock::Marker(word, owner) => needs.extend(counter.markers(word, owner, seen)),
            Stock::Piece(..) => {}
        }
    }
    needs.extend(counter.unmet());
    Census { needs, dice: counter.sample.dice.described() }
}

impl Need {
    fn exact(thing: Thing, count: u64) -> Self {
        Self { thing, count, is_estimate: false }
    }

    /// `room` is the most that the board can take.
    fn estimated(thing: Thing, peaks: &[u64], room: u64) -> Self {
        let most = greatest(peaks);
        let is_the_limit = peaks.iter().filter(|&&peak| peak == most).count() as f64 >= OFTEN * peaks.len() as f64;
        let count = (most + if is_the_limit { 0 } else { most / 4 }).min(room.max(most)).max(1);
        Self { thing, count, is_estimate: count < room && !(is_the_limit && most > 0 && peaks.len() >= ENOUGH_GAMES) }
    }
}

impl Counter<'_> {
    fn players(&self) -> impl Iterator<Item = Player> + use<> {
        (0..self.info.players.len() as u16).map(Player)
    }

    fn is_met(&self, stock: Stock) -> bool {
        self.sample.whereabouts.contains_key(&stock)
    }

    /// Whether a rule calls a built-in action once the game is set up.
    fn does(&self, primitive: Primitive) -> bool {
        let book = self.game.rulebook();
        let clauses = book.clause_ids().zip(&book.clauses);
        let mut in_play = clauses.filter(|(_, it)| !matches!(it.role, ClauseRole::Setup | ClauseRole::Action));
        in_play.any(|(id, _)| book.effects(id).raises.contains(&Verb::Primitive(primitive)))
    }

    fn places(&self, are_links: bool) -> u64 {
        self.info.cells.iter().filter(|cell| matches!(cell.place, Place::Link { .. }) == are_links).count() as u64
    }

    /// Of a card that a table writes out.
    fn copies(&self, word: Word) -> u64 {
        let mut written = self.info.equipment.cards.iter().filter(|card| !card.title.is_empty());
        written.find(|card| card.word == word).map_or(0, |card| card.copies.into())
    }

    fn cards(&self, stock: Stock, word: Word) -> Need {
        let (thing, peaks) = (Thing::Plain(stock), self.sample.peaks(&[stock]));
        let (dealt, copies) = (self.sample.in_the_set_up(stock), self.copies(word));
        match dealt.max(copies) {
            given if are_alike(&peaks) => Need::exact(thing, given.max(greatest(&peaks)).max(1)),
            count if dealt > 0 || copies > 1 || greatest(&peaks) <= copies => {
                Need { thing, count, is_estimate: greatest(&peaks) > count }
            }
            _ => Need::estimated(thing, &peaks, u64::MAX),
        }
    }

    /// A piece that changes into one other, as a man is crowned or a disc turned, has that one on its back.
    fn pieces(&self) -> Vec<Need> {
        let (is_remade, is_given) = (self.does(Primitive::Make), self.does(Primitive::Give));
        let mut changes = Vec::from_iter(self.sample.changes_of_kind(self.info.players.len()));
        changes.retain(|_| is_remade && !self.sample.has_hidden_kinds);
        let is_a_pair = |&(old, new): &(Word, Word)| {
            let mut touching = changes.iter().filter(|(from, to)| [old, new].iter().any(|it| it == from || it == to));
            touching.all(|&change| change == (old, new) || change == (new, old))
        };
        let pairs: Vec<(Word, Word)> = changes.iter().copied().filter(is_a_pair).collect();
        let has_two_colours = is_given && !is_remade && self.info.players.len() == 2 && !self.sample.has_hidden_kinds;

        let (mut needs, mut counted) = (Vec::new(), Vec::new());
        for &stock in self.sample.whereabouts.keys() {
            let Stock::Piece(owner, kind) = stock else { continue };
            let (kind, back) = match pairs.iter().find(|(old, new)| [old, new].contains(&&kind)) {
                Some(&(old, new)) => (old, Some((owner, Some(new)))),
                None if has_two_colours => (kind, Some((Player(1 - owner.0), Some(kind)))),
                None => (kind, self.sample.has_hidden_kinds.then_some((owner, None))),
            };
            let front = Stock::Piece(owner, kind);
            if !counted.contains(&stock) {
                let other = back.and_then(|(owner, kind)| Some(Stock::Piece(owner, kind?)));
                let pool = Vec::from_iter([front].into_iter().chain(other));
                let thing = back.map_or(Thing::Plain(front), |back| Thing::TwoFaced { front: (owner, kind), back });
                needs.push(self.pool_of_pieces(thing, &pool, has_two_colours));
                counted.extend(pool);
            }
        }
        let are_all_paired = !pairs.is_empty() && pairs == changes;
        let may_lack_one =
            (is_remade && !are_all_paired && !self.sample.has_hidden_kinds) || (is_given && !has_two_colours);
        if may_lack_one && !needs.is_empty() && !self.does(Primitive::Put) {
            needs.extend(self.players().map(|player| Need::exact(Thing::Blank(player), BLANKS)));
        }
        needs
    }

    fn pool_of_pieces(&self, thing: Thing, pool: &[Stock], is_shared: bool) -> Need {
        let (start, own) = (self.sample.at_the_start(pool), self.sample.peaks(pool));
        if start > 0 && !self.does(Primitive::Put) {
            return Need::exact(thing, start);
        }
        // Players who begin alike get the same.
        let theirs = |player: Player| {
            let of_theirs =
                |&stock: &Stock| if let Stock::Piece(_, kind) = stock { Stock::Piece(player, kind) } else { stock };
            Vec::from_iter(pool.iter().map(of_theirs))
        };
        let pools = self.players().map(theirs).filter(|pool| !is_shared && pool.iter().any(|&it| self.is_met(it)));
        let alike: Vec<Vec<Stock>> = pools.filter(|pool| self.sample.at_the_start(pool) == start).collect();
        let peaks = if is_shared { own.clone() } else { alike.iter().flat_map(|it| self.sample.peaks(it)).collect() };
        if are_alike(&own) && are_alike(&peaks) {
            return Need::exact(thing, greatest(&own).max(1));
        }
        let room = self.places(pool.iter().any(|it| self.sample.whereabouts.get(it).is_some_and(|it| it.on_a_link)));
        let share = room.div_ceil(alike.len().max(1) as u64).max(start);
        match greatest(&peaks) {
            most if most <= share => Need::estimated(thing, &peaks, share),
            // Random players fill a board that people would not, and what is captured can be used again.
            _ if self.does(Primitive::Remove) => Need { thing, count: share, is_estimate: true },
            _ => Need::estimated(thing, &peaks, room),
        }
    }

    fn markers(&self, word: Word, owner: Option<Player>, seen: &Whereabouts) -> Vec<Need> {
        let stock = Stock::Marker(word, owner);
        let (thing, own) = (Thing::Plain(stock), self.sample.peaks(&[stock]));
        if are_alike(&own) && own[0] > 0 {
            return vec![Need::exact(thing, own[0])];
        }
        let peaks = match owner {
            Some(_) => self.players().flat_map(|it| self.sample.peaks(&[Stock::Marker(word, Some(it))])).collect(),
            None => own,
        };
        let mut need = Need::estimated(thing, &peaks, self.room_for(word, seen));
        // Each player may pick the same.
        need.count = need.count.max(if owner.is_none() && seen.with_a_piece || seen.in_a_store {
            self.info.players.len() as u64
        } else {
            1
        });
        if need.count <= MOST_SINGLES || seen.alone || seen.with_a_piece {
            return vec![need];
        }
        let count = (need.count - SINGLES_BESIDE_FIVES).div_ceil(5).min(MOST_SINGLES);
        vec![Need { count: SINGLES_BESIDE_FIVES, ..need }, Need { thing: Thing::Five(word), count, ..need }]
    }

    /// How many of a tag or a mark the board can take. A store can take any number.
    fn room_for(&self, word: Word, seen: &Whereabouts) -> u64 {
        let (parts, (fewest, most)) = (self.game.position_parts(), self.sample.covered);
        let bound = parts.tags.iter().chain(&parts.marks).find(|part| part.word == word && !seen.in_a_store);
        let places = match (seen.with_a_piece, seen.alone) {
            (true, false) => most,
            (false, true) if !seen.on_a_link => self.places(false).saturating_sub(fewest.min(most)),
            _ => self.places(seen.on_a_link),
        };
        bound.map_or(u64::MAX, |CountedPart { most, .. }| places.saturating_mul(most.unsigned_abs()))
    }

    /// What the rules have, and no game came to.
    fn unmet(&self) -> Vec<Need> {
        let (info, mut needs) = (self.info, Vec::new());
        let is_met = |word: Word| {
            let is_it = |stock: &Stock| matches!(*stock, Stock::Card(_, it) | Stock::Tile(it) | Stock::Piece(_, it) | Stock::Marker(it, _) if it == word);
            self.sample.whereabouts.keys().any(is_it)
        };
        let words = (0..info.words.len() as u16).map(Word);
        for word in words.filter(|&word| !is_hidden(info, info.word(word)) && !is_met(word)) {
            let is_declared = |kind| {
                info.names
                    .iter()
                    .any(|it| it.kind == kind && it.name == info.word(word) && it.is_used && !it.is_fleeting)
            };
            let (copies, few) =
                (self.copies(word), |stock, count| Need { thing: Thing::Plain(stock), count, is_estimate: true });
            if info.tile(word).is_some() && (copies > 0 || is_declared(NameKind::Kind)) {
                needs.push(Need::exact(Thing::Plain(Stock::Tile(word)), copies.max(1)));
            } else if copies > 0 {
                needs.push(Need::exact(Thing::Plain(Stock::Card(None, word)), copies));
            } else if is_declared(NameKind::Kind) {
                needs.extend(self.players().map(|player| few(Stock::Piece(player, word), 1)));
            } else if is_declared(NameKind::Tag) || is_declared(NameKind::Mark) {
                needs.push(few(Stock::Marker(word, None), info.players.len() as u64));
            }
        }
        needs
    }
}

fn greatest(peaks: &[u64]) -> u64 {
    peaks.iter().copied().max().unwrap_or(0)
}

fn are_alike(peaks: &[u64]) -> bool {
    peaks.iter().all(|&peak| peak == peaks[0])
}
