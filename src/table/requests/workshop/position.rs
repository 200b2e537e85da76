//! Setting up a position under the edited rules, and playing from it.

use super::workbench::Workbench;
use crate::denial::{Denial, Reply};
use crate::project::Drafts;
use crate::requests::opening;
use crate::scene;
use display::opening::dealt;
use display::picture::{self, Framing, Legend};
use display::places;
use game::{CountedPart, Extras, Game, Position};
use model::{Player, Word};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PositionRequest {
    drafts: Drafts,
    position: Option<Position>,
    /// With no position, the table's after this many entries of the log is described, or else the game's start.
    at: Option<usize>,
}

/// Draws a position, and lists what can be put in one.
pub fn describe(bench: &Workbench, PositionRequest { drafts, position, at }: PositionRequest) -> Reply<Value> {
    let (game, _) = bench.edited(&drafts)?;
    let fault = |fault| Denial::fault(&game, fault);
    let from_table = || at_the_table(bench, at?).filter(|position| game.view_of_position(position).is_ok());
    let position = match position.or_else(from_table) {
        Some(position) => position,
        None => ready_to_play(&game, game.position(&dealt(&game).map_err(fault)?)),
    };
    let view = game.view_of_position(&position).map_err(fault)?;
    let (info, parts) = (game.info(), game.position_parts());
    let legend = Legend::new(info);
    let word = |word: &Word| json!({ "name": info.words[word.index()], "emblem": legend.badge(*word) });
    let counted =
        |part: &CountedPart| json!({ "name": part.name, "emblem": legend.badge(part.word), "most": part.most });
    let piece = |owner: usize, kind: Word| {
        let name = format!("{} {}", info.players[owner], info.words[kind.index()]);
        json!({ "name": name, "picture": picture::piece_svg(info, Player(owner as u16), kind) })
    };
    let pieces = (0..info.players.len()).flat_map(|owner| parts.kinds.iter().map(move |&kind| piece(owner, kind)));
    let stores = parts.stores.iter().map(|store| {
        json!({ "name": store.name, "tokens": store.tokens.iter().map(word).collect::<Value>(), "most": store.most })
    });
    Ok(json!({
        "position": position,
        "picture": picture::svg(info, &view, &Framing::default()),
        "players": info.players,
        "stack_height": places::stack_height(info),
        "pieces": pieces.collect::<Value>(),
        "tags": parts.tags.iter().map(counted).collect::<Value>(),
        "marks": parts.marks.iter().map(counted).collect::<Value>(),
        "stores": stores.collect::<Value>(),
        "variables": view.variables,
    }))
}

/// Starts a game with every seat at the owner's screen, and answers with its key. A table that was started from a
/// position in this way is used again; any other is left as it is.
pub fn play(bench: &Workbench, PositionRequest { drafts, position, .. }: PositionRequest) -> Reply<Value> {
    let (game, project) = bench.edited(&drafts)?;
    let played =
        project.start(&game, bench.lobby.new_seed()?, position).map_err(|fault| Denial::fault(&game, fault))?;
    if let Some(verdict) = display::words::verdict(&played) {
        return Err(Denial::input(format!("The game would be over before its first move: {verdict}")));
    }
    let seats = game.info().players.len();
    if let Some(visitor) = bench.visitor {
        let mut table = visitor.table();
        if table.played.start().is_some() && table.project.choice.is_some() && table.seats.len() == seats {
            table.project = project;
            table.replace(played);
            return Ok(json!({ "key": visitor.key }));
        }
    }
    opening::seat(bench.lobby, played, project, &vec!["here".to_owned(); seats], Vec::new())
}

/// `None` where it holds somebody else's secrets.
fn at_the_table(bench: &Workbench, at: usize) -> Option<Position> {
    let visitor = bench.visitor?;
    let table = visitor.table();
    let (played, game) = (&table.played, table.played.game());
    let moment = scene::moment_shown(&table, &visitor.key, Some(at));
    let written = played.start().filter(|_| at == 0).cloned();
    let position = written.unwrap_or_else(|| game.position(&played.moments()[moment].state));
    table.is_open_to(&visitor.key).then(|| ready_to_play(game, position))
}

/// The same pieces, with the set-up over, no result and no past.
fn ready_to_play(game: &Game, position: Position) -> Position {
    let Position { turn, pieces, stores, state: Extras { vars, marks, .. }, .. } = position;
    let turn = turn.or(game.info().players.first().cloned());
    Position { turn, pieces, stores, result: None, state: Extras { vars, marks, ..Extras::default() } }
}
