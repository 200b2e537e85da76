//! Gives each instruction the handler that suits it, the board's width and this processor.

use super::deciding::*;
use super::fusion;
use super::geometry::Geometry;
use super::history::Keys;
use super::linked::{Delivery, Handler, Linked, LinkedInstruction};
use super::operations::*;
use super::order::BitOrder;
use super::processor::Portable;
use super::stacks::Stacks;
use super::threading::{self, Build, Operation};
use crate::program::{Footprint, Instruction, Op, Program, TRIED, with_opcodes};
use model::board::WIDTHS;
use rustc_hash::FxHashSet;
use std::sync::{Arc, OnceLock};

/// A portable program uses no special instructions, even where the processor has them.
pub fn link(program: Arc<Program>, is_portable: bool) -> Linked {
    let by_width: [Box<dyn Handlers>; WIDTHS.len()] = [
        for_this_processor::<1>(is_portable),
        for_this_processor::<2>(is_portable),
        for_this_processor::<4>(is_portable),
        for_this_processor::<8>(is_portable),
        for_this_processor::<16>(is_portable),
        Box::new(AtWidth::<32, _>(Portable)),
        Box::new(AtWidth::<64, _>(Portable)),
    ];
    let at_width = |width: usize| &by_width[width.ilog2() as usize];
    let widths: Vec<usize> = program.code.iter().map(|&instruction| program.width_of(instruction)).collect();
    let unfused = |address: usize| at_width(widths[address]).unfused(&program, program.code[address]);
    let fused = |address: usize| {
        let width = widths.get(address + 1).filter(|&&next| next == widths[address])?;
        at_width(*width).fused(&program.code[address..])
    };
    assemble(&program, &unfused, &fused, at_width(program.offer_width).others())
}

fn for_this_processor<const W: usize>(is_portable: bool) -> Box<dyn Handlers> {
    #[cfg(target_arch = "x86_64")]
    if let Some(build) = super::x86::BitInstructions::detect().filter(|_| !is_portable) {
        return Box::new(AtWidth::<W, _>(build));
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = is_portable;
    Box::new(AtWidth::<W, _>(Portable))
}

/// Keeps only the bit of a word that has so many others below it.
#[cfg(feature = "native")]
pub extern "C" fn pick_bit(word: u64, rank: u64) -> u64 {
    1 << super::processor::Processor::nth_bit(Portable, word, rank as u32)
}

/// The handlers for one width of set.
trait Handlers {
    fn unfused(&self, program: &Program, instruction: Instruction<u16>) -> Handler;
    fn fused(&self, code: &[Instruction<u16>]) -> Option<Handler>;
    fn others(&self) -> ExtraHandlers;
}

struct AtWidth<const W: usize, B>(B);

impl<const W: usize, B: Build> Handlers for AtWidth<W, B> {
    fn unfused(&self, program: &Program, instruction: Instruction<u16>) -> Handler {
        special_handler::<W, _>(self.0, program, instruction)
            .unwrap_or_else(|| general_handler::<W>(self.0, program, instruction))
    }

    fn fused(&self, code: &[Instruction<u16>]) -> Option<Handler> {
        fusion::handler::<W, _>(self.0, code)
    }

    fn others(&self) -> ExtraHandlers {
        ExtraHandlers {
            take: self.0.handler::<W, Take>(),
            decide: self.0.handler::<W, Decide>(),
            deliver: self.0.handler::<W, Deliver>(),
        }
    }
}

/// The handlers that no opcode names.
struct ExtraHandlers {
    take: Handler,
    decide: Handler,
    deliver: Handler,
}

fn assemble(
    program: &Arc<Program>,
    unfused: &dyn Fn(usize) -> Handler,
    fused: &dyn Fn(usize) -> Option<Handler>,
    others: ExtraHandlers,
) -> Linked {
    let unfused: Vec<Handler> = (0..program.code.len()).map(unfused).chain([others.take]).collect();
    let handler = |address: usize| fused(address).unwrap_or(unfused[address]);
    let slot = |(address, &instruction)| LinkedInstruction { handler: handler(address as usize), instruction, address };
    let mut slots: Vec<LinkedInstruction> = (0..).zip(&program.code).map(slot).collect();
    let (window, address) = (threading::window(program.board.width), slots.len() as u32);
    let take = LinkedInstruction { handler: others.take, address, ..slots[0] };
    slots.resize(slots.len() + window, take);
    Linked {
        slots,
        unfused,
        shortcut: OnceLock::new(),
        keys: Keys::new(program),
        window,
        decide: others.decide,
        deliver: others.deliver,
        deliveries: program.offers.iter().map(|offer| Delivery::new(program, offer)).collect(),
        width: program.board.width,
        whole_geometry: Geometry::new(&program.board, program.board.width),
        flat_geometry: (program.flat_width < program.board.width)
            .then(|| Geometry::new(&program.board, program.flat_width)),
        stacks: Stacks::new(&program.board),
        orders: orders(program),
        footprints: program.sites.iter().map(|_| OnceLock::new()).collect(),
        whole: Footprint::whole(program),
        program: program.clone(),
    }
}

fn orders(program: &Program) -> Vec<BitOrder> {
    let firsts = program.code.iter().filter(|instruction| instruction.op == Op::First);
    let used: FxHashSet<usize> = firsts.map(|instruction| instruction.small.into()).collect();
    let order = |(table, places): (usize, &Vec<i64>)| {
        if used.contains(&table) { BitOrder::new(&program.board, places) } else { BitOrder::default() }
    };
    program.number_tables.iter().enumerate().map(order).collect()
}

/// An operation's handler. One that touches no set is built once, for every width.
fn built<const W: usize, O: Operation>(build: impl Build) -> Handler {
    if const { O::IS_FOR_ANY_WIDTH } { build.handler::<1, O>() } else { build.handler::<W, O>() }
}

/// The handler that is built for a setting, if its value is listed.
macro_rules! by {
    ($build:ident, $value:expr, $name:ident: $($listed:literal),*) => {
        match $value {
            $($listed => Some(built::<W, $name<$listed>>($build)),)*
            _ => None,
        }
    };
}

/// A faster handler for a common case. Each lengthens the build, so only narrow sets have them.
fn special_handler<const W: usize, B: Build>(
    build: B,
    program: &Program,
    instruction: Instruction<u16>,
) -> Option<Handler> {
    if const { W > 4 || !B::IS_TUNED } {
        return None;
    }
    match instruction.op {
        Op::Run if const { W <= 2 } => by!(build, instruction.small.is_power_of_two(), Run: true),
        Op::Map => by!(build, instruction.wide != 0, Map: true),
        Op::Lines => by!(build, instruction.small, Lines: 3, 4, 5),
        Op::Go => by!(build, program.schema.piece_planes, Go: 3, 4, 5, 6),
        Op::Remove => by!(build, program.schema.piece_planes, Remove: 3, 4, 5, 6),
        _ => None,
    }
}

fn general_handler<const W: usize>(build: impl Build, program: &Program, instruction: Instruction<u16>) -> Handler {
    let is_when_true = instruction.small != 0;
    let by_setting = match instruction.op {
        Op::Arithmetic => by!(build, instruction.small, Arithmetic: 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
        Op::JumpIfMeets => by!(build, is_when_true, JumpIfMeets: true),
        Op::JumpIfOutside => by!(build, is_when_true, JumpIfOutside: true),
        Op::JumpIfEqual => by!(build, is_when_true, JumpIfEqual: true),
        Op::JumpIfLess => by!(build, is_when_true, JumpIfLess: true),
        Op::JumpIfOffers => by!(build, is_when_true, JumpIfOffers: true),
        Op::Decide if instruction.small >= TRIED => Some(built::<W, DecideByTrial>(build)),
        Op::Decide if is_when_true && !program.is_plain => Some(built::<W, DecideQuickly>(build)),
        _ => None,
    };
    // Each opcode has an operation of its name, whose setting is by default 0 or false.
    macro_rules! by_name {
        ($($(#[$doc:meta])* $name:ident $reads:tt $gives:tt $effect:ident $control:ident;)*) => {
            match instruction.op {
                $(Op::$name => built::<W, $name>(build),)*
            }
        };
    }
    by_setting.unwrap_or_else(|| with_opcodes!(by_name))
}
