//! What the handlers work on.

use super::calls::CallStack;
use super::control::{Exit, FUEL, Goal, Header, Pause, Progress, TurnStart};
use super::digests::Digests;
use super::history::{Hasher, Keys};
use super::log::Log;
use super::offers::{Choice, Offers};
use super::profile::Profile;
use super::routes::Route;
use super::set::Registers;
use super::stacks::Restacking;
use crate::program::Program;
use model::Random;

/// Everything that a run changes, apart from the registers.
pub struct Core {
    pub header: Header,
    pub offers: Offers,
    pub log: Log,
    /// Whether a turn's first choices are judged only until one passes. Some that are left may then be illegal.
    pub is_skimming: bool,
    /// How many of the first choices on offer that has left unjudged.
    pub(super) unjudged: u32,
    pub(crate) goal: Goal,
    pub(crate) exit: Exit,
    /// The index of the choice that a run begins by taking.
    pub(super) chosen: u32,
    pub(super) delivering: Choice,
    /// A playout's generator, the number of turns at which it stops, and the decisions that it has made.
    pub(crate) random: Random,
    pub(crate) last_turn: u32,
    pub(crate) decisions: u64,
    pub(super) calls: CallStack,
    pub(super) restacking: Restacking,
    pub(crate) hasher: Hasher,
    pub(crate) fuel: i64,
    /// How many look-aheads are under way.
    pub(crate) depth: u32,
    pub(super) sought: Option<Sought>,
    pub(crate) trial: Trial,
    pub(crate) digests: Digests,
    pub(crate) tally: AttemptCount,
    pub(super) turn_start: TurnStart,
    pub(crate) flood_memory: Vec<u64>,
    pub(super) routes: Vec<Route>,
    pub(super) saved_registers: Vec<u64>,
    pub(super) spare_offers: Vec<Offers>,
    /// Choices, each with what it is worth.
    pub(super) weighed: Vec<(Choice, u32)>,
    pub(super) profile: Option<Box<Profile>>,
}

/// The move that an `IsLegal` is asking about, and the depth of its look-ahead.
#[derive(Clone, Copy)]
pub struct Sought {
    pub depth: u32,
    pub action: u32,
}

/// The count that `Attempt` instructions keep, for the one obligation that is being searched for.
#[derive(Clone, Copy, Default)]
pub struct AttemptCount {
    pub obligation: u16,
    pub attempts: u32,
    /// No line can do better than this.
    pub enough: u32,
    pub chain: u32,
}

impl Core {
    pub(super) fn new(program: &Program, keys: &Keys) -> Self {
        Self {
            header: Header::default(),
            offers: Offers::new(program.offer_width),
            log: Log::default(),
            is_skimming: false,
            unjudged: 0,
            decisions: 0,
            goal: Goal::Decision,
            exit: Exit::Paused(Pause::Finished),
            chosen: 0,
            delivering: Choice::default(),
            random: Random::new(0),
            last_turn: 0,
            calls: CallStack::default(),
            restacking: Restacking::default(),
            hasher: Hasher::new(keys),
            fuel: FUEL,
            depth: 0,
            sought: None,
            trial: Trial::new(program.changing),
            digests: Digests::new(),
            tally: AttemptCount::default(),
            turn_start: TurnStart { globals: program.schema.initial.clone(), rotation: 0 },
            flood_memory: vec![0; 3 * program.floods * program.board.width],
            routes: Vec::new(),
            saved_registers: Vec::new(),
            spare_offers: Vec::new(),
            weighed: Vec::new(),
            profile: None,
        }
    }

    pub(super) fn keep_turn_start(&mut self, globals: &[u64]) {
        if self.depth == 0 {
            globals.clone_into(&mut self.turn_start.globals);
            self.turn_start.rotation = self.header.rotation;
        }
    }

    /// Counts the turn that has just ended, if anything was decided in it.
    #[inline(always)]
    pub(super) fn close_turn(&mut self) {
        self.header.turns = self.header.turns.saturating_add(u32::from(self.header.progress > Progress::Begun));
        self.header.progress = Progress::BetweenTurns;
    }

    /// The named parts of the state, the temporaries that the pause needs, and then the calls under way.
    pub(super) fn paused_words(&self, program: &Program, registers: &Registers) -> Box<[u64]> {
        let frame = program.frame_at(self.header.resume, self.header.result.is_some());
        let temporaries = frame.iter().map(|&register| &registers[usize::from(register)]);
        registers[..program.schema.initial.len()].iter().chain(temporaries).chain(&self.calls.0).copied().collect()
    }
}

/// The decision of a playout that is being tried, and what there was before it.
#[derive(Default)]
pub struct Trial {
    /// How many of the first choices on offer may yet be refused.
    pub(crate) doubted: u32,
    pub(crate) index: u32,
    /// The address of its `Decide`, and that instruction's `small`.
    pub(crate) decide: u32,
    pub(crate) confirmer: u16,
    pub(crate) progress: Progress,
    pub(crate) decisions: u64,
    /// Those of its footprint, each at its own place.
    pub(crate) registers: Vec<u64>,
    /// These two are kept only if the footprint is more than registers.
    pub(super) rotation: u8,
    pub(super) calls: CallStack,
}

impl Trial {
    pub fn new(registers: usize) -> Self {
        Self { registers: vec![0; registers], ..Self::default() }
    }
}
