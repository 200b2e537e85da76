//! Removes from a finished function the work whose result goes unused, and the masks that make no difference.
//!
//! Each shift is masked to the board, yet the result mostly meets a narrower mask before anything looks at it.

use cranelift_codegen::entity::{EntityRef, SecondaryMap};
use cranelift_codegen::ir::{DataFlowGraph, Function, Inst, InstructionData, Opcode, Value};

/// Some bits of each value.
type BitsOf = SecondaryMap<Value, u64>;

pub fn tidy(function: &mut Function) {
    let function = &mut function.stencil;
    // They are numbered as they were made, and so each comes after the makers of its operands.
    let instructions = (0..function.dfg.num_insts()).map(Inst::new);
    let (graph, mut possible) = (&mut function.dfg, BitsOf::with_default(u64::MAX));
    for instruction in instructions.clone() {
        if let &[result] = graph.inst_results(instruction) {
            possible[result] = possible_bits(graph, instruction, &possible);
        }
    }
    // `None` for a value that nothing uses.
    let mut needed = SecondaryMap::<Value, Option<u64>>::new();
    for instruction in instructions.rev() {
        let results = graph.inst_results(instruction);
        if !results.is_empty()
            && !acts(graph.insts[instruction].opcode())
            && results.iter().all(|&result| needed[result].is_none())
        {
            function.layout.remove_inst(instruction);
            continue;
        }
        let result = results.first().copied();
        let wanted = result.and_then(|result| needed[result]).unwrap_or(u64::MAX);
        let mut need = |value: Value, bits: u64| *needed[value].get_or_insert(0) |= bits;
        match graph.insts[instruction] {
            InstructionData::Binary { opcode: Opcode::Band, args: [a, b] } => {
                let is_b_narrower = constant(graph, b).is_some()
                    || (constant(graph, a).is_none() && possible[b].count_ones() <= possible[a].count_ones());
                let (word, mask) = if is_b_narrower { (a, b) } else { (b, a) };
                let is_idle = constant(graph, mask).is_some_and(|mask| wanted & possible[word] & !mask == 0);
                if let Some(result) = result.filter(|_| is_idle) {
                    graph.clear_results(instruction);
                    graph.change_to_alias(result, word);
                    function.layout.remove_inst(instruction);
                    need(word, wanted);
                } else {
                    need(word, wanted & possible[mask]);
                    need(mask, wanted);
                }
            }
            InstructionData::Binary {
                opcode: opcode @ (Opcode::Ishl | Opcode::Ushr | Opcode::Rotl),
                args: [a, by],
            } => {
                need(a, constant(graph, by).map_or(u64::MAX, |by| moved_back(opcode, wanted, by as u32 % 64)));
                need(by, 63);
            }
            InstructionData::Binary { opcode: Opcode::Bor | Opcode::Bxor, args } => {
                args.into_iter().for_each(|value| need(value, wanted));
            }
            InstructionData::Unary { opcode: Opcode::Bnot, arg } => need(arg, wanted),
            _ => graph.inst_values(instruction).for_each(|value| need(value, u64::MAX)),
        }
    }
}

fn acts(opcode: Opcode) -> bool {
    opcode.is_call() || opcode.can_store() || opcode.can_trap() || opcode.other_side_effects()
}

pub fn constant(graph: &DataFlowGraph, value: Value) -> Option<u64> {
    match graph.insts[graph.value_def(value).inst()?] {
        InstructionData::UnaryImm { opcode: Opcode::Iconst, imm } => Some(imm.bits() as u64),
        _ => None,
    }
}

/// The bits that an instruction's result can have.
fn possible_bits(graph: &DataFlowGraph, instruction: Inst, possible: &BitsOf) -> u64 {
    match graph.insts[instruction] {
        InstructionData::UnaryImm { opcode: Opcode::Iconst, imm } => imm.bits() as u64,
        InstructionData::Binary { opcode, args: [a, b] } => match (opcode, constant(graph, b)) {
            (Opcode::Band, _) => possible[a] & possible[b],
            (Opcode::Bor | Opcode::Bxor, _) => possible[a] | possible[b],
            (Opcode::Ishl, Some(by)) => possible[a] << (by % 64),
            (Opcode::Ushr, Some(by)) => possible[a] >> (by % 64),
            (Opcode::Rotl, Some(by)) => possible[a].rotate_left(by as u32),
            _ => u64::MAX,
        },
        _ => u64::MAX,
    }
}

/// Where some bits of a shift's result came from.
fn moved_back(shift: Opcode, bits: u64, by: u32) -> u64 {
    match shift {
        Opcode::Ishl => bits >> by,
        Opcode::Ushr => bits << by,
        _ => bits.rotate_right(by),
    }
}
