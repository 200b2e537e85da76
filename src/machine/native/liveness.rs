//! Which temporaries may still be read, so that the others need never be stored.

use crate::program::{Op, Operand, Program};
use std::ops::Range;

/// The most words for a whole program. Temporaries that do not fit count as always live.
const MOST_WORDS: usize = 4_000_000;

/// For each address, a bit for each register among the temporaries.
pub struct LiveRegisters {
    first: usize,
    words: usize,
    bits: Vec<u64>,
}

impl LiveRegisters {
    /// `gathering` gives the code of the site that each address is in.
    pub fn new(program: &Program, gathering: &[Option<Range<u32>>]) -> Self {
        let first = program.schema.initial.len();
        let words = (program.changing - first).div_ceil(64).min(MOST_WORDS / program.code.len());
        let mut liveness = Self { first, words, bits: vec![0; words * (program.code.len() + 1)] };
        let mut has_learnt = true;
        while has_learnt {
            has_learnt = false;
            for address in (0..program.code.len()).rev() {
                let live = liveness.before(program, address, gathering[address].clone());
                has_learnt |= live != liveness.at(address);
                liveness.bits[address * words..][..words].copy_from_slice(&live);
            }
        }
        liveness
    }

    /// A part of the state always is.
    pub fn is_live(&self, register: u16, address: u32) -> bool {
        let bit = usize::from(register).checked_sub(self.first).filter(|&bit| bit < 64 * self.words);
        bit.is_none_or(|bit| self.at(address as usize)[bit / 64] >> (bit % 64) & 1 == 1)
    }

    fn at(&self, address: usize) -> &[u64] {
        &self.bits[address * self.words..][..self.words]
    }

    fn before(&self, program: &Program, address: usize, site: Option<Range<u32>>) -> Vec<u64> {
        let (instruction, mut live) = (program.code[address], vec![0; self.words]);
        let op = instruction.op;
        let mark = |live: &mut [u64], register: u16, operand: Operand, is_live: bool| {
            let size = if operand == Operand::Number { 1 } else { program.board.width };
            let registers = (usize::from(register)..).take(size);
            for bit in registers
                .filter(|register| (self.first..program.changing.min(self.first + 64 * self.words)).contains(register))
            {
                let (word, bit) = (&mut live[(bit - self.first) / 64], (bit - self.first) % 64);
                *word = *word & !(1 << bit) | u64::from(is_live) << bit;
            }
        };
        let join = |live: &mut [u64], more: &[u64]| live.iter_mut().zip(more).for_each(|(word, more)| *word |= more);
        if op.falls_through() {
            join(&mut live, self.at(address + 1));
        }
        if let Some(result) = op.gives() {
            mark(&mut live, instruction.to, result, false);
        }
        if op.jumps() {
            join(&mut live, self.at(instruction.wide as usize));
        }
        for (&operand, register) in op.reads().iter().zip([instruction.a, instruction.b, instruction.c]) {
            mark(&mut live, register, operand, true);
        }
        match (op, site) {
            (Op::Call | Op::Return, _) => live.fill(u64::MAX),
            (Op::Ask | Op::Narrow | Op::Decide, Some(site)) => {
                let offers =
                    program.code[site.start as usize..site.end as usize].iter().filter(|line| line.op.offers());
                for offer in offers.filter(|_| op != Op::Ask).map(|line| &program.offers[line.wide as usize]) {
                    let mut in_body = self.at(offer.body as usize).to_vec();
                    for &(source, register) in &offer.deliveries {
                        mark(&mut in_body, register, source.operand(), false);
                    }
                    join(&mut live, &in_body);
                }
                for &register in program.frame_at(site.start, false) {
                    mark(&mut live, register, Operand::Number, true);
                }
            }
            _ => {}
        }
        live
    }
}
