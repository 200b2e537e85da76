//! A program with a handler for each instruction.

use super::core::Core;
use super::geometry::Geometry;
use super::history::Keys;
use super::order::BitOrder;
use super::set::Registers;
use super::stacks::Stacks;
use crate::program::{Footprint, Instruction, Offer, Program, Source};
use std::sync::{Arc, OnceLock};

pub type Handler = fn(&[LinkedInstruction], &mut Registers, &mut Core, &Linked);

/// An instruction, with the handler that does it.
#[derive(Clone, Copy)]
pub struct LinkedInstruction {
    pub handler: Handler,
    pub instruction: Instruction<u16>,
    pub address: u32,
}

/// Something that runs stretches of a program faster than the handlers do, to just the same effect.
pub trait Shortcut: Send + Sync {
    /// Runs from an address as far as it can, and then has the handlers go on.
    fn advance(&self, linked: &Linked, core: &mut Core, registers: &mut Registers, address: u32);
}

/// A program that is ready to run. All its machines share it.
pub struct Linked {
    pub program: Arc<Program>,
    /// One for each instruction, then a window's worth that take the choice from outside.
    pub(super) slots: Vec<LinkedInstruction>,
    /// For each slot, a handler that does no more than its one instruction.
    pub(super) unfused: Vec<Handler>,
    pub shortcut: OnceLock<Box<dyn Shortcut>>,
    pub(crate) keys: Keys,
    pub(super) window: usize,
    /// The handlers that quick ones fall back on.
    pub(super) decide: Handler,
    pub(super) deliver: Handler,
    /// One for each offer.
    pub(super) deliveries: Vec<Delivery>,
    /// The board's.
    pub(super) width: usize,
    pub(super) whole_geometry: Geometry,
    /// That of the tops of stacks, where they take fewer words.
    pub(super) flat_geometry: Option<Geometry>,
    pub(super) stacks: Stacks,
    /// One for each table of numbers. Only those that `First` uses are filled in.
    pub(crate) orders: Vec<BitOrder>,
    /// One for each site, worked out when a look-ahead first needs it.
    pub(super) footprints: Vec<OnceLock<Footprint>>,
    pub(super) whole: Footprint,
}

/// What most moves need of their choice: a few cells, each a fixed way from the one that was picked.
pub struct Delivery {
    pub body: u32,
    /// Rotations and registers. Those left over go to a register that nothing reads.
    pub cells: [(u16, u16); 3],
    /// Whether the move needs no more than that.
    pub is_whole: bool,
}

impl Linked {
    /// For an instruction that runs at this width.
    #[inline(always)]
    pub(crate) fn geometry(&self, width: usize) -> &Geometry {
        match &self.flat_geometry {
            Some(flat) if width < self.width => flat,
            _ => &self.whole_geometry,
        }
    }

    /// Does one instruction. If the run goes on, the exit is that the window was used up.
    #[inline(always)]
    pub(crate) fn step(&self, core: &mut Core, registers: &mut Registers, address: u32) {
        let address = address as usize;
        self.unfused[address](&self.slots[address..address + 2], registers, core, self);
    }

    /// Has the handlers return on coming to any of some rising addresses, as if their window were used up.
    #[cfg(feature = "native")]
    pub(crate) fn stop_at(&mut self, addresses: impl Iterator<Item = usize>) {
        let mut last = None;
        for address in addresses {
            // A fused handler would run past it.
            if let Some(before) = address.checked_sub(1).filter(|&before| Some(before) != last) {
                self.slots[before].handler = self.unfused[before];
            }
            self.slots[address].handler =
                |slots, _, core, _| core.exit = super::control::Exit::WindowUsedUp(slots[0].address);
            last = Some(address);
        }
    }

    /// Runs from an address, even if that is one to stop at.
    #[cfg(feature = "native")]
    #[inline(always)]
    pub(crate) fn run_on(&self, core: &mut Core, registers: &mut Registers, address: u32) {
        let address = address as usize;
        self.unfused[address](&self.slots[address..][..self.window], registers, core, self);
    }

    /// That of the site whose `Ask` is at an address.
    #[inline(always)]
    pub(crate) fn footprint(&self, ask: u32) -> &Footprint {
        let site = self.program.code[ask as usize].wide as usize;
        self.footprints[site].get_or_init(|| Footprint::of_site(&self.program, ask))
    }

    /// Where to start a run that takes [`Core::chosen`].
    pub(super) fn take_address(&self) -> u32 {
        self.program.code.len() as u32
    }
}

impl Delivery {
    pub fn new(program: &Program, offer: &Offer<u16, u32>) -> Self {
        let mut cells = [(0, program.spare_register()); 3];
        let mut is_whole = offer.deliveries.len() <= cells.len();
        for (cell, &(source, register)) in cells.iter_mut().zip(&offer.deliveries) {
            match source {
                Source::Picked(rotation) => *cell = (rotation, register),
                _ => is_whole = false,
            }
        }
        Self { body: offer.body, cells, is_whole }
    }
}
