//! A table behind its lock, with what can be known of it without waiting for that lock.

use crate::key::Key;
use crate::locking::lock;
use crate::platform::TablePlatform;
use crate::state::{KeptTable, Table, Unseen};
use crate::storage::Storage;
use crate::workers::Thinkers;
use std::io;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

/// A page asks for news every few seconds. One that has been silent this long has lost its connection.
const LONGEST_SILENCE: Duration = Duration::from_secs(12);

pub struct Room {
    /// The host's first.
    pub keys: Vec<Key>,
    pub(super) bots: Mutex<BotActivity>,
    /// Where the host has workers, and they are not at work.
    pub(super) thinkers: Mutex<Option<Thinkers>>,
    platform: Arc<dyn TablePlatform>,
    storage: Arc<dyn Storage>,
    /// What it is kept under; `None` once it is closed.
    name: Mutex<Option<String>>,
    table: Mutex<Table>,
    summary: Mutex<TableSummary>,
    /// One for each key that has been used since the server started.
    visits: Mutex<Vec<PageVisit>>,
}

struct PageVisit {
    key: Key,
    at: Duration,
    has_left: bool,
}

#[derive(Clone, PartialEq)]
pub struct TableSummary {
    pub version: u64,
    unseen: Unseen,
    pub awaits_bot: bool,
    /// When the running clock runs out.
    pub flag_falls: Option<Duration>,
    /// `None` for a bot's seat.
    seat_keys: Vec<Option<Key>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum BotActivity {
    Idle {
        since: Duration,
    },
    Thinking,
    /// It has its answer, and waits so that the eye can follow.
    Pausing,
}

/// A table in hand. Letting go of it keeps any change, and then tells the waiting pages.
pub struct TableGuard<'a> {
    table: MutexGuard<'a, Table>,
    room: &'a Room,
}

impl Room {
    pub(super) fn new(table: Table, platform: Arc<dyn TablePlatform>, storage: Arc<dyn Storage>, name: String) -> Self {
        Self {
            keys: table.keys(),
            bots: Mutex::new(BotActivity::Idle { since: platform.now() }),
            thinkers: Mutex::default(),
            platform,
            storage,
            name: Mutex::new(Some(name)),
            summary: Mutex::new(TableSummary::of(&table)),
            table: Mutex::new(table),
            visits: Mutex::default(),
        }
    }

    pub fn table(&self) -> TableGuard<'_> {
        let mut table = lock(&self.table);
        table.check_clock();
        TableGuard { table, room: self }
    }

    pub fn summary(&self) -> TableSummary {
        lock(&self.summary).clone()
    }

    /// Gives the table as it was.
    pub(super) fn close(&self) -> io::Result<KeptTable> {
        let mut table = self.table();
        lock(&self.name).iter().try_for_each(|name| self.storage.remove(name))?;
        *lock(&self.name) = None;
        let kept = table.to_keep();
        table.close();
        Ok(kept)
    }

    pub fn has_been_visited_by(&self, key: &Key) -> bool {
        lock(&self.visits).iter().any(|visit| visit.key == *key)
    }

    /// Notes that a key's page is watching, or has just been left.
    pub fn note_visit(&self, key: &Key, has_left: bool) {
        let before = self.connected_seats();
        let mut visits = lock(&self.visits);
        visits.retain(|visit| visit.key != *key);
        visits.push(PageVisit { key: key.clone(), at: self.platform.now(), has_left });
        drop(visits);
        if self.connected_seats() != before {
            self.platform.announce_change();
        }
    }

    /// Whether each seat has a bot, or somebody whose page is open.
    pub fn connected_seats(&self) -> Vec<bool> {
        let (seat_keys, now) = (self.summary().seat_keys, self.platform.now());
        let visits = lock(&self.visits);
        let is_connected = |key: &Key| {
            visits.iter().any(|visit| visit.key == *key && !visit.has_left && now < visit.at + LONGEST_SILENCE)
        };
        seat_keys.iter().map(|key| key.as_ref().is_none_or(is_connected)).collect()
    }

    pub(super) fn last_visit(&self) -> Option<Duration> {
        lock(&self.visits).last().map(|visit| visit.at)
    }
}

impl TableGuard<'_> {
    /// The game goes on even if this fails, and everybody at it is told.
    pub(super) fn keep(&mut self) {
        let Some(name) = lock(&self.room.name).clone() else { return };
        let kept = self.room.storage.keep(&name, &self.table.to_keep());
        if kept.is_err() != self.table.storage_trouble.is_some() {
            self.table.touch();
        }
        self.table.storage_trouble = kept.err().map(|error| error.to_string());
    }
}

impl TableSummary {
    pub fn version_for(&self, key: &Key) -> u64 {
        self.unseen.version_for(key, self.version)
    }

    fn of(table: &Table) -> Self {
        Self {
            version: table.version,
            unseen: table.unseen.clone(),
            awaits_bot: table.awaits_bot(),
            flag_falls: table.flag_falls(),
            seat_keys: table.seats.iter().map(|seat| seat.key().cloned()).collect(),
        }
    }
}

impl Deref for TableGuard<'_> {
    type Target = Table;

    fn deref(&self) -> &Table {
        &self.table
    }
}

impl DerefMut for TableGuard<'_> {
    fn deref_mut(&mut self) -> &mut Table {
        &mut self.table
    }
}

impl Drop for TableGuard<'_> {
    fn drop(&mut self) {
        if TableSummary::of(&self.table) != self.room.summary() {
            self.keep();
            *lock(&self.room.summary) = TableSummary::of(&self.table);
            self.room.platform.announce_change();
        }
    }
}
