//! Holds the machine code and runs it. All of native code's `unsafe` is here and in `calling`.
//!
//! Cranelift writes the code into memory that cannot run, and then makes that memory runnable and read-only.

use super::calling::{Function, STOPPED, Surroundings};
use super::depositing::with_deposits;
use super::plan::{NativePlan, OfferRoom};
use super::tidying::tidy;
use super::translator::{Tables, translate};
use crate::interpreter::inside::{Core, HEAD, Registers, Shortcut};
use crate::interpreter::{Linked, MAX_CHOICES, link};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};
use std::sync::Mutex;

/// A line of the processor's cache, so that the speed does not depend on where the code happens to lie.
const ALIGNMENT: u64 = 64;

pub struct Executable {
    function: Function,
    /// For each address, the number of the entry there.
    entries: Vec<Option<u32>>,
    /// The same program, with handlers that return at each entry.
    between_entries: Linked,
    room: OfferRoom,
    /// The code holds their addresses.
    _tables: Tables,
    module: Mutex<Option<JITModule>>,
}

fn new_module() -> Option<JITModule> {
    let flags = [
        // The translation folds constants and keeps values itself. Cranelift's optimiser adds time and no speed.
        ("opt_level", "none"),
        ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        ("unwind_info", "false"),
        // Windows grows a stack only as each page is touched in turn, and a frame may span several.
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ];
    Some(JITModule::new(JITBuilder::with_flags(&flags, default_libcall_names()).ok()?))
}

pub fn compile(linked: &Linked, plan: &NativePlan, deposits: bool) -> Option<Executable> {
    let mut module = new_module()?;
    let mut context = module.make_context();
    let (entries, tables) = translate(&mut context.func, linked, plan, deposits);
    tidy(&mut context.func);
    let id = module.declare_anonymous_function(&context.func.signature).ok()?;
    let compiled = context.compile(module.isa(), &mut Default::default());
    debug_assert!(compiled.is_ok(), "{:?}", compiled.as_ref().err());
    let code = compiled.ok().filter(|code| code.buffer.relocs().is_empty())?;
    module.define_function_bytes(id, ALIGNMENT, &with_deposits(code)?, &[]).ok()?;
    module.finalize_definitions().ok()?;
    // SAFETY: `translate` gave the function this signature, in the system's own calling convention.
    let function = unsafe { std::mem::transmute::<*const u8, Function>(module.get_finalized_function(id)) };
    let mut between_entries = link(linked.program.clone(), false);
    between_entries.stop_at((0..entries.len()).filter(|&address| entries[address].is_some()));
    Some(Executable {
        function,
        entries,
        between_entries,
        room: plan.room,
        _tables: tables,
        module: Mutex::new(Some(module)),
    })
}

impl Shortcut for Executable {
    fn advance(&self, linked: &Linked, core: &mut Core, registers: &mut Registers, mut address: u32) {
        if let Some(&Some(entry)) = self.entries.get(address as usize)
            && let Some(surroundings) = self.surroundings(linked, core)
        {
            // SAFETY: the code was made for `linked`'s program, whose machine this is. It reaches only the registers
            // that the program names, fields of `core`, its own tables, and the buffers within the room just made.
            let next = unsafe { (self.function)(registers, core, &raw const surroundings, entry.into()) };
            if next == STOPPED {
                return;
            }
            address = next as u32;
        }
        self.between_entries.run_on(core, registers, address);
    }
}

impl Executable {
    /// `None` so near the limit on choices that the interpreter must watch each one.
    fn surroundings<'a>(&self, linked: &'a Linked, core: &mut Core) -> Option<Surroundings<'a>> {
        let (offers, width) = (&mut core.offers, linked.program.offer_width);
        let (rows, kept) = (offers.rows as usize + self.room.rows, offers.kept_count + self.room.kept);
        if offers.words.len() < rows * (HEAD + width) || offers.kept.len() < kept {
            std::hint::cold_path();
            offers.words.resize(offers.words.len().max(2 * rows * (HEAD + width)), 0);
            offers.kept.resize(offers.kept.len().max(2 * kept), 0);
        }
        let kept_limit = offers.kept.len().min(MAX_CHOICES >> width.ilog2());
        (kept <= kept_limit).then(|| Surroundings {
            most_row_words: (offers.words.len() - self.room.rows * (HEAD + width)) as u64,
            most_kept: (kept_limit - self.room.kept) as u64,
            rows: offers.words.as_mut_ptr(),
            kept: offers.kept.as_mut_ptr(),
            floods: core.flood_memory.as_mut_ptr(),
            hashed: core.hasher.last.as_mut_ptr(),
            tried: core.trial.registers.as_mut_ptr(),
            linked,
        })
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().ok().and_then(Option::take) {
            // SAFETY: the code runs only within `advance`, which borrows `self`.
            unsafe { module.free_memory() };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Module, new_module};
    use cranelift_codegen::cursor::{Cursor, FuncCursor};
    use cranelift_codegen::ir::{InstBuilder, StackSlotData, StackSlotKind};

    #[test]
    fn a_frame_touches_each_of_its_pages() {
        let code_for = |frame_bytes: u32| {
            let module = new_module().unwrap();
            let mut context = module.make_context();
            context.func.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, frame_bytes, 3));
            let block = context.func.dfg.make_block();
            context.func.layout.append_block(block);
            FuncCursor::new(&mut context.func).at_bottom(block).ins().return_(&[]);
            context.compile(module.isa(), &mut Default::default()).unwrap().code_buffer().len()
        };
        assert!(code_for(9_536) > code_for(5_440));
    }
}
