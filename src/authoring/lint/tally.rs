//! What each clause and statement has done, over all the trial games. Everything is known by its place.

use model::source::Span;
use model::{ClauseId, ClauseInfo, ClauseRole, Decision};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct FiringTally {
    pub fired: BTreeSet<Span>,
    /// How often each verb was raised, by its number.
    pub raised: BTreeMap<u32, u64>,
    pub statements: BTreeMap<Span, PartRecord>,
    /// By statement or handler: whether it has run for another's piece, and for one of `me`'s.
    pub sides: BTreeMap<Span, [bool; 2]>,
    /// The statements that ran for a handler, with that handler.
    pub handled: BTreeMap<Span, ClauseId>,
    /// Each handler that was passed over where it matters, with its statement that set it off again.
    pub passed_over: BTreeMap<ClauseId, Span>,
    /// The notes of the eclipses that came about.
    pub eclipses: BTreeSet<ClauseId>,
    /// Statements of two rules that set `next_player` in one turn, in order.
    pub turn_setters: BTreeSet<[Span; 2]>,
    /// Moves that changed nothing, each with an example, and with the statement that was meant to.
    pub free_passes: BTreeMap<ClauseId, (Decision, Option<Span>)>,
    /// Statements that found a cell taken which a player had chosen for them, each with that choice.
    pub blocked: BTreeMap<Span, Decision>,
}

/// Of one statement.
#[derive(Clone, Copy, Default)]
pub struct PartRecord {
    pub runs: u64,
    /// In how many games it ran, the positions that were made from each included, and the last of those.
    pub games: u64,
    pub last_game: Option<u64>,
    pub has_worked: bool,
    /// Whether its action ever had something to act on.
    pub was_raised: bool,
    pub forbidden_by: Option<ClauseId>,
}

impl FiringTally {
    pub fn of(&self, statement: Span) -> PartRecord {
        self.statements.get(&statement).copied().unwrap_or_default()
    }

    /// Takes over what fired or worked under other options, or beside more rules, and nothing that went wrong there.
    pub fn excuse(&mut self, other: FiringTally) {
        self.fired.extend(other.fired);
        for (span, theirs) in other.statements {
            let ours = self.statements.entry(span).or_default();
            (ours.runs, ours.has_worked) = (ours.runs.max(1), ours.has_worked || theirs.has_worked);
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct TrialCount {
    pub games: u64,
    pub unfinished: u64,
}

impl TrialCount {
    /// That no game ended is said once, not for each ending.
    pub(super) fn explains(self, clause: &ClauseInfo) -> bool {
        self.unfinished == self.games && clause.role == ClauseRole::Ending
    }
}

impl std::fmt::Display for TrialCount {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} random game{}", self.games, if self.games == 1 { "" } else { "s" })
    }
}
