//! Joins the results of a run's shards.

use super::LabError;
use super::experiment::Experiment;
use super::game_record::GameRecord;
use super::results::ResultsReader;
use super::shard::Shard;
use game::load::{FileError, FileSource};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The most gaps to name one by one.
const MOST_NAMED: usize = 20;

/// Results files that come from one run, and do not overlap.
pub struct Shards<'a> {
    pub experiment: Experiment,
    files: &'a dyn FileSource,
    count: u32,
    paths: BTreeMap<u32, &'a Path>,
}

impl<'a> Shards<'a> {
    pub fn open(files: &'a dyn FileSource, paths: &'a [PathBuf]) -> Result<Self, LabError> {
        let first_path = paths.first().ok_or_else(|| LabError::Plan("there are no results to merge".into()))?;
        let first = open(files, first_path)?;
        let mut by_number = BTreeMap::new();
        for path in paths {
            let reader = open(files, path)?;
            reader.check_same_run(&first)?;
            let (shard, here) = (reader.shard, path.display());
            if shard.count != first.shard.count {
                return Err(LabError::Input(format!(
                    "{here} is shard {shard} and {} is shard {}; runs that were split differently may overlap",
                    first_path.display(),
                    first.shard
                )));
            }
            if let Some(twin) = by_number.insert(shard.number, path.as_path()) {
                return Err(LabError::Input(format!("{} and {here} overlap: both are shard {shard}", twin.display())));
            }
        }
        let experiment = Experiment::new(first.plan).map_err(|error| match error {
            LabError::Plan(message) => LabError::Input(format!("{}:1: {message}", first_path.display())),
            other => other,
        })?;
        Ok(Self { experiment, files, count: first.shard.count, paths: by_number })
    }

    /// Hands over every game, and returns a line for each part of the run that is missing.
    pub fn read(&self, keep: &mut dyn FnMut(GameRecord)) -> Result<Vec<String>, LabError> {
        let mut gaps = Vec::new();
        let absent = self.count as usize - self.paths.len();
        if absent > 0 {
            let numbers = (1..=self.count).filter(|number| !self.paths.contains_key(number)).take(MOST_NAMED);
            let names: Vec<_> = numbers.map(|number| Shard { number, count: self.count }.to_string()).collect();
            let more = if absent > MOST_NAMED { format!(" and {} more", absent - MOST_NAMED) } else { String::new() };
            gaps.push(format!("missing {}: {}{more}", if absent == 1 { "shard" } else { "shards" }, names.join(", ")));
        }
        for path in self.paths.values() {
            let mut reader = open(self.files, path)?;
            let (shard, played) = (reader.shard, reader.read(&self.experiment, keep)?.count());
            let plan = self.experiment.plan();
            let size = if plan.inquiry.is_some() { 0 } else { shard.size(plan) };
            if played < size {
                gaps.push(format!(
                    "shard {shard} in {} has {played} of its {size} games; --resume finishes it",
                    path.display()
                ));
            }
        }
        Ok(gaps)
    }
}

fn open<'a>(files: &'a dyn FileSource, path: &Path) -> Result<ResultsReader<'a>, LabError> {
    ResultsReader::new(path, files.open(path).map_err(|error| FileError::new("read", path, error))?)
}
