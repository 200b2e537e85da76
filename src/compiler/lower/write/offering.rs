//! What a decision offers, and how the choice comes back.

use super::Writer;
use crate::ir::{
    Candidate, Chosen, Destination, Gathering, GuardStep, Interval, Label, Prospect, Statement, Term, Var, VarKind,
};
use crate::lower::evaluate::value::Value;
use crate::lower::halt::{Lowering, ill_typed};
use language::check::tree::{GuardItem, Question};
use machine::program::Site;
use model::{ClauseId, Decision, MoveId, Player};
use std::rc::Rc;

/// Where a choice leads, and what its variables mean there.
pub struct Receiver {
    pub destination: Rc<Destination>,
    values: Vec<Value>,
}

impl Writer<'_> {
    /// Variables for the values that any of these candidates chooses.
    pub fn receiver(&mut self, action: MoveId, candidates: &[Candidate]) -> Lowering<Receiver> {
        let live: Vec<&Candidate> = candidates.iter().filter(|candidate| !candidate.is_dead()).collect();
        let places = 0..live.first().map_or(0, |first| first.args.len());
        let at = |place: usize| live.iter().map(|candidate| candidate.args[place]).collect::<Vec<_>>();
        let (vars, values) = places.map(|place| self.parameter(&at(place))).collect::<Lowering<_>>()?;
        let source = self.book.moves.get(&action).map(|declared| self.book.span_of(declared.clause));
        Ok(Receiver { destination: Rc::new(Destination { action, body: self.code.label(), vars, source }), values })
    }

    fn parameter(&mut self, cases: &[Chosen]) -> Lowering<(Var, Value)> {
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
                Chosen::AnyWord(word) => words.extend(terms.words_of(word).iter()),
                Chosen::Number(number) => numbers.push(terms.interval(number)),
                Chosen::Cell(_) | Chosen::Piece(_) => return ill_typed(),
            }
        }
        words.sort_unstable();
        words.dedup();
        let interval = numbers.into_iter().reduce(Interval::cover);
        let var = terms
            .new_number(VarKind::Fixed, interval.unwrap_or(Interval::around(words.iter().map(|&word| word.into()))));
        let id = terms.var(var);
        let value = match (interval, words.as_slice()) {
            (Some(_), []) => Value::Number(id),
            (None, _) => self.values.calculator().word_among(id, words.into()),
            (Some(_), _) => return ill_typed(),
        };
        Ok((var, value))
    }

    /// Binds a guard's names at the start of the body that it leads to.
    pub fn receive(&mut self, items: &[GuardItem], receiver: &Receiver) -> Lowering<()> {
        let mut params = receiver.destination.vars.iter().zip(&receiver.values);
        for item in items {
            let value = match item {
                GuardItem::Choose(binder, _) => match params.next() {
                    Some((var, Value::Piece(piece))) => {
                        let is_there = self.values.terms.any(piece.at);
                        self.emit(Statement::Assume(is_there));
                        // A piece that is followed may sink into a stack, and then every offer would need room for that.
                        let is_copied = self.ground.board.is_stacked();
                        let at = if is_copied { self.temporary(VarKind::Changing, piece.at) } else { *var };
                        self.track_piece(at)
                    }
                    Some((_, value @ Value::Cell(_))) => {
                        let chosen = self.values.as_chosen(&binder.domain, value.clone())?;
                        self.keep(chosen)
                    }
                    Some((_, value)) => value.clone(),
                    None => continue,
                },
                GuardItem::Let(_, expr) => {
                    let value = self.values.evaluate(expr)?;
                    self.keep(value)
                }
                GuardItem::Several(_) | GuardItem::Need(..) => continue,
            };
            self.values.locals.extend(item.local().map(|local| (local, value)));
        }
        Ok(())
    }

    /// Splits a candidate by what it attempts.
    pub fn prospects(&mut self, candidate: Candidate, destination: &Rc<Destination>) -> Vec<Prospect> {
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
        split
    }

    pub fn new_site(&self, player: Option<u16>, is_optional: bool) -> Site<Label> {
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

    pub fn ask(&mut self, site: Site<Label>) {
        self.emit(Statement::Ask(self.code.sites.len() as u32));
        self.code.sites.push(site);
    }

    /// Offers `stop` or `pass`.
    pub fn offer_bare(&mut self, decision: Decision, body: Label) {
        let offer = Destination { action: decision.action, body, vars: Vec::new(), source: None }.bare_offer();
        let offer = self.code.add_offer(offer);
        self.emit(Statement::Offer { offer, cells: None });
    }

    /// Jumps to `end` if nothing is chosen. There is no receiver if nothing ever can be.
    pub fn put_question(&mut self, question: &Question, end: Label) -> Lowering<Option<Receiver>> {
        let &Question { id, is_optional, is_random, .. } = question;
        let guard = self.values.guard(&question.guard, None, is_random)?;
        let receiver = self.receiver(id, &guard.candidates)?;
        let destination = receiver.destination.clone();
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
                self.offer_all(prospects.iter().collect(), is_random);
                if is_optional {
                    self.emit(Statement::BranchOnOffers { any: false, label: end });
                    self.offer_bare(Decision::STOP, declined);
                }
                self.emit(Statement::Decide { by_player: !is_random, nothing: end });
                if is_optional {
                    self.emit(Statement::Entry(declined));
                    self.note_stop();
                    self.emit(Statement::Goto(end));
                }
                self.emit(Statement::Entry(destination.body));
            }
        }
        Ok(Some(receiver))
    }

    pub fn offer_all(&mut self, prospects: Vec<&Prospect>, is_weighed: bool) {
        let (prospects, source) = (prospects.into_iter().cloned().collect::<Vec<_>>(), self.values.scope.source);
        self.values.work.steps += prospects.iter().map(|prospect| prospect.candidate.steps.len()).sum::<usize>() / 2;
        self.emit(Statement::Gather(Box::new(Gathering { kept: Vec::new(), prospects, is_weighed, source })));
    }
}
