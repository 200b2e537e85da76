//! Puts x86's `pdep`, which picks a random cell from a set, into the finished code.
//!
//! Cranelift cannot emit it, and a call would empty most of the processor's registers in the middle of each turn. So a
//! marked signed shift stands in for it. `sarx` has the same operands in the same places, and differs in two bytes.

use cranelift_codegen::CompiledCode;
use cranelift_codegen::ir::SourceLoc;

/// The source location of each stand-in.
pub const MARK: u32 = 1 << 30;

pub fn is_available() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("bmi2");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

/// `None` if a stand-in has become anything but a `sarx` of 64 bits.
pub fn with_deposits(code: &CompiledCode) -> Option<Vec<u8>> {
    let mut bytes = code.code_buffer().to_vec();
    for place in code.buffer.get_srclocs_sorted().iter().filter(|place| place.loc == SourceLoc::new(MARK)) {
        let [0xc4, map, form, opcode @ 0xf7, ..] = &mut bytes[place.start as usize..place.end as usize] else {
            return None;
        };
        if *map & 0b1_1111 != 0b10 || *form & 0b1000_0111 != 0b1000_0010 {
            return None;
        }
        (*form, *opcode) = (*form | 0b11, 0xf5);
    }
    Some(bytes)
}
