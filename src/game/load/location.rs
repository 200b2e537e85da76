//! Where a file or a folder is: among the shipped games, or on the user's disk.

use super::Workspace;
use super::decode_file;
use super::files::{Cause, has_extension};
use model::ordering::IntoTree;
use model::source::{SourceFile, clean};
use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

#[derive(rust_embed::Embed)]
#[folder = "../../games/"]
pub(super) struct Embedded;

/// The folder on disk that goes before the embedded games.
const GAMES_FOLDER: &str = "games";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Location {
    pub is_shipped: bool,
    /// Within the shipped games, or from the workspace's folder.
    path: PathBuf,
}

impl Location {
    pub fn shipped(path: &str) -> Self {
        Self { is_shipped: true, path: path.into() }
    }

    pub fn own(path: impl Into<PathBuf>) -> Self {
        Self { is_shipped: false, path: path.into() }
    }

    /// The folder of the rules that stack on any game.
    pub fn for_any_game() -> Self {
        Self::shipped("any")
    }

    pub fn prelude() -> Self {
        Self::shipped("prelude.rules")
    }

    /// What messages call it.
    pub fn name(&self) -> String {
        self.path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    pub fn file_name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// What people type for it: its file's name, with hyphens and no extension.
    pub fn short_name(&self) -> String {
        typed_form(&self.path.file_stem().unwrap_or_default().to_string_lossy())
    }

    pub fn join(&self, path: impl AsRef<Path>) -> Self {
        Self { path: self.path.join(path), ..*self }
    }

    /// The folder that holds it.
    pub fn parent(&self) -> Self {
        match self.path.file_name().and(self.path.parent()) {
            Some(parent) => Self { path: parent.to_owned(), ..*self },
            None if self.is_shipped => self.clone(),
            None => self.join(".."),
        }
    }

    /// The folder that is named like this file.
    pub fn namesake(&self) -> Self {
        Self { path: self.path.with_extension(""), ..*self }
    }

    fn on_disk(&self, workspace: &Workspace) -> PathBuf {
        if self.is_shipped {
            workspace.folder.join(GAMES_FOLDER).join(&self.path)
        } else {
            workspace.folder.join(&self.path)
        }
    }

    /// Its path, unless it is only inside the program.
    pub fn disk_path(&self, workspace: &Workspace) -> Option<PathBuf> {
        Some(self.on_disk(workspace)).filter(|path| !self.is_shipped || workspace.files.has(path))
    }

    /// The same for every way to name one file.
    pub fn identity(&self, workspace: &Workspace) -> PathBuf {
        let path = self.on_disk(workspace);
        workspace.files.real_path(&path).unwrap_or(path)
    }

    /// Whether the workspace may look at it.
    pub fn is_in_bounds(&self, workspace: &Workspace) -> bool {
        let real = |path: &Path| workspace.files.real_path(path);
        let is_inside = || Some(real(&self.on_disk(workspace))?.starts_with(real(&workspace.folder)?));
        !workspace.is_confined || is_inside() == Some(true)
    }

    pub fn is_folder(&self, workspace: &Workspace) -> bool {
        self.is_in_bounds(workspace) && workspace.files.has_folder(&self.on_disk(workspace))
    }

    pub fn read(&self, workspace: &Workspace) -> Result<SourceFile, Cause> {
        let name = self.name();
        let is_this = |key: &str| key == name || Self::own(key).identity(workspace) == self.identity(workspace);
        let text = match (workspace.overrides.iter().find(|(key, _)| is_this(key)), self.disk_path(workspace)) {
            (Some((_, text)), _) => clean(text),
            (None, Some(_)) if !self.is_in_bounds(workspace) => return Err(Cause::OutOfBounds),
            (None, Some(path)) => workspace.files.read_ordinary(&path)?,
            (None, None) => {
                decode_file(&name, &Embedded::get(&name).ok_or(Cause::System(ErrorKind::NotFound.into()))?.data)?
            }
        };
        Ok(SourceFile { name, text })
    }

    /// The rule files in this folder, by name. The prelude, templates and files of tests are left out.
    pub fn rule_files(&self, workspace: &Workspace) -> Vec<Location> {
        let mut files = self.all_rule_files(workspace);
        files.retain(|file| *file != Self::prelude() && !is_test_or_template(&file.name()));
        files
    }

    pub fn all_rule_files(&self, workspace: &Workspace) -> Vec<Location> {
        self.contents(workspace).into_iter().filter(|file| has_extension(&file.path, "rules")).collect()
    }

    /// All that is in this folder, by name.
    pub fn contents(&self, workspace: &Workspace) -> Vec<Location> {
        let on_disk = self.is_in_bounds(workspace).then(|| workspace.files.entries(&self.on_disk(workspace)));
        let mut names: BTreeSet<PathBuf> = on_disk.into_iter().flatten().map(|entry| entry.name.into()).into_tree();
        let elsewhere: Vec<PathBuf> = match self.is_shipped {
            true => {
                // Texts compare much faster than paths.
                let folder = self.name();
                let is_here = |path: &str| path.rsplit_once('/').map_or("", |(parent, _)| parent) == folder;
                Embedded::iter().filter(|path| is_here(path)).map(|path| PathBuf::from(&*path)).collect()
            }
            false => workspace.overrides.keys().map(PathBuf::from).collect(),
        };
        let here = elsewhere.iter().filter(|path| path.parent() == Some(&self.path));
        names.extend(here.filter_map(|path| path.file_name()).map(PathBuf::from));
        names.iter().map(|name| self.join(name)).collect()
    }
}

impl Workspace {
    /// Whether a path from its folder is within its bounds.
    pub fn may_open(&self, path: &Path) -> bool {
        Location::own(path).is_in_bounds(self)
    }
}

/// Whether a rule file, by its name, is one that is never offered as a game or a house rule.
pub fn is_test_or_template(name: &str) -> bool {
    [".test.rules", ".template.rules"].iter().any(|ending| name.to_lowercase().ends_with(ending))
}

/// A name as it is typed on the command line. Hyphens and underscores are alike, and so are capitals.
pub fn typed_form(name: &str) -> String {
    name.to_lowercase().replace('_', "-")
}
