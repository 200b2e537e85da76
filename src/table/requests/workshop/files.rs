//! Reading and saving a game's rule files.

use super::snapshots;
use super::workbench::Workbench;
use crate::denial::{Denial, Reply};
use crate::drafts::Draft;
use crate::project::shipped_text_at;
use game::load::{has_extension, typed_form};
use language::syntax;
use serde::Deserialize;
use serde_json::{Value, json};

const MOST_COPIES: u32 = 100;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SaveRequest {
    name: String,
    text: String,
    /// That of the file when editing began; none if it was not on disk.
    stamp: Option<String>,
    /// Writes under a new name beside the file.
    #[serde(default)]
    as_copy: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DraftRequest {
    name: String,
    /// With none, the draft is dropped.
    text: Option<String>,
    stamp: Option<String>,
}

/// Each file but the prelude, as it is stored, as it is played and as it is being edited.
pub fn list(bench: &Workbench) -> Reply<Value> {
    let project = &bench.project;
    let files = project.files(&bench.recipe);
    let described = files.iter().map(|file| {
        let on_disk = project.homes.get(&file.name).and_then(|home| bench.folder.read(home).ok()?);
        let stored = on_disk.as_ref().map(|read| read.text.as_str()).or(project.shipped_text(&file.name));
        let path = bench.path_of(&file.name);
        let draft = bench.lobby.drafts.get(&path).map(|draft| json!({ "text": draft.text, "stamp": draft.stamp }));
        let shipped = shipped_text_at(path.as_ref());
        json!({
            "name": file.name,
            "text": stored.unwrap_or(&file.text),
            "stamp": on_disk.as_ref().map(|read| &read.stamp),
            "is_stored": stored.is_some(),
            "in_play": file.text,
            "draft": draft,
            "is_shipped": shipped.is_some(),
            "original": shipped.filter(|&text| Some(text) != stored),
        })
    });
    // The file to open first: the last of the user's own, or else the game's.
    let own = files.iter().rfind(|file| {
        project.choice.as_ref().is_some_and(|choice| choice.game == file.name || choice.with.contains(&file.name))
    });
    let named = files.iter().rfind(|file| typed_form(&file.name) == format!("{}.rules", bench.game_name));
    let main = own.or(named).or(files.first()).map(|file| &file.name);
    Ok(json!({ "files": described.collect::<Vec<_>>(), "main": main }))
}

pub fn save(bench: &Workbench, SaveRequest { name, text, stamp, as_copy }: SaveRequest) -> Reply<Value> {
    let folder = bench.folder;
    check_rule_file(&name, &text)?;
    let home = bench.project.home(&name);
    if as_copy {
        let stem = home.file_stem().unwrap_or_default().to_string_lossy();
        let mut copies = (1..=MOST_COPIES).map(|number| home.with_file_name(format!("{stem}-copy-{number}.rules")));
        let copy = copies.find(|copy| !folder.has(copy)).ok_or_else(|| Denial::input("There are too many copies."))?;
        return Ok(json!({ "stamp": folder.write(&copy, &text, None)?, "path": folder.name_of(&copy) }));
    }
    let path = folder.name_of(&home);
    let was_on_disk = folder.has(&home);
    let stamp = folder.write(&home, &text, stamp.as_deref())?;
    if let Some(visitor) = bench.visitor {
        let mut table = visitor.table();
        table.project.note_saved(&bench.recipe, name, home);
        table.touch();
    }
    let changes = bench.lobby.drafts.get(&path).map(|draft| draft.snapshots).unwrap_or_default();
    snapshots::write(folder, &path, was_on_disk, &changes)?;
    bench.lobby.drafts.change(&path, |_| None)?;
    Ok(json!({ "stamp": stamp, "path": path }))
}

pub fn keep_draft(bench: &Workbench, DraftRequest { name, text, stamp }: DraftRequest) -> Reply<Value> {
    check_rule_file(&name, text.as_deref().unwrap_or(""))?;
    let path = bench.path_of(&name);
    let kept = bench.lobby.drafts.change(&path, |old| {
        Some(Draft {
            path: path.clone(),
            text: text?,
            stamp,
            snapshots: old.map(|old| old.snapshots).unwrap_or_default(),
        })
    });
    let warning = kept.err().map(|cause| format!("Unsaved edits will be lost when the server stops: {cause}."));
    Ok(json!({ "warning": warning }))
}

fn check_rule_file(name: &str, text: &str) -> Reply<()> {
    if !has_extension(name, "rules") {
        return Err(Denial::forbidden(format!("{name} is not a rule file inside the served folder.")));
    } else if text.len() > syntax::MAX_FILE_BYTES {
        return Err(Denial::input(format!("A rule file holds at most {} MiB.", syntax::MAX_FILE_BYTES >> 20)));
    }
    Ok(())
}
