//! Begins and confirms the trial of a playout's choice. `interpreter/trial.rs` says what that is, and undoes one.

use super::builder::{Comparison, Scalar, Size, ZERO};
use super::calling::Surroundings;
use super::flow::Edge;
use super::path::WordPlace;
use super::places::{DECISIONS, GOAL, PROGRESS, TOTAL};
use super::translator::Translator;
use crate::interpreter::inside::{Core, MOST_TRIED_AT_RANDOM};
use crate::interpreter::{Goal, Progress};
use crate::program::{Footprint, TRIED};
use std::mem::offset_of;

/// The interpreter copies more words than this as fast.
const MOST_SAVED: usize = 128;

const DOUBTED: WordPlace = WordPlace::Field(offset_of!(Core, trial.doubted), Size::U32);
const INDEX: WordPlace = WordPlace::Field(offset_of!(Core, trial.index), Size::U32);
const DECIDE: WordPlace = WordPlace::Field(offset_of!(Core, trial.decide), Size::U32);
const CONFIRMER: WordPlace = WordPlace::Field(offset_of!(Core, trial.confirmer), Size::U16);
const EARLIER_PROGRESS: WordPlace = WordPlace::Field(offset_of!(Core, trial.progress), Size::U8);
const EARLIER_DECISIONS: WordPlace = WordPlace::Field(offset_of!(Core, trial.decisions), Size::U64);
const NOTED_DIGESTS: WordPlace = WordPlace::Field(offset_of!(Core, digests.noted), Size::U64);

impl<'a> Translator<'a> {
    /// A `Narrow` that leaves the judging to its `Decide`.
    pub fn put_off_judging(&mut self, address: u32) {
        self.need_playout(address);
        let is_between_turns = self.is(PROGRESS, Comparison::Equal, Progress::BetweenTurns as u64);
        self.hand_over_if(is_between_turns, address);
        let has_too_many = self.is(TOTAL, Comparison::UnsignedGreaterThan, MOST_TRIED_AT_RANDOM.into());
        self.hand_over_if(has_too_many, address);
        let total = self.read(TOTAL);
        self.write_now(DOUBTED, total);
    }

    /// Whether a `Decide` begins a trial that is better begun by the interpreter.
    pub fn has_long_trial(&self, address: u32) -> bool {
        self.footprint_tried_at(address).is_some_and(|footprint| {
            !footprint.is_in_registers || footprint.spans.iter().map(|span| span.len()).sum::<usize>() > MOST_SAVED
        })
    }

    fn footprint_tried_at(&self, decide: u32) -> Option<&'a Footprint> {
        let site = self.plan.gathering[decide as usize].as_ref().filter(|_| self.instruction(decide).small >= TRIED)?;
        Some(self.linked.footprint(site.start))
    }

    /// Before a `Decide` changes anything. Says whether it has a trial, which needs the offers stored.
    pub fn save_for_trial(&mut self, address: u32) -> bool {
        let Some(footprint) = self.footprint_tried_at(address) else { return false };
        let saved = self.around(offset_of!(Surroundings, tried));
        for register in footprint.spans.iter().cloned().flatten() {
            let word = self.read(WordPlace::Register(register as u16));
            self.code.store(Size::U64, saved, 8 * register as i32, word);
        }
        for (earlier, now) in [(EARLIER_PROGRESS, PROGRESS), (EARLIER_DECISIONS, DECISIONS)] {
            let word = self.read(now);
            self.write_now(earlier, word);
        }
        self.write_now(DECIDE, Scalar::Known(address.into()));
        self.write_now(CONFIRMER, Scalar::Known(self.instruction(address).small.into()));
        self.write_now(NOTED_DIGESTS, ZERO);
        true
    }

    pub fn begin_trial(&mut self, index: Scalar) {
        let doubted = self.read(DOUBTED);
        let is_doubted = self.code.compare(index, Comparison::UnsignedLessThan, doubted);
        let goal = self.code.select(is_doubted, Scalar::Known(Goal::Trial as u64), Scalar::Known(Goal::Playout as u64));
        self.write_now(INDEX, index);
        self.write_now(GOAL, goal);
    }

    pub fn jump_unless_trying(&mut self, address: u32) -> Edge {
        let ([skip, onward], confirmer) = (self.edges(address), self.instruction(address).small);
        for (place, wanted) in [(GOAL, Goal::Trial as u64), (CONFIRMER, confirmer.into())] {
            let is_other = self.is(place, Comparison::NotEqual, wanted);
            self.aside(is_other, false, |this| this.jump_to_shared(skip.to));
        }
        onward
    }

    pub fn confirm(&mut self, address: u32) {
        let holds = self.number(self.instruction(address).a);
        let is_refused = self.code.is_zero(holds, true);
        self.hand_over_if(is_refused, address);
        self.write_now(GOAL, Scalar::Known(Goal::Playout as u64));
    }
}
