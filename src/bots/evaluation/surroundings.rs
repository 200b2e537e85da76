//! What lies around an open cell, in a game of filling cells: the pattern of its neighbours, and how much room the
//! groups of pieces beside it have. What any of that is worth is learnt. It is kept up to date from move to move.

use super::features::ring;
use crate::offered::NO_CELL;
use machine::program::Program;
use model::board::{Board, Way, ones};

/// Where each family of features starts among the policy's slots.
const NEIGHBOURS: usize = 0;
const TAKING: usize = NEIGHBOURS + 128;
const SAVING: usize = TAKING + 8;
const RISKING: usize = SAVING + 32;
const PRESSING: usize = RISKING + 8;
const ANSWERING: usize = PRESSING + 8;
const RINGS: usize = ANSWERING + 16;
const PATTERNS: usize = RINGS + 32;
/// The patterns that a board can show, less those that are one another turned or mirrored.
const MOST_PATTERNS: usize = 2048;
pub const SHAPE_SLOTS: usize = PATTERNS + 2 * MOST_PATTERNS;

/// A piece with none beside it loses this for each neighbour that the edge denies it. That shows too slowly in play for
/// a brief lesson to learn it.
const ALONE_AT_THE_EDGE: f32 = -1.2;

const OFF_BOARD: u8 = 0;
const EMPTY: u8 = 1;
/// An occupant from here up is a player's piece. In a pattern this is a friend, and the next a rival.
const FIRST_PLAYER: u8 = 2;

/// Some cells. On a large board those whose bits are 128 apart count as one, which matters only to groups with much room.
type Cells = u128;

fn single(bit: u16) -> Cells {
    1 << (bit % 128)
}

/// Everything is by bit, and the bit after the last stands for no cell.
pub struct Neighbourhoods {
    ways: usize,
    /// A bit for each way along which pieces do not join.
    diagonals: u8,
    around: Vec<[u16; 8]>,
    nearby: Vec<Cells>,
    rings: Vec<u8>,
    bare: Vec<u8>,
    /// For each pattern, its number. The like of it, turned or mirrored, has the same.
    classes: Vec<u16>,
}

#[derive(Clone, Copy, Default)]
struct Group {
    /// The empty cells beside it, and how many they are.
    room: Cells,
    breaths: u8,
    size: u16,
}

pub struct Surroundings<'a> {
    board: &'a Neighbourhoods,
    /// Each player's pieces, as they were last seen.
    planes: Vec<u64>,
    occupants: Vec<u8>,
    /// For each piece, the one that stands for its group, and the next round that group.
    heads: Vec<u16>,
    next: Vec<u16>,
    groups: Vec<Group>,
    /// For each player and bit, the weight of its features, and whether that is out of date.
    known: Vec<f32>,
    stale: Vec<Cells>,
    removed: Vec<(u16, u8)>,
}

impl Neighbourhoods {
    pub fn new(board: &Board) -> Self {
        let (ways, bits): (Vec<Way>, _) = (board.ways().collect(), 64 * board.width);
        let (mut around, mut nearby) = (vec![[bits as u16; 8]; bits], vec![0; bits]);
        let (mut rings, mut bare) = (vec![0; bits], vec![OFF_BOARD; bits + 1]);
        for (cell, bit) in board.cells().map(|cell| (cell, board.bit(cell))) {
            (rings[bit], bare[bit]) = (ring(board, cell), EMPTY);
            for (place, next) in (0..).zip(&ways).filter_map(|(place, &way)| Some((place, board.next(cell, way)?))) {
                around[bit][place] = board.bit(next) as u16;
                nearby[bit] |= single(around[bit][place]);
            }
        }
        let diagonals = (0..).zip(&ways).map(|(place, way)| u8::from(way.is_diagonal(board.grid)) << place).sum();
        Self { ways: ways.len(), diagonals, around, nearby, rings, bare, classes: classes(ways.len()) }
    }

    #[inline(always)]
    fn joined(&self, bit: u16) -> impl Iterator<Item = u16> {
        let ways = (0..self.ways).filter(|way| self.diagonals >> way & 1 == 0);
        ways.map(move |way| self.around[usize::from(bit)][way])
    }

    /// 1 if a cell is joined to the last that was filled, 2 if they touch at a corner, and otherwise 0.
    #[inline(always)]
    fn nearness(&self, bit: u16, last: u16) -> usize {
        if last == NO_CELL || self.nearby[usize::from(last)] & single(bit) == 0 {
            return 0;
        }
        let way = self.around[usize::from(last)].iter().position(|&next| next == bit);
        way.map_or(0, |way| 1 + usize::from(self.diagonals >> way & 1))
    }
}

/// Numbers the patterns of two bits for each way. Those that only a board with holes can show share one number.
fn classes(ways: usize) -> Vec<u16> {
    let (step, mut classes, mut count) = (if ways == 8 { 2 } else { 1 }, vec![0; 1 << (2 * ways)], 0);
    let part = |pattern: usize, way: usize| pattern >> (2 * (way % ways)) & 3;
    let is_usual = |pattern: usize| {
        let edges = !(pattern | pattern >> 1) & 0x5555 & ((1 << (2 * ways)) - 1);
        let ends = || (0..ways).filter(|&way| part(pattern, way) == 0 && part(pattern, way + 1) != 0).count();
        edges == 0 || ((ways < 8 || [3, 5].contains(&edges.count_ones())) && ends() == 1)
    };
    for pattern in 0..classes.len() {
        if classes[pattern] == 0 && is_usual(pattern) {
            count = count % (MOST_PATTERNS as u16 - 1) + 1;
            for (turn, stride) in (0..ways).step_by(step).flat_map(|turn| [(turn, 1), (turn, ways - 1)]) {
                classes[(0..ways).map(|way| part(pattern, turn + stride * way) << (2 * way)).sum::<usize>()] = count;
            }
        }
    }
    classes
}

impl<'a> Surroundings<'a> {
    pub fn new(board: &'a Neighbourhoods, players: usize) -> Self {
        let bits = board.around.len();
        Self {
            board,
            planes: vec![0; players * bits / 64],
            occupants: board.bare.clone(),
            heads: vec![0; bits],
            next: vec![0; bits],
            groups: vec![Group::default(); bits],
            known: vec![0.0; players * bits.next_multiple_of(128)],
            stale: vec![Cells::MAX; players * bits.div_ceil(128)],
            removed: Vec::new(),
        }
    }

    /// Takes in whatever has changed since the last state that it was shown.
    pub fn update(&mut self, program: &Program, words: &[u64]) {
        let width = program.board.width;
        let owners = || (FIRST_PLAYER..).zip((0..).step_by(width).zip(&program.schema.owners));
        self.removed.clear();
        for (owner, (first, plane)) in owners() {
            for word in 0..width {
                let gone = self.planes[first + word] & !words[plane.register + word];
                self.planes[first + word] ^= gone;
                self.removed.extend(ones(&[gone]).map(|bit| ((64 * word + bit) as u16, owner)));
            }
        }
        if !self.removed.is_empty() && !self.take_whole_groups() {
            self.planes.fill(0);
            self.occupants.copy_from_slice(&self.board.bare);
            self.outdate(Cells::MAX);
        }
        for (owner, (first, plane)) in owners() {
            for word in 0..width {
                let now = words[plane.register + word];
                let mut new = now & !std::mem::replace(&mut self.planes[first + word], now);
                while new != 0 {
                    self.put((64 * word) as u16 + new.trailing_zeros() as u16, owner);
                    new &= new - 1;
                }
            }
        }
    }

    /// Fails if some of a group is left, which may have fallen apart.
    fn take_whole_groups(&mut self) -> bool {
        let (board, mut changed) = (self.board, 0);
        self.removed.iter().for_each(|&(bit, _)| self.occupants[usize::from(bit)] = EMPTY);
        for &(bit, owner) in &self.removed {
            changed |= board.nearby[usize::from(bit)] | single(bit);
            for next in board.joined(bit).map(usize::from).filter(|&next| self.occupants[next] >= FIRST_PLAYER) {
                if self.occupants[next] == owner {
                    return false;
                }
                let group = &mut self.groups[usize::from(self.heads[next])];
                group.set_room(group.room | single(bit));
                changed |= group.room;
            }
        }
        self.outdate(changed);
        true
    }

    fn put(&mut self, bit: u16, owner: u8) {
        let (board, at) = (self.board, usize::from(bit));
        (self.occupants[at], self.heads[at], self.next[at]) = (owner, bit, bit);
        let (mut head, mut room, mut changed) = (at, 0, board.nearby[at]);
        self.groups[at].size = 1;
        for next in board.joined(bit) {
            let occupant = self.occupants[usize::from(next)];
            if occupant < FIRST_PLAYER {
                room |= if occupant == EMPTY { single(next) } else { 0 };
                continue;
            }
            let other = usize::from(self.heads[usize::from(next)]);
            let group = &mut self.groups[other];
            if occupant != owner {
                group.set_room(group.room & !single(bit));
                changed |= if group.breaths <= 2 { group.room } else { 0 };
            } else if other != head {
                room |= group.room;
                head = self.join(head, other);
            }
        }
        self.groups[head].set_room(room & !single(bit));
        self.outdate(changed | room);
    }

    /// Makes two groups one, and gives its head.
    fn join(&mut self, one: usize, other: usize) -> usize {
        let (small, large) = if self.groups[one].size <= self.groups[other].size { (one, other) } else { (other, one) };
        let mut piece = small;
        for _ in 0..self.groups[small].size {
            (self.heads[piece], piece) = (large as u16, self.next[piece].into());
        }
        self.next.swap(small, large);
        self.groups[large].size += self.groups[small].size;
        large
    }

    fn outdate(&mut self, cells: Cells) {
        self.stale.iter_mut().for_each(|stale| *stale |= cells);
    }

    /// The sum of the weights of a cell's features. `last` is the cell that was filled last.
    #[inline(always)]
    pub fn weigh(&mut self, player: u16, bit: u16, last: u16, weights: &[f32]) -> f32 {
        let place = usize::from(player) * self.board.around.len().next_multiple_of(128) + usize::from(bit);
        let nearby = self.board.nearby.get(usize::from(last)).copied().unwrap_or(0);
        if (self.stale[place / 128] | nearby) >> (bit % 128) & 1 == 0 {
            return self.known[place];
        }
        self.weigh_afresh(place, [player, bit, last], weights)
    }

    #[inline(never)]
    fn weigh_afresh(&mut self, place: usize, [player, bit, last]: [u16; 3], weights: &[f32]) -> f32 {
        let around = self.board.around[usize::from(bit)][..self.board.ways].iter();
        let alone = around.map(|&next| self.occupants[usize::from(next)]).try_fold(0.0, |sum, occupant| {
            (occupant < FIRST_PLAYER).then_some(sum + if occupant == OFF_BOARD { ALONE_AT_THE_EDGE } else { 0.0 })
        });
        let mut sum = alone.unwrap_or(0.0);
        self.describe(player, bit, last, |slot| sum += weights[slot]);
        if self.board.nearness(bit, last) == 0 {
            self.known[place] = sum;
            self.stale[place / 128] &= !single(bit);
        }
        sum
    }

    /// Tells of each feature of a player's filling a cell.
    #[inline(always)]
    pub fn describe(&self, player: u16, bit: u16, last: u16, mut tell: impl FnMut(usize)) {
        let (board, own) = (self.board, FIRST_PLAYER + player as u8);
        // How many of each class of neighbour there are, along the joining ways and along the others.
        let (mut pattern, mut counts, mut room) = (0, [[0_usize; 4]; 2], 0);
        let (mut taken, mut saved, mut joined, mut presses, mut is_short) = (0, 0, 0, false, false);
        for (way, &next) in board.around[usize::from(bit)][..board.ways].iter().enumerate() {
            let occupant = self.occupants[usize::from(next)];
            let class = usize::from(occupant.min(FIRST_PLAYER) + u8::from(occupant >= FIRST_PLAYER && occupant != own));
            let is_diagonal = board.diagonals >> way & 1;
            pattern |= class << (2 * way);
            counts[usize::from(is_diagonal)][class] += 1;
            if is_diagonal == 1 || occupant < FIRST_PLAYER {
                room |= if is_diagonal == 0 && occupant == EMPTY { single(next) } else { 0 };
                continue;
            }
            let group = &self.groups[usize::from(self.heads[usize::from(next)])];
            let at_stake = if group.breaths == 1 { usize::from(group.size) } else { 0 };
            if occupant == own {
                (room, joined, saved) = (room | group.room, joined + usize::from(group.size), saved + at_stake);
                is_short |= group.breaths == 2;
            } else {
                room |= if at_stake > 0 { single(next) } else { 0 };
                taken += at_stake;
                presses |= group.breaths == 2;
            }
        }
        let [[_, open, friends, rivals], [edge, _, _, flankers]] = counts;
        let (breaths, near) =
            (((room & !single(bit)).count_ones() as usize).clamp(1, 4) - 1, board.nearness(bit, last));
        let (takes, saves, flanked) = (usize::from(taken > 0), usize::from(saved > 0), (flankers + edge.min(1)).min(2));
        tell(NEIGHBOURS + (((open.min(4) * 3 + flanked) * 2 + friends.min(1)) * 2 + rivals.min(1)) * 2 + saves);
        tell(TAKING + 2 * taken.min(3) + saves);
        tell(SAVING + (4 * saved.min(3) + breaths) * 2 + takes);
        tell(RISKING + if breaths == 0 { 1 + joined.min(3) } else { 0 });
        tell(
            PRESSING
                + 4 * usize::from(presses)
                + 2 * usize::from(is_short)
                + usize::from(breaths > usize::from(is_short)),
        );
        tell(ANSWERING + 4 * near + 2 * takes + usize::from(saves == 1 && breaths > 0));
        tell(RINGS + usize::from(board.rings[usize::from(bit)]));
        let class = usize::from(board.classes[pattern]);
        tell(PATTERNS + class);
        if near > 0 {
            tell(PATTERNS + MOST_PATTERNS + class);
        }
    }
}

impl Group {
    fn set_room(&mut self, room: Cells) {
        (self.room, self.breaths) = (room, room.count_ones() as u8);
    }
}
