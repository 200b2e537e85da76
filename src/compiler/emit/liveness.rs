//! Finds which temporaries are needed where, and drops the instructions whose results never are.

use super::line::Line;
use crate::ir::{Followed, Lowered, Var, VarKind};
use machine::program::Op;

/// Each set is sorted.
pub(super) struct Liveness {
    pub at_label: Vec<Vec<Var>>,
    /// At each site's `Ask`.
    pub at_site: Vec<Vec<Var>>,
    /// At each site's `Ask`, `Narrow` or `Decide`.
    pub in_site: Vec<Vec<Var>>,
    /// Across each call.
    pub at_call: Vec<Vec<Var>>,
}

pub(super) fn prune(lines: &mut Vec<Line>, lowered: &Lowered, labels: u32) -> Liveness {
    let [at_label, at_site, at_call] =
        [labels as usize, lowered.code.sites.len(), lowered.code.calls.len()].map(|count| vec![Vec::new(); count]);
    let mut liveness = Liveness { at_label, in_site: at_site.clone(), at_site, at_call };
    let mut is_needed = vec![true; lines.len()];
    while liveness.sweep(lines, lowered, &mut is_needed) {}
    let mut is_needed = is_needed.into_iter();
    lines.retain(|_| is_needed.next().unwrap_or(true));
    liveness
}

impl Liveness {
    /// One pass from the end to the start. Says whether it learnt anything.
    fn sweep(&mut self, lines: &[Line], lowered: &Lowered, is_needed: &mut [bool]) -> bool {
        let is_temporary = |var: Var| matches!(lowered.terms.var_kind(var), VarKind::Fixed | VarKind::Changing);
        let (mut live, mut in_site, mut learnt) = (Vec::new(), Vec::new(), false);
        for (index, Line { instruction, .. }) in lines.iter().enumerate().rev() {
            let (op, wide) = (instruction.op, instruction.wide as usize);
            if !op.falls_through() {
                live.clear();
            }
            if op.gives().is_some() && is_temporary(instruction.to) {
                let was_live = live.binary_search(&instruction.to).map(|place| live.remove(place)).is_ok();
                is_needed[index] = was_live || !op.is_pure();
                if !is_needed[index] {
                    continue;
                }
            }
            if op.jumps() {
                add(&mut live, self.at_label[wide].iter().copied());
            }
            match op {
                Op::Label => learnt |= add(&mut self.at_label[wide], live.iter().copied()),
                Op::Ask => {
                    self.at_site[wide].clone_from(&live);
                    add(&mut in_site, live.iter().copied());
                    self.in_site[wide] = std::mem::take(&mut in_site);
                }
                Op::Call => {
                    // The machine needs a piece's cell to fill in its remains, and fills in all of them.
                    for Followed { at, remains } in &lowered.code.calls[wide].followed {
                        // It needs the remains to know a piece that comes back.
                        let may_return = lowered.schema.restores && live.binary_search(at).is_ok();
                        if may_return || remains.iter().any(|var| live.binary_search(var).is_ok()) {
                            add(&mut live, remains.iter().chain([at]).copied());
                        }
                    }
                    self.at_call[wide].clone_from(&live);
                }
                Op::Decide => {
                    let gathering = lines[..index].iter().rev().take_while(|line| line.instruction.op != Op::Ask);
                    for line in gathering.filter(|line| line.instruction.op.offers()) {
                        let offer = &lowered.code.offers[line.instruction.wide as usize];
                        let is_delivered = |var: &Var| offer.deliveries.iter().any(|delivery| delivery.1 == *var);
                        add(
                            &mut live,
                            self.at_label[offer.body.0 as usize].iter().copied().filter(|var| !is_delivered(var)),
                        );
                    }
                }
                _ => {}
            }
            if matches!(op, Op::Narrow | Op::Decide) {
                add(&mut in_site, live.iter().copied());
            }
            add(&mut live, [instruction.a, instruction.b, instruction.c].into_iter().filter(|&var| is_temporary(var)));
        }
        learnt
    }
}

fn add(set: &mut Vec<Var>, vars: impl Iterator<Item = Var>) -> bool {
    let before = set.len();
    for var in vars {
        if let Err(place) = set.binary_search(&var) {
            set.insert(place, var);
        }
    }
    set.len() > before
}
