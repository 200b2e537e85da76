//! The probed program: a plain one that also leaves a trail through the text, for the lints.

use super::{Account, Fault, Game, Position, Runner, Status};
use machine::interpreter::Goal;
use machine::program::{Op, Traced};
use model::ClauseId;
use model::source::Span;
use model::trail::Probe;
use std::collections::BTreeSet;

/// The text that a program has code for. What its options, or anything else that is known at load time, rule out is not there.
#[derive(Default)]
pub struct Reach {
    pub statements: BTreeSet<Span>,
    pub clauses: BTreeSet<ClauseId>,
    /// The handlers that can be set off while they run.
    pub passed_over: BTreeSet<ClauseId>,
}

impl Game {
    #[doc(hidden)]
    pub fn reach(&self) -> Reach {
        let (program, mut reach) = (self.program(), Reach::default());
        for trace in &program.traces {
            match trace.what {
                Traced::Fired | Traced::Skipped(_) => reach.clauses.insert(trace.clause),
                Traced::Probe(Probe::Statement(Some(span))) => reach.statements.insert(span),
                Traced::Probe(Probe::PassedOver(handler)) => reach.passed_over.insert(handler),
                _ => false,
            };
        }
        reach.clauses.extend(program.offers.iter().filter_map(|offer| Some(offer.refusal?.0)));
        reach.clauses.extend(program.code.iter().filter(|it| it.op == Op::Note).map(|note| ClauseId(note.small)));
        reach
    }
}

impl Runner {
    /// Runs from the set-up, or from a position, to the first decision.
    #[doc(hidden)]
    pub fn begin(&mut self, from: Option<&Position>) -> Result<Account, Fault> {
        let state = self.game.state_before_turn(from)?;
        let log = self.logging(|runner| runner.resume(&state, Goal::Decision).map(drop))?;
        Account::new(&self.game, self, log)
    }

    #[doc(hidden)]
    pub fn take_with_account(&mut self, index: u32) -> Result<Account, Fault> {
        let log = self.logging(|runner| runner.take(index))?;
        Account::new(&self.game, self, log)
    }

    /// Whether it stands where a position tells the whole truth.
    #[doc(hidden)]
    pub fn is_between_turns(&self) -> bool {
        matches!(self.status(), Status::Decide(prompt) if prompt.starts_turn)
            && !self.is_setting_up(self.game.program())
    }

    /// A measure of what it took to come to this decision, which is the same on every computer.
    #[doc(hidden)]
    pub fn work(&self) -> u64 {
        20 + u64::from(self.choices()) + self.machine().fuel_spent()
    }
}
