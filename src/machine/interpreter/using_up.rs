//! A playout's way with `must use up`: it draws a line of moves, and leaves it played if it uses everything.
//!
//! Each decision tries its choices in a random order. So the first of the best is an even draw of those, and the line
//! below it is drawn as it would have been later.

use super::control::{Breakdown, Goal, Pause, Progress, is_made_at_once};
use super::core::{AttemptCount, Core};
use super::linked::Linked;
use super::look_ahead::as_amount;
use super::offers::Choice;
use super::set::Registers;
use crate::program::Program;

enum Line {
    /// It stands, and the run goes on from this address.
    Played(u32),
    /// The most that it can use, which is not all.
    Short(u32),
}

/// What the `Narrow` at an address has to use up. It is 0 where no line can be drawn.
#[inline(always)]
pub(super) fn amount_at(program: &Program, registers: &Registers, narrow: u32) -> u32 {
    as_amount(registers[usize::from(program.code[narrow as usize].a)] as i64)
}

impl Core {
    /// Runs the `Narrow` at an address, and gives the address to go on from.
    pub(super) fn use_up_at_random(
        &mut self,
        linked: &Linked,
        registers: &mut Registers,
        narrow: u32,
    ) -> Result<u32, Breakdown> {
        Ok(match self.draw_line(linked, registers, narrow)? {
            (Line::Played(address), _) => address,
            (Line::Short(0), _) => narrow + 1,
            (Line::Short(_), best) => self.oblige(&linked.program, narrow, best),
        })
    }

    /// Also gives the first choice of a line that is short.
    fn draw_line(
        &mut self,
        linked: &Linked,
        registers: &mut Registers,
        narrow: u32,
    ) -> Result<(Line, Choice), Breakdown> {
        let program = &*linked.program;
        let (site, amount) = (program.site_at(self.header.resume), amount_at(program, registers, narrow));
        let is_asked = !is_made_at_once(self.offers.total, true, self.header.progress);
        self.tally = AttemptCount::default();
        let (fork, mut best, mut all) = (self.fork(linked, registers)?, (0, Choice::default()), None);
        while best.0 < amount && self.offers.total > 0 {
            let index = self.random.below(self.offers.total);
            let used = match self.draw_on(linked, registers, index, amount)? {
                Some(played @ Line::Played(_)) => {
                    (self.header.turns, self.header.progress) = (fork.header.turns, Progress::PlayerHasDecided);
                    self.decisions += u64::from(is_asked);
                    self.spare_offers.extend(all);
                    self.close(fork);
                    return Ok((played, best.1));
                }
                Some(Line::Short(used)) => used,
                None => {
                    self.rewind(registers, &fork);
                    self.attempts(linked, registers, site, 0, amount, index)?
                }
            };
            self.rewind(registers, &fork);
            if all.is_none() {
                all.insert(self.spare_offers(program)).copy_all(&self.offers);
            }
            let choice = self.offers.locate(index);
            best = if used > best.0 { (used, choice) } else { best };
            self.offers.withdraw_and_renumber(choice);
        }
        self.close(fork);
        all.into_iter().for_each(|all| self.bring_offers_back(all));
        let is_whole = best.0 >= amount;
        Ok((if is_whole { Line::Played(self.oblige(program, narrow, best.1)) } else { Line::Short(best.0) }, best.1))
    }

    /// Plays a choice, and draws the rest of its line. `None` where only a search can say what that comes to.
    #[inline(always)]
    fn draw_on(
        &mut self,
        linked: &Linked,
        registers: &mut Registers,
        index: u32,
        amount: u32,
    ) -> Result<Option<Line>, Breakdown> {
        let program = &*linked.program;
        let chain = program.site_at(self.header.resume).chain;
        let pause = self.play_ahead(linked, registers, index)?;
        let (used, ask) = (self.tally.attempts, self.header.resume);
        match pause {
            Pause::Ask | Pause::Turn if used >= amount => return Ok(Some(Line::Played(ask))),
            Pause::Ask if used > 0 => {}
            _ => return Ok(None),
        }
        let next = program.site_at(ask);
        let narrow = linked.footprint(ask).narrow.filter(|_| next.chain == chain && next.continues_chain);
        let Some(narrow) = narrow else { return Ok(None) };
        let outer = self.set_offers_aside(program);
        let is_gathered = self.run(linked, registers, ask + 1, Goal::Offers)? == Pause::Decision;
        let is_alike =
            is_gathered && self.header.resume == ask && amount_at(program, registers, narrow) == amount - used;
        let line = match is_alike && self.may_draw_to_judge() {
            false => None,
            true if self.offers.total == 0 => Some(Line::Short(used)),
            true => match self.draw_line(linked, registers, narrow)?.0 {
                Line::Short(more) => Some(Line::Short(used + more)),
                played => {
                    self.spare_offers.push(outer);
                    return Ok(Some(played));
                }
            },
        };
        self.bring_offers_back(outer);
        Ok(line)
    }

    /// Leaves just one choice on offer, and gives the address of the `Decide` that takes it.
    fn oblige(&mut self, program: &Program, narrow: u32, choice: Choice) -> u32 {
        self.decisions += u64::from(self.offers.total > 1 && is_made_at_once(1, true, self.header.progress));
        let all = self.set_offers_aside(program);
        self.offers.copy_one(&all, choice, program);
        self.spare_offers.push(all);
        program.code[narrow as usize].wide
    }
}
