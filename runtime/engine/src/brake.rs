//! Stops the loops of a running script from another thread.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use boa_engine::Context;

use crate::private_fields::loop_limit;

/// While it is pulled, every loop raises [`crate::termination`], whenever its code was compiled.
///
/// It is Boa's limit on the turns of a loop, which the engine reads afresh at each turn.
pub struct Brake<'a> {
    limit: &'a AtomicU64,
}

impl Brake<'_> {
    /// Lends `work` the brake of `context`.
    pub fn with<T>(context: &mut Context, work: impl FnOnce(&Brake<'_>, &mut Context) -> T) -> T {
        // SAFETY: the context stays where it is until `work` returns, and the number is an aligned word. Boa reads it
        // with a plain load in a function that it calls through a table, so the load is made at each turn and gives
        // the old value or the new one. Rust's rules would want that load to be atomic too; Boa offers no other way.
        let limit = unsafe { AtomicU64::from_ptr(loop_limit(context.runtime_limits_mut())) };
        work(&Brake { limit }, context)
    }

    /// Makes loops stop.
    pub fn pull(&self) {
        self.limit.store(0, SeqCst);
    }

    /// Lets loops run again.
    pub fn release(&self) {
        self.limit.store(u64::MAX, SeqCst);
    }
}
