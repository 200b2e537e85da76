//! Gives the names that a table declares their meanings.

use super::Resolver;
use crate::check::built_in::BuiltIn;
use crate::check::rulebook::{Declaration, Declared, Layer, LayerChange};
use crate::check::tables::{Face, Holds};
use crate::check::tree::{Expr, ExprKind, Local, NameId};
use model::board::Way;
use model::{ClauseId, ClauseInfo, Lifetime};

impl Resolver<'_, '_> {
    /// The tables and columns that this clause is the first to name, with what later ones add to them.
    pub(super) fn tables(&mut self) {
        let clause = self.scope.clause;
        for table in 0..self.book.tables.len() {
            let list = self.book.tables[table].list;
            if self.book.name(list).clause == clause {
                self.define_table(list, &self.book.tables[table].cards.clone());
            }
        }
        for column in 0..self.book.columns.len() {
            let (getter, list) = (self.book.columns[column].getter, self.book.columns[column].list);
            if self.book.name(getter).clause != clause {
                continue;
            }
            // A clause of its own, so that one column may be redefined by way of another.
            let (subjects, doc) = (vec![self.book.name(getter).written.clone()], String::new());
            self.book.clauses.push(ClauseInfo { subjects, doc, ..self.book.clauses[clause.index()].clone() });
            let own = ClauseId(self.book.clauses.len() as u16 - 1);
            let card = self.bind_as("card", self.book.name(getter).span);
            self.define(getter, own, vec![card], ExprKind::Column { column, card });
            let items = self.book.columns[column].values().into_iter().map(|face| self.face(face)).collect();
            if let Some(list) = list {
                let list_of_values = self.list(list, items);
                self.define(list, own, Vec::new(), list_of_values);
            }
        }
    }

    fn define_table(&mut self, list: NameId, cards: &[NameId]) {
        for &card in cards {
            let token = Declaration {
                what: Declared::Token,
                values: None,
                initial: None,
                per_player: false,
                lifetime: Lifetime::Game,
                is_bookkeeping: false,
                is_added_later: false,
                style: None,
                is_ordered: false,
                row: None,
            };
            self.book.declarations.insert(card, token);
        }
        let words = cards.iter().map(|&card| self.face(Face::Word(card))).collect();
        let copies = self.book.columns.iter().find(|column| column.holds == Holds::Copies).map(|it| it.getter);
        let all = match (self.list(list, words), copies) {
            (ExprKind::List(cards), Some(copies)) => {
                let span = self.book.name(list).span;
                let count = |card: &Expr| self.node(ExprKind::Definition(copies, vec![card.clone()]), span);
                ExprKind::Copies { counts: cards.iter().map(count).collect(), cards }
            }
            (each_once, _) => each_once,
        };
        self.define(list, self.scope.clause, Vec::new(), all);
    }

    fn face(&mut self, face: Face) -> ExprKind {
        match face {
            Face::Word(word) => {
                self.note_use(word);
                ExprKind::Word(word)
            }
            Face::Way(way) => BuiltIn::named(Way::NAMES[usize::from(way.0)])
                .map_or(ExprKind::Invalid, |it| ExprKind::BuiltIn(it, Vec::new())),
            Face::Number(number) => ExprKind::Number(number),
        }
    }

    fn list(&mut self, name: NameId, items: Vec<ExprKind>) -> ExprKind {
        let span = self.book.name(name).span;
        ExprKind::List(items.into_iter().map(|item| self.node(item, span)).collect())
    }

    pub(super) fn define(&mut self, name: NameId, clause: ClauseId, params: Vec<Local>, kind: ExprKind) {
        let value = self.node(kind, self.book.name(name).span);
        let layer = Layer { clause, change: LayerChange::Meaning { params, when: None, value } };
        self.book.definitions.entry(name).or_default().layers.insert(0, layer);
    }
}
