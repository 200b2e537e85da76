//! The results file that a run adds to. No other run can open it meanwhile.
//!
//! Everything goes through one handle, since Windows lets no second one touch a locked file.

use super::Failure;
use crate::hosts::system::disk;
use game::load::FileError;
use lab::{Experiment, GameRecord, LabError, PlayedGames, ResultsReader, Shard, header_line, record_line};
use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

pub struct ResultsFile {
    path: PathBuf,
    file: File,
}

impl ResultsFile {
    /// Starts a file. Given `resume`, it goes on with one that exists, and hands over the games that are in it.
    pub fn open(
        path: &Path,
        experiment: &Experiment,
        shard: Shard,
        resume: bool,
        keep: &mut dyn FnMut(GameRecord),
    ) -> Result<(Self, PlayedGames), Failure> {
        let failed = |error| FileError::new("write", path, error);
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path).map_err(failed)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Failure::input(format!("another run is writing to {}", path.display())));
        }
        let mut results = Self { path: path.into(), file };
        if results.begin(&header_line(experiment.plan(), shard)).map_err(failed)? {
            return Ok((results, PlayedGames::default()));
        }
        let name = path.display();
        if !resume {
            let advice = "add --resume to go on with it, or name another file";
            return Err(Failure::input(format!("{name} already exists; {advice}")));
        }
        results.file.rewind().map_err(failed)?;
        let mut reader = ResultsReader::new(path, Box::new(&results.file))?;
        reader.check_can_go_on(experiment.plan(), shard)?;
        let played = reader.read(experiment, keep)?;
        let whole_bytes = reader.whole_bytes();
        drop(reader);
        results.end_at(whole_bytes).map_err(failed)?;
        Ok((results, played))
    }

    pub fn add(&mut self, record: &GameRecord) -> Result<(), LabError> {
        Ok(self.file.write_all(&record_line(record)).map_err(|error| FileError::new("write", &self.path, error))?)
    }

    /// Makes a finished run outlast a power cut.
    pub fn close(self) -> Result<(), FileError> {
        disk::sync_folder_of(&self.path);
        let is_ordinary = self.file.metadata().is_ok_and(|found| found.is_file());
        let synced = if is_ordinary { self.file.sync_all() } else { Ok(()) };
        synced.map_err(|error| FileError::new("write", &self.path, error))
    }

    /// Writes the header, if the file is empty or holds the start of it, as a run that was killed as it began leaves it.
    fn begin(&mut self, header: &[u8]) -> io::Result<bool> {
        let size = self.file.metadata()?.len();
        if size >= header.len() as u64 {
            return Ok(false);
        }
        let mut found = vec![0; size as usize];
        self.file.read_exact(&mut found)?;
        let Some(rest) = header.strip_prefix(&found[..]) else { return Ok(false) };
        self.file.write_all(rest).map(|()| true)
    }

    /// Drops a last line that was cut short, and ends one that lacks only its newline.
    fn end_at(&mut self, size: u64) -> io::Result<()> {
        self.file.set_len(size)?;
        let mut last = [0];
        self.file.seek(SeekFrom::End(-1))?;
        self.file.read_exact(&mut last)?;
        if last == *b"\n" { Ok(()) } else { self.file.write_all(b"\n") }
    }
}
