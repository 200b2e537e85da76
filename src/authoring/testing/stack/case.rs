//! One test on one stack: whether it fails there through a stranger's doing, and which stranger's.

use super::in_step::Comparison;
use super::replay::{Replay, has_parts};
use super::report::{Clash, Place};
use super::{Bench, MOST_COMPILED_TO_BLAME, WrittenTest};
use crate::explain::name_of;
use crate::silenced::{Left, silenced};
use crate::testing::games::Games;
use crate::testing::steps::TestStep;
use game::{Game, Recipe};
use language::check::Rulebook;
use language::check::effects::Part;
use language::check::rulebook::LayerChange;
use language::check::tree::ExprKind;
use model::source::{SourceFile, Span};
use std::cell::LazyCell;

pub enum Finding {
    Passes,
    /// It cannot be held against this stack, or fails by a change that is plainly asked for.
    Excused,
    Clash(Box<Clash>),
}

enum Verdict {
    Passes,
    /// Whatever else goes wrong cannot be seen until the stranger that did this is taken away.
    OutOfStep,
    /// The strangers do the same without the tested rule, and take nothing of that rule's.
    Incidental,
    Fails {
        step: usize,
        found: String,
        cause: Option<Place>,
    },
}

pub struct Case<'a> {
    written: WrittenTest<'a>,
    stack: &'a Game,
    /// The stack, with what the test itself asks for.
    recipe: Recipe,
    /// Files of the stack, by their index, as are the next two.
    own_file: usize,
    strangers: Vec<usize>,
    /// The strangers that the test is not held against.
    excused: Vec<usize>,
    /// The rules that each stranger declares.
    declared: Vec<(usize, Vec<String>)>,
    is_on_request: bool,
}

impl<'a> Case<'a> {
    /// `None` where the test is for another game, or for a rule that is not in force.
    pub fn on_stack(
        written: WrittenTest<'a>,
        stack: &'a Game,
        own_file: usize,
        home: &Recipe,
        bench: &mut Bench,
    ) -> Option<Self> {
        let mut case = Self::on_request(written, stack, own_file, home, bench)?;
        case.is_on_request = false;
        // A house rule is there to change the game. One that only adds to what players may pick is not.
        if case.is_of_whole_game() {
            case.excused.extend(case.strangers.iter().filter(|&&file| !is_picked(stack.rulebook(), file)));
        }
        Some(case)
    }

    pub fn on_request(
        written: WrittenTest<'a>,
        stack: &'a Game,
        own_file: usize,
        home: &Recipe,
        bench: &mut Bench,
    ) -> Option<Self> {
        let (book, mut recipe) = (stack.rulebook(), stack.recipe().clone());
        let outlines: Vec<_> = recipe.files.iter().map(|file| bench.outline(file)).collect();
        let mut is_at_home = vec![false; outlines.len()];
        for file in home.files.iter().skip(1) {
            let outline = bench.outline(file);
            let is_it = |index: &usize| {
                let known = &outlines[*index];
                recipe.files[*index].text == file.text
                    || outline.game.is_some() && known.game == outline.game
                    || outline.rules.iter().any(|rule| known.rules.contains(rule))
            };
            match (0..outlines.len()).find(is_it) {
                Some(index) => is_at_home[index] = true,
                None if outline.game.is_some() => return None,
                None => recipe.files.push(file.clone()),
            }
        }
        // What a stranger overrides, it plainly means to, so home goes without it too.
        let is_in_force = |name: &&String| book.clauses.iter().any(|clause| book.rules[clause.rule].name == **name);
        let own_rules = &outlines[own_file].rules;
        if outlines[own_file].game.is_none() && !own_rules.is_empty() && !own_rules.iter().any(|it| is_in_force(&it)) {
            return None;
        }
        recipe.without.extend(outlines.iter().flat_map(|it| &it.rules).filter(|name| !is_in_force(name)).cloned());
        recipe.without.extend(home.without.iter().cloned());
        recipe.without.sort();
        recipe.without.dedup();
        recipe.options.extend(home.options.clone());
        let is_stranger = |&file: &usize| !book.files[file].is_of_game && !is_at_home[file] && file != own_file;
        let strangers: Vec<usize> = (1..outlines.len()).filter(is_stranger).collect();
        let excused =
            strangers.iter().copied().filter(|&file| means_to_change(stack, file, own_file, &written.test.name));
        Some(Self {
            written,
            stack,
            recipe,
            own_file,
            excused: excused.collect(),
            declared: strangers.iter().map(|&file| (file, outlines[file].rules.clone())).collect(),
            strangers,
            is_on_request: true,
        })
        .filter(|_| written.script.load_errors.is_empty())
    }

    pub fn decide(&self, bench: &mut Bench, games: &mut Games) -> Finding {
        let mut present = self.strangers.clone();
        present.retain(|file| !self.excused.contains(file));
        let mut is_excused = !self.excused.is_empty();
        while !present.is_empty() {
            let verdict = self.verdict(&present, games);
            match verdict {
                Verdict::Passes if !is_excused => return Finding::Passes,
                Verdict::Passes | Verdict::Incidental => return Finding::Excused,
                Verdict::OutOfStep | Verdict::Fails { .. } => {}
            }
            match self.narrowed(present.clone(), verdict, bench, games) {
                (culprits, Verdict::Fails { step, found, cause }) => {
                    return Finding::Clash(Box::new(self.clash(&culprits, step, found, cause)));
                }
                (culprits, _) => present.retain(|file| !culprits.contains(file)),
            }
            is_excused = true;
        }
        if is_excused { Finding::Excused } else { Finding::Passes }
    }

    /// As few of some strangers as lead to the same sort of verdict.
    fn narrowed(
        &self,
        mut all: Vec<usize>,
        mut verdict: Verdict,
        bench: &mut Bench,
        games: &mut Games,
    ) -> (Vec<usize>, Verdict) {
        let sort = std::mem::discriminant(&verdict);
        let mut again = |some: &[usize]| {
            let known = games.count();
            let verdict = (bench.compiled_to_blame < MOST_COMPILED_TO_BLAME).then(|| self.verdict(some, games));
            bench.compiled_to_blame += games.count() - known;
            verdict.filter(|verdict| std::mem::discriminant(verdict) == sort)
        };
        let is_cause = |file: &usize| matches!(&verdict, Verdict::Fails { cause: Some(cause), .. } if cause.file.name == self.recipe.files[*file].name);
        let mut suspects = all.clone();
        suspects.sort_by_key(|file| !is_cause(file));
        for &file in suspects.iter().filter(|_| all.len() > 1) {
            if let Some(verdict) = again(&[file]) {
                return (vec![file], verdict);
            }
        }
        for file in suspects.into_iter().rev() {
            let others: Vec<usize> = all.iter().copied().filter(|&other| other != file).collect();
            if let Some(same) = (others.len() > 1).then(|| again(&others)).flatten() {
                (all, verdict) = (others, same);
            }
        }
        (all, verdict)
    }

    fn verdict(&self, strangers: &[usize], games: &mut Games) -> Verdict {
        let steps = &self.written.script.steps;
        let is_snapshot = |step: usize| matches!(steps[step].what, TestStep::Snapshot { .. });
        let Some(beside) = self.replay(strangers, false, games) else { return Verdict::OutOfStep };
        if beside.passes() && !(0..steps.len()).any(is_snapshot) {
            return Verdict::Passes;
        }
        let Some(home) = self.replay(&[], false, games).filter(Replay::passes) else { return Verdict::Incidental };
        let comparison = Comparison { home: &home, beside: &beside, is_about_turns: self.is_about_turns() };
        let games = std::cell::RefCell::new(games);
        let silenced = |strangers: &[usize]| {
            (!self.is_of_whole_game()).then(|| self.replay(strangers, true, &mut games.borrow_mut())).flatten()
        };
        let (home_silenced, beside_silenced) = (LazyCell::new(|| silenced(&[])), LazyCell::new(|| silenced(strangers)));
        let has = |replay: &Option<Replay>, step, fact| replay.as_ref().is_some_and(|it| it.has_fact(step, fact));
        let mut verdict = Verdict::Passes;
        for (step, (ours, theirs)) in home.steps.iter().zip(&beside.steps).enumerate() {
            if theirs.failure.is_none() && (!is_snapshot(step) || ours.facts == theirs.facts) {
                continue;
            }
            let script = self.written.script;
            let is_from_the_start = script.from_the_start || script.given.is_empty();
            if comparison.is_set_up_otherwise(is_from_the_start) || !theirs.is_fault && comparison.is_out_of_step(step)
            {
                return Verdict::OutOfStep;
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
                return Verdict::Fails { step, found, cause: self.cause(&beside, strangers, step) };
            }
            if !is_snapshot(step) {
                verdict = Verdict::Incidental;
            }
        }
        verdict
    }

    /// Plays the test with just some of the strangers.
    fn replay(&self, strangers: &[usize], is_silenced: bool, games: &mut Games) -> Option<Replay> {
        let mut recipe = self.recipe.clone();
        if is_silenced {
            recipe = silenced(&recipe, self.own_file, None, Left::Names);
        }
        for (file, rules) in self.declared.iter().rev().filter(|(file, _)| !strangers.contains(file)) {
            recipe.files.remove(*file);
            recipe.without.retain(|name| !rules.contains(&name.replace('-', "_")));
        }
        let game = games.compile(recipe.clone()).or_else(|_| games.compile(recipe.less_stray_options()));
        Replay::of(&game.ok()?, self.written)
    }

    fn is_of_whole_game(&self) -> bool {
        let role = self.stack.rulebook().files[self.own_file];
        role.is_of_game && usize::from(role.head) == self.own_file
    }

    fn is_in_game(&self) -> bool {
        self.stack.rulebook().files[self.own_file].is_of_game
    }

    fn is_about_turns(&self) -> bool {
        let book = self.stack.rulebook();
        let mut own = book.clause_ids().filter(|&clause| usize::from(book.span_of(clause).file) == self.own_file);
        !self.is_of_whole_game() && own.any(|clause| book.effects(clause).writes.contains(&Part::Turns))
    }

    fn acts_in(&self, replay: &Replay, step: usize) -> bool {
        let own = &self.recipe.files[self.own_file].name;
        replay.clauses_fired(replay.start_of(step), step).any(|clause| replay.file_of(clause) == own)
    }

    /// The strangers' last clause to have had a say, up to the end of a step.
    fn cause(&self, replay: &Replay, strangers: &[usize], step: usize) -> Option<Place> {
        replay.clauses_fired(0, step).rev().find_map(|clause| {
            let file =
                strangers.iter().map(|&file| &self.recipe.files[file]).find(|it| it.name == replay.file_of(clause))?;
            Some(Place { file: file.clone(), span: replay.played.game().info().clauses[clause.index()].span })
        })
    }

    fn clash(&self, culprits: &[usize], step: usize, found: String, cause: Option<Place>) -> Clash {
        let (book, WrittenTest { source, test, script }) = (self.stack.rulebook(), self.written);
        let rules_in = |file: usize| book.rules.iter().filter(move |rule| usize::from(rule.span.file) == file);
        let name_of = |file: usize| names_in(self.stack, file).next().unwrap_or_default();
        let in_test = |span: Span| Place { file: source.clone(), span };
        let first_rule = |file: usize| {
            let text: &SourceFile = &self.recipe.files[file];
            Some(Place { file: text.clone(), span: rules_in(file).next()?.span })
        };
        let cause = cause.or_else(|| first_rule(culprits[0]));
        // Of a file's several rules, the one that had a say.
        let culprit = |&file: &usize| {
            let holds_cause = |rule: &&model::RuleInfo| {
                cause.as_ref().is_some_and(|cause| {
                    cause.file.name == self.recipe.files[file].name
                        && (rule.span.start..rule.span.end).contains(&cause.span.start)
                })
            };
            let named = rules_in(file).filter(|rule| !rule.is_top_level).find(holds_cause);
            named.map_or_else(|| name_of(file), |rule| rule.name.clone())
        };
        Clash {
            rule: name_of(self.own_file),
            beside: culprits.iter().map(culprit).collect(),
            name: test.name.clone(),
            test: in_test(test.span),
            step: in_test(script.steps[step].span),
            found,
            cause,
        }
    }
}

/// Whether both stood with the same pieces and at the same decision as a step began.
fn is_same_before(home: &Replay, beside: &Replay, step: usize) -> bool {
    let [ours, theirs] = [home, beside].map(|replay| {
        let (game, state) = (replay.played.game(), &replay.played.moments()[replay.start_of(step) - 1].state);
        (game.position(state).pieces, game.status(state))
    });
    ours == theirs
}

/// The names of a file's rules.
fn names_in(stack: &Game, file: usize) -> impl Iterator<Item = String> {
    let rules = stack.info().rules.iter().enumerate();
    rules.filter(move |(_, rule)| usize::from(rule.span.file) == file).map(|(rule, _)| name_of(stack, rule))
}

/// Whether a file says that it changes a test, or brings a board or players of its own.
fn means_to_change(stack: &Game, file: usize, tested: usize, test: &str) -> bool {
    let book = stack.rulebook();
    let is_in_file = |span: Span| usize::from(span.file) == file;
    let mut changes = book.changes.iter().filter(|change| is_in_file(change.span));
    changes.any(|change| names_in(stack, tested).any(|rule| change.covers(&rule, test)))
        || book.boards.iter().any(|board| is_in_file(book.span_of(board.clause)))
        || book.seatings.iter().flatten().any(|side| is_in_file(side.span))
}

/// Whether a file adds a word of its own to one of the game's lists, as a special rule that players may pick does.
fn is_picked(book: &Rulebook, file: usize) -> bool {
    let lists = book.definitions.iter().filter(|(name, _)| usize::from(book.name(**name).span.file) != file);
    lists.flat_map(|(_, list)| &list.layers).any(|layer| {
        let LayerChange::Addition { items, .. } = &layer.change else { return false };
        items
            .iter()
            .any(|item| matches!(item.kind, ExprKind::Word(word) if usize::from(book.name(word).span.file) == file))
    })
}
