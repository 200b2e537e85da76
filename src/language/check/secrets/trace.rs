//! Carries labels through statements, actions and handlers, and notes where a secret comes to rest or comes out.

use super::label::Labels;
use super::place::{Whereabouts, is_sure_to_end};
use super::secrecy::{Hidden, SecrecyLabel, Secret, SecretSource};
use crate::check::built_in::{BuiltIn, Primitive};
use crate::check::effects::Target;
use crate::check::piles::Sending;
use crate::check::rulebook::{Given, Hook, Rulebook};
use crate::check::tree::{
    Act, Expr, ExprKind, GuardItem, Local, NameId, Question, Saying, Statement, StatementKind, Verb,
};
use crate::check::types::Type;
use model::source::Span;
use model::{ClauseId, Decision, MoveId};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// Where a secret changes the position.
pub struct Sink {
    pub place: Whereabouts,
    pub route: SecretRoute,
    pub is_in_handler: bool,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SecretRoute {
    /// The choice itself is what is moved, added or stored.
    Whole,
    /// Something that is made from it is.
    Part,
    /// It decides whether the statement runs.
    Condition,
}

/// How players can learn of a secret, other than by the position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Channel {
    /// A value in a `say` or a reason.
    Words,
    /// That a `say` is said at all, under this condition.
    Speaking(Span),
    /// Likewise, that a decision is asked for.
    Asking(Span),
    Options(MoveId),
    /// The options of chance, which nobody is shown.
    Odds(MoveId),
}

/// Where a statement stands.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct TraceContext {
    /// A secret that decides whether it runs, with the condition.
    under: Option<(Secret, Span)>,
    /// The move whose own text it is, directly or through actions.
    in_move: Option<MoveId>,
    is_in_handler: bool,
    /// Whether the game is sure to end, which shows every secret.
    is_ending: bool,
}

pub struct SecretTracer<'a> {
    book: &'a Rulebook,
    hidden: &'a Hidden,
    labels: Labels<'a>,
    /// The place of the choice that is followed. With none, it is all that is hidden.
    followed: Option<usize>,
    /// What chance has chosen on the way.
    drawn: Vec<Local>,
    entered: FxHashSet<(Verb, bool, Vec<SecrecyLabel>, TraceContext)>,
    pub sinks: Vec<Sink>,
    pub outlets: Vec<(Channel, Span, Secret)>,
    pub unheeded: BTreeSet<(Local, ClauseId)>,
}

impl Sink {
    /// Whether the decision's own text uses the value.
    pub fn is_plain_use(&self) -> bool {
        self.route != SecretRoute::Condition && !self.is_in_handler
    }
}

impl<'a> SecretTracer<'a> {
    fn new(book: &'a Rulebook, hidden: &'a Hidden, followed: Option<usize>) -> Self {
        let labels = Labels::new(book, hidden, followed.is_none());
        let (drawn, entered, sinks, outlets, unheeded) = Default::default();
        Self { book, hidden, labels, followed, drawn, entered, sinks, outlets, unheeded }
    }

    /// Follows all that is hidden, through all the rules.
    pub fn of_state(book: &'a Rulebook, hidden: &'a Hidden) -> Self {
        let (mut trace, plain) = (Self::new(book, hidden, None), TraceContext::default());
        for (id, declared) in book.moves_in_force() {
            trace.guard(&declared.guard, Channel::Options(id));
            trace.decided(id, &declared.guard, &declared.effects);
            trace.joined_to_guard(id, &declared.effects);
        }
        let setup_turns = book.setup_turns.iter().map(|turn| &turn.script);
        for script in
            book.setups.iter().chain(setup_turns).chain(&book.rounds).chain(book.turns.last()).chain(&book.when_stuck)
        {
            trace.block(&script.body, plain);
        }
        for ending in &book.endings {
            let setting = trace.under(plain, [&ending.condition]);
            trace.block(&ending.script.body, setting);
        }
        for afterwards in &book.afterwards {
            trace.outlet(Channel::Options(Decision::STOP.action), &afterwards.condition);
        }
        for &verb in book.hooks.keys().chain(book.announcers.keys()).filter(|verb| !matches!(verb, Verb::Move(_))) {
            trace.hooks(verb, &[], plain);
        }
        trace
    }

    /// Follows the choice at one place of a decision.
    pub fn of_choice(
        book: &'a Rulebook,
        hidden: &'a Hidden,
        id: MoveId,
        guard: &[GuardItem],
        place: usize,
        effects: &[Statement],
    ) -> Self {
        let (mut trace, mut places) = (Self::new(book, hidden, Some(place)), 0..);
        for item in guard {
            let label = match item {
                GuardItem::Choose(..) | GuardItem::Several(_) => {
                    let Some(local) = item.local() else { continue };
                    let (at, source) = (places.next().unwrap_or(0), SecretSource::Choice(local));
                    SecrecyLabel::of_choice(at, (at == place).then_some(Secret { is_anothers: false, source }))
                }
                GuardItem::Let(_, value) => trace.labels.of(value),
                GuardItem::Need(..) => continue,
            };
            trace.labels.locals.extend(item.local().map(|local| (local, label)));
        }
        trace.decided(id, guard, effects);
        trace
    }

    fn decided(&mut self, id: MoveId, guard: &[GuardItem], effects: &[Statement]) {
        let setting =
            TraceContext { in_move: self.book.moves.contains_key(&id).then_some(id), ..TraceContext::default() };
        let label = |local| self.labels.locals.get(&local).copied().unwrap_or_default();
        let given: Vec<SecrecyLabel> = guard.iter().filter_map(GuardItem::local).map(label).collect();
        self.block(effects, setting);
        self.hooks(Verb::Move(id), &given, setting);
    }

    /// Whether a forbid or a payment in a move's body refuses it can go by a secret on the way there.
    fn joined_to_guard(&mut self, id: MoveId, effects: &[Statement]) {
        let book = self.book;
        let applies =
            |hook: &Hook| hook.within.is_empty() || hook.within.iter().any(|&it| book.members(it).contains(&id));
        let telltales = self.labels.telltales(effects).into_iter().filter(|it| it.forbid.is_none_or(applies));
        self.outlets.extend(telltales.filter_map(|it| Some((Channel::Options(id), it.read_at?, it.secret))));
    }

    fn question(&mut self, question: &Question, span: Span, setting: TraceContext) {
        let channel = if question.is_random { Channel::Odds } else { Channel::Options };
        self.guard(&question.guard, channel(question.id));
        let chosen = || question.guard.iter().filter_map(GuardItem::local);
        self.drawn.extend(chosen().filter(|_| question.is_random));
        // A deal or a roll is seen by what it does, as any open change is.
        let is_roll = matches!(question.guard[0].exprs()[0].kind, ExprKind::BuiltIn(BuiltIn::Faces, _));
        if !(question.is_random && is_roll) && self.book.dealt_from(question).is_none() {
            self.asked(span, setting);
        }
        if let Some((&first, sequel)) = chosen().next().and_then(|first| self.book.sequels.get_key_value(&first))
            && self.followed.is_none()
        {
            let clauses = self.labels.telltales(sequel).into_iter().map(|telltale| telltale.clause);
            self.unheeded.extend(clauses.chain(self.labels.secret_forbids()).map(|clause| (first, clause)));
        }
    }

    /// All are told that a decision was made, unless there is fog.
    fn asked(&mut self, span: Span, setting: TraceContext) {
        let under = setting.under.filter(|_| !setting.is_ending && !self.hidden.has_fog);
        self.outlets.extend(under.map(|(secret, at)| (Channel::Asking(at), span, secret)));
    }

    /// What is chosen is as secret as its decision, and has a trace of its own.
    fn guard(&mut self, guard: &[GuardItem], channel: Channel) {
        for item in guard {
            match item {
                GuardItem::Choose(binder, clause) => {
                    let mut label = self.labels.binder(binder);
                    let unseen = self.labels.unseen(self.labels.extent_of_members(&binder.domain));
                    let secret = label.secret.take().max(unseen).filter(|_| self.followed.is_none());
                    self.outlets.extend(secret.map(|secret| (channel, self.book.span_of(*clause), secret)));
                    self.labels.locals.insert(binder.local, label);
                }
                GuardItem::Several(several) => {
                    let label = self.labels.binder(&several.each);
                    let unseen = self.labels.unseen(self.labels.extent_of_members(&several.each.domain));
                    let secret = label.read().max(unseen).filter(|_| self.followed.is_none());
                    let channel = if let Channel::Odds(_) = channel { channel } else { Channel::Options(several.id) };
                    self.outlets.extend(secret.map(|secret| (channel, self.book.span_of(several.clause), secret)));
                    self.labels
                        .locals
                        .insert(several.local, SecrecyLabel { extent: label.extent, ..SecrecyLabel::default() });
                }
                GuardItem::Let(local, value) => self.labels.bind(*local, value),
                GuardItem::Need(condition, _) => self.outlet(channel, condition),
            }
        }
    }

    fn outlet(&mut self, channel: Channel, value: &Expr) {
        self.outlets.extend(self.labels.told_by(value).map(|secret| (channel, value.span, secret)));
    }

    fn under<'e>(&mut self, setting: TraceContext, conditions: impl IntoIterator<Item = &'e Expr>) -> TraceContext {
        let own =
            conditions.into_iter().find_map(|condition| Some((self.labels.of(condition).read()?, condition.span)));
        TraceContext { under: setting.under.or(own), ..setting }
    }

    fn block(&mut self, block: &[Statement], mut outer: TraceContext) {
        let last_end = block.iter().rposition(|statement| is_sure_to_end(self.book, statement));
        for (place, statement) in block.iter().enumerate() {
            let setting =
                TraceContext { is_ending: outer.is_ending || last_end.is_some_and(|end| place <= end), ..outer };
            let mut inner = setting;
            match &statement.kind {
                StatementKind::Let(local, value) => self.labels.bind(*local, value),
                StatementKind::Need(condition) => outer = self.under(outer, [condition]),
                StatementKind::Choose(question) => self.question(question, statement.span, setting),
                StatementKind::Act(act) => self.act(act, statement, setting),
                StatementKind::Say(saying) => {
                    self.words(saying, setting);
                    let under = setting.under.filter(|_| !setting.is_ending);
                    self.outlets.extend(under.map(|(secret, at)| (Channel::Speaking(at), statement.span, secret)));
                }
                StatementKind::Play { .. } | StatementKind::Then { .. } => {
                    let args: Vec<SecrecyLabel> =
                        statement.exprs().into_iter().map(|arg| self.labels.of(arg)).collect();
                    self.sink(Whereabouts::Open, &args, statement.span, setting);
                    self.asked(statement.span, setting);
                }
                StatementKind::ForEach { binder, body, .. } => {
                    let mut members = self.labels.binder(binder);
                    if self.followed.is_none() && members.secret.is_some() && self.shows(binder.local, body) {
                        members.secret = None;
                    }
                    self.labels.locals.insert(binder.local, members);
                    inner.under = inner.under.or(members.secret.map(|secret| (secret, binder.domain.span)));
                }
                _ if statement.blocks().iter().all(|block| block.is_empty()) => {}
                _ => inner = self.under(setting, statement.exprs()),
            }
            statement.blocks().into_iter().for_each(|block| self.block(block, inner));
        }
    }

    /// Whether some statements put a value where all can see it.
    fn shows(&self, local: Local, block: &[Statement]) -> bool {
        let mut trace = Self::new(self.book, self.hidden, Some(0));
        let secret = Secret { is_anothers: false, source: SecretSource::Choice(local) };
        trace.labels.locals.insert(local, SecrecyLabel::of_choice(0, Some(secret)));
        trace.block(block, TraceContext::default());
        trace.sinks.iter().any(|sink| {
            sink.route == SecretRoute::Whole && matches!(sink.place, Whereabouts::Open | Whereabouts::Board)
        })
    }

    fn words(&mut self, saying: &Saying, setting: TraceContext) {
        saying.values.iter().filter(|_| !setting.is_ending).for_each(|value| self.outlet(Channel::Words, value));
    }

    fn sink(&mut self, place: Whereabouts, args: &[SecrecyLabel], span: Span, setting: TraceContext) {
        let route = match args.iter().filter(|arg| arg.secret.is_some()).map(|arg| arg.choice).max() {
            Some(choice) if choice.is_some() => SecretRoute::Whole,
            Some(_) => SecretRoute::Part,
            None if setting.under.is_some() => SecretRoute::Condition,
            None => return,
        };
        self.sinks.push(Sink { place, route, is_in_handler: setting.is_in_handler, span });
    }

    fn act(&mut self, act: &Act, statement: &Statement, setting: TraceContext) {
        let (book, mut args): (_, Vec<SecrecyLabel>) =
            (self.book, act.args.iter().map(|arg| self.labels.of(arg)).collect());
        act.reason.iter().for_each(|reason| self.words(reason, setting));
        if self.followed.is_some() && setting.under.is_none() && args.iter().all(|arg| arg.secret.is_none()) {
            return;
        }
        let sendings = book.sendings(act);
        if !sendings.is_empty() {
            return sendings.iter().for_each(|sending| self.sending(sending, statement.span, setting));
        }
        let place = match act.verb {
            Verb::Action(name) => {
                if Some(name) == book.special.capture {
                    args[0] = args[0].foreign();
                }
                self.action(name, &args, setting);
                Some(self.labels.place_written(statement))
            }
            _ => self
                .labels
                .place_of(act, statement, &args, &self.drawn)
                .inspect(|&place| self.sink(place, &args, statement.span, setting)),
        };
        // What all can see happen is no secret to the handlers that it sets off.
        let is_seen = matches!(place, Some(Whereabouts::Open | Whereabouts::Board | Whereabouts::Unknown));
        let setting = TraceContext { under: setting.under.filter(|_| !is_seen), ..setting };
        if is_seen && self.followed.is_none() {
            args.iter_mut().for_each(|arg| arg.secret = None);
        }
        match book.write_of(act) {
            Some(write) => {
                let Target::Count { item, holder } = write.target else { return };
                let given = [item, holder].map(|value| self.labels.of(value));
                let given = if is_seen && self.followed.is_none() { &[][..] } else { &given };
                write.events(book).for_each(|event| self.hooks(Verb::Primitive(event), given, setting));
            }
            None => self.hooks(act.verb, &args, setting),
        }
    }

    /// A thing that is seen at either end of its way is no secret, and nor is how many went to a store that shows its size.
    fn sending(&mut self, sending: &Sending, span: Span, setting: TraceContext) {
        let [things, from, to] = [sending.things, sending.from, sending.to].map(|value| self.labels.of(value));
        let is_face_down = sending.manner.is_face_down;
        let source = self.labels.place_of_end(sending.from, from).filter(|&place| place != Whereabouts::Hidden);
        let target = match is_face_down {
            Some(is_down) => Some(if is_down { Whereabouts::Hidden } else { Whereabouts::Open }),
            None => self.labels.place_of_end(sending.to, to),
        };
        // Those who see where a dealt thing goes learn what it is in any case.
        let is_in_doubt = [source, target].contains(&Some(Whereabouts::Unknown)) && self.book.is_dealt(sending.things);
        let (source, target) = if is_in_doubt { (None, Some(Whereabouts::Hidden)) } else { (source, target) };
        let shows_size = |name: &NameId| self.hidden.names.get(name).is_none_or(|how| how.only_contents);
        let says_only_where =
            things.secret.is_none() || matches!(self.book.type_of(sending.things), Type::Store { .. });
        let is_counted =
            self.book.type_of(sending.to) != Type::Number && self.book.stores_in(sending.to).iter().all(shows_size);
        let is_kept = source.is_none() && !(says_only_where && is_counted);
        source.into_iter().for_each(|place| self.sink(place, &[things, from], span, setting));
        for place in target.into_iter().filter(|&place| place != Whereabouts::Hidden || is_kept) {
            self.sink(place, &[things, to], span, setting);
        }
        let is_seen = source.is_some() || target.is_some_and(|place| place != Whereabouts::Hidden);
        let setting = TraceContext { under: setting.under.filter(|_| !is_seen), ..setting };
        let thing = if is_seen && self.followed.is_none() { SecrecyLabel::default() } else { things.member() };
        self.hooks(Verb::Primitive(Primitive::Send), &[thing, from, to], setting);
    }

    fn action(&mut self, name: NameId, args: &[SecrecyLabel], setting: TraceContext) {
        if self.entered.insert((Verb::Action(name), false, args.to_vec(), setting)) {
            let action = &self.book.actions[&name];
            self.inside(action.params.iter().map(|param| param.local).zip(args.iter().copied()), |this| {
                this.block(&action.body, setting);
            });
        }
    }

    fn hooks(&mut self, verb: Verb, given: &[SecrecyLabel], setting: TraceContext) {
        if !self.entered.insert((verb, true, given.to_vec(), setting)) {
            return;
        }
        let book = self.book;
        for hook in book.hooks_set_off_by(verb).chain(book.announcers_on(verb)) {
            let label = |from| if let Given::Value(place) = from { given.get(place).copied() } else { None };
            let bindings = hook.bindings.iter().map(|&(local, from)| (local, label(from).unwrap_or_default()));
            self.inside(bindings, |this| this.hook(hook, setting));
        }
    }

    fn hook(&mut self, hook: &Hook, setting: TraceContext) {
        match (hook.timing, setting.in_move) {
            (None, Some(id)) => hook.text.when.iter().for_each(|when| self.outlet(Channel::Options(id), when)),
            (None, None) => {}
            (Some(_), _) => {
                let setting =
                    self.under(TraceContext { in_move: None, is_in_handler: true, ..setting }, &hook.text.when);
                self.block(&hook.text.body, setting);
            }
        }
    }

    /// A handler may be entered again from within itself, so the labels of its names are put back afterwards.
    fn inside(&mut self, bindings: impl Iterator<Item = (Local, SecrecyLabel)>, work: impl FnOnce(&mut Self)) {
        let outer: Vec<_> = bindings.map(|(local, label)| (local, self.labels.locals.insert(local, label))).collect();
        model::with_room_to_recurse(|| work(self));
        self.labels.locals.extend(outer.into_iter().map(|(local, label)| (local, label.unwrap_or_default())));
    }
}
