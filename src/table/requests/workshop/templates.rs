//! The house rules that a new one can start from.

use crate::denial::{Denial, Reply};
use crate::project::TextsByName;
use crate::requests::route::Empty;
use crate::scene::Named;
use crate::workshop::Workshop;
use authoring::template;
use authoring::testing::{self, TestSettings};
use game::Game;
use game::load::{GameChoice, Template};
use language::syntax;
use model::source::SourceFile;
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Templates {
    /// The game's own, and then the one that fits any game.
    templates: Vec<Named>,
}

pub fn list(workshop: &Workshop, _: Empty) -> Reply<Templates> {
    let own = of_the_game(workshop).into_iter().map(|it| Named { doc: description(&it.file), name: it.name });
    let general =
        Named { name: template::TURN_LIMIT.into(), doc: "A rule for the whole game: a limit on turns.".into() };
    Ok(Templates { templates: own.chain([general]).collect() })
}

/// Writes a new rule from one of the game's own templates. Its snapshots are taken afresh, as they hold the rule's name.
pub fn write_from(workshop: &Workshop, wanted: &str, rule: &str, path: &str) -> Reply<()> {
    let found = of_the_game(workshop).into_iter().find(|template| template.name == wanted);
    let Template { file, .. } = found.ok_or_else(|| Denial::input(format!("This game has no template “{wanted}”.")))?;
    if Game::compile(workshop.recipe.clone()).is_ok_and(|game| template::is_taken(&game, rule)) {
        return Err(Denial::input(format!("“{rule}” means something in this game already. Choose another name.")));
    }
    workshop.folder.write(path.as_ref(), &template::renamed(&file, rule)?, None)?;
    // A test that fails is shown when the tests are run.
    let settings = TestSettings { update: true, ..TestSettings::default() };
    let _ = testing::run(&workshop.folder.workspace(TextsByName::new()), &[path.into()], &settings);
    Ok(())
}

/// A game whose files cannot be found has none.
fn of_the_game(workshop: &Workshop) -> Vec<Template> {
    let workspace = workshop.folder.workspace(TextsByName::new());
    let sources =
        workshop.project.choice.as_ref().and_then(|choice| workspace.sources(&GameChoice::named(&choice.game)).ok());
    sources.and_then(|sources| workspace.templates(&sources).ok()).unwrap_or_default()
}

/// The first sentence of the comment that it opens with, or else what its rule does.
fn description(file: &SourceFile) -> String {
    match file.text.strip_prefix("# ").and_then(|text| text.lines().next()) {
        Some(comment) => comment.split_inclusive(". ").next().unwrap_or(comment).trim().to_owned(),
        None => syntax::parse(&file.text, 0).tree.rules.first().map(|rule| rule.doc.clone()).unwrap_or_default(),
    }
}
