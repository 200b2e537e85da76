//! Plays a line again with the two rules loaded the other way round.

use super::line::PlayedLine;
use super::party::{Party, source};
use display::words::transcript::sentences;
use game::{Game, Position, Recipe, State};
use model::{Decision, Event};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

/// The most decisions that are listed as legal in one order only.
const MOST_LISTED: usize = 6;

pub struct Reordering {
    /// The name of the rule that is loaded later, and of the other.
    later: String,
    earlier: String,
    /// The later rule just before the earlier one.
    swapped: Reloaded,
    /// The later rule just after the earlier one, so that no rule between them takes the blame.
    adjacent: Reloaded,
}

/// Compiled when it is first needed. Rules that need one another may not load in another order.
struct Reloaded {
    recipe: Recipe,
    game: OnceLock<Option<Game>>,
}

/// How a game goes in the other order.
pub struct OtherOrder {
    pub first: String,
    pub second: String,
    /// What happens in the last turn that can be played.
    pub story: Vec<String>,
    pub differences: Vec<String>,
}

/// Where a line leaves a game, in terms that do not depend on the order of declarations.
#[derive(PartialEq)]
struct Upshot {
    /// How many of the decisions were legal.
    played: usize,
    position: Position,
    legal: BTreeSet<String>,
}

impl Reordering {
    /// `None` where one rule is in a game's file and the other is not, as a game is always loaded first.
    pub fn of(game: &Game, mut pair: [&Party; 2]) -> Option<Self> {
        pair.sort_by_key(|party| party.rule);
        let [earlier, later] = pair;
        let (mut swapped, mut adjacent) = (game.recipe().clone(), game.recipe().clone());
        if earlier.file == later.file {
            let [first, second] = pair.map(|party| &game.info().rules[party.rule]);
            if first.is_top_level {
                return None;
            }
            for (place, other) in [(second.span, first.span), (first.span, second.span)] {
                swapped.files[later.file]
                    .text
                    .replace_range(place.start as usize..place.end as usize, source(game, other));
            }
        } else if earlier.is_in_game_file || later.is_in_game_file {
            return None;
        } else {
            swapped.files[earlier.file..=later.file].rotate_right(1);
            adjacent.files[earlier.file + 1..=later.file].rotate_right(1);
        }
        let [swapped, adjacent] = [swapped, adjacent].map(|recipe| Reloaded { recipe, game: OnceLock::new() });
        Some(Self { later: later.name.clone(), earlier: earlier.name.clone(), swapped, adjacent })
    }

    /// Whether the order of these two rules alone changes where a line leaves the game.
    pub fn changes(&self, plain: &Game, line: &PlayedLine) -> bool {
        let as_loaded = upshot(plain, &line.last().state, line.0.len() - 1);
        let under = |variant: &Reloaded| variant.game().and_then(|game| Some(replay(game, plain, line)?.0));
        under(&self.swapped).is_some_and(|other| other != as_loaded) && under(&self.adjacent) == Some(as_loaded)
    }

    pub fn describe(&self, plain: &Game, line: &PlayedLine) -> OtherOrder {
        let (first, second) = (self.later.clone(), self.earlier.clone());
        let mut other_order = OtherOrder { first, second, story: Vec::new(), differences: Vec::new() };
        let Some(swapped) = self.swapped.game().and_then(|game| game.plain().ok()) else { return other_order };
        let Some((other, events)) = replay(&swapped, plain, line) else { return other_order };
        let last = &line.0[other.played];
        other_order.story = sentences(&swapped, &events[last.turn_began..].concat());
        other_order.differences = differences(&other, &upshot(plain, &last.state, other.played));
        if let Some(next) = line.decisions().nth(other.played) {
            other_order.differences.push(format!("The game cannot go on with {}.", plain.decision_text(&next)));
        }
        other_order
    }
}

impl Reloaded {
    fn game(&self) -> Option<&Game> {
        self.game.get_or_init(|| Game::compile(self.recipe.clone()).ok()).as_ref()
    }
}

/// Makes a line's decisions in another game for as long as they are legal. Gives each one's events too.
fn replay(game: &Game, original: &Game, line: &PlayedLine) -> Option<(Upshot, Vec<Vec<Event>>)> {
    let (mut state, mut events) = (game.start().ok()?, Vec::new());
    for decision in line.decisions() {
        let Some((next, caused)) = make_again(game, &state, original, &decision) else { break };
        state = next;
        events.push(caused);
    }
    Some((upshot(game, &state, events.len()), events))
}

/// Makes one game's decision in another, if it is legal there.
pub fn make_again(game: &Game, state: &State, original: &Game, decision: &Decision) -> Option<(State, Vec<Event>)> {
    let text = original.decision_text(decision);
    let is_it = |other: &Decision| other.cells().eq(decision.cells()) && game.decision_text(other) == text;
    game.apply_traced(state, &game.legal(state).ok()?.into_iter().find(is_it)?).ok()
}

fn upshot(game: &Game, state: &State, played: usize) -> Upshot {
    let mut position = game.position(state);
    position.state.histories.clear();
    position.state.history_checks.clear();
    for piece in position.pieces.values_mut() {
        let mut words: Vec<_> = piece.split(' ').collect();
        words[2..].sort_unstable();
        *piece = words.join(" ");
    }
    let legal = game.legal(state).unwrap_or_default();
    Upshot { played, position, legal: legal.iter().map(|decision| game.decision_text(decision)).collect() }
}

/// One sentence for each thing that is not as in the order loaded.
fn differences(other: &Upshot, loaded: &Upshot) -> Vec<String> {
    let (facts, usual) = (facts(&other.position), facts(&loaded.position));
    let mut found = Vec::new();
    for subject in facts.keys().chain(usual.keys()).collect::<BTreeSet<_>>() {
        let [now, before] = [&facts, &usual].map(|facts| facts.get(subject).map_or("nothing", String::as_str));
        found.extend((now != before).then(|| format!("{subject}: {now}, instead of {before}.")));
    }
    // Another position has other moves as a matter of course.
    if found.is_empty() {
        for (one, another, label) in [(other, loaded, "Also legal"), (loaded, other, "No longer legal")] {
            let only: Vec<_> = one.legal.difference(&another.legal).take(MOST_LISTED).map(String::as_str).collect();
            found.extend((!only.is_empty()).then(|| format!("{label}: {}.", only.join(", "))));
        }
    }
    found
}

/// By what each is about.
fn facts(position: &Position) -> BTreeMap<String, String> {
    let counted = |counts: &BTreeMap<String, u64>, joiner: &str| {
        counts.iter().map(|(thing, count)| format!("{count}{joiner}{thing}")).collect::<Vec<_>>().join(", ")
    };
    let pieces = position.pieces.iter().map(|(cell, piece)| (cell.clone(), piece.clone()));
    let stores = position.stores.iter().map(|(store, tokens)| (store.clone(), counted(tokens, " ")));
    let marks = position.state.marks.iter().map(|(mark, cells)| (format!("The mark {mark}"), counted(cells, " on ")));
    let variables = position.state.vars.iter().map(|(name, value)| (name.clone(), value.to_string().replace('"', "")));
    let status = match (&position.result, &position.turn) {
        (Some(result), _) if result == "draw" => "a draw".to_owned(),
        (Some(winner), _) => format!("a win for {winner}"),
        (None, turn) => format!("a game that goes on with {} to move", turn.as_deref().unwrap_or("nobody")),
    };
    let piles = position.state.piles.iter().map(|(pile, things)| (pile.clone(), things.join(", ")));
    let all =
        pieces.chain(stores).chain(piles).chain(marks).chain(variables).chain([("The result".to_owned(), status)]);
    all.filter(|(_, what)| !what.is_empty()).collect()
}
