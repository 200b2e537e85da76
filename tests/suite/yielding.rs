//! Chess's draw for too little material gives way to house rules that could make it untrue, and to no others.

use crate::support::{Folder, run};

/// Whether two bare kings are a draw under a house rule, and with some flags.
fn bare_kings_draw(clauses: &str, flags: &str) -> bool {
    let position = r#"{"turn": "white", "pieces": {"a1": "white king", "h8": "black king"}}"#;
    let folder = Folder::new().with("kings.json", position).with("mine.rules", format!("rule mine {{\n{clauses}\n}}"));
    let played =
        folder.run(&format!("play chess --with mine.rules {flags} --position kings.json --players human,human"));
    played.success().contains("Draw: neither side can mate.")
}

#[test]
fn a_harmless_house_rule_keeps_the_draw() {
    for clauses in [
        "var taken in 0..30\nafter capture { add 1 to taken }",
        "look king symbol \"K\"",
        "after setup { remove(queen) }",
        "end when quiet_turns = 20 { draw }",
        "after pass { finish(nobody) }",
        "action never_used { win(me) }",
        "var cheers in 0..9\naction win { add 1 to cheers }\nafter capture { win }",
        "overrides castling, fifty_moves",
    ] {
        assert!(bare_kings_draw(clauses, ""), "{clauses}");
    }
    assert!(bare_kings_draw("", "--with misere --with pie --with turn-limit --with double-move --without castling"));
    assert!(bare_kings_draw("", "--without repetition"));
}

#[test]
fn a_new_way_to_win_or_to_move_sets_it_aside() {
    for clauses in [
        "end when any (my king and d4) { win(me) }",
        "action triumph { if true { crow } }\naction crow { finish(me) }\nafter go(piece, to) when to is d4 { triumph }",
        "when stuck { lose(me) }",
        "redefine score as count of my king\nend when quiet_turns = 30 { count_up }",
        "pieces dragon",
        "move drop(to in empty) { put queen on to }",
        "after turn when quiet_turns = 9 { put queen on d4 }",
        "redefine attacks(some) as usual or knight_leaps(some and king)",
        "forbid go(piece, to) when to is d4",
        "board rectangle(8, 8) without [g7]",
        "overrides king_safety",
    ] {
        assert!(!bare_kings_draw(clauses, ""), "{clauses}");
    }
    assert!(!bare_kings_draw("", "--without king_safety"));
}

#[test]
fn the_rulebook_says_why() {
    let rules = run("rules chess --with king-of-the-hill").success();
    assert!(rules.contains("Set aside, because `king_of_the_hill` adds a way to win."), "{rules}");
}

#[test]
fn check_says_why() {
    let said = run("check chess --with king-of-the-hill --games 1 --max-turns 2").success();
    assert!(said.contains("`nobody_can_mate` is set aside, because `king_of_the_hill` adds a way to win"), "{said}");
}

#[test]
fn only_a_named_rule_can_yield() {
    let folder = Folder::new().with("stray.rules", "yields to changes in winning");
    let said = folder.run("perft chess 1 --with stray.rules").failure(1);
    assert!(said.contains("only a named rule can yield") && said.contains("stray.rules:1"), "{said}");
}

#[test]
fn a_later_rule_counts_in_the_same_file_as_in_another() {
    let (first, second) =
        ("rule calm { yields to changes in moving }\n", "rule wall { forbid go(piece, to) when to is a5 }\n");
    let folder =
        Folder::new().with("one.rules", first).with("two.rules", second).with("both.rules", [first, second].concat());
    for flags in ["--with one.rules --with two.rules", "--with both.rules"] {
        let rules = folder.run(&format!("rules checkers {flags}")).success();
        assert!(rules.contains("Set aside, because `wall` changes the pieces or their moves."), "{rules}");
    }
}
