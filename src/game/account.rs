//! What the plain program reports of one run.

use super::{Fault, Game, Runner, State};
use language::check::Rulebook;
use machine::interpreter::Log;
use model::trail::Footprint;
use model::{ClauseId, Event, Happening, PromiseReading, RefusalKind};

pub struct Account {
    pub state: State,
    pub events: Vec<Event>,
    /// The prohibitions, obligations and redefinitions that applied. They leave no event, and count even where they
    /// left nothing to decide.
    pub shaping: Box<[ClauseId]>,
    pub readings: Box<[PromiseReading]>,
    pub trail: Vec<Footprint>,
    /// How many things were written down, as a measure of the work.
    pub length: u64,
}

impl Account {
    pub(super) fn new(game: &Game, runner: &Runner, mut log: Log) -> Result<Self, Fault> {
        let by_rules =
            log.refusals.iter().filter(|refusal| !matches!(refusal.kind, RefusalKind::Need | RefusalKind::Choice));
        let length = (log.refusals.len() + log.events.len() + log.trail.len()) as u64;
        let mut shaping = log.notes;
        shaping.extend(by_rules.map(|refusal| refusal.clause).chain(game.0.program.always_applied.iter().copied()));
        let state = runner.state();
        shaping.extend(game.clauses_in_payoffs(&state));
        shaping.sort_unstable();
        shaping.dedup();
        let mut readings: Box<[PromiseReading]> =
            [log.readings, game.last_readings(&state, log.events.len())?].concat().into();
        let (events, kept_before) = with_counts_summed(game.rulebook(), log.events);
        readings.iter_mut().for_each(|reading| reading.events_before = kept_before[reading.events_before]);
        log.trail.iter_mut().for_each(|footprint| footprint.events = kept_before[footprint.events]);
        // A match keeps these for every decision, so they are copied into just the room that they need.
        Ok(Self { state, events: events.to_vec(), shaping: shaping[..].into(), readings, trail: log.trail, length })
    }
}

/// A count that changes one by one, for the sake of its hooks, is told as the one change that its rule wrote. Also gives
/// how many events are kept before each place in the old list.
fn with_counts_summed(book: &Rulebook, events: Vec<Event>) -> (Vec<Event>, Vec<usize>) {
    let (mut kept, mut kept_before) = (Vec::<Event>::new(), vec![0]);
    for event in events {
        let earlier = kept.iter_mut().rfind(|it| it.what != Happening::Fired || it.clause == event.clause);
        let earlier = earlier.filter(|it| it.clause == event.clause && book.counts_one_by_one(event.clause));
        if !earlier.is_some_and(|earlier| add_to(&mut earlier.what, &event.what)) {
            kept.push(event);
        }
        kept_before.push(kept.len());
    }
    (kept, kept_before)
}

/// Says whether the two change one count in one direction.
fn add_to(earlier: &mut Happening, later: &Happening) -> bool {
    use Happening::{Marked, Stored, Tagged};
    let (sum, more, is_same) = match (earlier, later) {
        (Tagged { piece, tag, change }, Tagged { piece: other, tag: same, change: more }) => {
            (change, *more, piece.cell == other.cell && *tag == *same)
        }
        (Marked { cell, mark, owner, change }, Marked { cell: other, mark: same, owner: whose, change: more }) => {
            (change, *more, (*cell, *mark, *owner) == (*other, *same, *whose))
        }
        (Stored { store, token, change }, Stored { store: other, token: same, change: more }) => {
            (change, *more, *store == *other && *token == *same)
        }
        _ => return false,
    };
    let goes_on = is_same && sum.signum() == more.signum();
    *sum += if goes_on { more } else { 0 };
    goes_on
}
