//! The interpreter's loop.

use super::set::Set;
use super::{Core, FUEL, Goal, MAX_CHOICES, Pause, Progress, Registers, Stop, TAKE, Trouble};

use crate::program::{Arithmetic, Op, Program, Ray};

/// What one decision or turn costs in fuel, so that an endless run of them ends soon.
const DECISION_FUEL: i64 = 40;

#[inline(always)]
pub fn execute<const W: usize, const FAST: bool>(
    program: &Program,
    registers: &mut Registers,
    core: &mut Core,
    start: u32,
    goal: &mut Goal,
) -> Result<Pause, Stop> {
    let (code, planes) = (program.code.as_slice(), W * program.schema.piece_planes);
    let mut next = start as usize;
    if start & TAKE != 0 {
        let choice = core.offers.locate_within::<W, FAST>(start & !TAKE);
        core.note_decision(program, choice, program.site_at(core.header.resume).player.is_some(), false);
        next = core.offers.deliver::<W>(program, registers, choice) as usize;
    }
    loop {
        let instruction = &code[next];
        next += 1;
        let (small, wide) = (|| u32::from(instruction.small), || instruction.wide as usize);
        macro_rules! set {
            ($operand:ident) => {
                Set::<W>::load(registers, instruction.$operand)
            };
        }
        macro_rules! number {
            ($operand:ident) => {
                (registers[usize::from(instruction.$operand)] as i64)
            };
        }
        macro_rules! give_set {
            ($set:expr) => {
                $set.write(registers, usize::from(instruction.to))
            };
        }
        macro_rules! give_number {
            ($number:expr) => {
                registers[usize::from(instruction.to)] = i64::from($number) as u64
            };
        }
        macro_rules! jump_if {
            ($condition:expr) => {
                if ($condition) == (instruction.small != 0) {
                    // Keeps this a branch: a conditional move would hold up the next instruction's fetch.
                    std::hint::cold_path();
                    next = wide();
                }
            };
        }
        macro_rules! fail {
            ($trouble:expr) => {{
                std::hint::cold_path();
                return Err(Stop($trouble, next as u32 - 1));
            }};
        }
        macro_rules! spend {
            ($fuel:expr) => {{
                core.fuel -= $fuel;
                if core.fuel < 0 {
                    fail!(Trouble::Endless);
                }
            }};
        }
        macro_rules! shifted {
            () => {
                set!(a).rotate(small()) & set!(c)
            };
        }
        macro_rules! ray {
            ($kind:expr) => {
                give_set!(core.geometry.ray($kind, set!(a), set!(b), instruction.small as u8))
            };
        }
        match instruction.op {
            Op::CopySet => give_set!(set!(a)),
            Op::Intersection => give_set!(set!(a) & set!(b)),
            Op::Union => give_set!(set!(a) | set!(b)),
            Op::Difference => give_set!(set!(a) & !set!(b)),
            Op::Shift => give_set!(shifted!()),
            Op::ShiftAnd => give_set!(shifted!() & set!(b)),
            Op::LessShift => give_set!(set!(b) & !shifted!()),
            Op::ShiftOr => give_set!(shifted!() | set!(b)),
            Op::Run => ray!(Ray::Run),
            Op::Past => ray!(Ray::Past),
            Op::Sight => ray!(Ray::Sight),
            Op::Flood => {
                let memory = &mut core.flood_memory[3 * W * wide()..][..3 * W];
                give_set!(core.geometry.flood(set!(a), set!(b), instruction.small as u8, memory));
            }
            Op::Map => {
                let table = &program.set_tables[small() as usize];
                give_set!(set!(a).bits().fold(Set::<W>::EMPTY, |all, bit| all | Set::read(table, bit as usize * W)));
            }
            Op::First => {
                let table = &program.number_tables[small() as usize];
                give_set!(set!(a).bits().min_by_key(|&bit| table[bit as usize]).map_or(Set::<W>::EMPTY, Set::single));
            }
            Op::Follow => give_set!(follow(set!(a), set!(b), set!(c))),
            Op::SelectSet => give_set!(set!(a).when(number!(c) != 0) | set!(b).when(number!(c) == 0)),
            Op::KeepIfMeets => give_set!(set!(a).when((set!(b) & set!(c)).any())),
            Op::Copy => give_number!(number!(a)),
            Op::Meets => give_number!((set!(a) & set!(b)).any()),
            Op::CountBoth => give_number!((set!(a) & set!(b)).count()),
            Op::Lookup => {
                give_number!(program.number_tables[small() as usize].get(set!(a).lowest() as usize).map_or(0, |n| *n));
            }
            Op::Distance => {
                let cell = |set: Set<W>| {
                    program.board.cell_at_bit((set.lowest() % Set::<W>::BITS) as usize).filter(|_| set.any())
                };
                give_number!(cell(set!(a)).zip(cell(set!(b))).map_or(0, |(a, b)| program.board.distance(a, b)));
            }
            Op::Lines => give_number!(core.geometry.has_line(set!(a), small())),
            Op::Repeats => give_number!(core.hasher.repeats(program, registers, wide(), instruction.small)),
            Op::Snapshot => {
                let (cell, first) = (set!(a), 64 * W * small() as usize);
                let group = registers[first..planes.min(first + 64 * W)].as_chunks::<W>().0;
                give_number!(
                    group.iter().rev().fold(0, |bits, plane| bits << 1 | i64::from((Set(*plane) & cell).any()))
                );
            }
            Op::Arithmetic => match Arithmetic::ALL[small() as usize].apply(number!(a), number!(b)) {
                Some(result) => give_number!(result),
                None => fail!(if number!(b) == 0 { Trouble::DivisionByZero } else { Trouble::Overflow }),
            },
            Op::AddWithin => {
                give_number!(
                    number!(a).saturating_add(i64::from(instruction.wide as i32)).max(number!(b)).min(number!(c))
                );
            }
            Op::Select => give_number!(std::hint::select_unpredictable(number!(c) != 0, number!(a), number!(b))),

            Op::Jump => next = wide(),
            Op::JumpIfMeets => jump_if!((set!(a) & set!(b)).any()),
            Op::JumpIfOutside => jump_if!((set!(a) & !set!(b)).any()),
            Op::JumpIfEqual => jump_if!(number!(a) == number!(b)),
            Op::JumpIfLess => jump_if!(number!(a) < number!(b)),
            Op::JumpIfOffers => jump_if!(core.offers.total != 0),
            Op::Next => {
                let rest = set!(a);
                if rest.any() {
                    let cell = Set::<W>::single(rest.lowest());
                    (rest ^ cell).write(registers, usize::from(instruction.a));
                    give_set!(cell);
                    spend!(W as i64);
                } else {
                    next = wide();
                }
            }
            Op::Tick => spend!(1),

            Op::Go => {
                let (from, to, occupied) = (set!(a), set!(b), Set::<W>::load(registers, 0));
                if (from & occupied).any() && (to & !occupied).any() {
                    for plane in registers[..planes].as_chunks_mut::<W>().0 {
                        *plane = follow(Set(*plane), from, to).0;
                        keep_scalar();
                    }
                } else {
                    next = wide();
                }
            }
            Op::Swap => {
                let (a, b) = (set!(a), set!(b));
                for plane in registers[..planes].as_chunks_mut::<W>().0 {
                    let cells = Set(*plane);
                    *plane = (cells ^ (a | b).when((cells & a).any() != (cells & b).any())).0;
                }
            }
            Op::Put => {
                let cells = set!(a) & !Set::<W>::load(registers, 0);
                for plane in [0, instruction.b, instruction.c] {
                    (Set::<W>::load(registers, plane) | cells).write(registers, usize::from(plane));
                }
            }
            Op::Remove => {
                let kept = !set!(a);
                for plane in registers[..planes].as_chunks_mut::<W>().0 {
                    *plane = (Set(*plane) & kept).0;
                    keep_scalar();
                }
            }
            Op::Remember => core.hasher.remember(program, registers, wide(), instruction.small),
            Op::Forget => registers[program.schema.histories[wide()].registers()].fill(0),
            Op::SwapSeats => core.header.rotation = (core.header.rotation + 1) % program.schema.owners.len() as u8,

            Op::Turn => {
                let was_under_way = core.header.progress != Progress::BetweenTurns;
                let was_played = core.header.progress > Progress::Begun;
                core.close_turn();
                core.header.resume = next as u32 - 1;
                (core.header.turn, core.header.phase) = (instruction.small as u8, instruction.wide as u16);
                match goal {
                    Goal::Playout(_, limit) if was_played => {
                        if core.header.turns >= *limit {
                            *goal = Goal::Decision;
                        }
                        core.fuel = FUEL;
                    }
                    Goal::TurnOrDecision | Goal::Ask | Goal::Offers if was_under_way => return Ok(Pause::Turn),
                    _ => spend!(DECISION_FUEL),
                }
                core.header.progress = Progress::Begun;
                // Most turns ask at once.
                if matches!(goal, Goal::Playout(..)) && code[next].op == Op::Ask {
                    core.header.resume = next as u32;
                    core.offers.clear();
                    next += 1;
                }
            }
            Op::Finish => {
                core.close_turn();
                core.header.result = Some(number!(a) as u8);
                core.header.resume = 0;
                core.offers.clear();
                return Ok(Pause::Finished);
            }
            Op::Answer => return Ok(Pause::Answer(number!(a))),

            Op::Ask => {
                core.header.resume = next as u32 - 1;
                core.offers.clear();
                if matches!(goal, Goal::Ask) {
                    return Ok(Pause::Ask);
                }
            }
            Op::KeepCell | Op::KeepNumber => {
                let value = if instruction.op == Op::KeepCell { set!(a).lowest().into() } else { number!(a) };
                let Ok(value) = i32::try_from(value) else { fail!(Trouble::Overflow) };
                if core.offers.kept.len() * W > MAX_CHOICES {
                    fail!(Trouble::TooManyChoices);
                }
                core.offers.kept.push(value);
            }
            Op::OfferOne => core.offers.add(instruction.wide, Set::<W>::single(0)),
            Op::OfferBoth => core.offers.add(instruction.wide, set!(a) & set!(b)),
            Op::OfferDifference => core.offers.add(instruction.wide, set!(a) & !set!(b)),
            Op::OfferShift => core.offers.add(instruction.wide, shifted!() & set!(b)),
            Op::Weigh => {
                if let Some(head) = core.offers.heads.last_mut() {
                    head.weight = number!(a).clamp(1, u32::MAX.into()) as u32;
                }
            }
            Op::Narrow => {
                if matches!(goal, Goal::Offers) {
                    return Ok(Pause::Decision);
                }
                if core.offers.total > 0 && core.narrow(program, registers)? {
                    next = wide();
                }
            }
            Op::Decide => {
                let total = core.offers.total;
                if matches!(goal, Goal::Offers) {
                    return Ok(Pause::Decision);
                }
                if total == 0 {
                    next = wide();
                    continue;
                }
                let by_player = instruction.small != 0;
                let is_first = by_player && core.header.progress != Progress::PlayerHasDecided;
                let at_once = total == 1 && !(is_first && core.header.progress != Progress::BetweenTurns);
                let index = match goal {
                    _ if at_once => 0,
                    Goal::Playout(random, _) => {
                        core.decisions += 1;
                        if by_player { random.below(total) } else { core.offers.draw_by_weight(random) }
                    }
                    _ => return Ok(Pause::Decision),
                };
                spend!(DECISION_FUEL);
                let choice = core.offers.locate_within::<W, FAST>(index);
                core.note_decision(program, choice, by_player, at_once);
                next = core.offers.deliver::<W>(program, registers, choice) as usize;
            }
            Op::Refuse | Op::Trace | Op::Note | Op::Label => core.log_instruction(program, registers, instruction),
        }
    }
}

#[inline(always)]
fn follow<const W: usize>(pieces: Set<W>, from: Set<W>, to: Set<W>) -> Set<W> {
    pieces ^ (from | to).when((pieces & from).any())
}

/// Stops the compiler from vectorising a loop over planes: wide loads would wait for the narrow stores before them.
#[inline(always)]
fn keep_scalar() {
    std::hint::black_box(());
}
