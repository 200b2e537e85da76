//! Plays ahead to answer a question, and puts back what that wrote.

use super::control::{Breakdown, Goal, Header, Pause, Progress, Trouble};
use super::core::{AttemptCount, Core, Sought};
use super::linked::Linked;
use super::offers::{Choice, Offers};
use super::set::{Registers, keep_scalar};
use crate::program::{Footprint, Instruction, NO_MOVE, Program, Query, Site};
use model::{ClauseId, Player};

/// The most look-aheads inside one another, and so the longest chain that an obligation looks along.
const MAX_DEPTH: u32 = 200;
const LOOK_AHEAD_FUEL: i64 = 8;

/// A point that a run comes back to. Its registers and calls are in [`Core::saved_registers`], from `mark` on.
pub(super) struct Fork<'a> {
    footprint: &'a Footprint,
    pub header: Header,
    tally: AttemptCount,
    mark: usize,
    noted_digests: usize,
}

/// Most spans are so short that a call to copy them would cost more than the copying.
#[inline(always)]
pub(super) fn copy_words(to: &mut [u64], from: &[u64]) {
    if from.len() > 16 {
        return to.copy_from_slice(from);
    }
    for (to, &from) in to.iter_mut().zip(from) {
        *to = from;
        keep_scalar();
    }
}

impl Core {
    /// Keeps what the choices on offer can change.
    #[inline(always)]
    pub(super) fn fork<'a>(&mut self, linked: &'a Linked, registers: &Registers) -> Result<Fork<'a>, Breakdown> {
        // A move of the set-up runs on into the first turn.
        let is_in_turn = self.header.progress != Progress::BetweenTurns;
        self.fork_for(if is_in_turn { linked.footprint(self.header.resume) } else { &linked.whole }, registers)
    }

    pub(super) fn fork_for<'a>(
        &mut self,
        footprint: &'a Footprint,
        registers: &Registers,
    ) -> Result<Fork<'a>, Breakdown> {
        self.go_deeper()?;
        let mark = self.saved_registers.len();
        for span in &footprint.spans {
            self.saved_registers.extend_from_slice(&registers[span.clone()]);
        }
        if !self.calls.0.is_empty() {
            self.saved_registers.extend_from_slice(&self.calls.0);
        }
        Ok(Fork { footprint, header: self.header, tally: self.tally, mark, noted_digests: self.digests.noted })
    }

    #[inline(always)]
    pub(super) fn go_deeper(&mut self) -> Result<(), Breakdown> {
        self.depth += 1;
        if self.depth > MAX_DEPTH { Err(self.endless()) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn rewind(&mut self, registers: &mut Registers, fork: &Fork) {
        let mut rest = &self.saved_registers[fork.mark..];
        for span in &fork.footprint.spans {
            let saved;
            (saved, rest) = rest.split_at(span.len());
            copy_words(&mut registers[span.clone()], saved);
        }
        self.calls.0.clear();
        if !rest.is_empty() {
            self.calls.0.extend_from_slice(rest);
        }
        self.digests.undo_to(fork.noted_digests, registers);
        (self.header, self.tally) = (fork.header, fork.tally);
    }

    /// Whatever has not been rewound stands.
    #[inline(always)]
    pub(super) fn close(&mut self, fork: Fork) {
        (self.depth, self.digests.noted) = (self.depth - 1, fork.noted_digests);
        self.saved_registers.truncate(fork.mark);
    }

    /// Within a fork, plays one of a player's choices that have been set aside.
    #[inline(always)]
    pub(super) fn play_ahead(
        &mut self,
        linked: &Linked,
        registers: &mut Registers,
        (offers, choice): (&Offers, Choice),
        goal: Goal,
    ) -> Result<Pause, Breakdown> {
        self.pay_to_look_ahead()?;
        offers.deliver_at_any_width(&linked.program, registers, choice);
        if self.header.progress != Progress::BetweenTurns {
            self.header.progress = Progress::PlayerHasDecided;
        }
        self.run(linked, registers, choice.offer(&linked.program).body, goal)
    }

    /// Within a fork: whether some checks all hold after a choice.
    pub(super) fn passes(
        &mut self,
        linked: &Linked,
        registers: &mut Registers,
        choice: (&Offers, Choice),
        checks: &[(ClauseId, u32)],
    ) -> Result<bool, Breakdown> {
        self.play_ahead(linked, registers, choice, Goal::Ask)?;
        self.all_hold(linked, registers, checks)
    }

    /// Whether a choice passes its site's checks.
    pub(super) fn allows(&mut self, linked: &Linked, registers: &mut Registers, index: u32) -> Result<bool, Breakdown> {
        let (checks, fork) = (&linked.program.site_at(self.header.resume).checks, self.fork(linked, registers)?);
        let offers = self.set_offers_aside(&linked.program);
        let passes = self.passes(linked, registers, (&offers, offers.locate(index)), checks)?;
        self.bring_offers_back(offers);
        self.rewind(registers, &fork);
        self.close(fork);
        Ok(passes)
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
        if self.sought.is_none() {
            let turn = program.entries.turns[program.schema.setup_turns.len()][usize::from(player)];
            let outer = self.set_offers_aside(program);
            self.sought = Some(Sought { depth: self.depth + 1, action });
            is_legal = self.without_trace(linked, registers, |core, registers| {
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
            self.sought = None;
            self.bring_offers_back(outer);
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
        let entry = site.player.and_then(|player| linked.program.entries.of(Query::Amount { player, obligation }));
        let Some(entry) = entry else { return Ok(None) };
        let fork = self.fork(linked, registers)?;
        let pause = self.run(linked, registers, entry, Goal::Ask)?;
        self.rewind(registers, &fork);
        self.close(fork);
        Ok(if let Pause::Answer(amount) = pause { Some(as_amount(amount)) } else { None })
    }

    /// Puts empty offers in place of the present ones, and gives those.
    #[inline(always)]
    pub(super) fn set_offers_aside(&mut self, program: &Program) -> Offers {
        let mut spare = self.spare_offers(program);
        spare.clear();
        std::mem::replace(&mut self.offers, spare)
    }

    #[inline(always)]
    pub(super) fn bring_offers_back(&mut self, offers: Offers) {
        self.spare_offers.push(std::mem::replace(&mut self.offers, offers));
    }

    #[inline(always)]
    pub(super) fn spare_offers(&mut self, program: &Program) -> Offers {
        self.spare_offers.pop().unwrap_or_else(|| Offers::new(program.offer_width))
    }

    /// Runs any code, and undoes it.
    #[inline(always)]
    pub(super) fn without_trace<T>(
        &mut self,
        linked: &Linked,
        registers: &mut Registers,
        work: impl FnOnce(&mut Self, &mut Registers) -> Result<T, Breakdown>,
    ) -> Result<T, Breakdown> {
        self.pay_to_look_ahead()?;
        let fork = self.fork_for(&linked.whole, registers)?;
        let answer = work(self, registers)?;
        self.rewind(registers, &fork);
        self.close(fork);
        Ok(answer)
    }

    #[inline(always)]
    fn pay_to_look_ahead(&mut self) -> Result<(), Breakdown> {
        self.fuel -= LOOK_AHEAD_FUEL;
        if self.fuel < 0 { Err(self.endless()) } else { Ok(()) }
    }

    fn endless(&self) -> Breakdown {
        Breakdown { trouble: Trouble::Endless, address: self.header.resume }
    }
}

pub(super) fn as_amount(number: i64) -> u32 {
    number.clamp(0, u32::MAX.into()) as u32
}
