//! Each rule's tests, run beside the other rules of a stack.

use crate::support::Folder;

const SLOW_FEET: &str = "forbid step when to in [j5, k6]";

/// What reading and testing find wrong with one more rule on Evasion!.
fn beside_evasion(clauses: &str, flags: &str) -> String {
    let folder = Folder::new().with("new.rules", format!("rule new for evasion_diamond {{\n{clauses}\n}}"));
    let ran = folder.run(&format!("check new.rules --games 0 {flags}"));
    assert_eq!(ran.status, Some(0), "{ran}");
    ran.stderr
}

#[test]
fn a_rule_that_takes_away_what_another_gives_is_warned_of() {
    let said = beside_evasion(SLOW_FEET, "");
    assert_eq!(said.matches("warning:").count(), 1, "{said}");
    assert!(said.contains("beside `new`, 2 tests of `torus` fail") && said.contains("torus.rules:"), "{said}");
    assert!(said.contains("b5 reaches a6 c6 d5") && said.contains("new.rules:2"), "{said}");
}

#[test]
fn a_rule_may_say_that_it_changes_another_or_one_of_its_tests() {
    assert_eq!(beside_evasion(&format!("changes torus\n{SLOW_FEET}"), ""), "");
    let said = beside_evasion(&format!("changes torus \"sideways off\"\n{SLOW_FEET}"), "");
    assert!(said.contains("a test of `torus` fails: \"forward off the board"), "{said}");
    assert!(beside_evasion(&format!("changes torsu\n{SLOW_FEET}"), "").contains("did you mean `torus`"));
}

#[test]
fn what_a_rule_plainly_asks_for_is_not_warned_of() {
    for clauses in [
        "redefine ways(piece) as usual or backward",
        "overrides zapping",
        "end when count of pieces < 3 { draw }",
        "after capture { choose n in 1..2 at random; if n = 1 { say \"Ouch\" } }",
        "turn { play moves; play moves }",
        "amend setup turn choose_rules for 3 rounds { play picks }",
        "tag hasty\nadd hasty to piece_powers\nforbid step when piece has hasty",
    ] {
        assert!(!beside_evasion(clauses, "").contains("beside"), "{clauses}: {}", beside_evasion(clauses, ""));
    }
}

#[test]
fn the_blame_falls_on_the_rule_at_fault_though_another_hides_it() {
    let said = beside_evasion(SLOW_FEET, "--with double-move --with tango --with misere");
    assert!(said.contains("beside `new`, 2 tests of `torus`") && said.matches("warning:").count() == 1, "{said}");
}

#[test]
fn a_rule_that_upsets_many_gets_one_warning() {
    let said = beside_evasion("goes first\ninstead of capture { }\nafter leaps { no more moves }", "");
    assert!(said.contains("`armor`, `conversion`") && said.matches("warning: beside").count() == 1, "{said}");
}

#[test]
fn a_special_rule_must_leave_the_games_that_do_not_pick_it_alone() {
    let said =
        beside_evasion("tag calm\nadd calm to piece_powers\nforbid step when piece is white and piece has no calm", "");
    assert!(said.contains("of `evasion_diamond`") && said.contains("evasion-diamond.test.rules:"), "{said}");
}

fn two_strangers() -> Folder {
    let toll = "rule toll for checkers { var paid in 0..9; after step when to in rank(4) { add 1 to paid } }";
    let test = "test \"a toll is paid\" {\n play b6-a5\n expect paid = 1\n}";
    Folder::new()
        .with("toll.rules", toll)
        .with("toll.test.rules", test)
        .with("fence.rules", "rule fence for checkers { forbid step when to is a5 }")
        .with("flag.rules", "rule flag for checkers { var steps in 0..9; after step { add 1 to steps } }")
}

#[test]
fn tests_in_a_file_of_their_own_count_in_check_and_interplay() {
    let (folder, stack) = (two_strangers(), "checkers --with fence.rules --with toll.rules --with flag.rules");
    let said = folder.run(&format!("check {stack} --games 0 --strict")).failure(1);
    assert!(said.contains("beside `fence`, a test of `toll` fails") && said.contains("toll.test.rules:1"), "{said}");
    let call = format!("interplay {stack} --effort 50");
    assert!(folder.run(&call).success().contains("beside `fence`, a test of `toll` fails"));
    assert!(folder.run(&format!("{call} --json")).success().contains(r#""place":"toll.test.rules:1""#));
}

#[test]
fn a_new_board_is_plainly_asked_for() {
    let folder =
        two_strangers().with("hole.rules", "rule hole for checkers { board square(8) only dark_cells without a5 }");
    assert!(!folder.run("check toll.rules --with hole.rules --games 0").stderr.contains("beside"));
}

#[test]
fn test_with_runs_the_tests_beside_more_rules() {
    let folder = two_strangers();
    assert_eq!(folder.run("test toll.test.rules --with flag.rules").success(), "1 passed, 0 failed\n");
    let ran = folder.run("test toll.test.rules --with flag.rules --with fence.rules");
    assert!(ran.stdout.contains("toll.test.rules:2: this goes otherwise beside `fence`"), "{ran}");
    assert!(ran.status == Some(1) && ran.stdout.ends_with("0 passed, 1 failed\n"), "{ran}");
    assert!(folder.run("test toll.test.rules --with fense.rules").failure(1).contains("did you mean fence.rules"));

    folder.write("fence.rules", "rule fence for checkers { changes toll; forbid step when to is a5 }");
    assert!(folder.run("test toll.test.rules --with fence.rules").success().starts_with("1 ran only without"));
}

#[test]
fn a_snapshot_counts_for_what_its_rule_does_and_not_for_new_moves() {
    let tough = "rule tough for checkers { instead of capture(victim) when victim is king { make victim man } }\n\
                 test \"t\" { given black man on c5, white king on d4; play c5xe3; snapshot }";
    let folder = Folder::new()
        .with("tough.rules", tough)
        .with("rest.rules", "rule rest for checkers { move rest { say \"Zzz\" } }")
        .with("doom.rules", "rule doom for checkers { after jump { remove(victim) } }");
    folder.run("test tough.rules --update").success();
    let check = |rule: &str| folder.run(&format!("check tough.rules --games 0 --with {rule}.rules")).stderr;
    assert!(!check("rest").contains("beside"), "{}", check("rest"));
    assert!(check("doom").contains("a test of `tough` fails"), "{}", check("doom"));
}

#[test]
fn a_strangers_promise_does_not_bind_the_position_that_a_test_gives() {
    let said = beside_evasion("after turn { promise count of white = 2 because \"both whites are in play\" }", "");
    assert_eq!(said, "");
}

#[test]
fn the_rules_for_any_game_do_not_trouble_one_another() {
    for game in ["checkers", "hex", "evade --with series"] {
        let ran = Folder::new().run(&format!("check {game} --with double-move --with misere --with pie --games 0"));
        assert!(!ran.stderr.contains("beside"), "{ran}");
    }
}
