//! Chance is offered the faces of a die one after another, with no loop and nothing kept.

use crate::ir::{Gathering, GuardStep, Prospect, Terms};

const MOST_FACES: i64 = 20;

pub fn unroll(terms: &mut Terms, gathering: &mut Gathering) {
    let ([only], true) = (&gathering.prospects[..], gathering.is_weighed) else { return };
    let Some(&GuardStep::Count { var, low, high }) = only.candidate.steps.first() else { return };
    let ends = terms.as_number(low).zip(terms.as_number(high));
    let is_small = |number: i64| i32::try_from(number).is_ok();
    let Some((low, high)) = ends.filter(|&(low, high)| is_small(low) && is_small(high) && high - low < MOST_FACES)
    else {
        return;
    };
    let any_face = terms.var(var);
    let with_face = |face: i64| {
        let (mut candidate, face) = (only.candidate.clone(), terms.number(face));
        candidate.steps.remove(0);
        candidate.terms_mut().for_each(|term| *term = terms.replace(*term, any_face, face));
        Prospect { candidate, ..only.clone() }
    };
    gathering.prospects = (low..=high).map(with_face).collect();
}
