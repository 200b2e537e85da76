//! Which rules fired, in order, with what each did.

use super::citation::{place, quote};
use display::words::transcript::sentence;
use game::Game;
use model::{ClauseId, Event, Happening};

/// One line for each clause that ran, with its effects indented under it.
pub fn trace(game: &Game, events: &[Event]) -> Vec<String> {
    let mut lines = Vec::new();
    let mut running = None;
    for event in events {
        let effect = match &event.what {
            Happening::TurnBegan(_) | Happening::Ending { .. } => continue,
            Happening::ExtraTurn(_) | Happening::TurnSkipped(_) => continue,
            Happening::Decided { .. } => {
                running = None;
                lines.extend(sentence(game, event));
                continue;
            }
            // What the prelude's actions do is told under the clause that called them.
            Happening::Fired if game.info().clauses[event.clause.index()].span.file == 0 => continue,
            Happening::Fired => None,
            Happening::Replaced(action) => Some(format!("It replaces `{action}`.")),
            _ => sentence(game, event),
        };
        if running.replace(event.clause) != Some(event.clause) {
            lines.push(format!("  {}", heading(game, event.clause)));
        }
        lines.extend(effect.map(|effect| format!("      {effect}")));
    }
    lines
}

/// A clause's place, its rule and its first line.
fn heading(game: &Game, clause: ClauseId) -> String {
    let clause = &game.info().clauses[clause.index()];
    let rule = &game.info().rules[clause.rule];
    let owner = if rule.is_top_level { String::new() } else { format!(", rule {}", rule.name) };
    format!("{}{owner}: {}", place(game, clause.span), quote(game, clause))
}
