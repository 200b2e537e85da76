//! Constructors for terms that give sets, with the algebra that simplifies them.

use super::{Fold, Node, Term, Terms, Var};
use machine::program::Ray;
use model::Cell;
use model::board::{Bits, Way};

/// How far the tests for subsets look into a term.
const LOOK_DEPTH: u8 = 3;

impl Terms {
    pub fn cells(&mut self, cells: impl IntoIterator<Item = Cell>) -> Term {
        let bits = self.board.set(cells);
        self.intern(Node::Cells(bits))
    }

    pub fn as_bits(&self, term: Term) -> Option<&Bits> {
        if let Node::Cells(bits) = self.node(term) { Some(bits) } else { None }
    }

    pub fn occupied(&mut self) -> Term {
        self.var(Var(0))
    }

    pub fn complement(&mut self, set: Term) -> Term {
        self.difference(Term::ALL_CELLS, set)
    }

    pub fn intersection(&mut self, a: Term, b: Term) -> Term {
        if let Some(folded) = self.fold_sets(a, b, |a, b| a & b) {
            return folded;
        }
        if self.is_disjoint(a, b) {
            return Term::NO_CELLS;
        }
        for (one, other) in [(a, b), (b, a)] {
            if self.is_subset(one, other, LOOK_DEPTH) {
                return one;
            }
        }
        for (one, other) in [(a, b), (b, a)] {
            match (self.node(one).clone(), self.node(other).clone()) {
                (Node::Shift(set, amount, mask), Node::Cells(_)) => {
                    let mask = self.intersection(mask, other);
                    return self.shift(set, amount, mask);
                }
                (Node::Shift(x, amount, x_mask), Node::Shift(y, same, y_mask)) if amount == same => {
                    let (both, mask) = (self.intersection(x, y), self.intersection(x_mask, y_mask));
                    return self.shift(both, amount, mask);
                }
                (_, Node::If(test, Term::ALL_CELLS, Term::NO_CELLS)) => return self.select(test, one, Term::NO_CELLS),
                (_, Node::Difference(whole, hole)) if self.is_subset(one, whole, LOOK_DEPTH) => {
                    return self.difference(one, hole);
                }
                (Node::Ray { kind: Ray::Sight, from, through, ways }, _) if through == other => {
                    return self.ray(Ray::Run, from, through, ways);
                }
                _ => {}
            }
        }
        self.intern(Node::Intersection(a.min(b), a.max(b)))
    }

    pub fn union(&mut self, a: Term, b: Term) -> Term {
        if let Some(fused) = self.fuse_union(a, b) {
            return fused;
        }
        if let Node::Union(x, y) = *self.node(a) {
            for (kept, joined) in [(x, y), (y, x)] {
                if let Some(fused) = self.fuse_union(joined, b) {
                    return self.union(kept, fused);
                }
            }
        }
        self.intern(Node::Union(a, b))
    }

    /// A union that is no more work than one of its sides.
    fn fuse_union(&mut self, a: Term, b: Term) -> Option<Term> {
        if let Some(folded) = self.fold_sets(a, b, |a, b| a | b) {
            return Some(folded);
        }
        for (one, other) in [(a, b), (b, a)] {
            if self.is_subset(one, other, LOOK_DEPTH) {
                return Some(other);
            }
            match (self.node(one), self.node(other)) {
                (&Node::Difference(whole, hole), _) if hole == other => return Some(self.union(whole, other)),
                (&Node::Shift(x, amount, mask), &Node::Shift(y, same, alike)) if (amount, mask) == (same, alike) => {
                    let both = self.union(x, y);
                    return Some(self.shift(both, amount, mask));
                }
                _ => {}
            }
            let Node::Ray { kind, from, through, ways } = *self.node(one) else { continue };
            if let Node::Ray { kind: same, from: start, through: medium, ways: more } = *self.node(other)
                && (kind, from, through) == (same, start, medium)
            {
                return Some(self.ray(kind, from, through, ways | more));
            }
            if kind == Ray::Past && ways.is_power_of_two() && self.step(from, Way(ways.trailing_zeros() as u8)) == other
            {
                return Some(self.ray(Ray::Sight, from, through, ways));
            }
        }
        None
    }

    pub fn difference(&mut self, a: Term, b: Term) -> Term {
        if let Some(folded) = self.fold_sets(a, b, |a, b| a & !b) {
            return folded;
        }
        if self.is_subset(a, b, LOOK_DEPTH) {
            return Term::NO_CELLS;
        }
        if self.is_disjoint(a, b) || self.has_lost(a, b, LOOK_DEPTH) {
            return a;
        }
        match *self.node(b) {
            Node::Cells(_) => {
                let rest = self.complement(b);
                self.intersection(a, rest)
            }
            Node::Difference(Term::ALL_CELLS, hole) => self.intersection(a, hole),
            _ => self.intern(Node::Difference(a, b)),
        }
    }

    pub fn exclusive_union(&mut self, a: Term, b: Term) -> Term {
        match (a, b) {
            _ if let Some(folded) = self.fold_sets(a, b, |a, b| a ^ b) => folded,
            (Term::NO_CELLS, other) | (other, Term::NO_CELLS) => other,
            (Term::ALL_CELLS, other) | (other, Term::ALL_CELLS) => self.complement(other),
            _ => self.intern(Node::ExclusiveUnion(a.min(b), a.max(b))),
        }
    }

    /// Whether a short look shows that a set holds one cell at most.
    pub fn is_single(&self, set: Term) -> bool {
        self.is_single_within(set, 2 * LOOK_DEPTH)
    }

    fn is_single_within(&self, set: Term, depth: u8) -> bool {
        let is_single = |part| depth > 0 && self.is_single_within(part, depth - 1);
        match *self.node(set) {
            Node::Var(var) => self.singles.contains(&var),
            Node::Cells(ref bits) => bits.iter().nth(1).is_none(),
            Node::First(..) => true,
            Node::Map(part, table) => self.single_tables.contains(&table) && is_single(part),
            Node::Shift(part, ..) | Node::Difference(part, _) | Node::Fold { fold: Fold::Filter, over: part, .. } => {
                is_single(part)
            }
            Node::Intersection(a, b) => is_single(a) || is_single(b),
            Node::If(_, a, b) => is_single(a) && is_single(b),
            _ => false,
        }
    }

    pub fn step(&mut self, set: Term, way: Way) -> Term {
        let step = self.board.stride(way).clone();
        let mask = self.intern(Node::Cells(step.landings));
        self.shift(set, step.amount, mask)
    }

    pub fn shift(&mut self, set: Term, amount: u16, mask: Term) -> Term {
        let sources = self.rotated(self.bounds(set, LOOK_DEPTH), amount);
        let mask = self.intersection(mask, sources);
        match *self.node(set) {
            _ if mask == Term::NO_CELLS => mask,
            Node::Cells(_) => mask,
            _ if amount == 0 => self.intersection(set, mask),
            Node::Shift(inner, first, _) => self.shift(inner, (first + amount) % self.bit_count(), mask),
            Node::Intersection(inner, constant) | Node::Intersection(constant, inner) if self.is_constant(constant) => {
                self.shift(inner, amount, mask)
            }
            Node::Ray { kind: Ray::Run, from, through, ways } if self.is_one_step(ways, amount, mask) => {
                self.ray(Ray::Past, from, through, ways)
            }
            _ => self.intern(Node::Shift(set, amount, mask)),
        }
    }

    /// The cells that a shift takes into a set.
    pub fn shift_back(&mut self, set: Term, amount: u16, mask: Term) -> Term {
        let back = self.reverse(amount);
        let sources = self.rotated(mask, back);
        self.shift(set, back, sources)
    }

    /// The rotation that undoes another.
    pub fn reverse(&self, amount: u16) -> u16 {
        (self.bit_count() - amount) % self.bit_count()
    }

    pub fn bit_count(&self) -> u16 {
        64 * self.board.width as u16
    }

    /// A constant set, rotated, without the bits that are no cell.
    pub fn rotated(&mut self, constant: Term, amount: u16) -> Term {
        let bits = self.as_bits(constant).unwrap_or(&self.board.all).rotate(amount).zip(&self.board.all, |a, b| a & b);
        self.intern(Node::Cells(bits))
    }

    fn is_one_step(&self, ways: u8, amount: u16, mask: Term) -> bool {
        ways.is_power_of_two() && {
            let step = self.board.stride(Way(ways.trailing_zeros() as u8));
            step.amount == amount && self.as_bits(mask) == Some(&step.landings)
        }
    }

    pub fn ray(&mut self, kind: Ray, from: Term, through: Term, ways: u8) -> Term {
        if from == Term::NO_CELLS || ways == 0 {
            return Term::NO_CELLS;
        }
        if !(self.is_constant(from) && self.is_constant(through)) {
            return self.intern(Node::Ray { kind, from, through, ways });
        }
        let mut all = Term::NO_CELLS;
        for way in Way::among(ways) {
            let (mut front, mut is_first) = (from, true);
            while front != Term::NO_CELLS {
                let next = self.step(front, way);
                front = self.intersection(next, through);
                if kind != Ray::Past || !is_first {
                    all = self.union(all, if kind == Ray::Run { front } else { next });
                }
                is_first = false;
            }
        }
        all
    }

    pub fn flood(&mut self, from: Term, through: Term, ways: u8) -> Term {
        if self.is_disjoint(from, through) { Term::NO_CELLS } else { self.intern(Node::Flood { from, through, ways }) }
    }

    pub fn map(&mut self, set: Term, table: u16) -> Term {
        let Some(bits) = self.as_bits(set) else { return self.intern(Node::Map(set, table)) };
        let all = self.mapped(bits, table);
        self.intern(Node::Cells(all))
    }

    pub fn mapped(&self, cells: &Bits, table: u16) -> Bits {
        let rows = &self.set_tables[usize::from(table)];
        cells.iter().fold(self.board.set([]), |all, bit| all.zip(&rows[bit], |a, b| a | b))
    }

    pub fn follow(&mut self, pieces: Term, from: Term, to: Term) -> Term {
        if pieces == Term::NO_CELLS { pieces } else { self.intern(Node::Follow(pieces, from, to)) }
    }

    pub fn fold(&mut self, fold: Fold, var: Var, over: Term, body: Term) -> Term {
        if fold == Fold::Filter && (self.is_constant(body) || over == Term::NO_CELLS) {
            return self.select(body, over, Term::NO_CELLS);
        }
        if fold == Fold::Closure && body == Term::NO_CELLS {
            return over;
        }
        let nothing = self.nothing_like(body);
        if fold != Fold::Least && (over == Term::NO_CELLS || body == nothing) {
            return nothing;
        }
        self.intern(Node::Fold { fold, var, over, body })
    }

    pub fn set_table(&mut self, row: impl Fn(Cell) -> Bits) -> u16 {
        let rows = (0..usize::from(self.bit_count()))
            .map(|bit| self.board.cell_at_bit(bit).map_or_else(|| self.board.set([]), &row))
            .collect();
        intern_table(&mut self.set_tables, rows)
    }

    pub fn number_table(&mut self, row: impl Fn(Cell) -> i64) -> u16 {
        let rows = (0..usize::from(self.bit_count())).map(|bit| self.board.cell_at_bit(bit).map_or(0, &row)).collect();
        intern_table(&mut self.number_tables, rows)
    }

    /// Whether one condition is sure to bring another with it.
    pub fn implies(&self, known: Term, wanted: Term) -> bool {
        let mut waiting = vec![known];
        (0..32).any(|_| match waiting.pop().map(|term| (self.node(term), self.node(wanted))) {
            Some((&Node::Both(a, b), _)) => {
                waiting.extend([a, b]);
                false
            }
            Some((&Node::Any(part), &Node::Any(whole))) => self.is_subset(part, whole, LOOK_DEPTH),
            _ => false,
        })
    }

    fn fold_sets(&mut self, a: Term, b: Term, join: impl Fn(u64, u64) -> u64) -> Option<Term> {
        let bits = self.as_bits(a)?.zip(self.as_bits(b)?, join);
        Some(self.intern(Node::Cells(bits)))
    }

    /// A constant that holds every cell that the set can.
    fn bounds(&self, set: Term, depth: u8) -> Term {
        match *self.node(set) {
            Node::Cells(_) => set,
            Node::Shift(_, _, mask) => mask,
            Node::Intersection(a, b) if self.is_constant(a) || self.is_constant(b) => {
                if self.is_constant(a) {
                    a
                } else {
                    b
                }
            }
            Node::Difference(whole, _) if depth > 0 => self.bounds(whole, depth - 1),
            _ => Term::ALL_CELLS,
        }
    }

    fn is_disjoint(&self, a: Term, b: Term) -> bool {
        if let (Node::Var(x), Node::Var(y)) = (self.node(a), self.node(b)) {
            return x != y && [x, y].iter().all(|var| (1..=self.players).contains(&var.0));
        }
        let bounds = |set| self.as_bits(self.bounds(set, LOOK_DEPTH)).map_or(&[][..], Bits::words);
        bounds(a).iter().zip(bounds(b)).all(|(a, b)| a & b == 0)
    }

    /// Whether a short look shows that all of one set is in another.
    pub fn is_within(&self, part: Term, whole: Term) -> bool {
        self.is_subset(part, whole, LOOK_DEPTH)
    }

    /// Whether all of `other` has already been taken out of a set.
    fn has_lost(&self, set: Term, other: Term, depth: u8) -> bool {
        let parts =
            |set: Term| if let Node::Difference(rest, hole) = *self.node(set) { Some((rest, hole)) } else { None };
        let mut steps = std::iter::successors(parts(set), |&(rest, _)| parts(rest)).take(2 * usize::from(LOOK_DEPTH));
        let is_lost = |part| depth > 0 && self.has_lost(set, part, depth - 1);
        parts(set).is_some()
            && (steps.any(|(_, hole)| hole == other)
                || match *self.node(other) {
                    Node::Union(a, b) => is_lost(a) && is_lost(b),
                    Node::Intersection(a, b) => is_lost(a) || is_lost(b),
                    _ => false,
                })
    }

    fn is_subset(&self, part: Term, whole: Term, depth: u8) -> bool {
        if part == whole || part == Term::NO_CELLS || whole == Term::ALL_CELLS {
            return true;
        }
        let within = |part, whole| depth > 0 && self.is_subset(part, whole, depth - 1);
        let by_part = match (self.node(part), self.node(whole)) {
            (Node::Cells(part), Node::Cells(whole)) => part.is_subset(whole),
            (Node::Var(plane), Node::Var(Var(0))) => plane.0 < self.piece_planes,
            (&Node::Intersection(a, b), _) => within(a, whole) || within(b, whole),
            (&Node::Union(a, b), _) => within(a, whole) && within(b, whole),
            (&(Node::Difference(bound, _) | Node::Shift(_, _, bound)), _) => within(bound, whole),
            (&(Node::Ray { kind: Ray::Run, through, .. } | Node::Flood { through, .. }), _) => within(through, whole),
            _ => false,
        };
        by_part
            || match *self.node(whole) {
                Node::Union(a, b) => within(part, a) || within(part, b),
                Node::Intersection(a, b) => within(part, a) && within(part, b),
                _ => false,
            }
    }
}

pub(super) fn intern_table<Row: PartialEq>(tables: &mut Vec<Vec<Row>>, rows: Vec<Row>) -> u16 {
    let known = tables.iter().position(|table| *table == rows);
    known.unwrap_or_else(|| {
        tables.push(rows);
        tables.len() - 1
    }) as u16
}
