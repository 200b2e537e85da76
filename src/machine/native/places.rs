//! The words of the machine that the code has in hand.
//!
//! A change to the state is stored at once. A temporary or a count is stored only where paths meet or the code is left.

use super::builder::{Scalar, Size, Truth, ZERO};
use super::path::{Held, WordPlace};
use super::sets::SetWords;
use super::translator::Translator;
use crate::interpreter::inside::Core;
use std::mem::offset_of;

/// A word that has gone unused for so many instructions is read afresh. Holding it would crowd out others.
const HELD_FOR: u32 = 8;

pub const GOAL: WordPlace = WordPlace::Field(offset_of!(Core, goal), Size::U8);
pub const FUEL_LEFT: WordPlace = WordPlace::Field(offset_of!(Core, fuel), Size::U64);
pub const DECISIONS: WordPlace = WordPlace::Field(offset_of!(Core, decisions), Size::U64);
pub const LAST_TURN: WordPlace = WordPlace::Field(offset_of!(Core, last_turn), Size::U32);
pub const RANDOM_LOW: WordPlace = WordPlace::Field(offset_of!(Core, random), Size::U64);
pub const RANDOM_HIGH: WordPlace = WordPlace::Field(offset_of!(Core, random) + 8, Size::U64);
pub const RESUME: WordPlace = WordPlace::Field(offset_of!(Core, header.resume), Size::U32);
pub const TURNS: WordPlace = WordPlace::Field(offset_of!(Core, header.turns), Size::U32);
pub const PHASE: WordPlace = WordPlace::Field(offset_of!(Core, header.phase), Size::U16);
pub const TURN: WordPlace = WordPlace::Field(offset_of!(Core, header.turn), Size::U8);
pub const PROGRESS: WordPlace = WordPlace::Field(offset_of!(Core, header.progress), Size::U8);
pub const OBLIGATION: WordPlace = WordPlace::Field(offset_of!(Core, tally.obligation), Size::U16);
pub const ATTEMPTS: WordPlace = WordPlace::Field(offset_of!(Core, tally.attempts), Size::U32);
pub const ENOUGH: WordPlace = WordPlace::Field(offset_of!(Core, tally.enough), Size::U32);
pub const SEARCHED_CHAIN: WordPlace = WordPlace::Field(offset_of!(Core, tally.chain), Size::U32);
pub const ROWS: WordPlace = WordPlace::Field(offset_of!(Core, offers.rows), Size::U32);
pub const TOTAL: WordPlace = WordPlace::Field(offset_of!(Core, offers.total), Size::U32);
pub const KEPT_COUNT: WordPlace = WordPlace::Field(offset_of!(Core, offers.kept_count), Size::U64);

impl Translator<'_> {
    pub fn read(&mut self, place: WordPlace) -> Scalar {
        if let WordPlace::Register(register) = place
            && let Some(constant) = usize::from(register).checked_sub(self.program.changing)
        {
            return Scalar::Known(self.program.constants[constant]);
        }
        if matches!(place, WordPlace::Register(register) if self.program.is_blank(register)) {
            return ZERO;
        }
        if let Some(held) = self.path.held.iter_mut().find(|held| held.place == place) {
            held.last_used = self.path.length;
            return held.word;
        }
        let (size, base, offset) = self.locate(place);
        let word = self.code.load(size, base, offset);
        self.hold(place, word, true);
        word
    }

    /// Notes what a place is sure to hold already.
    pub fn know(&mut self, place: WordPlace, word: Scalar) {
        let is_stored = self.path.held.iter().all(|held| held.place != place || held.is_stored);
        self.hold(place, word, is_stored);
    }

    pub fn write_later(&mut self, place: WordPlace, word: Scalar) {
        self.hold(place, word, false);
    }

    pub fn write_now(&mut self, place: WordPlace, word: Scalar) {
        if !self.path.held.iter().any(|held| held.place == place && held.word == word && held.is_stored) {
            let (size, base, offset) = self.locate(place);
            self.code.store(size, base, offset, word);
            self.hold(place, word, true);
        }
    }

    pub fn number(&mut self, register: u16) -> Scalar {
        self.read(WordPlace::Register(register))
    }

    pub fn set(&mut self, register: u16) -> SetWords {
        (register..).take(self.width).map(|register| self.number(register)).collect()
    }

    /// Where the instruction may be skipped, what the skipping path needs is left as it was.
    pub fn assign(&mut self, register: u16, words: &[Scalar]) {
        let is_needed = |&(address, _): &(u32, Truth)| self.plan.liveness.is_live(register, address);
        if !self.skipping.iter().any(is_needed) {
            return self.assign_always(register, words);
        }
        let old: SetWords = (register..).take(words.len()).map(|register| self.number(register)).collect();
        let new = self.code.select_set(self.is_running, words, &old);
        self.assign_always(register, &new);
    }

    pub fn assign_always(&mut self, first: u16, words: &[Scalar]) {
        self.path.rays.retain(|(ray, _)| ray.a != first && ray.b != first);
        let program = self.program;
        for (register, &word) in (first..).zip(words).filter(|&(register, _)| !program.is_blank(register)) {
            match usize::from(register) < self.program.schema.initial.len() {
                true => self.write_now(WordPlace::Register(register), word),
                false => self.write_later(WordPlace::Register(register), word),
            }
        }
    }

    /// Makes memory right for whatever runs from an address.
    pub fn store_all(&mut self, address: u32) {
        self.store_rows();
        self.drop_dead(address);
        for index in 0..self.path.held.len() {
            let Held { place, word, is_stored, .. } = self.path.held[index];
            if !is_stored {
                let (size, base, offset) = self.locate(place);
                self.code.store(size, base, offset, word);
                self.path.held[index].is_stored = true;
            }
        }
    }

    /// Goes on to the instruction at an address.
    pub fn arrive(&mut self, address: u32) {
        self.width = self.program.width_of(self.instruction(address));
        self.path.length += 1;
        self.drop_dead(address);
        let now = self.path.length;
        let is_stale = |held: &Held| held.last_used + HELD_FOR < now && !matches!(held.word, Scalar::Known(_));
        self.path.held.retain(|held| !(held.is_stored && is_stale(held)));
    }

    fn drop_dead(&mut self, address: u32) {
        let is_live = |register, address| self.plan.liveness.is_live(register, address);
        self.path.held.retain(|held| match held.place {
            WordPlace::Register(register) => {
                is_live(register, address) || self.skipping.iter().any(|&(later, _)| is_live(register, later))
            }
            WordPlace::Field(..) => true,
        });
    }

    pub fn forget(&mut self, is_forgotten: impl Fn(WordPlace) -> bool) {
        self.path.held.retain(|held| !is_forgotten(held.place));
    }

    /// So that it is read afresh, if it is stored.
    pub fn let_go_of(&mut self, place: WordPlace) {
        self.path.held.retain(|held| held.place != place || !held.is_stored);
    }

    /// Before a call, which would have to save them.
    pub fn let_go_of_stored(&mut self) {
        self.path.held.retain(|held| !held.is_stored || matches!(held.word, Scalar::Known(_)));
        self.path.rays.clear();
        (self.path.next_row, self.path.hub) = (None, None);
    }

    fn hold(&mut self, place: WordPlace, word: Scalar, is_stored: bool) {
        self.forget(|other| other == place);
        self.path.held.push(Held { place, word, is_stored, last_used: self.path.length });
    }

    fn locate(&self, place: WordPlace) -> (Size, Scalar, i32) {
        match place {
            WordPlace::Register(register) => (Size::U64, self.registers, 8 * i32::from(register)),
            WordPlace::Field(offset, size) => (size, self.core, offset as i32),
        }
    }
}
