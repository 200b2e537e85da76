//! Results files, in JSON Lines: the plan on the first line, then a line for each game as it ends.
//!
//! Lines are only ever added, so a kill or a full disk can do no more than cut the last one short.

use super::LabError;
use super::experiment::Experiment;
use super::game_record::GameRecord;
use super::plan::Plan;
use super::shard::{PlayedGames, Shard};
use bots::BotSpec;
use bots::guest::Entrant;
use game::Game;
use game::load::{LineError, Lines};
use language::edition::UNNAMED_ENGINE;
use serde::{Deserialize, Serialize};
use std::fmt::Display;
use std::io::Read;
use std::path::{Path, PathBuf};

const FORMAT: &str = "houserules results";
const VERSION: u64 = 3;
/// Goes up with any change that makes a plan play other games, so that such runs are never mixed.
const BOTS: u32 = 4;
/// The value that it had when the odds of `random` last changed, or those of `mcts` in a game with no secrets.
const PLAIN_BOTS: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RunHeader {
    format: String,
    version: u64,
    #[serde(default = "WrittenBy::unnamed")]
    engine: WrittenBy,
    shard: Shard,
    plan: Plan,
}

/// The program that began a file.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenBy {
    release: String,
    bots: u32,
}

impl WrittenBy {
    fn plays_like(&self, other: &Self, plan: &Plan) -> bool {
        let keeps_secrets =
            || plan.sides().any(|rules| Game::compile(rules.clone()).is_ok_and(|it| it.info().has_secrets));
        let has_changed = |player: &Entrant| match player {
            Entrant::Bot(BotSpec::Random) | Entrant::Program(_) => false,
            Entrant::Bot(BotSpec::Iterations(_) | BotSpec::Time(_)) => keeps_secrets(),
            Entrant::Bot(_) => true,
        };
        let are_known = [self, other].iter().all(|engine| (PLAIN_BOTS..=BOTS).contains(&engine.bots));
        self.bots == other.bots || (are_known && !plan.players.iter().any(has_changed))
    }

    fn this() -> Self {
        Self { release: env!("CARGO_PKG_VERSION").into(), bots: BOTS }
    }

    fn unnamed() -> Self {
        let (release, bots) = UNNAMED_ENGINE;
        Self { release: release.into(), bots }
    }
}

/// A results file that is being read.
pub struct ResultsReader<'a> {
    pub plan: Plan,
    pub shard: Shard,
    engine: WrittenBy,
    lines: JsonLines<'a>,
}

struct JsonLines<'a> {
    path: PathBuf,
    lines: Lines<'a>,
    /// The size of the whole lines that have been read.
    whole_bytes: u64,
}

impl<'a> ResultsReader<'a> {
    /// Reads the header. `path` is for messages.
    pub fn new(path: &Path, file: Box<dyn Read + 'a>) -> Result<Self, LabError> {
        let mut lines = JsonLines { path: path.into(), lines: Lines::new(file), whole_bytes: 0 };
        let text = lines.next()?.unwrap_or_default();
        let first: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
        if first["format"] != FORMAT {
            return Err(lines.error("this is not a results file; `simulate --results FILE` writes one"));
        }
        if let Some(version) = first["version"].as_u64().filter(|&version| version > VERSION) {
            return Err(lines.error(format!(
                "these results are in format {version}, from a newer version of Houserules; this one reads format {VERSION}"
            )));
        }
        let RunHeader { plan, shard, engine, .. } =
            serde_json::from_str(&text).map_err(|error| lines.damaged(error))?;
        if let Some(flaw) = plan.flaw() {
            return Err(lines.error(flaw));
        }
        Ok(Self { plan, shard, engine, lines })
    }

    /// Refuses a file from another run than this one.
    pub fn check_same_run(&self, other: &ResultsReader) -> Result<(), LabError> {
        self.check_run(&other.plan, &other.engine, &other.lines.path.display())
    }

    /// Refuses a file to which this program cannot add a shard's games.
    pub fn check_can_go_on(&self, plan: &Plan, shard: Shard) -> Result<(), LabError> {
        self.check_run(plan, &WrittenBy::this(), &"this one")?;
        let path = self.lines.path.display();
        if self.shard != shard {
            Err(LabError::Input(format!("{path} holds shard {}, not {shard}", self.shard)))
        } else if !self.lines.lines.is_utf8() {
            Err(LabError::Input(format!("{path} is in UTF-16; to go on with it, save it as UTF-8")))
        } else {
            Ok(())
        }
    }

    fn check_run(&self, plan: &Plan, engine: &WrittenBy, whose: &dyn Display) -> Result<(), LabError> {
        let path = self.lines.path.display();
        if let Some(how) = self.plan.difference(plan) {
            Err(LabError::Input(format!("{path} comes from a run with {how} than {whose}")))
        } else if !self.engine.plays_like(engine, plan) {
            Err(LabError::Input(format!(
                "{path} comes from Houserules {}, whose bots play differently from those of {whose} (Houserules {})",
                self.engine.release, engine.release
            )))
        } else {
            Ok(())
        }
    }

    /// Hands over each game, and says which there were.
    pub fn read(&mut self, experiment: &Experiment, keep: &mut dyn FnMut(GameRecord)) -> Result<PlayedGames, LabError> {
        let mut played = PlayedGames::default();
        while let Some(line) = self.lines.next()? {
            let record: GameRecord = serde_json::from_str(&line).map_err(|error| self.lines.damaged(error))?;
            let Some(place) = self.shard.place_of(record.game, &self.plan) else {
                return Err(self
                    .lines
                    .error(format!("game {} is not in shard {} of this run", record.game, self.shard)));
            };
            if let Some(flaw) = record.flaw(&experiment.scoring.seats) {
                return Err(self.lines.damaged(flaw));
            }
            if !played.insert(place) {
                return Err(self.lines.error(format!("game {} is here twice", record.game)));
            }
            keep(record);
        }
        Ok(played)
    }

    /// The size of what has been read, less a last line that was cut short.
    pub fn whole_bytes(&self) -> u64 {
        self.lines.whole_bytes
    }
}

impl JsonLines<'_> {
    /// The next line that is not blank. A last line that was cut short is not one.
    fn next(&mut self) -> Result<Option<String>, LabError> {
        let is_json = |line: &str| serde_json::from_str::<serde_json::Value>(line).is_ok();
        loop {
            let line = match self.lines.next() {
                Ok(Some(line)) if !self.lines.was_cut_short() || is_json(&line) => line,
                Ok(_) => return Ok(None),
                Err(LineError::Encoding(_)) if self.lines.was_cut_short() => return Ok(None),
                Err(error) => return Err(LabError::Input(format!("cannot read {}: {error}", self.path.display()))),
            };
            self.whole_bytes = self.lines.bytes_read;
            if !line.trim().is_empty() {
                return Ok(Some(line));
            }
        }
    }

    fn error(&self, message: impl Display) -> LabError {
        LabError::Input(format!("{}:{}: {message}", self.path.display(), self.lines.number))
    }

    fn damaged(&self, cause: impl Display) -> LabError {
        let cause = cause.to_string();
        self.error(format!("this line is damaged: {}", cause.split(" at line ").next().unwrap_or(&cause)))
    }
}

pub fn header_line(plan: &Plan, shard: Shard) -> Vec<u8> {
    line(&RunHeader { format: FORMAT.into(), version: VERSION, engine: WrittenBy::this(), shard, plan: plan.clone() })
}

pub fn record_line(record: &GameRecord) -> Vec<u8> {
    line(record)
}

fn line(value: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).expect("plans and records have only text for keys");
    line.push(b'\n');
    line
}
