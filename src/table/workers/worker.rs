//! What a worker does with its messages.

use super::brief::{Brief, message};
use super::pairs::PairsErrand;
use super::thinkers::Opinion;
use crate::denial::{Denial, Reply};
use bots::{Bot, LessonLength};
use game::Game;
use lab::Experiment;
use model::platform::{Deadline, Platform};
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;

/// The other end of [`Workers::send`](crate::Workers::send).
#[derive(Default)]
pub struct Worker(Option<Work>);

enum Work {
    Study(Box<Experiment>),
    Pairs(Game, String),
    Bots(Game, BTreeMap<u16, Bot>),
}

impl Worker {
    pub fn reply_to(&mut self, text: &str, platform: &dyn Platform) -> Reply<String> {
        Ok(match &mut self.0 {
            None => {
                self.0 = Some(Work::begin(read(text)?, platform)?);
                String::new()
            }
            Some(Work::Study(experiment)) => message(&experiment.complete(read(text)?, platform)),
            Some(Work::Pairs(game, file)) => message(&read::<PairsErrand>(text)?.run(game, file, platform)),
            Some(Work::Bots(game, bots)) => message(&Opinion::on(&read(text)?, game, bots, platform)),
        })
    }
}

impl Work {
    fn begin(brief: Brief, platform: &dyn Platform) -> Reply<Self> {
        Ok(match brief {
            Brief::Study(plan) => Self::Study(Box::new(Experiment::shared(*plan).map_err(Denial::input)?)),
            Brief::Pairs { rules, file } => Self::Pairs(Game::compile(rules)?, file),
            Brief::Bots { rules, learns } => {
                let game = Game::compile(rules)?;
                if learns {
                    // Every lesson begins with this one. A rule that fails in it is reported when the bot is asked.
                    let _ = bots::lesson(&game, LessonLength::Brief, platform, Deadline::never(platform));
                }
                Self::Bots(game, BTreeMap::new())
            }
        })
    }
}

fn read<Content: DeserializeOwned>(text: &str) -> Reply<Content> {
    serde_json::from_str(text).map_err(Denial::unreadable)
}
