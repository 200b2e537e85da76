//! The table goes on where a resignation or a flag fall does not end the match.

use super::client::{Served, Sitter};
use crate::support::Folder;
use serde_json::{Value, json};

fn three_at_goofspiel<'a>(served: &'a Served, seats: [&str; 3], seconds: Option<u32>) -> Sitter<'a> {
    let choice = json!({ "game": "goofspiel", "options": { "seats": "3", "size": "3" } });
    served.open(json!({ "choice": choice, "seats": seats, "clock_seconds": seconds }))
}

fn who_is_out(scene: &Value) -> Vec<bool> {
    scene["sides"].as_array().unwrap().iter().map(|side| side["is_out"] == true).collect()
}

#[test]
fn one_of_three_resigns_and_the_others_play_on() {
    let served = Served::new(Folder::new());
    let host = three_at_goofspiel(&served, ["here", "link", "here"], None);
    let guest = host.guest();
    host.play("1");
    guest.ask("table/resign", json!({})).json();
    let scene = guest.scene();
    assert_eq!((who_is_out(&scene), &scene["is_out"]), (vec![false, true, false], &json!(true)));
    assert!(scene["picture"].as_str().unwrap().contains("Spades is out"));
    guest.ask("table/resign", json!({})).is_refused(403, "no seat to resign");
    guest.ask("table/propose", json!({ "what": "draw" })).is_refused(403, "You are out");

    served.restart(|| ());
    host.play("2");
    assert_eq!((who_is_out(&host.scene()), &host.scene()["is_over"]), (vec![false, true, false], &json!(false)));
    host.ask("table/propose", json!({ "what": "draw" })).json();
    assert_eq!(guest.scene()["is_over"], true);
}

#[test]
fn bots_finish_the_game_when_a_flag_falls() {
    let served = Served::new(Folder::new());
    let host = three_at_goofspiel(&served, ["random", "here", "easy"], Some(3));
    let scene = host.scene_when(|scene| scene["is_over"] == true);
    assert_eq!((&scene["sides"][1]["is_out"], &scene["sides"][1]["clock_ms"]), (&json!(true), &json!(0)));
    assert!(!scene["headline"].as_str().unwrap().contains("Spades wins"), "{}", scene["headline"]);
}

#[test]
fn a_resignation_ends_one_game_of_a_series() {
    let served = Served::new(Folder::new());
    let host = served.open(json!({ "choice": { "game": "evade", "with": ["series"] }, "seats": ["here", "random"] }));
    host.play("a1 b1");
    host.scene_when(|scene| scene["awaits_me"] == true);
    host.ask("table/resign", json!({})).json();
    let scene = host.scene_when(|scene| scene["awaits_me"] == true);
    assert_eq!((&scene["is_over"], &scene["sides"][1]["score"]), (&json!(false), &json!([10.0])));
    host.play("c1 d1");
    assert_eq!(host.scene_when(|scene| scene["awaits_me"] == true)["headline"], "South (you) to move");
}

/// Three people, each with a link of their own, at a game with no secrets and no chance.
fn three_in_a_row(served: &Served) -> [Sitter<'_>; 3] {
    let rules = "game trio\nplayers red, green, blue\nboard square(5)\npiece stone\n\
        move drop { choose to in empty; put stone on to }\nturn { play drop; play drop }\nend when no empty { draw }\n";
    served.folder.write("served/trio.rules", rules);
    let host = served.open(json!({ "choice": { "game": "trio.rules" }, "seats": ["here", "link", "link"] }));
    let [green, blue] = [1, 2].map(|seat| host.guest_in(seat));
    [host, green, blue]
}

#[test]
fn one_who_is_out_has_no_say_in_a_draw_or_an_undo() {
    let served = Served::new(Folder::new());
    let [red, green, blue] = three_in_a_row(&served);
    blue.ask("table/resign", json!({})).json();
    red.play("a1");
    for what in ["undo", "draw"] {
        red.propose(what).json();
        assert_eq!([&green, &blue].map(|person| person.scene()["proposal"]["asks_me"] == true), [true, false]);
        blue.ask("table/propose", json!({ "what": null })).is_refused(403, "for the others to answer");
        blue.propose("rematch").is_refused(403, "for the others to answer");
        green.propose(what).json();
        assert!(red.scene()["proposal_news"].to_string().contains("was accepted"));
    }
    assert_eq!(red.scene()["is_over"], true);
}

#[test]
fn an_undo_after_a_resignation_takes_back_only_that() {
    let served = Served::new(Folder::new());
    let [red, green, blue] = three_in_a_row(&served);
    ["a1", "a2"].into_iter().for_each(|cell| red.play(cell));
    green.play("b1");
    for (resigner, people) in
        [(&green, [&green, &red, &blue].as_slice()), (&green, &[&red, &blue]), (&blue, &[&red, &green])]
    {
        resigner.ask("table/resign", json!({})).json();
        people.iter().for_each(|person| drop(person.propose("undo").json()));
        let scene = red.scene();
        assert_eq!((who_is_out(&scene), &scene["at"]), (vec![false; 3], &json!(3)));
    }
    blue.ask("table/resign", json!({})).json();
    green.play("b2");
    blue.propose("undo").is_refused(422, "the others have played on");
    red.propose("undo").is_refused(422, "undo stops there");
}

#[test]
fn the_host_seats_a_bot_for_somebody_who_has_gone_until_they_come_back() {
    let served = Served::new(Folder::new());
    let [red, green, blue] = three_in_a_row(&served);
    ["a1", "a2"].into_iter().for_each(|cell| red.play(cell));
    let stand_in = json!({ "seat": 1, "bot": "random" });
    blue.ask("table/stand-in", stand_in.clone()).is_refused(403, "Only the host");
    red.ask("table/stand-in", stand_in).json();
    let scene = blue.scene_when(|scene| scene["awaits_me"] == true);
    assert_eq!(scene["changes"][0]["text"], "The host has a bot play for Green.");
    served.restart(|| {});
    assert_eq!(green.scene()["sides"][1]["can_seat_person"], true);
    blue.ask("table/stand-in", json!({ "seat": 1 })).is_refused(403, "Only the host");
    green.ask("table/stand-in", json!({ "seat": 1 })).json();
    [&blue, &blue, &red, &red, &green].iter().for_each(|person| person.play_any());
}
