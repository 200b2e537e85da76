//! Whether a test that goes otherwise beside some strangers has lost something of the tested rule's.

use super::case::StackedTest;
use super::in_step::TestComparison;
use super::replay::{TestReplay, has_parts};
use super::report::FileSpan;
use crate::testing::games::Games;
use crate::testing::steps::TestStep;
use language::check::effects::Part;
use std::cell::{LazyCell, RefCell};

pub enum StackFinding {
    Passes,
    /// Whatever else goes wrong cannot be seen until the stranger that did this is taken away.
    OutOfStep,
    /// The strangers do the same without the tested rule, and take nothing of that rule's.
    Incidental,
    Fails {
        step: usize,
        found: String,
        cause: Option<FileSpan>,
    },
}

impl StackedTest<'_> {
    pub fn verdict(&self, strangers: &[usize], games: &mut Games) -> StackFinding {
        let steps = &self.written.script.steps;
        let is_snapshot = |step: usize| matches!(steps[step].what, TestStep::Snapshot { .. });
        let Some(beside) = self.replay(strangers, false, games) else { return StackFinding::OutOfStep };
        if beside.passes() && !(0..steps.len()).any(is_snapshot) {
            return StackFinding::Passes;
        }
        let Some(home) = self.replay(&[], false, games).filter(TestReplay::passes) else {
            return StackFinding::Incidental;
        };
        let comparison = TestComparison { home: &home, beside: &beside, is_about_turns: self.is_about_turns() };
        let games = RefCell::new(games);
        let silenced = |strangers: &[usize]| {
            (!self.is_of_whole_game()).then(|| self.replay(strangers, true, &mut games.borrow_mut())).flatten()
        };
        let (home_silenced, beside_silenced) = (LazyCell::new(|| silenced(&[])), LazyCell::new(|| silenced(strangers)));
        let has = |replay: &Option<TestReplay>, step, fact| replay.as_ref().is_some_and(|it| it.has_fact(step, fact));
        let mut verdict = StackFinding::Passes;
        for (step, (ours, theirs)) in home.steps.iter().zip(&beside.steps).enumerate() {
            if theirs.failure.is_none() && (!is_snapshot(step) || ours.facts == theirs.facts) {
                continue;
            }
            let script = self.written.script;
            let is_from_the_start = script.from_the_start || script.given.is_empty();
            if comparison.is_set_up_otherwise(is_from_the_start) || !theirs.is_fault && comparison.is_out_of_step(step)
            {
                return StackFinding::OutOfStep;
            }
            // A fact is the tested rule's business if that rule brings it about, or has a part in its loss.
            let lost = || {
                let mut lost = ours.facts.difference(&theirs.facts);
                lost.find(|fact| !has(&home_silenced, step, fact) || has(&beside_silenced, step, fact))
            };
            let let_through = || theirs.facts.difference(&ours.facts).find(|fact| has(&home_silenced, step, fact));
            let counts = match &steps[step].what {
                _ if theirs.is_fault || self.is_on_request && !is_snapshot(step) => true,
                TestStep::Expect(_) | TestStep::Snapshot { .. } => lost().is_some() || let_through().is_some(),
                // A house rule's example must still be playable. In one of the game's own, any move may be incidental.
                _ if self.acts_in(&home, step) => !self.is_in_game() || lost().is_some(),
                _ => !is_same_before(&home, &beside, step) && lost().is_some(),
            };
            if counts {
                let found = match (&theirs.failure, has_parts(&steps[step].what).then(lost).flatten()) {
                    (Some(failure), _) => failure.clone(),
                    (None, Some(fact)) => format!("it is no longer so that {fact}"),
                    (None, None) => let_through().map_or(String::new(), |fact| format!("now {fact}")),
                };
                return StackFinding::Fails { step, found, cause: self.cause(&beside, strangers, step) };
            }
            if !is_snapshot(step) {
                verdict = StackFinding::Incidental;
            }
        }
        verdict
    }

    fn is_in_game(&self) -> bool {
        self.stack.rulebook().files[self.own_file].is_of_game
    }

    fn is_about_turns(&self) -> bool {
        let book = self.stack.rulebook();
        let mut own = book.clause_ids().filter(|&clause| usize::from(book.span_of(clause).file) == self.own_file);
        !self.is_of_whole_game() && own.any(|clause| book.effects(clause).writes.contains(&Part::Turns))
    }

    fn acts_in(&self, replay: &TestReplay, step: usize) -> bool {
        let own = &self.recipe.files[self.own_file].name;
        replay.clauses_fired(replay.start_of(step), step).any(|clause| replay.file_of(clause) == own)
    }

    /// The strangers' last clause to have had a say, up to the end of a step.
    fn cause(&self, replay: &TestReplay, strangers: &[usize], step: usize) -> Option<FileSpan> {
        replay.clauses_fired(0, step).rev().find_map(|clause| {
            let file =
                strangers.iter().map(|&file| &self.recipe.files[file]).find(|it| it.name == replay.file_of(clause))?;
            Some(FileSpan { file: file.clone(), span: replay.played.game().info().clauses[clause.index()].span })
        })
    }
}

/// Whether both stood with the same pieces and at the same decision as a step began.
fn is_same_before(home: &TestReplay, beside: &TestReplay, step: usize) -> bool {
    let [ours, theirs] = [home, beside].map(|replay| {
        let (game, state) = (replay.played.game(), &replay.played.moments()[replay.start_of(step) - 1].state);
        (game.position(state).pieces, game.status(state))
    });
    ours == theirs
}
