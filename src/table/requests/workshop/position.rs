//! Setting up a position under the edited rules, and playing from it.

use crate::denial::{Denial, Reply};
use crate::project::TextsByName;
use crate::requests::opening::{self, OpenedTable};
use crate::scene::{self, Palette};
use crate::workshop::Workshop;
use display::opening::dealt;
use display::picture::{self, Framing};
use game::{Extras, Game, Position};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(deny_unknown_fields)]
pub struct PositionRequest {
    drafts: TextsByName,
    #[cfg_attr(test, ts(type = "Formats.Position | null", optional))]
    position: Option<Position>,
    /// With no position, the table's after this many entries of the log is described, or else the game's start.
    at: Option<usize>,
}

/// A position with its picture, and what can be put in one.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PositionForm {
    #[cfg_attr(test, ts(type = "Formats.Position"))]
    position: Position,
    picture: String,
    #[serde(flatten)]
    palette: Palette,
}

pub fn describe(workshop: &Workshop, PositionRequest { drafts, position, at }: PositionRequest) -> Reply<PositionForm> {
    let (game, _) = workshop.edited(&drafts)?;
    let fault = |fault| Denial::fault(&game, fault);
    let from_table = || at_the_table(workshop, at?).filter(|position| game.view_of_position(position).is_ok());
    let position = match position.or_else(from_table) {
        Some(position) => position,
        None => ready_to_play(&game, game.position(&dealt(&game).map_err(fault)?)),
    };
    let view = game.view_of_position(&position).map_err(fault)?;
    let picture = picture::svg(game.info(), &view, &Framing::default());
    Ok(PositionForm { position, picture, palette: Palette::of(&game, &view) })
}

/// Starts a game with every seat at the owner's screen, at a new table unless this one holds a position that nobody has
/// played from.
pub fn play(workshop: &Workshop, PositionRequest { drafts, position, .. }: PositionRequest) -> Reply<OpenedTable> {
    let (game, project) = workshop.edited(&drafts)?;
    let played =
        project.start(&game, workshop.lobby.new_seed()?, position).map_err(|fault| Denial::fault(&game, fault))?;
    if let Some(verdict) = display::words::verdict(&played) {
        return Err(Denial::input(format!("The game would be over before its first move: {verdict}")));
    }
    let seats = game.info().players.len();
    if let Some(visitor) = workshop.visitor {
        let mut table = visitor.table();
        let is_unplayed = table.played.moments().iter().all(|moment| moment.prompt.is_none()) && !table.is_over();
        let is_all_mine = table.seats.len() == seats && table.seats_of(&visitor.key).len() == seats;
        if table.played.start().is_some() && is_unplayed && is_all_mine {
            table.begin(played, project);
            return Ok(OpenedTable { key: visitor.key.clone() });
        }
    }
    opening::seat(workshop.lobby, played, project, &vec!["here".to_owned(); seats], Vec::new())
}

/// `None` where it holds somebody else's secrets.
fn at_the_table(workshop: &Workshop, at: usize) -> Option<Position> {
    let visitor = workshop.visitor?;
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
