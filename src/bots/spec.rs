//! A bot's name, as people type it.

use model::source::suggest;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;
use std::time::Duration;

/// Which bot, and how hard it thinks about each decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum BotSpec {
    /// Any legal decision, each as likely as the next.
    Random,
    /// A tree search of this many playouts, on one thread. A seed fixes its play.
    Iterations(u32),
    /// A tree search for this long, on several threads.
    Time(Duration),
    /// Learns the game first, and then does about the work of this many playouts. A seed fixes its play.
    Think(u32),
    /// Learns the game first, and then searches for this long.
    ThinkFor(Duration),
    /// One that answers at once, even in a game that it has not learnt yet.
    Level(Level),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Easy,
    Medium,
    Hard,
}

const NAMES: [(&str, BotSpec); 4] =
    [("random", BotSpec::Random), ("easy", BotSpec::EASY), ("medium", BotSpec::MEDIUM), ("hard", BotSpec::HARD)];
const LONGEST_THOUGHT: Duration = Duration::from_secs(24 * 60 * 60);

impl BotSpec {
    pub const EASY: Self = Self::Level(Level::Easy);
    pub const MEDIUM: Self = Self::Level(Level::Medium);
    pub const HARD: Self = Self::Level(Level::Hard);

    /// Its everyday name, such as `easy`, if it has one.
    fn level(self) -> Option<&'static str> {
        NAMES.iter().find(|(_, named)| *named == self).map(|(name, _)| *name)
    }

    /// Whether it thinks by the clock, so that no seed fixes its play.
    #[doc(hidden)]
    pub fn is_timed(self) -> bool {
        matches!(self, Self::Time(_) | Self::ThinkFor(_) | Self::HARD)
    }
}

impl FromStr for BotSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim().to_lowercase();
        if let Some(&(_, level)) = NAMES.iter().find(|(level, _)| *level == name) {
            return Ok(level);
        }
        let shown = text.escape_debug();
        let (family, effort) = name.split_once(':').unwrap_or((&name, ""));
        let spec = match family {
            "mcts" => parse_effort(effort, Self::Iterations, Self::Time),
            "think" => parse_effort(effort, Self::Think, Self::ThinkFor),
            "run" => return Err("only --players, in `play` and `simulate`, can put a program in a seat".into()),
            _ => {
                let hint = suggest(&name, NAMES.map(|(level, _)| level))
                    .map_or(String::new(), |close| format!(" (did you mean `{close}`?)"));
                return Err(format!(
                    "`{shown}` is not a bot{hint}; the bots are random, easy, medium, hard, think:1000, think:2s, \
                     mcts:1000 and mcts:2s"
                ));
            }
        };
        spec.ok_or_else(|| {
            format!(
                "`{shown}` needs a number of playouts from 1, as in {family}:1000, or a time from 1ms to a day, as in \
                 {family}:2s"
            )
        })
    }
}

fn parse_effort(effort: &str, counted: fn(u32) -> BotSpec, timed: fn(Duration) -> BotSpec) -> Option<BotSpec> {
    if let Ok(count) = effort.parse() {
        return (count > 0).then(|| counted(count));
    }
    let (number, unit_in_ms) = [("ms", 1.0), ("s", 1e3), ("m", 60e3)]
        .into_iter()
        .find_map(|(suffix, unit)| Some((effort.strip_suffix(suffix)?.parse::<f64>().ok()?, unit)))?;
    let time = Duration::from_millis((number * unit_in_ms).round() as u64);
    (!time.is_zero() && time <= LONGEST_THOUGHT).then(|| timed(time))
}

impl fmt::Display for BotSpec {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let written = |time: &Duration| match time.subsec_millis() {
            0 => format!("{}s", time.as_secs()),
            _ => format!("{}ms", time.as_millis()),
        };
        match self {
            Self::Random | Self::Level(_) => write!(out, "{}", self.level().unwrap_or_default()),
            Self::Iterations(playouts) => write!(out, "mcts:{playouts}"),
            Self::Time(time) => write!(out, "mcts:{}", written(time)),
            Self::Think(playouts) => write!(out, "think:{playouts}"),
            Self::ThinkFor(time) => write!(out, "think:{}", written(time)),
        }
    }
}

impl TryFrom<String> for BotSpec {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<BotSpec> for String {
    fn from(spec: BotSpec) -> String {
        spec.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::BotSpec;

    #[test]
    fn a_name_reads_back_as_itself() {
        for (typed, exact) in [
            ("Random", "random"),
            ("easy", "easy"),
            ("Think:20", "think:20"),
            ("mcts:0.5s", "mcts:500ms"),
            ("mcts:1m", "mcts:60s"),
        ] {
            let spec: BotSpec = typed.parse().unwrap();
            assert_eq!(spec.to_string(), exact);
            assert_eq!(exact.parse(), Ok(spec));
        }
    }

    #[test]
    fn a_senseless_effort_is_refused() {
        for typed in ["mcts", "mcts:", "mcts:0", "mcts:-1s", "mcts:nans", "mcts:infs", "mcts:99999999999", "mcts:1.5"] {
            assert!(typed.parse::<BotSpec>().is_err(), "{typed}");
        }
    }
}
