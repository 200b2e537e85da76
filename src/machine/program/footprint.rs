//! What the moves of a decision can write, so that a look-ahead keeps no more than that.

use super::{Instruction, Obligation, Op, Operand, Program};
use rustc_hash::FxHashSet;
use std::ops::Range;

/// Moves that lead to more instructions than this are taken to write everything.
const MOST_FOLLOWED: usize = 20_000;
/// So few blank words cost less to copy than to leave out.
const MOST_BLANKS_KEPT: usize = 3;

pub struct Footprint {
    /// The registers to put back. No history is among them, since those are undone word by word.
    pub spans: Vec<Range<usize>>,
    /// Whether its moves make no calls and swap no seats.
    pub is_in_registers: bool,
    /// The bodies of the moves that write nothing which its checks read, in order.
    pub unchecked: Vec<u32>,
    pub narrow: Option<u32>,
}

impl Footprint {
    /// That of any code.
    pub fn whole(program: &Program) -> Self {
        let spans = spans(program, vec![true; program.changing]);
        Self { spans, is_in_registers: false, unchecked: Vec::new(), narrow: None }
    }

    /// That of the site whose `Ask` is at an address, up to the next site or, where chains are searched, to the turn's end.
    pub fn of_site(program: &Program, ask: u32) -> Self {
        let (site, lines) = (program.site_at(ask), (ask + 1..).zip(&program.code[ask as usize + 1..]));
        let gathering = lines.take_while(|(_, line)| !matches!(line.op, Op::Ask | Op::Decide));
        let narrow = gathering.clone().find(|(_, line)| line.op == Op::Narrow).map(|(address, _)| address);
        let offers = gathering.filter(|(_, line)| line.op.offers());
        let mut bodies: Vec<u32> = offers.map(|(_, line)| program.offers[line.wide as usize].body).collect();
        bodies.sort_unstable();
        bodies.dedup();
        let is_searched = program.sites.iter().flat_map(|site| &site.obligations).any(Obligation::looks_ahead);
        let Some(reached) = reached(program, bodies.clone(), is_searched) else {
            return Self { narrow, ..Self::whole(program) };
        };
        let mut kept = vec![false; program.changing];
        let written = reached.iter().map(|line| written(program, line));
        written.for_each(|span| kept[span].fill(true));
        for &register in &program.held[program.code[ask as usize].wide as usize] {
            kept[usize::from(register)] = true;
        }
        let leaves_registers = |line: &Instruction<u16>| {
            matches!(line.op, Op::Call | Op::Return | Op::AbandonCalls | Op::FollowInCallers | Op::SwapSeats)
        };
        let checks: Vec<u32> = site.checks.iter().map(|&(_, check)| check).collect();
        let read = (!checks.is_empty() && !program.is_plain).then(|| read_by(program, checks)).flatten();
        bodies.retain(|&body| read.as_ref().is_some_and(|read| !can_matter(program, body, read)));
        let is_in_registers = !reached.iter().any(leaves_registers);
        Self { spans: spans(program, kept), is_in_registers, unchecked: bodies, narrow }
    }
}

fn spans(program: &Program, mut kept: Vec<bool>) -> Vec<Range<usize>> {
    program.schema.histories.iter().for_each(|history| kept[history.registers()].fill(false));
    let mut start = 0;
    for run in program.blanks.chunk_by(bool::eq) {
        if run[0] && run.len() > MOST_BLANKS_KEPT {
            kept[start..][..run.len()].fill(false);
        }
        start += run.len();
    }
    (0..).zip(&mut kept).for_each(|(register, is_kept)| *is_kept &= !program.is_blank(register));
    let (mut spans, mut start) = (Vec::new(), 0);
    for run in kept.chunk_by(bool::eq) {
        spans.extend(run[0].then_some(start..start + run.len()));
        start += run.len();
    }
    spans
}

/// The instructions that can run from some addresses before a turn begins. `None` if they are too many.
fn reached(program: &Program, mut waiting: Vec<u32>, passes_sites: bool) -> Option<Vec<Instruction<u16>>> {
    let (mut seen, mut lines, mut has_returned) = (FxHashSet::default(), Vec::new(), false);
    while let Some(address) = waiting.pop() {
        let line = program.code[address as usize];
        if line.op == Op::Turn || (line.op == Op::Ask && !passes_sites) || !seen.insert(address) {
            continue;
        }
        if lines.len() == MOST_FOLLOWED {
            return None;
        }
        lines.push(line);
        waiting.extend(line.op.falls_through().then_some(address + 1));
        waiting.extend(line.op.jumps().then_some(line.wide));
        waiting.extend(line.op.offers().then(|| program.offers[line.wide as usize].body));
        waiting.extend((line.op == Op::Call).then(|| program.call_at(address).routine));
        if line.op == Op::Return && !std::mem::replace(&mut has_returned, true) {
            waiting.extend((1..).zip(&program.code).filter(|(_, line)| line.op == Op::Call).map(|(next, _)| next));
        }
    }
    Some(lines)
}

fn words(program: &Program, register: u16, operand: Operand) -> Range<usize> {
    let (first, state) = (usize::from(register), program.schema.initial.len());
    let size = if operand == Operand::Number { 1 } else { program.board.width };
    first.min(state)..(first + size).min(state)
}

/// The part of the state that an instruction may write, histories aside.
fn written(program: &Program, line: &Instruction<u16>) -> Range<usize> {
    use Op::*;
    let (planes, state) = (program.schema.piece_planes * program.board.width, program.schema.initial.len());
    match line.op {
        op if op.is_pure() => op.gives().map_or(0..0, |result| words(program, line.to, result)),
        Go | Swap | Put | Remove | Restack => 0..planes,
        Restock => planes..state,
        Next | NextWord | Tick | Overreach | Call | Return | AbandonCalls | FollowInCallers | SwapSeats => 0..0,
        Remember | Forget | Finish | Answer | Ask | KeepCell | KeepNumber | Weigh | Attempt | Narrow | Decide => 0..0,
        Confirm | Refuse | Trace | Note => 0..0,
        op if op.offers() => 0..0,
        _ => 0..state,
    }
}

/// For each register of the state, whether some checks read it. `None` if they may read more than their operands.
fn read_by(program: &Program, checks: Vec<u32>) -> Option<Vec<bool>> {
    use Op::*;
    let mut read = vec![false; program.schema.initial.len()];
    for line in reached(program, checks, false)? {
        match line.op {
            CopySet | Intersection | Union | Difference | ExclusiveUnion | Shift | ShiftAnd | ShiftOr | LessShift => {}
            Run | Past | Sight | Flood | Spread | Map | First | SelectSet | KeepIfMeets | Next | NextWord | Tick => {}
            Copy | Meets | CountBoth | Lookup | Entry | Distance | Lines | Arithmetic | AddWithin | Select => {}
            Leads | Jump | Answer => {}
            op if op.tests() => {}
            _ => return None,
        }
        for (&operand, register) in line.op.reads().iter().zip([line.a, line.b, line.c]) {
            read[words(program, register, operand)].fill(true);
        }
    }
    Some(read)
}

/// Whether a move can write any of some registers. One whose sums may fail is played too, so that they do.
fn can_matter(program: &Program, body: u32, read: &[bool]) -> bool {
    let matters = |line: &Instruction<u16>| {
        let can_fail = matches!((line.op, line.wide), (Op::Arithmetic, 0) | (Op::Overreach | Op::IsLegal, _));
        can_fail || read[written(program, line)].contains(&true)
    };
    reached(program, vec![body], false).is_none_or(|lines| lines.iter().any(matters))
}
