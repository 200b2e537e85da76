//! A choice of several things, which asks for one at a time.

use super::{Loops, Writer, Writes};
use crate::ir::{Candidate, Destination, Interval, Label, Prospect, Statement, Term, Var, VarKind};
use crate::lower::evaluate::selection::{Condition, Stock, Supply};
use crate::lower::evaluate::value::Value;
use crate::lower::halt::Lowering;
use language::check::tree::{GuardItem, Question, Several, split_at_several};
use machine::program::{Arithmetic, Spoken, Traced};
use model::{ClauseId, Decision, MoveId, RefusalKind};
use std::rc::Rc;

/// A choice of several things, as it stands in the text.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub several: &'a Several,
    /// The rest of its guard.
    pub rest: &'a [GuardItem],
    pub of_move: Option<MoveId>,
    pub is_optional: bool,
    pub is_random: bool,
}

/// A choice that is under way.
pub(super) struct Choosing<'a> {
    pub request: Request<'a>,
    pub supply: Supply,
    pub picks: Vec<Var>,
    pub count: Term,
    /// They are about `trial`, which a search fills.
    pub conditions: Vec<Condition>,
    pub trial: Vec<Var>,
}

impl<'a> Request<'a> {
    /// `None` for a `choose` of single things.
    pub fn of(&Question { ref guard, is_optional, is_random, .. }: &'a Question) -> Option<Self> {
        let (_, several, rest) = split_at_several(guard);
        Some(Self { several: several?, rest, of_move: None, is_optional, is_random })
    }
}

impl Writer<'_> {
    /// Only pieces need keeping, so that they are followed. Counts stay packed, and so a paused state stays small.
    pub fn bind_picks(&mut self, request: Request, chosen: Value) {
        let chosen = if let Value::Pieces(_) = chosen { self.keep(chosen) } else { chosen };
        self.values.locals.push((request.several.local, chosen));
    }

    /// Gives all that is chosen. It jumps to `end` if there is no way to choose, or the player declines to.
    pub fn pick_several(&mut self, request: Request, end: Label) -> Lowering<Value> {
        let Request { several, rest, of_move, .. } = request;
        let mut supply = self.values.supply(several, of_move)?;
        (supply.least, supply.most) = (self.keep_term(supply.least), supply.most.map(|most| self.keep_term(most)));
        let (picks, trial) = (self.new_empty_picks(&supply), self.values.new_picks(&supply));
        let counter = self.values.terms.new_number(VarKind::Changing, Interval { low: 0, high: i32::MAX.into() });
        self.assign(counter, Term::ZERO);
        let is_enough = self.values.is_enough(&supply);
        self.jump_unless(is_enough, end);
        let conditions = self.values.conditions_on((several, rest), of_move, &supply, &trial)?;
        let choosing = Choosing { request, supply, picks, count: self.values.terms.var(counter), conditions, trial };
        self.skip_if_hopeless(&choosing, end)?;
        self.looping(|this, exit| {
            let has_room = this.has_room(&choosing, choosing.count);
            this.jump_unless(has_room, exit);
            this.emit(Statement::Tick);
            if let Some(pick) = this.ask_for_pick(&choosing, exit, end)? {
                this.add_pick(&choosing, pick);
                let one_more = this.values.terms.plus(choosing.count, Term::ONE);
                this.assign(counter, one_more);
            }
            Ok(())
        })?;
        Ok(self.values.selection(&choosing.supply, &choosing.picks))
    }

    pub(super) fn new_empty_picks(&mut self, supply: &Supply) -> Vec<Var> {
        let picks = self.values.new_picks(supply);
        for &var in &picks {
            self.assign(var, if self.values.terms.var_is_set(var) { Term::NO_CELLS } else { Term::ZERO });
        }
        picks
    }

    pub(super) fn has_room(&mut self, choosing: &Choosing, count: Term) -> Term {
        choosing.supply.most.map_or(Term::TRUE, |most| self.values.terms.less(count, most))
    }

    /// A move that is being tried ahead pauses here, with the clause that is to blame.
    fn skip_if_hopeless(&mut self, choosing: &Choosing, end: Label) -> Lowering<()> {
        for (condition, found) in choosing.conditions.iter().zip(self.search(choosing, true)?) {
            let is_met = self.values.terms.var(found.is_met);
            let is_hopeless = self.values.terms.equals(is_met, 0);
            self.when_then(is_hopeless, end, |this| {
                if let Some(dead_end) = this.ground.schema.dead_end.filter(|_| choosing.request.of_move.is_some()) {
                    let (blame, onward) =
                        (this.values.terms.number(i64::from(condition.clause.0) + 1), this.code.label());
                    this.assign(Var(dead_end.var), blame);
                    this.ask(this.new_site(Some(this.me()), false));
                    this.code
                        .statements
                        .extend([Statement::Decide { by_player: true, nothing: onward }, Statement::Label(onward)]);
                    this.reset(dead_end);
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// The code that says whether a move that was tried ahead has got past a clause, or with `is_last` past them all.
    pub fn answer_dead_end(&mut self, clause: ClauseId, is_last: bool, label: Label) {
        let Some(dead_end) = self.ground.schema.dead_end else { return };
        let (blame, terms) = (self.values.calculator().global(dead_end), &mut self.values.terms);
        let is_stopped =
            if is_last { terms.less(Term::ZERO, blame) } else { terms.equals(blame, i64::from(clause.0) + 1) };
        let passes = terms.not(is_stopped);
        self.code.statements.extend([Statement::Entry(label), Statement::Answer(passes)]);
    }

    /// Goes on with the variable that holds the pick, if there can be one. `stop` leads to `exit`, or to `end` if it declines.
    fn ask_for_pick(&mut self, choosing: &Choosing, exit: Label, end: Label) -> Lowering<Option<Var>> {
        let Choosing { request: Request { several, is_optional, is_random, .. }, supply, picks, count, .. } = choosing;
        let may_stop = *is_optional || several.least.is_none() || several.least != several.most;
        self.ask(self.new_site((!is_random).then_some(self.me()), may_stop));
        if !is_random {
            self.skip_if_out(end);
            self.tell_picks(choosing);
        }
        let found = self.search(choosing, false)?;
        let onward: Vec<_> =
            choosing.conditions.iter().zip(found.iter().map(|found| found.helpful.as_slice())).collect();
        let candidates = self.values.next_picks(several, supply, picks, &onward);
        let destination = self.receiver(several.id, &candidates)?.destination;
        let mut prospects: Vec<Prospect> =
            candidates.into_iter().flat_map(|it| self.prospects(it, &destination)).collect();
        let is_untouched = if *is_optional { self.values.terms.equals(*count, 0) } else { Term::FALSE };
        let stopped = self.code.label();
        if may_stop {
            let mut needs =
                vec![(self.values.calculator().at_most(supply.least, *count), several.clause, RefusalKind::Choice)];
            for (condition, found) in choosing.conditions.iter().zip(&found) {
                let is_whole = self.values.terms.var(found.is_whole);
                needs.push((self.values.terms.less(Term::ZERO, is_whole), condition.clause, condition.kind));
            }
            let mut stop = Candidate { steps: Vec::new(), args: Vec::new(), weight: Term::ONE, attempts: Vec::new() };
            for (holds, clause, kind) in needs {
                let holds = self.values.terms.either(is_untouched, holds);
                self.values.require(&mut stop, holds, clause, kind);
            }
            let onward = Destination { action: Decision::STOP.action, body: stopped, vars: Vec::new(), source: None };
            prospects.extend(self.prospects(stop, &Rc::new(onward)));
        }
        self.offer_all(prospects.iter().collect(), *is_random);
        self.emit(Statement::Decide { by_player: !is_random, nothing: end });
        if may_stop {
            self.emit(Statement::Entry(stopped));
            self.jump_unless(is_untouched, exit);
            self.note_stop();
            self.emit(Statement::Goto(end));
        }
        self.emit(Statement::Entry(destination.body));
        Ok(destination.vars.first().copied())
    }

    fn add_pick(&mut self, Choosing { supply, picks, .. }: &Choosing, pick: Var) {
        let pick = self.values.terms.var(pick);
        for (part, &var) in picks.iter().enumerate() {
            let old = self.values.terms.var(var);
            let new = match &supply.stock {
                Stock::Places { .. } => self.values.terms.union(old, pick),
                _ if let Some((_, chunk)) = supply.bits => {
                    let terms = &mut self.values.terms;
                    let bit = terms.bit_in_chunk(pick, terms.first_of_chunk(chunk));
                    let bit = terms.arithmetic(Arithmetic::Shift, Term::ONE, bit);
                    terms.or_bits(old, bit)
                }
                Stock::Things(things, _) => {
                    let unit = things.iter().filter(|thing| thing.part == part).fold(Term::ZERO, |others, thing| {
                        let (key, unit) = (self.values.key_of(thing), self.values.terms.number(thing.unit()));
                        let is_it = self.values.terms.equal(pick, key);
                        self.values.terms.select(is_it, unit, others)
                    });
                    self.values.terms.plus(old, unit)
                }
            };
            self.assign(var, new);
        }
    }

    /// For the prompt.
    fn tell_picks(&mut self, Choosing { supply, picks, .. }: &Choosing) {
        if !self.values.is_plain {
            return;
        }
        let terms = &mut self.values.terms;
        let least = terms.arithmetic(Arithmetic::Max, supply.least, Term::ZERO);
        let most = supply.most.map_or(supply.size, |most| terms.arithmetic(Arithmetic::Min, most, supply.size));
        self.speak(Spoken::LeastPicks, least);
        self.speak(Spoken::MostPicks, most);
        match &supply.stock {
            Stock::Places { .. } => {
                let cells = self.values.terms.var(picks[0]);
                self.trace(Traced::Spoken(Spoken::PickedCells), cells, Term::ZERO);
            }
            Stock::Things(things, _) => {
                for thing in things {
                    let copies = self.values.picked(thing, picks);
                    self.speak(Spoken::Picked(thing.name), copies);
                }
            }
        }
    }
}
