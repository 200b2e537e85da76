//! Promises, which only a program that checks them has any code for.

use super::{Writer, Writes};
use crate::ir::{Node, Term, Terms};
use crate::lower::halt::Lowering;
use language::check::tree::Promise;
use machine::program::{Arithmetic, Spoken};
use model::source::Span;

/// How far into a condition its margin looks.
const DEEPEST: u32 = 4;
/// Numbers are cut off here, so that a margin cannot overflow.
const LARGEST: i64 = 1 << 30;

impl Writer<'_> {
    pub fn promise(&mut self, promise: &Promise, span: Span) -> Lowering<()> {
        let holds = self.read_promise(promise, span, false)?;
        let is_broken = self.values.terms.not(holds);
        self.when(is_broken, |this| {
            this.quote(&promise.reason)?;
            this.speak(Spoken::Broken(promise.reason.parts.clone()), Term::ZERO);
            Ok(())
        })
    }

    /// Gives its condition.
    pub fn read_promise(&mut self, promise: &Promise, span: Span, opens_turn: bool) -> Lowering<Term> {
        let holds = self.values.condition(&promise.condition)?;
        // A margin works out both sides of an `and`, of which the first may be there to guard the second.
        let depth = if self.values.terms.can_fail(holds) { 0 } else { DEEPEST };
        let margin = margin(&mut self.values.terms, holds, depth);
        self.speak(Spoken::Promise { promise: span, opens_turn }, margin);
        Ok(holds)
    }
}

/// Positive where a condition holds and negative where it does not, and the larger the more would have to change.
fn margin(terms: &mut Terms, holds: Term, depth: u32) -> Term {
    use Arithmetic::{Equal, Less, Max, Min, Minus};
    let (one, minus_one) = (Term::ONE, terms.number(-1));
    let negated = |terms: &mut Terms, number| terms.arithmetic(Minus, Term::ZERO, number);
    let gap = |terms: &mut Terms, low, high| {
        let [low, high] = [low, high].map(|number| terms.clamp(number, -LARGEST, LARGEST));
        terms.arithmetic(Minus, high, low)
    };
    let (if_kept, if_broken) = match *terms.node(holds) {
        _ if depth == 0 => (one, minus_one),
        Node::Not(opposite) => {
            let opposite = margin(terms, opposite, depth);
            return negated(terms, opposite);
        }
        ref node @ (Node::Both(a, b) | Node::Either(a, b)) => {
            let pick = if matches!(node, Node::Both(..)) { Min } else { Max };
            let [a, b] = [a, b].map(|side| margin(terms, side, depth - 1));
            return terms.arithmetic(pick, a, b);
        }
        Node::Any(set) => (terms.count(set), minus_one),
        Node::Arithmetic(Less, a, b) => {
            let gap = gap(terms, a, b);
            (gap, terms.plus(gap, minus_one))
        }
        Node::Arithmetic(Equal, a, b) => {
            let (up, down) = (gap(terms, a, b), gap(terms, b, a));
            (one, terms.arithmetic(Min, up, down))
        }
        _ => (one, minus_one),
    };
    let (if_kept, if_broken) = (terms.arithmetic(Max, if_kept, one), terms.arithmetic(Min, if_broken, minus_one));
    terms.select(holds, if_kept, if_broken)
}
