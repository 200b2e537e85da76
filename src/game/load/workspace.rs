//! A folder in which games are looked for.

use super::files::{EntryKind, FileSource};
use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Where and how a game's files are read.
#[derive(Clone)]
pub struct Workspace {
    pub files: Arc<dyn FileSource>,
    /// Relative paths start here, and a `games` folder here goes before the games inside the program.
    pub folder: PathBuf,
    /// Texts to read in place of files, by the name that messages give the file or by its path.
    /// The file need not exist.
    pub overrides: BTreeMap<String, String>,
    /// Refuses any file that lies outside the folder.
    pub is_confined: bool,
    /// Whether a rule that ships with the game is loaded when another `needs` it.
    pub loads_needed_rules: bool,
}

impl Workspace {
    /// The current folder of some files.
    pub fn new(files: Arc<dyn FileSource>) -> Self {
        Self { files, folder: PathBuf::new(), overrides: BTreeMap::new(), is_confined: false, loads_needed_rules: true }
    }

    /// Whether anything is stored at a path from its folder. An override does not count.
    pub fn has(&self, path: &Path) -> bool {
        self.files.has(&self.folder.join(path))
    }

    /// The files in and under a folder, nearest first. Hidden ones are left out, and links to folders are not entered.
    pub fn files_under(&self, folder: &Path) -> impl Iterator<Item = PathBuf> + use<'_> {
        let folder = folder.strip_prefix(".").unwrap_or(folder).to_owned();
        let mut waiting = VecDeque::from([(folder, EntryKind::Folder)]);
        std::iter::from_fn(move || {
            loop {
                let (path, kind) = waiting.pop_front()?;
                if kind != EntryKind::Folder {
                    return Some(path);
                }
                let entries = self.files.entries(&self.folder.join(&path)).into_iter();
                let shown = entries.filter(|entry| !entry.name.as_encoded_bytes().starts_with(b"."));
                waiting.extend(shown.map(|entry| (path.join(entry.name), entry.kind)));
            }
        })
    }
}
