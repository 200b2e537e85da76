//! Guests, their clocks, and offers between people.

use super::client::{Served, Sitter};
use crate::support::Folder;
use serde_json::{Value, json};

fn offer(seat: &Sitter, what: &str) -> Value {
    seat.ask("table/propose", json!({ "what": what })).json();
    seat.scene()["proposal"]["id"].clone()
}

#[test]
fn a_guests_clock_waits_for_them_and_a_move_earns_the_increment() {
    let served = Served::new(Folder::new());
    let timed = json!({ "choice": { "game": "checkers" }, "seats": ["here", "link"], "clock_seconds": 300, "increment_seconds": 100 });
    let host = served.open(timed);
    host.play("b6-a5");
    let white = || host.scene()["sides"][1].clone();
    assert_eq!(
        [&white()["has_joined"], &white()["is_clock_running"], &white()["clock_ms"]],
        [&json!(false), &json!(false), &json!(300_000)]
    );
    host.guest().scene();
    assert_eq!([&white()["has_joined"], &white()["is_clock_running"]], [true, true]);
    host.guest().play("c3-d4");
    assert!((300_001..=400_000).contains(&white()["clock_ms"].as_u64().unwrap()));
}

#[test]
fn news_tells_who_is_connected() {
    let served = Served::new(Folder::new());
    let host = served.table("checkers", ["here", "link"]);
    let (guest, news) = (host.guest(), || host.ask("table/news", json!({})).json());
    assert_eq!(news()["connected"], json!([true, false]));
    guest.ask("table/news", json!({})).json();
    let joined = news();
    assert_eq!(joined["connected"], json!([true, true]));
    guest.ask("table/news", json!({ "is_leaving": true })).json();
    assert_eq!(host.ask("table/news", json!({ "after": joined })).json()["connected"], json!([true, false]));
}

#[test]
fn a_late_or_doubled_answer_makes_no_new_offer() {
    let served = Served::new(Folder::new());
    let host = served.table("checkers", ["here", "link"]);
    let guest = host.guest();
    let agree = |id: &Value| guest.ask("table/propose", json!({ "what": "rematch", "answers": id }));
    let withdrawn = offer(&host, "rematch");
    host.ask("table/propose", json!({ "what": null })).json();
    agree(&withdrawn).is_refused(409, "no longer stands");
    assert_eq!(guest.scene()["proposal_news"], "Black withdrew the offer of a rematch.");
    let standing = offer(&host, "rematch");
    agree(&withdrawn).is_refused(409, "no longer stands");
    agree(&standing).json();
    agree(&standing).is_refused(409, "no longer stands");
    assert!(host.scene()["proposal"].is_null());
}

#[test]
fn an_offer_outlasts_its_makers_move_and_never_ends_without_a_word() {
    let served = Served::new(Folder::new());
    let host = served.table("checkers", ["here", "link"]);
    let (guest, version) = (host.guest(), host.scene()["version"].clone());
    offer(&host, "draw");
    // Neither an offer nor a guest's arrival makes a move stale.
    guest.scene();
    host.ask("table/decide", json!({ "version": version, "typed": "b6-a5" })).json();
    assert_eq!(guest.scene()["proposal"]["what"], "draw");
    guest.play("c3-d4");
    assert_eq!(host.scene()["proposal_news"], "The offer of a draw has lapsed, as the game moved on.");
    offer(&host, "undo");
    guest.ask("table/propose", json!({ "what": null })).json();
    assert_eq!(host.scene()["proposal_news"], "White refused the request to undo.");
    host.play("a7-b6");
    assert!(host.scene()["proposal_news"].is_null());
}

#[test]
fn a_guest_is_told_of_each_change_to_the_rules() {
    let served = Served::new(Folder::new());
    let host = served.table("checkers", ["here", "link"]);
    let guest = host.guest();
    host.play("b6-a5");
    let apply = |body: &str| {
        let drafts = json!({ "mine.rules": format!("rule early_kings {{ {body} }}") });
        host.ask("workshop/apply", json!({ "drafts": drafts, "cut": true })).json();
    };
    ["after step { make piece king }", "after step { make piece king }", "forbid step when to is a5"]
        .into_iter()
        .for_each(apply);
    host.ask("workshop/take-off", json!({ "drafts": {}, "name": "mine.rules" })).json();
    served.restart(|| {});
    let told: Vec<Value> = guest.scene()["changes"].as_array().unwrap().iter().map(|it| it["text"].clone()).collect();
    assert_eq!(
        told,
        [
            "The host has changed the rules: added “Early kings”.",
            "The host has changed the rules: edited “Early kings”. The last move is taken back.",
            "The host has changed the rules: dropped “Early kings”."
        ]
    );
    assert_eq!(host.scene()["changes"], json!([]));
}
