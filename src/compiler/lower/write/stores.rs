//! Changes to stores, and loops over what they hold.

use super::{Change, Loops, Writer, Writes};
use crate::ir::{Statement, Term, Var, VarKind};
use crate::lower::evaluate::value::{Case, Packed, Run, Value, WordValue};
use crate::lower::halt::Lowering;
use machine::program::{Arithmetic, ListQuestion, Store, StoreChange, Tally, Traced};
use model::{ClauseId, Word};

/// One thing of a pile, with its place in the store's order as the loop began.
pub struct Placed {
    pub thing: Value,
    pub place: Term,
}

/// Whether its counts are changed in place, with no instruction of their own.
fn is_only_counters(store: &Store) -> bool {
    store.order.is_none() && matches!(store.tally, Tally::Counters(_))
}

impl Writer<'_> {
    pub fn restock(&mut self, change: StoreChange, stores: &[Case<usize>], word: Term, detail: Term) {
        let (ground, none) = (self.ground, self.values.terms.number(-1));
        let store = self.values.calculator().by_store(stores, none, |this, store| this.terms.number(store as i64));
        let lists = ground.schema.lists.filter(|_| ground.stores(stores).any(|store| store.order.is_some()));
        let mut changed: Vec<Var> =
            ground.stores(stores).flat_map(Store::parts).chain(lists).map(|it| Var(it.var)).collect();
        changed.sort_unstable();
        let (store, clause) = (self.keep_term(store), self.context.clause.unwrap_or(ClauseId(0)));
        self.emit(Statement::Restock { change, clause, store, word, detail, changed: changed.into() });
    }

    /// As [`Self::restock`], at a place in the order. `manner` is a facing or a player.
    pub fn restock_at(&mut self, change: StoreChange, stores: &[Case<usize>], word: Term, place: Term, manner: Term) {
        let terms = &mut self.values.terms;
        let (place, shift) = (terms.arithmetic(Arithmetic::Max, place, Term::ZERO), terms.number(4));
        let place = terms.arithmetic(Arithmetic::Shift, place, shift);
        let detail = terms.or_bits(place, manner);
        self.restock(change, stores, word, detail);
    }

    /// Adds some copies of a thing, or takes them if the amount is below 0.
    pub fn change_store(&mut self, stores: &[Case<usize>], thing: &Value, amount: Term) -> Lowering<()> {
        let id = self.values.calculator().id_in(thing, stores)?;
        match self.values.terms.as_number(id) {
            _ if stores.is_empty() => {}
            Some(token) if self.ground.stores(stores).all(is_only_counters) => {
                let amount = if stores.len() > 1 { self.keep_term(amount) } else { amount };
                self.change_token(token as u16, stores, &Change::By(amount))?;
            }
            _ => self.restock(StoreChange::Count, stores, id, amount),
        }
        Ok(())
    }

    pub(super) fn change_token(&mut self, token: u16, stores: &[Case<usize>], change: &Change) -> Lowering<()> {
        for &(index, is_it) in stores {
            let (store, only) = (&self.ground.schema.stores[index], [(index, Term::TRUE)]);
            let Some(place) = store.words.iter().position(|word| word.0 == token) else { continue };
            self.when(is_it, |this| {
                let old = this.values.calculator().stored(&only, token);
                let new = this.changed(old, change, 0, store.bound)?;
                let new = this.keep_term(new);
                let difference = this.values.terms.arithmetic(Arithmetic::Minus, new, old);
                if let (Tally::Counters(first), None) = (store.tally, &store.order) {
                    this.trace(Traced::Stored(store.name.clone(), Word(token)), Term::NO_CELLS, difference);
                    this.assign(Var(first.after(place).var), new);
                } else {
                    let token = this.values.terms.number(token.into());
                    this.restock(StoreChange::Count, &only, token, difference);
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Where nobody is told, and there is no order, it needs only its counts set to 0.
    pub(super) fn empty_store(&mut self, store: usize, change: StoreChange) {
        let declared = &self.ground.schema.stores[store];
        if declared.order.is_some() || (change == StoreChange::Empty && self.values.is_plain) {
            return self.restock(change, &[(store, Term::TRUE)], Term::ZERO, Term::ZERO);
        }
        declared.parts().for_each(|part| self.assign(Var(part.var), Term::ZERO));
    }

    pub(super) fn keep_cases(&mut self, cases: Vec<Case<usize>>) -> Vec<Case<usize>> {
        cases.into_iter().map(|(case, is_it)| (case, self.keep_term(is_it))).collect()
    }

    pub(super) fn keep_packed(&mut self, mut pile: Packed) -> Packed {
        pile.digits.iter_mut().flatten().for_each(|bits| *bits = self.keep_term(*bits));
        Packed { stores: self.keep_cases(pile.stores), ..pile }
    }

    pub fn keep_run(&mut self, mut run: Run) -> Run {
        if self.values.calculator().is_live(&run) {
            run.list = self.copy_list(run.list, run.offset);
        }
        let [low, high] = [run.low, run.high].map(|end| self.keep_term(end));
        Run { stores: self.keep_cases(run.stores), offset: Term::ZERO, low, high, ..run }
    }

    pub fn copy_list(&mut self, list: Term, offset: Term) -> Term {
        let into = self.values.terms.new_list(VarKind::Fixed);
        self.emit(Statement::CopyList { into, list, offset });
        self.values.terms.var(into)
    }
}

impl<'a, W: Loops<'a>> PileLoops<'a> for W {}

/// Each goes through a pile as it is when the loop begins.
pub trait PileLoops<'a>: Loops<'a> {
    /// Runs `body` for each word that is there, with the number of its copies.
    fn for_each_word(
        &mut self,
        pile: Packed,
        body: impl FnOnce(&mut Self, Value, Term) -> Lowering<()>,
    ) -> Lowering<()> {
        if pile.words.is_empty() {
            return Ok(());
        }
        let (writer, mut rests) = (self.writer(), Vec::new());
        let pile = writer.keep_packed(pile);
        let (present, is_sorted) = (writer.values.calculator().occupied(&pile), pile.words.is_sorted());
        for stretch in pile.words.chunk_by(|a, b| a < b) {
            for (chunk, &bits) in present.iter().enumerate() {
                let (first, terms) = (writer.values.terms.first_of_chunk(chunk), &mut writer.values.terms);
                let own = stretch.iter().map(|word| word.wrapping_sub(first)).filter(|&bit| bit < 64);
                let own = terms.number(if is_sorted { -1 } else { own.fold(0, |own, bit| own | 1 << bit) });
                let bits = terms.and_bits(bits, own);
                if bits != Term::ZERO {
                    rests.push((writer.temporary(VarKind::Changing, bits), first));
                }
            }
        }
        let var = writer.values.terms.new_word(VarKind::Changing, &pile.words);
        let id = writer.values.terms.var(var);
        let copies = if pile.most > 1 { writer.values.calculator().copies_in(&pile.digits, id) } else { Term::ONE };
        writer.expect_removals();
        self.looping(|this, exit| {
            this.writer().code.next_word(var, &rests, exit);
            body(this, Value::Word(WordValue { id, among: pile.words.clone() }), copies)
        })
    }

    /// The same, for any word, number, list or pile.
    fn for_each_sort(
        &mut self,
        things: &Value,
        body: &mut dyn FnMut(&mut Self, Value, Term) -> Lowering<()>,
    ) -> Lowering<()> {
        let writer = self.writer();
        if let Some(parts) = writer.values.calculator().parts_to_loop_over(things) {
            let pile = writer.values.calculator().together(&parts);
            return self.for_each_word(pile, body);
        }
        let each = writer.values.tally(things)?.into_iter().filter(|&(_, copies)| copies != Term::ZERO);
        let each: Vec<Case<Value>> =
            each.map(|(thing, copies)| (writer.keep(thing), writer.keep_term(copies))).collect();
        each.into_iter().try_for_each(|(thing, copies)| self.scoped(|this| body(this, thing, copies)))
    }

    /// From the bottom up.
    fn for_each_in_run(&mut self, run: Run, body: impl FnOnce(&mut Self, Placed) -> Lowering<()>) -> Lowering<()> {
        let one = |this: &mut Self, one: &Run| {
            let writer = this.writer();
            let id = writer.values.calculator().top_word(one);
            let place = writer.values.calculator().ask(one, ListQuestion::Place, Term::ZERO);
            let (id, place) = (writer.keep_term(id), writer.keep_term(place));
            let thing = writer.values.calculator().thing_of(one, id, false);
            body(this, Placed { thing, place })
        };
        if run.is_one {
            let length = self.writer().values.calculator().length(&run);
            let is_there = self.writer().values.terms.less(Term::ZERO, length);
            return self.when(is_there, |this| one(this, &run));
        }
        let run = self.writer().keep_run(run);
        let length = self.writer().values.calculator().length(&run);
        let last = self.writer().values.terms.arithmetic(Arithmetic::Minus, length, Term::ONE);
        self.count_through(Term::ZERO, last, |this, place, _| {
            let here = this.writer().values.calculator().at_place(&run, place);
            one(this, &here)
        })
    }
}
