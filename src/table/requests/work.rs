//! The owner's work that is in no rule file: drafts, and games.

use super::records::{Download, save_of};
use super::route::Empty;
use super::workshop::snapshots;
use crate::denial::Reply;
use crate::lobby::Lobby;
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Work {
    /// Each draft and its snapshots, named by the paths that they would be saved to.
    drafts: Vec<Download>,
    /// A save of each game, unless it holds a guest's secrets.
    saves: Vec<Download>,
}

pub fn gather(lobby: &Lobby, _: Empty) -> Reply<Work> {
    let (folder, mut work) = (&lobby.folder, Work { drafts: Vec::new(), saves: Vec::new() });
    for draft in lobby.drafts.all() {
        let name = folder.name_of(&snapshots::path_beside(&draft.path));
        // A snapshot file that cannot be read must not keep the rest from being rescued.
        let snapshots = snapshots::text_after(folder, &draft.path, folder.has(draft.path.as_ref()), &draft.snapshots);
        work.drafts.push(Download { name: draft.path, text: draft.text });
        work.drafts.extend(snapshots.ok().flatten().map(|text| Download { name, text }));
    }
    for (number, room) in (1..).zip(lobby.rooms()) {
        let table = room.table();
        if table.is_open_to(&table.host) || !table.has_guests() {
            let Download { name, text } = save_of(lobby, &table)?;
            work.saves.push(Download { name: format!("{number}-{name}"), text });
        }
    }
    Ok(work)
}
