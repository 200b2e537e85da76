//! Moves as people type and read them: exact texts, and short forms such as `c3-d4`, `c3xe5xg7` or `equip armor e2`.
//! A game with `write` clauses also has its standard forms, such as `Nf3` or `11-15`.

mod algebraic;
mod alphabet;
mod chain_ends;
pub mod fen;
mod fit;
mod lettered;
mod reading;
mod short;
mod typed;
mod typist;
mod writing;

pub use alphabet::Alphabet;
pub use fit::{is_way, journey};
pub use short::short_forms;
pub use typed::{TypedLine, spaced};
pub use typist::Typist;
pub use writing::{Phrase, phrases, sign_of, standard_forms};
pub(crate) use {alphabet::DASHES, typed::without_number};

use crate::Fault;
use std::fmt;

/// Why a typed line was not played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Misread {
    /// It holds something that is no cell, move or word of this game.
    Unknown { word: String, suggestion: Option<String> },
    /// Nothing legal fits `rest`, once the decisions `after` have been made. `explain::why` can say more.
    Illegal { after: Vec<model::Decision>, rest: TypedLine },
    /// It fits several moves. Each candidate is a line that fits one.
    Ambiguous { text: String, candidates: Vec<String> },
    /// A rule failed while the line was tried out.
    Fault(Fault),
}

impl From<Fault> for Misread {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl fmt::Display for Misread {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_SHOWN: usize = 20;
        match self {
            Self::Unknown { word, suggestion: None }
                if word.starts_with(char::is_alphanumeric) && word.ends_with(char::is_numeric) =>
            {
                write!(out, "the board has no cell `{word}`")
            }
            Self::Unknown { word, suggestion } => {
                write!(out, "`{word}` is not a cell, a move or a word of this game")?;
                suggestion.iter().try_for_each(|close| write!(out, "; did you mean `{close}`?"))
            }
            Self::Illegal { rest, .. } => write!(out, "{rest} is not a legal move here"),
            Self::Ambiguous { text, candidates } => {
                write!(out, "{text} fits {} moves:", candidates.len())?;
                candidates.iter().take(MOST_SHOWN).try_for_each(|candidate| write!(out, "\n  {candidate}"))?;
                match candidates.len().saturating_sub(MOST_SHOWN) {
                    0 => Ok(()),
                    more => write!(out, "\n  and {more} more"),
                }
            }
            Self::Fault(fault) => fault.fmt(out),
        }
    }
}
