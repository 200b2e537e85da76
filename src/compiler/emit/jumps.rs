//! Removes jumps that do nothing, and shortens those that lead to another jump.

use super::line::Line;
use machine::program::Op;
use rustc_hash::FxHashMap;

const MOST_HOPS: usize = 8;

pub(super) fn straighten(lines: &mut Vec<Line>) {
    thread(lines);
    let mut kept: Vec<Line> = Vec::with_capacity(lines.len());
    // Backwards, so that removing one jump can make the one before it needless too.
    for mut line in lines.drain(..).rev() {
        let instruction = &mut line.instruction;
        if instruction.op.is_pure() && instruction.op.jumps() && comes_next(&kept, instruction.wide) {
            continue;
        }
        if let (true, [after @ .., jump]) = (instruction.op.tests(), kept.as_slice())
            && jump.instruction.op == Op::Jump
            && comes_next(after, instruction.wide)
        {
            (instruction.wide, instruction.small) = (jump.instruction.wide, instruction.small ^ 1);
            kept.pop();
        }
        kept.push(line);
    }
    lines.extend(kept.into_iter().rev());
}

fn comes_next(reversed: &[Line], label: u32) -> bool {
    let labels = reversed.iter().rev().take_while(|line| line.instruction.op == Op::Label);
    labels.take(64).any(|line| line.instruction.wide == label)
}

fn thread(lines: &mut [Line]) {
    let (mut onward, mut next_jump) = (FxHashMap::default(), None);
    for Line { instruction, .. } in lines.iter().rev() {
        match instruction.op {
            Op::Label => onward.extend(next_jump.map(|target| (instruction.wide, target))),
            Op::Jump => next_jump = Some(instruction.wide),
            _ => next_jump = None,
        }
    }
    for Line { instruction, .. } in lines.iter_mut().filter(|line| line.instruction.op.jumps()) {
        for _ in 0..MOST_HOPS {
            let Some(&target) = onward.get(&instruction.wide) else { break };
            instruction.wide = target;
        }
    }
}
