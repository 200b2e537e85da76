//! A view as a list of numbers, whose length and meaning depend only on the rules.

use crate::{Game, Status, View};
use machine::program::Domain;
use model::{Cell, Decision, Info, Player, Seat, Word};
use rustc_hash::FxHashMap;

/// First the planes, each with a number for every cell, and then the single numbers.
pub struct Features {
    pub planes: Vec<String>,
    pub singles: Vec<String>,
    cells: usize,
    plane_index: FxHashMap<String, usize>,
    single_index: FxHashMap<String, usize>,
}

/// The cells that are settled of a decision that takes several actions.
const CHOSEN: &str = "chosen so far";
const UNSEEN: &str = "in fog";

impl Features {
    pub fn new(game: &Game) -> Self {
        let (info, schema) = (game.info(), &game.0.program.schema);
        let word = |word: Word| info.words[word.index()].clone();
        let mut planes = info.players.clone();
        planes.extend(schema.kinds.iter().map(|kind| word(kind.word)));
        planes.extend(schema.tags.iter().chain(&schema.marks).map(|counter| owned(info, counter.owner, counter.word)));
        planes.push(CHOSEN.into());
        planes.extend(schema.sight.map(|_| UNSEEN.into()));

        let for_each_player = |what| info.players.iter().map(move |player| format!("{what}={player}"));
        let mut singles: Vec<String> = ["me", "turn", "deciding"].into_iter().flat_map(for_each_player).collect();
        singles.extend(schema.eliminated.iter().flat_map(|_| for_each_player("out")));
        singles.extend(schema.setup_turns.iter().map(|(name, _)| format!("setup={name}")));
        for store in &schema.stores {
            singles.extend((store.shows_size || store.has_faces).then(|| format!("unseen in {}", store.name)));
            singles.extend(store.words.iter().map(|&token| format!("{} of {}", word(token), store.name)));
            let ordered = store.words.iter().filter(|_| store.order.is_some());
            singles.extend(ordered.map(|&token| format!("depth of {} in {}", word(token), store.name)));
        }
        for variable in &schema.variables {
            match &variable.domain {
                Domain::Cell | Domain::Piece { .. } => planes.push(variable.name.clone()),
                Domain::Words(words) => {
                    singles.extend(words.iter().map(|&it| format!("{}={}", variable.name, word(it))))
                }
                _ => singles.push(variable.name.clone()),
            }
        }
        let index = |names: &[String]| names.iter().cloned().zip(0..).collect();
        Self { plane_index: index(&planes), single_index: index(&singles), planes, singles, cells: info.cells.len() }
    }

    /// `unsettled` holds the decisions that the seat has narrowed its choice to, if it has begun to.
    pub fn of(&self, info: &Info, view: &View, seat: Option<Seat>, unsettled: &[Decision]) -> Vec<f32> {
        let mut on_cells = vec![0.0; self.planes.len() * self.cells];
        let mut add = |plane: &str, cell: Cell, amount: f32| {
            self.plane_index
                .get(plane)
                .into_iter()
                .for_each(|plane| on_cells[plane * self.cells + cell.index()] += amount);
        };
        for piece in &view.pieces {
            add(&info.players[piece.owner.index()], piece.cell, 1.0);
            piece.kind.iter().chain(&piece.tags).for_each(|word| add(&info.words[word.index()], piece.cell, 1.0));
        }
        view.marks.iter().for_each(|mark| add(&owned(info, mark.owner, mark.mark), mark.cell, mark.count as f32));
        view.unseen.iter().for_each(|&cell| add(UNSEEN, cell, 1.0));
        let is_settled = |cell: &Cell| unsettled.iter().all(|decision| decision.cells().any(|own| own == *cell));
        unsettled.iter().take(1).flat_map(Decision::cells).filter(is_settled).for_each(|cell| add(CHOSEN, cell, 1.0));
        for (name, value) in &view.variables {
            info.cell_named(value).into_iter().for_each(|cell| add(name, cell, 1.0));
        }
        on_cells.extend(self.singles_of(info, view, seat));
        on_cells
    }

    fn singles_of(&self, info: &Info, view: &View, seat: Option<Seat>) -> Vec<f32> {
        let mut singles = vec![0.0; self.singles.len()];
        let mut set =
            |name: &str, value: f32| self.single_index.get(name).into_iter().for_each(|&at| singles[at] = value);
        let deciding = if let Status::Decide(prompt) = view.status { Some(prompt.player) } else { None };
        for (what, player) in
            [("me", seat.map(|seat| view.seats[seat.index()])), ("turn", Some(view.turn)), ("deciding", deciding)]
        {
            player.into_iter().for_each(|player| set(&format!("{what}={}", info.players[player.index()]), 1.0));
        }
        view.setup_turn.iter().for_each(|name| set(&format!("setup={name}"), 1.0));
        view.eliminated.iter().for_each(|player| set(&format!("out={}", info.players[player.index()]), 1.0));
        view.closed_stores.iter().for_each(|(store, size)| set(&format!("unseen in {store}"), *size as f32));
        for (store, tokens) in &view.stores {
            tokens
                .iter()
                .for_each(|&(token, count)| set(&format!("{} of {store}", info.words[token.index()]), count as f32));
        }
        for pile in view.piles.iter().filter(|pile| pile.is_ordered) {
            for (word, depth) in
                pile.things.iter().zip((1..=pile.things.len()).rev()).filter_map(|(it, depth)| Some((it.word?, depth)))
            {
                set(&format!("depth of {} in {}", info.word(word), pile.name), depth as f32);
            }
        }
        for (name, value) in &view.variables {
            set(name, value.parse::<i64>().map_or(f32::from(value == "true"), |number| number as f32));
            set(&format!("{name}={value}"), 1.0);
        }
        singles
    }
}

fn owned(info: &Info, owner: Option<Player>, word: Word) -> String {
    let word = &info.words[word.index()];
    owner.map_or(word.clone(), |owner| format!("{}.{word}", info.players[owner.index()]))
}
