//! Works out which game an open file belongs to.

use crate::lint::needed_rules;
use crate::testing::editing;
use game::load::{self, GameChoice, Workspace, has_extension, typed_form};
use language::check::{BuiltIn, Primitive};
use language::syntax::{self, ast};
use model::ordering::IntoTree;
use model::source::clean;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// A folder may be a whole home folder, which nobody asked to have searched.
const MOST_FILES_SEARCHED: usize = 2000;

pub fn choice_for(workspace: &Workspace, path: &Path, text: &str, tree: &ast::File) -> GameChoice {
    if path.ends_with("prelude.rules") {
        return GameChoice::named(likeliest_game(""));
    }
    let mut choice = editing::game_of(workspace, path, tree).unwrap_or_else(|| GameChoice {
        with: vec![path.to_string_lossy().into()],
        ..GameChoice::named(includer(workspace, path).unwrap_or_else(|| likeliest_game(text)))
    });
    if tree.game.is_none() {
        let needed = needed_rules(tree).into_iter().filter_map(|rule| beside(workspace, path, rule));
        choice.with.splice(..0, needed);
    }
    choice
}

/// The rules that a file's `with` blocks wait for, so that those blocks can be read.
pub fn optional_rules(workspace: &Workspace, path: &Path, tree: &ast::File) -> BTreeSet<String> {
    let names = tree.all_clauses().flat_map(|clause| &clause.only_with);
    names.map(|name| beside(workspace, path, &name.text).unwrap_or_else(|| name.text.clone())).into_tree()
}

/// A file's text as it is being edited, or else as it is stored.
pub fn read(workspace: &Workspace, path: &Path) -> Option<String> {
    let edited = workspace.overrides.get(&*path.to_string_lossy()).map(|text| clean(text));
    edited.or_else(|| workspace.files.read_rule_file(&workspace.folder.join(path)).ok())
}

/// The rule files in a folder and in those just below it: all that can find a game in that folder.
pub fn rule_files_near(workspace: &Workspace, folder: &Path) -> Vec<PathBuf> {
    let deepest = folder.components().count() + 2;
    let near = workspace.files_under(folder).take(MOST_FILES_SEARCHED);
    near.take_while(|path| path.components().count() <= deepest).filter(|path| has_extension(path, "rules")).collect()
}

/// What people type for a file or a game.
pub fn short_name(path: impl AsRef<Path>) -> String {
    typed_form(&path.as_ref().file_stem().unwrap_or_default().to_string_lossy())
}

fn rule_files_beside(workspace: &Workspace, path: &Path) -> impl Iterator<Item = PathBuf> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let entries = workspace.files.entries(&workspace.folder.join(folder)).into_iter();
    entries.map(|entry| folder.join(entry.name)).filter(|other| has_extension(other, "rules"))
}

fn beside(workspace: &Workspace, path: &Path, name: &str) -> Option<String> {
    let found = rule_files_beside(workspace, path).find(|other| short_name(other) == typed_form(name))?;
    Some(found.to_string_lossy().into())
}

/// The game whose `include` names a file.
fn includer(workspace: &Workspace, path: &Path) -> Option<String> {
    let above = path.parent().map(|folder| folder.with_extension("rules"));
    let includes_it = |other: &PathBuf| {
        let text = read(workspace, other).filter(|text| text.contains("include")).unwrap_or_default();
        let tree = syntax::parse(&text, 0).tree;
        tree.game.is_some() && tree.includes.iter().any(|name| typed_form(&name.text) == short_name(path))
    };
    let found = above.into_iter().chain(rule_files_beside(workspace, path)).find(includes_it)?;
    Some(found.to_string_lossy().into())
}

/// For rules that name no game: the shipped one that has the most of their words.
fn likeliest_game(text: &str) -> String {
    let is_built_in = |word: &str| BuiltIn::named(word).is_some() || Primitive::named(word).is_some();
    let names = syntax::highlight(text).into_iter().filter(|(_, class)| class.is_name());
    let mut wanted: BTreeSet<&str> = names.map(|(range, _)| &text[range]).filter(|word| !is_built_in(word)).into_tree();
    let (prelude, games): (Vec<_>, Vec<_>) = (load::shipped_files().into_iter())
        .filter(|file| !file.name.contains('/') && has_extension(&file.name, "rules"))
        .partition(|file| file.name == "prelude.rules");
    wanted.retain(|word| !prelude.iter().any(|file| has_word(&file.text, word)));
    let fit = |text: &str| wanted.iter().filter(|word| has_word(text, word)).count();
    let best = games.iter().min_by_key(|game| (Reverse(fit(&game.text)), game.text.len()));
    best.map(|game| short_name(&game.name)).unwrap_or_default()
}

/// Whether a word stands in a text, outside its comments.
pub fn has_word(text: &str, word: &str) -> bool {
    let code = text.lines().filter(|line| line.contains(word) && !line.trim_start().starts_with('#'));
    code.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '_')).any(|own| own == word)
}
