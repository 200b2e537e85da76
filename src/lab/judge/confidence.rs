//! Intervals that hold 19 times in 20 however often they are looked at, and whenever the looking stops.

use crate::statistics::Estimate;
use std::collections::BTreeMap;

const RISK: f64 = 0.05;
/// A share is kept in this many parts, which are whole for any few seats.
const PARTS: f64 = 5040.0;
/// Small stakes win in the long run against a mean that is a little out, and large ones soon against one that is far out.
const STAKES: [f64; 4] = [0.2, 0.35, 0.8, 2.5];
/// The mean of any amount has its narrowest interval at about 300 rounds.
const TUNING: f64 = 0.027;

/// Values from 0 to 1, one for each round.
#[derive(Clone, Default)]
pub struct Shares {
    counts: BTreeMap<u32, u64>,
    pub rounds: u64,
}

/// Values of any size, one for each round.
#[derive(Clone, Copy, Default)]
pub struct Amounts {
    pub rounds: u64,
    total: f64,
    total_squared: f64,
}

impl Shares {
    pub fn add(&mut self, share: f64) {
        *self.counts.entry((share.clamp(0.0, 1.0) * PARTS).round() as u32).or_default() += 1;
        self.rounds += 1;
    }

    /// Adds a difference between two shares.
    pub fn add_change(&mut self, change: f64) {
        self.add((change + 1.0) / 2.0);
    }

    pub fn average(&self) -> f64 {
        let total: u64 = self.counts.iter().map(|(&parts, count)| u64::from(parts) * count).sum();
        if self.rounds == 0 { 0.5 } else { total as f64 / PARTS / self.rounds as f64 }
    }

    /// A mean is ruled out once betting against it would have multiplied a stake by `2 / RISK`. If it were the true
    /// mean the bets would be fair, and by Ville's inequality that would ever happen with a chance of `RISK / 2`.
    pub fn share(&self) -> Estimate {
        let values: Vec<_> =
            self.counts.iter().map(|(&parts, &count)| (f64::from(parts) / PARTS, count as f64)).collect();
        let mirrored: Vec<_> = values.iter().map(|&(value, count)| (1.0 - value, count)).collect();
        let value = self.average();
        Estimate { value, low: lower_bound(&values, value), high: 1.0 - lower_bound(&mirrored, 1.0 - value) }
    }

    pub fn change(&self) -> Estimate {
        let Estimate { value, low, high } = self.share();
        Estimate { value: 2.0 * value - 1.0, low: 2.0 * low - 1.0, high: 2.0 * high - 1.0 }
    }
}

fn lower_bound(values: &[(f64, f64)], mean: f64) -> f64 {
    let (mut low, mut high) = (0.0, mean);
    for _ in 0..16 {
        let guess: f64 = (low + high) / 2.0;
        let winnings = |stake: f64| {
            let stake = stake.min(0.9 / guess);
            values.iter().map(|(value, count)| count * (stake * (value - guess)).ln_1p()).sum::<f64>().exp()
        };
        let is_ruled_out = STAKES.map(winnings).iter().sum::<f64>() >= STAKES.len() as f64 * 2.0 / RISK;
        *if is_ruled_out { &mut low } else { &mut high } = guess;
    }
    low
}

impl Amounts {
    pub fn add(&mut self, amount: f64) {
        self.rounds += 1;
        self.total += amount;
        self.total_squared += amount * amount;
    }

    pub fn average(&self) -> f64 {
        self.total / self.rounds.max(1) as f64
    }

    /// Robbins's normal mixture. Nothing bounds an amount, so unlike a share's this holds only approximately.
    pub fn mean(&self) -> Estimate {
        let (value, rounds) = (self.average(), self.rounds.max(1) as f64);
        let variance = (self.total_squared - rounds * value * value).max(0.0) / (rounds - 1.0).max(1.0) + 1.0 / rounds;
        let spread = rounds * TUNING + 1.0;
        let half = (variance * 2.0 * spread / (rounds * rounds * TUNING) * (spread.sqrt() / RISK).ln()).sqrt();
        Estimate { value, low: value - half, high: value + half }
    }
}

#[cfg(test)]
mod tests {
    use super::Shares;
    use model::Random;

    #[test]
    fn an_interval_that_is_looked_at_all_along_seldom_ever_misses() {
        let ever_misses = |seed: &u64| {
            let (mut random, mut shares) = (Random::new(*seed), Shares::default());
            (0..60).any(|_| {
                (0..20).for_each(|_| shares.add(f64::from(random.below(2) + random.below(2)) / 2.0));
                !(shares.share().low..=shares.share().high).contains(&0.5)
            })
        };
        let misses = (0..300).filter(ever_misses).count();
        assert!((1..=15).contains(&misses), "{misses} of 300");
    }

    #[test]
    fn it_narrows_to_three_points_in_some_thousand_pairs_of_games() {
        let mut shares = Shares::default();
        assert_eq!((shares.share().low, shares.share().high), (0.0, 1.0));
        (0..1300).for_each(|round| shares.add([0.0, 0.5, 0.5, 1.0][round % 4]));
        assert!((0.465..0.475).contains(&shares.share().low), "{:?}", shares.share());
    }
}
