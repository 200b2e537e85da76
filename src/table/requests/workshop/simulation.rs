//! A few seconds of bots playing the edited rules.

use crate::denial::{Denial, Reply};
use crate::workers::study;
use crate::workshop::{DraftsRequest, Workshop};
use bots::BotSpec;
use lab::{self, Outcome, Run};
use serde::Serialize;
use std::time::Duration;

const MOST_GAMES: u64 = 400;
const LONGEST_RUN: Duration = Duration::from_secs(6);
/// Weak, so that slow games finish too, but not so blind as to miss a win.
const BOT: BotSpec = BotSpec::Iterations(16);
/// It must learn first, which on a slow computer leaves little time to play. But the other flatters a secret's holder.
const BOT_FOR_SECRETS: BotSpec = BotSpec::Think(4);

/// What `simulate --json` prints.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Simulated(#[cfg_attr(test, ts(type = "Formats.Simulation"))] Outcome);

pub async fn simulate(workshop: &Workshop<'_>, DraftsRequest { drafts }: DraftsRequest) -> Reply<Simulated> {
    let _job = workshop.lobby.long_job()?;
    let (game, _) = workshop.edited(&drafts)?;
    let run = Run::new(&*workshop.lobby.platform, None).for_at_most(LONGEST_RUN);
    let bots = vec![if game.info().has_secrets { BOT_FOR_SECRETS } else { BOT }; game.info().players.len()];
    // The table's seed must stay unknown, and the report tells its own.
    let plan = lab::simulation(run, &game, &bots, MOST_GAMES, 0).map_err(Denial::input)?;
    Ok(Simulated(study(&*workshop.lobby.platform, plan, run).await?.1))
}
