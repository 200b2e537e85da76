//! Works out which game a test plays, and compiles each game once.

use super::files::Files;
use super::steps::TestScript;
use game::load::{GameChoice, Workspace};
use game::{Game, Recipe};
use language::syntax::{self, ast};
use model::ordering::IntoTree;
use model::source::Diagnostics;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// What the tests of one file are about, unless they say otherwise.
pub struct TestSubject {
    folder: PathBuf,
    /// A game's name or path.
    game: Option<String>,
    /// The file of house rules that is stacked on the game.
    rules: Option<PathBuf>,
    /// The file whose clauses the tests are meant to cover.
    pub file: Option<PathBuf>,
}

impl TestSubject {
    pub fn of(files: &Files, path: &Path, tree: &ast::File) -> Self {
        let folder = path.parent().unwrap_or(Path::new("")).to_owned();
        let mut subject = Self { folder, game: None, rules: None, file: Some(path.to_owned()) };
        if tree.game.is_some() {
            subject.game = Some(text_of(path));
        } else if !(tree.rules.is_empty() && tree.clauses.is_empty() && tree.includes.is_empty()) {
            subject.rules = Some(path.to_owned());
            let made_for = tree.rules.iter().find_map(|rule| rule.game.as_ref());
            subject.game = made_for.map(|game| subject.locate_game(files, &game.text));
        } else if let Some(tested) = subject.tested_by(files, path) {
            return tested;
        }
        subject
    }

    /// The subject of a file that holds only tests, by its name or else its folder's.
    fn tested_by(&self, files: &Files, path: &Path) -> Option<Self> {
        let stem = path.file_stem()?.to_str()?;
        let real_folder = files.real_path(&self.folder)?;
        let folder_name = self.folder.file_name().or(real_folder.file_name());
        let names = [stem.strip_suffix(".test"), folder_name.and_then(|name| name.to_str())];
        names.into_iter().flatten().find_map(|name| {
            let folder = self.folder.clone();
            let Some(file) = self.beside(files, name, &[self.folder.clone(), self.above()]) else {
                return files.is_shipped_game(name).then(|| Self {
                    folder,
                    game: Some(name.into()),
                    rules: None,
                    file: None,
                });
            };
            let tree = files.read(&file).ok().and_then(|source| syntax::parse(&source.text, 0).whole().ok());
            match tree {
                Some(tree) if tree.game.is_none() && tree.rules.is_empty() => None,
                Some(tree) => Some(Self { folder, ..Self::of(files, &file, &tree) }),
                // Loading it will say what is wrong with it.
                None => Some(Self { folder, game: Some(text_of(&file)), rules: None, file: None }),
            }
        })
    }

    /// `None` where neither the file nor the test names a game.
    pub fn choice(&self, files: &Files, script: &TestScript) -> Option<GameChoice> {
        let named = script.game.as_ref().map(|game| self.locate_game(files, &game.text));
        let rule = |name: &ast::Name| {
            let file = self.beside(files, &name.text, std::slice::from_ref(&self.folder));
            let file = file.or_else(|| self.pack(files, &name.text));
            file.map_or(name.text.clone(), |file| text_of(&file))
        };
        Some(GameChoice {
            with: script.with.iter().map(rule).chain(self.rules.as_deref().map(text_of)).collect(),
            without: script.without.iter().map(|name| name.text.clone()).collect(),
            options: script.options.iter().map(|(option, value)| (option.text.clone(), value.text.clone())).into_tree(),
            ..GameChoice::named(named.or(self.game.clone())?)
        })
    }

    fn locate_game(&self, files: &Files, name: &str) -> String {
        let file = self.beside(files, name, &[self.folder.clone(), self.above()]);
        file.filter(|file| self.rules.as_ref() != Some(file)).map_or(name.to_owned(), |file| text_of(&file))
    }

    fn beside(&self, files: &Files, name: &str, folders: &[PathBuf]) -> Option<PathBuf> {
        if name.ends_with(".rules") {
            // The system finds no way up from a folder that is only inside the program.
            let (mut folder, mut name) = (self.folder.as_path(), name);
            while let Some((above, rest)) = folder.parent().zip(name.strip_prefix("../"))
                && !files.workspace.has(folder)
            {
                (folder, name) = (above, rest);
            }
            return Some(folder.join(name));
        }
        let spellings = [name.to_owned(), name.replace('_', "-"), name.replace('-', "_")].map(|name| name + ".rules");
        let mut paths = folders.iter().flat_map(|folder| spellings.iter().map(|name| folder.join(name)));
        paths.find(|path| files.exists(path))
    }

    /// A preset or a folder, from the test's own folder. A bare name means a shipped rule, if there is one.
    fn pack(&self, files: &Files, name: &str) -> Option<PathBuf> {
        let path = self.folder.join(name);
        let is_there = files.workspace.may_open(&path) && files.exists(&path);
        (is_there && !files.is_shipped_rule(name)).then_some(path)
    }

    fn above(&self) -> PathBuf {
        self.folder.file_name().and(self.folder.parent()).map_or_else(|| self.folder.join(".."), Path::to_owned)
    }
}

fn text_of(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

type Loaded = Result<Game, Diagnostics>;

#[derive(Default)]
pub struct Games {
    by_choice: Vec<(GameChoice, Loaded)>,
    recipes: Vec<(GameChoice, Option<Recipe>)>,
    by_recipe: Vec<(Recipe, Loaded)>,
    /// The files on disk that went into them.
    pub paths: BTreeSet<PathBuf>,
}

impl Games {
    pub fn load(&mut self, files: &Files, choice: GameChoice) -> Loaded {
        if let Some((_, loaded)) = self.by_choice.iter().find(|(known, _)| *known == choice) {
            return loaded.clone();
        }
        let loaded = self.load_from(files.workspace.clone(), files, &choice);
        self.by_choice.push((choice, loaded.clone()));
        loaded
    }

    /// Loads just the rules that are named, so that a test can show what one of them needs.
    pub fn load_as_named(&mut self, files: &Files, choice: GameChoice) -> Loaded {
        self.load_from(Workspace { loads_needed_rules: false, ..files.workspace.clone() }, files, &choice)
    }

    fn load_from(&mut self, workspace: Workspace, files: &Files, choice: &GameChoice) -> Loaded {
        self.read(workspace, files, choice).and_then(|recipe| self.compile(recipe))
    }

    /// A choice's files, which need not be compiled.
    pub fn recipe(&mut self, files: &Files, choice: &GameChoice) -> Option<Recipe> {
        if let Some((_, recipe)) = self.recipes.iter().find(|(known, _)| known == choice) {
            return recipe.clone();
        }
        let recipe = self.read(files.workspace.clone(), files, choice).ok();
        self.recipes.push((choice.clone(), recipe.clone()));
        recipe
    }

    fn read(&mut self, mut workspace: Workspace, files: &Files, choice: &GameChoice) -> Result<Recipe, Diagnostics> {
        for name in choice.with.iter().chain([&choice.game]) {
            workspace.overrides.extend(files.unsaved(Path::new(name)).map(|text| (name.clone(), text.clone())));
        }
        let note_files =
            |_: &Diagnostics| self.paths.extend(workspace.sources_so_far(choice).paths.into_iter().flatten());
        let sources = workspace.sources(choice).inspect_err(note_files)?;
        self.paths.extend(sources.paths.into_iter().flatten());
        Ok(sources.recipe)
    }

    /// How many games have been compiled.
    pub fn count(&self) -> usize {
        self.by_recipe.len()
    }

    pub fn compile(&mut self, recipe: Recipe) -> Loaded {
        if let Some((_, loaded)) = self.by_recipe.iter().find(|(known, _)| *known == recipe) {
            return loaded.clone();
        }
        let loaded = Game::compile(recipe.clone()).map(|game| game.checking_promises());
        self.by_recipe.push((recipe, loaded.clone()));
        loaded
    }
}
