//! The lines written so far, and what is known at the last of them.

use super::knowledge::Knowledge;
use super::line::Line;
use crate::ir::{CallSite, Label, Term, Terms, Var, VarKind};
use machine::program::{Instruction, Op, Operand};
use model::source::Span;
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub const MAX_INSTRUCTIONS: usize = 1_000_000;

pub struct Emitter<'a> {
    pub terms: &'a mut Terms,
    pub lines: Vec<Line>,
    pub source: Span,
    /// `None` where no path leads.
    pub known: Option<Knowledge>,
    /// What all the jumps so far to each label agree on.
    pub arriving: FxHashMap<Label, Knowledge>,
    pub constants: FxHashMap<Term, Var>,
    pub labels: u32,
    pub floods: usize,
    pub optimises: bool,
    pub calls: &'a mut Vec<CallSite>,
    /// Those that have been called, to be written at the end.
    pub routines: Vec<Routine>,
    /// The companions that are being worked out now.
    pub under_way: Vec<Rc<[Term]>>,
}

/// It leaves each of some terms in a variable.
#[derive(Clone)]
pub struct Routine {
    pub companions: Rc<[Term]>,
    pub results: Rc<[Var]>,
    pub label: Label,
    pub source: Span,
}

impl Emitter<'_> {
    pub fn push(&mut self, instruction: Instruction<Var>) {
        if self.lines.len() > MAX_INSTRUCTIONS {
            // Closing every path stops the work, even in the middle of a term.
            self.known = None;
            self.arriving.clear();
        }
        let Some(known) = &self.known else { return };
        debug_assert!(self.fits_its_opcode(instruction), "{instruction:?}");
        if instruction.op.jumps() {
            let label = Label(instruction.wide);
            self.arriving.entry(label).and_modify(|earlier| earlier.meet(known)).or_insert_with(|| known.clone());
        }
        if !instruction.op.falls_through() {
            self.known = None;
        }
        self.lines.push(Line { instruction, source: self.source });
    }

    fn fits_its_opcode(&self, Instruction { op, to, a, b, c, .. }: Instruction<Var>) -> bool {
        let mut operands = op.reads().iter().copied().zip([a, b, c]).chain(op.gives().zip(Some(to)));
        operands
            .all(|(operand, var)| operand == Operand::Any || (operand == Operand::Set) == self.terms.var_is_set(var))
    }

    pub fn new_label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels - 1)
    }

    pub fn jump(&mut self, label: Label) {
        self.push(Instruction::new(Op::Jump, &[]).wide(label.0));
    }

    pub fn place(&mut self, label: Label) {
        match (&mut self.known, self.arriving.remove(&label)) {
            (Some(known), Some(arriving)) => known.meet(&arriving),
            (None, arriving) => self.known = arriving,
            (Some(_), None) => {}
        }
        self.push(Instruction::new(Op::Label, &[]).wide(label.0));
    }

    pub fn temporary(&mut self, is_set: bool) -> Var {
        self.terms.new_var(is_set, VarKind::Changing)
    }

    pub fn forget(&mut self, changed: impl Fn(Var) -> bool) {
        if let Some(known) = &mut self.known {
            known.forget(self.terms, changed);
        }
    }
}
