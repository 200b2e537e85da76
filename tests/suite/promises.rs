//! `promise`: in tests, in the hunt of `check` and `interplay`, and in play, where it is nothing.

use crate::support::{Folder, from_text};
use serde_json::Value;

const CENSUS: &str =
    r#"rule census for checkers { promise count of pieces <= 24 because "no piece comes from nowhere" }"#;
const HEIRS: &str = "rule heirs for checkers { after make { put man on empty rank(1..4) } }";

const PURSE: &str = "game purse
players ann, bob
token coin
store bank of [coin]
store purse of [coin] for each player
setup { set coin of bank to 6 }
move earn { need any bank; take coin from bank; add coin to my purse }
move wait { }
end when no bank { draw }
let coins = count of bank + count of my purse + count of purse of opponent
promise coins = 6 because \"no coin is lost, but there are {coins}\"
";

fn purse(rule: &str) -> Folder {
    Folder::new().with("purse.rules", PURSE).with("rule.rules", rule)
}

/// The flags of the `play` command that an error gives.
fn flags_in(error: &str) -> String {
    let command = error.lines().find_map(|line| line.trim().strip_prefix("houserules play ")).unwrap();
    command.replace('"', "'")
}

#[test]
fn a_promise_changes_no_game() {
    let game = |promises: [&str; 5]| {
        let [clause, in_guard, in_effects, in_branch, handler] = promises;
        from_text(&format!(
            "game g\nplayers a, b\nboard square(3)\npiece stone\nvar n in 0..9\n{clause}\n{handler}\n\
             move place {{\n{in_guard}\nchoose to in empty\nput stone on to\n{in_effects}\n{in_branch}\n}}\n\
             end when no empty {{ draw }}"
        ))
    };
    let with = game([
        r#"promise 1 / n = 1 because "it divides by zero""#,
        r#"promise no pieces because "it stands in the guard""#,
        r#"promise to is empty because "it is false""#,
        r#"if any pieces { promise n > 3 because "it is in a branch" }"#,
        r#"after put { promise false because "it is all that the handler does" }"#,
    ]);
    let without = game([""; 5]);
    for [with, without] in [[&with, &without], [&with.plain().unwrap(), &without.plain().unwrap()]] {
        let instructions =
            |game: &houserules::Game| game.listing().lines().filter(|line| !line.contains(".rules")).count();
        assert_eq!((instructions(with), with.state_size()), (instructions(without), without.state_size()));
        let mut state = with.start().unwrap();
        for left in (1..=9).rev() {
            let legal = with.legal(&state).unwrap();
            assert_eq!(legal.len(), left);
            state = with.apply(&state, &legal[0]).unwrap();
        }
    }
}

#[test]
fn a_test_fails_where_a_promise_is_broken() {
    let fails = |rule: &str, steps: &str| {
        let ran = purse(&format!("rule tax for purse {{ {rule} }}\ntest \"t\" {{ {steps}; expect promises kept }}"))
            .run("test rule.rules");
        (ran.status == Some(1)).then_some(ran.stdout)
    };
    let lost = fails("after earn { take coin from my purse }", "play wait, earn").unwrap();
    assert!(lost.contains("no coin is lost, but there are 5") && lost.contains("purse.rules:11"), "{lost}");
    assert!(lost.contains("rule.rules:2"), "{lost}");
    // A clause is due at the end of the turn, though the game ends first.
    assert_eq!(fails("before earn { take coin from bank }; after earn { add coin to bank }", "play earn"), None);
    assert!(fails("after earn { clear bank; win(me) }", "play earn").is_some());

    let statement = r#"after earn { promise count of my purse < 2 because "nobody gets rich" }"#;
    assert_eq!(fails(statement, "play earn, earn; expect tax did not fire"), None);
    assert!(fails(statement, "play earn, wait, earn").unwrap().contains("nobody gets rich"));
}

#[test]
fn a_game_that_starts_otherwise_may_not_get_worse() {
    let test = |rule: &str, steps: &str| {
        purse(&format!("rule tax for purse {{ {rule} }}\ntest \"t\" {{ {steps}; expect promises kept }}"))
            .run("test rule.rules")
            .status
    };
    let (given, tax) = ("given 2 coin in bank; play earn", "after earn { take coin from my purse }");
    assert_eq!((test("", given), test(tax, given)), (Some(0), Some(1)));
    assert_eq!(test("setup { add coin to bank }", "play earn"), Some(0));
    assert_eq!(test(&format!("setup {{ take coin from bank }}; {tax}"), "play earn"), Some(1));
}

#[test]
fn a_promise_is_checked_like_any_other_text() {
    let error = |text: &str| purse(&format!("rule r for purse {{ {text} }}")).run("perft rule.rules 1").failure(1);
    assert!(error(r#"promise no bankk because "why""#).contains("did you mean `bank`"));
    assert!(error("promise coins = 6").contains("because"));
    assert!(
        purse(r#"rule r for purse { promise coins because "why" }"#)
            .run("check rule.rules")
            .failure(1)
            .contains("rule.rules:1")
    );
}

#[test]
fn check_finds_a_short_game_that_breaks_a_promise_and_writes_it_as_a_test() {
    let folder = Folder::new().with("both.rules", format!("{CENSUS}\n{HEIRS}\n"));
    let error = folder.run("check both.rules --effort 4000 --write-tests").failure(1);
    assert!(error.contains("a promise is broken: no piece comes from nowhere"), "{error}");
    assert!(error.contains("`heirs` acts in turn") && error.contains("`crowning` acts in turn"), "{error}");
    assert!(flags_in(&error).split(';').count() <= 20, "{error}");
    let turns: Value =
        serde_json::from_str(&folder.run(&format!("turns {} --json", flags_in(&error))).success()).unwrap();
    assert!(turns["turns"][0]["position"]["pieces"].as_object().unwrap().len() > 20);

    let played = folder.run(&format!("play {} --players random --max-turns 1", flags_in(&error)));
    assert!(played.stderr.contains("in the opening, a promise is broken: no piece"), "{played}");

    assert!(folder.run("test both-promises.test.rules").stdout.contains("no piece comes from nowhere"));
    folder.run("fmt --check").success();
    assert!(folder.run("check both.rules --effort 2000 --write-tests").failure(1).contains("exists"));
    folder.write("both.rules", CENSUS);
    folder.run("check both.rules --games 10 --strict").success();
}

#[test]
fn the_hunt_climbs_towards_a_bound_that_random_play_never_nears() {
    let game = "game ladder\nplayers a\nvar height in 0..40\nmove climb { add 1 to height }\n\
                move fall(way in 1..3) { set height to 0 }\npromise height < 30 because \"the ladder is short\"";
    let error =
        Folder::new().with("ladder.rules", game).run("check ladder.rules --max-turns 50 --effort 8000").failure(1);
    assert!(flags_in(&error).ends_with(&format!("'{}'", ["climb"; 30].join("; "))), "{error}");
}

#[test]
fn the_seed_that_is_given_brings_the_same_luck() {
    let game = "game dice\nplayers a\nvar sum in 0..99\nsetup { repeat 9 { choose n in 1..6 at random; add n to sum } }\n\
                move roll { choose n in 1..6 at random; add n to sum }\nmove wait { }\n\
                end when sum > 50 { draw }\npromise sum != 44 because \"nobody lands on 44\"";
    let folder = Folder::new().with("dice.rules", game);
    let error = folder.run("check dice.rules --games 30").failure(1);
    let turns = folder.run(&format!("turns {} --json", flags_in(&error))).success();
    assert!(turns.contains(r#""sum":44"#), "{error}\n{turns}");
}

#[test]
fn a_rule_may_say_that_it_changes_a_promise() {
    let check = |changes: &str| {
        purse(&format!("rule tax for purse {{ {changes}\nafter earn {{ take coin from my purse }} }}"))
            .run("check rule.rules --games 10")
    };
    let error = check("").failure(1);
    assert!(error.contains(r#"write `changes purse "no coin is lost, but there are"` in `tax`"#), "{error}");
    check(r#"changes purse "something else""#).failure(1);
    check(r#"changes purse "no coin is lost""#).success();
    check("changes purse").success();
}

#[test]
fn interplay_tells_of_broken_promises() {
    let folder = purse("rule tax for purse { after earn { take coin from my purse } }");
    let call = "interplay purse.rules --with rule.rules --effort 500";
    assert!(folder.run(call).success().contains("Of 1 promise, 1 CAN BE BROKEN"));
    let report: Value = serde_json::from_str(&folder.run(&format!("{call} --json")).success()).unwrap();
    let broken = &report["promises"][0];
    assert_eq!((&broken["opening"], &broken["acted"][0]), (&"earn".into(), &"tax".into()), "{report}");
}

#[test]
fn a_handler_that_only_promises_hears_what_no_other_rule_listens_for() {
    let game = "game g\nplayers a, b\nboard square(4)\npiece man\nmark dust up to 3\n\
                move slide(piece in my pieces) { choose to in run(piece, up, empty); go(piece, to) }\n\
                move stare(piece in my pieces) { choose other in enemy; say \"{other}\" }\n\
                move sweep { set dust of a1 to 2 }\n";
    for (event, played) in
        [("cross", "slide a1 a3"), ("enter", "slide a1 a3"), ("aim", "stare a1 d4"), ("add", "sweep")]
    {
        let test = format!("test \"t\" {{ given a on a1, b on d4; play {played}; expect promises kept }}");
        let text = format!("{game}before {event} {{ promise false because \"it is heard\" }}\n{test}");
        let ran = Folder::new().with("g.rules", text).run("test g.rules");
        assert!(ran.stdout.contains("a promise is broken: it is heard"), "{event}: {ran}");
    }
}

#[test]
fn the_shipped_games_keep_their_promises_and_catch_a_rule_that_does_not() {
    let folder = Folder::new();
    for game in houserules::load::shipped_games() {
        let report = folder.run(&format!("check {} --games 1 --max-turns 30 --effort 150", game.name));
        assert_eq!(report.status, Some(0), "{report}");
    }
    folder.write("leak.rules", "rule leak for oware { after sow { take seeds from a1 } }");
    assert!(folder.run("check leak.rules --games 2").failure(1).contains("no seed is lost"));
    folder.write("rich.rules", "rule rich for oware { setup { add seeds to a1 } }");
    folder.run("check rich.rules --games 2").success();
}
