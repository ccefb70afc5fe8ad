//! Takes a microtask out of `yield*` in async generators.
//!
//! When the inner iterator has been made to return, Boa awaits its value, which is to be done only if the iterator has
//! no `return`. Both cases jump to the same instructions. No source text compiles to a return that runs `finally` blocks
//! from inside an expression, so the first of the jumps is sent past the `await` in the bytecode.

use boa_engine::vm::CodeBlock;
use boa_gc::Gc;

use crate::private_fields::code::{change_code, code};

/// Instructions of the pinned release. Each operand is four bytes.
const POP: u8 = 0;
const JUMP: u8 = 118;
const JUMP_IF_TRUE: u8 = 119;
const PUSH: u8 = 160;
const IS_ITERATOR_STACK_EMPTY: u8 = 177;
const AWAIT: u8 = 186;

/// The length of the `await` and the `pop` after it, which leave the value on the stack.
const AWAITING: usize = 6;

pub(crate) fn correct(block: &Gc<CodeBlock>) {
    if !code(block).is_async() || !code(block).is_generator() {
        return;
    }
    let mut bytes = code(block).bytecode.to_vec();
    for start in 0..bytes.len() {
        // This is the end of the delegation's loop. No other `await` is followed by a `pop`.
        let [JUMP, _, _, _, _, AWAIT, a, b, c, d, POP, IS_ITERATOR_STACK_EMPTY, ..] = bytes[start..] else { continue };
        let (awaiting, detour) = (start + 5, bytes.len());
        let jump = instruction(JUMP_IF_TRUE, awaiting);
        if let Some(place) = bytes[..start].windows(jump.len()).rposition(|window| window == jump) {
            bytes[place..][..jump.len()].copy_from_slice(&instruction(JUMP_IF_TRUE, detour));
            bytes.extend([[PUSH, a, b, c, d], instruction(JUMP, awaiting + AWAITING)].concat());
        }
    }
    change_code(block, |code| code.bytecode = bytes.into());
}

fn instruction(opcode: u8, address: usize) -> [u8; 5] {
    let [a, b, c, d] = (address as u32).to_le_bytes();
    [opcode, a, b, c, d]
}
