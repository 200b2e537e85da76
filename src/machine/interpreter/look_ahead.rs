//! Plays ahead to answer a question, and puts everything back.

use super::control::{Breakdown, Goal, Header, Pause, Progress, Trouble};
use super::core::{AttemptCount, Core};
use super::linked::Linked;
use super::offers::{Choice, Offers};
use super::set::Registers;
use crate::program::{Instruction, NO_MOVE, Program, Query, Site};
use model::{ClauseId, Player};

/// The most look-aheads inside one another, and so the longest chain that an obligation looks along.
const MAX_DEPTH: u32 = 200;
const LOOK_AHEAD_FUEL: i64 = 8;

/// What a look-ahead has put aside. Its registers and calls are in [`Core::saved_registers`], from `mark` on.
struct SavedRun {
    header: Header,
    tally: AttemptCount,
    mark: usize,
    offers: Offers,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CheckOutcome {
    Fails,
    Passes,
    /// It passes, and the run is now at the start of the next turn.
    Played,
}

impl Core {
    /// Plays a choice as far as the next decision, and asks a question there.
    pub(super) fn look_ahead(
        &mut self,
        linked: &Linked,
        registers: &mut Registers,
        choice: Choice,
        question: impl FnOnce(&mut Self, &mut Registers, Pause) -> Result<u32, Breakdown>,
    ) -> Result<u32, Breakdown> {
        let mut offers = self.spare_offers(&linked.program);
        offers.copy_one(&self.offers, choice, &linked.program);
        self.without_trace(&linked.program, registers, offers, |core, registers| {
            core.chosen = 0;
            let pause = core.run(linked, registers, linked.take_address(), Goal::Ask)?;
            question(core, registers, pause)
        })
    }

    /// Runs the `IsLegal` at an address, and gives the address to go on from.
    pub(super) fn answer_is_legal(
        &mut self,
        linked: &Linked,
        registers: &mut Registers,
        address: u32,
    ) -> Result<u32, Breakdown> {
        let program = &*linked.program;
        let Instruction { to, small: player, wide: action, .. } = program.code[address as usize];
        // Judging the moves plays them, which may ask again, for ever. So an inner question goes by the guard alone.
        let mut is_legal = true;
        if !self.is_asking_legality {
            let turn = program.entries.turns[program.schema.setup_turns.len()][usize::from(player)];
            let offers = self.spare_offers(program);
            self.is_asking_legality = true;
            is_legal = self.without_trace(program, registers, offers, |core, registers| {
                core.header.progress = Progress::BetweenTurns;
                core.calls.0.clear();
                let pause = core.run(linked, registers, turn, Goal::TurnOrDecision)?;
                if action == NO_MOVE {
                    return Ok(pause != Pause::Finished);
                }
                Ok(pause == Pause::Decision
                    && program.site_at(core.header.resume).player == Some(Player(player))
                    && core.offers.filled().any(|choice| u32::from(choice.offer(program).action.0) == action))
            })?;
            self.is_asking_legality = false;
        }
        registers[usize::from(to)] = is_legal.into();
        Ok(address + 1)
    }

    /// For a `must use up`, what there is to use.
    pub(super) fn amount_left(
        &mut self,
        linked: &Linked,
        registers: &mut Registers,
        site: &Site<u32>,
        obligation: usize,
    ) -> Result<Option<u32>, Breakdown> {
        let program = &*linked.program;
        let entry = site.player.and_then(|player| program.entries.of(Query::Amount { player, obligation }));
        let Some(entry) = entry else { return Ok(None) };
        let offers = self.spare_offers(program);
        let pause = self.without_trace(program, registers, offers, |core, registers| {
            core.run(linked, registers, entry, Goal::Ask)
        })?;
        Ok(if let Pause::Answer(amount) = pause { Some(amount.clamp(0, u32::MAX.into()) as u32) } else { None })
    }

    pub(super) fn spare_offers(&mut self, program: &Program) -> Offers {
        self.spare_offers.pop().unwrap_or_else(|| Offers::new(program.offer_width))
    }

    /// Does some work with other offers in place of the present ones, and undoes it.
    #[inline(always)]
    fn without_trace<T>(
        &mut self,
        program: &Program,
        registers: &mut Registers,
        offers: Offers,
        work: impl FnOnce(&mut Self, &mut Registers) -> Result<T, Breakdown>,
    ) -> Result<T, Breakdown> {
        let trial = self.begin_trial(program, registers, offers)?;
        let answer = work(self, registers)?;
        self.undo(program, registers, &trial);
        self.end_trial(trial);
        Ok(answer)
    }

    /// Plays a choice of a playout, and leaves it played if the checks hold and its turn is over.
    pub(super) fn play_if_it_passes(
        &mut self,
        linked: &Linked,
        registers: &mut Registers,
        choice: Choice,
        checks: &[(ClauseId, u32)],
    ) -> Result<CheckOutcome, Breakdown> {
        let mut offers = self.spare_offers(&linked.program);
        offers.copy_one(&self.offers, choice, &linked.program);
        let trial = self.begin_trial(&linked.program, registers, offers)?;
        self.chosen = 0;
        let pause = self.run(linked, registers, linked.take_address(), Goal::Ask)?;
        let verdict = match self.all_hold(linked, registers, checks)? {
            true if pause == Pause::Turn => CheckOutcome::Played,
            true => CheckOutcome::Passes,
            false => CheckOutcome::Fails,
        };
        if verdict == CheckOutcome::Played {
            // All is now as if `Decide` had drawn this one choice, and its move had run as far as the `Turn`.
            (self.header.turns, self.header.progress) = (trial.header.turns, Progress::PlayerHasDecided);
            self.decisions += 1;
            self.random.next_seed();
        } else {
            self.undo(&linked.program, registers, &trial);
        }
        self.end_trial(trial);
        Ok(verdict)
    }

    /// Asks each `afterwards` in turn.
    #[inline]
    pub(super) fn all_hold(
        &mut self,
        linked: &Linked,
        registers: &mut Registers,
        checks: &[(ClauseId, u32)],
    ) -> Result<bool, Breakdown> {
        for &(_, check) in checks {
            if self.run(linked, registers, check, Goal::Ask)? == Pause::Answer(0) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline(always)]
    fn begin_trial(&mut self, program: &Program, registers: &Registers, offers: Offers) -> Result<SavedRun, Breakdown> {
        self.fuel -= LOOK_AHEAD_FUEL;
        if self.depth == MAX_DEPTH || self.fuel < 0 {
            return Err(Breakdown { trouble: Trouble::Endless, address: self.header.resume });
        }
        let mark = self.saved_registers.len();
        self.saved_registers.extend_from_slice(&registers[..program.changing]);
        if !program.calls.is_empty() {
            self.saved_registers.extend_from_slice(&self.calls.0);
        }
        self.depth += 1;
        Ok(SavedRun {
            header: self.header,
            tally: self.tally,
            mark,
            offers: std::mem::replace(&mut self.offers, offers),
        })
    }

    #[inline(always)]
    fn undo(&mut self, program: &Program, registers: &mut Registers, trial: &SavedRun) {
        let (saved, calls) = self.saved_registers[trial.mark..].split_at(program.changing);
        registers[..program.changing].copy_from_slice(saved);
        if !program.calls.is_empty() {
            calls.clone_into(&mut self.calls.0);
        }
        self.header = trial.header;
    }

    #[inline(always)]
    fn end_trial(&mut self, trial: SavedRun) {
        (self.depth, self.tally) = (self.depth - 1, trial.tally);
        self.spare_offers.push(std::mem::replace(&mut self.offers, trial.offers));
        self.saved_registers.truncate(trial.mark);
    }
}
