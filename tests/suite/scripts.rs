//! What a script learns from a command's status and messages.

use crate::support::{Folder, variants};

const FAILING: &str = "rule a for checkers {}\ntest \"t\" {\n  expect black wins\n}\n";
const TAKING_A_SNAPSHOT: &str = "rule a for tic_tac_toe {}\ntest \"t\" {\n  snapshot\n}\n";

#[test]
fn a_closed_pipe_hides_no_failure() {
    let folder = Folder::new().with("failing.rules", FAILING).with("broken.rules", "game").with("untidy.rules", " #");
    for call in ["test failing.rules", "check tic-tac-toe broken.rules", "fmt --check untidy.rules"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(folder.command(call).stdout(writer).output().unwrap().status.code(), Some(1), "{call}");
    }
}

#[test]
fn piped_play_says_at_the_end_that_a_move_was_refused() {
    let play = |moves: &str| Folder::new().run_with_input("play tic-tac-toe --players human,human", moves);
    assert_eq!(play("b2\nwhy b2\na1\n").stderr, "");
    let once = play("b2\n\nb2\na1\n");
    assert!(once.status == Some(0) && once.stderr.starts_with("Line 3 of the input was refused"), "{once}");
    assert!(play("undo\nb2; b2\nnonsense\n").stderr.starts_with("3 lines of the input, from line 1 on, were refused"));
}

#[test]
fn strict_play_stops_at_a_refused_move_and_keeps_those_before_it() {
    let (folder, call) = (Folder::new(), "play tic-tac-toe --players human,human --strict --save a.save");
    assert!(folder.run_with_input(call, "b2\nb2\na1\n").failure(1).contains("line 2 of the input was refused"));
    let story = folder.run("replay a.save").success();
    assert!(story.contains("b2") && !story.contains("a1"), "{story}");
    assert!(folder.run_with_input(call, "b2\na1\n").success().contains("a1"));
}

#[test]
fn piped_lines_read_the_same_however_they_were_saved() {
    let play = |moves: &[u8]| Folder::new().run_with_input("play tic-tac-toe --players human,human --strict", moves);
    let (moves, expected) = ("b2\na1\n\nc3 # é\nc3\n", play(b"b2\na1\n\nc3\nc3\n").to_string());
    assert!(expected.contains("line 5 of the input"));
    for (name, bytes) in variants(moves).into_iter().chain([("CR", moves.replace('\n', "\r").into())]) {
        assert_eq!(play(&bytes).to_string(), expected, "{name}");
    }
    assert!(play(b"b2\na1 # caf\xe9\n").failure(1).contains("line 2 is not in UTF-8"));
}

#[test]
fn plain_test_mentions_the_tests_that_it_did_not_run() {
    let folder = Folder::new().with("untested.rules", "rule a {}").with("games/checkers/a.rules", TAKING_A_SNAPSHOT);
    assert_eq!(folder.run("test --filter three-mens").stderr, "");
    folder.write("club/mine.rules", FAILING);
    let ran = folder.run("test --filter three-mens");
    assert!(ran.status == Some(0) && ran.stderr.contains("club/mine.rules, use `houserules test .`"), "{ran}");
}

#[test]
fn a_snapshot_file_whose_rule_file_has_gone_is_named() {
    let folder = Folder::new().with("club/old.rules", TAKING_A_SNAPSHOT).with("disk.snapshot", "another program's");
    folder.run("test . --update").success();
    std::fs::rename(folder.path("club/old.rules"), folder.path("club/new.rules")).unwrap();
    folder.run("test club/new.rules --update").success();
    let ran = folder.run("test .");
    assert!(
        ran.status == Some(1) && ran.stdout.contains("FAILED club/old.snapshot\nthere is no club/old.rules"),
        "{ran}"
    );
    assert_eq!(folder.run("test . --update").success(), "removed club/old.snapshot\n1 passed, 0 failed\n");
    assert!(!folder.path("club/old.snapshot").exists() && folder.path("disk.snapshot").exists());
}

#[test]
fn csv_is_marked_as_utf_8_where_it_has_accents() {
    let folder = Folder::new().with("a.rules", "rule été for tic_tac_toe { after turn { draw } }");
    let csv = |game: &str| folder.run(&format!("simulate {game} --players random --games 2 --csv")).success();
    assert!(csv("a.rules").starts_with("\u{feff}rules,") && csv("a.rules").contains("été"));
    assert!(csv("tic-tac-toe").starts_with("rules,"));
}

#[cfg(unix)]
#[test]
fn a_signal_that_was_ignored_at_the_start_stays_ignored() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};
    let script = "trap '' INT; exec \"$0\" play tic-tac-toe --players human,human";
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_houserules")]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut game = shell.spawn().unwrap();
    let mut shown = BufReader::new(game.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(shown.any(|line| line.ends_with('>')));
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", game.id())]).status().unwrap().success());
    game.stdin.take().unwrap().write_all(b"b2\n").unwrap();
    assert!(shown.collect::<String>().contains("Cross: b2"));
    assert!(game.wait().unwrap().success());
}
