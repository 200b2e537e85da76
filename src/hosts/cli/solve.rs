//! `houserules solve`

use super::{Failure, GameArgs, bench, output, stored};
use crate::hosts::system::System;
use bots::solve::{Solution, SolveBudget, SolveResult, solve};
use game::record::Match;
use model::platform::Deadline;
use serde_json::json;
use std::path::PathBuf;
use std::time::Duration;

/// Prove who wins a small game or an ending under best play, and give a best move
#[derive(clap::Args)]
#[command(after_help = "Examples:
  houserules solve tic-tac-toe
  houserules solve hex --set size=4
  houserules solve chess --position ending.json --json")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Start from the position in this file; - is standard input
    #[arg(long, value_name = "FILE")]
    position: Option<PathBuf>,
    /// Give up after this long
    #[arg(long, value_name = "S", default_value = "30", value_parser = bench::seconds)]
    seconds: Duration,
    /// Keep at most this many megabytes of positions
    #[arg(long, value_name = "MB", default_value_t = 256, value_parser = clap::value_parser!(u32).range(1..=16_384))]
    memory: u32,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let chosen = args.game.load()?;
    let game = &chosen.game;
    if game.info().has_secrets {
        let name = &game.info().name;
        return Err(Failure::input(format!("{name} has secrets, and only a game with nothing hidden can be solved")));
    }
    let failed = |fault| Failure::fault(game, fault);
    let from = args.position.as_ref().map(|path| stored::position(game, path)).transpose()?;
    // With no opening, what chance does first is left open.
    let played = match chosen.opening {
        Some(_) => chosen.start(from)?,
        None => Match::unplayed(game.clone(), chosen.seed, from).map_err(failed)?,
    };
    let deadline = Deadline::never(&System).within(args.seconds);
    let allowance =
        SolveBudget { deadline, positions: u64::MAX, bytes: (args.memory as usize).saturating_mul(1 << 20) };
    let Solution { finding, decision, positions } = solve(game, &played.now().state, allowance).map_err(failed)?;
    let best = decision.map(|decision| game.decision_text(&decision));
    let sentence = sentence(&played, finding);
    if args.json {
        let (result, turns) = match finding {
            SolveResult::Win { seat, turns } => (Some(played.name_of(seat)), turns),
            SolveResult::AllLose => (Some("nobody"), None),
            SolveResult::Draw => (Some("draw"), None),
            SolveResult::Open | SolveResult::Unknown { .. } => (None, None),
        };
        return output::json(&json!({
            "version": 1, "result": result, "move": best, "turns": turns, "positions": positions, "finding": sentence,
        }));
    }
    output::line(sentence)?;
    best.into_iter().try_for_each(|best| output::line(format_args!("A best move is {best}.")))
}

fn sentence(played: &Match, finding: SolveResult) -> String {
    match finding {
        SolveResult::Win { seat, turns: Some(0) } => format!("{} has won already.", played.name_of(seat)),
        SolveResult::Win { seat, turns: Some(1) } => format!("{} wins in this turn.", played.name_of(seat)),
        SolveResult::Win { seat, turns: Some(turns) } => {
            format!("{} wins with best play, within {turns} turns in all.", played.name_of(seat))
        }
        SolveResult::Win { seat, turns: None } => format!("{} wins with best play.", played.name_of(seat)),
        SolveResult::AllLose if played.game().info().sides.len() == 1 => "There is no way to win.".into(),
        SolveResult::AllLose => "Everybody loses, however it is played.".into(),
        SolveResult::Draw => "It is a draw with best play.".into(),
        SolveResult::Open => "Nobody can force a win: the result is up to chance, or to whom the others favour.".into(),
        SolveResult::Unknown { turns: 0 } => {
            "It is not solved. More --seconds may help, if the game is sure to end.".into()
        }
        SolveResult::Unknown { turns } => {
            format!("It is not solved, but nobody can force a win within {turns} turns. More --seconds may help.")
        }
    }
}
