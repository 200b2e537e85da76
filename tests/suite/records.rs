//! PGN, PDN and plain lists of moves.

use crate::support::{Folder, Ran, repository, shipped_games_and_house_rules, variants};
use houserules::Random;
use houserules::internal::{Replayer, read_pgn, write_pgn};
use houserules::record::Match;

/// `call` is a game, and any flags.
fn replay(call: &str, record: impl AsRef<[u8]>) -> Ran {
    Folder::new().with("x", record).run(&format!("replay x --game {call}"))
}

/// The moves as they are written out again, given that nothing was doubted.
fn exported(game: &str, record: &str) -> String {
    let ran = replay(&format!("{game} --export"), record);
    assert!(!ran.stderr.contains("warning"), "{ran}");
    ran.success().split("\n\n").nth(1).unwrap().replace('\n', " ")
}

fn from_fen(fen: &str, moves: &str) -> String {
    format!("[FEN \"{fen}\"]\n\n{moves}")
}

const TWO_GAMES: &str = r#"% A line for another program
[Event "Club \"night\""]
[White "Zoë"] [Black "Max"]
[Result "1-0"]

1.e4 {a comment ( that
goes on} e5 $1 2. Bc4 (2. Nf3 {a ) in one} 2... Nc6 (2... d6)) 2... Nc6 ; the rest of the line
3. Qh5!? Nf6?? +- 4. Qxf7# 1-0

[Event "Second"]

1. d4 d5 2. Nf3 Nf6 3. g3 g6 4. Bg2 Bg7 5. 0-0 O-O 1/2-1/2
"#;

#[test]
fn pgn_is_read_as_programs_write_it() {
    let replay = |bytes: Vec<u8>| Folder::new().with("games.pgn", bytes).run("replay --game chess games.pgn").success();
    let told = replay(TWO_GAMES.into());
    let wanted = [
        "Chess, game 1, Zoë v Max, Club \"night\"",
        "White wins: checkmate.",
        "5. Black: O-O",
        "gives the result 1/2-1/2",
    ];
    assert!(wanted.iter().all(|part| told.contains(part)), "{told}");
    let latin_1 = TWO_GAMES.chars().map(|letter| letter as u8).collect();
    for (name, bytes) in variants(TWO_GAMES).into_iter().chain([("Latin-1", latin_1)]) {
        assert_eq!(replay(bytes), told, "{name}");
    }
}

#[test]
fn pdn_and_plain_lists_are_read() {
    let fen =
        |game: &str, text: &str| Folder::new().run_with_input(&format!("replay --game {game} - --fen"), text).success();
    let pdn = "[GameType \"20\"]\n1.32-28 19 - 23 2. 28x19* 14x23 (!) 3. 37-32 10-14 4. 41-37 5-10 2-0";
    assert!(fen("international-draughts", pdn).starts_with("W:W31,32,33,34,35,36,37,38,39,40,42,"));
    assert_eq!(fen("chess", "e2e4\ne7e5\ng1f3\n"), fen("chess", "1 e4 e5 2 Nf3"));
    assert_eq!(fen("tic-tac-toe", "a1 b2 c3"), fen("tic-tac-toe", "place a1\n# a comment\nb2; c3"));
}

#[test]
fn an_illegal_move_is_named_with_its_rule_and_the_other_games_are_still_read() {
    let text = "1. e4 e5 2. Nf3 d6 3. Bb5+\na6 *\n1. e4 e5 2. f3 *\n1. e4 d5 2. e2 *\n1. f3 e5 2. g4 Qh4# 3. e4 *";
    let ran = Folder::new().with("games.pgn", text).run("replay --game chess games.pgn");
    assert!(ran.stdout.contains("2. White: f3"), "{ran}");
    let errors = ran.failure(1);
    let wanted = [
        "games.pgn:2: game 1, move 3 (black: a6) breaks the rule king_safety",
        "game 3, move 2 (white: e2)",
        "game 4, move 3 (e4) breaks the rule mate",
        "1 of 4 games",
    ];
    assert!(wanted.iter().all(|part| errors.contains(part)), "{errors}");
    for (text, wanted) in
        [("1. e4 {e5", "x:1: this comment has no `}`"), ("1. e4\n(e5", "x:2: this variation"), ("", "holds no moves")]
    {
        assert!(Folder::new().with("x", text).run("replay --game chess x").failure(1).contains(wanted), "{text}");
    }
}

#[test]
fn every_shipped_game_reads_back_as_it_was_written() {
    for (name, game) in shipped_games_and_house_rules() {
        let (mut played, mut random) = (Match::new(game.clone(), 7, None).unwrap(), Random::new(7));
        while !played.is_over() && played.decisions_made() < 40 {
            played.play(&game.random_decision(&played.now().state, &mut random).unwrap()).unwrap();
        }
        let text = write_pgn(&played, &[], None).unwrap();
        let replayed = Replayer::new(&game).replay(&read_pgn(game.info(), &text)[0], 8).unwrap();
        assert!(replayed.refused.is_none(), "{name}:\n{text}");
        let (read, written) = (replayed.played.written(), played.written());
        let (shorter, longer) = if read.len() < written.len() { (read, written) } else { (written, read) };
        let is_only_declining = longer[shorter.len()..].iter().all(|decision| decision.text == "stop");
        let is_alike = replayed.played.now().state == played.now().state;
        assert!(is_alike || (longer.starts_with(&shorter) && is_only_declining), "{name}:\n{text}");
        assert_eq!(replayed.warnings, [""; 0], "{name}:\n{text}");
    }
}

#[test]
fn a_record_of_version_1_replays() {
    let folder = Folder::new().with("hats.pdn", std::fs::read(repository("tests/compat/play/record-1.pdn")).unwrap());
    assert!(folder.run("replay --game magic-hats hats.pdn").success().contains("draws a"));
}

#[test]
fn no_move_is_taken_for_a_result_or_an_opinion() {
    let opening = "1. e4 e5 2. Nf3 Nf6 3. Be2 Be7";
    assert_eq!(
        exported("chess", &format!("{opening} 4. 0–0 0‑0 5. d3 ½ – ½")),
        format!("{opening} 4. O-O O-O 5. d3 1/2-1/2")
    );
    for null in ["--", "Z0", "0000", "—", "––"] {
        assert_eq!(exported("chess", &format!("{opening} 4. {null} O-O +- *")), format!("{opening} 4. -- O-O *"));
    }
    assert_eq!(exported("chess", "[Result \"0-0\"]\n1. e4 N e5 [%clk 0:01] 0-0"), "1. e4 e5 0-0");
    assert!(
        replay("chess", "1. e4 f5 2. Qh5+ --").failure(1).contains("(black: a null move) breaks the rule king_safety")
    );
    assert!(replay("chess", "1. e4 e5 2. Nf3 3. d5").stderr.contains("a move seems to be missing before move 3"));
    assert!(
        replay("chess", from_fen("8/P7/8/8/8/8/8/K6k w - - 0 1", "1. a8")).stderr.contains("last move is not whole")
    );
}

#[test]
fn the_last_fen_has_the_right_side_to_move_and_the_right_numbers() {
    let cases = [
        ("8/8/4k3/8/8/2p5/1K6/8 w - - 0 1", "1. Kxc3", "8/8/4k3/8/8/2K5/8/8 b - - 0 1"),
        ("8/8/4k3/4P3/8/8/1K6/8 b - - 0 60", "60... Kxe5", "8/8/8/4k3/8/8/1K6/8 w - - 0 61"),
        ("6k1/5ppp/8/8/8/8/5PPP/R5K1 w - - 3 27", "27. Ra8#", "R5k1/5ppp/8/8/8/8/5PPP/6K1 b - - 4 27"),
        ("6k1/5ppp/8/8/8/8/5PPP/R5K1 b - -", "27... h6", "6k1/5pp1/7p/8/8/8/5PPP/R5K1 w - - 0 28"),
        ("4k3/8/8/8/8/8/8/R3K3 w - - 99 90", "90. Ra2", "4k3/8/8/8/8/8/R7/4K3 b - - 100 90"),
        ("4k3/8/8/8/8/8/8/R3K3 w - - 99 90", "90. Ra2 Kd8", "3k4/8/8/8/8/8/R7/4K3 w - - 101 91"),
        ("4k3/8/8/8/8/8/8/R3K3 b - - 120 90", "", "4k3/8/8/8/8/8/8/R3K3 b - - 120 90"),
    ];
    for (fen, moves, wanted) in cases {
        assert_eq!(replay("chess --fen", from_fen(fen, moves)).success().trim(), wanted, "{moves}");
    }
    let moves = "27... h6 28. Ra8+ Kh7 *";
    assert_eq!(exported("chess", &from_fen("6k1/5ppp/8/8/8/8/5PPP/R5K1 b - - 3 27", moves)), moves);
}

#[test]
fn a_game_may_go_on_past_a_draw_that_nobody_claimed() {
    let repeated = "1. Nc3 Nc6 2. Nb1 Nb8 3. Nc3 Nc6 4. Nb1 Nb8";
    for rest in ["5. e4 1-0", "0-1", "1/2-1/2"] {
        assert_eq!(exported("chess", &format!("{repeated} {rest}")), format!("{repeated} {rest}"));
    }
    assert!(replay("chess", format!("{repeated} 5. e4")).stderr.contains("nobody claimed the draw by repetition"));
    assert!(replay("chess", format!("{repeated} 5. e5")).failure(1).contains("move 5 (white: e5)"));
    let bare_kings = from_fen("8/8/4k3/8/8/2p5/1K6/8 w - - 0 1", "1. Kxc3 Ke5 *");
    assert_eq!(exported("chess", &bare_kings), "1. Kxc3 Ke5 *");
    let stalemate = from_fen("k7/8/8/1Q6/8/8/8/K7 w - - 0 1", "1. Qb6 Ka7 *");
    assert!(replay("chess", stalemate).failure(1).contains("the game is over"));
    let folder = Folder::new().with("truce.rules", "rule truce for chess { after capture { draw } }");
    let ran = folder.run_with_input("replay - --game truce.rules", "1. e4 d5 2. exd5 Qxd5");
    assert!(ran.failure(1).contains("breaks the rule truce"));
}

#[test]
fn a_result_is_kept_unless_the_rules_contradict_it() {
    let opening = "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6";
    assert_eq!(exported("chess", &format!("{opening} 1-0")), format!("{opening} 1-0"));
    assert_eq!(exported("chess", &format!("[Result \"0-1\"]\n{opening} *")), format!("{opening} 0-1"));
    let mated = replay("chess --export", format!("{opening} 4. Qxf7# 0-1"));
    assert!(mated.stderr.contains("warning: x:1: it gives the result 0-1, but by the rules: white wins"), "{mated}");
    assert!(mated.stdout.contains("[Result \"1-0\"]"));
    let of_a_match = replay("international-draughts --export", "[Result \"4-6\"]\n1. 32-28 4-6\n").success();
    assert!(of_a_match.contains("[Result \"4-6\"]") && of_a_match.contains("1. 32-28 *"), "{of_a_match}");
    assert!(replay("checkers --fen", from_fen("W::.", "*")).success().starts_with("W:B:W"));
    let twice = replay("chess", format!("[Result \"0-1\"]\n{opening} 1-0"));
    assert!(twice.stderr.contains("header says 0-1, but its moves end with 1-0"), "{twice}");
}

#[test]
fn a_record_of_another_game_is_not_read_as_this_one() {
    let of = |variant: &str| format!("[Variant \"{variant}\"]\n1. e4 d5 2. exd5 *");
    let atomic = replay("chess --fen", of("Atomic"));
    assert!(atomic.stdout.is_empty() && atomic.failure(1).contains("a game of \"Atomic\""));
    for (call, variant) in [("chess", "From Position"), ("chess --with king-of-the-hill", "King of the Hill")] {
        assert_eq!(replay(call, of(variant)).stderr, "");
    }
    assert!(replay("chess --with fog", of("Atomic")).stderr.starts_with("warning"));
    assert!(replay("international-draughts", "[GameType \"40\"]\n1. 32-28").failure(1).contains("a game of \"40\""));
    assert_eq!(replay("international-draughts", "[GameType \"20,W,10,10,N2,0\"]\n1. 32-28").stderr, "");
    assert!(replay("chess", "[HouseRules \"with fog\"]\n1. e4").stderr.contains("other rules: with fog"));
}

#[test]
fn one_bad_game_costs_no_other() {
    let file =
        |second: &str| format!("Club games\n\n[Event \"1\"]\n1. e4 *\n\n{second}\n\n[Event \"3\"]\n1. c4 {{ok}} *\n");
    for bad in [
        "[Event \"2\"]\n1. d4 {open *",
        "[Event \"2\"]\n1. d4 (d5 *",
        "[Event \"2\"]\n1. d4 ) d5 *",
        "[Event 2]\n1. d4 *",
    ] {
        let ran = replay("chess --fen", file(bad));
        assert!(ran.stdout.lines().count() == 2 && ran.stdout.contains("4P3") && ran.stdout.contains("2P5"), "{ran}");
        let errors = ran.failure(1);
        assert!(errors.contains("game 2, ") && errors.contains("x:1: this text is in no game"), "{errors}");
    }
    let unescaped = replay("chess", file("[Event \"D:\\club\\\"]\n1. d4 *")).success();
    assert!(unescaped.contains("game 2, D:\\club\\\n"), "{unescaped}");
}

#[test]
fn names_come_through_from_windows() {
    let names = replay("chess --export", b"[White \"\x8aimon\"]\n[Black \"O\x92Sample\"]\n1. e4 *").success();
    assert!(names.contains("Šimon") && names.contains("O’Sample"), "{names}");
}

#[test]
fn pdn_is_written_as_its_standard_says() {
    let game = "international-draughts";
    let won = replay(&format!("{game} --export"), from_fen("W:W32:B28,19", "1. 32x23x14")).success();
    assert!(won.contains("[Result \"2-0\"]") && won.contains("\n1. 32x14 *"), "{won}");
    assert!(replay(&format!("{game} --export"), "1. 32-28 1/2-1/2").success().contains("[Result \"1-1\"]"));
    assert!(replay("checkers --export", "1. 11-15 2-0").success().contains("[Result \"1-0\"]"));
    assert_eq!(exported("checkers", &from_fen("B:W6,7,14,15:B2", "1. 2x9x18")), "1. 2x9x18 *");
    // Two ways lead from 47 to 36, and the king may land on 38 or 33 in one line.
    let flying = from_fen("W:WK47:B14,18,19,29,31,42", "1. 47x33x24x13x36");
    assert_eq!(exported(game, &flying.replace("18,19", "19")), "1. 47x38x24x13x36 *");
    assert_eq!(exported(game, &from_fen("?:W28,33:B12,19", "12... 12-17")), "12... 12-17 *");
}
