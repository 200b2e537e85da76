//! Positions and saves in files.

use super::Failure;
use super::lines::Lines;
use crate::record::Save;
use crate::{Game, Position, load};
use std::path::Path;

/// Reads a file that holds one position, and checks it against a game. `-` is standard input.
pub fn position(game: &Game, path: &Path) -> Result<Position, Failure> {
    let (name, text) = if path == Path::new("-") {
        let (mut lines, mut text) = (Lines::open(path)?, String::new());
        while let Some(line) = lines.next()?.filter(|_| text.len() < LONGEST_POSITION) {
            text += &(line + "\n");
        }
        (lines.name, text)
    } else {
        (path.display().to_string(), load::read_text(path)?)
    };
    parse_position(game, &name, 1, &text)
}

const LONGEST_POSITION: usize = 16 << 20;

/// Reads a position whose text starts on some line of a file.
pub fn parse_position(game: &Game, file: &str, line: usize, text: &str) -> Result<Position, Failure> {
    let position = serde_json::from_str(text).map_err(|error| {
        let (message, line) = (error.to_string(), line + error.line().saturating_sub(1));
        let cause = match message.rsplit_once(" at line ") {
            _ if text.trim().is_empty() => "there is nothing in it",
            _ if error.is_eof() => "it is cut short",
            _ if error.is_syntax() && text.contains(['“', '”']) => {
                "it has curly quotes, and JSON needs straight ones"
            }
            Some((cause, _)) => cause,
            None => &message,
        };
        Failure::input(format!("{file}:{line}:{}: this is not a position: {cause}", error.column().max(1)))
    })?;
    match game.start_from(&position) {
        Err(fault) if fault.span.is_none() => Err(Failure::input(format!("{file}:{line}: {fault}"))),
        _ => Ok(position),
    }
}

/// Reads a save, and checks it move by move.
pub fn save(path: &Path) -> Result<Save, Failure> {
    Save::read(&path.display().to_string(), &load::read_text(path)?).map_err(Failure::Input)
}
