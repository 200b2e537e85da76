//! Where a statement leaves its trace: in what is hidden, or where all can see it.

use super::label::Labels;
use super::secrecy::SecrecyLabel;
use crate::check::built_in::Primitive;
use crate::check::effects::{Part, Target, Update};
use crate::check::rulebook::{Hook, Rulebook, Timing};
use crate::check::tree::{Act, Expr, ExprKind, Local, NameId, Statement, StatementKind, Verb};
use crate::check::types::Type;
use model::NameKind;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Whereabouts {
    Hidden,
    /// In the kind, tag or mark that the decision chose at this place.
    ChosenWord(usize),
    /// In the open, but for fog.
    Board,
    Open,
    Unknown,
}

impl Labels<'_> {
    /// `None` where a primitive neither keeps a choice nor gives it away. `drawn` is what chance has chosen.
    pub fn place_of(
        &mut self,
        act: &Act,
        statement: &Statement,
        args: &[SecrecyLabel],
        drawn: &[Local],
    ) -> Option<Whereabouts> {
        let book = self.book;
        let Some(write) = book.write_of(act) else {
            return Some(match act.verb {
                Verb::Primitive(Primitive::Make) => self.place_of_word(&act.args[1], statement),
                Verb::Primitive(Primitive::Put | Primitive::Lay) if args[1].secret.is_none() => {
                    self.place_of_word(&act.args[0], statement)
                }
                Verb::Primitive(Primitive::Show | Primitive::Remember | Primitive::Shuffle) => return None,
                Verb::Primitive(Primitive::TurnUp | Primitive::TurnDown) => Whereabouts::Open,
                verb if verb.is_notice() => return None,
                _ if self.writes_only_pieces(statement) => self.place_of_pieces(),
                _ => Whereabouts::Open,
            });
        };
        let (item, place) = match write.target {
            Target::Variable(name) => return Some(self.place_named(name)),
            Target::NextPlayer => return Some(Whereabouts::Open),
            Target::Count { item, holder } if !matches!(book.type_of(holder), Type::Store { .. } | Type::Unknown) => {
                (item, self.place_of_word(item, statement))
            }
            Target::Count { item, holder } | Target::Whole(item @ holder) => {
                let name = self.of(holder).name;
                (item, name.map_or_else(|| self.place_written(statement), |name| self.place_named(name)))
            }
        };
        let says_nothing = match write.change {
            // Playing a card takes it from a hidden hand, and does not hide it.
            Update::Cleared | Update::To(Expr { kind: ExprKind::Number(0), .. }) => true,
            Update::By { amount, is_up: false } => amount.is_none_or(|amount| self.of(amount).secret.is_none()),
            // All can count a hand that has been dealt to.
            _ => {
                let hidden = self.hidden;
                let shows_size = |name| hidden.names.get(&name).is_some_and(|how| how.only_contents);
                drawn.iter().any(|&card| item.is_local(card))
                    && self.of(item).secret.is_none()
                    && matches!(write.target, Target::Count { holder, .. } if self.of(holder).name.is_some_and(shows_size))
            }
        };
        Some(place).filter(|place| !(says_nothing && matches!(place, Whereabouts::Hidden | Whereabouts::ChosenWord(_))))
    }

    fn writes_only_pieces(&self, statement: &Statement) -> bool {
        let effects = self.book.effects_of_block(std::slice::from_ref(statement));
        effects.ends.is_empty() && effects.writes.iter().eq(&[Part::Pieces])
    }

    /// Where any board is hidden, a piece may be on that one. What happens on the others is seen all the same.
    fn place_of_pieces(&self) -> Whereabouts {
        if self.hidden.board(self.book).is_some() { Whereabouts::Hidden } else { Whereabouts::Board }
    }

    /// One end of a `send`; `None` for the box.
    pub fn place_of_end(&self, end: &Expr, label: SecrecyLabel) -> Option<Whereabouts> {
        let stores = label.name.map_or_else(|| self.book.stores_in(end), |name| vec![name]);
        let names = stores.into_iter().chain(end.state_named());
        names
            .map(|name| self.place_named(name))
            .reduce(|one, other| if one == other { one } else { Whereabouts::Unknown })
    }

    fn place_named(&self, name: NameId) -> Whereabouts {
        match self.book.name(name).kind {
            _ if self.hidden.names.contains_key(&name) => Whereabouts::Hidden,
            NameKind::Kind | NameKind::Tag => self.place_of_pieces(),
            NameKind::Mark => Whereabouts::Board,
            _ => Whereabouts::Open,
        }
    }

    fn place_of_word(&mut self, word: &Expr, statement: &Statement) -> Whereabouts {
        let label = self.of(word);
        match (label.name, label.choice) {
            (Some(name), _) => self.place_named(name),
            (_, Some(_)) if self.hidden.board(self.book).is_some() && self.writes_only_pieces(statement) => {
                Whereabouts::Hidden
            }
            (_, Some(place)) => Whereabouts::ChosenWord(place),
            _ if self.book.names_of(NameKind::Kind).any(|kind| self.hidden.names.contains_key(&kind)) => {
                Whereabouts::Unknown
            }
            _ => self.place_written(statement),
        }
    }

    /// All that the account says a statement may write, as one place.
    pub fn place_written(&self, statement: &Statement) -> Whereabouts {
        let effects = self.book.effects_of_block(std::slice::from_ref(statement));
        let places = effects.writes.iter().map(|part| match *part {
            Part::Named(name) => self.place_named(name),
            Part::Pieces => self.place_of_pieces(),
            _ => Whereabouts::Open,
        });
        let places = places.chain((!effects.ends.is_empty()).then_some(Whereabouts::Open));
        let merged = places.reduce(|one, other| match (one, other) {
            _ if one == other => one,
            (Whereabouts::Board | Whereabouts::Open, Whereabouts::Board | Whereabouts::Open) => Whereabouts::Open,
            _ => Whereabouts::Unknown,
        });
        merged.unwrap_or(Whereabouts::Hidden)
    }
}

/// Whether no game goes on after a statement, unless a rule takes back its end.
fn ends_by_itself(book: &Rulebook, statement: &Statement) -> bool {
    let ends = |block: &[Statement]| block.iter().any(|statement| ends_by_itself(book, statement));
    match &statement.kind {
        StatementKind::Act(act) => book.special.is_ending(act.verb),
        StatementKind::If { then, otherwise, .. } => ends(then) && ends(otherwise),
        StatementKind::As { body, .. } => ends(body),
        _ => false,
    }
}

/// The end of a game shows every secret, but a series goes on to another.
pub fn is_sure_to_end(book: &Rulebook, statement: &Statement) -> bool {
    let endings = book.special.endings().map(Verb::Action).chain([Verb::Primitive(Primitive::Finish)]);
    let lets_it_end = |hook: &Hook| match hook.timing {
        None | Some(Timing::Instead) => hook.text.body.iter().any(|statement| ends_by_itself(book, statement)),
        Some(_) => true,
    };
    ends_by_itself(book, statement) && endings.flat_map(|verb| book.hooks_on(verb)).all(lets_it_end)
}
