//! Comparing empty slices quickly.
//!
//! With AVX-512, glibc compares short slices by a masked load. An empty Rust slice points at no page, and there that
//! load takes some hundreds of cycles. Boa compares empty names twice in each `await`.

use std::ffi::{c_int, c_void};

/// Takes the place of the C library's `bcmp`, which is what `==` on slices calls.
///
/// # Safety
/// Both pointers must be valid for `len` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn bcmp(left: *const c_void, right: *const c_void, len: usize) -> c_int {
    // SAFETY: the two functions have one contract.
    if len == 0 { 0 } else { unsafe { libc::memcmp(left, right, len) } }
}
