//! The files that a game is made from, and where each is kept, so that they can be read again, edited and saved.

use super::folder::ServedFolder;
use game::load::{self, GameChoice, Sources, typed_form};
use game::record::{Match, Opening};
use game::{Fault, Game, Position, Recipe};
use lab::judge::BLANK_PICKS_FILE;
use model::ordering::IntoTree;
use model::source::{Attachment, Diagnostics, SourceFile, clean};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// Texts from the editor, by file name.
pub type TextsByName = BTreeMap<String, String>;

const SHIPPED_FOLDER: &str = "games";

static SHIPPED_FILES: LazyLock<Vec<SourceFile>> = LazyLock::new(load::shipped_files);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Project {
    /// `None` for a game from a save whose files cannot be traced, and which has only its own copy of the rules.
    pub choice: Option<ChosenRules>,
    /// As typed after `--opening`.
    pub opening: Option<String>,
    /// The paths from the served folder of the files that are on disk, by name.
    pub homes: BTreeMap<String, PathBuf>,
    /// New files that have been saved, and join the game the next time that it loads.
    added: Vec<String>,
}

/// A [`GameChoice`], as pages send it and as it is kept.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct ChosenRules {
    pub game: String,
    #[serde(default)]
    pub with: Vec<String>,
    #[serde(default)]
    pub without: Vec<String>,
    #[serde(default)]
    pub options: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub opening: Vec<String>,
}

impl From<GameChoice> for ChosenRules {
    fn from(GameChoice { game, with, without, options, opening }: GameChoice) -> Self {
        Self { game, with, without, options, opening }
    }
}

impl From<ChosenRules> for GameChoice {
    fn from(ChosenRules { game, with, without, options, opening }: ChosenRules) -> Self {
        Self { game, with, without, options, opening }
    }
}

impl Project {
    /// Reads and compiles a choice of rules, with drafts in place of files.
    pub fn load(folder: &ServedFolder, choice: GameChoice, drafts: TextsByName) -> Result<(Game, Self), Diagnostics> {
        let (recipe, project) = Self::gather(folder, choice, drafts)?;
        Ok((folder.compile(recipe)?, project))
    }

    pub fn gather(
        folder: &ServedFolder,
        choice: GameChoice,
        drafts: TextsByName,
    ) -> Result<(Recipe, Self), Diagnostics> {
        let Sources { recipe, paths, opening, .. } = folder.workspace(drafts).sources(&choice)?;
        let homes = homes_by_name(folder, &recipe, paths);
        let opening = (!opening.is_empty()).then(|| opening.join("; "));
        Ok((recipe, Self { choice: Some(choice.into()), opening, homes, added: Vec::new() }))
    }

    /// The files of a choice of rules, as far as they can be found, whether or not they load.
    pub fn survey(folder: &ServedFolder, choice: GameChoice) -> (Recipe, Self) {
        let (recipe, homes) = match folder.workspace(TextsByName::new()).sources(&choice) {
            Ok(Sources { recipe, paths, .. }) => {
                let homes = homes_by_name(folder, &recipe, paths);
                (recipe, homes)
            }
            Err(Diagnostics { mut files, .. }) => {
                files.retain(|file| load::has_extension(&file.name, "rules") || file.is_attachment());
                // Those that were named after the one at fault have not been read.
                for name in std::iter::once(&choice.game).chain(&choice.with) {
                    let unread = folder.read(name.as_ref()).ok().flatten();
                    let unread = unread.filter(|_| files.iter().all(|file| file.name != *name));
                    files.extend(unread.map(|read| SourceFile { name: name.clone(), text: read.text }));
                }
                let home_of = |file: &SourceFile| {
                    let places = [PathBuf::from(&file.name), shipped_path(&file.name)];
                    let holds_it =
                        |path: &PathBuf| folder.read(path).ok().flatten().is_some_and(|read| read.text == file.text);
                    Some((file.name.clone(), places.into_iter().find(holds_it)?))
                };
                let homes = files.iter().filter_map(home_of).into_tree();
                (Recipe { files, ..Recipe::default() }, homes)
            }
        };
        (recipe, Self { choice: Some(choice.into()), homes, ..Self::default() })
    }

    /// The files in play that are for editing, then those that are yet to join them, which have no text in play.
    pub fn files(&self, in_play: &Recipe) -> Vec<SourceFile> {
        let waiting = self.newcomers(in_play, &TextsByName::new()).into_iter();
        let playing = in_play
            .files
            .iter()
            .filter(|file| file.name != "prelude.rules" && file.name != BLANK_PICKS_FILE && !file.is_picture())
            .cloned();
        playing.chain(waiting.map(|name| SourceFile { name, text: String::new() })).collect()
    }

    /// The new files, saved or drafted, that are not in play yet.
    fn newcomers(&self, in_play: &Recipe, drafts: &TextsByName) -> Vec<String> {
        let drafted = drafts.keys().filter(|name| !self.added.contains(name));
        let names = self.added.iter().chain(drafted).filter(|name| Attachment::named(name).is_none());
        names.filter(|name| in_play.files.iter().all(|file| file.name != **name)).cloned().collect()
    }

    pub fn note_saved(&mut self, in_play: &Recipe, name: String, home: PathBuf) {
        if self.files(in_play).iter().all(|file| file.name != name) {
            self.added.push(name.clone());
        }
        self.homes.insert(name, home);
    }

    /// It says whether the file was one of this project's.
    pub fn note_deleted(&mut self, home: &Path) -> bool {
        let count = self.homes.len();
        self.homes.retain(|_, other| other != home);
        self.added.retain(|name| self.homes.contains_key(name));
        self.homes.len() < count
    }

    /// The game as its files and the drafts now have it. A new file is stacked on top, as a house rule.
    pub fn reload(
        &self,
        folder: &ServedFolder,
        in_play: &Recipe,
        drafts: &TextsByName,
    ) -> Result<(Game, Self), Diagnostics> {
        match self.edited_choice(in_play, drafts) {
            Some(choice) => Self::load(folder, choice, self.texts(folder, in_play, drafts)),
            None => Ok((folder.compile(self.edited_copy(folder, in_play, drafts))?, self.clone())),
        }
    }

    /// The files that [`Self::reload`] reads, whatever is wrong with them.
    pub fn sources_so_far(&self, folder: &ServedFolder, in_play: &Recipe, drafts: &TextsByName) -> Sources {
        match self.edited_choice(in_play, drafts) {
            Some(choice) => folder.workspace(self.texts(folder, in_play, drafts)).sources_so_far(&choice),
            None => self.edited_copy(folder, in_play, drafts).into(),
        }
    }

    fn edited_choice(&self, in_play: &Recipe, drafts: &TextsByName) -> Option<GameChoice> {
        let mut choice = self.choice.clone()?;
        choice.with.extend(self.newcomers(in_play, drafts));
        Some(choice.into())
    }

    /// For a game that has only its own copy of the rules.
    fn edited_copy(&self, folder: &ServedFolder, in_play: &Recipe, drafts: &TextsByName) -> Recipe {
        let (texts, mut recipe) = (self.texts(folder, in_play, drafts), in_play.clone());
        let new_names = self.newcomers(in_play, drafts);
        recipe.files.retain(|file| file.name != BLANK_PICKS_FILE);
        recipe.files.extend(new_names.into_iter().map(|name| SourceFile { name, text: String::new() }));
        for file in &mut recipe.files {
            let on_disk = || folder.read(&self.home(&file.name)).ok()?.map(|read| read.text);
            file.text = texts.get(&file.name).map(|text| clean(text)).or_else(on_disk).unwrap_or_default();
        }
        recipe
    }

    /// A new game: from a position, or else with the opening played.
    pub fn start(&self, game: &Game, seed: u64, from: Option<Position>) -> Result<Match, Fault> {
        let opening = self.opening.as_ref().filter(|_| from.is_none());
        let mut played = Match::new(game.clone(), seed, from)?;
        opening.into_iter().try_for_each(|opening| Opening(opening.clone()).play(&mut played))?;
        Ok(played)
    }

    /// The drafts, and the files in play that are stored nowhere.
    pub fn texts(&self, folder: &ServedFolder, in_play: &Recipe, drafts: &TextsByName) -> TextsByName {
        let is_stored = |name: &str| folder.has(&self.home(name));
        let unstored =
            in_play.files.iter().filter(|file| !is_stored(&file.name) && self.shipped_text(&file.name).is_none());
        unstored.map(|file| (file.name.clone(), file.text.clone())).chain(drafts.clone()).into_tree()
    }

    /// Follows a file on disk to its new name. It says whether the file was one of this project's.
    pub fn rename(&mut self, old: &str, new: &str) -> bool {
        if self.homes.get(old).is_none_or(|home| home != Path::new(old)) {
            return false;
        }
        self.homes.remove(old);
        self.homes.insert(new.to_owned(), new.into());
        let is_old = |name: &&mut String| *name == old || typed_form(name) + ".rules" == typed_form(old);
        let chosen =
            self.choice.iter_mut().flat_map(|choice| std::iter::once(&mut choice.game).chain(&mut choice.with));
        chosen.chain(&mut self.added).filter(is_old).for_each(|name| new.clone_into(name));
        true
    }

    /// Whether a file was added to the game as a house rule, so that it can be taken off again.
    pub fn is_house_rule(&self, name: &str) -> bool {
        let chosen = self.choice.iter().flat_map(|choice| choice.with.iter().chain(&self.added));
        chosen.into_iter().any(|chosen| is_name_for(chosen, name))
    }

    /// Takes a house rule off, with the options that only it had.
    pub fn take_off(&mut self, in_play: &Recipe, name: &str) {
        let mut rest = in_play.clone();
        rest.files.retain(|file| file.name != name);
        self.added.retain(|added| added != name);
        if let Some(choice) = &mut self.choice {
            choice.with.retain(|chosen| !is_name_for(chosen, name));
            let options = rest.less_stray_options().options;
            choice.options.retain(|option, _| options.contains_key(option));
        }
    }

    /// The text inside the program, of a file that was read from there.
    pub fn shipped_text(&self, name: &str) -> Option<&'static str> {
        let is_shipped = self.choice.is_some() && !self.homes.contains_key(name);
        shipped_text_at(&shipped_path(name)).filter(|_| is_shipped)
    }

    /// Where a file is saved. A shipped one goes under `games`, where every command looks before it looks inside itself.
    pub fn home(&self, name: &str) -> PathBuf {
        let elsewhere = || if self.shipped_text(name).is_some() { shipped_path(name) } else { name.into() };
        self.homes.get(name).cloned().unwrap_or_else(elsewhere)
    }
}

/// Every file inside the program, with the path from the served folder that it would be saved to.
pub fn shipped_texts() -> impl Iterator<Item = (String, &'static str)> {
    SHIPPED_FILES.iter().map(|file| (format!("{SHIPPED_FOLDER}/{}", file.name), file.text.as_str()))
}

/// Where a shipped file is saved, from the served folder.
pub fn shipped_path(name: &str) -> PathBuf {
    Path::new(SHIPPED_FOLDER).join(name)
}

/// What a file is called where its path is not given.
pub fn stem(path: &str) -> String {
    typed_form(&Path::new(path).file_stem().unwrap_or_default().to_string_lossy())
}

fn is_name_for(chosen: &str, file: &str) -> bool {
    chosen == file || typed_form(chosen) == stem(file)
}

pub fn shipped_text_at(path: &Path) -> Option<&'static str> {
    let name = path.strip_prefix(SHIPPED_FOLDER).ok()?;
    SHIPPED_FILES.iter().find(|file| Path::new(&file.name) == name).map(|file| file.text.as_str())
}

fn homes_by_name(folder: &ServedFolder, recipe: &Recipe, paths: Vec<Option<PathBuf>>) -> BTreeMap<String, PathBuf> {
    recipe
        .files
        .iter()
        .zip(paths)
        .filter_map(|(file, path)| Some((file.name.clone(), folder.name_of(&path?).into())))
        .collect()
}
