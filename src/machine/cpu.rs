//! Chooses the build of the interpreter that suits the board's width and this processor.
//!
//! The `unsafe` here reaches the processor's bit instructions. `docs/performance.md` gives the gain.

use super::execute::execute;
use super::{Core, Goal, Pause, Registers, Stop};
use crate::program::Program;

pub type Interpreter = fn(&Program, &mut Registers, &mut Core, u32, &mut Goal) -> Result<Pause, Stop>;

pub fn interpreter(program: &Program) -> Interpreter {
    let for_width = match program.board.width {
        1 => for_width::<1>,
        2 => for_width::<2>,
        4 => for_width::<4>,
        8 => for_width::<8>,
        16 => for_width::<16>,
        _ => for_width::<32>,
    };
    for_width(program.is_plain)
}

/// The plain program always runs on the portable build, so that the tests hold the two builds together.
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
fn for_width<const W: usize>(is_plain: bool) -> Interpreter {
    #[cfg(target_arch = "x86_64")]
    if !is_plain && x86::is_available() {
        // SAFETY: the processor has every feature that the function is built for.
        return |program, registers, core, start, goal| unsafe {
            x86::fast::<W>(program, registers, core, start, goal)
        };
    }
    |program, registers, core, start, goal| execute::<W, false>(program, registers, core, start, goal)
}

/// The place of the set bit that has `rank` others below it.
#[inline(always)]
pub fn nth_bit<const FAST: bool>(word: u64, rank: u32) -> u32 {
    #[cfg(target_arch = "x86_64")]
    if FAST {
        // SAFETY: `FAST` is true only within `x86::fast`, which runs only where BMI2 was detected.
        return unsafe { std::arch::x86_64::_pdep_u64(1 << (rank % 64), word) }.trailing_zeros();
    }
    (0..rank).fold(word, |rest, _| rest & rest.wrapping_sub(1)).trailing_zeros()
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::{Core, Goal, Pause, Program, Registers, Stop, execute};

    pub fn is_available() -> bool {
        is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("avx2")
    }

    #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
    pub fn fast<const W: usize>(
        program: &Program,
        registers: &mut Registers,
        core: &mut Core,
        start: u32,
        goal: &mut Goal,
    ) -> Result<Pause, Stop> {
        execute::<W, true>(program, registers, core, start, goal)
    }
}
