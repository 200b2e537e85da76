//! What is settled before any rule runs.

use crate::ir::{Interval, Terms, Var, VarKind};
use language::check::secrets::Hidden;
use language::check::tree::{Local, NameId, Verb};
use language::check::{Rulebook, Sort};
use machine::program::{Domain, Global, Obligation, Schema, Tally, list};
use model::board::{Board, Shape, Stride, Way};
use model::tiles::Tile;
use model::{Cell, ClauseId, Interruption, Player, Side, Word};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::sync::Arc;

/// The highest `up to`, and that of a store which has none.
pub const MAX_COUNT: i64 = 1_000_000;

/// It is filled in from the top down, and each part can be read by the expressions of the next.
pub struct Ground {
    pub words: Words,
    pub settings: FxHashMap<NameId, Setting>,
    pub facings: Vec<Way>,
    pub sides: Vec<Side>,
    pub board: Arc<Board>,
    pub cell_names: FxHashMap<String, Cell>,
    pub tiles: Vec<Tile>,
    /// From a tile's first cell to each of its others.
    pub strides: FxHashMap<(i32, i32), Stride>,
    /// For each player, the rank of each cell.
    pub ranks: Vec<Vec<i64>>,
    pub schema: Schema,
    /// Where the first of each declared name's entries is, in its list of the schema.
    pub slots: FxHashMap<NameId, usize>,
    /// The boxes of each score sheet. Each player's are variables in a row.
    pub boxes: FxHashMap<NameId, Vec<Word>>,
    /// How many piles each row has.
    pub rows: FxHashMap<NameId, usize>,
    /// The variables that make up the state.
    pub globals: Vec<(bool, VarKind)>,
    /// What is hidden from somebody.
    pub hidden: Hidden,
    pub unheeded: BTreeSet<(Local, ClauseId)>,
    pub demands: Vec<Demand>,
    /// Those that the rules have a say in. Any other just ends the game.
    pub interruptions: Vec<Interruption>,
}

/// An option's value, in a form that outlives the terms and the numbering of words.
#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    Number(i64),
    Truth(bool),
    Word(Origin),
}

/// All the `must` clauses on one action.
pub struct Demand {
    pub verbs: Vec<Verb>,
    pub obligation: Obligation,
    /// For a `must use up`, its place among the rulebook's `must` clauses.
    pub amount: Option<usize>,
    /// Likewise for a `must ... the most by`.
    pub weight: Option<usize>,
}

/// Players, ways, kinds, tags, marks, tokens and option values, numbered together.
/// The players come first, then `nobody`, then the ways.
#[derive(Default)]
pub struct Words {
    pub names: Vec<String>,
    sorts: Vec<Sort>,
    origins: Vec<Origin>,
    declared: FxHashMap<NameId, u16>,
    pub nobody: u16,
}

/// Where a word comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Declared(NameId),
    Nobody,
    Way(Way),
    /// A number that a store can hold.
    Number(i64),
    /// A store as a decision chooses it, by its place in the schema.
    Store(usize),
}

impl Ground {
    pub fn new() -> Self {
        let one_cell = Shape::rectangle(1, 1).and_then(Board::plain).expect("one cell is a board");
        Self {
            words: Words::default(),
            settings: FxHashMap::default(),
            facings: vec![Way::UP],
            sides: Vec::new(),
            interruptions: Vec::new(),
            board: Arc::new(one_cell),
            cell_names: FxHashMap::default(),
            tiles: Vec::new(),
            strides: FxHashMap::default(),
            ranks: vec![vec![1]],
            schema: Schema::default(),
            slots: FxHashMap::default(),
            boxes: FxHashMap::default(),
            rows: FxHashMap::default(),
            globals: Vec::new(),
            hidden: Hidden::default(),
            unheeded: BTreeSet::new(),
            demands: Vec::new(),
        }
    }

    /// Whether it would give a secret away for a `choose` among effects to heed a forbid or a payment.
    pub fn would_tell(&self, first: Option<Local>, clause: ClauseId) -> bool {
        first.is_some_and(|first| self.unheeded.contains(&(first, clause)))
    }

    pub fn player_count(&self) -> u16 {
        self.facings.len() as u16
    }

    pub fn are_allies(&self, one: u16, other: u16) -> bool {
        one == other
            || self.sides.iter().any(|side| [one, other].iter().all(|&player| side.players.contains(&Player(player))))
    }

    /// The players after one, in playing order.
    pub fn players_after(&self, player: u16) -> impl Iterator<Item = u16> + use<> {
        let count = self.player_count();
        (1..=count).map(move |later| (player + later) % count)
    }

    /// The next player of another side, if there is one.
    pub fn opponent_of(&self, player: u16) -> u16 {
        self.players_after(player)
            .find(|&other| !self.are_allies(player, other))
            .unwrap_or((player + 1) % self.player_count())
    }

    /// The same, when play goes the other way.
    pub fn opponent_before(&self, player: u16) -> u16 {
        let rivals = self.players_after(player).filter(|&other| !self.are_allies(player, other));
        rivals.last().unwrap_or((player + self.player_count() - 1) % self.player_count())
    }

    /// A variable that all the players share.
    pub fn variable(&self, name: NameId) -> Global {
        self.schema.variables[self.slots[&name]].at
    }

    pub fn has_position(&self) -> bool {
        !self.globals.is_empty()
    }

    /// The place in the schema of a kind, a tag or a mark.
    pub fn slot_of(&self, word: u16) -> usize {
        match self.words.origin(word) {
            Origin::Declared(name) => self.slots[&name],
            _ => unreachable!("only a declared word has a place"),
        }
    }

    pub fn new_terms(&self) -> Terms {
        let mut terms = Terms::new(self.board.clone());
        terms.vars.clone_from(&self.globals);
        terms.piece_planes = self.schema.piece_planes as u32;
        terms.players = self.schema.owners.len() as u32;
        for variable in &self.schema.variables {
            let interval = match &variable.domain {
                &Domain::Range(low, high) => Interval { low, high },
                Domain::Words(words) => Interval::around(words.iter().map(|word| word.0.into())),
                _ => continue,
            };
            terms.intervals.insert(Var(variable.at.var), interval);
        }
        let mut packed_words = Vec::new();
        for store in &self.schema.stores {
            match store.tally {
                Tally::Counters(_) => terms
                    .intervals
                    .extend(store.parts().map(|at| (Var(at.var), Interval { low: 0, high: store.bound }))),
                Tally::Bits { first_word, chunks, .. } => {
                    packed_words.extend([first_word, first_word + 64 * chunks as u16])
                }
            }
            terms.list_size = terms.list_size.max(store.order.as_ref().map_or(0, |order| list::size(order.capacity)));
        }
        terms.first_word = packed_words.iter().copied().min().unwrap_or(0);
        terms.chunks = packed_words.iter().max().map_or(0, |end| usize::from(end - terms.first_word) / 64);
        terms
    }
}

impl Words {
    /// A player who sits this game out is only a word.
    pub fn new(book: &Rulebook, players: &[NameId]) -> Self {
        let mut words = Self { nobody: players.len() as u16, ..Self::default() };
        for &player in players {
            words.push(&book.name(player).text, Sort::Player, Origin::Declared(player));
        }
        words.push("nobody", Sort::Nobody, Origin::Nobody);
        for (way, name) in Way::all().zip(Way::NAMES) {
            words.push(name, Sort::Way, Origin::Way(way));
        }
        for (id, name) in (0..).map(NameId).zip(&book.names) {
            if name.is_word() && !players.contains(&id) {
                let sort = Some(Sort::of(name.kind)).filter(|&sort| sort != Sort::Player);
                words.push(&name.text, sort.unwrap_or(Sort::OptionValue), Origin::Declared(id));
            }
        }
        words
    }

    fn push(&mut self, name: &str, sort: Sort, origin: Origin) {
        if let Origin::Declared(id) = origin {
            self.declared.insert(id, self.names.len() as u16);
        }
        self.names.push(name.into());
        self.sorts.push(sort);
        self.origins.push(origin);
    }

    pub fn add_number(&mut self, number: i64) {
        if !self.origins.contains(&Origin::Number(number)) {
            self.push(&number.to_string(), Sort::Number, Origin::Number(number));
        }
    }

    pub fn add_store(&mut self, name: &str, store: usize) {
        self.push(name, Sort::OptionValue, Origin::Store(store));
    }

    pub fn from(&self, origin: Origin) -> u16 {
        match origin {
            Origin::Declared(name) => self.declared[&name],
            Origin::Number(_) | Origin::Store(_) => {
                self.origins.iter().rposition(|&known| known == origin).map_or(self.nobody, |word| word as u16)
            }
            Origin::Nobody => self.nobody,
            Origin::Way(way) => self.nobody + 1 + u16::from(way.0),
        }
    }

    pub fn name(&self, word: u16) -> &str {
        &self.names[usize::from(word)]
    }

    pub fn sort(&self, word: u16) -> Sort {
        self.sorts[usize::from(word)]
    }

    pub fn origin(&self, word: u16) -> Origin {
        self.origins[usize::from(word)]
    }
}
