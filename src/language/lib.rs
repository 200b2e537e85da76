//! From the text of rule files to one checked rulebook.

pub mod check;
pub mod edition;
pub mod syntax;
