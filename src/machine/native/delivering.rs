//! Hands a drawn choice's values to its move.
//!
//! Offers that lead to one body differ only in numbers, which are read from a table so that no branch depends on them.

use super::builder::{Comparison, ONE, Scalar, Size, Truth, ZERO};
use super::calling::Surroundings;
use super::sets::SetWords;
use super::translator::{TableName, Translator};
use crate::interpreter::inside::pick_bit;
use crate::program::{Offer, Operand, Source};
use model::MAX_ARGS;
use std::cmp::Reverse;
use std::mem::offset_of;

pub const DELIVERY_BYTES: u64 = size_of::<DeliveryRow>() as u64;

const ROTATION_BITS: usize = 6;
const MOST_ROTATIONS: usize = 3;

/// How to tell which offer a choice is of.
#[derive(Clone, Copy)]
pub enum Delivery {
    /// Where it is in the table, in bytes.
    Place(Scalar),
    /// What [`rotations`] gives, among offers that differ in nothing else. That saves a wait for the table.
    Rotations(Scalar),
}

/// For an offer on a board of one word, if all its values are the picked cell rotated: the amounts, side by side.
pub fn rotations(offer: &Offer<u16, u32>) -> Option<u64> {
    offer.deliveries.iter().enumerate().try_fold(0, |all, (place, &(source, _))| match source {
        Source::Picked(amount) if place < MOST_ROTATIONS => {
            Some(all | u64::from(amount % 64) << (ROTATION_BITS * place))
        }
        _ => None,
    })
}

/// The row of offers that a choice is in.
pub struct FoundRow {
    pub delivery: Delivery,
    /// How many of its choices come earlier.
    pub rank: Scalar,
    /// How many values had been kept.
    pub kept: Scalar,
    pub cells: SetWords,
}

/// A row of the table.
#[repr(C, align(128))]
struct DeliveryRow {
    likeness: i32,
    values: [ValueSource; MAX_ARGS],
}

/// A value is `constant`, plus either a kept value or, for a cell, the bit that was picked.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C)]
struct ValueSource {
    /// How far before the end of the row's kept values; 0 if it is not one of them.
    back: i32,
    constant: i32,
}

/// The bit that was drawn.
#[derive(Clone, Copy)]
struct Picked {
    word: Scalar,
    index: Scalar,
}

/// What is known of the choice as its values are worked out.
struct Drawn {
    picked: Picked,
    /// Its place is now an address.
    delivery: Delivery,
    kept: Scalar,
}

impl Translator<'_> {
    /// `offers` are those that the row may be of.
    pub fn deliver(&mut self, address: u32, row: &FoundRow, offers: &[u32]) {
        let (program, likenesses) = (self.program, &self.plan.likenesses);
        let mut groups: Vec<(u32, Vec<&Offer<u16, u32>>)> = Vec::new();
        for (offer, likeness) in
            offers.iter().map(|&offer| (&program.offers[offer as usize], likenesses[offer as usize]))
        {
            match groups.iter_mut().find(|group| group.0 == likeness) {
                Some((_, group)) => group.push(offer),
                None => groups.push((likeness, vec![offer])),
            }
        }
        groups.sort_by_key(|(_, group)| Reverse(self.plan.record(group[0].body).runs));
        let sources = groups.iter().flat_map(|(_, group)| group).flat_map(|offer| &offer.deliveries);
        let is_picked =
            sources.into_iter().any(|(source, _)| matches!(source, Source::Picked(_) | Source::PickedWord { .. }));
        let picked = if is_picked { self.pick(&row.cells, row.rank) } else { Picked { word: ZERO, index: ZERO } };
        let table = self.table(TableName::Deliveries, || {
            program.offers.iter().zip(likenesses).map(|(offer, &likeness)| DeliveryRow::new(offer, likeness)).collect()
        });
        let delivery = match row.delivery {
            Delivery::Place(place) => Delivery::Place(self.code.add(table, place)),
            rotations => rotations,
        };
        let drawn = Drawn { picked, delivery, kept: row.kept };
        let Some(((_, last), others)) = groups.split_last() else { return self.hand_over(address) };
        let drawn_likeness = match delivery {
            Delivery::Place(address) => self.code.load(Size::I32, address, 0),
            Delivery::Rotations(_) => ZERO,
        };
        for (likeness, group) in others {
            let is_it = self.code.compare(drawn_likeness, Comparison::Equal, Scalar::Known((*likeness).into()));
            self.aside(is_it, false, |this| this.enter_body(group, &drawn));
        }
        self.enter_body(last, &drawn);
    }

    /// The bit that has `rank` others below it.
    fn pick(&mut self, cells: &[Scalar], rank: Scalar) -> Picked {
        let (mut picked, mut passed, mut before) = (Picked { word: cells[0], index: ZERO }, ZERO, ZERO);
        for index in 1..cells.len() {
            let ones = self.code.count_ones(cells[index - 1]);
            passed = self.code.add(passed, ones);
            let is_later = self.code.compare(passed, Comparison::UnsignedLessThanOrEqual, rank);
            picked.word = self.code.select(is_later, cells[index], picked.word);
            picked.index = self.code.select(is_later, Scalar::Known(index as u64), picked.index);
            before = self.code.select(is_later, passed, before);
        }
        let rank = self.code.subtract(rank, before);
        let word = if rank == ZERO {
            self.code.lowest_cell(&[picked.word])[0]
        } else if self.deposits {
            let bit = self.code.shift_left(ONE, rank);
            self.code.deposit(bit, picked.word)
        } else {
            self.let_go_of_stored();
            self.code.call(pick_bit as extern "C" fn(u64, u64) -> u64 as usize as u64, &[picked.word, rank])
        };
        Picked { word, ..picked }
    }

    fn enter_body(&mut self, group: &[&Offer<u16, u32>], drawn: &Drawn) {
        for (place, &(source, register)) in group[0].deliveries.iter().enumerate() {
            let recipes: Vec<ValueSource> =
                group.iter().map(|offer| ValueSource::new(offer, offer.deliveries[place].0)).collect();
            let start = offset_of!(DeliveryRow, values) + place * size_of::<ValueSource>();
            let mut part = |offset: usize, of: fn(&ValueSource) -> i32| match recipes
                .iter()
                .all(|recipe| of(recipe) == of(&recipes[0]))
            {
                true => Scalar::Known(i64::from(of(&recipes[0])) as u64),
                false => match drawn.delivery {
                    Delivery::Place(address) => self.code.load(Size::I32, address, (start + offset) as i32),
                    Delivery::Rotations(all) => {
                        self.code.shift_right(all, Scalar::Known((ROTATION_BITS * place) as u64))
                    }
                },
            };
            let back = part(offset_of!(ValueSource, back), |recipe| recipe.back);
            let constant = part(offset_of!(ValueSource, constant), |recipe| recipe.constant);
            let is_kept = match recipes.iter().all(|recipe| recipe.back > 0) {
                true => Truth::Known(true),
                false => self.code.is_zero(back, false),
            };
            let kept = if back == ZERO { ZERO } else { self.kept_value(drawn.kept, back) };
            let value = match source.operand() {
                Operand::Set => self.delivered_cell(drawn.picked, is_kept, kept, constant),
                _ if let Source::PickedWord { .. } = source => {
                    let bit = self.code.trailing_zeros(drawn.picked.word);
                    vec![self.code.add(bit, constant)]
                }
                _ => vec![self.code.select(is_kept, kept, constant)],
            };
            self.assign(register, &value);
        }
        self.jump_to_body(group[0].body);
    }

    /// With a `back` of 0 it reads the spare room, and the value goes unused.
    fn kept_value(&mut self, count: Scalar, back: Scalar) -> Scalar {
        let (kept, index) = (self.around(offset_of!(Surroundings, kept)), self.code.subtract(count, back));
        let address = self.code.row(kept, index, 4);
        self.code.load(Size::I32, address, 0)
    }

    fn delivered_cell(&mut self, picked: Picked, is_kept: Truth, kept: Scalar, rotation: Scalar) -> SetWords {
        let code = &mut self.code;
        if self.width == 1 {
            let kept = code.shift_left(ONE, kept);
            let cell = code.select(is_kept, kept, picked.word);
            return vec![code.rotate_left(cell, rotation)];
        }
        if is_kept == Truth::Known(false) && rotation == ZERO {
            return code.in_word(picked.word, picked.index, self.width);
        }
        let within = code.trailing_zeros(picked.word);
        let bit = code.row(within, picked.index, 64);
        let bit = code.select(is_kept, kept, bit);
        let bit = code.add(bit, rotation);
        code.single(bit, self.width)
    }
}

impl DeliveryRow {
    fn new(offer: &Offer<u16, u32>, likeness: u32) -> Self {
        let mut values = [ValueSource::default(); MAX_ARGS];
        values
            .iter_mut()
            .zip(&offer.deliveries)
            .for_each(|(value, &(source, _))| *value = ValueSource::new(offer, source));
        Self { likeness: likeness as i32, values }
    }
}

impl ValueSource {
    fn new(offer: &Offer<u16, u32>, source: Source) -> Self {
        let back = |index: u8| i32::from(offer.kept - index);
        match source {
            Source::Picked(offset) | Source::PickedWord { first: offset, .. } => {
                Self { back: 0, constant: offset.into() }
            }
            Source::KeptCell { index, rotation } => Self { back: back(index), constant: rotation.into() },
            Source::KeptNumber(index) | Source::KeptWord { index, .. } => Self { back: back(index), constant: 0 },
            Source::Number(number) => Self { back: 0, constant: number },
            Source::Word(word) => Self { back: 0, constant: word.into() },
        }
    }
}
