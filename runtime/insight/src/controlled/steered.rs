//! The REPL's schedule: live until it is paused, and controlled, one step at a time, from then on.

use std::cell::Cell;
use std::time::Duration;

use minode_loop::trace::Trace;
use minode_loop::{JobId, LiveSchedule, Machine, Note, PoolJob, Reading, Ready, Schedule, Wait};

use super::{Controlled, Meter};

/// A schedule that a person steers.
pub struct Steered {
    /// Has the clock while paused. It keeps the pool for as long as it has any job, so that holds outlast a pause.
    controlled: Controlled,
    paused: Cell<bool>,
    /// In nanoseconds, how far pauses and skipped waits have put the clock ahead of the machine's.
    lead: Cell<i128>,
    stalled: Cell<bool>,
}

fn shift(time: Duration, nanos: i128) -> Duration {
    Duration::from_nanos_u128((time.as_nanos() as i128 + nanos).max(0) as u128)
}

impl Default for Steered {
    fn default() -> Self {
        Self {
            controlled: Controlled::virtual_time(Meter::default()),
            paused: Cell::new(false),
            lead: Cell::new(0),
            stalled: Cell::new(false),
        }
    }
}

impl Steered {
    /// Whether the clock is frozen.
    pub fn is_paused(&self) -> bool {
        self.paused.get()
    }

    /// Freezes the clock, at a whole millisecond so that no timer falls due by a fraction's chance.
    pub fn pause(&self) {
        let now = Duration::from_millis(self.now(Reading::Passive).as_millis() as u64 + 1);
        if !self.paused.replace(true) {
            self.controlled.0.borrow_mut().clock.set(now);
        }
    }

    /// Lets the clock go on from where it stands.
    pub fn resume(&self) {
        self.lead.set(self.current_lead());
        self.paused.set(false);
    }

    /// Moves the clock forward.
    pub fn advance(&self, time: Duration) {
        self.controlled.0.borrow_mut().clock.spend(time);
        self.lead.set(self.lead.get() + time.as_nanos() as i128);
    }

    /// Whether, since this was last asked, a paused poll has found nothing to wait for that could come by itself.
    pub fn take_stalled(&self) -> bool {
        self.stalled.take()
    }

    /// Keeps a job from finishing.
    pub fn hold(&self, job: JobId) -> Result<(), &'static str> {
        let known = self.controlled.0.borrow_mut().pool.set_held(job, true);
        known.then_some(()).ok_or("has finished, or began on a real thread before the pause")
    }

    /// Whether the job is kept from finishing.
    pub fn is_held(&self, job: JobId) -> bool {
        self.controlled.0.borrow().pool.is_held(job)
    }

    /// Lets go of a job and completes it, for the next poll to deliver.
    pub fn finish(&self, job: JobId) -> Result<(), &'static str> {
        self.hold(job)?;
        let world = &mut *self.controlled.0.borrow_mut();
        world.pool.set_held(job, false);
        world.settle_blocked();
        match world.pool.find(job) {
            None => Err("is not held now, but still waits for a thread"),
            Some(at) if world.pool.running[at].is_blocked() => Err("is not held now, but is blocked in the kernel"),
            Some(at) => {
                world.finish(at);
                Ok(())
            }
        }
    }

    fn current_lead(&self) -> i128 {
        match self.paused.get() {
            true => {
                self.controlled.now(Reading::Passive).as_nanos() as i128
                    - LiveSchedule.now(Reading::Passive).as_nanos() as i128
            }
            false => self.lead.get(),
        }
    }

    /// The controlled schedule with its clock up to date, if it is the one in charge of the pool.
    fn in_charge(&self) -> Option<&Controlled> {
        let now = self.now(Reading::Passive);
        let world = &mut *self.controlled.0.borrow_mut();
        world.clock.set(now);
        // While running, waits are real.
        world.outside = !self.paused.get();
        (self.paused.get() || !world.pool.is_empty()).then_some(&self.controlled)
    }
}

impl Schedule for Steered {
    fn now(&self, reading: Reading) -> Duration {
        if self.paused.get() { self.controlled.now(reading) } else { shift(LiveSchedule.now(reading), self.lead.get()) }
    }

    fn wall_clock(&self) -> Duration {
        self.now(Reading::Program);
        shift(LiveSchedule.wall_clock(), self.current_lead())
    }

    fn delay_start(&self, time: Duration) {
        if self.paused.get() {
            self.controlled.delay_start(time)
        } else {
            LiveSchedule.delay_start(shift(time, -self.lead.get()))
        }
    }

    fn submit(&self, job: PoolJob, machine: &Machine, trace: &Trace) {
        self.in_charge().map_or(&LiveSchedule as &dyn Schedule, |controlled| controlled).submit(job, machine, trace);
    }

    fn poll(&self, machine: &Machine, wait: Wait, batch: &mut Vec<Ready>) {
        let Some(controlled) = self.in_charge() else { return LiveSchedule.poll(machine, wait, batch) };
        let has_job = controlled.0.borrow().pool.running.iter().any(|trip| !trip.is_blocked());
        // Time is skipped for a timer that holds the loop, or for a job. Anything else could take for ever.
        let would_stall = self.paused.get() && wait.timeout != Some(Duration::ZERO) && !wait.for_timers && !has_job;
        controlled.poll(
            machine,
            if would_stall { Wait { timeout: Some(Duration::ZERO), ..wait } } else { wait },
            batch,
        );
        self.stalled.set(would_stall && batch.is_empty());
    }

    fn join_pool(&self) {
        self.controlled.join_pool();
        LiveSchedule.join_pool();
    }

    fn note(&self, note: Note<'_>) {
        if let Note::Callback(_) = note {
            self.controlled.note(note);
        }
    }
}
