//! Edits that are not saved yet. They belong to the folder, so every page and table finds the same ones.

use super::folder::stamp;
use super::locking::lock;
use super::storage::Storage;
use authoring::testing::SnapshotChanges;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::sync::{Arc, Mutex};

const PREFIX: &str = "draft-";
/// As many as the editor can undo.
const MOST_EARLIER_TEXTS: usize = 500;

pub struct Drafts {
    storage: Arc<dyn Storage>,
    by_path: Mutex<BTreeMap<String, StoredDraft>>,
    /// Oldest first. An undo or a redo that comes back to one of these texts brings back its snapshots.
    earlier: Mutex<VecDeque<Draft>>,
}

struct StoredDraft {
    /// What it is kept under.
    name: String,
    draft: Draft,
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

impl Drafts {
    pub fn new(storage: Arc<dyn Storage>) -> Self {
        Self { storage, by_path: Mutex::default(), earlier: Mutex::default() }
    }

    /// Takes up the drafts that were kept, and says what is wrong with each that cannot be read.
    pub fn restore(&self) -> Vec<String> {
        let mut problems = Vec::new();
        for name in self.storage.names().into_iter().filter(|name| name.starts_with(PREFIX)) {
            match self.storage.recall::<Draft>(&name) {
                Ok(draft) => {
                    lock(&self.by_path).extend(draft.map(|draft| (draft.path.clone(), StoredDraft { name, draft })))
                }
                Err(cause) => problems.push(format!("{name} cannot be read, and is left as it is: {cause}")),
            }
        }
        problems
    }

    pub fn is_empty(&self) -> bool {
        lock(&self.by_path).is_empty()
    }

    pub fn get(&self, path: &str) -> Option<Draft> {
        lock(&self.by_path).get(path).map(|stored| stored.draft.clone())
    }

    pub fn all(&self) -> Vec<Draft> {
        lock(&self.by_path).values().map(|stored| stored.draft.clone()).collect()
    }

    /// Gives a file's draft another text, or with none drops it.
    pub fn edit(&self, path: &str, text: Option<String>, stamp: Option<String>) -> io::Result<()> {
        self.change(path, |old| {
            let mut earlier = lock(&self.earlier);
            let current = old.as_ref().map(|old| old.snapshots.clone()).unwrap_or_default();
            earlier.extend(old.filter(|old| !old.snapshots.is_empty()));
            if earlier.len() > MOST_EARLIER_TEXTS {
                earlier.pop_front();
            }
            let text = text?;
            let known = earlier.iter().rfind(|draft| draft.path == path && draft.text == text);
            let mut snapshots = known.map(|draft| draft.snapshots.clone()).unwrap_or_default();
            snapshots.extend(current);
            Some(Draft { path: path.to_owned(), text, stamp, snapshots })
        })
    }

    /// Replaces a file's draft, or its lack of one. After an error the change lasts only as long as the server.
    pub fn change(&self, path: &str, change: impl FnOnce(Option<Draft>) -> Option<Draft>) -> io::Result<()> {
        let mut by_path = lock(&self.by_path);
        let (name, old) = by_path.remove(path).map(|stored| (stored.name, stored.draft)).unzip();
        let Some(draft) = change(old) else { return name.map_or(Ok(()), |name| self.storage.remove(&name)) };
        let name = name.unwrap_or_else(|| self.unused_name(path));
        let kept = self.storage.keep(&name, &draft);
        by_path.insert(path.to_owned(), StoredDraft { name, draft });
        kept
    }

    /// The usual name may be that of a draft which is damaged, or from a newer Houserules.
    fn unused_name(&self, path: &str) -> String {
        let (taken, mut stem) = (self.storage.names(), format!("{PREFIX}{}", stamp(path)));
        while taken.contains(&format!("{stem}.json")) {
            stem.push('_');
        }
        stem + ".json"
    }
}
