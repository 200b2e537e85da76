//! The order in which a decision's moves are offered and judged, so that few are worked out or played for nothing.

use super::Weaver;
use crate::ir::{Label, Prospect, Statement, Term};
use crate::lower::halt::Lowering;
use machine::program::{Judging, Obligation, Site};

/// The free moves that a decision offers besides.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FreeMoves {
    None,
    Some,
    /// Some are tried ahead, for whether they can choose their several things.
    Searched,
}

impl Weaver<'_> {
    /// Jumps to `obliged` if an obligation takes hold. Says whether the checks are left to the decision, in a playout.
    pub(super) fn offer_ordinary(
        &mut self,
        prospects: &[Prospect],
        site: &Site<Label>,
        free: FreeMoves,
        obliged: Label,
    ) -> Lowering<bool> {
        let (is_plain, has_checks) = (self.writer.values.is_plain, !site.checks.is_empty());
        let attempted = prospects.iter().fold(0, |all, prospect| all | prospect.attempts);
        let looks_ahead = site.obligations.iter().any(Obligation::looks_ahead);
        let rivals = if looks_ahead { site.obligations.len() as u32 } else { attempted.count_ones() };
        let narrow = |judging, amount| Statement::Narrow { obliged, judging, amount };
        let is_judged_whole = if is_plain { has_checks || rivals > 0 } else { !has_checks && rivals > 1 };
        if is_judged_whole {
            self.writer.offer_all(prospects.iter().collect(), false);
            self.writer.emit(narrow(Judging::AtOnce, Term::ZERO));
            return Ok(false);
        }
        // The other moves need not be worked out unless no obligation can be met.
        let is_through =
            |action| site.obligations.iter().any(|obligation| obligation.looks_through(action, site.continues_chain));
        let (meeting, others): (Vec<_>, _) =
            prospects.iter().partition(|prospect| prospect.attempts != 0 || is_through(prospect.destination.action));
        let is_narrowed = if has_checks { !meeting.is_empty() } else { looks_ahead };
        self.writer.offer_all(meeting, false);
        if is_narrowed {
            let amounts = if has_checks || free != FreeMoves::None { Vec::new() } else { self.amounts()? };
            self.writer.emit(narrow(Judging::AtOnce, amounts.first().map_or(Term::ZERO, |&(_, amount)| amount)));
        } else if attempted != 0 {
            self.writer.emit(Statement::BranchOnOffers { any: true, label: obliged });
        }
        self.writer.offer_all(others, false);
        let judging = match free {
            _ if !has_checks => return Ok(false),
            FreeMoves::Searched => Judging::AtOnce,
            // A player who has only free moves is stuck.
            FreeMoves::Some if !site.is_optional => Judging::ByTrialIfAnyPasses,
            _ => Judging::ByTrial,
        };
        self.writer.emit(narrow(judging, Term::ZERO));
        Ok(judging != Judging::AtOnce)
    }
}
