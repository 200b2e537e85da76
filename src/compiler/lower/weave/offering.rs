//! The code that gathers a decision's choices: loops, tests and offers, shared between candidates where they agree.

use super::Weaver;
use crate::ir::{Candidate, Chosen, GuardStep, Interval, Label, Statement, Term, Var, VarKind};
use crate::lower::evaluate::value::{Value, WordValue};
use crate::lower::halt::{Lowering, ill_typed};
use crate::optimise::{rotation_of, shared_condition, vectorise};
use language::check::tree::{GuardItem, Question};
use machine::program::{Offer, Site, Source};
use model::{ClauseId, Decision, MoveId, Player};
use std::ops::ControlFlow;
use std::rc::Rc;

/// Where a choice leads, and the variables that receive its values.
pub struct Destination {
    pub action: MoveId,
    pub body: Label,
    params: Vec<(Var, Value)>,
}

/// A candidate that is ready to be offered.
#[derive(Clone)]
pub struct Prospect {
    candidate: Candidate,
    pub destination: Rc<Destination>,
    /// One bit for each demand that it meets.
    pub attempts: u32,
    /// The variable of its last pick, and the set that is offered whole in its place.
    offered: Option<(Var, Term)>,
}

impl Destination {
    pub fn vars(&self) -> impl Iterator<Item = Var> {
        self.params.iter().map(|&(var, _)| var)
    }
}

impl Weaver<'_> {
    /// Variables for the values that any of these candidates chooses.
    pub(super) fn destination(&mut self, action: MoveId, candidates: &[Candidate]) -> Lowering<Destination> {
        let live: Vec<&Candidate> = candidates.iter().filter(|candidate| !candidate.is_dead()).collect();
        let places = 0..live.first().map_or(0, |first| first.args.len());
        let at = |place: usize| live.iter().map(|candidate| candidate.args[place]).collect::<Vec<_>>();
        let params = places.map(|place| self.receiver(&at(place))).collect::<Lowering<_>>()?;
        Ok(Destination { action, body: self.code.label(), params })
    }

    fn receiver(&mut self, cases: &[Chosen]) -> Lowering<(Var, Value)> {
        let terms = &mut self.values.terms;
        if cases.iter().all(|case| matches!(case, Chosen::Cell(_) | Chosen::Piece(_))) {
            let is_piece = cases.iter().all(|case| matches!(case, Chosen::Piece(_)));
            let var = terms.new_var(true, if is_piece { VarKind::Changing } else { VarKind::Fixed });
            terms.singles.insert(var);
            return Ok((var, Value::single(terms.var(var), is_piece)));
        }
        let (mut words, mut numbers) = (Vec::new(), Vec::new());
        for case in cases {
            match *case {
                Chosen::Word(word) => words.push(word),
                Chosen::Number(number) => numbers.push(terms.interval(number)),
                Chosen::Cell(_) | Chosen::Piece(_) => return ill_typed(),
            }
        }
        words.sort_unstable();
        words.dedup();
        let interval = numbers.into_iter().reduce(Interval::cover);
        let var = terms.new_number(VarKind::Fixed, interval.unwrap_or(Interval::ANY));
        let value = match (interval, words.as_slice()) {
            (Some(_), []) => Value::Number(terms.var(var)),
            (None, &[only]) => self.values.word(only),
            (None, _) => Value::Word(WordValue { id: terms.var(var), among: words.into() }),
            (Some(_), _) => return ill_typed(),
        };
        Ok((var, value))
    }

    /// Binds a guard's names at the start of the body that it leads to.
    pub(super) fn receive(&mut self, items: &[GuardItem], destination: &Destination) -> Lowering<()> {
        let mut params = destination.params.iter();
        for item in items {
            let value = match item {
                GuardItem::Choose(..) => match params.next() {
                    Some((var, Value::Piece(piece))) => {
                        let is_there = self.values.terms.any(piece.at);
                        self.emit(Statement::Assume(is_there));
                        self.track_piece(*var)
                    }
                    Some((_, value)) => value.clone(),
                    None => continue,
                },
                GuardItem::Let(_, expr) => {
                    let value = self.values.evaluate(expr)?;
                    self.keep(value)
                }
                GuardItem::Need(..) => continue,
            };
            self.values.locals.extend(item.local().map(|local| (local, value)));
        }
        Ok(())
    }

    /// Splits a candidate by what it attempts, and in the optimised program turns it into sets.
    pub(super) fn prospects(&mut self, candidate: Candidate, destination: &Rc<Destination>) -> Vec<Prospect> {
        let demands = if candidate.is_dead() { Vec::new() } else { candidate.attempts.clone() };
        let mut split = vec![Prospect { candidate, destination: destination.clone(), attempts: 0, offered: None }];
        for (number, attempts) in demands.into_iter().enumerate() {
            let cases = [(attempts, 1 << number), (self.values.terms.not(attempts), 0)];
            let cases = cases.into_iter().filter(|&(condition, _)| condition != Term::FALSE);
            let refine = |prospect: &Prospect, (condition, bit): (Term, u32)| {
                let mut prospect = Prospect { attempts: prospect.attempts | bit, ..prospect.clone() };
                prospect.candidate.steps.extend((condition != Term::TRUE).then_some(GuardStep::Need(condition)));
                prospect
            };
            split = cases.flat_map(|case| split.iter().map(move |one| refine(one, case))).take(1 << 12).collect();
            self.values.work.steps += split.len() * split.len() / 4;
        }
        if self.values.is_plain {
            return split;
        }
        let counters = self.ground.schema.tags.iter().chain(&self.ground.schema.marks);
        let rare: Vec<Var> = counters.flat_map(|counter| &counter.planes).map(|plane| Var(plane.var)).collect();
        let mut prospects = Vec::new();
        for Prospect { candidate, attempts, .. } in split {
            for form in vectorise(&mut self.values.terms, candidate, &rare) {
                self.code.one_by_one.extend(form.one_by_one.then_some(destination.action));
                let (candidate, offered) = (form.candidate, form.offered);
                prospects.push(Prospect { candidate, offered, destination: destination.clone(), attempts });
            }
        }
        prospects
    }

    pub(super) fn new_site(&self, player: Option<u16>, is_optional: bool) -> Site<Label> {
        Site {
            player: player.map(Player),
            clause: self.context.clause.unwrap_or(ClauseId(0)),
            chain: u32::MAX,
            continues_chain: false,
            is_inside_move: self.context.situation.in_move,
            is_optional,
            is_afterthought: false,
            checks: Vec::new(),
            obligations: Vec::new(),
            stuck_at: None,
        }
    }

    pub(super) fn ask(&mut self, site: Site<Label>) {
        self.emit(Statement::Ask(self.code.sites.len() as u32));
        self.code.sites.push(site);
    }

    /// Offers `stop` or `pass`.
    pub(super) fn offer_bare(&mut self, decision: Decision, body: Label) {
        let offer = self.describe_offer(&Destination { action: decision.action, body, params: Vec::new() }, &[], None);
        let offer = self.code.add_offer(offer);
        self.emit(Statement::Offer { offer, cells: None });
    }

    /// A `choose` among effects. The rest of its block follows the choice, unless there can be none.
    pub(super) fn question(&mut self, question: &Question, end: Label) -> Lowering<ControlFlow<()>> {
        let Some(destination) = self.put_question(question, end)? else { return Ok(ControlFlow::Break(())) };
        self.receive(&question.guard, &destination).map(ControlFlow::Continue)
    }

    /// Jumps to `end` if nothing is chosen. There is no destination if nothing ever can be.
    pub(super) fn put_question(&mut self, question: &Question, end: Label) -> Lowering<Option<Rc<Destination>>> {
        let &Question { id, is_optional, is_random, .. } = question;
        let guard = self.values.guard(&question.guard, None)?;
        let destination = Rc::new(self.destination(id, &guard.candidates)?);
        let live: Vec<&Candidate> = guard.candidates.iter().filter(|candidate| !candidate.is_dead()).collect();
        let is_one_word =
            |only: &Candidate| only.steps.is_empty() && only.args.iter().all(|arg| matches!(arg, Chosen::Word(_)));
        match live.as_slice() {
            [] => {
                self.emit(Statement::Goto(end));
                return Ok(None);
            }
            [only] if is_random && !is_optional && is_one_word(only) => {}
            _ => {
                let prospects =
                    guard.candidates.into_iter().flat_map(|candidate| self.prospects(candidate, &destination));
                let prospects: Vec<Prospect> = prospects.collect();
                let declined = self.code.label();
                self.ask(self.new_site((!is_random).then_some(self.me()), is_optional));
                if !is_random {
                    self.skip_if_out(end);
                }
                self.offer_all(prospects.iter().collect(), 0, is_random)?;
                if is_optional {
                    self.emit(Statement::BranchOnOffers { any: false, label: end });
                    self.offer_bare(Decision::STOP, declined);
                }
                self.emit(Statement::Decide { by_player: !is_random, nothing: end });
                if is_optional {
                    self.emit(Statement::Entry(declined));
                    self.emit(Statement::Goto(end));
                }
                self.emit(Statement::Entry(destination.body));
            }
        }
        Ok(Some(destination))
    }

    /// Emits prospects that agree on their first `depth` steps.
    pub(super) fn offer_all(&mut self, prospects: Vec<&Prospect>, depth: usize, is_weighed: bool) -> Lowering<()> {
        if depth == 0
            && let Some(prospects) = self.with_condition_kept(&prospects)
        {
            return self.offer_all(prospects.iter().collect(), 0, is_weighed);
        }
        let mut groups: Vec<(&GuardStep, Vec<&Prospect>)> = Vec::new();
        for prospect in prospects {
            let Some(step) = prospect.candidate.steps.get(depth) else {
                self.offer(prospect, is_weighed);
                continue;
            };
            // A refusal names its move, so two moves cannot share one.
            let can_join = |group: &[&Prospect]| {
                !matches!(step, GuardStep::Explained { .. })
                    || group[0].destination.action == prospect.destination.action
            };
            self.values.work.steps += groups.len() / 16;
            match groups.iter_mut().rfind(|(shared, group)| *shared == step && can_join(group)) {
                Some((_, group)) => group.push(prospect),
                None => groups.push((step, vec![prospect])),
            }
        }
        for (step, group) in groups {
            let destination = group[0].destination.clone();
            self.emit_source_of(destination.action);
            let inside = |this: &mut Self| {
                this.step(this.values.scope.source, |this| this.offer_all(group, depth + 1, is_weighed))
            };
            match *step {
                GuardStep::Need(condition) => self.when(condition, inside)?,
                GuardStep::Count { var, low, high } => self.counting(var, low, high, |this, _, _| inside(this))?,
                GuardStep::Pick { var, from } => {
                    let rest = self.temporary(VarKind::Changing, from);
                    self.looping(|this, exit| {
                        this.emit(Statement::Next { cell: var, rest, exit });
                        inside(this)
                    })?;
                }
                GuardStep::Explained { condition, clause, kind, ref chosen } => {
                    let done = self.code.label();
                    self.emit(Statement::Source(self.book.span_of(clause)));
                    self.when_then(condition, done, inside)?;
                    let refused = self.describe_offer(&destination, chosen, None);
                    let refused = Offer { refusal: Some((clause, kind)), deliveries: Vec::new(), ..refused };
                    let offer = self.code.add_offer(refused);
                    self.emit(Statement::Refuse { offer });
                    self.emit(Statement::Label(done));
                }
            }
        }
        if depth == 0 && !self.values.is_plain {
            self.emit_source();
        }
        Ok(())
    }

    /// Works out once a dear condition that many prospects test before any loop, and gives them as they then are.
    fn with_condition_kept(&mut self, prospects: &[&Prospect]) -> Option<Vec<Prospect>> {
        let need = |step: &GuardStep| if let GuardStep::Need(condition) = *step { Some(condition) } else { None };
        let needs: Vec<Vec<Term>> =
            prospects.iter().map(|prospect| prospect.candidate.steps.iter().map_while(need).collect()).collect();
        let shared = shared_condition(&self.values.terms, &needs).filter(|_| !self.values.is_plain)?;
        let (kept, mut prospects) = (self.keep_term(shared), prospects.iter().copied().cloned().collect::<Vec<_>>());
        for step in prospects.iter_mut().flat_map(|prospect| &mut prospect.candidate.steps) {
            if let GuardStep::Need(condition) = step {
                *condition = self.values.terms.replace(*condition, shared, kept);
            }
        }
        Some(prospects)
    }

    /// So that a profile puts the cost of finding a move's choices on the move.
    fn emit_source_of(&mut self, action: MoveId) {
        let declared = self.book.moves.get(&action).filter(|_| !self.values.is_plain);
        self.code.statements.extend(declared.map(|declared| Statement::Source(self.book.span_of(declared.clause))));
    }

    fn offer(&mut self, prospect: &Prospect, is_weighed: bool) {
        let (picked, cells) = prospect.offered.unzip();
        self.emit_source_of(prospect.destination.action);
        let offer = self.describe_offer(&prospect.destination, &prospect.candidate.args, picked);
        let offer = self.code.add_offer(Offer { attempts: prospect.attempts, ..offer });
        self.emit(Statement::Offer { offer, cells });
        if is_weighed && prospect.candidate.weight != Term::ONE {
            self.emit(Statement::Weigh(prospect.candidate.weight));
        }
    }

    /// Says how to recover each chosen value, and keeps the loop variables that are needed for that.
    fn describe_offer(
        &mut self,
        destination: &Destination,
        chosen: &[Chosen],
        picked: Option<Var>,
    ) -> Offer<Var, Label> {
        let (terms, mut kept) = (&mut self.values.terms, Vec::new());
        let mut keep = |term: Term| {
            kept.iter().position(|&other| other == term).unwrap_or_else(|| {
                kept.push(term);
                kept.len() - 1
            }) as u8
        };
        let source = |&arg: &Chosen| match arg {
            Chosen::Word(word) => Source::Word(word),
            Chosen::Number(number) => match terms.as_number(number) {
                Some(number) => Source::Number(number as i32),
                None => Source::KeptNumber(keep(number)),
            },
            Chosen::Cell(cell) | Chosen::Piece(cell) => match rotation_of(terms, cell, &|_| true) {
                Some((var, rotation)) if Some(var) == picked => Source::Picked(rotation),
                Some((var, rotation)) => Source::KeptCell { index: keep(terms.var(var)), rotation },
                None => Source::KeptCell { index: keep(cell), rotation: 0 },
            },
        };
        let args: Vec<Source> = chosen.iter().map(source).collect();
        let deliveries = args.iter().copied().zip(destination.params.iter().map(|&(var, _)| var)).collect();
        self.code.statements.extend(kept.iter().map(|&term| Statement::Keep(term)));
        let Destination { action, body, .. } = *destination;
        Offer { action, args, deliveries, kept: kept.len() as u8, attempts: 0, body, refusal: None }
    }
}
