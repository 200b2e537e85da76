//! `play`: a small state machine of decisions and moves, each written once.

use super::Weaver;
use super::continuing::{Continuation, Offering, carried_values};
use super::judging::FreeMoves;
use crate::ir::{Label, Prospect, Statement, Term};
use crate::lower::evaluate::guards::{Fixed, Guard};
use crate::lower::evaluate::occurrences::Occurrence;
use crate::lower::halt::Lowering;
use crate::lower::write::{Carrier, Leg, Receiver, Request, Writes};
use language::check::tree::{Offered, PlayMode, Question, StatementKind, split_at_several};
use language::check::{Primitive, Rulebook};
use machine::program::{Arithmetic, Judging, Site};
use model::trail::Probe;
use model::{ClauseId, Decision, Lifetime, MoveId};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::ControlFlow;
use std::rc::Rc;

pub struct Chains {
    /// Those being written, the innermost last.
    open: Vec<Chain>,
    /// All that have been met, in any chain.
    continuations: Vec<Continuation>,
    /// The most values that a `then` passes on.
    pub most_carried: usize,
}

struct Chain {
    id: u32,
    exit: Label,
    /// Where `stop` leads.
    declined: Label,
    junctions: Vec<Junction>,
    bodies: Vec<MoveBody>,
    guards: FxHashMap<MoveId, Rc<Guard>>,
    carriers: Rc<[Carrier]>,
    /// The continuations that the move being written can go on to.
    onward: Vec<(usize, Label)>,
}

/// One decision of a chain.
#[derive(Clone)]
struct Junction {
    label: Label,
    offers: Vec<Offering>,
    mode: PlayMode,
    /// The first is no continuation.
    continuation: Option<usize>,
}

#[derive(Clone)]
struct MoveBody {
    receiver: Rc<Receiver>,
    /// For a free move, the decision that is made again.
    returns_to: Option<Label>,
}

/// The choices at a junction.
#[derive(Default)]
struct Prospects {
    ordinary: Vec<Prospect>,
    free: Vec<Prospect>,
    /// The clauses that may leave a move no way to choose its several things. Such a move is tried before it is offered.
    searched: Vec<ClauseId>,
    searches_free_moves: bool,
}

impl Chains {
    pub fn new(book: &Rulebook) -> Self {
        let mut most_carried = 0;
        book.walk_statements(&mut |_, statement| {
            if let StatementKind::Then { offers, .. } = &statement.kind {
                most_carried = most_carried.max(carried_values(offers).len());
            }
        });
        Self { open: Vec::new(), continuations: Vec::new(), most_carried }
    }

    fn innermost(&mut self) -> &mut Chain {
        self.open.last_mut().expect("a chain is being written")
    }
}

impl Weaver<'_> {
    pub(super) fn play(&mut self, offers: &[Offered], mode: PlayMode) -> Lowering<()> {
        self.writer.values.scope.is_regardless = false;
        let mut offerings = Vec::new();
        for offered in offers {
            let fixed = self
                .writer
                .values
                .evaluate_all(&offered.args)?
                .into_iter()
                .map(|value| Fixed::To(self.writer.keep(value)));
            offerings.push(Offering { group: offered.group, fixed: fixed.collect() });
        }
        self.play_offers(offerings, mode)
    }

    pub(super) fn play_offers(&mut self, offers: Vec<Offering>, mode: PlayMode) -> Lowering<()> {
        if self.writer.context.situation.in_move {
            return self.chain(offers, mode);
        }
        // A handler's own chain starts afresh, though it follows another that has not yet been cleared away.
        if self.writer.context.situation.in_handler {
            self.writer.expire(Lifetime::Chain);
        }
        let chain = |this: &mut Self| this.scoped(|this| this.chain(offers.clone(), mode));
        match self.writer.context.situation.in_turn {
            true => self.perform(&Occurrence::event(Primitive::Chain), false, &mut |this, _| chain(this))?,
            false => chain(self)?,
        }
        self.writer.expire(Lifetime::Chain);
        Ok(())
    }

    fn chain(&mut self, offers: Vec<Offering>, mode: PlayMode) -> Lowering<()> {
        self.writer.expect_removals();
        let carriers = self.new_carriers();
        let [first, exit, declined] = [(); 3].map(|()| self.writer.code.label());
        self.chains.open.push(Chain {
            id: self.writer.code.sites.len() as u32,
            exit,
            declined,
            junctions: vec![Junction { label: first, offers, mode, continuation: None }],
            bodies: Vec::new(),
            guards: FxHashMap::default(),
            carriers,
            onward: Vec::new(),
        });
        let (mut junctions_done, mut bodies_done) = (0, 0);
        loop {
            if let Some(body) = self.chains.innermost().bodies.get(bodies_done).cloned() {
                self.move_body(&body)?;
                bodies_done += 1;
            } else if let Some(junction) = self.chains.innermost().junctions.get(junctions_done).cloned() {
                self.scoped(|this| this.junction(&junction))?;
                junctions_done += 1;
            } else {
                break;
            }
        }
        if self.chains.innermost().junctions.iter().any(|junction| junction.mode != PlayMode::Must) {
            self.writer.emit(Statement::Entry(declined));
        }
        self.chains.open.pop();
        self.writer.emit(Statement::Label(exit));
        Ok(())
    }

    /// Lets a move go on to a continuation, and gives its number.
    pub(super) fn allow_continuation(&mut self, leg: &Leg, continuation: Continuation) -> usize {
        let known = &mut self.chains.continuations;
        let number = known.iter().position(|other| *other == continuation).unwrap_or(known.len());
        if number == known.len() {
            known.push(continuation.clone());
        }
        let Some(chain) = leg.chain else { return number };
        let (offers, unused_label) = (self.carried_offers(&continuation, &leg.carriers), self.writer.code.label());
        let chain = &mut self.chains.open[chain];
        let existing = chain.junctions.iter().find(|junction| junction.continuation == Some(number));
        let label = existing.map_or(unused_label, |junction| junction.label);
        if label == unused_label {
            chain.junctions.push(Junction { label, offers, mode: continuation.mode, continuation: Some(number) });
        }
        if !chain.onward.contains(&(number, label)) {
            chain.onward.push((number, label));
        }
        number
    }

    fn prospects_at(&mut self, junction: &Junction) -> Lowering<Prospects> {
        let (mut prospects, mut seen) = (Prospects::default(), FxHashSet::default());
        for offering in &junction.offers {
            for &id in self.book.members(offering.group).iter().filter(|&&id| seen.insert(id)) {
                let (guard, receiver) = self.guard_and_receiver(id, junction)?;
                let unknown: Vec<_> = guard.searched.iter().filter(|it| !prospects.searched.contains(it)).collect();
                prospects.searched.extend(unknown);
                prospects.searches_free_moves |= self.book.moves[&id].is_free && !guard.searched.is_empty();
                let list = if self.book.moves[&id].is_free { &mut prospects.free } else { &mut prospects.ordinary };
                for candidate in guard.candidates.iter().cloned() {
                    let candidate = self.writer.values.fix(candidate, &offering.fixed)?;
                    list.extend(self.writer.prospects(candidate, &receiver.destination));
                }
            }
        }
        Ok(prospects)
    }

    fn guard_and_receiver(&mut self, id: MoveId, junction: &Junction) -> Lowering<(Rc<Guard>, Rc<Receiver>)> {
        let guard = match self.chains.innermost().guards.get(&id).cloned() {
            Some(guard) => guard,
            None => Rc::new(self.writer.values.move_guard(id)?),
        };
        let (chain, returns_to) = (self.chains.innermost(), self.book.moves[&id].is_free.then_some(junction.label));
        chain.guards.insert(id, guard.clone());
        if let Some(body) =
            chain.bodies.iter().find(|body| (body.receiver.destination.action, body.returns_to) == (id, returns_to))
        {
            return Ok((guard, body.receiver.clone()));
        }
        let receiver = Rc::new(self.writer.receiver(id, &guard.candidates)?);
        if guard.candidates.iter().any(|candidate| !candidate.is_dead()) {
            self.chains.innermost().bodies.push(MoveBody { receiver: receiver.clone(), returns_to });
        }
        Ok((guard, receiver))
    }

    fn junction(&mut self, junction: &Junction) -> Lowering<()> {
        let Prospects { ordinary, free, searched, searches_free_moves } = self.prospects_at(junction)?;
        let trials: Vec<(ClauseId, Label)> = searched.into_iter().map(|it| (it, self.writer.code.label())).collect();
        let (is_optional, continues_chain) = (junction.mode != PlayMode::Must, junction.continuation.is_some());
        let Chain { id, exit, declined, .. } = *self.chains.innermost();
        let checks = self.book.afterwards.iter().zip(&self.outline.checks[usize::from(self.writer.me())]);
        let checks = checks.filter(|(it, _)| continues_chain || !it.is_for_chains).map(|(_, &check)| check);
        let site = Site {
            chain: id,
            continues_chain,
            is_afterthought: junction.mode == PlayMode::MayAlso,
            checks: trials.iter().copied().chain(checks).collect(),
            obligations: self.ground.demands.iter().map(|demand| demand.obligation.clone()).collect(),
            ..self.writer.new_site(Some(self.writer.me()), is_optional)
        };
        let [obliged, nothing] = [(); 2].map(|()| self.writer.code.label());
        let stopped = (is_optional && !continues_chain && self.writer.context.stop_flag.is_some())
            .then(|| self.writer.code.label());
        self.writer.emit(Statement::Entry(junction.label));
        self.writer.ask(site.clone());
        self.writer.skip_if_out(exit);
        let besides = match searches_free_moves {
            true => FreeMoves::Searched,
            false if free.is_empty() => FreeMoves::None,
            false => FreeMoves::Some,
        };
        let is_tried = self.offer_ordinary(&ordinary, &site, besides, obliged)?;
        if is_optional {
            if continues_chain && free.is_empty() {
                self.writer.emit(Statement::BranchOnOffers { any: false, label: exit });
            }
            self.writer.offer_bare(Decision::STOP, stopped.unwrap_or(declined));
        } else if !free.is_empty() {
            self.writer.emit(Statement::BranchOnOffers { any: false, label: nothing });
        }
        self.writer.emit(Statement::Label(obliged));
        self.writer.offer_all(free.iter().collect(), false);
        // Obligations and `afterwards` spare free moves, and a second look would not.
        if searches_free_moves && site.obligations.is_empty() && site.checks.len() == trials.len() {
            self.writer.emit(Statement::Narrow { obliged: nothing, judging: Judging::AtOnce, amount: Term::ZERO });
        }
        let has_usual_checks = trials.is_empty()
            && site.checks.len() == self.book.afterwards.iter().filter(|it| !it.is_for_chains).count();
        self.writer.emit(match is_tried {
            true => Statement::DecideByTrial { confirmer: has_usual_checks.then_some(self.writer.me()), nothing },
            false => Statement::Decide { by_player: true, nothing },
        });
        self.writer.emit(Statement::Label(nothing));
        let is_main = self.writer.context.situation.in_turn
            && !self.writer.context.situation.in_move
            && !continues_chain
            && !is_optional;
        if is_main && junction.offers.iter().any(|offer| offer.group == Rulebook::MOVES && offer.fixed.is_empty()) {
            self.stuck(Site { stuck_at: Some(junction.label), ..site }, &free, exit)?;
        }
        self.writer.emit(Statement::Goto(exit));
        for (place, &(clause, label)) in trials.iter().enumerate() {
            self.writer.answer_dead_end(clause, place + 1 == trials.len(), label);
        }
        if let Some(stopped) = stopped {
            self.writer.emit(Statement::Entry(stopped));
            self.writer.note_stop();
            self.writer.emit(Statement::Goto(exit));
        }
        Ok(())
    }

    fn stuck(&mut self, site: Site<Label>, free: &[Prospect], exit: Label) -> Lowering<()> {
        for script in &self.book.when_stuck {
            let is_idle = self.is_running_less_than(script.clause, 1);
            self.when(is_idle, |this| {
                this.begin_handler(script.clause);
                this.run_script(script)
            })?;
        }
        let is_round_over = self.is_round_over();
        self.when_then(is_round_over, exit, |_| Ok(()))?;
        let passed = self.writer.code.label();
        self.writer.ask(Site { checks: Vec::new(), obligations: Vec::new(), ..site });
        self.writer.skip_if_out(exit);
        self.writer.offer_bare(Decision::PASS, passed);
        self.writer.offer_all(free.iter().collect(), false);
        self.writer.emit(Statement::Decide { by_player: true, nothing: passed });
        self.writer.emit(Statement::Entry(passed));
        self.perform(&Occurrence::event(Primitive::Pass), false, &mut |_, _| Ok(()))
    }

    fn move_body(&mut self, body: &MoveBody) -> Lowering<()> {
        let id = body.receiver.destination.action;
        let (declared, place) = (&self.book.moves[&id], self.chains.open.len() - 1);
        let chain = self.chains.innermost();
        let (guarded, carriers, exit) = (chain.guards[&id].guarded.clone(), chain.carriers.clone(), chain.exit);
        self.in_clause(declared.clause, [], |this| {
            this.writer.emit(Statement::Entry(body.receiver.destination.body));
            this.writer.emit_source();
            this.writer.values.scope.calling.push(declared.clause);
            (this.writer.values.scope.own_move, this.writer.values.scope.by) = (Term::ZERO, None);
            let leg = body.returns_to.is_none().then(|| this.begin_leg(Some(place), carriers));
            (this.writer.context.leg, this.writer.context.situation.in_move) = (leg.clone(), true);
            let (chosen, several, rest) = split_at_several(&declared.guard);
            this.writer.receive(chosen, &body.receiver)?;
            if let Some(several) = several {
                let request = Request { several, rest, of_move: Some(id), is_optional: false, is_random: false };
                this.choose_several(request, body.returns_to.unwrap_or(exit))?;
                this.writer.receive(rest, &body.receiver)?;
            }
            this.writer.trace_fired(declared.clause);
            this.writer.probe(Probe::Move(declared.clause));
            let made = this.writer.values.move_occurrence(id)?;
            let amounts: Vec<Term> =
                this.amounts()?.into_iter().map(|(_, amount)| this.writer.keep_term(amount)).collect();
            this.perform(&made, true, &mut |this, _| {
                this.scoped(|this| {
                    this.writer.values.scope.own_move = this.writer.values.terms.number(id.0.into());
                    this.writer.values.scope.by.clone_from(&made.by);
                    (this.writer.context.guarded, this.writer.context.in_own_body) = (guarded.clone(), true);
                    this.block(&declared.effects)
                })
            })?;
            this.writer.probe(Probe::End);
            for (before, (place, after)) in amounts.into_iter().zip(this.amounts()?) {
                let used = this.writer.values.terms.arithmetic(Arithmetic::Minus, before, after);
                let times = this.writer.values.terms.arithmetic(Arithmetic::Max, used, Term::ZERO);
                this.writer.emit(Statement::Attempt { obligation: place as u16, times });
            }
            if let Some(leg) = leg {
                let possible = std::mem::take(&mut this.chains.innermost().onward);
                this.end_leg(&leg, possible, exit);
            }
            this.writer.emit(Statement::Goto(body.returns_to.unwrap_or(exit)));
            Ok(())
        })
    }

    /// A `choose` among effects. The rest of its block follows the choice, unless there can be none.
    pub(super) fn question(&mut self, question: &Question, end: Label) -> Lowering<ControlFlow<()>> {
        if let Some(request) = Request::of(question) {
            self.choose_several(request, end)?;
            return self.give_notices(question).map(ControlFlow::Continue);
        }
        let Some(receiver) = self.writer.put_question(question, end)? else { return Ok(ControlFlow::Break(())) };
        self.writer.receive(&question.guard, &receiver)?;
        self.give_notices(question).map(ControlFlow::Continue)
    }

    fn choose_several(&mut self, request: Request, end: Label) -> Lowering<()> {
        let chosen = self.writer.pick_several(request, end)?;
        self.writer.bind_picks(request, chosen);
        Ok(())
    }

    /// Says what a choice that has been made passes, and aims at.
    pub(super) fn give_notices(&mut self, question: &Question) -> Lowering<()> {
        match question.guard[0].local().and_then(|first| self.book.notices.get(&first)) {
            Some(notices) if !notices.is_empty() => self.block(notices),
            _ => Ok(()),
        }
    }
}
