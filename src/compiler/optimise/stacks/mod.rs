//! Rewrites questions about stacks, so that they need no loop and touch few of a set's words.

mod heights;
mod parts;

use crate::ir::{Code, Fold, GuardStep, Node, Prospect, StackTables, Statement, Term, Terms, Var, tops};
use machine::program::{Domain, Schema, StackChange};
use model::board::Bits;
use parts::Relation;
use rustc_hash::{FxHashMap, FxHashSet};

/// A number with no more values than this, such as how many pieces are lifted, is taken case by case.
const MOST_CASES: i64 = 8;
/// No more numbers are taken case by case in a decision that has so many candidates.
const MOST_CANDIDATES: usize = 128;
/// Enough for the union of a cell's eight neighbours, with a few conditions on it.
const LOOK_DEPTH: u8 = 12;

struct StackRewriter {
    tables: StackTables,
    tops: Bits,
    done: FxHashMap<Term, Term>,
    /// Those that stand for each cell in turn.
    loop_vars: FxHashSet<Var>,
    /// For each binary digit, a variable for the cells whose heights have it, and how to work that out.
    height_digits: Vec<(Var, Term)>,
    /// The tables that lead from a place to a part of its stack, by the relation and the numbers that it compares.
    parts: FxHashMap<(Relation, u16, u16), u16>,
}

pub fn rewrite(terms: &mut Terms, code: &mut Code, schema: &Schema) {
    let Some(tables) = terms.stack_tables else { return };
    let cells = schema.variables.iter().filter(|variable| matches!(variable.domain, Domain::Cell));
    terms.singles.extend(cells.map(|variable| Var(variable.at.var)));
    let (done, loop_vars, height_digits, parts) = Default::default();
    let mut rewriter = StackRewriter { tables, tops: tops(&terms.board), done, loop_vars, height_digits, parts };
    for mut statement in std::mem::take(&mut code.statements) {
        if let Statement::Gather(gathering) = &mut statement {
            let mut room = MOST_CANDIDATES.saturating_sub(gathering.prospects.len());
            let prospects = std::mem::take(&mut gathering.prospects).into_iter();
            gathering.prospects = prospects.flat_map(|prospect| by_cases(terms, prospect, &mut room)).collect();
            gathering.prospects.iter_mut().for_each(|prospect| rewriter.prospect(terms, prospect));
            let reads_digits =
                |one: &mut Prospect| one.candidate.terms_mut().any(|term| rewriter.reads_digits(terms, *term));
            if gathering.prospects.iter_mut().any(reads_digits) {
                gathering.kept.extend(&rewriter.height_digits);
            }
        }
        statement.terms_mut().into_iter().flatten().for_each(|term| *term = rewriter.term(terms, *term));
        if statement.terms_mut().into_iter().flatten().any(|term| rewriter.reads_digits(terms, *term)) {
            code.statements.extend(rewriter.height_digits.iter().map(|&(var, cells)| Statement::Assign(var, cells)));
        }
        if let Statement::Restack { change: change @ StackChange::Carry, pieces, .. } = &mut statement
            && let Some(place) = rewriter.place_of_stack(terms, *pieces)
        {
            (*change, *pieces) = (StackChange::CarryAll, place);
        }
        code.statements.push(statement);
    }
    let mut groups = std::mem::take(&mut terms.needed_together);
    for group in groups.iter_mut().flat_map(|group| [&mut group.peers, &mut group.derived]) {
        group.iter_mut().for_each(|term| *term = rewriter.term(terms, *term));
        // The digits are up to date only for a statement that reads them itself.
        group.retain(|&term| !rewriter.reads_digits(terms, term));
    }
    terms.needed_together = groups;
}

/// One prospect for each number of a short range, so that the cells which go with it can be offered as a set.
fn by_cases(terms: &mut Terms, prospect: Prospect, room: &mut usize) -> Vec<Prospect> {
    let short_range = |(index, step): (usize, &GuardStep)| {
        let &GuardStep::Count { var, low, high } = step else { return None };
        let (first, last) = (terms.interval(low).low, terms.interval(high).high);
        let more = last.checked_sub(first).filter(|&more| (0..MOST_CASES).contains(&more) && more as usize <= *room)?;
        let is_safe = !terms.can_fail(low) && !terms.can_fail(high) && i32::try_from(first.max(last)).is_ok();
        (is_safe && i32::try_from(first).is_ok()).then_some((index, var, low, high, first, more))
    };
    let Some((index, var, low, high, first, more)) = prospect.candidate.steps.iter().enumerate().find_map(short_range)
    else {
        return vec![prospect];
    };
    *room -= more as usize;
    let case = |number| {
        let (mut case, var, number) = (prospect.clone(), terms.var(var), terms.number(number));
        let (is_below, is_above) = (terms.less(number, low), terms.less(high, number));
        let is_outside = terms.either(is_below, is_above);
        case.candidate.steps[index] = GuardStep::Need(terms.not(is_outside));
        case.candidate.terms_mut().for_each(|term| *term = terms.replace(*term, var, number));
        by_cases(terms, case, room)
    };
    (first..=first + more).flat_map(case).collect()
}

impl StackRewriter {
    fn prospect(&mut self, terms: &mut Terms, Prospect { candidate, .. }: &mut Prospect) {
        let pick = |step: &GuardStep| if let GuardStep::Pick { var, .. } = *step { Some(var) } else { None };
        candidate.steps.iter().filter_map(pick).for_each(|var| self.enter_loop(terms, var));
        candidate.terms_mut().for_each(|term| *term = self.term(terms, *term));
        for index in 0..candidate.steps.len() {
            if let GuardStep::Pick { var, from } = candidate.steps[index]
                && terms.is_on_top(from, &self.tops, LOOK_DEPTH)
            {
                let later = candidate.steps[index + 1..].iter_mut().flat_map(GuardStep::terms_mut);
                later.for_each(|term| *term = on_its_cell(terms, *term, var));
            }
        }
    }

    fn enter_loop(&mut self, terms: &mut Terms, var: Var) {
        terms.singles.insert(var);
        self.loop_vars.insert(var);
    }

    fn term(&mut self, terms: &mut Terms, term: Term) -> Term {
        if let Some(&new) = self.done.get(&term) {
            return new;
        }
        if let Node::Fold { var, .. } = *terms.node(term) {
            self.enter_loop(terms, var);
        }
        let outer = self.height_against_constant(terms, term).unwrap_or(term);
        let rebuilt = terms.with_parts(outer, |terms, part| self.term(terms, part));
        let new = self.simpler(terms, rebuilt).unwrap_or(rebuilt);
        self.done.insert(term, new);
        new
    }

    fn simpler(&mut self, terms: &mut Terms, term: Term) -> Option<Term> {
        match *terms.node(term) {
            Node::Map(places, table) if table == self.tables.cells => {
                terms.is_on_top(places, &self.tops, LOOK_DEPTH).then_some(places)
            }
            Node::Map(cells, table) if table == self.tables.columns => match *terms.node(cells) {
                Node::Map(places, table) if table == self.tables.cells => Some(terms.columns(places)),
                _ => None,
            },
            Node::Any(pieces) => {
                let (places, _) = terms.pieces_by_table(pieces).filter(|it| it.1 == self.tables.columns)?;
                Some(self.reaches(terms, places, 1))
            }
            Node::Count(pieces) => self.height_by_digits(terms, pieces),
            Node::Fold { fold, var, over, body }
                if fold != Fold::Closure && terms.is_on_top(over, &self.tops, LOOK_DEPTH) =>
            {
                let body = on_its_cell(terms, body, var);
                Some(terms.fold(fold, var, over, body))
            }
            Node::Fold { fold: Fold::Filter, var, over, body } => self.filter(terms, var, over, body),
            _ => None,
        }
    }
}

/// A term, where a variable is known to be on top of its stack.
fn on_its_cell(terms: &mut Terms, term: Term, var: Var) -> Term {
    let place = terms.var(var);
    let cell = terms.grounded(place);
    terms.replace(term, cell, place)
}
