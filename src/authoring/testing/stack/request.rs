//! `test --with`: each test that passes at home, again beside some house rules.

use super::blame::Blame;
use super::case::StackedTest;
use super::{Bench, WrittenTest};
use crate::testing::files::Files;
use crate::testing::games::{Games, TestSubject};
use game::load::GameChoice;

#[derive(Default)]
pub struct StackRequest {
    bench: Bench,
    pub set_aside: usize,
    has_loaded: bool,
    /// The shortest account of why the rules did not load on some test's game.
    refusal: Option<String>,
}

impl StackRequest {
    /// Gives what went wrong.
    pub(in crate::testing) fn try_test(
        &mut self,
        written: WrittenTest,
        subject: &TestSubject,
        home: GameChoice,
        with: &[String],
        files: &Files,
        games: &mut Games,
    ) -> Option<String> {
        let stack = games.load(files, GameChoice { with: [&home.with, with].concat(), ..home.clone() });
        self.has_loaded |= stack.is_ok();
        let refusals = self.refusal.take().into_iter().chain(stack.as_ref().err().map(ToString::to_string));
        self.refusal = refusals.min_by_key(String::len);
        let finding = stack.ok().zip(games.recipe(files, &home)).and_then(|(stack, home)| {
            let tested = subject.file.as_ref().and_then(|path| files.read(path).ok());
            let own_file = tested.and_then(|tested| stack.recipe().files.iter().position(|it| it.text == tested.text));
            let own_file = own_file.unwrap_or(stack.rulebook().header.name.span.file.into());
            Some(
                StackedTest::on_request(written, &stack, own_file, &home, &mut self.bench)?
                    .decide(&mut self.bench, games),
            )
        });
        match finding {
            Some(Blame::Clash(clash)) => return Some(clash.details()),
            Some(Blame::Passes) => {}
            Some(Blame::Excused) | None => self.set_aside += 1,
        }
        None
    }

    /// A rule for one game is no mistake among the tests of many, but one that loads on none is.
    pub fn complaint(&self) -> Option<String> {
        let refusal = self.refusal.as_ref().filter(|_| !self.has_loaded)?;
        Some(format!("what --with adds does not load on the game of any test\n{refusal}"))
    }
}
