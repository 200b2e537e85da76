//! A machine that stays on one game, so that playing allocates nothing.

use super::{Fault, Game, Outcome, State, Status, state};
use machine::interpreter::{Breakdown, Goal, Log, Machine, Pause, Trouble};
use machine::program::Source;
use model::{Arg, Decision, Random};
use std::sync::PoisonError;

const COUNTED_TOGETHER: u64 = 4096;

/// Plays one game at a time without allocating. It names a decision by its index, from 0 up to
/// [`Runner::choices`]. The order is fixed for one state of one program, but is not that of [`Game::legal`].
pub struct Runner {
    pub(super) game: Game,
    /// `None` only while it is handed back to the game.
    machine: Option<Machine>,
    /// Decisions that the game has not yet been told of.
    uncounted: u64,
}

/// The end of a random playout.
#[derive(Clone, Copy, Debug)]
pub struct Playout {
    /// `None` where it ran out of turns.
    pub outcome: Option<Outcome>,
    pub decisions: u64,
    pub turns: u64,
}

impl Runner {
    pub(super) fn new(game: Game, mut machine: Machine) -> Self {
        machine.core.offers.clear();
        machine.core.is_skimming = false;
        Self { game, machine: Some(machine), uncounted: 0 }
    }

    /// Takes up a state. This must come first.
    pub fn load(&mut self, state: &State) -> Result<(), Fault> {
        self.resume(state, Goal::Decision).map(drop)
    }

    /// A copy of where the game now stands.
    pub fn state(&self) -> State {
        let machine = self.machine();
        State {
            fingerprint: self.game.0.fingerprint,
            header: machine.core.header,
            words: machine.save(),
            turn_start: machine.turn_start().cloned().map(Box::new),
        }
    }

    /// Who is to decide, or how the game ended.
    #[inline]
    pub fn status(&self) -> Status {
        state::status(&self.game.0.program, &self.machine().core.header)
    }

    /// How many turns have been completed, set-up turns included.
    #[inline]
    pub fn turns_played(&self) -> u64 {
        self.machine().core.header.turns.into()
    }

    /// How many decisions are legal.
    #[inline]
    pub fn choices(&self) -> u32 {
        self.machine().core.offers.total
    }

    /// The decision at an index.
    ///
    /// # Panics
    /// If the index is not below [`Self::choices`].
    pub fn decision(&self, index: u32) -> Decision {
        assert!(index < self.choices(), "there is no choice {index}");
        let offers = &self.machine().core.offers;
        offers.decision(&self.game.0.program, offers.locate(index))
    }

    /// The index of a decision, if it is legal.
    pub fn find(&self, decision: &Decision) -> Option<u32> {
        let (offers, program) = (&self.machine().core.offers, &*self.game.0.program);
        let mut rows = offers.sets(program).filter(|(_, offer, ..)| offer.action == decision.action);
        rows.find_map(|(first, offer, _, set)| {
            // A row's choices differ only in what is picked, so there is no need to spell them all out.
            let mut values = offer.args.iter().zip(decision.args());
            let picked = values.find_map(|(source, value)| match (*source, *value) {
                (Source::Picked(rotation), Arg::Cell(cell)) if cell.index() < self.game.info().cells.len() => {
                    let bits = 64 * program.board.width;
                    Some((program.board.bit(cell) + bits - usize::from(rotation) % bits) % bits)
                }
                (Source::PickedWord { first, .. }, Arg::Word(word)) => Some(word.0.wrapping_sub(first).into()),
                _ => None,
            });
            let rank = picked.map_or(0, |bit| {
                let (whole, part) = set.split_at((bit / 64).min(set.len()));
                let part = part.first().map_or(0, |word| word & ((1 << (bit % 64)) - 1));
                whole.iter().chain([&part]).map(|word| word.count_ones()).sum()
            });
            Some(first + rank).filter(|&index| index < offers.total && self.decision(index) == *decision)
        })
    }

    /// An index drawn by weight.
    pub fn random_choice(&self, random: &mut Random) -> u32 {
        match self.status() {
            Status::Chance => self.machine().core.offers.draw_by_weight(random),
            _ => random.below(self.choices()),
        }
    }

    /// Makes the decision at an index, and runs on to the next.
    pub fn take(&mut self, index: u32) -> Result<(), Fault> {
        self.take_until(index, Goal::Decision).map(drop)
    }

    /// Plays at random to the end, or for at most `max_turns` more turns.
    pub fn playout(&mut self, random: &mut Random, max_turns: u64) -> Result<Playout, Fault> {
        let (first_turn, mut decisions) = (self.turns_played(), 0);
        if self.choices() > 0 && max_turns > 0 {
            let index = self.random_choice(random);
            let played = self.machine_mut().playout(index, random, last_turn(first_turn, max_turns));
            decisions = self.checked(played)?;
            self.count(decisions);
        }
        Ok(self.playout_since(first_turn, decisions))
    }

    /// The same game as [`Self::load`] and then [`Self::playout`], with no pause at the first decision.
    pub fn playout_from(&mut self, state: &State, random: &mut Random, max_turns: u64) -> Result<Playout, Fault> {
        if state.header.result.is_some() || max_turns == 0 {
            return self.load(state).and_then(|()| self.playout(random, max_turns));
        }
        self.check_is_own(state)?;
        let first_turn = state.header.turns.into();
        let played = self.machine_mut().play_from(state.header, &state.words, random, last_turn(first_turn, max_turns));
        let decisions = self.checked(played)?;
        self.count(decisions);
        Ok(self.playout_since(first_turn, decisions))
    }

    #[inline]
    fn playout_since(&self, first_turn: u64, decisions: u64) -> Playout {
        let outcome = state::outcome(&self.game.0.program, &self.machine().core.header);
        Playout { outcome, decisions, turns: self.turns_played() - first_turn }
    }

    pub(super) fn odds(&self) -> impl Iterator<Item = (Decision, u32)> {
        let offers = &self.machine().core.offers;
        offers.choices().map(|choice| (offers.decision(&self.game.0.program, choice), offers.weight(choice)))
    }

    #[inline]
    fn check_is_own(&self, state: &State) -> Result<(), Fault> {
        if state.fingerprint != self.game.0.fingerprint {
            return Err(Fault::new("this state belongs to another game, or to its other program"));
        }
        Ok(())
    }

    pub(super) fn resume(&mut self, state: &State, goal: Goal) -> Result<Pause, Fault> {
        self.check_is_own(state)?;
        self.machine_mut().restore(state.header, &state.words, state.turn_start.as_deref());
        if state.header.result.is_some() {
            return Ok(Pause::Finished);
        }
        let paused = self.machine_mut().run(state.header.resume, goal);
        self.checked(paused)
    }

    /// Gathers the choices of an earlier decision, in the state that is loaded.
    pub(super) fn gather_at(&mut self, address: u32) -> Result<(), Fault> {
        let paused = self.machine_mut().run(address, Goal::Decision);
        self.checked(paused).map(drop)
    }

    pub(super) fn take_until(&mut self, index: u32, goal: Goal) -> Result<Pause, Fault> {
        if index >= self.choices() {
            return Err(Fault::new(format!("there is no choice {index} here")));
        }
        self.count(1);
        let paused = self.machine_mut().take(index, goal);
        self.checked(paused)
    }

    #[inline]
    fn count(&mut self, decisions: u64) {
        self.uncounted += decisions;
        if self.uncounted >= COUNTED_TOGETHER {
            self.game.0.engine.count(std::mem::take(&mut self.uncounted));
        }
    }

    pub(super) fn checked<T>(&mut self, ran: Result<T, Breakdown>) -> Result<T, Fault> {
        ran.map_err(|breakdown| {
            // The run stopped half-way, so nothing is on offer until a state is loaded.
            self.machine_mut().core.offers.clear();
            Fault::halted(&self.game.0.program, breakdown)
        })
    }

    pub(super) fn too_many_choices(&self) -> Fault {
        Fault::halted(
            &self.game.0.program,
            Breakdown { trouble: Trouble::TooManyChoices, address: self.machine().core.header.resume },
        )
    }

    /// What the plain program writes down during some work.
    #[doc(hidden)]
    pub fn logging(&mut self, work: impl FnOnce(&mut Self) -> Result<(), Fault>) -> Result<Log, Fault> {
        self.machine_mut().core.log.is_on = true;
        let result = work(self);
        let log = std::mem::take(&mut self.machine_mut().core.log);
        result.map(|()| log)
    }

    pub(super) fn game(&self) -> &Game {
        &self.game
    }

    #[inline]
    pub(super) fn machine(&self) -> &Machine {
        self.machine.as_ref().expect("a runner has its machine until it is dropped")
    }

    pub(super) fn machine_mut(&mut self) -> &mut Machine {
        self.machine.as_mut().expect("a runner has its machine until it is dropped")
    }
}

fn last_turn(first_turn: u64, max_turns: u64) -> u32 {
    first_turn.saturating_add(max_turns).min(u32::MAX.into()) as u32
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.game.0.engine.count(self.uncounted);
        self.game.0.idle_machines.lock().unwrap_or_else(PoisonError::into_inner).extend(self.machine.take());
    }
}
