//! A loop over a pile's words is unrolled where each word has cells of its own, as tiles do, so that those are constants.

use crate::ir::{Candidate, Chosen, GuardStep, Node, Term, Terms, Var};
use machine::program::Arithmetic;
use rustc_hash::FxHashSet;

const MOST_WORDS: usize = 64;

pub fn by_outline(terms: &mut Terms, mut candidate: Candidate) -> Vec<Candidate> {
    let Some(place) = (0..candidate.steps.len()).find(|&place| has_outlines(terms, &mut candidate.steps[place..]))
    else {
        return vec![candidate];
    };
    let GuardStep::Each { var, chunks } = candidate.steps[place].clone() else { unreachable!("only it has outlines") };
    let (any_word, words) = (terms.var(var), terms.word_lists[&var].clone());
    let for_word = |&word: &u16| {
        let (mut own, id) = (candidate.clone(), terms.number(word.into()));
        let chunk = usize::from(word - terms.first_word) / 64;
        let bit = terms.bit_in_chunk(id, terms.first_of_chunk(chunk));
        own.steps[place] = GuardStep::Need(terms.arithmetic(Arithmetic::Bit, chunks[chunk], bit));
        own.args.iter_mut().filter(|arg| **arg == Chosen::AnyWord(any_word)).for_each(|arg| *arg = Chosen::Word(word));
        own.terms_mut().for_each(|term| *term = terms.replace(*term, any_word, id));
        own.attempts.iter_mut().for_each(|term| *term = terms.replace(*term, any_word, id));
        (!own.steps.contains(&GuardStep::Need(Term::FALSE))).then_some(own)
    };
    words.iter().filter_map(for_word).collect()
}

/// Whether some steps begin with such a loop, and go on to pick a cell.
fn has_outlines(terms: &Terms, steps: &mut [GuardStep]) -> bool {
    let [GuardStep::Each { var, .. }, rest @ ..] = steps else { return false };
    let words = terms.word_lists[var].len();
    words <= MOST_WORDS
        && rest.iter().any(|step| matches!(step, GuardStep::Pick { .. }))
        && 2 * tests_between_sets(terms, *var, rest.iter_mut().flat_map(GuardStep::terms_mut).map(|it| *it)) >= words
}

/// How many different tests of the word alone choose between sets.
fn tests_between_sets(terms: &Terms, var: Var, within: impl Iterator<Item = Term>) -> usize {
    let (mut waiting, mut seen, mut tests) = (Vec::from_iter(within), FxHashSet::default(), FxHashSet::default());
    while let Some(term) = waiting.pop() {
        if terms.depends(term, var) && seen.insert(term) {
            if let Node::If(test, ..) = *terms.node(term) {
                tests.extend((terms.is_set(term) && terms.reads(test) == [var]).then_some(test));
            }
            waiting.extend(terms.node(term).children());
        }
    }
    tests.len()
}
