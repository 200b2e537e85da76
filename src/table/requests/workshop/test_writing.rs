//! Writing a test from the game at the table.

use super::snapshots::add_to_draft;
use super::testing::edited_workspace;
use super::workbench::Workbench;
use crate::denial::{Denial, Reply};
use crate::drafts::Draft;
use crate::project::{Drafts, Project};
use crate::scene;
use authoring::testing::{self, Remedy, SnapshotChanges, TestSettings, TestStyle};
use game::Game;
use game::load::{GameChoice, has_extension};
use game::record::Match;
use language::syntax;
use model::Decision;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TestBlockRequest {
    /// The text that the test will join, so that it can take a name of its own.
    text: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AddTestRequest {
    drafts: Drafts,
    /// The file that the test joins, with its text and stamp as the editor has them.
    name: String,
    text: String,
    stamp: Option<String>,
    /// The test is of the turn that this many entries of the log end in; with none, of the last.
    at: Option<usize>,
}

/// A test of the last turn, which has not been tried.
pub fn test_block(bench: &Workbench, TestBlockRequest { text }: TestBlockRequest) -> Reply<Value> {
    let played = game_up_to(bench, None)?;
    let choice = choice_of(&bench.project, played.game());
    let written = testing::write_test(&played, &choice, &unused_name(&played, &text));
    Ok(json!({ "text": written.map_err(|fault| Denial::fault(played.game(), fault))? }))
}

/// Adds a test to a file's draft, with its snapshot, once it has been seen to pass under the edited rules.
pub fn add_test(bench: &Workbench, request: AddTestRequest) -> Reply<Value> {
    let AddTestRequest { mut drafts, name, text, stamp, at } = request;
    let _job = bench.lobby.long_job()?;
    let (game, project) = bench.edited(&drafts)?;
    let unfit = |fault| Denial::input(format!("A test of this move would fail, as under the edited rules {fault}."));
    let played = game_up_to(bench, at)?.replayed_under(game.clone()).map_err(unfit)?;
    let (path, title) = (bench.path_of(&name), unused_name(&played, &text));
    let choice = seen_from(&path, choice_of(&project, &game));
    let mut problem = String::new();
    for plays_every_turn in [false, true] {
        let style = TestStyle { plays_every_turn, takes_a_snapshot: true };
        let block =
            testing::write_test_in(style, &played, &choice, &title).map_err(|fault| Denial::fault(&game, fault))?;
        let text = format!("{}\n\n{block}", text.trim_end());
        drafts.insert(name.clone(), text.clone());
        match try_out(bench, &drafts, &path, &title)? {
            Ok(changes) => {
                let draft = |old: Option<Draft>| {
                    let snapshots = old.map(|old| old.snapshots).unwrap_or_default();
                    Some(Draft { path: path.clone(), text: text.clone(), stamp, snapshots })
                };
                add_to_draft(bench, &path, changes, draft);
                return Ok(json!({ "text": text, "title": title }));
            }
            Err(details) => problem = details,
        }
    }
    Err(Denial::input(format!("A test of this move would not pass in {name}, so none was added:\n{problem}")))
}

/// Runs one test. It gives the snapshots with which the test passes, or else why it fails.
fn try_out(bench: &Workbench, drafts: &Drafts, path: &str, title: &str) -> Reply<Result<SnapshotChanges, String>> {
    let settings = TestSettings { filter: Some(title.to_owned()), ..TestSettings::default() };
    let report = testing::run(&edited_workspace(bench, drafts)?, &[path.into()], &settings).map_err(Denial::input)?;
    let mut changes = SnapshotChanges::new();
    for failure in
        report.failures.into_iter().filter(|failure| failure.test.as_deref().is_none_or(|test| test == title))
    {
        if failure.exhibits.is_empty() {
            return Ok(Err(failure.details));
        }
        for exhibit in failure.exhibits {
            let Some(Remedy::Snapshot { title, text }) = exhibit.remedy else { return Ok(Err(failure.details)) };
            changes.extend(text.map(|text| (title, Some(text))));
        }
    }
    Ok(Ok(changes))
}

fn game_up_to(bench: &Workbench, at: Option<usize>) -> Reply<Match> {
    let visitor = bench.at_a_table()?;
    let table = visitor.table();
    if !table.is_open_to(&visitor.key) {
        return Err(Denial::forbidden(
            "A test tells every secret. Make it once this game is over, or in a game where all the seats are yours.",
        ));
    }
    let played = &table.played;
    let decisions: Vec<Decision> = played.decisions().take(scene::moment_shown(&table, &visitor.key, at)).collect();
    Match::from_decisions(played.game().clone(), played.seed(), played.start().cloned(), &decisions)
        .map_err(|fault| table.refuse(fault))
}

fn unused_name(played: &Match, text: &str) -> String {
    let mut name = format!("turn {}", played.turns_played());
    while text.contains(&format!("\"{name}\"")) {
        name += ", again";
    }
    name
}

/// A game from a save was never chosen, so its files must speak for it.
fn choice_of(project: &Project, game: &Game) -> GameChoice {
    let recipe = game.recipe();
    let from_save = || {
        let files = project.files(recipe).into_iter();
        let house_rules = files.filter(|file| syntax::parse(&file.text, 0).tree.game.is_none());
        let name = |path: String| if project.homes.contains_key(&path) { path } else { stem_of(&path) };
        GameChoice {
            with: house_rules.map(|file| name(file.name)).collect(),
            without: recipe.without.clone(),
            options: recipe.options.clone(),
            ..GameChoice::named(&game.info().name)
        }
    };
    project.choice.clone().map_or_else(from_save, GameChoice::from)
}

fn stem_of(path: &str) -> String {
    std::path::Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// A choice as a test in some file must write it: paths start from that file, which need not name itself.
fn seen_from(path: &str, mut choice: GameChoice) -> GameChoice {
    choice.with.pop_if(|last| last == path);
    if choice.game == path && choice.with.is_empty() {
        choice.game.clear();
    }
    let (folder, _) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let way_up = "../".repeat(folder.matches('/').count());
    for name in std::iter::once(&mut choice.game).chain(&mut choice.with).filter(|name| has_extension(name, "rules")) {
        *name = name.strip_prefix(folder).map_or_else(|| format!("{way_up}{name}"), str::to_owned);
    }
    choice
}
