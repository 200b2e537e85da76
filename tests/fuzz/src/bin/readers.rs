//! Damaged positions, saves and typed moves. Each starts as a sound one, and the input says how to damage it.
#![no_main]

use houserules::internal::Typist;
use houserules::load::{self, GameChoice};
use houserules::record::{Match, Save, Seating};
use houserules_fuzz::{Choices, play_on};
use std::sync::LazyLock;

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
        1..8 => {
            let sound = serde_json::to_string(&game.position(&played.now().state)).unwrap();
            let Ok(position) = serde_json::from_str(&damaged(sound, choices)) else { return };
            if let Ok(mut from_there) = Match::new(game, 1, Some(position)) {
                let _ = play_on(&mut from_there, 4);
            }
        }
        _ => {
            let legal = played.legal().unwrap();
            let sound = legal.get(choices.below(legal.len())).map(|decision| game.decision_text(decision));
            let mut typist = Typist::default();
            if typist.enter(&played, &damaged(sound.unwrap_or_default(), choices)).is_ok() {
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
