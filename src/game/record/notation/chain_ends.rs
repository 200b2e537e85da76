//! A chain that is written by its two ends, and perhaps some of the cells between, as in `11x27` or `24/13`.

use super::fit::journey;
use super::{Alphabet, Misread};
use crate::record::fault;
use crate::{Game, Prompt, State, Status};
use model::{Cell, Decision, Happening};

/// How many legs may be tried out for one move.
const BUDGET: usize = 5_000;

/// One piece's moves in a row.
#[derive(Clone)]
struct Trip {
    decisions: Vec<Decision>,
    /// Where it starts, and each cell that it lands on.
    path: Vec<Cell>,
    state: State,
    /// Whether the chain has come to its end.
    is_whole: bool,
    /// How many of other players' pieces it has moved or removed.
    hits: usize,
}

/// The decisions of the one whole chain that passes through the cells, from the first to the last.
pub fn chain_through(plain: &Game, state: &State, cells: &[Cell]) -> Result<Option<Vec<Decision>>, Misread> {
    let trips = trips_from(plain, state, cells[0])?.into_iter();
    let fits = |trip: &Trip| trip.is_whole && trip.path.last() == cells.last() && trip.passes(cells);
    the_only(plain, cells, trips.filter(fits))
}

/// The same along a route, where the chain may go on afterwards. A hit on the way is meant only if its cell is given.
pub fn trip_through(plain: &Game, state: &State, cells: &[Cell]) -> Result<Option<Vec<Decision>>, Misread> {
    let mut trips = trips_from(plain, state, cells[0])?;
    trips.retain(|trip| trip.passes(cells));
    let length = |trip: &Trip| trip.path.iter().position(|cell| Some(cell) == cells.last());
    let rank = |trip: &Trip| (length(trip), trip.decisions.len(), trip.hits);
    let best = trips.iter().map(rank).min();
    the_only(plain, cells, trips.into_iter().filter(|trip| Some(rank(trip)) == best))
}

impl Trip {
    fn passes(&self, cells: &[Cell]) -> bool {
        let mut path = self.path.iter();
        cells.iter().all(|cell| path.any(|other| other == cell))
    }
}

fn the_only(plain: &Game, cells: &[Cell], trips: impl Iterator<Item = Trip>) -> Result<Option<Vec<Decision>>, Misread> {
    let (mut found, is_a_race) = (Vec::<Trip>::new(), !plain.info().notation.routes.is_empty());
    for trip in trips {
        if found.iter().all(|other| other.state != trip.state && !(is_a_race && other.path == trip.path)) {
            found.push(trip);
        }
    }
    if found.len() > 1 {
        let (alphabet, joint) = (Alphabet::new(plain.info()), if is_a_race { "-" } else { "x" });
        let text = |path: &[Cell]| path.iter().map(|&cell| alphabet.cell_text(cell)).collect::<Vec<_>>().join(joint);
        let candidates = found.iter().map(|trip| text(&trip.path)).collect();
        return Err(Misread::Ambiguous { text: text(cells), candidates });
    }
    Ok(found.pop().map(|trip| trip.decisions))
}

fn trips_from(plain: &Game, state: &State, from: Cell) -> Result<Vec<Trip>, Misread> {
    let Status::Decide(asked) = plain.status(state) else { return Ok(Vec::new()) };
    let start = Trip { decisions: Vec::new(), path: vec![from], state: state.clone(), is_whole: false, hits: 0 };
    let (mut open, mut trips) = (vec![start], Vec::new());
    let landing = |path: &[Cell], decision: &Decision| {
        journey(plain.info(), decision).filter(|(from, _)| path.last() == Some(from)).map(|(_, to)| to)
    };
    while let Some(trip) = open.pop() {
        for decision in plain.legal(&trip.state)? {
            if landing(&trip.path, &decision).is_none() && (decision != Decision::STOP || trip.decisions.is_empty()) {
                continue;
            }
            if trips.len() >= BUDGET {
                return Err(fault("too many chains start there; give every cell that this one lands on").into());
            }
            let (state, events) = plain.apply_traced(&trip.state, &decision)?;
            let mut next = Trip { state, ..trip.clone() };
            next.decisions.push(decision);
            for event in events {
                match event.what {
                    Happening::Decided { by: Some(_), decision, .. } => {
                        next.path.extend(landing(&next.path, &decision))
                    }
                    Happening::Moved { piece, .. } | Happening::Removed(piece) => {
                        next.hits += usize::from(piece.owner != asked.player);
                    }
                    _ => {}
                }
            }
            let goes_on = |prompt: Prompt| prompt.continues_chain && prompt.seat == asked.seat;
            next.is_whole = !matches!(plain.status(&next.state), Status::Decide(prompt) if goes_on(prompt));
            open.extend((!next.is_whole).then(|| next.clone()));
            trips.push(next);
        }
    }
    Ok(trips)
}
