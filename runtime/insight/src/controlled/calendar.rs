//! The date on the virtual clock.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

/// What the monotonic clock reads at first.
pub(super) const START: Duration = Duration::from_secs(1000);
/// 2025-01-01T00:00:00Z.
const FIRST_EPOCH: Duration = Duration::from_secs(1_735_689_600);

/// The date on which a run starts, in seconds from the start of 2025.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Epoch(pub(crate) u32);

impl Epoch {
    /// Rounded up, so that no real file is from the future.
    pub(super) fn next_second() -> Self {
        let elapsed = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().saturating_sub(FIRST_EPOCH);
        Self(u32::try_from(elapsed.as_secs() + 1).unwrap_or(u32::MAX))
    }
}

/// A view of the clock that any thread may read, inside a pool job too. That takes no time.
#[derive(Clone, Debug, Default)]
pub(super) struct Calendar {
    pub(super) epoch: Epoch,
    elapsed_micros: Arc<AtomicU64>,
}

impl Calendar {
    /// The time since 1970.
    pub(super) fn now(&self) -> Duration {
        self.date_at(self.monotonic())
    }

    pub(super) fn monotonic(&self) -> Duration {
        START + Duration::from_micros(self.elapsed_micros.load(Ordering::Relaxed))
    }

    pub(super) fn set(&self, monotonic: Duration) {
        self.elapsed_micros.store(monotonic.saturating_sub(START).as_micros() as u64, Ordering::Relaxed);
    }

    pub(super) fn date_at(&self, monotonic: Duration) -> Duration {
        FIRST_EPOCH + Duration::from_secs(self.epoch.0.into()) + monotonic - START
    }
}
