//! Rewrites a guard so that its last picked cell stays a whole set.
//!
//! A cell that is one step from an earlier one needs no loop of its own. Once those are gone, each condition is lifted
//! into the set of the last cell that it mentions.

use crate::ir::{Candidate, Chosen, DEAR, Fold, GuardStep, Node, Term, Terms, Var};
use crate::lift::{as_footprint, conjuncts, factors, intersect_all, lift, rotation_of, tabulate};

/// A union of more shifts than this is offered as one set for each piece, and not as one set for each shift.
const MOST_SHIFTS: usize = 8;
/// The most candidates that one is split into.
const MOST_SPLITS: usize = 64;

pub struct Vectorised {
    /// The steps that remain, before the offer.
    pub candidate: Candidate,
    /// The cell that is left to pick, and its set.
    pub offered: Option<(Var, Term)>,
    /// Whether some condition could not be lifted.
    pub one_by_one: bool,
}

/// `rare_planes` are those that are often empty, and so worth one test before any other work.
pub fn vectorise(terms: &mut Terms, mut candidate: Candidate, rare_planes: &[Var]) -> Vec<Vectorised> {
    // Once a pick is gone, its sets are shifted and no longer seen for what they are.
    for step in candidate.steps.clone().iter().skip(1) {
        let &GuardStep::Pick { from, .. } = step else { continue };
        let sets = factors(terms, from);
        candidate.steps.splice(..0, rare_gate(terms, &sets, rare_planes).map(GuardStep::Need));
    }
    let mut splitter = Splitter { terms, done: Vec::new(), splits_left: MOST_SPLITS };
    splitter.eliminate(candidate, 0, true);
    let done = splitter.done;
    done.into_iter().filter_map(|candidate| arrange(terms, candidate, rare_planes)).collect()
}

struct Splitter<'a> {
    terms: &'a mut Terms,
    done: Vec<Candidate>,
    splits_left: usize,
}

impl Splitter<'_> {
    /// Removes each pick, from `index` on, whose cell follows from an earlier one.
    fn eliminate(&mut self, mut candidate: Candidate, index: usize, may_peel: bool) {
        let Some(step) = candidate.steps.get(index) else { return self.done.push(candidate) };
        let &GuardStep::Pick { var, from } = step else { return self.eliminate(candidate, index + 1, may_peel) };
        let picked = picked_vars(&candidate.steps[..index]);
        let is_picked = |var| picked.contains(&var);
        let parts = factors(self.terms, from);
        if let Some(&cell) = parts.iter().find(|&&part| rotation_of(self.terms, part, &is_picked).is_some()) {
            candidate.steps[index] = GuardStep::Need(self.terms.any(from));
            let var = self.terms.var(var);
            replace(self.terms, &mut candidate, index + 1, var, cell);
            return self.eliminate(candidate, index + 1, may_peel);
        }
        for part in parts {
            if self.splits_left < MOST_SHIFTS {
                break;
            }
            if let Some(shifts) = self.distinct_shifts(part, &is_picked) {
                self.splits_left -= shifts.len();
                for (condition, shift) in shifts {
                    let mut branch = candidate.clone();
                    branch.steps[index] = GuardStep::Pick { var, from: self.terms.replace(from, part, shift) };
                    branch.steps.insert(index, GuardStep::Need(condition));
                    self.eliminate(branch, index + 1, may_peel);
                }
                return;
            }
            // The exception is split off and left whole, so that many exceptions do not multiply.
            if let (&Node::If(condition, ..), true) = (self.terms.node(part), may_peel) {
                self.splits_left -= 1;
                for (truth, need) in [(Term::TRUE, condition), (Term::FALSE, self.terms.not(condition))] {
                    let mut branch = candidate.clone();
                    replace(self.terms, &mut branch, index, condition, truth);
                    branch.steps.insert(index, GuardStep::Need(need));
                    self.eliminate(branch, index + 1, truth == Term::FALSE);
                }
                return;
            }
        }
        self.eliminate(candidate, index + 1, may_peel);
    }

    /// A union of different rotations of one picked cell, each with its condition.
    fn distinct_shifts(&self, set: Term, is_picked: &impl Fn(Var) -> bool) -> Option<Vec<(Term, Term)>> {
        let (mut shifts, mut seen, mut waiting) = (Vec::new(), Vec::<(Var, u16)>::new(), vec![set]);
        while let Some(next) = waiting.pop() {
            let (condition, shift) = match *self.terms.node(next) {
                Node::Union(a, b) => {
                    waiting.extend([b, a]);
                    continue;
                }
                Node::If(condition, shift, Term::NO_CELLS) => (condition, shift),
                _ => (Term::TRUE, next),
            };
            let (var, amount) = rotation_of(self.terms, shift, is_picked)?;
            if seen.len() == MOST_SHIFTS || seen.iter().any(|&other| other.0 != var || other.1 == amount) {
                return None;
            }
            seen.push((var, amount));
            shifts.push((condition, shift));
        }
        Some(shifts)
    }
}

fn picked_vars(steps: &[GuardStep]) -> Vec<Var> {
    steps.iter().filter_map(|step| if let GuardStep::Pick { var, .. } = step { Some(*var) } else { None }).collect()
}

fn replace(terms: &mut Terms, candidate: &mut Candidate, first_step: usize, old: Term, new: Term) {
    let mut swap = |term: &mut Term| *term = terms.replace(*term, old, new);
    candidate.steps[first_step..].iter_mut().flat_map(GuardStep::terms_mut).for_each(&mut swap);
    for arg in &mut candidate.args {
        if let Chosen::Cell(term) | Chosen::Piece(term) = arg {
            swap(term);
        }
    }
}

/// Moves each condition up to the last loop that it depends on, and into that loop's set if it can be lifted.
fn arrange(terms: &mut Terms, candidate: Candidate, rare_planes: &[Var]) -> Option<Vectorised> {
    let mut loops: Vec<(Var, GuardStep)> = Vec::new();
    // Level 0 is before any loop; level n is inside the nth.
    let mut needs: Vec<Vec<Term>> = vec![Vec::new()];
    for step in &candidate.steps {
        match *step {
            GuardStep::Pick { var, .. } | GuardStep::Count { var, .. } | GuardStep::Each { var, .. } => {
                loops.push((var, step.clone()));
                needs.push(Vec::new());
            }
            GuardStep::Need(condition) | GuardStep::Explained { condition, .. } => {
                for part in conjuncts(terms, condition) {
                    let level = loops.iter().rposition(|entry| terms.depends(part, entry.0)).map_or(0, |at| at + 1);
                    needs[if terms.can_fail(part) { loops.len() } else { level }].push(part);
                }
            }
        }
    }
    if needs.iter().flatten().any(|&need| need == Term::FALSE) {
        return None;
    }
    let (mut gates, mut steps, mut offered, mut one_by_one) = (std::mem::take(&mut needs[0]), Vec::new(), None, false);
    let (innermost, mut cells) = (loops.len(), Vec::new());
    for (level, (var, step)) in (1..).zip(loops) {
        let GuardStep::Pick { from, .. } = step else {
            steps.push(step);
            steps.extend(needs[level].iter().copied().map(GuardStep::Need));
            continue;
        };
        let from = tabulate(terms, from, &cells);
        cells.push(var);
        let (mut sets, mut rest) = (factors(terms, from), Vec::new());
        for &need in &needs[level] {
            match lift(terms, var, need) {
                Some(set) => sets.push(set),
                None => {
                    sets.extend(first_sieve(terms, var, need));
                    rest.push(need);
                }
            }
        }
        gates.extend(rare_gate(terms, &sets, rare_planes));
        gates.extend(home_gate(terms, &sets));
        let mut cheap_test = cheap_test(terms, &sets);
        let mut set = intersect_all(terms, sets);
        if let Some(footprint) = as_footprint(terms, set) {
            (set, cheap_test) = (footprint, None);
        }
        if set == Term::NO_CELLS {
            return None;
        }
        one_by_one |= !rest.is_empty();
        if level < innermost {
            steps.push(GuardStep::Pick { var, from: set });
            steps.extend(rest.into_iter().map(GuardStep::Need));
            continue;
        }
        if !rest.is_empty() {
            let (cell, passes) = (terms.var(var), rest.into_iter().fold(Term::TRUE, |all, need| terms.both(all, need)));
            let kept = terms.select(passes, cell, Term::NO_CELLS);
            set = terms.fold(Fold::Union, var, set, kept);
        }
        steps.extend(cheap_test.map(GuardStep::Need));
        offered = Some((var, set));
    }
    let steps = gates.into_iter().map(GuardStep::Need).chain(steps).collect();
    Some(Vectorised { candidate: Candidate { steps, ..candidate }, offered, one_by_one })
}

/// Where several sets must have a cell in common and that cannot be lifted, the cells for which the simple ones do.
fn first_sieve(terms: &mut Terms, var: Var, need: Term) -> Option<Term> {
    let Node::Any(set) = *terms.node(need) else { return None };
    let mut simple = factors(terms, set);
    let is_step = |terms: &Terms, set| rotation_of(terms, set, &|other| other == var).is_some();
    simple.retain(|&set| is_step(terms, set) || !(terms.depends(set, var) || terms.is_costly(set)));
    (!terms.can_fail(set) && simple.iter().any(|&set| is_step(terms, set))).then_some(())?;
    let common = intersect_all(terms, simple);
    let is_any = terms.any(common);
    lift(terms, var, is_any)
}

/// Whether the cheap ones among some sets have a cell in common, where that can save working out a dear one.
fn cheap_test(terms: &mut Terms, sets: &[Term]) -> Option<Term> {
    let all: Vec<Term> = sets.iter().flat_map(|&set| factors(terms, set)).collect();
    let (dear, cheap): (Vec<Term>, Vec<Term>) = all.iter().partition(|&&set| terms.cost(set) > DEAR);
    let narrows =
        |&set: &Term| !terms.is_constant(set) && !matches!(terms.node(set), Node::Difference(Term::ALL_CELLS, _));
    if dear.is_empty()
        || cheap.iter().filter(|set| narrows(set)).count() < 2
        || all.iter().any(|&set| terms.can_fail(set))
    {
        return None;
    }
    let common = intersect_all(terms, cheap);
    Some(terms.any(common))
}

/// A test of whether the piece is there, for a dear move that only one cell can make.
fn home_gate(terms: &mut Terms, sets: &[Term]) -> Option<Term> {
    let home = sets.iter().copied().find(|&set| terms.is_constant(set) && terms.is_single(set))?;
    let is_plane = |&set: &Term| matches!(terms.node(set), Node::Var(var) if var.0 < terms.piece_planes);
    let planes: Vec<Term> = sets.iter().copied().filter(is_plane).collect();
    if planes.is_empty() || sets.iter().all(|&set| terms.cost(set) <= DEAR) {
        return None;
    }
    let pieces = intersect_all(terms, planes);
    Some(terms.meets(pieces, home))
}

/// One test, the same for every direction, that fails when nothing has the tag or mark that these sets ask for.
fn rare_gate(terms: &mut Terms, sets: &[Term], rare_planes: &[Var]) -> Option<Term> {
    let is_rare = |set: Term| {
        matches!(terms.node(set), Node::Var(_) | Node::Union(..))
            && terms.reads(set).iter().all(|var| rare_planes.contains(var))
    };
    let rare = sets.iter().copied().find(|&set| is_rare(set))?;
    let is_owner = |set: &Term| matches!(terms.node(*set), Node::Var(var) if (1..=terms.players).contains(&var.0));
    let owner = sets.iter().copied().find(is_owner).unwrap_or(Term::ALL_CELLS);
    Some(terms.meets(rare, owner))
}
