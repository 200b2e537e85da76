//! Works out the label of each value.

use super::secrecy::{Extent, Hidden, SecrecyLabel, Secret, SecretSource};
use crate::check::built_in::BuiltIn;
use crate::check::rulebook::{LayerChange, Rulebook};
use crate::check::tree::{Binder, Expr, ExprId, ExprKind, Infix, Local, MOST_CALLS_DEEP, NameId, Prefix};
use crate::check::types::Type;
use model::NameKind;
use rustc_hash::FxHashMap;

pub struct Labels<'a> {
    pub book: &'a Rulebook,
    pub hidden: &'a Hidden,
    /// If not, only a choice is followed.
    pub follows_state: bool,
    pub locals: FxHashMap<Local, SecrecyLabel>,
    /// Whether a value is being worked out as another player has it.
    pub is_as_other: bool,
    /// As each was last worked out. It is empty unless a board is hidden.
    pub extents: FxHashMap<ExprId, Extent>,
    definitions: FxHashMap<(NameId, Vec<SecrecyLabel>, bool), SecrecyLabel>,
}

impl<'a> Labels<'a> {
    pub fn new(book: &'a Rulebook, hidden: &'a Hidden, follows_state: bool) -> Self {
        Self {
            book,
            hidden,
            follows_state,
            locals: FxHashMap::default(),
            is_as_other: false,
            extents: FxHashMap::default(),
            definitions: FxHashMap::default(),
        }
    }

    pub fn of(&mut self, expr: &Expr) -> SecrecyLabel {
        let label = self.by_kind(expr);
        self.with_extent(expr, label)
    }

    /// The secret that a value gives away, if it is used as it stands. A word is not looked into.
    pub fn told_by(&mut self, value: &Expr) -> Option<Secret> {
        let label = self.of(value);
        if self.book.type_of(value).sorts().is_some() {
            label.secret
        } else {
            label.read().max(self.unseen(label.extent))
        }
    }

    fn by_kind(&mut self, expr: &Expr) -> SecrecyLabel {
        let book = self.book;
        let is = |part: &Expr| book.type_of(part);
        let label = match &expr.kind {
            ExprKind::Local(local) | ExprKind::Column { card: local, .. } => {
                let label = self.locals.get(local).copied().unwrap_or_default();
                return if expr.is_local(*local) { label } else { SecrecyLabel::of(label.secret) };
            }
            &(ExprKind::State(name) | ExprKind::Word(name)) => {
                let is_place =
                    matches!(book.name(name).kind, NameKind::Store | NameKind::Kind | NameKind::Tag | NameKind::Mark);
                return SecrecyLabel { name: is_place.then_some(name), ..self.named(name) };
            }
            ExprKind::Definition(name, _) if Some(*name) == book.special.revealed => return SecrecyLabel::default(),
            ExprKind::Definition(name, args) => {
                let args = args.iter().map(|arg| self.of(arg)).collect();
                return self.definition(*name, args);
            }
            ExprKind::Can { player, offered, .. } => {
                let (asked, is_other) = (self.all(offered.args.iter().chain([&**player])), !self.is_me(player));
                let names: Vec<NameId> = book.effects_of_expr(expr).names_read().collect();
                let read = self.as_other(is_other, |this| names.iter().filter_map(|&it| this.named(it).read()).max());
                SecrecyLabel::of(asked.read().max(read))
            }
            ExprKind::Prefix(Prefix::Any | Prefix::No, things) => return self.size(things),
            ExprKind::BuiltIn(BuiltIn::Faces, _) => return SecrecyLabel::default(),
            ExprKind::Prefix(Prefix::Empty, cells) => self.of(cells).with(self.hidden_board()),
            ExprKind::BuiltIn(BuiltIn::Count, things) => return self.size(&things[0]),
            ExprKind::Prefix(prefix @ (Prefix::My | Prefix::Enemy), thing) => {
                self.belonging(thing, *prefix == Prefix::Enemy, is(expr))
            }
            ExprKind::Of { thing, holder }
                if matches!(is(thing), Type::Stores { .. }) && is(holder) == Type::Number =>
            {
                let row = self.of(thing);
                SecrecyLabel { secret: row.secret.max(self.of(holder).secret), ..row }
            }
            ExprKind::BuiltIn(BuiltIn::FaceUp, pile) => {
                // In a hand, what is not face down is still its owner's secret.
                let is_held = |name: &NameId| self.hidden.names.get(name).is_some_and(|how| !how.from_owner_too);
                let (is_held, pile) = (book.stores_in(&pile[0]).iter().any(is_held), self.of(&pile[0]));
                SecrecyLabel::of(if is_held { pile.read() } else { pile.secret })
            }
            ExprKind::Of { thing, holder }
                if is(holder).is_player() || thing.state_named().is_some_and(|it| self.is_per_player(it)) =>
            {
                let theirs = self.belonging(thing, !self.is_me(holder), is(expr));
                SecrecyLabel { secret: theirs.secret.max(self.of(holder).secret), ..theirs }
            }
            // Which pile it is says nothing of what lies in it.
            ExprKind::Infix(Infix::Is | Infix::In, a, b)
                if matches!(is(a), Type::Store { .. }) && matches!(is(b), Type::Stores { .. }) =>
            {
                SecrecyLabel::of(self.all([&**a, &**b]).secret)
            }
            ExprKind::Of { thing: a, holder: b } if matches!(is(b), Type::Store { .. }) => self.among_words([a, b]),
            ExprKind::Infix(Infix::Has, a, b) if matches!(is(a), Type::Store { .. } | Type::Words { .. }) => {
                self.among_words([a, b])
            }
            ExprKind::Infix(infix, a, b)
                if *infix != Infix::Has
                    && is(expr) == Type::Truth
                    && is(a).sorts().is_some()
                    && !(is(b).is_places() || matches!(is(b), Type::Mark(_))) =>
            {
                self.among_words([a, b])
            }
            ExprKind::BuiltIn(BuiltIn::Position, args) if matches!(is(&args[1]), Type::Stores { .. }) => {
                SecrecyLabel::of(self.all(args).secret)
            }
            ExprKind::BuiltIn(BuiltIn::Position, args) => self.among_words([&args[0], &args[1]]),
            ExprKind::Infix(infix @ (Infix::Or | Infix::Except), a, b) => {
                let (a, b) = (self.of(a), self.of(b));
                SecrecyLabel { is_foreign: a.is_foreign && (*infix == Infix::Except || b.is_foreign), ..a.with(b) }
            }
            ExprKind::Filter(binder) => self.binder(binder),
            ExprKind::Total(value, binder) => SecrecyLabel::of(self.binder(binder).secret).with(self.of(value)),
            ExprKind::BuiltIn(built_in, args) => self.built_in(*built_in, args),
            _ => self.all(expr.parts()),
        };
        let is_still_closed = matches!(
            is(expr),
            Type::Word { .. } | Type::Words { .. } | Type::Store { .. } | Type::Stores { .. } | Type::Mark(_)
        );
        if is_still_closed { label } else { self.opened(label, is(expr)) }
    }

    pub fn bind(&mut self, local: Local, value: &Expr) {
        let label = self.of(value);
        self.locals.insert(local, label);
    }

    /// Gives the binder's name its label, and gives that of the members which pass.
    pub fn binder(&mut self, binder: &Binder) -> SecrecyLabel {
        let (domain, is) = (self.of(&binder.domain), self.book.type_of(&binder.domain));
        let member = if matches!(is, Type::Words { .. } | Type::Stores { .. }) {
            domain
        } else {
            self.opened(domain, Type::Pieces)
        };
        let extent = self.extent_of_members(&binder.domain).min(Extent::OutOfSight);
        let member = SecrecyLabel { choice: None, name: None, extent, ..member };
        self.locals.insert(binder.local, member);
        member.with(SecrecyLabel::of(binder.filter.as_ref().and_then(|filter| self.of(filter).read())))
    }

    fn all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> SecrecyLabel {
        exprs.into_iter().fold(SecrecyLabel::default(), |all, expr| all.with(self.of(expr)))
    }

    /// Whether a value is sure to be `me`, if only by way of definitions.
    pub fn is_me<'e>(&'e self, mut player: &'e Expr) -> bool {
        for _ in 0..MOST_CALLS_DEEP {
            let ExprKind::Definition(name, _) = &player.kind else { break };
            let Some([only]) = self.book.definitions.get(name).map(|it| &it.layers[..]) else { return false };
            let LayerChange::Meaning { value, .. } = &only.change else { return false };
            player = value;
        }
        matches!(player.kind, ExprKind::BuiltIn(BuiltIn::Me, _))
    }

    fn is_per_player(&self, name: NameId) -> bool {
        self.book.declarations.get(&name).is_some_and(|declared| declared.per_player)
    }

    fn named(&self, name: NameId) -> SecrecyLabel {
        let Some(how) = self.hidden.names.get(&name).filter(|_| self.follows_state) else {
            let has_faces = self.follows_state && self.hidden.with_faces.contains(&name);
            let inside = has_faces.then_some(Secret { is_anothers: true, source: SecretSource::Named(name) });
            return SecrecyLabel { inside, ..SecrecyLabel::default() };
        };
        let is_word = self.book.name(name).is_word();
        // Under fog a rule may have to hide what its player knows, such as whether their own king has moved.
        let is_nobodys = how.from_owner_too && !(is_word && self.hidden.has_fog);
        let is_anothers = is_nobodys || (self.is_as_other && self.is_per_player(name));
        let secret = Some(Secret { is_anothers, source: SecretSource::Named(name) });
        if is_word || how.only_contents {
            SecrecyLabel { inside: secret, ..SecrecyLabel::default() }
        } else {
            SecrecyLabel::of(secret)
        }
    }

    /// A value that is made by looking into another.
    fn opened(&self, label: SecrecyLabel, is: Type) -> SecrecyLabel {
        let is_on_pieces = |source| matches!(source, SecretSource::Named(name) if matches!(self.book.name(name).kind, NameKind::Kind | NameKind::Tag));
        let inside = label
            .inside
            .map(|it| Secret { is_anothers: it.is_anothers || (label.is_foreign && is_on_pieces(it.source)), ..it });
        let is_foreign = label.is_foreign && matches!(is, Type::Piece | Type::Pieces);
        SecrecyLabel { is_foreign, ..SecrecyLabel::of(label.secret.max(inside)) }
    }

    fn size(&mut self, things: &Expr) -> SecrecyLabel {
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
            true => SecrecyLabel::of(label.secret),
            false => self.opened(label, Type::Number),
        }
    }

    /// A question about words, which looks into stores but not at the board.
    fn among_words(&mut self, parts: [&Expr; 2]) -> SecrecyLabel {
        let secrets = parts.map(|part| {
            let label = self.of(part);
            if matches!(self.book.type_of(part), Type::Store { .. }) { label.read() } else { label.secret }
        });
        SecrecyLabel::of(secrets[0].max(secrets[1]))
    }

    fn as_other<T>(&mut self, is_other: bool, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.is_as_other;
        self.is_as_other |= is_other;
        let found = inside(self);
        self.is_as_other = outer;
        found
    }

    fn belonging(&mut self, thing: &Expr, is_others: bool, is: Type) -> SecrecyLabel {
        let is_as_theirs = is_others && !self.book.picked_among.contains(&thing.id);
        let label = SecrecyLabel { choice: None, ..self.as_other(is_as_theirs, |this| this.of(thing)) };
        match is {
            Type::Pieces if is_others || self.is_as_other => label.with(self.rivals()),
            Type::Pieces => SecrecyLabel {
                secret: label.secret.filter(|it| !matches!(it.source, SecretSource::Fog | SecretSource::Board(_))),
                ..label
            },
            Type::Mark(_) if is_others => {
                SecrecyLabel { inside: label.inside.map(|it| Secret { is_anothers: true, ..it }), ..label }
            }
            _ => label,
        }
    }

    /// Pieces that may be out of sight.
    fn fog(&self) -> SecrecyLabel {
        let fog = Secret { is_anothers: false, source: SecretSource::Fog };
        SecrecyLabel::of((self.follows_state && self.hidden.has_fog).then_some(fog)).with(self.hidden_board())
    }

    /// Another player's pieces.
    fn rivals(&self) -> SecrecyLabel {
        self.fog().foreign()
    }

    fn hidden_board(&self) -> SecrecyLabel {
        SecrecyLabel::of(self.unseen(Extent::Unseen).map(|secret| Secret { is_anothers: false, ..secret }))
    }

    fn built_in(&mut self, built_in: BuiltIn, args: &[Expr]) -> SecrecyLabel {
        let given = self.as_other(matches!(built_in, BuiltIn::Highest | BuiltIn::PlaceBy), |this| this.all(args));
        match built_in {
            BuiltIn::Enemy => self.rivals(),
            BuiltIn::Mine if self.is_as_other => self.rivals(),
            BuiltIn::Pieces => self.fog(),
            BuiltIn::Empty | BuiltIn::Owner => SecrecyLabel::of(given.read()).with(self.hidden_board()),
            _ if built_in == BuiltIn::Kind || built_in.reads_tiles() => {
                let kinds = self.book.names_of(NameKind::Kind).fold(given, |all, kind| all.with(self.named(kind)));
                self.opened(kinds, Type::Number).with(self.hidden_board())
            }
            BuiltIn::Piece => given,
            _ => SecrecyLabel::of(given.read()),
        }
    }

    fn definition(&mut self, name: NameId, args: Vec<SecrecyLabel>) -> SecrecyLabel {
        let key = (name, args, self.is_as_other);
        if let Some(&known) = self.definitions.get(&key) {
            return known;
        }
        // A definition that uses itself finds this.
        self.definitions.insert(key.clone(), SecrecyLabel::default());
        let mut found: Option<SecrecyLabel> = None;
        for layer in self.book.definitions.get(&name).into_iter().flat_map(|definition| &definition.layers) {
            let mut is_replaced = false;
            if let LayerChange::Meaning { params, when, value } = &layer.change {
                self.locals.extend(params.iter().copied().zip(key.1.iter().copied()));
                is_replaced = when.is_none();
                value.walk(&mut |part| is_replaced &= !matches!(part.kind, ExprKind::Usual(_)));
            }
            let values = layer.change.values().into_iter();
            let this = model::with_room_to_recurse(|| values.map(|value| self.of(value)).reduce(SecrecyLabel::with))
                .unwrap_or_default();
            found = Some(found.filter(|_| !is_replaced).map_or(this, |usual| usual.with(this)));
        }
        self.definitions.insert(key, found.unwrap_or_default());
        found.unwrap_or_default()
    }
}
