//! Cranelift's instructions on 64-bit words, with whatever is constant worked out at once.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
pub use cranelift_codegen::ir::Block;
use cranelift_codegen::ir::condcodes::CondCode;
pub use cranelift_codegen::ir::condcodes::IntCC as Comparison;
use cranelift_codegen::ir::types::{I8, I16, I32, I64};
use cranelift_codegen::ir::{
    AbiParam, BlockArg, Function, InstBuilder, InstructionData, JumpTableData, MemFlagsData, Opcode, Signature,
    SourceLoc, Value,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Known(u64),
    Held(Value),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Truth {
    Known(bool),
    Held(Value),
}

/// How much memory a word is read from or written to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    U8,
    U16,
    U32,
    I32,
    U64,
}

pub const ZERO: Scalar = Scalar::Known(0);
pub const ONE: Scalar = Scalar::Known(1);
pub const FULL: Scalar = Scalar::Known(u64::MAX);

pub struct Builder<'a>(FuncCursor<'a>);

impl<'a> Builder<'a> {
    /// Begins a function from so many words to one, and gives those.
    pub fn new<const N: usize>(function: &'a mut Function) -> (Self, [Scalar; N]) {
        let mut builder = Self(FuncCursor::new(function));
        builder.0.func.signature = builder.signature(N);
        let (start, parameters) = builder.block_taking(N);
        builder.enter(start);
        (builder, std::array::from_fn(|index| parameters[index]))
    }

    fn signature(&self, parameters: usize) -> Signature {
        let (word, call_conv) = (AbiParam::new(I64), self.0.func.signature.call_conv);
        Signature { params: vec![word; parameters], returns: vec![word], call_conv }
    }

    fn value(&mut self, word: Scalar) -> Value {
        match word {
            Scalar::Known(number) => self.0.ins().iconst(I64, number as i64),
            Scalar::Held(value) => value,
        }
    }

    fn truth_value(&mut self, truth: Truth) -> Value {
        match truth {
            Truth::Known(truth) => self.0.ins().iconst(I8, i64::from(truth)),
            Truth::Held(value) => value,
        }
    }

    fn unary(&mut self, opcode: Opcode, word: Scalar, known: fn(u64) -> u64) -> Scalar {
        match word {
            Scalar::Known(number) => Scalar::Known(known(number)),
            Scalar::Held(value) => {
                let (instruction, graph) = self.0.ins().Unary(opcode, I64, value);
                Scalar::Held(graph.first_result(instruction))
            }
        }
    }

    fn binary(&mut self, opcode: Opcode, a: Scalar, b: Scalar, known: fn(u64, u64) -> u64) -> Scalar {
        if let (Scalar::Known(a), Scalar::Known(b)) = (a, b) {
            return Scalar::Known(known(a, b));
        }
        let (a, b) = (self.value(a), self.value(b));
        let (instruction, graph) = self.0.ins().Binary(opcode, I64, a, b);
        Scalar::Held(graph.first_result(instruction))
    }

    pub fn and(&mut self, a: Scalar, b: Scalar) -> Scalar {
        match (a, b) {
            (ZERO, _) | (_, ZERO) => ZERO,
            (FULL, other) | (other, FULL) => other,
            _ if a == b => a,
            _ => self.binary(Opcode::Band, a, b, |a, b| a & b),
        }
    }

    pub fn or(&mut self, a: Scalar, b: Scalar) -> Scalar {
        match (a, b) {
            (ZERO, other) | (other, ZERO) => other,
            _ if a == b => a,
            _ => self.binary(Opcode::Bor, a, b, |a, b| a | b),
        }
    }

    pub fn xor(&mut self, a: Scalar, b: Scalar) -> Scalar {
        match (a, b) {
            (ZERO, other) | (other, ZERO) => other,
            _ => self.binary(Opcode::Bxor, a, b, |a, b| a ^ b),
        }
    }

    pub fn without(&mut self, a: Scalar, b: Scalar) -> Scalar {
        let others = self.unary(Opcode::Bnot, b, |word| !word);
        self.and(a, others)
    }

    pub fn add(&mut self, a: Scalar, b: Scalar) -> Scalar {
        match (a, b) {
            (ZERO, other) | (other, ZERO) => other,
            _ => self.binary(Opcode::Iadd, a, b, u64::wrapping_add),
        }
    }

    pub fn subtract(&mut self, a: Scalar, b: Scalar) -> Scalar {
        if b == ZERO { a } else { self.binary(Opcode::Isub, a, b, u64::wrapping_sub) }
    }

    pub fn multiply(&mut self, a: Scalar, b: Scalar) -> Scalar {
        match b {
            Scalar::Known(factor) if factor.is_power_of_two() => {
                self.shift_left(a, Scalar::Known(factor.ilog2().into()))
            }
            _ => self.binary(Opcode::Imul, a, b, u64::wrapping_mul),
        }
    }

    /// The upper half of the product.
    pub fn multiply_high(&mut self, a: Scalar, b: Scalar) -> Scalar {
        let known = |a, b| ((u128::from(a) * u128::from(b)) >> 64) as u64;
        if b == ONE { ZERO } else { self.binary(Opcode::Umulhi, a, b, known) }
    }

    /// The quotient and the remainder, without signs. `b` must not be 0 when it runs.
    pub fn divide(&mut self, a: Scalar, b: Scalar) -> (Scalar, Scalar) {
        let quotient = match b {
            Scalar::Known(divisor) if divisor.is_power_of_two() => {
                self.shift_right(a, Scalar::Known(divisor.ilog2().into()))
            }
            _ => self.binary(Opcode::Udiv, a, b, |a, b| a.checked_div(b).unwrap_or(0)),
        };
        let whole = self.multiply(quotient, b);
        (quotient, self.subtract(a, whole))
    }

    /// A signed sum, difference or product, and whether it overflowed.
    pub fn checked(&mut self, opcode: Opcode, a: Scalar, b: Scalar) -> (Scalar, Truth) {
        let (a, b) = (self.value(a), self.value(b));
        let (instruction, graph) = self.0.ins().Binary(opcode, I64, a, b);
        let results = graph.inst_results(instruction);
        (Scalar::Held(results[0]), Truth::Held(results[1]))
    }

    pub fn least(&mut self, a: Scalar, b: Scalar) -> Scalar {
        self.binary(Opcode::Smin, a, b, |a, b| (a as i64).min(b as i64) as u64)
    }

    pub fn most(&mut self, a: Scalar, b: Scalar) -> Scalar {
        self.binary(Opcode::Smax, a, b, |a, b| (a as i64).max(b as i64) as u64)
    }

    /// Like the other shifts, it takes the amount modulo 64.
    pub fn shift_left(&mut self, word: Scalar, by: Scalar) -> Scalar {
        self.shift(Opcode::Ishl, word, by, |word, by| word << (by % 64))
    }

    pub fn shift_right(&mut self, word: Scalar, by: Scalar) -> Scalar {
        self.shift(Opcode::Ushr, word, by, |word, by| word >> (by % 64))
    }

    pub fn shift_right_signed(&mut self, word: Scalar, by: Scalar) -> Scalar {
        self.shift(Opcode::Sshr, word, by, |word, by| (word as i64 >> (by % 64)) as u64)
    }

    pub fn rotate_left(&mut self, word: Scalar, by: Scalar) -> Scalar {
        self.shift(Opcode::Rotl, word, by, |word, by| word.rotate_left(by as u32))
    }

    pub fn rotate_right(&mut self, word: Scalar, by: Scalar) -> Scalar {
        self.shift(Opcode::Rotr, word, by, |word, by| word.rotate_right(by as u32))
    }

    fn shift(&mut self, opcode: Opcode, word: Scalar, by: Scalar, known: fn(u64, u64) -> u64) -> Scalar {
        if word == ZERO || by == ZERO { word } else { self.binary(opcode, word, by, known) }
    }

    /// Moves the low bits of `bits` to the places of those of `mask`. See [`depositing`](super::depositing).
    pub fn deposit(&mut self, bits: Scalar, mask: Scalar) -> Scalar {
        let (bits, mask) = (self.value(bits), self.value(mask));
        let (instruction, graph) = self.0.ins().Binary(Opcode::Sshr, I64, mask, bits);
        let result = graph.first_result(instruction);
        self.0.func.set_srcloc(instruction, SourceLoc::new(super::depositing::MARK));
        Scalar::Held(result)
    }

    pub fn count_ones(&mut self, word: Scalar) -> Scalar {
        self.unary(Opcode::Popcnt, word, |word| word.count_ones().into())
    }

    pub fn trailing_zeros(&mut self, word: Scalar) -> Scalar {
        self.unary(Opcode::Ctz, word, |word| word.trailing_zeros().into())
    }

    pub fn leading_zeros(&mut self, word: Scalar) -> Scalar {
        self.unary(Opcode::Clz, word, |word| word.leading_zeros().into())
    }

    pub fn negate(&mut self, word: Scalar) -> Scalar {
        self.unary(Opcode::Ineg, word, u64::wrapping_neg)
    }

    pub fn compare(&mut self, a: Scalar, comparison: Comparison, b: Scalar) -> Truth {
        if let (Some((inner, [a, b])), ZERO, Comparison::Equal | Comparison::NotEqual) =
            (self.as_comparison(a), b, comparison)
        {
            let inner = if comparison == Comparison::Equal { inner.complement() } else { inner };
            return Truth::Held(self.0.ins().icmp(inner, a, b));
        }
        let (Scalar::Known(a), Scalar::Known(b)) = (a, b) else {
            let (a, b) = (self.value(a), self.value(b));
            return Truth::Held(self.0.ins().icmp(comparison, a, b));
        };
        Truth::Known(match comparison {
            Comparison::Equal => a == b,
            Comparison::NotEqual => a != b,
            Comparison::SignedLessThan => (a as i64) < b as i64,
            Comparison::SignedGreaterThanOrEqual => a as i64 >= b as i64,
            Comparison::SignedGreaterThan => a as i64 > b as i64,
            Comparison::SignedLessThanOrEqual => a as i64 <= b as i64,
            Comparison::UnsignedLessThan => a < b,
            Comparison::UnsignedGreaterThanOrEqual => a >= b,
            Comparison::UnsignedGreaterThan => a > b,
            Comparison::UnsignedLessThanOrEqual => a <= b,
        })
    }

    /// The comparison that a word is the 1 or 0 of.
    fn as_comparison(&self, word: Scalar) -> Option<(Comparison, [Value; 2])> {
        let (Scalar::Held(value), graph) = (word, &self.0.func.dfg) else { return None };
        let maker = |value| graph.value_def(value).inst().map(|instruction| graph.insts[instruction]);
        let InstructionData::Unary { opcode: Opcode::Uextend, arg } = maker(value)? else { return None };
        if let InstructionData::IntCompare { cond, args, .. } = maker(arg)? { Some((cond, args)) } else { None }
    }

    /// The operation that gave a word, and its operands.
    pub fn making(&self, word: Scalar) -> Option<(Opcode, Vec<Scalar>)> {
        let (Scalar::Held(value), graph) = (word, &self.0.func.dfg) else { return None };
        let instruction = graph.value_def(value).inst()?;
        let operand =
            |&value: &Value| super::tidying::constant(graph, value).map_or(Scalar::Held(value), Scalar::Known);
        Some((graph.insts[instruction].opcode(), graph.inst_args(instruction).iter().map(operand).collect()))
    }

    pub fn is_zero(&mut self, word: Scalar, wanted: bool) -> Truth {
        self.compare(word, if wanted { Comparison::Equal } else { Comparison::NotEqual }, ZERO)
    }

    pub fn both(&mut self, a: Truth, b: Truth) -> Truth {
        match (a, b) {
            (Truth::Known(true), other) | (other, Truth::Known(true)) => other,
            (Truth::Held(a), Truth::Held(b)) => Truth::Held(self.0.ins().band(a, b)),
            _ => Truth::Known(false),
        }
    }

    pub fn either(&mut self, a: Truth, b: Truth) -> Truth {
        match (a, b) {
            (Truth::Known(false), other) | (other, Truth::Known(false)) => other,
            (Truth::Held(a), Truth::Held(b)) => Truth::Held(self.0.ins().bor(a, b)),
            _ => Truth::Known(true),
        }
    }

    /// 1 or 0.
    pub fn number(&mut self, truth: Truth) -> Scalar {
        match truth {
            Truth::Known(truth) => Scalar::Known(truth.into()),
            Truth::Held(value) => Scalar::Held(self.0.ins().uextend(I64, value)),
        }
    }

    pub fn select(&mut self, condition: Truth, then: Scalar, otherwise: Scalar) -> Scalar {
        match condition {
            Truth::Known(false) => otherwise,
            Truth::Held(condition) if then != otherwise => {
                let (then, otherwise) = (self.value(then), self.value(otherwise));
                Scalar::Held(self.0.ins().select(condition, then, otherwise))
            }
            _ => then,
        }
    }

    pub fn load(&mut self, size: Size, address: Scalar, offset: i32) -> Scalar {
        let (address, flags) = (self.value(address), MemFlagsData::trusted());
        let instruction = self.0.ins();
        Scalar::Held(match size {
            Size::U8 => instruction.uload8(I64, flags, address, offset),
            Size::U16 => instruction.uload16(I64, flags, address, offset),
            Size::U32 => instruction.uload32(flags, address, offset),
            Size::I32 => instruction.sload32(flags, address, offset),
            Size::U64 => instruction.load(I64, flags, address, offset),
        })
    }

    pub fn store(&mut self, size: Size, address: Scalar, offset: i32, word: Scalar) {
        let (address, flags) = (self.value(address), MemFlagsData::trusted());
        if let Scalar::Known(number) = word {
            // Only a constant of the place's own size goes into the instruction.
            let (kind, number) = match size {
                Size::U8 => (I8, i64::from(number as u8)),
                Size::U16 => (I16, i64::from(number as u16)),
                Size::U32 | Size::I32 => (I32, i64::from(number as u32)),
                Size::U64 => (I64, number as i64),
            };
            let constant = self.0.ins().iconst(kind, number);
            self.0.ins().store(flags, constant, address, offset);
            return;
        }
        let word = self.value(word);
        let instruction = self.0.ins();
        match size {
            Size::U8 => instruction.istore8(flags, word, address, offset),
            Size::U16 => instruction.istore16(flags, word, address, offset),
            Size::U32 | Size::I32 => instruction.istore32(flags, word, address, offset),
            Size::U64 => instruction.store(flags, word, address, offset),
        };
    }

    /// The address of something that outlives the code.
    pub fn address_of<T>(thing: &T) -> Scalar {
        Scalar::Known(std::ptr::from_ref(thing).expose_provenance() as u64)
    }

    pub fn call(&mut self, function: u64, arguments: &[Scalar]) -> Scalar {
        let signature = self.signature(arguments.len());
        let (signature, function) = (self.0.func.import_signature(signature), self.value(Scalar::Known(function)));
        let arguments: Vec<Value> = arguments.iter().map(|&word| self.value(word)).collect();
        let call = self.0.ins().call_indirect(signature, function, &arguments);
        Scalar::Held(self.0.func.dfg.first_result(call))
    }

    pub fn block(&mut self) -> Block {
        self.0.func.dfg.make_block()
    }

    pub fn block_taking(&mut self, count: usize) -> (Block, Vec<Scalar>) {
        let block = self.block();
        (block, (0..count).map(|_| Scalar::Held(self.0.func.dfg.append_block_param(block, I64))).collect())
    }

    /// Moves it out of the way of the common paths.
    pub fn set_cold(&mut self, block: Block) {
        self.0.func.layout.set_cold(block);
    }

    pub fn enter(&mut self, block: Block) {
        if !self.0.func.layout.is_block_inserted(block) {
            self.0.func.layout.append_block(block);
        }
        self.0.goto_bottom(block);
    }

    pub fn here(&self) -> Block {
        self.0.current_block().expect("a block has been entered")
    }

    pub fn jump(&mut self, block: Block, words: &[Scalar]) {
        let arguments: Vec<BlockArg> = words.iter().map(|&word| self.value(word).into()).collect();
        self.0.ins().jump(block, &arguments);
    }

    pub fn branch(&mut self, condition: Truth, then: Block, otherwise: Block) {
        let condition = self.truth_value(condition);
        self.0.ins().brif(condition, then, &[], otherwise, &[]);
    }

    /// The number must be that of one of the blocks.
    pub fn jump_by_number(&mut self, number: Scalar, blocks: &[Block]) {
        let calls: Vec<_> = blocks.iter().map(|&block| self.0.func.dfg.block_call(block, &[])).collect();
        let table = self.0.func.create_jump_table(JumpTableData::new(calls[0], &calls));
        let number = self.value(number);
        let number = self.0.ins().ireduce(I32, number);
        self.0.ins().br_table(number, table);
    }

    pub fn give_back(&mut self, word: Scalar) {
        let word = self.value(word);
        self.0.ins().return_(&[word]);
    }
}
