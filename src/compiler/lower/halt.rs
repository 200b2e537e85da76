//! Why lowering stopped.

use model::source::{Diagnostic, Span};

pub type Lowering<T> = Result<T, Halt>;

pub enum Halt {
    /// It reached text that has no meaning. The checker has said why.
    IllTyped(Option<Span>),
    /// A value is out of bounds, or the rules are too large.
    Refused(Box<Diagnostic>),
}

impl Halt {
    /// Gives it a place, if it has none yet.
    pub fn at(self, span: Span) -> Self {
        match self {
            Self::IllTyped(own) => Self::IllTyped(own.or(Some(span))),
            Self::Refused(mut error) => {
                error.span = error.span.filter(|own| own.file != 0).or(Some(span));
                Self::Refused(error)
            }
        }
    }
}

impl From<Diagnostic> for Halt {
    fn from(error: Diagnostic) -> Self {
        Self::Refused(Box::new(error))
    }
}

pub fn ill_typed<T>() -> Lowering<T> {
    Err(Halt::IllTyped(None))
}

/// With no span, the error is placed at the text being lowered.
pub fn refuse<T>(span: impl Into<Option<Span>>, message: impl Into<String>) -> Lowering<T> {
    Err(Diagnostic::error(span, message).into())
}

pub fn refuse_with_hint<T>(
    span: impl Into<Option<Span>>,
    message: impl Into<String>,
    hint: impl Into<String>,
) -> Lowering<T> {
    Err(Diagnostic::error(span, message).hint(hint).into())
}
