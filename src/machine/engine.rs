//! Starts a program on the interpreter, and moves it to native code once it has run for long enough to pay for that.

use super::interpreter::{Linked, Machine, link};
use super::program::Program;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// Compiling takes about as long as the interpreter does for so many decisions, and so many more for each instruction.
const DECISIONS_TO_PAY: u64 = 100_000;
const DECISIONS_FOR_EACH_INSTRUCTION: u64 = 100;
/// A longer program has dearer decisions, and only its hot parts are compiled.
const MOST_INSTRUCTIONS_COUNTED: usize = 2_000;

static IS_INTERPRETER_FORCED: AtomicBool = AtomicBool::new(false);

/// From now on, no game in this process is compiled to native code.
pub fn force_interpreter() {
    IS_INTERPRETER_FORCED.store(true, Relaxed);
}

/// The fastest way in which a program may run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gear {
    /// The interpreter, with no instruction that some processors lack.
    Portable,
    Interpreter,
    Native,
}

/// One for each program. It makes its machines.
pub struct Engine {
    program: Arc<Program>,
    gear: Gear,
    linked: OnceLock<Arc<Linked>>,
    decisions: AtomicU64,
    has_tried_native: AtomicBool,
}

impl Engine {
    pub fn new(program: Arc<Program>, gear: Gear) -> Self {
        Self { program, gear, linked: OnceLock::new(), decisions: 0.into(), has_tried_native: false.into() }
    }

    pub fn machine(&self) -> Machine {
        Machine::new(self.linked().clone())
    }

    /// Notes some work that a machine has done. The one that passes the mark compiles, while the others play on.
    pub fn count(&self, decisions: u64) {
        let instructions = self.program.code.len().min(MOST_INSTRUCTIONS_COUNTED);
        let mark = DECISIONS_TO_PAY + DECISIONS_FOR_EACH_INSTRUCTION * instructions as u64;
        if !self.has_tried_native.load(Relaxed) && self.decisions.fetch_add(decisions, Relaxed) + decisions >= mark {
            self.go_native();
        }
    }

    /// Compiles now, if that is allowed and has not been tried. Says whether native code is running.
    pub fn go_native(&self) -> bool {
        let is_allowed = self.gear == Gear::Native && !IS_INTERPRETER_FORCED.load(Relaxed);
        if !self.has_tried_native.swap(true, Relaxed) && is_allowed {
            #[cfg(all(feature = "native", any(target_arch = "x86_64", target_arch = "aarch64")))]
            super::native::install(self.linked());
        }
        self.is_native()
    }

    pub fn is_native(&self) -> bool {
        self.linked().shortcut.get().is_some()
    }

    fn linked(&self) -> &Arc<Linked> {
        self.linked.get_or_init(|| Arc::new(link(self.program.clone(), self.gear == Gear::Portable)))
    }
}
