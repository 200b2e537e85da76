//! Finds the files that hold tests, and reads and writes their snapshots.

use super::snapshots::Snapshots;
use game::load::{self, EntryKind, FileError, Workspace};
use model::ordering::IntoTree;
use model::source::{SourceFile, clean};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const SHIPPED_FOLDER: &str = "games";
/// The current folder may be a whole home folder, which nobody asked to have searched.
const MOST_FILES_SEARCHED: usize = 5000;

/// The files that a run can see: those on disk, those that are being edited, and those inside the program.
pub struct Files<'a> {
    pub workspace: &'a Workspace,
    /// By the path that each would have on disk.
    shipped: BTreeMap<PathBuf, String>,
    /// Whether the files inside the program stand in for those that are not on disk.
    runs_shipped: bool,
}

impl<'a> Files<'a> {
    pub fn new(workspace: &'a Workspace, runs_shipped: bool) -> Self {
        let shipped = load::shipped_files().into_iter().map(|file| (shipped_path(&file.name), file.text));
        Self { workspace, shipped: shipped.into_tree(), runs_shipped }
    }

    /// The rule files among and under some paths, each once.
    pub fn rule_files(&self, paths: &[PathBuf]) -> Result<Vec<PathBuf>, String> {
        let mut found = BTreeSet::new();
        if self.runs_shipped {
            found.extend(self.shipped.keys().filter(|path| is_rules(path)).cloned());
            found.extend(self.workspace.files_under(Path::new(SHIPPED_FOLDER)).filter(|path| is_rules(path)));
        }
        for path in paths {
            if self.workspace.files.has_folder(&self.workspace.folder.join(path)) {
                found.extend(self.workspace.files_under(path).filter(|path| is_rules(path)));
            } else if is_rules(path) && self.exists(path) {
                found.insert(path.clone());
            } else if self.exists(path) {
                return Err(format!("{} is not a rule file: the name of one ends in `.rules`", path.display()));
            } else {
                let hint = "to run some of the shipped tests, use --filter";
                return Err(format!("there is no file or folder {}; {hint}", path.display()));
            }
        }
        let mut seen = BTreeSet::new();
        let identity = |path: &PathBuf| self.real_path(path).unwrap_or_else(|| path.clone());
        Ok(found.into_iter().filter(|path| seen.insert(identity(path))).collect())
    }

    /// The files in and under a folder, on disk or inside the program.
    pub fn in_folder(&self, folder: &Path) -> Vec<PathBuf> {
        let shipped = self.shipped.keys().filter(|path| self.runs_shipped && path.starts_with(folder)).cloned();
        let on_disk = self.workspace.may_open(folder).then(|| self.workspace.files_under(folder)).into_iter().flatten();
        shipped.chain(on_disk.take(MOST_FILES_SEARCHED)).into_tree::<BTreeSet<_>>().into_iter().collect()
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.workspace.has(path) || self.unsaved(path).is_some()
    }

    pub fn is_shipped_game(&self, name: &str) -> bool {
        self.shipped.contains_key(&Path::new(SHIPPED_FOLDER).join(name.replace('_', "-") + ".rules"))
    }

    pub fn is_shipped_rule(&self, name: &str) -> bool {
        let is_named = |path: &PathBuf| {
            path.file_stem().is_some_and(|stem| load::typed_form(&stem.to_string_lossy()) == load::typed_form(name))
        };
        self.shipped.keys().any(is_named)
    }

    /// The text of a file that is being edited, or is only inside the program.
    pub fn unsaved(&self, path: &Path) -> Option<&String> {
        let edited = self.workspace.overrides.iter().find(|(name, _)| Path::new(name) == path).map(|(_, text)| text);
        edited.or_else(|| self.shipped.get(path).filter(|_| self.runs_shipped && !self.workspace.has(path)))
    }

    pub fn read(&self, path: &Path) -> Result<SourceFile, String> {
        let (source, on_disk) = (&self.workspace.files, self.workspace.folder.join(path));
        let text = match self.unsaved(path) {
            Some(text) => clean(text),
            None if !self.workspace.may_open(path) => return Err(format!("{} is out of bounds", path.display())),
            None if source.kind(&on_disk) == Some(EntryKind::File) => {
                source.read_text(&on_disk).map_err(|error| error.to_string())?
            }
            None => return Err(format!("cannot read {}: it is not an ordinary file", path.display())),
        };
        Ok(SourceFile { name: path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"), text })
    }

    pub fn read_snapshots(&self, rules: &Path) -> Result<Snapshots, String> {
        let path = snapshot_path(rules);
        // A rule file on disk goes with the snapshots on disk, or with none.
        let is_edited = self.workspace.overrides.keys().any(|name| Path::new(name) == path);
        let is_saved = self.workspace.has(rules) && !is_edited;
        if !self.exists(&path) || (is_saved && !self.workspace.has(&path)) {
            return Ok(Snapshots::default());
        }
        Snapshots::read(&self.read(&path)?.text).map_err(|cause| format!("cannot read {}: {cause}", path.display()))
    }

    pub fn write_snapshots(&self, rules: &Path, snapshots: &Snapshots) -> Result<(), String> {
        let path = self.workspace.folder.join(snapshot_path(rules));
        if !self.workspace.has(rules) {
            Err(format!("cannot update the snapshots of {}: it is not on disk", rules.display()))
        } else if !self.workspace.may_open(&snapshot_path(rules)) {
            Err(format!("{} is out of bounds", snapshot_path(rules).display()))
        } else if snapshots.0.is_empty() {
            self.remove(&snapshot_path(rules))
        } else {
            self.workspace.files.write_text(&path, &snapshots.to_string()).map_err(|error| error.to_string())
        }
    }

    pub fn remove(&self, path: &Path) -> Result<(), String> {
        let path = self.workspace.folder.join(path);
        self.workspace.files.remove(&path).map_err(|error| FileError::new("remove", &path, error).to_string())
    }

    pub fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.workspace.files.real_path(&self.workspace.folder.join(path))
    }

    /// The snapshot files under some folders that belong to no rule file. Other programs' files are not among them.
    pub fn orphaned_snapshots(&self, paths: &[PathBuf]) -> BTreeSet<PathBuf> {
        let folders = paths.iter().map(PathBuf::as_path).chain(self.runs_shipped.then_some(Path::new(SHIPPED_FOLDER)));
        let all: Vec<_> = folders.flat_map(|folder| self.workspace.files_under(folder)).collect();
        let owned: BTreeSet<_> = all.iter().filter(|path| is_rules(path)).map(|path| snapshot_path(path)).into_tree();
        let is_orphan = |path: &PathBuf| {
            is_snapshot(path)
                && !owned.contains(path)
                && !self.exists(&path.with_extension("rules"))
                && self.read(path).is_ok_and(|file| Snapshots::read(&file.text).is_ok_and(|read| !read.0.is_empty()))
        };
        all.into_iter().filter(is_orphan).collect()
    }
}

/// The path that a file inside the program would have on disk.
pub fn shipped_path(name: &str) -> PathBuf {
    Path::new(SHIPPED_FOLDER).join(name)
}

pub fn snapshot_path(rules: &Path) -> PathBuf {
    rules.with_extension("snapshot")
}

/// The rule and snapshot files in and under a folder, by name.
pub fn files_under(workspace: &Workspace, folder: &Path) -> Vec<PathBuf> {
    let found: BTreeSet<_> =
        workspace.files_under(folder).filter(|path| is_rules(path) || is_snapshot(path)).into_tree();
    found.into_iter().collect()
}

/// The rule files with tests that lie near the top of a workspace, but for those that a run with no path takes.
pub fn own_test_files(workspace: &Workspace) -> Vec<PathBuf> {
    let files = Files::new(workspace, false);
    let has_tests = |path: &PathBuf| {
        files.read(path).is_ok_and(|file| file.text.lines().any(|line| line.trim_start().starts_with("test \"")))
    };
    let near = workspace.files_under(Path::new("")).take(MOST_FILES_SEARCHED);
    let own: BTreeSet<_> = near.filter(|path| is_rules(path) && !path.starts_with(SHIPPED_FOLDER)).into_tree();
    own.into_iter().filter(has_tests).collect()
}

fn is_rules(path: &Path) -> bool {
    load::has_extension(path, "rules")
}

fn is_snapshot(path: &Path) -> bool {
    path == snapshot_path(path)
}
