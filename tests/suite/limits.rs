//! Rule files at the limits that docs/limits.md states, and past them.

use crate::support::{Folder, Ran};

const GAME: &str = "game a\nplayers white, black\nboard square(8)\npiece pawn\n\
    move drop(to in empty) { put pawn on to }\nend when count of pieces = 9 { draw }\n";

/// Checks the game with more clauses. A later `board` or `players` replaces its own.
fn check(more: &str) -> Ran {
    Folder::new().with("a.rules", format!("{GAME}rule more {{\n{more}\n}}\n")).run("check --games 1 a.rules")
}

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[test]
fn the_promised_sizes_work() {
    let nested = format!("setup {{{}put pawn on a1{}", "if no pieces {".repeat(64), "}".repeat(65));
    let comments = "# A line of thirty-two letters.\n".repeat(1 << 15);
    let boards = ["board square(32)", "board rectangle(1024, 1)", "board hexagon(19)"];
    for more in boards.into_iter().chain(["players a, b, c, d, e, f, g, h", &nested, &comments]) {
        assert!(check(more).success().contains("no mistakes"));
    }
}

#[test]
fn what_is_past_a_limit_is_refused_with_its_place() {
    let doubled = |first: &str, next: fn(usize) -> String, used: &str| format!("{first}\n{}{used}", numbered(60, next));
    let values =
        doubled("let d0 = count of pieces", |n| format!("let d{} = d{n} + d{n}\n", n + 1), "end when d60 = 3 {}");
    let actions =
        doubled("action d0 { remove(a1) }", |n| format!("action d{} {{ d{n}; d{n} }}\n", n + 1), "setup { d60 }");
    let branches = format!(
        "let f(x) = if any pieces then x * 2 else x\nend when {}count of mine{} = 3 {{}}",
        "f(".repeat(40),
        ")".repeat(40)
    );
    let handlers = format!("action a {{}}\n{}after turn {{ a }}", "after a { a }\n".repeat(20));
    let cases = [
        (format!("let x = {}", "(".repeat(100_000)), "nested more than 100 deep"),
        ("board rectangle(1000000, 1)".into(), "the limit is 1600 cells"),
        ("board square(9223372036854775807)".into(), "the limit is 1600 cells"),
        (format!("players {}z", numbered(16, |n| format!("p{n}, "))), "at most 16 players"),
        (format!("token {}z", numbered(70_000, |n| format!("t{n}, "))), "more than 60000 names"),
        ("end when 9223372036854775807 + count of pieces < 0 {}".into(), "grew too large"),
        ("end when 1 mod (count of pieces - 2) > 5 {}".into(), "divided by zero"),
        (values, "grow too large"),
        (actions, "never to end"),
        (handlers, "never to end"),
        ("action a { b }\naction b { a }\nsetup { a }".into(), "calls itself"),
        ("after drop { then spin }\nmove spin in spins { then spin }".into(), "never to end"),
        ("after setup { new_game }".into(), "never to end"),
        (
            "move m(a in cells, b in cells, c in cells, d in cells, e in cells, f in cells) {}".into(),
            "too many choices",
        ),
    ];
    for (more, expected) in cases {
        let message = check(&more).failure(1);
        assert!(message.contains(expected) && message.contains("a.rules:"), "{expected}: {message}");
    }
    check(&branches).success();
    assert!(check(&"#".repeat(1_300_000)).failure(1).contains("a.rules: it is larger than 1.2 MB"));
}

#[test]
fn a_turn_with_billions_of_outcomes_is_not_listed() {
    let folder = Folder::new().with("a.rules", format!("{GAME}turn {{ repeat 9 {{ play drop }} }}"));
    assert!(folder.run("turns a.rules").failure(1).contains("too many ways"));
}

#[test]
fn redefinitions_that_use_the_usual_meaning_do_not_multiply() {
    let layers = "redefine lit when any pieces as usual or ahead(usual, right)\n".repeat(39);
    let test = "test \"t\" { given white pawn on a1; play b1; expect white wins }";
    let rules = format!("let lit = a1\n{layers}end when count of lit = 40 {{ win(me) }}\n{test}");
    let game = GAME.replace("square(8)", "rectangle(50, 1)");
    Folder::new().with("a.rules", format!("{game}{rules}")).run("test a.rules").success();
}

#[test]
fn the_usual_meaning_is_each_players_own() {
    let rules = "let army = count of mine\nredefine army as usual - usual of opponent\nend when army = 2 { win(me) }\n\
        test \"t\" { given white pawn on a1 a2, black pawn on h8; play b1; expect white wins }";
    Folder::new().with("a.rules", format!("{GAME}{rules}")).run("test a.rules").success();
}

#[test]
fn two_handlers_that_raise_each_other_stop() {
    check("action a {}\naction b {}\nafter a { b }\nafter b { a }\nafter turn { a }").success();
}

#[test]
fn escapes_in_texts_reach_no_terminal() {
    let game = GAME.replace("game a", "## \x1b[31m\ngame a \"\x1b]0;title\x07\" by \"\u{9b}2J\"");
    let output = Folder::new().with("a.rules", game).command("rules a.rules").env("CLICOLOR_FORCE", "1").output();
    let rulebook = String::from_utf8(output.unwrap().stdout).unwrap();
    assert!(rulebook.contains("�]0;title�") && !rulebook.contains(['\x07', '\u{9b}']), "{rulebook}");
}

#[cfg(unix)]
#[test]
fn an_include_reaches_only_ordinary_rule_files() {
    let folder = Folder::new().with("diary.txt", "private words").with("folder.rules/file", "");
    std::os::unix::fs::symlink("diary.txt", folder.path("link.rules")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(folder.path("pipe.rules")).status().unwrap().success());
    for (name, expected) in
        [("link", "another kind of file"), ("pipe", "not an ordinary"), ("folder", "not an ordinary")]
    {
        folder.write("a.rules", format!("{GAME}include {name}"));
        let message = folder.run("check a.rules").failure(1);
        assert!(message.contains(expected) && !message.contains("private"), "{message}");
    }
}

#[test]
fn loops_over_a_large_board_go_in_reading_order_for_either_player() {
    for board in ["square(30)", "hexagon(12)", "star(7)"] {
        let game = format!(
            "game a\nplayers one, two, three facing down_left\nboard {board}\npieces pawn\nvar last in 0..99\nvar steps in 0..9999\n\
             move sweep {{\nset last to 0; set steps to 0\nfor each x in cells {{ need rank(x) >= last; set last to rank(x); add 1 to steps }}\n\
             if steps < count of cells {{ lose(me) }}\n}}\n\
             test \"t\" {{ play sweep, sweep, sweep; expect one decides }}\n"
        );
        let game = if board.starts_with("square") {
            game
        } else {
            game.replace("one, two,", "one facing up_left, two facing right,")
        };
        Folder::new().with("a.rules", game).run("test a.rules").success();
    }
}
