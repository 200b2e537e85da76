//! Gives each expression a type, and says where one does not fit.
//!
//! Parameters have no declared types, so a definition or an action is checked once for each list of types that it is
//! given. One that is never used is checked with unknown values. Only what is wrong in every case is an error.

mod actions;
mod built_ins;
mod clauses;
mod expressions;
mod operators;
mod piles;
mod statements;
mod tiles;
mod wanted;

use super::findings::Findings;
use super::rulebook::Rulebook;
use super::tree::{ExprId, Local, NameId, Verb};
use super::types::Type;
use model::source::{Diagnostic, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// Past these, the rest is taken on trust. Lowering then refuses the rules as too large, if it reaches them.
const MAX_STEPS: usize = 2_000_000;
const MAX_DEPTH: usize = 2_000;

struct Typer<'a> {
    book: &'a Rulebook,
    findings: &'a mut Findings,
    /// By expression; `None` until it has been met.
    types: Vec<Option<Type>>,
    /// By local.
    locals: Vec<Type>,
    picked_among: BTreeSet<ExprId>,
    known: Typings,
    context: TypingContext,
    /// Whether the position has been read since this was last cleared.
    reads_position: bool,
    steps: usize,
    depth: usize,
}

/// What has been worked out about declared things.
#[derive(Default)]
struct Typings {
    /// Options, variables and stores.
    values: FxHashMap<NameId, Type>,
    definitions: FxHashMap<expressions::Use, expressions::Meaning>,
    checked_actions: FxHashSet<(NameId, Vec<Type>)>,
    /// The types of the values that each action or move gives its hooks.
    given: FxHashMap<Verb, Vec<Type>>,
    tiles: Option<tiles::TileTypes>,
}

#[derive(Clone, Default)]
struct TypingContext {
    /// The innermost text outside the prelude. A fault inside the prelude is its caller's.
    source: Span,
    usual: Option<expressions::Use>,
    /// The call that gave this text its values.
    caller: Option<Span>,
}

pub fn check_types(book: &mut Rulebook, findings: &mut Findings) {
    let mut typer = Typer {
        book,
        findings,
        types: vec![None; book.types.len()],
        locals: vec![Type::Unknown; book.locals.len()],
        picked_among: BTreeSet::new(),
        known: Typings::default(),
        context: TypingContext::default(),
        reads_position: false,
        steps: 0,
        depth: 0,
    };
    typer.whole_book();
    let Typer { types, locals, picked_among, .. } = typer;
    book.picked_among = picked_among;
    book.types = types.into_iter().map(|found| found.unwrap_or(Type::Unknown)).collect();
    book.locals.iter_mut().zip(locals).for_each(|(local, found)| local.is = found);
}

impl Typer<'_> {
    /// Runs `inside` as the text at a place, unless a budget has run out.
    fn at<T>(&mut self, span: Span, inside: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.steps += 1;
        if self.steps > MAX_STEPS || self.depth > MAX_DEPTH {
            return None;
        }
        let outer = self.context.source;
        if span.file != 0 {
            self.context.source = span;
        }
        self.depth += 1;
        let result = model::with_room_to_recurse(|| inside(self));
        self.depth -= 1;
        self.context.source = outer;
        Some(result)
    }

    /// Runs `inside` with some locals set, and puts them back: a definition can be under way more than once.
    fn with_locals<T>(&mut self, locals: &[Local], types: &[Type], inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer: Vec<Type> = locals.iter().map(|local| self.locals[local.index()]).collect();
        for (place, local) in locals.iter().enumerate() {
            self.locals[local.index()] = types.get(place).copied().unwrap_or(Type::Unknown);
        }
        let result = inside(self);
        for (local, earlier) in locals.iter().zip(outer) {
            self.locals[local.index()] = earlier;
        }
        result
    }

    /// Gives the type of a faulty expression, so that it causes no further errors.
    fn report(&mut self, mut finding: Diagnostic) -> Type {
        let span = finding.span.filter(|span| span.file != 0).unwrap_or(self.context.source);
        finding.span = Some(span);
        if let Some(caller) = self.context.caller.filter(|caller| !caller.contains(span)) {
            finding = finding.note(caller, "it is given its values here");
        }
        self.findings.add(finding);
        Type::Unknown
    }

    fn error(&mut self, span: Span, message: impl Into<String>) -> Type {
        self.report(Diagnostic::error(span, message))
    }

    fn error_with_hint(&mut self, span: Span, message: impl Into<String>, hint: impl Into<String>) -> Type {
        self.report(Diagnostic::error(span, message).hint(hint))
    }
}
