//! `SPOT for TILE turned or flipped in ROOM` is three choices: which tile, how it is turned, and its first cell.
//!
//! No rule can write the names that those use, so they hide none.

use super::ast::{Argument, Binder, Call, Expr, ExprKind, MoveClause, Name, StatementKind};
use model::source::Span;

/// The built-in functions that list a tile's turns, and the cells from which it fits.
pub const TURNS: &str = "turns for";
pub const SPOTS: &str = "spots for";

/// `freedom` is 0 for a tile as it is drawn, 1 if it may be turned, and 2 if it may be flipped too.
pub(super) fn spelt_out(spot: Binder, tile: &Name, freedom: i64, keyword: Span) -> [Binder; 3] {
    let value = |kind| Expr { kind, span: keyword };
    let name = |text: String| Name { text, span: keyword };
    let call = |function: &str, args: Vec<Expr>, span| {
        let args = args.into_iter().map(|value| Argument { label: None, value }).collect();
        Expr { kind: ExprKind::Call(Call { name: name(function.into()), args }), span }
    };
    let [which, turn] = ["tile", "turn"].map(|part| name(format!("{part} of {}", spot.name.text)));
    let [chosen, turned] = [&which, &turn].map(|name| value(ExprKind::Name(name.text.clone())));
    let given = Expr { kind: ExprKind::Name(tile.text.clone()), span: tile.span };
    let turns = call(TURNS, vec![chosen.clone(), value(ExprKind::Number(freedom))], keyword);
    let room = spot.domain.span;
    [
        Binder { name: which, domain: Expr { kind: ExprKind::List(vec![given]), span: tile.span }, filter: None },
        Binder { name: turn, domain: turns, filter: None },
        Binder { domain: call(SPOTS, vec![chosen, turned, spot.domain], room), ..spot },
    ]
}

/// Leaves out the choice of a tile that the decision has chosen already. `earlier` gains the names in `binders`.
pub(super) fn choose_tiles_once(binders: &mut Vec<Binder>, earlier: &mut Vec<String>) {
    let mut place = 0;
    while let Some(binder) = binders.get(place) {
        let is_chosen = |tile: &Expr| matches!(&tile.kind, ExprKind::Name(name) if earlier.contains(name));
        match &binder.domain.kind {
            ExprKind::List(tiles) if binder.name.text.starts_with("tile of ") && is_chosen(&tiles[0]) => {
                let tile = tiles[0].clone();
                binders.remove(place);
                for binder in &mut binders[place..place + 2] {
                    if let ExprKind::Call(call) = &mut binder.domain.kind {
                        call.args[0].value = tile.clone();
                    }
                }
            }
            _ => {
                earlier.push(binder.name.text.clone());
                place += 1;
            }
        }
    }
}

impl MoveClause {
    pub(super) fn with_tiles_chosen_once(mut self) -> Self {
        let (mut earlier, length) = (Vec::new(), self.split().0.len());
        choose_tiles_once(&mut self.params, &mut earlier);
        for statement in &mut self.body[..length] {
            match &mut statement.kind {
                StatementKind::Choose { binders, .. } => choose_tiles_once(binders, &mut earlier),
                StatementKind::Let { name, .. } => earlier.retain(|chosen| *chosen != name.text),
                _ => {}
            }
        }
        self
    }
}

/// The places of the tile, the turn and the cell of a decision's first spot.
pub fn placing<'a>(binders: impl Iterator<Item = &'a Binder>) -> Option<[usize; 3]> {
    let binders: Vec<&Binder> = binders.collect();
    binders.iter().enumerate().find_map(|(place, binder)| match &binder.domain.kind {
        ExprKind::Call(Call { name, args }) if name.text == SPOTS => {
            let is_it = |it: &&Binder| matches!(&args[0].value.kind, ExprKind::Name(tile) if *tile == it.name.text);
            Some([binders[..place].iter().rposition(is_it)?, place - 1, place])
        }
        _ => None,
    })
}
