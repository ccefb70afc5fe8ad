//! Makes memory outside the collector's heap count towards a collection.
//!
//! Boa collects when its own cells have grown. The bytes behind buffers and strings are not cells, so a loop that
//! makes large ones would otherwise fill the machine first.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use boa_engine::realm::Realm;
use boa_engine::{Context, JsData};
use boa_gc::{Finalize, Gc, Trace};

use crate::headroom::{after_collection, ballast_bytes};
use crate::private_fields::shapes::collect_unused_prototypes;
use crate::properties::empty_caches;

/// Smaller blocks are not counted: the cells that own them bring on a collection soon enough.
const LARGE_BLOCK: usize = 4096;
const MINIMUM_GROWTH: usize = 16 << 20;
/// For how many collections the caches may keep a prototype alive.
const CACHE_LIFETIME: u64 = 64;

static LARGE_BYTES: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// The least that `LARGE_BYTES` has been seen to hold since this thread last collected.
    static BASELINE: Cell<usize> = const { Cell::new(0) };
    static COLLECTIONS: Cell<u64> = const { Cell::new(0) };
    /// Whether a [`Sentinel`] waits for the next collection.
    static IS_WATCHING: Cell<bool> = const { Cell::new(false) };
}

/// Garbage whose end tells of a collection, be it forced or Boa's own.
#[derive(Trace)]
#[boa_gc(unsafe_no_drop)]
struct Sentinel;

impl Finalize for Sentinel {
    fn finalize(&self) {
        IS_WATCHING.set(false);
    }
}

/// A global allocator that counts the large blocks of another, for [`collect_if_due`].
pub struct Metered<A>(pub A);

#[inline]
fn count_allocated(block: *mut u8, size: usize) {
    if size >= LARGE_BLOCK && !block.is_null() {
        LARGE_BYTES.fetch_add(size, Relaxed);
    }
}

#[inline]
fn count_freed(size: usize) {
    if size >= LARGE_BLOCK {
        LARGE_BYTES.fetch_sub(size, Relaxed);
    }
}

// SAFETY: every request goes to the inner allocator unchanged, and counting neither allocates nor panics.
unsafe impl<A: GlobalAlloc> GlobalAlloc for Metered<A> {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract is the inner allocator's.
        let block = unsafe { self.0.alloc(layout) };
        count_allocated(block, layout.size());
        block
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as in `alloc`.
        let block = unsafe { self.0.alloc_zeroed(layout) };
        count_allocated(block, layout.size());
        block
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count_freed(layout.size());
        // SAFETY: as in `alloc`.
        unsafe { self.0.dealloc(block, layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: as in `alloc`.
        let moved = unsafe { self.0.realloc(block, layout, new_size) };
        count_allocated(moved, new_size);
        if !moved.is_null() {
            count_freed(layout.size());
        }
        moved
    }
}

/// The bytes that the process holds in large blocks, such as buffers, long strings and the collector's tables.
pub fn allocated_bytes() -> usize {
    LARGE_BYTES.load(Relaxed).saturating_sub(ballast_bytes())
}

/// Tells the engine that a script has just obtained `bytes`, which is a moment to collect even inside a long loop.
pub fn note_allocation(bytes: usize) {
    if bytes >= LARGE_BLOCK {
        collect_if_due();
    }
}

/// Counts the realms of `vm`, each of which takes about a third of a megabyte.
#[derive(Default)]
pub(crate) struct RealmCensus {
    /// Each realm holds a copy.
    token: Rc<()>,
    /// How many were in use after the last collection.
    survivors: Cell<usize>,
}

#[derive(Trace, Finalize, JsData)]
#[boa_gc(unsafe_empty_trace)]
struct Counted {
    _token: Rc<()>,
}

impl RealmCensus {
    /// Counts a new realm. No ordinary collection frees one, so a thorough one is made whenever they have doubled.
    pub(crate) fn admit(&self, realm: &Realm, context: &Context) {
        const FEW: usize = 32;
        realm.host_defined_mut().insert(Counted { _token: self.token.clone() });
        if Rc::strong_count(&self.token) > FEW + 2 * self.survivors.get() {
            empty_caches();
            collect_unused_prototypes(context.root_shape());
            self.survivors.set(Rc::strong_count(&self.token));
        }
    }
}

/// Takes note of a collection that Boa has made, if there has been one. It is cheap enough for each microtask.
#[inline]
pub fn notice_collection() {
    if !IS_WATCHING.get() {
        collect_if_due();
    }
}

/// Collects garbage if large blocks have doubled since the last time.
pub fn collect_if_due() {
    let (held, baseline) = (allocated_bytes(), BASELINE.get());
    let has_collected = !IS_WATCHING.get();
    if !has_collected && held.saturating_sub(baseline) <= baseline.max(MINIMUM_GROWTH) {
        return BASELINE.set(held.min(baseline));
    }
    COLLECTIONS.set(COLLECTIONS.get() + 1);
    if !has_collected || COLLECTIONS.get().is_multiple_of(CACHE_LIFETIME) {
        empty_caches();
    }
    if !has_collected {
        boa_gc::force_collect();
    }
    after_collection(COLLECTIONS.get());
    drop(Gc::new(Sentinel));
    IS_WATCHING.set(true);
    BASELINE.set(allocated_bytes());
}
