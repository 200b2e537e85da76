//! Rewrites questions about stacks, so that they need no loop and touch few of a set's words.
//!
//! A stack has no gaps. So it is at least `n` high just if its `n`th place is occupied, which is one shift from its
//! cell; and the pieces above a piece are as many as the places above it.

use crate::ir::{Code, Fold, GuardStep, Node, Prospect, StackTables, Statement, Term, Terms, Var, tops};
use crate::lift::{conjuncts, factors};
use machine::program::{Arithmetic, Domain, Schema, StackChange};
use model::Cell;
use model::board::{Bits, Place};
use rustc_hash::FxHashMap;

/// A number with no more values than this, such as how many pieces are lifted, is taken case by case.
const MOST_CASES: i64 = 8;
/// No more numbers are taken case by case in a decision that has so many candidates.
const MOST_CANDIDATES: usize = 128;
const LOOK_DEPTH: u8 = 6;

/// How something of a loop's own cell is compared with another number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Relation {
    operation: Arithmetic,
    is_negated: bool,
    is_on_the_left: bool,
}

impl Relation {
    fn holds(self, own: i64, other: i64) -> bool {
        let (a, b) = if self.is_on_the_left { (own, other) } else { (other, own) };
        (self.operation.apply(a, b) == Some(1)) != self.is_negated
    }
}

struct StackRewriter {
    tables: StackTables,
    tops: Bits,
    done: FxHashMap<Term, Term>,
    /// The tables that lead from a place to a part of its stack, by the relation and the numbers that it compares.
    parts: FxHashMap<(Relation, u16, u16), u16>,
}

pub fn rewrite(terms: &mut Terms, code: &mut Code, schema: &Schema) {
    let Some(tables) = terms.stack_tables else { return };
    let cells = schema.variables.iter().filter(|variable| matches!(variable.domain, Domain::Cell));
    terms.singles.extend(cells.map(|variable| Var(variable.at.var)));
    let (done, parts) = Default::default();
    let mut rewriter = StackRewriter { tables, tops: tops(&terms.board), done, parts };
    for statement in &mut code.statements {
        if let Statement::Gather(gathering) = statement {
            let mut room = MOST_CANDIDATES.saturating_sub(gathering.prospects.len());
            let prospects = std::mem::take(&mut gathering.prospects).into_iter();
            gathering.prospects = prospects.flat_map(|prospect| by_cases(terms, prospect, &mut room)).collect();
            gathering.prospects.iter_mut().for_each(|prospect| rewriter.prospect(terms, prospect));
        }
        statement.terms_mut().into_iter().flatten().for_each(|term| *term = rewriter.term(terms, *term));
        if let Statement::Restack { change: change @ StackChange::Carry, pieces, .. } = statement
            && let Some(place) = rewriter.place_of_stack(terms, *pieces)
        {
            (*change, *pieces) = (StackChange::CarryAll, place);
        }
    }
    let mut groups = std::mem::take(&mut terms.needed_together);
    groups.iter_mut().flatten().for_each(|term| *term = rewriter.term(terms, *term));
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
        terms.singles.extend(candidate.steps.iter().filter_map(pick));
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

    fn term(&mut self, terms: &mut Terms, term: Term) -> Term {
        if let Some(&new) = self.done.get(&term) {
            return new;
        }
        if let Node::Fold { var, .. } = *terms.node(term) {
            terms.singles.insert(var);
        }
        let rebuilt = terms.with_parts(term, |terms, part| self.term(terms, part));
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
            Node::Arithmetic(Arithmetic::Less, a, b) if let Some(least) = terms.as_number(b) => {
                let is_enough = self.is_at_least(terms, a, least)?;
                Some(terms.not(is_enough))
            }
            Node::Arithmetic(Arithmetic::Less, a, b) => self.is_at_least(terms, b, terms.as_number(a)?.checked_add(1)?),
            Node::Arithmetic(Arithmetic::Equal, a, b) => {
                let number = terms.as_number(b)?;
                let is_enough = self.is_at_least(terms, a, number)?;
                let is_more = self.is_at_least(terms, a, number.checked_add(1)?)?;
                let is_no_more = terms.not(is_more);
                Some(terms.both(is_enough, is_no_more))
            }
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

    /// `None` unless the number is the height of a stack, or the lesser of that and a constant.
    fn is_at_least(&self, terms: &mut Terms, number: Term, least: i64) -> Option<Term> {
        match *terms.node(number) {
            Node::Arithmetic(Arithmetic::Min, a, b) => {
                let (most, height) = terms.as_number(a).map(|it| (it, b)).or(terms.as_number(b).map(|it| (it, a)))?;
                self.is_at_least(terms, height, least)
                    .map(|is_enough| if most < least { Term::FALSE } else { is_enough })
            }
            Node::Count(pieces) => self.place_of_stack(terms, pieces).map(|place| self.reaches(terms, place, least)),
            _ => None,
        }
    }

    /// If some pieces are just those of one stack, a place in that.
    fn place_of_stack(&self, terms: &Terms, pieces: Term) -> Option<Term> {
        let (place, table) = terms.pieces_by_table(pieces)?;
        (table == self.tables.columns && terms.is_single(place)).then_some(place)
    }

    /// Whether the stack of any of some places is at least so high.
    fn reaches(&self, terms: &mut Terms, places: Term, height: i64) -> Term {
        if height <= 0 {
            return Term::TRUE;
        }
        let cells = if terms.is_on_top(places, &self.tops, LOOK_DEPTH) { places } else { terms.grounded(places) };
        let board = terms.board.clone();
        let at_depth = |place: Cell| match board.places[place.index()] {
            Place::Beneath { cell, depth } if i64::from(depth) == height - 1 => Some((cell, place)),
            _ => None,
        };
        let deepest = match height {
            1 => cells,
            _ => terms.related(cells, &board.cells().filter_map(at_depth).collect::<Vec<_>>()),
        };
        let occupied = terms.occupied();
        terms.meets(deepest, occupied)
    }

    /// Moves into a loop's set each of its conditions that is about where in a stack a piece lies.
    fn filter(&mut self, terms: &mut Terms, var: Var, mut over: Term, body: Term) -> Option<Term> {
        let (mut rest, mut is_simpler) = (Term::TRUE, false);
        for condition in conjuncts(terms, body) {
            let narrowed = comparison(terms, var, condition).and_then(|(relation, own, other)| {
                (self.beside_a_piece(terms, var, over, relation, [own, other]))
                    .or_else(|| self.by_pieces_above(terms, var, over, relation, [own, other]))
            });
            match narrowed {
                Some(narrowed) => (over, is_simpler) = (narrowed, true),
                None => rest = terms.both(rest, condition),
            }
        }
        is_simpler.then(|| terms.fold(Fold::Filter, var, over, rest))
    }

    /// As in `stack(piece) where it <= piece`.
    fn beside_a_piece(
        &mut self,
        terms: &mut Terms,
        var: Var,
        over: Term,
        relation: Relation,
        [own, other]: [Term; 2],
    ) -> Option<Term> {
        let cell = terms.var(var);
        let (&Node::Lookup(member, own), &Node::Lookup(piece, other)) = (terms.node(own), terms.node(other)) else {
            return None;
        };
        let (column, sets) = (terms.columns(piece), factors(terms, over));
        if member != cell || !terms.is_single(piece) || !sets.contains(&column) {
            return None;
        }
        let columns = usize::from(self.tables.columns);
        let table = *self.parts.entry((relation, own, other)).or_insert_with(|| {
            let (board, rows) = (terms.board.clone(), terms.set_tables[columns].clone());
            let [own, other] = [own, other].map(|table| terms.number_tables[usize::from(table)].clone());
            terms.set_table(|place| {
                let from = board.bit(place);
                Bits::of(board.width, rows[from].iter().filter(|&bit| relation.holds(own[bit], other[from])))
            })
        });
        let part = terms.map(piece, table);
        Some(sets.into_iter().filter(|&set| set != column).fold(part, |all, set| terms.intersection(all, set)))
    }

    /// As in `stack(cell) where count of (other in stack(it) where other < it) < lifted`.
    fn by_pieces_above(
        &mut self,
        terms: &mut Terms,
        var: Var,
        over: Term,
        relation: Relation,
        [own, limit]: [Term; 2],
    ) -> Option<Term> {
        let (cell, occupied, limits) = (terms.var(var), terms.occupied(), terms.interval(limit));
        let Node::Count(pieces) = *terms.node(own) else { return None };
        let (member, table) = terms.pieces_by_table(pieces)?;
        let is_short = limits.high.checked_sub(limits.low).is_some_and(|more| (0..MOST_CASES).contains(&more));
        let is_of_a_stack = member == cell && self.parts.values().any(|&part| part == table);
        if !is_short || !is_of_a_stack || terms.can_fail(limit) || terms.intersection(over, occupied) != over {
            return None;
        }
        let (board, rows) = (terms.board.clone(), &terms.set_tables[usize::from(table)]);
        let count_above = |place: Cell| {
            let above = |count, other: Cell| (other <= place).then_some(count + 1);
            board.cells_in(rows[board.bit(place)].words()).try_fold(0, above)
        };
        let counts: Vec<i64> = board.cells().map(count_above).collect::<Option<_>>()?;
        let passing = (limits.low..=limits.high).fold(None, |others, case| {
            let places = terms.cells(board.cells().filter(|place| relation.holds(counts[place.index()], case)));
            let is_it = terms.equals(limit, case);
            Some(others.map_or(places, |others| terms.select(is_it, places, others)))
        })?;
        Some(terms.intersection(over, passing))
    }
}

/// A term, where a variable is known to be on top of its stack.
fn on_its_cell(terms: &mut Terms, term: Term, var: Var) -> Term {
    let place = terms.var(var);
    let cell = terms.grounded(place);
    terms.replace(term, cell, place)
}

/// Takes apart a comparison of which just one side depends on a variable. That side comes first.
fn comparison(terms: &Terms, var: Var, condition: Term) -> Option<(Relation, Term, Term)> {
    let (is_negated, inner) =
        if let Node::Not(inner) = *terms.node(condition) { (true, inner) } else { (false, condition) };
    let Node::Arithmetic(operation @ (Arithmetic::Less | Arithmetic::Equal), a, b) = *terms.node(inner) else {
        return None;
    };
    let is_on_the_left = terms.depends(a, var);
    let (own, other) = if is_on_the_left { (a, b) } else { (b, a) };
    (!terms.depends(other, var)).then_some((Relation { operation, is_negated, is_on_the_left }, own, other))
}
