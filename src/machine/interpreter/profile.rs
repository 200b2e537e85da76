//! What each instruction did in some runs.

use super::control::Exit;
use crate::program::Program;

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
    /// From 0, where it is sure not to jump, to 3.
    guess: u8,
}

impl Profile {
    pub fn new(program: &Program) -> Self {
        Self { records: vec![InstructionCounts::default(); program.code.len() + 1], steps: 0 }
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
