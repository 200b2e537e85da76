//! Estimates with 95% intervals, from sums that can be added up in any order.

/// The normal quantile of a 95% interval.
const Z95: f64 = 1.959_964;

/// A figure, with the interval that holds its true value 19 times in 20.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// Wilson's interval for a share, which stays honest near 0 and 1 and with few trials.
    pub fn share(value: f64, trials: f64) -> Self {
        if trials == 0.0 {
            return Self { value, low: 0.0, high: 1.0 };
        }
        let pull = Z95 * Z95 / trials;
        let centre = (value + pull / 2.0) / (1.0 + pull);
        let half = (pull * value * (1.0 - value) + pull * pull / 4.0).sqrt() / (1.0 + pull);
        Self { value, low: (centre - half).max(0.0), high: (centre + half).min(1.0) }
    }

    pub fn of_count(hits: u64, trials: u64) -> Self {
        Self::share(hits as f64 / trials.max(1) as f64, trials as f64)
    }

    /// Newcombe's interval for the difference between two independent shares.
    pub fn minus(self, other: Self) -> Self {
        let value = self.value - other.value;
        let spread = |one: f64, other: f64| (one * one + other * other).sqrt();
        let low = value - spread(self.value - self.low, other.high - other.value);
        Self { value, low, high: value + spread(self.high - self.value, other.value - other.low) }
    }

    /// Whether it differs from `expected` by more than noise, given that `looks` such figures are judged together.
    pub fn stands_out(self, expected: f64, looks: usize) -> bool {
        let margin = if self.value > expected { self.value - self.low } else { self.high - self.value };
        (self.value - expected).abs() > margin * quantile(0.05 / looks.max(1) as f64) / Z95
    }
}

/// How many standard errors a normal variable strays, either way, with a small probability. Good to 1%.
fn quantile(probability: f64) -> f64 {
    let square = -2.0 * (probability * std::f64::consts::FRAC_PI_2.sqrt()).ln();
    (square - square.ln()).sqrt().max(Z95)
}

/// A total over a number of games. The games of one round are alike, so the rounds are what count as independent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sums {
    rounds: u64,
    pub games: u64,
    total: i128,
    games_squared: i128,
    total_squared: i128,
    product: i128,
}

impl Sums {
    pub fn add_round(&mut self, games: u64, total: i64) {
        if games == 0 {
            return;
        }
        self.rounds += 1;
        self.games += games;
        let (games, total) = (i128::from(games), i128::from(total));
        self.total += total;
        self.games_squared += games * games;
        self.total_squared = self.total_squared.saturating_add(total * total);
        self.product += games * total;
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            rounds: self.rounds + other.rounds,
            games: self.games + other.games,
            total: self.total + other.total,
            games_squared: self.games_squared + other.games_squared,
            total_squared: self.total_squared.saturating_add(other.total_squared),
            product: self.product + other.product,
        }
    }

    /// The mean for a game, in `unit`s.
    pub fn average(&self, unit: f64) -> f64 {
        self.total as f64 / self.games.max(1) as f64 / unit
    }

    fn variance_of_average(&self, unit: f64) -> f64 {
        let (mean, rounds) = (self.average(1.0), self.rounds as f64);
        let scatter =
            self.total_squared as f64 - 2.0 * mean * self.product as f64 + mean * mean * self.games_squared as f64;
        scatter.max(0.0) * rounds / (rounds - 1.0).max(1.0) / (self.games.max(1) as f64 * unit).powi(2)
    }

    /// The mean of a score from 0 to `unit`, as a share. It never claims more than independent games would show.
    pub fn share(&self, unit: f64) -> Estimate {
        let (value, variance) = (self.average(unit), self.variance_of_average(unit));
        let (rounds, games) = (self.rounds as f64, self.games as f64);
        let worth = if variance > 0.0 { value * (1.0 - value) / variance } else { rounds };
        Estimate::share(value, worth.clamp(rounds, games))
    }

    /// The mean with Student's interval. Where the rounds happen to agree, it still allows for one that would not.
    pub fn mean(&self, unit: f64) -> Estimate {
        let freedom = (self.rounds as f64 - 1.0).max(1.0);
        let student = Z95 + 2.37 / freedom + 2.82 / freedom.powi(2) + 5.6 / freedom.powi(3);
        let unseen = 1.0 / (self.rounds.max(1) as f64).powi(2);
        let (value, half) = (self.average(unit), student * (self.variance_of_average(unit) + unseen).sqrt());
        Estimate { value, low: value - half, high: value + half }
    }
}

#[cfg(test)]
mod tests {
    use super::{Estimate, Sums, quantile};

    fn assert_near(found: f64, expected: f64) {
        assert!((found - expected).abs() < 0.005 * expected.max(0.1), "{found} is not {expected}");
    }

    #[test]
    fn the_intervals_match_the_tables() {
        let Estimate { low, high, .. } = Estimate::of_count(50, 100);
        assert_near(low, 0.4038);
        assert_near(high, 0.5962);
        assert_near(Estimate::of_count(0, 10).high, 0.2775);
        assert_near(quantile(0.005), 2.807);
    }

    #[test]
    fn twin_games_count_as_one() {
        let mut twins = Sums::default();
        (0..100).for_each(|round| twins.add_round(2, 2 * (round % 2)));
        assert_near(twins.share(1.0).low, Estimate::of_count(50, 100).low);
    }

    #[test]
    fn many_looks_need_more_evidence() {
        let estimate = Estimate::of_count(62, 100);
        assert!(estimate.stands_out(0.5, 1));
        assert!(!estimate.stands_out(0.5, 20));
    }
}
