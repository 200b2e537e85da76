//! A game's statements by their places, and what their text alone says of them.

use game::Game;
use game::Reach;
use language::check::effects::Target;
use language::check::rulebook::{Hook, Timing};
use language::check::tree::{Act, Expr, ExprKind, GuardItem, Local, Statement, StatementKind, Verb};
use language::check::{Primitive, Rulebook};
use model::ClauseId;
use model::source::Span;
use std::collections::BTreeMap;

pub struct WatchedParts<'a> {
    pub book: &'a Rulebook,
    pub statements: BTreeMap<Span, WatchedPart<'a>>,
    /// A handler or forbid, on each of its verbs.
    pub hooks: BTreeMap<ClauseId, Vec<(Verb, &'a Hook)>>,
    pub reach: Reach,
}

#[derive(Clone, Copy)]
pub struct WatchedPart<'a> {
    pub statement: &'a Statement,
    pub clause: ClauseId,
    /// The statement that leads to it: the one before it, or else the one around it.
    pub gate: Option<&'a Statement>,
}

impl<'a> WatchedParts<'a> {
    pub fn of(probed: &'a Game) -> Self {
        let book = probed.rulebook();
        let mut parts = Self { book, statements: BTreeMap::new(), hooks: BTreeMap::new(), reach: probed.reach() };
        for (&verb, hooks) in book.hooks.iter().chain(&book.announcers) {
            hooks.iter().for_each(|hook| parts.hooks.entry(hook.clause).or_default().push((verb, hook)));
        }
        let mut blocks: Vec<_> = book.blocks().map(|(clause, block)| (clause, block, None)).collect();
        while let Some((clause, block, mut gate)) = blocks.pop() {
            // What everybody chooses together has no probe of its own.
            let unprobed =
                usize::from(gate.is_some_and(|gate: &Statement| matches!(gate.kind, StatementKind::Together(_))));
            for statement in block.iter().skip(unprobed).filter(|statement| !statement.is_notice()) {
                parts.statements.entry(statement.span).or_insert(WatchedPart { statement, clause, gate });
                gate = Some(statement);
                blocks.extend(statement.blocks().map(|inner| (clause, inner, gate)));
            }
        }
        parts
    }

    pub fn sets_next_player(&self, part: WatchedPart) -> bool {
        part.act()
            .and_then(|act| self.book.write_of(act))
            .is_some_and(|write| matches!(write.target, Target::NextPlayer))
    }

    /// Whether it is a `go` or `put` to a cell that a player chose in the same clause.
    pub fn goes_where_chosen(&self, part: WatchedPart) -> bool {
        let Some(act) = part.act().filter(|_| part.calls(&[Primitive::Go, Primitive::Put])) else { return false };
        let own = self.statements.values().filter(|other| other.clause == part.clause);
        let questions = own.filter_map(|other| match &other.statement.kind {
            StatementKind::Choose(question) if !question.is_random => Some(&question.guard),
            _ => None,
        });
        let guards = self.book.moves.values().filter(|declared| declared.clause == part.clause).map(|it| &it.guard);
        let mut choices = guards.chain(questions).flatten();
        choices.any(|item| matches!(item, GuardItem::Choose(binder, _) if act.args[1].is_local(binder.local)))
    }

    /// The statement by which a running handler set itself off, of those of its own that are under way. There is none
    /// where once was plainly meant: it acts on the very piece that it singles out, or goes on in a loop of its own.
    pub fn cause_of_chain(&self, running: &[WatchedPart]) -> Option<Span> {
        let cause = running.last()?;
        let hooks = self.hooks.get(&cause.clause)?;
        let matters = match &cause.statement.kind {
            _ if running.iter().any(|part| matches!(part.statement.kind, StatementKind::Repeat { .. })) => false,
            // An answer that cannot itself be answered.
            StatementKind::Play { .. } => {
                hooks[0].1.timing == Some(Timing::Before) && running.iter().any(WatchedPart::changes_player)
            }
            StatementKind::Act(act) => {
                // Each of a handler's events has locals of its own.
                let name = |local: Local| &self.book.locals[local.index()].text;
                let is_passed_on = |local: Local| {
                    let is_it = |arg: &Expr| matches!(arg.kind, ExprKind::Local(own) if name(own) == name(local));
                    act.args.iter().chain(&act.by).any(is_it)
                };
                hooks.iter().flat_map(|(_, hook)| self.book.singled_out(hook)).any(|local| !is_passed_on(local))
            }
            _ => false,
        };
        matters.then_some(cause.statement.span)
    }
}

impl<'a> WatchedPart<'a> {
    pub fn act(&self) -> Option<&'a Act> {
        if let StatementKind::Act(act) = &self.statement.kind { Some(act) } else { None }
    }

    pub fn calls(&self, primitives: &[Primitive]) -> bool {
        self.act().is_some_and(|act| matches!(act.verb, Verb::Primitive(called) if primitives.contains(&called)))
    }

    pub fn changes_player(&self) -> bool {
        use StatementKind::{As, ForEachPlayer, Together};
        matches!(self.statement.kind, As { .. } | ForEachPlayer(_) | Together(_))
    }
}
