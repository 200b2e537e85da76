//! Rays, floods, lines and tables, with the board's directions as constants.

use super::builder::{Builder, Comparison, FULL, Scalar, Size, ZERO};
use super::calling::Surroundings;
use super::sets::{SetWords, known};
use super::translator::{TableName, Translator};
use super::vectors::has_room;
use crate::program::{Instruction, Op};
use model::board::{Board, Way};
use std::mem::offset_of;

/// On wider sets this work is long, and the handlers do it with vectors.
const WIDEST: usize = 2;
const WIDEST_LINES: usize = 16;
const MOST_STRETCHES: usize = 3;

impl Translator<'_> {
    pub fn geometric_set(&mut self, address: u32) -> Option<SetWords> {
        let instruction = self.instruction(address);
        if self.width > WIDEST && !(instruction.op == Op::Map && instruction.wide != 0) {
            return None;
        }
        match instruction.op {
            Op::Run | Op::Past | Op::Sight => Some(self.ray(instruction)),
            Op::Flood => Some(self.flood(instruction)),
            Op::Map => Some(self.map(instruction)),
            Op::First => self.first(instruction),
            _ => None,
        }
    }

    pub fn geometric_number(&mut self, address: u32) -> Option<Scalar> {
        let (Instruction { op, a, b, small, .. }, program) = (self.instruction(address), self.program);
        let places = 64 * self.width + 1;
        match op {
            Op::Lookup | Op::Entry => {
                let numbers = &program.number_tables[usize::from(small)];
                let table = self.table(TableName::Numbers(small), || [&numbers[..], &[0]].concat());
                let place = if op == Op::Lookup { self.bit_of(a) } else { self.place_up_to(a, numbers.len()) };
                let row = self.code.row(table, place, 8);
                Some(self.code.load(Size::U64, row, 0))
            }
            Op::Distance if self.width <= WIDEST => {
                let cell = |bit: usize| (bit + 1 < places).then(|| program.board.cell_at_bit(bit)).flatten();
                let distance = |pair: usize| {
                    cell(pair / places).zip(cell(pair % places)).map_or(0, |(a, b)| program.board.distance(a, b))
                };
                let table = self.table(TableName::Distances, || (0..places * places).map(distance).collect());
                let (a, b) = (self.set(a), self.set(b));
                let (a, b) = (self.code.lowest_bit(&a), self.code.lowest_bit(&b));
                let row = self.code.row(table, a, 8 * places);
                let entry = self.code.row(row, b, 8);
                Some(self.code.load(Size::U64, entry, 0))
            }
            Op::Lines if self.width <= WIDEST_LINES => Some(self.has_line(a, small.into())),
            _ => None,
        }
    }

    /// A number, or `last` for one that is outside `0..=last`.
    fn place_up_to(&mut self, register: u16, last: usize) -> Scalar {
        let (place, last) = (self.number(register), Scalar::Known(last as u64));
        let is_inside = self.code.compare(place, Comparison::UnsignedLessThanOrEqual, last);
        self.code.select(is_inside, place, last)
    }

    /// For no cell, the number of bits in a whole set.
    pub fn bit_of(&mut self, register: u16) -> Scalar {
        let cell = self.set(register);
        lowest_of_all(&mut self.code, cell, self.program.board.width)
    }

    fn ray(&mut self, instruction: Instruction<u16>) -> SetWords {
        let Instruction { op, a, b, small, wide, .. } = instruction;
        let is_same = |other: &Instruction<u16>| (other.op, other.a, other.b, other.small) == (op, a, b, small);
        if let Some((_, cells)) =
            self.path.rays.iter().find(|(other, cells)| is_same(other) && cells.len() == self.width)
        {
            return cells.clone();
        }
        let (from, through) = (self.set(a), self.set(b));
        let cells = match wide != 0 && !self.linked.geometry(self.width).spokes.is_empty() {
            true => self.ray_by_spokes(op, &from, &through, small as u8),
            false if let Some(cells) = self.ray_in_lanes(op, from[0], through[0], small as u8) => vec![cells],
            false => Way::among(small as u8).fold(vec![ZERO; self.width], |all, way| {
                let cells = ray_by_doubling(&mut self.code, &self.program.board, op, &from, &through, way);
                self.code.union(&all, &cells)
            }),
        };
        if usize::from(a.max(b)) < self.program.schema.initial.len() {
            self.path.rays.push((instruction, cells.clone()));
        }
        cells
    }

    /// It shares its memory of the last flood with the handler.
    fn flood(&mut self, instruction: Instruction<u16>) -> SetWords {
        let (from, through) = (self.set(instruction.a), self.set(instruction.b));
        let (memory, board, width) = (self.around(offset_of!(Surroundings, floods)), &*self.program.board, self.width);
        let (code, first) = (&mut self.code, 3 * board.width * instruction.wide as usize);
        let [old_from, old_through, old_rim] = [0, 1, 2].map(|part| code.load_set(memory, first + part * width, width));
        let lost = [code.difference(&old_from, &from), code.difference(&old_through, &through)].concat();
        let has_only_grown = code.is_empty(&lost, true);
        let old_rim = code.only_if(has_only_grown, &old_rim);
        let (rim, flooded) = (code.union(&old_rim, &from), code.intersection(&old_rim, &old_through));
        code.store_set(memory, first, &[from, through.clone()].concat());
        let waiting = code.difference(&through, &flooded);
        let fresh = code.intersection(&rim, &waiting);
        let last = code.repeat(
            &[rim, fresh].concat(),
            |code, words| code.is_empty(&words[width..], false),
            |code, words| {
                let (rim, fresh) = words.split_at(width);
                let wider = Way::among(instruction.small as u8).fold(rim.to_vec(), |wider, way| {
                    let next = step(code, board, fresh, way);
                    code.union(&wider, &next)
                });
                let added = code.wordwise(&wider, rim, Builder::xor);
                [wider, code.intersection(&added, &through)].concat()
            },
        );
        code.store_set(memory, first + 2 * width, &last[..width]);
        code.intersection(&last[..width], &through)
    }

    fn map(&mut self, Instruction { a, small, wide, .. }: Instruction<u16>) -> SetWords {
        let (rows, width) = (&self.program.set_tables[usize::from(small)], self.width);
        let stride = self.program.board.width;
        let (table, cells) =
            (self.table(TableName::Sets(small), || [&rows[..], &vec![0; stride]].concat()), self.set(a));
        let look_up = |code: &mut Builder, cells: &[Scalar]| {
            let bit = lowest_of_all(code, cells.to_vec(), stride);
            let row = code.row(table, bit, 8 * stride);
            code.load_set(row, 0, width)
        };
        if wide != 0 {
            return look_up(&mut self.code, &cells);
        }
        let last = self.code.repeat(
            &[vec![ZERO; width], cells].concat(),
            |code, words| code.is_empty(&words[width..], false),
            |code, words| {
                let (all, rest) = words.split_at(width);
                let (more, cell) = (look_up(code, rest), code.lowest_cell(rest));
                [code.union(all, &more), code.wordwise(rest, &cell, Builder::xor)].concat()
            },
        );
        last[..width].to_vec()
    }

    fn first(&mut self, Instruction { a, small, .. }: Instruction<u16>) -> Option<SetWords> {
        let order =
            Some(&self.linked.orders[usize::from(small)]).filter(|order| order.rises.len() <= MOST_STRETCHES)?;
        let (cells, mut first) = (self.set(a), None);
        for (stretch, &rises) in order.stretches.chunks(self.width).zip(&order.rises).rev() {
            let there = self.code.intersection(&cells, &known(stretch));
            let cell = if rises { self.code.lowest_cell(&there) } else { self.code.highest_cell(&there) };
            let is_there = self.code.is_empty(&there, false);
            first = Some(first.map_or(cell.clone(), |later: SetWords| self.code.select_set(is_there, &cell, &later)));
        }
        first
    }

    fn has_line(&mut self, register: u16, length: usize) -> Scalar {
        let cells = self.set(register);
        if let Some(answer) = self.has_line_in_lanes(cells[0], length) {
            return answer;
        }
        let (board, code) = (&*self.program.board, &mut self.code);
        let mut all = vec![ZERO; cells.len()];
        for way in Way::among(0b1111) {
            let has_room = |&cell: &_| has_room(board, cell, way.opposite(), length.saturating_sub(1));
            let (mut ends, mut covered) = (cells.clone(), 1);
            while covered < length {
                let more = covered.min(length - covered);
                let earlier = steps(code, board, &ends, way, more);
                (ends, covered) = (code.intersection(&ends, &earlier), covered + more);
            }
            ends = code.intersection(&ends, &known(board.set(board.cells().filter(has_room)).words()));
            all = code.union(&all, &ends);
        }
        let is_any = code.is_empty(&all, false);
        code.number(is_any)
    }
}

/// The lowest bit of a set of which only the first words are given.
fn lowest_of_all(code: &mut Builder, mut words: SetWords, width: usize) -> Scalar {
    words.resize(width, ZERO);
    code.lowest_bit(&words)
}

pub fn step(code: &mut Builder, board: &Board, cells: &[Scalar], way: Way) -> SetWords {
    let stride = board.stride(way);
    code.shifted(cells, stride.amount.into(), &known(stride.landings.words()))
}

/// With no mask.
fn steps(code: &mut Builder, board: &Board, cells: &[Scalar], way: Way, count: usize) -> SetWords {
    code.shifted(cells, usize::from(board.stride(way).amount) * count % (64 * board.width), &vec![FULL; board.width])
}

fn ray_by_doubling(
    code: &mut Builder,
    board: &Board,
    op: Op,
    from: &[Scalar],
    through: &[Scalar],
    way: Way,
) -> SetWords {
    let line = |cell| std::iter::successors(board.neighbour(cell, way), |&cell| board.neighbour(cell, way));
    let ends = board.cells().filter(|&cell| board.neighbour(cell, way.opposite()).is_none());
    // A run that reaches the edge has nothing after it, so its last cell adds nothing to the other rays.
    let longest = ends.map(|cell| line(cell).count()).max().unwrap_or(0).saturating_sub(usize::from(op != Op::Run));
    let mut open = code.intersection(through, &known(board.stride(way).landings.words()));
    let first = steps(code, board, from, way, 1);
    let (mut run, mut covered) = (code.intersection(&first, &open), 1);
    let mut stride = 1;
    while covered < longest {
        let further = steps(code, board, &run, way, stride);
        let further = code.intersection(&further, &open);
        (run, covered) = (code.union(&run, &further), covered + stride);
        // Doubling costs two more operations, and pays only while more than one stride is left.
        if covered + stride < longest {
            let earlier = steps(code, board, &open, way, stride);
            (open, stride) = (code.intersection(&open, &earlier), 2 * stride);
        }
    }
    match op {
        Op::Run => run,
        Op::Past => step(code, board, &run, way),
        _ => {
            let reached = code.union(&run, from);
            step(code, board, &reached, way)
        }
    }
}
