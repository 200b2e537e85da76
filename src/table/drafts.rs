//! Edits that are not saved yet. They belong to the folder, so every page and table finds the same ones.

use super::folder::stamp;
use super::locking::lock;
use super::storage::Storage;
use authoring::testing::SnapshotChanges;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex};

const PREFIX: &str = "draft-";

pub struct DraftShelf {
    storage: Arc<dyn Storage>,
    by_path: Mutex<BTreeMap<String, Draft>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Draft {
    /// Where the file is saved, from the served folder.
    pub path: String,
    pub text: String,
    /// That of the file when editing began; none if it was not on disk.
    pub stamp: Option<String>,
    /// They are written when the file is, as they may belong to tests that only the draft has.
    pub snapshots: SnapshotChanges,
}

impl DraftShelf {
    pub fn new(storage: Arc<dyn Storage>) -> Self {
        Self { storage, by_path: Mutex::default() }
    }

    /// Takes up the drafts that were kept, and says what is wrong with each that cannot be read.
    pub fn restore(&self) -> Vec<String> {
        let mut problems = Vec::new();
        for name in self.storage.names().iter().filter(|name| name.starts_with(PREFIX)) {
            match self.storage.recall::<Draft>(name) {
                Ok(draft) => lock(&self.by_path).extend(draft.map(|draft| (draft.path.clone(), draft))),
                Err(cause) => problems.push(format!("{name} cannot be read: {cause}")),
            }
        }
        problems
    }

    pub fn get(&self, path: &str) -> Option<Draft> {
        lock(&self.by_path).get(path).cloned()
    }

    /// Replaces a file's draft, or its lack of one. After an error the change lasts only as long as the server.
    pub fn change(&self, path: &str, change: impl FnOnce(Option<Draft>) -> Option<Draft>) -> io::Result<()> {
        let (mut by_path, name) = (lock(&self.by_path), format!("{PREFIX}{}.json", stamp(path)));
        match change(by_path.remove(path)) {
            None => self.storage.remove(&name),
            Some(draft) => self.storage.keep(&name, by_path.entry(path.to_owned()).or_insert(draft)),
        }
    }
}
