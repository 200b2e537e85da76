//! The decisions so far of a turn in fog. Only the seat that is asked may learn that the table has changed.

use crate::key::Key;

#[derive(Clone, Default, PartialEq)]
pub struct Unseen {
    decisions: u64,
    game_version_before: u64,
    asked: Option<Key>,
}

impl Unseen {
    pub fn add(&mut self, game_version_before: u64, asked: Option<&Key>) {
        if self.decisions == 0 {
            self.game_version_before = game_version_before;
        }
        self.decisions += 1;
        self.asked = asked.cloned();
    }

    pub fn version_for(&self, key: &Key, version: u64) -> u64 {
        if self.is_kept_from(key) { version - self.decisions } else { version }
    }

    pub fn game_version_for(&self, key: &Key, game_version: u64) -> u64 {
        if self.is_kept_from(key) { self.game_version_before } else { game_version }
    }

    fn is_kept_from(&self, key: &Key) -> bool {
        self.decisions > 0 && self.asked.as_ref() != Some(key)
    }
}
