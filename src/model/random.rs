//! The one source of randomness, the same on every platform.

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};

/// A seeded stream of random numbers.
#[derive(Clone, Debug)]
#[repr(transparent)]
pub struct Random(
    /// The state of a [`Pcg64Mcg`], held bare so that native code can step it too.
    u128,
);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed).state())
    }

    /// One of many unrelated streams from one seed: for the nth game of a run, or the nth draw of a game.
    pub fn stream(seed: u64, number: u64) -> Self {
        Self::new(Self::new(seed).next_seed() ^ number)
    }

    /// 64 random bits.
    #[inline]
    pub fn next_seed(&mut self) -> u64 {
        let mut generator = Pcg64Mcg::new(self.0);
        let bits = generator.next_u64();
        self.0 = generator.state();
        bits
    }

    /// A number from 0 up to, but not including, `bound`.
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        ((u128::from(self.next_seed()) * u128::from(bound)) >> 64) as u32
    }

    /// The index of one of some weights, drawn in proportion to them.
    #[doc(hidden)]
    pub fn by_weight<I: Iterator<Item = u32>>(&mut self, weights: impl Fn() -> I) -> usize {
        let mut ticket = self.below(weights().fold(0, u32::saturating_add));
        weights().map_while(|weight| ticket.checked_sub(weight).map(|rest| ticket = rest)).count()
    }
}
