//! `houserules rules`

use super::{Failure, GameArgs, output};
use crate::explain;

/// Print a game's rulebook as now stacked, and the names that a house rule can hook
#[derive(clap::Args)]
#[command(after_help = "Examples:
  houserules rules evasion-diamond
  houserules rules checkers --without forced_capture --with my-rule.rules")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let game = args.game.load()?.game;
    output::text(format_args!("{}\n{}", explain::rulebook(&game), explain::hooks(&game)))
}
