//! How long a loop has slept, in a form that another thread can read while it sleeps.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// When a loop has run, and how much of that it has spent waiting in its poll phase.
#[derive(Default)]
pub struct IdleMeter(Mutex<Sleeps>);

#[derive(Default)]
struct Sleeps {
    finished: Duration,
    asleep_since: Option<Duration>,
    started: Option<Duration>,
    stopped: Option<Duration>,
}

impl IdleMeter {
    /// The total when the loop's clock reads `now`, with the sleep that is under way.
    pub fn read(&self, now: Duration) -> Duration {
        self.sleeps().until(now)
    }

    pub(crate) fn fall_asleep(&self, now: Duration) {
        self.sleeps().asleep_since = Some(now);
    }

    pub(crate) fn wake(&self, now: Duration) {
        let mut sleeps = self.sleeps();
        sleeps.finished = sleeps.until(now);
        sleeps.asleep_since = None;
    }

    /// When the loop was first run.
    pub fn started(&self) -> Option<Duration> {
        self.sleeps().started
    }

    /// When the loop last ran dry, unless it has been run again since.
    pub fn stopped(&self) -> Option<Duration> {
        self.sleeps().stopped
    }

    pub(crate) fn start(&self, now: Duration) {
        let mut sleeps = self.sleeps();
        sleeps.started.get_or_insert(now);
        sleeps.stopped = None;
    }

    pub(crate) fn stop(&self, now: Duration) {
        self.sleeps().stopped = Some(now);
    }

    fn sleeps(&self) -> MutexGuard<'_, Sleeps> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Sleeps {
    fn until(&self, now: Duration) -> Duration {
        self.finished + self.asleep_since.map_or(Duration::ZERO, |since| now.saturating_sub(since))
    }
}
