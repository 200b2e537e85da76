//! A table in the form in which it outlasts its server.

use super::changes::RuleChange;
use super::clock::RunningClocks;
use super::{Occupant, Proposal, Table};
use crate::key::Key;
use crate::platform::TablePlatform;
use crate::project::Project;
use game::record::{Clocks, Save, Seating};
use model::Seat;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Serialize, Deserialize)]
pub struct KeptTable {
    /// The text of a save, with the table's own seed. It names the bots.
    save: String,
    undone_to: usize,
    project: Project,
    pub host: Key,
    /// Each seat's key; `None` for a bot's.
    keys: Vec<Option<Key>>,
    /// By seat, the key of the person for whom a bot stands in.
    #[serde(default)]
    absent: Vec<Option<Key>>,
    joined: Vec<Key>,
    clocks: Option<Clocks>,
    proposal: Option<Proposal>,
    version: u64,
    game_version: u64,
    #[serde(default)]
    game_began: u64,
    #[serde(default)]
    changes: Vec<RuleChange>,
    last_played: Option<u64>,
}

impl Table {
    /// Who sits where, as a save tells it.
    pub fn seating(&self) -> Seating {
        let player = |occupant: &Occupant| occupant.bot().map_or("human".into(), |bot| bot.to_string());
        let clocks = (0..self.seats.len()).filter_map(|seat| self.time_left(Seat(seat as u16)));
        Seating { players: self.seats.iter().map(player).collect(), clocks: clocks.collect() }
    }

    pub fn to_keep(&self) -> KeptTable {
        KeptTable {
            save: self.played.save_text(&self.seating()),
            undone_to: self.played.undone_to,
            project: self.project.clone(),
            host: self.host.clone(),
            keys: self.seats.iter().map(|seat| seat.key().cloned()).collect(),
            absent: self.seats.iter().map(|seat| seat.absent().cloned()).collect(),
            joined: self.joined.clone(),
            clocks: self.clock.as_ref().map(|clock| clock.as_of(self.platform.now())),
            proposal: self.proposal.clone(),
            version: self.version,
            game_version: self.game_version,
            game_began: self.game_began,
            changes: self.changes.clone(),
            last_played: self.last_played,
        }
    }

    /// Nobody has come back yet, so no clock runs.
    pub fn restored(platform: Arc<dyn TablePlatform>, kept: KeptTable) -> Result<Self, String> {
        let Save { mut played, seating } = Save::read("its save", &kept.save)?;
        played.undone_to = kept.undone_to.min(played.decisions_made() + 1);
        let count = played.game().info().players.len();
        if kept.keys.len() != count
            || seating.players.len() != count
            || kept.clocks.as_ref().is_some_and(|clocks| !clocks.are_for(count))
        {
            return Err(format!("its keys and clocks do not fit {count} seats"));
        }
        let occupant = |seat: usize| match (kept.keys[seat].clone(), kept.absent.get(seat).cloned().flatten()) {
            (Some(key), _) => Ok(Occupant::Person(key)),
            (None, Some(person)) => seating.players[seat].parse().map(|bot| Occupant::StandIn { bot, person }),
            (None, None) => seating.players[seat].parse().map(Occupant::Bot),
        };
        let seats = (0..count).map(occupant).collect::<Result<_, _>>()?;
        Ok(Self {
            joined: kept.joined,
            arrived: Vec::new(),
            clock: kept.clocks.map(RunningClocks::stopped),
            proposal: kept.proposal,
            version: kept.version,
            game_version: kept.game_version,
            game_began: kept.game_began,
            changes: kept.changes,
            last_played: kept.last_played,
            ..Self::new(platform, played, kept.project, kept.host, seats, Vec::new())
        })
    }
}
