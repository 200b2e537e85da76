//! Asks whether a file's tests are enough: makes small changes to its rules, and finds those that no test notices.

mod changes;
mod example;

use super::testing::{PlayedTest, TestReport};
use changes::Mutation;
use game::record::Match;
use game::{Game, Recipe};
use model::platform::{Deadline, Platform};
use model::source::{SourceFile, Span, printable};
use std::fmt;
use std::sync::{Mutex, OnceLock, PoisonError};

/// It displays as plain text that is safe to print.
#[derive(Default)]
pub struct MutationReport {
    /// How many changes made a test fail.
    pub noticed: usize,
    pub gaps: Vec<Gap>,
    /// How many changes there was no time to try.
    pub untried: usize,
}

/// A change that every test lets pass.
pub struct Gap {
    /// `armor.rules:4:30`
    pub place: String,
    /// Within its file.
    pub span: Span,
    pub change: String,
    pub test: Option<OfferedTest>,
}

/// A test that passes now and fails after a change.
pub struct OfferedTest {
    pub text: String,
    /// The file that it is written for.
    pub file: String,
    pub played: Match,
}

enum MutationResult {
    /// The changed rules do not load, so nobody could make that mistake in silence.
    Refused,
    Noticed,
    Missed(Box<Gap>),
}

/// The tests that play one stack of rules, and that stack after a change.
struct Stack<'a> {
    tests: Vec<&'a PlayedTest>,
    mutant: Game,
}

/// Changes the files that a run has tested. All of its tests must have passed, and its settings asked for coverage.
/// `begin` is told of each file, with its number of changes.
pub fn mutate(
    run: &TestReport,
    platform: &dyn Platform,
    deadline: Deadline,
    begin: impl Fn(&str, usize),
) -> MutationReport {
    let mut report = MutationReport::default();
    for file in &run.fired.subjects {
        let changes = changes::of(&file.text);
        let stacks = stacks_with(file, &run.fired.tests);
        if changes.is_empty() {
            continue;
        } else if stacks.is_empty() {
            let (place, change) = (format!("{}:1:1", file.name), "any change to this file, as no test loads it".into());
            report.gaps.push(Gap { place, span: Span::default(), change, test: None });
            continue;
        }
        begin(&file.name, changes.len());
        let outcomes: Vec<OnceLock<MutationResult>> = changes.iter().map(|_| OnceLock::new()).collect();
        let waiting = Mutex::new(changes.iter().zip(&outcomes));
        let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next().filter(|_| !deadline.has_passed());
        platform.run_jobs(platform.cores(), &|_| {
            std::iter::from_fn(next).for_each(|(change, outcome)| _ = outcome.set(try_change(file, change, &stacks)));
        });
        for outcome in outcomes {
            match outcome.into_inner() {
                None => report.untried += 1,
                Some(MutationResult::Refused) => {}
                Some(MutationResult::Noticed) => report.noticed += 1,
                Some(MutationResult::Missed(gap)) => report.gaps.push(*gap),
            }
        }
    }
    report
}

/// The tests that load a file, by stack.
fn stacks_with<'a>(file: &SourceFile, tests: &'a [PlayedTest]) -> Vec<Vec<&'a PlayedTest>> {
    let mut stacks: Vec<Vec<&PlayedTest>> = Vec::new();
    for test in tests.iter().filter(|test| test.recipe().files.iter().any(|loaded| loaded.text == file.text)) {
        match stacks.iter_mut().find(|stack| is_same_stack(stack[0].recipe(), test.recipe())) {
            Some(stack) => stack.push(test),
            None => stacks.push(vec![test]),
        }
    }
    // Each stack must be compiled for each change, so those that are likeliest to notice it go first.
    let stands_in_it = |stack: &[&PlayedTest]| stack.iter().filter(|test| test.source.text == file.text).count();
    stacks.sort_by_key(|stack| std::cmp::Reverse((stands_in_it(stack), stack.len())));
    stacks
}

/// One file may go by several names.
fn is_same_stack(one: &Recipe, other: &Recipe) -> bool {
    let has_same_files = one.files.iter().map(|file| &file.text).eq(other.files.iter().map(|file| &file.text));
    has_same_files && (&one.without, &one.options) == (&other.without, &other.options)
}

fn try_change(file: &SourceFile, change: &Mutation, stacks: &[Vec<&PlayedTest>]) -> MutationResult {
    let (changed, mut passed) = (change.apply(&file.text), Vec::new());
    for tests in stacks {
        let mut recipe = tests[0].recipe().clone();
        recipe.files.iter_mut().filter(|loaded| loaded.text == file.text).for_each(|it| it.text.clone_from(&changed));
        let Ok(mutant) = Game::compile(recipe).map(|game| game.checking_promises()) else {
            return if passed.is_empty() { MutationResult::Refused } else { MutationResult::Noticed };
        };
        if tests.iter().any(|test| !test.passes_on(&mutant)) {
            return MutationResult::Noticed;
        }
        passed.push(Stack { tests: tests.clone(), mutant });
    }
    let (line, column) = file.line_and_column(change.at.start);
    let test = example::find(file, &passed, &format!("{line}:{column}, {}", change.words.replace('`', "")));
    let place = format!("{}:{line}:{column}", file.name);
    MutationResult::Missed(Box::new(Gap { place, span: change.at, change: change.words.clone(), test }))
}

fn steps_of(test: &str) -> &str {
    test.split_once('\n').map_or(test, |(_, steps)| steps)
}

impl fmt::Display for MutationReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut text, mut shown) = (String::new(), Vec::new());
        for Gap { place, change, test, .. } in &self.gaps {
            text += &format!("{place}: no test notices {change}\n");
            match test {
                None => text += "  No game was found that it changes, so the rule may not need that part.\n\n",
                Some(OfferedTest { text: test, .. }) if shown.contains(&steps_of(test)) => {
                    text += "  A test above would.\n\n"
                }
                Some(OfferedTest { text: test, file, .. }) => {
                    shown.push(steps_of(test));
                    text += &format!(
                        "  This one would. If it is right, add it to {file} and run with --update:\n\n{test}\n"
                    );
                }
            }
        }
        let shown = self.gaps.iter().filter(|gap| gap.test.is_some()).count();
        text += &format!("{} of {} changes noticed", self.noticed, self.noticed + self.gaps.len());
        if !self.gaps.is_empty() {
            text += &format!("; {shown} of the other {} shown to change a game", self.gaps.len());
        }
        writeln!(out, "{}", printable(&text))
    }
}
