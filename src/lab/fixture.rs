//! What each game of a run is to be, by its number.
//!
//! Games are numbered from 1, and come in rounds that share a seed:
//!
//! | run | a round |
//! |---|---|
//! | `simulate`, `balance` | Each seating of the bots, without and then with the rule under test. |
//! | `judge` | Without and with the rule. For a pick: each seat as its holder, then nobody, then the game without it. |
//! | `tune` | One mix of values, with each seat as the holder of any pick. Every mix has the same seeds. |
//!
//! `judge` and `tune` play only the games that they need, so their numbers have gaps.

use super::inquiry::{BLANK, Inquiry, Pick};
use super::plan::Plan;
use game::scramble;
use model::Random;
use std::ops::Range;

/// A verdict's rounds come in cycles of this many, which share a lesson.
const CYCLE: u64 = 6;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Fixture {
    /// From 0. It fixes the seed.
    pub round: u64,
    pub kind: RoundKind,
    /// How many seats along the bots have moved.
    pub rotation: usize,
    /// 1 with the rule under test, and otherwise 0.
    pub side: usize,
    /// Which mix of the varied values.
    pub mix: usize,
    /// The seat that is dealt the pick.
    pub holder: Option<usize>,
    pub lesson: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum RoundKind {
    #[default]
    Main,
    /// Weaker bots have every seat.
    Weak,
    /// The stronger bot has this seat and its team-mates', and weaker ones the rest.
    Uneven(usize),
    /// The holder's rivals take a real pick in the rule's place, and not a blank.
    AgainstOthers,
    /// It has seeds and lessons that the search for the best values never used.
    Confirming,
}

impl Plan {
    /// How many numbers are set aside for the games that have one seed.
    pub(super) fn round_size(&self) -> u64 {
        let size = match &self.inquiry {
            None => self.sides().count() * if self.swap_seats { self.players.len().max(1) } else { 1 },
            Some(Inquiry { tuning: Some(_), .. }) => 2 * self.mixes() * self.holders(),
            Some(Inquiry { pick: Some(_), .. }) => self.holders() + 2,
            Some(_) => self.sides().count(),
        };
        size as u64
    }

    pub(super) fn fixture(&self, game: u64) -> Fixture {
        let (round, place) = ((game - 1) / self.round_size(), ((game - 1) % self.round_size()) as usize);
        let (sides, holders) = (self.sides().count(), self.holders());
        let fixture = Fixture { round, lesson: self.lesson_of(round, 1), ..Fixture::default() };
        let Some(inquiry) = &self.inquiry else {
            let mix = (round % self.mixes() as u64) as usize;
            return Fixture { rotation: place / sides, side: place % sides, mix, ..fixture };
        };
        if inquiry.tuning.is_some() {
            let (mix, holder) = (place / holders / 2, self.pick().map(|_| place % holders));
            return match place / holders % 2 {
                0 => Fixture { mix, holder, lesson: 2 * fixture.lesson, ..fixture },
                _ => Fixture { mix, holder, kind: RoundKind::Confirming, lesson: 2 * fixture.lesson + 1, ..fixture },
            };
        }
        let fixture = Fixture { kind: self.kind_of(round), lesson: self.lesson_of(round, CYCLE), ..fixture };
        match self.pick() {
            Some(_) => {
                Fixture { side: (place <= holders).into(), holder: (place < holders).then_some(place), ..fixture }
            }
            None => Fixture { side: place, ..fixture },
        }
    }

    /// The games that are played in the same round as this one.
    pub(super) fn round_around(&self, game: u64) -> Range<u64> {
        match self.fixture(game) {
            Fixture { round, mix, kind, .. } if self.tuning().is_some() => self.trial_round(round, mix, kind),
            Fixture { round, .. } => self.round(round),
        }
    }

    /// The games of a round, unless the run is a tuning.
    pub(super) fn round(&self, round: u64) -> Range<u64> {
        let (first, holders) = (round * self.round_size() + 1, self.holders() as u64);
        let size = match self.pick() {
            None => self.round_size(),
            Some(_) if self.kind_of(round) != RoundKind::Main => holders,
            Some(pick) if pick.binds_all => holders + 2,
            Some(_) => holders + u64::from(in_turn(round, CYCLE) != 3),
        };
        first..first + size
    }

    /// The games of a tuning's round for one mix.
    pub(super) fn trial_round(&self, round: u64, mix: usize, kind: RoundKind) -> Range<u64> {
        let place = (2 * mix + usize::from(kind == RoundKind::Confirming)) * self.holders();
        let first = round * self.round_size() + place as u64 + 1;
        first..first + self.holders() as u64
    }

    /// How many games of a round have the rule: one, or for a pick one with each seat as its holder.
    pub(super) fn holders(&self) -> usize {
        self.pick().map_or(1, |_| self.players.len().max(1))
    }

    /// In a verdict.
    pub(super) fn kind_of(&self, round: u64) -> RoundKind {
        let seats = self.players.len() as u64;
        match (in_turn(round, CYCLE), self.pick()) {
            (2, _) => RoundKind::Weak,
            (1 | 4, Some(pick)) if pick.has_blank && !pick.others.is_empty() => RoundKind::AgainstOthers,
            (4, None) if seats > 1 => RoundKind::Uneven((round / CYCLE % seats) as usize),
            _ => RoundKind::Main,
        }
    }

    /// A few lessons take turns, `rounds_each` at a time, and give way to new ones at ever longer intervals. So their
    /// number grows as the root of the run's length.
    fn lesson_of(&self, round: u64, rounds_each: u64) -> u32 {
        let Some(lessons) = &self.lessons else { return 0 };
        let (stage, count) = ((round / lessons.rounds).isqrt(), u64::from(lessons.count.get()));
        (stage * count + in_turn(round / rounds_each, count)) as u32
    }

    pub(super) fn is_watched(&self, game: u64) -> bool {
        if self.inquiry.is_none() {
            return (game - 1) / (self.sides().count() as u64) < self.watch;
        }
        let Fixture { round, kind, side, holder, .. } = self.fixture(game);
        round < self.watch && kind == RoundKind::Main && side == 1 && holder.is_some() == self.pick().is_some()
    }

    /// One of a round's streams of random numbers.
    pub(super) fn stream(&self, fixture: Fixture, number: usize) -> Random {
        let seed = if fixture.kind == RoundKind::Confirming { scramble(self.seed, 1) } else { self.seed };
        Random::stream(Random::stream(seed, fixture.round).next_seed(), number as u64)
    }

    /// The seed of a game's chance draws and of its deal of picks.
    pub(super) fn chance_seed(&self, fixture: Fixture) -> u64 {
        self.stream(fixture, 0).next_seed()
    }

    /// What the holder's rivals take in the pick's place.
    pub(super) fn stand_in(&self, fixture: Fixture) -> &str {
        match self.pick() {
            Some(Pick { has_blank: true, .. }) if fixture.kind != RoundKind::AgainstOthers => BLANK,
            Some(Pick { others, .. }) if !others.is_empty() => {
                &others[(scramble(self.chance_seed(fixture), 0) % others.len() as u64) as usize]
            }
            _ => "",
        }
    }
}

impl Fixture {
    /// Which of the plan's players sits in a seat.
    pub fn bot_in(self, seat: usize, seats: usize) -> usize {
        (seat + self.rotation) % seats
    }
}

/// Goes through the numbers below `count` again and again, each time from another start. A plain remainder would
/// fall into step with shards and with options.
fn in_turn(number: u64, count: u64) -> u64 {
    let start = if number < count { 0 } else { scramble(0, number / count) % count };
    (number % count + start) % count
}
