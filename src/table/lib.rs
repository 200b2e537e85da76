//! The table and the workshop that a browser shows, and their page. There is no HTTP here, and no thread, clock or
//! randomness: a host lends those as a [`TablePlatform`], and passes each request to an [`ApiCall`].
//!
//! Each module imports only from those before it:
//! `platform`, `storage`, `locking`, `denial`, `key`, `folder`, `drafts`, `project`, `saved_rules`,
//! `parcel`, `state`, `scene`, `workers`, `lobby`, `workshop`, `requests`.

mod denial;
mod drafts;
mod folder;
mod key;
mod lobby;
mod locking;
mod parcel;
mod platform;
mod project;
mod requests;
mod saved_rules;
mod scene;
mod state;
mod storage;
mod workers;
mod workshop;

pub use denial::{Denial, Reply};
pub use folder::ServedFolder;
pub use lobby::{Lobby, LobbySettings};
pub use locking::lock;
pub use parcel::Parcel;
pub use platform::{Job, TablePlatform, Task, Workers};
pub use requests::{ApiCall, Wait};
pub use storage::{NoStorage, Storage};
pub use workers::Worker;

/// The page's files.
#[derive(rust_embed::Embed)]
#[folder = "page"]
pub struct PageFiles;
