//! `houserules render`

use super::game_args::RuleFlags;
use super::overwrite::FileKind;
use super::{Failure, GameArgs, output, stored};
use crate::hosts::system::disk::DISK;
use crate::hosts::system::load;
use display::picture::{self, Framing};
use display::words;
use game::Viewer;
use game::record::Match;
use model::{Player, Seat};
use std::path::PathBuf;

/// Draw a position, or a moment of a saved game, as SVG
#[derive(clap::Args)]
#[command(after_help = "Examples:
  houserules render evasion-diamond > start.svg
  houserules render checkers --opening \"b6-a5; c3-d4\" --output opening.svg
  houserules render equi --set grid=square --position now.json
  houserules render --save game.save --move 12 --as south")]
pub struct Args {
    /// A shipped game's name, a .rules file or a .toml preset
    #[arg(required_unless_present = "save")]
    game: Option<String>,
    #[command(flatten)]
    changes: RuleFlags,
    /// Draw this position, in JSON; - is standard input
    #[arg(long, value_name = "FILE")]
    position: Option<PathBuf>,
    /// Draw a saved game, under the rules that the save holds
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "with", "without", "set", "opening", "seed"])]
    save: Option<PathBuf>,
    /// Draw the save after this many of its moves; 0 is the start [default: all]
    #[arg(long = "move", value_name = "N", requires = "save")]
    moves: Option<usize>,
    /// Show what this player sees [default: what everybody sees]
    #[arg(long = "as", value_name = "PLAYER")]
    player: Option<String>,
    /// Show every secret
    #[arg(long, conflicts_with = "player")]
    secrets: bool,
    /// Turn the board round
    #[arg(long)]
    flip: bool,
    /// Write to this file instead of standard output. Only an earlier picture is written over
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let played = args.played()?;
    let (info, last) = (played.game().info(), played.decisions_made());
    let moment = args.moves.unwrap_or(last);
    if moment > last {
        return Err(Failure::input(format!("the save has {last} moves, so there is no move {moment}")));
    }
    let viewer = args.viewer(&played, moment)?;
    let view = words::shown(info, played.view_at(moment, viewer));
    let near = if let Viewer::Seat(seat) = viewer { view.seats[seat.index()] } else { Player(0) };
    let last_move =
        if played.moments()[moment].prompt.is_some() { played.events_at(moment, viewer) } else { Vec::new() };
    let svg = picture::svg(
        info,
        &view,
        &Framing {
            flipped: args.flip,
            near: Some(near),
            last_move: &last_move,
            highlights: &played.highlights_at(moment, viewer),
            captions: &picture::captions(info, &view),
            ..Framing::default()
        },
    );
    match args.output {
        Some(path) => {
            FileKind::Picture.earlier_at(&path)?;
            Ok(DISK.write_text(&path, &svg)?)
        }
        None => output::text(svg),
    }
}

impl Args {
    fn played(&self) -> Result<Match, Failure> {
        let Some(path) = &self.save else {
            let chosen =
                GameArgs { game: self.game.clone().unwrap_or_default(), changes: self.changes.clone() }.load()?;
            return chosen.start(self.position.as_ref().map(|path| stored::position(&chosen.game, path)).transpose()?);
        };
        let played = stored::save(path)?.played;
        let saved = &played.game().info().name;
        match self.game.as_ref().map(|game| load::game(&load::GameChoice::named(game))).transpose()? {
            Some(game) if game.info().name != *saved => {
                Err(Failure::input(format!("{} is a game of {saved}, not of {}", path.display(), game.info().name)))
            }
            _ => Ok(played),
        }
    }

    fn viewer(&self, played: &Match, moment: usize) -> Result<Viewer, Failure> {
        let Some(name) = &self.player else {
            let is_revealed = self.secrets || (played.is_decided() && moment == played.decisions_made());
            return Ok(if is_revealed { Viewer::Referee } else { Viewer::Onlooker });
        };
        let info = played.game().info();
        let seat =
            played.view_at(moment, Viewer::Onlooker).seats.iter().position(|&player| info.player(player) == name);
        let unknown =
            || Failure::usage(format!("`{name}` is not a player; the players are {}", info.players.join(", ")));
        Ok(Viewer::Seat(Seat(seat.ok_or_else(unknown)? as u16)))
    }
}
