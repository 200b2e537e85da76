//! What a search reads from a runner, where a view would cost too much.

use super::{Fault, Game, Runner, State, View};
use machine::interpreter::{Goal, Header, Pause, Waypoint};
use machine::program::{Global, Program, Secrecy};
use model::{Decision, PieceInfo, Player, Seat};
use std::any::Any;
use std::ops::Range;

impl Game {
    #[doc(hidden)]
    #[inline]
    pub fn program(&self) -> &Program {
        &self.0.program
    }

    /// The spans of a state's named words, with or without the positions that it remembers.
    #[doc(hidden)]
    pub fn spans(&self, has_histories: bool) -> Vec<Range<usize>> {
        let schema = &self.0.program.schema;
        let (mut spans, mut start) = (Vec::new(), 0);
        for history in schema.histories.iter().filter(|_| !has_histories).map(|history| history.registers()) {
            spans.push(start..history.start);
            start = history.end;
        }
        spans.push(start..schema.initial.len());
        spans
    }

    /// A state with other pieces, and with a view's marks wherever the view reaches. It is for a bot's guesses.
    #[doc(hidden)]
    pub fn with_pieces(&self, state: &State, pieces: &[PieceInfo], view: &View) -> State {
        let (schema, board) = (&self.0.program.schema, &self.0.program.board);
        let mut changed = State { turn_start: None, ..state.clone() };
        let words = &mut changed.words;
        words[..schema.piece_planes * board.width].fill(0);
        for piece in pieces {
            let bit = board.bit(piece.cell);
            let kind = schema.kinds.iter().find(|kind| piece.kind.is_none_or(|word| word == kind.word));
            let planes = [Global::default(), schema.owners[piece.owner.index()]];
            planes.into_iter().chain(kind.map(|kind| kind.plane)).for_each(|plane| plane.write_bit(words, bit, true));
            kind.into_iter().for_each(|kind| _ = schema.tiles.write(words, bit, kind.word, piece.pose));
            for tag in &schema.tags {
                tag.write(words, bit, piece.tags.iter().filter(|&&word| word == tag.word).count() as u64);
            }
        }
        for mark in schema.marks.iter().filter(|mark| mark.secrecy == Secrecy::Open) {
            for cell in board.own_cells().filter(|cell| !view.unseen.contains(cell)) {
                let seen =
                    view.marks.iter().find(|seen| (seen.cell, seen.mark, seen.owner) == (cell, mark.word, mark.owner));
                mark.write(words, board.bit(cell), seen.map_or(0, |seen| seen.count));
            }
        }
        changed
    }

    /// One value that a later stage keeps with the game, and shares between its clones.
    #[doc(hidden)]
    pub fn annex<T: Any + Default + Send + Sync>(&self) -> Option<&T> {
        self.0.annex.get_or_init(|| Box::new(T::default())).downcast_ref()
    }
}

impl Runner {
    #[doc(hidden)]
    pub fn keep_in(&self, waypoint: &mut Waypoint) {
        self.machine().keep_in(waypoint);
    }

    /// Play goes on exactly as it would have, but a position may show things that the turn has changed.
    #[doc(hidden)]
    pub fn return_to(&mut self, waypoint: &Waypoint) {
        self.machine_mut().return_to(waypoint);
    }

    /// The named parts of the state, as the schema lays them out.
    #[doc(hidden)]
    #[inline]
    pub fn globals(&self) -> &[u64] {
        self.machine().globals()
    }

    /// Every choice, in the order of their indices.
    #[doc(hidden)]
    pub fn decisions(&self) -> impl Iterator<Item = Decision> {
        self.odds().map(|(decision, _)| decision)
    }

    /// How likely chance is to make a choice, against the others.
    #[doc(hidden)]
    pub fn weight(&self, index: u32) -> u32 {
        let offers = &self.machine().core.offers;
        offers.weight(offers.locate(index))
    }

    /// Whose turn it is, though another player may be deciding.
    #[doc(hidden)]
    #[inline]
    pub fn turn(&self) -> Player {
        Player(self.machine().core.header.turn.into())
    }

    #[doc(hidden)]
    pub fn is_setting_up(&self, program: &Program) -> bool {
        usize::from(self.machine().core.header.phase) < program.schema.setup_turns.len()
    }

    /// The player that a seat now plays.
    #[doc(hidden)]
    #[inline]
    pub fn player_in(&self, seat: Seat, program: &Program) -> Player {
        let place = seat.index() + usize::from(self.machine().core.header.rotation);
        Player((place % program.schema.owners.len()) as u16)
    }

    /// A hash of the state, less its count of turns, and less the named words that lie outside some spans.
    #[doc(hidden)]
    pub fn digest(&self, spans: &[Range<usize>]) -> u64 {
        let Header { resume, phase, turn, rotation, .. } = self.machine().core.header;
        let place = u64::from(resume) << 32 | u64::from(phase) << 16 | u64::from(turn) << 8 | u64::from(rotation);
        let words = spans.iter().flat_map(|span| &self.globals()[span.clone()]);
        let digest = words.copied().fold(scramble(0, place), scramble);
        self.machine().unnamed_words().fold(digest, scramble)
    }

    /// Runs one part of a player's score on the state of another runner. This one must be loaded before it plays again.
    #[doc(hidden)]
    pub fn score_of(&mut self, other: &Runner, entry: u32) -> Result<i64, Fault> {
        let header = Header { result: Some(0), resume: 0, ..other.machine().core.header };
        self.machine_mut().restore(header, other.globals(), None);
        let answered = self.machine_mut().run(entry, Goal::Decision);
        Ok(if let Pause::Answer(score) = self.checked(answered)? { score } else { 0 })
    }
}

/// Adds a word to a hash.
#[inline]
pub fn scramble(digest: u64, word: u64) -> u64 {
    let mixed = (digest.rotate_left(23) ^ word ^ 0x9e37_79b9_7f4a_7c15).wrapping_mul(0xd1b5_4a32_d192_ed03);
    let mixed = (mixed ^ mixed >> 32).wrapping_mul(0x2545_f491_4f6c_dd1d);
    mixed ^ mixed >> 29
}
