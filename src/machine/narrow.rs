//! Withdraws the choices that `afterwards` and `must` rule out, playing ahead where they ask for it.

use super::offers::{Choice, Offers};
use super::{Core, Goal, Pause, Registers, Stop, TAKE, Trouble};
use crate::model::{ClauseId, Decision, RefusalKind};
use crate::program::{Program, Site};

/// The longest chain that an obligation looks along.
const MAX_DEPTH: u32 = 200;
const LOOK_AHEAD_FUEL: i64 = 8;

impl Core {
    /// Says whether an obligation took hold.
    pub(super) fn narrow(&mut self, program: &Program, registers: &mut Registers) -> Result<bool, Stop> {
        let site = program.site_at(self.header.resume);
        for &(clause, check) in &site.checks {
            self.keep_best(
                program,
                1,
                |_| (clause, RefusalKind::Afterwards),
                |core, choice| {
                    core.look_ahead(program, registers, choice, |core, registers, _| {
                        let answer = (core.interpreter)(program, registers, core, check, &mut Goal::Ask)?;
                        Ok(u32::from(answer != Pause::Answer(0)))
                    })
                },
            )?;
        }
        let mut is_obliged = false;
        for (number, obligation) in site.obligations.iter().enumerate() {
            if !self.may_attempt(program, site, number) {
                continue;
            }
            let blame = |core: &Self| (core.blame(program, site, number), RefusalKind::Obligation);
            let best = self
                .keep_best(program, 0, blame, |core, choice| core.attempts(program, registers, site, number, choice))?;
            if best > 0 && site.is_optional && !is_obliged {
                self.log_refusal(program, Decision::STOP, obligation.clause, RefusalKind::Obligation);
            }
            is_obliged |= best > 0;
        }
        Ok(is_obliged)
    }

    /// Withdraws each choice that is worth less than another, or less than `least`. Gives the best worth.
    fn keep_best(
        &mut self,
        program: &Program,
        least: u32,
        blame: impl Fn(&Self) -> (ClauseId, RefusalKind),
        mut worth: impl FnMut(&mut Self, Choice) -> Result<u32, Stop>,
    ) -> Result<u32, Stop> {
        let mut weighed = std::mem::take(&mut self.weighed);
        weighed.clear();
        let mut next = self.offers.first_from(Choice { head: 0, bit: 0 });
        while let Some(choice) = next {
            weighed.push((choice, worth(self, choice)?));
            next = self.offers.first_from(Choice { bit: choice.bit + 1, ..choice });
        }
        let best = weighed.iter().map(|choice| choice.1).fold(least, u32::max);
        let (clause, kind) = if program.is_plain { blame(self) } else { (ClauseId(0), RefusalKind::Obligation) };
        for &(choice, _) in weighed.iter().filter(|choice| choice.1 < best) {
            if program.is_plain {
                self.log_refusal(program, self.offers.decision(program, choice), clause, kind);
            }
            self.offers.withdraw(choice);
        }
        if weighed.iter().any(|choice| choice.1 < best) {
            self.offers.recount();
        }
        self.weighed = weighed;
        Ok(best)
    }

    /// Whether any choice attempts the obligation or could lead to it.
    fn may_attempt(&self, program: &Program, site: &Site<u32>, number: usize) -> bool {
        self.offers.filled().any(|choice| {
            let offer = self.offers.offer(program, choice);
            offer.attempts >> number & 1 == 1
                || site.obligations[number].through.iter().any(|step| step.1 == offer.action)
        })
    }

    /// The `must` to name in a refusal: the plain one if a choice attempts its action outright.
    fn blame(&self, program: &Program, site: &Site<u32>, number: usize) -> ClauseId {
        let obligation = &site.obligations[number];
        let is_outright =
            self.offers.filled().any(|choice| self.offers.offer(program, choice).attempts >> number & 1 == 1);
        obligation.through.first().filter(|_| !is_outright).map_or(obligation.clause, |through| through.0)
    }

    /// How many attempts a choice leads to in its chain. Unless the most are wanted, it stops at one.
    fn attempts(
        &mut self,
        program: &Program,
        registers: &mut Registers,
        site: &Site<u32>,
        number: usize,
        choice: Choice,
    ) -> Result<u32, Stop> {
        let (obligation, offer) = (&site.obligations[number], self.offers.offer(program, choice));
        let own = offer.attempts >> number & 1;
        let looks_on =
            if own == 1 { obligation.most } else { obligation.through.iter().any(|step| step.1 == offer.action) };
        if !looks_on {
            return Ok(own);
        }
        self.look_ahead(program, registers, choice, |core, registers, pause| {
            let mut best = 0;
            if pause == Pause::Ask
                && let next = program.site_at(core.header.resume)
                && next.continues_chain
                && next.chain == site.chain
            {
                (core.interpreter)(program, registers, core, core.header.resume, &mut Goal::Offers)?;
                for index in 0..core.offers.total {
                    let choice = core.offers.locate(index);
                    best = best.max(core.attempts(program, registers, site, number, choice)?);
                    if best > 0 && !obligation.most {
                        break;
                    }
                }
            }
            Ok(own + best)
        })
    }

    /// Plays a choice as far as the next decision, asks a question there, and puts everything back.
    fn look_ahead(
        &mut self,
        program: &Program,
        registers: &mut Registers,
        choice: Choice,
        question: impl FnOnce(&mut Self, &mut Registers, Pause) -> Result<u32, Stop>,
    ) -> Result<u32, Stop> {
        self.fuel -= LOOK_AHEAD_FUEL;
        if self.depth == MAX_DEPTH || self.fuel < 0 {
            return Err(Stop(Trouble::Endless, self.header.resume));
        }
        let (header, mark) = (self.header, self.saved_registers.len());
        self.saved_registers.extend_from_slice(&registers[..program.changing]);
        let mut offers = self.spare_offers.pop().unwrap_or_else(|| Offers::new(program.board.width));
        offers.copy_one(&self.offers, choice, program);
        std::mem::swap(&mut offers, &mut self.offers);
        self.depth += 1;
        let pause = (self.interpreter)(program, registers, self, TAKE, &mut Goal::Ask)?;
        let answer = question(self, registers, pause)?;
        self.depth -= 1;
        self.spare_offers.push(std::mem::replace(&mut self.offers, offers));
        registers[..program.changing].copy_from_slice(&self.saved_registers[mark..]);
        self.saved_registers.truncate(mark);
        self.header = header;
        Ok(answer)
    }
}

/// A choice and what it is worth.
pub type Weighed = (Choice, u32);
