//! Makes memory outside the collector's heap count towards a collection.

use std::cell::Cell;

const COLLECT_AFTER_BYTES: usize = 64 << 20;

thread_local! {
    static ALLOCATED: Cell<usize> = const { Cell::new(0) };
}

/// Reports `bytes` newly held by a JavaScript object.
pub fn note_allocation(bytes: usize) {
    ALLOCATED.set(ALLOCATED.get().saturating_add(bytes));
}

/// Collects garbage if enough has been reported since the last time.
pub fn collect_if_due() {
    if ALLOCATED.get() >= COLLECT_AFTER_BYTES {
        ALLOCATED.set(0);
        boa_gc::force_collect();
    }
}
