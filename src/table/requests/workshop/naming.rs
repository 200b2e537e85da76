//! Starting rule files, and renaming them.

use super::snapshots::path_beside;
use super::templates;
use crate::denial::{Denial, Reply};
use crate::drafts::Draft;
use crate::folder::ServedFolder;
use crate::lobby::Lobby;
use crate::project::{Project, TextsByName, shipped_text_at};
use crate::state::Table;
use crate::workshop::Workshop;
use authoring::template;
use game::Game;
use game::load::{GameChoice, has_extension, typed_form};
use language::syntax;
use model::source::Attachment;
use serde::{Deserialize, Serialize};
use std::path::Path;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct NewFileRequest {
    /// As a person would write it: `Tough kings`.
    name: String,
    /// Whether it starts as a card game, with a CSV file, and not as a board game.
    #[serde(default)]
    has_cards: bool,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(deny_unknown_fields)]
pub struct NewRuleRequest {
    name: String,
    /// One of the game's own. With none, the rule is a limit on turns.
    template: Option<String>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct RenameRequest {
    name: String,
    to: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NewFile {
    name: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RenamedFile {
    name: String,
    /// The files that use its old name.
    still_naming_it: Vec<String>,
}

/// What a name that was typed comes to.
struct NewName {
    /// `tough_kings`
    word: String,
    /// `tough-kings.rules`, from the served folder.
    path: String,
}

impl NewName {
    /// The file is to be in the same folder as `neighbour`.
    fn new(folder: &ServedFolder, typed: &str, neighbour: &str) -> Reply<Self> {
        let typed = typed.trim();
        let words: Vec<&str> = typed.strip_suffix(".rules").unwrap_or(typed).split_whitespace().collect();
        let stem = typed_form(&words.join("-"));
        let word = stem.replace('-', "_");
        if !syntax::is_name(&word) || word == "prelude" {
            let advice = "Use letters, digits and spaces, start with a letter, and avoid the language's own words";
            return Err(Denial::input(format!("“{typed}” cannot be a name. {advice}.")));
        } else if folder.shipped_games().iter().any(|game| game.name == stem) {
            return Err(Denial::input(format!("There is a game named {stem} already. Choose another name.")));
        }
        let path = folder.name_of(&Path::new(neighbour).with_file_name(format!("{stem}.rules")));
        if folder.has(path.as_ref()) {
            return Err(Denial::conflict(format!("There is a file named {path} already. Choose another name.")));
        }
        Ok(Self { word, path })
    }
}

pub fn new_game(lobby: &Lobby, NewFileRequest { name, has_cards }: NewFileRequest) -> Reply<NewFile> {
    let NewName { word, path } = NewName::new(&lobby.folder, &name, "")?;
    let mut text = template::game(&word);
    if has_cards {
        let sheet = Path::new(&path).with_extension("csv");
        let (rules, cards) = template::card_game(&word, &sheet.to_string_lossy());
        lobby.folder.write(&sheet, cards, None)?;
        text = rules;
    }
    lobby.folder.write(path.as_ref(), &text, None)?;
    Ok(NewFile { name: path })
}

/// Writes a house rule for the workshop's game. At a table, it joins the game when the rules are next applied.
pub fn new_rule(workshop: &Workshop, NewRuleRequest { name, template }: NewRuleRequest) -> Reply<NewFile> {
    let chosen = workshop.project.choice.as_ref().map_or("", |choice| &choice.game);
    let is_own_game = has_extension(chosen, "rules") && shipped_text_at(chosen.as_ref()).is_none();
    let NewName { word, path } = NewName::new(workshop.folder, &name, if is_own_game { chosen } else { "" })?;
    let mut taken = workshop.recipe.files.iter().flat_map(|file| syntax::parse_file(file, 0).tree.rules);
    if taken.any(|rule| rule.name.text == word) {
        return Err(Denial::input(format!("This game has a rule named {word} already. Choose another name.")));
    }
    let game = match workshop.visitor {
        Some(_) => workshop.game_name.clone(),
        None => Project::load(workshop.folder, GameChoice::named(chosen), TextsByName::new())?.0.info().name.clone(),
    };
    match template.filter(|wanted| wanted != template::TURN_LIMIT) {
        Some(wanted) => templates::write_from(workshop, &wanted, &word, &path)?,
        None => {
            _ = workshop.folder.write(path.as_ref(), &template::house_rule(&word, &game.replace('-', "_")), None)?
        }
    }
    if let Some(visitor) = workshop.visitor {
        let mut table = visitor.table();
        table.project.note_saved(&workshop.recipe, path.clone(), path.clone().into());
        table.touch();
    }
    Ok(NewFile { name: path })
}

/// Its snapshots, its draft and the tables that play it follow the file.
pub fn rename(workshop: &Workshop, RenameRequest { name, to }: RenameRequest) -> Reply<RenamedFile> {
    let Workshop { folder, lobby, .. } = workshop;
    if Attachment::named(&name).is_some() {
        return Err(Denial::input("The rules find this file by its name, so rename it outside the workshop."));
    } else if workshop.path_of(&name) != name
        || shipped_text_at(name.as_ref()).is_some()
        || !has_extension(&name, "rules")
    {
        return Err(Denial::input("A shipped file keeps its name."));
    }
    let file =
        folder.read(name.as_ref())?.ok_or_else(|| Denial::input(format!("Save {name} before you rename it.")))?;
    let NewName { path, .. } = NewName::new(folder, &to, &name)?;
    // Nothing is removed until all of it has been written.
    let snapshots = folder.read(&path_beside(&name))?;
    if let Some(snapshots) = &snapshots {
        folder.write(&path_beside(&path), &snapshots.text, None)?;
    }
    folder.write(path.as_ref(), &file.text, None)?;
    let draft = lobby.drafts.get(&name).map(|draft| Draft { path: path.clone(), ..draft });
    let _ = lobby.drafts.change(&path, |_| draft).and(lobby.drafts.change(&name, |_| None));
    for room in lobby.rooms() {
        follow_rename(&mut room.table(), &name, &path)?;
    }
    folder.remove(name.as_ref(), &file.stamp)?;
    snapshots.map(|snapshots| folder.remove(&path_beside(&name), &snapshots.stamp)).transpose()?;
    Ok(RenamedFile { name: path, still_naming_it: files_that_name(folder, &name) })
}

fn follow_rename(table: &mut Table, old: &str, new: &str) -> Reply<()> {
    if !table.project.rename(old, new) {
        return Ok(());
    }
    let mut recipe = table.played.game().recipe().clone();
    recipe.files.iter_mut().filter(|file| file.name == old).for_each(|file| new.clone_into(&mut file.name));
    let replayed = table.played.replayed_under(Game::compile(recipe)?).map_err(|fault| table.refuse(fault))?;
    table.replace(replayed)
}

/// The folder's files that find a file by its name: in `extends`, `include`, `for` or a test's steps.
fn files_that_name(folder: &ServedFolder, name: &str) -> Vec<String> {
    let stem = typed_form(&Path::new(name).file_stem().unwrap_or_default().to_string_lossy());
    let names_it = |other: &String| {
        let Ok(Some(read)) = folder.read(other.as_ref()) else { return false };
        let tree = syntax::parse(&read.text, 0).tree;
        let made_for = tree.rules.into_iter().filter_map(|rule| rule.game);
        let mut named = tree.game.and_then(|game| game.extends).into_iter().chain(tree.includes).chain(made_for);
        let mut steps = tree.tests.iter().flat_map(|test| &test.steps);
        named.any(|named| typed_form(&named.text) == stem) || steps.any(|step| step.text.contains(name))
    };
    folder.rule_files().into_iter().filter(names_it).collect()
}
