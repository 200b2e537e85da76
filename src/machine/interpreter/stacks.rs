//! Moves pieces between stacks, bit by bit, so that the work goes by the height of a stack and not by the board's size.

use super::set::Registers;
use crate::program::{Instruction, Program, StackChange};
use model::board::Board;

/// The bits of each stack. A link is a stack of one.
#[derive(Default)]
pub struct Stacks {
    /// Indexed by bit.
    places: Vec<StackPlace>,
    /// One stack after another, each from its top down.
    bits: Vec<u16>,
    /// How many of a set's words can hold a place.
    words: usize,
}

#[derive(Clone, Copy, Default)]
struct StackPlace {
    /// Where its stack lies in [`Stacks::bits`].
    start: u16,
    length: u16,
    depth: u16,
}

/// What the last `Restack` did.
#[derive(Default)]
pub struct Restacking {
    /// From bit to bit, in order. Each went to a free place.
    moves: Vec<(u16, u16)>,
    lifted: Vec<u16>,
}

/// The planes that a piece takes along.
struct Planes<'a> {
    registers: &'a mut Registers,
    count: usize,
    width: usize,
    moves: &'a mut Vec<(u16, u16)>,
}

impl Stacks {
    pub fn new(board: &Board) -> Self {
        if !board.is_stacked() {
            return Self::default();
        }
        let mut columns = vec![Vec::new(); board.spots.len()];
        board.cells().for_each(|place| columns[board.ground_of(place).index()].push(board.bit(place) as u16));
        let (mut places, mut bits) = (vec![StackPlace::default(); 64 * board.width], Vec::new());
        for column in columns {
            for (depth, &bit) in (0..).zip(&column) {
                places[usize::from(bit)] = StackPlace { start: bits.len() as u16, length: column.len() as u16, depth };
            }
            bits.extend(column);
        }
        let words = bits.iter().max().map_or(0, |&last| usize::from(last) / 64 + 1);
        Self { places, bits, words }
    }

    #[inline(always)]
    fn place(&self, bit: u16) -> StackPlace {
        self.places[usize::from(bit)]
    }

    #[inline(always)]
    fn column(&self, place: StackPlace) -> &[u16] {
        &self.bits[usize::from(place.start)..][..usize::from(place.length)]
    }

    #[inline(always)]
    fn first_bit(&self, registers: &Registers, set: u16) -> Option<u16> {
        let words = &registers[usize::from(set)..][..self.words];
        words.iter().position(|&word| word != 0).map(|index| 64 * index as u16 + words[index].trailing_zeros() as u16)
    }
}

impl Restacking {
    /// Runs a `Restack`, and says whether it could be done.
    #[inline(always)]
    pub fn run(
        &mut self,
        program: &Program,
        stacks: &Stacks,
        registers: &mut Registers,
        &Instruction { a, b, small, wide, .. }: &Instruction<u16>,
    ) -> bool {
        self.moves.clear();
        let Some(target) = stacks.first_bit(registers, b).map(|bit| stacks.place(bit)) else { return false };
        let (column, count, width) = (stacks.column(target), program.schema.piece_planes, program.board.width);
        let mut planes = Planes { registers, count, width, moves: &mut self.moves };
        match StackChange::ALL[usize::from(small)] {
            StackChange::Open => return planes.open(column, 1) == 1,
            StackChange::Close => planes.close(column, target.depth, target.depth),
            StackChange::Tuck => {
                let piece = stacks.first_bit(planes.registers, a).filter(|&bit| planes.is_occupied(bit));
                let Some((piece, &room)) = piece.zip(column.get(planes.height(column))) else { return false };
                let from = stacks.place(piece);
                planes.shift(piece, room);
                planes.close(stacks.column(from), from.depth, from.depth);
            }
            StackChange::CarryOne => {
                let piece = stacks.first_bit(planes.registers, a).filter(|&bit| planes.is_occupied(bit));
                let Some((piece, from)) = piece.map(|bit| (bit, stacks.place(bit))) else { return false };
                if from.start == target.start || planes.open(column, 1) == 0 {
                    return false;
                }
                planes.shift(piece, column[0]);
                planes.close(stacks.column(from), from.depth, from.depth);
            }
            StackChange::CarryAll => {
                let from = stacks.first_bit(planes.registers, a).map(|bit| stacks.place(bit));
                let Some(source) = from.filter(|from| from.start != target.start).map(|from| stacks.column(from))
                else {
                    return false;
                };
                let height = planes.height(source);
                let room = planes.open(column, height);
                for (&piece, &place) in source[height - room..height].iter().zip(column) {
                    planes.shift(piece, place);
                }
                return room > 0;
            }
            StackChange::Carry => {
                self.lifted.clear();
                for word in (0..stacks.words).rev() {
                    let mut rest = planes.registers[usize::from(a) + word % 64] & planes.registers[word % 64];
                    while rest != 0 {
                        let bit = 64 * word as u16 + rest.ilog2() as u16;
                        rest ^= 1 << (bit % 64);
                        self.lifted.extend((stacks.place(bit).start != target.start).then_some(bit));
                    }
                }
                if self.lifted.len() > 1 {
                    let order = &program.number_tables[wide as usize];
                    self.lifted.sort_unstable_by_key(|&bit| order[usize::from(bit)]);
                }
                // The order goes up each stack, so no piece that has still to go is moved by one that leaves.
                for group in self.lifted.chunk_by(|&one, &next| stacks.place(one).start == stacks.place(next).start) {
                    let going = &group[..planes.open(column, group.len())];
                    let (Some(&lowest), Some(&highest)) = (going.first(), going.last()) else { break };
                    for (&piece, &place) in going.iter().rev().zip(column) {
                        planes.shift(piece, place);
                    }
                    let from = stacks.place(highest);
                    planes.close(stacks.column(from), from.depth, stacks.place(lowest).depth);
                }
                return !self.moves.is_empty();
            }
        }
        true
    }

    /// Makes a set of pieces follow them.
    #[inline(always)]
    pub fn follow(&self, set: &mut [u64]) {
        for &(from, to) in &self.moves {
            let is_among = set[usize::from(from / 64)] >> (from % 64) & 1;
            set[usize::from(from / 64)] ^= is_among << (from % 64);
            set[usize::from(to / 64)] |= is_among << (to % 64);
        }
    }

    pub fn fuel(&self) -> i64 {
        self.moves.len() as i64 / 4
    }
}

impl Planes<'_> {
    #[inline(always)]
    fn is_occupied(&self, bit: u16) -> bool {
        self.registers[usize::from(bit / 64)] >> (bit % 64) & 1 == 1
    }

    #[inline(always)]
    fn height(&self, column: &[u16]) -> usize {
        column.iter().take_while(|&&bit| self.is_occupied(bit)).count()
    }

    /// Frees as many places as it can at the top of a stack, up to `wanted`, and says how many.
    #[inline(always)]
    fn open(&mut self, column: &[u16], wanted: usize) -> usize {
        let height = self.height(column);
        let room = wanted.min(column.len() - height);
        for depth in (0..if room > 0 { height } else { 0 }).rev() {
            self.shift(column[depth], column[depth + room]);
        }
        room
    }

    /// Closes the gaps in a stack, which lie from one depth to another.
    #[inline(always)]
    fn close(&mut self, column: &[u16], first: u16, last: u16) {
        let mut free = usize::from(first);
        for (depth, &bit) in column.iter().enumerate().skip(free + 1) {
            if self.is_occupied(bit) {
                self.shift(bit, column[free]);
                free += 1;
            } else if depth > usize::from(last) {
                break;
            }
        }
    }

    #[inline(always)]
    fn shift(&mut self, from: u16, to: u16) {
        move_piece(self.registers, self.count, self.width, from, to);
        self.moves.push((from, to));
    }
}

/// Moves the piece on one bit to another, which is free.
#[inline(always)]
pub fn move_piece(registers: &mut Registers, planes: usize, width: usize, from: u16, to: u16) {
    for plane in 0..planes {
        let [left, reached] = [from, to].map(|bit| usize::from(((plane * width) as u16).wrapping_add(bit / 64)));
        let is_in = registers[left] >> (from % 64) & 1;
        registers[left] ^= is_in << (from % 64);
        registers[reached] |= is_in << (to % 64);
    }
}
