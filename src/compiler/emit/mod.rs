//! From statements and terms to instructions and registers.

mod companions;
mod emitter;
mod extents;
mod gathering;
mod jumps;
mod knowledge;
mod line;
mod liveness;
mod loops;
mod registers;
mod routes;
mod statements;
mod values;

use crate::ir::{Lowered, Var};
use emitter::{Emitter, MAX_INSTRUCTIONS};
use knowledge::Knowledge;
use machine::program::{Domain, Program, REGISTERS};
use model::source::{Diagnostic, Span};
use rustc_hash::FxHashMap;

pub fn emit(mut lowered: Lowered) -> Result<Program, Diagnostic> {
    gathering::write_out(&mut lowered)?;
    let cells = lowered.schema.variables.iter().filter(|variable| matches!(variable.domain, Domain::Cell));
    lowered.terms.singles.extend(cells.filter(|_| !lowered.is_plain).map(|variable| Var(variable.at.var)));
    let mut emitter = Emitter {
        lines: Vec::new(),
        source: Span::default(),
        known: Some(Knowledge::default()),
        arriving: FxHashMap::default(),
        constants: FxHashMap::default(),
        labels: lowered.code.labels,
        floods: 0,
        optimises: !lowered.is_plain,
        calls: &mut lowered.code.calls,
        routines: Vec::new(),
        under_way: Vec::new(),
        terms: &mut lowered.terms,
    };
    emitter.statements(&lowered.code.statements);
    emitter.write_routines();
    let Emitter { mut lines, floods, labels, .. } = emitter;
    if lines.len() > MAX_INSTRUCTIONS {
        return Err(registers::too_large(lines[MAX_INSTRUCTIONS].source));
    }
    jumps::straighten(&mut lines);
    let live = liveness::prune(&mut lines, &lowered, labels);
    jumps::straighten(&mut lines);
    registers::assign(&lines, &live, lowered, floods)
}

/// The largest share of a budget that a program takes.
pub fn effort(program: &Program) -> f64 {
    let registers = f64::from(program.spare_register()) / REGISTERS as f64;
    registers.max(program.code.len() as f64 / MAX_INSTRUCTIONS as f64)
}
