//! `simulate` and `balance`: their figures, and the forms in which they print them.

use crate::samples::files_in;
use crate::support::{Folder, repository};
use serde_json::Value;

/// A folder with the small games of `tests/lab`.
pub fn lab_folder() -> Folder {
    let samples = repository("tests/lab");
    files_in(&samples).iter().fold(Folder::new(), |folder, name| {
        folder.with(&name.to_string_lossy(), std::fs::read(samples.join(name)).unwrap())
    })
}

pub fn json(arguments: &str) -> Value {
    serde_json::from_str(&lab_folder().run(&format!("{arguments} --json")).success()).unwrap()
}

fn figure<'a>(section: &'a Value, name: &str) -> &'a Value {
    section
        .as_array()
        .unwrap()
        .iter()
        .find(|figure| figure["name"] == name)
        .unwrap_or_else(|| panic!("{name}: {section}"))
}

#[test]
fn random_play_gives_the_known_odds_of_three_in_a_row() {
    let report = json("simulate noughts.rules --players random --games 4000");
    for (name, exact) in [("cross wins", 737.0 / 1260.0), ("nought wins", 121.0 / 420.0), ("draws", 8.0 / 63.0)] {
        let interval = &figure(&report["results"], name)["interval"];
        assert!((interval[0].as_f64().unwrap()..interval[1].as_f64().unwrap()).contains(&exact), "{name}: {interval}");
    }
    assert_eq!(report["games"], 4000);
    assert_eq!(report["watched"], 2000);
}

#[test]
fn the_table() {
    insta::assert_snapshot!(lab_folder().run("simulate noughts.rules --players random --games 200").success());
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let run = |flags| json(&format!("simulate magic-hats --players mcts:3,random --games 6 --swap-seats {flags}"));
    assert_eq!(run("--threads 1"), run("--threads 3"));
    assert_ne!(run("--threads 1")["lengths"], run("--seed 2")["lengths"]);
}

#[test]
fn a_game_that_is_cut_short_is_unfinished_and_no_draw() {
    let report = json("simulate noughts.rules --players random --games 10 --max-turns 4");
    assert_eq!((&report["unfinished"], &report["draws"]), (&10.into(), &0.into()));
}

#[test]
fn an_opening_begins_every_game() {
    let report = json("simulate noughts.rules --players mcts:20 --games 10 --opening 'a1; a2; b1; b2'");
    assert_eq!(report["lengths"], serde_json::json!({"5": 10}));
}

#[test]
fn a_rule_that_only_narrows_the_choice_counts_as_firing() {
    let report = json("simulate checkers --players random --games 3");
    assert_eq!(figure(&report["rules"], "forced_capture")["games"], 3);
}

#[test]
fn varying_who_starts_tells_the_seat_from_the_first_move() {
    let report = json("simulate race.rules --players random --games 1000 --vary first");
    let share = |name| figure(&report["results"], name)["value"].as_f64().unwrap();
    assert!(share("whoever moves first wins") > 0.57 && (share("hare wins") - 0.5).abs() < 0.05, "{report}");
}

#[test]
fn versus_tells_a_change_from_noise() {
    let changes =
        |rule| json(&format!("simulate race.rules --players random --games 600 --versus {rule}"))["versus"].take();
    assert_eq!(figure(&changes("rocket.rules")["changes"], "turns in a game")["verdict"], "lower");
    assert_eq!(figure(&changes("feather.rules")["changes"], "hare wins")["verdict"], "even");
}

#[test]
fn versus_weighs_one_of_the_games_own_rules() {
    let table =
        lab_folder().run("simulate noughts.rules --players random --games 100 --versus three-in-a-row").success();
    insta::assert_snapshot!(table[table.find("What three").unwrap()..]);
}

#[test]
fn balance_puts_an_overpowered_rule_first() {
    let report = json("balance race.rules --with rocket.rules --with feather.rules --players random --games 1000");
    let best = &report["choices"][0];
    assert_eq!((&best["name"], &best["verdict"]), (&"rocket".into(), &"higher".into()));
    assert!(figure(&report["choices"], "feather")["effect"].as_f64().unwrap() < 0.0);
    assert!(report["pairs"][0]["name"].as_str().unwrap().contains("rocket"));
    assert_eq!(report["matchups"][0]["name"], "rocket");
}

#[test]
fn balance_finds_no_effect_in_a_rule_that_does_nothing() {
    let verdict = |games| {
        let report =
            json(&format!("balance race.rules --with feather.rules --players random --watch 0 --games {games}"));
        figure(&report["choices"], "feather")["verdict"].clone()
    };
    assert_eq!(verdict(20), "unclear");
    assert_eq!(verdict(3000), "even");
}

#[test]
fn balance_ranks_cells_only_where_nothing_else_is_chosen() {
    let names = |game| {
        let report = json(&format!("balance {game} --players random --games 40 --watch 0"));
        report["choices"].as_array().unwrap().iter().map(|figure| figure["name"].to_string()).collect::<String>()
    };
    assert!(names("evade").contains("choose_evaders a1"));
    let special_rules = names("evasion-diamond --with pitfall");
    assert!(special_rules.contains("pitfall") && !special_rules.contains("pitfall "), "{special_rules}");
}

#[test]
fn balance_ranks_options() {
    let report = json("balance race.rules --vary first --vary weather --players random --games 1000");
    assert_eq!(report["options"][0]["name"], "first=hare");
    assert_eq!(report["options"][0]["verdict"], "higher");
    assert!(["even", "unclear"].contains(&figure(&report["options"], "weather=wet")["verdict"].as_str().unwrap()));
}

#[test]
fn balance_ranks_every_card_by_what_it_is_worth_to_whoever_takes_it() {
    let cards = json("balance market.rules --with gem.rules --players think:2 --games 800 --watch 0")["cards"].take();
    let names: Vec<_> = cards.as_array().unwrap().iter().map(|card| card["name"].as_str().unwrap()).collect();
    assert!(matches!(names[..], ["gem", _, _, _, "dud"]), "{cards}");
    let (gem, dud) = (figure(&cards, "gem"), figure(&cards, "dud"));
    assert_eq!((&gem["verdict"], &dud["verdict"]), (&"higher".into(), &"lower".into()));
    assert!(gem["taken"].as_f64() > Some(0.8) && dud["taken"].as_f64() < Some(0.1), "{cards}");
}

#[test]
fn balance_ranks_cards_that_are_dealt() {
    let cards = json("balance kuhn-poker --players random --games 600 --watch 0")["cards"].take();
    assert_eq!([0, 1, 2].map(|place| cards[place]["name"].as_str().unwrap()), ["king", "queen", "jack"]);
}

#[test]
fn a_pair_of_games_with_one_seed_counts_once() {
    let reach = |flags| {
        let report = json(&format!("simulate coin.rules --players random {flags}"));
        let interval = &figure(&report["results"], "a wins")["interval"];
        interval[1].as_f64().unwrap() - interval[0].as_f64().unwrap()
    };
    assert!((reach("--games 400 --swap-seats") - reach("--games 200")).abs() < 1e-3);
}

#[test]
fn simulate_follows_payoffs_and_names_a_seat_that_cannot_win() {
    let finding = |game| json(&format!("simulate {game} --players random --games 200 --watch 0"))["findings"][0].take();
    assert!(finding("money.rules").as_str().unwrap().starts_with("The game favours a, whose mean payoff is"));
    assert_eq!(finding("eight.rules"), "The game works against p3, who took 0% of the wins.");
}

#[test]
fn by_default_the_bots_learn_and_have_several_lessons() {
    let report = json("simulate noughts.rules --games 100 --watch 0");
    assert_eq!((&report["players"][0], &report["lessons"]), (&"think:20".into(), &6.into()));
}

#[test]
fn the_balance_table() {
    let table =
        lab_folder().run("balance race.rules --with rocket.rules --players random --games 200 --watch 0").success();
    insta::assert_snapshot!(table);
}

#[test]
fn every_row_of_the_csv_fits_its_headings() {
    let csv = lab_folder().run("balance race.rules --players random --games 20 --csv").success();
    let columns: Vec<_> = csv.lines().map(|line| line.split(',').count()).collect();
    assert!(columns.len() > 30 && columns.iter().all(|&count| count == 15), "{csv}");
}

#[test]
fn the_page_stands_alone_and_keeps_text_as_text() {
    let folder = lab_folder().with("early.rules", "rule early for noughts { end when count of empty < 3 { draw } }");
    folder.run("simulate noughts.rules --with early.rules --players random --games 50 --report a.html").success();
    let page = folder.read("a.html");
    assert!(
        page.contains("count of empty &lt; 3")
            && page.contains("heat map of the board")
            && page.contains("game lengths")
    );
    assert!(!["<script", "src=", "href=", "NaN"].iter().any(|outside| page.contains(outside)));
    folder.run("balance race.rules --players random --games 50 --report b.html").success();
    assert!(folder.read("b.html").contains("aria-label=\"match-ups\""));
}

#[test]
fn a_slip_is_caught_before_any_game_is_played() {
    let slips = [
        "simulate noughts.rules --players random,random,random",
        "simulate noughts.rules --players radom",
        "simulate noughts.rules --opening z9",
        "simulate noughts.rules --report nowhere/a.html",
        "simulate noughts.rules --results a.jsonl --report a.jsonl",
        "simulate noughts.rules --games 5 --save-game 6 --save a.save",
        "simulate noughts.rules --shard 0/4 --results a.jsonl",
        "simulate race.rules --vary wether",
        "simulate race.rules --vary weather=dry,dry",
        "balance noughts.rules",
    ];
    let folder = lab_folder();
    insta::assert_snapshot!(slips.map(|slip| format!("$ {slip}\n{}", folder.run(slip))).join("\n"));
}
