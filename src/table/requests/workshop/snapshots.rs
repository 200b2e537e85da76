//! Accepting snapshots one at a time. Those of a file that is being edited wait in its draft.

use super::workbench::Workbench;
use crate::denial::{Denial, Reply};
use crate::drafts::Draft;
use crate::folder::ServedFolder;
use crate::project::shipped_text_at;
use authoring::testing::{SnapshotChanges, with_changes};
use serde::Deserialize;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AcceptRequest {
    /// That of the rule file, from the served folder.
    path: String,
    title: String,
    /// With none, the snapshot is dropped.
    text: Option<String>,
}

pub fn accept(bench: &Workbench, AcceptRequest { path, title, text }: AcceptRequest) -> Reply<Value> {
    let Workbench { folder, lobby, .. } = bench;
    folder.resolve(path.as_ref())?;
    let changes = SnapshotChanges::from([(title, text)]);
    if lobby.drafts.get(&path).is_some() {
        add_to_draft(bench, &path, changes, |draft| draft);
        return Ok(json!({ "message": format!("Accepted. It is written when {path} is saved.") }));
    }
    // Snapshots on disk count only beside a rule file on disk.
    let was_on_disk = folder.has(path.as_ref());
    if !was_on_disk {
        let unsaved = || Denial::input(format!("Save {path} first: its snapshots are kept beside it."));
        folder.write(path.as_ref(), shipped_text_at(path.as_ref()).ok_or_else(unsaved)?, None)?;
    }
    write(folder, &path, was_on_disk, &changes)?;
    Ok(json!({ "message": format!("Accepted, and written to {}.", folder.name_of(&path_beside(&path))) }))
}

/// `prepare` is given the draft as it stands.
pub fn add_to_draft(
    bench: &Workbench,
    path: &str,
    changes: SnapshotChanges,
    prepare: impl FnOnce(Option<Draft>) -> Option<Draft>,
) {
    // Where drafts cannot be kept, the page is told as it sends each edit.
    let _ = bench.lobby.drafts.change(path, |draft| {
        let mut draft = prepare(draft)?;
        draft.snapshots.extend(changes);
        Some(draft)
    });
}

pub fn path_beside(rules: &str) -> PathBuf {
    Path::new(rules).with_extension("snapshot")
}

/// A rule file's snapshots after some changes; `None` if it then has none. One that is only inside the program has
/// the snapshots that are there.
pub fn text_after(
    folder: &ServedFolder,
    rules: &str,
    is_on_disk: bool,
    changes: &SnapshotChanges,
) -> Reply<Option<String>> {
    let path = path_beside(rules);
    let shipped = shipped_text_at(&path).filter(|_| !is_on_disk).map(str::to_owned);
    let before = folder.read(&path)?.map(|read| read.text).or(shipped);
    if changes.is_empty() {
        return Ok(before);
    }
    let unreadable = |cause| Denial::input(format!("cannot read {}: {cause}", folder.name_of(&path)));
    with_changes(&before.unwrap_or_default(), changes).map_err(unreadable)
}

pub fn write(folder: &ServedFolder, rules: &str, was_on_disk: bool, changes: &SnapshotChanges) -> Reply<()> {
    if was_on_disk && changes.is_empty() {
        return Ok(());
    }
    let path = path_beside(rules);
    let stamp = folder.read(&path)?.map(|read| read.stamp);
    match (text_after(folder, rules, was_on_disk, changes)?, stamp) {
        (Some(text), stamp) => folder.write(&path, &text, stamp.as_deref()).map(drop),
        (None, Some(stamp)) => folder.remove(&path, &stamp),
        (None, None) => Ok(()),
    }
}
