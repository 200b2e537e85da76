//! The types of names, definitions and the expressions that bind names.

use super::piles::row_of;
use super::wanted::Typed;
use super::{Typer, TypingContext};
use crate::check::built_in::BuiltIn;
use crate::check::rulebook::LayerChange;
use crate::check::tables::{Column, Face, Holds};
use crate::check::tree::{Binder, Expr, ExprKind, NameId};
use crate::check::types::{Sort, Sorts, Type};
use model::source::{Diagnostic, Span};

/// A definition under its first few layers, given values of some types.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Use {
    pub definition: NameId,
    pub layers: usize,
    pub args: Vec<Type>,
}

#[derive(Clone, Copy)]
pub struct Meaning {
    is: Type,
    reads_position: bool,
}

impl Typer<'_> {
    pub(super) fn expr(&mut self, expr: &Expr) -> Type {
        let found = self.at(expr.span, |this| this.type_of(expr)).unwrap_or(Type::Unknown);
        let recorded = &mut self.types[expr.id.index()];
        *recorded = Some(recorded.map_or(found, |earlier| covering(earlier, found)));
        found
    }

    fn type_of(&mut self, expr: &Expr) -> Type {
        match &expr.kind {
            ExprKind::Number(_) => Type::Number,
            ExprKind::Text(_) => Type::Text,
            ExprKind::Local(local) => {
                let found = self.locals[local.index()];
                self.reads_position |= matches!(found, Type::Piece | Type::Pieces);
                found
            }
            ExprKind::Cell(_) => Type::Cell,
            ExprKind::Board(_) => Type::Cells,
            ExprKind::Word(name) => {
                Type::Word { sorts: Sorts::of(&[Sort::of(self.book.name(*name).kind)]), name: Some(*name) }
            }
            ExprKind::Option(name) => self.declared_value(*name),
            ExprKind::State(name) => {
                self.reads_position = true;
                self.declared_value(*name)
            }
            ExprKind::Definition(name, args) => {
                let args = args.iter().map(|arg| self.expr(arg)).collect();
                self.definition(*name, args, expr.span)
            }
            ExprKind::Usual(args) => {
                let Some(mut usual) = self.context.usual.clone() else { return Type::Unknown };
                if !args.is_empty() {
                    usual.args = args.iter().map(|arg| self.expr(arg)).collect();
                }
                self.meaning(usual)
            }
            ExprKind::BuiltIn(built_in, args) => {
                self.reads_position |= built_in.reads_position();
                if *built_in == BuiltIn::Blanks && self.book.sheet_named(&args[0]).is_none() {
                    let given = self.typed(&args[0]);
                    return self.mismatch(given, "a score sheet, by its name");
                }
                let args: Vec<Typed> = args.iter().map(|arg| self.typed(arg)).collect();
                self.built_in(*built_in, &args)
            }
            ExprKind::Of { thing, holder } => self.of(thing, holder),
            &ExprKind::Column { column, card } => {
                let card = Typed { is: self.locals[card.index()], span: self.context.caller.unwrap_or(expr.span) };
                if !matches!(card.is, Type::Word { sorts, .. } if sorts.has(Sort::Token)) {
                    self.mismatch(card, "a card");
                }
                self.cell_of_table(&self.book.columns[column])
            }
            ExprKind::Copies { cards, counts } => {
                counts.iter().for_each(|count| self.number_expr(count));
                cards.iter().fold(Type::EMPTY_LIST, |list, card| list.with_item(self.expr(card)))
            }
            ExprKind::List(items) => {
                let items: Vec<Type> = items.iter().map(|item| self.expr(item)).collect();
                row_of(&items).unwrap_or_else(|| items.into_iter().fold(Type::EMPTY_LIST, Type::with_item))
            }
            ExprKind::Prefix(prefix, operand) => self.prefix(*prefix, operand, expr.span),
            ExprKind::Infix(infix, a, b) => self.infix(*infix, a, b),
            ExprKind::If(parts) => {
                let varies = self.varies(|this| this.condition(&parts[0]));
                let (then, otherwise) = (self.expr(&parts[1]), self.expr(&parts[2]));
                self.merge(then, otherwise, varies, expr.span)
            }
            ExprKind::Filter(binder) => self.binder(binder).several(),
            ExprKind::Total(value, binder) => {
                self.binder(binder);
                match self.typed(value) {
                    Typed { is: Type::Number, .. } => Type::Number,
                    value @ Typed { is: Type::Truth, .. } => self.mismatch(value, "a number or a set"),
                    value => self.set(value),
                }
            }
            ExprKind::Can { player, offered, .. } => {
                self.reads_position = true;
                let player = self.typed(player);
                self.player(player);
                self.offered(offered);
                Type::Truth
            }
            ExprKind::Room { .. } | ExprKind::Holders(_) | ExprKind::Invalid => Type::Unknown,
        }
    }

    fn cell_of_table(&self, column: &Column) -> Type {
        let sorts = column.entries.values().flat_map(|entry| &entry.values).fold(Sorts::NONE, |all, face| match face {
            Face::Word(word) => all.or(Sorts::of(&[Sort::of(self.book.name(*word).kind)])),
            _ => all.or(Sorts::WAYS),
        });
        match column.holds {
            Holds::Word | Holds::Words if sorts == Sorts::NONE => Type::Unknown,
            Holds::Number | Holds::Copies => Type::Number,
            Holds::Truth => Type::Truth,
            Holds::Word => Type::word(sorts),
            Holds::Words => Type::Words { sorts, has_each: false },
            Holds::Numbers => Type::Numbers,
            Holds::Text => Type::Text,
        }
    }

    /// Gives its name the type of its members.
    pub(super) fn binder(&mut self, binder: &Binder) -> Type {
        let domain = self.typed(&binder.domain);
        let is_spot = matches!(binder.domain.kind, ExprKind::BuiltIn(BuiltIn::Spots, _));
        let member = if is_spot { Type::Cells } else { self.member(domain) };
        self.locals[binder.local.index()] = member;
        self.optional_condition(&binder.filter);
        member
    }

    fn of(&mut self, thing: &Expr, holder: &Expr) -> Type {
        let is_of_sheet = self.book.sheet_named(holder).is_some();
        let (item, holder) = (self.typed(thing), self.typed(holder));
        if is_of_sheet {
            self.words_of(item, Sorts::ANY, "one of the sheet's boxes");
            return Type::Number;
        }
        match (item.is, holder.is) {
            (_, Type::Word { sorts, .. }) if sorts.meets(Sorts::PLAYERS) => belonging(item.is),
            (Type::Stores { holds, name }, Type::Number) => Type::Store { holds, name },
            (Type::Unknown, _) | (_, Type::Unknown) => Type::Unknown,
            (Type::Word { sorts, .. }, Type::Words { .. }) if !sorts.meets(Sorts::ON_BOARD) => Type::Number,
            (Type::Word { .. } | Type::Words { .. } | Type::Mark(_), _)
            | (Type::Number | Type::Numbers | Type::Range, Type::Store { .. }) => {
                self.reads_position = true;
                self.item_in(item, holder);
                Type::Number
            }
            (Type::Number, _) if matches!(thing.kind, ExprKind::Number(_)) => {
                self.mismatch(holder, "a store of numbers")
            }
            _ => self.mismatch(holder, &format!("a player after `{} of`", self.name_in(thing))),
        }
    }

    fn name_in<'e>(&'e self, expr: &'e Expr) -> &'e str {
        match &expr.kind {
            ExprKind::Local(local) => &self.book.locals[local.index()].text,
            ExprKind::Option(name) | ExprKind::State(name) | ExprKind::Definition(name, _) => {
                &self.book.name(*name).written
            }
            ExprKind::BuiltIn(built_in, _) => built_in.name(),
            ExprKind::Cell(name) => name,
            ExprKind::Usual(_) => "usual",
            _ => "...",
        }
    }

    /// Whether something reads the position, and so is not settled by the options.
    fn varies(&mut self, inside: impl FnOnce(&mut Self)) -> bool {
        let earlier = std::mem::take(&mut self.reads_position);
        inside(self);
        let varies = self.reads_position;
        self.reads_position |= earlier;
        varies
    }

    /// Two types can only stand side by side if the choice between them is made before play.
    fn merge(&mut self, a: Type, b: Type, varies: bool, span: Span) -> Type {
        let is_score = |found| matches!(found, Type::Number | Type::Numbers | Type::EMPTY_LIST);
        let is_domain = |found| matches!(found, Type::Range | Type::Numbers | Type::EMPTY_LIST);
        match a.merge(b) {
            Some(merged) => merged,
            None if !varies && ((is_score(a) && is_score(b)) || (is_domain(a) && is_domain(b))) => Type::Unknown,
            None => {
                let (a, b) = (a.describe(), b.describe());
                let message = format!("this is {a} in one case but {b} in the other; both must be of one type");
                self.report(if varies { Diagnostic::error(span, message) } else { Diagnostic::warning(span, message) })
            }
        }
    }

    pub(super) fn definition(&mut self, name: NameId, args: Vec<Type>, span: Span) -> Type {
        let layers = self.book.definitions[&name].layers.len();
        let outer = self.context.caller;
        if span.file != 0 {
            self.context.caller = args.iter().any(|&arg| arg != Type::Unknown).then_some(span);
        }
        let found = self.meaning(Use { definition: name, layers, args });
        self.context.caller = outer;
        found
    }

    fn meaning(&mut self, wanted: Use) -> Type {
        if let Some(known) = self.known.definitions.get(&wanted) {
            self.reads_position |= known.reads_position;
            return known.is;
        }
        // A definition that uses itself finds this.
        let mut meaning = Meaning { is: Type::Unknown, reads_position: false };
        self.known.definitions.insert(wanted.clone(), meaning);
        let outer = self.context.clone();
        meaning.reads_position = self.varies(|this| {
            meaning.is = this.at(this.context.source, |this| this.top_layer(&wanted)).unwrap_or(Type::Unknown);
        });
        self.context = outer;
        self.known.definitions.insert(wanted, meaning);
        meaning.is
    }

    fn top_layer(&mut self, wanted: &Use) -> Type {
        let layers = &self.book.definitions[&wanted.definition].layers[..wanted.layers];
        let additions = layers.iter().rev().take_while(|layer| matches!(layer.change, LayerChange::Addition { .. }));
        let earlier = Use { layers: wanted.layers - additions.count().max(1), ..wanted.clone() };
        let Some(LayerChange::Meaning { params, when, value }) = layers.last().map(|layer| &layer.change) else {
            return self.with_additions(earlier, wanted.layers);
        };
        let usual = (earlier.layers > 0).then(|| self.meaning(earlier.clone()));
        self.context = TypingContext { usual: usual.map(|_| earlier), ..self.context.clone() };
        self.with_locals(params, &wanted.args, |this| {
            let varies = this.varies(|this| this.optional_condition(when));
            let own = this.expr(value);
            usual.filter(|_| when.is_some()).map_or(own, |usual| this.merge(own, usual, varies, value.span))
        })
    }

    fn with_additions(&mut self, earlier: Use, until: usize) -> Type {
        let name = self.book.name(earlier.definition);
        let additions = &self.book.definitions[&earlier.definition].layers[earlier.layers..until];
        let first = self.meaning(earlier);
        let is_list = matches!(first, Type::Words { .. } | Type::Numbers | Type::Truths | Type::Jumble);
        let mut all = if is_list { first } else { Type::EMPTY_LIST.with_item(first) };
        for layer in additions {
            let LayerChange::Addition { items, list } = &layer.change else { continue };
            if !is_list && first.as_set().is_none() {
                all = self.error(*list, format!("`{}` is not a list, so nothing can be added to it", name.written));
            }
            all = items.iter().fold(all, |all, item| all.with_item(self.expr(item)));
        }
        all
    }
}

/// The type of something as one player has it.
pub fn belonging(thing: Type) -> Type {
    let pieces = Sorts::of(&[Sort::Kind, Sort::Tag]);
    match thing {
        Type::Word { sorts, name } if sorts == Sorts::of(&[Sort::Mark]) && name.is_some() => Type::Mark(name),
        Type::Word { sorts, .. } | Type::Words { sorts, .. } if sorts != Sorts::NONE && sorts.are_within(pieces) => {
            Type::Pieces
        }
        // Which it is depends on the words that it holds.
        Type::Word { sorts, .. } | Type::Words { sorts, .. } if sorts.meets(pieces) || sorts.has(Sort::Mark) => {
            Type::Unknown
        }
        _ => thing,
    }
}

/// The narrowest type that says no more than is true of both.
pub fn covering(a: Type, b: Type) -> Type {
    let are_alike = std::mem::discriminant(&a) == std::mem::discriminant(&b);
    a.merge(b).filter(|_| are_alike).unwrap_or(Type::Unknown)
}
