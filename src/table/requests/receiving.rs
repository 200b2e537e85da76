//! The owner's requests that bring rules in: a shared game, or a dropped file.

use super::route::Empty;
use crate::denial::{Denial, Reply};
use crate::lobby::Lobby;
use crate::parcel::{Parcel, Unpacked};
use crate::project::ChosenRules;
use game::load::decode_file;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::Path;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct ImportRequest {
    name: String,
    bytes: Vec<u8>,
    /// Whether it may take the place of another file of that name.
    #[serde(default)]
    replace: bool,
}

/// Anybody may have written it, or a newer Houserules.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReceiveRequest(#[cfg_attr(test, ts(as = "Parcel"))] Value);

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Received {
    choice: ChosenRules,
    warning: Option<&'static str>,
}

/// Nothing is written unless the game loads, and a file that has been edited since it last arrived stays so.
pub fn receive(lobby: &Lobby, ReceiveRequest(parcel): ReceiveRequest) -> Reply<Received> {
    let refuse = |cause| Denial::input(format!("This shared game cannot be opened: {cause}."));
    let parcel = Parcel::read(parcel).map_err(refuse)?;
    let Unpacked { mut files, choice } = parcel.unpack().map_err(refuse)?;
    files.retain(|name, _| !lobby.folder.has(name.as_ref()));
    let game = lobby.folder.compile(lobby.folder.workspace(files.clone()).sources(&choice)?.recipe)?;
    for (name, text) in &files {
        lobby.folder.write(name.as_ref(), text, None)?;
    }
    let warning = (!parcel.holds(game.recipe())).then_some(
        "These are not quite the rules that were sent: a file has been edited here, or ships in another version.",
    );
    Ok(Received { choice: choice.into(), warning })
}

pub fn import(lobby: &Lobby, ImportRequest { name, bytes, replace }: ImportRequest) -> Reply<Empty> {
    let text = decode_file(&name, &bytes).map_err(|error| Denial::input(format!("cannot read {name}: {error}")))?;
    let path = Path::new(&name);
    let old = lobby.folder.read(path)?.filter(|old| replace || old.text == text);
    lobby.folder.write(path, &text, old.as_ref().map(|old| old.stamp.as_str()))?;
    Ok(Empty {})
}
