//! Makes each move, and each `choose` among effects, say which cells it passes and which pieces it aims at.
//!
//! Nothing is added for an event that no rule hooks.

use super::built_in::{BuiltIn, Primitive};
use super::effects::ReachedCall;
use super::paths::{Derivation, Pathfinder, pulls};
use super::rulebook::{LocalName, Rulebook};
use super::tree::{
    Act, Block, Expr, ExprId, ExprKind, GuardItem, Infix, Local, NameId, Statement, StatementKind, Verb, walk_block,
};
use super::types::Type;
use crate::edition::Change;
use model::source::Span;
use model::{ClauseId, MoveId};
use std::collections::BTreeMap;

/// A move whose own text has a `cross` or a `jump_over` passes just those cells.
pub fn moves_that_say_what_they_pass(book: &Rulebook) -> Vec<MoveId> {
    let passing = [Primitive::Cross, Primitive::JumpOver].map(Verb::Primitive);
    let says = |clause| passing.iter().any(|verb| book.effects(clause).raises.contains(verb));
    book.moves.iter().filter(|(_, declared)| says(declared.clause)).map(|(&id, _)| id).collect()
}

pub fn complete(book: &mut Rulebook, outspoken: &[MoveId]) {
    let leaps = book.special.leaps.map_or(Vec::new(), |leaps| book.members(leaps).to_vec());
    for id in book.moves.keys().copied().collect::<Vec<_>>() {
        let mut effects =
            book.moves.get_mut(&id).map(|declared| std::mem::take(&mut declared.effects)).unwrap_or_default();
        let (declared, passing) =
            (&book.moves[&id], if leaps.contains(&id) { Primitive::JumpOver } else { Primitive::Cross });
        let is_wanted = !outspoken.contains(&id) && book.edition.has(Change::LeapsPassEveryCell);
        let mut writer = NoticeInserter::new(book, declared.clause, is_wanted.then_some(passing), &effects);
        writer.actor = declared.locals().next().filter(|_| declared.has_params);
        writer.complete_move(&declared.guard, &mut effects);
        let added = writer.added;
        book.moves.entry(id).and_modify(|declared| declared.effects = effects);
        added.put_into(book);
    }
    let unspoken = book.moves.keys().copied().filter(|id| !outspoken.contains(id));
    let mut called: BTreeMap<NameId, bool> = BTreeMap::new();
    for id in unspoken.filter(|_| book.edition.has(Change::LeapsPassEveryCell)) {
        for name in book.effects(book.moves[&id].clause).actions() {
            *called.entry(name).or_insert(true) &= leaps.contains(&id);
        }
    }
    called.into_iter().for_each(|(name, is_of_leaps)| complete_action(book, name, is_of_leaps));
    let (mut added, mut notices) = (Added::default(), BTreeMap::new());
    for (clause, block) in book.blocks() {
        let mut writer = NoticeInserter { added, ..NoticeInserter::new(book, clause, Some(Primitive::Cross), block) };
        walk_block(block, &mut |statement| {
            if let StatementKind::Choose(question) = &statement.kind {
                notices.extend(question.guard[0].local().map(|first| (first, writer.of_guard(&question.guard))));
            }
        });
        added = writer.added;
    }
    book.notices = notices;
    added.put_into(book);
}

/// An action that a move calls is part of that move's body.
fn complete_action(book: &mut Rulebook, name: NameId, is_of_leaps: bool) {
    let mut body = book.actions.get_mut(&name).map(|action| std::mem::take(&mut action.body)).unwrap_or_default();
    let passing = if is_of_leaps { Primitive::JumpOver } else { Primitive::Cross };
    let mut writer = NoticeInserter::new(book, book.actions[&name].clause, Some(passing), &body);
    writer.complete_block(&mut body);
    let added = writer.added;
    book.actions.entry(name).and_modify(|action| action.body = body);
    added.put_into(book);
}

/// Writes the notices of one block.
struct NoticeInserter<'a> {
    book: &'a Rulebook,
    clause: ClauseId,
    finder: Pathfinder<'a>,
    /// What passing a cell raises, if it is to be said here and some rule listens.
    passing: Option<Primitive>,
    actor: Option<Local>,
    uses: Uses,
    /// Where each chosen value was reached from.
    origins: BTreeMap<Local, Derivation>,
    /// Each chosen piece that is sent to a cell which is reached from another, with that other.
    pulls: Vec<(Local, Local)>,
    added: Added,
}

/// What a block does with the values that have names.
#[derive(Default)]
struct Uses {
    /// Those that any action is given.
    acted_on: Vec<Local>,
    landings: Vec<Local>,
    leapt: Vec<Local>,
}

#[derive(Default)]
struct Added {
    types: Vec<Type>,
    locals: Vec<LocalName>,
    raises: Vec<(ClauseId, Verb)>,
}

impl Added {
    fn put_into(self, book: &mut Rulebook) {
        book.types.extend(self.types);
        book.locals.extend(self.locals);
        self.raises.into_iter().for_each(|(clause, verb)| book.accounts.add_raise(clause, verb));
    }
}

impl Uses {
    fn of(book: &Rulebook, block: &[Statement]) -> Self {
        let mut uses = Self::default();
        for ReachedCall { verb, args } in book.calls_in(block) {
            let acts_on = |place: usize| !matches!(verb, Verb::Action(_)) || book.piece_params(verb)[place];
            uses.acted_on.extend(args.iter().enumerate().filter_map(|(place, arg)| arg.filter(|_| acts_on(place))));
            match verb {
                Verb::Primitive(Primitive::Go) => uses.landings.extend(args[1]),
                Verb::Primitive(Primitive::JumpOver) => uses.leapt.extend(args[0]),
                _ => {}
            }
        }
        uses
    }
}

impl<'a> NoticeInserter<'a> {
    fn new(book: &'a Rulebook, clause: ClauseId, passing: Option<Primitive>, block: &[Statement]) -> Self {
        let passing = passing.filter(|&verb| book.is_listened_for(Verb::Primitive(verb)));
        let (origins, pulls, added) = Default::default();
        Self {
            book,
            clause,
            finder: Pathfinder::new(book),
            passing,
            actor: None,
            uses: Uses::of(book, block),
            origins,
            pulls,
            added,
        }
    }

    fn is_leap(&self) -> bool {
        self.passing == Some(Primitive::JumpOver)
    }

    fn complete_move(&mut self, guard: &[GuardItem], effects: &mut Block) {
        self.pulls = pulls(self.book, guard, effects);
        let notices = self.of_guard(guard);
        // A leap begins with the cells that it chose to pass. All go in the order in which it comes to them.
        let chosen = if self.is_leap() { self.uses.leapt.len() } else { 0 };
        self.complete_block(effects);
        let length = notices.len() + chosen;
        effects.splice(0..0, notices);
        effects[..length].sort_by_key(|statement| statement.span);
    }

    fn of_guard(&mut self, guard: &[GuardItem]) -> Block {
        let mut notices = Vec::new();
        for item in guard {
            let (local, value) = match item {
                GuardItem::Choose(binder, _) => (binder.local, &binder.domain),
                GuardItem::Let(local, value) if self.uses.leapt.contains(local) => (*local, value),
                GuardItem::Let(local, value) => {
                    self.finder.alias(*local, value);
                    continue;
                }
                GuardItem::Several(several) => {
                    let LocalName { span, is, .. } = self.book.locals[several.local.index()];
                    if matches!(is, Type::Cells | Type::Pieces) {
                        notices.extend(self.aim(several.local, span));
                    }
                    continue;
                }
                GuardItem::Need(..) => continue,
            };
            let LocalName { span, is, .. } = self.book.locals[local.index()];
            if is.is_single() {
                let paths = self.finder.paths(value);
                self.origins.extend(paths.iter().find(|path| path.is_a_journey()).map(|&path| (local, path)));
                notices.extend(self.waypoint(local));
                notices.extend(self.passage(&paths, local, span));
                notices.extend(self.aim(local, span));
            }
        }
        notices
    }

    /// What an action is given may be reached along the board too, with no name for it.
    fn complete_block(&mut self, block: &mut Block) {
        for mut statement in std::mem::take(block) {
            match &mut statement.kind {
                StatementKind::Let(local, value) => self.finder.alias(*local, value),
                StatementKind::If { then, otherwise, .. } => {
                    [then, otherwise].into_iter().for_each(|it| self.complete_block(it))
                }
                StatementKind::Act(act) if act.verb == Verb::Primitive(Primitive::Set) => {
                    if let ExprKind::Of { holder, .. } = &mut act.args[0].kind {
                        block.extend(self.passage_to(holder));
                    }
                }
                StatementKind::Act(act) if !act.verb.is_notice() => {
                    act.args.iter_mut().for_each(|arg| block.extend(self.passage_to(arg)));
                }
                _ => {}
            }
            block.push(statement);
        }
    }

    fn passage_to(&mut self, arg: &mut Expr) -> Block {
        let (is, span) = (self.book.type_of(arg), arg.span);
        let paths = if is.is_places() { self.finder.paths(arg) } else { Vec::new() };
        let end = Local((self.book.locals.len() + self.added.locals.len()) as u32);
        let Some(passage) = self.passage(&paths, end, span) else { return Vec::new() };
        self.added.locals.push(LocalName { text: String::new(), span, is });
        let value = std::mem::replace(arg, self.node(ExprKind::Local(end), is, span));
        vec![Statement { kind: StatementKind::Let(end, value), span }, passage]
    }

    /// The cell that a value was reached from is passed, if it was only chosen on the way.
    fn waypoint(&mut self, reached: Local) -> Option<Statement> {
        let from = self.origins.get(&reached).filter(|path| !path.is_from_piece)?.from;
        if self.passing != Some(Primitive::Cross) || self.uses.acted_on.contains(&from) {
            return None;
        }
        let (by, span) = (self.traveller(*self.origins.get(&from)?), self.book.locals[from.index()].span);
        self.uses.acted_on.push(from);
        let cell = self.reference(from, span);
        Some(self.notice(Primitive::Cross, vec![cell], by, span))
    }

    /// For the cells between a value and where it was reached from.
    fn passage(&mut self, paths: &[Derivation], end: Local, span: Span) -> Option<Statement> {
        let long = || paths.iter().filter(|path| path.may_pass_cells());
        let (verb, path) = (self.passing?, *long().max_by_key(|path| path.from)?);
        let way = path.way.filter(|_| long().all(|other| other.from != path.from || other.way == path.way));
        let ends = [path.from, end].into_iter().chain(way).map(|local| self.reference(local, span)).collect();
        let mut cells = self.node(ExprKind::BuiltIn(BuiltIn::Between, ends), Type::Cells, span);
        for leapt in self.uses.leapt.clone() {
            let rest = ExprKind::Infix(Infix::Except, cells.into(), self.reference(leapt, span).into());
            cells = self.node(rest, Type::Cells, span);
        }
        let landing = self.uses.landings.first().copied().filter(|_| self.is_leap());
        let args = [cells].into_iter().chain(landing.map(|to| self.reference(to, span))).collect();
        let traveller = if self.pulls.contains(&(end, path.from)) { Some(end) } else { self.traveller(path) };
        Some(self.notice(verb, args, traveller, span))
    }

    /// The piece that a path starts from. A leap may go on from a piece that it passes.
    fn traveller(&self, path: Derivation) -> Option<Local> {
        let earlier = std::iter::successors(Some(path), |path| self.origins.get(&path.from).copied());
        let mut pieces = earlier.filter(|path| path.is_from_piece).map(|path| path.from);
        pieces.find(|piece| !self.uses.leapt.contains(piece))
    }

    fn aim(&mut self, target: Local, span: Span) -> Option<Statement> {
        let is_something_else =
            self.actor.iter().chain(&self.uses.landings).chain(&self.uses.leapt).any(|&it| it == target);
        if is_something_else || !self.book.is_listened_for(Verb::Primitive(Primitive::Aim)) {
            return None;
        }
        let by = self.origins.get(&target).and_then(|&path| self.traveller(path)).filter(|_| self.actor.is_none());
        let target = self.reference(target, span);
        Some(self.notice(Primitive::Aim, vec![target], by, span))
    }

    fn notice(&mut self, primitive: Primitive, args: Vec<Expr>, by: Option<Local>, span: Span) -> Statement {
        let (verb, by) = (Verb::Primitive(primitive), by.map(|piece| self.reference(piece, span)));
        self.added.raises.push((self.clause, verb));
        Statement { kind: StatementKind::Act(Act { verb, args, by, reason: None, regardless: false }), span }
    }

    fn reference(&mut self, local: Local, span: Span) -> Expr {
        let is = self.book.locals.get(local.index()).map_or(Type::Unknown, |known| known.is);
        self.node(ExprKind::Local(local), is, span)
    }

    fn node(&mut self, kind: ExprKind, is: Type, span: Span) -> Expr {
        self.added.types.push(is);
        Expr { kind, span, id: ExprId((self.book.types.len() + self.added.types.len() - 1) as u32) }
    }
}
