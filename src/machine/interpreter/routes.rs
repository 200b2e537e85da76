//! Shows that a flood gets to a goal without working it out, by keeping the route that was found last time.
//!
//! Most moves leave that route open, so most questions end within a step or two of where they begin.

use model::board::ones;

/// After searches that fail, up to so many questions go unanswered. The flood is then the quicker way to say no.
const LONGEST_REST: u16 = 1024;

/// What one `Leads` instruction remembers.
#[derive(Clone, Default)]
pub struct Route {
    /// From each of these, the table leads through the others to `end`.
    cells: Vec<u64>,
    end: usize,
    /// How many questions were to go unanswered after the last search, and how many still are.
    rest: u16,
    resting: u16,
    /// The search's own: the cells that it may still enter, and each that it has, with the place of the one before.
    open: Vec<u64>,
    entered: Vec<(u16, u16)>,
}

fn has(set: &[u64], bit: usize) -> bool {
    set[bit / 64] >> (bit % 64) & 1 == 1
}

impl Route {
    /// Whether it found a route, and how many cells it entered in looking.
    #[inline(never)]
    pub fn find(&mut self, table: &[u64], [from, through, goal]: [&[u64]; 3]) -> (bool, usize) {
        if self.resting > 0 {
            self.resting -= 1;
            return (false, 0);
        }
        let is_cut = self.cells.iter().zip(through).any(|(own, open)| own & !open != 0);
        if is_cut || self.cells.is_empty() || !has(goal, self.end) {
            self.cells.clear();
            self.cells.resize(from.len(), 0);
        }
        if from.iter().zip(&self.cells).any(|(start, own)| start & own != 0) {
            return (true, 0);
        }
        let last = self.search(table, [from, through, goal]);
        self.rest = if last.is_some() { 0 } else { (2 * self.rest + 1).min(LONGEST_REST) };
        self.resting = self.rest / 2;
        last.into_iter().for_each(|last| self.keep(last));
        (last.is_some(), self.entered.len())
    }

    /// The place, among those entered, of the nearest cell that is on the route or in the goal.
    fn search(&mut self, table: &[u64], [from, through, goal]: [&[u64]; 3]) -> Option<usize> {
        self.open.clear();
        self.open.extend(through.iter().zip(from).map(|(open, start)| open & !start));
        self.entered.clear();
        self.entered.extend(ones(from).filter(|&bit| has(through, bit)).map(|bit| (bit as u16, u16::MAX)));
        for place in 0.. {
            let bit = usize::from(self.entered.get(place)?.0);
            if has(&self.cells, bit) || has(goal, bit) {
                return Some(place);
            }
            for (word, (open, next)) in self.open.iter_mut().zip(&table[bit * from.len()..]).enumerate() {
                let mut fresh = *open & next;
                *open ^= fresh;
                while fresh != 0 {
                    self.entered.push((64 * word as u16 + fresh.trailing_zeros() as u16, place as u16));
                    fresh &= fresh - 1;
                }
            }
        }
        None
    }

    /// Makes the way to a cell that was entered a part of the route, or else the whole of a new one.
    fn keep(&mut self, mut place: usize) {
        let last = usize::from(self.entered[place].0);
        if !has(&self.cells, last) {
            self.cells.fill(0);
            self.end = last;
        }
        while let Some(&(bit, before)) = self.entered.get(place) {
            self.cells[usize::from(bit / 64)] |= 1 << (bit % 64);
            place = before.into();
        }
    }
}
