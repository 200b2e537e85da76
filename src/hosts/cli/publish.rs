//! `houserules publish`

use super::game_args::RuleFlags;
use super::overwrite::FileKind;
use super::{Failure, GameArgs, output};
use crate::hosts::system::disk::{self, DISK};
use crate::hosts::system::load;
use crate::hosts::web::bundle;
use game::load::{FileError, GameChoice};
use model::source::printable;
use std::io::Read;
use std::path::{Path, PathBuf};
use table::Parcel;

const GZIP_MARK: [u8; 2] = [0x1f, 0x8b];
const MOST_ENGINE_BYTES: u64 = 40_000_000;

/// Write one HTML file that plays a game, with nothing to install
///
/// The file holds the whole table and workshop. It opens from disk or from any web host, and loads nothing else.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  houserules publish checkers --with tough-kings.rules
  houserules publish my-game.rules --output index.html
  houserules publish")]
pub struct Args {
    /// The game to open on: a shipped one's name, a .rules file or a .toml preset [default: none, but the gallery]
    game: Option<String>,
    #[command(flatten)]
    changes: RuleFlags,
    /// The file to write. Only an earlier page is written over [default: GAME.html]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The houserules.wasm.gz to put in it [default: the one inside this program]
    #[arg(long, value_name = "FILE")]
    engine: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let call = GameArgs { game: args.game.clone().unwrap_or_default(), changes: args.changes };
    let (mut name, mut parcel, mut seed) = ("houserules".to_owned(), None, call.changes.seed);
    if args.game.is_some() {
        let chosen = call.load()?;
        chosen.start(None)?;
        let sources = load::sources(&call.choice())?;
        parcel = Some(Parcel::pack(&disk::workspace(), &chosen.game, sources.opening).map_err(Failure::input)?);
        (name, seed) = (chosen.game.info().name.clone(), seed.or(sources.seed));
    } else if call.choice() != GameChoice::default() {
        return Err(Failure::usage("--with, --without, --set and --opening need a game"));
    }
    let engine = match (&args.engine, bundle::ENGINE) {
        (Some(path), _) => read_engine(path)?,
        (None, Some(inside)) => inside.to_vec(),
        (None, None) => return Err(Failure::input(NO_ENGINE)),
    };
    let path = args.output.unwrap_or_else(|| format!("{name}.html").into());
    FileKind::Page.earlier_at(&path)?;
    let page = bundle::page(&engine, parcel.as_ref(), seed);
    DISK.write_text(&path, &page)?;
    output::line(printable(&format!("wrote {}, of {:.1} MB", path.display(), page.len() as f64 / 1e6)))
}

const NO_ENGINE: &str = if cfg!(feature = "python") { NOT_IN_THE_WHEEL } else { NOT_BUILT_IN };
const NOT_IN_THE_WHEEL: &str = "a page needs Rust's WebAssembly target: run `rustup target add wasm32-unknown-unknown`, \
    then install Houserules again with `pip install --force-reinstall --no-cache-dir`";
const NOT_BUILT_IN: &str = "this program was built without the WebAssembly that a page runs on
To get it, run these in a clone of Houserules:
  rustup target add wasm32-unknown-unknown
  src/hosts/web/build-page
Then add `--engine target/page/houserules.wasm.gz` here, or build it in:
  cargo install --locked --path . --features page";

fn read_engine(path: &Path) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    let read = DISK.open(path).and_then(|file| file.take(MOST_ENGINE_BYTES).read_to_end(&mut bytes));
    if read.map_err(|error| FileError::new("read", path, error))? as u64 == MOST_ENGINE_BYTES
        || !bytes.starts_with(&GZIP_MARK)
    {
        let wanted = "the houserules.wasm.gz that src/hosts/web/build-page writes";
        return Err(Failure::input(format!("{} is not {wanted}", path.display())));
    }
    Ok(bytes)
}
