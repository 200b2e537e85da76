//! Nothing that a player is handed foretells the draws of a game that goes on.

use super::client::{Served, Sitter};
use crate::support::Folder;
use serde_json::json;

/// That of a save, or of the table as it is kept.
fn seed_in(text: &str) -> String {
    let after = text.split_once("seed = ").unwrap().1.trim_start_matches(['\\', '"']);
    after.chars().take_while(char::is_ascii_digit).collect()
}

fn seed_of_table(served: &Served, number: usize) -> String {
    seed_in(&served.folder.read(&format!("served/.houserules/table-{number}.json")))
}

fn agree(people: [&Sitter; 2], what: &str) {
    people.iter().for_each(|person| drop(person.propose(what).json()));
}

#[test]
fn a_game_that_goes_on_after_its_end_has_other_luck_than_its_save_told() {
    let served = Served::new(Folder::new());
    let host = served.table("backgammon", ["here", "link"]);
    let guest = host.guest();
    let resign = || drop(guest.ask("table/resign", json!({})).json());
    let draw = || agree([&host, &guest], "draw");
    for end in [&resign as &dyn Fn(), &draw] {
        end();
        let told = seed_in(&guest.save());
        assert_eq!(told, seed_of_table(&served, 1));
        served.restart(|| {});
        agree([&guest, &host], "undo");
        assert_eq!(guest.scene()["is_over"], false);
        assert_ne!(told, seed_of_table(&served, 1));
    }
}

#[test]
fn nor_does_a_change_of_rules_bring_the_told_luck_or_the_shown_secrets_back_into_play() {
    let served = Served::new(Folder::new());
    let host = served.table("magic-hats", ["here", "link"]);
    host.play("b6-a5");
    host.guest().ask("table/resign", json!({})).json();
    let told = seed_in(&host.guest().save());
    let going_back = |rule: &str| json!({ "drafts": { "back.rules": format!("rule back {{ {rule} }}") }, "cut": true });
    host.ask("workshop/apply", going_back("forbid step when to is a5")).json();
    assert_eq!(host.scene()["is_over"], false);
    assert_ne!(told, seed_of_table(&served, 1));

    let host = served.table("evade", ["here", "link"]);
    host.play("a1 b1");
    host.guest().play("a6 b6");
    host.play("a1-a2");
    host.ask("table/resign", json!({})).json();
    host.ask("workshop/apply", going_back("forbid step when to is a2")).is_refused(403, "with its secrets known");
}

#[test]
fn a_save_that_is_opened_with_a_guest_has_other_luck_than_their_copy() {
    let served = Served::new(Folder::new());
    let save = served.table("backgammon", ["here", "link"]).guest().save();
    served.host("resume", json!({ "name": "a.save", "bytes": save.as_bytes(), "seats": ["here", "link"] }));
    assert_ne!(seed_in(&save), seed_of_table(&served, 2));
}
