//! The answer to an illegal move, for whoever writes the rules and for whoever plays by them.

use display::words::sentence;
use model::ClauseId;
use model::source::printable;
use std::fmt;

pub(super) const MOST_SUGGESTED: usize = 6;

/// The answer to an illegal move. It displays as one sentence, in the rule files' own terms.
#[derive(Clone)]
pub struct Refused {
    /// The clause that refuses it, if one does.
    pub clause: Option<ClauseId>,
    pub reason: String,
    /// That clause's file and line.
    pub place: Option<String>,
    /// `None` where the line could not be read as a move.
    pub(super) typed: Option<String>,
    pub(super) instead: Vec<String>,
    /// The reason, and the moves to play instead, in players' words.
    pub(super) plainly: (String, Vec<String>),
}

impl Refused {
    /// `You must follow suit. You can play the two of hearts.`
    pub fn at_the_table(&self) -> String {
        let (reason, instead) = &self.plainly;
        let advice = either(instead).map(|moves| format!(" You can play {moves}."));
        printable(&(sentence(reason) + &advice.unwrap_or_default()))
    }

    /// The same, for somebody who typed the move and may have typed others since.
    pub fn at_the_keyboard(&self) -> String {
        self.in_full(self.typed.as_ref().map(|typed| typed.replace('_', " ")), &self.plainly.0, &self.plainly.1)
    }

    fn in_full(&self, typed: Option<String>, reason: &str, instead: &[String]) -> String {
        let head = typed.map(|typed| format!("{typed} is refused: ")).unwrap_or_default();
        let place = self.place.as_ref().map(|place| format!(" ({place})")).unwrap_or_default();
        let advice = either(instead).map(|moves| format!("; you can play {moves}")).unwrap_or_default();
        printable(&format!("{head}{reason}{place}{advice}"))
    }
}

impl fmt::Display for Refused {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.in_full(self.typed.clone(), &self.reason, &self.instead))
    }
}

/// `a, b or c`
fn either(moves: &[String]) -> Option<String> {
    Some(match moves {
        [] => return None,
        [only] => only.clone(),
        [most @ .., last] if most.len() < MOST_SUGGESTED => format!("{} or {last}", most.join(", ")),
        _ => format!("{} or {} more", moves[..MOST_SUGGESTED - 1].join(", "), moves.len() + 1 - MOST_SUGGESTED),
    })
}
