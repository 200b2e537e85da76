//! Adds up what `balance` ranks: picks, cards and the values of options.

use super::experiment::Experiment;
use super::game_record::CardUse;
use super::rounds::Round;
use super::scoring::Scoring;
use super::statistics::{Reading, Sums};
use model::ordering::Arrange;
use std::collections::BTreeMap;

pub(super) struct Rankings {
    /// Each seat's score.
    pub scores: Vec<Sums>,
    pub holdings: BTreeMap<Holding, Holders>,
    pub cards: BTreeMap<String, CardTally>,
    pub mixes: Vec<Mix>,
}

/// What one seat had. A pick that every seat had cancels out, and is not counted.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Holding {
    One(String),
    Pair(String, String),
    /// It had the first and not the second, and a rival had the second and not the first.
    Against(String, String),
    /// It took more copies than a rival did.
    Card(String),
}

#[derive(Default)]
pub(super) struct Holders {
    pub score: Sums,
    /// How often the holder sat in each seat, since some seats win more than others anyway.
    pub seats: BTreeMap<usize, u64>,
}

/// What became of a card or a pick.
#[derive(Default)]
pub(super) struct CardTally {
    /// The games in which anybody took it.
    pub games: u64,
    pub taken: u64,
    pub offered: u64,
    pub chosen: u64,
    /// How much more a player scored when a lot fell on it than when the lot fell anywhere.
    pub worth: Sums,
}

/// The games under one mix of options.
#[derive(Clone, Default)]
pub(super) struct Mix {
    /// The first seat's.
    pub score: Sums,
    pub turns: Sums,
}

impl Rankings {
    pub fn new(experiment: &Experiment) -> Self {
        Self {
            scores: vec![Sums::default(); experiment.scoring.seats.len()],
            holdings: BTreeMap::new(),
            cards: BTreeMap::new(),
            mixes: vec![Mix::default(); experiment.plan().mixes()],
        }
    }

    pub fn add(&mut self, scoring: &Scoring, round: &Round) {
        let (lesson, mix) = (round.fixture().lesson, &mut self.mixes[round.fixture().mix]);
        for (seat, sums) in self.scores.iter_mut().enumerate() {
            sums.add(lesson, round.records().map(|record| scoring.score(record, seat)));
        }
        mix.score.add(lesson, round.records().map(|record| scoring.score(record, 0)));
        mix.turns.add(lesson, round.records().map(|record| Reading::of(record.turns)));
        let mut sittings: BTreeMap<Holding, Vec<(usize, Reading)>> = BTreeMap::new();
        for record in round.records() {
            for seat in 0..self.scores.len() {
                for holding in pick_holdings(&record.picks, seat).into_iter().chain(card_holdings(&record.cards, seat))
                {
                    sittings.entry(holding).or_default().push((seat, scoring.score(record, seat)));
                }
            }
        }
        for (holding, sittings) in sittings {
            let holders = self.holdings.entry(holding).or_default();
            holders.score.add(lesson, sittings.iter().map(|&(_, score)| score));
            sittings.iter().for_each(|&(seat, _)| *holders.seats.entry(seat).or_default() += 1);
        }
        self.add_cards(scoring, round);
    }

    /// A lot among `n` things counts `n - 1` times for the one that it falls on, and once against each of the others
    /// (Horvitz and Thompson's weights). So how well off the player already was cancels out.
    fn add_cards(&mut self, scoring: &Scoring, round: &Round) {
        let mut worths: BTreeMap<&String, Vec<Reading>> = BTreeMap::new();
        for record in round.records() {
            for (seat, uses) in record.cards.iter().enumerate() {
                let lead = scoring.lead(record, seat);
                for (name, used) in uses {
                    let card = self.cards.entry(name.clone()).or_default();
                    let is_first_taker =
                        used.taken > 0 && (0..seat).all(|other| taken(&record.cards[other], name) == 0);
                    card.games += u64::from(is_first_taker);
                    card.taken += u64::from(used.taken);
                    card.offered += u64::from(used.offered);
                    card.chosen += u64::from(used.chosen);
                    let (lots, drawn) = (i128::from(used.lots), i128::from(used.drawn));
                    let worth = Reading { total: (drawn - lots) * lead.total, weight: lots * lead.weight };
                    worths.entry(name).or_default().push(worth);
                }
            }
        }
        for (name, readings) in worths {
            self.cards.entry(name.clone()).or_default().worth.add(round.fixture().lesson, readings);
        }
    }

    /// What anybody would have scored in the seats that some holders had.
    pub fn expected_score(&self, holders: &Holders) -> f64 {
        let by_seat = holders.seats.iter().map(|(&seat, &games)| self.scores[seat].average() * games as f64);
        by_seat.sum::<f64>() / holders.score.games as f64
    }
}

fn taken(uses: &BTreeMap<String, CardUse>, name: &str) -> u32 {
    uses.get(name).map_or(0, |used| used.taken)
}

fn card_holdings(cards: &[BTreeMap<String, CardUse>], seat: usize) -> impl Iterator<Item = Holding> {
    let sets_apart =
        |name: &str, own: u32| cards.iter().any(|rival| taken(rival, name) < own) || (cards.len() == 1 && own > 0);
    let own = cards.get(seat).into_iter().flatten().filter(move |(name, used)| sets_apart(name, used.taken));
    own.map(|(name, _)| Holding::Card(name.clone()))
}

fn pick_holdings(picks: &[Vec<String>], seat: usize) -> Vec<Holding> {
    let Some(own) = picks.get(seat) else { return Vec::new() };
    let rivals = || picks.iter().enumerate().filter(|&(other, _)| other != seat).map(|(_, picks)| picks);
    let sets_apart =
        |held: &[&String]| picks.len() == 1 || rivals().any(|rival| held.iter().any(|pick| !rival.contains(pick)));
    let mut holdings = Vec::new();
    for (place, pick) in own.iter().enumerate() {
        holdings.extend(sets_apart(&[pick]).then(|| Holding::One(pick.clone())));
        let partners = own[place + 1..].iter().filter(|partner| sets_apart(&[pick, partner]));
        holdings.extend(partners.map(|partner| Holding::Pair(pick.clone(), partner.clone())));
        let answers = rivals().filter(|rival| !rival.contains(pick)).flatten().filter(|answer| !own.contains(answer));
        holdings.extend(answers.map(|answer| Holding::Against(pick.clone(), answer.clone())));
    }
    holdings.arrange();
    holdings.dedup();
    holdings
}
