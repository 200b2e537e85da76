//! What a position can be made of, and how one looks before its turn has begun.

use super::{Fault, Game, Position, View, Viewer};
use machine::program::Counter;
use model::Word;

/// What lasts only for a chain is left out.
pub struct PositionParts {
    pub kinds: Vec<Word>,
    pub tags: Vec<CountedPart>,
    pub marks: Vec<CountedPart>,
    pub stores: Vec<StorePart>,
}

pub struct CountedPart {
    /// As in a position: `seeds`, or `south.trap`.
    pub name: String,
    pub word: Word,
    pub most: i64,
}

pub struct StorePart {
    pub name: String,
    pub tokens: Vec<Word>,
    pub most: i64,
}

impl Game {
    #[doc(hidden)]
    pub fn position_parts(&self) -> PositionParts {
        let (schema, info) = (&self.0.program.schema, self.info());
        let lasts =
            |word: Word| !info.names.iter().any(|name| name.is_fleeting && name.name == info.words[word.index()]);
        let counted = |counters: &[Counter]| {
            let lasting = counters.iter().filter(|counter| lasts(counter.word));
            lasting
                .map(|counter| CountedPart { name: self.mark_name(counter), word: counter.word, most: counter.bound })
                .collect()
        };
        let stores = schema.stores.iter().map(|store| StorePart {
            name: store.name.clone(),
            tokens: store.words.clone(),
            most: store.room() as i64,
        });
        PositionParts {
            kinds: schema.kinds.iter().map(|kind| kind.word).collect(),
            tags: counted(&schema.tags),
            marks: counted(&schema.marks),
            stores: stores.collect(),
        }
    }

    /// The referee's view of a position as it is written: no rule has run on it.
    #[doc(hidden)]
    pub fn view_of_position(&self, position: &Position) -> Result<View, Fault> {
        Ok(self.view(&self.state_before_turn(Some(position))?, Viewer::Referee))
    }
}
