//! One game of a series ends, and the next begins.

use super::client::{Served, Sitter};
use crate::support::Folder;
use serde_json::{Value, json};

/// The host and the guest, with the first game set up.
fn series(served: &Served, clock_seconds: Option<u32>) -> (Sitter<'_>, Sitter<'_>) {
    let choice = json!({ "game": "evade", "with": ["series"] });
    let host = served.open(json!({ "choice": choice, "seats": ["here", "link"], "clock_seconds": clock_seconds }));
    let guest = host.guest();
    host.play("a1 b1");
    guest.play("a6 b6");
    (host, guest)
}

fn by_seat(scene: &Value, field: &str) -> Value {
    scene["sides"].as_array().unwrap().iter().map(|side| side[field].clone()).collect()
}

#[test]
fn a_request_that_was_made_in_the_last_game_does_nothing_in_this_one() {
    let served = Served::new(Folder::new());
    let (host, guest) = series(&served, None);
    let version = guest.scene()["version"].clone();
    host.ask("table/resign", json!({ "version": version })).json();
    served.restart(|| {});
    guest.ask("table/resign", json!({ "version": version })).is_refused(409, "meant for the last game");
    for what in ["draw", "undo", "rematch"] {
        guest
            .ask("table/propose", json!({ "what": what, "version": version }))
            .is_refused(409, "meant for the last game");
    }
    assert_eq!(by_seat(&guest.scene(), "score"), json!([[0.0], [10.0]]));

    let version = guest.scene()["version"].clone();
    [&host, &guest].iter().for_each(|person| drop(person.propose("rematch").json()));
    guest.ask("table/resign", json!({ "version": version })).is_refused(409, "meant for the last game");
}

#[test]
fn a_resignation_is_in_time_after_a_move_of_the_same_game() {
    let served = Served::new(Folder::new());
    let (host, guest) = series(&served, None);
    let version = guest.scene()["version"].clone();
    host.play("a1-a2");
    guest.ask("table/resign", json!({ "version": version, "seat": 0 })).is_refused(403, "no seat to resign");
    guest.ask("table/resign", json!({ "version": version, "seat": 1 })).json();
    assert_eq!(by_seat(&guest.scene(), "score"), json!([[10.0], [0.0]]));
}

#[test]
fn an_offer_ends_with_its_game() {
    let served = Served::new(Folder::new());
    let (host, guest) = series(&served, None);
    host.propose("draw").json();
    host.ask("table/resign", json!({})).json();
    assert!(guest.scene()["proposal"].is_null());

    let choice = json!({ "game": "evade", "with": ["series"], "options": { "stall_limit": "1" } });
    let host = served.open(json!({ "choice": choice, "seats": ["here", "link"] }));
    host.play("a1 b1");
    host.guest().play("a6 b6");
    host.propose("draw").json();
    host.play("a1-a2");
    let scene = host.scene();
    assert_eq!((scene["series"].as_array().unwrap().len(), &scene["proposal"]), (1, &Value::Null));
    assert_eq!(scene["proposal_news"], "The offer of a draw has lapsed, as the game moved on.");
}

#[test]
fn each_game_gives_everybody_the_whole_time() {
    let served = Served::new(Folder::new());
    let resign = |host: &Sitter| drop(host.ask("table/resign", json!({})).json());
    let draw = |host: &Sitter| [host, &host.guest()].iter().for_each(|person| drop(person.propose("draw").json()));
    let wait = |_: &Sitter| {};
    for (seconds, end) in [(300, &resign as &dyn Fn(&Sitter)), (300, &draw), (5, &wait)] {
        let (host, _) = series(&served, Some(seconds));
        host.play("a1-a2");
        end(&host);
        let scene = host.scene_when(|scene| scene["series"] != json!([]));
        assert_eq!(by_seat(&scene, "clock_ms"), json!([seconds * 1000, seconds * 1000]));
        assert_eq!(by_seat(&scene, "is_clock_running"), json!([false, false]));
    }
}
