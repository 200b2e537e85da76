//! The parts of judging choices that need no search. The interpreter leads a search, from site to site.

use super::builder::{Comparison, Scalar, Size, Truth, ZERO};
use super::calling::Surroundings;
use super::offering::OFFER;
use super::places::{ATTEMPTS, ENOUGH, GOAL, KEPT_COUNT, RESUME, SEARCHED_CHAIN, TOTAL};
use super::translator::{TableName, Translator};
use crate::interpreter::Goal;
use crate::interpreter::inside::HEAD;
use std::mem::offset_of;

impl Translator<'_> {
    /// Ends a look-ahead at an `Ask`, unless it is searching a chain that goes on there.
    pub fn stop_at_site_if(&mut self, stops: Truth, ask: u32) {
        let site = self.program.site_at(ask);
        if !site.continues_chain || !site.obligations.iter().any(|obligation| obligation.looks_ahead()) {
            return self.hand_over_if(stops, ask);
        }
        self.aside(stops, false, |this| {
            for (place, wanted) in [(GOAL, Goal::Leg as u64), (SEARCHED_CHAIN, site.chain.into())] {
                let is_other = this.is(place, Comparison::NotEqual, wanted);
                this.hand_over_if(is_other, ask);
            }
            let (attempts, enough) = (this.read(ATTEMPTS), this.read(ENOUGH));
            let has_enough = this.code.compare(attempts, Comparison::UnsignedGreaterThanOrEqual, enough);
            this.hand_over_if(has_enough, ask);
            this.write_now(GOAL, Scalar::Known(Goal::Offers as u64));
            this.write_later(RESUME, Scalar::Known(ask.into()));
            this.write_later(KEPT_COUNT, ZERO);
            this.clear_rows();
            this.jump_to_shared(ask + 1);
        });
    }

    pub fn narrow(&mut self, address: u32) {
        let pauses = self.is(GOAL, Comparison::Equal, Goal::Offers as u64);
        let has_offers = self.is(TOTAL, Comparison::NotEqual, 0);
        let is_needed = self.code.either(pauses, has_offers);
        self.aside(is_needed, false, |this| {
            let (goes_on, are_alike) =
                (this.is(GOAL, Comparison::NotEqual, Goal::Offers as u64), this.all_attempt_alike(address));
            let (is_settled, obliged) = (this.code.both(goes_on, are_alike), this.instruction(address).wide);
            this.aside(is_settled, false, |this| this.jump_to_shared(obliged));
            this.hand_over(address);
        });
        self.clear_rows();
    }

    /// Whether the choices at a `Narrow` plainly all meet the site's one obligation, and nothing else is to be judged.
    fn all_attempt_alike(&mut self, address: u32) -> Truth {
        let (Some(stretch), program) = (&self.plan.gathering[address as usize], self.program) else {
            return Truth::Known(false);
        };
        let (site, attempts) =
            (program.site_at(stretch.start), |offer: u32| program.offers[offer as usize].attempts & 1 == 1);
        let ([obligation], []) = (site.obligations.as_slice(), site.checks.as_slice()) else {
            return Truth::Known(false);
        };
        let mut offers = (stretch.start..address).map(|at| self.instruction(at)).filter(|earlier| earlier.op.offers());
        let others = match self.path.rows.clone() {
            _ if obligation.has_amount => return Truth::Known(false),
            _ if offers.all(|offer| attempts(offer.wide)) => Vec::new(),
            Some(rows) => rows.into_iter().filter(|row| !attempts(row.offer)).flat_map(|row| row.cells).collect(),
            None => vec![self.stored_cells_that_attempt_nothing()],
        };
        let others = others.into_iter().fold(ZERO, |all, word| self.code.or(all, word));
        let are_alike = if obligation.most { self.is(TOTAL, Comparison::Equal, 1) } else { Truth::Known(true) };
        let has_no_others = self.code.is_zero(others, true);
        self.code.both(are_alike, has_no_others)
    }

    /// The union of all the words of those rows.
    fn stored_cells_that_attempt_nothing(&mut self) -> Scalar {
        let (program, bytes, (base, words)) = (self.program, Scalar::Known(self.row_bytes() as u64), self.next_row());
        let masks = self.table(TableName::Unattempted, || {
            program.offers.iter().map(|offer| if offer.attempts & 1 == 0 { u64::MAX } else { 0 }).collect()
        });
        let first = self.around(offset_of!(Surroundings, rows));
        let end = self.code.add(base, Scalar::Known(8 * words as u64));
        self.code.repeat(
            &[ZERO, first],
            |code, state| code.compare(state[1], Comparison::UnsignedLessThan, end),
            |code, state| {
                let (offer, cells) =
                    (code.load(Size::U32, state[1], OFFER), code.load_set(state[1], HEAD, program.offer_width));
                let (mask, cells) =
                    (code.row(masks, offer, 8), cells.into_iter().fold(ZERO, |all, word| code.or(all, word)));
                let mask = code.load(Size::U64, mask, 0);
                let others = code.and(cells, mask);
                vec![code.or(state[0], others), code.add(state[1], bytes)]
            },
        )[0]
    }
}
