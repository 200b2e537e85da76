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

/// The text with runs of it replaced: by the fuzzer's own bytes, or by a run from elsewhere in it.
fn damaged(sound: String, mut choices: Choices) -> String {
    let mut bytes = sound.clone().into_bytes();
    while !choices.0.is_empty() {
        let start = choices.below(bytes.len() + 1);
        let end = (start + choices.below(16)).min(bytes.len());
        let length = choices.below(24);
        let source = match choices.below(2) {
            0 => &sound.as_bytes()[choices.below(sound.len())..],
            _ => choices.0.split_off(..length.min(choices.0.len())).unwrap_or_default(),
        };
        bytes.splice(start..end, source.iter().copied().take(length));
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
