//! Saves: TOML that holds the rules' own text, the seed and every decision.

use super::{Ending, Match, TimeControl, Written};
use crate::{Game, Recipe};
use model::Seat;
use model::source::SourceFile;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::time::Duration;
use toml::Spanned;

/// A save with nothing moved by hand has version 1, which earlier releases read.
const VERSION: u32 = 2;

/// A game with the people and clocks at its table.
pub struct Save {
    pub played: Match,
    pub seating: Seating,
}

/// Who sits where. Either list may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Seating {
    /// For each seat, `human` or a bot.
    pub players: Vec<String>,
    /// Each seat's time left.
    pub clocks: Vec<Duration>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SaveDocument {
    houserules_save: u32,
    game: String,
    /// As text, since TOML's numbers have only 63 bits.
    seed: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    without: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    players: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    milliseconds_left: Vec<u64>,
    milliseconds_each: Option<u64>,
    milliseconds_added: Option<u64>,
    /// As JSON.
    position: Option<String>,
    #[serde(default)]
    opening: usize,
    moves: Vec<Spanned<String>>,
    ending: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    options: BTreeMap<String, String>,
    rules: Vec<SourceFile>,
    end: SaveFooter,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SaveFooter {
    checksum: Option<String>,
}

impl Match {
    /// The text of this game's save. It holds every secret.
    pub fn save_text(&self, seating: &Seating) -> String {
        let Recipe { files, without, options } = self.game().recipe().clone();
        let line = |Written { by, text }| Spanned::new(0..0, format!("{by}: {text}"));
        let control = self.time_control.filter(|_| !seating.clocks.is_empty());
        let mut file = SaveDocument {
            houserules_save: if self.has_moves_by_hand() { VERSION } else { 1 },
            game: self.game().info().name.clone(),
            seed: self.seed().to_string(),
            without,
            players: seating.players.clone(),
            milliseconds_left: seating.clocks.iter().map(|left| left.as_millis() as u64).collect(),
            milliseconds_each: control.map(|control| control.allowance.as_millis() as u64),
            milliseconds_added: control.map(|control| control.increment.as_millis() as u64).filter(|&added| added > 0),
            position: self.start().and_then(|position| serde_json::to_string(position).ok()),
            opening: self.opening,
            moves: self.written().into_iter().map(line).collect(),
            ending: self.ending.map(|ending| self.ending_text(ending)),
            options,
            rules: files,
            end: SaveFooter::default(),
        };
        file.end.checksum = Some(file.checksum());
        toml::to_string_pretty(&file).expect("a save holds only what TOML can")
    }

    fn ending_text(&self, ending: Ending) -> String {
        match ending {
            Ending::Resigned(seat) => format!("{} resigned", self.name_of(seat)),
            Ending::OutOfTime(seat) => format!("{} out of time", self.name_of(seat)),
            Ending::AgreedDraw => "agreed draw".to_owned(),
            Ending::Unfinished => "unfinished".to_owned(),
        }
    }
}

impl Save {
    /// Whether a text sets out to be a save, damaged or not.
    #[doc(hidden)]
    pub fn is_one(text: &str) -> bool {
        version_line(text).is_some()
    }

    /// Reads a save and checks it move by move. `name` is for the error, which is ready to show.
    pub fn read(name: &str, text: &str) -> Result<Self, String> {
        Self::read_as(name, text, false)
    }

    /// The same, into a match that is lean.
    #[doc(hidden)]
    pub fn read_lean(name: &str, text: &str) -> Result<Self, String> {
        Self::read_as(name, text, true)
    }

    fn read_as(name: &str, text: &str, is_lean: bool) -> Result<Self, String> {
        let at =
            |offset: usize| format!("{name}:{}", text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1);
        check_outline(text).map_err(|problem| format!("{name} {problem}"))?;
        let file: SaveDocument = toml::from_str(text).map_err(|error| {
            format!("{}: the save is damaged: {}", at(error.span().map_or(0, |span| span.start)), error.message())
        })?;
        let is_changed = file.end.checksum.as_ref().is_some_and(|checksum| *checksum != file.checksum());
        if is_changed {
            return Err(format!(
                "{name} was changed after it was saved. If you meant to edit it, delete its `checksum` line"
            ));
        }
        let damaged = |problem: String| format!("{name}: the save is damaged: {problem}");
        let seed = file.seed.parse().map_err(|_| damaged(format!("the seed `{}` is not a number", file.seed)))?;
        let start = file.position.map(|json| serde_json::from_str(&json)).transpose();
        let start = start.map_err(|error| damaged(format!("its position cannot be read: {error}")))?;
        let game = Game::compile(Recipe { files: file.rules, without: file.without, options: file.options })
            .map_err(|diagnostics| format!("{name}: the rules in the save do not load\n{diagnostics}"))?;
        let seats = game.info().players.len();
        if ![file.players.len(), file.milliseconds_left.len()].iter().all(|count| [0, seats].contains(count)) {
            return Err(damaged(format!("its players and clocks do not fit {seats} seats")));
        }

        let mut played = Match::unplayed(game, seed, start).map_err(|fault| damaged(fault.message))?;
        played.is_lean = is_lean;
        played.moments.reserve_exact(file.moves.len());
        for line in file.moves {
            let (by, decision) = line.get_ref().split_once(':').unwrap_or(("", line.get_ref()));
            let text = decision.split_whitespace().collect::<Vec<_>>().join(" ");
            let pushed = played.push_written(&Written { by: by.trim().to_owned(), text });
            pushed.map_err(|fault| format!("{}: {fault}", at(line.span().start)))?;
        }
        played.settle_chance().map_err(|fault| damaged(fault.message))?;
        played.opening = file.opening.min(played.decisions_made());
        if let Some(text) = file.ending {
            let losses = (0..seats as u16).map(Seat).flat_map(|seat| [Ending::Resigned(seat), Ending::OutOfTime(seat)]);
            let mut endings = losses.chain([Ending::AgreedDraw, Ending::Unfinished]);
            let ending = endings.find(|&ending| played.ending_text(ending) == text);
            played.end(ending.ok_or_else(|| damaged(format!("`{text}` is not an ending")))?);
        }
        let clocks: Vec<_> = file.milliseconds_left.into_iter().map(Duration::from_millis).collect();
        played.time_control = TimeControl::implied_by(&clocks).map(|implied| TimeControl {
            allowance: file.milliseconds_each.map_or(implied.allowance, Duration::from_millis),
            increment: Duration::from_millis(file.milliseconds_added.unwrap_or(0)),
        });
        Ok(Self { played, seating: Seating { players: file.players, clocks } })
    }
}

/// What follows the key.
fn version_line(text: &str) -> Option<&str> {
    text.lines().find_map(|line| line.trim().strip_prefix("houserules_save"))
}

/// Tells other files, newer saves and truncated ones apart, before TOML reports some detail of them.
fn check_outline(text: &str) -> Result<(), String> {
    let version = version_line(text).ok_or("is not a Houserules save: it has no `houserules_save` line")?;
    match version.trim_start().trim_start_matches('=').split('#').next().map(|number| number.trim().parse::<u64>()) {
        Some(Ok(version)) if version > VERSION.into() => Err(format!(
            "is a save of version {version}, from a newer Houserules. This one reads version {VERSION}: please upgrade"
        )),
        _ if !text.lines().any(|line| line.trim() == "[end]") => Err("is cut short: its `[end]` is missing".into()),
        Some(Ok(1..)) => Ok(()),
        _ => Err("is damaged: its version cannot be read".into()),
    }
}

impl SaveDocument {
    /// Covers what decides the game. It ignores white space, which editors and mail programs change.
    fn checksum(&self) -> String {
        let mut parts = vec![self.seed.as_str()];
        parts.extend(self.without.iter().chain(&self.position).chain(&self.ending).map(String::as_str));
        parts.extend(self.moves.iter().map(|line| line.get_ref().as_str()));
        parts.extend(self.options.iter().flat_map(|(name, value)| [name.as_str(), value]));
        parts.extend(self.rules.iter().map(|file| file.text.as_str()));
        let mut hash = Sha256::new();
        for part in parts {
            part.split_whitespace().for_each(|word| hash.update(word));
            hash.update([0]);
        }
        hash.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
