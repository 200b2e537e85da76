//! The open tables, the keys that lead to them, and the bounds on the work that they may cause.

mod bots;
mod room;

pub use room::{Room, TableGuard};

use super::denial::{Denial, Reply};
use super::drafts::DraftShelf;
use super::folder::ServedFolder;
use super::key::Key;
use super::locking::lock;
use super::platform::TablePlatform;
use super::project::ChosenRules;
use super::state::Table;
use super::storage::Storage;
use game::load::{GameChoice, has_extension};
use model::ordering::Arrange;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

const OWNER_KEY: &str = "owner.json";
const MOST_TABLES: usize = 32;
/// Hints, test runs and simulations.
const MOST_LONG_JOBS: usize = 2;

pub struct LobbySettings {
    pub folder: ServedFolder,
    pub storage: Arc<dyn Storage>,
    /// The game whose set-up opens on arrival.
    pub featured: Option<GameChoice>,
    /// Fixes chance and the bots in every new game.
    pub seed: Option<u64>,
}

pub struct Lobby {
    pub(super) platform: Arc<dyn TablePlatform>,
    pub(super) folder: ServedFolder,
    pub(super) drafts: DraftShelf,
    pub(super) featured: Option<GameChoice>,
    pub(super) owner: Key,
    storage: Arc<dyn Storage>,
    seed: Option<u64>,
    /// The number of the table that was opened last.
    last_number: AtomicUsize,
    long_jobs: AtomicUsize,
    rooms: Mutex<Vec<Arc<Room>>>,
}

/// The holder of a key to a table.
#[derive(Clone)]
pub struct Visitor {
    pub lobby: Arc<Lobby>,
    pub room: Arc<Room>,
    pub key: Key,
}

/// Leave to do something slow, which lasts while it is kept.
pub struct LongJob<'a>(&'a AtomicUsize);

impl Lobby {
    pub fn new(platform: Arc<dyn TablePlatform>, settings: LobbySettings) -> io::Result<Arc<Self>> {
        let LobbySettings { folder, storage, featured, seed } = settings;
        let owner = match storage.recall(OWNER_KEY) {
            Ok(Some(kept)) => kept,
            _ => Key::new(&*platform)?,
        };
        // If this fails, so does keeping each table, which is where the owner is told.
        let _ = storage.keep(OWNER_KEY, &owner);
        let last_number = table_numbers(&*storage).last().copied().unwrap_or(0).into();
        let drafts = DraftShelf::new(storage.clone());
        let (long_jobs, rooms) = Default::default();
        Ok(Arc::new(Self { platform, folder, drafts, featured, owner, storage, seed, last_number, long_jobs, rooms }))
    }

    /// Opens the tables and drafts that were kept, and says what is wrong with each that cannot be. Those stay in the storage.
    pub fn restore(&self) -> Vec<String> {
        let mut problems = self.drafts.restore();
        for name in table_numbers(&*self.storage).into_iter().map(table_name) {
            let kept = self.storage.recall(&name).map_err(|error| error.to_string());
            match kept.and_then(|kept| Table::restored(self.platform.clone(), kept.ok_or("it is gone")?)) {
                Ok(table) => lock(&self.rooms).push(self.room_for(table, name)),
                Err(cause) => problems.push(format!("{name} cannot be opened, and is left as it is: {cause}")),
            }
        }
        problems
    }

    /// The game named on the command line keeps its opening, and is the only preset that is read.
    pub(super) fn allow(&self, chosen: ChosenRules) -> Reply<GameChoice> {
        let featured = self.featured.as_ref().filter(|featured| featured.game == chosen.game);
        if featured.is_none() && has_extension(&chosen.game, "toml") {
            return Err(Denial::forbidden("A preset is read only if `houserules serve` is given it."));
        }
        let opening = featured.map_or(chosen.opening.clone(), |featured| featured.opening.clone());
        Ok(GameChoice { opening, ..chosen.into() })
    }

    /// Its holder may start games, and read and write rule files.
    pub fn owner_key(&self) -> String {
        self.owner.to_string()
    }

    pub(super) fn new_key(&self) -> io::Result<Key> {
        Key::new(&*self.platform)
    }

    pub(super) fn new_seed(&self) -> io::Result<u64> {
        self.seed.map_or_else(|| self.platform.random(), Ok)
    }

    /// Adds a table. When the lobby is full, the finished game that was looked at longest ago makes room.
    pub(super) fn add(&self, table: Table) -> Reply<()> {
        let room = self.room_for(table, table_name(self.last_number.fetch_add(1, Ordering::SeqCst) + 1));
        let mut rooms = lock(&self.rooms);
        let mut evicted = None;
        if rooms.len() >= MOST_TABLES {
            let finished = (0..rooms.len()).filter(|&index| rooms[index].summary().is_over);
            let oldest = finished.min_by_key(|&index| rooms[index].last_visit());
            let full =
                || Denial::busy(format!("{MOST_TABLES} games are open, which is the limit. Close one in the gallery."));
            evicted = Some(rooms.remove(oldest.ok_or_else(full)?));
        }
        rooms.push(room.clone());
        drop(rooms);
        room.table().keep();
        // A finished game that stays in the storage only comes back at the next start.
        let _ = evicted.map(|room| room.close());
        Ok(())
    }

    fn room_for(&self, table: Table, name: String) -> Arc<Room> {
        Arc::new(Room::new(table, self.platform.clone(), self.storage.clone(), name))
    }

    pub(super) fn remove(&self, room: &Arc<Room>) -> Reply<()> {
        room.close().map_err(|error| Denial::input(format!("The game cannot be removed from the disk: {error}.")))?;
        lock(&self.rooms).retain(|other| !Arc::ptr_eq(other, room));
        self.platform.announce_change();
        Ok(())
    }

    pub(super) fn rooms(&self) -> Vec<Arc<Room>> {
        lock(&self.rooms).clone()
    }

    pub(super) fn admit(self: &Arc<Self>, text: &str) -> Option<Visitor> {
        lock(&self.rooms).iter().find_map(|room| {
            let key = room.keys.iter().find(|key| key.is(text))?.clone();
            Some(Visitor { lobby: self.clone(), room: room.clone(), key })
        })
    }

    pub(super) fn long_job(&self) -> Reply<LongJob<'_>> {
        let running = self.long_jobs.fetch_add(1, Ordering::SeqCst);
        let job = LongJob(&self.long_jobs);
        let busy = || Denial::busy("The server is busy with other hints, tests or simulations. Try again shortly.");
        (running < MOST_LONG_JOBS).then_some(job).ok_or_else(busy)
    }
}

impl Drop for LongJob<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::SeqCst);
    }
}

impl Visitor {
    pub fn table(&self) -> TableGuard<'_> {
        self.room.table()
    }
}

fn table_name(number: usize) -> String {
    format!("table-{number}.json")
}

/// Oldest first.
fn table_numbers(storage: &dyn Storage) -> Vec<usize> {
    let number = |name: &String| name.strip_prefix("table-")?.strip_suffix(".json")?.parse::<u32>().ok();
    let mut numbers: Vec<usize> = storage.names().iter().filter_map(number).map(|number| number as usize).collect();
    numbers.arrange();
    numbers
}
