//! `houserules test --mutate`

use crate::support::Folder;

const TOUGH_KINGS: &str = r#"rule tough_kings for checkers {
  instead of capture(victim) when victim is king { make victim man }
}
test "the first jump only takes the crown" {
  given black man on c5, white king on d4
  play c5xe3
  expect white man on d4
}
"#;

const TOLLS: &str = r#"rule tolls for checkers {
  var paid in 0..9 for each player
  after step when to in rank(4..5) and piece is man { add 1 to my paid }
  forbid jump when my paid >= 2 and any (enemy pieces except king)
}
test "a toll" {
  play b6-a5
  expect black paid = 1
}
"#;

/// The `test` blocks in a report.
fn offered(report: &str) -> String {
    let blocks = report.split("\ntest \"").skip(1);
    blocks.map(|block| format!("test \"{}\n}}\n", block.split_once("\n}").unwrap().0)).collect()
}

#[test]
fn a_change_that_no_test_notices_is_listed_with_a_test_that_does() {
    let folder = Folder::new().with("kings.rules", TOUGH_KINGS);
    let ran = folder.run("test kings.rules --mutate");
    assert_eq!(ran.status, Some(1), "{ran}");
    assert!(ran.stdout.contains("kings.rules:2:35: no test notices the loss of `victim is king`"), "{ran}");
    assert_eq!(folder.path("").read_dir().unwrap().count(), 1, "it writes nothing");

    folder.write("kings.rules", format!("{TOUGH_KINGS}{}", offered(&ran.stdout)));
    folder.run("test kings.rules --update").success();
    assert!(folder.run("test kings.rules --mutate").success().ends_with("2 of 2 changes noticed\n"));
}

#[test]
fn each_kind_of_change_is_tried_and_the_offered_tests_close_the_gaps() {
    let folder = Folder::new().with("tolls.rules", TOLLS);
    let report = folder.run("test tolls.rules --mutate").stdout;
    let gaps: Vec<&str> = report.lines().filter(|line| line.contains("no test notices")).collect();
    insta::assert_snapshot!(gaps.join("\n"));

    folder.write("tolls.rules", format!("{TOLLS}{}", offered(&report)));
    folder.run("test tolls.rules --update").success();
    let again = folder.run("test tolls.rules --mutate");
    assert_eq!(again.stdout.matches("no test notices").count(), report.matches("No game was found").count(), "{again}");
}

#[test]
fn nothing_is_changed_while_a_test_fails() {
    let folder = Folder::new().with("kings.rules", TOUGH_KINGS.replace("expect white man", "expect white king"));
    let ran = folder.run("test kings.rules --mutate");
    assert!(!ran.stdout.contains("notice"), "{ran}");
    assert!(ran.failure(1).contains("until every test passes"));
}

#[test]
fn a_rule_with_no_test_is_one_gap() {
    let folder = Folder::new().with("kings.rules", TOUGH_KINGS.split("test").next().unwrap());
    let ran = folder.run("test kings.rules --mutate");
    assert!(
        ran.status == Some(1) && ran.stdout.contains("kings.rules:1:1") && ran.stdout.contains("no test loads it"),
        "{ran}"
    );
}

#[test]
fn a_change_that_leaves_nothing_but_stop_is_noticed_and_does_not_hang() {
    let game = r#"game drops
players a, b
board square(2)
pieces stone
turn { may play moves; play place }
move slide(piece in my stone, to in empty) { go(piece, to) }
move place(to in empty) in placements { put stone on to }
test "a drop" { play a1; expect a on a1 }
"#;
    let ran = Folder::new().with("drops.rules", game).run("test drops.rules --mutate");
    assert!(ran.stdout.contains("changes noticed") && !ran.stdout.contains("loss of `play place`"), "{ran}");
}
