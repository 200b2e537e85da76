//! Constructors for terms that give numbers and truths, with the algebra that simplifies them.

use super::{Node, Term, Terms};
use machine::program::Arithmetic;

impl Terms {
    pub fn number(&mut self, number: i64) -> Term {
        self.intern(Node::Number(number))
    }

    pub fn as_number(&self, term: Term) -> Option<i64> {
        if let Node::Number(number) = *self.node(term) { Some(number) } else { None }
    }

    pub fn any(&mut self, set: Term) -> Term {
        match *self.node(set) {
            Node::Cells(_) => self.number(i64::from(set != Term::NO_CELLS)),
            Node::If(condition, value, Term::NO_CELLS) => {
                let any = self.any(value);
                self.both(condition, any)
            }
            _ => self.intern(Node::Any(set)),
        }
    }

    pub fn meets(&mut self, a: Term, b: Term) -> Term {
        let both = self.intersection(a, b);
        self.any(both)
    }

    pub fn count(&mut self, set: Term) -> Term {
        match self.as_bits(set) {
            Some(bits) => self.number(bits.iter().count() as i64),
            None => self.intern(Node::Count(set)),
        }
    }

    pub fn lookup(&mut self, cell: Term, table: u16) -> Term {
        match self.as_bits(cell).map(|bits| bits.iter().next()) {
            Some(bit) => self.number(bit.map_or(0, |bit| self.number_tables[usize::from(table)][bit])),
            None => self.intern(Node::Lookup(cell, table)),
        }
    }

    pub fn distance(&mut self, a: Term, b: Term) -> Term {
        let cell = |term| self.board.cells_in(self.as_bits(term)?.words()).next();
        match (cell(a), cell(b)) {
            (Some(a), Some(b)) => self.number(self.board.distance(a, b)),
            _ => self.intern(Node::Distance(a, b)),
        }
    }

    pub fn not(&mut self, truth: Term) -> Term {
        match *self.node(truth) {
            Node::Number(number) => self.number(i64::from(number == 0)),
            Node::Not(inner) => inner,
            _ => self.intern(Node::Not(truth)),
        }
    }

    pub fn both(&mut self, a: Term, b: Term) -> Term {
        match (a, b) {
            (Term::FALSE, _) | (_, Term::FALSE) => Term::FALSE,
            (Term::TRUE, other) | (other, Term::TRUE) => other,
            _ if a == b => a,
            _ if matches!(*self.node(b), Node::Not(denied) if self.is_or_leads(a, denied)) => Term::FALSE,
            _ => self.intern(Node::Both(a, b)),
        }
    }

    /// Whether a condition is another, or the first of its alternatives.
    fn is_or_leads(&self, first: Term, whole: Term) -> bool {
        first == whole || matches!(*self.node(whole), Node::Either(own, _) if own == first)
    }

    pub fn either(&mut self, a: Term, b: Term) -> Term {
        match (a, b) {
            (Term::TRUE, _) | (_, Term::TRUE) => Term::TRUE,
            (Term::FALSE, other) | (other, Term::FALSE) => other,
            _ if a == b => a,
            _ => self.intern(Node::Either(a, b)),
        }
    }

    pub fn select(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        match (self.node(condition), then, otherwise) {
            (&Node::Number(truth), ..) => {
                if truth != 0 {
                    then
                } else {
                    otherwise
                }
            }
            _ if then == otherwise => then,
            (&Node::Not(inner), ..) => self.select(inner, otherwise, then),
            (_, Term::TRUE, Term::FALSE) => condition,
            (_, Term::FALSE, Term::TRUE) => self.not(condition),
            _ => self.intern(Node::If(condition, then, otherwise)),
        }
    }

    /// [`Self::select`] for truths, in the form that a guard can use best.
    pub fn select_truth(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        let failed = self.not(condition);
        match (then, otherwise) {
            (Term::TRUE, _) => self.either(condition, otherwise),
            (Term::FALSE, _) => self.both(failed, otherwise),
            (_, Term::TRUE) => self.either(failed, then),
            (_, Term::FALSE) => self.both(condition, then),
            _ => self.select(condition, then, otherwise),
        }
    }

    pub fn equal(&mut self, a: Term, b: Term) -> Term {
        self.arithmetic(Arithmetic::Equal, a, b)
    }

    pub fn equals(&mut self, term: Term, number: i64) -> Term {
        let number = self.number(number);
        self.equal(term, number)
    }

    pub fn less(&mut self, a: Term, b: Term) -> Term {
        self.arithmetic(Arithmetic::Less, a, b)
    }

    pub fn plus(&mut self, a: Term, b: Term) -> Term {
        self.arithmetic(Arithmetic::Plus, a, b)
    }

    pub fn clamp(&mut self, value: Term, low: i64, high: i64) -> Term {
        let (low, high) = (self.number(low), self.number(high));
        let raised = self.arithmetic(Arithmetic::Max, value, low);
        self.arithmetic(Arithmetic::Min, raised, high)
    }

    pub fn arithmetic(&mut self, operation: Arithmetic, a: Term, b: Term) -> Term {
        use Arithmetic::{BitOr, Equal, Less, Minus, Plus, Times};
        if let Some(number) = self.as_number(a).zip(self.as_number(b)).and_then(|(a, b)| operation.apply(a, b)) {
            return self.number(number);
        }
        if let Some(simpler) = self.simpler_bits(operation, a, b) {
            return simpler;
        }
        match (operation, a, b) {
            (Plus | BitOr, Term::ZERO, other) | (Plus | Minus, other, Term::ZERO) => return other,
            (Times, Term::ONE, other) | (Times, other, Term::ONE) => return other,
            (Equal, ..) if a == b => return Term::TRUE,
            (Less, ..) if a == b => return Term::FALSE,
            (Equal, ..) if self.is_constant(a) => return self.equal(b, a),
            (Equal | Less, ..) => {
                if let Some(simpler) = self.compare_with_constant(operation, a, b) {
                    return simpler;
                }
            }
            _ => {}
        }
        self.intern(Node::Arithmetic(operation, a, b))
    }

    /// Turns a test of a number back into a test of the conditions or sets that it came from.
    fn compare_with_constant(&mut self, operation: Arithmetic, a: Term, b: Term) -> Option<Term> {
        let (term, constant) = if self.is_constant(a) { (b, a) } else { (a, b) };
        let number = self.as_number(constant)?;
        let compare = |terms: &mut Self, value: Term| {
            if term == a { terms.arithmetic(operation, value, b) } else { terms.arithmetic(operation, a, value) }
        };
        let (condition, then, otherwise) = match *self.node(term) {
            Node::If(condition, then, otherwise) if self.is_constant(then) || self.is_constant(otherwise) => {
                (condition, then, otherwise)
            }
            Node::Any(_) | Node::Not(_) | Node::Both(..) | Node::Either(..) => (term, Term::ONE, Term::ZERO),
            Node::Count(set) if number == i64::from(operation == Arithmetic::Less && term == a) => {
                (self.any(set), Term::ONE, Term::ZERO)
            }
            _ => return None,
        };
        let (then, otherwise) = (compare(self, then), compare(self, otherwise));
        Some(self.select_truth(condition, then, otherwise))
    }
}
