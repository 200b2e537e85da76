//! Finds and reads the files of a game: shipped or the user's own, with house rules and presets.
//!
//! ```no_run
//! use houserules::load::{self, GameChoice};
//!
//! let choice = GameChoice { without: vec!["forced_capture".into()], ..GameChoice::named("checkers") };
//! assert_eq!(load::game(&choice)?.info().title, "Checkers");
//! # Ok::<(), houserules::Diagnostics>(())
//! ```

pub use game::load::{GameChoice, HouseRule, ShippedGame, Sources, shipped_files};

use super::disk;
use game::load::Workspace;
use game::{Game, Recipe};
use model::source::Diagnostics;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Where and how files are read. The default reads from the current folder.
#[derive(Clone, Debug, Default)]
pub struct Loader {
    /// Relative paths start here, and a `games` folder here goes before the games inside the program.
    pub folder: PathBuf,
    /// Texts to read in place of files, by the name that messages give the file or by its path.
    /// The file need not exist.
    pub overrides: BTreeMap<String, String>,
    /// Refuses any file that lies outside the folder, or is a link to another kind of file.
    pub is_confined: bool,
}

impl Loader {
    /// A loader that reads nothing from outside a folder.
    pub fn confined_to(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), is_confined: true, ..Self::default() }
    }

    pub(crate) fn workspace(&self) -> Workspace {
        let Self { folder, overrides, is_confined } = self.clone();
        Workspace { folder, overrides, is_confined, ..disk::workspace() }
    }

    /// Reads a choice's preset and files.
    pub fn sources(&self, choice: &GameChoice) -> Result<Sources, Diagnostics> {
        self.workspace().sources(choice)
    }
}

/// Reads a choice's preset and files, from the current folder.
pub fn sources(choice: &GameChoice) -> Result<Sources, Diagnostics> {
    Loader::default().sources(choice)
}

/// Everything that fixes the chosen game's rules.
pub fn recipe(choice: &GameChoice) -> Result<Recipe, Diagnostics> {
    Ok(sources(choice)?.recipe)
}

/// Reads and compiles the chosen game.
pub fn game(choice: &GameChoice) -> Result<Game, Diagnostics> {
    Game::compile(recipe(choice)?)
}

/// The games inside the program and in a `games` folder in the current folder, by name.
pub fn shipped_games() -> Vec<ShippedGame> {
    disk::workspace().shipped_games()
}
