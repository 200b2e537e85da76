//! Same meaning, same game: rules that are written differently have the same legal moves and odds, tell each seat the
//! same, and draw the same warnings.
//!
//! `REWRITINGS=N` tries each stack N times, and N times as many random rules.

mod rewrites;

use crate::random_rules::random_house_rules;
use crate::support::shipped_games_and_house_rules;
use houserules::internal::warnings_by_reading;
use houserules::load::{self, GameChoice};
use houserules::{Decision, Event, Game, Happening, Random, Recipe, Seat, SourceFile, State, Status, Viewer};
use rewrites::{RENAMED, WAYS, Way, rewritten};
use std::collections::BTreeMap;

const DECISIONS: usize = 24;

fn rounds() -> u64 {
    std::env::var("REWRITINGS").map_or(1, |count| count.parse().unwrap())
}

#[test]
fn shipped_rules_play_alike_however_they_are_written() {
    let mut tally = Tally::default();
    for (number, (name, game)) in (0..).zip(shipped_games_and_house_rules()) {
        (0..rounds()).for_each(|round| tally.compare(game.recipe(), 1000 * round + number, &name));
    }
    tally.assert_all_alike();
}

#[test]
fn random_rules_play_alike_however_they_are_written() {
    let mut tally = Tally::default();
    for seed in 0..24 * rounds() {
        let [game, house_rules @ ..] = random_house_rules(seed);
        let mut recipe = load::recipe(&GameChoice::named("checkers")).unwrap();
        recipe.files[1] = SourceFile { name: "game.rules".into(), text: game };
        let files =
            (1..).zip(house_rules).map(|(number, text)| SourceFile { name: format!("rule{number}.rules"), text });
        recipe.files.extend(files);
        tally.compare(&recipe, seed, "random rules");
    }
    tally.assert_all_alike();
}

#[derive(Default)]
struct Tally {
    /// How many places were rewritten.
    places: BTreeMap<Way, usize>,
    differences: Vec<String>,
}

impl Tally {
    /// Rewrites in all seven ways at once. Where that shows a difference, it looks for the first way that makes one.
    fn compare(&mut self, recipe: &Recipe, seed: u64, name: &str) {
        // A shipped file is linted only if it has been edited.
        let mut recipe = recipe.clone();
        recipe.files[1..].iter_mut().for_each(|file| file.text += "\n");
        let (mut stages, mut random) = (vec![recipe], Random::new(seed));
        for way in WAYS {
            let (recipe, count) = rewritten(&stages[stages.len() - 1], way, &mut random);
            *self.places.entry(way).or_default() += count;
            stages.push(recipe);
        }
        let expected = record(&stages[0], seed);
        assert!(expected.len() > 1, "{name}: {expected:?}");
        if record(&stages[WAYS.len()], seed) == expected {
            return;
        }
        self.differences.extend(WAYS.iter().zip(stages.windows(2)).find_map(|(way, pair)| {
            let found = record(&pair[1], seed);
            let line = (0..found.len().max(expected.len())).find(|&line| found.get(line) != expected.get(line))?;
            let [old, new] = [0, 1].map(|side| pair[side].files.iter().map(|file| &*file.text).collect::<String>());
            let diff = similar::TextDiff::from_lines(&old, &new).unified_diff().context_radius(0).to_string();
            let (found, expected) = (found.get(line), expected.get(line));
            Some(format!("{way:?} changed {name}, seed {seed}:\nexpected {expected:?}\n   found {found:?}\n{diff}"))
        }));
    }

    fn assert_all_alike(&self) {
        assert!(self.differences.is_empty(), "{}", self.differences.join("\n"));
        assert!(WAYS.iter().all(|way| self.places[way] >= 3), "{:?}", self.places);
    }
}

/// The warnings, and then all that a seeded game offers and shows.
fn record(recipe: &Recipe, seed: u64) -> Vec<String> {
    let fast = &match Game::compile(recipe.clone()) {
        Ok(game) => game,
        Err(errors) => return vec![errors.to_string()],
    };
    let mut lines: Vec<String> = warnings_by_reading(fast).list.into_iter().map(|warning| warning.message).collect();
    lines.sort();
    lines.dedup();
    let (game, mut random) = (fast.plain().unwrap(), Random::new(seed));
    let (mut next, mut fast_state) = (game.start_traced(None), fast.start());
    for _ in 0..DECISIONS {
        let (Ok((state, events)), Ok(twin)) = (&next, &fast_state) else { break };
        let odds = game.odds(state).unwrap();
        assert_eq!(fast.odds(twin).unwrap(), odds, "the two programs differ");
        lines.extend((0..game.info().players.len()).map(|seat| told(&game, state, events, Seat(seat as _))));
        lines.push(odds.iter().map(|(it, weight)| format!("{} ({weight}), ", text_of(&game, it))).collect());
        if let Status::Over(_) = game.status(state) {
            break;
        }
        let decision = game.random_decision(state, &mut random).unwrap();
        lines.push(text_of(&game, &decision));
        (next, fast_state) = (game.apply_traced(state, &decision), fast.apply(twin, &decision));
    }
    lines.into_iter().map(|line| line.replace(RENAMED, "")).collect()
}

/// A `choose` among effects has no name of its own, and goes by that of what holds it.
fn text_of(game: &Game, decision: &Decision) -> String {
    let text = game.decision_text(decision);
    match text.split_once(' ') {
        Some((_, chosen)) if !game.rulebook().moves.contains_key(&decision.action) => chosen.into(),
        _ => text,
    }
}

/// What a seat sees, and what it is told has happened. Which clause did it is a matter of how the rules are written.
fn told(game: &Game, state: &State, events: &[Event], seat: Seat) -> String {
    let viewer = Viewer::Seat(seat);
    let happened = game.visible_events(state, events, viewer).into_iter().flat_map(|event| match event.what {
        Happening::Fired => Vec::new(),
        // Two adds are told as two, and a `set` as one.
        Happening::Tagged { piece, tag, change } => one_by_one(&(piece.cell, tag), change),
        Happening::Marked { cell, mark, owner, change } => one_by_one(&(cell, mark, owner), change),
        Happening::Stored { store, token, change } => one_by_one(&(store, token), change),
        Happening::Ending { winner, .. } => vec![format!("ending for {winner:?}")],
        what => vec![format!("{what:?}")],
    });
    let mut view = game.view(state, viewer);
    let status = std::mem::replace(&mut view.status, Status::Chance);
    let asked = if let Status::Decide(prompt) = status { format!("{:?}", prompt.seat) } else { format!("{status:?}") };
    format!("{:?} {asked} {view:?}", happened.collect::<Vec<_>>())
}

fn one_by_one(count: &dyn std::fmt::Debug, change: i64) -> Vec<String> {
    vec![format!("{count:?} by {}", change.signum()); change.unsigned_abs() as usize]
}
