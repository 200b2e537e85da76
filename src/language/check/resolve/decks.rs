//! Gives the names of a `cards` clause their meanings.

use super::Resolver;
use crate::check::rulebook::{Declaration, Declared, Face, Layer, LayerChange};
use crate::check::tree::{ExprKind, Local, NameId};
use model::Lifetime;

impl Resolver<'_, '_> {
    pub(super) fn deck(&mut self) {
        let Some(deck) = self.book.decks.iter().position(|deck| deck.clause == self.scope.clause) else { return };
        let cards = self.book.decks[deck].cards.clone();
        for &card in &cards {
            let token = Declaration {
                what: Declared::Token,
                values: None,
                initial: None,
                per_player: false,
                lifetime: Lifetime::Game,
                is_bookkeeping: false,
                is_added_later: false,
                style: None,
            };
            self.book.declarations.insert(card, token);
        }
        cards.iter().for_each(|&card| self.note_use(card));
        self.define_list(self.book.decks[deck].list, cards.into_iter().map(Face::Word).collect());
        for attribute in 0..self.book.decks[deck].attributes.len() {
            let declared = &self.book.decks[deck].attributes[attribute];
            let (getter, list, values) = (declared.getter, declared.list, declared.values.clone());
            let card = self.bind_as("card", self.book.name(getter).span);
            self.define(getter, vec![card], ExprKind::Face { deck, attribute, card });
            self.define_list(list, values);
        }
    }

    fn define_list(&mut self, name: NameId, faces: Vec<Face>) {
        let span = self.book.name(name).span;
        let kind = |face| match face {
            Face::Word(word) => ExprKind::Word(word),
            Face::Number(number) => ExprKind::Number(number),
        };
        let items = faces.into_iter().map(|face| self.node(kind(face), span)).collect();
        self.define(name, Vec::new(), ExprKind::List(items));
    }

    fn define(&mut self, name: NameId, params: Vec<Local>, kind: ExprKind) {
        let value = self.node(kind, self.book.name(name).span);
        let layer = Layer { clause: self.scope.clause, change: LayerChange::Meaning { params, when: None, value } };
        self.book.definitions.entry(name).or_default().layers.insert(0, layer);
    }
}
