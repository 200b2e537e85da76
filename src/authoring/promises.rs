//! Which of a game's promises are in force, and whether some play has broken one.

use crate::explain::name_of;
use display::words::Wording;
use game::Game;
use game::record::Match;
use language::check::promises::Promised;
use language::check::tree::Verb;
use language::check::{Primitive, Rulebook};
use model::source::{Diagnostic, Span};
use model::{ClauseRole, PromiseReading};

/// The promises of a game, less those that a rule says it `changes`.
pub struct Promises<'a> {
    pub in_force: Vec<&'a Promised>,
    book: &'a Rulebook,
    starts_from_position: bool,
    /// Whether a house rule has laid the game out anew.
    is_set_up_otherwise: bool,
}

/// A promise that did not hold where it was due.
pub struct Breach<'a> {
    pub promise: &'a Promised,
    pub reading: PromiseReading,
}

impl<'a> Promises<'a> {
    pub fn of(game: &'a Game, starts_from_position: bool) -> Self {
        let book = game.rulebook();
        let is_changed = |promise: &Promised| {
            let rule = name_of(game, promise.rule);
            book.changes.iter().any(|change| promise.reason.iter().any(|words| change.covers(&rule, words)))
        };
        let is_added = |span: Span| span.file > 0 && !book.files[usize::from(span.file)].is_of_game;
        let setups = book.clauses.iter().filter(|clause| clause.role == ClauseRole::Setup).map(|clause| clause.span);
        let around_setup = book.hooks_on(Verb::Primitive(Primitive::Setup));
        let mut layouts = setups
            .chain(around_setup.iter().map(|hook| book.span_of(hook.clause)))
            .chain(book.boards.iter().map(|board| book.span_of(board.clause)))
            .chain(book.seatings.iter().flatten().map(|side| side.span));
        Self {
            in_force: book.promises.iter().filter(|promise| !is_changed(promise)).collect(),
            book,
            starts_from_position,
            is_set_up_otherwise: layouts.any(is_added),
        }
    }

    /// The breaches among some readings. `earlier` gives those that came before them, the latest first.
    pub fn breaches<'r>(
        &self,
        readings: &'r [PromiseReading],
        earlier: impl Iterator<Item = &'r PromiseReading> + Clone,
    ) -> Vec<Breach<'a>> {
        let broken = readings.iter().enumerate().filter(|(_, reading)| reading.broken.is_some());
        let breach = |(index, reading): (usize, &PromiseReading)| {
            let promise = *self.in_force.iter().find(|promise| promise.span == reading.promise)?;
            let mut before = readings[..index].iter().rev().chain(earlier.clone());
            let is_no_worse = promise.is_clause
                && self.may_start_broken(promise)
                && (before.find(|other| other.opens_turn && other.promise == promise.span))
                    .is_none_or(|opening| opening.margin <= reading.margin);
            (!is_no_worse).then(|| Breach { promise, reading: reading.clone() })
        };
        broken.filter_map(breach).collect()
    }

    /// A promise speaks of games that begin as its author's do. In any other, no turn may make it worse.
    fn may_start_broken(&self, promise: &Promised) -> bool {
        self.starts_from_position
            || self.is_set_up_otherwise && self.book.files[usize::from(promise.span.file)].is_of_game
    }
}

impl Breach<'_> {
    pub fn reason(&self, game: &Game) -> String {
        self.reading.broken.as_ref().map(|saying| Wording::new(game).saying(saying)).unwrap_or_default()
    }

    pub fn error(&self, game: &Game) -> Diagnostic {
        Diagnostic::error(self.promise.span, format!("a promise is broken: {}", self.reason(game)))
    }

    /// The clause by which another rule says that it means to break this promise.
    pub fn waiver(&self, game: &Game) -> String {
        let words = self.promise.reason.iter().map(|words| words.trim()).max_by_key(|words| words.len());
        let words = words.unwrap_or_default().replace('\\', "\\\\").replace('"', "\\\"");
        format!("changes {} \"{words}\"", name_of(game, self.promise.rule))
    }
}

/// An error for each promise that a match broke on the way to a moment or a later one.
pub fn broken_since(played: &Match, first: usize) -> impl Iterator<Item = Diagnostic> {
    let (game, moments) = (played.game(), played.moments());
    let is_in_doubt = |moment: &usize| moments[*moment].readings.iter().any(|reading| reading.broken.is_some());
    (first..moments.len()).filter(is_in_doubt).flat_map(move |moment| {
        let earlier = moments[..moment].iter().rev().flat_map(|moment| moment.readings.iter().rev());
        let breaches = Promises::of(game, played.start().is_some()).breaches(&moments[moment].readings, earlier);
        breaches.into_iter().map(|breach| {
            breach.error(game).hint(format!("a rule that means to break it says `{}`", breach.waiver(game)))
        })
    })
}

/// The first promise that a match has broken, found by playing it again. A promise that cannot be read is not told.
pub fn first_broken(played: &Match) -> Option<Diagnostic> {
    let game = Some(played.game()).filter(|game| !game.rulebook().promises.is_empty())?.checking_promises();
    let decisions: Vec<_> = played.decisions().collect();
    broken_since(&Match::from_decisions(game, played.seed(), played.start().cloned(), &decisions).ok()?, 0).next()
}
