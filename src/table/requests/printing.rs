//! A game as a file to print.

use super::opening::ChoiceRequest;
use super::records::{Download, illustrated};
use super::route::Empty;
use crate::denial::Reply;
use crate::lobby::{Lobby, Visitor};
use display::print::{Kit, Printout};
use display::words::PlayersRulebook;
use game::Game;

pub fn of_choice(lobby: &Lobby, ChoiceRequest { choice, with_drafts }: ChoiceRequest) -> Reply<Download> {
    Ok(printout(lobby, &lobby.load(choice, with_drafts)?.0))
}

/// It is made from the rules alone, so it holds none of this game's secrets.
pub fn of_table(visitor: &Visitor, _: Empty) -> Reply<Download> {
    let game = visitor.table().played.game().clone();
    Ok(printout(&visitor.lobby, &game))
}

fn printout(lobby: &Lobby, game: &Game) -> Download {
    let kit = Kit::new(illustrated(lobby, PlayersRulebook::of(game)), None);
    Download { name: format!("{}-print.html", game.info().name), text: Printout::new(kit, None).html }
}
