//! All that a bot is told about a match.

use game::{Fault, Game, Position, State, Status, View, Viewer};
use model::{Arg, Decision, Event, Happening, PieceInfo, Player, Quoted, Saying, Seat, Word};
use rustc_hash::FxBuildHasher;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

/// One seat's log of a match. Neither the state nor the seed can be reached from it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Observations {
    pub(super) seat: Seat,
    pub(super) entries: Vec<Observation>,
    /// For each entry, a hash of it and of all before it.
    digests: Vec<u64>,
    /// In a game with secrets, what the seat may now decide.
    pub(super) legal: Vec<Decision>,
}

/// How far a log has been read. It tells at once whether a later log still starts with the same entries.
#[derive(Clone, Copy, Default)]
pub(super) struct Bookmark {
    pub length: usize,
    digest: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Observation {
    /// The position from which a game without secrets began.
    Began(Box<Position>),
    /// A decision in a game without secrets, where the decisions tell everything.
    Open(Decision),
    /// A decision in a game with secrets. Another's secret decision has lost its values. Whether it was
    /// the only choice is left out, since that can give a secret away.
    Decided {
        by: Option<Player>,
        decision: Decision,
    },
    Shown(PieceInfo),
    /// In a game with a deck, something went into a store that the seat sees.
    Got(Word),
    ShownThing(Word),
    Said(Saying),
    Saw(Box<View>),
}

impl Observations {
    /// What a seat has observed of a match in which these decisions were made, chance's included.
    pub fn of(game: &Game, seat: Seat, decisions: impl IntoIterator<Item = Decision>) -> Result<Self, Fault> {
        let mut log = Self::empty(seat);
        if !game.info().has_secrets {
            decisions.into_iter().for_each(|decision| log.note(decision));
            return Ok(log);
        }
        let plain = plain_program(game)?;
        let (mut state, mut events) = plain.start_traced(None)?;
        for decision in decisions {
            log.extend(observe(&plain, seat, &state, &events));
            (state, events) = plain.apply_traced(&state, &decision)?;
        }
        log.witness(&plain, &state, &events)?;
        Ok(log)
    }

    /// The same log, for a match that began from a position. A position tells every secret, so a game that has any is refused.
    pub fn starting_from(mut self, game: &Game, position: &Position) -> Result<Self, Fault> {
        if game.info().has_secrets {
            return Err(Fault { message: "a position would tell a bot this game's secrets".into(), span: None });
        }
        let later = std::mem::take(&mut self.entries);
        self.digests.clear();
        self.extend([Observation::Began(Box::new(position.clone()))]);
        self.extend(later);
        Ok(self)
    }

    /// A log with nothing in it, to be kept up to date by `note` or `witness`.
    #[doc(hidden)]
    pub fn empty(seat: Seat) -> Self {
        Self { seat, entries: Vec::new(), digests: Vec::new(), legal: Vec::new() }
    }

    /// Adds a decision in a game without secrets.
    #[doc(hidden)]
    pub fn note(&mut self, decision: Decision) {
        self.extend([Observation::Open(decision)]);
    }

    /// Adds what the seat may know of the start, or of one decision, in a game with secrets.
    #[doc(hidden)]
    pub fn witness(&mut self, plain: &Game, after: &State, events: &[Event]) -> Result<(), Fault> {
        self.extend(observe(plain, self.seat, after, events));
        let is_asked = matches!(plain.status(after), Status::Decide(prompt) if prompt.seat == self.seat);
        self.legal = if is_asked { plain.legal(after)? } else { Vec::new() };
        Ok(())
    }

    /// Adds its entries to a hash of earlier ones. How they were split into steps leaves no trace.
    #[doc(hidden)]
    pub fn added_to(&self, digest: u64) -> u64 {
        let digest = self.entries.iter().fold(digest, |digest, entry| hash_of((digest, entry)));
        if self.legal.is_empty() { digest } else { hash_of((digest, &self.legal)) }
    }

    fn extend(&mut self, entries: impl IntoIterator<Item = Observation>) {
        for entry in entries {
            self.digests.push(hash_of((self.digests.last(), &entry)));
            self.entries.push(entry);
        }
    }

    pub(super) fn bookmark(&self) -> Bookmark {
        Bookmark { length: self.entries.len(), digest: self.digests.last().copied().unwrap_or_default() }
    }

    pub(super) fn goes_on_from(&self, read: Bookmark) -> bool {
        read.length == 0 || self.digests.get(read.length - 1) == Some(&read.digest)
    }
}

/// One part of an observation, so that a search for a world can tell how near it has come, and what to change.
pub(super) struct Fact {
    pub digest: u64,
    pub about: Option<Arg>,
}

impl Fact {
    fn new(what: impl Hash, about: Option<Arg>) -> Self {
        Self { digest: FxBuildHasher.hash_one(what), about }
    }

    pub fn of(decision: &Decision) -> Self {
        Self::new(decision, decision.args().first().copied())
    }
}

impl Observation {
    pub fn is_showing(&self) -> bool {
        matches!(self, Self::Shown(_) | Self::ShownThing(_))
    }

    pub fn facts(&self) -> Vec<Fact> {
        /// More copies of a thing than this are not told apart.
        const MOST_COPIES: u64 = 32;
        match self {
            Self::Saw(view) => {
                let pieces = view.pieces.iter().map(|piece| Fact::new(piece, Some(Arg::Cell(piece.cell))));
                let marks = view.marks.iter().map(|mark| Fact::new(mark, Some(Arg::Cell(mark.cell))));
                let things = view.stores.iter().flat_map(|(name, things)| {
                    let copies = things
                        .iter()
                        .flat_map(|&(word, count)| (0..count.min(MOST_COPIES)).map(move |copy| (word, copy)));
                    copies.map(move |thing| Fact::new((name, thing), Some(Arg::Word(thing.0))))
                });
                let variables = view.variables.iter().map(|variable| Fact::new(variable, None));
                let sizes = view.closed_stores.iter().map(|store| Fact::new(store, None));
                let fog = view.unseen.iter().map(|&cell| Fact::new(cell, Some(Arg::Cell(cell))));
                pieces.chain(marks).chain(things).chain(variables).chain(sizes).chain(fog).collect()
            }
            Self::Decided { decision, .. } => vec![Fact::of(decision)],
            Self::Shown(piece) => vec![Fact::new(self, Some(Arg::Cell(piece.cell)))],
            Self::Got(word) | Self::ShownThing(word) => vec![Fact::new(self, Some(Arg::Word(*word)))],
            Self::Said(saying) => {
                let word = |value: &Quoted| if let Quoted::Word(word) = value { Some(Arg::Word(*word)) } else { None };
                saying
                    .values
                    .iter()
                    .map(|value| Fact::new(value, word(value)))
                    .chain([Fact::new(&saying.parts, None)])
                    .collect()
            }
            Self::Began(_) | Self::Open(_) => Vec::new(),
        }
    }
}

pub(super) fn hash_of(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

/// What a seat learns from one step of the plain program.
pub(super) fn observe(plain: &Game, seat: Seat, after: &State, events: &[Event]) -> Vec<Observation> {
    let visible = plain.visible_events(after, events, Viewer::Seat(seat));
    let mut seen: Vec<_> = visible
        .into_iter()
        .filter_map(|event| match event.what {
            Happening::Decided { by, decision, .. } => Some(Observation::Decided { by, decision }),
            Happening::Shown { piece, .. } => Some(Observation::Shown(piece)),
            Happening::ShownThing { token, .. } => Some(Observation::ShownThing(token)),
            Happening::Turned { token: Some(token), is_face_down: false, .. } => Some(Observation::Got(token)),
            Happening::Stored { token, change: 1.., .. } if has_deck(plain) => Some(Observation::Got(token)),
            Happening::Said(saying) => Some(Observation::Said(saying)),
            _ => None,
        })
        .collect();
    // Only these pauses are sure to happen whatever the secrets are.
    if matches!(plain.status(after), Status::Decide(prompt) if prompt.starts_turn || prompt.seat == seat) {
        seen.push(Observation::Saw(Box::new(plain.view(after, Viewer::Seat(seat)))));
    }
    seen
}

/// The program that reports events, with a failure to compile it as a fault.
pub(crate) fn plain_program(game: &Game) -> Result<Game, Fault> {
    game.plain().map_err(|errors| Fault { message: errors.to_string(), span: None })
}

/// Whether the game has a store of which only the contents are hidden.
fn has_deck(game: &Game) -> bool {
    game.program().schema.stores.iter().any(|store| store.shows_size)
}
