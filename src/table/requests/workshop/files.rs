//! Reading and saving a game's rule files.

use super::snapshots;
use crate::denial::{Denial, Reply};
use crate::project::shipped_text_at;
use crate::requests::route::Empty;
use crate::workshop::Workshop;
use game::load::{has_extension, typed_form};
use language::syntax;
use model::source::{Attachment, clean};
use serde::{Deserialize, Serialize};

const MOST_COPIES: u32 = 100;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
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
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(deny_unknown_fields)]
pub struct DraftRequest {
    name: String,
    /// With none, the draft is dropped.
    text: Option<String>,
    stamp: Option<String>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct DeleteRequest {
    name: String,
    /// That of the file as the page knows it.
    stamp: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FileList {
    files: Vec<RuleFile>,
    /// The file to open first: the last of the user's own, or else the game's.
    main: Option<String>,
}

/// A file as it is stored, as it is played and as it is being edited.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct RuleFile {
    name: String,
    /// Where it is saved, from the served folder.
    path: String,
    text: String,
    stamp: Option<String>,
    is_stored: bool,
    /// Empty for a file that has yet to join the game.
    in_play: String,
    /// Whether that is the text in the editor: its draft, if it has one.
    is_applied: bool,
    draft: Option<ShownDraft>,
    is_shipped: bool,
    /// Whether it can be taken off the game.
    is_house_rule: bool,
    /// The text inside the program, of a shipped file that has been saved over.
    original: Option<&'static str>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ShownDraft {
    text: String,
    /// That of the file when editing began.
    stamp: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SavedFile {
    stamp: String,
    path: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct KeptDraft {
    warning: Option<String>,
}

pub fn list(workshop: &Workshop, _: Empty) -> Reply<FileList> {
    let project = &workshop.project;
    let files = project.files(&workshop.recipe);
    let described = files.iter().map(|file| {
        let on_disk = workshop.folder.read(&project.home(&file.name)).ok().flatten();
        let stored = on_disk.as_ref().map(|read| read.text.as_str()).or(project.shipped_text(&file.name));
        let path = workshop.path_of(&file.name);
        let draft = workshop.lobby.drafts.get(&path).map(|draft| ShownDraft { text: draft.text, stamp: draft.stamp });
        let shown = draft.as_ref().map(|draft| draft.text.as_str()).or(stored).unwrap_or(&file.text);
        let is_applied = clean(shown) == file.text;
        let shipped = shipped_text_at(path.as_ref());
        RuleFile {
            name: file.name.clone(),
            path,
            text: stored.unwrap_or(&file.text).to_owned(),
            stamp: on_disk.as_ref().map(|read| read.stamp.clone()),
            is_stored: stored.is_some(),
            in_play: file.text.clone(),
            is_applied,
            draft,
            is_shipped: shipped.is_some(),
            is_house_rule: project.is_house_rule(&file.name),
            original: shipped.filter(|&text| Some(text) != stored),
        }
    });
    let own = files.iter().rfind(|file| {
        project.choice.as_ref().is_some_and(|choice| choice.game == file.name || choice.with.contains(&file.name))
    });
    let named = files.iter().rfind(|file| typed_form(&file.name) == format!("{}.rules", workshop.game_name));
    let main = own.or(named).or(files.first()).map(|file| file.name.clone());
    Ok(FileList { files: described.collect(), main })
}

pub fn save(workshop: &Workshop, SaveRequest { name, text, stamp, as_copy }: SaveRequest) -> Reply<SavedFile> {
    let folder = workshop.folder;
    check_rule_file(&name, &text)?;
    let (home, path) = (workshop.project.home(&name), workshop.path_of(&name));
    let was_on_disk = folder.has(&home);
    let changes = workshop.lobby.drafts.get(&path).map(|draft| draft.snapshots).unwrap_or_default();
    if as_copy {
        let stem = home.file_stem().unwrap_or_default().to_string_lossy();
        let ending = home.extension().unwrap_or_default().to_string_lossy();
        let mut copies = (1..=MOST_COPIES).map(|number| home.with_file_name(format!("{stem}-copy-{number}.{ending}")));
        let copy = copies
            .find(|copy| !folder.has(copy) && !folder.has(&copy.with_extension("snapshot")))
            .ok_or_else(|| Denial::input("There are too many copies."))?;
        let saved = SavedFile { stamp: folder.write(&copy, &text, None)?, path: folder.name_of(&copy) };
        if !is_sheet(&name)
            && let Some(snapshots) = snapshots::text_after(folder, &path, was_on_disk, &changes)?
        {
            folder.write(&snapshots::path_beside(&saved.path), &snapshots, None)?;
        }
        return Ok(saved);
    }
    let stamp = folder.write(&home, &text, stamp.as_deref())?;
    if let Some(visitor) = workshop.visitor {
        let mut table = visitor.table();
        table.project.note_saved(&workshop.recipe, name.clone(), home);
        table.touch();
    }
    if !is_sheet(&name) {
        snapshots::write(folder, &path, was_on_disk, &changes)?;
    }
    workshop.lobby.drafts.change(&path, |_| None)?;
    Ok(SavedFile { stamp, path })
}

/// Its snapshots and its draft go too. A game in progress goes on with its own copy.
pub fn delete(workshop: &Workshop, DeleteRequest { name, stamp }: DeleteRequest) -> Reply<Empty> {
    check_rule_file(&name, "")?;
    let (folder, path) = (workshop.folder, workshop.path_of(&name));
    let snapshots = folder.read(&snapshots::path_beside(&path))?.filter(|_| !is_sheet(&name));
    folder.remove(path.as_ref(), &stamp)?;
    snapshots.map(|snapshots| folder.remove(&snapshots::path_beside(&path), &snapshots.stamp)).transpose()?;
    workshop.lobby.drafts.change(&path, |_| None)?;
    for room in workshop.lobby.rooms() {
        let mut table = room.table();
        if table.project.note_deleted(path.as_ref()) {
            table.touch();
        }
    }
    Ok(Empty {})
}

pub fn keep_draft(workshop: &Workshop, DraftRequest { name, text, stamp }: DraftRequest) -> Reply<KeptDraft> {
    check_rule_file(&name, text.as_deref().unwrap_or(""))?;
    let kept = workshop.lobby.drafts.edit(&workshop.path_of(&name), text, stamp);
    let warning = kept.err().map(|cause| format!("Unsaved edits will be lost when the server stops: {cause}."));
    Ok(KeptDraft { warning })
}

/// A CSV file has no snapshots, though a rule file of its name may.
fn is_sheet(name: &str) -> bool {
    Attachment::named(name) == Some(Attachment::Sheet)
}

fn check_rule_file(name: &str, text: &str) -> Reply<()> {
    if !has_extension(name, "rules") && !is_sheet(name) {
        return Err(Denial::forbidden(format!("{name} is not a rule file inside the served folder.")));
    } else if text.len() > syntax::MAX_FILE_BYTES {
        return Err(Denial::input(format!("A rule file holds at most {} MiB.", syntax::MAX_FILE_BYTES >> 20)));
    }
    Ok(())
}
