//! What the instructions that work on registers do.

use super::control::Trouble;
use super::processor::Processor;
use super::set::{Set, keep_scalar};
use super::stacks::move_piece;
use super::threading::{At, Flow, operations};
use crate::program::{self, Ray, list};
use model::{ClauseId, Word};

const CALL_FUEL: i64 = 4;

// Sets.
operations! { at;
    CopySet => at.give_set(at.set_a());
    Intersection => at.give_set(at.set_a() & at.set_b());
    Union => at.give_set(at.set_a() | at.set_b());
    Difference => at.give_set(at.set_a() & !at.set_b());
    ExclusiveUnion => at.give_set(at.set_a() ^ at.set_b());
    Shift => at.give_set(at.shifted());
    ShiftAnd => at.give_set(at.shifted() & at.set_b());
    ShiftOr => at.give_set(at.shifted() | at.set_b());
    LessShift => at.give_set(at.set_b() & !at.shifted());
    Run<IS_ONE_WAY: bool = false> => ray(at, Ray::Run, IS_ONE_WAY);
    Past => ray(at, Ray::Past, false);
    Sight => ray(at, Ray::Sight, false);
    Flood => {
        let (instruction, geometry, place) = (at.instruction(), at.linked.geometry(W), 3 * at.linked.width * at.wide() as usize);
        if const { W > 2 } {
            geometry.word_floods.run(at.registers, instruction, &mut at.core.flood_memory[place..][..3 * W]);
            return at.spend(W as i64 / 4);
        }
        let (from, through) = (at.set_a(), at.set_b());
        let flooded = geometry.flood(from, through, instruction.small as u8, &mut at.core.flood_memory[place..][..3 * W]);
        at.give_set(flooded)
    };
    Spread => {
        let (table, through) = (&at.linked.program.set_tables[usize::from(at.small())], at.set_b());
        let (mut reached, mut front) = (Set::EMPTY, at.set_a() & through);
        while front.any() {
            reached = reached | front;
            front = front.bits().fold(Set::EMPTY, |all, bit| all | Set::read(table, bit as usize * W)) & through & !reached;
        }
        at.give_set(reached);
        spend_on(at, reached)
    };
    Map<IS_ONE_CELL: bool = false> => {
        let table = &at.linked.program.set_tables[usize::from(at.small())];
        let (cells, stride) = (at.set_a(), at.linked.width);
        if IS_ONE_CELL || (W > 4 && at.wide() != 0) {
            let row = (cells.lowest() % Set::<W>::BITS) as usize;
            return at.give_set(Set::read(table, row * stride).when(cells.any()));
        }
        at.give_set(cells.bits().fold(Set::EMPTY, |all, bit| all | Set::read(table, bit as usize * stride)));
        spend_on(at, cells)
    };
    First => {
        let (linked, table) = (at.linked, usize::from(at.small()));
        at.give_set(linked.orders[table].first(at.set_a(), |bit| linked.program.number_tables[table][bit as usize]))
    };
    Follow => {
        let (pieces, from, to) = (at.set_a(), at.set_b(), at.set_c());
        at.give_set(follow(pieces, from, to))
    };
    SelectSet => {
        let (a, b, is_first) = (at.set_a(), at.set_b(), at.numbers()[2] != 0);
        at.give_set(a.when(is_first) | b.when(!is_first))
    };
    KeepIfMeets => {
        let (kept, b, c) = (at.set_a(), at.set_b(), at.set_c());
        at.give_set(kept.when((b & c).any()))
    };
}

// Numbers.
operations! { at;
    Copy for any_width => at.give_number(at.numbers()[0]);
    Meets => at.give_number((at.set_a() & at.set_b()).any());
    CountBoth => at.give_number((at.set_a() & at.set_b()).count());
    Lookup => {
        let table = &at.linked.program.number_tables[usize::from(at.small())];
        let bit = Some(at.set_a().lowest()).filter(|&bit| bit < Set::<W>::BITS);
        at.give_number(bit.and_then(|bit| table.get(bit as usize)).map_or(0, |number| *number))
    };
    Entry for any_width => {
        let table = &at.linked.program.number_tables[usize::from(at.small())];
        at.give_number(table.get(at.numbers()[0] as usize).map_or(0, |number| *number))
    };
    Distance => {
        let (board, a, b) = (&at.linked.program.board, at.set_a(), at.set_b());
        let cell = |set: Set<W>| board.cell_at_bit((set.lowest() % Set::<W>::BITS) as usize).filter(|_| set.any());
        at.give_number(cell(a).zip(cell(b)).map_or(0, |(a, b)| board.distance(a, b)))
    };
    /// A `LENGTH` of 0 stands for the instruction's own.
    Lines<LENGTH: u16 = 0> => {
        let length = if LENGTH == 0 { at.small() } else { LENGTH };
        at.give_number(at.linked.geometry(W).has_line(at.processor, at.set_a(), length.into()))
    };
    Leads for any_width => {
        let (program, instruction, routes) = (&at.linked.program, at.instruction(), &mut at.core.routes);
        if routes.is_empty() {
            routes.resize(program.floods, Default::default());
        }
        let sets = [instruction.a, instruction.b, instruction.c];
        let sets = sets.map(|register| &at.registers[usize::from(register)..][..program.board.width]);
        let table = &program.set_tables[usize::from(instruction.small)];
        let (is_found, entered) = routes[instruction.wide as usize].find(table, sets);
        at.give_number(is_found);
        at.spend(entered as i64 / 16)
    };
    Correct => {
        let keys = at.linked.keys.of_bits(at.wide() as usize, at.set_a().bits());
        at.give_number(at.numbers()[1] ^ keys as i64)
    };
    Repeats for any_width => {
        let hash = hash(at);
        let history = at.wide() as usize;
        let repeats = at.core.repeats(&at.linked.program, history, at.registers, hash);
        at.give_number(repeats as i64)
    };
    Snapshot => {
        let (cell, first) = (at.set_a(), 64 * usize::from(at.small()));
        let group = planes::<W, P, 0>(at)[first..].iter().take(64);
        let bits = group.rev().fold(0, |bits, plane| bits << 1 | i64::from((Set(*plane) & cell).any()));
        at.give_number(bits)
    };
    Arithmetic<OPERATOR: usize = 0> for any_width => {
        let [a, b, _] = at.numbers();
        match program::Arithmetic::ALL[OPERATOR].apply(a, b) {
            Some(result) => at.give_number(result),
            None => at.fail(if b == 0 { Trouble::DivisionByZero } else { Trouble::Overflow }),
        }
    };
    AddWithin for any_width => {
        let [number, least, most] = at.numbers();
        at.give_number(number.saturating_add(i64::from(at.wide() as i32)).max(least).min(most))
    };
    Select for any_width => {
        let [a, b, condition] = at.numbers();
        at.give_number(std::hint::select_unpredictable(condition != 0, a, b))
    };
    AskList for any_width => {
        let [_, offset, about] = at.numbers();
        let list = &at.registers[usize::from(at.instruction().a) + offset as usize..];
        at.give_number(list::answer(list, at.small(), about as u64))
    };
    CopyList for any_width => {
        let (from, to) = (usize::from(at.instruction().a) + at.numbers()[1] as usize, usize::from(at.instruction().to));
        let (used, size) = (list::size(list::length(&at.registers[from..])), at.wide() as usize);
        at.registers.copy_within(from..from + used, to);
        at.registers[to + used..to + size].fill(0);
        Flow::Next
    };
}

// Jumps and loops.
operations! { at;
    Jump for any_width => Flow::Jump(at.wide());
    JumpIfMeets<WHEN: bool = false> => at.jump_if((at.set_a() & at.set_b()).any() == WHEN);
    JumpIfOutside<WHEN: bool = false> => at.jump_if((at.set_a() & !at.set_b()).any() == WHEN);
    JumpIfEqual<WHEN: bool = false> for any_width => at.jump_if((at.numbers()[0] == at.numbers()[1]) == WHEN);
    JumpIfLess<WHEN: bool = false> for any_width => at.jump_if((at.numbers()[0] < at.numbers()[1]) == WHEN);
    Next => {
        let rest = at.set_a();
        if !rest.any() {
            return Flow::Jump(at.wide());
        }
        let cell = Set::single(rest.lowest());
        let left = at.instruction().a;
        (rest ^ cell).write(at.registers, left.into());
        at.give_set(cell);
        at.spend(W as i64)
    };
    NextWord for any_width => {
        let rest = at.numbers()[0] as u64;
        if rest == 0 {
            return Flow::Jump(at.wide());
        }
        at.registers[usize::from(at.instruction().a)] = rest & (rest - 1);
        at.give_number(rest.trailing_zeros() + u32::from(at.small()));
        at.spend(1)
    };
    Tick for any_width => at.spend(1);
    Overreach for any_width => at.fail(Trouble::Overreach);
}

// Calls.
operations! { at;
    Call for any_width => {
        let address = at.address();
        let routine = at.core.calls.push(&at.linked.program, at.registers, address);
        if let Flow::Leave = at.spend(CALL_FUEL) { Flow::Leave } else { Flow::Jump(routine) }
    };
    Return for any_width => Flow::Jump(at.core.calls.pop(&at.linked.program, at.registers));
    AbandonCalls for any_width => {
        at.core.calls.0.clear();
        Flow::Next
    };
    FollowInCallers for any_width => {
        let instruction = at.instruction();
        at.core.calls.follow(&at.linked.program, at.registers, instruction, &at.core.restacking);
        at.spend(at.core.calls.fuel())
    };
    TimesRunning for any_width => {
        let handler = ClauseId(at.small());
        let times = at.core.calls.times_running(&at.linked.program, handler);
        at.give_number(times);
        at.spend(at.core.calls.fuel())
    };
}

// Changes to the state. A `PLANES` of 0 stands for the program's own number.
operations! { at;
    Go<PLANES: usize = 0> => {
        let (from, to, occupied) = (at.set_a(), at.set_b(), Set::load(at.registers, 0));
        if !((from & occupied).any() && (to & !occupied).any()) {
            return Flow::Jump(at.wide());
        }
        if W > 4 {
            move_piece(at.registers, at.linked.program.schema.piece_planes, W, from.lowest() as u16, to.lowest() as u16);
            return Flow::Next;
        }
        for plane in planes::<W, P, PLANES>(at) {
            *plane = follow(Set(*plane), from, to).0;
            keep_scalar();
        }
        Flow::Next
    };
    Swap => {
        let (a, b) = (at.set_a(), at.set_b());
        for plane in planes::<W, P, 0>(at) {
            let cells = Set(*plane);
            *plane = (cells ^ (a | b).when((cells & a).any() != (cells & b).any())).0;
        }
        Flow::Next
    };
    Put => {
        let cells = at.set_a() & !Set::load(at.registers, 0);
        for plane in [0, at.instruction().b, at.instruction().c] {
            (Set::load(at.registers, plane) | cells).write(at.registers, plane.into());
        }
        Flow::Next
    };
    Remove<PLANES: usize = 0> => {
        let kept = !at.set_a();
        for plane in planes::<W, P, PLANES>(at) {
            *plane = (Set(*plane) & kept).0;
            keep_scalar();
        }
        Flow::Next
    };
    Restack for any_width => {
        let instruction = at.instruction();
        let is_done = at.core.restacking.run(&at.linked.program, &at.linked.stacks, at.registers, instruction);
        at.give_number(is_done);
        at.spend(at.core.restacking.fuel())
    };
    FollowStack for any_width => {
        let set = usize::from(at.instruction().a);
        at.core.restacking.follow(&mut at.registers[set..]);
        Flow::Next
    };
    Restock for any_width => {
        let (instruction, program, [store, word, amount]) = (at.instruction(), &at.linked.program, at.numbers());
        let done = match program.only_recounted(instruction, store as u64) {
            Some(store) => store.recount(at.registers, Word(word as u16), amount),
            None => at.core.restock(program, at.registers, instruction),
        };
        match done {
            Ok(()) => Flow::Next,
            Err(_) => at.fail(Trouble::Crowded),
        }
    };
    Remember for any_width => {
        let hash = hash(at);
        let history = at.wide() as usize;
        at.core.remember(&at.linked.program, history, at.registers, hash);
        Flow::Next
    };
    Forget for any_width => {
        let history = &at.linked.program.schema.histories[at.wide() as usize];
        at.core.forget(history, at.registers);
        Flow::Next
    };
    SwapSeats for any_width => {
        at.core.header.rotation = (at.core.header.rotation + 1) % at.linked.program.schema.owners.len() as u8;
        Flow::Next
    };
    Refuse for any_width => log(at);
    Trace for any_width => log(at);
    Note for any_width => log(at);
    Label for any_width => unreachable!("the label at {} was left in the program", at.address());
}

#[inline(always)]
fn hash<const W: usize, P: Processor>(at: &mut At<W, P>) -> u64 {
    let (player, correction) = (at.small(), at.numbers()[0] as u64);
    at.core.hasher.hash(&at.linked.keys, at.registers, player, correction)
}

#[inline(always)]
fn log<const W: usize, P: Processor>(at: &mut At<W, P>) -> Flow {
    let instruction = at.instruction();
    at.core.log_instruction(&at.linked.program, at.registers, instruction);
    Flow::Next
}

#[inline(always)]
fn ray<const W: usize, P: Processor>(at: &mut At<W, P>, kind: Ray, is_one_way: bool) -> Flow {
    let (from, through, ways, geometry) = (at.set_a(), at.set_b(), at.small() as u8, at.linked.geometry(W));
    at.give_set(if is_one_way {
        geometry.run_one_way(from, through, ways.trailing_zeros() as usize % 8)
    } else {
        geometry.ray(at.processor, kind, from, through, ways)
    })
}

/// On a large board, work that goes cell by cell costs fuel, or a loop around it could run for minutes.
#[inline(always)]
fn spend_on<const W: usize, P: Processor>(at: &mut At<W, P>, cells: Set<W>) -> Flow {
    if W > 2 { at.spend(i64::from(cells.count() / 16)) } else { Flow::Next }
}

#[inline(always)]
fn planes<'a, const W: usize, P: Processor, const PLANES: usize>(at: &'a mut At<W, P>) -> &'a mut [[u64; W]] {
    let count = if PLANES == 0 { at.linked.program.schema.piece_planes } else { PLANES };
    &mut at.registers.as_chunks_mut().0[..count]
}

#[inline(always)]
fn follow<const W: usize>(pieces: Set<W>, from: Set<W>, to: Set<W>) -> Set<W> {
    pieces ^ (from | to).when((pieces & from).any())
}
