//! What one game of a run leaves behind: a line of the results file.

use super::statistics::Reading;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A seat is named for the player that it began as.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GameRecord {
    /// From 1.
    pub game: u64,
    /// Whether the rules ended it, rather than the limit on turns.
    pub finished: bool,
    pub winner: Option<String>,
    /// The others who won along with the winner.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_winners: Vec<String>,
    /// Whether everybody lost.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lost: bool,
    /// For each seat, where the rules give payoffs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub payoffs: Vec<i64>,
    /// The seat that had the first turn after set-up.
    pub first: Option<String>,
    pub turns: u32,
    /// How many decisions the players made.
    pub decisions: u32,
    /// The number of legal choices, added up over those decisions.
    pub choices: u64,
    /// The picks that each seat was dealt.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub picks: Vec<Vec<String>>,
    /// For each seat, what became of each card or pick. Only `balance` records it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cards: Vec<BTreeMap<String, CardUse>>,
    /// As the bots saw it. Only `judge` records it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changes_of_lead: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub watched: Option<RuleActivity>,
    /// Every decision's text. It is kept only where the seed cannot bring the game back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub log: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<Forfeit>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CardUse {
    /// At how many of the player's own decisions it was on offer, and at how many of those it was chosen.
    #[serde(skip_serializing_if = "is_zero")]
    pub offered: u32,
    #[serde(skip_serializing_if = "is_zero")]
    pub chosen: u32,
    /// How many copies came to the player, by choice or by the rules.
    #[serde(skip_serializing_if = "is_zero")]
    pub taken: u32,
    /// At how many decisions that were made by lot it was on offer.
    #[serde(skip_serializing_if = "is_zero")]
    pub lots: u32,
    /// The number of things on offer, added up over those lots that fell on it.
    #[serde(skip_serializing_if = "is_zero")]
    pub drawn: u32,
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}

/// A program that crashed, stalled or answered nonsense.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Forfeit {
    pub seat: String,
    pub cause: String,
}

impl std::fmt::Display for Forfeit {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} forfeits: its program {}.", self.seat, self.cause)
    }
}

impl GameRecord {
    pub(super) fn take_result(&mut self, winners: Vec<String>, is_draw: bool) {
        let mut winners = winners.into_iter();
        (self.finished, self.winner) = (true, winners.next());
        (self.lost, self.other_winners) = (self.winner.is_none() && !is_draw, winners.collect());
    }

    pub(super) fn is_won_by(&self, seat: &String) -> bool {
        self.winner.iter().chain(&self.other_winners).any(|winner| winner == seat)
    }

    pub(super) fn is_drawn(&self) -> bool {
        self.finished && self.winner.is_none() && !self.lost
    }

    pub(super) fn is_decided(&self) -> bool {
        self.finished && !self.is_drawn()
    }

    /// The mean number of choices at a decision.
    pub(super) fn branching(&self) -> Reading {
        let hundredths = self.choices.saturating_mul(100) / u64::from(self.decisions.max(1));
        Reading { total: hundredths.min(1 << 40).into(), weight: 100 }
    }

    /// Why no game between these seats can have left this record, if none can.
    pub(super) fn flaw(&self, seats: &[String]) -> Option<&'static str> {
        let is_stranger = |seat: &Option<String>| seat.as_ref().is_some_and(|seat| !seats.contains(seat));
        let flaws = [
            (is_stranger(&self.winner) || (self.winner.is_some() && !self.finished), "its winner cannot have won"),
            (is_stranger(&self.first), "its `first` is not one of the seats"),
            (![0, seats.len()].contains(&self.picks.len()), "its `picks` are not one list for each seat"),
            (![0, seats.len()].contains(&self.cards.len()), "its `cards` are not one table for each seat"),
            (![0, seats.len()].contains(&self.payoffs.len()), "its `payoffs` are not one for each seat"),
            (self.choices < u64::from(self.decisions), "it has fewer `choices` than `decisions`"),
        ];
        flaws.into_iter().find_map(|(is_so, flaw)| is_so.then_some(flaw))
    }

    /// Whether both tell of the same play, however its rules and endings are worded.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let outline = |record: &Self| (record.finished, record.turns, record.decisions, record.choices);
        self.winner == other.winner && outline(self) == outline(other)
    }
}

/// What the plain program's events show of a game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RuleActivity {
    /// The rule and clause that ended it.
    pub ending: Option<String>,
    /// At how many decisions each rule had a hand in what was allowed, or in what happened.
    pub rules: BTreeMap<String, u32>,
    /// How often each move was made.
    pub moves: BTreeMap<String, u32>,
    /// How often a piece arrived on each cell.
    pub cells: BTreeMap<String, u32>,
    /// The clauses of the rule that is judged, where they acted.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub clauses: BTreeMap<String, ClauseUse>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub influence: Option<Influence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClauseUse {
    /// At how many decisions.
    pub times: u32,
    /// In which turn it first acted, from 1.
    pub turn: u32,
    /// Whose turn that was, unless the game had not begun.
    pub seat: Option<usize>,
}

/// The part that a rule had in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Influence {
    /// The choices, the odds, what each seat saw and the result were all the same.
    None,
    /// It changed the choices, or what the game was left with, but the game could have gone just as it did.
    Choices,
    /// It changed the odds or what a seat saw, or the game could not have gone or ended as it did.
    Course,
}
