//! Rays and lines on a board of one word, four ways at a time.
//!
//! Cranelift has no vectors this wide, so the code calls these. Each lane has a way that leads to higher bits, and its
//! opposite.

use super::builder::Scalar;
use super::translator::{TableName, Translator};
use crate::program::Op;
use model::board::{Board, Way};

/// With fewer, the call costs more than it saves.
const FEWEST_WAYS: u32 = 6;
/// Three doublings cross so many cells.
const LONGEST: usize = 8;

#[derive(Default)]
#[repr(C, align(32))]
struct Lanes {
    /// How far each doubling shifts.
    strides: [[u64; 4]; 3],
    /// For a ray, the cells that a step up, and a step down, can land on. For a line, the first is where one can end.
    masks: [[u64; 4]; 2],
}

impl Translator<'_> {
    pub fn ray_in_lanes(&mut self, op: Op, from: Scalar, through: Scalar, ways: u8) -> Option<Scalar> {
        let board = &*self.program.board;
        let is_short = |way| board.cells().all(|cell| !has_room(board, cell, way, LONGEST + 1));
        if !(self.has_lanes() && ways.count_ones() >= FEWEST_WAYS && Way::among(ways).all(is_short)) {
            return None;
        }
        let mut lanes = Lanes::default();
        for (lane, up) in self.rising_ways().into_iter().enumerate() {
            (0..3).for_each(|doubling| lanes.strides[doubling][lane] = u64::from(board.stride(up).amount) << doubling);
            for (masks, way) in lanes.masks.iter_mut().zip([up, up.opposite()]) {
                masks[lane] = if ways & way.bit() == 0 { 0 } else { board.stride(way).landings.words()[0] };
            }
        }
        let lanes = self.table(TableName::Rays(ways), || vec![lanes]);
        self.let_go_of_stored();
        Some(self.code.call(x86::ray_finder(op), &[from, through, lanes]))
    }

    pub fn has_line_in_lanes(&mut self, cells: Scalar, length: usize) -> Option<Scalar> {
        if !(self.has_lanes() && (3..=LONGEST).contains(&length)) {
            return None;
        }
        let (board, mut lanes) = (&*self.program.board, Lanes::default());
        for (lane, up) in self.rising_ways().into_iter().enumerate() {
            for (doubling, strides) in lanes.strides.iter_mut().enumerate() {
                let steps = length.saturating_sub(1 << doubling).min(1 << doubling);
                strides[lane] = u64::from(board.stride(up).amount) * steps as u64;
            }
            let ends = board.cells().filter(|&cell| has_room(board, cell, up.opposite(), length - 1));
            lanes.masks[0][lane] = board.set(ends).words()[0];
        }
        let lanes = self.table(TableName::Lines(length), || vec![lanes]);
        self.let_go_of_stored();
        Some(self.code.call(x86::line_finder(length), &[cells, lanes]))
    }

    /// Where there are spokes, no step wraps round the word.
    fn has_lanes(&self) -> bool {
        x86::is_available() && self.program.board.width == 1 && !self.linked.geometry(1).spokes.is_empty()
    }

    fn rising_ways(&self) -> [Way; 4] {
        let rises = self.linked.geometry(1).rises;
        [0, 1, 2, 3].map(|way| if rises[usize::from(way)] { Way(way) } else { Way(way).opposite() })
    }
}

/// Whether so many steps from a cell stay on the board.
pub fn has_room(board: &Board, cell: model::Cell, way: Way, steps: usize) -> bool {
    (0..steps).try_fold(cell, |cell, _| board.neighbour(cell, way)).is_some()
}

#[cfg(not(target_arch = "x86_64"))]
mod x86 {
    pub fn is_available() -> bool {
        false
    }

    pub fn ray_finder(_: super::Op) -> u64 {
        unreachable!("only x86 has lanes")
    }

    pub fn line_finder(_: usize) -> u64 {
        unreachable!("only x86 has lanes")
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::{Lanes, Op};
    use std::arch::x86_64::*;

    pub fn is_available() -> bool {
        is_x86_feature_detected!("avx2")
    }

    /// The address of a function, which may be called only if [`is_available`].
    pub fn ray_finder(op: Op) -> u64 {
        let finder: unsafe extern "C" fn(u64, u64, &Lanes) -> u64 = match op {
            Op::Run => ray::<{ Op::Run as u16 }>,
            Op::Past => ray::<{ Op::Past as u16 }>,
            _ => ray::<{ Op::Sight as u16 }>,
        };
        finder as usize as u64
    }

    /// Likewise.
    pub fn line_finder(length: usize) -> u64 {
        let finder: unsafe extern "C" fn(u64, &Lanes) -> u64 = if length <= 4 { has_line::<2> } else { has_line::<3> };
        finder as usize as u64
    }

    #[target_feature(enable = "avx2")]
    extern "C" fn ray<const OP: u16>(from: u64, through: u64, lanes: &Lanes) -> u64 {
        let (from, through) = (_mm256_set1_epi64x(from as i64), _mm256_set1_epi64x(through as i64));
        let all = _mm256_or_si256(half::<OP, true>(from, through, lanes), half::<OP, false>(from, through, lanes));
        let two = _mm_or_si128(_mm256_castsi256_si128(all), _mm256_extracti128_si256::<1>(all));
        _mm_cvtsi128_si64(_mm_or_si128(two, _mm_unpackhi_epi64(two, two))) as u64
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn half<const OP: u16, const RISES: bool>(from: __m256i, through: __m256i, lanes: &Lanes) -> __m256i {
        let shift = |cells, doubling: usize| match RISES {
            true => _mm256_sllv_epi64(cells, vector(lanes.strides[doubling])),
            false => _mm256_srlv_epi64(cells, vector(lanes.strides[doubling])),
        };
        let landings = vector(lanes.masks[usize::from(!RISES)]);
        let mut open = _mm256_and_si256(through, landings);
        let mut run = _mm256_and_si256(shift(from, 0), open);
        for doubling in 0..3 {
            run = _mm256_or_si256(run, _mm256_and_si256(shift(run, doubling), open));
            open = _mm256_and_si256(open, shift(open, doubling));
        }
        if OP == Op::Run as u16 {
            return run;
        }
        _mm256_and_si256(shift(if OP == Op::Past as u16 { run } else { _mm256_or_si256(run, from) }, 0), landings)
    }

    #[target_feature(enable = "avx2")]
    extern "C" fn has_line<const DOUBLINGS: usize>(cells: u64, lanes: &Lanes) -> u64 {
        let mut ends = _mm256_set1_epi64x(cells as i64);
        for &strides in &lanes.strides[..DOUBLINGS] {
            ends = _mm256_and_si256(ends, _mm256_sllv_epi64(ends, vector(strides)));
        }
        u64::from(_mm256_testz_si256(ends, vector(lanes.masks[0])) == 0)
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn vector([a, b, c, d]: [u64; 4]) -> __m256i {
        _mm256_setr_epi64x(a as i64, b as i64, c as i64, d as i64)
    }
}
