//! Saves: what they hold, and what becomes of them when things go wrong.

use crate::support::{Folder, variants};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

const MOVES: &str = "b6-c5\ne3-d4\nc5xe3\n";

fn folder_with_a_save() -> Folder {
    let folder = Folder::new();
    folder.run_with_input("play magic-hats --players human,human --seed 5 --save game.save", MOVES).success();
    folder
}

#[test]
fn a_save_is_readable() {
    let save = folder_with_a_save().read("game.save");
    insta::assert_snapshot!(save.split("[[rules]]").next().unwrap());
    assert!(save.contains("\nrule forced_capture { must capture if able }\n"));
}

#[test]
fn a_save_replays_after_its_rules_are_gone() {
    let folder = Folder::new().with("free.rules", "rule free for checkers { overrides forced_capture }");
    let play = "play checkers --with free.rules --players human,human --save game.save";
    folder.run_with_input(play, "b6-c5\ne3-d4\nh6-g5\n").success();
    std::fs::remove_file(folder.path("free.rules")).unwrap();
    assert!(folder.run("replay game.save").success().contains("Black: 12-16"));
    assert!(folder.run("play checkers --resume game.save").failure(1).contains("move 3"));
}

#[test]
fn a_resumed_game_gets_the_same_draws() {
    let (folder, rest) = (folder_with_a_save(), "d2xf4\n");
    folder.run_with_input("play --resume game.save", rest).success();
    folder
        .run_with_input("play magic-hats --players human,human --seed 5 --save whole", [MOVES, rest].concat())
        .success();
    assert_eq!(folder.read("game.save").matches("\"chance: ").count(), 2);
    assert_eq!(folder.read("game.save"), folder.read("whole"));
}

#[test]
fn a_save_reads_the_same_however_it_was_saved() {
    let folder = folder_with_a_save();
    let expected = folder.run("replay game.save").success();
    for (name, bytes) in variants(&folder.read("game.save")) {
        folder.write("my game.save", bytes);
        assert_eq!(folder.run("replay 'my game.save'").success(), expected, "{name}");
    }
}

#[test]
fn a_damaged_save_gets_a_clear_error() {
    let folder = folder_with_a_save();
    let save = folder.read("game.save");
    let unchecked = save.split("checksum").next().unwrap();
    let damaged = [
        ("empty", String::new()),
        ("truncated", save[..save.len() / 2].to_owned()),
        ("newer", save.replace("houserules_save = 1", "houserules_save = 3")),
        ("changed move", save.replace("e3 up_left d4", "c3 up_right d4")),
        ("changed rule", save.replace("bag to 5", "bag to 6")),
        ("unknown key", save.replace("\nseed", "\nsead")),
        ("illegal move", unchecked.replace("e3 up_left d4", "e3 up e4")),
        ("wrong player", unchecked.replace("\"white: ", "\"black: ")),
    ];
    let refusal = |(name, text): (&str, String)| {
        folder.write("bad.save", text);
        format!("{name}\n{}\n", folder.run("replay bad.save").failure(1))
    };
    insta::assert_snapshot!(damaged.map(refusal).concat());
}

#[test]
fn no_truncation_of_a_save_reads_as_another_game() {
    let save = folder_with_a_save().read("game.save");
    for end in (0..save.find("[end]").unwrap()).step_by(7).filter(|&end| save.is_char_boundary(end)) {
        assert!(houserules::record::Save::read("save", &save[..end]).is_err(), "cut at {end}");
    }
}

#[test]
fn saving_loses_no_earlier_file() {
    let folder = folder_with_a_save().with("notes.txt", "mine");
    let earlier = folder.read("game.save");
    assert!(folder.run("play checkers --save notes.txt").failure(1).contains("not a save"));
    folder.run("play checkers --save game.save").success();
    assert_eq!([folder.read("notes.txt"), folder.read("game.save.old")], ["mine".to_owned(), earlier]);
}

#[test]
fn an_unfinished_games_secrets_are_replayed_only_on_request() {
    let folder = Folder::new();
    folder.run_with_input("play evade --players human,human", "a1 b1\ne6 f6\nsave\n").success();
    assert!(!folder.run("replay evade.save").success().contains("a1 b1"));
    assert!(folder.run("replay evade.save --secrets").success().contains("a1 b1"));
}

#[test]
fn killing_play_leaves_a_save_that_replays() {
    for lines_read in [1, 5, 17, 40] {
        let folder = Folder::new();
        let mut child = folder.command("play equi --set size=7 --players random,random --save s").spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        lines.nth(lines_read).unwrap().unwrap();
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(folder.run("replay s").success().contains("1. Black: "));
    }
}

/// A limit on the size of files makes writes fail part of the way through, as a full disk does.
#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_save_as_it_was() {
    let folder = folder_with_a_save();
    let before = folder.read("game.save");
    let script = "ulimit -f 1; echo d2xf4 | \"$0\" play --resume game.save";
    let mut shell = std::process::Command::new("sh");
    let output =
        shell.args(["-c", script, env!("CARGO_BIN_EXE_houserules")]).current_dir(folder.path("")).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write game.save"));
    assert_eq!(folder.read("game.save"), before);
    assert_eq!(folder.path("").read_dir().unwrap().count(), 1);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = folder_with_a_save();
    for call in
        ["play checkers --players random,random", "replay game.save", "turns evade --json", "list", "perft equi 1"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.command(call).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{call}");
    }
}

#[test]
fn resuming_under_other_rules_keeps_the_save_as_it_was() {
    let folder = Folder::new();
    folder.run_with_input("play checkers --with misere --players human,human --save a.save", "b6-a5\n").success();
    let before = folder.read("a.save");
    folder.run("play checkers --with misere --resume a.save --save ./a.save").success();
    assert!(!folder.path("a.save.old").exists());
    assert!(folder.run("play checkers --resume a.save").stderr.contains("The rules differ"));
    assert_eq!(folder.read("a.save.old"), before);
}

#[test]
fn no_other_file_is_lost_to_a_save() {
    let folder = folder_with_a_save().with("notes.txt", "precious");
    let before = folder.read("game.save");
    folder
        .run_with_input("play tic-tac-toe --players human,human --save game.save", "b2\nsave ./game.save\n")
        .success();
    assert_eq!(folder.read("game.save.old"), before);
    folder.write("game.save.old", "precious");
    assert!(folder.run("play checkers --save game.save").failure(1).contains("game.save.old exists and is not a save"));
    for output in ["--save-game 1 --save notes.txt", "--report notes.txt"] {
        assert!(folder.run(&format!("simulate tic-tac-toe --games 2 {output}")).failure(1).contains("left alone"));
    }
    assert_eq!([folder.read("notes.txt"), folder.read("game.save.old")], ["precious"; 2]);
}

#[test]
fn a_forgotten_terminal_does_not_undo_anothers_moves() {
    for last_words in ["", "c1\n"] {
        let folder = Folder::new();
        folder.run_with_input("play tic-tac-toe --players human,human --save a.save", "b2\n").success();
        let mut idle = folder.command("play --resume a.save");
        let mut idle = idle.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut printed = BufReader::new(idle.stdout.take().unwrap());
        printed.read_line(&mut String::new()).unwrap();
        folder.run_with_input("play --resume a.save", "a1\nc3\n").success();
        let newer = folder.read("a.save");
        idle.stdin.take().unwrap().write_all(last_words.as_bytes()).unwrap();
        assert_eq!(idle.wait().unwrap().success(), last_words.is_empty());
        assert_eq!(folder.read("a.save"), newer);
    }
}

#[test]
fn the_early_moves_of_a_long_game_are_told_as_they_were_played() {
    let folder = Folder::new().with("walk.rules", crate::writing::WALK);
    let told = |call: &str| {
        let printed = folder.run(call).success();
        Vec::from_iter(printed.lines().filter(|line| line.contains(". ") && line.contains(": ")).map(str::to_owned))
    };
    let played = told("play walk.rules --players random,random --max-turns 1100 --save a.save");
    assert_eq!(played.len(), 1100);
    assert_eq!(told("replay a.save"), played);
    let save = houserules::record::Save::read("a.save", &folder.read("a.save")).unwrap();
    assert!(save.played.moments().iter().all(|moment| !moment.events.is_empty()));
}
