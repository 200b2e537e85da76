//! The secrets in links.

use super::platform::TablePlatform;
use serde::{Deserialize, Serialize};
use std::{fmt, io};

/// 128 random bits, in hexadecimal.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(try_from = "String")]
pub struct Key(String);

impl TryFrom<String> for Key {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_key = text.len() == 32 && text.bytes().all(|digit| digit.is_ascii_hexdigit());
        if is_key { Ok(Self(text)) } else { Err("a key has 32 hexadecimal digits") }
    }
}

impl Key {
    pub fn new(platform: &dyn TablePlatform) -> io::Result<Self> {
        Ok(Self(format!("{:016x}{:016x}", platform.random()?, platform.random()?)))
    }

    /// Takes as long wherever the texts differ, so that timing tells nothing.
    pub fn is(&self, text: &str) -> bool {
        let difference =
            self.0.bytes().zip(text.bytes()).fold(0, |difference, (ours, theirs)| difference | (ours ^ theirs));
        self.0.len() == text.len() && difference == 0
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.is(&other.0)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}
