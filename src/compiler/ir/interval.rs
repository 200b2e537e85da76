//! The least and the most that a number can be, so that a range whose ends vary can still be gone through.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Interval {
    pub const ANY: Self = Self { low: i64::MIN, high: i64::MAX };
    pub const TRUTH: Self = Self { low: 0, high: 1 };

    pub fn cover(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// For an operation that is at its extremes where its operands are at theirs.
    pub fn combine(self, other: Self, operation: impl Fn(i64, i64) -> i64) -> Self {
        let corners = [self.low, self.high].map(|a| [other.low, other.high].map(|b| operation(a, b)));
        Self::around(corners.into_iter().flatten())
    }

    pub fn around(numbers: impl Iterator<Item = i64>) -> Self {
        numbers.map(|number| Self { low: number, high: number }).reduce(Self::cover).unwrap_or(Self::ANY)
    }
}
