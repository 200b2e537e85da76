//! Finds whether a value is reached by going along the board from a named piece or cell, as a slide's end is.

use super::built_in::{BuiltIn, Primitive};
use super::rulebook::{LayerChange, Rulebook};
use super::tree::{
    Expr, ExprKind, GuardItem, Infix, Local, NameId, Prefix, Statement, StatementKind, Verb, walk_block,
};
use super::types::Type;

/// Past this many expressions, the rest of a value is taken to be reached from nowhere.
const MAX_STEPS: usize = 20_000;
const MAX_DEPTH: usize = 200;

/// One way to come by a value.
#[derive(Clone, Copy, PartialEq)]
pub struct Derivation {
    pub from: Local,
    pub is_from_piece: bool,
    /// Two stands for any more.
    steps: u8,
    /// The name of the way that all its steps take, if they have one.
    pub way: Option<Local>,
}

pub struct Pathfinder<'a> {
    book: &'a Rulebook,
    /// The names that only stand for another value. A path may start from any other.
    aliases: Vec<(Local, Vec<Derivation>)>,
    usual: Option<EarlierPaths>,
    steps: usize,
    depth: usize,
}

/// The meaning that the redefinition under way replaces.
#[derive(Clone)]
struct EarlierPaths {
    definition: NameId,
    layers: usize,
    paths: Vec<Derivation>,
}

impl Derivation {
    pub fn is_a_journey(self) -> bool {
        self.steps > 0
    }

    pub fn may_pass_cells(self) -> bool {
        self.steps > 1
    }
}

impl<'a> Pathfinder<'a> {
    pub fn new(book: &'a Rulebook) -> Self {
        Self { book, aliases: Vec::new(), usual: None, steps: 0, depth: 0 }
    }

    pub fn alias(&mut self, local: Local, value: &Expr) {
        let paths = self.paths(value);
        self.aliases.push((local, paths));
    }

    pub fn paths(&mut self, expr: &Expr) -> Vec<Derivation> {
        if self.steps > MAX_STEPS || self.depth > MAX_DEPTH {
            return Vec::new();
        }
        (self.steps, self.depth) = (self.steps + 1, self.depth + 1);
        let paths = model::with_room_to_recurse(|| self.paths_by_kind(expr));
        self.depth -= 1;
        paths
    }

    fn paths_by_kind(&mut self, expr: &Expr) -> Vec<Derivation> {
        match &expr.kind {
            &ExprKind::Local(from) => match self.aliases.iter().rfind(|(alias, _)| *alias == from) {
                Some((_, paths)) => paths.clone(),
                None => vec![Derivation {
                    from,
                    is_from_piece: self.book.type_of(expr) == Type::Piece,
                    steps: 0,
                    way: None,
                }],
            },
            ExprKind::BuiltIn(BuiltIn::Ahead, args) => self.onward(args, 1),
            ExprKind::BuiltIn(BuiltIn::Run, args) => self.onward(args, 2),
            ExprKind::BuiltIn(BuiltIn::Cell | BuiltIn::Piece, parts) | ExprKind::List(parts) => self.of_all(parts),
            ExprKind::Definition(name, args) => {
                let args: Vec<_> = args.iter().map(|arg| self.paths(arg)).collect();
                self.layered(*name, usize::MAX, &args)
            }
            ExprKind::Usual(args) => match self.usual.clone() {
                Some(usual) if args.is_empty() => usual.paths,
                Some(usual) => {
                    let args: Vec<_> = args.iter().map(|arg| self.paths(arg)).collect();
                    self.layered(usual.definition, usual.layers, &args)
                }
                None => Vec::new(),
            },
            ExprKind::Prefix(Prefix::My | Prefix::Enemy | Prefix::Empty, inner)
            | ExprKind::Of { thing: inner, .. }
            | ExprKind::Infix(Infix::Except, inner, _) => self.paths(inner),
            ExprKind::Infix(Infix::And | Infix::Or, one, other) => self.of_all([&**one, other]),
            ExprKind::If(parts) => self.of_all(&parts[1..]),
            ExprKind::Filter(binder) => self.paths(&binder.domain),
            ExprKind::Total(value, binder) => {
                self.alias(binder.local, &binder.domain);
                let paths = self.paths(value);
                self.aliases.pop();
                paths
            }
            _ => Vec::new(),
        }
    }

    fn of_all<'b>(&mut self, parts: impl IntoIterator<Item = &'b Expr>) -> Vec<Derivation> {
        parts.into_iter().fold(Vec::new(), |all, part| joined(all, self.paths(part)))
    }

    /// `args` are the cells to start from, then the ways.
    fn onward(&mut self, args: &[Expr], steps: u8) -> Vec<Derivation> {
        let [from, ways, ..] = args else { return Vec::new() };
        let way = match self.paths(ways)[..] {
            [only] if matches!(ways.kind, ExprKind::Local(_)) => Some(only.from),
            _ => None,
        };
        let further = |path: Derivation| Derivation {
            steps: (path.steps + steps).min(2),
            way: way.filter(|_| path.steps == 0 || path.way == way),
            ..path
        };
        self.paths(from).into_iter().map(further).collect()
    }

    /// Under a definition's first few layers, whichever of them applies.
    fn layered(&mut self, definition: NameId, count: usize, args: &[Vec<Derivation>]) -> Vec<Derivation> {
        let layers = self.book.definitions.get(&definition).into_iter().flat_map(|known| &known.layers);
        let (outer, aliases, mut paths) = (self.usual.take(), self.aliases.len(), Vec::new());
        for (below, layer) in layers.take(count).enumerate() {
            let LayerChange::Meaning { params, when, value } = &layer.change else { continue };
            self.aliases.extend(params.iter().copied().zip(args.iter().cloned()));
            self.usual = Some(EarlierPaths { definition, layers: below, paths: paths.clone() });
            let new = self.paths(value);
            paths = if when.is_some() { joined(paths, new) } else { new };
        }
        self.aliases.truncate(aliases);
        self.usual = outer;
        paths
    }
}

/// The chosen pieces that a move sends to a cell which is reached from another of its values, each with that value.
pub fn pulls(book: &Rulebook, guard: &[GuardItem], effects: &[Statement]) -> Vec<(Local, Local)> {
    let (mut finder, mut found) = (Pathfinder::new(book), Vec::new());
    for (local, value) in guard.iter().filter_map(GuardItem::binding) {
        if book.locals[local.index()].is == Type::Cell && finder.paths(value).iter().any(|path| path.is_a_journey()) {
            finder.alias(local, value);
        }
    }
    walk_block(effects, &mut |statement| match &statement.kind {
        StatementKind::Let(local, value) => finder.alias(*local, value),
        StatementKind::Act(act)
            if act.verb == Verb::Primitive(Primitive::Go)
                && let [piece, to, ..] = &act.args[..] =>
        {
            let pieces = finder.paths(piece).into_iter().filter(|path| path.is_from_piece && !path.is_a_journey());
            let origins: Vec<Derivation> = finder.paths(to).into_iter().filter(|path| path.is_a_journey()).collect();
            found.extend(pieces.flat_map(|piece| origins.iter().map(move |origin| (piece.from, origin.from))));
        }
        _ => {}
    });
    found
}

fn joined(mut all: Vec<Derivation>, more: Vec<Derivation>) -> Vec<Derivation> {
    for path in more {
        if !all.contains(&path) {
            all.push(path);
        }
    }
    all
}
