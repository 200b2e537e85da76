//! Finds and reads the files of a game: shipped or the user's own, with house rules and presets.

mod catalog;
mod files;
mod gather;
mod lines;
mod location;
mod preset;
mod templates;
mod text;
mod workspace;

pub use catalog::{HouseRule, ShippedGame, shipped_files};
pub use files::{EntryKind, FileError, FileSource, FolderEntry, has_extension};
pub use lines::{LineError, Lines};
pub use location::{is_test_or_template, typed_form};
pub use templates::Template;
pub use text::{DecodeError, decode, decode_file, decode_foreign};
pub use workspace::Workspace;

use crate::Recipe;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// A game as a person names it. Fields may be added, so build one from [`GameChoice::named`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GameChoice {
    /// A shipped game's name, a `.rules` file or a `.toml` preset. A house rule's file stands for its game with it.
    pub game: String,
    /// House rules, by name or file, and packs of them, by folder or preset. Like the other lists, they follow a preset's own.
    pub with: Vec<String>,
    /// Rules or moves to drop.
    pub without: Vec<String>,
    pub options: BTreeMap<String, String>,
    /// Decisions to make before the game is handed over.
    pub opening: Vec<String>,
}

impl GameChoice {
    /// The game with nothing changed.
    pub fn named(game: impl Into<String>) -> Self {
        Self { game: game.into(), ..Self::default() }
    }
}

/// What a choice comes to, once its preset and files are read.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub recipe: Recipe,
    /// Where each of the recipe's files is on disk; `None` for one from inside the program.
    pub paths: Vec<Option<PathBuf>>,
    /// The preset that was read, if any.
    pub preset: Option<PathBuf>,
    /// The preset's opening, then the choice's.
    pub opening: Vec<String>,
    /// The preset's seed.
    pub seed: Option<u64>,
    /// The folder that is named like the game's file.
    game_folder: Option<location::Location>,
}

impl From<Recipe> for Sources {
    /// Rules that are kept in no file.
    fn from(recipe: Recipe) -> Self {
        Self { paths: vec![None; recipe.files.len()], recipe, ..Self::default() }
    }
}
