//! Rays, lines and floods, on whole sets.

use super::flooding::WordFloods;
use super::lanes::Lanes;
use super::processor::Processor;
use super::set::Set;
use crate::program::Ray;
use model::board::{Board, Way};
use std::iter::successors;
use std::ops::{BitAnd, BitOr};

/// A board's directions in the form that the machine uses.
pub struct Geometry {
    amounts: [u64; 8],
    /// For each way, the cells that a step can land on.
    landings: Vec<u64>,
    /// How often a run must double to cross the board.
    doublings: u32,
    /// For each bit and way, the cells to the edge. Empty unless bit order follows every such line.
    pub spokes: Vec<[u128; 8]>,
    /// Whether each way leads to higher bits.
    pub rises: [bool; 8],
    /// For each bit, the set of its neighbours along `all_ways`. Empty for sets of more than two words.
    around: Vec<u64>,
    all_ways: u8,
    /// Floods on sets of more than two words are done by these.
    pub word_floods: WordFloods,
}

impl Geometry {
    /// `width` must hold every place that has a neighbour.
    pub fn new(board: &Board, width: usize) -> Self {
        let cells = || board.cells().filter(|&cell| board.bit(cell) < 64 * width);
        let line = |cell, way| successors(board.neighbour(cell, way), move |&cell| board.neighbour(cell, way));
        let longest = cells().flat_map(|cell| board.ways().map(move |way| line(cell, way).count())).max();
        let rises = std::array::from_fn(|way| usize::from(board.strides[way].amount) < 32 * board.width);
        let follows_bits = |cell| {
            let agrees = |way: Way, next| (board.bit(next) > board.bit(cell)) == rises[usize::from(way.0)];
            board.ways().all(|way| board.neighbour(cell, way).is_none_or(|next| agrees(way, next)))
        };
        let mut spokes = Vec::new();
        if width <= 2 && cells().all(follows_bits) {
            spokes.resize(64 * width, [0; 8]);
            for (cell, way) in cells().flat_map(|cell| board.ways().map(move |way| (cell, way))) {
                spokes[board.bit(cell)][usize::from(way.0)] = line(cell, way).map(|cell| 1 << board.bit(cell)).sum();
            }
        }
        let mut around = vec![0; if width <= 2 { 64 * width * width } else { 0 }];
        for cell in cells().filter(|_| width <= 2) {
            for bit in board.ways().filter_map(|way| board.neighbour(cell, way)).map(|next| board.bit(next)) {
                around[board.bit(cell) * width + bit / 64] |= 1 << (bit % 64);
            }
        }
        Self {
            amounts: std::array::from_fn(|way| board.strides[way].amount.into()),
            landings: board.strides.iter().flat_map(|stride| &stride.landings.words()[..width]).copied().collect(),
            doublings: longest.unwrap_or(1).next_power_of_two().ilog2(),
            spokes,
            rises,
            around,
            all_ways: board.ways().map(|way| 1 << way.0).sum(),
            word_floods: if width > 2 { WordFloods::new(board, width) } else { WordFloods::default() },
        }
    }

    #[inline(always)]
    fn strides<const W: usize>(&self, mut ways: u8) -> impl Iterator<Item = (usize, u32, Set<W>)> {
        let landings = &self.landings[..8 * W];
        std::iter::from_fn(move || {
            let way = std::num::NonZero::new(ways)?.trailing_zeros() as usize % 8;
            ways &= ways - 1;
            Some((way, self.amounts[way] as u32, Set::read(landings, way * W)))
        })
    }

    #[inline(always)]
    pub fn ray<const W: usize, P: Processor>(
        &self,
        processor: P,
        kind: Ray,
        from: Set<W>,
        through: Set<W>,
        ways: u8,
    ) -> Set<W> {
        if const { W == 1 && P::HAS_VECTORS } && ways.count_ones() > 2 {
            return Set([self.ray_in_lanes(processor, kind, from.0[0], through.0[0], ways); W]);
        }
        let mut all = Set::EMPTY;
        if const { W > 2 } && from.count() == 1 {
            self.ray_by_steps(kind, from.lowest() as usize, &through.0, ways, &mut all.0);
            return all;
        }
        if kind == Ray::Run
            && let Some(spokes) = self.spokes_of(from)
        {
            for way in 0..8 {
                if ways >> way & 1 == 1 {
                    all = all | self.cut_spoke(spokes, through, way);
                }
            }
            return all;
        }
        for (_, amount, landings) in self.strides::<W>(ways) {
            let step = |cells: Set<W>, steps: u32| cells.rotate(amount.wrapping_mul(steps));
            all = all | self.ray_along(kind, from, through, landings, step);
        }
        all
    }

    /// From one cell of a wide board, a walk is less work than rotating whole sets.
    #[inline(never)]
    fn ray_by_steps(&self, kind: Ray, from: usize, through: &[u64], ways: u8, ray: &mut [u64]) {
        let has = |set: &[u64], bit: usize| set[bit / 64] >> (bit % 64) & 1 == 1;
        for way in (0..8).filter(|way| ways >> way & 1 == 1) {
            let (landings, mut bit) = (&self.landings[way * ray.len()..], from);
            loop {
                let next = (bit + self.amounts[way] as usize) & (64 * ray.len() - 1);
                if !has(landings, next) {
                    break;
                }
                let is_open = has(through, next);
                let counts = match kind {
                    Ray::Run => is_open,
                    Ray::Past => bit != from,
                    Ray::Sight => true,
                };
                ray[next / 64] |= u64::from(counts) << (next % 64);
                if !is_open {
                    break;
                }
                bit = next;
            }
        }
    }

    #[inline(always)]
    fn ray_in_lanes<P: Processor>(&self, processor: P, kind: Ray, from: u64, through: u64, ways: u8) -> u64 {
        let (from, through, mut all) = (Lanes::repeat(from), Lanes::repeat(through), Lanes::repeat(0));
        for first in [0, 4] {
            let amounts = Lanes::read(&self.amounts, first);
            let landings = Lanes::read(&self.landings, first) & Lanes::chosen(ways >> first);
            all = all
                | self.ray_along(
                    kind,
                    from,
                    through,
                    landings,
                    #[inline(always)]
                    |cells, steps| cells.rotate(processor, amounts, steps),
                );
        }
        all.union()
    }

    /// A ray along the way that `step` takes.
    #[inline(always)]
    fn ray_along<S: Cells>(&self, kind: Ray, from: S, through: S, landings: S, step: impl Fn(S, u32) -> S) -> S {
        let mut open = through & landings;
        let mut run = step(from, 1) & open;
        // Three are unrolled, which is all that a board of eight or nine needs.
        for stride in [1, 2, 4] {
            (run, open) = (run | step(run, stride) & open, open & step(open, stride));
        }
        for doubling in 3..self.doublings {
            (run, open) = (run | step(run, 1 << doubling) & open, open & step(open, 1 << doubling));
        }
        match kind {
            Ray::Run => run,
            Ray::Past => step(run, 1) & landings,
            Ray::Sight => step(run | from, 1) & landings,
        }
    }

    #[inline(always)]
    pub fn run_one_way<const W: usize>(&self, from: Set<W>, through: Set<W>, way: usize) -> Set<W> {
        if let Some(spokes) = self.spokes_of(from) {
            return self.cut_spoke(spokes, through, way);
        }
        let step = |cells: Set<W>, steps: u32| cells.rotate((self.amounts[way] as u32).wrapping_mul(steps));
        self.ray_along(Ray::Run, from, through, Set::read(&self.landings, way * W), step)
    }

    /// Those of a set of one cell, on a board that has spokes.
    #[inline(always)]
    fn spokes_of<const W: usize>(&self, cells: Set<W>) -> Option<&[u128; 8]> {
        if W <= 2 && cells.count() == 1 { self.spokes.get(cells.lowest() as usize) } else { None }
    }

    /// A spoke as far as its nearest blocker.
    #[inline(always)]
    fn cut_spoke<const W: usize>(&self, spokes: &[u128; 8], through: Set<W>, way: usize) -> Set<W> {
        let spoke = Set::from_wide(spokes[way]);
        let blockers = (spoke & !through).wide();
        let nearer = if self.rises[way] {
            blockers.wrapping_sub(1) & !blockers
        } else if W == 1 {
            (!u64::MAX.unbounded_shr((blockers as u64).leading_zeros())).into()
        } else {
            !u128::MAX.unbounded_shr(blockers.leading_zeros())
        };
        spoke & Set::from_wide(nearer)
    }

    #[inline(always)]
    pub fn has_line<const W: usize, P: Processor>(&self, processor: P, cells: Set<W>, length: u32) -> bool {
        if const { W == 1 && P::HAS_VECTORS } {
            let (amounts, landings) = (Lanes::read(&self.amounts, 0), Lanes::read(&self.landings, 0));
            let ends = line_ends(
                Lanes::repeat(cells.0[0]),
                landings,
                length,
                #[inline(always)]
                |cells, steps| cells.rotate(processor, amounts, steps),
            );
            return ends.union() != 0;
        }
        let mut ends = Set::EMPTY;
        for (_, amount, landings) in self.strides::<W>(0b1111) {
            ends = ends | line_ends(cells, landings, length, |cells, steps| cells.rotate(amount.wrapping_mul(steps)));
        }
        ends.any()
    }

    /// `memory` holds this instruction's last inputs and result. Where the inputs have only grown, it goes on from there.
    #[inline(always)]
    pub fn flood<const W: usize>(&self, from: Set<W>, through: Set<W>, ways: u8, memory: &mut [u64]) -> Set<W> {
        let [old_from, old_through, old_rim] = [0, 1, 2].map(|part| Set::<W>::read(memory, part * W));
        // The rim is every cell that would join if it were open: the starts and the flood's neighbours.
        let (mut rim, mut flooded) = (old_rim | from, old_rim & old_through);
        if (old_from & !from | old_through & !through).any() {
            std::hint::cold_path();
            (rim, flooded) = (from, Set::EMPTY);
        }
        loop {
            let fresh = rim & through & !flooded;
            if !fresh.any() {
                break;
            }
            flooded = flooded | fresh;
            if ways == self.all_ways && fresh.count() == 1 {
                rim = rim | Set::read(&self.around, fresh.lowest() as usize * W);
                continue;
            }
            for (_, amount, landings) in self.strides::<W>(ways) {
                rim = rim | fresh.rotate(amount) & landings;
            }
        }
        for (part, set) in [from, through, rim].into_iter().enumerate() {
            set.write(memory, part * W);
        }
        flooded
    }
}

/// The last cell of each line along the way that `step` takes. A way that the grid lacks has no landings, and so no lines.
#[inline(always)]
fn line_ends<S: Cells>(cells: S, landings: S, length: u32, step: impl Fn(S, u32) -> S) -> S {
    // Pairs first: they carry the mask, so longer lines need none.
    let (mut ends, mut covered) = (cells & step(cells, 1) & landings, 2);
    while covered < length {
        let more = (covered - 1).min(length - covered);
        (ends, covered) = (ends & step(ends, more), covered + more);
    }
    ends
}

/// A set, or several side by side.
trait Cells: Copy + BitAnd<Output = Self> + BitOr<Output = Self> {}

impl<S: Copy + BitAnd<Output = S> + BitOr<Output = S>> Cells for S {}
