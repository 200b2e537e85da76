//! `houserules render`

use crate::support::{Folder, run};

/// What hovering over each piece tells.
fn pieces(svg: &str) -> Vec<String> {
    let describe = |part: &str| {
        let title = part.split_once("<title>")?.1.split_once("</title>")?.0;
        Some(format!("{} {title}", part.split('"').next()?))
    };
    svg.split("<g class=\"piece\" data-cell=\"").skip(1).filter_map(describe).collect()
}

#[test]
fn a_small_board_with_one_of_everything() {
    let rules = r##"game tiny "A <b> & \"c\""
        players one, two
        board rectangle(3, 1)
        pieces pawn
        ## Worn <proudly>.
        tag hat up to 2
        mark seeds up to 9
        token coin
        store purse of [coin]
        region end = column(3)
        look hat symbol "<"
        setup { put pawn on a1; set hat of piece of a1 to 2; set seeds of b1 to 3; add coin to purse }
        move wait { add seeds to c1 }"##;
    insta::assert_snapshot!(Folder::new().with("tiny.rules", rules).run("render tiny.rules").success());
}

#[test]
fn a_save_is_drawn_at_any_move_and_keeps_its_secrets() {
    let folder = Folder::new();
    folder.run_with_input("play evade --players human,human --save game.save", "a1 b1\nc6 d6\na1-a2\n").success();
    let drawn = |flags: &str| pieces(&folder.run(&format!("render --save game.save {flags}")).success());
    assert!(drawn("").contains(&"a2 south piece".to_owned()));
    assert!(drawn("--move 2 --as south").contains(&"a1 south piece".to_owned()));
    assert!(drawn("--secrets").contains(&"a2 south Evader".to_owned()));
    assert!(folder.run("render --save game.save --move 99").failure(1).contains("there is no move 99"));
    assert!(folder.run("render checkers --save game.save").failure(1).contains("is a game of evade"));
}

#[test]
fn a_position_is_drawn_to_a_file() {
    let position =
        r#"{"turn": "black", "pieces": {"a1": "white king", "b6": "black man"}, "stores": {}, "result": null}"#;
    let folder = Folder::new().with("now.json", position);
    folder.run("render checkers --position now.json --output now.svg").success();
    assert_eq!(pieces(&folder.read("now.svg")), ["a1 white king", "b6 black man"]);
    assert!(run("render checkers --as red").failure(2).contains("the players are black, white"));
}
