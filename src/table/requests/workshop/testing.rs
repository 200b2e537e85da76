//! Running the tests in a game's files, as they are edited.

use super::checking::utf16_offset;
use super::snapshots;
use super::workbench::Workbench;
use crate::denial::{Denial, Reply};
use crate::project::{Drafts, shipped_texts};
use authoring::testing::{self, Exhibit, Remedy, TestFailure, TestSettings};
use game::load::Workspace;
use model::ordering::IntoTree;
use model::source::clean;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Each picture is some tens of kilobytes. Later failures are told in words alone.
const MOST_FAILURES_PICTURED: usize = 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TestRequest {
    drafts: Drafts,
    /// Whether to write all the snapshots that are new or have changed.
    #[serde(default)]
    update: bool,
}

pub fn test(bench: &Workbench, TestRequest { drafts, update }: TestRequest) -> Reply<Value> {
    let _job = bench.lobby.long_job()?;
    let workspace = edited_workspace(bench, &drafts)?;
    let files = bench.project.files(&bench.recipe);
    let names: Vec<&String> = files.iter().map(|file| &file.name).chain(drafts.keys()).collect();
    let paths = names.iter().flat_map(|name| with_test_files(bench.path_of(name).as_ref()));
    let exists = |path: &PathBuf| workspace.has(path) || workspace.overrides.contains_key(&bench.folder.name_of(path));
    let paths: BTreeSet<PathBuf> = paths.filter(exists).into_tree();
    for path in &paths {
        bench.folder.resolve(path)?;
        bench.folder.resolve(&path.with_extension("snapshot"))?;
    }
    let settings = TestSettings { update, ..TestSettings::default() };
    let report = testing::run(&workspace, &Vec::from_iter(paths), &settings).map_err(Denial::input)?;
    let can_update = report.failures.iter().any(|failure| failure.details.contains("--update"));
    let describe = |(index, failure): (usize, &TestFailure)| {
        let path = bench.folder.name_of(&failure.file);
        let name = names.iter().find(|name| bench.path_of(name) == path);
        let on_disk = || Some(bench.folder.read(&failure.file).ok()??.text);
        let text = workspace.overrides.get(&path).map(|text| clean(text)).or_else(on_disk).unwrap_or_default();
        let exhibits = failure.exhibits.iter().filter(|_| index < MOST_FAILURES_PICTURED);
        let exhibits: Vec<Value> = exhibits.map(|exhibit| describe_exhibit(exhibit, &path, &text)).collect();
        json!({ "name": failure.title, "doc": failure.details, "file": name, "exhibits": exhibits })
    };
    let failures: Vec<Value> = report.failures.iter().enumerate().map(describe).collect();
    Ok(json!({ "passed": report.passed, "failures": failures, "can_update": can_update }))
}

/// The folder as it would be with everything saved. The runner knows a shipped file by the path that it would have.
pub fn edited_workspace(bench: &Workbench, drafts: &Drafts) -> Reply<Workspace> {
    let Workbench { folder, project, recipe, lobby, .. } = bench;
    let is_shadowed = |path: &Path| folder.has(path) || folder.has(&path.with_extension("rules"));
    let shipped = shipped_texts().filter(|(path, _)| !is_shadowed(path.as_ref()));
    let mut texts: Drafts = shipped.map(|(path, text)| (path, text.to_owned())).collect();
    for (name, text) in project.texts(folder, recipe, drafts) {
        let path = bench.path_of(&name);
        if let Some(draft) = lobby.drafts.get(&path).filter(|draft| !draft.snapshots.is_empty()) {
            let snapshots = snapshots::text_after(folder, &path, folder.has(path.as_ref()), &draft.snapshots)?;
            texts.insert(folder.name_of(&snapshots::path_beside(&path)), snapshots.unwrap_or_default());
        }
        texts.insert(path, text);
    }
    Ok(folder.workspace(texts))
}

/// `path` and `source` are those of the file that holds the test.
fn describe_exhibit(exhibit: &Exhibit, path: &str, source: &str) -> Value {
    let boards: Vec<Value> =
        exhibit.boards.iter().map(|board| json!({ "caption": board.caption, "picture": board.svg })).collect();
    match &exhibit.remedy {
        None => json!({ "boards": boards }),
        Some(Remedy::Snapshot { title, text }) => {
            json!({ "boards": boards, "snapshot": { "path": path, "title": title, "text": text } })
        }
        Some(Remedy::Rewrite { span, text }) => {
            let (start, end) = (utf16_offset(source, span.start), utf16_offset(source, span.end));
            json!({ "boards": boards, "rewrite": { "start": start, "end": end, "text": text } })
        }
    }
}

/// A rule file, and the places where a file of its tests may be.
fn with_test_files(path: &Path) -> [PathBuf; 3] {
    let beside = path.with_extension("test.rules");
    let below = path.with_extension("").join(beside.file_name().unwrap_or_default());
    [path.to_owned(), beside, below]
}
