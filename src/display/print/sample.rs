//! Plays a game at random, to see what its set-up holds and what becomes of that.

use super::dice::Dice;
use crate::naming::shown;
use crate::piles::{owner_of, style_of};
use game::{Game, Status, View, Viewer};
use model::board::Place;
use model::equipment::StoreStyle;
use model::faces::usual_suit;
use model::ordering::IntoTree;
use model::{Cell, Info, NameKind, Player, Random, Word};
use std::collections::{BTreeMap, BTreeSet};

const MOST_GAMES: usize = 60;
const MOST_DECISIONS: usize = 6000;
const LONGEST_GAME: usize = 700;

/// Things that can stand in for one another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stock {
    /// A card has an owner only if it takes its suit from that player.
    Card(Option<Player>, Word),
    Piece(Player, Word),
    Tile(Word),
    /// A tag, a mark or a token.
    Marker(Word, Option<Player>),
}

type Counts = BTreeMap<Stock, u64>;

/// Where a thing has been seen.
#[derive(Clone, Copy, Default)]
pub struct Whereabouts {
    pub in_a_store: bool,
    pub on_a_link: bool,
    pub with_a_piece: bool,
    pub alone: bool,
}

/// What was in use in one game, after each change.
struct Course {
    counts: Vec<Counts>,
    /// Where the set-up is over.
    start: usize,
}

pub struct Sample {
    courses: Vec<Course>,
    /// It has everything that was met.
    pub whereabouts: BTreeMap<Stock, Whereabouts>,
    /// The fewest and the most places that pieces covered in play.
    pub covered: (u64, u64),
    pub has_hidden_kinds: bool,
    pub dice: Dice,
}

impl Sample {
    /// The luck is the same each time.
    pub fn of(game: &Game) -> Self {
        let mut sample = Self {
            courses: Vec::new(),
            whereabouts: BTreeMap::new(),
            covered: (u64::MAX, 0),
            has_hidden_kinds: false,
            dice: Dice::of(game),
        };
        let (mut random, mut left) = (Random::new(1), MOST_DECISIONS);
        while sample.courses.len() < MOST_GAMES && (left > 0 || sample.courses.len() < 2) {
            left = left.saturating_sub(sample.play(game, &mut random));
        }
        sample
    }

    /// Says how many decisions it took.
    fn play(&mut self, game: &Game, random: &mut Random) -> usize {
        let info = game.info();
        let (mut counts, mut start, mut state, mut decisions) = (Vec::new(), None, game.start().ok(), 0);
        while let Some(now) = state.filter(|_| decisions < LONGEST_GAME) {
            let view = shown(info, game.view(&now, Viewer::Referee));
            let in_use = self.in_use(info, &view);
            counts.extend((counts.last() != Some(&in_use)).then_some(in_use));
            if start.is_none() && view.setup_turn.is_none() && view.status != Status::Chance {
                start = Some(counts.len() - 1);
                self.has_hidden_kinds |= game.view(&now, Viewer::Onlooker).pieces.iter().any(|it| it.kind.is_none());
            }
            if start.is_some() {
                let covered = view.pieces.len() as u64;
                self.covered = (self.covered.0.min(covered), self.covered.1.max(covered));
            }
            let decision = game.random_decision(&now, random).ok();
            self.dice.follow(&view, game.turns_played(&now), decision);
            state = decision.and_then(|decision| game.apply(&now, &decision).ok());
            decisions += 1;
        }
        self.courses.push(Course { start: start.unwrap_or(counts.len().saturating_sub(1)), counts });
        decisions
    }

    /// For each game, the most of some things that were in use together once it was set up.
    pub fn peaks(&self, pool: &[Stock]) -> Vec<u64> {
        let peak = |course: &Course| course.counts[course.start..].iter().map(|counts| total(counts, pool)).max();
        self.courses.iter().map(|course| peak(course).unwrap_or(0)).collect()
    }

    /// The most that play ever begins with.
    pub fn at_the_start(&self, pool: &[Stock]) -> u64 {
        self.courses.iter().filter_map(|it| Some(total(it.counts.get(it.start)?, pool))).max().unwrap_or(0)
    }

    /// The most that the set-up ever handles, though it may put some back in the box.
    pub fn in_the_set_up(&self, stock: Stock) -> u64 {
        let set_ups = self.courses.iter().flat_map(|course| course.counts.iter().take(course.start + 1));
        set_ups.map(|counts| total(counts, &[stock])).max().unwrap_or(0)
    }

    /// Each kind of piece, with a kind that it was seen to become.
    pub fn changes_of_kind(&self, players: usize) -> BTreeSet<(Word, Word)> {
        let mut changes = BTreeSet::new();
        for step in self.courses.iter().flat_map(|course| course.counts[course.start..].windows(2)) {
            for player in (0..players as u16).map(Player) {
                let gains = |from: &Counts, to: &Counts| -> Vec<(Word, u64)> {
                    let gain = |(&stock, &count): (&Stock, &u64)| match stock {
                        Stock::Piece(owner, kind) if owner == player => {
                            Some((kind, count.checked_sub(total(from, &[stock])).filter(|&gain| gain > 0)?))
                        }
                        _ => None,
                    };
                    to.iter().filter_map(gain).collect()
                };
                if let (&[(old, fewer)], &[(new, more)]) =
                    (&gains(&step[1], &step[0])[..], &gains(&step[0], &step[1])[..])
                    && fewer == more
                {
                    changes.insert((old, new));
                }
            }
        }
        changes
    }

    fn in_use(&mut self, info: &Info, view: &View) -> Counts {
        let mut counts = Counts::new();
        let covered: BTreeSet<Cell> = view.pieces.iter().map(|piece| piece.cell).into_tree();
        let mut add = |stock: Stock, count: u64, place: Option<Cell>| {
            *counts.entry(stock).or_default() += count;
            let seen = self.whereabouts.entry(stock).or_default();
            seen.in_a_store |= place.is_none();
            seen.on_a_link |= place.is_some_and(|it| matches!(info.cells[it.index()].place, Place::Link { .. }));
            seen.with_a_piece |= place.is_some_and(|it| covered.contains(&it));
            seen.alone |= place.is_some_and(|it| !covered.contains(&it));
        };
        for piece in &view.pieces {
            let place = Some(piece.cell);
            match piece.kind {
                Some(kind) if info.tile(kind).is_some() => add(Stock::Tile(kind), (piece.pose.part == 0).into(), place),
                Some(kind) => add(Stock::Piece(piece.owner, kind), 1, place),
                None => {}
            }
            piece.tags.iter().for_each(|&tag| add(Stock::Marker(tag, None), 1, place));
        }
        let is_fleeting = |mark: Word| info.names.iter().any(|name| name.is_fleeting && name.name == info.word(mark));
        for mark in view.marks.iter().filter(|mark| !is_fleeting(mark.mark)) {
            add(Stock::Marker(mark.mark, mark.owner), mark.count, Some(mark.cell));
        }
        for (store, things) in &view.stores {
            let (owner, style) = (owner_of(info, store), style_of(info, store));
            for &(word, count) in things.iter().filter(|(_, count)| *count > 0) {
                let is_a_kind = || info.names.iter().any(|it| it.kind == NameKind::Kind && it.name == info.word(word));
                let stock = match (style, owner) {
                    _ if info.tile(word).is_some() => Stock::Tile(word),
                    (Some(StoreStyle::Dice), _) => continue,
                    (Some(StoreStyle::Cards), _) => {
                        let is_bare = info.equipment.cards.iter().all(|card| card.word != word);
                        Stock::Card(owner.filter(|&owner| is_bare && usual_suit(info.player(owner)).is_some()), word)
                    }
                    (None, Some(owner)) if is_a_kind() => Stock::Piece(owner, word),
                    (None, _) => Stock::Marker(word, None),
                };
                add(stock, count, None);
            }
        }
        counts
    }
}

fn total(counts: &Counts, pool: &[Stock]) -> u64 {
    pool.iter().filter_map(|stock| counts.get(stock)).sum()
}
