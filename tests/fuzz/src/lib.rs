//! What the fuzz targets share. docs/limits.md says how to run them.

use houserules::internal::{Gear, in_gear};
use houserules::load::{GameChoice, Loader};
use houserules::record::{Match, Save, Seating};
use houserules::{Fault, Game, Random, Seat, Viewer};

/// Compiles a text as a game, a house rule or a preset. Its errors must be fit for a terminal.
pub fn compile(name: &str, text: &str) -> Option<Game> {
    let loader =
        Loader { overrides: [(name.to_owned(), text.to_owned())].into(), ..Loader::confined_to("no such folder") };
    let compiled = loader.sources(&GameChoice::named(name)).and_then(|sources| Game::compile(sources.recipe));
    compiled.inspect_err(|errors| assert!(!errors.list.is_empty() && !errors.to_string().contains('\x1b'))).ok()
}

/// Plays on at random. The plain and the optimised program must agree at every decision.
pub fn play_on(played: &mut Match, decisions: usize) -> Result<(), Fault> {
    let (game, plain) = (played.game().clone(), played.plain().clone());
    let mut random = Random::new(played.seed());
    for _ in 0..decisions {
        let now = played.now();
        assert_eq!(game.status(&now.state), plain.status(&now.plain_state));
        assert_eq!(game.position(&now.state), plain.position(&now.plain_state));
        assert_eq!(played.legal()?, plain.legal(&now.plain_state)?);
        played.view(Viewer::Seat(Seat(0)));
        played.events_at(played.moments().len() - 1, Viewer::Onlooker);
        if played.is_over() {
            break;
        }
        played.play(&game.random_decision(&now.state, &mut random)?)?;
    }
    Ok(())
}

/// Native code and the interpreter must play the same game, or fail alike.
pub fn race_gears(game: &Game, seed: u64) {
    let play = |game: &Game| {
        let (mut runner, mut random) = (game.runner(), Random::new(seed));
        runner.load(&game.start()?)?;
        let playout = |turns| runner.playout(&mut random, turns).map(|end| (end.decisions, runner.state()));
        [1, 5, 40].into_iter().map(playout).collect::<Result<Vec<_>, Fault>>()
    };
    if game.go_native() {
        assert_eq!(play(game), play(&in_gear(game, Gear::Interpreter)));
    }
}

/// A game's save must read back as the same game.
pub fn save_and_read(played: &Match) {
    let read = Save::read("save", &played.save_text(&Seating::default())).unwrap();
    assert_eq!(read.played.now().state, played.now().state);
}

/// Hands out the fuzzer's bytes as choices.
pub struct Choices<'a>(pub &'a [u8]);

impl Choices<'_> {
    pub fn below(&mut self, bound: usize) -> usize {
        let (taken, rest) = self.0.split_at(self.0.len().min(2));
        self.0 = rest;
        taken.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)) % bound.max(1)
    }

    pub fn among<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    /// A file with runs of it replaced: by the fuzzer's own bytes, or by a run from elsewhere in it.
    pub fn damage(mut self, sound: &[u8]) -> Vec<u8> {
        let mut bytes = sound.to_vec();
        while !self.0.is_empty() {
            let start = self.below(bytes.len() + 1);
            let end = (start + self.below(16)).min(bytes.len());
            let length = self.below(24);
            let source = match self.below(2) {
                0 => &sound[self.below(sound.len())..],
                _ => self.0.split_off(..length.min(self.0.len())).unwrap_or_default(),
            };
            bytes.splice(start..end, source.iter().copied().take(length));
        }
        bytes
    }
}
