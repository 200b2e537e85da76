//! SAN, UCI, draughts numbers, points, FEN and EPD.

use crate::support::{Folder, run};

/// The log's text for one typed move, or else why it is refused.
fn typing(game: &str, fen: &str, typed: &str) -> String {
    let call = format!("play {game} --players human,human --position '{fen}'");
    let shown = Folder::new().run_with_input(&call, typed).success();
    let answer = shown.split(">\n").nth(1).unwrap_or_else(|| panic!("{shown}")).trim_start();
    let logged = answer.strip_prefix("1. ").and_then(|line| line.lines().next()?.split_once(": "));
    logged.map_or(answer, |(_, moves)| moves).to_owned()
}

#[test]
fn chess_moves_are_read_in_every_usual_form_and_logged_in_san() {
    let fen = "r3k3/1P6/8/3pP3/8/2N3N1/8/R3K2R w KQq d6 0 1";
    let forms = [
        ("O-O", &["O-O", "0-0", "0–0", "O−O", "e1g1", "e1h1"][..]),
        ("O-O-O", &["o-o-o", "e1a1"]),
        ("exd6", &["exd6 e.p.", "ed6"]),
        ("bxa8=Q+", &["bxa8=Q+", "b7a8q", "ba8Q!?"]),
        ("Nce4", &["Nce4", "Nc3-e4", "♘ce4"]),
        ("Nxd5", &["nxd5"]),
        ("e6", &["e6"]),
    ];
    for (logged, typed) in forms {
        typed.iter().for_each(|typed| assert_eq!(typing("chess", fen, typed), logged, "{typed}"));
    }
    assert!(typing("chess", fen, "Ne4").starts_with("Ne4 fits 2 moves:\n  Nce4\n  Nge4"));
    assert!(typing("chess", fen, "Bc4").contains("White has no bishop that can go to c4"));
    assert!(typing("chess", &fen.replace("KQq", "Qq"), "O-O").contains("the king or that rook has moved"));
    assert_eq!(typing("chess", "4k3/p7/8/8/3B4/8/3B4/4K3 w - - 0 1", "B2c3"), "B2c3");
}

#[test]
fn draughts_moves_are_read_by_number_and_by_the_ends_of_a_capture() {
    assert_eq!(typing("checkers", "B:W21-32:B1-12", "11-15"), "11-15");
    assert_eq!(typing("international-draughts", "W:W31-50:B1-20", "32-28"), "32-28");
    assert_eq!(typing("international-draughts", "W:W32:B28,19,1.", "32x14"), "32x23x14");
    assert_eq!(typing("international-draughts --with brazilian", "W:Wa1:Bb2,d4,Kh8", "a1:e5"), "a1xc3xe5");
    assert!(typing("checkers", "B:W6,7,14,15:B2", "2x18").starts_with("2x18 fits 2 moves"));
    assert_eq!(typing("checkers", "B:W6,7,14,15:B2", "2x9x18"), "2x9x18");
}

#[test]
fn a_house_rules_piece_has_a_letter_too() {
    let rule = "rule camels for chess { pieces camel; write camel as \"L\"
      move lope(piece in my camel, to in empty within(piece, 1)) { go(piece, to) } }";
    let folder =
        Folder::new().with("camels.rules", rule).with("game.pgn", "[FEN \"4k3/8/8/8/8/8/8/L3K3 w - - 0 1\"]\n1. Lb2 *");
    assert!(
        folder.run("replay --game camels.rules game.pgn --fen").success().starts_with("4k3/8/8/8/8/8/1L6/4K3 b - -")
    );
    assert!(folder.run("replay --game camels.rules game.pgn --export").success().contains("\n1. Lb2 *"));
}

#[test]
fn a_bad_fen_says_what_is_wrong() {
    let cases = [
        ("chess", "8/8/8/8/8/8/8 w", "it has 7 rows, and the board has 8"),
        ("chess", "9/8/8/8/8/8/8/8 w", "row 8 has 9 cells"),
        ("chess", "z7/8/8/8/8/8/8/8 w", "no kind of piece has the letter `z`"),
        ("chess", "8/8/8/8/8/8/8/8", "who is to move"),
        ("chess", "8/8/8/8/8/8/8/8 w HAha", "should be some of `KQkq`"),
        ("checkers", "B:W33:B1", "no cell `33`"),
        ("checkers", "B:W5:B1-6", "5 is given twice"),
    ];
    for (game, fen, wanted) in cases {
        let error = run(&format!("perft {game} 1 --position '{fen}'")).failure(1);
        assert!(error.contains(wanted), "{fen}: {error}");
    }
}

#[test]
fn a_fen_that_no_game_can_reach_draws_a_warning() {
    let warnings = |fen: &str| run(&format!("perft chess 0 --position '{fen}'")).stderr;
    let cases = [
        ("6k1/8/8/8/8/8/2K3R1/8 w - - 0 1", "the player who has just moved is in check"),
        ("8/8/8/8/8/8/2K3R1/8 w - - 0 1", "exactly one king"),
        ("k6k/8/8/8/8/8/2K3R1/8 b - - 0 1", "exactly one king"),
        ("k6P/8/8/8/8/8/2K5/8 b - - 0 1", "first or last row"),
        ("k7/8/8/8/8/8/2K2P2/8 w - e6 0 1", "en passant"),
        ("4k3/8/8/8/8/8/8/R3K3 w KQ - 0 1", "a right to castle"),
    ];
    for (fen, wanted) in cases {
        assert!(warnings(fen).starts_with("warning: --position: ") && warnings(fen).contains(wanted), "{fen}");
    }
    assert_eq!(warnings("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1"), "");
    assert_eq!(warnings("4k3/8/8/8/8/8/8/R3K3 w - - 120 90"), "");
    assert!(run("perft checkers 1 --position ?:W21:B1").failure(1).contains("leaves open who is to move"));
}

#[test]
fn epd_is_a_fen_with_operations() {
    let rows = "6k1/5ppp/8/8/8/8/5PPP/R5K1 w - -";
    let turns = |line: String| Folder::new().with("a.epd", line).run("turns chess --json --positions a.epd").success();
    assert_eq!(turns(format!("{rows} bm Ra8#; id \"No. 1: a/b\";")), turns(format!("{rows} 0 1")));
    assert_eq!(turns(format!("{rows} ;D1 20 ;D2 152")), turns(format!("{rows} 0 1")));
    assert_eq!(turns(format!("{rows} hmvc 7; fmvn 30;")), turns(format!("{rows} 7 30")));
    assert_eq!(run(&format!("perft chess 1 --position '{rows} id \"BK.01\";'")).success(), "20\n");
}

#[test]
fn a_game_from_a_fen_keeps_its_move_numbers() {
    let folder = Folder::new();
    let call = "play chess --players human,human --save a.save --position '6k1/5ppp/8/8/8/8/5PPP/R5K1 b - - 3 27'";
    assert!(folder.run_with_input(call, "h6\nRa8\n").success().contains("28. White: Ra8+"));
    assert_eq!(folder.run("replay a.save --fen").success(), "R5k1/5pp1/7p/8/8/8/5PPP/6K1 b - - 1 28\n");
}

#[test]
fn a_drop_is_written_with_its_letter() {
    let rule = "rule drops for chess { move drop { choose sort in [pawn, knight], to in empty; put sort on to } }";
    let folder = Folder::new().with("drops.rules", rule).with("a.pgn", "1. N@f6+ exf6 2. @e7 P@e4 *");
    assert!(folder.run("replay --game drops.rules a.pgn --export").success().contains("1. N@f6+ exf6 2. P@e7 P@e4 *"));
}

#[test]
fn check_reports_each_test_that_cannot_be_read() {
    let bad = "test \"nonsense\" {\n  game chess\n  expect white wins by a mile\n}\n";
    let folder = Folder::new().with("a.rules", format!("rule a for chess {{ }}\n{bad}")).with("b.test.rules", bad);
    assert!(folder.run("check a.rules").failure(1).contains("a.rules:4:"));
    assert!(folder.run("check b.test.rules").failure(1).contains("b.test.rules:3:"));
}
