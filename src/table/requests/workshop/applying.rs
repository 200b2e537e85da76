//! Putting edited rules into play.

use super::workbench::Workbench;
use crate::denial::{Denial, Reply};
use crate::project::Drafts;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ApplyRequest {
    drafts: Drafts,
    /// Whether to give up the moves from the first that the new rules refuse.
    #[serde(default)]
    cut: bool,
}

/// Replays the game under the edited rules, or says at which move that fails.
pub fn apply(bench: &Workbench, ApplyRequest { drafts, cut }: ApplyRequest) -> Reply<Value> {
    let (game, project) = bench.edited(&drafts)?;
    let mut table = bench.at_a_table()?.table();
    let keeps_secrets = !table.is_open_to(&table.host);
    if keeps_secrets && table.keys().len() > 1 {
        return Err(Denial::forbidden(
            "A change of rules could lay a guest's secrets bare. Apply it once this game is over.",
        ));
    } else if game.info().players.len() != table.seats.len() {
        return Err(Denial::input("These rules have another number of players. Save them, and start a new game."));
    }
    let (replayed, obstacle) =
        table.played.replayed_as_far_as_possible(game.clone()).map_err(|fault| Denial::fault(&game, fault))?;
    let message = match &obstacle {
        None => "The game goes on under the new rules.".to_owned(),
        Some(_) if cut => "The game goes on under the new rules, from the last move that they allow.".to_owned(),
        Some((number, _)) if keeps_secrets => {
            format!("The game cannot be replayed under these rules: move {number} does not fit.")
        }
        Some((_, fault)) => format!("The game cannot be replayed under these rules: {fault}."),
    };
    let is_stuck = obstacle.is_some() && !cut;
    if !is_stuck {
        table.project = project;
        table.replace(replayed);
    }
    Ok(json!({ "message": message, "is_stuck": is_stuck }))
}
