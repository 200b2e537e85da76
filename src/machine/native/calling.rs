//! How the machine code is called, and how it calls the interpreter back.

use crate::interpreter::Linked;
use crate::interpreter::inside::{Core, Exit, Registers};

/// What the code returns in place of an address when a handler has already said why the run stops.
pub const STOPPED: u64 = u64::MAX;

/// Takes the number of an entry, and gives the address of the instruction that the interpreter is to do.
pub type Function = unsafe extern "C" fn(*mut Registers, *mut Core, *const Surroundings, u64) -> u64;

/// Where the code finds what moves between runs.
#[repr(C)]
pub struct Surroundings<'a> {
    pub rows: *mut u64,
    pub kept: *mut i32,
    pub floods: *mut u64,
    pub hashed: *mut u64,
    pub tried: *mut u64,
    /// Up to these counts, a site's code has room to run until it next loops.
    pub most_row_words: u64,
    pub most_kept: u64,
    pub linked: &'a Linked,
}

/// The address of the function through which the code has a handler do an instruction. It gives 0 if the next follows.
pub fn handler_caller() -> u64 {
    unsafe extern "C" fn call(
        registers: *mut Registers,
        core: *mut Core,
        around: *const Surroundings,
        address: u64,
    ) -> u64 {
        // SAFETY: the code passes on the pointers that `advance` gave it, and uses none of them during the call.
        let (registers, core, linked) = unsafe { (&mut *registers, &mut *core, (*around).linked) };
        linked.step(core, registers, address as u32);
        u64::from(!matches!(core.exit, Exit::WindowUsedUp(next) if u64::from(next) == address + 1))
    }
    call as Function as usize as u64
}

/// The address of the function through which the code notes, for a look-ahead, that it is about to add a digest.
pub fn digest_noter() -> u64 {
    extern "C" fn note(registers: &Registers, core: &mut Core, head: usize, place: usize) -> u64 {
        core.digests.note_adding(registers, head, place);
        0
    }
    note as extern "C" fn(_, _, _, _) -> u64 as usize as u64
}

/// The address of the function through which the code counts a digest that the tally is not sure of.
pub fn digest_counter() -> u64 {
    extern "C" fn count(
        registers: &Registers,
        core: &mut Core,
        around: &Surroundings,
        history: usize,
        digest: u64,
    ) -> u64 {
        core.repeats(&around.linked.program, history, registers, digest)
    }
    count as extern "C" fn(_, _, _, _, _) -> u64 as usize as u64
}
