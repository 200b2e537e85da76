//! What the plain program has written down.

use crate::program::Spoken;
use model::trail::Footprint;
use model::{Arg, Cell, ClauseId, Event, Happening, Picking, PromiseReading, Quoted, Reason, Refusal, Saying, Word};

#[derive(Default)]
pub struct Log {
    pub is_on: bool,
    pub events: Vec<Event>,
    /// The places among the events of clauses that fired, and ended with no other event.
    pub idle: Vec<usize>,
    pub refusals: Vec<Refusal>,
    /// The redefinitions that applied.
    pub notes: Vec<ClauseId>,
    pub readings: Vec<PromiseReading>,
    pub trail: Vec<Footprint>,
    /// The last choice of several things that was asked.
    pub picking: Option<Picking>,
    /// The place among the events at which to take a still.
    pub still_at: Option<usize>,
    /// The state's named parts, as they stood then.
    pub still: Vec<u64>,
    /// The values for the next text.
    quoted: Vec<Quoted>,
    /// Those of the calls that are running.
    reasons: Vec<Reason>,
}

impl Log {
    pub(super) fn close(&mut self, clause: ClauseId) {
        if self.events.last() == Some(&Event::new(clause, Happening::Fired)) {
            self.idle.push(self.events.len() - 1);
        }
    }

    pub(super) fn hear(&mut self, spoken: &Spoken, clause: ClauseId, cells: impl Iterator<Item = Cell>, number: u64) {
        let mut saying = |parts: &[String]| Saying { parts: parts.to_vec(), values: std::mem::take(&mut self.quoted) };
        match spoken {
            Spoken::Said(parts) => self.events.push(Event::new(clause, Happening::Said(saying(parts)))),
            Spoken::Reason(parts) => self.reasons.push(Reason { clause, saying: saying(parts) }),
            &Spoken::Promise { promise, opens_turn } => {
                let (margin, events_before) = (number as i64, self.events.len());
                self.readings.push(PromiseReading { promise, margin, opens_turn, broken: None, events_before });
            }
            Spoken::Broken(parts) => {
                let reason = saying(parts);
                self.readings.last_mut().into_iter().for_each(|reading| reading.broken = Some(reason.clone()));
            }
            Spoken::Number => self.quoted.push(Quoted::Number(number as i64)),
            Spoken::Word => self.quoted.push(Quoted::Word(Word(number as u16))),
            Spoken::Cells => self.quoted.push(Quoted::Cells(cells.collect())),
            Spoken::ReasonLapsed => _ = self.reasons.pop(),
            Spoken::LeastPicks => self.picking = Some(Picking { least: number as usize, ..Picking::default() }),
            Spoken::MostPicks => self.picking.get_or_insert_default().most = number as usize,
            &Spoken::Picked(thing) => {
                self.picking.get_or_insert_default().picked.extend(std::iter::repeat_n(thing, number as usize));
            }
            Spoken::PickedCells => self.picking.get_or_insert_default().picked.extend(cells.map(Arg::Cell)),
            Spoken::Ending => {
                let what = Happening::Ending { winner: Word(number as u16), reasons: self.reasons.clone() };
                self.events.push(Event::new(clause, what));
            }
        }
    }
}
