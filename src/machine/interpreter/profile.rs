//! What each instruction did in some runs.

use super::control::Exit;
use crate::program::{Op, Program};

pub struct Profile {
    /// By address. One more at the end stands for the taking of a choice from outside.
    pub records: Vec<InstructionCounts>,
    /// How many instructions ran in all.
    pub steps: u64,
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
    pub planes_with: u64,
    pub planes_without: u64,
    /// From 0, where it is sure not to jump, to 3.
    guess: u8,
}

impl Profile {
    pub fn new(program: &Program) -> Self {
        Self { records: vec![InstructionCounts::default(); program.code.len() + 1], steps: 0 }
    }

    /// Before an instruction runs.
    pub(super) fn look(&mut self, program: &Program, registers: &[u64], address: u32) {
        let Some(go) = program.code.get(address as usize).filter(|instruction| instruction.op == Op::Go) else {
            return;
        };
        let (from, planes) = (&registers[usize::from(go.a)..], registers.chunks(program.board.width));
        let has_piece = |plane: &[u64]| plane.iter().zip(from).any(|(plane, from)| plane & from != 0);
        let planes = planes.take(program.schema.piece_planes.min(64)).enumerate();
        let with = planes.fold(0, |with, (place, plane)| with | u64::from(has_piece(plane)) << place);
        if with != 0 {
            let record = &mut self.records[address as usize];
            (record.planes_with, record.planes_without) = (record.planes_with | with, record.planes_without | !with);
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
