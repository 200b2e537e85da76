//! A game as a file to print.

use super::opening::ChoiceRequest;
use super::records::illustrated;
use super::route::Empty;
use crate::denial::{Denial, Reply};
use crate::lobby::{Lobby, Visitor};
use crate::project::ChosenRules;
use crate::workshop::Workshop;
use display::print::{Kit, Manifest, Printout};
use display::words::PlayersRulebook;
use game::Game;
use game::load::GameChoice;
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(deny_unknown_fields)]
pub struct ChangesRequest {
    /// An earlier printout, or its manifest. With none, it is the game with no house rules or options.
    since: Option<String>,
    /// With no table, whether the workshop's drafts stand in for their files.
    #[serde(default)]
    with_drafts: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Printed {
    name: String,
    text: String,
    /// What a whole set holds, for a later print to be compared with.
    manifest: String,
    is_empty: bool,
}

pub fn of_choice(lobby: &Lobby, ChoiceRequest { choice, with_drafts }: ChoiceRequest) -> Reply<Printed> {
    Ok(printed(lobby, &lobby.load(choice, with_drafts)?.0, None))
}

/// It is made from the rules alone, so it holds none of this game's secrets.
pub fn of_table(visitor: &Visitor, _: Empty) -> Reply<Printed> {
    let game = visitor.table().played.game().clone();
    Ok(printed(&visitor.lobby, &game, None))
}

/// Only what an earlier set lacks.
pub fn of_changes(workshop: &Workshop, ChangesRequest { since, with_drafts }: ChangesRequest) -> Reply<Printed> {
    let lobby = workshop.lobby;
    let unknown =
        || Denial::input("This game has only its own copy of the rules. Compare it with an earlier printout.");
    let choice = || workshop.project.choice.clone().ok_or_else(unknown);
    let game = match workshop.visitor {
        Some(visitor) => visitor.table().played.game().clone(),
        None => lobby.load(choice()?, with_drafts)?.0,
    };
    let earlier = match since {
        Some(text) => Manifest::read(&text).map_err(|fault| Denial::input(format!("That file {fault}.")))?,
        None => Manifest::of(&kit(lobby, &lobby.load(ChosenRules::from(GameChoice::named(&choice()?.game)), false)?.0)),
    };
    Ok(printed(lobby, &game, Some(&earlier)))
}

fn kit<'a>(lobby: &Lobby, game: &'a Game) -> Kit<'a> {
    Kit::new(illustrated(lobby, PlayersRulebook::of(game)), None)
}

fn printed(lobby: &Lobby, game: &Game, earlier: Option<&Manifest>) -> Printed {
    let printout = Printout::new(kit(lobby, game), earlier);
    let name = format!("{}-{}.html", game.info().name, if earlier.is_some() { "changes" } else { "print" });
    Printed { name, is_empty: printout.is_empty, text: printout.html, manifest: printout.manifest }
}
