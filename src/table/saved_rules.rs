//! Finds the files that a save's rules came from, so that they can be edited like those of any other game.

use super::folder::ServedFolder;
use super::project::{Project, TextsByName, shipped_path, shipped_text_at, stem};
use game::load::{GameChoice, has_extension};
use game::record::Match;
use game::{Game, Recipe};
use lab::judge::BLANK_PICKS_FILE;
use model::source::{Attachment, Diagnostics, SourceFile};
use std::path::Path;

/// Where one of a game's files is found.
#[derive(Clone)]
pub enum Origin {
    /// Its path within the shipped games.
    Shipped(String),
    /// Its path from the served folder, where it need not exist.
    Own(String),
}

impl Origin {
    fn name(&self) -> &str {
        let (Self::Shipped(name) | Self::Own(name)) = self;
        name
    }

    /// That of an attachment, by its path from this file's folder.
    fn beside(&self, path: &str) -> Self {
        let name = self.name().rsplit_once('/').map_or(path.to_owned(), |(folder, _)| format!("{folder}/{path}"));
        if matches!(self, Self::Shipped(_)) { Self::Shipped(name) } else { Self::Own(name) }
    }
}

/// The path of an attachment from the folder of the rule file that names it.
pub fn path_from<'a>(asker: &str, attachment: &'a str) -> &'a str {
    let folder = asker.rfind('/').map_or("", |slash| &asker[..=slash]);
    attachment.strip_prefix(folder).unwrap_or(attachment)
}

/// The choice that loads a game's files again. `origins` has one for each file but the prelude, or for the first so many.
pub fn choice_of(game: &Game, origins: &[Origin]) -> GameChoice {
    let Recipe { without, options, .. } = game.recipe().clone();
    let mut choice = GameChoice { without, options, ..GameChoice::default() };
    let is_own = |file: usize| matches!(origins.get(file.wrapping_sub(1)), Some(Origin::Own(_)));
    for (index, origin) in (1..).zip(origins).filter(|&(index, _)| !game.recipe().files[index].is_attachment()) {
        let role = game.rulebook().files[index];
        let (name, head) =
            (if is_own(index) { origin.name().to_owned() } else { stem(origin.name()) }, role.head.into());
        if role.is_of_game && head == index {
            choice.game = name;
        } else if head >= index || (is_own(index) && !is_own(head)) {
            choice.with.push(name);
        }
    }
    choice
}

/// A save's game with its files named as this folder names them. Their texts stay those that were played.
pub fn trace(folder: &ServedFolder, played: Match) -> (Match, Project) {
    let mut recipe = played.game().recipe().clone();
    let own_files = folder.rule_files();
    let files = recipe.files.iter_mut().skip(1).filter(|file| file.name != BLANK_PICKS_FILE);
    let mut asker = (String::new(), Origin::Own(String::new()));
    let origins: Vec<Origin> = files
        .map(|file| {
            let origin = match file.is_attachment() {
                true => asker.1.beside(path_from(&asker.0, &file.name)),
                false => origin_of(folder, &own_files, file),
            };
            if !file.is_attachment() {
                asker = (file.name.clone(), origin.clone());
            }
            origin.name().clone_into(&mut file.name);
            origin
        })
        .collect();
    let traced = || {
        let is_lost = |file: &&SourceFile| !folder.has(file.name.as_ref()) && !is_shipped(folder, &file.name);
        let lost: TextsByName =
            recipe.files.iter().filter(is_lost).map(|it| (it.name.clone(), it.text.clone())).collect();
        let (found, project) = Project::gather(folder, choice_of(played.game(), &origins), lost).ok()?;
        let has_all = origins.iter().all(|origin| found.files.iter().any(|file| file.name == origin.name()));
        let renamed = || played.replayed_under(Game::compile(recipe.clone()).ok()?).ok();
        let played = if recipe == *played.game().recipe() { played.clone() } else { renamed()? };
        has_all.then_some((played, project))
    };
    traced().unwrap_or_else(|| (played, Project::default()))
}

/// A file with the same text comes before one that has only the same name. One that is not found keeps its last name.
fn origin_of(folder: &ServedFolder, own_files: &[String], file: &SourceFile) -> Origin {
    let holds_it = |path: &str| folder.read(path.as_ref()).ok().flatten().is_some_and(|read| read.text == file.text);
    let last_name = file.name.rsplit(['/', '\\']).next().unwrap_or_default();
    let mut namesakes =
        own_files.iter().filter(|path| Path::new(path).ends_with(last_name) && !path.starts_with("games/"));
    let is_plain = folder.resolve(file.name.as_ref()).is_ok_and(|real| folder.name_of(&real) == file.name);
    let is_here = is_plain && folder.has(file.name.as_ref());
    let is_as_shipped = shipped_text_at(&shipped_path(&file.name)) == Some(&file.text);
    if is_shipped(folder, &file.name) && !(is_here && (holds_it(&file.name) || !is_as_shipped)) {
        Origin::Shipped(file.name.clone())
    } else if is_here {
        Origin::Own(file.name.clone())
    } else if let Some(path) = namesakes.find(|path| holds_it(path)) {
        Origin::Own(path.clone())
    } else {
        Origin::Own(if is_plain && !folder.has(last_name.as_ref()) { &file.name } else { last_name }.to_owned())
    }
}

fn is_shipped(folder: &ServedFolder, name: &str) -> bool {
    let path = shipped_path(name);
    let is_inside = Path::new(name).is_relative()
        && !name.contains("..")
        && (has_extension(name, "rules") || Attachment::named(name).is_some());
    is_inside && (shipped_text_at(&path).is_some() || folder.has(&path))
}

/// The example game of a verdict has picks that do nothing. They are nobody's rule, and only that game needs them.
pub fn without_blank_picks(game: &Game) -> Result<Game, Diagnostics> {
    let mut recipe = game.recipe().clone();
    recipe.files.retain(|file| file.name != BLANK_PICKS_FILE);
    if recipe == *game.recipe() { Ok(game.clone()) } else { Game::compile(recipe) }
}

/// Edited rules under which a game that took such picks can be replayed.
pub fn with_blank_picks_of(in_play: &Recipe, edited: Game) -> Game {
    let Some(picks) = in_play.files.iter().find(|file| file.name == BLANK_PICKS_FILE) else { return edited };
    let mut recipe = edited.recipe().clone();
    recipe.files.push(picks.clone());
    Game::compile(recipe).unwrap_or(edited)
}
