//! The small changes to a file's rules that its tests would not notice, as `test --mutate` finds them.

use super::checking::{Problem, problem};
use super::interplay::FoundGame;
use super::testing::{edited_workspace, paths_to_test};
use crate::denial::{Denial, Reply};
use crate::project::TextsByName;
use crate::workshop::Workshop;
use authoring::mutate::{Gap, mutate};
use authoring::testing::{self, TestSettings};
use model::platform::Deadline;
use model::source::{Diagnostic, Span};
use serde::{Deserialize, Serialize};
use std::time::Duration;

const LONGEST_SEARCH: Duration = Duration::from_secs(20);
/// Each has a save, with all the rules' text.
const MOST_SHOWN: usize = 20;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct GapsRequest {
    drafts: TextsByName,
    /// The file whose rules are changed.
    name: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Gaps {
    noticed: usize,
    missed: usize,
    untried: usize,
    /// The first of those that were missed.
    gaps: Vec<ShownGap>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ShownGap {
    problem: Problem,
    /// A test that would notice it, and its game.
    test: Option<String>,
    game: Option<FoundGame>,
}

pub fn find(workshop: &Workshop, GapsRequest { drafts, name }: GapsRequest) -> Reply<Gaps> {
    let (_job, platform) = (workshop.lobby.long_job()?, &*workshop.lobby.platform);
    let (game, _) = workshop.edited(&drafts)?;
    let file = game.recipe().files.iter().find(|file| file.name == name && !file.is_attachment());
    let file = file.ok_or_else(|| Denial::input("Open one of this game's rule files first."))?;
    let workspace = edited_workspace(workshop, &drafts)?;
    let settings = TestSettings { coverage: true, ..TestSettings::default() };
    let mut run =
        testing::run(&workspace, &paths_to_test(workshop, &workspace, &[&name])?, &settings).map_err(Denial::input)?;
    if !run.failures.is_empty() {
        return Err(Denial::input("No change is tried until every test passes. Press Run tests."));
    } else if run.passed == 0 {
        return Err(Denial::input(format!("{name} has no tests yet. Play a move, and press Make a test.")));
    }
    run.fired.subjects.retain(|subject| subject.text == file.text);
    let mut report = mutate(&run, platform, Deadline::never(platform).within(LONGEST_SEARCH), |_, _| ());
    report.gaps.sort_by_key(|gap| gap.test.is_none());
    let files = std::slice::from_ref(file);
    let shown = |gap: &Gap| ShownGap {
        problem: problem(
            files,
            &Diagnostic::warning(Span { file: 0, ..gap.span }, format!("no test notices {}", gap.change)),
        ),
        test: gap.test.as_ref().map(|test| test.text.clone()),
        game: gap.test.as_ref().map(|test| FoundGame::from(&test.played)),
    };
    let gaps = report.gaps.iter().take(MOST_SHOWN).map(shown).collect();
    Ok(Gaps { noticed: report.noticed, missed: report.gaps.len(), untried: report.untried, gaps })
}
