//! A file or a pipe that is read a line at a time.

use super::Failure;
use crate::hosts::system::disk::DISK;
use game::load::FileError;
use game::load::Lines;
use std::io;
use std::path::Path;

pub struct Input {
    /// For messages.
    pub name: String,
    pub lines: Lines<'static>,
}

impl Input {
    /// `-` is standard input.
    pub fn open(path: &Path) -> Result<Self, Failure> {
        if path == Path::new("-") {
            return Ok(Self { name: "standard input".to_owned(), lines: Lines::new(Box::new(io::stdin())) });
        }
        let file = DISK.open(path).map_err(|error| FileError::new("read", path, error))?;
        Ok(Self { name: path.display().to_string(), lines: Lines::new(file) })
    }

    /// `None` at the end of input.
    pub fn next(&mut self) -> Result<Option<String>, Failure> {
        self.lines.next().map_err(|problem| Failure::input(format!("cannot read {}: {problem}", self.name)))
    }

    /// Skips blank lines.
    pub fn next_with_text(&mut self) -> Result<Option<String>, Failure> {
        loop {
            match self.next()? {
                Some(line) if line.trim().is_empty() => {}
                other => return Ok(other),
            }
        }
    }
}
