//! Putting edited rules into play.

use crate::denial::{Denial, Reply};
use crate::project::{ChosenRules, Project, TextsByName};
use crate::saved_rules::with_blank_picks_of;
use crate::workshop::Workshop;
use game::Game;
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct ApplyRequest {
    drafts: TextsByName,
    /// Whether to give up the moves from the first that the new rules refuse.
    #[serde(default)]
    cut: bool,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct TakeOffRequest {
    drafts: TextsByName,
    /// The house rule's file.
    name: String,
    #[serde(default)]
    cut: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Applied {
    message: String,
    /// Whether a move does not fit, so that nothing was changed.
    is_stuck: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TakenOff {
    /// The rules that are left.
    choice: Option<ChosenRules>,
    /// At a table, how its game fares under them.
    applied: Option<Applied>,
}

pub fn apply(workshop: &Workshop, ApplyRequest { drafts, cut }: ApplyRequest) -> Reply<Applied> {
    let (game, project) = workshop.edited(&drafts)?;
    replay(workshop, game, project, cut)
}

/// The file and its draft stay as they are.
pub fn take_off(workshop: &Workshop, TakeOffRequest { mut drafts, name, cut }: TakeOffRequest) -> Reply<TakenOff> {
    if !workshop.project.is_house_rule(&name) {
        return Err(Denial::input(format!("{name} is not a house rule of this game.")));
    }
    let mut project = workshop.project.clone();
    project.take_off(&workshop.recipe, &name);
    drafts.remove(&name);
    if workshop.visitor.is_none() {
        return Ok(TakenOff { choice: project.choice, applied: None });
    }
    let (game, project) = project.reload(workshop.folder, &workshop.recipe, &drafts)?;
    if game.recipe().files.iter().any(|file| file.name == name) {
        return Err(Denial::input(format!("{name} cannot be taken off, as another rule needs it.")));
    }
    Ok(TakenOff { choice: project.choice.clone(), applied: Some(replay(workshop, game, project, cut)?) })
}

/// Replays the table's game under other rules, or says at which move that fails.
fn replay(workshop: &Workshop, game: Game, project: Project, cut: bool) -> Reply<Applied> {
    let game = with_blank_picks_of(&workshop.recipe, game);
    let mut table = workshop.at_a_table()?.table();
    let keeps_secrets = !table.is_open_to(&table.host);
    if keeps_secrets && table.has_guests() {
        return Err(Denial::forbidden(
            "A change of rules could lay a guest's secrets bare. Apply it once this game is over.",
        ));
    } else if game.info().players.len() != table.seats.len() {
        return Err(Denial::input("These rules have another number of players. Save them, and start a new game."));
    }
    let (replayed, obstacle) =
        table.played.replayed_as_far_as_possible(game.clone()).map_err(|fault| Denial::fault(&game, fault))?;
    // Only a deal is lost where nobody has moved.
    let is_unplayed = table.played.moments().iter().all(|moment| moment.prompt.is_none());
    let message = match &obstacle {
        Some(_) if is_unplayed => "The game is set up afresh under the new rules.".to_owned(),
        None => "The game goes on under the new rules.".to_owned(),
        Some(_) if cut => "The game goes on under the new rules, from the last move that they allow.".to_owned(),
        Some((number, _)) if keeps_secrets => {
            format!("The game cannot be replayed under these rules: move {number} does not fit.")
        }
        Some((_, fault)) => format!("The game cannot be replayed under these rules: {fault}."),
    };
    let is_stuck = obstacle.is_some() && !cut && !is_unplayed;
    if !is_stuck {
        table.change_rules(replayed, project)?;
    }
    Ok(Applied { message, is_stuck })
}
