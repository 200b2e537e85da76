//! Gives a rulebook its diagrams, from the games that its tests play.

use super::coverage::{Coverage, PlayedTest};
use super::files::{Files, shipped_path};
use super::parse::parse;
use super::script::TestRun;
use display::picture::Diagram;
use display::words::{PlayersRulebook, RulebookEntry, Section};
use game::Game;
use game::load::Workspace;
use game::record::Match;
use language::syntax;
use model::source::SourceFile;
use model::{Decision, Event, Happening};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// Each is played through, so a rulebook would otherwise take as long as a whole run of the tests.
const MOST_TESTS: usize = 300;

/// Each move gets the first test that makes it, and each special rule its own first. Only the tests that pass on the
/// rules as stacked count, so no diagram shows what a house rule has changed.
pub fn illustrate(book: &mut PlayersRulebook, workspace: &Workspace) {
    let game = book.wording.game;
    let tests = passing_tests(game, workspace);
    for (section, entries) in &mut book.sections {
        let is_special = matches!(section, Section::SpecialRules | Section::HouseRules);
        for entry in entries.iter_mut().filter(|_| *section != Section::UnusedRules) {
            entry.diagrams = diagrams(game, entry, is_special, &tests);
        }
    }
}

fn diagrams(game: &Game, entry: &RulebookEntry, is_special: bool, tests: &[PlayedTest]) -> Vec<Diagram> {
    match entry.rule.filter(|_| is_special) {
        Some(rule) => of_rule(game, rule, tests).into_iter().collect(),
        None => entry.moves.iter().filter_map(|name| tests.iter().find_map(|test| of_move(name, test))).collect(),
    }
}

/// It goes on for as long as the same move does, as in a chain of jumps.
fn of_move(name: &str, test: &PlayedTest) -> Option<Diagram> {
    let (moments, moves) = (test.played.moments(), &test.played.game().info().moves);
    let makes_it = |event: &Event| matches!(&event.what, Happening::Decided { by: Some(_), decision, .. } if moves[decision.action.index()].name == name);
    let first = (1..moments.len()).find(|&moment| moments[moment].events.iter().any(makes_it))?;
    let is_another = |&moment: &usize| match moments[moment].prompt.zip(moments[moment].decision) {
        Some((prompt, decision)) => {
            let declared = &moves[decision.action.index()];
            let goes_on = prompt.continues_chain && declared.name == name;
            !(goes_on || declared.is_pick || decision == Decision::STOP)
        }
        None => false,
    };
    Diagram::of(
        &test.played,
        first..(first + 1..moments.len()).find(is_another).unwrap_or(moments.len()),
        &test.test.name,
    )
}

/// The turn in which it acts. A rule that only forbids may have none, and is shown by a position.
fn of_rule(game: &Game, rule: usize, tests: &[PlayedTest]) -> Option<Diagram> {
    let info = game.info();
    let file = usize::from(info.rules[rule].span.file);
    let is_its_own = |test: &&PlayedTest| test.own_file == Some(file);
    let acts = |test: &PlayedTest| {
        let mut moments = test.played.moments().iter().enumerate().skip(1);
        let (moment, _) = moments.find(|(_, it)| it.clauses_fired().any(|id| info.clauses[id.index()].rule == rule))?;
        Diagram::of(&test.played, turn_round(&test.played, moment), &test.test.name)
    };
    let is_alone_there =
        info.rules.iter().filter(|it| !it.is_top_level && usize::from(it.span.file) == file).count() == 1;
    let first = tests.iter().find(is_its_own).filter(|_| is_alone_there);
    let as_it_ends = |test: &PlayedTest| match test.played.decisions_made() {
        0 => Diagram::of(&test.played, 1..1, &test.test.name),
        last => Diagram::of(&test.played, turn_round(&test.played, last), &test.test.name),
    };
    let others = || tests.iter().filter(is_its_own).chain(tests).find_map(acts);
    first.and_then(|first| acts(first).or_else(|| as_it_ends(first))).or_else(others)
}

/// The moments of the turn that one is in, from its player's first decision.
fn turn_round(played: &Match, moment: usize) -> Range<usize> {
    let moments = played.moments();
    let starts_turn = |index: &usize| moments[*index].prompt.is_some_and(|prompt| prompt.starts_turn);
    let first = (1..moments.len().min(moment + 1)).rfind(starts_turn).unwrap_or(moment);
    first..(moment + 1..moments.len()).find(starts_turn).unwrap_or(moments.len())
}

fn passing_tests(game: &Game, workspace: &Workspace) -> Vec<PlayedTest> {
    let files = Files::new(workspace, true);
    let own = game.recipe().files.iter().skip(1).filter(|file| file.name.ends_with(".rules"));
    let beside = |file: &SourceFile| {
        let found = test_files(Path::new(&file.name)).into_iter().filter(|path| files.exists(path));
        found.filter_map(|path| files.read(&path).ok()).collect::<Vec<_>>()
    };
    let mut coverage = Coverage::default();
    let mut left = MOST_TESTS;
    for (file, source) in own.flat_map(|file| [file.clone()].into_iter().chain(beside(file)).map(move |it| (file, it)))
    {
        for test in syntax::parse(&source.text, 0).tree.tests.iter().take(left) {
            let Some(script) = parse(test).ok().filter(|script| script.load_errors.is_empty()) else { continue };
            let (mut run, passed) = (TestRun::new(&source, test), coverage.tests.len());
            run.own_text = &file.text;
            run.run(&script, Ok(game.clone()), Some(&mut coverage));
            coverage.tests.truncate(passed + usize::from(run.problems.is_empty()));
            left -= 1;
        }
    }
    coverage.tests
}

/// Where the tests of a rule file may be, besides in it: beside it or in its folder, and the same if it is shipped.
fn test_files(rules: &Path) -> [PathBuf; 4] {
    let beside = rules.with_extension("test.rules");
    let within = rules.with_extension("").join(beside.file_name().unwrap_or_default());
    let [shipped_beside, shipped_within] = [&beside, &within].map(|path| shipped_path(&path.to_string_lossy()));
    [beside, within, shipped_beside, shipped_within]
}
