//! A playout's way with `must use up`: it draws a line of moves, and leaves it played if it uses everything.
//!
//! Each decision tries its choices in a random order. So the first of the best is an even draw of those, and the line
//! below it is drawn as it would have been later.

use super::control::{Breakdown, Goal, Pause, Progress, is_made_at_once};
use super::core::{AttemptCount, Core};
use super::linked::Linked;
use super::look_ahead::as_amount;
use super::offers::{Choice, Offers};
use super::set::Registers;
use crate::program::Program;

enum Line {
    /// It stands, and the run goes on from this address.
    Played(u32),
    /// It is to be undone, and this is the most that it can use.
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
        Ok(match self.draw_line(linked, registers, narrow, true)? {
            Line::Played(address) => address,
            Line::Short(_) => narrow + 1,
        })
    }

    /// At the first decision, the best of some lines that are short is taken, unless none uses anything.
    fn draw_line(
        &mut self,
        linked: &Linked,
        registers: &mut Registers,
        narrow: u32,
        is_first: bool,
    ) -> Result<Line, Breakdown> {
        let program = &*linked.program;
        let (site, amount) = (program.site_at(self.header.resume), amount_at(program, registers, narrow));
        let (total, progress) = (self.offers.total, self.header.progress);
        self.tally = AttemptCount { obligation: 0, attempts: 0, enough: amount, chain: site.chain };
        let (fork, mut offers) = (self.fork(linked, registers)?, self.set_offers_aside(program));
        let (mut best, mut all) = ((0, Choice::default()), None);
        while best.0 < amount && offers.total > 0 {
            let choice = offers.locate(self.random.below(offers.total));
            let used = match self.draw_on(linked, registers, (&offers, choice))? {
                Some(played @ Line::Played(_)) => {
                    (self.header.turns, self.header.progress) = (fork.header.turns, Progress::PlayerHasDecided);
                    self.decisions += u64::from(!is_made_at_once(total, true, progress));
                    self.spare_offers.push(offers);
                    self.spare_offers.extend(all);
                    self.close(fork);
                    return Ok(played);
                }
                Some(Line::Short(used)) => used,
                None => {
                    self.rewind(registers, &fork);
                    self.attempts(linked, registers, site, (&offers, choice))?
                }
            };
            self.rewind(registers, &fork);
            best = if used > best.0 { (used, choice) } else { best };
            if is_first && best.0 == 0 && all.is_none() {
                all.insert(self.spare_offers(program)).copy_all(&offers);
            }
            offers.withdraw_and_renumber(choice);
        }
        self.close(fork);
        let is_taken = best.0 >= amount || (is_first && best.0 > 0);
        if is_taken {
            // The `Decide` will have one choice, and not count it unless it is the turn's first.
            self.decisions += u64::from(total > 1 && is_made_at_once(1, true, progress));
            self.offers.copy_one(&offers, best.1, program);
        } else if let Some(all) = &mut all {
            std::mem::swap(&mut self.offers, all);
        }
        self.spare_offers.push(offers);
        self.spare_offers.extend(all);
        Ok(if is_taken { Line::Played(program.code[narrow as usize].wide) } else { Line::Short(best.0) })
    }

    /// Plays a choice, and draws the rest of its line. `None` where only a search can say what that comes to.
    #[inline(always)]
    fn draw_on(
        &mut self,
        linked: &Linked,
        registers: &mut Registers,
        choice: (&Offers, Choice),
    ) -> Result<Option<Line>, Breakdown> {
        let pause = self.play_ahead(linked, registers, choice, Goal::Leg)?;
        let (AttemptCount { attempts: used, enough, chain, .. }, paused_at) = (self.tally, self.header.resume);
        match pause {
            Pause::Ask | Pause::Turn if used >= enough => return Ok(Some(Line::Played(paused_at))),
            Pause::Turn | Pause::Finished => return Ok(Some(Line::Short(used.min(enough)))),
            Pause::Decision if (1..enough).contains(&used) && linked.program.site_at(paused_at).chain == chain => {}
            _ => return Ok(None),
        }
        let has_the_rest = |&narrow: &u32| amount_at(&linked.program, registers, narrow) == enough - used;
        let narrow = linked.footprint(paused_at).narrow.filter(has_the_rest).filter(|_| self.may_draw_to_judge());
        let Some(narrow) = narrow else { return Ok(None) };
        let rest =
            if self.offers.total == 0 { Line::Short(0) } else { self.draw_line(linked, registers, narrow, false)? };
        Ok(Some(if let Line::Short(more) = rest { Line::Short(used + more) } else { rest }))
    }
}
