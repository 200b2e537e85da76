//! The owner's requests that open and close tables.

use super::route::Empty;
use crate::denial::{Denial, Reply};
use crate::key::Key;
use crate::lobby::{Lobby, Visitor};
use crate::project::{ChosenRules, Project};
use crate::saved_rules;
use crate::scene::{self, ShownEmblem};
use crate::state::{Occupant, Table};
use bots::BotSpec;
use game::record::{Match, Save, TimeControl};
use serde::{Deserialize, Serialize};
use std::time::Duration;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct ChoiceRequest {
    #[serde(flatten)]
    pub choice: ChosenRules,
    /// Whether the workshop's drafts stand in for their files.
    #[serde(default)]
    pub with_drafts: bool,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(deny_unknown_fields)]
pub struct OpenRequest {
    choice: ChosenRules,
    /// Whether the workshop's drafts stand in for their files.
    #[serde(default)]
    with_drafts: bool,
    /// `here`, `link` or a bot.
    seats: Vec<String>,
    clock_seconds: Option<u32>,
    #[serde(default)]
    increment_seconds: u32,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(deny_unknown_fields)]
pub struct ResumeRequest {
    name: String,
    bytes: Vec<u8>,
    /// Without these, the save's bots play on, and its people all sit at the owner's screen.
    seats: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct ReopenRequest {
    /// The host's.
    key: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OpenedTable {
    /// The host's.
    pub key: Key,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SaveDescription {
    title: String,
    players: Vec<ShownEmblem>,
    seats: Vec<String>,
}

pub fn open(lobby: &Lobby, request: OpenRequest) -> Reply<OpenedTable> {
    let OpenRequest { choice, with_drafts, seats, clock_seconds, increment_seconds } = request;
    if clock_seconds.is_none() && increment_seconds > 0 {
        return Err(Denial::input("An increment needs a clock."));
    }
    let (game, project) = lobby.load(choice, with_drafts)?;
    let mut played = project.start(&game, lobby.new_seed()?, None).map_err(|fault| Denial::fault(&game, fault))?;
    played.time_control = clock_seconds.map(|seconds| TimeControl {
        allowance: Duration::from_secs(seconds.into()),
        increment: Duration::from_secs(increment_seconds.into()),
    });
    seat(lobby, played, project, &seats, Vec::new())
}

/// Says who played a save, so that its seats can be given out again.
pub fn describe_save(_: &Lobby, request: ResumeRequest) -> Reply<SaveDescription> {
    let Save { played, seating, .. } = request.read()?;
    let info = played.game().info();
    let occupant = |name: &String| name.parse::<BotSpec>().map_or("here".to_owned(), |bot| bot.to_string());
    let seats = seating.players.iter().map(occupant).collect();
    Ok(SaveDescription { title: info.title.clone(), players: scene::players(info), seats })
}

/// Opens a save, from here or from the terminal.
pub fn resume(lobby: &Lobby, request: ResumeRequest) -> Reply<OpenedTable> {
    let Save { mut played, seating, .. } = request.read()?;
    let seats = request.seats.unwrap_or(seating.players);
    // A guest may have a copy of the save, whose seed foretells every draw.
    if seats.iter().any(|seat| seat == "link") {
        played = played.with_seed(lobby.platform.random()?);
    }
    let (played, project) = saved_rules::trace(&lobby.folder, played);
    seat(lobby, played, project, &seats, seating.clocks)
}

pub fn close(visitor: &Visitor, _: Empty) -> Reply<Empty> {
    visitor.lobby.remove(&visitor.room).map(|()| Empty {})
}

pub fn reopen(lobby: &Lobby, ReopenRequest { key }: ReopenRequest) -> Reply<Empty> {
    lobby.reopen(&key).map(|()| Empty {})
}

impl ResumeRequest {
    fn read(&self) -> Reply<Save> {
        let Self { name, bytes, .. } = self;
        let text = game::load::decode(bytes).map_err(|error| Denial::input(format!("cannot read {name}: {error}")))?;
        let mut save = Save::read(name, &text).map_err(Denial::input)?;
        save.played.resume();
        save.seating.players.resize(save.played.game().info().players.len(), "human".into());
        Ok(save)
    }
}

pub fn seat(
    lobby: &Lobby,
    played: Match,
    project: Project,
    occupants: &[String],
    times_left: Vec<Duration>,
) -> Reply<OpenedTable> {
    let players = played.game().info().players.len();
    if occupants.len() != players {
        return Err(Denial::input(format!("This game has {players} seats, not {}.", occupants.len())));
    }
    let host = lobby.new_key()?;
    let occupant = |name: &String| match name.as_str() {
        "here" | "human" => Ok(Occupant::Person(host.clone())),
        "link" => Ok(Occupant::Person(lobby.new_key()?)),
        bot => bot.parse().map(Occupant::Bot).map_err(Denial::input),
    };
    let seats = occupants.iter().map(occupant).collect::<Reply<_>>()?;
    lobby.add(Table::new(lobby.platform.clone(), played, project, host.clone(), seats, times_left))?;
    Ok(OpenedTable { key: host })
}
