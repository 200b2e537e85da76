//! The owner's requests that open and close tables.

use super::json::EmptyRequest;
use crate::denial::{Denial, Reply};
use crate::lobby::{Lobby, Visitor};
use crate::project::{ChosenRules, Drafts, Project};
use crate::state::{Occupant, Table};
use bots::BotSpec;
use display::picture::Legend;
use game::record::{Match, Save, TimeControl};
use serde::Deserialize;
use serde_json::{Value, json};
use std::time::Duration;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OpenRequest {
    choice: ChosenRules,
    /// `here`, `link` or a bot.
    seats: Vec<String>,
    clock_seconds: Option<u32>,
    #[serde(default)]
    increment_seconds: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ResumeRequest {
    name: String,
    bytes: Vec<u8>,
    /// Without these, the save's bots play on, and its people all sit at the owner's screen.
    seats: Option<Vec<String>>,
}

pub fn open(lobby: &Lobby, request: OpenRequest) -> Reply<Value> {
    let OpenRequest { choice, seats, clock_seconds, increment_seconds } = request;
    if clock_seconds.is_none() && increment_seconds > 0 {
        return Err(Denial::input("An increment needs a clock."));
    }
    let (game, project) = Project::load(&lobby.folder, lobby.allow(choice)?, Drafts::new())?;
    let mut played = project.start(&game, lobby.new_seed()?, None).map_err(|fault| Denial::fault(&game, fault))?;
    played.time_control = clock_seconds.map(|seconds| TimeControl {
        allowance: Duration::from_secs(seconds.into()),
        increment: Duration::from_secs(increment_seconds.into()),
    });
    seat(lobby, played, project, &seats, Vec::new())
}

/// Says who played a save, so that its seats can be given out again.
pub fn describe_save(request: ResumeRequest) -> Reply<Value> {
    let Save { played, seating } = request.read()?;
    let info = played.game().info();
    let occupant = |name: &String| match name.parse::<BotSpec>() {
        Ok(spec) => spec.level().map_or(name.clone(), str::to_owned),
        Err(_) => "here".to_owned(),
    };
    let seats: Vec<String> = seating.players.iter().map(occupant).collect();
    Ok(json!({ "title": info.title, "players": Legend::new(info).players(), "seats": seats }))
}

/// Opens a save, from here or from the terminal.
pub fn resume(lobby: &Lobby, request: ResumeRequest) -> Reply<Value> {
    let Save { played, seating } = request.read()?;
    seat(lobby, played, Project::default(), &request.seats.unwrap_or(seating.players), seating.clocks)
}

pub fn close(visitor: &Visitor, _: EmptyRequest) -> Reply<Value> {
    visitor.lobby.remove(&visitor.room)?;
    Ok(json!({}))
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

/// Opens a table, and answers with its host's key.
pub fn seat(
    lobby: &Lobby,
    played: Match,
    project: Project,
    occupants: &[String],
    times_left: Vec<Duration>,
) -> Reply<Value> {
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
    Ok(json!({ "key": host }))
}
