//! The plain and the optimised program agree at every decision, and stacked rules play together.

use crate::random_rules::random_rules;
use houserules::load::{self, GameChoice, ShippedGame};
use houserules::{Game, Outcome, Random, Recipe, Seat, SourceFile, Status, Viewer};
use std::collections::BTreeMap;

#[test]
fn both_programs_agree_on_every_shipped_game_and_house_rule() {
    for game in load::shipped_games() {
        assert_programs_agree(&stacked(&game.name, &[]), 4, 150, &game.name);
        for rule in game.house_rules.iter().filter(|rule| !rule.is_included && !rule.is_for_any_game) {
            let needed = if rule.name == "freeze-penalty" { vec!["series", &rule.name] } else { vec![&*rule.name] };
            assert_programs_agree(&stacked(&game.name, &needed), 2, 100, &rule.name);
        }
    }
}

#[test]
fn both_programs_agree_on_random_rules() {
    let prelude = load::recipe(&GameChoice::named("checkers")).unwrap().files.remove(0);
    let mut decisions = 0;
    let count = std::env::var("RANDOM_RULE_SETS").map_or(150, |count| count.parse().unwrap());
    for seed in 0..count {
        let text = random_rules(seed);
        let files = vec![prelude.clone(), SourceFile { name: "random.rules".into(), text: text.clone() }];
        let game =
            Game::compile(Recipe { files, ..Recipe::default() }).unwrap_or_else(|error| panic!("{error}\n{text}"));
        decisions += assert_programs_agree(&game, 2, 30, &text);
    }
    assert!(decisions > 10 * count, "the random games are too short to show anything: {decisions} decisions");
}

#[test]
fn every_pair_of_special_rules_plays_to_an_end() {
    let shipped = shipped("evasion-diamond");
    let rules: Vec<_> = shipped.house_rules.iter().filter(|rule| !rule.is_for_any_game).collect();
    let game = stacked(
        &shipped.name,
        &rules.iter().filter(|rule| !rule.is_included).map(|rule| &*rule.name).collect::<Vec<_>>(),
    );
    assert!(rules.len() >= 15);
    let (mut random, mut finished, mut played) = (Random::new(1), 0, 0);
    for (place, one) in rules.iter().enumerate() {
        for other in &rules[place + 1..] {
            // Both players take both rules, so that each meets the other as friend and as enemy.
            let names = [&one.name, &other.name].map(|name| name.replace('-', "_"));
            let (mut state, mut picked) = (game.start().unwrap(), 0);
            while game.view(&state, Viewer::Referee).setup_turn.is_some() {
                let mut legal = game.legal(&state).unwrap();
                let is_wanted =
                    |text: String| text.split(' ').nth(1).is_some_and(|word| names.iter().any(|name| name == word));
                if legal.iter().any(|decision| is_wanted(game.decision_text(decision))) {
                    legal.retain(|decision| is_wanted(game.decision_text(decision)));
                    picked += 1;
                }
                state = game.apply(&state, &legal[random.below(legal.len() as u32) as usize]).unwrap();
            }
            assert_eq!(picked, 4, "{names:?}");
            let mut runner = game.runner();
            for _ in 0..5 {
                runner.load(&state).unwrap();
                finished += u32::from(runner.playout(&mut random, 1000).unwrap().outcome.is_some());
                played += 1;
            }
        }
    }
    assert!(finished * 100 >= played * 95, "only {finished} of {played} games ended");
}

#[test]
fn every_allowed_pair_of_hat_variants_plays_to_an_end() {
    let shipped = shipped("magic-hats");
    let variants: Vec<_> = shipped
        .house_rules
        .iter()
        .filter(|rule| !rule.is_included && !rule.is_for_any_game)
        .map(|rule| &*rule.name)
        .collect();
    assert!(variants.len() >= 7);
    let mut random = Random::new(1);
    for (place, &one) in variants.iter().enumerate() {
        for &other in variants[place + 1..].iter().filter(|other| !(one.ends_with("draft") && other.ends_with("draft")))
        {
            let game = stacked(&shipped.name, &[one, other]);
            let (start, mut runner) = (game.start().unwrap(), game.runner());
            for _ in 0..20 {
                runner.load(&start).unwrap();
                assert!(runner.playout(&mut random, 5000).unwrap().outcome.is_some(), "{one} with {other}");
            }
        }
    }
}

#[test]
fn playouts_give_the_known_odds_of_tic_tac_toe() {
    let game = stacked("tic-tac-toe", &[]);
    let (start, mut runner, mut random) = (game.start().unwrap(), game.runner(), Random::new(1));
    let (mut first_wins, mut draws, mut decisions) = (0, 0, 0);
    for _ in 0..20_000 {
        runner.load(&start).unwrap();
        let playout = runner.playout(&mut random, 100).unwrap();
        assert_eq!(playout.decisions, playout.turns);
        first_wins += i32::from(matches!(playout.outcome, Some(Outcome::Win { seat: Seat(0), .. })));
        draws += i32::from(playout.outcome == Some(Outcome::Draw));
        decisions += playout.decisions;
    }
    // 737/1260 and 8/63 of the games, which last 7.626 turns on average.
    assert!((first_wins - 11_698).abs() < 250 && (draws - 2_540).abs() < 170, "{first_wins} {draws}");
    assert!(decisions.abs_diff(152_524) < 700, "{decisions}");
}

#[test]
fn a_playout_draws_evenly_among_the_moves_that_afterwards_allows() {
    let text = "game g\nplayers a, b\nboard rectangle(8, 2)\npieces stone\n\
        move place(to in empty rank(1)) { put stone on to }\nafterwards no (my pieces and column(2..6))";
    let mut recipe = load::recipe(&GameChoice::named("checkers")).unwrap();
    recipe.files[1] = SourceFile { name: "g.rules".into(), text: text.into() };
    let game = Game::compile(recipe).unwrap();
    let (start, mut runner, mut random) = (game.start().unwrap(), game.runner(), Random::new(1));
    let mut counts = BTreeMap::new();
    for _ in 0..3000 {
        runner.load(&start).unwrap();
        runner.playout(&mut random, 2).unwrap();
        assert_eq!(runner.choices(), 2, "a playout that stops leaves every legal move on offer");
        let pieces = game.position(&runner.state()).pieces;
        *counts.entry(pieces.into_keys().find(|cell| cell.ends_with('2')).unwrap()).or_insert(0) += 1;
    }
    assert_eq!(counts.keys().collect::<Vec<_>>(), ["a2", "g2", "h2"]);
    assert!(counts.values().all(|count| (900..1100).contains(count)), "{counts:?}");
}

fn shipped(name: &str) -> ShippedGame {
    load::shipped_games().into_iter().find(|game| game.name == name).unwrap()
}

fn stacked(game: &str, rules: &[&str]) -> Game {
    let choice = GameChoice { with: rules.iter().map(|&rule| rule.into()).collect(), ..GameChoice::named(game) };
    load::game(&choice).unwrap_or_else(|error| panic!("{error}"))
}

/// Gives the number of decisions compared.
fn assert_programs_agree(fast: &Game, games: u64, most_decisions: u32, context: &str) -> u64 {
    let (plain, mut compared) = (fast.plain().unwrap_or_else(|error| panic!("{error}\n{context}")), 0);
    for seed in 0..games {
        let (mut random, mut history) = (Random::new(seed), Vec::new());
        let (mut ours, mut theirs) = (fast.start(), plain.start());
        for _ in 0..most_decisions {
            assert_eq!(ours.is_ok(), theirs.is_ok(), "{ours:?} {theirs:?} after {history:?} in\n{context}");
            let (Ok(state), Ok(plain_state)) = (&ours, &theirs) else { break };
            let listed = |game: &Game, state| -> Vec<_> {
                game.odds(state)
                    .unwrap()
                    .iter()
                    .map(|(decision, weight)| (game.decision_text(decision), *weight))
                    .collect()
            };
            assert_eq!(fast.position(state), plain.position(plain_state), "after {history:?} in\n{context}");
            assert_eq!(
                fast.view(state, Viewer::Referee),
                plain.view(plain_state, Viewer::Referee),
                "after {history:?} in\n{context}"
            );
            assert_eq!(listed(fast, state), listed(&plain, plain_state), "after {history:?} in\n{context}");
            if let Status::Over(_) = fast.status(state) {
                break;
            }
            let decision = fast.random_decision(state, &mut random).unwrap();
            history.push(fast.decision_text(&decision));
            (ours, theirs) = (fast.apply(state, &decision), plain.apply(plain_state, &decision));
            compared += 1;
        }
    }
    compared
}
