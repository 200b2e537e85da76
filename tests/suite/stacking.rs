//! Strangers' rules beside one another: their own names, their order, and what they amend.

use crate::support::Folder;
use houserules::load;

fn cooldown(name: &str, turns: u32) -> String {
    format!(
        "rule {name} for checkers {{\n var cooldown in 0..9\n free move {name}_now {{ need cooldown = 0; set cooldown to {turns} }}\n}}\n\
         test \"t\" {{ with fast, slow; play {name}_now; expect cooldown = {turns}, 8 legal moves }}"
    )
}

#[test]
fn two_strangers_may_both_have_a_cooldown() {
    let folder = Folder::new().with("fast.rules", cooldown("fast", 1)).with("slow.rules", cooldown("slow", 5));
    assert!(folder.run("test fast.rules slow.rules").success().ends_with("2 passed, 0 failed\n"));

    folder.write("third.rules", "rule third for checkers { after capture { set cooldown to 0 } }");
    folder.run("perft checkers 1 --with slow.rules --with third.rules").success();
    let refusal = folder.run("perft checkers 1 --with fast.rules --with slow.rules --with third.rules").failure(1);
    assert!(refusal.contains("both `fast` and `slow` have a `cooldown`"), "{refusal}");
}

#[test]
fn an_order_that_is_said_holds_in_either_load_order() {
    let digit = |name: &str, digit: u32, order: &str| {
        format!("rule {name} for tally {{ {order}\n after turn {{ set n to n * 10 + {digit} }} }}")
    };
    let folder = Folder::new()
        .with("tally.rules", "game tally\nplayers a\nvar n in 0..999\nmove wait { }")
        .with("one.rules", digit("one", 1, "goes before two"))
        .with("two.rules", digit("two", 2, ""))
        .with("three.rules", digit("three", 3, "goes last"))
        .with("round.rules", digit("round", 4, "goes before one; goes after two"));
    for order in [["one", "two", "three"], ["three", "two", "one"]] {
        let with: String = order.map(|rule| format!(" --with {rule}.rules")).concat();
        assert!(folder.run(&format!("turns tally.rules --json{with}")).success().contains(r#""n":123"#));
    }
    let circle = folder.run("perft tally.rules 1 --with one.rules --with two.rules --with round.rules").failure(1);
    assert!(circle.contains("go round in a circle"), "{circle}");
}

#[test]
fn amending_keeps_the_handlers() {
    let rule = "rule long_step for checkers {\n\
        amend move step(piece in my pieces) { choose to in empty ahead(ahead(piece, ways(piece)), ways(piece)); go(piece, to) }\n\
        amend var quiet_turns in -1..200\n after step { add 100 to quiet_turns }\n}\n\
        test \"t\" { given black man on c3, white man on h2; play c3-a1; expect black king on a1, quiet_turns = 100 }";
    Folder::new().with("long-step.rules", rule).run("test long-step.rules").success();
}

#[test]
fn two_house_rules_that_both_set_a_meaning_are_warned_of() {
    let rule =
        |name: &str, more: &str| format!("rule {name} for checkers {{ redefine ways(piece) as diagonals; {more} }}");
    let folder = Folder::new().with("one.rules", rule("one", "")).with("two.rules", rule("two", ""));
    let check = || folder.run("check checkers --games 0 --with one.rules --with two.rules").stderr;
    assert!(check().contains("this takes the place of what `one` makes of `ways`"), "{}", check());
    folder.write("two.rules", rule("two", "goes before one"));
    assert!(!check().contains("warning"), "{}", check());
}

#[test]
fn reading_finds_nothing_to_warn_of_in_a_shipped_game_with_any_of_its_rules() {
    let folder = Folder::new();
    for game in load::shipped_games() {
        let rules = game.house_rules.iter().filter(|rule| !rule.is_included);
        for with in rules.map(|rule| format!("--with {}", rule.name)).chain([String::new()]) {
            let ran = folder.run(&format!("check {} {with} --games 0 --strict", game.name));
            // A turn of Goofspiel has no moves, so there is none to swap sides in place of.
            let is_idle = game.name == "goofspiel" && with == "--with pie";
            assert_eq!(ran.status, Some(is_idle.into()), "{} {with}: {ran}", game.name);
        }
    }
}
