//! What an editor needs to know about tests, without running them.

use super::files::Files;
use super::games::TestSubject;
use super::grammar::{Rule, StepParser};
use super::parse::parse;
use super::steps::TestScript;
use game::load::{GameChoice, Workspace};
use language::syntax::ast;
use model::source::Diagnostic;
use pest::Parser;
use pest::error::InputLocation;
use std::path::Path;

/// The game that a file is for: the one that it names, or else the one that its tests play.
pub fn game_of(workspace: &Workspace, path: &Path, tree: &ast::File) -> Option<GameChoice> {
    let files = Files::new(workspace, false);
    let subject = TestSubject::of(&files, path, tree);
    subject.choice(&files, &TestScript::default()).or_else(|| {
        let game = tree.tests.iter().find_map(|test| parse(test).ok()?.game);
        subject.choice(&files, &TestScript { game, ..TestScript::default() })
    })
}

/// What is wrong with how a file's tests are written.
pub fn mistakes(tree: &ast::File) -> Vec<Diagnostic> {
    tree.tests.iter().filter_map(|test| parse(test).err()).flatten().collect()
}

/// The keywords that can open a step or, if it has begun, go on with it.
pub fn keywords(has_begun: bool) -> Vec<String> {
    let opens_a_step = |word: &str| {
        StepParser::parse(Rule::step, word).err().is_none_or(|error| error.location != InputLocation::Pos(0))
    };
    Rule::all_rules().iter().filter_map(|&rule| keyword(rule)).filter(|word| has_begun || opens_a_step(word)).collect()
}

/// Where each keyword of a step starts in its file.
pub fn keyword_starts(step: &ast::Name) -> Vec<u32> {
    let pairs = StepParser::parse(Rule::step, &step.text).into_iter().flat_map(|pairs| pairs.flatten());
    let keywords = pairs.filter(|pair| keyword(pair.as_rule()).is_some());
    keywords.map(|pair| step.span.start + pair.as_span().start() as u32).collect()
}

fn keyword(rule: Rule) -> Option<String> {
    format!("{rule:?}").strip_prefix("word_").map(str::to_owned)
}
