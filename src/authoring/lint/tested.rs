//! The games that a rule's own tests play. What one of them sets off is rare, not dead, if it does so on this stack.

use super::TrialPlan;
use super::files::FileFacts;
use super::parts::WatchedParts;
use super::tally::FiringTally;
use super::watch::{GameOrigin, Watch};
use crate::testing::{self, TestSettings};
use game::record::Match;
use game::{Fault, Game, Position, Recipe};
use model::Lifetime;
use model::source::Span;

/// Those of the files that are being checked.
pub fn games(game: &Game, files: &FileFacts, plan: &TrialPlan) -> Vec<Match> {
    let workspace = plan.workspace;
    let on_disk = workspace.sources(plan.choice).unwrap_or_default().paths;
    let (mut paths, mut runs) = (Vec::new(), Vec::new());
    for (file, source) in (0..)
        .zip(&game.recipe().files)
        .filter(|&(file, source)| !source.is_attachment() && files.watches(Span { file, ..Span::default() }))
    {
        match on_disk.get(usize::from(file)).and_then(Option::as_ref) {
            Some(path) => {
                let inside = testing::files_under(workspace, &path.with_extension(""));
                paths.extend(inside.into_iter().filter(|file| file.to_string_lossy().ends_with(".test.rules")));
                paths.extend(
                    [path.clone(), path.with_extension("test.rules")].into_iter().filter(|path| workspace.has(path)),
                );
            }
            None => runs.push(source.name.trim_end_matches(".rules").to_owned()),
        }
    }
    let is_covered = |name: &String| runs.iter().any(|other| other != name && name.contains(other.as_str()));
    let shipped = runs.iter().filter(|name| !is_covered(name)).map(|name| (Vec::new(), Some(name.clone())));
    let runs = shipped.chain((!paths.is_empty()).then_some((paths, None)));
    let reports = runs.filter_map(|(paths, filter)| {
        testing::run(workspace, &paths, &TestSettings { coverage: true, filter, ..TestSettings::default() }).ok()
    });
    let played = reports.flat_map(|report| report.fired.tests).map(|test| test.played);
    played.filter(|played| played.game().info().name == game.info().name && !is_contrived(played)).collect()
}

/// Whether it starts from something that no turn starts from, as it wears off before then.
fn is_contrived(played: &Match) -> bool {
    let (book, Some(start)) = (played.game().rulebook(), played.start()) else { return false };
    let keys = start.stores.keys().chain(start.state.marks.keys()).chain(start.state.vars.keys());
    let tags = start.pieces.values().flat_map(|piece| piece.split(' ').skip(2));
    let given: Vec<&str> = keys.filter_map(|key| key.rsplit('.').next()).chain(tags).collect();
    let mut fleeting = book.declarations.iter().filter(|(_, declared)| declared.lifetime < Lifetime::Round);
    fleeting.any(|(&name, _)| given.contains(&book.name(name).text.as_str()))
}

/// The stack with the rules and options that a test adds. The rules that the test drops stay.
fn stack_for(stack: &Recipe, test: &Recipe) -> Recipe {
    let mut recipe = stack.clone();
    recipe.files.extend(test.files.iter().filter(|file| stack.files.iter().all(|own| own.text != file.text)).cloned());
    recipe.options = test.options.clone();
    recipe.options.extend(stack.options.clone());
    recipe
}

/// Plays the tests that need nothing more than the stack, and gives the positions that they start from.
pub fn watch_on_the_stack(
    tests: &[Match],
    probed: &Game,
    parts: &WatchedParts,
    tally: &mut FiringTally,
) -> Vec<Position> {
    let fitting = tests.iter().filter(|played| stack_for(probed.recipe(), played.game().recipe()) == *probed.recipe());
    fitting.filter_map(|played| replay(played, probed, parts, tally).ok().and(played.start().cloned())).collect()
}

/// Plays the others, for as long as there is something to excuse. Each stack of theirs must be compiled.
pub fn watch_on_other_stacks(
    tests: &[Match],
    stack: &Recipe,
    tally: &mut FiringTally,
    is_open: impl Fn(&FiringTally) -> bool,
) {
    let mut done = vec![stack.clone()];
    for recipe in tests.iter().map(|played| stack_for(stack, played.game().recipe())) {
        if done.contains(&recipe) || done.len() > MOST_STACKS || !is_open(tally) {
            continue;
        }
        if let Ok(probed) = Game::compile_probed(recipe.clone()) {
            let (parts, mut theirs) = (WatchedParts::of(&probed), FiringTally::default());
            for played in tests.iter().filter(|played| stack_for(stack, played.game().recipe()) == recipe) {
                // What it set off before it stopped fitting still counts.
                _ = replay(played, &probed, &parts, &mut theirs);
            }
            tally.excuse(theirs);
        }
        done.push(recipe);
    }
}

const MOST_STACKS: usize = 24;

/// As far as its decisions are legal.
fn replay(played: &Match, probed: &Game, parts: &WatchedParts, tally: &mut FiringTally) -> Result<(), Fault> {
    let (mut watch, mut runner) =
        (Watch::new(parts, tally, GameOrigin { game: u64::MAX, is_whole: false }), probed.runner());
    watch.read(&runner.begin(played.start())?);
    for written in played.written() {
        let Some(index) = runner.decisions().position(|it| probed.decision_text(&it) == written.text) else { break };
        watch.read(&runner.take_with_account(index as u32)?);
    }
    Ok(())
}
