//! Writing a test from the game at the table.

use super::snapshots::add_to_draft;
use super::testing::edited_workspace;
use crate::denial::{Denial, Reply};
use crate::drafts::Draft;
use crate::project::{Project, TextsByName};
use crate::saved_rules::with_blank_picks_of;
use crate::scene;
use crate::workshop::Workshop;
use authoring::testing::{self, Remedy, SnapshotChanges, TestSettings, TestStyle};
use game::Game;
use game::load::{GameChoice, has_extension};
use game::record::Match;
use language::syntax;
use model::Decision;
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct TestBlockRequest {
    /// The text that the test will join, so that it can take a name of its own.
    text: String,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(deny_unknown_fields)]
pub struct AddTestRequest {
    drafts: TextsByName,
    /// The file that the test joins, with its text and stamp as the editor has them.
    name: String,
    text: String,
    stamp: Option<String>,
    /// The test is of the turn that this many entries of the log end in; with none, of the last.
    at: Option<usize>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TestBlock {
    text: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AddedTest {
    /// The whole file's.
    text: String,
    title: String,
}

/// A test of the last turn, which has not been tried.
pub fn test_block(workshop: &Workshop, TestBlockRequest { text }: TestBlockRequest) -> Reply<TestBlock> {
    let played = game_up_to(workshop, None)?;
    let choice = choice_of(&workshop.project, played.game());
    let written = testing::write_test(&played, &choice, &unused_name(&played, &text));
    Ok(TestBlock { text: written.map_err(|fault| Denial::fault(played.game(), fault))? })
}

/// Adds a test to a file's draft, with its snapshot, once it has been seen to pass under the edited rules.
pub fn add_test(workshop: &Workshop, request: AddTestRequest) -> Reply<AddedTest> {
    let AddTestRequest { mut drafts, name, text, stamp, at } = request;
    let _job = workshop.lobby.long_job()?;
    let (game, project) = workshop.edited(&drafts)?;
    let unfit = |fault| Denial::input(format!("A test of this move would fail, as under the edited rules {fault}."));
    let played =
        game_up_to(workshop, at)?.replayed_under(with_blank_picks_of(&workshop.recipe, game.clone())).map_err(unfit)?;
    let (path, title) = (workshop.path_of(&name), unused_name(&played, &text));
    let choice = seen_from(&path, choice_of(&project, &game));
    let mut problem = String::new();
    for plays_every_turn in [false, true] {
        let style = TestStyle { plays_every_turn, takes_a_snapshot: true };
        let block =
            testing::write_test_in(style, &played, &choice, &title).map_err(|fault| Denial::fault(&game, fault))?;
        let text = format!("{}\n\n{block}", text.trim_end());
        drafts.insert(name.clone(), text.clone());
        match try_out(workshop, &drafts, &path, &title)? {
            Ok(changes) => {
                let draft = |old: Option<Draft>| {
                    let snapshots = old.map(|old| old.snapshots).unwrap_or_default();
                    Some(Draft { path: path.clone(), text: text.clone(), stamp, snapshots })
                };
                add_to_draft(workshop, &path, changes, draft);
                return Ok(AddedTest { text, title });
            }
            Err(details) => problem = details,
        }
    }
    Err(Denial::input(format!("A test of this move would not pass in {name}, so none was added:\n{problem}")))
}

/// Runs one test. It gives the snapshots with which the test passes, or else why it fails.
fn try_out(
    workshop: &Workshop,
    drafts: &TextsByName,
    path: &str,
    title: &str,
) -> Reply<Result<SnapshotChanges, String>> {
    let settings = TestSettings { filter: Some(title.to_owned()), ..TestSettings::default() };
    let report =
        testing::run(&edited_workspace(workshop, drafts)?, &[path.into()], &settings).map_err(Denial::input)?;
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

fn game_up_to(workshop: &Workshop, at: Option<usize>) -> Reply<Match> {
    let visitor = workshop.at_a_table()?;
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

/// Where a save's files could not be traced, they must speak for themselves.
pub fn choice_of(project: &Project, game: &Game) -> GameChoice {
    let recipe = game.recipe();
    let from_save = || {
        let files = project.files(recipe).into_iter();
        let house_rules =
            files.filter(|file| !file.is_attachment() && syntax::parse(&file.text, 0).tree.game.is_none());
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
