//! Constructors for terms about words: tables, and numbers whose bits stand for the words of a pile.

use super::sets::intern_table;
use super::{Fold, Interval, Node, Term, Terms, Var, VarKind};
use machine::program::Arithmetic;
use std::rc::Rc;

/// A dearer term is not worked out for each word at load time.
const MOST_TABULATED: u32 = 1000;

impl Terms {
    /// The word of a chunk's lowest bit.
    pub fn first_of_chunk(&self, chunk: usize) -> u16 {
        self.first_word + 64 * chunk as u16
    }

    /// A word's bit in a chunk, which is outside it for a word of another.
    pub fn bit_in_chunk(&mut self, word: Term, first: u16) -> Term {
        let first = self.number(first.into());
        self.arithmetic(Arithmetic::Minus, word, first)
    }

    /// A variable that can be any of some words.
    pub fn new_word(&mut self, kind: VarKind, among: &Rc<[u16]>) -> Var {
        let var = self.new_number(kind, Interval::around(among.iter().map(|&word| word.into())));
        self.word_lists.insert(var, among.clone());
        var
    }

    /// All that such a variable can be.
    pub fn words_of(&self, word: Term) -> Rc<[u16]> {
        self.word_lists[&self.reads(word)[0]].clone()
    }

    pub fn new_list(&mut self, kind: VarKind) -> Var {
        let var = self.new_var(false, kind);
        self.lists.insert(var);
        var
    }

    pub fn table(&mut self, numbers: Vec<i64>) -> u16 {
        intern_table(&mut self.number_tables, numbers)
    }

    pub fn entry(&mut self, place: Term, table: u16) -> Term {
        match self.interval_of_entry(place, table) {
            Interval { low, high } if low == high => self.number(low),
            _ => self.intern(Node::Entry(place, table)),
        }
    }

    pub(super) fn interval_of_entry(&self, place: Term, table: u16) -> Interval {
        let (numbers, Interval { low, high }) = (&self.number_tables[usize::from(table)], self.interval(place));
        let [start, end] = [low, high.saturating_add(1)].map(|place| place.clamp(0, numbers.len() as i64) as usize);
        let outside = (low < 0 || high >= numbers.len() as i64).then_some(0);
        Interval::around(numbers[start..end].iter().copied().chain(outside))
    }

    /// A number for whichever of some words a term is.
    pub fn by_word(&mut self, word: Term, numbers: impl Iterator<Item = (u16, i64)>) -> Term {
        let mut table = Vec::new();
        for (word, number) in numbers {
            // The places of other words repeat a number, so as to widen no interval.
            table.resize(table.len().max(usize::from(word) + 1), number);
            table[usize::from(word)] = number;
        }
        let table = self.table(table);
        self.entry(word, table)
    }

    /// The value of a term that depends on nothing but a word, for each that the word can be.
    pub fn for_every_word(&self, term: Term, var: Var) -> Option<Vec<(u16, i64)>> {
        let words = self.word_lists.get(&var)?;
        self.for_words(term, var, words)
    }

    pub fn for_words(&self, term: Term, var: Var, words: &[u16]) -> Option<Vec<(u16, i64)>> {
        if self.reads(term).iter().any(|&read| read != var) || self.cost(term) > MOST_TABULATED {
            return None;
        }
        words.iter().map(|&word| Some((word, self.at_word(term, word)?))).collect()
    }

    fn at_word(&self, term: Term, word: u16) -> Option<i64> {
        let at = |part| self.at_word(part, word);
        match *self.node(term) {
            Node::Number(number) => Some(number),
            Node::Var(_) => Some(word.into()),
            Node::Not(truth) => Some((at(truth)? == 0).into()),
            Node::Both(a, b) => {
                if at(a)? == 0 {
                    Some(0)
                } else {
                    at(b)
                }
            }
            Node::Either(a, b) => {
                if at(a)? == 0 {
                    at(b)
                } else {
                    Some(1)
                }
            }
            Node::If(test, a, b) => at(if at(test)? == 0 { b } else { a }),
            Node::Arithmetic(operation, a, b) => operation.apply(at(a)?, at(b)?),
            Node::Entry(place, table) => {
                let place = usize::try_from(at(place)?).ok();
                Some(place.and_then(|place| self.number_tables[usize::from(table)].get(place)).map_or(0, |it| *it))
            }
            _ => None,
        }
    }

    pub fn each(&mut self, fold: Fold, var: Var, first: u16, over: Term, body: Term) -> Term {
        let nothing = self.nothing_like(body);
        if over == Term::ZERO || body == nothing {
            return nothing;
        }
        self.intern(Node::Each { fold, var, first, over, body })
    }

    pub fn and_bits(&mut self, a: Term, b: Term) -> Term {
        self.arithmetic(Arithmetic::BitAnd, a, b)
    }

    pub fn or_bits(&mut self, a: Term, b: Term) -> Term {
        if let (&Node::Arithmetic(Arithmetic::BitAnd, x, mask), &Node::Arithmetic(Arithmetic::BitAnd, y, same)) =
            (self.node(a), self.node(b))
            && mask == same
        {
            let either = self.or_bits(x, y);
            return self.and_bits(either, mask);
        }
        self.arithmetic(Arithmetic::BitOr, a, b)
    }

    pub fn clear_bits(&mut self, a: Term, b: Term) -> Term {
        self.arithmetic(Arithmetic::BitClear, a, b)
    }

    pub fn all_bits(&mut self) -> Term {
        self.number(-1)
    }

    /// Whether any of some numbers has a bit.
    pub fn any_bits(&mut self, chunks: &[Term]) -> Term {
        let all = chunks.iter().fold(Term::ZERO, |all, &chunk| self.or_bits(all, chunk));
        let is_none = self.equal(all, Term::ZERO);
        self.not(is_none)
    }

    /// An operation on bits that needs no instruction.
    pub(super) fn simpler_bits(&mut self, operation: Arithmetic, a: Term, b: Term) -> Option<Term> {
        use Arithmetic::{Bit, BitAnd, BitClear, BitOr, BitXor, Ones, Shift};
        Some(match (operation, self.as_number(a), self.as_number(b)) {
            (BitAnd | BitClear | Bit | Shift | Ones, Some(0), _) | (BitAnd | Ones, _, Some(0)) => Term::ZERO,
            (BitClear, _, Some(-1)) => Term::ZERO,
            (Bit | Shift, _, Some(..0 | 64..)) => Term::ZERO,
            (BitOr | BitXor | BitClear | Shift, _, Some(0)) | (BitAnd, _, Some(-1)) | (BitOr, Some(-1), _) => a,
            (BitXor, Some(0), _) | (BitAnd, Some(-1), _) | (BitOr, _, Some(-1)) => b,
            (BitAnd | BitOr, ..) if a == b => a,
            (BitXor | BitClear, ..) if a == b => Term::ZERO,
            _ => return None,
        })
    }
}
