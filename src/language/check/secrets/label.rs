//! The secrecy of a value: which secret it depends on, if any.

use crate::check::built_in::BuiltIn;
use crate::check::rulebook::{BoardPlan, LayerChange, Rulebook};
use crate::check::tree::{Binder, Expr, ExprKind, Infix, Local, NameId, Prefix};
use crate::check::types::Type;
use model::NameKind;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// What the rules hide.
#[derive(Default)]
pub struct Hidden {
    pub names: BTreeMap<NameId, Hiddenness>,
    pub has_fog: bool,
    /// The stores in which a thing can lie face down.
    pub with_faces: BTreeSet<NameId>,
}

impl Hidden {
    /// One of the boards whose pieces are a secret.
    pub(super) fn board(&self, book: &Rulebook) -> Option<NameId> {
        book.boards.iter().filter_map(|board| board.name).find(|name| self.names.contains_key(name))
    }
}

#[derive(Clone, Copy)]
pub struct Hiddenness {
    pub from_owner_too: bool,
    /// Whether the size of a store stays in view.
    pub only_contents: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SecretSource {
    Fog,
    /// The pieces on a hidden board.
    Board(NameId),
    Named(NameId),
    Choice(Local),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Secret {
    /// Whether it is sure to be hidden from `me` too.
    pub is_anothers: bool,
    pub source: SecretSource,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Secrecy {
    pub secret: Option<Secret>,
    /// What would be read by looking into it. A hidden tag's name is no secret, nor is the size of a hand.
    inside: Option<Secret>,
    /// Whether it is another player's pieces.
    is_foreign: bool,
    /// The store, kind, tag or mark that it is, if it can only be that one.
    pub name: Option<NameId>,
    /// Its place among the choices of the decision that is being traced, if it is one of them.
    pub choice: Option<usize>,
}

impl Secrecy {
    pub fn of_choice(place: usize, secret: Option<Secret>) -> Self {
        Self { secret, choice: Some(place), ..Self::default() }
    }

    pub fn foreign(self) -> Self {
        Self { is_foreign: true, ..self }
    }

    fn of(secret: Option<Secret>) -> Self {
        Self { secret, ..Self::default() }
    }

    fn with(self, other: Self) -> Self {
        let (secret, inside) = (self.secret.max(other.secret), self.inside.max(other.inside));
        Self { secret, inside, is_foreign: self.is_foreign || other.is_foreign, ..Self::default() }
    }

    /// That of one thing out of it.
    pub fn member(self) -> Self {
        Self { secret: self.read(), choice: self.choice, ..Self::default() }
    }

    /// The secret that it depends on, once it is looked into.
    pub fn read(self) -> Option<Secret> {
        self.secret.max(self.inside)
    }
}

pub struct Labels<'a> {
    pub book: &'a Rulebook,
    pub hidden: &'a Hidden,
    /// If not, only a choice is followed.
    follows_state: bool,
    pub locals: FxHashMap<Local, Secrecy>,
    /// Whether a value is being worked out as another player has it.
    is_as_other: bool,
    definitions: FxHashMap<(NameId, Vec<Secrecy>, bool), Secrecy>,
}

impl<'a> Labels<'a> {
    pub fn new(book: &'a Rulebook, hidden: &'a Hidden, follows_state: bool) -> Self {
        Self {
            book,
            hidden,
            follows_state,
            locals: FxHashMap::default(),
            is_as_other: false,
            definitions: FxHashMap::default(),
        }
    }

    pub fn of(&mut self, expr: &Expr) -> Secrecy {
        let book = self.book;
        let is = |part: &Expr| book.type_of(part);
        let label = match &expr.kind {
            ExprKind::Local(local) | ExprKind::Column { card: local, .. } => {
                let label = self.locals.get(local).copied().unwrap_or_default();
                return if expr.is_local(*local) { label } else { Secrecy::of(label.secret) };
            }
            &(ExprKind::State(name) | ExprKind::Word(name)) => {
                let is_place =
                    matches!(book.name(name).kind, NameKind::Store | NameKind::Kind | NameKind::Tag | NameKind::Mark);
                return Secrecy { name: is_place.then_some(name), ..self.named(name) };
            }
            ExprKind::Definition(name, _) if Some(*name) == book.special.revealed => return Secrecy::default(),
            ExprKind::Definition(name, args) => {
                let args = args.iter().map(|arg| self.of(arg)).collect();
                return self.definition(*name, args);
            }
            ExprKind::Can { player, offered, .. } => {
                let (asked, is_other) = (self.all(offered.args.iter().chain([&**player])), !is_me(player));
                let names: Vec<NameId> = book.effects_of_expr(expr).names_read().collect();
                let read = self.as_other(is_other, |this| names.iter().filter_map(|&it| this.named(it).read()).max());
                Secrecy::of(asked.read().max(read))
            }
            ExprKind::Prefix(Prefix::Any | Prefix::No, things) => return self.size(things),
            ExprKind::BuiltIn(BuiltIn::Faces, _) => return Secrecy::default(),
            ExprKind::Prefix(Prefix::Empty, cells) => self.of(cells).with(self.hidden_board(self.are_anothers(cells))),
            ExprKind::BuiltIn(BuiltIn::Count, things) => return self.size(&things[0]),
            ExprKind::Prefix(prefix @ (Prefix::My | Prefix::Enemy), thing) => {
                self.belonging(thing, *prefix == Prefix::Enemy, is(expr))
            }
            ExprKind::Of { thing, holder }
                if matches!(is(thing), Type::Stores { .. }) && is(holder) == Type::Number =>
            {
                let row = self.of(thing);
                Secrecy { secret: row.secret.max(self.of(holder).secret), ..row }
            }
            ExprKind::BuiltIn(BuiltIn::FaceUp, pile) => {
                // In a hand, what is not face down is still its owner's secret.
                let is_held = |name: &NameId| self.hidden.names.get(name).is_some_and(|how| !how.from_owner_too);
                let (is_held, pile) = (book.stores_in(&pile[0]).iter().any(is_held), self.of(&pile[0]));
                Secrecy::of(if is_held { pile.read() } else { pile.secret })
            }
            ExprKind::Of { thing, holder }
                if is(holder).is_player() || thing.state_named().is_some_and(|it| self.is_per_player(it)) =>
            {
                let theirs = self.belonging(thing, !is_me(holder), is(expr));
                Secrecy { secret: theirs.secret.max(self.of(holder).secret), ..theirs }
            }
            // Which pile it is says nothing of what lies in it.
            ExprKind::Infix(Infix::Is | Infix::In, a, b)
                if matches!(is(a), Type::Store { .. }) && matches!(is(b), Type::Stores { .. }) =>
            {
                Secrecy::of(self.all([&**a, &**b]).secret)
            }
            ExprKind::Of { thing: a, holder: b } if matches!(is(b), Type::Store { .. }) => self.among_words([a, b]),
            ExprKind::Infix(Infix::Has, a, b) if matches!(is(a), Type::Store { .. } | Type::Words { .. }) => {
                self.among_words([a, b])
            }
            ExprKind::Infix(infix, a, b)
                if *infix != Infix::Has && is(expr) == Type::Truth && is(a).sorts().is_some() && !is_places(is(b)) =>
            {
                self.among_words([a, b])
            }
            ExprKind::BuiltIn(BuiltIn::Position, args) if matches!(is(&args[1]), Type::Stores { .. }) => {
                Secrecy::of(self.all(args).secret)
            }
            ExprKind::BuiltIn(BuiltIn::Position, args) => self.among_words([&args[0], &args[1]]),
            ExprKind::Infix(infix @ (Infix::Or | Infix::Except), a, b) => {
                let (a, b) = (self.of(a), self.of(b));
                Secrecy { is_foreign: a.is_foreign && (*infix == Infix::Except || b.is_foreign), ..a.with(b) }
            }
            ExprKind::Filter(binder) => self.binder(binder),
            ExprKind::Total(value, binder) => Secrecy::of(self.binder(binder).secret).with(self.of(value)),
            ExprKind::BuiltIn(built_in, args) => self.built_in(*built_in, args),
            _ => self.all(expr.parts()),
        };
        let is_still_closed = matches!(
            is(expr),
            Type::Word { .. } | Type::Words { .. } | Type::Store { .. } | Type::Stores { .. } | Type::Mark(_)
        );
        if is_still_closed { label } else { self.opened(label, is(expr)) }
    }

    /// Gives the binder's name its label, and gives that of the members which pass.
    pub fn binder(&mut self, binder: &Binder) -> Secrecy {
        let (domain, is) = (self.of(&binder.domain), self.book.type_of(&binder.domain));
        let member = if matches!(is, Type::Words { .. } | Type::Stores { .. }) {
            domain
        } else {
            self.opened(domain, Type::Pieces)
        };
        let member = Secrecy { choice: None, name: None, ..member };
        self.locals.insert(binder.local, member);
        member.with(Secrecy::of(binder.filter.as_ref().and_then(|filter| self.of(filter).read())))
    }

    fn all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Secrecy {
        exprs.into_iter().fold(Secrecy::default(), |all, expr| all.with(self.of(expr)))
    }

    fn is_per_player(&self, name: NameId) -> bool {
        self.book.declarations.get(&name).is_some_and(|declared| declared.per_player)
    }

    fn named(&self, name: NameId) -> Secrecy {
        let Some(how) = self.hidden.names.get(&name).filter(|_| self.follows_state) else {
            let has_faces = self.follows_state && self.hidden.with_faces.contains(&name);
            let inside = has_faces.then_some(Secret { is_anothers: true, source: SecretSource::Named(name) });
            return Secrecy { inside, ..Secrecy::default() };
        };
        let is_word = self.book.name(name).is_word();
        // Under fog a rule may have to hide what its player knows, such as whether their own king has moved.
        let is_nobodys = how.from_owner_too && !(is_word && self.hidden.has_fog);
        let is_anothers = is_nobodys || (self.is_as_other && self.is_per_player(name));
        let secret = Some(Secret { is_anothers, source: SecretSource::Named(name) });
        if is_word || how.only_contents {
            Secrecy { inside: secret, ..Secrecy::default() }
        } else {
            Secrecy::of(secret)
        }
    }

    /// A value that is made by looking into another.
    fn opened(&self, label: Secrecy, is: Type) -> Secrecy {
        let is_on_pieces = |source| matches!(source, SecretSource::Named(name) if matches!(self.book.name(name).kind, NameKind::Kind | NameKind::Tag));
        let inside = label
            .inside
            .map(|it| Secret { is_anothers: it.is_anothers || (label.is_foreign && is_on_pieces(it.source)), ..it });
        let is_foreign = label.is_foreign && matches!(is, Type::Piece | Type::Pieces);
        Secrecy { is_foreign, ..Secrecy::of(label.secret.max(inside)) }
    }

    fn size(&mut self, things: &Expr) -> Secrecy {
        if let ExprKind::BuiltIn(BuiltIn::FaceDown | BuiltIn::Top | BuiltIn::Bottom, args) = &things.kind
            && let [few @ .., pile] = &args[..]
        {
            return self.size(pile).with(self.all(few));
        }
        let label = self.of(things);
        let is_store = label
            .inside
            .is_some_and(|it| matches!(it.source, SecretSource::Named(name) if !self.book.name(name).is_word()));
        match is_store || matches!(self.book.type_of(things), Type::Words { .. }) {
            true => Secrecy::of(label.secret),
            false => self.opened(label, Type::Number),
        }
    }

    /// A question about words, which looks into stores but not at the board.
    fn among_words(&mut self, parts: [&Expr; 2]) -> Secrecy {
        let secrets = parts.map(|part| {
            let label = self.of(part);
            if matches!(self.book.type_of(part), Type::Store { .. }) { label.read() } else { label.secret }
        });
        Secrecy::of(secrets[0].max(secrets[1]))
    }

    fn as_other<T>(&mut self, is_other: bool, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.is_as_other;
        self.is_as_other |= is_other;
        let found = inside(self);
        self.is_as_other = outer;
        found
    }

    fn belonging(&mut self, thing: &Expr, is_others: bool, is: Type) -> Secrecy {
        let label = Secrecy { choice: None, ..self.as_other(is_others, |this| this.of(thing)) };
        match is {
            Type::Pieces if is_others || self.is_as_other => label.with(self.rivals()),
            Type::Pieces => Secrecy {
                secret: label.secret.filter(|it| !matches!(it.source, SecretSource::Fog | SecretSource::Board(_))),
                ..label
            },
            Type::Mark(_) if is_others => {
                Secrecy { inside: label.inside.map(|it| Secret { is_anothers: true, ..it }), ..label }
            }
            _ => label,
        }
    }

    /// Pieces that may be out of sight.
    fn fog(&self) -> Secrecy {
        let fog = Secret { is_anothers: false, source: SecretSource::Fog };
        Secrecy::of((self.follows_state && self.hidden.has_fog).then_some(fog)).with(self.hidden_board(false))
    }

    /// Another player's pieces. They are sure to be out of sight where every board is hidden.
    fn rivals(&self) -> Secrecy {
        let is_hidden = |board: &BoardPlan| board.name.is_some_and(|name| self.hidden.names.contains_key(&name));
        self.fog().with(self.hidden_board(self.book.boards.iter().all(is_hidden))).foreign()
    }

    fn hidden_board(&self, is_anothers: bool) -> Secrecy {
        let board = self.hidden.board(self.book).filter(|_| self.follows_state);
        Secrecy::of(board.map(|name| Secret { is_anothers, source: SecretSource::Board(name) }))
    }

    /// Whether some cells are those of another player's hidden board.
    fn are_anothers(&self, cells: &Expr) -> bool {
        let is_hidden =
            |board: &Expr| matches!(board.kind, ExprKind::Definition(name, _) if self.hidden.names.contains_key(&name));
        match &cells.kind {
            ExprKind::Prefix(Prefix::Enemy, board) => is_hidden(board),
            ExprKind::Of { thing, holder } => is_hidden(thing) && !is_me(holder),
            _ => false,
        }
    }

    fn built_in(&mut self, built_in: BuiltIn, args: &[Expr]) -> Secrecy {
        let given = self.as_other(matches!(built_in, BuiltIn::Highest | BuiltIn::PlaceBy), |this| this.all(args));
        match built_in {
            BuiltIn::Enemy => self.rivals(),
            BuiltIn::Mine if self.is_as_other => self.rivals(),
            BuiltIn::Pieces => self.fog(),
            BuiltIn::Empty | BuiltIn::Owner => Secrecy::of(given.read()).with(self.hidden_board(false)),
            _ if built_in == BuiltIn::Kind || built_in.reads_tiles() => {
                let kinds = self.book.names_of(NameKind::Kind).fold(given, |all, kind| all.with(self.named(kind)));
                self.opened(kinds, Type::Number).with(self.hidden_board(false))
            }
            BuiltIn::Piece => given,
            _ => Secrecy::of(given.read()),
        }
    }

    fn definition(&mut self, name: NameId, args: Vec<Secrecy>) -> Secrecy {
        let key = (name, args, self.is_as_other);
        if let Some(&known) = self.definitions.get(&key) {
            return known;
        }
        // A definition that uses itself finds this.
        self.definitions.insert(key.clone(), Secrecy::default());
        let mut found: Option<Secrecy> = None;
        for layer in self.book.definitions.get(&name).into_iter().flat_map(|definition| &definition.layers) {
            let mut is_replaced = false;
            if let LayerChange::Meaning { params, when, value } = &layer.change {
                self.locals.extend(params.iter().copied().zip(key.1.iter().copied()));
                is_replaced = when.is_none();
                value.walk(&mut |part| is_replaced &= !matches!(part.kind, ExprKind::Usual(_)));
            }
            let values = layer.change.values().into_iter();
            let this = model::with_room_to_recurse(|| values.map(|value| self.of(value)).reduce(Secrecy::with))
                .unwrap_or_default();
            found = Some(found.filter(|_| !is_replaced).map_or(this, |usual| usual.with(this)));
        }
        self.definitions.insert(key, found.unwrap_or_default());
        found.unwrap_or_default()
    }
}

fn is_me(player: &Expr) -> bool {
    matches!(player.kind, ExprKind::BuiltIn(BuiltIn::Me, _))
}

fn is_places(is: Type) -> bool {
    matches!(is, Type::Cell | Type::Piece | Type::Cells | Type::Pieces | Type::Mark(_))
}
