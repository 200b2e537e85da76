//! Plays a record's words, one move after another.

use super::reading::{NULL_MOVE, RecordedWord};
use crate::record::Match;
use crate::record::notation::{Misread, Typist};
use crate::{Fault, Game, Position, Status};
use model::Decision;

/// The most words that one move is taken to have.
const LONGEST_MOVE: usize = 40;

pub struct RefusedMove {
    pub text: String,
    pub line: usize,
    pub number: Option<u32>,
    pub misread: Misread,
}

impl RefusedMove {
    pub fn is_null(&self) -> bool {
        self.text == NULL_MOVE
    }
}

pub(super) struct RecordPlayer {
    pub played: Match,
    /// The first move number that came before its round was over.
    pub early_number: Option<u32>,
    typist: Typist,
}

impl RecordPlayer {
    pub fn new(game: &Game, seed: u64, start: Option<Position>) -> Result<Self, Fault> {
        let mut played = Match::unplayed(game.clone(), seed, start)?;
        played.is_skimmed = true;
        Ok(Self { played, early_number: None, typist: Typist::strict() })
    }

    /// Stops at the first move that is refused.
    pub fn play_all(&mut self, words: &[RecordedWord]) -> Option<RefusedMove> {
        // The last number that was read, and the round that it came in.
        let mut last = (None, 0);
        for run in words.chunk_by(|_, next| !next.stands_apart) {
            let (number, round) = (run[0].number, self.played.now().number.round);
            if number != last.0 {
                let is_due = self.played.prompt().is_some_and(|prompt| prompt.starts_turn);
                let is_early = is_due && last.0.is_some() && number > last.0 && round == last.1 && round > 0;
                (self.early_number, last) = (self.early_number.or(number.filter(|_| is_early)), (number, round));
            }
            if let Err(refused) = self.run(run) {
                return Some(*refused);
            }
        }
        None
    }

    /// Words that stand together are several moves, as in `e4 e5`, or one, as in `equip armor e2`.
    fn run(&mut self, run: &[RecordedWord]) -> Result<(), Box<RefusedMove>> {
        let info = self.played.game().info();
        let refused = |text: &str, word: &RecordedWord, misread| {
            Box::new(RefusedMove { text: text.to_owned(), line: word.line, number: word.number, misread })
        };
        let is_named = info.moves.iter().any(|declared| declared.name == run[0].text);
        let is_standard = info.notation.is_standard;
        let mut as_one = None;
        if (2..=LONGEST_MOVE).contains(&run.len()) && (is_named || !is_standard) {
            let line = run.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
            let Err(misread) = self.play(&line) else { return Ok(()) };
            as_one = Some(refused(&line, &run[0], misread));
        }
        for word in run {
            let is_move_number = is_standard && word.text.parse::<u32>().is_ok() && self.is_all_journeys();
            if !is_move_number && let Err(misread) = self.play(&word.text) {
                return Err(as_one.unwrap_or_else(|| refused(&word.text, word, misread)));
            }
            as_one = None;
        }
        Ok(())
    }

    fn is_all_journeys(&self) -> bool {
        self.played.legal().iter().flatten().all(|decision| decision.cells().count() > 1)
    }

    /// Plays one move. What is optional before it is declined. After an error nothing has changed.
    pub fn play(&mut self, text: &str) -> Result<(), Misread> {
        let Err(misread) = self.attempt(|this| this.play_now(text)) else { return Ok(()) };
        if !matches!(misread, Misread::Illegal { .. }) || !self.played.legal()?.contains(&Decision::STOP) {
            return Err(misread);
        }
        let after_declining = self.attempt(|this| {
            this.played.push(&Decision::STOP)?;
            this.play_now(text)
        });
        after_declining.map_err(|_| misread)
    }

    /// Takes back what some work did, if it fails.
    pub fn attempt<E>(&mut self, work: impl FnOnce(&mut Self) -> Result<(), E>) -> Result<(), E> {
        let (length, typist) = (self.played.moments.len(), self.typist.clone());
        work(self).inspect_err(|_| {
            self.played.moments.truncate(length);
            self.typist = typist;
        })
    }

    fn play_now(&mut self, text: &str) -> Result<(), Misread> {
        if self.exactly(text)?.is_none() {
            self.played.settle_chance()?;
        }
        if text == NULL_MOVE {
            let is_pass = |decision: &Decision| self.played.game().decision_text(decision) == "pass";
            if let Some(pass) = self.played.legal()?.into_iter().find(is_pass) {
                return Ok(self.play_exactly(&pass)?);
            }
        }
        if let Some(decision) = self.exactly(text)? {
            return Ok(self.play_exactly(&decision)?);
        }
        self.typist.enter(&self.played, text)?;
        if self.typist.unplayed().is_none() {
            return Err(Misread::Unknown { word: text.to_owned(), suggestion: None });
        }
        loop {
            self.typist.play_up_to_chance(&mut self.played)?;
            let Some(rest) = self.typist.unplayed() else { return Ok(()) };
            if self.played.game().status(&self.played.now().state) != Status::Chance {
                return Err(Misread::Illegal { after: Vec::new(), rest });
            }
            self.played.settle_chance()?;
        }
    }

    pub fn play_exactly(&mut self, decision: &Decision) -> Result<(), Fault> {
        self.typist = Typist::strict();
        self.played.push(decision)
    }

    /// The decision with this exact text, in which a `/` may stand for a space.
    fn exactly(&self, text: &str) -> Result<Option<Decision>, Fault> {
        let (game, text) = (self.played.game(), text.replace('/', " "));
        let name = text.split(' ').next().unwrap_or_default();
        if !game.info().moves.iter().any(|declared| declared.name == name) {
            return Ok(None);
        }
        let interruptions = self.played.interruptions().map(|(_, decision)| decision);
        Ok(game
            .legal(&self.played.now().state)?
            .into_iter()
            .chain(interruptions)
            .find(|decision| game.decision_text(decision) == text))
    }
}
