//! From a profile to the rule text that the work was done for.

use super::interpreter::{InstructionCounts, Profile};
use super::program::{Instruction, Op, Operand, Program};
use model::source::Span;

/// In simple operations, as all these are.
const SURPRISE: u64 = 20;
const LOOK_AHEAD: u64 = 60;

/// What one instruction cost in all. It is an estimate, made from how often it ran.
pub struct InstructionCost {
    pub source: Span,
    pub work: u64,
    /// For the top of a loop over cells.
    pub cells: Option<CellsVisited>,
}

pub struct CellsVisited {
    pub count: u64,
    pub why: &'static str,
}

pub fn costs(program: &Program, profile: &Profile) -> Vec<InstructionCost> {
    let cost = |(address, (instruction, record)): (usize, (&Instruction<u16>, &InstructionCounts))| {
        let work = record.runs * work_of(program, *instruction) + record.surprises * SURPRISE;
        let count = match instruction.op {
            Op::Next | Op::First => record.runs - record.jumps,
            _ => 0,
        };
        let is_loop = instruction.op == Op::Next || (address > 0 && program.code[address - 1].op == Op::Tick);
        InstructionCost {
            source: program.sources[address],
            work: work
                + if matches!(instruction.op, Op::Narrow | Op::IsLegal | Op::Confirm) {
                    record.exits * LOOK_AHEAD
                } else {
                    0
                },
            cells: (is_loop && count > 0).then(|| CellsVisited { count, why: reason(program, address) }),
        }
    };
    program.code.iter().zip(&profile.records).enumerate().map(cost).collect()
}

fn work_of(program: &Program, instruction: Instruction<u16>) -> u64 {
    let Instruction { op, small, .. } = instruction;
    let (width, ways) = (program.width_of(instruction) as u64, u64::from(small.count_ones()));
    match op {
        Op::Run | Op::Past | Op::Sight => 4 * ways * width,
        Op::Flood | Op::Spread => 30 * width,
        Op::Lines | Op::Leads => 12 * width,
        Op::AskList | Op::Restock => 12,
        Op::Remember | Op::Repeats => 40,
        Op::Go | Op::Swap | Op::Remove | Op::Snapshot => 2 * width * program.schema.piece_planes as u64,
        Op::Restack => 20 * program.schema.piece_planes as u64,
        Op::Decide => 20,
        Op::Call | Op::Return => 15,
        _ if op.offers() => 4 + width,
        _ if op.reads().contains(&Operand::Set) => width,
        _ => 1,
    }
}

/// Why the loop that begins at an address cannot be done a set at a time, going by what is in it.
fn reason(program: &Program, top: usize) -> &'static str {
    if program.code[top].op != Op::Next {
        return "it acts on each in turn, since one may change what happens to the next";
    }
    let goes_back = |instruction: &Instruction<u16>| instruction.op == Op::Jump && instruction.wide as usize <= top;
    let body = &program.code[top + 1..];
    let body = &body[..body.iter().position(goes_back).unwrap_or(0)];
    let has = |ops: &[Op]| body.iter().any(|instruction| ops.contains(&instruction.op));
    let offers = body.iter().any(|instruction| instruction.op.offers());
    match () {
        _ if has(&[Op::Flood, Op::Spread]) => "each has a flood of its own",
        _ if has(&[Op::IsLegal, Op::Repeats]) => "it asks about the whole position for each",
        _ if has(&[Op::Distance]) => "each has a distance to work out, against a limit that varies",
        _ if has(&[Op::CountBoth]) => "each has a count of its own, over more than a few fixed cells around it",
        _ if offers && has(&[Op::Run, Op::Past, Op::Sight]) => "where each can go depends on what blocks its own lines",
        _ if offers => "its choices are not a few fixed steps from each",
        _ if has(&[Op::Next]) => "each is held against every cell of another set",
        _ if has(&[Op::Arithmetic, Op::Lookup]) => {
            "it does arithmetic for each that goes beyond adding and comparing counts"
        }
        _ => "each is tested against a set that itself depends on the cell",
    }
}
