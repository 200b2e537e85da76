//! A few seconds of bots playing the edited rules.

use crate::denial::{Denial, Reply};
use crate::workshop::{DraftsRequest, Workshop};
use bots::{BotSpec, Limits};
use lab::{self, Report};
use serde::Serialize;
use std::time::Duration;

const MOST_GAMES: u64 = 400;
const LONGEST_RUN: Duration = Duration::from_secs(6);
/// Weak, so that slow games finish too, but not so blind as to miss a win.
const BOT: BotSpec = BotSpec::Iterations(16);

/// What `simulate --json` prints.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Simulated(#[cfg_attr(test, ts(type = "Formats.Simulation"))] Report);

pub fn simulate(workshop: &Workshop, DraftsRequest { drafts }: DraftsRequest) -> Reply<Simulated> {
    let _job = workshop.lobby.long_job()?;
    let (game, _) = workshop.edited(&drafts)?;
    let limits = Limits { at_most: Some(LONGEST_RUN), ..Limits::default() };
    let bots = vec![BOT; game.info().players.len()];
    // The table's seed must stay unknown, and the report tells its own.
    lab::simulate(&*workshop.lobby.platform, &game, &bots, MOST_GAMES, 0, &limits).map(Simulated).map_err(Denial::input)
}
