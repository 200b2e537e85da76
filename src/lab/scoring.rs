//! What a game was worth to each seat, as a share.

use super::game_record::GameRecord;
use super::statistics::{Reading, Sums};
use model::Info;

/// Keeps the products of payoffs within an integer.
const GREATEST_PAYOFF: i64 = 1 << 32;
/// Between two sides, a score this near to even is fair.
const MARGIN: f64 = 0.05;

pub(super) struct Scoring {
    pub seats: Vec<String>,
    /// The name of each team or lone player, with its first seat.
    pub sides: Vec<(String, usize)>,
    pub has_payoffs: bool,
}

impl Scoring {
    pub fn new(info: &Info, has_payoffs: bool) -> Self {
        let sides = info.sides.iter().filter_map(|side| Some((side.name.clone(), side.players.first()?.index())));
        Self { seats: info.players.clone(), sides: sides.collect(), has_payoffs }
    }

    /// What a draw scores.
    pub fn even(&self) -> f64 {
        1.0 / self.parts() as f64
    }

    /// What a side would score if all were alike, given the sums of [`Self::all_sides`]. Where several can win
    /// together, it is more than a draw.
    pub fn even_given(&self, all_sides: &Sums) -> f64 {
        if self.is_solitary() || all_sides.rounds == 0 { self.even() } else { all_sides.average() }
    }

    /// How far from even a score may be and still be fair. Five points is a lot to one seat of eight.
    pub fn margin(&self) -> f64 {
        2.0 * MARGIN * (self.even() * (1.0 - self.even())).sqrt()
    }

    /// Whether the players have no rival but the game.
    pub fn is_solitary(&self) -> bool {
        self.sides.len() < 2
    }

    /// Whether a score follows the payoffs, and not the wins.
    pub fn goes_by_payoff(&self) -> bool {
        self.has_payoffs && !self.is_solitary()
    }

    /// For a table's note.
    pub fn meaning(&self) -> &'static str {
        match self.goes_by_payoff() {
            true => {
                "A score follows the payoffs: it is even for a seat that breaks even, and 100% for one that takes every stake."
            }
            false => "A win scores 100%, and a draw or an unfinished game an even share.",
        }
    }

    /// With payoffs, a game counts by its stake, and the score is how much of the stakes the seat gained. Payoffs of
    /// 1 and -1 give just what wins do.
    pub fn score(&self, record: &GameRecord, seat: usize) -> Reading {
        let (parts, seats) = (self.parts(), self.seats.len() as i128);
        if !self.goes_by_payoff() {
            let total = if record.is_decided() { parts * i128::from(record.is_won_by(&self.seats[seat])) } else { 1 };
            return Reading { total, weight: parts };
        }
        let payoffs: Vec<_> = (0..self.seats.len()).map(|seat| self.payoff(record, seat)).collect();
        let all: i128 = payoffs.iter().sum();
        let lead = |payoff: i128| seats * payoff - all;
        let plain_stake = 4 * (seats / parts) * (seats - seats / parts);
        let stake = payoffs.iter().map(|&payoff| lead(payoff).abs()).sum::<i128>().max(plain_stake);
        Reading { total: stake * parts + 2 * lead(payoffs[seat]) * (parts - 1) * seats, weight: stake * parts * parts }
    }

    pub fn all_sides<'a>(&'a self, record: &'a GameRecord) -> impl Iterator<Item = Reading> {
        self.sides.iter().map(|&(_, seat)| self.score(record, seat))
    }

    /// How far a seat's score lay above even.
    pub fn lead(&self, record: &GameRecord, seat: usize) -> Reading {
        let score = self.score(record, seat);
        Reading { total: score.total - score.weight / self.parts(), ..score }
    }

    /// How much better a seat did in one game than in another.
    pub fn gain(&self, with: &GameRecord, without: &GameRecord, seat: usize) -> Reading {
        if self.has_payoffs && self.is_solitary() {
            let [with, without] = [with, without].map(|record| self.payoff(record, seat));
            return Reading { total: with - without, weight: (with.abs() + without.abs()).max(2) };
        }
        let [with, without] = [with, without].map(|record| self.lead(record, seat));
        Reading { total: 2 * (with.total - without.total), weight: with.weight + without.weight }
    }

    /// Where the rules give none, it is 1 for a win and -1 for a loss.
    pub fn payoff(&self, record: &GameRecord, seat: usize) -> i128 {
        let plain = || if record.is_decided() { 2 * i64::from(record.is_won_by(&self.seats[seat])) - 1 } else { 0 };
        record.payoffs.get(seat).map_or_else(plain, |&payoff| payoff.clamp(-GREATEST_PAYOFF, GREATEST_PAYOFF)).into()
    }

    fn parts(&self) -> i128 {
        self.sides.len().max(2) as i128
    }
}
