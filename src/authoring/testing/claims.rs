//! Judges what a test expects.

use super::facts::{self, FactCheck};
use super::steps::{Claim, PieceDescription};
use super::table::{Stumble, TestTable, some_of};
use crate::explain::{self, Ruling};
use display::words::transcript::sentences;
use display::words::{self, Wording};
use game::record::notation::Misread;
use game::{Status, Viewer};
use language::syntax::ast::Name;
use model::source::Diagnostic;
use model::{Cell, Happening};

pub fn judge(table: &TestTable, claim: &Claim) -> Result<FactCheck, Stumble> {
    let (played, words) = (&table.played, &table.vocabulary);
    let (info, view) = (words.info, played.view(Viewer::Referee));
    let about_status = |holds| (holds, facts::result_text(info, &view));
    let exactly = |found: &[Cell], wanted: &[Name]| -> Result<(bool, String), Diagnostic> {
        let found = facts::cells_text(info, found);
        Ok((found == facts::cells_text(info, &words.cells(wanted)?), found))
    };
    if let Claim::Refused { typed: about, reason: None, .. } | Claim::Reaches(about, _) = claim
        && played.is_over()
        && played.decisions_made() == 0
    {
        let status = facts::status_text(info, view.status);
        let error = Diagnostic::error(about.span, format!("this game is over before it starts: {status}"));
        return Err(error.hint("give the player who is to move a move, or say who is to move").into());
    }
    let (holds, found) = match claim {
        Claim::Fact(fact) => return Ok(facts::compare(info, &view, &words.fact(fact)?)),
        Claim::Sees { viewer, fact, wanted } => {
            let seen = facts::compare(info, &played.view(table.viewer(viewer)?), &words.fact(fact)?);
            (seen.holds == *wanted, format!("{} sees {}", viewer.text, seen.found))
        }
        Claim::PieceCount(wanted, noun) => {
            let pattern = words.pattern(&PieceDescription { noun: noun.clone(), tags: Vec::new() })?;
            let count = view.pieces.iter().filter(|piece| facts::fits(piece, &pattern)).count() as u64;
            let kind = pattern.kind.map_or("pieces", |kind| info.word(kind));
            (count == *wanted, format!("{count} {} {kind}", info.player(pattern.owner)))
        }
        Claim::Wins(winner) => {
            let winner = words.player(winner)?;
            about_status(view.result.as_ref().is_some_and(|result| result.winners.contains(&winner)))
        }
        Claim::Drawn => about_status(view.result.as_ref().is_some_and(|result| result.is_draw)),
        Claim::AllLose => {
            about_status(view.result.as_ref().is_some_and(|result| !result.is_draw && result.winners.is_empty()))
        }
        // A broken one has failed the test already.
        Claim::PromisesKept => (!played.game().rulebook().promises.is_empty(), "this game makes no promise".into()),
        Claim::Out { player, wanted } => {
            let is_out = view.eliminated.contains(&words.player(player)?);
            (is_out == *wanted, format!("{} is {}out", player.text, if is_out { "" } else { "not " }))
        }
        Claim::SeesCells { viewer, cells, wanted } => {
            let unseen = played.view(table.viewer(viewer)?).unseen;
            let holds = words.cells(cells)?.iter().all(|cell| unseen.contains(cell) != *wanted);
            (holds, format!("{} does not see {}", viewer.text, facts::cells_text(info, &unseen)))
        }
        Claim::Unfinished => about_status(!played.is_over()),
        Claim::Decides(name) if name.text == "chance" => about_status(view.status == Status::Chance),
        Claim::Decides(name) => about_status(played.prompt().map(|prompt| prompt.player) == Some(words.player(name)?)),
        Claim::Odds { .. } if view.status != Status::Chance => about_status(false),
        Claim::Odds { outcome, chances, out_of } => {
            let all: u64 = table.odds()?.iter().map(|(_, weight)| u64::from(*weight)).sum();
            let weight: u64 = table.outcomes(outcome)?.iter().map(|(_, weight)| u64::from(*weight)).sum();
            let is_equal = u128::from(weight) * u128::from(*out_of) == u128::from(*chances) * u128::from(all);
            (is_equal, format!("odds of {} = {weight}/{all}", outcome.text))
        }
        Claim::MoveCount(wanted) => {
            let legal = table.legal_texts()?;
            (legal.len() as u64 == *wanted, format!("{} legal moves: {}", legal.len(), some_of(&legal)))
        }
        Claim::Reaches(from, wanted) => {
            let start = words.cell(from)?;
            let legal = played.legal()?;
            let moves = legal.iter().filter(|decision| !info.moves[decision.action.index()].is_free);
            let ends = moves.filter(|decision| decision.cells().next() == Some(start));
            let (holds, found) = exactly(&ends.filter_map(|d| d.cells().skip(1).last()).collect::<Vec<_>>(), wanted)?;
            (holds, format!("{} reaches {found}", from.text))
        }
        Claim::Legal(typed) => match verdict(table, typed)? {
            Some(refused) => (false, refused.to_string()),
            None => (true, format!("{} is legal", typed.text)),
        },
        Claim::Refused { typed, rule, reason } => {
            let rules = rule.as_ref().map(|rule| words.rules(rule)).transpose()?;
            match verdict(table, typed)? {
                Some(refused) => {
                    let by = refused.clause.map(|clause| info.clauses[clause.index()].rule);
                    let holds = rules.is_none_or(|rules| by.is_some_and(|by| rules.contains(&by)))
                        && reason.as_ref().is_none_or(|reason| holds_words(&refused.reason, reason));
                    let by = by.map_or("no rule".into(), |by| format!("rule {}", info.rules[by].name));
                    (holds, format!("by {by}, {refused}"))
                }
                None => (false, format!("{} is legal", typed.text)),
            }
        }
        Claim::Shown(viewer, wanted) => {
            let player = words.player(viewer)?;
            let shown = table.last_play(table.viewer(viewer)?).into_iter().filter_map(|event| match event.what {
                Happening::Shown { piece, to } if to == player => Some(piece.cell),
                _ => None,
            });
            let (holds, found) = exactly(&shown.collect::<Vec<_>>(), wanted)?;
            (holds, format!("{} is shown {found}", viewer.text))
        }
        Claim::Told { viewer, words, wanted } => {
            let (events, wording) = (table.last_play(table.viewer(viewer)?), Wording::new(played.game()));
            let said = events.iter().filter_map(|event| match &event.what {
                Happening::Said(saying) => Some(wording.saying(saying)),
                _ => None,
            });
            let lines = sentences(played.plain(), &events).into_iter().chain(said).chain(words::verdict(played));
            let story = lines.collect::<Vec<_>>().join("\n");
            (holds_words(&story, words) == *wanted, format!("{} is told:\n{story}", viewer.text))
        }
        Claim::Fired { rule, wanted } => {
            let rules = words.rules(rule)?;
            let events = table.last_play(Viewer::Referee);
            let mut ran = events.iter().filter(|event| event.what == Happening::Fired);
            let fired = ran.any(|event| rules.contains(&info.clauses[event.clause.index()].rule));
            (fired == *wanted, format!("{} {}", rule.text, if fired { "fired" } else { "did not fire" }))
        }
    };
    Ok(FactCheck { holds, found })
}

/// Why a move is refused; `None` if it is legal.
fn verdict(table: &TestTable, typed: &Name) -> Result<Option<explain::Refused>, Stumble> {
    match explain::why(&table.played, &typed.text)? {
        Ruling::Refused(refused) => Ok(Some(refused)),
        Ruling::Legal { untried: None, .. } | Ruling::Unclear(Misread::Ambiguous { .. }) => Ok(None),
        Ruling::Legal { untried: Some(rest), .. } => {
            let error = Diagnostic::error(typed.span, format!("another decision comes before {rest}"));
            Err(error.hint("play up to there, then expect the rest").into())
        }
        Ruling::Unclear(misread) => Err(Diagnostic::error(typed.span, misread.to_string()).into()),
    }
}

pub fn holds_words(text: &str, words: &str) -> bool {
    text.to_lowercase().contains(&words.to_lowercase())
}
