//! The tests that fail on a stack, in words.

use game::Game;
use game::record::Match;
use model::source::{Diagnostic, Diagnostics, SourceFile, Span};
use serde_json::{Value, json};

/// Strangers that fail the tests of more rules than this get one warning for them all.
const MOST_RULES_APART: usize = 2;
/// The most further tests that one warning cites.
const MOST_CITED: usize = 4;

/// What the tests of a game's rules say of that game.
#[derive(Default)]
pub struct StackReport {
    pub(super) clashes: Vec<Clash>,
}

/// A span, with its file: a file of tests is no part of the game.
pub struct FileSpan {
    pub file: SourceFile,
    pub span: Span,
}

/// A test that passes at home, and fails beside some strangers.
pub struct Clash {
    pub rule: String,
    pub beside: Vec<String>,
    pub name: String,
    pub(super) test: FileSpan,
    pub(super) step: FileSpan,
    pub(super) found: String,
    pub(super) cause: Option<FileSpan>,
    /// The test's game beside them, as far as the step that fails.
    pub(super) played: Option<Match>,
}

impl FileSpan {
    fn line(&self) -> String {
        format!("{}:{}", self.file.name, self.file.line_and_column(self.span.start).0)
    }

    fn among(&self, files: &mut Vec<SourceFile>) -> Span {
        let index = files.iter().position(|file| *file == self.file).unwrap_or_else(|| {
            files.push(self.file.clone());
            files.len() - 1
        });
        Span { file: index as u16, ..self.span }
    }
}

impl Clash {
    fn strangers(&self) -> String {
        format!("`{}`", self.beside.join("` and `"))
    }

    fn hint(&self) -> String {
        format!("if that is meant, write `changes {} \"{}\"` in `{}`", self.rule, self.name, self.beside[0])
    }

    /// As `test` shows a failure.
    pub(super) fn details(&self) -> String {
        let FileSpan { file, span } = &self.step;
        let expected = &file.text[span.start as usize..span.end as usize];
        let diff = crate::testing::report::diff(expected, &self.found);
        format!(
            "{}: this goes otherwise beside {}\n{}\n{}",
            self.step.line(),
            self.strangers(),
            diff.trim_end(),
            self.hint()
        )
    }
}

impl StackReport {
    /// The spans point into the game's files, and then into any files of tests.
    pub fn warnings(&self, game: &Game) -> Diagnostics {
        let mut found = Diagnostics { files: game.recipe().files.clone(), list: Vec::new() };
        found.list = self.groups().iter().map(|group| warning(group, &mut found.files)).collect();
        found
    }

    /// For each warning, the game of the test that it names.
    pub fn games(&self) -> Vec<Option<&Match>> {
        self.groups().iter().map(|group| group[0][0].played.as_ref()).collect()
    }

    /// For each warning, the clashes of each of its rules.
    fn groups(&self) -> Vec<Vec<Vec<&Clash>>> {
        let (mut sorted, mut groups) = (Vec::from_iter(&self.clashes), Vec::new());
        sorted.sort_by_key(|clash| &clash.beside);
        for beside_the_same in sorted.chunk_by(|a, b| a.beside == b.beside) {
            let by_rule: Vec<_> = beside_the_same.chunk_by(|a, b| a.rule == b.rule).map(<[_]>::to_vec).collect();
            if by_rule.len() > MOST_RULES_APART {
                groups.push(by_rule);
            } else {
                groups.extend(by_rule.into_iter().map(|it| vec![it]));
            }
        }
        groups
    }

    pub fn json(&self) -> Vec<Value> {
        let entry = |clash: &Clash| json!({ "rule": clash.rule, "beside": clash.beside, "test": clash.name, "place": clash.test.line(), "found": clash.found });
        self.clashes.iter().map(entry).collect()
    }
}

/// For the clashes of one or more rules with the same strangers.
fn warning(by_rule: &[Vec<&Clash>], files: &mut Vec<SourceFile>) -> Diagnostic {
    let (first, count) = (by_rule[0][0], by_rule.iter().map(|clashes| clashes.len()).sum::<usize>());
    let rules: Vec<&str> = by_rule.iter().map(|clashes| clashes[0].rule.as_str()).collect();
    let (strangers, names) = (first.strangers(), rules.join("`, `"));
    let (message, hint) = match count {
        1 => (format!("beside {strangers}, a test of `{names}` fails: \"{}\"", first.name), first.hint()),
        _ => (
            format!("beside {strangers}, {count} tests of `{names}` fail, such as \"{}\"", first.name),
            format!("if that is meant, write `changes {}` in `{}`", rules.join(", "), first.beside[0]),
        ),
    };
    let mut warning = Diagnostic::warning(first.test.among(files), message).hint(hint);
    warning = warning.note(first.step.among(files), format!("here, {}", first.found));
    if let Some(cause) = &first.cause {
        warning = warning.note(cause.among(files), "this has a say in it");
    }
    let firsts = by_rule[1..].iter().map(|clashes| &clashes[0]);
    let others = firsts.chain(by_rule.iter().flat_map(|clashes| &clashes[1..])).take(MOST_CITED);
    others.fold(warning, |warning, clash| {
        warning.note(clash.test.among(files), format!("this fails too: {}", clash.found))
    })
}
