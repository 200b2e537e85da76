//! A few seconds of bots playing the edited rules.

use super::workbench::Workbench;
use crate::denial::{Denial, Reply};
use crate::project::Drafts;
use bots::{BotSpec, Limits};
use lab::{self, Report};
use serde::Deserialize;
use std::time::Duration;

const MOST_GAMES: u64 = 400;
const LONGEST_RUN: Duration = Duration::from_secs(6);
/// Weak, so that slow games finish too, but not so blind as to miss a win.
const BOT: BotSpec = BotSpec::Iterations(16);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SimulateRequest {
    drafts: Drafts,
}

/// Answers with what `simulate --json` prints.
pub fn simulate(bench: &Workbench, SimulateRequest { drafts }: SimulateRequest) -> Reply<Report> {
    let _job = bench.lobby.long_job()?;
    let (game, _) = bench.edited(&drafts)?;
    let limits = Limits { at_most: Some(LONGEST_RUN), ..Limits::default() };
    let bots = vec![BOT; game.info().players.len()];
    // The table's seed must stay unknown, and the report tells its own.
    lab::simulate(&*bench.lobby.platform, &game, &bots, MOST_GAMES, 0, &limits).map_err(Denial::input)
}
