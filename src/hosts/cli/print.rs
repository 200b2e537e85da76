//! `houserules print`

use super::overwrite::FileKind;
use super::{Failure, GameArgs, output, stored};
use crate::hosts::system::disk::{self, DISK};
use crate::hosts::system::load::{self, GameChoice};
use authoring::testing::illustrate;
use display::print::{CELL_SIZES, Kit, Manifest, Printout};
use display::words::PlayersRulebook;
use game::Game;
use game::load::{FileError, has_extension};
use std::path::{Path, PathBuf};

/// Write one page that a browser prints at true size: the rulebook, the board and every component
#[derive(clap::Args)]
#[command(after_help = "Examples:
  houserules print evasion-diamond --with my-rule.rules --output evasion.html
  houserules print evasion-diamond --with my-rule.rules --since evasion-diamond --output new.html
  houserules print my-game.rules --since last-week.html --output changes.html
  houserules print whist --decks images --output whist.html")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Write to this file instead of standard output. Only an earlier printout is written over
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print only what has changed since an earlier printout, a save, or another game or version of it
    #[arg(long, value_name = "EARLIER")]
    since: Option<String>,
    /// The millimetres from one cell to the next [default: about 30, or 20 on a large board]
    #[arg(long, value_name = "MM", value_parser = clap::value_parser!(u8).range(CELL_SIZES))]
    cell_size: Option<u8>,
    /// Also write the cards to this folder, as sheets of images for virtual tabletops
    #[arg(long, value_name = "FOLDER")]
    decks: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let game = args.game.load()?.game;
    args.output.iter().try_for_each(|path| FileKind::Printout.earlier_at(path).map(drop))?;
    let earlier = args.since.as_deref().map(|earlier| args.manifest_of(earlier)).transpose()?;
    let printout = Printout::new(args.kit(&game), earlier.as_ref());
    if let Some(folder) = &args.decks {
        if printout.decks.is_empty() {
            return Err(Failure::input("this game has no cards, so there is nothing for --decks to write"));
        }
        std::fs::create_dir_all(folder).map_err(|error| FileError::new("create", folder, error))?;
        for deck in &printout.decks {
            let path = folder.join(format!("{}.svg", deck.name));
            FileKind::Picture.earlier_at(&path)?;
            DISK.write_text(&path, &deck.svg)?;
        }
    }
    let Some(path) = &args.output else { return output::text(printout.html) };
    DISK.write_text(path, &printout.html)?;
    output::note(match printout.is_empty {
        true => format!("Nothing new needs printing. Wrote {}.", path.display()),
        false => format!("Wrote {}. Open it in a browser, and print it at 100% on A4 or Letter.", path.display()),
    });
    Ok(())
}

impl Args {
    fn kit<'a>(&self, game: &'a Game) -> Kit<'a> {
        let mut book = PlayersRulebook::of(game);
        illustrate(&mut book, &disk::workspace());
        Kit::new(book, self.cell_size.map(f32::from))
    }

    fn manifest_of(&self, earlier: &str) -> Result<Manifest, Failure> {
        let path = Path::new(earlier);
        let game = if has_extension(path, "html") || has_extension(path, "htm") {
            return Manifest::read(&disk::read_text(path)?)
                .map_err(|fault| Failure::input(format!("{earlier} {fault}")));
        } else if has_extension(path, "save") {
            stored::save(path)?.played.game().clone()
        } else {
            load::game(&GameChoice::named(earlier))?
        };
        Ok(Manifest::of(&self.kit(&game)))
    }
}
