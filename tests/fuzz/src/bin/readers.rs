//! Damaged positions, saves, records and typed moves. Each starts as a sound one, and the input says how to damage it.
#![no_main]

use houserules::Player;
use houserules::internal::{Replayer, Typist, read_fen, read_pgn, write_fen, write_pgn};
use houserules::load::{self, GameChoice};
use houserules::record::{Match, Save, Seating};
use houserules_fuzz::{Choices, play_on};
use std::sync::LazyLock;

const STANDARD_MOVES: [&str; 8] = ["Nbd7", "exd5", "O-O-O", "e8=Q+", "e7e8q", "11-15", "32x14", "1. e4 e5 2. ♘f3"];

/// Each shipped game at its start, and some way in.
static MATCHES: LazyLock<Vec<Match>> = LazyLock::new(|| {
    let games = load::shipped_games().into_iter().map(|game| load::game(&GameChoice::named(game.name)).unwrap());
    let stages = games.flat_map(|game| [0, 7, 20].map(|decisions| (game.clone(), decisions)));
    let stages = stages.map(|(game, decisions)| {
        let mut played = Match::new(game, 1, None).unwrap();
        play_on(&mut played, decisions).unwrap();
        played
    });
    stages.collect()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut choices = Choices(bytes);
    let mut played = choices.among(&MATCHES);
    let game = played.game().clone();
    // A save compiles its rules, so it is tried less often.
    match choices.below(16) {
        0 => {
            let save = played.save_text(&Seating::default()).replace("checksum =", "# checksum =");
            if choices.below(2) == 0 {
                return move_by_hand(&save, &played, choices);
            }
            if let Ok(mut read) = Save::read("save", &damaged(save, choices)) {
                let _ = play_on(&mut read.played, 2);
            }
        }
        1..3 => {
            let text = damaged(write_pgn(&played, &[], None).unwrap(), choices);
            for record in read_pgn(game.info(), &text) {
                let Ok(replayed) = Replayer::new(&game).replay(&record, 1) else { continue };
                if replayed.refused.is_none() {
                    write_pgn(&replayed.played, &[], Some(&record)).unwrap();
                }
            }
        }
        3..5 => {
            let sound = write_fen(game.info(), &game.position(&played.now().state), Player(0), 1);
            let Ok(position) = read_fen(game.info(), &damaged(sound, choices)) else { return };
            if let Ok(mut from_there) = Match::new(game, 1, Some(position)) {
                let _ = play_on(&mut from_there, 4);
            }
        }
        5..9 => {
            let sound = serde_json::to_string(&game.position(&played.now().state)).unwrap();
            let Ok(position) = serde_json::from_str(&damaged(sound, choices)) else { return };
            if let Ok(mut from_there) = Match::new(game, 1, Some(position)) {
                let _ = play_on(&mut from_there, 4);
            }
        }
        _ => {
            let legal = played.legal().unwrap();
            let sound = legal.get(choices.below(legal.len())).map(|decision| game.decision_text(decision));
            let sound =
                sound.filter(|_| choices.below(2) == 0).unwrap_or_else(|| choices.among(&STANDARD_MOVES).to_owned());
            let mut typist = Typist::default();
            if typist.enter(&played, &damaged(sound, choices)).is_ok() {
                while let Ok(Some(decision)) = typist.next(&played) {
                    played.play(&decision).unwrap();
                }
            }
        }
    }
});

/// Reads a save that ends with a move by hand, made of the words of the game's position.
fn move_by_hand(save: &str, played: &Match, mut choices: Choices) {
    let position = serde_json::to_string(&played.game().position(&played.now().state)).unwrap();
    let words = position.split(['"', ' ', ':', ',', '[', ']', '{', '}']).filter(|word| !word.is_empty());
    let words: Vec<_> = words.chain(["?", "-", "-1", "9999999999"]).collect();
    let verb = choices.among(&["move", "put", "remove", "tag", "mark", "send", "set", "turn"]);
    let rest: Vec<_> = (0..=choices.below(3)).map(|_| choices.among(&words)).collect();
    let (start, end) = save.split_once("]\n\n[[rules]]").unwrap();
    let save = format!("{start}\"by hand: {verb} {}\"]\n\n[[rules]]{end}", rest.join(" "));
    if let Ok(mut read) = Save::read("save", &save.replace("houserules_save = 1", "houserules_save = 2")) {
        let _ = play_on(&mut read.played, 4);
    }
}

fn damaged(sound: String, choices: Choices) -> String {
    String::from_utf8_lossy(&choices.damage(sound.as_bytes())).into_owned()
}
