//! The file that a game is kept in.

use crate::cli::{Failure, output};
use crate::load;
use crate::record::Save;
use crate::source::printable;
use std::path::PathBuf;

pub struct SaveFile {
    pub path: PathBuf,
    /// Whether the last write failed.
    pub is_behind: bool,
}

impl SaveFile {
    /// Takes a path for a new game. An earlier save there is moved aside, and any other file is left alone.
    pub fn claim(path: PathBuf) -> Result<Self, Failure> {
        if std::fs::metadata(&path).is_ok_and(|file| file.is_file() && file.len() > 0) {
            let name = path.display();
            let earlier = load::read_text(&path).ok().filter(|text| Save::is_one(text)).ok_or_else(|| {
                Failure::input(format!("{name} exists and is not a save, so it is left alone; choose another name"))
            })?;
            let aside = format!("{name}.old");
            load::write_atomically(&aside, &earlier)?;
            output::note(printable(&format!("The game that was in {name} is now in {aside}.")));
        }
        Ok(Self::resumed(path))
    }

    /// The file that the game came from.
    pub fn resumed(path: PathBuf) -> Self {
        Self { path, is_behind: false }
    }

    pub fn write(&mut self, text: &str) -> Result<(), Failure> {
        let written = load::write_atomically(&self.path, text);
        self.is_behind = written.is_err();
        Ok(written?)
    }
}
