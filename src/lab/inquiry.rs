//! What the plan of a `judge` or a `tune` run holds beyond a plain one.

use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// What the holder's rivals take in the rule's place.
pub(super) const BLANK: &str = "blank_pick";
/// Is dealt like any real pick, and so gives the others something to be measured against.
pub(super) const SPARE: &str = "spare_pick";

/// A run that has no set end, and deals the picks itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Inquiry {
    pub pick: Option<Pick>,
    /// `None` for a verdict.
    pub tuning: Option<Tuning>,
}

/// A rule or a card that one player takes, and the others go without.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pick {
    /// The words or moves by which it is taken.
    pub names: BTreeSet<String>,
    /// The real picks that a rival may take in its place.
    pub others: Vec<String>,
    /// Whether the game has been given picks that do nothing.
    pub has_blank: bool,
    /// Whether it is taken in the course of the game, as a card is bought, and not in set-up.
    pub is_in_play: bool,
    /// Whether the rule changes the game even when nobody is dealt it.
    pub binds_all: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tuning {
    /// The value that each of the plan's variations has now.
    pub present: Vec<String>,
    pub aim: Aim,
}

/// What `tune` is to bring about.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Aim {
    pub score: ScoreAim,
    /// The least and the greatest mean length of a game. If they are one number, within a tenth of it will do.
    pub turns: Option<[u32; 2]>,
    /// How many points from its aim a score may be, if not as many as a verdict of `fair` allows.
    pub within: Option<u32>,
}

/// The score is the holder's, where the run has a pick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ScoreAim {
    #[default]
    Even,
    /// For the first seat.
    Percent(u32),
    Any,
}

impl Pick {
    pub fn title(&self) -> String {
        self.names.iter().cloned().collect::<Vec<_>>().join(" or ")
    }

    pub fn is_among(&self, picks: &[String]) -> bool {
        picks.iter().any(|pick| self.names.contains(pick))
    }
}
