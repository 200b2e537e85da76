//! Adds to a history's digests, and counts them.
//!
//! Within a run a full history is a ring: the high half of its count says where the oldest digest is. A run puts it
//! in order again before anything else can read it.

use super::control::Goal;
use super::core::Core;
use super::digests::{bucket, extent};
use super::set::Registers;
use crate::program::{History, Program};

/// A run that has looked through a history so many times is likely to go on, and repay a tally.
const LOOKS_BEFORE_A_TALLY: u32 = 6;

impl Core {
    /// Adds a digest, in place of the oldest when there is no room.
    #[inline(always)]
    pub(super) fn remember(&mut self, program: &Program, history: usize, registers: &mut Registers, digest: u64) {
        let history = &program.schema.histories[history];
        let (head, (count, oldest)) = (history.at.register, extent(history, registers));
        let (place, count, oldest) = match count < history.capacity {
            true => (count, count + 1, 0),
            false => (oldest, count, if oldest + 1 == count { 0 } else { oldest + 1 }),
        };
        if self.may_undo() {
            self.digests.note_adding(registers, head, place);
        }
        registers[head] = count as u64 | (oldest as u64) << 32;
        self.digests.write(registers, head + 1 + place, digest);
        if program.is_plain {
            self.put_histories_in_order(program, registers);
        }
    }

    pub(super) fn forget(&mut self, history: &History, registers: &mut Registers) {
        let head = history.at.register;
        for place in 0..extent(history, registers).0 {
            if self.may_undo() {
                self.digests.note_adding(registers, head, place);
            }
            self.digests.write(registers, head + 1 + place, 0);
        }
        registers[head] = 0;
    }

    /// How many of a history's digests are this one.
    #[inline(always)]
    pub(crate) fn repeats(&mut self, program: &Program, history: usize, registers: &Registers, digest: u64) -> u64 {
        let (histories, digests) = (&program.schema.histories, &mut self.digests);
        let (count, oldest) = extent(&histories[history], registers);
        let known = &registers[histories[history].at.register + 1..][..count];
        let is_newest = known.get(if oldest == 0 { count } else { oldest }.wrapping_sub(1)) == Some(&digest);
        if !digests.is_tallied {
            digests.looks += 1;
            if digests.looks > LOOKS_BEFORE_A_TALLY {
                digests.make_tally(histories, registers);
            }
        } else if digests.tally[bucket(digest)] == u16::from(is_newest) && bucket(digest) != 0 {
            return is_newest.into();
        }
        // Halves are compared side by side on any processor.
        let high = |digest: u64| (digest >> 32) as u32;
        if known.iter().map(|&known| u32::from(high(known) == high(digest))).sum::<u32>() == u32::from(is_newest) {
            return is_newest.into();
        }
        let short = digest & History::HIGH_HALF;
        known.iter().map(|&known| u64::from((known == digest) | (known == short))).sum()
    }

    #[inline(always)]
    pub(super) fn put_histories_in_order(&self, program: &Program, registers: &mut Registers) {
        for history in program.schema.histories.iter().filter(|_| !self.may_undo()) {
            if let (count, oldest @ 1..) = extent(history, registers) {
                turn_back(&mut registers[history.at.register..][..1 + count], oldest);
            }
        }
    }

    #[inline(always)]
    fn may_undo(&self) -> bool {
        self.depth > 0 || self.goal == Goal::Trial
    }
}

#[inline(never)]
fn turn_back(history: &mut [u64], oldest: usize) {
    history[0] = history.len() as u64 - 1;
    history[1..].rotate_left(oldest);
}
