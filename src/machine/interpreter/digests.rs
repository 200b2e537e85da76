//! Adds to a history's digests, counts them, and takes back what a look-ahead did to them.
//!
//! Within a run a full history is a ring: the high half of its count says where the oldest digest is. A run puts it
//! in order again before anything else can read it.

use super::control::Goal;
use super::core::Core;
use super::set::Registers;
use crate::program::{History, Program};

const BUCKETS: usize = 2048;
pub const BUCKET_SHIFT: u32 = 64 - BUCKETS.ilog2();
/// A run that has looked through a history so many times is likely to go on, and repay a tally.
const LOOKS_BEFORE_A_TALLY: u32 = 6;

pub struct Digests {
    /// How many digests of any history begin with each few bits. Counts and empty places spoil the first bucket.
    pub(crate) tally: Box<[u16; BUCKETS]>,
    pub(crate) is_tallied: bool,
    looks: u32,
    /// Registers with what they held, and then spare room.
    journal: Vec<(usize, u64)>,
    pub(crate) noted: usize,
}

#[inline(always)]
fn bucket(digest: u64) -> usize {
    (digest >> BUCKET_SHIFT) as usize
}

/// How many digests a history has, and the place of the oldest.
#[inline(always)]
fn extent(history: &History, registers: &Registers) -> (usize, usize) {
    let count = registers[history.at.register];
    (count as u32 as usize, (count >> 32) as usize)
}

impl Digests {
    pub fn new() -> Self {
        Self { tally: Box::new([0; BUCKETS]), is_tallied: false, looks: 0, journal: Vec::new(), noted: 0 }
    }

    /// The registers may have been changed from outside.
    #[inline(always)]
    pub fn begin_run(&mut self) {
        (self.is_tallied, self.looks, self.noted) = (false, 0, 0);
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
        self.tally[bucket(old)] = self.tally[bucket(old)].wrapping_sub(1);
        self.tally[bucket(word)] = self.tally[bucket(word)].wrapping_add(1);
    }

    /// Before a digest goes to a place in the history that begins at a register.
    #[inline(always)]
    pub fn note_adding(&mut self, registers: &Registers, head: usize, place: usize) {
        self.journal.truncate(self.noted);
        self.journal.extend([head, head + 1 + place].map(|register| (register, registers[register])));
        self.noted += 2;
    }

    #[cold]
    fn make_tally(&mut self, histories: &[History], registers: &Registers) {
        self.looks = 0;
        self.is_tallied = histories.iter().map(|history| history.capacity).sum::<usize>() <= usize::from(u16::MAX);
        self.tally.fill(0);
        for history in histories.iter().filter(|_| self.is_tallied) {
            let digests = &registers[history.at.register + 1..][..extent(history, registers).0];
            digests.iter().for_each(|&digest| self.tally[bucket(digest)] += 1);
        }
    }
}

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
