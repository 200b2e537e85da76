//! Translates a program to machine code, with Cranelift.
//!
//! The code works on the interpreter's own registers and [`Core`](super::interpreter::inside::Core), and does only the
//! common case of each instruction. Before anything else (a pause, an error, the end of a budget) it stores what it
//! holds and hands that instruction to the interpreter, so the two cannot differ there. For an opcode that it has no
//! translation for, it calls the interpreter's handler. Of a long program, only what a sample of games ran is translated.

mod builder;
mod calling;
mod chance;
mod choosing;
mod deciding;
mod delivering;
mod depositing;
mod executable;
mod expecting;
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
mod spokes;
mod stores;
mod tidying;
mod translator;
mod trial;
mod vectors;
mod wide;

use super::interpreter::{Goal, Header, Linked, Machine, Profile};
use model::Random;
use plan::NativePlan;
use std::sync::Arc;

const SAMPLED_STEPS: u64 = 100_000;
const SAMPLED_STEPS_FOR_EACH_INSTRUCTION: u64 = 400;
const MOST_SAMPLED_STEPS: u64 = 5_000_000;
const SAMPLED_TURNS: u32 = 500;
/// So that the sample of a slow game ends soon after it is large enough.
const TURNS_AT_A_TIME: u32 = 50;

/// Where that cannot be done, as on a system that forbids new code, the program stays on the interpreter.
pub fn install(linked: &Arc<Linked>) {
    let plan = NativePlan::new(&linked.program, sample(linked));
    if !plan.is_entry.contains(&true) {
        return;
    }
    let with_deposits = depositing::is_available().then(|| executable::compile(linked, &plan, true));
    if let Some(code) = with_deposits.flatten().or_else(|| executable::compile(linked, &plan, false)) {
        linked.shortcut.get_or_init(|| Box::new(code));
    }
}

/// Some random games show which paths are common, and which branches cannot be guessed.
fn sample(linked: &Arc<Linked>) -> Profile {
    let (program, mut random) = (&*linked.program, Random::new(0));
    let steps = MOST_SAMPLED_STEPS.min(SAMPLED_STEPS + SAMPLED_STEPS_FOR_EACH_INSTRUCTION * program.code.len() as u64);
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
        // Bots ask for the scores, which a playout may never need. One that fails is sampled as far as it went.
        for &score in program.entries.scores.iter().flatten().filter(|_| ran) {
            let _ = machine.run(score, Goal::Ask);
        }
    }
}
