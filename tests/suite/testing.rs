//! `houserules test`

use crate::support::{Folder, repository, run, without_line_numbers};
use houserules::internal::{TestSettings, run_suite, workspace, write_test};
use houserules::load::{self, GameChoice};
use houserules::record::Match;
use std::io::{BufRead, BufReader};

const TOUGH_KINGS: &str = include_str!("../compat/tough-kings.rules");
const ITS_SNAPSHOT: &str = include_str!("../compat/tough-kings.snapshot");

fn tough_kings() -> Folder {
    Folder::new().with("tough-kings.rules", TOUGH_KINGS).with("tough-kings.snapshot", ITS_SNAPSHOT)
}

/// A file of tests for a game, with one test for each body.
fn run_tests(game: &str, bodies: &[&str]) -> String {
    let test = |(number, body): (usize, &&str)| format!("test \"{number}\" {{\n  {}\n}}\n", body.replace("; ", "\n  "));
    let text: String = bodies.iter().enumerate().map(test).collect();
    let ran = Folder::new().with(&format!("{game}.test.rules"), text).run("test .");
    assert!(ran.status == Some(1) && ran.stdout.ends_with(&format!("0 passed, {} failed\n", bodies.len())), "{ran}");
    without_line_numbers(&ran.stdout, "checkers.rules:")
}

#[test]
fn the_shipped_tests_pass_in_any_folder_and_fire_every_clause() {
    let printed = run("test --coverage").success();
    assert!(!printed.contains("never fired") && printed.ends_with(" passed, 0 failed\n"), "{printed}");
    assert!(!printed.contains("\n0 passed"));
}

#[test]
fn the_first_released_snapshot_files_still_pass() {
    let samples = ["tough-kings", "every-event"].map(|name| repository(&format!("tests/compat/{name}.rules")));
    let report = run_suite(&workspace(), &samples, &TestSettings::default());
    assert_eq!(report.unwrap().to_string(), "6 passed, 0 failed\n");
}

#[test]
fn each_false_claim_fails_with_what_is_so() {
    let claims = "black king on c5, black man with venom on c5, nothing on c5, no black man on c5, white to move, \
        2 valor in bag, nothing in bag, quiet_turns = 3, black score = 1, 2 black pieces, black wins, a draw, \
        white decides, chance decides, odds of valor = 1/2, 7 legal moves, c5 reaches b4, c5-b4 is legal, \
        c5xe3 is illegal, c5-b4 is refused by crowning, c5-b4 is refused because \"crown\", crowning fired, \
        white does not see black man on c5, white is shown c5, white is told \"crown\"";
    insta::assert_snapshot!(run_tests(
        "magic-hats",
        &[
            &format!("given black man on c5, white man on d4, valor in bag; expect {claims}"),
            "given black man on c5, white man on d4; play c5xe3; expect no result",
            "expect error \"exclude\"",
        ]
    ));
}

#[test]
fn a_move_is_not_illegal_just_because_the_given_game_is_over() {
    let printed = run_tests("checkers", &["given white man on d4; expect d4-e5 is illegal"]);
    assert!(printed.contains("over before it starts"), "{printed}");
}

#[test]
fn a_snapshots_board_can_be_pasted_where_kinds_begin_alike() {
    let folder = Folder::new().with("chess.test.rules", "test \"start\" { snapshot }");
    folder.run("test . --update").success();
    let snapshot = folder.read("chess.test.snapshot");
    let board: Vec<_> = snapshot.lines().skip_while(|line| *line != "board").skip(1).take(9).collect();
    assert_eq!(board[7].trim(), "1 R N B Q K B N R");
    let pasted = format!("test \"t\" {{\ngiven \"\"\"\n{}\n\"\"\"\nexpect 20 legal moves\n}}", board.join("\n"));
    Folder::new().with("chess.test.rules", pasted).run("test .").success();
}

#[test]
fn a_wrong_drawing_is_shown_row_by_row() {
    let given = "set grid to square, size to 3; given black disc on a1";
    insta::assert_snapshot!(run_tests(
        "equi",
        &[
            &format!("{given}; expect \"\"\"; . . .; . D .; . . .; \"\"\""),
            &format!("{given}; expect \"\"\"; . . .; . . .; \"\"\""),
            &format!("{given}; expect \"\"\"; . . .; . .; D . .; \"\"\""),
            &format!("{given}; expect \"\"\"; . . .; . . .; X . .; \"\"\""),
        ]
    ));
}

#[test]
fn mistakes_in_steps_are_placed_and_explained() {
    insta::assert_snapshot!(run_tests(
        "magic-hats",
        &[
            "expcet black wins",
            "expect",
            "expect black win",
            "expect black man at c5",
            "expect black man on",
            "expect c5-b4 is legl",
            "expect black wins white wins",
            "given black man c5; snapshot",
            "set size 3; snapshot",
            "play d6-c5",
            "play d6-c5; given black man on c5; snapshot",
            "given blak man on c5; snapshot",
            "given black mann on c5; snapshot",
            "given man on c5; snapshot",
            "given black on c5; snapshot",
            "given black man on c4; snapshot",
            "given black man with venum on c5; snapshot",
            "given black man on c5, white man on c5; snapshot",
            "given valor in rack; snapshot",
            "given valor in black bag; snapshot",
            "given quiet_turns = 900; snapshot",
            "expect crownign fired",
            "game chekers; snapshot",
            "with many-hat; snapshot",
            "play d6-d5; snapshot",
            "play d6-c5, c3-c5; snapshot",
            "chance valor; snapshot",
            "play d6-c5, e3-d4, c5-b4; snapshot",
            "play d6-c5, e3-d4, c5xe3; play f2xd4; snapshot",
            "play d6-c5, e3-d4, c5xe3; chance king; snapshot",
            "given black man on c5, white man on d4; play c5xe3, d4-c5; expect black wins",
        ]
    ));
}

#[test]
fn a_snapshot_fails_until_it_is_updated() {
    let folder = Folder::new().with("tough-kings.rules", TOUGH_KINGS);
    assert!(folder.run("test .").stdout.contains("this snapshot is new"));
    assert!(!folder.path("tough-kings.snapshot").exists());
    folder.run("test . --update").success();
    assert_eq!(folder.read("tough-kings.snapshot"), ITS_SNAPSHOT);

    folder.write(
        "tough-kings.rules",
        TOUGH_KINGS
            .replace("make victim man", "make victim man; give(victim, me)")
            .replace("expect white man on d4", ""),
    );
    insta::assert_snapshot!(folder.run("test ."));
    assert_eq!(folder.read("tough-kings.snapshot"), ITS_SNAPSHOT);
}

#[test]
fn a_left_over_snapshot_fails_and_only_a_whole_update_drops_it() {
    let folder = tough_kings().with("tough-kings.snapshot", format!("{ITS_SNAPSHOT}\n== an old test\nboard\n"));
    assert!(folder.run("test .").stdout.contains("- an old test"));
    assert_eq!(folder.run("test . --update --filter crown").success(), "1 passed, 0 failed\n");
    assert!(folder.read("tough-kings.snapshot").contains("an old test"));
    folder.run("test . --update").success();
    assert_eq!(folder.read("tough-kings.snapshot"), ITS_SNAPSHOT);
}

#[test]
fn an_update_keeps_the_snapshots_of_failing_tests_and_files_that_it_cannot_read() {
    let folder = tough_kings().with("tough-kings.rules", TOUGH_KINGS.replace("make victim man", "make victim nan"));
    assert_eq!(folder.run("test . --update").status, Some(1));
    assert_eq!(folder.read("tough-kings.snapshot"), ITS_SNAPSHOT);

    let newer = ITS_SNAPSHOT.replace("version 1", "version 2");
    let folder = tough_kings().with("tough-kings.snapshot", &newer);
    assert!(folder.run("test . --update").stdout.contains("needs a newer houserules"));
    assert_eq!(folder.read("tough-kings.snapshot"), newer);
}

#[test]
fn files_as_people_save_them_pass() {
    let notepad = |text: &str| {
        let text = format!("\u{feff}{}", text.trim_end().replace("  ", "\u{a0} ").replace('\n', " \r\n"));
        text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>()
    };
    let folder =
        Folder::new().with("my rules/é.rules", notepad(TOUGH_KINGS)).with("my rules/é.snapshot", notepad(ITS_SNAPSHOT));
    assert_eq!(folder.run("test 'my rules'").success(), "2 passed, 0 failed\n");
}

#[test]
fn coverage_lists_what_never_fired() {
    let more = "rule more for checkers {\n  forbid step when to is a1\n  after step { draw }\n}\n";
    let folder = tough_kings().with("tough-kings.rules", format!("{more}{TOUGH_KINGS}"));
    insta::assert_snapshot!(folder.run("test . --coverage").success(), @"
    never fired: tough-kings.rules:2: forbid step when to is a1
    never fired: tough-kings.rules:3: after step
    1 of 3 clauses fired
    2 passed, 0 failed
    ");
}

#[test]
fn a_wrong_path_or_filter_is_an_error() {
    assert!(run("test nowhere").failure(1).contains("no file or folder nowhere"));
    assert!(tough_kings().run("test . --filter xyzzy").failure(1).contains("xyzzy"));
}

#[test]
fn watching_runs_again_after_an_edit() {
    let folder = tough_kings();
    let mut child = folder.command("test . --watch").spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut totals = lines.filter(|line| line.ends_with(" failed"));
    let first = totals.next();
    folder.write("checkers.test.rules", "test \"new\" { expect 7 legal moves }\n");
    let second = totals.next();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!((first.as_deref(), second.as_deref()), (Some("2 passed, 0 failed"), Some("3 passed, 0 failed")));
}

#[test]
fn a_test_written_from_any_moment_of_a_game_passes() {
    let mut text = String::new();
    for name in ["magic-hats", "evasion-diamond", "evade", "equi", "evasion-grid"] {
        let choice = GameChoice::named(name);
        let mut played = Match::new(load::game(&choice).unwrap(), 1, None).unwrap();
        let mut random = houserules::Random::new(1);
        for number in 0..60 {
            text += &write_test(&played, &choice, &format!("{name} {number}")).unwrap();
            if played.is_over() {
                break;
            }
            played.play(&played.game().random_decision(&played.now().state, &mut random).unwrap()).unwrap();
        }
    }
    let printed = Folder::new().with("written.test.rules", &text).run("test .").success();
    assert_eq!(printed, format!("{} passed, 0 failed\n", text.matches("test \"").count()));
}

#[test]
fn coverage_counts_a_redefinition_that_only_a_view_applies() {
    let game = "game tally\nplayers a, b\nvar n in 0..9\nmove m { add 1 to n }\nredefine score when n = 1 as 3\n\
        redefine score when n = 2 as 5\ntest \"one\" { play m; expect a score = 3 }";
    let said = Folder::new().with("tally.rules", game).run("test tally.rules --coverage").success();
    assert!(said.starts_with("never fired: tally.rules:6: ") && said.contains("2 of 3 clauses fired"), "{said}");
}
