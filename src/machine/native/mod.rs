//! Translates a program to machine code, with Cranelift.
//!
//! The code works on the interpreter's own registers and [`Core`](super::interpreter::inside::Core), and does only the
//! common case of each instruction. Before anything else (a pause, an error, the end of a budget) it stores what it
//! holds and hands that instruction to the interpreter, so the two cannot differ there. For an opcode that it has no
//! translation for, it calls the interpreter's handler.

mod builder;
mod calling;
mod deciding;
mod delivering;
mod executable;
mod flow;
mod geometry;
mod histories;
mod liveness;
mod narrowing;
mod offering;
mod operations;
mod path;
mod places;
mod plan;
mod predication;
mod sets;
mod translator;
mod trial;
mod wide;

use super::interpreter::{Goal, Header, Linked, Machine, Profile};
use model::Random;
use plan::NativePlan;
use std::sync::Arc;

/// Larger programs would keep their user waiting for seconds.
const MOST_INSTRUCTIONS: usize = 30_000;
const SAMPLED_STEPS: u64 = 100_000;
const SAMPLED_STEPS_FOR_EACH_INSTRUCTION: u64 = 200;
const SAMPLED_TURNS: u32 = 500;
/// So that the sample of a slow game ends soon after it is large enough.
const TURNS_AT_A_TIME: u32 = 50;

/// Where that cannot be done, as on a system that forbids new code, the program stays on the interpreter.
pub fn install(linked: &Arc<Linked>) {
    let program = &*linked.program;
    if program.code.len() > MOST_INSTRUCTIONS {
        return;
    }
    let plan = NativePlan::new(program, sample(linked));
    if let Some(code) = executable::compile(linked, &plan) {
        linked.shortcut.get_or_init(|| Box::new(code));
    }
}

/// Some random games show which paths are common, and which branches cannot be guessed.
fn sample(linked: &Arc<Linked>) -> Profile {
    let (program, mut random) = (&*linked.program, Random::new(0));
    let steps = SAMPLED_STEPS + SAMPLED_STEPS_FOR_EACH_INSTRUCTION * program.code.len() as u64;
    let (mut machine, start) = (Machine::new(linked.clone()), program.entries.start);
    let is_on = |machine: &Machine, ran: bool| ran && machine.core.offers.total > 0 && machine.steps_counted() < steps;
    machine.begin_profile();
    loop {
        machine.restore(Header { resume: start, ..Header::default() }, &program.schema.initial, None);
        let mut ran = machine.run(start, Goal::Decision).is_ok();
        if !is_on(&machine, ran) {
            return machine.end_profile();
        }
        while is_on(&machine, ran) && machine.core.header.turns < SAMPLED_TURNS {
            let index = machine.core.offers.draw_by_weight(&mut random);
            ran = machine.playout(index, &mut random, machine.core.header.turns + TURNS_AT_A_TIME).is_ok();
        }
    }
}
