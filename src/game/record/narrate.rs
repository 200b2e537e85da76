//! Events as plain sentences, each with the rule that caused it.

use crate::Game;
use model::{Cell, ClauseId, ClauseRole, Decision, Event, Happening, Info, PieceInfo, Player, Word};

/// One sentence for each event that a player would care about. Pass only events that the reader may see.
pub fn sentences(game: &Game, events: &[Event]) -> Vec<String> {
    events.iter().filter_map(|event| sentence(game, event)).collect()
}

/// `None` for bookkeeping, and for laying out the pieces.
pub fn sentence(game: &Game, event: &Event) -> Option<String> {
    let info = game.info();
    if let Happening::Decided { by, decision, at_once } = &event.what {
        let text = game.decision_text(decision);
        return match *by {
            Some(_) if *decision == Decision::STOP => None,
            Some(player) if *decision == Decision::PASS => Some(format!("{} passes.", info.player(player))),
            Some(player) if *at_once => Some(format!("{} plays {text}, the only choice.", info.player(player))),
            Some(player) => Some(format!("{} plays {text}.", info.player(player))),
            None if *at_once => None,
            None => Some(format!("Chance picks {text}.")),
        };
    }
    if info.clauses.get(event.clause.index()).is_some_and(|clause| clause.role == ClauseRole::Setup) {
        return None;
    }
    let what = happening(info, &event.what)?;
    Some(match cause(info, event.clause) {
        Some(rule) => format!("{what} ({rule})."),
        None => format!("{what}."),
    })
}

fn happening(info: &Info, what: &Happening) -> Option<String> {
    let on = |piece: &PieceInfo| format!("{} on {}", info.piece(piece), info.cell(piece.cell));
    let amount = |word: &Word, change: &i64| match change.unsigned_abs() {
        1 => info.word(*word).to_owned(),
        count => format!("{count} {}", info.word(*word)),
    };
    let verb = |change: &i64| if *change > 0 { "gains" } else { "loses" };
    Some(match what {
        Happening::Fired | Happening::TurnBegan(_) | Happening::Decided { .. } => return None,
        Happening::Said(_) | Happening::Ending { .. } => return None,
        Happening::Replaced(action) => format!("The {action} is replaced"),
        Happening::Skipped(action) => format!("The {action} is forbidden, and does not happen"),
        Happening::Moved { piece, to } => {
            format!("{} moves from {} to {}", info.piece(piece), info.cell(piece.cell), info.cell(*to))
        }
        Happening::Swapped(one, other) => format!("{} changes places with {}", on(one), on(other)),
        Happening::Placed(piece) => format!("{} is put on {}", info.piece(piece), info.cell(piece.cell)),
        Happening::Removed(piece) => format!("{} leaves the board", on(piece)),
        Happening::Given(piece, owner) => format!("{} goes over to {}", on(piece), info.player(*owner)),
        Happening::Made(piece, kind) if piece.kind == Some(*kind) => return None,
        Happening::Made(piece, kind) => format!("{} becomes {}", on(piece), with_article(info.word(*kind))),
        Happening::Tagged { piece, tag, change } => format!("{} {} {}", on(piece), verb(change), amount(tag, change)),
        // What lasts only for a chain is a rule's own bookkeeping.
        Happening::Marked { mark, .. }
            if info.names.iter().any(|name| name.is_fleeting && name.name == info.word(*mark)) =>
        {
            return None;
        }
        Happening::Marked { cell, mark, owner, change } => {
            let whose = owner.map_or(String::new(), |owner| format!("{}'s ", info.player(owner)));
            format!("{} {} {whose}{}", info.cell(*cell), verb(change), amount(mark, change))
        }
        Happening::Stored { store, token, change } => {
            let store =
                store.split_once('.').map_or(format!("the {store}"), |(owner, name)| format!("{owner}'s {name}"));
            format!("{} goes {} {store}", amount(token, change), if *change > 0 { "into" } else { "out of" })
        }
        Happening::Shown { piece, to } => {
            let tags: String = piece.tags.iter().map(|&tag| format!(", with {}", info.word(tag))).collect();
            format!("{} is shown {}{tags}", info.player(*to), on(piece))
        }
        Happening::Eliminated(player) => format!("{} is out", info.player(*player)),
        Happening::SeatsSwapped => "The players change sides".to_owned(),
        Happening::NewGame => "A new game is set up".to_owned(),
        Happening::Finished(Some(winner)) => format!("The game ends in favour of {}", info.player(*winner)),
        Happening::Finished(None) => "The game ends with no winner".to_owned(),
    })
}

/// The clause's rule or, outside any rule, the move or action that it declares.
fn cause(info: &Info, clause: ClauseId) -> Option<&str> {
    let clause = info.clauses.get(clause.index()).filter(|clause| clause.span.file != 0)?;
    let rule = &info.rules[clause.rule];
    let declared = clause.subjects.first().filter(|_| matches!(clause.role, ClauseRole::Move | ClauseRole::Action));
    Some(declared.filter(|_| rule.is_top_level).unwrap_or(&rule.name))
}

fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
}

/// The names of things.
pub trait Names {
    fn player(&self, player: Player) -> &str;
    fn word(&self, word: Word) -> &str;
    fn cell(&self, cell: Cell) -> &str;

    /// `south's blue`, or `south's piece` where the kind is hidden.
    fn piece(&self, piece: &PieceInfo) -> String {
        format!("{}'s {}", self.player(piece.owner), piece.kind.map_or("piece", |kind| self.word(kind)))
    }
}

impl Names for Info {
    fn player(&self, player: Player) -> &str {
        &self.players[player.index()]
    }

    fn word(&self, word: Word) -> &str {
        &self.words[word.index()]
    }

    fn cell(&self, cell: Cell) -> &str {
        &self.cells[cell.index()].name
    }
}
