//! A chain that is written by its two ends, and perhaps some of the cells between, as in `11x27`.

use super::fit::journey;
use super::{Alphabet, Misread};
use crate::record::fault;
use crate::{Game, State, Status};
use model::{Cell, Decision, Happening};

/// How many legs may be tried out for one move.
const BUDGET: usize = 5_000;

#[derive(Clone)]
struct Chain {
    decisions: Vec<Decision>,
    /// Where it starts, and each cell that it lands on.
    path: Vec<Cell>,
    state: State,
}

/// The decisions of the one whole chain that passes through the cells, from the first to the last.
pub fn chain_through(plain: &Game, state: &State, cells: &[Cell]) -> Result<Option<Vec<Decision>>, Misread> {
    let mut found: Vec<Chain> = Vec::new();
    for chain in chains_from(plain, state, cells[0])? {
        let mut path = chain.path.iter();
        let fits = chain.path.last() == cells.last() && cells.iter().all(|cell| path.any(|other| other == cell));
        if fits && found.iter().all(|other| other.state != chain.state) {
            found.push(chain);
        }
    }
    if found.len() > 1 {
        let alphabet = Alphabet::new(plain.info());
        let text = |path: &[Cell]| path.iter().map(|&cell| alphabet.cell_text(cell)).collect::<Vec<_>>().join("x");
        let candidates = found.iter().map(|chain| text(&chain.path)).collect();
        return Err(Misread::Ambiguous { text: text(cells), candidates });
    }
    Ok(found.pop().map(|chain| chain.decisions))
}

fn chains_from(plain: &Game, state: &State, from: Cell) -> Result<Vec<Chain>, Misread> {
    let Status::Decide(asked) = plain.status(state) else { return Ok(Vec::new()) };
    let (mut open, mut whole) =
        (vec![Chain { decisions: Vec::new(), path: vec![from], state: state.clone() }], Vec::new());
    let mut legs_tried = 0;
    while let Some(chain) = open.pop() {
        for decision in plain.legal(&chain.state)? {
            let goes_on = journey(plain.info(), &decision).is_some_and(|(from, _)| chain.path.last() == Some(&from));
            if !goes_on && (decision != Decision::STOP || chain.decisions.is_empty()) {
                continue;
            }
            legs_tried += 1;
            if legs_tried > BUDGET {
                return Err(fault("too many chains start there; give every cell that this one lands on").into());
            }
            let (state, events) = plain.apply_traced(&chain.state, &decision)?;
            let mut next = Chain { state, ..chain.clone() };
            next.decisions.push(decision);
            next.path.extend(events.iter().filter_map(|event| match &event.what {
                Happening::Decided { by: Some(_), decision, .. } => journey(plain.info(), decision).map(|(_, to)| to),
                _ => None,
            }));
            match plain.status(&next.state) {
                Status::Decide(prompt) if prompt.continues_chain && prompt.seat == asked.seat => open.push(next),
                _ => whole.push(next),
            }
        }
    }
    Ok(whole)
}
