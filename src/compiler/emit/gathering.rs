//! Writes out each gathering of choices as loops, tests and offers, shared between candidates where they agree.

use crate::ir::{
    Chosen, Code, DEAR, Destination, Gathering, GuardStep, Label, Lowered, MAX_STATEMENTS, Node, Prospect, Statement,
    Term, Terms, Var, VarKind, too_large,
};
use crate::lift::{conjuncts, rotation_of};
use machine::program::{Offer, Source};
use model::source::{Diagnostic, Span};
use rustc_hash::FxHashMap;

const FEWEST_SHARERS: usize = 3;

struct OfferWriter<'a> {
    terms: &'a mut Terms,
    code: &'a mut Code,
    is_weighed: bool,
    /// It then offers a pile whole, and has a profile put the cost of finding a move's choices on the move.
    optimises: bool,
}

pub fn write_out(lowered: &mut Lowered) -> Result<(), Diagnostic> {
    let Lowered { terms, code, is_plain, .. } = lowered;
    for statement in std::mem::take(&mut code.statements) {
        let Statement::Gather(gathering) = statement else {
            code.statements.push(statement);
            continue;
        };
        let Gathering { kept, prospects, is_weighed, source } = *gathering;
        code.statements.extend(kept.into_iter().map(|(var, term)| Statement::Assign(var, term)));
        OfferWriter { terms, code, is_weighed, optimises: !*is_plain }.offer_all(prospects.iter().collect(), 0);
        code.statements.extend((!*is_plain).then_some(Statement::Source(source)));
        if code.statements.len() > MAX_STATEMENTS {
            return Err(too_large(source));
        }
    }
    Ok(())
}

impl OfferWriter<'_> {
    /// The prospects agree on their first `depth` steps.
    fn offer_all(&mut self, prospects: Vec<&Prospect>, depth: usize) {
        let (mut groups, mut places) = (Vec::<Vec<&Prospect>>::new(), FxHashMap::default());
        for prospect in prospects {
            let Some(step) = prospect.candidate.steps.get(depth) else {
                self.offer(prospect);
                continue;
            };
            if let GuardStep::Each { var, chunks } = step
                && self.can_offer_whole(prospect, depth, *var)
            {
                for (chunk, &bits) in chunks.iter().enumerate().filter(|(_, bits)| **bits != Term::ZERO) {
                    self.offer_these(prospect, Some((*var, self.terms.first_of_chunk(chunk))), Some(bits));
                }
                continue;
            }
            // A refusal names its move, so two moves cannot share one.
            let refused = matches!(step, GuardStep::Explained { .. }).then_some(prospect.destination.action);
            let place = *places.entry((step, refused)).or_insert(groups.len());
            groups.resize(groups.len().max(place + 1), Vec::new());
            groups[place].push(prospect);
        }
        if self.optimises {
            self.share_offered(&groups, depth);
        }
        for group in groups {
            if self.code.statements.len() > MAX_STATEMENTS {
                return;
            }
            let first = group[0];
            self.step(&first.candidate.steps[depth], &first.destination, |this| {
                model::with_room_to_recurse(|| this.offer_all(group, depth + 1));
            });
        }
    }

    /// A set that several groups offer, each behind tests of its own, is worked out before them all.
    fn share_offered(&mut self, groups: &[Vec<&Prospect>], depth: usize) {
        let mut uses = FxHashMap::<Term, usize>::default();
        for prospect in groups.iter().map(|group| group[0]) {
            let only_tests = prospect.candidate.steps[depth..].iter().all(|step| matches!(step, GuardStep::Need(_)));
            let is_cheap =
                |cells| self.terms.cost(cells) > 1 && self.terms.cost(cells) <= DEAR && !self.terms.can_fail(cells);
            let Some((_, cells)) = prospect.offered.filter(|&(_, cells)| only_tests && is_cheap(cells)) else {
                continue;
            };
            let count = uses.entry(cells).or_default();
            *count += 1;
            if *count == FEWEST_SHARERS {
                let var = self.terms.new_var(self.terms.is_set(cells), VarKind::Fixed);
                self.emit(Statement::Assign(var, cells));
            }
        }
    }

    fn step(&mut self, step: &GuardStep, destination: &Destination, inside: impl FnOnce(&mut Self)) {
        self.name_move(destination.source);
        match *step {
            GuardStep::Need(condition) => self.when(condition, inside),
            GuardStep::Count { var, low, high } => {
                let (high, number) = (self.fixed(high), self.terms.var(var));
                let (is_past, next) = (self.terms.less(high, number), self.terms.plus(number, Term::ONE));
                self.emit(Statement::Assign(var, low));
                self.looping(|this, exit| {
                    this.code.statements.extend([Statement::Branch(is_past, exit), Statement::Tick]);
                    inside(this);
                    this.emit(Statement::Assign(var, next));
                });
            }
            GuardStep::Pick { var, from } => {
                let rest = self.terms.new_var(true, VarKind::Changing);
                self.emit(Statement::Assign(rest, from));
                self.looping(|this, exit| {
                    this.emit(Statement::Next { cell: var, rest, exit });
                    inside(this);
                });
            }
            GuardStep::Each { var, ref chunks } => {
                let mut rests = Vec::new();
                for (chunk, &bits) in chunks.iter().enumerate().filter(|(_, bits)| **bits != Term::ZERO) {
                    rests.push((self.terms.new_var(false, VarKind::Changing), self.terms.first_of_chunk(chunk)));
                    self.emit(Statement::Assign(rests[rests.len() - 1].0, bits));
                }
                self.looping(|this, exit| {
                    this.code.next_word(var, &rests, exit);
                    inside(this);
                });
            }
            GuardStep::Explained { condition, clause, source, kind, ref chosen } => {
                let done = self.code.label();
                self.emit(Statement::Source(source));
                self.when(condition, |this| {
                    inside(this);
                    this.emit(Statement::Goto(done));
                });
                let refused = self.describe(destination, chosen, &[], None);
                let offer =
                    self.code.add_offer(Offer { refusal: Some((clause, kind)), deliveries: Vec::new(), ..refused });
                self.code.statements.extend([Statement::Refuse { offer }, Statement::Label(done)]);
            }
        }
    }

    fn can_offer_whole(&self, prospect: &Prospect, depth: usize, var: Var) -> bool {
        let candidate = &prospect.candidate;
        let varies = |arg: &Chosen| matches!(*arg, Chosen::Number(term) | Chosen::Cell(term) | Chosen::Piece(term) if self.terms.depends(term, var));
        self.optimises
            && depth + 1 == candidate.steps.len()
            && prospect.offered.is_none()
            && !candidate.args.iter().any(varies)
            && !(self.is_weighed && self.terms.depends(candidate.weight, var))
    }

    fn offer(&mut self, prospect: &Prospect) {
        let (picked, cells) = prospect.offered.unzip();
        self.offer_these(prospect, picked.map(|var| (var, 0)), cells);
    }

    /// `picked` is the variable that the offered bits stand for and, if they are words, the first of those.
    fn offer_these(&mut self, prospect: &Prospect, picked: Option<(Var, u16)>, cells: Option<Term>) {
        self.name_move(prospect.destination.source);
        let offer = self.describe(&prospect.destination, &prospect.candidate.args, &prospect.candidate.steps, picked);
        let offer = self.code.add_offer(Offer { attempts: prospect.attempts, ..offer });
        self.emit(Statement::Offer { offer, cells });
        if self.is_weighed && prospect.candidate.weight != Term::ONE {
            self.emit(Statement::Weigh(prospect.candidate.weight));
        }
    }

    /// Says how to recover each chosen value, and keeps the loop variables that are needed for that.
    fn describe(
        &mut self,
        destination: &Destination,
        chosen: &[Chosen],
        steps: &[GuardStep],
        picked: Option<(Var, u16)>,
    ) -> Offer<Var, Label> {
        let (picked, first_word) = picked.unzip();
        let (terms, mut kept) = (&mut *self.terms, Vec::new());
        let mut keep = |term: Term| {
            kept.iter().position(|&other| other == term).unwrap_or_else(|| {
                kept.push(term);
                kept.len() - 1
            }) as u8
        };
        let source = |&arg: &Chosen| match arg {
            Chosen::Word(word) => Source::Word(word),
            Chosen::AnyWord(word) => match *terms.node(word) {
                Node::Var(var) if Some(var) == picked => Source::PickedWord {
                    first: first_word.unwrap_or_default(),
                    among: words_offered(terms, word, steps),
                },
                _ => Source::KeptWord { index: keep(word), among: words_offered(terms, word, steps) },
            },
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
        let deliveries = args.iter().copied().zip(destination.vars.iter().copied()).collect();
        self.code.statements.extend(kept.iter().map(|&term| Statement::Keep(term)));
        Offer { args, deliveries, kept: kept.len() as u8, ..destination.bare_offer() }
    }

    fn name_move(&mut self, source: Option<Span>) {
        self.code.statements.extend(source.filter(|_| self.optimises).map(Statement::Source));
    }

    fn fixed(&mut self, number: Term) -> Term {
        if matches!(self.terms.node(number), Node::Number(_) | Node::Var(_)) {
            return number;
        }
        let var = self.terms.new_number(VarKind::Fixed, self.terms.interval(number));
        self.emit(Statement::Assign(var, number));
        self.terms.var(var)
    }

    fn when(&mut self, condition: Term, inside: impl FnOnce(&mut Self)) {
        if condition == Term::FALSE {
            return;
        }
        let (skip, fails) = (self.code.label(), self.terms.not(condition));
        self.code.statements.extend((condition != Term::TRUE).then_some(Statement::Branch(fails, skip)));
        inside(self);
        self.emit(Statement::Label(skip));
    }

    fn looping(&mut self, inside: impl FnOnce(&mut Self, Label)) {
        let (top, exit) = (self.code.label(), self.code.label());
        self.emit(Statement::Loop { top, exit });
        inside(self, exit);
        self.code.statements.extend([Statement::Goto(top), Statement::Label(exit)]);
    }

    fn emit(&mut self, statement: Statement) {
        self.code.statements.push(statement);
    }
}

/// The table of the words that a variable can be, less those that the steps rule out whatever the position.
fn words_offered(terms: &mut Terms, word: Term, steps: &[GuardStep]) -> u16 {
    let var = terms.reads(word)[0];
    let mut words = terms.word_lists[&var].to_vec();
    for step in steps {
        let GuardStep::Explained { condition, .. } = *step else { continue };
        for part in conjuncts(terms, condition) {
            if let Some(answers) = terms.for_words(part, var, &words) {
                words = answers.into_iter().filter(|&(_, holds)| holds != 0).map(|(word, _)| word).collect();
            }
        }
    }
    terms.table(words.into_iter().map(i64::from).collect())
}
