//! How many copies of each thing the rules can bring out of the box, so that stores need no more room than that.
//!
//! It follows the set-up as far as that is known at load time. So it does the start of a round, for things that
//! no store keeps for longer. A thing that is added at any other time has no limit, unless it is plainly taken too.

use crate::lower::evaluate::Evaluator;
use crate::lower::evaluate::expressions::Members;
use crate::lower::evaluate::value::Value;
use language::check::effects::{Owner, Target, Update};
use language::check::rulebook::Timing;
use language::check::tree::{Act, Binder, Expr, GuardItem, NameId, Statement, StatementKind, Verb};
use language::check::{Primitive, Type};
use model::{Lifetime, Word};
use std::collections::{BTreeMap, BTreeSet};

const NO_LIMIT: u64 = u64::MAX;
/// Past so many statements, no more loops or calls are followed one by one.
const MOST_STEPS: usize = 20_000;

struct Supplier<'a, 'b> {
    values: &'b mut Evaluator<'a>,
    words: &'b BTreeMap<NameId, Vec<Word>>,
    copies: Vec<u64>,
    /// The actions that are known to run any number of times.
    endless: BTreeSet<NameId>,
    steps: usize,
    /// Whether a rule can stop a thing from being taken.
    can_keep: bool,
}

/// By word.
pub fn supply(values: &mut Evaluator, words: &BTreeMap<NameId, Vec<Word>>) -> Vec<u64> {
    let (book, copies) = (values.book, vec![0; values.ground.words.names.len()]);
    let mut on_take = book.hooks_set_off_by(Verb::Primitive(Primitive::Take));
    let can_keep = on_take.any(|hook| matches!(hook.timing, None | Some(Timing::Instead)));
    let stores = || words.iter().map(|(name, words)| (book.declarations[name].lifetime, words));
    let outlasts = book.calls(Primitive::NewGame) && stores().any(|(lifetime, _)| lifetime == Lifetime::Match);
    let mut supplier = Supplier { values, words, copies, endless: BTreeSet::new(), steps: 0, can_keep };
    book.rounds.iter().for_each(|script| supplier.block(&script.body, 1, Vec::new()));
    for word in stores().filter(|&(lifetime, _)| lifetime > Lifetime::Round).flat_map(|(_, words)| words) {
        let copies = &mut supplier.copies[word.index()];
        *copies = copies.saturating_mul(NO_LIMIT);
    }
    let is_apart = |clause| {
        book.actions.values().any(|it| it.clause == clause) || book.rounds.iter().any(|it| it.clause == clause)
    };
    for (clause, block) in book.blocks().filter(|&(clause, _)| !is_apart(clause)) {
        let is_once = !outlasts && book.setups.iter().any(|setup| setup.clause == clause);
        let guard = book.moves.values().filter(|declared| declared.clause == clause).flat_map(|it| choices(&it.guard));
        supplier.block(block, if is_once { 1 } else { NO_LIMIT }, guard.collect());
    }
    supplier.copies
}

fn choices(guard: &[GuardItem]) -> impl Iterator<Item = &Binder> {
    guard.iter().filter_map(|item| if let GuardItem::Choose(binder, _) = item { Some(binder) } else { None })
}

impl<'a> Supplier<'a, '_> {
    /// `chosen` are the things that were chosen once for each time that the block runs.
    fn block(&mut self, block: &'a [Statement], times: u64, mut chosen: Vec<&'a Binder>) {
        let outer = self.values.locals.len();
        for statement in block {
            self.steps += 1;
            match &statement.kind {
                StatementKind::Let(local, value) => {
                    let value = self.known(value, times);
                    self.values.locals.extend(value.map(|value| (*local, value)));
                }
                StatementKind::Choose(question) => chosen.extend(choices(&question.guard)),
                StatementKind::Act(act) if self.is_transfer(act, block, &mut chosen) => {}
                StatementKind::Act(act) => model::with_room_to_recurse(|| self.act(act, times)),
                StatementKind::If { then, otherwise, .. } => {
                    [then, otherwise].into_iter().for_each(|side| self.block(side, times, chosen.clone()))
                }
                StatementKind::Repeat { times: rounds, body, .. } => {
                    let rounds = self.most(rounds, times);
                    self.block(body, times.saturating_mul(rounds), Vec::new());
                }
                StatementKind::ForEach { binder, body, .. } => self.for_each(binder, body, times),
                StatementKind::ForEachPlayer(body) | StatementKind::Together(body) if self.is_followed(times) => {
                    let me = self.values.scope.me;
                    for player in 0..self.values.ground.player_count() {
                        self.values.scope.me = player;
                        self.block(body, times, Vec::new());
                    }
                    self.values.scope.me = me;
                }
                StatementKind::As { player, body } if let Some(Value::Word(player)) = self.known(player, times) => {
                    let player = player.among[0].min(self.values.ground.player_count() - 1);
                    let me = std::mem::replace(&mut self.values.scope.me, player);
                    self.block(body, times, Vec::new());
                    self.values.scope.me = me;
                }
                _ => statement.blocks().into_iter().for_each(|body| self.block(body, NO_LIMIT, Vec::new())),
            }
        }
        self.values.locals.truncate(outer);
    }

    fn is_followed(&self, times: u64) -> bool {
        times != NO_LIMIT && self.steps < MOST_STEPS
    }

    fn known(&mut self, value: &Expr, times: u64) -> Option<Value> {
        self.is_followed(times).then(|| self.values.evaluate(value).ok()).flatten()
    }

    fn most(&mut self, number: &Expr, times: u64) -> u64 {
        match self.known(number, times) {
            Some(Value::Number(number)) => self.values.terms.interval(number).high.max(0) as u64,
            _ => NO_LIMIT,
        }
    }

    fn for_each(&mut self, binder: &'a Binder, body: &'a [Statement], times: u64) {
        let domain = self.known(&binder.domain, times);
        let members =
            domain.filter(|it| matches!(self.values.members(it), Ok(Members::Listed(_) | Members::Numbers(..))));
        let Some(members) = members.and_then(|domain| self.values.tally(&domain).ok()) else {
            return self.block(body, NO_LIMIT, vec![binder]);
        };
        for (member, copies) in members {
            self.values.locals.push((binder.local, member));
            self.block(body, times.saturating_mul(self.values.terms.interval(copies).high as u64), Vec::new());
            self.values.locals.pop();
        }
    }

    /// Whether it adds a store that the block then clears, or a thing that the block takes from where it was chosen.
    fn is_transfer(&self, act: &Act, block: &[Statement], chosen: &mut Vec<&Binder>) -> bool {
        let ([item, _], Verb::Primitive(Primitive::Add), false) = (&act.args[..], act.verb, self.can_keep) else {
            return false;
        };
        let calls =
            || block.iter().filter_map(|it| if let StatementKind::Act(act) = &it.kind { Some(act) } else { None });
        let is = |other: &Act, verb, args: &[&Expr]| {
            other.verb == Verb::Primitive(verb) && other.args.iter().eq(args.iter().copied())
        };
        if matches!(self.values.book.type_of(item), Type::Store { .. }) {
            let mut later = calls().skip_while(|other| !std::ptr::eq(*other, act)).skip(1);
            let next_use = later.find(|other| other.args.contains(item));
            return next_use.is_some_and(|other| is(other, Primitive::Clear, &[item]));
        }
        let is_taken = |binder: &&Binder| {
            item.is_local(binder.local)
                && calls().any(|it| is(it, Primitive::Take, &[item, binder.domain.whole_pile()]))
        };
        chosen.iter().position(is_taken).map(|place| chosen.remove(place)).is_some()
    }

    fn act(&mut self, act: &'a Act, times: u64) {
        let book = self.values.book;
        if let Verb::Action(name) = act.verb {
            return self.call(name, act, times);
        }
        for sending in book.sendings(act) {
            let mut may_be_box = false;
            sending.from.walk(&mut |part| may_be_box |= part.is_box());
            if may_be_box {
                self.bring(sending.things, sending.to, times, times);
            }
        }
        let Some(write) = book.write_of(act).filter(|it| it.events(book).any(|event| event == Primitive::Add)) else {
            return;
        };
        if let Target::Count { item, holder } = write.target
            && matches!(book.type_of(holder), Type::Store { .. } | Type::Unknown)
        {
            let amount = match write.change {
                Update::By { amount: Some(amount), is_up: true } | Update::To(amount) => self.most(amount, times),
                Update::By { amount: None, .. } => 1,
                _ => NO_LIMIT,
            };
            let holders = if matches!(write.owner, Owner::Enemies) { NO_LIMIT } else { 1 };
            self.bring(item, holder, times, times.saturating_mul(amount).saturating_mul(holders));
        }
    }

    fn call(&mut self, name: NameId, act: &Act, times: u64) {
        let action = &self.values.book.actions[&name];
        let is_running = self.values.scope.calling.contains(&action.clause);
        if is_running || !self.is_followed(times) || action.params.iter().any(|param| param.is_piece) {
            if self.endless.insert(name) {
                self.block(&action.body, NO_LIMIT, Vec::new());
            }
            return;
        }
        let outer = self.values.open_scope();
        let given =
            action.params.iter().zip(&act.args).filter_map(|(param, arg)| Some((param.local, self.known(arg, times)?)));
        let given: Vec<_> = given.collect();
        self.values.locals.extend(given);
        self.values.scope.calling.push(action.clause);
        self.block(&action.body, times, Vec::new());
        self.values.close_scope(outer);
    }

    /// So many `copies` of some things go into a store, in a block that runs so many `times`.
    fn bring(&mut self, things: &Expr, store: &Expr, times: u64, copies: u64) {
        let book = self.values.book;
        let pile = self.known(things, times).and_then(|things| self.values.calculator().counted(&things).ok());
        let each: Vec<(u16, u64)> = match pile {
            Some(pile) => {
                pile.counts.iter().map(|&(word, count)| (word, self.values.terms.interval(count).high as u64)).collect()
            }
            None => {
                let most = if matches!(book.type_of(things), Type::Word { .. } | Type::Number) { 1 } else { NO_LIMIT };
                let words: BTreeSet<&Word> = book.stores_in(store).iter().flat_map(|name| &self.words[name]).collect();
                words.into_iter().map(|word| (word.0, most)).collect()
            }
        };
        for (word, count) in each {
            let known = &mut self.copies[usize::from(word)];
            *known = known.saturating_add(count.saturating_mul(copies));
        }
    }
}
