//! Builds the boards.

use super::{fixed_cells, fixed_within, missing, tiles};
use crate::lower::evaluate::Evaluator;
use crate::lower::evaluate::value::Value;
use crate::lower::ground::Ground;
use crate::lower::halt::{Lowering, ill_typed, refuse};
use language::check::rulebook::BoardPlan;
use language::check::tree::Expr;
use language::check::{Rulebook, Type};
use model::board::{Board, BoardPart, Fittings, MAX_CELLS, Shape};
use model::source::Span;
use model::{BoardInfo, NameKind, Player};
use std::sync::Arc;

/// A game with no pieces, marks or cells needs none.
pub fn build(ground: &mut Ground, book: &Rulebook) -> Lowering<()> {
    let plans = book.boards_in_play();
    let Some(last) = plans.last() else {
        return if needs_board(book) { missing(book, "board", "board square(8)") } else { Ok(()) };
    };
    ground.tiles = tiles::settle(ground, book, whole_shape(ground, book, last, 0)?.grid)?;
    let mut parts = Vec::new();
    for (place, plan) in plans.iter().enumerate() {
        let is_first_of_its_sort = plans[..place].iter().all(|earlier| earlier.per_player != plan.per_player);
        for player in 0..if plan.per_player { ground.player_count() } else { 1 } {
            let name = plan.name.map_or(String::new(), |name| book.name(name).text.clone());
            let mut info = BoardInfo { name, owner: plan.per_player.then_some(Player(player)), ..BoardInfo::default() };
            info.prefix = prefix(ground, &info, !is_first_of_its_sort);
            parts.push(part(ground, book, plan, info)?);
        }
    }
    let span = last.only.as_ref().or(last.without.as_ref()).unwrap_or(&last.shape).span;
    use_board(ground, book, Board::new(parts), span)?;
    let offsets = ground.tiles.iter().flat_map(|tile| &tile.forms).flat_map(|form| &form.parts).map(|part| part.offset);
    for offset in offsets {
        ground.strides.entry(offset).or_insert_with(|| ground.board.stride_by(offset));
    }
    Ok(())
}

/// The first shared board, and the first for each player, need no name in their cells' names.
fn prefix(ground: &Ground, board: &BoardInfo, has_name: bool) -> String {
    let (owner, name) = (board.owner.map(|owner| ground.words.name(owner.0)), has_name.then_some(board.name.as_str()));
    owner.into_iter().chain(name).map(|word| word.to_lowercase() + "_").collect()
}

fn needs_board(book: &Rulebook) -> bool {
    let declares = |kind| book.names_of(kind).next().is_some();
    let mut speaks_of_cells = false;
    book.walk_exprs(&mut |expr| {
        speaks_of_cells |= expr.span.file != 0 && matches!(book.type_of(expr), Type::Cell | Type::Cells)
    });
    speaks_of_cells || declares(NameKind::Kind) || declares(NameKind::Mark) || !book.shapes.is_empty()
}

fn whole_shape(ground: &Ground, book: &Rulebook, plan: &BoardPlan, player: u16) -> Lowering<Shape> {
    match Evaluator::new(book, ground, false).as_player(player, |values| values.evaluate(&plan.shape))? {
        Value::Shape(whole) => Ok(Shape::clone(&whole)),
        _ => ill_typed(),
    }
}

fn part(ground: &mut Ground, book: &Rulebook, plan: &BoardPlan, info: BoardInfo) -> Lowering<BoardPart> {
    let player = info.owner.map_or(0, |owner| owner.0);
    let mut shape = whole_shape(ground, book, plan, player)?;
    let height = |height| fixed_within(&mut Evaluator::new(book, ground, false), height, MAX_CELLS as i64);
    let fittings = Fittings { links: plan.links, depth: plan.height.as_ref().map_or(Ok(1), height)? as u16 - 1 };
    if let Some(cut) = plan.only.as_ref().or(plan.without.as_ref()) {
        if shape.reach.is_some() {
            return refuse(cut.span, "no cells can be cut from an open table");
        }
        use_board(ground, book, Board::plain(shape.clone()), plan.shape.span)?;
        let kept = cut_down(ground, book, plan, player)?.or_else(|message| refuse(cut.span, message))?;
        shape = Shape { lines: shape.lines, ..kept };
    }
    Ok(BoardPart { shape, fittings, info })
}

fn cut_down(ground: &Ground, book: &Rulebook, plan: &BoardPlan, player: u16) -> Lowering<Result<Shape, String>> {
    let mut values = Evaluator::new(book, ground, false);
    values.scope.me = player;
    let mut cells = |expr: &Expr| {
        let value = values.evaluate(expr)?;
        fixed_cells(&mut values, &value).map_err(|halt| halt.at(expr.span))
    };
    let mut kept = plan.only.as_ref().map_or_else(|| Ok(ground.board.cells().collect()), &mut cells)?;
    let without = plan.without.as_ref().map_or(Ok(Vec::new()), &mut cells)?;
    kept.retain(|cell| without.binary_search(cell).is_err());
    Ok(Shape::checked(ground.board.grid, kept.into_iter().map(|cell| ground.board.spot(cell)).collect()))
}

fn use_board(ground: &mut Ground, book: &Rulebook, board: Result<Board, String>, span: Span) -> Lowering<()> {
    let mut board = board.or_else(|message| refuse(span, message))?;
    board.skipped_letters.clone_from(&book.notation.skipped_letters);
    ground.cell_names.clear();
    for (info, cell) in board.describe().into_iter().zip(board.cells()) {
        let own = &board.parts[board.part_of(cell)];
        for name in [info.name].into_iter().chain(info.alias) {
            if !own.name.is_empty() {
                let in_full = prefix(ground, own, true) + &name[own.prefix.len()..];
                ground.cell_names.insert(in_full, cell);
            }
            ground.cell_names.insert(name, cell);
        }
    }
    ground.ranks = ground.facings.iter().map(|&facing| board.ranks(facing)).collect();
    ground.board = Arc::new(board);
    Ok(())
}
