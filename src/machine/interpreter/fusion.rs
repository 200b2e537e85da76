//! One handler for two common instructions in a row, which saves the jump between them.

use super::linked::Handler;
use super::processor::Processor;
use super::threading::{At, Build, Flow, Operation};
use super::{deciding::*, operations::*};
use crate::program::{Instruction, Op};
use std::marker::PhantomData;

struct Fused<A, B>(PhantomData<(A, B)>);

impl<A: Operation, B: Operation> Operation for Fused<A, B> {
    const LENGTH: usize = A::LENGTH + B::LENGTH;

    #[inline(always)]
    fn run<const W: usize, P: Processor>(at: &mut At<W, P>) -> Flow {
        match A::run(at) {
            Flow::Next => {
                at.slots = &at.slots[A::LENGTH..];
                B::run(at)
            }
            flow => flow,
        }
    }
}

/// Whether an instruction is of this operation. A test's setting is the truth on which it jumps.
fn is(instruction: &Instruction<u16>, op: Op, jumps_when: &[bool]) -> bool {
    instruction.op == op && jumps_when.iter().all(|&when| when == (instruction.small != 0))
}

macro_rules! pairs {
    ($($first:ident $(<$first_when:literal>)? => $($second:ident $(<$second_when:literal>)?)*;)*) => {
        fn pair<const W: usize>(build: impl Build, first: &Instruction<u16>, second: &Instruction<u16>) -> Option<Handler> {
            $(if is(first, Op::$first, &[$($first_when)?]) {
                type Leading = $first $(<$first_when>)?;
                $(if is(second, Op::$second, &[$($second_when)?]) {
                    return Some(build.handler::<W, Fused<Leading, $second $(<$second_when>)?>>());
                })*
            })*
            None
        }
    };
}

// Each pair lengthens the build, so these are only the pairs of cheap instructions that the compiler is seen to emit.
// `houserules check GAME --program` shows them.
pairs! {
    CopySet => CopySet Intersection Union Difference Copy AddWithin Turn Ask OfferBoth Jump JumpIfMeets<true>
        JumpIfMeets<false> JumpIfOutside<true> JumpIfOutside<false> JumpIfEqual<true> JumpIfEqual<false>;
    Intersection => CopySet Intersection Union Difference ExclusiveUnion Shift ShiftAnd AddWithin OfferBoth OfferDifference
        JumpIfMeets<false> JumpIfOutside<false>;
    Union => CopySet Intersection Union Difference Shift ShiftAnd ShiftOr Copy AddWithin Turn OfferBoth OfferDifference
        Jump JumpIfMeets<true> JumpIfMeets<false> JumpIfEqual<false>;
    Difference => CopySet Intersection Union Difference Shift ShiftAnd ShiftOr LessShift Copy OfferBoth OfferDifference
        OfferShift Jump JumpIfMeets<true> JumpIfMeets<false>;
    Shift => Union Shift ShiftAnd ShiftOr Jump JumpIfMeets<false>;
    ShiftAnd => Difference ShiftAnd ShiftOr OfferShift JumpIfMeets<false>;
    ShiftOr => Intersection Union Difference Shift ShiftOr OfferBoth OfferDifference JumpIfMeets<false>;
    LessShift => Intersection Difference ShiftAnd LessShift OfferShift;
    ExclusiveUnion => Intersection;
    Copy => CopySet Intersection Union Shift ShiftAnd Copy Turn Ask Jump JumpIfMeets<true> JumpIfMeets<false>
        JumpIfEqual<true> JumpIfEqual<false>;
    AddWithin => Union Copy Ask Jump JumpIfEqual<false>;
    Put => CopySet Copy Put Jump JumpIfOutside<false> JumpIfEqual<true>;
    Turn => Copy Ask;
    Ask => CopySet Intersection Union Difference ShiftOr OfferDifference JumpIfMeets<true>;
    OfferBoth => CopySet Difference ShiftAnd OfferBoth OfferShift Jump;
    OfferDifference => Jump JumpIfMeets<true> JumpIfOffers<false>;
    OfferShift => Intersection Difference Shift ShiftAnd LessShift OfferShift JumpIfMeets<false> JumpIfEqual<false>
        JumpIfOffers<true> JumpIfOffers<false>;
    JumpIfMeets<true> => Intersection Union Shift JumpIfMeets<true> JumpIfMeets<false>;
    JumpIfMeets<false> => CopySet Intersection Union Difference Shift Copy Ask Jump JumpIfMeets<true>
        JumpIfMeets<false>;
    JumpIfOutside<true> => JumpIfMeets<false>;
    JumpIfOutside<false> => CopySet Union Difference Put JumpIfOutside<false>;
    JumpIfEqual<true> => Union Difference Copy AddWithin Turn Ask Jump JumpIfMeets<true> JumpIfMeets<false>
        JumpIfEqual<true> JumpIfEqual<false>;
    JumpIfEqual<false> => CopySet Intersection Union Difference Copy AddWithin Put Turn Ask Jump JumpIfMeets<true>
        JumpIfMeets<false> JumpIfEqual<true>;
    JumpIfOffers<true> => OfferShift JumpIfOffers<false>;
    JumpIfOffers<false> => JumpIfEqual<false>;
}

/// Only narrow sets are fused. With wider ones the work outweighs the jump.
pub fn handler<const W: usize, B: Build>(build: B, code: &[Instruction<u16>]) -> Option<Handler> {
    let [first, second, ..] = code else { return None };
    if const { W <= 2 && B::IS_TUNED } { pair::<W>(build, first, second) } else { None }
}
