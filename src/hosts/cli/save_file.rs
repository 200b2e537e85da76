//! The file that a game is kept in. Nothing that was there before is lost.

use super::overwrite::FileKind;
use super::{Failure, output};
use crate::hosts::system::disk::DISK;
use model::source::printable;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// The next write is due after this many times as long as the last one took.
const REST: u32 = 5;

pub struct SaveFile {
    pub path: PathBuf,
    /// Whether the last write failed.
    pub is_behind: bool,
    /// What this program last wrote there.
    written: Option<String>,
    due: Instant,
}

impl SaveFile {
    /// Takes a path for a new game. An earlier save there is moved aside, and any other file is left alone.
    pub fn claim(path: PathBuf) -> Result<Self, Failure> {
        if let Some(earlier) = FileKind::Save.earlier_at(&path)? {
            let aside = path.with_added_extension("old");
            FileKind::Save.earlier_at(&aside)?;
            DISK.write_text(&aside, &earlier)?;
            output::note(printable(&format!("The game that was in {} is now in {}.", path.display(), aside.display())));
        }
        Ok(Self::resumed(path))
    }

    /// The file that the game came from.
    pub fn resumed(path: PathBuf) -> Self {
        Self { path, is_behind: false, written: None, due: Instant::now() }
    }

    pub fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    pub fn rest_after(&mut self, work: Duration) {
        self.due = Instant::now() + work * REST;
    }

    pub fn write(&mut self, text: &str) -> Result<(), Failure> {
        let is_changed = |written: &String| {
            self.path.is_file() && std::fs::read(&self.path).is_ok_and(|found| found != written.as_bytes())
        };
        let result = match &self.written {
            Some(written) if written == text && self.path.exists() => Ok(()),
            Some(written) if is_changed(written) => Err(Failure::input(format!(
                "{} has been changed by another program, so it is left alone",
                self.path.display()
            ))),
            _ => DISK.write_text(&self.path, text).map_err(Failure::from),
        };
        self.is_behind = result.is_err();
        result.inspect(|()| self.written = Some(text.to_owned()))
    }
}

pub fn is_same_file(one: &Path, other: &Path) -> bool {
    one == other || DISK.real_path(one).is_some_and(|one| DISK.real_path(other) == Some(one))
}
