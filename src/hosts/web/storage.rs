//! The browser's storage, as a folder of rule files and as the place where tables and drafts are kept.

use game::load::{EntryKind, FileSource, FolderEntry};
use std::collections::BTreeMap;
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;
use table::{Storage, lock};

/// The gallery lists the user's games as "In this browser".
pub const ROOT: &str = "/this browser";
const FILE: &str = "file:";
const KEPT: &str = "kept:";

/// A copy of the stored entries, and the changes that the page has yet to be told of.
pub struct BrowserStorage {
    entries: Mutex<BTreeMap<String, String>>,
    changes: Mutex<BTreeMap<String, Option<String>>>,
}

impl BrowserStorage {
    pub fn new(entries: BTreeMap<String, String>) -> Self {
        Self { entries: entries.into(), changes: Mutex::default() }
    }

    pub fn take_changes(&self) -> BTreeMap<String, Option<String>> {
        std::mem::take(&mut lock(&self.changes))
    }

    fn get(&self, key: &str) -> io::Result<String> {
        lock(&self.entries).get(key).cloned().ok_or(ErrorKind::NotFound.into())
    }

    fn set(&self, key: String, text: Option<&str>) -> io::Result<()> {
        match text {
            Some(text) => lock(&self.entries).insert(key.clone(), text.into()),
            None => lock(&self.entries).remove(&key),
        };
        lock(&self.changes).insert(key, text.map(str::to_owned));
        Ok(())
    }

    /// What is left of each key that starts so.
    fn keys_under(&self, prefix: &str) -> Vec<String> {
        lock(&self.entries).keys().filter_map(|key| key.strip_prefix(prefix)).map(str::to_owned).collect()
    }

    fn key_of(&self, path: &Path) -> io::Result<String> {
        let real = self.real_path(path).unwrap_or_default();
        Ok(format!("{FILE}{}", real.strip_prefix(ROOT).map_err(|_| ErrorKind::NotFound)?.display()))
    }
}

impl FileSource for BrowserStorage {
    fn kind(&self, path: &Path) -> Option<EntryKind> {
        let key = self.key_of(path).ok()?;
        if lock(&self.entries).contains_key(&key) {
            return Some(EntryKind::File);
        }
        (key == FILE || !self.keys_under(&format!("{key}/")).is_empty()).then_some(EntryKind::Folder)
    }

    fn entries(&self, folder: &Path) -> Vec<FolderEntry> {
        let Ok(key) = self.key_of(folder) else { return Vec::new() };
        let entry = |path: &String| match path.split_once('/') {
            Some((inner, _)) => FolderEntry { name: inner.into(), kind: EntryKind::Folder },
            None => FolderEntry { name: path.into(), kind: EntryKind::File },
        };
        let paths = self.keys_under(&if key == FILE { key } else { key + "/" });
        let mut entries: Vec<FolderEntry> = paths.iter().map(entry).collect();
        entries.dedup_by(|one, other| one.name == other.name);
        entries
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        let mut real = PathBuf::from(ROOT);
        for part in path.components() {
            match part {
                Component::ParentDir => _ = real.pop(),
                Component::CurDir => {}
                other => real.push(other),
            }
        }
        Some(real)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(Cursor::new(self.get(&self.key_of(path)?)?)))
    }

    fn replace(&self, path: &Path, text: &str) -> io::Result<()> {
        self.set(self.key_of(path)?, Some(text))
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        self.set(self.key_of(path)?, None)
    }

    /// A folder is there while a file is in it.
    fn make_folder(&self, _: &Path) -> io::Result<()> {
        Ok(())
    }
}

impl Storage for BrowserStorage {
    fn names(&self) -> Vec<String> {
        self.keys_under(KEPT)
    }

    fn read(&self, name: &str) -> io::Result<String> {
        self.get(&format!("{KEPT}{name}"))
    }

    fn write(&self, name: &str, text: &str) -> io::Result<()> {
        self.set(format!("{KEPT}{name}"), Some(text))
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.set(format!("{KEPT}{name}"), None)
    }
}
