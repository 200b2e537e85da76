//! Results files, in JSON Lines: the plan on the first line, then a line for each game as it ends.
//!
//! Lines are only ever added, so a kill or a full disk can do no more than cut the last one short.

use super::LabError;
use super::experiment::Experiment;
use super::game_record::GameRecord;
use super::plan::{Plan, Shard};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::{File, TryLockError};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

const FORMAT: &str = "houserules results";
const VERSION: u64 = 1;
/// Above the largest rules, so that a file with no newline cannot fill the memory.
const LONGEST_LINE: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
    format: String,
    version: u64,
    shard: Shard,
    plan: Plan,
}

/// A results file that is being read.
pub struct Reader {
    pub plan: Plan,
    pub shard: Shard,
    lines: Lines,
}

/// A results file that is being added to. No other run can open it meanwhile.
pub struct Writer {
    path: PathBuf,
    file: File,
}

/// Which of a shard's games have been played, as runs of places, so that it stays small.
#[derive(Default)]
pub struct Played {
    /// From the first place of each run to the place after its last.
    runs: BTreeMap<u64, u64>,
}

struct Lines {
    path: PathBuf,
    file: BufReader<File>,
    number: u64,
    /// The size of the whole lines that have been read.
    bytes: u64,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self, LabError> {
        let file = BufReader::new(File::open(path).map_err(|error| cannot("read", path, error))?);
        let mut lines = Lines { path: path.into(), file, number: 0, bytes: 0 };
        let first = lines.next()?.and_then(|line| serde_json::from_slice::<serde_json::Value>(&line).ok());
        let Some(first) = first.filter(|first| first["format"] == FORMAT) else {
            return Err(lines.error("this is not a results file; `simulate --results FILE` writes one"));
        };
        if let Some(version) = first["version"].as_u64().filter(|&version| version > VERSION) {
            return Err(lines.error(format!(
                "these results are in format {version}, from a newer version of Houserules; this one reads format {VERSION}"
            )));
        }
        let Header { plan, shard, .. } = serde_json::from_value(first).map_err(|error| lines.damaged(error))?;
        Ok(Self { plan, shard, lines })
    }

    /// Refuses a file from a run with another plan, which `whose` names.
    pub fn check_plan(&self, plan: &Plan, whose: impl Display) -> Result<(), LabError> {
        self.plan.difference(plan).map_or(Ok(()), |how| {
            Err(LabError::Input(format!("{} comes from a run with {how} than {whose}", self.lines.path.display())))
        })
    }

    /// Hands over each game, and says which there were. `seats` names the seats that can win.
    pub fn read(&mut self, seats: &[String], mut keep: impl FnMut(GameRecord)) -> Result<Played, LabError> {
        let mut played = Played::default();
        while let Some(line) = self.lines.next()? {
            let record: GameRecord = serde_json::from_slice(&line).map_err(|error| self.lines.damaged(error))?;
            let Some(place) = self.shard.place_of(record.game, &self.plan) else {
                return Err(self
                    .lines
                    .error(format!("game {} is not in shard {} of this run", record.game, self.shard)));
            };
            if record.winner.as_ref().is_some_and(|winner| !record.finished || !seats.contains(winner)) {
                return Err(self.lines.damaged("its winner cannot have won"));
            }
            if !played.insert(place) {
                return Err(self.lines.error(format!("game {} is here twice", record.game)));
            }
            keep(record);
        }
        Ok(played)
    }
}

impl Lines {
    /// The next line that is not blank. A last line that was cut short is not one.
    fn next(&mut self) -> Result<Option<Vec<u8>>, LabError> {
        loop {
            let mut line = Vec::new();
            let read = (&mut self.file).take(LONGEST_LINE).read_until(b'\n', &mut line);
            let size = read.map_err(|error| cannot("read", &self.path, error))? as u64;
            self.number += 1;
            if size == LONGEST_LINE {
                return Err(self.damaged("it is too long"));
            }
            let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
            if !line.ends_with(b"\n") && serde_json::from_slice::<serde::de::IgnoredAny>(text).is_err() {
                return Ok(None);
            }
            self.bytes += size;
            if !text.is_empty() {
                return Ok(Some(text.to_vec()));
            }
        }
    }

    fn error(&self, message: impl Display) -> LabError {
        LabError::Input(format!("{}:{}: {message}", self.path.display(), self.number))
    }

    fn damaged(&self, cause: impl Display) -> LabError {
        let cause = cause.to_string();
        self.error(format!("this line is damaged: {}", cause.split(" at line ").next().unwrap_or(&cause)))
    }
}

impl Writer {
    /// Starts a file. Given `resume`, it goes on with one that exists, and hands over the games that are in it.
    pub fn open(
        path: &Path,
        experiment: &Experiment,
        shard: Shard,
        resume: bool,
        keep: impl FnMut(GameRecord),
    ) -> Result<(Self, Played), LabError> {
        let plan = experiment.plan();
        let failed = |error| cannot("write", path, error);
        let file = File::options().read(true).append(true).create(true).open(path).map_err(failed)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(LabError::Input(format!("another run is writing to {}", path.display())));
        }
        let mut writer = Self { path: path.into(), file };
        let header = line(&Header { format: FORMAT.into(), version: VERSION, shard, plan: plan.clone() });
        let size = writer.file.metadata().map_err(failed)?.len();
        // A run that was killed as it began leaves the start of this same header.
        if size == 0 || (size < header.len() as u64 && header.starts_with(&std::fs::read(path).map_err(failed)?)) {
            writer.write(&header[size as usize..])?;
            return Ok((writer, Played::default()));
        }
        if !resume {
            let path = path.display();
            return Err(LabError::Input(format!(
                "{path} already exists; add --resume to go on with it, or name another file"
            )));
        }
        let mut reader = Reader::open(path)?;
        reader.check_plan(plan, "this one")?;
        if reader.shard != shard {
            return Err(LabError::Input(format!("{} holds shard {}, not {shard}", path.display(), reader.shard)));
        }
        let played = reader.read(experiment.seats(), keep)?;
        writer.end_at(reader.lines.bytes).map_err(failed)?;
        Ok((writer, played))
    }

    pub fn add(&mut self, record: &GameRecord) -> Result<(), LabError> {
        self.write(&line(record))
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), LabError> {
        self.file.write_all(bytes).map_err(|error| cannot("write", &self.path, error))
    }

    /// Drops a last line that was cut short, and ends one that lacks only its newline.
    fn end_at(&mut self, size: u64) -> std::io::Result<()> {
        File::options().write(true).open(&self.path)?.set_len(size)?;
        let mut last = [0];
        self.file.seek(SeekFrom::End(-1))?;
        self.file.read_exact(&mut last)?;
        if last == *b"\n" { Ok(()) } else { self.file.write_all(b"\n") }
    }
}

impl Played {
    pub fn count(&self) -> u64 {
        self.runs.iter().map(|(start, end)| end - start).sum()
    }

    /// The numbers of a shard's games that are still to be played.
    pub fn rest(&self, shard: Shard, plan: &Plan) -> impl Iterator<Item = u64> + Send {
        shard.games(plan).zip(0..).filter(|&(_, place)| !self.contains(place)).map(|(game, _)| game)
    }

    fn contains(&self, place: u64) -> bool {
        self.runs.range(..=place).next_back().is_some_and(|(_, &end)| place < end)
    }

    /// Whether the place was new.
    fn insert(&mut self, place: u64) -> bool {
        if self.contains(place) {
            return false;
        }
        let end = self.runs.remove(&(place + 1)).unwrap_or(place + 1);
        let before = self.runs.range(..place).next_back().filter(|&(_, &end)| end == place);
        self.runs.insert(before.map_or(place, |(&start, _)| start), end);
        true
    }
}

fn line(value: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).expect("plans and records have only text for keys");
    line.push(b'\n');
    line
}

fn cannot(verb: &str, path: &Path, error: std::io::Error) -> LabError {
    LabError::Input(format!("cannot {verb} {}: {error}", path.display()))
}
