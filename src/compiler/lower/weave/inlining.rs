//! Decides which events and actions are called, and which are copied to each place that raises them.
//!
//! It goes by the text alone, so the plain and the optimised program are cut the same way.

use language::check::tree::{GroupId, Statement, StatementKind, Verb, walk_block};
use language::check::{Primitive, Rulebook};
use model::{ClauseId, ClauseRole, MoveId};
use rustc_hash::{FxHashMap, FxHashSet};

/// A game is copied whole if all the copies come to no more statements than this.
const MOST_COPIED_IN_ALL: usize = 25_000;
/// In a larger one, this is the most that all the copies of one event's handlers, or of one action, may come to.
const MOST_COPIED: usize = 1500;
/// A call is no smaller than this.
const CALL_SIZE: usize = 6;

#[derive(Default)]
pub struct Inlining {
    events: FxHashSet<Verb>,
    actions: FxHashSet<Verb>,
}

/// Counts the statements that copying would make, and gives up past a limit.
struct Measure<'a> {
    book: &'a Rulebook,
    size: usize,
    limit: usize,
    running: Vec<ClauseId>,
    in_move: bool,
}

impl Inlining {
    pub fn new(book: &Rulebook, calls_everything: bool) -> Self {
        let sites = sites(book);
        if !calls_everything && is_small(book, &sites) {
            return Self::default();
        }
        let is_large = |verb: Verb, measure: &dyn Fn(&mut Measure)| {
            let limit = if calls_everything { 0 } else { CALL_SIZE.max(MOST_COPIED / sites[&verb]) };
            let mut copy = Measure::new(book, limit);
            measure(&mut copy);
            copy.is_over()
        };
        // A circle of actions must be copied to be found, and the prelude's take on the clause that calls them.
        let has_circle = book
            .circles
            .iter()
            .any(|id| matches!(book.clauses[id.index()].role, ClauseRole::Action | ClauseRole::Move));
        let can_call =
            |verb: &Verb| matches!(verb, Verb::Action(name) if book.name(*name).span.file != 0 && !has_circle);
        let verbs = || sites.keys().copied();
        Self {
            events: verbs().filter(|&verb| is_large(verb, &|copy| copy.hooks(verb))).collect(),
            actions: verbs().filter(can_call).filter(|&verb| is_large(verb, &|copy| copy.action(verb))).collect(),
        }
    }

    pub fn calls_hooks(&self, verb: Verb) -> bool {
        self.events.contains(&verb)
    }

    pub fn calls_body(&self, verb: Verb) -> bool {
        self.actions.contains(&verb)
    }
}

fn is_small(book: &Rulebook, sites: &FxHashMap<Verb, usize>) -> bool {
    let left = sites.iter().try_fold(MOST_COPIED_IN_ALL, |left, (&verb, &count)| {
        let mut copy = Measure::new(book, left / count);
        copy.hooks(verb);
        copy.action(verb);
        left.checked_sub(copy.size * count)
    });
    left.is_some()
}

/// How many places raise each verb. The set-up and the turn have one, and are never called.
fn sites(book: &Rulebook) -> FxHashMap<Verb, usize> {
    let mut sites = FxHashMap::default();
    let mut offered = vec![vec![Rulebook::MOVES]];
    book.walk_statements(&mut |_, statement| match &statement.kind {
        StatementKind::Act(act) if let Some(block) = book.spelling_out(act) => walk_block(block, &mut |single| {
            if let StatementKind::Act(act) = &single.kind {
                *sites.entry(act.verb).or_default() += 1;
            }
        }),
        StatementKind::Act(act) => *sites.entry(act.verb).or_default() += 1,
        StatementKind::Play { offers, .. } => offered.push(offers.iter().map(|offer| offer.group).collect()),
        _ => {}
    });
    if let Some(&sends) = sites.get(&Verb::Primitive(Primitive::Send)) {
        [Primitive::Take, Primitive::Add]
            .into_iter()
            .for_each(|half| *sites.entry(Verb::Primitive(half)).or_default() += sends);
    }
    let events = [Primitive::Chain, Primitive::Pass].map(Verb::Primitive);
    sites.extend(
        events.into_iter().chain(book.moves.keys().map(|&id| Verb::Move(id))).map(|verb| (verb, offered.len())),
    );
    sites
}

impl<'a> Measure<'a> {
    fn new(book: &'a Rulebook, limit: usize) -> Self {
        Self { book, size: 0, limit, running: Vec::new(), in_move: false }
    }

    fn is_over(&self) -> bool {
        self.size > self.limit
    }

    fn hooks(&mut self, verb: Verb) {
        for hook in self.book.hooks_set_off_by(verb) {
            if self.is_over() {
                return;
            }
            if !self.running.contains(&hook.clause) {
                self.size += 1;
                self.running.push(hook.clause);
                self.block(&hook.text.body);
                self.running.pop();
            }
        }
    }

    fn action(&mut self, verb: Verb) {
        if let Verb::Action(name) = verb {
            self.block(&self.book.actions[&name].body);
        }
    }

    fn block(&mut self, block: &[Statement]) {
        for statement in block.iter().filter(|statement| !statement.only_speaks()) {
            if self.is_over() {
                return;
            }
            self.size += 1;
            model::with_room_to_recurse(|| self.statement(statement));
        }
    }

    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Act(act) if let Some(block) = self.book.spelling_out(act) => self.block(block),
            StatementKind::Act(act) => {
                self.hooks(act.verb);
                self.action(act.verb);
            }
            StatementKind::Play { offers, .. } => self.chain(offers.iter().map(|offer| offer.group).collect()),
            // These have a copy for each player or word: two at least.
            StatementKind::ForEachPlayer(body) | StatementKind::Together(body) | StatementKind::As { body, .. } => {
                (0..2).for_each(|_| self.block(body))
            }
            StatementKind::ForEach { binder, body, .. } if self.book.type_of(&binder.domain).sorts().is_some() => {
                (0..4).for_each(|_| self.block(body));
            }
            _ => statement.blocks().into_iter().for_each(|block| self.block(block)),
        }
    }

    fn chain(&mut self, mut groups: Vec<GroupId>) {
        if !self.in_move {
            self.hooks(Verb::Primitive(Primitive::Chain));
        }
        let (was_in_move, mut seen) = (std::mem::replace(&mut self.in_move, true), FxHashSet::<MoveId>::default());
        while let Some(group) = groups.pop().filter(|_| !self.is_over()) {
            for &id in self.book.members(group).iter().filter(|&&id| seen.insert(id)) {
                let declared = &self.book.moves[&id];
                self.size += CALL_SIZE * declared.guard.len();
                self.hooks(Verb::Move(id));
                self.block(&declared.effects);
                groups.extend(&self.book.effects(declared.clause).goes_on_to);
            }
        }
        self.in_move = was_in_move;
    }
}

/// The `then` and `no more moves` statements that a verb can set off, short of another `play`.
pub fn chain_statements(book: &Rulebook, verb: Verb) -> Vec<&Statement> {
    let (mut found, mut seen, mut waiting) = (Vec::new(), FxHashSet::from_iter([verb]), vec![verb]);
    while let Some(verb) = waiting.pop() {
        let hooks = book.hooks_set_off_by(verb).map(|hook| (hook.clause, &hook.text.body));
        let action = if let Verb::Action(name) = verb { Some(&book.actions[&name]) } else { None };
        for (clause, body) in hooks.chain(action.map(|action| (action.clause, &action.body))) {
            let own = book.own_effects(clause);
            waiting.extend(own.raises.iter().filter(|&&raised| seen.insert(raised)));
            if own.ends_chain || !own.goes_on_to.is_empty() {
                walk_block(body, &mut |statement| {
                    if matches!(statement.kind, StatementKind::Then { .. } | StatementKind::NoMoreMoves) {
                        found.push(statement);
                    }
                });
            }
        }
    }
    found
}
