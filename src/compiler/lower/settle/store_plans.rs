//! What is known of all the stores, before any is laid out.

use language::check::tree::NameId;
use model::Word;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct StorePlans {
    pub words: BTreeMap<NameId, Vec<Word>>,
    /// By word, how many copies the rules can bring into play.
    pub supply: Vec<u64>,
    /// The chunks of every store count from here, so that their bits line up.
    pub first_word: u16,
    pub with_faces: BTreeSet<NameId>,
    pub shown: BTreeSet<NameId>,
    pub shuffled: BTreeSet<NameId>,
    pub always_drawn: BTreeSet<NameId>,
}
