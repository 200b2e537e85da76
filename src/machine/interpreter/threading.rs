//! Threaded code: each slot's handler does its work and then calls the next slot's.
//!
//! An optimised build turns those calls into jumps. Nothing relies on that: a handler is given only a window of
//! the slots, which shrinks with every call, and when it is used up the handlers return to the loop in [`Core::run`].

use super::control::{Breakdown, Exit, Pause, Trouble};
use super::core::Core;
use super::linked::{Handler, Linked, LinkedInstruction};
use super::processor::{Portable, Processor};
use super::set::{Registers, Set};
use crate::program::Instruction;

pub enum Flow {
    Next,
    Jump(u32),
    /// Have another handler do this slot.
    Handle(Handler),
    /// Made by [`At::leave`].
    Leave,
}

/// The work of one instruction, or of several in a row.
pub trait Operation {
    const LENGTH: usize = 1;
    const IS_FOR_ANY_WIDTH: bool = false;

    fn run<const W: usize, P: Processor>(at: &mut At<W, P>) -> Flow;
}

/// Makes handlers for one kind of processor.
pub trait Build: Processor {
    /// Whether it has fused and special handlers too, which are faster but lengthen the build.
    const IS_TUNED: bool;

    fn handler<const W: usize, O: Operation>(self) -> Handler;
}

impl Build for Portable {
    /// Few x86 processors need it. A debug build has it whole, so that tests there run what other processors do.
    const IS_TUNED: bool = !cfg!(target_arch = "x86_64") || cfg!(debug_assertions);

    fn handler<const W: usize, O: Operation>(self) -> Handler {
        |slots, registers, core, linked| handle::<W, _, O>(Portable, slots, registers, core, linked)
    }
}

/// How many slots may run before the handlers return. Unoptimised frames and wide sets take more stack.
pub fn window(width: usize) -> usize {
    // WebAssembly keeps the calls, and a processor foresees only so many returns.
    let slots = if cfg!(target_arch = "wasm32") {
        32
    } else if cfg!(debug_assertions) {
        128
    } else {
        1024
    };
    (slots / width).max(8)
}

/// The body of every handler.
#[inline(always)]
pub fn handle<const W: usize, P: Processor, O: Operation>(
    processor: P,
    slots: &[LinkedInstruction],
    registers: &mut Registers,
    core: &mut Core,
    linked: &Linked,
) {
    if slots.len() <= O::LENGTH {
        std::hint::cold_path();
        core.exit = Exit::WindowUsedUp(slots.first().map_or(0, |slot| slot.address));
        return;
    }
    let rest = &slots[O::LENGTH..];
    match O::run(&mut At::<W, P> { processor, slots, registers, core, linked }) {
        Flow::Next => (rest[0].handler)(rest, registers, core, linked),
        Flow::Jump(address) => match linked.slots.get(address as usize..address as usize + rest.len()) {
            Some(rest) => (rest[0].handler)(rest, registers, core, linked),
            None => core.exit = Exit::WindowUsedUp(address),
        },
        Flow::Handle(handler) => handler(slots, registers, core, linked),
        Flow::Leave => {}
    }
}

/// The machine at one instruction, with sets `W` words wide.
pub struct At<'a, const W: usize, P: Processor> {
    pub processor: P,
    /// This instruction's slot comes first.
    pub slots: &'a [LinkedInstruction],
    pub registers: &'a mut Registers,
    pub core: &'a mut Core,
    pub linked: &'a Linked,
}

impl<'a, const W: usize, P: Processor> At<'a, W, P> {
    #[inline(always)]
    pub fn instruction(&self) -> &'a Instruction<u16> {
        &self.slots[0].instruction
    }

    #[inline(always)]
    pub fn address(&self) -> u32 {
        self.slots[0].address
    }

    #[inline(always)]
    pub fn small(&self) -> u16 {
        self.instruction().small
    }

    #[inline(always)]
    pub fn wide(&self) -> u32 {
        self.instruction().wide
    }

    #[inline(always)]
    pub fn set_a(&self) -> Set<W> {
        Set::load(self.registers, self.instruction().a)
    }

    #[inline(always)]
    pub fn set_b(&self) -> Set<W> {
        Set::load(self.registers, self.instruction().b)
    }

    #[inline(always)]
    pub fn set_c(&self) -> Set<W> {
        Set::load(self.registers, self.instruction().c)
    }

    /// The operands `a`, `b` and `c`. Those that go unused are never loaded.
    #[inline(always)]
    pub fn numbers(&self) -> [i64; 3] {
        let &Instruction { a, b, c, .. } = self.instruction();
        let registers = &*self.registers;
        [registers[usize::from(a)] as i64, registers[usize::from(b)] as i64, registers[usize::from(c)] as i64]
    }

    #[inline(always)]
    pub fn shifted(&self) -> Set<W> {
        self.set_a().rotate(self.small().into()) & self.set_c()
    }

    #[inline(always)]
    pub fn give_set(&mut self, set: Set<W>) -> Flow {
        let to = self.instruction().to;
        set.write(self.registers, to.into());
        Flow::Next
    }

    #[inline(always)]
    pub fn give_number(&mut self, number: impl Into<i64>) -> Flow {
        self.registers[usize::from(self.instruction().to)] = number.into() as u64;
        Flow::Next
    }

    #[inline(always)]
    pub fn jump_if(&self, condition: bool) -> Flow {
        if condition { Flow::Jump(self.wide()) } else { Flow::Next }
    }

    #[inline(always)]
    pub fn leave(&mut self, exit: Exit) -> Flow {
        std::hint::cold_path();
        self.core.exit = exit;
        Flow::Leave
    }

    #[inline(always)]
    pub fn pause(&mut self, pause: Pause) -> Flow {
        self.leave(Exit::Paused(pause))
    }

    #[inline(always)]
    pub fn fail(&mut self, trouble: Trouble) -> Flow {
        self.leave(Exit::BrokeDown(Breakdown { trouble, address: self.address() }))
    }

    /// Goes on, unless that was the last of the fuel.
    #[inline(always)]
    pub fn spend(&mut self, fuel: i64) -> Flow {
        self.core.fuel -= fuel;
        if self.core.fuel < 0 { self.fail(Trouble::Endless) } else { Flow::Next }
    }
}

/// Declares a type for each operation, from a body that names the machine `$at` and the width `W`.
/// One that is `for any_width` uses neither `W` nor a set.
macro_rules! operations {
    (@any_width) => {
        true
    };
    ($at:ident; $(
        $(#[$doc:meta])* $name:ident $(<$setting:ident: $type:ty = $default:literal>)? $(for $any:ident)? => $body:expr;
    )*) => {$(
        $(#[$doc])*
        pub struct $name $(<const $setting: $type = $default>)?;

        impl $(<const $setting: $type>)? $crate::interpreter::threading::Operation for $name $(<$setting>)? {
            $(const IS_FOR_ANY_WIDTH: bool = operations!(@$any);)?

            #[inline(always)]
            fn run<const W: usize, P: Processor>($at: &mut At<W, P>) -> Flow {
                $body
            }
        }
    )*};
}
pub(super) use operations;
