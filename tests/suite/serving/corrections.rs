//! Steps that are taken back or confirmed, things that are moved by hand, and positions that are cleared away at once.

use super::client::{Served, Sitter};
use crate::support::Folder;
use serde_json::{Value, json};

fn first_choice(sitter: &Sitter, confirm: Value) -> Value {
    let scene = sitter.scene();
    let decisions = [&scene["prompt"]["choices"][0]["text"]];
    sitter
        .ask("table/decide", json!({ "version": scene["version"], "decisions": decisions, "confirm": confirm }))
        .json()
}

fn take_back(sitter: &Sitter) -> super::client::Reply {
    sitter.ask("table/take-back", json!({ "version": sitter.scene()["version"] }))
}

#[test]
fn a_turn_is_taken_back_until_it_is_confirmed() {
    let served = Served::new(Folder::new());
    let host = served.table("backgammon", ["here", "link"]);
    let guest = host.guest();
    let (mover, other) = if host.scene()["awaits_me"] == true { (&host, &guest) } else { (&guest, &host) };
    let start = mover.scene()["picture"].clone();
    assert_eq!(first_choice(mover, "before_chance".into())["is_held"], false);
    take_back(other).is_refused(409, "not your move");
    take_back(mover).json();
    assert_eq!(mover.scene()["picture"], start);
    take_back(mover).is_refused(422, "no step of this turn");

    first_choice(mover, "before_chance".into());
    let half_way = mover.scene();
    assert_eq!(first_choice(mover, "before_chance".into())["is_held"], true);
    assert_eq!(mover.scene()["version"], half_way["version"]);
    let tried = mover.ask("table/scene", json!({ "trying": [half_way["prompt"]["choices"][0]["text"]] })).json();
    assert_ne!(tried["picture"], half_way["picture"]);
    assert_eq!(first_choice(mover, Value::Null)["is_held"], false);
    take_back(other).is_refused(422, "no step of this turn");
}

#[test]
fn only_the_host_moves_by_hand_and_sees_no_more_for_it() {
    let served = Served::new(Folder::new());
    let host = served.table("kuhn-poker", ["here", "link"]);
    let guest = host.guest();
    let by_hand =
        |who: &Sitter, text: &str| who.ask("table/by-hand", json!({ "version": who.scene()["version"], "text": text }));
    by_hand(&guest, "set first.stake 5").is_refused(403, "Only the host");
    guest.ask("table/things", json!({})).is_refused(403, "Only the host");
    for card in ["jack", "queen", "king"] {
        by_hand(&host, &format!("send {card} second.hand deck")).is_refused(403, "hidden from you");
    }
    assert_eq!(host.ask("table/things", json!({})).json()["held"].as_object().unwrap().len(), 1);
    by_hand(&host, "send ? deck second.hand").json();
    assert!(guest.scene()["story"].to_string().contains("The host moves"));
    assert_eq!(host.scene()["log"][0]["text"], "send ? deck second.hand");
}

#[test]
fn bots_play_on_after_a_move_by_hand_and_a_restart_keeps_it() {
    let served = Served::new(Folder::new());
    for (game, text) in [("tic-tac-toe", "put nought stone b2"), ("goofspiel", "send ? spades.hand -")] {
        let host = served.table(game, ["here", "easy"]);
        host.ask("table/by-hand", json!({ "version": host.scene()["version"], "text": text })).json();
        host.play_any();
        let scene = host.scene_when(|scene| scene["awaits_me"] == true);
        served.restart(|| ());
        assert_eq!(host.scene()["story"], scene["story"]);
    }
}

#[test]
fn a_game_of_a_series_keeps_its_last_position() {
    let rules = "game twice
      players a, b
      board square(2)
      pieces stone
      var games in 0..2 for the match
      move place(to in empty) { put stone on to; win(me) }
      instead of finish when games = 0 { add 1 to games; new_game }";
    let served = Served::new(Folder::new().with("served/twice.rules", rules));
    let host = served.table("twice.rules", ["here", "here"]);
    host.play("b2");
    let (now, pieces) = (host.scene(), |scene: &Value| scene["picture"].as_str().unwrap().matches("a stone").count());
    let end = host.ask("table/scene", json!({ "at": now["series"][0]["at"], "midway": true })).json();
    assert_eq!((pieces(&now), pieces(&end) > 0, &end["headline"]), (0, true, &"The end of game 1".into()));
    assert!(end["prompt"].is_null() && now["log"][0]["has_still"] == true);
}
