//! `houserules replay`

use super::game_args::RuleFlags;
use super::imported::GameDetails;
use super::{Failure, GameArgs, imported, output, stored, story};
use display::words::{self, Wording};
use game::record::notation::fen;
use game::record::{Match, Save, pgn};
use game::{Status, Viewer};
use model::source::printable;
use std::path::PathBuf;

/// Check a saved game or a game's record move by move, and tell it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  houserules replay game.save
  houserules replay game.save --boards
  houserules replay game.save --position > now.json
  houserules replay game.save --export > game.pgn
  houserules replay --game chess --with king-of-the-hill games.pgn")]
pub struct Args {
    /// A file written by `play --save`. With --game, it is PGN, PDN or a plain list of moves, and `-` is standard input
    file: PathBuf,
    /// The game whose moves the file holds: a shipped game's name, a .rules file or a .toml preset
    #[arg(long, value_name = "GAME")]
    game: Option<String>,
    #[command(flatten)]
    changes: RuleFlags,
    /// Of several games in the file, take only this one, counting from 1
    #[arg(long, value_name = "N", requires = "game")]
    number: Option<usize>,
    /// Draw the board after every turn
    #[arg(long, group = "form")]
    boards: bool,
    /// Show the secrets of a game that is not over
    #[arg(long)]
    secrets: bool,
    /// Print only the position at the start of the last turn, or at the end, as JSON with every secret
    #[arg(long, group = "form")]
    position: bool,
    /// Print only that position, as a FEN
    #[arg(long, group = "form")]
    fen: bool,
    /// Print only the game's record, with every secret: PGN for chess, PDN for draughts, and the like for any game
    #[arg(long, group = "form", visible_aliases = ["pgn", "pdn"])]
    export: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let RuleFlags { with, without, set, seed, opening } = &args.changes;
    let Some(game) = args.game.clone() else {
        if !(with.is_empty() && without.is_empty() && set.is_empty()) || seed.is_some() || opening.is_some() {
            return Err(Failure::usage("a save holds its own rules; to change them, give --game as well"));
        }
        let Save { played, seating } = stored::save(&args.file)?;
        let title = format!("{}, seed {}", story::title(played.game()), played.seed());
        return args.show(&played, &GameDetails { title, players: seating.players, sheet: None });
    };
    let chosen = GameArgs { game, changes: args.changes.clone() }.load()?;
    imported::replay_each(&chosen, &args.file, args.number, |played, origin| args.show(played, origin))
}

impl Args {
    fn show(&self, played: &Match, origin: &GameDetails) -> Result<(), Failure> {
        let (game, last) = (played.game(), played.decisions_made());
        let turn = |moment: usize| game.turns_played(&played.moments()[moment].state);
        if self.export {
            let record = pgn::write(played, &origin.players, origin.sheet);
            return output::line(printable(&record.map_err(|fault| Failure::fault(game, fault))?));
        } else if self.position || self.fen {
            let is_of_last_turn =
                |&moment: &usize| turn(moment) == turn(last) && played.moments()[moment].state.is_in_a_turn();
            let asked = (0..=last).rev().take_while(is_of_last_turn).last().unwrap_or(last);
            let moment = if matches!(game.status(&played.now().state), Status::Over(_)) { last } else { asked };
            let (position, turn) = (game.position(&played.moments()[moment].state), played.turn_to_play(moment));
            return if self.fen {
                output::line(fen::write(game.info(), &position, turn.player, turn.round))
            } else {
                output::json(&position)
            };
        }
        let viewer = if self.secrets || played.is_decided() { Viewer::Referee } else { Viewer::Onlooker };
        output::line(printable(&origin.title))?;
        let moments: Vec<usize> = (1..=last).collect();
        for run in moments.chunk_by(|&one, &next| !self.boards || turn(one - 1) == turn(next - 1)) {
            if self.boards {
                output::text(story::board(played, run[0] - 1, &played.view_at(run[0] - 1, viewer), viewer))?;
            }
            output::text(story::told(played, run[0]..run[0] + run.len(), viewer, |it| played.told_at(it, viewer)))?;
        }
        output::text(story::board(played, last, &played.view_at(last, viewer), viewer))?;
        let waiting = played.prompt().map(|prompt| {
            let player = Wording::new(game).player(prompt.player);
            match origin.sheet.and_then(|sheet| sheet.result_text(game.info())) {
                Some(result) => format!("The record ends with {player} to play, and gives the result {result}."),
                None => format!("The game is not over: {player} to play."),
            }
        });
        output::line(printable(&words::verdict(played).or(waiting).unwrap_or_default()))
    }
}
