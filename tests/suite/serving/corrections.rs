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
fn with_secrets_a_last_step_waits_only_if_it_tells_nothing() {
    let rules = "game probe
      players a, b
      var number in 1..3 for each player
      var steps in 0..99
      var was_right
      hide number from others
      setup { for each player { secretly choose own in 1..3 at random; set my number to own } }
      move step(pace in 1..2) { add pace to steps; then last_steps }
      move rest in last_steps { add 1 to steps }
      move guess in last_steps { set was_right to revealed(number of opponent = 2) }";
    let served = Served::new(Folder::new().with("served/probe.rules", rules));
    let last_step = |text: &str| {
        let host = served.table("probe.rules", ["here", "link"]);
        host.play("step 1");
        let (before, tried) = (host.scene(), || host.ask("table/scene", json!({ "trying": [text] })).json());
        // A look ahead that the table has not granted would be a free question.
        assert_eq!(tried()["picture"], before["picture"]);
        let step = json!({ "version": before["version"], "decisions": [text], "confirm": "always" });
        let is_held = host.ask("table/decide", step).json()["is_held"] == true;
        assert!(
            tried()["picture"] != before["picture"]
                && tried()["picture"].as_str().unwrap().matches("number: ").count() == 1
        );
        (is_held, host.scene()["awaits_me"] == true)
    };
    assert_eq!([last_step("rest"), last_step("guess")], [(true, true), (false, false)]);
}

#[test]
fn in_fog_a_step_that_showed_nothing_is_taken_back_unnoticed() {
    let rules = "game murk
      players a, b
      board rectangle(2, 6)
      piece scout
      redefine visible as row(1) or row(6) or if any (mine and row(2)) then row(3) else []
      setup { put scout on a1; as b { put scout on a6 } }
      move walk(piece in mine, to in empty neighbours(piece)) { go(piece, to); then halts }
      move sit in halts { }
      move lie in halts { }";
    let served = Served::new(Folder::new().with("served/murk.rules", rules));
    let host = served.table("murk.rules", ["here", "link"]);
    let guest = host.guest();
    let (unmoved, start) = (guest.scene(), host.scene()["picture"].clone());
    host.play("a1-b1");
    take_back(&host).json();
    assert_eq!((guest.scene(), &host.scene()["picture"]), (unmoved.clone(), &start));
    host.play("a1-a2");
    take_back(&host).is_refused(422, "what lay in the fog");
    assert_eq!(guest.scene(), unmoved);
}

#[test]
fn any_pick_is_put_back_and_the_others_stand() {
    let served = Served::new(Folder::new());
    let host = served.table("yacht", ["here", "here"]);
    host.play("reroll");
    let choices = host.scene()["prompt"]["choices"].as_array().unwrap().clone();
    let [first, second] = [0, 1].map(|place| choices[place]["args"][0]["value"].as_str().unwrap().to_owned());
    let picks = json!({ "version": host.scene()["version"], "decisions": [choices[0]["text"], choices[1]["text"]] });
    host.ask("table/decide", picks).json();
    let put_back = || host.ask("table/take-back", json!({ "version": host.scene()["version"], "pick": first }));
    put_back().json();
    assert!(host.scene()["prompt"]["picks_left"].as_str().unwrap().starts_with(&format!("You have picked {second}.")));
    put_back().is_refused(422, "has not just been picked");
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
