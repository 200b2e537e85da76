//! Drawing by weight. No library's exponential is used, as it could round differently from one platform to the next.

use model::Random;

/// From 0 up to, but not including, 1.
pub fn fraction(random: &mut Random) -> f64 {
    f64::from(random.below(u32::MAX)) / f64::from(u32::MAX)
}

/// From -1 to 1.
pub fn jitter(random: &mut Random) -> f32 {
    2.0 * fraction(random) as f32 - 1.0
}

/// The index at which a fraction of the weights' total is reached, in a list that is not empty.
pub fn index_at(weights: impl ExactSizeIterator<Item = f64> + Clone, fraction: f64) -> usize {
    let last = weights.len() - 1;
    let mut left = fraction * weights.clone().sum::<f64>();
    let is_reached = |weight| {
        left -= weight;
        left < 0.0
    };
    weights.into_iter().position(is_reached).unwrap_or(last)
}

/// Within 6% of e to a power, by Schraudolph's method.
#[inline(always)]
pub fn rough_exp(power: f32) -> f32 {
    f32::from_bits(((power.clamp(-30.0, 30.0) * 12_102_203.0) as i32 + (127 << 23)).cast_unsigned())
}
