//! Adds to a history's digests, counts them, and takes back what a look-ahead did to them.
//!
//! Within a run a full history is a ring: the high half of its count says where the oldest digest is. A run puts it
//! in order again before anything else can read it.

use super::control::Goal;
use super::core::Core;
use super::set::Registers;
use crate::program::{History, Program};

const BUCKETS: usize = 2048;
/// After a run has looked through so many digests, a tally of them would have paid for itself.
const WORTH_A_TALLY: usize = 1000;

#[derive(Default)]
pub struct Digests {
    /// How many digests of any history begin with each few bits. Counts and empty places spoil the first bucket.
    tally: Vec<u16>,
    is_tallied: bool,
    looked_at: usize,
    /// Registers with what they held, and then spare room.
    journal: Vec<(usize, u64)>,
    pub(crate) noted: usize,
}

#[inline(always)]
fn bucket(digest: u64) -> usize {
    (digest >> (64 - BUCKETS.ilog2())) as usize
}

/// How many digests a history has, and the place of the oldest.
#[inline(always)]
fn extent(history: &History, registers: &Registers) -> (usize, usize) {
    let count = registers[history.at.register];
    (count as u32 as usize, (count >> 32) as usize)
}

impl Digests {
    /// The registers may have been changed from outside.
    #[inline(always)]
    pub fn begin_run(&mut self) {
        (self.is_tallied, self.looked_at, self.noted) = (false, 0, 0);
    }

    /// Goes back to when so many changes had been noted.
    #[inline(always)]
    pub fn undo_to(&mut self, noted: usize, registers: &mut Registers) {
        while self.noted > noted {
            self.noted -= 1;
            let (register, word) = self.journal[self.noted];
            self.write(registers, register, word);
        }
    }

    #[inline(always)]
    fn write(&mut self, registers: &mut Registers, register: usize, word: u64) {
        let old = std::mem::replace(&mut registers[register], word);
        if self.is_tallied {
            self.tally[bucket(old)] = self.tally[bucket(old)].wrapping_sub(1);
            self.tally[bucket(word)] = self.tally[bucket(word)].wrapping_add(1);
        }
    }

    #[inline(always)]
    fn note(&mut self, registers: &Registers, register: usize) {
        self.journal.truncate(self.noted);
        self.journal.push((register, registers[register]));
        self.noted += 1;
    }

    #[cold]
    fn make_tally(&mut self, histories: &[History], registers: &Registers) {
        self.looked_at = 0;
        self.is_tallied = histories.iter().map(|history| history.capacity).sum::<usize>() <= usize::from(u16::MAX);
        self.tally.clear();
        self.tally.resize(BUCKETS, 0);
        for history in histories.iter().filter(|_| self.is_tallied) {
            let digests = &registers[history.at.register + 1..][..extent(history, registers).0];
            digests.iter().for_each(|&digest| self.tally[bucket(digest)] += 1);
        }
    }
}

impl Core {
    /// Adds a digest, in place of the oldest when there is no room.
    #[inline(always)]
    pub(crate) fn remember(&mut self, program: &Program, history: usize, registers: &mut Registers, digest: u64) {
        let history = &program.schema.histories[history];
        let (head, (count, oldest)) = (history.at.register, extent(history, registers));
        let (place, count, oldest) = match count < history.capacity {
            true => (count, count + 1, 0),
            false => (oldest, count, if oldest + 1 == count { 0 } else { oldest + 1 }),
        };
        if self.may_undo() {
            self.digests.note(registers, head);
            self.digests.note(registers, head + 1 + place);
        }
        registers[head] = count as u64 | (oldest as u64) << 32;
        self.digests.write(registers, head + 1 + place, digest);
        if program.is_plain {
            self.put_histories_in_order(program, registers);
        }
    }

    pub(super) fn forget(&mut self, history: &History, registers: &mut Registers) {
        for register in history.registers().take(1 + extent(history, registers).0) {
            if self.may_undo() {
                self.digests.note(registers, register);
            }
            self.digests.write(registers, register, 0);
        }
    }

    /// How many of a history's digests are this one.
    #[inline(always)]
    pub(crate) fn repeats(&mut self, program: &Program, history: usize, registers: &Registers, digest: u64) -> u64 {
        let (histories, digests) = (&program.schema.histories, &mut self.digests);
        let (count, oldest) = extent(&histories[history], registers);
        let known = &registers[histories[history].at.register + 1..][..count];
        if digests.is_tallied {
            let newest = known.get(if oldest == 0 { count } else { oldest }.wrapping_sub(1));
            let is_newest = newest == Some(&digest);
            if digests.tally[bucket(digest)] == u16::from(is_newest) && bucket(digest) != 0 {
                return is_newest.into();
            }
        } else {
            digests.looked_at += count;
            if digests.looked_at > WORTH_A_TALLY {
                digests.make_tally(histories, registers);
            }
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
