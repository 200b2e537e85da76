//! What the host moves by hand: it is told, saved, replayed and undone.

use crate::support::{from_text, stacked};
use houserules::internal::story;
use houserules::record::{Match, Save, Seating};
use houserules::{Fault, Seat, Viewer};

const YARD: &str = "game yard
players ann, bob
board square(3) stacked up to 2
pieces man
tag hat
mark mud up to 3
store purse of [coin] for each player
var favourite in pieces
var laps in 0..9
var has_waited for the turn
setup { put man on a1; set favourite to piece of a1; as bob { put man on c3 } }
move walk(piece in mine and cells) { choose to in empty neighbours(piece); go(piece, to) }
free move wait { set has_waited to true }
when stuck { }";

fn by_hand(played: &mut Match, text: &str) -> Result<(), Fault> {
    let made = played.game().hand_move(text)?;
    played.move_by_hand(made)
}

fn notes(played: &Match, viewer: Viewer) -> Vec<String> {
    let passages = story(played, 1..played.moments().len(), viewer, |moment| played.events_at(moment, viewer));
    let notes = passages.into_iter().flat_map(|passage| passage.notes).map(|note| note.text);
    notes.filter(|note| note.starts_with("The host")).collect()
}

#[test]
fn any_thing_is_moved_told_and_saved() {
    let mut played = Match::new(from_text(YARD), 1, None).unwrap();
    assert!(played.save_text(&Seating::default()).starts_with("houserules_save = 1"));
    let moves = [
        ("move a1 c3", "The host moves the piece on a1 to c3."),
        ("tag c3 hat 1", "The host puts hat on c3."),
        ("mark b2 mud 2", "The host puts 2 muds on b2."),
        ("put bob man b1", "The host puts Bob's man on b1."),
        ("send coin - ann.purse", "The host moves 1 coin from the box to Ann's purse."),
        ("send ? ann.purse bob.purse", "The host moves 1 coin from Ann's purse to Bob's purse."),
        ("set laps 4", "The host sets laps to 4."),
        ("set has_waited true", "The host sets has waited to yes."),
        ("turn bob", "The host gives the turn to Bob."),
    ];
    moves.iter().for_each(|(text, _)| by_hand(&mut played, text).unwrap());
    assert_eq!(notes(&played, Viewer::Onlooker), moves.map(|(_, told)| told));
    let position = serde_json::to_value(played.game().position(&played.now().state)).unwrap();
    let wanted = serde_json::json!({ "b1": "bob man", "c3": "ann man hat", "c3_2": "bob man" });
    assert_eq!((&position["pieces"], &position["turn"]), (&wanted, &"bob".into()));
    assert_eq!(position["state"]["vars"], serde_json::json!({ "favourite": "c3", "laps": 4 }));
    assert_eq!(position["stores"], serde_json::json!({ "bob.purse": { "coin": 1 } }));

    let walk = played.legal().unwrap()[0];
    played.play(&walk).unwrap();
    let save = played.save_text(&Seating::default());
    assert!(save.starts_with("houserules_save = 2") && save.contains("\"by hand: send coin ann.purse bob.purse\""));
    let read = Save::read("a.save", &save).unwrap().played;
    assert_eq!((&read.now().state, read.written()), (&played.now().state, played.written()));
}

#[test]
fn what_does_not_fit_changes_nothing() {
    let mut played = Match::new(from_text(YARD), 1, None).unwrap();
    for (text, why) in [
        ("move b2 b3", "no piece on b2"),
        ("set laps 10", "from 0 to 9"),
        ("send coin ann.purse -", "none there"),
        ("mark a1 mud 4", "at most 3"),
        ("put ann hat b2", "no kind of piece"),
        ("juggle", "no move that a hand can make"),
    ] {
        let fault = by_hand(&mut played, text).unwrap_err();
        assert!(fault.message.contains(why) && played.decisions_made() == 0, "{text}: {fault}");
    }
}

#[test]
fn the_waiting_decision_follows_and_undo_takes_it_back() {
    let mut played = Match::new(from_text(YARD), 1, None).unwrap();
    let texts =
        |played: &Match| played.legal().unwrap().iter().map(|it| played.game().decision_text(it)).collect::<Vec<_>>();
    let at_first = texts(&played);
    by_hand(&mut played, "remove a1").unwrap();
    assert!(texts(&played).contains(&"pass".into()));
    by_hand(&mut played, "put ann man a1").unwrap();
    assert_eq!(texts(&played), at_first);
    (0..2).for_each(|_| played.undo(|seat| seat == Seat(1)).unwrap());
    assert_eq!((played.decisions_made(), texts(&played)), (0, at_first));

    let mut dice = Match::new(stacked("backgammon", &[]), 1, None).unwrap();
    let roll = dice.view(Viewer::Onlooker).stores;
    by_hand(&mut dice, "move m1 l1").unwrap();
    assert_eq!(dice.view(Viewer::Onlooker).stores, roll);
}

#[test]
fn a_pile_in_order_gives_its_top_and_keeps_what_lies_face_down() {
    let mut played = Match::new(stacked("klondike", &[]), 1, None).unwrap();
    let pile = |played: &Match, name: &str| {
        played.view(Viewer::Referee).piles.into_iter().find(|it| it.name == name).unwrap().things
    };
    let column = pile(&played, "column_3");
    by_hand(&mut played, "send ? column_3 waste").unwrap();
    by_hand(&mut played, "send ? stock waste").unwrap();
    assert_eq!((pile(&played, "waste")[0].word, pile(&played, "column_3")), (column[2].word, column[..2].to_vec()));
    assert_eq!((pile(&played, "waste").len(), pile(&played, "stock").len()), (2, 23));
    let game = played.game();
    for word in &game.info().words {
        let made = game.hand_move(&format!("send {word} column_3 waste")).unwrap();
        assert!(!game.is_within_reach(&played.now().state, Viewer::Seat(Seat(0)), made));
    }
}

#[test]
fn a_tile_goes_whole_and_a_hidden_board_stays_hidden() {
    let mut played = Match::new(stacked("battleship", &[]), 1, None).unwrap();
    let covered = |played: &Match| Vec::from_iter(played.game().position(&played.now().state).pieces.into_keys());
    by_hand(&mut played, "put red cruiser red_a1").unwrap();
    by_hand(&mut played, "move red_b1 red_c2").unwrap();
    assert_eq!(covered(&played), ["red_b2", "red_c2", "red_d2"]);
    assert!(by_hand(&mut played, "move red_d2 red_a5").unwrap_err().message.contains("off the board"));
    assert_eq!(notes(&played, Viewer::Seat(Seat(1))), ["The host changes something that is hidden."; 2]);
    by_hand(&mut played, "remove red_d2").unwrap();
    assert!(covered(&played).is_empty());
}

#[test]
fn a_tile_is_turned_about_the_part_that_is_held() {
    let rules = r#"game ells
        players ann, bob
        board square(5)
        shape ell = "X./X./XX"
        move place(spot for ell turned or flipped in empty) { lay(ell, spot) }"#;
    let mut played = Match::new(from_text(rules), 1, None).unwrap();
    let mut covered = |text: &str| {
        by_hand(&mut played, text).map_err(|fault| fault.message)?;
        Ok::<_, String>(Vec::from_iter(played.game().position(&played.now().state).pieces.into_keys()).join(" "))
    };
    assert_eq!(covered("put ann ell c3").unwrap(), "c3 c4 c5 d3");
    assert_eq!(covered("spin c3").unwrap(), "c2 c3 d3 e3");
    assert_eq!(covered("flip c3").unwrap(), "a3 b3 c2 c3");
    assert_eq!(covered("spin b3").unwrap(), "a2 b2 b3 b4");
    assert!(covered("spin a2").is_ok() && covered("spin e5").unwrap_err().contains("no tile on e5"));
    assert_eq!(
        notes(&played, Viewer::Onlooker)[1..3],
        ["The host turns the tile on c3.", "The host turns over the tile on c3."]
    );
}

#[test]
fn a_card_is_turned_face_up_and_down_and_the_save_has_it() {
    let mut played = Match::new(stacked("klondike", &[]), 1, None).unwrap();
    let unseen = |played: &Match, name: &str| {
        played.view(Viewer::Onlooker).piles.into_iter().find(|it| it.name == name).unwrap().unseen()
    };
    for (text, pile, left) in
        [("show ?", "column_3", 1), ("hide ?", "column_3", 2), ("show ?", "stock", 23), ("hide ?", "stock", 24)]
    {
        by_hand(&mut played, &format!("{text} {pile}")).unwrap();
        assert_eq!(unseen(&played, pile), left, "{text} {pile}");
    }
    assert!(by_hand(&mut played, "show ? column_1").unwrap_err().message.contains("nothing there to turn face up"));
    let told = notes(&played, Viewer::Onlooker);
    assert!(
        told[0].starts_with("The host turns the ") && told[1] == "The host turns a card face down in column 3.",
        "{told:?}"
    );
    let read = Save::read("a.save", &played.save_text(&Seating::default())).unwrap().played;
    assert_eq!(read.now().state, played.now().state);
}

#[test]
fn a_hidden_card_is_told_only_to_those_who_see_it() {
    let mut played = Match::new(stacked("kuhn-poker", &[]), 1, None).unwrap();
    by_hand(&mut played, "send ? deck second.hand").unwrap();
    assert_eq!(notes(&played, Viewer::Seat(Seat(0))), ["The host moves a card from the deck to Second's hand."]);
    assert!(!notes(&played, Viewer::Seat(Seat(1)))[0].contains("a card"));
}
