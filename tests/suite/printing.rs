//! `houserules print`, and the diagrams in a rulebook.

use crate::support::Folder;

const FAIR: &str = r#"game fair "A <fair>"
    players ann, bob
    cards table
      | name  | copies | worth | text       |
      | Apple | 7      | 1     |            |
      | Goose | 3      | 4     | Very <loud>. |
    store deck of cards
    store hand of cards for each player
    setup { add cards to deck }
    move buy(card in deck) { take card from deck; add card to my hand }
    end when no deck { draw }"#;

const RETREAT: &str = r#"## A man may step back.
    rule retreat "Retreat" by "A. Designer" for checkers { redefine ways(piece) as diagonals }
    test "a man steps back" { given black man on d4, white man on a1; play d4-e5; expect black man on e5 }"#;

fn sheets(html: &str) -> Vec<&str> {
    html.split(r#"<div class="sheet">"#).skip(1).filter_map(|part| part.split("</div>").next()).collect()
}

fn contents(html: &str) -> &str {
    html.split_once("<h2>Contents</h2>").unwrap().1
}

#[test]
fn cards_are_counted_from_the_rules_and_each_sheet_is_followed_by_its_backs() {
    let html = Folder::new().with("fair.rules", FAIR).run("print fair.rules").success();
    assert!(contents(&html).contains("Cards (10): Apple × 7, Goose × 3."));
    assert!(html.contains("Very &lt;loud&gt;.") && !html.contains("<loud>") && !html.contains("<fair>"));
    let sheets = sheets(&html);
    let faces: Vec<usize> = sheets.iter().map(|sheet| sheet.matches(r#"width="63" height="88""#).count()).collect();
    assert_eq!(faces, [9, 0, 1, 0]);
    // The last card is at the left, 63 mm from the middle, and so its back is at the right.
    assert!(sheets[2].contains("translate(35.5 45.5)") && sheets[3].contains("translate(161.5 45.5)"));
    assert!(sheets.iter().all(|sheet| sheet.contains(r#"width="197mm" height="267mm""#)));
}

#[test]
fn a_board_is_tiled_and_its_pieces_are_counted() {
    let folder = Folder::new();
    let html = folder.run("print tic-tac-toe --cell-size 80").success();
    assert!(html.contains("row 2 of 2, column 2 of 2"));
    assert!(contents(&html).contains("Pieces (10)"));
    assert!(folder.run("print tic-tac-toe --cell-size 5").failure(2).contains("10..=80"));
}

#[test]
fn a_set_is_what_the_rules_call_for() {
    let folder = Folder::new();
    let chess = "Pieces (32): White pawn × 8, White knight × 2, White bishop × 2, White rook × 2, White queen, ";
    for (game, wanted) in [
        ("chess", &[chess, "Spares (4): White blank × 2, Black blank × 2."][..]),
        ("checkers", &["Pieces with two faces (24): Black man or king × 12, White man or king × 12."]),
        ("reversi", &["Pieces with two faces (64): Black disc or White disc × 64."]),
        ("evade", &["Pieces with two faces (12): South Guard × 4, South Evader × 2,"]),
        ("connect-four", &["Pieces (42): Red disc × 21, Yellow disc × 21."]),
        ("go", &["Pieces (82): Black stone × 41*, White stone × 41*."]),
        ("backgammon", &["You also need 2 dice."]),
    ] {
        let html = folder.run(&format!("print {game}")).success();
        wanted.iter().for_each(|line| assert!(contents(&html).contains(line), "{}", contents(&html)));
    }
}

const HARBOUR: &str = "game harbour
    players ann, bob
    ships table
      | name  | copies | cargo |
      | Skiff | 5      | 1     |
      | Barge | 4      | 2     |
    omens table
      | name | copies |
      | Calm | 3      |
    store ocean of ships
    store almanac of omens
    store fleet of ships for each player
    store cellar of [barrel] for each player
    hide contents of ocean, almanac from everyone
    setup { add ships to ocean; add omens to almanac; for each player { deal 1 from ocean to my fleet } }
    move fish { choose pips in 1..8 at random; repeat 5 * pips { add barrel to my cellar }; take calm from almanac }
    redefine score as count of my cellar
    end when no almanac { count_up }";

#[test]
fn each_deck_has_its_back_and_its_images_unless_one_store_mixes_them() {
    let folder = Folder::new().with("harbour.rules", HARBOUR).with("mix.rules", "store tray of ships or omens");
    folder.run("print harbour.rules --decks images --output harbour.html").success();
    let html = folder.read("harbour.html");
    let named: Vec<usize> = sheets(&html)[..4].iter().map(|sheet| sheet.matches(">Omens<").count()).collect();
    assert_eq!(named, [0, 0, 0, 3]);
    assert!(folder.read("images/harbour-omens-1-4x2-3-cards.svg").contains(">Calm<"));
    assert!(!folder.read("images/harbour-1-10x2-9-cards.svg").contains(">Calm<"));
    assert!(folder.run("render harbour.rules").success().contains(">Omens<"));
    assert!(!folder.run("print harbour.rules --with mix.rules").success().contains(">Omens<"));
}

#[test]
fn a_game_with_no_comments_can_still_be_played_from_paper() {
    let html = Folder::new().with("harbour.rules", HARBOUR).run("print harbour.rules").success();
    for wanted in [
        "The game ends when the almanac is empty. The highest score wins.",
        "The ocean: 7 ships, at random, face down.",
        "The almanac: 3 Calms, face down.",
        "fleet: 1 ship, at random.",
        "Barrel × 20*, Barrel, worth 5 ×",
        "You also need a die with 8 sides.",
    ] {
        assert!(html.contains(wanted), "{wanted}: {}", html.rsplit("<section>").take(4).collect::<String>());
    }
}

#[test]
fn a_house_rule_gets_a_card_with_a_diagram_and_nothing_else_is_printed_again() {
    let folder = Folder::new().with("retreat.rules", RETREAT);
    let html = folder.run("print checkers --with retreat.rules --since checkers").success();
    let card = sheets(&html).into_iter().find(|sheet| sheet.contains("Reference cards")).unwrap();
    for wanted in [">Retreat<", "A man may step back.", "A man steps back.", r#"class="piece" data-cell="e5""#] {
        assert!(card.contains(wanted), "{wanted}");
    }
    assert!(!html.contains("Checkers · Board"));
}

#[test]
fn only_the_cards_that_changed_are_printed_again() {
    let folder = Folder::new().with("fair.rules", FAIR);
    folder.run("print fair.rules --output old.html").success();
    folder.write("fair.rules", FAIR.replace("| 3      | 4 ", "| 3      | 5 ").replace("| 7 ", "| 8 "));
    let html = folder.run("print fair.rules --since old.html").success();
    let faces = sheets(&html)[0];
    assert_eq!((faces.matches(">Apple<").count(), faces.matches(">Goose<").count()), (1, 3));
    assert!(html.contains("Take out of the old set: Goose × 3."));

    folder.write("notes.html", "<p>mine</p>");
    assert!(folder.run("print fair.rules --since notes.html").failure(1).contains("is not a file that `print` wrote"));
    assert!(folder.run("print fair.rules --output notes.html").failure(1).contains("left alone"));
}

#[test]
fn a_deck_is_written_as_a_sheet_of_images() {
    let folder = Folder::new().with("fair.rules", FAIR);
    folder.run("print fair.rules --decks images --output fair.html").success();
    let sheet = folder.read("images/fair-1-10x2-10-cards.svg");
    assert!(sheet.contains(r#"width="630mm" height="176mm""#) && sheet.matches(">Apple<").count() == 7);
    assert!(folder.read("images/fair-back.svg").contains(r#"width="63mm" height="88mm""#));
    assert!(folder.run("print tic-tac-toe --decks images").failure(1).contains("has no cards"));
}

#[test]
fn tiles_are_printed_and_an_open_table_is_not() {
    let html = Folder::new().run("print dominoes").success();
    assert!(contents(&html).contains("Tiles (28)") && !contents(&html).contains("Board"));
}

#[test]
fn a_move_has_a_diagram_only_while_its_test_passes() {
    let rules = r#"game walk
        players a, b
        board square(3)
        piece man
        move step(piece in mine) { choose to in empty neighbours(piece); go(piece, to) }
        test "a step aside" { given a on a1, b on c3; play a1-b1; expect a on b1 }"#;
    let folder = Folder::new().with("walk.rules", rules).with("on.rules", "forbid step when to in row(1)");
    assert!(folder.run("rules walk.rules --html").success().contains("<figcaption>A step aside.</figcaption>"));
    assert!(!folder.run("rules walk.rules --with on.rules --html").success().contains("<figcaption>"));
}
