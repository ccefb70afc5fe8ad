//! The time that computing takes.
//!
//! It is worked out and never measured, or no run could be repeated: from a job's own estimate, or from the number of
//! steps that the program's code has made.

use std::ops::AddAssign;
use std::time::Duration;

use super::{Choice, Format, Kind, Step, World};
use crate::explore::Shift;

/// A computing job may take this many times its estimate.
pub(super) const GENEROSITY: u32 = 10;
/// Fewer steps than this between two looks at the clock are covered by the stall.
const FEWEST_STEPS: u64 = 10_000;

/// Counts the steps of the program's own code on the calling thread: calls, rounds of a loop, and resumptions.
#[derive(Clone, Copy)]
pub struct Meter {
    /// Makes code that is compiled from now on count its steps.
    pub start: fn(),
    /// The count so far.
    pub steps: fn() -> u64,
}

impl Default for Meter {
    /// One that counts nothing.
    fn default() -> Self {
        Self { start: || {}, steps: || 0 }
    }
}

/// How long some work takes Node.
#[derive(Clone, Copy, Default)]
pub(super) struct Effort {
    least: Duration,
    usual: Duration,
    pub(super) most: Duration,
}

impl Effort {
    pub(super) fn of_job(estimate: Duration) -> Self {
        Self { least: estimate / 3, usual: estimate, most: estimate.saturating_mul(GENEROSITY) }
    }

    /// From an empty loop once it is optimised, to cold code that allocates.
    pub(super) fn of_steps(steps: u64) -> Self {
        let nanos = Duration::from_nanos(if steps < FEWEST_STEPS { 0 } else { steps });
        Self { least: nanos / 2, usual: nanos * 2, most: nanos * 100 }
    }
}

impl AddAssign for Effort {
    fn add_assign(&mut self, other: Self) {
        self.least += other.least;
        self.usual += other.usual;
        self.most += other.most;
    }
}

impl World {
    /// Lets the time pass that the program's code has taken since this was last called.
    pub(super) fn charge_steps(&mut self) {
        let steps = (self.meter.steps)();
        let uncharged = steps - std::mem::replace(&mut self.charged_steps, steps);
        self.work(Effort::of_steps(uncharged));
    }

    pub(super) fn work(&mut self, effort: Effort) {
        if effort.most.is_zero() || self.format == Format::First {
            return;
        }
        let mut time = effort.usual;
        if time >= Duration::from_millis(1) && (self.clock.has_timers() || !self.pool.is_empty()) {
            let name = self.lineage.new_name();
            if self.choose(&Choice::about(Kind::Work, name, vec![Step::NONE, Step::first_of(name)]), ()) > 0 {
                self.report_shift(name, Shift::Quick, |names| names.running_code());
                time = effort.least;
            }
        }
        self.clock.spend(time);
        self.clock.allow(effort.most - time);
    }
}
