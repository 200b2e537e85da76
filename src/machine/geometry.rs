//! Rays, lines and floods, on whole sets.

use super::set::Set;
use crate::board::{Board, Way};
use crate::program::Ray;
use std::iter::successors;

/// A board's directions in the form that the machine uses.
pub struct Geometry {
    amounts: [u32; 8],
    /// For each way, the cells that a step can land on.
    landings: Vec<u64>,
    /// How often a run must double to cross the board.
    doublings: u32,
    /// For each bit and way, the cells to the edge. Empty unless bit order follows every such line.
    spokes: Vec<[u128; 8]>,
    /// Whether each way leads to higher bits.
    rises: [bool; 8],
    /// For each bit, the set of its neighbours along `all_ways`.
    around: Vec<u64>,
    all_ways: u8,
}

impl Geometry {
    pub fn new(board: &Board) -> Self {
        let line = |cell, way| successors(board.neighbour(cell, way), move |&cell| board.neighbour(cell, way));
        let longest = board.cells().flat_map(|cell| board.ways().map(move |way| line(cell, way).count())).max();
        let rises = std::array::from_fn(|way| usize::from(board.steps[way].amount) < 32 * board.width);
        let follows_bits = |cell| {
            let agrees = |way: Way, next| (board.bit(next) > board.bit(cell)) == rises[usize::from(way.0)];
            board.ways().all(|way| board.neighbour(cell, way).is_none_or(|next| agrees(way, next)))
        };
        let mut spokes = Vec::new();
        if board.width <= 2 && board.cells().all(follows_bits) {
            spokes.resize(64 * board.width, [0; 8]);
            for (cell, way) in board.cells().flat_map(|cell| board.ways().map(move |way| (cell, way))) {
                spokes[board.bit(cell)][usize::from(way.0)] = line(cell, way).map(|cell| 1 << board.bit(cell)).sum();
            }
        }
        let mut around = vec![0; 64 * board.width * board.width];
        for cell in board.cells() {
            for bit in board.ways().filter_map(|way| board.neighbour(cell, way)).map(|next| board.bit(next)) {
                around[board.bit(cell) * board.width + bit / 64] |= 1 << (bit % 64);
            }
        }
        Self {
            amounts: std::array::from_fn(|way| board.steps[way].amount.into()),
            landings: board.steps.iter().flat_map(|step| step.landings.words()).copied().collect(),
            doublings: longest.unwrap_or(1).next_power_of_two().ilog2(),
            spokes,
            rises,
            around,
            all_ways: board.ways().map(|way| 1 << way.0).sum(),
        }
    }

    #[inline(always)]
    fn steps<const W: usize>(&self, mut ways: u8) -> impl Iterator<Item = (usize, u32, Set<W>)> {
        let landings = &self.landings[..8 * W];
        std::iter::from_fn(move || {
            let way = std::num::NonZero::new(ways)?.trailing_zeros() as usize % 8;
            ways &= ways - 1;
            Some((way, self.amounts[way], Set::read(landings, way * W)))
        })
    }

    #[inline(always)]
    pub fn ray<const W: usize>(&self, kind: Ray, from: Set<W>, through: Set<W>, ways: u8) -> Set<W> {
        if W == 2 && kind == Ray::Run && from.count() == 1 && !self.spokes.is_empty() {
            return self.run_from_cell(from.lowest(), through, ways);
        }
        let mut all = Set::EMPTY;
        for (_, amount, landings) in self.steps::<W>(ways) {
            let (mut open, mut stride) = (through & landings, amount);
            let mut run = from.rotate(amount) & open;
            let mut double = || {
                run = run | run.rotate(stride) & open;
                open = open & open.rotate(stride);
                stride = stride.wrapping_mul(2);
            };
            // Three are unrolled, which is all that a board of eight or nine needs.
            (0..3).for_each(|_| double());
            (3..self.doublings).for_each(|_| double());
            all = all
                | match kind {
                    Ray::Run => run,
                    Ray::Past => run.rotate(amount) & landings,
                    Ray::Sight => (run | from).rotate(amount) & landings,
                };
        }
        all
    }

    /// Cuts each spoke at its nearest blocker.
    #[inline(always)]
    fn run_from_cell<const W: usize>(&self, bit: u32, through: Set<W>, ways: u8) -> Set<W> {
        let (spokes, closed, mut all) = (&self.spokes[bit as usize], !through.wide(), 0);
        for (way, &spoke) in spokes.iter().enumerate() {
            let blockers = spoke & closed;
            if ways >> way & 1 == 0 {
                continue;
            }
            all |= spoke
                & if self.rises[way] {
                    blockers.wrapping_sub(1) & !blockers
                } else {
                    !u128::MAX.unbounded_shr(blockers.leading_zeros())
                };
        }
        Set::from_wide(all)
    }

    #[inline(always)]
    pub fn has_line<const W: usize>(&self, cells: Set<W>, length: u32) -> bool {
        let landings = &self.landings[..4 * W];
        // The ends of pairs first: they carry the mask, so longer lines need none. A way that the grid lacks has no pairs.
        let mut ends: [Set<W>; 4] =
            std::array::from_fn(|way| cells & cells.rotate(self.amounts[way]) & Set::read(landings, way * W));
        let mut covered = 2;
        while covered < length {
            let more = (covered - 1).min(length - covered);
            for (ends, amount) in ends.iter_mut().zip(self.amounts) {
                *ends = *ends & ends.rotate(amount.wrapping_mul(more));
            }
            covered += more;
        }
        (ends[0] | ends[1] | ends[2] | ends[3]).any()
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
            for (_, amount, landings) in self.steps::<W>(ways) {
                rim = rim | fresh.rotate(amount) & landings;
            }
        }
        for (part, set) in [from, through, rim].into_iter().enumerate() {
            set.write(memory, part * W);
        }
        flooded
    }
}
