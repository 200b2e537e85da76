//! What one game of a run leaves behind: a line of the results file.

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
    /// What each seat chose in set-up. Only `balance` records it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub picks: Vec<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub watched: Option<RuleActivity>,
    /// Every decision's text. It is kept only where the seed cannot bring the game back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub log: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<Forfeit>,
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

    /// Why no game between these seats can have left this record, if none can.
    pub(super) fn flaw(&self, seats: &[String]) -> Option<&'static str> {
        let is_stranger = |seat: &Option<String>| seat.as_ref().is_some_and(|seat| !seats.contains(seat));
        let flaws = [
            (is_stranger(&self.winner) || (self.winner.is_some() && !self.finished), "its winner cannot have won"),
            (is_stranger(&self.first), "its `first` is not one of the seats"),
            (![0, seats.len()].contains(&self.picks.len()), "its `picks` are not one list for each seat"),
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
}
