//! Runs a program from one decision to the next.

mod attempts;
mod calls;
mod control;
mod core;
mod deciding;
mod digests;
mod flooding;
mod fusion;
mod geometry;
mod history;
mod lanes;
mod link;
mod linked;
mod log;
mod logging;
mod look_ahead;
mod narrow;
mod offers;
mod operations;
mod order;
mod processor;
mod profile;
mod remembering;
mod restocking;
mod routes;
mod run;
mod set;
mod stacks;
mod threading;
mod trial;
mod using_up;
mod waypoint;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use control::{Breakdown, FUEL, Goal, Header, MAX_CHOICES, Pause, Progress, Trouble, TurnStart, is_made_at_once};
pub use link::link;
pub use linked::Linked;
pub use log::Log;
pub use offers::{Choice, Offers};
pub use profile::{InstructionCounts, Profile};
pub use set::Set;
pub use waypoint::Waypoint;

use self::core::Core;
use model::Random;
use set::Registers;
use std::sync::Arc;

/// What native code needs in order to work on a machine as the handlers do.
#[cfg(feature = "native")]
pub(super) mod inside {
    pub use super::control::{DECISION_FUEL, Exit};
    pub use super::core::Core;
    pub use super::digests::BUCKET_SHIFT;
    pub use super::history::{MIXERS, MIXING_TURN, mix};
    pub use super::link::pick_bit;
    pub use super::linked::Shortcut;
    pub use super::offers::HEAD;
    pub use super::set::Registers;
    pub use super::trial::MOST_TRIED_AT_RANDOM;
}

pub struct Machine {
    linked: Arc<Linked>,
    registers: Box<Registers>,
    pub core: Core,
}

/// A machine at a decision, to come back to.
pub struct Checkpoint {
    registers: Vec<u64>,
    calls: calls::CallStack,
    header: Header,
    pub offers: Offers,
}

impl Machine {
    pub fn new(linked: Arc<Linked>) -> Self {
        let program = &*linked.program;
        let zeroes = vec![0; size_of::<Registers>() / 8].into_boxed_slice();
        let mut registers: Box<Registers> = zeroes.try_into().expect("the length is the array's");
        registers[program.changing..][..program.constants.len()].copy_from_slice(&program.constants);
        Self { core: Core::new(program, &linked.keys), linked, registers }
    }

    /// Goes one instruction at a time from now on, and counts what each does.
    pub fn begin_profile(&mut self) {
        self.core.profile = Some(Box::new(Profile::new(&self.linked.program)));
    }

    pub fn end_profile(&mut self) -> Profile {
        *self.core.profile.take().expect("a profile has begun")
    }

    /// How many instructions the present profile has counted.
    #[cfg(feature = "native")]
    pub fn steps_counted(&self) -> u64 {
        self.core.profile.as_ref().map_or(0, |profile| profile.steps)
    }

    /// How much of its budget the last run took, from the start of the last turn that it began.
    pub fn fuel_spent(&self) -> u64 {
        FUEL.abs_diff(self.core.fuel)
    }

    #[inline(always)]
    pub fn run(&mut self, start: u32, goal: Goal) -> Result<Pause, Breakdown> {
        (self.core.fuel, self.core.depth, self.core.sought) = (FUEL, 0, None);
        self.core.saved_registers.clear();
        self.core.digests.begin_run();
        let paused = self.core.run(&self.linked, &mut self.registers, start, goal);
        // A run that breaks down may leave a look-ahead open.
        (self.core.depth, self.core.goal) = (0, Goal::Decision);
        self.core.put_histories_in_order(&self.linked.program, &mut self.registers);
        paused
    }

    /// Takes one of the offered choices, and runs on.
    pub fn take(&mut self, index: u32, goal: Goal) -> Result<Pause, Breakdown> {
        (self.core.chosen, self.core.unjudged) = (index, 0);
        self.run(self.linked.take_address(), goal)
    }

    /// Whether a choice that was gathered while skimming is legal.
    pub fn passes_checks(&mut self, index: u32) -> Result<bool, Breakdown> {
        if index >= self.core.unjudged {
            return Ok(true);
        }
        self.core.fuel = FUEL;
        self.core.digests.begin_run();
        self.core.allows(&self.linked, &mut self.registers, index)
    }

    /// Takes a choice, and then decides at random until `last_turn` turns have been played. Counts the decisions.
    #[inline]
    pub fn playout(&mut self, index: u32, random: &mut Random, last_turn: u32) -> Result<u64, Breakdown> {
        (self.core.random, self.core.last_turn, self.core.decisions) = (random.clone(), last_turn, 1);
        let paused = self.take(index, Goal::Playout);
        random.clone_from(&self.core.random);
        paused.map(|_| self.core.decisions)
    }

    /// As `playout`, from a paused state. It never pauses in that state's turn, so how the turn began does not matter.
    #[inline]
    pub fn play_from(
        &mut self,
        header: Header,
        words: &[u64],
        random: &mut Random,
        last_turn: u32,
    ) -> Result<u64, Breakdown> {
        self.take_up(header, words);
        (self.core.random, self.core.last_turn, self.core.decisions) = (random.clone(), last_turn, 0);
        let paused = self.run(header.resume, Goal::Playout);
        random.clone_from(&self.core.random);
        paused.map(|_| self.core.decisions)
    }

    /// The named parts of the state, the temporaries that the pause needs, and then the calls under way.
    pub fn save(&self) -> Box<[u64]> {
        self.core.paused_words(&self.linked.program, &self.registers)
    }

    /// The named parts of the state.
    #[inline]
    pub fn globals(&self) -> &[u64] {
        &self.registers[..self.linked.program.schema.initial.len()]
    }

    /// `None` once a player has decided in this turn, or if the turn has changed nothing yet.
    pub fn turn_start(&self) -> Option<&TurnStart> {
        let (header, start) = (&self.core.header, &self.core.turn_start);
        // Each turn sets this afresh, so no position holds it.
        let next_player = self.linked.program.schema.next_player.register;
        let parts = [0..next_player, next_player + 1..start.globals.len()];
        let has_changed = || {
            start.rotation != header.rotation
                || parts.into_iter().any(|part| start.globals[part.clone()] != self.registers[part])
        };
        (header.progress.awaits_first_decision() && has_changed()).then_some(start)
    }

    pub fn restore(&mut self, header: Header, words: &[u64], turn_start: Option<&TurnStart>) {
        self.take_up(header, words);
        match turn_start {
            Some(start) => self.core.turn_start.clone_from(start),
            None => self.core.keep_turn_start(&words[..self.linked.program.schema.initial.len()]),
        }
    }

    #[inline(always)]
    fn take_up(&mut self, header: Header, words: &[u64]) {
        let (globals, rest) = words.split_at(self.linked.program.schema.initial.len());
        look_ahead::copy_words(&mut self.registers[..globals.len()], globals);
        (self.core.header, self.core.depth, self.core.unjudged) = (header, 0, 0);
        self.core.calls.0.clear();
        self.core.offers.clear();
        if !rest.is_empty() {
            self.take_up_frame_and_calls(rest);
        }
    }

    fn take_up_frame_and_calls(&mut self, words: &[u64]) {
        let frame = self.linked.program.frame_at(self.core.header.resume, self.core.header.result.is_some());
        let (temporaries, calls) = words.split_at(frame.len());
        for (&register, &word) in frame.iter().zip(temporaries) {
            self.registers[usize::from(register)] = word;
        }
        self.core.calls.0.extend_from_slice(calls);
    }

    pub fn checkpoint(&self) -> Checkpoint {
        let registers = self.registers[..self.linked.program.changing].to_vec();
        Checkpoint {
            registers,
            calls: self.core.calls.clone(),
            header: self.core.header,
            offers: self.core.offers.clone(),
        }
    }

    /// Goes back to a checkpoint, with just one of its choices on offer.
    pub fn go_back(&mut self, checkpoint: &Checkpoint, choice: Choice) {
        self.registers[..self.linked.program.changing].copy_from_slice(&checkpoint.registers);
        self.core.calls.0.clone_from(&checkpoint.calls.0);
        self.core.header = checkpoint.header;
        self.core.offers.copy_one(&checkpoint.offers, choice, &self.linked.program);
    }
}
