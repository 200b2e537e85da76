//! Running the tests in a game's files, as they are edited.

use super::checking::utf16_offset;
use super::snapshots::{self, SnapshotChange};
use crate::denial::{Denial, Reply};
use crate::project::{TextsByName, shipped_texts};
use crate::workshop::Workshop;
use authoring::testing::{self, Exhibit, Remedy, TestFailure, TestSettings};
use game::load::Workspace;
use model::ordering::IntoTree;
use model::source::{Attachment, clean};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Each picture is some tens of kilobytes. Later failures are told in words alone.
const MOST_FAILURES_PICTURED: usize = 20;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct TestRequest {
    drafts: TextsByName,
    /// Whether to write all the snapshots that are new or have changed.
    #[serde(default)]
    update: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TestResults {
    passed: usize,
    failures: Vec<ShownFailure>,
    can_update: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ShownFailure {
    name: String,
    doc: String,
    /// The workshop's file that holds the test, if one does.
    file: Option<String>,
    exhibits: Vec<ShownExhibit>,
}

/// The boards that show a failure, and what would accept it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ShownExhibit {
    boards: Vec<CaptionedBoard>,
    snapshot: Option<SnapshotChange>,
    rewrite: Option<Rewrite>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct CaptionedBoard {
    caption: String,
    picture: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Rewrite {
    start: usize,
    end: usize,
    text: String,
}

pub fn test(workshop: &Workshop, TestRequest { drafts, update }: TestRequest) -> Reply<TestResults> {
    let _job = workshop.lobby.long_job()?;
    let workspace = edited_workspace(workshop, &drafts)?;
    let files = workshop.project.files(&workshop.recipe);
    let names: Vec<&String> = files.iter().map(|file| &file.name).chain(drafts.keys()).collect();
    let settings = TestSettings { update, ..TestSettings::default() };
    let report =
        testing::run(&workspace, &paths_to_test(workshop, &workspace, &names)?, &settings).map_err(Denial::input)?;
    let can_update = report.failures.iter().any(|failure| failure.details.contains("--update"));
    let describe = |(index, failure): (usize, &TestFailure)| {
        let path = workshop.folder.name_of(&failure.file);
        let name = names.iter().find(|name| workshop.path_of(name) == path);
        let on_disk = || Some(workshop.folder.read(&failure.file).ok()??.text);
        let text = workspace.overrides.get(&path).map(|text| clean(text)).or_else(on_disk).unwrap_or_default();
        let exhibits = failure.exhibits.iter().filter(|_| index < MOST_FAILURES_PICTURED);
        let exhibits = exhibits.map(|exhibit| describe_exhibit(exhibit, &path, &text)).collect();
        ShownFailure {
            name: failure.title.clone(),
            doc: failure.details.clone(),
            file: name.map(|name| name.to_string()),
            exhibits,
        }
    };
    let failures = report.failures.iter().enumerate().map(describe).collect();
    Ok(TestResults { passed: report.passed, failures, can_update })
}

/// Some of the workshop's files, and the files of their tests.
pub fn paths_to_test(workshop: &Workshop, workspace: &Workspace, names: &[&String]) -> Reply<Vec<PathBuf>> {
    let rule_files = names.iter().filter(|name| Attachment::named(name).is_none());
    let paths = rule_files.flat_map(|name| with_test_files(workshop.path_of(name).as_ref()));
    let exists =
        |path: &PathBuf| workspace.has(path) || workspace.overrides.contains_key(&workshop.folder.name_of(path));
    let paths: BTreeSet<PathBuf> = paths.filter(exists).into_tree();
    for path in &paths {
        workshop.folder.resolve(path)?;
        workshop.folder.resolve(&path.with_extension("snapshot"))?;
    }
    Ok(Vec::from_iter(paths))
}

/// The folder as it would be with everything saved. The runner knows a shipped file by the path that it would have.
pub fn edited_workspace(workshop: &Workshop, drafts: &TextsByName) -> Reply<Workspace> {
    let Workshop { folder, project, recipe, lobby, .. } = workshop;
    let is_shadowed = |path: &Path| folder.has(path) || folder.has(&path.with_extension("rules"));
    let shipped = shipped_texts().filter(|(path, _)| !is_shadowed(path.as_ref()));
    let mut texts: TextsByName = shipped.map(|(path, text)| (path, text.to_owned())).collect();
    for (name, text) in project.texts(folder, recipe, drafts) {
        let path = workshop.path_of(&name);
        if let Some(draft) = lobby.drafts.get(&path).filter(|draft| !draft.snapshots.is_empty()) {
            let snapshots = snapshots::text_after(folder, &path, folder.has(path.as_ref()), &draft.snapshots)?;
            texts.insert(folder.name_of(&snapshots::path_beside(&path)), snapshots.unwrap_or_default());
        }
        texts.insert(path, text);
    }
    Ok(folder.workspace(texts))
}

/// `path` and `source` are those of the file that holds the test.
fn describe_exhibit(exhibit: &Exhibit, path: &str, source: &str) -> ShownExhibit {
    let boards =
        exhibit.boards.iter().map(|it| CaptionedBoard { caption: it.caption.to_string(), picture: it.svg.clone() });
    let mut shown = ShownExhibit { boards: boards.collect(), snapshot: None, rewrite: None };
    match &exhibit.remedy {
        None => {}
        Some(Remedy::Snapshot { title, text }) => {
            shown.snapshot = Some(SnapshotChange { path: path.to_owned(), title: title.clone(), text: text.clone() });
        }
        Some(Remedy::Rewrite { span, text }) => {
            let (start, end) = (utf16_offset(source, span.start), utf16_offset(source, span.end));
            shown.rewrite = Some(Rewrite { start, end, text: text.clone() });
        }
    }
    shown
}

/// A rule file, and the places where a file of its tests may be.
fn with_test_files(path: &Path) -> [PathBuf; 3] {
    let beside = path.with_extension("test.rules");
    let below = path.with_extension("").join(beside.file_name().unwrap_or_default());
    [path.to_owned(), beside, below]
}
