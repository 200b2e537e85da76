//! Terms that are worked out together. Where that is long, as with many players' scores, it is written once and called.

use super::emitter::{Emitter, Routine};
use super::knowledge::{Knowledge, learn};
use crate::ir::{CallSite, SMALL_GROUP, Term, Var, VarKind};
use machine::program::{Instruction, Op};
use std::rc::Rc;

/// A call is slow beside less work than this.
const WORTH_A_CALL: u32 = 60;

impl Emitter<'_> {
    /// Those of a term, if it has any, and the term itself.
    pub(super) fn work_out_companions(&mut self, term: Term) {
        let Some(companions) = &self.terms.companions.get(&term).cloned() else { return };
        if self.under_way.iter().any(|others| others.contains(&term)) {
            return;
        }
        let is_of_the_state = |&term: &Term| {
            self.terms.reads(term).iter().all(|&var| matches!(self.terms.var_kind(var), VarKind::Global(_)))
        };
        let long = companions.iter().take(SMALL_GROUP + 1).filter(|&&term| self.terms.cost(term) > WORTH_A_CALL);
        if long.count() > SMALL_GROUP && companions.iter().all(is_of_the_state) && self.under_way.is_empty() {
            return self.call_for(companions);
        }
        self.under_way.push(companions.clone());
        for &companion in companions.iter() {
            if self.ready(companion).is_none() {
                let var = self.temporary(false);
                self.work_out_alone(companion, var);
            }
        }
        self.under_way.pop();
    }

    /// Its parts are forgotten, or they would crowd the other companions out of memory.
    fn work_out_alone(&mut self, term: Term, into: Var) {
        let earlier = self.known.as_ref().map(|known| known.computed.clone());
        self.compute(term, into);
        if let (Some(known), Some(earlier)) = (&mut self.known, earlier) {
            known.computed = earlier;
            learn(&mut known.computed, term, into);
        }
    }

    fn call_for(&mut self, companions: &Rc<[Term]>) {
        let place = self.routines.iter().position(|it| it.companions == *companions).unwrap_or_else(|| {
            let results = companions.iter().map(|_| self.terms.new_var(false, VarKind::Handover)).collect();
            let label = self.new_label();
            self.routines.push(Routine { companions: companions.clone(), results, label, source: self.source });
            self.routines.len() - 1
        });
        let Routine { results, label, .. } = self.routines[place].clone();
        self.push(Instruction::new(Op::Call, &[]).wide(self.calls.len() as u32));
        self.calls.push(CallSite { routine: label, running: Vec::new(), followed: Vec::new() });
        if let Some(known) = &mut self.known {
            companions.iter().zip(&*results).for_each(|(&term, &var)| learn(&mut known.computed, term, var));
        }
    }

    pub(super) fn write_routines(&mut self) {
        for Routine { companions, results, label, source } in std::mem::take(&mut self.routines) {
            (self.known, self.source) = (Some(Knowledge::default()), source);
            self.under_way = vec![companions.clone()];
            self.place(label);
            companions.iter().zip(&*results).for_each(|(&term, &var)| self.work_out_alone(term, var));
            self.push(Instruction::new(Op::Return, &[]));
        }
    }
}
