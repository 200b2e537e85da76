//! One test on one stack: which of the stack's files are strangers to it, and the games that are made with some of them.

use super::replay::TestReplay;
use super::{Bench, WrittenTest};
use crate::explain::name_of;
use crate::silenced::{Left, silenced};
use crate::testing::games::Games;
use game::{Game, Recipe};
use language::check::Rulebook;
use language::check::rulebook::LayerChange;
use language::check::tree::ExprKind;
use model::source::Span;

pub struct StackedTest<'a> {
    pub written: WrittenTest<'a>,
    pub stack: &'a Game,
    /// The stack, with what the test itself asks for.
    pub recipe: Recipe,
    /// Files of the stack, by their index, as are the next two.
    pub own_file: usize,
    pub strangers: Vec<usize>,
    /// The strangers that the test is not held against.
    pub excused: Vec<usize>,
    /// The rules that each stranger declares.
    declared: Vec<(usize, Vec<String>)>,
    pub is_on_request: bool,
}

impl<'a> StackedTest<'a> {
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
        let strangers: Vec<usize> =
            (1..outlines.len()).filter(is_stranger).filter(|&file| !recipe.files[file].is_attachment()).collect();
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

    /// Plays the test with just some of the strangers.
    pub fn replay(&self, strangers: &[usize], is_silenced: bool, games: &mut Games) -> Option<TestReplay> {
        let mut recipe = self.recipe.clone();
        if is_silenced {
            recipe = silenced(&recipe, self.own_file, None, Left::Names);
        }
        for (file, rules) in self.declared.iter().rev().filter(|(file, _)| !strangers.contains(file)) {
            recipe.files.remove(*file);
            recipe.without.retain(|name| !rules.contains(&name.replace('-', "_")));
        }
        let game = games.compile(recipe.clone()).or_else(|_| games.compile(recipe.less_stray_options()));
        // A test's position need not be one that play can reach, so a stranger's promises do not hold for it.
        let is_strangers = |name: &str| strangers.iter().any(|&file| self.recipe.files[file].name == name);
        TestReplay::of(&game.ok()?, self.written, |file| self.is_on_request || !is_strangers(file))
    }

    pub fn is_of_whole_game(&self) -> bool {
        let role = self.stack.rulebook().files[self.own_file];
        role.is_of_game && usize::from(role.head) == self.own_file
    }
}

/// The names of a file's rules.
pub fn names_in(stack: &Game, file: usize) -> impl Iterator<Item = String> {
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
