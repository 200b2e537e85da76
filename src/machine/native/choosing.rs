//! Finds the row that a drawn choice is in.

use super::builder::{Comparison, Scalar, Size};
use super::calling::Surroundings;
use super::delivering::{DELIVERY_BYTES, Delivery, FoundRow, rotations};
use super::offering::{BEFORE, KEPT, MOST_ROWS_IN_HAND, OFFER};
use super::path::OfferRow;
use super::places::{KEPT_COUNT, RESUME, ROWS, TOTAL};
use super::plan::SPARE_ROWS;
use super::translator::Translator;
use crate::interpreter::inside::HEAD;
use crate::program::TRIED;
use std::mem::offset_of;

impl Translator<'_> {
    /// Ends the path by making the choice at an index, for the `Decide` at an address.
    pub fn take_choice(&mut self, address: u32, index: Scalar) {
        let Some(rows) = self.path.rows.take().filter(|rows| !rows.is_empty()) else {
            let (row, offers) = (self.stored_row(index), self.offers_of_site(address));
            return self.take_from(address, &row, &offers);
        };
        // The branch between moves cannot be guessed. Taken first, it is settled sooner, and leaves fewer rows to search.
        let likeness = |row: &OfferRow| self.plan.likenesses[row.offer as usize];
        let mut moves: Vec<&[OfferRow]> = rows.chunk_by(|one, next| likeness(one) == likeness(next)).collect();
        let is_scattered =
            |place: usize| moves[..place].iter().any(|earlier| likeness(&earlier[0]) == likeness(&moves[place][0]));
        if (0..moves.len()).any(is_scattered) {
            moves = vec![&rows];
        }
        for pair in moves.windows(2) {
            let is_earlier = self.code.compare(index, Comparison::UnsignedLessThan, pair[1][0].before);
            self.aside(is_earlier, false, |this| this.take_in_hand(address, pair[0], index));
        }
        self.take_in_hand(address, moves[moves.len() - 1], index);
    }

    fn take_from(&mut self, address: u32, row: &FoundRow, offers: &[u32]) {
        // Nothing but a trial reads these again before the next `Ask` or `Turn` sets them.
        let is_tried = self.instruction(address).small >= TRIED;
        self.forget(|place| !is_tried && [ROWS, TOTAL, KEPT_COUNT, RESUME].contains(&place));
        self.deliver(address, row, offers);
    }

    fn take_in_hand(&mut self, address: u32, rows: &[OfferRow], index: Scalar) {
        let offers: Vec<u32> = rows.iter().map(|row| row.offer).collect();
        let places = offers.iter().map(|&offer| u64::from(offer) * DELIVERY_BYTES);
        if let [row] = rows {
            let (place, rank) = (Scalar::Known(places.sum()), self.code.subtract(index, row.before));
            let row = FoundRow { delivery: Delivery::Place(place), rank, kept: row.kept, cells: row.cells.clone() };
            return self.take_from(address, &row, &offers);
        }
        let likeness = |offer: u32| self.plan.likenesses[offer as usize];
        let are_alike = self.width == 1 && offers.iter().all(|&offer| likeness(offer) == likeness(offers[0]));
        let all_rotations: Option<Vec<u64>> =
            offers.iter().map(|&offer| rotations(&self.program.offers[offer as usize]).filter(|_| are_alike)).collect();
        let delivery = if all_rotations.is_some() { Delivery::Rotations } else { Delivery::Place };
        // The delivery rides above the count of earlier choices, so that one word less is selected.
        let count_bits = (64 * self.width * (MOST_ROWS_IN_HAND + 1)).ilog2() + 1;
        let riders: Vec<u64> =
            all_rotations.unwrap_or_else(|| places.collect()).iter().map(|it| it << count_bits).collect();
        let found = self.row_in_hand(rows, &riders, index);
        let rank = self.code.subtract(index, found[0]);
        let row = FoundRow {
            delivery: delivery(self.code.shift_right(found[0], Scalar::Known(count_bits.into()))),
            rank: self.code.and(rank, Scalar::Known((1 << count_bits) - 1)),
            kept: found[1 + self.width],
            cells: found[1..=self.width].to_vec(),
        };
        self.take_from(address, &row, &offers);
    }

    /// Of the last row that has no more than `index` choices before it: that count plus its rider, its cells, and the
    /// count of kept values.
    fn row_in_hand(&mut self, rows: &[OfferRow], riders: &[u64], index: Scalar) -> Vec<Scalar> {
        if let [row] = rows {
            return [&[self.code.add(row.before, Scalar::Known(riders[0]))], &row.cells[..], &[row.kept]].concat();
        }
        let middle = rows.len().div_ceil(2);
        let earlier = self.row_in_hand(&rows[..middle], riders, index);
        let later = self.row_in_hand(&rows[middle..], &riders[middle..], index);
        let is_later = self.code.compare(rows[middle].before, Comparison::UnsignedLessThanOrEqual, index);
        self.code.select_set(is_later, &later, &earlier)
    }

    /// Looks at every fourth row and then at three more, so that the number of rounds seldom changes.
    fn stored_row(&mut self, index: Scalar) -> FoundRow {
        let ((base, words), bytes) = (self.next_row(), self.row_bytes());
        let (first, width, code) = (self.around(offset_of!(Surroundings, rows)), self.width, &mut self.code);
        let end = code.add(base, Scalar::Known(8 * words as u64));
        (0..SPARE_ROWS as i32)
            .for_each(|spare| code.store(Size::U32, end, spare * bytes + BEFORE, Scalar::Known(u32::MAX.into())));
        let stride = Scalar::Known((SPARE_ROWS as u64 + 1) * bytes as u64);
        let second = code.add(first, stride);
        let group = code.repeat(
            &[first, second],
            |code, words| code.compare(words[1], Comparison::UnsignedLessThan, end),
            |code, words| {
                let before = code.load(Size::U32, words[1], BEFORE);
                let is_reached = code.compare(before, Comparison::UnsignedLessThanOrEqual, index);
                vec![code.select(is_reached, words[1], words[0]), code.add(words[1], stride)]
            },
        )[0];
        let found = (1..=SPARE_ROWS as i32).fold(group, |found, later| {
            let (before, row) = (
                code.load(Size::U32, group, later * bytes + BEFORE),
                code.add(group, Scalar::Known((later * bytes) as u64)),
            );
            let is_reached = code.compare(before, Comparison::UnsignedLessThanOrEqual, index);
            code.select(is_reached, row, found)
        });
        let [offer, before, kept] = [OFFER, BEFORE, KEPT].map(|field| code.load(Size::U32, found, field));
        let (delivery, rank) = (code.multiply(offer, Scalar::Known(DELIVERY_BYTES)), code.subtract(index, before));
        FoundRow { delivery: Delivery::Place(delivery), rank, kept, cells: code.load_set(found, HEAD, width) }
    }

    fn offers_of_site(&self, address: u32) -> Vec<u32> {
        let site = self.plan.gathering[address as usize].clone().into_iter().flatten();
        site.map(|inside| self.instruction(inside)).filter(|line| line.op.offers()).map(|line| line.wide).collect()
    }
}
