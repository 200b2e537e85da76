//! The legal choices of one decision, held as sets and never listed.

use super::Registers;
use super::set::Set;
use crate::board::ones;
use crate::model::{Arg, Cell, Decision, Random, Word};
use crate::program::{Offer, Program, Source};

#[derive(Clone, Default)]
pub struct Offers {
    pub heads: Vec<Head>,
    /// A set for each head.
    sets: Vec<u64>,
    /// The cells' bits and the numbers that loops had reached.
    pub kept: Vec<i32>,
    pub total: u32,
    width: usize,
}

#[derive(Clone, Copy)]
pub struct Head {
    /// How many choices come before this one's.
    before: u32,
    pub offer: u32,
    kept_end: u32,
    pub weight: u32,
}

/// One choice: a head, and a bit of its set.
#[derive(Clone, Copy)]
pub struct Choice {
    pub head: usize,
    pub bit: u32,
}

impl Offers {
    pub fn new(width: usize) -> Self {
        Self { width, ..Self::default() }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.heads.clear();
        self.sets.clear();
        self.kept.clear();
        self.total = 0;
    }

    /// Reuses this one's memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.heads.clone_from(&other.heads);
        self.sets.clone_from(&other.sets);
        self.kept.clone_from(&other.kept);
        self.total = other.total;
    }

    /// Becomes just one of another's choices.
    pub fn copy_one(&mut self, other: &Self, choice: Choice, program: &Program) {
        let (head, kept) = (other.heads[choice.head], other.offer(program, choice).kept);
        self.clear();
        self.kept.extend_from_slice(&other.kept[head.kept_end as usize - usize::from(kept)..head.kept_end as usize]);
        self.heads.push(Head { before: 0, kept_end: kept.into(), ..head });
        self.sets.resize(self.width, 0);
        self.sets[choice.bit as usize / 64] = 1 << (choice.bit % 64);
        self.total = 1;
    }

    /// An empty set is added too: that costs less than the branch would.
    #[inline(always)]
    pub fn add<const W: usize>(&mut self, offer: u32, set: Set<W>) {
        self.heads.push(Head { before: self.total, offer, kept_end: self.kept.len() as u32, weight: 1 });
        self.sets.extend_from_slice(&set.0);
        self.total += set.count();
    }

    #[inline(always)]
    pub fn locate_within<const W: usize, const FAST: bool>(&self, index: u32) -> Choice {
        if self.heads.len() == 1 {
            return Choice { head: 0, bit: Set::<W>::read(&self.sets, 0).nth::<FAST>(index) };
        }
        let head = self.head_of(index);
        Choice { head, bit: Set::<W>::read(&self.sets, head * W).nth::<FAST>(index - self.heads[head].before) }
    }

    pub fn locate(&self, index: u32) -> Choice {
        let head = self.head_of(index);
        let bit = ones(self.set(head)).nth((index - self.heads[head].before) as usize);
        Choice { head, bit: bit.unwrap_or(0) as u32 }
    }

    #[inline(always)]
    fn head_of(&self, index: u32) -> usize {
        match self.heads.as_slice() {
            // A few comparisons side by side finish sooner than a search, whose steps wait for each other.
            [_, later @ ..] if later.len() < 12 => later.iter().map(|head| usize::from(head.before <= index)).sum(),
            heads => heads.partition_point(|head| head.before <= index) - 1,
        }
    }

    fn set(&self, head: usize) -> &[u64] {
        &self.sets[head * self.width..][..self.width]
    }

    pub fn choices(&self) -> impl Iterator<Item = Choice> {
        (0..self.heads.len()).flat_map(|head| ones(self.set(head)).map(move |bit| Choice { head, bit: bit as u32 }))
    }

    /// This choice if it is on offer, or else the next that is.
    pub fn first_from(&self, Choice { head, bit }: Choice) -> Option<Choice> {
        let first = head * self.width + bit as usize / 64;
        let mut mask = u64::MAX << (bit % 64);
        let mut words = self.sets.iter().enumerate().skip(first);
        words.find_map(|(index, word)| {
            let word = std::num::NonZero::new(word & std::mem::replace(&mut mask, u64::MAX))?;
            let (head, base) = (index >> self.width.trailing_zeros(), 64 * (index & (self.width - 1)) as u32);
            Some(Choice { head, bit: base + word.trailing_zeros() })
        })
    }

    /// A stand-in for the choices of each head that has any.
    pub fn filled(&self) -> impl Iterator<Item = Choice> {
        let end = |head: usize| self.heads.get(head + 1).map_or(self.total, |next| next.before);
        (0..self.heads.len())
            .filter(move |&head| self.heads[head].before < end(head))
            .map(|head| Choice { head, bit: 0 })
    }

    pub fn withdraw(&mut self, choice: Choice) {
        self.sets[choice.head * self.width + choice.bit as usize / 64] &= !(1 << (choice.bit % 64));
    }

    /// Numbers the choices again after some were withdrawn.
    pub fn recount(&mut self) {
        self.total = 0;
        for head in 0..self.heads.len() {
            self.heads[head].before = self.total;
            self.total += self.set(head).iter().map(|word| word.count_ones()).sum::<u32>();
        }
    }

    pub fn draw_by_weight(&self, random: &mut Random) -> u32 {
        random.by_weight(|| self.choices().map(|choice| self.heads[choice.head].weight)) as u32
    }

    /// Hands a choice's values to its move, and gives the address of the move's body.
    #[inline(always)]
    pub fn deliver<const W: usize>(&self, program: &Program, registers: &mut Registers, choice: Choice) -> u32 {
        let head = &self.heads[choice.head];
        let offer = &program.offers[head.offer as usize];
        let kept = |index: u8| self.kept[head.kept_end as usize - usize::from(offer.kept - index)];
        for &(source, register) in &offer.deliveries {
            let register = usize::from(register);
            match source {
                Source::Picked(rotation) => {
                    Set::<W>::single(choice.bit + u32::from(rotation)).write(registers, register)
                }
                Source::KeptCell { index, rotation } => {
                    Set::<W>::single(kept(index) as u32 + u32::from(rotation)).write(registers, register);
                }
                Source::KeptNumber(index) => registers[register] = i64::from(kept(index)) as u64,
                Source::Number(number) => registers[register] = i64::from(number) as u64,
                Source::Word(word) => registers[register] = word.into(),
            }
        }
        offer.body
    }

    pub fn offer<'a>(&self, program: &'a Program, choice: Choice) -> &'a Offer<u16, u32> {
        &program.offers[self.heads[choice.head].offer as usize]
    }

    pub fn decision(&self, program: &Program, choice: Choice) -> Decision {
        let kept = &self.kept[..self.heads[choice.head].kept_end as usize];
        decode(program, self.offer(program, choice), kept, choice.bit)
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
        Source::Number(number) => Arg::Number(number),
        Source::Word(word) => Arg::Word(Word(word)),
    };
    Decision::new(offer.action, offer.args.iter().map(arg))
}
