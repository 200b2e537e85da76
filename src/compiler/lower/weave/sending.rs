//! Things on their way from store to store, with the handlers that each sets off.

use super::Weaver;
use crate::ir::{Label, Statement, Term, Var, VarKind};
use crate::lower::evaluate::occurrences::Occurrence;
use crate::lower::evaluate::sending::Lot;
use crate::lower::evaluate::value::{Stores, Value};
use crate::lower::halt::{Lowering, refuse, refuse_with_hint};
use crate::lower::write::{Change, PileLoops, Placed, Writes};
use language::check::Primitive;
use language::check::piles::Sending;
use language::check::rulebook::Manner;
use language::check::tree::{Act, ExprKind, Verb};
use language::edition;
use machine::program::list::PAST_THE_TOP;
use machine::program::{Arithmetic, Facing, Secrecy, Side, StoreChange};

struct Route {
    from: Stores,
    to: Stores,
    manner: Manner,
    by: Option<Value>,
    /// How many things have gone so far.
    sent: Var,
}

impl Weaver<'_> {
    /// All the things are settled before any goes, so that two stores can be swapped.
    pub(super) fn send_things(&mut self, act: &Act) -> Lowering<()> {
        let (by, mut lots) = (self.writer.values.actor(act)?.map(|by| self.writer.keep(by)), Vec::new());
        for sending in self.book.sendings(act) {
            if self.writer.values.is_of_numbers(&sending) {
                return self.send_number(&sending);
            }
            let to = self.writer.values.store(sending.to)?;
            let Value::Store(to) = self.writer.keep(Value::Store(to)) else { continue };
            for (lot, is_there) in self.writer.values.lots_sent(&sending)? {
                self.check_route(&sending, &lot, &to)?;
                let needs_order = self.ground.stores(&to).any(|store| store.order.is_some());
                let (lot, is_there) = (self.laid_out(lot, needs_order)?, self.writer.keep_term(is_there));
                let Value::Store(from) = self.writer.keep(Value::Store(lot.from.clone())) else { continue };
                lots.push((Lot { from, ..lot }, is_there, needs_order, to.clone(), sending.manner));
            }
        }
        for (lot, is_there, needs_order, to, manner) in lots {
            self.when(is_there, |this| {
                let sent = this.writer.temporary(VarKind::Changing, Term::ZERO);
                let route = Route { from: lot.from.clone(), to, manner, by: by.clone(), sent };
                match this.goes_in_bulk(&route) {
                    true => this.for_each_sort(&lot.things, &mut |this, thing, copies| {
                        this.send_copies(&thing, copies, &route)
                    }),
                    false => this.for_each_copy(&lot, needs_order, &mut |this, placed| this.send_one(&placed, &route)),
                }
            })?;
        }
        Ok(())
    }

    /// Refuses what could only do nothing, or not what it says.
    fn check_route(&mut self, sending: &Sending, lot: &Lot, to: &Stores) -> Lowering<()> {
        let Manner { is_to_bottom, is_face_down, .. } = sending.manner;
        for store in self.ground.stores(to).filter(|store| store.order.is_none()) {
            let lacks = match is_face_down {
                _ if is_to_bottom => "no bottom",
                Some(is_down) if is_down == (store.secrecy == Secrecy::Open) => "no faces",
                _ => continue,
            };
            return refuse_with_hint(
                sending.to.span,
                format!("this store has no order, and so {lacks}"),
                "declare it `in order`",
            );
        }
        let is_given = matches!(sending.things.kind, ExprKind::Local(_));
        let Some(words) = self.writer.values.words_among(&lot.things).filter(|it| !is_given && !it.is_empty()) else {
            return Ok(());
        };
        match self
            .ground
            .stores(&lot.from)
            .chain(self.ground.stores(to))
            .find(|store| words.iter().all(|&word| !store.holds(word)))
        {
            Some(store) if lot.from.len() <= 1 && to.len() <= 1 => refuse(
                None,
                format!("the store `{}` is not declared to hold `{}`", store.name, self.ground.words.name(words[0])),
            ),
            _ => Ok(()),
        }
    }

    /// As much of it as there is.
    fn send_number(&mut self, sending: &Sending) -> Lowering<()> {
        let mut amount = self.writer.values.evaluate_number(sending.things)?;
        if !sending.from.is_box() {
            let held = self.writer.values.evaluate_number(sending.from)?;
            amount = self.writer.values.terms.arithmetic(Arithmetic::Min, amount, held);
        }
        let amount = self.writer.values.terms.arithmetic(Arithmetic::Max, amount, Term::ZERO);
        let amount = self.writer.keep_term(amount);
        let taken = self.writer.values.terms.arithmetic(Arithmetic::Minus, Term::ZERO, amount);
        let mut ends = [(sending.from, taken), (sending.to, amount)].into_iter().filter(|(end, _)| !end.is_box());
        ends.try_for_each(|(end, amount)| self.writer.write(end, Change::By(amount)))
    }

    /// Whether all the copies of a thing can go at once, there being no order to keep and no rule to tell.
    fn goes_in_bulk(&self, route: &Route) -> bool {
        let (verbs, values) =
            ([Primitive::Send, Primitive::Take, Primitive::Add].map(Verb::Primitive), &self.writer.values);
        let is_demanded = self.ground.demands.iter().any(|demand| verbs.iter().any(|verb| demand.verbs.contains(verb)));
        let is_heard = values.is_probed || verbs.iter().any(|&verb| values.hooks_on(verb).next().is_some());
        let mut stores = self.ground.stores(&route.from).chain(self.ground.stores(&route.to));
        !is_demanded
            && !is_heard
            && stores.all(|store| store.order.is_none())
            && self.book.edition.has(edition::Change::SendsAreWhole)
    }

    fn send_copies(&mut self, thing: &Value, copies: Term, route: &Route) -> Lowering<()> {
        let copies = self.writer.values.sendable(thing, copies, &route.from, &route.to)?;
        let copies = self.writer.keep_term(copies);
        let taken = self.writer.values.terms.arithmetic(Arithmetic::Minus, Term::ZERO, copies);
        self.writer.change_store(&route.from, thing, taken)?;
        self.writer.change_store(&route.to, thing, copies)
    }

    fn send_one(&mut self, placed: &Placed, route: &Route) -> Lowering<()> {
        let send = Occurrence::sending(&placed.thing, &route.from, &route.to, route.by.clone());
        let [take, add] = [Primitive::Take, Primitive::Add].map(|half| send.half(half));
        if !self.book.edition.has(edition::Change::SendsAreWhole) {
            return take.into_iter().chain(add).try_for_each(|half| self.act_on_one(half, false));
        }
        let can_go = self.writer.values.can_send(&placed.thing, &route.from, &route.to)?;
        self.when(can_go, |this| {
            this.count_attempts(&send)?;
            this.perform(&send, false, &mut |this, skipped| this.carry(placed, route, [&take, &add], skipped))
        })
    }

    /// If a rule replaces the `take`, the thing still arrives. If one replaces the `add`, it has not been sent.
    fn carry(
        &mut self,
        placed: &Placed,
        route: &Route,
        [take, add]: [&Option<Occurrence>; 2],
        skipped: Label,
    ) -> Lowering<()> {
        let (thing, sent) = (&placed.thing, self.writer.values.terms.var(route.sent));
        let place = self.writer.values.terms.arithmetic(Arithmetic::Minus, placed.place, sent);
        let facing = self.facing(thing, place, route)?;
        let facing = self.writer.keep_term(facing);
        if let Some(take) = take {
            let taken = if add.is_some() { self.writer.code.label() } else { skipped };
            self.lead_up(take, true, taken)?;
            if self.book.hooks_set_off_by(Verb::Primitive(Primitive::Send)).next().is_some() {
                let is_still_there = self.writer.values.can_send(thing, &route.from, &Vec::new())?;
                self.writer.jump_unless(is_still_there, skipped);
            }
            self.change_by_one(StoreChange::Take, &route.from, thing, place, Term::ZERO)?;
            self.follow_up(take)?;
            self.writer.code.statements.extend((taken != skipped).then_some(Statement::Label(taken)));
        }
        if let Some(add) = add {
            self.lead_up(add, true, skipped)?;
            let place = if route.manner.is_to_bottom { sent } else { self.writer.values.terms.number(PAST_THE_TOP) };
            self.change_by_one(StoreChange::Put, &route.to, thing, place, facing)?;
            self.follow_up(add)?;
        }
        let one_more = self.writer.values.terms.plus(sent, Term::ONE);
        self.writer.assign(route.sent, one_more);
        Ok(())
    }

    fn change_by_one(
        &mut self,
        change: StoreChange,
        stores: &Stores,
        thing: &Value,
        place: Term,
        facing: Term,
    ) -> Lowering<()> {
        let ground = self.ground;
        let (ordered, others): (Stores, Stores) =
            stores.iter().partition(|case| ground.schema.stores[case.0].order.is_some());
        if !ordered.is_empty() {
            let word = self.writer.values.calculator().id_in(thing, &ordered)?;
            self.writer.restock_at(change, &ordered, word, place, facing);
        }
        let amount = self.writer.values.terms.number(if change == StoreChange::Put { 1 } else { -1 });
        self.writer.change_store(&others, thing, amount)
    }

    /// Unless the text says how it arrives, a thing that was laid face down stays so where all could see it.
    fn facing(&mut self, thing: &Value, place: Term, route: &Route) -> Lowering<Term> {
        let (ground, mut calculator) = (self.ground, self.writer.values.calculator());
        let [usual, up, down] = [Facing::Usual, Facing::Up, Facing::Down].map(|it| calculator.terms.number(it as i64));
        if let Some(is_face_down) = route.manner.is_face_down {
            return Ok(if is_face_down { down } else { up });
        }
        let open = |store: usize| {
            ground.schema.stores[store].secrecy == Secrecy::Open && ground.schema.stores[store].has_faces
        };
        let to: Stores = route.to.iter().copied().filter(|case| open(case.0)).collect();
        let from: Stores = route.from.iter().copied().filter(|case| ground.schema.stores[case.0].has_faces).collect();
        if from.is_empty() || to.is_empty() {
            return Ok(usual);
        }
        let (whole, word) = (calculator.run(&Value::Store(from.clone()))?, calculator.id_in(thing, &from)?);
        let place = calculator.terms.clamp(place, 0, PAST_THE_TOP - 1);
        let (hinted, topmost) = (calculator.at_place(&whole, place), calculator.position_in(thing, &whole)?);
        let (there, topmost) =
            (calculator.top_word(&hinted), calculator.terms.arithmetic(Arithmetic::Minus, topmost, Term::ONE));
        let (is_there, topmost) =
            (calculator.terms.equal(there, word), calculator.terms.arithmetic(Arithmetic::Max, topmost, Term::ZERO));
        let place = calculator.terms.select(is_there, place, topmost);
        let itself = calculator.at_place(&whole, place);
        let face_down = calculator.facing(itself, Side::FaceDown);
        let length = calculator.length(&face_down);
        let mut stays_down = calculator.terms.less(Term::ZERO, length);
        for end in [&from, &to] {
            let is_other = calculator.is_box(end);
            stays_down = calculator.terms.select_truth(is_other, Term::FALSE, stays_down);
        }
        Ok(calculator.terms.select(stays_down, down, usual))
    }

    /// `add` or `take`, of a pile that is gone through in a loop. Says whether it is one.
    pub(super) fn stock_each(&mut self, whole: &Occurrence, is_guarded: bool) -> Lowering<bool> {
        let ([things, Value::Store(store)], Some(_)) = (&whole.args[..], whole.as_sending()) else { return Ok(false) };
        let needs_order = whole.is(Primitive::Add) && self.ground.stores(store).any(|store| store.order.is_some());
        let from = self.writer.values.lots_of(things.clone(), Term::TRUE).filter(|lots| lots.len() == 1);
        let lot = Lot { things: things.clone(), from: from.map_or(Vec::new(), |mut lots| lots.remove(0).0.from) };
        let is_in_order = self.ground.is_ordered(&lot.from) && (needs_order || matches!(things, Value::Run(_)));
        let words = self.writer.values.words_among(things).unwrap_or_default();
        let is_held = words.iter().any(|&word| self.ground.stores(store).any(|store| store.holds(word)));
        if !is_held || !(is_in_order || self.writer.values.calculator().parts_to_loop_over(things).is_some()) {
            return Ok(false);
        } else if !is_in_order && self.moves_in_bulk(whole) {
            self.for_each_sort(things, &mut |this, thing, copies| this.move_in_bulk(whole, &thing, copies))?;
            return Ok(true);
        }
        let lot = self.laid_out(lot, needs_order)?;
        self.for_each_copy(&lot, needs_order, &mut |this, Placed { thing, .. }| {
            let fits = this.writer.values.calculator().can_hold(store, &thing)?;
            let one = Occurrence { args: vec![thing, whole.args[1].clone()], ..whole.clone() };
            this.when(fits, |this| this.count_attempts(&one).and_then(|()| this.act_on_one(one, is_guarded)))
        })?;
        Ok(true)
    }
}
