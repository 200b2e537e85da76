//! The state of a translation, and the loop that works through the paths.

use super::builder::{Block, Builder, Scalar, Size, Truth};
use super::path::CodePath;
use super::plan::NativePlan;
use crate::interpreter::Linked;
use crate::program::{Instruction, Program};
use cranelift_codegen::ir::Function;
use rustc_hash::FxHashMap;
use std::collections::BinaryHeap;

pub type Tables = Vec<Box<dyn Send + Sync>>;

pub struct Translator<'a> {
    pub linked: &'a Linked,
    pub program: &'a Program,
    pub plan: &'a NativePlan,
    /// That of the present instruction.
    pub width: usize,
    /// Whether the code may use [`Builder::deposit`].
    pub deposits: bool,
    pub code: Builder<'a>,
    /// The function's three pointers.
    pub registers: Scalar,
    pub core: Scalar,
    pub surroundings: Scalar,
    pub path: CodePath,
    /// Within a stretch that has no branches: whether the present instruction counts, and the jumps that pass over it.
    pub is_running: Truth,
    pub skipping: Vec<(u32, Truth)>,
    /// For each address, the block that begins there with nothing in hand.
    pub shared: Vec<Option<Block>>,
    /// For the body of a move, a second way in, which takes the words of these registers in hand.
    pub bodies: FxHashMap<u32, (Block, Vec<u16>)>,
    /// For each address, how many paths have gone on through it although others lead there too.
    pub copies: Vec<u8>,
    /// Paths still to be written, and their places in that list with the commonest first.
    pub waiting: Vec<Option<PendingBlock>>,
    pub order: BinaryHeap<(u64, usize)>,
    tables: Tables,
    table_addresses: FxHashMap<TableName, u64>,
}

pub struct PendingBlock {
    pub address: u32,
    pub block: Block,
    pub path: CodePath,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum TableName {
    Sets(u16),
    Numbers(u16),
    Counts(u16),
    Distances,
    Keys,
    Spokes,
    Rays(u8),
    Lines(usize),
    Deliveries,
    Unattempted,
}

/// Gives the number of the entry at each address, and the tables that the code reads.
pub fn translate(
    function: &mut Function,
    linked: &Linked,
    plan: &NativePlan,
    deposits: bool,
) -> (Vec<Option<u32>>, Tables) {
    let (program, (code, [registers, core, surroundings, entry])) = (&*linked.program, Builder::new(function));
    let mut translator = Translator {
        linked,
        program,
        plan,
        width: program.board.width,
        deposits,
        code,
        registers,
        core,
        surroundings,
        path: CodePath::default(),
        is_running: Truth::Known(true),
        skipping: Vec::new(),
        shared: vec![None; program.code.len()],
        bodies: FxHashMap::default(),
        copies: vec![0; program.code.len()],
        waiting: Vec::new(),
        order: BinaryHeap::new(),
        tables: Vec::new(),
        table_addresses: FxHashMap::default(),
    };
    let start = translator.code.here();
    translator.write_paths();
    let (mut entries, mut blocks) = (vec![None; program.code.len()], Vec::new());
    for (address, block) in translator.shared.iter().enumerate() {
        // Any shared block could be one, but each costs a little. The tops of loops end the interpreter's rare turns.
        if let Some(block) = block.filter(|_| plan.is_entry[address] || plan.is_loop_top[address]) {
            entries[address] = Some(blocks.len() as u32);
            blocks.push(block);
        }
    }
    translator.code.enter(start);
    translator.code.jump_by_number(entry, &blocks);
    (entries, translator.tables)
}

impl Translator<'_> {
    /// The address of a table, which is made on its first use.
    pub fn table<T: Send + Sync + 'static>(&mut self, name: TableName, make: impl FnOnce() -> Vec<T>) -> Scalar {
        Scalar::Known(*self.table_addresses.entry(name).or_insert_with(|| {
            let table = make();
            let address = table.as_ptr().expose_provenance() as u64;
            self.tables.push(Box::new(table));
            address
        }))
    }

    /// A field of the `Surroundings`.
    pub fn around(&mut self, offset: usize) -> Scalar {
        self.code.load(Size::U64, self.surroundings, offset as i32)
    }

    pub fn instruction(&self, address: u32) -> Instruction<u16> {
        self.program.code[address as usize]
    }
}
