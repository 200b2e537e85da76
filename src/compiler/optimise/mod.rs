//! The pass that turns what goes cell by cell into work on whole sets. The plain program skips it.

mod candidates;
mod dice;
mod hoisting;
mod kinds;
mod loops;
mod sharing;
mod stacks;

use crate::ir::{Gathering, Lowered, Prospect, Statement, Terms, Var, too_large};
use crate::lift::words::narrow_piles;
use candidates::vectorise;
use kinds::split_by_kind;
use loops::LiftedTerms;
use model::MoveId;
use model::source::{Diagnostic, Span};
use std::collections::BTreeSet;

pub fn optimise(lowered: &mut Lowered) -> Result<(), Diagnostic> {
    let Lowered { terms, code, schema, .. } = lowered;
    stacks::rewrite(terms, code, schema);
    let counters = schema.tags.iter().chain(&schema.marks);
    let rare: Vec<Var> = counters.flat_map(|counter| &counter.planes).map(|plane| Var(plane.var)).collect();
    let kinds: Vec<Var> = schema.kinds.iter().map(|kind| Var(kind.plane.var)).collect();
    let (mut loops, mut source) = (LiftedTerms::default(), Span::default());
    for mut statement in std::mem::take(&mut code.statements) {
        match &mut statement {
            Statement::Source(span) => source = *span,
            Statement::Gather(gathering) => {
                dice::unroll(terms, gathering);
                offer_sets(terms, &mut loops, gathering, [&rare, &kinds], &mut code.one_by_one);
                sharing::keep_shared_conditions(terms, gathering);
                hoisting::hoist_from_gathering(terms, gathering);
            }
            Statement::Branch(condition, _) => {
                *condition = loops.lifted(terms, *condition);
                code.statements.extend(hoisting::hoist_from_condition(terms, condition));
            }
            other => other.terms_mut().into_iter().flatten().for_each(|term| *term = loops.lifted(terms, *term)),
        }
        code.statements.push(statement);
        if terms.is_too_large() {
            return Err(too_large(source));
        }
    }
    for mut group in std::mem::take(&mut terms.needed_together) {
        group.terms_mut().for_each(|term| *term = loops.lifted(terms, *term));
        terms.make_companions(group);
    }
    Ok(())
}

fn offer_sets(
    terms: &mut Terms,
    loops: &mut LiftedTerms,
    gathering: &mut Gathering,
    [rare, kinds]: [&[Var]; 2],
    one_by_one: &mut BTreeSet<MoveId>,
) {
    for Prospect { mut candidate, destination, attempts, .. } in std::mem::take(&mut gathering.prospects) {
        if terms.is_too_large() {
            return;
        }
        candidate.terms_mut().for_each(|term| *term = loops.lifted(terms, *term));
        let cases = split_by_kind(terms, candidate, kinds);
        for mut form in cases.into_iter().flat_map(|case| vectorise(terms, case, rare)).collect::<Vec<_>>() {
            narrow_piles(terms, &mut form.candidate, form.offered.is_none());
            one_by_one.extend(form.one_by_one.then_some(destination.action));
            let (candidate, offered, destination) = (form.candidate, form.offered, destination.clone());
            gathering.prospects.push(Prospect { candidate, offered, destination, attempts });
        }
    }
}
