//! Every event in the rule files' own terms, with the rule that caused it: for snapshots, traces and programs.

use super::Wording;
use super::narrator::{Narrator, Voice};
use game::Game;
use model::{ClauseId, ClauseRole, Decision, Event, Happening, Info};

/// Pass only events that the reader may see.
pub fn sentences(game: &Game, events: &[Event]) -> Vec<String> {
    let wording = Wording::new(game);
    events.iter().filter_map(|event| line(&wording, event)).collect()
}

/// `None` for bookkeeping, and for laying out the pieces.
pub fn sentence(game: &Game, event: &Event) -> Option<String> {
    line(&Wording::new(game), event)
}

fn line(wording: &Wording, event: &Event) -> Option<String> {
    let (info, narrator) = (wording.info, Narrator { wording, voice: Voice::Rules });
    let what = match event.what {
        Happening::Decided { by, decision, at_once } => {
            let text = wording.game.decision_text(&decision);
            return match by.map(|player| info.player(player)) {
                Some(_) if decision == Decision::STOP => None,
                Some(player) if decision == Decision::PASS => Some(format!("{player} passes.")),
                Some(player) if at_once => Some(format!("{player} plays {text}, the only choice.")),
                Some(player) => Some(format!("{player} plays {text}.")),
                None => (!at_once).then(|| format!("Chance picks {text}.")),
            };
        }
        _ if wording.role(event.clause) == Some(ClauseRole::Setup) => return None,
        Happening::NewGame => "A new game is set up".to_owned(),
        Happening::Finished(Some(winner)) => format!("The game ends in favour of {}", info.player(winner)),
        Happening::Finished(None) => "The game ends with no winner".to_owned(),
        _ => narrator.told(&[narrator.sentence(event, |_| false)?]),
    };
    Some(match cause(info, event.clause) {
        Some(rule) => format!("{what} ({rule})."),
        None => format!("{what}."),
    })
}

/// The clause's rule or, outside any rule, the move or action that it declares.
fn cause(info: &Info, clause: ClauseId) -> Option<&str> {
    let clause = info.clauses.get(clause.index()).filter(|clause| clause.span.file != 0)?;
    let rule = &info.rules[clause.rule];
    let declared = clause.subjects.first().filter(|_| matches!(clause.role, ClauseRole::Move | ClauseRole::Action));
    Some(declared.filter(|_| rule.is_top_level).unwrap_or(&rule.name))
}
