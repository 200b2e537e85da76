//! `solve`, on games and endings whose results are known.

use crate::lab::lab_folder;
use crate::support::{Folder, run};
use serde_json::{Value, json};

fn solved(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&folder.run(&format!("solve {arguments} --json")).success()).unwrap()
}

#[test]
fn tic_tac_toe_is_drawn_and_a_corner_must_be_met_in_the_centre() {
    let folder = Folder::new();
    assert_eq!(solved(&folder, "tic-tac-toe")["result"], "draw");
    let reply = solved(&folder, "tic-tac-toe --opening a1");
    assert_eq!((&reply["result"], &reply["move"]), (&json!("draw"), &json!("place b2")));
    assert_eq!(solved(&folder, "tic-tac-toe --opening 'b2; a2'")["result"], "cross");
}

#[test]
fn small_hex_is_won_by_the_first_player_and_by_the_second_with_the_pie_rule() {
    let folder = Folder::new();
    let solution = solved(&folder, "hex --set size=4 --seconds 600");
    assert_eq!(solution["result"], "black");
    let after =
        solved(&folder, &format!("hex --set size=4 --seconds 600 --opening '{}'", solution["move"].as_str().unwrap()));
    assert_eq!(after["result"], "black");
    assert_eq!(solved(&folder, "hex --set size=3 --with pie")["result"], "white");
}

#[test]
fn a_mate_in_three() {
    let position = r#"{"turn": "white", "pieces": {"h1": "white king", "h2": "white pawn", "e5": "white bishop",
        "f6": "white rook", "a8": "black rook", "g8": "black rook", "h8": "black king", "f7": "black pawn",
        "h7": "black pawn"}}"#;
    let solution = solved(&Folder::new().with("a.json", position), "chess --position a.json --seconds 600");
    assert_eq!(
        [&solution["result"], &solution["turns"], &solution["move"]],
        [&json!("white"), &json!(5), &json!("travel f6 a6")]
    );
}

#[test]
fn the_loser_holds_out_longest() {
    let text = run("solve tic-tac-toe --opening 'a1; a2; b1'").success();
    assert_eq!(text, "cross wins with best play, within 4 turns in all.\nA best move is place c1.\n");
}

#[test]
fn what_cannot_be_proven_is_not_claimed() {
    let folder = lab_folder();
    for arguments in ["chess --seconds 0.2 --memory 1", "race.rules"] {
        let solution = solved(&folder, arguments);
        assert!(solution["result"].is_null() && solution["move"].is_null(), "{solution}");
    }
    assert!(folder.run("solve evade").failure(1).contains("has secrets"));
}

#[test]
fn a_payoff_is_not_a_win() {
    for payoff in ["if outcome > 0 then 3 else 1", "outcome - 5"] {
        let rule = format!("rule league for tic_tac_toe {{ redefine payoff(outcome) as {payoff} }}");
        let folder = Folder::new().with("league.rules", rule);
        assert_eq!(solved(&folder, "tic-tac-toe --with league.rules")["result"], "draw");
        assert_eq!(solved(&folder, "tic-tac-toe --with league.rules --opening 'b2; a2'")["result"], "cross");
    }
}

#[test]
fn a_loss_for_all_is_not_a_draw() {
    for (players, peace, result, best) in [
        ("a, b", "", "nobody", "boom"),
        ("a, b, c", "", "nobody", "boom"),
        ("a, b", "move peace { draw }", "draw", "peace"),
        ("a", "move peace { draw }", "draw", "peace"),
    ] {
        let game = format!("game doom\nplayers {players}\nvar lit\nmove boom {{ lose(players) }}\n{peace}");
        let solution = solved(&Folder::new().with("doom.rules", game), "doom.rules");
        assert_eq!((&solution["result"], &solution["move"]), (&json!(result), &json!(best)), "{players} {peace}");
    }
}
