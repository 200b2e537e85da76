//! Runs one test's steps.

use super::claims::{self, holds_words};
use super::coverage::{Coverage, PlayedTest};
use super::exhibit::{CaptionedBoard, Exhibit};
use super::facts;
use super::report::diff;
use super::snapshots::Snapshot;
use super::steps::{Claim, TestFact, TestScript, TestStep};
use super::table::{Stumble, TestTable};
use super::vocabulary::KnownFact;
use crate::promises;
use game::{Game, View, Viewer};
use language::syntax::ast::Test;
use model::source::{Diagnostic, Diagnostics, SourceFile, Span};

/// One test, and what came of it.
pub struct TestRun<'a> {
    source: &'a SourceFile,
    test: &'a Test,
    /// The text that the game has for the file in which the test stands.
    pub own_text: &'a str,
    /// What went wrong, ready to show.
    pub problems: Vec<String>,
    pub exhibits: Vec<Exhibit>,
    pub snapshots: Vec<TakenSnapshot>,
}

pub struct TakenSnapshot {
    pub snapshot: Snapshot,
    /// The step that took it.
    pub span: Span,
    pub game: Game,
    pub view: View,
}

impl<'a> TestRun<'a> {
    pub fn new(source: &'a SourceFile, test: &'a Test) -> Self {
        Self { source, test, own_text: &source.text, problems: Vec::new(), exhibits: Vec::new(), snapshots: Vec::new() }
    }

    pub fn run(&mut self, script: &TestScript, loaded: Result<Game, Diagnostics>, coverage: Option<&mut Coverage>) {
        match loaded {
            Ok(game) if script.load_errors.is_empty() => match self.play(&game, script, coverage) {
                Ok(()) => {}
                Err(stumble) => self.stumbled(&game, stumble),
            },
            Err(errors) if script.load_errors.is_empty() => self.did_not_load(script, errors),
            loaded => {
                let said = |error: &Diagnostic| format!("{}; {}\n", error.message, error.hint.as_deref().unwrap_or(""));
                let errors: Option<String> = loaded.err().map(|errors| errors.list.iter().map(said).collect());
                for wanted in &script.load_errors {
                    if !errors.as_ref().is_some_and(|errors| holds_words(errors, &wanted.what)) {
                        let found = errors.as_deref().unwrap_or("the game loads").replace("; \n", "\n");
                        self.mismatch(wanted.span, "expected otherwise", &diff(self.text(wanted.span), &found));
                    }
                }
                if let Some(step) = script.steps.first() {
                    self.error(Diagnostic::error(step.span, "this step cannot run in a game that does not load"));
                }
            }
        }
    }

    fn play(&mut self, game: &Game, script: &TestScript, coverage: Option<&mut Coverage>) -> Result<(), Stumble> {
        let mut table = TestTable::set_up(game, script, self.own_text)?;
        // The board as it stood at the last thing that went wrong.
        let (mut board, mut unread) = (Vec::new(), 0);
        for step in &script.steps {
            let known = self.problems.len();
            let done = self.step(&mut table, &step.what, step.span);
            let broken = promises::broken_since(&table.played, unread).next();
            unread = table.played.moments().len();
            let stops = broken.is_some() || done.is_err() && !matches!(step.what, TestStep::Expect(_));
            broken.into_iter().for_each(|error| self.broke_promise(game, error, step.span));
            done.unwrap_or_else(|stumble| self.stumbled(game, stumble));
            if self.problems.len() > known {
                if board.is_empty() {
                    self.exhibits.insert(0, Exhibit { boards: boards_around_last_play(&table), remedy: None });
                }
                board = table.board(Viewer::Referee);
            }
            if stops {
                break;
            }
        }
        if !board.is_empty() {
            self.problems.push(format!("the position by then:\n    {}", board.join("\n    ")));
        } else {
            table.check_all_played()?;
        }
        if let Some(coverage) = coverage {
            coverage.tests.push(PlayedTest {
                source: self.source.clone(),
                played: table.played,
                test: self.test.clone(),
                snapshots: self.snapshots.iter().map(|taken| taken.snapshot.clone()).collect(),
                own_file: game.recipe().files.iter().position(|file| file.text == self.own_text),
            });
        }
        Ok(())
    }

    fn step(&mut self, table: &mut TestTable, step: &TestStep, span: Span) -> Result<(), Stumble> {
        match step {
            TestStep::Play(moves) => table.play(moves, span)?,
            TestStep::Chance(outcome) => table.draw(outcome)?,
            TestStep::End(interruption, player) => table.end(*interruption, player.as_ref(), span)?,
            TestStep::Expect(claim) => {
                let finding = claims::judge(table, claim)?;
                if !finding.holds {
                    let expected = self.expected(table, claim, span)?;
                    self.mismatch(span, "expected otherwise", &diff(&expected, &finding.found));
                    self.exhibits.extend(Exhibit::of_claim(span, &finding.found));
                }
            }
            TestStep::Snapshot { viewer } => {
                let viewer = viewer.as_ref().map_or(Ok(Viewer::Referee), |player| table.viewer(player))?;
                let title = match self.snapshots.len() {
                    0 => self.test.name.clone(),
                    earlier => format!("{} #{}", self.test.name, earlier + 1),
                };
                let snapshot = Snapshot::new(&title, &table.snapshot(viewer)?);
                let (game, view) = (table.played.game().clone(), table.played.view(viewer));
                self.snapshots.push(TakenSnapshot { snapshot, span, game, view });
            }
        }
        Ok(())
    }

    /// A claim as written. A drawing is drawn afresh, so that only its wrong rows differ.
    fn expected(&self, table: &TestTable, claim: &Claim, span: Span) -> Result<String, Diagnostic> {
        if let Claim::Fact(drawing @ TestFact::Drawing { .. }) = claim
            && let KnownFact::Board(pieces) = table.vocabulary.fact(drawing)?
        {
            return Ok(facts::drawn_board(table.vocabulary.info, &pieces));
        }
        Ok(self.text(span).to_owned())
    }

    /// An error that has no place of its own is laid at the step that names its cause.
    fn did_not_load(&mut self, script: &TestScript, mut errors: Diagnostics) {
        let settings = script.options.iter().flat_map(|(option, value)| [value, option]);
        let names = script.game.iter().chain(&script.with).chain(&script.without).chain(settings);
        let file = errors.files.len() as u16;
        errors.files.push(self.source.clone());
        for error in errors.list.iter_mut().filter(|error| error.span.is_none()) {
            let named = names.clone().find(|name| error.message.contains(&format!("`{}`", name.text)));
            error.span = Some(Span { file, ..named.map_or(self.test.span, |name| name.span) });
        }
        self.problems.push(errors.to_string());
    }

    fn stumbled(&mut self, game: &Game, stumble: Stumble) {
        match stumble {
            Stumble::Test(error) => self.error(error),
            Stumble::Rules(fault) => {
                let list = vec![Diagnostic::error(fault.span, fault.message)];
                self.problems.push(Diagnostics { files: game.recipe().files.clone(), list }.to_string());
            }
        }
    }

    fn broke_promise(&mut self, game: &Game, error: Diagnostic, step: Span) {
        let files = [&game.recipe().files[..], std::slice::from_ref(self.source)].concat();
        let list = vec![error.note(Span { file: files.len() as u16 - 1, ..step }, "by this step")];
        self.problems.push(Diagnostics { files, list }.to_string());
    }

    pub fn error(&mut self, error: Diagnostic) {
        self.problems.push(Diagnostics { files: vec![self.source.clone()], list: vec![error] }.to_string());
    }

    pub fn mismatch(&mut self, span: Span, what: &str, diff: &str) {
        let (line, column) = self.source.line_and_column(span.start);
        self.problems.push(format!("{}:{line}:{column}: {what}\n{diff}", self.source.name));
    }

    fn text(&self, span: Span) -> &'a str {
        &self.source.text[span.start as usize..span.end as usize]
    }
}

fn boards_around_last_play(table: &TestTable) -> Vec<CaptionedBoard> {
    let (played, game) = (&table.played, table.played.game());
    let now = played.view(Viewer::Referee);
    match table.moment_before_last_play().filter(|&moment| moment < played.decisions_made()) {
        None => vec![CaptionedBoard::new("The position", game, &now, &[])],
        Some(moment) => vec![
            CaptionedBoard::new("Before the move", game, &played.view_at(moment, Viewer::Referee), &[]),
            CaptionedBoard::new("After the move", game, &now, &table.last_play(Viewer::Referee)),
        ],
    }
}
