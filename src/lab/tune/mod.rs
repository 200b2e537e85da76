//! Finds the values of some options and numbers that make a rule or a game fair.
//!
//! `dials` says what may be varied, `trials` adds up the games of each mix of values, and `search` says which to play
//! next. The best mix is then played on seeds and with lessons that had no part in choosing it, and `answer` reports that.

mod answer;
mod dials;
mod edit;
mod grid;
mod search;
mod trials;

pub use answer::{Finding, Tuned};
pub use dials::{Dial, dials_in};
pub use edit::EditedFile;
pub(crate) use search::Search;
pub(crate) use trials::Trials;

use crate::LabError;
use crate::inquiry::{Aim, Inquiry, Pick, Tuning};
use crate::plan::Plan;
use crate::run::Run;
use crate::subject::{Subject, Terms, find_pick};
use game::Game;
use model::ordering::IntoTree;
use model::source::suggest;
use std::collections::BTreeSet;

/// What is to be tuned, and for what.
#[derive(Default)]
pub struct Request<'a> {
    /// The rule, if it is not the game as a whole.
    pub subject: Option<&'a Subject>,
    /// As `--vary` takes them. With none, the subject's own options or numbers.
    pub vary: &'a [String],
    pub aim: Aim,
    /// Whether the score is that of a pick's holder. By default it is, if there is a pick.
    pub is_for_pick: Option<bool>,
    /// The pick or card, if it is not the subject's or that of the numbers.
    pub pick: Option<&'a str>,
    /// The one that it is to be level with, if not all the others.
    pub rival: Option<&'a str>,
}

pub fn plan(game: &Game, request: &Request, terms: Terms, run: Run) -> Result<Plan, LabError> {
    let dials = dials::chosen(game, request.subject, request.vary)?;
    let pick = if request.is_for_pick == Some(false) { None } else { pick_for(game, request, &dials)? };
    let (vary, present) = dials.into_iter().map(|dial| (dial.variation, dial.present)).unzip();
    let tuning = Some(Tuning { present, aim: request.aim.clone() });
    Ok(Plan { vary, ..terms.plan(game, Inquiry { pick, tuning }, run)? })
}

fn pick_for(game: &Game, request: &Request, dials: &[Dial]) -> Result<Option<Pick>, LabError> {
    let cards: BTreeSet<String> = dials.iter().filter_map(|dial| dial.card.clone()).into_tree();
    let pick = match (request.pick, request.subject) {
        (Some(name), _) => find_pick(game, &[name.replace('-', "_")].into())?,
        _ if cards.len() > 1 => {
            return Err(LabError::Plan(
                "these numbers belong to several cards; say which is to be level with --pick, or use --aim even".into(),
            ));
        }
        _ if !cards.is_empty() => find_pick(game, &cards)?,
        (None, Some(subject)) => subject.as_pick(game)?,
        (None, None) => None,
    };
    let Some(mut pick) = pick else {
        let message = match request.pick {
            Some(name) => format!("no player was seen to take `{name}` where they could have taken something else"),
            None if request.is_for_pick.is_none() => return Ok(None),
            None => "there is no pick to make level; name one with --pick, or use --aim even".into(),
        };
        return Err(LabError::Input(message));
    };
    if let Some(rival) = request.rival.map(|rival| rival.replace('-', "_")) {
        if !pick.others.contains(&rival) {
            let close = suggest(&rival, pick.others.iter().map(String::as_str));
            let advice = close
                .map_or(format!("they are {}", pick.others.join(", ")), |close| format!("did you mean `{close}`?"));
            return Err(LabError::Input(format!(
                "`{rival}` is not one of the picks beside {}; {advice}",
                pick.title()
            )));
        }
        pick.others = vec![rival];
    }
    Ok(Some(pick))
}
