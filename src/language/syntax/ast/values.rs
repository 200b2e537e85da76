//! Expressions.

use super::Name;
use model::source::Span;

/// `NAME in DOMAIN where FILTER`
#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub struct Binder {
    pub name: Name,
    pub domain: Expr,
    pub filter: Option<Expr>,
}

#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub struct Call {
    pub name: Name,
    pub args: Vec<Argument>,
}

/// `VALUE` or `LABEL: VALUE`
#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub struct Argument {
    pub label: Option<Name>,
    pub value: Expr,
}

#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub enum ExprKind {
    Number(i64),
    /// `"text"`, or a drawing between `"""` lines, given raw.
    Text(String),
    Name(String),
    /// `[A, B]`
    List(Vec<Expr>),
    /// `NAME(ARGUMENTS)`, or `NAME of ARGUMENT`
    Call(Call),
    /// `my X`, `enemy X`, `empty X`, `forward X`, `backward X`, `not X`, `any X`, `no X`, `-X`
    Prefix(Prefix, Box<Expr>),
    Infix(Infix, Box<Expr>, Box<Expr>),
    /// `A is B`. It is `A = B`, unless `B` describes each member of `A`, as in `row(1) is empty`.
    Is(Box<Expr>, Box<Expr>),
    /// `A of B`, where `A` is more than a name
    Of(Box<Expr>, Box<Expr>),
    /// `if COND then A else B`
    If(Box<[Expr; 3]>),
    /// `NAME in DOMAIN where COND`. In `DOMAIN where COND` the name is `it`.
    Filter(Box<Binder>),
    /// `total VALUE for each BINDER`
    Total(Box<Expr>, Box<Binder>),
    /// `PLAYER can MOVE` or `PLAYER can MOVE(ARGUMENTS)`
    Can(Box<Expr>, Call),
    /// `PLAYER can legally play MOVE`
    CanPlay(Box<Expr>, Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prefix {
    My,
    Enemy,
    Empty,
    Forward,
    Backward,
    Not,
    Any,
    No,
    Minus,
}

/// `A is not B`, `A not in B`, `A has no B` and `A != B` are `Not` around the plain form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Infix {
    Or,
    And,
    /// `is`, and `=`
    Is,
    In,
    Has,
    Less,
    AtMost,
    Greater,
    AtLeast,
    /// `..`
    Range,
    Except,
    Plus,
    Minus,
    Times,
    Divide,
    Mod,
}
