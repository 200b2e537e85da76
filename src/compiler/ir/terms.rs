//! Pure expressions over sets and numbers. Equal terms are one term, so sharing comes free.

use super::Interval;
use machine::program::{Arithmetic, ListQuestion, Ray, Side};
use model::board::{Bits, Board};
use model::source::Span;
use model::{ClauseId, MoveId};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

/// A part of the state, or a temporary. Variable 0 is the set of occupied cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VarKind {
    /// Part of the state, at this register.
    Global(usize),
    /// Assigned once, so a name may stand for it.
    Fixed,
    Changing,
    /// Takes a term into a routine or out of it. No call saves it.
    Handover,
    Constant(Term),
}

/// A cell is a set of at most one, and a truth is 0 or 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Number(i64),
    Cells(Bits),
    Var(Var),
    Intersection(Term, Term),
    Union(Term, Term),
    Difference(Term, Term),
    /// The cells that are in just one of the two.
    ExclusiveUnion(Term, Term),
    /// A rotation, then a constant mask.
    Shift(Term, u16, Term),
    Ray {
        kind: Ray,
        from: Term,
        through: Term,
        ways: u8,
    },
    Flood {
        from: Term,
        through: Term,
        ways: u8,
    },
    /// A flood from cell to cell as a table leads.
    Spread {
        from: Term,
        through: Term,
        table: u16,
    },
    /// The union of a table's sets for each cell.
    Map(Term, u16),
    /// The cell with the lowest number in a table.
    First(Term, u16),
    /// A set of pieces after the piece on the second cell has moved to the third.
    Follow(Term, Term, Term),
    Any(Term),
    Count(Term),
    /// A table's number for a cell; 0 for no cell.
    Lookup(Term, u16),
    /// A table's number at a place; 0 past its ends.
    Entry(Term, u16),
    Distance(Term, Term),
    Lines(Term, u16),
    /// A correction to the position's digest, after some cells are flipped in the set at a register.
    Correct {
        cells: Term,
        earlier: Term,
        register: u32,
    },
    Repeats {
        history: u16,
        player: u16,
        correction: Term,
    },
    /// Whether a move would be on offer if a player's turn began now; with none, whether the game would go on.
    IsLegal {
        player: u16,
        action: Option<MoveId>,
    },
    /// In how many of the callers a handler is running.
    TimesRunning(ClauseId),
    Not(Term),
    Both(Term, Term),
    Either(Term, Term),
    Arithmetic(Arithmetic, Term, Term),
    If(Term, Term, Term),
    Fold {
        fold: Fold,
        var: Var,
        over: Term,
        body: Term,
    },
    /// As `Fold`, over the words whose bits are in a number. Its lowest bit is the word `first`.
    Each {
        fold: Fold,
        var: Var,
        first: u16,
        over: Term,
        body: Term,
    },
    /// A question about the list that lies `offset` registers after `list`.
    Listed {
        question: (ListQuestion, Side, u8),
        list: Term,
        offset: Term,
        about: Term,
    },
    /// A condition that reports a clause as fired when it holds.
    Noted(Term, ClauseId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    /// The cells for which the body holds.
    Filter,
    Union,
    Sum,
    Least,
    /// The cells that it goes over, and all that the body leads to from any that it has.
    Closure,
}

struct Facts {
    node: Node,
    is_set: bool,
    /// Sorted.
    reads: Rc<[Var]>,
    depth: u32,
    cost: u32,
    can_fail: bool,
    has_loop: bool,
    interval: Interval,
}

const MAX_TERMS: usize = 1_000_000;
pub const MAX_DEPTH: usize = 2_000;
/// Work above this is skipped with a jump when its result is not needed.
const COSTLY: u32 = 8;
/// Work above this is worth a test that may save it, or a variable that keeps it.
pub const DEAR: u32 = 30;
/// So few terms that are needed together can all be compared with each other at little cost.
pub const SMALL_GROUP: usize = 4;

/// Terms that are worked out together, or they would crowd each other out of memory and be worked out again and again.
pub struct Companions {
    /// If one is needed, the others are likely to be.
    pub peers: Vec<Term>,
    /// Each is made from all the peers, and from those before it.
    pub derived: Vec<Term>,
}

impl Companions {
    pub fn terms_mut(&mut self) -> impl Iterator<Item = &mut Term> {
        self.peers.iter_mut().chain(&mut self.derived)
    }
}

#[derive(Clone, Copy)]
pub struct StackTables {
    /// From each place to its cell, and to every place on that cell.
    pub cells: u16,
    pub columns: u16,
}

/// Every term and variable of one compilation.
pub struct Terms {
    pub board: Arc<Board>,
    /// Whether each is a set, and what it is for.
    pub vars: Vec<(bool, VarKind)>,
    /// The numbers that a variable can hold, where that is known.
    pub intervals: FxHashMap<Var, Interval>,
    /// The variables that are known to hold one cell at most.
    pub singles: FxHashSet<Var>,
    /// For a variable that stands for each cell in turn, the text that goes through them.
    pub loop_sources: FxHashMap<Var, Span>,
    pub needed_together: Vec<Companions>,
    /// Terms that are worked out together when the first of them is needed, since each is then needed many times.
    pub companions: FxHashMap<Term, Rc<[Term]>>,
    /// Variables below this are the planes that a piece takes along; each is a subset of variable 0.
    pub piece_planes: u32,
    /// The planes that come next after variable 0 are the players', and never overlap.
    pub players: u32,
    /// A pile's bits are in so many numbers, each for 64 words, from this word on.
    pub chunks: usize,
    pub first_word: u16,
    /// For a variable that stands for each word of a pile in turn, all that it can be.
    pub word_lists: FxHashMap<Var, Rc<[u16]>>,
    /// The temporaries that hold the order of a pile, and the registers that each takes.
    pub lists: FxHashSet<Var>,
    pub list_size: usize,
    /// A table of sets is indexed by bit, and so is one of numbers unless it is for [`Node::Entry`].
    pub set_tables: Vec<Vec<Bits>>,
    pub number_tables: Vec<Vec<i64>>,
    /// The tables of sets that lead from each cell to one at most.
    pub single_tables: FxHashSet<u16>,
    /// They are made when they are first needed.
    pub stack_tables: Option<StackTables>,
    /// The table made for each term of one cell, if one could be.
    pub tabulated: FxHashMap<Term, Option<u16>>,
    deepest: u32,
    facts: Vec<Facts>,
    index: FxHashMap<Node, Term>,
}

impl Term {
    pub const FALSE: Term = Term(0);
    pub const ZERO: Term = Term(0);
    pub const TRUE: Term = Term(1);
    pub const ONE: Term = Term(1);
    pub const NO_CELLS: Term = Term(2);
    pub const ALL_CELLS: Term = Term(3);
}

impl Terms {
    pub fn new(board: Arc<Board>) -> Self {
        let constants = [Node::Number(0), Node::Number(1), Node::Cells(board.set([])), Node::Cells(board.all.clone())];
        let mut terms = Self {
            board,
            vars: Vec::new(),
            intervals: FxHashMap::default(),
            singles: FxHashSet::default(),
            loop_sources: FxHashMap::default(),
            needed_together: Vec::new(),
            companions: FxHashMap::default(),
            piece_planes: 0,
            players: 0,
            chunks: 0,
            first_word: 0,
            word_lists: FxHashMap::default(),
            lists: FxHashSet::default(),
            list_size: 0,
            set_tables: Vec::new(),
            number_tables: Vec::new(),
            single_tables: FxHashSet::default(),
            stack_tables: None,
            tabulated: FxHashMap::default(),
            deepest: 0,
            facts: Vec::new(),
            index: FxHashMap::default(),
        };
        for constant in constants {
            terms.intern(constant);
        }
        terms
    }

    pub fn new_var(&mut self, is_set: bool, kind: VarKind) -> Var {
        self.vars.push((is_set, kind));
        Var(self.vars.len() as u32 - 1)
    }

    pub fn new_number(&mut self, kind: VarKind, interval: Interval) -> Var {
        let var = self.new_var(false, kind);
        self.intervals.insert(var, interval);
        var
    }

    pub fn make_companions(&mut self, Companions { mut peers, mut derived }: Companions) {
        // A term is made after its parts.
        peers.sort_unstable();
        peers.dedup();
        let is_dear = |term: &Term| self.cost(*term) > DEAR;
        let safe: Rc<[Term]> = peers.iter().copied().filter(|term| is_dear(term) && !self.can_fail(*term)).collect();
        derived.retain(|term| is_dear(term) && !peers.contains(term));
        let all: Rc<[Term]> = peers.iter().copied().filter(is_dear).chain(derived.iter().copied()).collect();
        self.companions.extend(safe.iter().map(|&term| (term, safe.clone())));
        self.companions.extend(derived.into_iter().map(|term| (term, all.clone())));
    }

    /// The plain program shares nothing else, but it could not hold many players' scores once for each of them.
    pub fn share_large_groups(&mut self) {
        for group in
            std::mem::take(&mut self.needed_together).into_iter().filter(|group| group.peers.len() > SMALL_GROUP)
        {
            self.make_companions(group);
        }
    }

    pub fn interval(&self, number: Term) -> Interval {
        self.facts[number.0 as usize].interval
    }

    pub fn var(&mut self, var: Var) -> Term {
        self.intern(Node::Var(var))
    }

    pub fn var_kind(&self, var: Var) -> VarKind {
        self.vars[var.0 as usize].1
    }

    pub fn var_is_set(&self, var: Var) -> bool {
        self.vars[var.0 as usize].0
    }

    /// The share of their budget that they take.
    pub fn effort(&self) -> f64 {
        self.facts.len() as f64 / MAX_TERMS as f64
    }

    pub fn is_too_large(&self) -> bool {
        self.facts.len() > MAX_TERMS || self.deepest as usize > MAX_DEPTH
    }

    pub fn node(&self, term: Term) -> &Node {
        &self.facts[term.0 as usize].node
    }

    pub fn is_set(&self, term: Term) -> bool {
        self.facts[term.0 as usize].is_set
    }

    pub fn cost(&self, term: Term) -> u32 {
        self.facts[term.0 as usize].cost
    }

    pub fn is_costly(&self, term: Term) -> bool {
        self.facts[term.0 as usize].cost > COSTLY
    }

    /// Whether it can divide by zero or overflow, and so must not run before the conditions that protect it.
    pub fn can_fail(&self, term: Term) -> bool {
        self.facts[term.0 as usize].can_fail
    }

    pub fn has_loop(&self, term: Term) -> bool {
        self.facts[term.0 as usize].has_loop
    }

    pub fn is_constant(&self, term: Term) -> bool {
        matches!(self.node(term), Node::Number(_) | Node::Cells(_))
    }

    pub fn reads(&self, term: Term) -> &[Var] {
        &self.facts[term.0 as usize].reads
    }

    pub fn depends(&self, term: Term, var: Var) -> bool {
        self.reads(term).binary_search(&var).is_ok()
    }

    /// Whether a short search shows that working out `whole` always works out `part`.
    pub fn always_needs(&self, whole: Term, part: Term) -> bool {
        let mut waiting = vec![whole];
        for _ in 0..64 {
            let Some(term) = waiting.pop() else { break };
            match *self.node(term) {
                _ if term == part => return true,
                // A term is made after its parts.
                _ if term < part => {}
                Node::If(first, ..) | Node::Both(first, _) | Node::Either(first, _) => waiting.push(first),
                Node::Fold { over, .. } | Node::Each { over, .. } => waiting.push(over),
                ref node => waiting.extend(node.children()),
            }
        }
        false
    }

    /// Nothing, of the same type as a term.
    pub fn nothing_like(&self, term: Term) -> Term {
        if self.is_set(term) { Term::NO_CELLS } else { Term::ZERO }
    }

    /// The term for a node exactly as given. The named constructors simplify first.
    pub fn intern(&mut self, node: Node) -> Term {
        if let Some(&term) = self.index.get(&node) {
            return term;
        }
        let interval = self.interval_of_new(&node);
        let is_safe_product = matches!(node, Node::Arithmetic(Arithmetic::Times, ..))
            && interval.low > i64::MIN
            && interval.high < i64::MAX;
        let (mut reads, mut depth, mut cost) = (Vec::new(), 0, if is_safe_product { 1 } else { node.own_cost() });
        for child in node.children() {
            let facts = &self.facts[child.0 as usize];
            reads.extend_from_slice(&facts.reads);
            depth = depth.max(facts.depth + 1);
            cost = cost.saturating_add(facts.cost);
        }
        match node {
            Node::Var(var) => reads.push(var),
            Node::Fold { var, .. } | Node::Each { var, .. } => reads.retain(|&read| read != var),
            Node::Repeats { .. } | Node::IsLegal { .. } => {
                let globals = self.vars.iter().take_while(|var| matches!(var.1, VarKind::Global(_))).count();
                reads.extend((0..globals as u32).map(Var));
            }
            _ => {}
        }
        reads.sort_unstable();
        reads.dedup();
        self.deepest = self.deepest.max(depth);
        let term = Term(self.facts.len() as u32);
        let can_fail = node.children().any(|child| self.can_fail(child))
            || matches!(node, Node::IsLegal { .. })
            || (matches!(node, Node::Arithmetic(Arithmetic::Times | Arithmetic::Divide | Arithmetic::Modulo, ..))
                && !is_safe_product);
        self.facts.push(Facts {
            is_set: self.yields_set(&node),
            node: node.clone(),
            reads: reads.into(),
            depth,
            cost,
            can_fail,
            has_loop: matches!(node, Node::Fold { .. }) || node.children().any(|child| self.has_loop(child)),
            interval,
        });
        self.index.insert(node, term);
        term
    }

    fn yields_set(&self, node: &Node) -> bool {
        match *node {
            Node::Var(var) => self.var_is_set(var),
            Node::Fold { fold: Fold::Filter, .. } => true,
            Node::If(_, value, _) | Node::Fold { body: value, .. } | Node::Each { body: value, .. } => {
                self.is_set(value)
            }
            Node::Cells(_) | Node::Intersection(..) | Node::Union(..) | Node::Difference(..) | Node::Shift(..) => true,
            Node::ExclusiveUnion(..) | Node::Spread { .. } => true,
            Node::Ray { .. } | Node::Flood { .. } | Node::Map(..) | Node::First(..) | Node::Follow(..) => true,
            _ => false,
        }
    }

    /// Puts one term in place of another throughout a term, simplifying on the way.
    pub fn replace(&mut self, within: Term, old: Term, new: Term) -> Term {
        let mut done = FxHashMap::from_iter([(old, new)]);
        let witness = self.reads(old).last().copied();
        self.replace_remembering(within, witness, &mut done)
    }

    /// The same for several. What each part becomes is added to them.
    pub fn replace_all(&mut self, within: Term, new_for_old: &mut FxHashMap<Term, Term>) -> Term {
        self.replace_remembering(within, None, new_for_old)
    }

    /// Only a term that reads `witness` can hold the old term.
    fn replace_remembering(&mut self, term: Term, witness: Option<Var>, done: &mut FxHashMap<Term, Term>) -> Term {
        if let Some(&new) = done.get(&term) {
            return new;
        }
        if witness.is_some_and(|var| !self.depends(term, var)) {
            return term;
        }
        let rebuilt = self.with_parts(term, |terms, part| terms.replace_remembering(part, witness, done));
        done.insert(term, rebuilt);
        rebuilt
    }

    /// The term with each of its parts changed, and simplified again.
    pub fn with_parts(&mut self, term: Term, mut change: impl FnMut(&mut Self, Term) -> Term) -> Term {
        let (mut parts, mut is_changed) = ([Term::ZERO; 3], false);
        for (part, old) in parts.iter_mut().zip(self.node(term).children()) {
            *part = model::with_room_to_recurse(|| change(self, old));
            is_changed |= *part != old;
        }
        if is_changed { self.rebuild(self.node(term).clone(), parts) } else { term }
    }

    fn rebuild(&mut self, node: Node, [a, b, c]: [Term; 3]) -> Term {
        match node {
            Node::Number(_) | Node::Cells(_) | Node::Var(_) => self.intern(node),
            Node::IsLegal { .. } | Node::TimesRunning(_) => self.intern(node),
            Node::Correct { register, .. } => self.intern(Node::Correct { cells: a, earlier: b, register }),
            Node::Repeats { history, player, .. } => self.intern(Node::Repeats { history, player, correction: a }),
            Node::Intersection(..) => self.intersection(a, b),
            Node::Union(..) => self.union(a, b),
            Node::Difference(..) => self.difference(a, b),
            Node::ExclusiveUnion(..) => self.exclusive_union(a, b),
            Node::Shift(_, amount, mask) => self.shift(a, amount, mask),
            Node::Ray { kind, ways, .. } => self.ray(kind, a, b, ways),
            Node::Flood { ways, .. } => self.flood(a, b, ways),
            Node::Spread { table, .. } => self.spread(a, b, table),
            Node::Map(_, table) => self.map(a, table),
            Node::First(_, table) => self.intern(Node::First(a, table)),
            Node::Follow(..) => self.follow(a, b, c),
            Node::Any(_) => self.any(a),
            Node::Count(_) => self.count(a),
            Node::Lookup(_, table) => self.lookup(a, table),
            Node::Distance(..) => self.distance(a, b),
            Node::Lines(_, length) => self.intern(Node::Lines(a, length)),
            Node::Not(_) => self.not(a),
            Node::Both(..) => self.both(a, b),
            Node::Either(..) => self.either(a, b),
            Node::Arithmetic(operation, ..) => self.arithmetic(operation, a, b),
            Node::If(..) => self.select(a, b, c),
            Node::Fold { fold, var, .. } => self.fold(fold, var, a, b),
            Node::Each { fold, var, first, .. } => self.each(fold, var, first, a, b),
            Node::Entry(_, table) => self.entry(a, table),
            Node::Listed { question, .. } => self.intern(Node::Listed { question, list: a, offset: b, about: c }),
            Node::Noted(_, clause) => self.intern(Node::Noted(a, clause)),
        }
    }
}

impl Node {
    pub fn children(&self) -> impl Iterator<Item = Term> + use<> {
        let children = match *self {
            Node::Number(_) | Node::Cells(_) | Node::Var(_) => [None; 3],
            Node::IsLegal { .. } | Node::TimesRunning(_) => [None; 3],
            Node::Repeats { correction, .. } => [Some(correction), None, None],
            Node::Shift(a, ..) | Node::Map(a, _) | Node::First(a, _) | Node::Any(a) | Node::Count(a) => {
                [Some(a), None, None]
            }
            Node::Entry(a, _) => [Some(a), None, None],
            Node::Lookup(a, _) | Node::Lines(a, _) | Node::Not(a) | Node::Noted(a, _) => [Some(a), None, None],
            Node::Intersection(a, b)
            | Node::Union(a, b)
            | Node::Difference(a, b)
            | Node::ExclusiveUnion(a, b)
            | Node::Ray { from: a, through: b, .. }
            | Node::Flood { from: a, through: b, .. }
            | Node::Spread { from: a, through: b, .. }
            | Node::Distance(a, b)
            | Node::Correct { cells: a, earlier: b, .. }
            | Node::Both(a, b)
            | Node::Either(a, b)
            | Node::Arithmetic(_, a, b)
            | Node::Each { over: a, body: b, .. }
            | Node::Fold { over: a, body: b, .. } => [Some(a), Some(b), None],
            Node::Follow(a, b, c) | Node::If(a, b, c) | Node::Listed { list: a, offset: b, about: c, .. } => {
                [Some(a), Some(b), Some(c)]
            }
        };
        children.into_iter().flatten()
    }

    /// What can fail, or report, counts as costly so that it runs only when the rules reach it.
    fn own_cost(&self) -> u32 {
        match self {
            Node::Number(_) | Node::Cells(_) | Node::Var(_) => 0,
            Node::Ray { .. } => 3,
            Node::Spread { .. } | Node::Correct { .. } | Node::Each { .. } | Node::Listed { .. } => COSTLY + 1,
            Node::Flood { .. } | Node::Fold { .. } | Node::Repeats { .. } | Node::IsLegal { .. } | Node::Noted(..) => {
                COSTLY + 1
            }
            Node::Arithmetic(Arithmetic::Times | Arithmetic::Divide | Arithmetic::Modulo, ..) => COSTLY + 1,
            _ => 1,
        }
    }
}
