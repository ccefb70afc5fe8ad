//! Makes collections rarer when the heap is small, or when a long array or table makes each of them slow.
//!
//! Boa collects whenever its cells have grown by a set share. A million strings in an array are one cell, yet each
//! collection walks them all, so a loop over them would take quadratic time. Boa never lowers its threshold, and so
//! cells that are made and dropped at once raise it for good.

use std::cell::Cell;
use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use boa_gc::{Finalize, Gc, Trace, empty_trace};

/// With this much garbage allowed for each value, walking the values takes about a tenth of the time.
const BYTES_PER_VALUE: usize = 24;
/// Fewer values cost a collection less than the built-ins do.
const FEWEST_VALUES: usize = 1 << 16;
const BALLAST_BYTES: usize = 60 << 10;
const ROOM_FOR_A_FORK: usize = 12 << 20;

/// A program that keeps collecting is given this many steps of standing ballast, one after each collection.
const STEPS: u64 = 3;
const STEP_BYTES: usize = 1 << 20;

static ALL_BALLAST: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// The most values that there is room for.
    static PROVIDED: Cell<usize> = const { Cell::new(FEWEST_VALUES / 2) };
}

/// Its pages are never touched.
#[derive(Finalize)]
struct Ballast(#[expect(dead_code, reason = "only its size counts")] MaybeUninit<[u8; BALLAST_BYTES]>);

impl Ballast {
    fn new() -> Self {
        ALL_BALLAST.fetch_add(BALLAST_BYTES, Relaxed);
        Self(MaybeUninit::uninit())
    }
}

impl Drop for Ballast {
    fn drop(&mut self) {
        ALL_BALLAST.fetch_sub(BALLAST_BYTES, Relaxed);
    }
}

/// How much of what the process has allocated is ballast.
pub(crate) fn ballast_bytes() -> usize {
    ALL_BALLAST.load(Relaxed)
}

// SAFETY: it holds no cell.
unsafe impl Trace for Ballast {
    empty_trace!();
}

/// Tells the collector that one object has come to hold `count` values that are no cells. This may collect.
#[inline]
pub(crate) fn provide_for(count: usize) {
    if count >= FEWEST_VALUES && count / 2 >= PROVIDED.get() {
        raise_threshold(count);
    }
}

#[cold]
#[inline(never)]
fn raise_threshold(count: usize) {
    PROVIDED.set(count);
    add_garbage(count * BYTES_PER_VALUE);
}

/// Follows the thread's `count`th collection. Boa allows garbage of three sevenths of what is alive, and walks all that is
/// alive three times, so a small heap would be walked again and again. Ballast that stays alive raises the allowance.
pub(crate) fn after_collection(count: u64) {
    if (3..3 + STEPS).contains(&count) {
        ballast(STEP_BYTES).for_each(std::mem::forget);
    }
}

/// Collects now and puts the next collection off. A fork that collects has to copy every page of the heap.
pub fn make_room() {
    add_garbage(ROOM_FOR_A_FORK);
    boa_gc::force_collect();
    crate::collect_if_due();
}

fn add_garbage(bytes: usize) {
    drop(Vec::from_iter(ballast(bytes)));
}

fn ballast(bytes: usize) -> impl Iterator<Item = Gc<Ballast>> {
    (0..bytes / BALLAST_BYTES).map(|_| Gc::new(Ballast::new()))
}
