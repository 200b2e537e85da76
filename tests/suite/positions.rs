//! Whole turns from many positions, against a separate implementation of each game's rules, and perft numbers.

use crate::support::{Folder, repository, run};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

/// Each line of the data is a game, a position, and every position that one turn reaches. Those are given by the
/// cells that change and by their stores, if these change; a finished game, by its result alone.
#[test]
fn turns_reach_the_right_positions() {
    let data = std::fs::read_to_string(repository("tests/data/positions.jsonl")).unwrap();
    let mut by_game: BTreeMap<String, Vec<Value>> = BTreeMap::new();
    for case in data.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        by_game.entry(case["game"].as_str().unwrap().to_owned()).or_default().push(case);
    }
    assert!(by_game.values().flatten().count() > 500);
    for (game, cases) in by_game {
        let input: String = cases.iter().map(|case| format!("{}\n", case["from"])).collect();
        let answers = Folder::new().run_with_input(&format!("turns {game} --json --positions -"), input).success();
        assert_eq!(answers.lines().count(), cases.len());
        let known = serde_json::to_string(&cases).unwrap();
        let essence = |position: &Value| essence(position, &known);
        for (case, answer) in cases.iter().zip(answers.lines()) {
            let (from, answer) = (&case["from"], serde_json::from_str::<Value>(answer).unwrap());
            let actual: BTreeSet<_> = list(&answer["turns"]).map(|turn| essence(&turn["position"])).collect();
            let expected: BTreeSet<_> = list(&case["reaches"]).map(|change| essence(&changed(from, change))).collect();
            assert_eq!(actual, expected, "{game} from {from}");
        }
    }
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().unwrap().iter()
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn changed(from: &Value, change: &Value) -> Value {
    let mut pieces: BTreeMap<_, _> = entries(&from["pieces"]).chain(entries(&change["changes"])).collect();
    pieces.retain(|_, piece| !piece.is_null());
    let stores = change.get("stores").unwrap_or(&from["stores"]);
    json!({ "turn": change["turn"], "pieces": pieces, "stores": stores, "result": change["result"] })
}

/// A position without the order of its tags, its empty stores, or the state that is not `known` to the data.
fn essence(position: &Value, known: &str) -> String {
    if let Some(result) = position["result"].as_str() {
        return result.to_owned();
    }
    let pieces = entries(&position["pieces"]).map(|(cell, piece)| {
        let mut words: Vec<_> = piece.as_str().unwrap().split(' ').filter(|word| known.contains(word)).collect();
        words[2..].sort_unstable();
        format!("{cell} {}", words.join(" "))
    });
    let tokens =
        entries(&position["stores"]).filter(|(store, _)| known.contains(*store)).flat_map(|(store, tokens)| {
            entries(tokens)
                .filter(|(_, count)| **count != 0)
                .map(move |(token, count)| format!("{store} {count} {token}"))
        });
    format!("{}: {:?}", position["turn"], pieces.chain(tokens).collect::<BTreeSet<_>>())
}

#[test]
fn perft_gives_the_known_numbers() {
    let data = std::fs::read_to_string(repository("tests/data/perft.txt")).unwrap();
    for (game, counts) in data.lines().filter(|line| !line.starts_with('#')).map(|line| line.split_once(':').unwrap()) {
        for (depth, count) in (1..).zip(counts.split_whitespace()) {
            assert_eq!(
                run(&format!("perft {game} {depth}")).success().lines().last(),
                Some(count),
                "{game} at {depth}"
            );
        }
    }
}

const HAT_CAPTURE: &str = r#"{"turn": "black", "pieces": {"d6": "black man", "e5": "white man", "a1": "white man"},
"stores": {"bag": {"venom": 1, "valor": 3}}, "result": null}"#;

#[test]
fn turns_say_who_decides_and_the_odds() {
    let folder = Folder::new().with("start.json", HAT_CAPTURE);
    let outputs = ["", "--json"].map(|flag| folder.run(&format!("turns magic-hats --position start.json {flag}")));
    insta::assert_snapshot!(outputs.map(|ran| ran.success()).concat());
}

#[test]
fn a_position_reads_the_same_however_it_was_saved() {
    let expected = Folder::new().with("p", HAT_CAPTURE).run("turns magic-hats --json --position p").success();
    let one_line = HAT_CAPTURE.replace('\n', " ") + "\n";
    for (name, bytes) in crate::support::variants(&one_line.repeat(2)) {
        let folder = Folder::new().with("my positions", &bytes);
        let from_file = folder.run("turns magic-hats --json --positions 'my positions'").success();
        let from_pipe = folder.run_with_input("turns magic-hats --json --positions -", &bytes).success();
        assert_eq!([from_file, from_pipe], [expected.repeat(2), expected.repeat(2)], "{name}");
    }
}

#[test]
fn a_bad_position_is_refused_with_its_line() {
    let good = r#"{"turn": "black", "pieces": {"d6": "black man", "a1": "white man"}}"#;
    let mistakes = [
        ("\"pieces\"", "\"peices\""),
        ("d6", "d7"),
        ("black man", "black mann"),
        ("black man", "blakc man"),
        ("\"black\"", "\"red\""),
        ("\"black\"", "“black”"),
        ("\"a1\"", "\"d6\""),
        ("}}", "}"),
        ("}}", r#"}, "stores": {"bag": {"hat": 1}}}"#),
        ("}}", r#"}, "state": {"vars": {"quiet_turns": 999}}}"#),
    ];
    let refusal = |(right, wrong): (&str, &str)| {
        let bad = good.replacen(right, wrong, 1);
        let folder = Folder::new().with("p.jsonl", format!("{good}\n\n{bad}\n"));
        format!("{bad}\n{}\n", folder.run("turns checkers --json --positions p.jsonl").failure(1))
    };
    insta::assert_snapshot!(mistakes.map(refusal).concat());
}

#[test]
fn an_opening_fixes_the_set_up_for_every_command() {
    let south = "equip armor e2; adopt caboose; equip torus g2";
    let opening = format!("{south}; equip jolt g12; adopt mad-hatter; equip teleporter e12");
    let folder = Folder::new().with("duel.toml", format!("game = 'evasion-diamond'\nopening = '{south}'"));
    assert_eq!(folder.run("perft duel.toml 1").success(), "2191\n");
    let turns = folder.run(&format!("turns evasion-diamond --json --opening '{opening}'")).success();
    assert!(turns.contains("north blue jolt") && turns.contains("\"step ") && !turns.contains("equip"));
    assert!(folder.run("perft duel.toml 1 --opening 'equip armor g12'").failure(1).contains("middle of a turn"));
    assert_eq!(folder.run("perft equi 1 --opening d4").success(), "36\n");
    assert!(folder.run("bench duel.toml --opening 'equip armor e2'").failure(1).contains("opening cannot be played"));
}

#[test]
fn bench_plays_whole_games_up_to_the_limit() {
    let report = |flags: &str| -> Value {
        serde_json::from_str(&run(&format!("bench checkers --seconds 0.05 --json {flags}")).success()).unwrap()
    };
    let (whole, cut) = (report(""), report("--max-turns 5"));
    assert!(whole["playouts_per_second"].as_f64() > Some(0.0) && whole["turns_per_playout"].as_f64() > Some(20.0));
    assert!(whole["decisions_per_playout"].as_f64() >= whole["turns_per_playout"].as_f64());
    assert_eq!((&cut["turns_per_playout"], &cut["unfinished"]), (&json!(5.0), &cut["playouts"]));
}
