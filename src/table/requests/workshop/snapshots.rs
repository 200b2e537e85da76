//! Accepting snapshots one at a time. Those of a file that is being edited wait in its draft.

use crate::denial::{Denial, Reply};
use crate::drafts::Draft;
use crate::folder::ServedFolder;
use crate::project::shipped_text_at;
use crate::workshop::Workshop;
use authoring::testing::{SnapshotChanges, with_changes};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct SnapshotChange {
    /// That of the rule file, from the served folder.
    pub path: String,
    pub title: String,
    /// With none, the snapshot is dropped.
    pub text: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Accepted {
    message: String,
}

pub fn accept(workshop: &Workshop, SnapshotChange { path, title, text }: SnapshotChange) -> Reply<Accepted> {
    let Workshop { folder, lobby, .. } = workshop;
    folder.resolve(path.as_ref())?;
    let changes = SnapshotChanges::from([(title, text)]);
    if lobby.drafts.get(&path).is_some() {
        add_to_draft(workshop, &path, changes, |draft| draft);
        return Ok(Accepted { message: format!("Accepted. It is written when {path} is saved.") });
    }
    // Snapshots on disk count only beside a rule file on disk.
    let was_on_disk = folder.has(path.as_ref());
    if !was_on_disk {
        let unsaved = || Denial::input(format!("Save {path} first: its snapshots are kept beside it."));
        folder.write(path.as_ref(), shipped_text_at(path.as_ref()).ok_or_else(unsaved)?, None)?;
    }
    write(folder, &path, was_on_disk, &changes)?;
    Ok(Accepted { message: format!("Accepted, and written to {}.", folder.name_of(&path_beside(&path))) })
}

/// `prepare` is given the draft as it stands.
pub fn add_to_draft(
    workshop: &Workshop,
    path: &str,
    changes: SnapshotChanges,
    prepare: impl FnOnce(Option<Draft>) -> Option<Draft>,
) {
    // Where drafts cannot be kept, the page is told as it sends each edit.
    let _ = workshop.lobby.drafts.change(path, |draft| {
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
