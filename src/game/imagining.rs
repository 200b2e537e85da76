//! Why a seat is refused, worked out in states that are made from what it sees and nothing else.

use super::sight::Sight;
use super::{Fault, Game, State, Status, Viewer};
use machine::interpreter::{Goal, Pause};
use machine::program::{Domain, Global, Variable};
use model::{Cell, ClauseId, Decision, Refusal, Seat};
use std::collections::{BTreeMap, BTreeSet};

/// The candidates that are refused at a decision, as far as a viewer can tell.
#[derive(Default)]
pub struct SeenRefusals {
    pub sure: Vec<Refusal>,
    /// Whether these clauses refuse them depends on a secret.
    pub unsure: Vec<Refusal>,
}

/// What the secrets are taken to be. Whatever is refused alike both ways is taken to be refused whatever they are.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Guess {
    /// Nothing lies in the fog, and each variable has its starting value.
    Bare,
    /// There is something wherever there could be.
    Full,
}

/// What a decision offers and refuses in one state.
#[derive(Default)]
struct Gathered {
    /// The legal decisions, whole and half chosen.
    legal: BTreeSet<Decision>,
    refusals: Vec<Refusal>,
}

impl Game {
    /// As [`Self::refusals`], for a player's eyes: states that look alike to the viewer, and offer the same
    /// decisions, give the same answer.
    #[doc(hidden)]
    pub fn refusals_for(&self, state: &State, viewer: Viewer) -> Result<SeenRefusals, Fault> {
        let seat = match (self.status(state), viewer) {
            _ if viewer == Viewer::Referee || !self.info().has_secrets => {
                return Ok(SeenRefusals { sure: self.refusals(state)?, unsure: Vec::new() });
            }
            (Status::Decide(prompt), Viewer::Seat(seat)) if seat == prompt.seat => seat,
            _ => return Ok(SeenRefusals::default()),
        };
        let open = &self.info().open_refusers;
        let mut sure = if open.is_empty() { Vec::new() } else { self.refusals(state)? };
        sure.retain(|refusal| open.contains(&refusal.clause));
        let mut settled: BTreeSet<Decision> = self.legal(state)?.into_iter().collect();
        settled.extend(sure.iter().map(|refusal| refusal.candidate));

        // A rule may fail in a state that play cannot reach, which then has nothing to say.
        let gather = |guess| self.gather(&self.imagined(state, seat, guess)).unwrap_or_default();
        let (worlds, mut unsure) = ([Guess::Bare, Guess::Full].map(gather), Vec::new());
        for (number, (world, other)) in [(&worlds[0], &worlds[1]), (&worlds[1], &worlds[0])].into_iter().enumerate() {
            let mut refusers = BTreeMap::<Decision, Vec<ClauseId>>::new();
            other.refusals.iter().for_each(|it| refusers.entry(it.candidate).or_default().push(it.clause));
            for refusal in
                world.refusals.iter().filter(|it| !settled.contains(&it.candidate) && !open.contains(&it.clause))
            {
                match refusers.get(&refusal.candidate) {
                    Some(clauses) if clauses.contains(&refusal.clause) => {
                        sure.extend((number == 0).then(|| refusal.clone()))
                    }
                    None if !other.legal.contains(&refusal.candidate) => sure.push(refusal.clone()),
                    _ => unsure.push(refusal.clone()),
                }
            }
        }
        Ok(SeenRefusals { sure, unsure })
    }

    /// Goes no further than the decision at which a state waits, however few choices there now are.
    fn gather(&self, state: &State) -> Result<Gathered, Fault> {
        let (mut runner, mut pause) = (self.runner(), Pause::Finished);
        let ask = self.0.program.site_at(state.header.resume).stuck_at.unwrap_or(state.header.resume);
        let log = runner.logging(|runner| {
            runner.resume(state, Goal::Ask)?;
            let machine = runner.machine_mut();
            let paused = machine.run(ask, Goal::Ask).and_then(|_| machine.run(ask + 1, Goal::Choices));
            runner.checked(paused).map(|paused| pause = paused)
        })?;
        let legal = runner.decisions().filter(|_| pause == Pause::Decision).flat_map(|decision| {
            (0..=decision.args().len())
                .map(move |length| Decision::new(decision.action, decision.args()[..length].iter().copied()))
        });
        Ok(Gathered { legal: legal.collect(), refusals: log.refusals })
    }

    /// The state, with a guess in the place of everything that a seat cannot see.
    pub(crate) fn imagined(&self, state: &State, seat: Seat, guess: Guess) -> State {
        let sight = self.sight(state, Viewer::Seat(seat));
        let (schema, board, is_full) = (sight.schema, &self.0.program.board, guess == Guess::Full);
        let mut imagined = State { turn_start: None, ..state.clone() };
        let words = &mut imagined.words;
        let rival = (self.player_in(state, seat).index() + 1) % schema.owners.len();
        let is_out_of_sight = |cell: Cell| {
            let is_found = || schema.piece(&state.words, board, cell).is_some_and(|piece| sight.finds(&piece));
            !sight.sees_cell(cell) || !(sight.sees_board_of(cell) || is_found())
        };
        for cell in board.cells() {
            if !sight.sees_cell(cell) {
                schema.marks.iter().for_each(|mark| mark.write(words, board.bit(cell), 0));
            }
            if is_out_of_sight(cell) {
                self.refill(words, cell, (is_full && cell.index() < self.info().own_cells().len()).then_some(rival));
            }
            self.disguise(&sight, words, cell, guess);
        }
        schema.stores.iter().for_each(|store| sight.restock(store, words, guess));
        for variable in &schema.variables {
            let is_in_fog = matches!(variable.domain, Domain::Piece { .. })
                && board.cells().any(|cell| is_out_of_sight(cell) && variable.at.has(words, board.bit(cell)));
            if is_in_fog || !sight.sees(variable.secrecy, variable.owner) {
                self.reset(variable, words, guess);
            }
        }
        schema.histories.iter().for_each(|history| words[history.registers()].fill(0));
        imagined
    }

    fn reset(&self, variable: &Variable, words: &mut [u64], guess: Guess) {
        let (initial, width, at) = (&self.0.program.schema.initial, self.0.program.board.width, variable.at.register);
        let ends = match &variable.domain {
            Domain::Truth => [0, 1],
            Domain::Range(low, high) => [*low as u64, *high as u64],
            Domain::Words(all) => [all[0], all[all.len() - 1]].map(|word| word.0.into()),
            Domain::Cell => return words[at..][..width].copy_from_slice(&initial[at..][..width]),
            Domain::Piece { last_cell, planes } => {
                [at, last_cell.register].into_iter().for_each(|set| words[set..][..width].fill(0));
                return planes.iter().for_each(|plane| words[plane.register] = 0);
            }
        };
        words[at] = if guess == Guess::Full { ends[usize::from(initial[at] != ends[1])] } else { initial[at] };
    }

    /// Leaves no piece on a cell, or else just one of a player's.
    fn refill(&self, words: &mut [u64], cell: Cell, owner: Option<usize>) {
        let (schema, board) = (&self.0.program.schema, &self.0.program.board);
        let bit = board.bit(cell);
        (0..schema.piece_planes)
            .for_each(|plane| Global { var: 0, register: plane * board.width }.write_bit(words, bit, false));

        if let Some((owner, kind)) = owner.zip(schema.kinds.first()) {
            [Global::default(), schema.owners[owner], kind.plane]
                .into_iter()
                .for_each(|plane| plane.write_bit(words, bit, true));
        }
    }

    /// Guesses at the hidden kind, tags and marks on a cell.
    fn disguise(&self, sight: &Sight, words: &mut [u64], cell: Cell, guess: Guess) {
        let (schema, board) = (sight.schema, &self.0.program.board);
        let (bit, is_full) = (board.bit(cell), guess == Guess::Full);
        for mark in schema.marks.iter().filter(|mark| !sight.sees(mark.secrecy, mark.owner)) {
            mark.write(words, bit, is_full.into());
        }
        let Some(owner) = schema.piece(words, board, cell).map(|piece| Some(piece.owner)) else { return };
        schema
            .tags
            .iter()
            .filter(|tag| !sight.sees(tag.secrecy, owner))
            .for_each(|tag| tag.write(words, bit, is_full.into()));
        let kinds: Vec<Global> =
            schema.kinds.iter().filter(|kind| !sight.sees(kind.secrecy, owner)).map(|kind| kind.plane).collect();
        if kinds.iter().any(|plane| plane.has(words, bit)) {
            kinds.iter().copied().chain(schema.tiles.all()).for_each(|plane| plane.write_bit(words, bit, false));
            kinds[if is_full { kinds.len() - 1 } else { 0 }].write_bit(words, bit, true);
        }
    }
}
