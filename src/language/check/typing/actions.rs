//! The types in calls of actions.

use super::expressions::covering;
use super::tiles::TILES;
use super::wanted::Typed;
use super::{Typer, TypingContext};
use crate::check::built_in::{BuiltIn, Primitive};
use crate::check::piles::is_things;
use crate::check::tree::{Act, Expr, ExprKind, Local, NameId, Prefix, Verb};
use crate::check::types::{Sort, Sorts, Type};
use model::NameKind;
use model::source::Span;

const KINDS: Sorts = Sorts::of(&[Sort::Kind, Sort::Nobody]);

impl Typer<'_> {
    pub(super) fn act(&mut self, act: &Act, span: Span) {
        if let Some(by) = act.by.as_ref().filter(|by| !by.is_nobody()) {
            let by = self.typed(by);
            self.cell(by);
        }
        let mut args: Vec<Typed> = act.args.iter().map(|arg| self.typed(arg)).collect();
        if self.book.names_a_result(act.verb) && matches!(args[0].is, Type::Words { .. }) {
            self.words_of(args[0], Sorts::PLAYERS, "a player, or a list of players");
            args[0].is = Type::PLAYER;
        }
        match act.verb {
            Verb::Primitive(Primitive::Send) => self.sending(act, &args),
            Verb::Primitive(primitive) => self.primitive(primitive, &args, &act.args),
            Verb::Action(name) => {
                let params = &self.book.actions[&name].params;
                let mut types: Vec<Type> = args.iter().map(|arg| arg.is).collect();
                let mut is_first_piece = true;
                for (place, _) in params.iter().enumerate().filter(|(_, param)| param.is_piece) {
                    // Given several for its first piece, an action takes them one at a time.
                    let pieces = self.pieces_on(args[place]);
                    types[place] = if std::mem::take(&mut is_first_piece) { Type::Piece } else { pieces };
                }
                self.action_body(name, types, span);
            }
            Verb::Move(_) => {}
        }
    }

    pub(super) fn action_body(&mut self, name: NameId, types: Vec<Type>, span: Span) {
        let given = self.known.given.entry(Verb::Action(name)).or_insert_with(|| types.clone());
        given.iter_mut().zip(&types).for_each(|(earlier, &new)| *earlier = covering(*earlier, new));
        if !self.known.checked_actions.insert((name, types.clone())) {
            return;
        }
        let action = &self.book.actions[&name];
        let params: Vec<Local> = action.params.iter().map(|param| param.local).collect();
        let has_loose_values = action.params.iter().any(|param| !param.is_piece);
        let caller = (has_loose_values && span.file != 0).then_some(span);
        let inner = TypingContext { source: self.context.source, usual: None, caller };
        let outer = std::mem::replace(&mut self.context, inner);
        self.with_locals(&params, &types, |this| this.block(&action.body));
        self.context = outer;
    }

    fn primitive(&mut self, primitive: Primitive, args: &[Typed], exprs: &[Expr]) {
        match primitive {
            Primitive::Swap if args.iter().any(|arg| matches!(arg.is, Type::Store { .. })) => {
                args.iter().for_each(|&arg| self.store(arg))
            }
            Primitive::Shuffle => self.store(args[0]),
            Primitive::TurnUp | Primitive::TurnDown => self.turned(&exprs[0], args[0]),
            Primitive::Show
                if is_things(args[0].is) || self.types[exprs[0].whole_pile().id.index()].is_some_and(is_things) =>
            {
                self.words_of(args[1], Sorts::PLAYERS, "a player, or a list of players");
            }
            Primitive::Go if args[1].is == Type::Piece => {
                let hint =
                    "write `go(piece, to)` in that order; for the cell that a piece has left, write `cell of` it";
                self.error_with_hint(args[1].span, "expected a cell to go to, but this is a piece", hint);
            }
            Primitive::Go | Primitive::Swap | Primitive::Tuck => {
                self.pieces_on(args[0]);
                self.cell(args[1]);
            }
            Primitive::Remove | Primitive::Aim => _ = self.pieces_on(args[0]),
            Primitive::Restore => {
                if !matches!(args[0].is, Type::Piece | Type::Unknown) {
                    let message = format!("expected one piece that is gone, but this is {}", args[0].is.describe());
                    let hint = "give the name that a handler has for it, or a `var ... in pieces` that holds it";
                    self.error_with_hint(args[0].span, message, hint);
                }
                self.cell(args[1]);
            }
            Primitive::Give | Primitive::Show => {
                // Values in the wrong order are one mistake.
                let is_reported = self.pieces_on(args[0]) == Type::Unknown && args[0].is != Type::Unknown;
                if !is_reported {
                    self.player(args[1]);
                }
            }
            Primitive::Put => {
                self.kind(args[0]);
                self.set(args[1]);
            }
            Primitive::Lay => {
                self.tile(args[0]);
                self.set(args[1]);
            }
            Primitive::Make => {
                self.pieces_on(args[0]);
                self.kind(args[1]);
            }
            Primitive::Add | Primitive::Take => match args[0].is {
                Type::Number if !matches!(args[1].is, Type::Store { .. } | Type::Unknown) => {
                    self.write(&exprs[1], args[1].is, args[0], true)
                }
                Type::Number if args[1].is == Type::Unknown => {}
                Type::Unknown => {}
                _ if args[1].is.is_player() && args[0].is.sorts() == Some(Sorts::of(&[Sort::Tag])) => {
                    self.mismatch(args[1], "a piece");
                }
                _ => self.item_in(args[0], args[1]),
            },
            Primitive::JumpOver | Primitive::Cross => _ = self.set(args[0]),
            Primitive::Finish | Primitive::Eliminate | Primitive::ExtraTurn | Primitive::SkipTurn => {
                _ = self.player(args[0])
            }
            Primitive::Set => self.write(&exprs[0], args[0].is, args[1], false),
            Primitive::Clear => match args[0].is {
                _ if self.is_place(&exprs[0]) => {}
                Type::History | Type::Store { .. } | Type::Unknown => {}
                Type::Word { .. } | Type::Words { .. } | Type::Mark(_) => {
                    self.item_in(args[0], Typed { is: Type::Cells, ..args[0] });
                }
                _ => _ = self.mismatch(args[0], "a variable, tag, mark, store or history"),
            },
            Primitive::Remember if args[0].is != Type::History => _ = self.mismatch(args[0], "a history"),
            _ => {}
        }
    }

    fn kind(&mut self, value: Typed) {
        if !matches!(value.is, Type::Word { sorts, .. } if sorts.meets(KINDS)) {
            self.mismatch(value, "a kind of piece");
        }
    }

    /// Whether an expression, which has been typed, names something that can be set.
    fn is_place(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::State(name) => self.book.name(*name).kind == NameKind::Variable,
            ExprKind::BuiltIn(BuiltIn::NextPlayer, _) | ExprKind::Invalid => true,
            ExprKind::Prefix(Prefix::My | Prefix::Enemy, inner) => self.is_place(inner),
            ExprKind::Of { thing, holder } => {
                !self.types[holder.id.index()].is_some_and(Type::is_player) || self.is_place(thing)
            }
            _ => false,
        }
    }

    fn write(&mut self, place: &Expr, holds: Type, value: Typed, is_addition: bool) {
        if !self.is_place(place) {
            let hint = "only a `var`, a count such as `seeds of pit`, or `next_player` can change; a `let` cannot";
            self.error_with_hint(place.span, "this cannot be changed", hint);
            return;
        }
        match (holds, value.is) {
            (Type::Unknown, _) | (_, Type::Unknown) => {}
            (Type::Number, _) => _ = self.number(value),
            _ if is_addition => _ = self.error(value.span, "a number can only be added to a number"),
            (Type::Truth, Type::Truth) => {}
            (Type::Truth, found) => {
                let hint = "a variable holds true or false unless it is declared with `in`, as in `var lives in 0..3`";
                let message = format!("expected true or false, but this is {}", found.describe());
                self.error_with_hint(value.span, message, hint);
            }
            (Type::Cell | Type::Piece, _) => _ = self.cell(value),
            (Type::Word { sorts: allowed, .. }, Type::Word { sorts, .. }) if !sorts.meets(allowed) => {
                self.error(value.span, "this is not among the values that the variable can hold");
            }
            (_, Type::Word { .. }) => {}
            _ => _ = self.mismatch(value, holds.describe()),
        }
    }
}

/// The types of the values that a built-in action or event gives its hooks.
pub fn given_by(primitive: Primitive) -> Vec<Type> {
    let of_name = |name: &&str| match *name {
        _ if matches!(primitive, Primitive::Add | Primitive::Take) => Type::Unknown,
        "piece" | "other" | "target" => Type::Piece,
        "to" | "from" | "cell" => Type::Cell,
        "kind" => Type::word(KINDS),
        "dice" => Type::Unknown,
        "tile" => Type::word(TILES),
        "spot" => Type::Cells,
        "store" => Type::Store { holds: Sorts::ANY, name: None },
        _ => Type::PLAYER,
    };
    primitive.gives().iter().map(of_name).collect()
}
