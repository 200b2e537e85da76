//! What is known at one point of the program, so that nothing is worked out twice.

use crate::ir::{Term, Terms, Var};

/// How many of each kind of fact are kept. The oldest go first.
const MEMORY: usize = 64;
/// More are kept while one term is worked out, or a long one would lose the parts that it shares.
const MEMORY_WITHIN_A_STATEMENT: usize = 256;

#[derive(Clone, Default)]
pub struct Knowledge {
    /// Terms whose value is in a variable.
    pub computed: Vec<(Term, Var)>,
    /// Variables that equal a constant or another variable.
    pub copies: Vec<(Var, Term)>,
    /// Conditions that a branch has settled.
    pub truths: Vec<(Term, bool)>,
}

impl Knowledge {
    /// Keeps what another path also knows.
    pub fn meet(&mut self, other: &Self) {
        self.computed.retain(|fact| other.computed.contains(fact));
        self.copies.retain(|fact| other.copies.contains(fact));
        self.truths.retain(|fact| other.truths.contains(fact));
    }

    pub fn forget_oldest(&mut self) {
        self.computed.drain(..self.computed.len().saturating_sub(MEMORY));
        self.copies.drain(..self.copies.len().saturating_sub(MEMORY));
        self.truths.drain(..self.truths.len().saturating_sub(MEMORY));
    }

    pub fn forget(&mut self, terms: &Terms, changed: impl Fn(Var) -> bool) {
        let holds = |term: Term| !terms.reads(term).iter().any(|&var| changed(var));
        self.computed.retain(|&(term, var)| holds(term) && !changed(var));
        self.copies.retain(|&(var, term)| holds(term) && !changed(var));
        self.truths.retain(|&(term, _)| holds(term));
    }
}

pub fn learn<Key, Fact>(facts: &mut Vec<(Key, Fact)>, key: Key, fact: Fact) {
    if facts.len() == MEMORY_WITHIN_A_STATEMENT {
        facts.remove(0);
    }
    facts.push((key, fact));
}

pub fn recall<Key: PartialEq, Fact: Copy>(facts: &[(Key, Fact)], key: Key) -> Option<Fact> {
    facts.iter().rev().find(|fact| fact.0 == key).map(|fact| fact.1)
}
