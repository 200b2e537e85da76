//! How a record says who won.

use super::pdn;
use crate::Outcome;
use crate::record::Match;
use crate::record::notation::DASHES;
use model::Info;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatedResult {
    FirstWins,
    SecondWins,
    Draw,
    BothLose,
    Unknown,
}

use StatedResult::{BothLose, Draw, FirstWins, SecondWins, Unknown};

/// Each with its texts: on one point a game, on two, and then as people also write it.
const TEXTS: [(StatedResult, &[&str]); 5] = [
    (FirstWins, &["1-0", "2-0", "1:0", "2:0", "+:-"]),
    (SecondWins, &["0-1", "0-2", "0:1", "0:2", "-:+"]),
    (Draw, &["1/2-1/2", "1-1", "1/2", "½-½", "½:½", "1:1", "1/2:1/2", "0.5-0.5", "0,5-0,5", "=-="]),
    (BothLose, &["0-0", "0-0", "-:-"]),
    (Unknown, &["*", "*"]),
];

impl StatedResult {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.replace(DASHES, "-").replace(' ', "");
        TEXTS.iter().find(|(_, texts)| texts.contains(&text.as_str())).map(|&(result, _)| result)
    }

    /// A winner among three or more cannot be written.
    pub fn of(played: &Match) -> Self {
        match played.outcome() {
            Some(Outcome::Draw) if played.result().is_some_and(|result| result.is_draw) => Draw,
            Some(Outcome::Draw) => BothLose,
            Some(Outcome::Win { player, .. }) if played.game().info().players.len() <= 2 => {
                [FirstWins, SecondWins][player.index()]
            }
            _ => Unknown,
        }
    }

    pub fn text(self, info: &Info) -> &'static str {
        let texts = TEXTS.iter().find(|(result, _)| *result == self).map(|(_, texts)| texts);
        texts.map_or("*", |texts| texts[usize::from(pdn::scores_two_points(info))])
    }
}
