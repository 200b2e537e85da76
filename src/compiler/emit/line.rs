//! What the passes of this folder work on.

use crate::ir::Var;
use machine::program::Instruction;
use model::source::Span;

/// An instruction over variables and labels.
#[derive(Clone, Copy)]
pub struct Line {
    pub instruction: Instruction<Var>,
    pub source: Span,
}
