//! `houserules serve`

use super::game_args::RuleFlags;
use super::{Failure, GameArgs, STACK_BYTES, output};
use crate::hosts::server::{PRIVATE_FOLDER, PrivateFolder, Server};
use crate::hosts::system::disk;
use crate::hosts::system::load::{self, GameChoice};
use game::Game;
use model::source::printable;
use std::io::ErrorKind;
use std::net::{IpAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use table::{LobbySettings, NoStorage, ServedFolder, Storage};

const USUAL_PORT: u16 = 7117;
/// The name under which the last port is kept, as links hold it.
const LAST_PORT: &str = "port";

/// Play in a browser, and edit the rules beside the board
#[derive(clap::Args)]
#[command(after_help = "Examples:
  houserules serve
  houserules serve evasion-diamond
  houserules serve checkers --with my-rule.rules
  houserules serve my-games/
  houserules serve --listen 0.0.0.0 --allow-host my-laptop.local")]
pub struct Args {
    /// A game to open first, or the folder of rule files to serve [default: the current folder]
    #[arg(value_name = "GAME or FOLDER")]
    game: Option<String>,
    #[command(flatten)]
    changes: RuleFlags,
    /// The port; 0 takes any free one [default: the one last used in this folder, or 7117, or any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    listen: IpAddr,
    /// A name by which browsers reach this machine, besides localhost and its addresses
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let named = Path::new(args.game.as_deref().unwrap_or("."));
    let is_shipped = load::shipped_games().iter().any(|game| named == Path::new(&game.name));
    let is_folder = named.is_dir() && (!is_shipped || args.game.as_ref().is_some_and(|name| name.ends_with('/')));
    let root =
        if is_folder { named } else { named.parent().filter(|parent| parent.is_dir()).unwrap_or(Path::new(".")) };
    let folder = ServedFolder::new(disk::workspace().files, root)
        .ok_or_else(|| Failure::input(format!("cannot serve {}: there is no such folder", root.display())))?;
    let choice = GameArgs { game: named.to_string_lossy().into(), changes: args.changes.clone() }.choice();
    if is_folder && choice != GameChoice::named(&choice.game) {
        return Err(Failure::usage("--with, --without, --set and --opening need a game"));
    }
    let featured = (!is_folder).then(|| from_folder(&folder, choice));
    let sources = featured.as_ref().map(|choice| folder.workspace(Default::default()).sources(choice)).transpose()?;
    let seed = args.changes.seed.or(sources.as_ref().and_then(|sources| sources.seed));
    sources.map(|sources| Game::compile(sources.recipe)).transpose()?;

    let (storage, kept_in) = storage_in(&folder);
    let listener = listen(args.listen, args.port, &*storage)?;
    let served = printable(&folder.root().to_string_lossy());
    let failure = |error| Failure::input(format!("cannot serve: {error}"));
    let server = Server::new(listener, LobbySettings { folder, storage, featured, seed }, args.allow_host, STACK_BYTES)
        .map_err(failure)?;
    for problem in server.restore() {
        output::note(printable(&format!("warning: {kept_in}/{problem}")));
    }
    output::note(format_args!(
        "Serving {served} until Ctrl-C. Open this link, and keep it to yourself: it can edit the rule files there."
    ));
    if !args.listen.is_loopback() {
        output::note(
            "Other machines can connect, and the traffic is not encrypted. Use this only on a network that you trust.",
        );
    }
    output::line(server.owner_link().map_err(failure)?)?;
    server.run().map_err(failure)
}

/// The same choice, with its paths starting from the served folder.
fn from_folder(folder: &ServedFolder, mut choice: GameChoice) -> GameChoice {
    for name in std::iter::once(&mut choice.game).chain(&mut choice.with) {
        match Path::new(name).canonicalize() {
            Ok(path) if path.is_file() && path.extension().is_some() => *name = folder.name_of(&path),
            Ok(path) if path.is_dir() && name.contains(['/', '\\', '.']) => {
                *name = Path::new(".").join(folder.name_of(&path)).display().to_string()
            }
            _ => {}
        }
    }
    choice
}

/// With its name, for messages. A folder for which nothing can be kept can still be served.
fn storage_in(folder: &ServedFolder) -> (Arc<dyn Storage>, String) {
    match PrivateFolder::claim(folder.root()) {
        Ok(private) if private.path() == folder.root().join(PRIVATE_FOLDER) => {
            (Arc::new(private), PRIVATE_FOLDER.into())
        }
        Ok(private) => {
            let path = printable(&private.path().to_string_lossy());
            output::note(format_args!(
                "Games and drafts are kept in {path}, as this folder has no private place for them."
            ));
            (Arc::new(private), path)
        }
        Err(error) => {
            let cause = format!("the folder {PRIVATE_FOLDER} cannot be used: {error}");
            output::note(format_args!("warning: games and drafts will be lost when this stops, as {cause}"));
            (Arc::new(NoStorage(cause)), PRIVATE_FOLDER.into())
        }
    }
}

/// Unless a port is named, the last one comes first, so that old links lead here.
fn listen(address: IpAddr, port: Option<u16>, storage: &dyn Storage) -> Result<TcpListener, Failure> {
    let last = storage.read(LAST_PORT).ok().and_then(|text| text.trim().parse::<u16>().ok());
    let again =
        last.filter(|_| matches!(port, None | Some(0))).and_then(|last| TcpListener::bind((address, last)).ok());
    let wanted = port.unwrap_or(USUAL_PORT);
    let bound = match again.map_or_else(|| TcpListener::bind((address, wanted)), Ok) {
        Err(error) if error.kind() == ErrorKind::AddrInUse && port.is_none() => TcpListener::bind((address, 0)),
        bound => bound,
    };
    let failure = |error| Failure::input(format!("cannot listen on {address}, port {wanted}: {error}"));
    let listener = bound.map_err(failure)?;
    let taken = listener.local_addr().map_err(failure)?.port();
    if let Some(last) = last.filter(|&last| last != taken) {
        output::note(format_args!("The port was {last}, and is now {taken}. Old links work with the new number."));
    }
    // If this fails, so does keeping each table, which the page tells.
    let _ = storage.write(LAST_PORT, &taken.to_string());
    Ok(listener)
}
