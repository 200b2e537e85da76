//! `houserules rules`

use super::{Failure, GameArgs, output};
use crate::hosts::system::disk;
use authoring::explain;
use authoring::testing::illustrate;
use display::words::PlayersRulebook;
use model::source::printable;

/// Print a game's rulebook as now stacked, and the names that a house rule can hook
#[derive(clap::Args)]
#[command(after_help = "Examples:
  houserules rules evasion-diamond
  houserules rules checkers --without forced_capture --with my-rule.rules
  houserules rules evasion-diamond --html > evasion.html
  houserules rules checkers --source")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Print the text of each rule file instead, in load order
    #[arg(long)]
    source: bool,
    /// Print the players' rulebook alone, as a page for a browser or a printer
    #[arg(long, conflicts_with = "source")]
    html: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let game = args.game.load()?.game;
    if args.source {
        let texts = game
            .recipe()
            .files
            .iter()
            .filter(|file| !file.is_picture())
            .map(|file| format!("# ---- {} ----\n\n{}\n", file.name, file.text.trim_end()));
        return output::text(printable(&texts.collect::<Vec<_>>().join("\n")));
    }
    let mut book = PlayersRulebook::of(&game);
    if args.html {
        illustrate(&mut book, &disk::workspace());
        return output::text(book.page());
    }
    output::text(format_args!("{}\n{}", explain::rulebook(&book), explain::hooks(&game)))
}
