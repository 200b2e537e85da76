//! What a search has found about the positions that it has met.

const FEWEST_ENTRIES: usize = 1 << 6;
const MOST_ENTRIES: usize = 1 << 19;

/// It grows with the search, since clearing a large one would take longer than a short search has.
pub struct TranspositionTable(Vec<Transposition>);

#[derive(Clone, Copy, Default)]
pub struct Transposition {
    pub digest: u64,
    /// The value is between these two.
    pub low: f32,
    pub high: f32,
    pub depth: i32,
    pub best: u32,
}

impl Default for TranspositionTable {
    fn default() -> Self {
        Self(vec![Transposition::default(); FEWEST_ENTRIES])
    }
}

impl TranspositionTable {
    /// An entry's place in the larger table is the same in one half or the other, so both start as the old one.
    pub fn make_room(&mut self, entries: u64) {
        while (self.0.len() as u64) < entries && self.0.len() < MOST_ENTRIES {
            self.0.extend_from_within(..);
        }
    }

    pub fn get(&self, digest: u64) -> Option<Transposition> {
        Some(self.0[digest as usize & (self.0.len() - 1)]).filter(|entry| entry.digest == digest)
    }

    pub fn put(&mut self, entry: Transposition) {
        let place = entry.digest as usize & (self.0.len() - 1);
        self.0[place] = entry;
    }
}
