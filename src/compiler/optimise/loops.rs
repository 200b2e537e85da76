//! Rewrites the loops over cells that lie inside terms.

use super::candidates::vectorise;
use crate::ir::{Candidate, Fold, GuardStep, Node, Term, Terms};
use crate::lift::{conjuncts, outer_loop};
use rustc_hash::FxHashMap;

/// What each term has become.
#[derive(Default)]
pub struct LiftedTerms(FxHashMap<Term, Term>);

impl LiftedTerms {
    pub fn lifted(&mut self, terms: &mut Terms, term: Term) -> Term {
        if !terms.has_loop(term) || terms.is_too_large() {
            return term;
        }
        if let Some(&new) = self.0.get(&term) {
            return new;
        }
        let steps = search_steps(terms, term);
        let new = if steps.iter().filter(|step| matches!(step, GuardStep::Pick { .. })).count() > 1 {
            self.search(terms, steps)
        } else {
            let rebuilt = terms.with_parts(term, |terms, part| self.lifted(terms, part));
            outer_loop(terms, rebuilt)
        };
        self.0.insert(term, new);
        new
    }

    /// A search within a search is a guard, of which only the having a candidate matters.
    fn search(&mut self, terms: &mut Terms, steps: Vec<GuardStep>) -> Term {
        let mut candidate = Candidate { steps, args: Vec::new(), weight: Term::ONE, attempts: Vec::new() };
        model::with_room_to_recurse(|| candidate.terms_mut().for_each(|term| *term = self.lifted(terms, *term)));
        let mut any = Term::FALSE;
        for form in vectorise(terms, candidate, &[]) {
            let last = form.offered.map_or(Term::TRUE, |offered| terms.any(offered.1));
            let exists = form.candidate.steps.iter().rfold(last, |rest, step| match *step {
                GuardStep::Pick { var, from } => {
                    let members = terms.fold(Fold::Filter, var, from, rest);
                    let members = outer_loop(terms, members);
                    terms.any(members)
                }
                GuardStep::Need(condition) => terms.both(condition, rest),
                GuardStep::Count { .. } | GuardStep::Each { .. } | GuardStep::Explained { .. } => {
                    unreachable!("a search has no such step")
                }
            });
            any = terms.either(any, exists);
        }
        any
    }
}

/// The picks and needs of "some cell passes these tests", where the last test may be another such.
fn search_steps(terms: &mut Terms, mut condition: Term) -> Vec<GuardStep> {
    let mut steps = Vec::new();
    while let Node::Any(set) = *terms.node(condition)
        && let Node::Fold { fold: Fold::Filter, var, over, body } = *terms.node(set)
    {
        let mut needs = conjuncts(terms, body);
        condition = needs.pop().unwrap_or(Term::TRUE);
        steps.push(GuardStep::Pick { var, from: over });
        steps.extend(needs.into_iter().map(GuardStep::Need));
    }
    steps.push(GuardStep::Need(condition));
    steps
}
