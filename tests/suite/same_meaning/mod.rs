//! Same meaning, same game: rules that are written differently have the same legal moves and odds, tell each seat the
//! same, and draw the same warnings.
//!
//! `REWRITINGS=N` tries each stack N times, and N times as many random rules.

mod rewrites;

use crate::random_rules::random_house_rules;
use crate::support::{from_text, shipped_games_and_house_rules};
use houserules::internal::warnings_by_reading;
use houserules::{Event, Game, Happening, Random, Recipe, Seat, SourceFile, State, Status, Viewer};
use rewrites::{RENAMED, WAYS, Way, rewritten};
use std::collections::BTreeMap;

const DECISIONS: usize = 40;

fn rounds() -> u64 {
    std::env::var("REWRITINGS").map_or(1, |count| count.parse().unwrap())
}

#[test]
fn shipped_rules_play_alike_however_they_are_written() {
    let mut changed = BTreeMap::new();
    for (number, (name, game)) in (0..).zip(shipped_games_and_house_rules()) {
        (0..rounds()).for_each(|round| assert_alike(&game, 1000 * round + number, &name, &mut changed));
    }
    assert!(WAYS.iter().all(|way| changed[way] >= 5), "{changed:?}");
}

#[test]
fn random_rules_play_alike_however_they_are_written() {
    let mut changed = BTreeMap::new();
    for seed in 0..40 * rounds() {
        let [game, house_rules @ ..] = random_house_rules(seed);
        let mut recipe = from_text(&game).recipe().clone();
        let files = (1..).zip(house_rules).map(|(number, text)| SourceFile { name: format!("rule{number}.rules"), text });
        recipe.files.extend(files);
        assert_alike(&compiled(recipe), seed, "random rules", &mut changed);
    }
    assert!(WAYS.iter().all(|way| changed[way] >= 5), "{changed:?}");
}

/// Rewrites in all seven ways at once. Where that shows a difference, it looks for the first way that makes one.
fn assert_alike(game: &Game, seed: u64, name: &str, changed: &mut BTreeMap<Way, usize>) {
    // A shipped file is linted only if it has been edited.
    let mut recipe = game.recipe().clone();
    recipe.files[1..].iter_mut().for_each(|file| file.text += "\n");
    let (mut stages, mut random) = (vec![recipe], Random::new(seed));
    for way in WAYS {
        let (recipe, count) = rewritten(&stages[stages.len() - 1], way, &mut random);
        *changed.entry(way).or_default() += count;
        stages.push(recipe);
    }
    let expected = record(&compiled(stages[0].clone()), seed);
    if record(&compiled(stages[WAYS.len()].clone()), seed) == expected {
        return;
    }
    for (way, pair) in WAYS.iter().zip(stages.windows(2)) {
        let found = record(&compiled(pair[1].clone()), seed);
        let Some(line) = (0..found.len().max(expected.len())).find(|&line| found.get(line) != expected.get(line)) else {
            continue;
        };
        let texts = |recipe: &Recipe| recipe.files.iter().map(|file| file.text.clone()).collect::<String>();
        let diff = similar::TextDiff::from_lines(&texts(&pair[0]), &texts(&pair[1])).unified_diff().to_string();
        let (before, found, expected) = (&expected[line.saturating_sub(3)..line], found.get(line), expected.get(line));
        panic!("{way:?} changed {name}, seed {seed}:\n{diff}\nafter {before:#?}\nexpected {expected:?}\n   found {found:?}");
    }
}

fn compiled(recipe: Recipe) -> Game {
    Game::compile(recipe).unwrap_or_else(|error| panic!("{error}"))
}

/// The warnings, and then all that a seeded game offers and shows.
fn record(fast: &Game, seed: u64) -> Vec<String> {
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
        lines.push(odds.iter().map(|(it, weight)| format!("{} ({weight}), ", game.decision_text(it))).collect());
        if let Status::Over(_) = game.status(state) {
            break;
        }
        let decision = game.random_decision(state, &mut random).unwrap();
        lines.push(game.decision_text(&decision));
        (next, fast_state) = (game.apply_traced(state, &decision), fast.apply(twin, &decision));
    }
    lines.into_iter().map(|line| line.replace(RENAMED, "")).collect()
}

/// What a seat sees, and what it is told has happened. Which clause did it is a matter of how the rules are written.
fn told(game: &Game, state: &State, events: &[Event], seat: Seat) -> String {
    let viewer = Viewer::Seat(seat);
    let happened = game.visible_events(state, events, viewer).into_iter().filter_map(|event| match event.what {
        Happening::Fired => None,
        Happening::Ending { winner, .. } => Some(format!("ending for {winner:?}")),
        what => Some(format!("{what:?}")),
    });
    let mut view = game.view(state, viewer);
    let status = std::mem::replace(&mut view.status, Status::Chance);
    let asked = if let Status::Decide(prompt) = status { format!("{:?}", prompt.seat) } else { format!("{status:?}") };
    format!("{:?} {asked} {view:?}", happened.collect::<Vec<_>>())
}
