//! Boards, the shapes that lie on them, and walks across them.

use super::Resolver;
use crate::check::built_in::{BuiltIn, looks_like_cell};
use crate::check::rulebook::{BoardPlan, ShapePlan};
use crate::check::tree::{Binder, Expr, ExprKind};
use crate::syntax::ast::{self, ClauseKind};
use model::NameKind;
use model::source::Span;

impl<'a> Resolver<'a, '_> {
    pub(super) fn board(&mut self, board: &'a ast::BoardClause) {
        let (clause, name) = (self.scope.clause, board.name.as_ref().map(|name| self.declared.boards[&name.text]));
        if let Some(name) = name.filter(|&name| self.book.name(name).clause == clause) {
            self.define(name, clause, Vec::new(), ExprKind::Board(name));
        }
        let plan = BoardPlan {
            clause,
            name,
            per_player: board.per_player,
            shape: self.expr(&board.shape),
            only: self.optional_expr(&board.only),
            without: self.optional_expr(&board.without),
            links: board.links,
            height: self.optional_expr(&board.height),
            style: board.style,
        };
        self.book.boards.push(plan);
    }

    pub(super) fn shape(&mut self, shape: &'a ast::ShapeClause) {
        let plan = ShapePlan {
            clause: self.scope.clause,
            tiles: self.expr(&shape.tiles),
            tile: self.bind_as("it", Span::default()),
            drawing: self.optional_expr(&shape.drawing),
            motifs: self.optional_expr(&shape.motifs),
            edges: self.optional_expr(&shape.edges),
            joins: self.optional_expr(&shape.joins),
        };
        self.book.shapes.push(plan);
    }

    pub(super) fn has_shapes(&self) -> bool {
        self.selection.clauses.iter().any(|(_, clause)| matches!(clause.kind, ClauseKind::Shape(_)))
    }

    /// `market_a1`, `blue_b4` or `blue_sea_b4`.
    pub(super) fn names_a_boards_cell(&self, name: &str) -> bool {
        let Some((whose, _)) = name.rsplit_once('_').filter(|(_, cell)| looks_like_cell(cell)) else { return false };
        let is_player = |text: &str| self.book.names_of(NameKind::Player).any(|it| self.book.name(it).written == text);
        self.declared.boards.keys().any(|board| {
            let owner = whose.strip_suffix(board.as_str()).and_then(|owner| owner.strip_suffix('_'));
            whose == board || is_player(owner.unwrap_or(whose))
        })
    }

    /// The values of a `walk`. Its step is kept as `total STEP for each it in cells`, which binds the name.
    pub(super) fn walk_arguments(&mut self, call: &'a ast::Call) -> Vec<Expr> {
        let resolve = |(place, ast::Argument { value, .. }): (usize, &'a ast::Argument)| match place {
            1 => self.scoped(|this| {
                let domain = this.node(ExprKind::BuiltIn(BuiltIn::Cells, Vec::new()), value.span);
                let binder = Binder { local: this.bind_as("it", value.span), domain, filter: None };
                let step = this.expr(value);
                this.node(ExprKind::Total(step.into(), binder.into()), value.span)
            }),
            _ => self.expr(value),
        };
        call.args.iter().enumerate().map(resolve).collect()
    }
}
