//! Graphs, links, tracks, stacks, cards and fog: their corners, and what is said of their mistakes.

use crate::support::{Folder, stacked};
use houserules::record::Match;
use houserules::{Game, Position, Random, Seat, Viewer};

const GAME: &str = "game g\nplayers a, b\npieces stone, king\nmark moss\nmove wait { }\n";

fn assert_passes(text: &str) {
    let report = Folder::new().with("g.rules", format!("{GAME}{text}")).run("test g.rules").success();
    assert!(report.ends_with(" passed, 0 failed\n") && !report.starts_with("0 "), "{report}");
}

/// Each condition holds at the start of a game with these clauses.
fn assert_hold(clauses: &str, conditions: &[&str]) {
    let case = |(number, condition)| {
        format!("move m{number} {{ need {condition} }}\ntest \"{condition}\" {{ expect m{number} is legal }}\n")
    };
    assert_passes(&format!("{clauses}\n{}", conditions.iter().enumerate().map(case).collect::<String>()));
}

#[test]
fn ways_follow_the_lines_of_a_graph() {
    let board = "board graph(\"a1-d1-g1-g4, a1-a4, d1-d2, a4-d2, d7\")\nsetup { put stone on [a1, d1, g1, g4] }";
    assert_hold(
        board,
        &[
            "ahead(a1, right) is d1 and no ahead(g1, right) and count of neighbours(d1) = 3 and no neighbours(d7)",
            "count of run(a1, right, mine) = 2 and d2 in slides(d1, up) and ahead(a4, down_right) is d2",
            "lines(mine, 3) and not lines(mine, 4) and count of in_lines(mine, 3) = 3 and g4 in in_lines(mine, 2)",
            "count of flood(a1, mine) = 4 and count of flood(a1, mine, sideways) = 3 and d7 not in flood(a1, cells)",
            "distance(a1, g4) = 3 and count of within(a4, 1) = 3",
        ],
    );
}

#[test]
fn links_are_places_but_no_cells() {
    assert_hold(
        "board square(3) with links\nsetup { add moss to [a1e, a1n]; put stone on b2e }",
        &[
            "count of links = 12 and count of cells = 9 and count of empty = 9 and count of empty links = 11",
            "count of (not moss) = 9 and count of (links and not moss) = 10 and b2n is empty and b2e is mine",
            "a1e is b1w and ahead(a1e, up) is a2e and count of touching(b2) = 4 and b1 in touching(a1e)",
            "count of flood(a1, cells, links except moss) = 1 and count of flood(c3, cells, links except moss) = 8",
        ],
    );
    assert_hold("board hexagon(2) with sides", &["count of links = 30 and count of touching(b2) = 6"]);
}

#[test]
fn a_track_has_ends_unless_it_is_a_ring() {
    let tracks = "board square(3)\nvar n in -20..20 = 11\nlet path = [a1..c1, c3..a3]\nlet ring = [a1..c1, c1..c3, a1]";
    assert_hold(
        tracks,
        &[
            "along(b1, path, 2) is c3 and along(c3, path, -1) is c1 and no along(b3, path, 2) and no along(b2, path, 1)",
            "along(c3, ring, 1) is a1 and along(a1, ring, n) is b1 and along(a1, ring, -n) is c3",
            "position(a3, path) = 6 and position(b2, path) = 0 and position(king, [stone, king]) = 2",
            "count of along([a1, b1, a3], path, n - 10) = 2",
        ],
    );
}

#[test]
fn a_stack_closes_up_and_has_a_limit() {
    assert_passes(
        r#"board square(2) stacked up to 3
        move lift(piece in mine, to in cells) { go(piece, to); if piece is king { add moss to cell of piece } }
        move bury(piece in mine, to in cells) { tuck(piece, to) }
        move raze(to in cells) { remove(stack(to) and stone) }
        test "from the middle" {
          given b stone on a1, a king on a1, b king on a1, b stone on b1
          play lift a1_2 b1
          expect b stone on a1 b1_2, b king on a1_2, nothing on a1_3, a king on b1, moss on b1
        }
        test "onto a full stack" { given a king on a1, 3 b stone on b1; play lift a1 b1; expect a king on a1, 3 b stone on b1 }
        test "under its own" { given a king on a1, b stone on a1; play bury a1 a1; expect a king on a1_2, b stone on a1 }
        test "several go" { given b stone on a1, a king on a1, b stone on a1; play raze a1; expect a king on a1, 0 b stone on a1 }"#,
    );
}

#[test]
fn cards_have_faces_and_stores_hold_numbers() {
    let cards = "board square(1)\ncards colour in [red, blue], size in [2, 5, 9]\ntoken joker\nadd joker to cards\n\
        store hand of cards\nstore dice of 1..6\nvar held in cards\n\
        setup { add [red_5, joker] to hand; set held to blue_9; add 2..3 to dice; add 3 to dice }";
    assert_hold(
        cards,
        &[
            "count of cards = 7 and count of colours = 2 and colour of red_5 is red and size of red_5 = 5",
            "colour of held is blue and size of held = 9 and colour of joker is nobody and size of joker = 0",
            "count of (hand where colour of it is red) = 1 and (total size of card for each card in hand) = 5",
            "dice has 2 and 3 in dice and dice has no 4 and count of dice = 3 and (total n for each n in dice) = 8",
        ],
    );
}

#[test]
fn mistakes_are_placed_and_explained() {
    let cases = [
        ("board graph(\"a1-b1, b1 to c1\")", "`to` is not a line of cells"),
        ("board graph(\"a1-a1\")", "joins a cell to itself"),
        ("board graph_drawing(\"\"\"\n.-.\n|\n\"\"\")", "the '|' near a1 joins no two dots"),
        ("board graph_drawing(\"\"\"\n.--.\n\"\"\")", "is out of place"),
        ("board graph(\"c3-a1 c3-a2 c3-a3 c3-a4 c3-a5 c3-e1 c3-e2 c3-e3 c3-e4\")", "too many lines meet"),
        ("board square(20) stacked up to 5", "the limit is 1600"),
        ("board square(3)\nend when any links { draw }", "this board has no links"),
        ("board square(3)\nend when any along(a1, row(1), 1) { draw }", "a track is a list of cells"),
        ("board square(3)\nend when any along(a1, [a1, b1, a1, c1], 1) { draw }", "passes a1 twice"),
        ("board square(3)\ncards suit in [cups, cups]", "`cups` is listed twice"),
        ("board square(3)\ncards x in 1..30, y in 1..30", "at most 500 different cards"),
        ("board square(3)\ncards x in 1..3\nend when x of a1 = 1 { draw }", "expected a card"),
        ("board square(3)\nstore dice of 1..6\nsetup { add 7 to dice }", "not declared to hold 7"),
        ("board square(3)\nhide contents of moss from everyone", "only a store has contents"),
        ("board square(3)\nturn { together { draw } }", "must begin with what each player chooses"),
        ("board square(3)\nteam x = [a, b]\nteam y = [b]", "cannot be in both"),
        ("board square(3)\nmust use up mine", "expected a store or a number"),
    ];
    for (more, expected) in cases {
        let message = Folder::new().with("g.rules", format!("{GAME}{more}")).run("check --games 0 g.rules").failure(1);
        assert!(message.contains(expected) && message.contains("g.rules:"), "{more}: {message}");
    }
}

#[test]
fn a_position_with_a_gap_in_a_stack_is_refused() {
    let position: Position = serde_json::from_str(r#"{"turn": "white", "pieces": {"a1_2": "white soldier"}}"#).unwrap();
    let refusal = stacked("lasca", &[]).start_from(&position).unwrap_err();
    assert_eq!(refusal.message, "there is a piece on a1_2, but none over it on a1");
}

#[test]
fn a_games_own_names_shadow_the_built_in_ones() {
    let game = "game old\ninclude parts\nplayers a, b\nboard square(2)\npiece stone\ntags hat\nsetup { put stone on a1 }\n\
        move tuck(piece in mine) in resign { deal(piece) }\nturn { play resign }\nafter resign { add 1 to height }\n\
        action deal(piece: piece) { for each worn in [hat] { set height to worn of piece + territory } }\n\
        test \"t\" { given a with hat on a1; play tuck a1; expect height = 5 }";
    let folder = Folder::new().with("old.rules", game).with("parts.rules", "var height in 0..9\nlet territory = 3");
    folder.run("test old.rules").success();
}

/// Where two moves leave a seat with one view, the seat is told the same of both.
fn assert_fog_tells_no_more_than_it_shows(game: &Game, seed: u64) -> usize {
    let (mut played, mut random, mut compared) = (Match::new(game.clone(), seed, None).unwrap(), Random::new(seed), 0);
    while let Some(prompt) = played.prompt().filter(|_| played.turns_played() < 40) {
        let (viewer, legal) = (Viewer::Seat(Seat(1 - prompt.seat.0)), played.legal().unwrap());
        let mut seen = Vec::new();
        for decision in &legal {
            let (after, events) = played.plain().apply_traced(&played.now().plain_state, decision).unwrap();
            let (view, told) =
                (played.plain().view(&after, viewer), played.plain().visible_events(&after, &events, viewer));
            match seen.iter().find(|(other, _)| *other == view && view.result.is_none()) {
                Some((_, earlier)) => {
                    assert_eq!(&told, earlier, "{}", game.decision_text(decision));
                    compared += 1;
                }
                None => seen.push((view, told)),
            }
        }
        played.play(&legal[random.below(legal.len() as u32) as usize]).unwrap();
    }
    compared
}

#[test]
fn moves_that_look_alike_through_fog_are_told_alike() {
    let game = stacked("chess", &["fog"]);
    assert!((0..3).map(|seed| assert_fog_tells_no_more_than_it_shows(&game, seed)).sum::<usize>() > 500);
}
