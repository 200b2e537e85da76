//! `houserules play`

mod commands;
mod keyboard;
mod obeying;
mod refusals;
mod screen;
mod seats;
mod session;

use super::game_args::RuleFlags;
use super::programs::Programs;
use super::save_file::{SaveFile, is_same_file};
use super::{Failure, GameArgs, output, stored};
use game::record::{Save, Seating, TimeControl};

use refusals::Refusals;
use seats::{SeatHolder, Seats};
use session::PlaySession;
use std::path::PathBuf;
use std::time::Duration;

/// Where only bots play, a game that its rules do not end stops here.
const DEFAULT_MAX_TURNS: u64 = 1000;

/// Play a game in the terminal
#[derive(clap::Args)]
#[command(after_help = "Examples:
  houserules play evasion-diamond
  houserules play checkers --players human,human --clock 10m --save game.save
  houserules play magic-hats --players hard,human --with my-hat.rules
  houserules play --resume game.save")]
pub struct Args {
    /// A shipped game's name, a .rules file or a .toml preset. With --resume, the save goes on under these rules
    #[arg(required_unless_present = "resume")]
    game: Option<String>,
    #[command(flatten)]
    changes: RuleFlags,
    /// Who takes each seat: human, random, easy, medium, hard, think:2s, mcts:1000 or run:COMMAND [default: human,
    /// then medium]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    players: Vec<SeatHolder>,
    #[command(flatten)]
    programs: Programs,
    /// Write the game to this file after every decision
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on with a saved game, and keep its file up to date unless --save names another
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "opening", "position"])]
    resume: Option<PathBuf>,
    /// Start from the position in this file
    #[arg(long, value_name = "FILE")]
    position: Option<PathBuf>,
    /// Each player's time for the whole game, as in 10m, 90s or 1h30m
    #[arg(long, value_name = "TIME", value_parser = seats::parse_time)]
    clock: Option<Duration>,
    /// Stop, unfinished, after this many turns [default: 1000 where only bots play]
    #[arg(long, value_name = "N")]
    max_turns: Option<u64>,
    /// Stop with status 1 at the first piped line that is refused
    #[arg(long)]
    strict: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let rules = args.game.clone().map(|game| GameArgs { game, changes: args.changes.clone() });
    let resumed = args.resume.as_deref().map(stored::save).transpose()?;
    let saved_rules = resumed.as_ref().map(|save| save.played.game().clone());
    let Save { mut played, mut seating } = begin(&args, resumed, rules.as_ref())?;
    let has_new_rules = saved_rules.is_some_and(|saved| saved.recipe() != played.game().recipe());
    played.resume();
    if let Some(allowance) = args.clock {
        played.time_control = Some(TimeControl { allowance, increment: Duration::ZERO });
        seating.clocks.clear();
    }
    let seats = Seats::new(&played, &args.players, seating, args.programs)?;
    let max_turns = args.max_turns.or((seats.people().count() == 0).then_some(DEFAULT_MAX_TURNS));
    let goes_on_in =
        |path: &PathBuf| !has_new_rules && args.resume.as_ref().is_some_and(|from| is_same_file(from, path));
    let save_file = match args.save.as_ref().or(args.resume.as_ref()) {
        Some(path) if goes_on_in(path) => Some(SaveFile::resumed(path.clone())),
        path => path.cloned().map(SaveFile::claim).transpose()?,
    };
    if has_new_rules {
        output::note("The rules differ from those that the game was saved with.");
    }
    PlaySession::new(played, seats, rules, save_file, max_turns, Refusals::new(args.strict))?.run()
}

fn begin(args: &Args, resumed: Option<Save>, rules: Option<&GameArgs>) -> Result<Save, Failure> {
    let chosen = rules.map(GameArgs::load).transpose()?;
    let RuleFlags { with, without, set, .. } = &args.changes;
    match (resumed, chosen) {
        (Some(Save { played, seating }), Some(chosen)) => {
            let replayed = played.replayed_under(chosen.game.clone());
            Ok(Save { played: replayed.map_err(|fault| Failure::fault(&chosen.game, fault))?, seating })
        }
        (Some(save), None) if with.is_empty() && without.is_empty() && set.is_empty() => Ok(save),
        (None, Some(chosen)) => {
            let from = args.position.as_ref().map(|path| stored::position(&chosen.game, path)).transpose()?;
            let played = chosen.start(from)?;
            // What is said of a game with secrets could give one away.
            if chosen.opening.is_some() && !chosen.game.info().has_secrets {
                authoring::promises::first_broken(&played)
                    .inspect(|error| super::output::warning(&format!("in the opening, {}", error.message)));
            }
            Ok(Save { played, seating: Seating::default() })
        }
        _ => Err(Failure::usage("a save holds its own rules; to change them, name the game as well as --resume")),
    }
}
