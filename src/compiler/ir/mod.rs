//! The form between the rules and the program: pure terms, shared and simplified, inside a flat list of statements.

mod guard;
mod interval;
mod numbers;
mod ranges;
mod relations;
mod sets;
mod stacks;
mod statement;
mod terms;
mod words;

pub use guard::{Candidate, Chosen, Destination, Gathering, GuardStep, Prospect};
pub use interval::Interval;
pub use stacks::tops;
pub use statement::{CallSite, Code, Followed, Lowered, MAX_STATEMENTS, Statement, too_large};
pub use terms::{Companions, DEAR, Fold, Label, MAX_DEPTH, Node, SMALL_GROUP, StackTables, Term, Terms, Var, VarKind};
