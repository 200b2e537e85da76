//! Where the edited rules do not go together: a rule's tests that fail beside the others, and promises that can be broken.

use super::checking::{Problem, problem};
use super::interplay::{FoundGame, FoundMove};
use super::test_writing::choice_of;
use crate::denial::Reply;
use crate::workshop::{DraftsRequest, Workshop};
use authoring::interplay::{self, Hunt};
use authoring::testing::stack;
use lab::Plan;
use model::source::Diagnostics;
use serde::Serialize;
use std::time::Duration;

const LONGEST_HUNT: Duration = Duration::from_secs(8);
/// As much as `check` spends.
const EFFORT: u64 = 20_000;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Clashes {
    clashes: Vec<ShownClash>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ShownClash {
    problem: Problem,
    /// For a broken promise, the game that breaks it.
    moves: Option<Vec<FoundMove>>,
    /// For a test that fails, its game as far as that.
    game: Option<FoundGame>,
}

pub fn find(workshop: &Workshop, DraftsRequest { drafts }: DraftsRequest) -> Reply<Clashes> {
    let _job = workshop.lobby.background_job()?;
    let (game, project) = workshop.edited(&drafts)?;
    let in_words = |Diagnostics { files, list }| -> Vec<ShownClash> {
        list.iter()
            .map(|diagnostic| ShownClash { problem: problem(&files, diagnostic), moves: None, game: None })
            .collect()
    };
    let hunt = Hunt {
        among: None,
        game: &game,
        opening: &[],
        effort: EFFORT,
        seed: 1,
        max_turns: Plan::MAX_TURNS,
        time: Some(LONGEST_HUNT),
    };
    let mut clashes = interplay::hunt(&hunt, &*workshop.lobby.platform).map_or_else(in_words, |report| {
        let shown = report.broken.iter().map(|broken| ShownClash {
            problem: problem(&game.recipe().files, &broken.error(None)),
            moves: Some(broken.moves().map(|(by, text)| FoundMove { by: by.into(), text: text.into() }).collect()),
            game: None,
        });
        shown.collect()
    });
    let texts = workshop.project.texts(workshop.folder, &workshop.recipe, &drafts).into_iter();
    let workspace = workshop.folder.workspace(texts.map(|(name, text)| (workshop.path_of(&name), text)).collect());
    let report = stack::check(&game, &choice_of(&project, &game), &workspace);
    let failures = in_words(report.warnings(&game)).into_iter().zip(report.games());
    clashes.extend(failures.map(|(clash, played)| ShownClash { game: played.map(FoundGame::from), ..clash }));
    Ok(Clashes { clashes })
}
