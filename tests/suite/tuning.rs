//! `tune`, on games whose fair numbers are known.

use crate::lab::lab_folder;
use crate::samples;
use crate::support::Folder;
use serde_json::{Value, json};

/// `a` wins `wins` tosses in ten, and the game takes `length` turns.
const TOSS: &str = "game toss\nplayers a, b\nlet wins = 8\nvar turns in 0..99\nmove wait { add 1 to turns }\n\
    end when turns = 2 { choose n in 1..10 at random; if n <= wins { win(a) } else { win(b) } }\n";

fn tuned(folder: &Folder, arguments: &str) -> Value {
    samples::json(&folder.run(&format!("tune {arguments} --think 2 --json")).success())
}

#[test]
fn an_option_is_tuned_with_the_curve_and_the_edit() {
    insta::assert_snapshot!(lab_folder().run("tune dash.rules --vary lead --games 8000").success());
}

#[test]
fn the_games_go_to_the_values_that_are_in_question() {
    let tuning = tuned(&Folder::new().with("toss.rules", TOSS), "toss.rules --vary wins=0..10 --games 3000");
    assert_eq!((&tuning["set"], &tuning["verdict"]), (&json!({ "wins": 5 }), &"found".into()), "{tuning}");
    let games = |wins: u32| {
        let mut tried = tuning["tried"].as_array().unwrap().iter();
        tried.find(|tried| tried["set"]["wins"] == wins).unwrap()["games"].as_u64().unwrap()
    };
    assert!(games(5) > 5 * games(0) && games(5) > 5 * games(10), "{tuning}");
}

#[test]
fn two_plain_numbers_meet_an_aim_with_a_length_and_are_written() {
    let folder = Folder::new().with("toss.rules", format!("\u{feff}{}", TOSS.replace('\n', "\r\n")));
    tuned(&folder, "toss.rules --vary wins --vary toss.rules:6:18=1..20 --turns 9 --games 5000 --write");
    let expected = TOSS.replace("wins = 8", "wins = 5").replace("turns = 2", "turns = 9").replace('\n', "\r\n");
    assert_eq!(folder.read("toss.rules"), format!("\u{feff}{expected}"));
}

#[test]
fn a_pick_is_made_level_with_a_named_one_by_its_own_number() {
    let rule = "rule spring for race {\n token spring\n add spring to charms\n\
                after roll when my pocket has spring { add 7 to my points }\n}\n";
    let call = "race.rules --with rocket.rules --with spring.rules --aim level=rocket --games 1500";
    let tuning = tuned(&lab_folder().with("spring.rules", rule), call);
    assert!(tuning["diff"].as_str().unwrap().contains("+after roll when my pocket has spring { add 3 to"), "{tuning}");
}

#[test]
fn a_cards_cost_is_tuned_in_its_table() {
    let tuning = tuned(&lab_folder(), "market.rules --with gem.rules --vary gem.cost --aim level=cloak --games 1200");
    assert!(tuning["diff"].as_str().unwrap().contains("+    | gem  | 5    | 5      |"), "{tuning}");
}

#[test]
fn a_cards_cost_is_tuned_in_a_spreadsheets_file() {
    let game = "game stall\nplayers a, b\ncards from \"cards.csv\"\nmove wait { }\n\
                after turn { choose n in 1..10 at random; if n <= luck of charm { win(a) } else { win(b) } }\n";
    let table = "\u{feff}name;text;luck\r\nCharm;\"Wins 8 in 10; or not\";8\r\nCurse;;8\r\n";
    let folder = Folder::new().with("stall.rules", game).with("cards.csv", table);
    tuned(&folder, "stall.rules --vary charm.luck --aim even --games 2500 --write");
    assert_eq!(folder.read("cards.csv"), table.replace("\";8", "\";5"));
}

#[test]
fn it_says_so_if_no_value_will_do_and_writes_nothing() {
    let folder = Folder::new().with("toss.rules", TOSS);
    let ran = folder.run("tune toss.rules --vary wins=7..9 --games 1500 --write");
    assert!(ran.stdout.contains("No value will do for even seats. The nearest is wins=7"), "{ran}");
    assert_eq!((ran.status, folder.read("toss.rules")), (Some(1), TOSS.into()));
}

#[test]
fn games_that_never_end_and_values_that_fail_are_not_the_answer() {
    let folder = Folder::new().with("toss.rules", TOSS.replace("n <= wins", "n <= wins + 0 / (turns - 3)"));
    let tuning = tuned(&folder, "toss.rules --vary toss.rules:6:18=2,3,100 --max-turns 9 --games 800");
    assert_ne!(tuning["verdict"], "found", "{tuning}");
    assert!(tuning["findings"].to_string().contains("1 of the values cannot be played"), "{tuning}");
}

#[test]
fn shards_merge_and_a_run_goes_on() {
    let (folder, call) = (Folder::new().with("toss.rules", TOSS), "toss.rules --vary wins=0..10");
    let parts =
        [1, 2].map(|shard| tuned(&folder, &format!("{call} --games 3000 --shard {shard}/2 --results {shard}.jsonl")));
    let merged = samples::json(&folder.run("merge 1.jsonl 2.jsonl --json").success());
    let games = |tuning: &Value| tuning["games"].as_u64().unwrap();
    assert_eq!((&merged["set"], games(&merged)), (&json!({ "wins": 5 }), games(&parts[0]) + games(&parts[1])));
    let longer = tuned(&folder, &format!("{call} --games 8000 --shard 1/2 --results 1.jsonl --resume"));
    assert!(games(&longer) > games(&parts[0]) && longer["diff"] == merged["diff"], "{longer}");
}

#[test]
fn the_list_and_the_slips() {
    let calls = [
        "toss.rules --list",
        "toss.rules --vary win",
        "toss.rules --vary toss.rules:6",
        "toss.rules --vary toss.rules:2",
        "toss.rules --vary nowhere.rules:2",
        "toss.rules --vary wins=few",
        "toss.rules --vary wins --vary toss.rules:3",
        "toss.rules --aim level",
        "toss.rules --aim length",
        "dash.rules --vary lead --set lead=3",
        "race.rules --with feather.rules",
        "race.rules --with rocket.rules --aim level=acorm",
    ];
    let folder = lab_folder().with("toss.rules", TOSS);
    insta::assert_snapshot!(
        calls.map(|call| format!("$ tune {call}\n{}", folder.run(&format!("tune {call}")))).join("\n")
    );
}
