//! States that a seat cannot tell apart send it the same traffic.

use super::client::{Reply, Served, Sitter};
use crate::support::Folder;
use serde_json::{Value, json};

/// Everything that a seat can ask without changing the game. `tries` are moves that are never legal.
fn interrogate(seat: &Sitter, tries: &[&[&str]]) -> Vec<Reply> {
    let looks = [json!({}), json!({ "seat": 0, "at": 1 }), json!({ "seat": 2, "at": 3, "flip": true })];
    let mut replies = Vec::from(looks.map(|look| seat.ask("table/scene", look)));
    replies.extend(["table/save", "table/record"].map(|route| seat.ask(route, json!({}))));
    for cells in tries {
        replies.push(seat.ask("table/why", json!({ "cells": cells })));
        replies.push(seat.try_to_play(&cells.join("-")));
    }
    replies
}

#[track_caller]
fn assert_alike(one: &[Reply], other: &[Reply]) {
    assert!(one.len() == other.len() && one.iter().filter(|reply| reply.body.contains("<svg")).count() >= 20);
    one.iter().zip(other).for_each(|(one, other)| assert_eq!(one, other));
}

#[test]
fn fog_hides_what_moved_and_what_captured() {
    let served = Served::new(Folder::new());
    let heard = |whites: [&str; 4]| {
        let host = served.open(json!({ "choice": { "game": "chess", "with": ["fog"] }, "seats": ["here", "link"] }));
        let (guest, mut replies) = (host.guest(), Vec::new());
        for (white, black) in whites.into_iter().zip(["h7-h6", "e7-e5", "h6-h5", "a7-a6"]) {
            for (mover, line) in [(&host, white), (&guest, black)] {
                mover.play(line);
                replies.extend(interrogate(
                    &guest,
                    &[&["f3", "g5"], &["b2", "c3"], &["e5", "e3"], &["a8", "e5"], &["Nf3"]],
                ));
            }
        }
        let scene = guest.scene();
        assert_eq!(scene["sides"][0]["captured"][0]["name"], "pawn");
        assert!(scene["picture"].as_str().unwrap().contains("class=\"fog\""));
        replies
    };
    assert_alike(&heard(["g1-f3", "h2-h3", "f3xe5", "e5-f3"]), &heard(["b2-b3", "c1-b2", "b2xe5", "e5-b2"]));
}

#[test]
fn a_promotion_in_fog_looks_like_any_other_turn() {
    let served = Served::new(Folder::new().with("served/mist.rules", crate::secrets::MIST));
    let seen = |lines: &[&str]| {
        let host = served.open(json!({ "choice": { "game": "mist.rules" }, "seats": ["here", "link"] }));
        let guest = host.guest();
        let mut scenes = vec![guest.scene()];
        for line in lines {
            host.play(line);
            scenes.push(guest.scene());
        }
        scenes
    };
    let (promoting, plain) = (seen(&["a2-a3", "queen"]), seen(&["a1-b1"]));
    assert_eq!(promoting[2], plain[1]);
    assert_eq!(plain[1]["log"].as_array().unwrap().len(), 1);
    assert_eq!(promoting[1], promoting[0]);
}

#[test]
fn in_fog_each_player_has_their_own_side_of_the_board_near() {
    let served = Served::new(Folder::new());
    let host = served.open(json!({ "choice": { "game": "chess", "with": ["fog"] }, "seats": ["here", "link"] }));
    let is_at_the_top =
        |seat: &Sitter| seat.scene()["picture"].as_str().unwrap().contains(r#"data-cell="h1" data-x="26" data-y="26""#);
    assert!(!is_at_the_top(&host) && is_at_the_top(&host.guest()));
}

#[test]
fn a_hand_at_whist_is_its_holders_alone() {
    let folder = Folder::new();
    folder.run_with_input("play whist --players human,human,human,human --seed 1 --save a.save", "").success();
    let save: String =
        folder.read("a.save").split_inclusive('\n').filter(|line| !line.starts_with("checksum")).collect();
    let dealt: Vec<&str> =
        save.split("chance: deal ").skip(1).filter_map(|rest| rest.split(['"', '\n']).next()).collect();
    // South is dealt the first thirteen cards, and North the third thirteen.
    let (souths, norths) = (dealt[0], dealt[26]);
    let exchanged = save.replace(souths, "<card>").replace(norths, souths).replace("<card>", norths);

    let served = Served::new(Folder::new());
    let mut line: Vec<String> = Vec::new();
    let mut heard = |save: &str| {
        let request = json!({ "name": "a.save", "bytes": save.as_bytes(), "seats": ["here", "link", "here", "here"] });
        let host = served.host("resume", request);
        let (guest, mut replies) = (host.guest(), Vec::new());
        for turn in 0..8 {
            let seat =
                host.scene()["sides"].as_array().unwrap().iter().position(|it| it["is_deciding"] == true).unwrap();
            let mover = if seat == 1 { &guest } else { &host };
            if line.len() == turn {
                let scene = mover.ask("table/scene", json!({ "seat": seat })).json();
                let card = |choice: &Value| choice["args"][0]["value"].as_str().unwrap().to_owned();
                let mut cards = scene["prompt"]["choices"].as_array().unwrap().iter().map(card);
                line.extend(cards.find(|card| card != souths && card != norths));
            }
            mover.play(&line[turn]);
            replies.extend(interrogate(&guest, &[&[souths], &[norths]]));
        }
        let picture = guest.scene()["picture"].as_str().unwrap().to_owned();
        // A card's back goes by the name of its pile alone.
        let named = picture.matches(".hand:").count() - picture.matches(".hand:\"").count();
        assert_eq!((picture.matches("west.hand:").count(), named), (11, 11));
        replies
    };
    assert_alike(&heard(&save), &heard(&exchanged));
}

#[test]
fn a_bid_is_secret_until_all_have_bid() {
    let served = Served::new(Folder::new());
    let heard = |bid: &str| {
        let host = served.table("goofspiel", ["here", "link"]);
        host.play(bid);
        interrogate(&host.guest(), &[&["14"]])
    };
    assert_eq!(heard("1"), heard("13"));
}
