//! Positions and saves in files.

use super::input::Input;
use super::{Failure, output};
use crate::hosts::system::disk;
use game::record::Save;
use game::record::notation::fen;
use game::{Game, Position};
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use std::collections::BTreeSet;
use std::path::Path;

/// Reads a file that holds one position, and checks it against a game. `-` is standard input, and a FEN may
/// stand in place of a file's name.
pub fn position(game: &Game, path: &Path) -> Result<Position, Failure> {
    // A missing file is still reported as one.
    let is_a_path = |word: &str| word.trim_end_matches('.').contains(['.', '\\']) || word.starts_with('/');
    let is_typed = |text: &&str| fen::is_one(text) && !text.split(' ').take(4).any(is_a_path);
    let typed = path.to_str().filter(|_| !path.exists());
    let (name, text) = if let Some(text) = typed.filter(is_typed) {
        return read_fen(game, "--position", text);
    } else if path == Path::new("-") {
        let (mut input, mut text) = (Input::open(path)?, String::new());
        while let Some(line) = input.next()?.filter(|_| text.len() < LONGEST_POSITION) {
            text += &(line + "\n");
        }
        (input.name, text)
    } else {
        (path.display().to_string(), disk::read_text(path)?)
    };
    parse_position(game, &name, 1, &text)
}

const LONGEST_POSITION: usize = 16 << 20;

/// Reads a position whose text starts on some line of a file.
pub fn parse_position(game: &Game, file: &str, line: usize, text: &str) -> Result<Position, Failure> {
    if fen::is_one(text) {
        return read_fen(game, &format!("{file}:{line}"), text);
    }
    let position =
        serde_json::from_str::<DistinctKeys>(text).and_then(|_| serde_json::from_str(text)).map_err(|error| {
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

fn read_fen(game: &Game, place: &str, text: &str) -> Result<Position, Failure> {
    let refuse = |problem: &str| Failure::input(format!("{place}: {problem}"));
    let position = fen::read(game.info(), text);
    let position = position.map_err(|problem| refuse(&format!("this FEN does not fit the game: {problem}")))?;
    if position.turn.is_none() {
        return Err(refuse("this FEN leaves open who is to move: put that player's initial for the `?`"));
    }
    fen::doubts(game, &position).iter().for_each(|doubt| output::warning(&format!("{place}: {doubt}")));
    match game.start_from(&position) {
        Err(fault) if fault.span.is_none() => Err(refuse(&fault.message)),
        _ => Ok(position),
    }
}

/// Reads a save, and checks it move by move.
pub fn save(path: &Path) -> Result<Save, Failure> {
    Save::read_lean(&path.display().to_string(), &disk::read_text(path)?).map_err(Failure::Input)
}

/// Any JSON in which no object has a key twice. A map would keep the last, and so lose a piece without a word.
struct DistinctKeys;

impl<'de> Deserialize<'de> for DistinctKeys {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_any(Self)
    }
}

macro_rules! accept {
    ($($method:ident($($value:ty)?)),*) => {
        $(fn $method<E>(self $(, _: $value)?) -> Result<Self, E> {
            Ok(self)
        })*
    };
}

impl<'de> Visitor<'de> for DistinctKeys {
    type Value = Self;

    accept!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("JSON")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self, A::Error> {
        let mut keys = BTreeSet::new();
        while let Some((key, _)) = entries.next_entry::<String, Self>()? {
            if let Some(key) = keys.replace(key) {
                return Err(de::Error::custom(format!("`{key}` is given twice")));
            }
        }
        Ok(self)
    }
}
