//! What each instruction did in some runs.

use super::control::Exit;
use crate::program::{Instruction, Op, Program};
use model::Lifetime;

pub struct Profile {
    /// By address. One more at the end stands for the taking of a choice from outside.
    pub records: Vec<InstructionCounts>,
    /// How many instructions ran in all.
    pub steps: u64,
    /// The first registers of the tags and marks that last a turn at most.
    pub fleeting_words: Vec<u16>,
}

#[derive(Clone, Copy, Default)]
pub struct InstructionCounts {
    pub runs: u64,
    /// How often it went anywhere but to the next instruction.
    pub jumps: u64,
    /// How often it paused the run, or needed a look-ahead.
    pub exits: u64,
    /// How often a simple guess, from the last few times, was wrong about whether it would jump.
    pub surprises: u64,
    /// For a `Go`, a bit for each of the first planes that some piece was in, and for each that some piece was not in.
    /// For an `Ask`, the first has a bit for each of [`Profile::fleeting_words`] that was ever not empty. For a `Put`,
    /// it says whether a cell was ever taken.
    pub planes_with: u64,
    pub planes_without: u64,
    /// From 0, where it is sure not to jump, to 3.
    guess: u8,
}

impl Profile {
    pub fn new(program: &Program) -> Self {
        let counters = program.schema.tags.iter().chain(&program.schema.marks);
        let fleeting = counters.filter(|counter| matches!(counter.lifetime, Lifetime::Chain | Lifetime::Turn));
        let planes = fleeting.flat_map(|counter| &counter.planes);
        let fleeting_words =
            planes.flat_map(|plane| (plane.register as u16..).take(program.board.width)).take(64).collect();
        Self { records: vec![InstructionCounts::default(); program.code.len() + 1], steps: 0, fleeting_words }
    }

    /// Before an instruction runs.
    pub(super) fn look(&mut self, program: &Program, registers: &[u64], address: u32) {
        let Some(&Instruction { op, a, .. }) = program.code.get(address as usize) else { return };
        let (record, width) = (&mut self.records[address as usize], program.board.width);
        let meets_a = |plane: &[u64]| plane.iter().zip(&registers[usize::from(a)..]).any(|(plane, a)| plane & a != 0);
        let bits = |all: u64, (place, is_so): (usize, bool)| all | u64::from(is_so) << place;
        match op {
            Op::Ask => {
                let words = self.fleeting_words.iter().map(|&register| registers[usize::from(register)] != 0);
                record.planes_with |= words.enumerate().fold(0, bits);
            }
            Op::Put => record.planes_with |= u64::from(meets_a(&registers[..width])),
            Op::Go if meets_a(&registers[..width]) => {
                let planes = registers.chunks(width).take(program.schema.piece_planes.min(64));
                let with = planes.map(meets_a).enumerate().fold(0, bits);
                (record.planes_with, record.planes_without) =
                    (record.planes_with | with, record.planes_without | !with);
            }
            _ => {}
        }
    }

    pub(super) fn record(&mut self, address: u32, exit: Exit) {
        let record = &mut self.records[address as usize];
        self.steps += 1;
        record.runs += 1;
        let Exit::WindowUsedUp(next) = exit else { return record.exits += 1 };
        let has_jumped = next != address + 1;
        record.jumps += u64::from(has_jumped);
        record.surprises += u64::from(has_jumped != (record.guess >= 2));
        record.guess = if has_jumped { (record.guess + 1).min(3) } else { record.guess.saturating_sub(1) };
    }
}
