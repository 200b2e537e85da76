//! Estimates with 95% intervals, from sums that can be added up in any order.
//!
//! The games of a round share a seed, so it is rounds that count as independent. The rounds that one lesson played
//! share its quirks, so an interval is also worked out by lessons, and the wider of the two is given.

use std::collections::BTreeMap;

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
    fn share(value: f64, trials: f64) -> Self {
        if trials == 0.0 {
            return Self { value, low: 0.0, high: 1.0 };
        }
        let pull = Z95 * Z95 / trials;
        let centre = (value + pull / 2.0) / (1.0 + pull);
        let half = (pull * value * (1.0 - value) + pull * pull / 4.0).sqrt() / (1.0 + pull);
        Self { value, low: (centre - half).clamp(0.0, value), high: (centre + half).clamp(value, 1.0) }
    }

    /// Newcombe's interval for the difference between two independent figures.
    pub fn minus(self, other: Self) -> Self {
        let value = self.value - other.value;
        let low = value - (self.value - self.low).hypot(other.high - other.value);
        Self { value, low, high: value + (self.high - self.value).hypot(other.value - other.low) }
    }

    /// The same figure on another scale, which must run the same way.
    pub fn map(self, scale: impl Fn(f64) -> f64) -> Self {
        Self { value: scale(self.value), low: scale(self.low), high: scale(self.high) }
    }

    /// Half of the interval's width.
    pub fn reach(self) -> f64 {
        (self.high - self.low) / 2.0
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

/// Student's quantile of a 95% interval.
fn student(freedom: f64) -> f64 {
    let freedom = freedom.max(1.0);
    Z95 + 2.37 / freedom + 2.82 / freedom.powi(2) + 5.6 / freedom.powi(3)
}

/// What one game adds to a mean: `total` out of `weight`. Both are whole, so that the order of adding cannot matter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    pub total: i128,
    pub weight: i128,
}

impl Reading {
    pub fn of(amount: impl Into<i128>) -> Self {
        Self { total: amount.into(), weight: 1 }
    }

    /// How far it lies above another reading on the same scale.
    pub fn above(self, other: Self) -> Self {
        Self { total: self.total - other.total, ..self }
    }

    pub fn value(self) -> f64 {
        self.total as f64 / self.weight.max(1) as f64
    }

    fn plus(self, other: Self) -> Self {
        Self { total: self.total.saturating_add(other.total), weight: self.weight.saturating_add(other.weight) }
    }
}

/// The readings of one measure.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sums {
    pub rounds: u64,
    pub games: u64,
    pub whole: Reading,
    weight_squared: i128,
    total_squared: i128,
    product: i128,
    lessons: BTreeMap<u32, Reading>,
}

impl Sums {
    /// Adds the games of one round, which bots with one lesson played.
    pub fn add(&mut self, lesson: u32, games: impl IntoIterator<Item = Reading>) {
        let counted = games.into_iter().filter(|game| game.weight > 0);
        let (games, round) = counted.fold((0, Reading::default()), |(games, sum), game| (games + 1, sum.plus(game)));
        if games == 0 {
            return;
        }
        self.rounds += 1;
        self.games += games;
        self.whole = self.whole.plus(round);
        self.weight_squared = self.weight_squared.saturating_add(round.weight.saturating_mul(round.weight));
        self.total_squared = self.total_squared.saturating_add(round.total.saturating_mul(round.total));
        self.product = self.product.saturating_add(round.weight.saturating_mul(round.total));
        let sum = self.lessons.entry(lesson).or_default();
        *sum = sum.plus(round);
    }

    /// With the rounds of another, which must not be the same ones.
    pub fn join(mut self, other: &Self) -> Self {
        self.rounds += other.rounds;
        self.games += other.games;
        self.whole = self.whole.plus(other.whole);
        self.weight_squared = self.weight_squared.saturating_add(other.weight_squared);
        self.total_squared = self.total_squared.saturating_add(other.total_squared);
        self.product = self.product.saturating_add(other.product);
        for (&lesson, &more) in &other.lessons {
            let sum = self.lessons.entry(lesson).or_default();
            *sum = sum.plus(more);
        }
        self
    }

    /// For a measure that was left out of the rounds where it came to nothing: the same over all the rounds.
    pub fn among(&self, all: &Self) -> Self {
        let total_of = |lesson| self.lessons.get(lesson).map_or(0, |own| own.total);
        let mut among = Self { total_squared: self.total_squared, product: self.product, ..all.clone() };
        among.whole.total = self.whole.total;
        among.lessons.iter_mut().for_each(|(lesson, sum)| sum.total = total_of(lesson));
        among
    }

    pub fn lessons(&self) -> usize {
        self.lessons.len()
    }

    pub fn average(&self) -> f64 {
        self.whole.value()
    }

    /// The mean of readings that lie from 0 to 1.
    pub fn share(&self) -> Estimate {
        if self.rounds == 0 {
            return Estimate::share(0.0, 0.0);
        }
        let (value, variance) = (self.average().clamp(0.0, 1.0), self.variance_by_rounds());
        let (spread, games) = (value * (1.0 - value), self.games as f64);
        // How many independent games the rounds are worth. To pass their own number takes more evidence.
        let if_alike = (self.whole.weight as f64).powi(2) / self.weight_squared as f64;
        let worth = if if_alike < games && spread * variance > 0.0 { spread / variance } else { if_alike }.min(games);
        let worth = worth.max(spread / (variance + self.unseen(1.0)));
        let by_lessons = (self.reach_by_lessons() / Z95).powi(2);
        Estimate::share(value, if spread > 0.0 && by_lessons > 0.0 { worth.min(spread / by_lessons) } else { worth })
    }

    /// The mean of an amount, with Student's interval.
    pub fn mean(&self) -> Estimate {
        self.mean_allowing_for(1.0)
    }

    /// The mean of differences between two shares.
    pub fn change(&self) -> Estimate {
        self.mean_allowing_for(2.0).map(|change| change.clamp(-1.0, 1.0))
    }

    fn mean_allowing_for(&self, jump: f64) -> Estimate {
        let by_rounds = student(self.rounds as f64 - 1.0) * (self.variance_by_rounds() + self.unseen(jump)).sqrt();
        let (value, reach) = (self.average(), by_rounds.max(self.reach_by_lessons()));
        Estimate { value, low: value - reach, high: value + reach }
    }

    /// Rounds may all agree by luck. This is the variance that one more would add, if it differed by `jump`.
    fn unseen(&self, jump: f64) -> f64 {
        (jump / self.rounds.max(1) as f64).powi(2)
    }

    fn variance_by_rounds(&self) -> f64 {
        let (mean, rounds) = (self.average(), self.rounds as f64);
        let scatter =
            self.total_squared as f64 - 2.0 * mean * self.product as f64 + mean * mean * self.weight_squared as f64;
        scatter.max(0.0) * rounds / (rounds - 1.0).max(1.0) / (self.whole.weight.max(1) as f64).powi(2)
    }

    /// A cluster-robust interval, with Bell and McCaffrey's correction and Kish's count of unequal clusters.
    fn reach_by_lessons(&self) -> f64 {
        if self.lessons.len() < 2 {
            return 0.0;
        }
        let (mut variance, mut concentration) = (0.0, 0.0);
        for lesson in self.lessons.values() {
            let part = lesson.weight as f64 / self.whole.weight as f64;
            variance += (part * (lesson.value() - self.average())).powi(2) / (1.0 - part);
            concentration += part * part;
        }
        student(1.0 / concentration - 1.0) * variance.sqrt()
    }
}
