//! Reads one clause's own text into its account.

use super::writes::held_by;
use super::{Effects, GameEnd, Part, Update, Write};
use crate::check::announcers::only_promises;
use crate::check::built_in::{BuiltIn, Primitive};
use crate::check::rulebook::Rulebook;
use crate::check::tree::{Act, Expr, ExprKind, Prefix, Statement, StatementKind, Verb, walk_block};
use crate::check::types::Type;
use model::NameKind;
use model::source::Span;

impl Effects {
    pub(super) fn add_value(&mut self, book: &Rulebook, value: &Expr) {
        value.walk(&mut |part| {
            self.reads.extend(book.goes_by_player(part).then_some(Part::Me));
            match &part.kind {
                ExprKind::Word(name)
                | ExprKind::Option(name)
                | ExprKind::State(name)
                | ExprKind::Definition(name, _) => {
                    self.reads.insert(Part::Named(*name));
                    let is_on_pieces = matches!(book.name(*name).kind, NameKind::Kind | NameKind::Tag);
                    self.reads.extend(is_on_pieces.then_some(Part::Pieces));
                }
                ExprKind::Cell(name) => _ = self.cells.insert(name.clone()),
                ExprKind::BuiltIn(BuiltIn::NextPlayer | BuiltIn::InPlay, _) => _ = self.reads.insert(Part::Turns),
                ExprKind::BuiltIn(built_in, _) if built_in.reads_position() => _ = self.reads.insert(Part::Pieces),
                ExprKind::Prefix(Prefix::Empty, _) => _ = self.reads.insert(Part::Pieces),
                ExprKind::Can { offered, .. } => _ = self.asks_about.insert(offered.group),
                _ if matches!(book.type_of(part), Type::Piece | Type::Pieces) => _ = self.reads.insert(Part::Pieces),
                _ => {}
            }
        });
    }

    pub(super) fn add_block(&mut self, book: &Rulebook, block: &[Statement]) {
        // A promise changes no game, and neither does a branch or loop that only leads to one.
        let mut promise: Option<Span> = None;
        walk_block(block, &mut |statement| {
            promise = promise.filter(|promise| promise.contains(statement.span));
            promise = promise.or_else(|| only_promises(std::slice::from_ref(statement)).then_some(statement.span));
            if promise.is_some() {
                return;
            }
            match &statement.kind {
                StatementKind::Act(act) => match book.write_of(act) {
                    Some(write) => return self.add_write(book, act, &write),
                    None => self.add_call(book, act),
                },
                StatementKind::Choose(_) => self.chooses = true,
                StatementKind::Play { offers, .. } => self.plays.extend(offers.iter().map(|offered| offered.group)),
                StatementKind::Then { offers, .. } => self.goes_on_to.extend(offers.iter().map(|it| it.group)),
                StatementKind::NoMoreMoves => self.ends_chain = true,
                StatementKind::Say(saying) => {
                    self.speaks = true;
                    self.add_told(book, &saying.values);
                }
                _ => {}
            }
            statement.exprs().into_iter().for_each(|value| self.add_value(book, value));
        });
    }

    fn add_told(&mut self, book: &Rulebook, values: &[Expr]) {
        let mut told = Self::default();
        values.iter().for_each(|value| told.add_value(book, value));
        self.reveals.extend(told.reads);
    }

    fn add_call(&mut self, book: &Rulebook, act: &Act) {
        let sendings = book.sendings(act);
        for sending in &sendings {
            let mut halves = vec![Primitive::Send];
            for (end, half) in [(sending.from, Primitive::Take), (sending.to, Primitive::Add)] {
                self.writes.extend(book.stores_in(end).into_iter().chain(end.state_named()).map(Part::Named));
                halves.extend((!end.is_box() && book.type_of(end) != Type::Number).then_some(half));
            }
            self.raises.extend(halves.into_iter().map(Verb::Primitive));
        }
        if !sendings.is_empty() {
            return;
        }
        self.raises.insert(act.verb);
        self.ends.extend(outcomes(book, act));
        act.reason.iter().for_each(|reason| self.add_told(book, &reason.values));
        match act.verb {
            Verb::Primitive(Primitive::Show) if book.shows_things(act) => self.add_told(book, &act.args[..1]),
            Verb::Primitive(Primitive::Show) => _ = self.reveals.insert(Part::Pieces),
            Verb::Primitive(Primitive::Shuffle | Primitive::TurnUp | Primitive::TurnDown) => {
                let pile = act.args[0].things_in_pile().map_or(&act.args[0], |(_, pile)| pile);
                self.writes.extend(book.stores_in(pile).into_iter().map(Part::Named));
                self.chooses |= act.verb == Verb::Primitive(Primitive::Shuffle);
            }
            Verb::Primitive(Primitive::Remember) => self.writes.extend(held_by(book, &act.args[0])),
            Verb::Primitive(primitive) => self.writes.extend(primitive.writes()),
            _ => {}
        }
    }

    fn add_write(&mut self, book: &Rulebook, act: &Act, write: &Write) {
        let written = write.parts(book);
        let mut named = Self::default();
        named.add_value(book, write.place);
        if matches!(write.change, Update::To(_) | Update::Cleared) {
            named.reads.retain(|part| !written.contains(part));
        }
        self.include(&named);
        self.writes.extend(written);
        self.raises.extend(write.events(book).map(Verb::Primitive));
        let others = act.args.iter().chain(&act.by).filter(|value| value.id != write.place.id);
        others.for_each(|value| self.add_value(book, value));
    }
}

fn outcomes(book: &Rulebook, act: &Act) -> &'static [GameEnd] {
    let special = &book.special;
    match act.verb {
        Verb::Primitive(Primitive::Finish) if act.args[0].is_nobody() => &[GameEnd::Drawn],
        Verb::Primitive(Primitive::Finish) => &[GameEnd::Decisive, GameEnd::Drawn],
        Verb::Primitive(Primitive::Eliminate) => &[GameEnd::Decisive],
        Verb::Action(name) if [special.win, special.lose].contains(&Some(name)) => &[GameEnd::Decisive],
        Verb::Action(name) if special.count_up == Some(name) && book.keeps_score() => {
            &[GameEnd::Decisive, GameEnd::Drawn]
        }
        Verb::Action(name) if [special.draw, special.count_up].contains(&Some(name)) => &[GameEnd::Drawn],
        _ => &[],
    }
}

impl Primitive {
    /// What it changes, but for counts and variables. A new game is laid out by the set-up's clauses.
    fn writes(self) -> &'static [Part] {
        match self {
            Self::Go | Self::Swap | Self::Remove | Self::Give | Self::Put | Self::Make | Self::Tuck => &[Part::Pieces],
            Self::Restore | Self::Lay => &[Part::Pieces],
            Self::Eliminate | Self::SwapSeats | Self::NewGame | Self::ExtraTurn | Self::SkipTurn => &[Part::Turns],
            Self::ReversePlay => &[Part::Turns],
            _ => &[],
        }
    }
}

impl Rulebook {
    /// Whether an expression, apart from what it is made of, is another thing for each player.
    pub(in crate::check) fn goes_by_player(&self, expr: &Expr) -> bool {
        use BuiltIn::{Backward, Enemy, Forward, LastRank, Me, Mine, Opponent, Rank, Repeats, Sideways, Team};
        match &expr.kind {
            ExprKind::Word(name) | ExprKind::State(name) => self.declarations.get(name).is_some_and(|it| it.per_player),
            ExprKind::Board(name) => self.board_named(*name).is_some_and(|board| board.per_player),
            ExprKind::Cell(name) => self.is_own_cell(name),
            ExprKind::BuiltIn(BuiltIn::Middle, _) => self.boards.iter().any(|board| board.per_player),
            ExprKind::BuiltIn(Opponent, args) => args.is_empty(),
            ExprKind::BuiltIn(BuiltIn::PlaceBy, _) => true,
            ExprKind::BuiltIn(built_in, _) => {
                matches!(built_in, Me | Mine | Enemy | Team | Rank | LastRank | Forward | Backward | Sideways | Repeats)
            }
            ExprKind::Prefix(prefix, _) => {
                matches!(prefix, Prefix::My | Prefix::Enemy | Prefix::Forward | Prefix::Backward)
            }
            _ => false,
        }
    }
}
