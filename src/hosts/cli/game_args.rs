//! The way in which every command is told which game, with which rules.

use super::Failure;
use crate::hosts::system::load::{self, GameChoice, Sources};
use game::record::{Match, Opening};
use game::{Game, Position};
use model::ordering::IntoTree;

#[derive(clap::Args, Clone)]
pub struct GameArgs {
    /// A shipped game's name, a .rules file or a .toml preset
    pub game: String,
    #[command(flatten)]
    pub changes: RuleFlags,
}

/// The flags alone, for a command whose game is optional.
#[derive(clap::Args, Clone)]
pub struct RuleFlags {
    /// Add house rules: a shipped one's name, a .rules file, a folder of them or a .toml preset
    #[arg(long, value_name = "RULE")]
    pub with: Vec<String>,
    /// Drop a rule
    #[arg(long, value_name = "RULE")]
    pub without: Vec<String>,
    /// Set one of the game's options
    #[arg(long, value_name = "OPTION=VALUE", value_parser = setting)]
    pub set: Vec<(String, String)>,
    /// Fix chance and the bots' play
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Play these moves in advance, as in "equip armor e2; adopt caboose"
    #[arg(long, value_name = "MOVES")]
    pub opening: Option<String>,
}

/// A compiled game, with the choices that do not change its rules.
pub struct ChosenGame {
    pub game: Game,
    pub opening: Option<Opening>,
    /// Drawn at random, unless one was given.
    pub seed: u64,
}

fn setting(text: &str) -> Result<(String, String), String> {
    let (option, value) = text.split_once('=').ok_or("write it as OPTION=VALUE, as in size=9")?;
    Ok((option.trim().to_owned(), value.trim().to_owned()))
}

impl GameArgs {
    /// The choices as typed.
    pub fn choice(&self) -> GameChoice {
        let RuleFlags { with, without, set, opening, .. } = self.changes.clone();
        let (options, opening) = (set.into_iter().into_tree(), opening.into_iter().collect());
        GameChoice { game: self.game.clone(), with, without, options, opening }
    }

    /// The game and the flags that change its rules, as they are typed.
    pub fn command_line(&self) -> String {
        let quoted = |word: &String| if word.contains(' ') { format!("\"{word}\"") } else { word.clone() };
        let RuleFlags { with, without, set, .. } = &self.changes;
        let with = with.iter().map(|rule| format!(" --with {}", quoted(rule)));
        let without = without.iter().map(|rule| format!(" --without {rule}"));
        let set = set.iter().map(|(option, value)| format!(" --set {option}={value}"));
        std::iter::once(quoted(&self.game)).chain(with).chain(without).chain(set).collect()
    }

    pub fn load(&self) -> Result<ChosenGame, Failure> {
        let Sources { recipe, opening, seed, .. } = load::sources(&self.choice())?;
        let opening = (!opening.is_empty()).then(|| Opening(opening.join("; ")));
        let seed = self.changes.seed.or(seed).unwrap_or_else(fresh_seed);
        Ok(ChosenGame { game: Game::compile(recipe)?, opening, seed })
    }
}

/// Small enough to type again.
fn fresh_seed() -> u64 {
    getrandom::u32().unwrap_or_else(|_| std::process::id()).into()
}

impl ChosenGame {
    /// Starts from the set-up or from a position, and plays the opening.
    pub fn start(&self, from: Option<Position>) -> Result<Match, Failure> {
        let failure = |fault| Failure::fault(&self.game, fault);
        let mut played = Match::new(self.game.clone(), self.seed, from).map_err(failure)?;
        played.is_lean = true;
        self.opening.iter().try_for_each(|opening| opening.play(&mut played)).map_err(failure)?;
        Ok(played)
    }

    /// Chance's included. With no opening there are none, so that chance is still to decide.
    pub fn opening_decisions(&self) -> Result<Vec<model::Decision>, Failure> {
        Ok(if self.opening.is_some() { self.start(None)?.decisions().collect() } else { Vec::new() })
    }

    /// The position that the opening leads to from another; that one itself if there is no opening.
    pub fn position_after_opening(&self, from: Option<Position>) -> Result<Option<Position>, Failure> {
        if self.opening.is_none() {
            return Ok(from);
        }
        let played = self.start(from)?;
        if played.prompt().is_some_and(|prompt| !prompt.starts_turn) {
            return Err(Failure::input(
                "the opening stops in the middle of a turn, and this command needs whole turns",
            ));
        }
        Ok(Some(self.game.position(&played.now().state)))
    }
}
