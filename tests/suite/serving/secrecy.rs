//! A seat is sent nothing that it may not see.

use super::client::{Reply, Served, Sitter};
use crate::support::Folder;
use serde_json::json;

/// Everything that a seat can ask without changing the game.
fn interrogate(seat: &Sitter) -> Vec<Reply> {
    let looks =
        [json!({}), json!({ "seat": 0 }), json!({ "seat": 1, "at": 1 }), json!({ "seat": 9, "at": 99, "flip": true })];
    let mut replies = Vec::from(looks.map(|look| seat.ask("table/scene", look)));
    replies.extend(["table/save", "table/rulebook"].map(|route| seat.ask(route, json!({}))));
    replies.extend([["c4", "c3"], ["c1", "c2"]].map(|cells| seat.ask("table/why", json!({ "cells": cells }))));
    replies.push(seat.try_to_play("c1-c3"));
    replies
}

#[test]
fn traffic_to_a_seat_is_the_same_wherever_the_others_evaders_are() {
    let served = Served::new(Folder::new());
    let heard = |evaders: &str| {
        let host = served.table("evade", ["here", "link"]);
        let guest = host.guest();
        let moves = [
            (&host, evaders),
            (&guest, "a6 b6"),
            (&host, "check"),
            (&host, "c1-c2"),
            (&guest, "c6-c5"),
            (&host, "c2-c3; check"),
            (&guest, "c5-c4"),
            (&host, "c3-c4"),
        ];
        let mut replies = Vec::new();
        for (mover, line) in moves {
            mover.play(line);
            replies.extend(interrogate(&guest));
        }
        replies.push(guest.ask("table/hint", json!({})));
        replies.push(guest.ask("table/propose", json!({ "what": "undo" })));
        replies
    };
    let (one, other) = (heard("a1 b1"), heard("c1 f1"));
    assert!(one.iter().filter(|reply| reply.body.contains("<svg")).count() >= 32);
    one.iter().zip(&other).for_each(|(one, other)| assert_eq!(one, other));
}

#[test]
fn not_even_the_owner_gets_a_guests_secrets_before_the_end() {
    let served = Served::new(Folder::new());
    let host = served.table("evade", ["here", "link"]);
    host.play("a1 b1");
    host.guest().play("c6 d6");
    let unhidden = json!({ "drafts": { "peek.rules": "rule peek { after turn { show pieces to me } }" } });
    host.ask("workshop/apply", unhidden).is_refused(403, "once this game is over");
    host.ask("workshop/test-block", json!({ "text": "" })).is_refused(403, "tells every secret");
    host.ask("workshop/add-test", json!({ "drafts": {}, "name": "evade.rules", "text": "" }))
        .is_refused(403, "tells every secret");
    let position = |at| host.ask("workshop/position", json!({ "drafts": {}, "at": at })).json()["position"].clone();
    assert_eq!(position(json!(2)), position(json!(null)));
    host.ask("table/save", json!({})).is_refused(403, "holds every secret");
    let shows_evader = || host.ask("table/scene", json!({ "seat": 1 })).body.contains("north Evader");
    assert!(!shows_evader());
    host.ask("table/resign", json!({})).json();
    assert!(shows_evader());
    assert!(host.ask("table/save", json!({})).body.contains("north: choose_evaders c6 d6"));
}

#[test]
fn a_save_does_not_foretell_the_draws_to_come() {
    let served = Served::new(Folder::new());
    let guest = served.table("magic-hats", ["here", "link"]).guest();
    let holds_the_seed =
        || guest.ask("table/save", json!({})).json()["text"].as_str().unwrap().contains("seed = \"1\"");
    assert!(!holds_the_seed());
    guest.ask("table/resign", json!({})).json();
    assert!(holds_the_seed());
}

#[test]
fn an_undo_does_not_show_an_earlier_check_again() {
    let served = Served::new(Folder::new());
    let host = served.table("evade", ["here", "link"]);
    let guest = host.guest();
    let shows_evader = || host.ask("table/scene", json!({})).body.contains("south Evader");
    host.play("b1 e1");
    guest.play("a6 b6");
    host.play("a1-a2; check");
    assert!(shows_evader());
    guest.play("f6-f5");
    host.play("c1-c2");
    assert!(!shows_evader());
    for seat in [&host, &guest] {
        seat.ask("table/propose", json!({ "what": "undo" })).json();
    }
    assert!(!host.scene()["prompt"].is_null() && !shows_evader());
}
