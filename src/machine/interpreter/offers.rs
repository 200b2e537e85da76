//! The legal choices of one decision, held as sets and never listed.

use super::processor::{Portable, Processor};
use super::set::{Registers, Set, keep_scalar};
use crate::program::{Offer, Program, Source};
use model::board::ones;
use model::{Arg, Cell, Decision, Random, Word};

/// The words before a row's set. The first holds the number of choices in earlier rows, and above it the offer.
/// The second holds how many values had been kept, and above it the weight, less one.
pub const HEAD: usize = 2;

#[derive(Clone, Default)]
pub struct Offers {
    /// A row for each set that was offered, and then spare room.
    pub(crate) words: Vec<u64>,
    pub(crate) rows: u32,
    /// The cells' bits and the numbers that loops had reached, and then spare room.
    pub(crate) kept: Vec<i32>,
    pub(crate) kept_count: usize,
    pub total: u32,
    width: usize,
}

/// One choice: a row, its offer, and a bit of its set.
#[derive(Clone, Copy, Default)]
pub struct Choice {
    row: usize,
    pub offer: u32,
    pub bit: u32,
}

#[inline(always)]
fn join(low: u32, high: u32) -> u64 {
    u64::from(low) | u64::from(high) << 32
}

#[inline(always)]
fn split(word: u64) -> (u32, u32) {
    (word as u32, (word >> 32) as u32)
}

impl Offers {
    pub fn new(width: usize) -> Self {
        Self { width, ..Self::default() }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        (self.rows, self.total, self.kept_count) = (0, 0, 0);
    }

    pub fn kept(&self) -> &[i32] {
        &self.kept[..self.kept_count]
    }

    #[inline(always)]
    pub fn keep(&mut self, value: i32) {
        match self.kept.get_mut(self.kept_count) {
            Some(place) => *place = value,
            None => self.keep_in_new_room(value),
        }
        self.kept_count += 1;
    }

    #[cold]
    fn keep_in_new_room(&mut self, value: i32) {
        self.kept.resize(2 * self.kept.len() + 1, value);
    }

    pub fn make_room(&mut self) {
        self.words.resize(2 * self.words.len() + HEAD + self.width, 0);
    }

    /// Becomes just one of another's choices.
    pub fn copy_one(&mut self, other: &Self, choice: Choice, program: &Program) {
        let (kept, count) = (other.kept_for(choice), choice.offer(program).kept);
        self.clear();
        kept[kept.len() - usize::from(count)..].iter().for_each(|&value| self.keep(value));
        if self.words.is_empty() {
            self.make_room();
        }
        self.words[..HEAD].copy_from_slice(&[join(0, choice.offer), count.into()]);
        for (index, word) in (0..).zip(&mut self.words[HEAD..][..self.width]) {
            *word = u64::from(index == choice.bit / 64) << (choice.bit % 64);
        }
        (self.rows, self.total) = (1, 1);
    }

    pub fn copy_all(&mut self, other: &Self) {
        let (words, kept) = (&other.words[..other.rows as usize * (HEAD + other.width)], other.kept());
        self.words.resize(self.words.len().max(words.len()), 0);
        self.words[..words.len()].copy_from_slice(words);
        self.kept.resize(self.kept.len().max(kept.len()), 0);
        self.kept[..kept.len()].copy_from_slice(kept);
        (self.rows, self.total, self.kept_count, self.width) = (other.rows, other.total, kept.len(), other.width);
    }

    /// Fails if there is no room. An empty set is added too: that costs less than the branch would.
    #[inline(always)]
    pub fn try_add<const W: usize>(&mut self, offer: u32, set: Set<W>) -> bool {
        let (start, rows, total, kept) = (self.rows as usize * (HEAD + W), self.rows, self.total, self.kept_count);
        let Some(row) = self.words.get_mut(start..start + HEAD + W) else { return false };
        (row[0], row[1]) = (join(total, offer), kept as u64);
        set.write(row, HEAD);
        (self.rows, self.total) = (rows + 1, total + set.count());
        true
    }

    pub fn weigh_last(&mut self, weight: u32) {
        if let Some(last) = self.rows.checked_sub(1) {
            let word = &mut self.words[last as usize * (HEAD + self.width) + 1];
            *word = join(split(*word).0, weight - 1);
        }
    }

    #[inline(always)]
    pub fn locate_within<const W: usize>(&self, processor: impl Processor, index: u32) -> Choice {
        let row = if self.rows == 1 { 0 } else { self.row_of(index, W) };
        let words = &self.words[row * (HEAD + W)..][..HEAD + W];
        let (before, offer) = split(words[0]);
        Choice { row, offer, bit: Set::<W>::read(words, HEAD).nth(processor, index - before) }
    }

    pub fn locate(&self, index: u32) -> Choice {
        if self.width == 1 {
            return self.locate_within::<1>(Portable, index);
        }
        let row = self.row_of(index, self.width);
        let mut rank = index - self.before(row);
        for (place, &word) in self.set(row).iter().enumerate() {
            match rank.checked_sub(word.count_ones()) {
                Some(rest) => rank = rest,
                None => return self.choice(row, 64 * place + Portable.nth_bit(word, rank) as usize),
            }
        }
        self.choice(row, 0)
    }

    /// The last row that has no more than `index` choices before it.
    #[inline(always)]
    fn row_of(&self, index: u32, width: usize) -> usize {
        let (mut first, mut rows) = (0, self.rows as usize);
        while rows > 12 {
            let middle = first + rows / 2;
            first =
                std::hint::select_unpredictable(split(self.words[middle * (HEAD + width)]).0 <= index, middle, first);
            rows -= rows / 2;
        }
        // A few comparisons side by side finish sooner than a search, whose steps wait for each other.
        let mut found = first;
        for row in first + 1..first + rows {
            found += usize::from(split(self.words[row * (HEAD + width)]).0 <= index);
            keep_scalar();
        }
        found
    }

    #[inline]
    fn row(&self, row: usize) -> &[u64] {
        &self.words[row * (HEAD + self.width)..][..HEAD + self.width]
    }

    #[inline]
    fn set(&self, row: usize) -> &[u64] {
        &self.row(row)[HEAD..]
    }

    #[inline]
    fn before(&self, row: usize) -> u32 {
        if row < self.rows as usize { split(self.row(row)[0]).0 } else { self.total }
    }

    #[inline]
    fn choice(&self, row: usize, bit: usize) -> Choice {
        Choice { row, offer: split(self.row(row)[0]).1, bit: bit as u32 }
    }

    /// Ends with the choice's own kept values.
    #[inline(always)]
    fn kept_for(&self, choice: Choice) -> &[i32] {
        &self.kept[..split(self.row(choice.row)[1]).0 as usize]
    }

    pub fn weight(&self, choice: Choice) -> u32 {
        split(self.row(choice.row)[1]).1 + 1
    }

    pub fn choices(&self) -> impl Iterator<Item = Choice> {
        (0..self.rows as usize).flat_map(move |row| ones(self.set(row)).map(move |bit| self.choice(row, bit)))
    }

    /// Each row that has choices: the index of its first, its offer, the offer's own kept values, and its set.
    #[inline]
    pub fn sets<'a>(
        &'a self,
        program: &'a Program,
    ) -> impl Iterator<Item = (u32, &'a Offer<u16, u32>, &'a [i32], &'a [u64])> {
        self.filled().map(move |choice| {
            let (offer, kept) = (choice.offer(program), self.kept_for(choice));
            (self.before(choice.row), offer, &kept[kept.len() - usize::from(offer.kept)..], self.set(choice.row))
        })
    }

    /// Goes through [`Self::choices`] in plain loops, which a look-ahead finds a good deal quicker, while it is told to.
    #[inline(always)]
    pub fn try_each<E>(&self, mut goes_on: impl FnMut(Choice) -> Result<bool, E>) -> Result<(), E> {
        let (mut left, mut row) = (self.total, 0);
        while left > 0 {
            let words = self.row(row);
            for (first, mut word) in (0..).step_by(64).zip(words[HEAD..].iter().copied()) {
                while word != 0 {
                    if !goes_on(Choice { row, offer: split(words[0]).1, bit: first + word.trailing_zeros() })? {
                        return Ok(());
                    }
                    (word, left) = (word & (word - 1), left - 1);
                }
            }
            row += 1;
        }
        Ok(())
    }

    /// A stand-in for the choices of each row that has any.
    #[inline]
    pub fn filled(&self) -> impl Iterator<Item = Choice> {
        let rows = self.words.chunks_exact(HEAD + self.width).take(self.rows as usize).enumerate();
        let filled = rows.filter(|(_, words)| words[HEAD] != 0 || words[HEAD + 1..].iter().any(|&word| word != 0));
        filled.map(|(row, words)| Choice { row, offer: split(words[0]).1, bit: 0 })
    }

    /// As [`Self::withdraw`] and then [`Self::recount`].
    pub fn withdraw_and_renumber(&mut self, choice: Choice) {
        self.withdraw(choice);
        self.total -= 1;
        for row in choice.row + 1..self.rows as usize {
            self.words[row * (HEAD + self.width)] -= 1;
        }
    }

    pub fn withdraw(&mut self, choice: Choice) {
        self.words[choice.row * (HEAD + self.width) + HEAD + choice.bit as usize / 64] &= !(1 << (choice.bit % 64));
    }

    /// Numbers the choices again after some were withdrawn.
    pub fn recount(&mut self) {
        self.total = 0;
        for row in self.words.chunks_exact_mut(HEAD + self.width).take(self.rows as usize) {
            row[0] = join(self.total, split(row[0]).1);
            self.total += row[HEAD..].iter().map(|word| word.count_ones()).sum::<u32>();
        }
    }

    pub fn draw_by_weight(&self, random: &mut Random) -> u32 {
        let rows = self.words[..self.rows as usize * (HEAD + self.width)].chunks_exact(HEAD + self.width);
        let (mut all, mut after) = (0u32, self.total);
        for row in rows.clone().rev() {
            let (before, weight) = (split(row[0]).0, split(row[1]).1 + 1);
            (all, after) = (all.saturating_add((after - before).saturating_mul(weight)), before);
        }
        let mut ticket = random.below(all);
        if all == self.total {
            return ticket;
        }
        for (index, row) in rows.enumerate() {
            let (before, weight) = (split(row[0]).0, split(row[1]).1 + 1);
            match ticket.checked_sub((self.before(index + 1) - before).saturating_mul(weight)) {
                Some(rest) => ticket = rest,
                None => return before + ticket / weight,
            }
        }
        self.total
    }

    /// Writes a choice's values into the registers that its move reads.
    #[inline(always)]
    pub fn deliver<const W: usize>(&self, program: &Program, registers: &mut Registers, choice: Choice) {
        self.deliver_with(program, registers, choice, |registers, register, bit| {
            Set::<W>::single(bit).write(registers, register)
        });
    }

    /// The same, outside the handlers.
    #[inline(always)]
    pub fn deliver_at_any_width(&self, program: &Program, registers: &mut Registers, choice: Choice) {
        self.deliver_with(program, registers, choice, |registers, register, bit| {
            if self.width > 1 {
                registers[register..][..self.width].fill(0);
            }
            registers[register + ((bit as usize / 64) & (self.width - 1))] = 1 << (bit % 64);
        });
    }

    #[inline(always)]
    fn deliver_with(
        &self,
        program: &Program,
        registers: &mut Registers,
        choice: Choice,
        write_cell: impl Fn(&mut Registers, usize, u32),
    ) {
        let (offer, kept) = (choice.offer(program), self.kept_for(choice));
        let kept = |index: u8| kept[kept.len() - usize::from(offer.kept - index)];
        for &(source, register) in &offer.deliveries {
            let register = usize::from(register);
            match source {
                Source::Picked(rotation) => write_cell(registers, register, choice.bit + u32::from(rotation)),
                Source::KeptCell { index, rotation } => {
                    write_cell(registers, register, kept(index) as u32 + u32::from(rotation));
                }
                Source::KeptNumber(index) | Source::KeptWord { index, .. } => {
                    registers[register] = i64::from(kept(index)) as u64
                }
                Source::PickedWord { first, .. } => registers[register] = (choice.bit + u32::from(first)).into(),
                Source::Number(number) => registers[register] = i64::from(number) as u64,
                Source::Word(word) => registers[register] = word.into(),
            }
        }
    }

    pub fn decision(&self, program: &Program, choice: Choice) -> Decision {
        decode(program, choice.offer(program), self.kept_for(choice), choice.bit)
    }
}

impl Choice {
    #[inline(always)]
    pub fn offer(self, program: &Program) -> &Offer<u16, u32> {
        &program.offers[self.offer as usize]
    }
}

/// `kept` ends with the offer's own kept values.
pub fn decode(program: &Program, offer: &Offer<u16, u32>, kept: &[i32], bit: u32) -> Decision {
    let kept = &kept[kept.len() - usize::from(offer.kept)..];
    let cell = |bit: usize, rotation: u16| {
        let bit = (bit + usize::from(rotation)) % (64 * program.board.width);
        Arg::Cell(program.board.cell_at_bit(bit).unwrap_or(Cell(0)))
    };
    let arg = |source: &Source| match *source {
        Source::Picked(rotation) => cell(bit as usize, rotation),
        Source::KeptCell { index, rotation } => cell(kept[usize::from(index)] as usize, rotation),
        Source::KeptNumber(index) => Arg::Number(kept[usize::from(index)]),
        Source::PickedWord { first, .. } => Arg::Word(Word(first + bit as u16)),
        Source::KeptWord { index, .. } => Arg::Word(Word(kept[usize::from(index)] as u16)),
        Source::Number(number) => Arg::Number(number),
        Source::Word(word) => Arg::Word(Word(word)),
    };
    Decision::new(offer.action, offer.args.iter().map(arg))
}
