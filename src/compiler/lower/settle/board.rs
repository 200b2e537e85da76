//! Builds the board.

use super::{fixed_cells, fixed_within, missing};
use crate::lower::evaluate::Evaluator;
use crate::lower::evaluate::value::Value;
use crate::lower::ground::Ground;
use crate::lower::halt::{Lowering, ill_typed, refuse};
use language::check::rulebook::BoardPlan;
use language::check::tree::Expr;
use language::check::{Rulebook, Type};
use model::NameKind;
use model::board::{Board, Fittings, MAX_CELLS, Shape};
use model::source::Span;
use std::sync::Arc;

/// A game with no pieces, marks or cells needs none.
pub fn build(ground: &mut Ground, book: &Rulebook) -> Lowering<()> {
    let Some(plan) = book.boards.last() else {
        return if needs_board(book) { missing(book, "board", "board square(8)") } else { Ok(()) };
    };
    let mut values = Evaluator::new(book, ground, false);
    let Value::Shape(whole) = values.evaluate(&plan.shape)? else { return ill_typed() };
    let height = plan.height.as_ref().map(|height| fixed_within(&mut values, height, MAX_CELLS as i64)).transpose()?;
    let fittings = height.map_or(plan.fittings, |height| Fittings::Stacks(height as u16));
    let Some(cut) = plan.only.as_ref().or(plan.without.as_ref()) else {
        return use_board(ground, book, Ok(Shape::clone(&whole)), fittings, plan.shape.span);
    };
    use_board(ground, book, Ok(Shape::clone(&whole)), Fittings::None, plan.shape.span)?;
    let shape = cut_down(ground, book, plan)?.map(|shape| Shape { lines: whole.lines.clone(), ..shape });
    use_board(ground, book, shape, fittings, cut.span)
}

fn needs_board(book: &Rulebook) -> bool {
    let declares = |kind| book.names_of(kind).next().is_some();
    let mut speaks_of_cells = false;
    book.walk_exprs(&mut |expr| {
        speaks_of_cells |= expr.span.file != 0 && matches!(book.type_of(expr), Type::Cell | Type::Cells)
    });
    speaks_of_cells || declares(NameKind::Kind) || declares(NameKind::Mark)
}

fn cut_down(ground: &Ground, book: &Rulebook, plan: &BoardPlan) -> Lowering<Result<Shape, String>> {
    let mut values = Evaluator::new(book, ground, false);
    let mut cells = |expr: &Expr| {
        let value = values.evaluate(expr)?;
        fixed_cells(&mut values, &value).map_err(|halt| halt.at(expr.span))
    };
    let mut kept = plan.only.as_ref().map_or_else(|| Ok(ground.board.cells().collect()), &mut cells)?;
    let without = plan.without.as_ref().map_or(Ok(Vec::new()), &mut cells)?;
    kept.retain(|cell| without.binary_search(cell).is_err());
    Ok(Shape::checked(ground.board.grid, kept.into_iter().map(|cell| ground.board.spot(cell)).collect()))
}

fn use_board(
    ground: &mut Ground,
    book: &Rulebook,
    shape: Result<Shape, String>,
    fittings: Fittings,
    span: Span,
) -> Lowering<()> {
    let mut board = shape.and_then(|shape| Board::new(shape, fittings)).or_else(|message| refuse(span, message))?;
    board.skipped_letters.clone_from(&book.notation.skipped_letters);
    let described = board.describe().into_iter().zip(board.cells());
    ground.cell_names = described
        .flat_map(|(info, cell)| [info.name].into_iter().chain(info.alias).map(move |name| (name, cell)))
        .collect();
    ground.ranks = ground.facings.iter().map(|&facing| board.ranks(facing)).collect();
    ground.board = Arc::new(board);
    Ok(())
}
