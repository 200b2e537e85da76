//! A game in its players' words: the log, the result, the question being asked, and the rulebook.
//!
//! They come from `say`, `because` and `look`, or else from doc comments and names. Tests and snapshots tell the same
//! sentences in the rule files' own terms, through [`transcript`].

mod by_hand;
mod captures;
mod cards;
mod endings;
mod laying_out;
mod narrator;
mod notes;
mod numbers;
pub mod paraphrase;
mod question;
mod result;
mod rulebook;
mod rulebook_html;
mod story;
mod things;
pub mod transcript;
mod wording;

use super::english;
pub use super::naming::shown;
pub use by_hand::by_hand;
pub use captures::{Captured, captured};
pub use english::{agreeing, capitalised, first_clause, listed, sentence};
pub use numbers::numbering;
pub use question::{Advice, advice, picking, question};
pub use result::{series, verdict};
pub use rulebook::{PlayersRulebook, RulebookEntry, Section};
pub use rulebook_html::RULEBOOK_STYLE;
pub(crate) use rulebook_html::tagged;
pub use story::{Passage, story};
pub use wording::Wording;
