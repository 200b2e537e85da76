//! The served folder: the only files that the tables read or write.

use super::denial::{Denial, Reply};
use super::locking::lock;
use game::load::{EntryKind, FileError, FileSource, ShippedGame, Workspace, has_extension};
use game::{Game, Recipe};
use model::ordering::Arrange;
use model::source::{Attachment, Diagnostics, clean};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

const EXTENSIONS: [&str; 2] = ["rules", "snapshot"];
const DEEPEST_LISTED: usize = 2;
const MOST_FILES_LISTED: usize = 5000;

pub struct ServedFolder {
    files: Arc<dyn FileSource>,
    /// With its links resolved.
    root: PathBuf,
    /// Makes comparing a file and replacing it one step, between two pages.
    writing: Mutex<()>,
    /// One game is described, opened and checked in turn, and compiling it is most of each.
    last_compiled: Mutex<Option<Game>>,
}

/// A file's text, and a stamp that changes whenever the text does.
pub struct StampedText {
    pub text: String,
    pub stamp: String,
}

impl ServedFolder {
    /// `None` if there is no such folder.
    pub fn new(files: Arc<dyn FileSource>, path: &Path) -> Option<Self> {
        let root = files.real_path(path).filter(|root| files.has_folder(root))?;
        Some(Self { files, root, writing: Mutex::default(), last_compiled: Mutex::default() })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Reads games from this folder and no other, with some texts in place of files.
    pub fn workspace(&self, overrides: BTreeMap<String, String>) -> Workspace {
        Workspace { folder: self.root.clone(), overrides, is_confined: true, ..Workspace::new(self.files.clone()) }
    }

    pub(super) fn compile(&self, recipe: Recipe) -> Result<Game, Diagnostics> {
        let kept = lock(&self.last_compiled).clone().filter(|game| *game.recipe() == recipe);
        let game = kept.map_or_else(|| Game::compile(recipe), Ok)?;
        *lock(&self.last_compiled) = Some(game.clone());
        Ok(game)
    }

    pub(super) fn shipped_games(&self) -> Vec<ShippedGame> {
        self.workspace(BTreeMap::new()).shipped_games()
    }

    pub(super) fn has(&self, path: &Path) -> bool {
        self.files.has(&self.root.join(path))
    }

    /// `None` where there is no such file.
    pub(super) fn read(&self, path: &Path) -> Reply<Option<StampedText>> {
        let path = self.resolve(path)?;
        let text =
            self.files.has(&path).then(|| self.files.read_game_file(&path)).transpose().map_err(Denial::input)?;
        Ok(text.map(|text| StampedText { stamp: stamp(&text), text }))
    }

    /// Writes a file, provided that it still has the `expected` stamp, or with none that it does not exist.
    /// Returns its new stamp.
    pub(super) fn write(&self, path: &Path, text: &str, expected: Option<&str>) -> Reply<String> {
        let _alone = lock(&self.writing);
        self.check_unchanged(path, expected)?;
        let path = self.resolve(path)?;
        let no_folder = |_| Denial::input(format!("The folder for {} cannot be made.", self.name_of(&path)));
        self.files.make_folder(path.parent().unwrap_or(&self.root)).map_err(no_folder)?;
        // Without the mark, Excel takes UTF-8 for an older encoding.
        let needs_mark = Attachment::named(&path.to_string_lossy()) == Some(Attachment::Sheet) && !text.is_ascii();
        let marked = needs_mark.then(|| format!("\u{feff}{}", clean(text)));
        self.files.write_text(&path, marked.as_deref().unwrap_or(text)).map_err(Denial::input)?;
        Ok(stamp(&clean(text)))
    }

    /// Removes a file, provided that it still has the `expected` stamp.
    pub(super) fn remove(&self, path: &Path, expected: &str) -> Reply<()> {
        let _alone = lock(&self.writing);
        self.check_unchanged(path, Some(expected))?;
        let failure = |error| Denial::input(FileError::new("remove", path, error));
        self.files.remove(&self.root.join(path)).map_err(failure)
    }

    fn check_unchanged(&self, path: &Path, expected: Option<&str>) -> Reply<()> {
        if self.read(path)?.is_none_or(|found| Some(found.stamp.as_str()) == expected) {
            return Ok(());
        }
        let change =
            if expected.is_some() { "has changed on disk since you began to edit it" } else { "is on disk already" };
        Err(Denial::conflict(format!("{} {change}, and was left as it is.", self.name_of(path))))
    }

    /// The rule files in the folder and those just below it, as paths from the folder.
    pub(super) fn rule_files(&self) -> Vec<String> {
        let workspace = self.workspace(BTreeMap::new());
        let near = workspace.files_under(Path::new("")).take(MOST_FILES_LISTED);
        let mut found: Vec<String> = near
            .take_while(|path| path.components().count() <= DEEPEST_LISTED)
            .filter(|path| has_extension(path, "rules") && self.resolve(path).is_ok())
            .map(|path| self.name_of(&path))
            .collect();
        found.arrange();
        found
    }

    pub fn name_of(&self, path: &Path) -> String {
        path.strip_prefix(&self.root).unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    /// Where a path really leads, if that is a rule file, a snapshot or an attachment inside the folder. It need not exist yet.
    pub(super) fn resolve(&self, path: &Path) -> Reply<PathBuf> {
        let is_allowed = |real: &PathBuf| {
            real.starts_with(&self.root)
                && (EXTENSIONS.iter().any(|extension| has_extension(real, extension))
                    || Attachment::named(&real.to_string_lossy()).is_some())
                && self.files.kind(real).is_none_or(|kind| kind == EntryKind::File)
        };
        let denial =
            || Denial::forbidden(format!("{} is not a rule file inside the served folder.", self.name_of(path)));
        self.files.real_path(&self.root.join(path)).filter(is_allowed).ok_or_else(denial)
    }
}

pub fn stamp(text: &str) -> String {
    Sha256::digest(text)[..12].iter().map(|byte| format!("{byte:02x}")).collect()
}
