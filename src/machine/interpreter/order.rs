//! Finds the first cell of a set in some order, without looking at each.

use super::set::Set;
use model::board::Board;

/// The order, cut into stretches along which the bits only rise or only fall.
#[derive(Default)]
pub struct BitOrder {
    /// A set for each stretch.
    pub stretches: Vec<u64>,
    pub rises: Vec<bool>,
}

impl BitOrder {
    /// `places` gives each bit's place in the order.
    pub fn new(board: &Board, places: &[i64]) -> Self {
        let mut bits: Vec<usize> = board.cells().map(|cell| board.bit(cell)).collect();
        bits.sort_by_key(|&bit| (places[bit], bit));
        let (mut order, mut rest) = (Self::default(), bits.as_slice());
        while !rest.is_empty() {
            let rises = rest.get(1).is_none_or(|&second| second > rest[0]);
            let length = 1 + rest.windows(2).take_while(|pair| (pair[1] > pair[0]) == rises).count();
            let mut stretch = vec![0; board.width];
            rest[..length].iter().for_each(|bit| stretch[bit / 64] |= 1 << (bit % 64));
            order.stretches.extend(stretch);
            order.rises.push(rises);
            rest = &rest[length..];
        }
        order
    }

    #[inline(always)]
    pub fn first<const W: usize>(&self, cells: Set<W>, places: impl Fn(u32) -> i64) -> Set<W> {
        // On a stacked board each stack is a stretch, and most sets have fewer cells than that.
        if W > 2 && (cells.count() as usize) < self.rises.len() {
            return cells.bits().min_by_key(|&bit| places(bit)).map_or(Set::EMPTY, Set::single);
        }
        for (stretch, &rises) in self.stretches.as_chunks().0.iter().zip(&self.rises) {
            let there = cells & Set(*stretch);
            if there.any() {
                return Set::single(if rises { there.lowest() } else { there.highest() });
            }
        }
        Set::EMPTY
    }
}
