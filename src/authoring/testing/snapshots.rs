//! The text of a snapshot file.

use std::collections::BTreeMap;
use std::fmt;

const HEADING: &str = "houserules snapshots, version ";
const VERSION: u32 = 1;
const TITLE: &str = "== ";

/// The snapshots of one rule file, in the order of its tests.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Snapshots(pub Vec<Snapshot>);

#[derive(Clone, PartialEq, Eq)]
pub struct Snapshot {
    /// The test's name, with ` #2` and so on after its first snapshot.
    pub title: String,
    pub lines: Vec<String>,
}

/// New texts by title; `None` drops a snapshot.
pub type SnapshotChanges = BTreeMap<String, Option<String>>;

/// The text of a snapshot file after some changes; `None` if it is left empty.
pub fn with_changes(file: &str, changes: &SnapshotChanges) -> Result<Option<String>, String> {
    let mut snapshots = Snapshots::read(file)?;
    for (title, text) in changes {
        let place = snapshots.0.iter().position(|snapshot| snapshot.title == *title);
        let replaced = place.map_or(snapshots.0.len()..snapshots.0.len(), |place| place..place + 1);
        snapshots.0.splice(replaced, text.iter().map(|text| Snapshot::new(title, text)));
    }
    Ok((!snapshots.0.is_empty()).then(|| snapshots.to_string()))
}

impl Snapshot {
    /// Drops the spacing that an editor may change.
    pub fn new(title: &str, text: &str) -> Self {
        let lines = text.lines().map(|line| line.trim_end().replace('\u{a0}', " ")).filter(|line| !line.is_empty());
        Self { title: title.trim().replace('\u{a0}', " "), lines: lines.collect() }
    }

    pub fn belongs_to(&self, test: &str) -> bool {
        let rest = self.title.strip_prefix(test.trim());
        rest.is_some_and(|rest| rest.is_empty() || rest.strip_prefix(" #").is_some_and(|n| n.parse::<u32>().is_ok()))
    }

    /// Whether two snapshots hold the same words, however they are indented.
    pub fn agrees_with(&self, other: &Snapshot) -> bool {
        self.lines.len() == other.lines.len()
            && self
                .lines
                .iter()
                .zip(&other.lines)
                .all(|(one, other)| one.split_whitespace().eq(other.split_whitespace()))
    }
}

impl Snapshots {
    pub fn read(text: &str) -> Result<Self, String> {
        let mut entries = text.split("\n==");
        let heading = entries.next().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
        match heading.strip_prefix(HEADING).map(str::parse::<u32>) {
            Some(Ok(VERSION)) => {}
            Some(Ok(version)) if version > VERSION => {
                return Err(format!("it is in version {version} of the format, which needs a newer houserules"));
            }
            None if text.trim().is_empty() => {}
            _ => return Err(format!("it is not a snapshot file: its first line should be `{HEADING}{VERSION}`")),
        }
        let entries = entries.map(|entry| entry.split_once('\n').unwrap_or((entry, "")));
        Ok(Self(entries.map(|(title, text)| Snapshot::new(title, text)).collect()))
    }

    pub fn find(&self, title: &str) -> Option<&Snapshot> {
        self.0.iter().find(|snapshot| snapshot.title == title)
    }
}

impl fmt::Display for Snapshots {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{HEADING}{VERSION}")?;
        self.0
            .iter()
            .try_for_each(|snapshot| writeln!(out, "\n{TITLE}{}\n{}", snapshot.title, snapshot.lines.join("\n")))
    }
}
