//! The open tables, the keys that lead to them, and the bounds on the work that they may cause.

mod bots;
mod clocks;
mod room;

pub use room::{Room, TableGuard};

use super::denial::{Denial, Reply};
use super::drafts::Drafts;
use super::folder::ServedFolder;
use super::key::Key;
use super::locking::lock;
use super::platform::TablePlatform;
use super::project::{ChosenRules, Project, TextsByName};
use super::state::{KeptTable, Table};
use super::storage::Storage;
use game::Game;
use game::load::{GameChoice, has_extension};
use model::ordering::Arrange;
use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

const OWNER_KEY: &str = "owner.json";
const MOST_TABLES: usize = 32;
/// How many closed tables can be opened again, until the server stops.
const MOST_CLOSED: usize = 32;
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
    pub(super) drafts: Drafts,
    pub(super) featured: Option<GameChoice>,
    pub(super) owner: Key,
    /// Why the owner's key that was kept cannot be read.
    owner_trouble: Option<String>,
    storage: Arc<dyn Storage>,
    seed: Option<u64>,
    /// The number of the table that was opened last.
    last_number: AtomicUsize,
    long_jobs: AtomicUsize,
    background_jobs: AtomicUsize,
    is_keeping_clocks: AtomicBool,
    rooms: Mutex<Vec<Arc<Room>>>,
    /// Oldest first.
    closed: Mutex<Vec<KeptTable>>,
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
        let kept: io::Result<Option<Key>> = storage.recall(OWNER_KEY);
        let owner_trouble = kept.as_ref().err().map(|cause| {
            format!(
                "{OWNER_KEY} cannot be read, and is left as it is: {cause}. \
                 Until it is mended or removed, the owner's link is new at each start"
            )
        });
        let owner = kept.ok().flatten().map_or_else(|| Key::new(&*platform), Ok)?;
        if owner_trouble.is_none() {
            // If this fails, so does keeping each table, which is where the owner is told.
            let _ = storage.keep(OWNER_KEY, &owner);
        }
        Ok(Arc::new(Self {
            last_number: table_numbers(&*storage).last().copied().unwrap_or(0).into(),
            drafts: Drafts::new(storage.clone()),
            platform,
            folder,
            featured,
            owner,
            owner_trouble,
            storage,
            seed,
            long_jobs: AtomicUsize::default(),
            background_jobs: AtomicUsize::default(),
            is_keeping_clocks: AtomicBool::default(),
            rooms: Mutex::default(),
            closed: Mutex::default(),
        }))
    }

    /// Opens the tables and drafts that were kept, and says what is wrong with each that cannot be. Those stay in the storage.
    pub fn restore(&self) -> Vec<String> {
        let mut problems: Vec<String> = self.owner_trouble.iter().cloned().chain(self.drafts.restore()).collect();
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

    /// The drafts that the workshop would show for a choice of rules.
    pub(super) fn drafts_of(&self, choice: &GameChoice) -> TextsByName {
        if self.drafts.is_empty() {
            return TextsByName::new();
        }
        let (recipe, project) = Project::survey(&self.folder, choice.clone());
        let draft_of = |name: &str| self.drafts.get(&self.folder.name_of(&project.home(name)));
        project
            .files(&recipe)
            .into_iter()
            .filter_map(|file| Some((file.name.clone(), draft_of(&file.name)?.text)))
            .collect()
    }

    pub(super) fn load(&self, chosen: ChosenRules, with_drafts: bool) -> Reply<(Game, Project)> {
        let choice = self.allow(chosen)?;
        let drafts = if with_drafts { self.drafts_of(&choice) } else { TextsByName::new() };
        Ok(Project::load(&self.folder, choice, drafts)?)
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

    pub(super) fn add(&self, table: Table) -> Reply<()> {
        let mut rooms = lock(&self.rooms);
        if rooms.len() >= MOST_TABLES {
            return Err(Denial::busy(format!(
                "{MOST_TABLES} games are open, which is the limit. Close one in the gallery."
            )));
        }
        let room = self.room_for(table, table_name(self.last_number.fetch_add(1, Ordering::SeqCst) + 1));
        rooms.push(room.clone());
        drop(rooms);
        room.table().keep();
        Ok(())
    }

    fn room_for(&self, table: Table, name: String) -> Arc<Room> {
        Arc::new(Room::new(table, self.platform.clone(), self.storage.clone(), name))
    }

    pub(super) fn remove(&self, room: &Arc<Room>) -> Reply<()> {
        let kept = room
            .close()
            .map_err(|error| Denial::input(format!("The game cannot be removed from the disk: {error}.")))?;
        let mut closed = lock(&self.closed);
        closed.push(kept);
        if closed.len() > MOST_CLOSED {
            closed.remove(0);
        }
        drop(closed);
        lock(&self.rooms).retain(|other| !Arc::ptr_eq(other, room));
        self.platform.announce_change();
        Ok(())
    }

    /// Opens a table that was closed, with its old links.
    pub(super) fn reopen(&self, host: &str) -> Reply<()> {
        let mut closed = lock(&self.closed);
        let place = closed.iter().rposition(|kept| kept.host.is(host)).ok_or_else(Denial::no_such_table)?;
        self.add(Table::restored(self.platform.clone(), closed[place].clone()).map_err(Denial::input)?)?;
        closed.retain(|kept| !kept.host.is(host));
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
        LongJob::among(&self.long_jobs)
    }

    /// One that nobody has asked for is counted apart, so that it keeps nobody waiting.
    pub(super) fn background_job(&self) -> Reply<LongJob<'_>> {
        LongJob::among(&self.background_jobs)
    }
}

impl<'a> LongJob<'a> {
    fn among(jobs: &'a AtomicUsize) -> Reply<Self> {
        let running = jobs.fetch_add(1, Ordering::SeqCst);
        let job = Self(jobs);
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
