//! `houserules turns`

use super::input::Input;
use super::{Failure, GameArgs, output, stored};
use game::{Game, Position, Step, Turn};
use serde::Serialize;
use std::path::PathBuf;

/// List each distinct position that the next whole turn can reach
#[derive(clap::Args)]
#[command(after_help = "Examples:
  houserules turns checkers
  houserules turns magic-hats --json --positions positions.jsonl")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Print one line of JSON for each position started from
    #[arg(long)]
    json: bool,
    /// Start from each line of this file in turn; - is standard input
    #[arg(long, value_name = "FILE")]
    positions: Option<PathBuf>,
    /// Start from the one position in this file
    #[arg(long, value_name = "FILE", conflicts_with = "positions")]
    position: Option<PathBuf>,
}

#[derive(Serialize)]
struct TurnList<'a> {
    turns: Vec<Reached<'a>>,
}

#[derive(Serialize)]
struct Reached<'a> {
    moves: Vec<ListedStep<'a>>,
    position: &'a Position,
}

#[derive(Serialize)]
struct ListedStep<'a> {
    by: &'a str,
    #[serde(rename = "move")]
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    probability: Option<f64>,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let chosen = args.game.load()?;
    let game = &chosen.game;
    let answer = |from: Option<Position>| {
        let from = chosen.position_after_opening(from)?;
        let turns = game.turns(from.as_ref()).map_err(|fault| Failure::fault(game, fault))?;
        let turns: Vec<Reached> = turns.iter().map(|turn| reached(game, turn)).collect();
        if args.json { output::json(&TurnList { turns }) } else { output::text(table(&turns)) }
    };
    let Some(path) = &args.positions else {
        return answer(args.position.as_ref().map(|path| stored::position(game, path)).transpose()?);
    };
    let mut input = Input::open(path)?;
    while let Some(line) = input.next_with_text()? {
        answer(Some(stored::parse_position(game, &input.name, input.lines.number, &line)?))?;
    }
    Ok(())
}

fn reached<'a>(game: &'a Game, turn: &'a Turn) -> Reached<'a> {
    let describe = |step: &Step| ListedStep {
        by: step.by.map_or("chance", |player| game.info().player(player)),
        text: game.decision_text(&step.decision),
        probability: step.probability,
    };
    Reached { moves: turn.steps.iter().map(describe).collect(), position: &turn.position }
}

fn table(turns: &[Reached]) -> String {
    let describe = |step: &ListedStep| match step.probability {
        Some(probability) => format!("{}: {} ({:.1}%)", step.by, step.text, 100.0 * probability),
        None => format!("{}: {}", step.by, step.text),
    };
    let rows = turns.iter().map(|turn| turn.moves.iter().map(describe).collect::<Vec<_>>().join("; ") + "\n");
    rows.chain([format!("{} {}\n", turns.len(), if turns.len() == 1 { "turn" } else { "turns" })]).collect()
}
