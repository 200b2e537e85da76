//! A tally of the histories' digests, and a journal of what a look-ahead did to them.

use super::set::Registers;
use crate::program::History;

const BUCKETS: usize = 2048;
pub const BUCKET_SHIFT: u32 = 64 - BUCKETS.ilog2();

pub struct Digests {
    /// How many digests of any history begin with each few bits. Counts and empty places spoil the first bucket.
    pub(crate) tally: Box<[u16; BUCKETS]>,
    pub(crate) is_tallied: bool,
    pub(super) looks: u32,
    /// Registers with what they held, and then spare room.
    journal: Vec<(usize, u64)>,
    pub(crate) noted: usize,
}

#[inline(always)]
pub(super) fn bucket(digest: u64) -> usize {
    (digest >> BUCKET_SHIFT) as usize
}

/// How many digests a history has, and the place of the oldest.
#[inline(always)]
pub(super) fn extent(history: &History, registers: &Registers) -> (usize, usize) {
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
    pub(super) fn write(&mut self, registers: &mut Registers, register: usize, word: u64) {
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
    pub(super) fn make_tally(&mut self, histories: &[History], registers: &Registers) {
        self.looks = 0;
        self.is_tallied = histories.iter().map(|history| history.capacity).sum::<usize>() <= usize::from(u16::MAX);
        self.tally.fill(0);
        for history in histories.iter().filter(|_| self.is_tallied) {
            let digests = &registers[history.at.register + 1..][..extent(history, registers).0];
            digests.iter().for_each(|&digest| self.tally[bucket(digest)] += 1);
        }
    }
}
