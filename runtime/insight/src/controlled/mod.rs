//! The controlled schedule: a virtual clock, and a numbered choice wherever timing would decide.
//!
//! Option 0 of every choice is the default order. A run is named by its departures from that, so a list of them is
//! enough to repeat it.

mod blocking;
mod choices;
mod clock;
mod contention;
mod journal;
mod poll;
mod pool;
mod replay;
mod steered;

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::time::Duration;

use minode_loop::trace::Trace;
use minode_loop::{Machine, Note, PoolJob, Reading, Ready, Schedule, Wait};

pub(crate) use choices::{Choices, Departure, Kind, Plan, Step};
pub use clock::Calendar;
use clock::Clock;
pub(crate) use journal::{Journal, Point, Record};
use poll::Sources;
use pool::Pool;
pub use replay::ReplayId;
pub use steered::Steered;

/// How late things may be. Without a bound, everything would race with everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slack {
    /// How long JavaScript may stall between two readings of the clock.
    pub stall: Duration,
    /// How long it may stall at its first output and at each module load.
    pub slow_step: Duration,
    /// How late a call's I/O may be.
    pub io: Duration,
}

impl Default for Slack {
    fn default() -> Self {
        Self { stall: Duration::from_millis(2), slow_step: Duration::from_millis(10), io: Duration::from_millis(50) }
    }
}

/// A schedule that follows a list of choices.
pub struct Controlled(RefCell<World>);

/// Everything that the schedule knows. Its parts are in this folder's other files.
struct World {
    slack: Slack,
    choices: Choices,
    clock: Clock,
    pool: Pool,
    sources: Sources,
    /// A digest of all that the program could have seen so far. Runs that agree on it are in the same state.
    history: u64,
    /// Something that is not under control takes part, so waiting has to be real.
    outside: bool,
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = std::hash::DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Controlled {
    /// The default order on a virtual clock: the same run every time, in which timers cost no waiting.
    pub fn virtual_time() -> Self {
        Self::new(Slack::default(), Choices::unrecorded())
    }

    /// The run that `id` names. If the script does not fit it, the process ends with a message and code 2.
    pub fn replay(id: &ReplayId) -> Self {
        Self::new(id.slack, Choices::replaying(id))
    }

    fn new(slack: Slack, choices: Choices) -> Self {
        let (clock, pool, sources) = (Clock::default(), Pool::default(), Sources::default());
        Self(RefCell::new(World { slack, choices, clock, pool, sources, history: 0, outside: false }))
    }

    /// The date on this schedule's clock.
    pub fn calendar(&self) -> Calendar {
        self.0.borrow().clock.calendar.clone()
    }

    /// Gives a forked run its orders.
    pub(crate) fn begin(&self, slack: Slack, choices: Choices) {
        let mut world = self.0.borrow_mut();
        (world.slack, world.choices) = (slack, choices);
    }

    /// Tells the explorer what it could prepare ahead of later runs.
    pub fn suggest_warm_up(&self, hints: Vec<String>) {
        self.0.borrow_mut().choices.record(|| Record::WarmUp(hints));
    }
}

impl World {
    fn remember(&mut self, seen: impl Hash) {
        self.history = digest((self.history, seen));
    }

    /// Picks one of `options`. `situation` is whatever tells this choice from others in the same state.
    fn choose(&mut self, kind: Kind, situation: impl Hash, options: &[Step]) -> usize {
        let now = self.clock.now();
        self.choices.choose(kind, options, || {
            digest((
                kind,
                situation,
                self.history,
                self.clock.digest(),
                self.pool.digest(now),
                self.sources.digest(now),
            ))
        })
    }
}

impl Schedule for Controlled {
    fn now(&self, reading: Reading) -> Duration {
        let world = &mut *self.0.borrow_mut();
        match reading {
            Reading::Timers { next } => world.read_for_timers(next),
            Reading::TimerStart { task, delay } => world.read_for_start(task, delay),
            Reading::Program => world.read_for_program(),
            Reading::Passive => {}
        }
        world.clock.now()
    }

    fn wall_clock(&self) -> Duration {
        self.now(Reading::Program);
        self.calendar().now()
    }

    fn delay_start(&self, time: Duration) {
        self.0.borrow_mut().delay_start(time);
    }

    fn submit(&self, job: PoolJob, _: &Machine, trace: &Trace) {
        self.0.borrow_mut().submit(job, trace);
    }

    fn poll(&self, machine: &Machine, wait: Wait, batch: &mut Vec<Ready>) {
        self.0.borrow_mut().poll(machine, wait, batch);
    }

    fn join_pool(&self) {
        let world = &mut *self.0.borrow_mut();
        world.join_pool();
        world.choices.finish();
    }

    fn note(&self, note: Note<'_>) {
        let world = &mut *self.0.borrow_mut();
        match note {
            Note::Access(footprint) => world.access(footprint),
            Note::Callback(task) => {
                world.remember(task);
                world.end_call(task);
            }
            Note::Tagged(handle, task) => world.sources.name(handle, task),
            Note::TimerEnded(task) => world.clock.forget(task),
            Note::SlowStep => world.clock.allow(world.slack.slow_step),
            Note::Outside(what) => {
                if !std::mem::replace(&mut world.outside, true) {
                    world.choices.record(|| Record::Outside(what.to_owned()));
                }
            }
        }
    }
}
