//! A redefinition leaves no event. It takes effect in a turn that would go otherwise without it.

use super::act::ActKind;
use game::{Fault, Game, Position, Runner};
use language::check::rulebook::LayerChange;
use model::Decision;

/// A game, and the same game without one rule's redefinitions.
pub struct Redefinitions {
    with: Game,
    without: Game,
}

/// What the redefinitions did, at which of the turn's decisions.
pub struct Effect {
    pub at: usize,
    pub kind: ActKind,
}

impl Redefinitions {
    /// `None` if the rule has no redefinition, or the game cannot do without it.
    pub fn of(game: &Game, rule: usize) -> Option<Self> {
        let (book, mut recipe) = (game.rulebook(), game.recipe().clone());
        let layers = book.definitions.values().flat_map(|definition| definition.layers.iter().skip(1));
        let meanings = layers.filter(|layer| matches!(layer.change, LayerChange::Meaning { .. }));
        let clauses = meanings.map(|layer| &book.clauses[layer.clause.index()]);
        for span in clauses.filter(|clause| clause.rule == rule).map(|clause| clause.span) {
            crate::silenced::blank(&mut recipe.files[usize::from(span.file)].text, span);
        }
        let without = (recipe != *game.recipe()).then(|| Game::compile(recipe).ok())??;
        Some(Self { with: game.clone(), without })
    }

    /// The decisions that would open a turn but for the redefinitions.
    pub fn withheld_at(&self, start: &Position) -> Vec<Decision> {
        let legal = |game: &Game| game.start_from(start).and_then(|state| game.legal(&state)).unwrap_or_default();
        let (allowed, mut withheld) = (legal(&self.with), legal(&self.without));
        withheld.retain(|decision| allowed.binary_search(decision).is_err());
        withheld
    }

    /// Plays one whole turn under both sets of rules. Either may fail to, and then nothing is known.
    pub fn effect_on(&self, start: &Position, turn: &[Decision]) -> Option<Effect> {
        let (mut with, mut without) = (runner_at(&self.with, start).ok()?, runner_at(&self.without, start).ok()?);
        let mut withheld = None;
        for (at, decision) in turn.iter().enumerate() {
            let index = with.find(decision)?;
            let Some(other_index) = without.find(decision).filter(|_| without.turns_played() == with.turns_played())
            else {
                return (*decision != Decision::STOP).then_some(Effect { at, kind: ActKind::Allows(*decision) });
            };
            if withheld.is_none() && without.choices() > with.choices() {
                withheld = only_in(&without, &with).map(|lost| Effect { at, kind: ActKind::Withholds(lost) });
            }
            with.take(index).and_then(|()| without.take(other_index)).ok()?;
        }
        let at = turn.len() - 1;
        if without.turns_played() < with.turns_played() {
            return withheld.or(only_in(&without, &with).map(|lost| Effect { at, kind: ActKind::Withholds(lost) }));
        }
        let is_altered = self.with.position(&with.state()) != self.without.position(&without.state());
        is_altered.then_some(Effect { at, kind: ActKind::Alters }).or(withheld)
    }
}

fn runner_at(game: &Game, position: &Position) -> Result<Runner, Fault> {
    let mut runner = game.runner();
    runner.load(&game.start_from(position)?)?;
    Ok(runner)
}

/// The least, so that the order in which a program offers them does not count.
fn only_in(runner: &Runner, other: &Runner) -> Option<Decision> {
    let mut known: Vec<_> = (0..other.choices()).map(|index| other.decision(index)).collect();
    known.sort_unstable();
    let offered = (0..runner.choices()).map(|index| runner.decision(index));
    offered.filter(|decision| *decision != Decision::STOP && known.binary_search(decision).is_err()).min()
}
