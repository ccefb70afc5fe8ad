//! Access to a `SharedArrayBuffer`'s memory, which Boa only offers as a copy of the whole.

use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, AtomicUsize};

use boa_engine::builtins::array_buffer::SharedArrayBuffer;
use boa_engine::object::builtins::JsSharedArrayBuffer;

/// Mirrors the private block behind Boa's `SharedArrayBuffer`, field for field.
struct Block {
    bytes: Box<[AtomicU8]>,
    _current_len: Option<AtomicUsize>,
}

/// The memory of `buffer`. It stays valid while the buffer lives; other threads may change it at any time.
pub(super) fn memory_of(buffer: &JsSharedArrayBuffer) -> *mut [u8] {
    // SAFETY: in the pinned Boa release a `SharedArrayBuffer` is one `Arc` of a struct with `Block`'s fields, which the
    // test below confirms for the compiler in use. `buffer` holds another reference, so this one never frees the block.
    let block = unsafe { std::mem::transmute::<SharedArrayBuffer, Arc<Block>>(buffer.inner()) };
    ptr::slice_from_raw_parts_mut(block.bytes.as_ptr().cast_mut().cast(), buffer.byte_length())
}

#[cfg(test)]
mod tests {
    use boa_engine::Context;

    use super::*;

    #[test]
    fn writes_reach_the_engines_own_memory() {
        let buffer = JsSharedArrayBuffer::new(3, &mut Context::default()).unwrap();
        // SAFETY: `buffer` is alive and no other thread has it.
        unsafe { &mut *memory_of(&buffer) }.copy_from_slice(&[1, 2, 3]);
        assert_eq!(buffer.to_vec(), [1, 2, 3]);
    }
}
