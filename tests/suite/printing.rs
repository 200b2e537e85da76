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
