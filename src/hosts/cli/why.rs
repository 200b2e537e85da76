//! `houserules why`

use super::{Failure, GameArgs, output, stored};
use authoring::explain::{self, Ruling};
use game::record::Match;
use model::source::printable;
use std::path::{Path, PathBuf};

/// Say which rule refuses a move or, if it is legal, which rules it sets off
#[derive(clap::Args)]
#[command(after_help = "The answer is worked out with every secret in view.

Examples:
  houserules why checkers b6-c7
  houserules why checkers h6-g5 --opening 'd6-c5; c3-d4'
  houserules why evasion-diamond f5xh7 --position now.json
  houserules why game.save c3xe5
  houserules why checkers c3xe5 --with my-rule.rules --save game.save")]
#[command(mut_arg("game", |game| game.index(1).help("A shipped game's name, a .rules file, a .toml preset or a saved game")))]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The move, as it would be typed in `play`
    #[arg(index = 2, value_name = "MOVE", required = true)]
    words: Vec<String>,
    /// Start from the position in this file
    #[arg(long, value_name = "FILE")]
    position: Option<PathBuf>,
    /// Replay this saved game under GAME's rules, and ask at its end
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "opening"])]
    save: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let played = scene(&args)?;
    let (game, typed) = (played.plain(), args.words.join(" "));
    let (after, untried) = match explain::why(&played, &typed).map_err(|fault| Failure::fault(game, fault))? {
        Ruling::Refused(refused) => return output::line(refused),
        Ruling::Unclear(misread) => return Err(Failure::input(misread)),
        Ruling::Legal { after, untried } => (after, untried),
    };
    let events: Vec<_> =
        after.moments()[played.moments().len()..].iter().flat_map(|moment| moment.events.clone()).collect();
    let mut lines = vec![match untried {
        Some(rest) => format!("{typed} is legal as far as {rest}, before which there is another decision"),
        None => format!("{typed} is legal"),
    }];
    lines.extend(explain::trace(game, &events));
    lines.push(match after.prompt() {
        Some(prompt) => format!("Then {} decides.", game.info().players[prompt.player.index()]),
        None => display::words::verdict(&after).unwrap_or_else(|| "Then chance decides.".into()),
    });
    output::line(printable(&lines.join("\n")))
}

/// The game in which the question is asked.
fn scene(args: &Args) -> Result<Match, Failure> {
    let named = Path::new(&args.game.game);
    let is_rules =
        named.extension().is_some_and(|end| end.eq_ignore_ascii_case("rules") || end.eq_ignore_ascii_case("toml"));
    if named.is_file() && !is_rules {
        let super::game_args::RuleFlags { with, without, set, opening, .. } = &args.game.changes;
        if !(with.is_empty() && without.is_empty() && set.is_empty())
            || opening.is_some()
            || args.position.is_some()
            || args.save.is_some()
        {
            return Err(Failure::usage(
                "a save holds its own rules and moves; to change them, name a game and give the save with --save",
            ));
        }
        return Ok(stored::save(named)?.played);
    }
    let chosen = args.game.load()?;
    match &args.save {
        Some(path) => {
            let replayed = stored::save(path)?.played.replayed_under(chosen.game.clone());
            replayed.map_err(|fault| Failure::fault(&chosen.game, fault))
        }
        None => chosen.start(args.position.as_ref().map(|path| stored::position(&chosen.game, path)).transpose()?),
    }
}
