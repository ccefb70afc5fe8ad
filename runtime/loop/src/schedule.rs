//! The one trait through which every outcome that timing decides passes.

use std::os::fd::RawFd;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use crate::trace::{Phase, TaskId, Trace};
use crate::{Footprint, HandleId, Interest, Machine, PoolJob, Ready, pool, sys};

/// Why the clock is read. A controlled schedule lets time jump only where the jump can change an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// To decide which timers are due.
    Timers {
        /// The earliest deadline among the loop's timers, in milliseconds.
        next: u64,
    },
    /// To start the timer of this task, which is then due in `delay` milliseconds.
    TimerStart {
        /// The timer's task.
        task: TaskId,
        /// Its delay.
        delay: u64,
    },
    /// To hand the time to the program.
    Program,
    /// For bookkeeping. Such a reading takes no time.
    Passive,
}

/// Something that a schedule may want to know, although it has nothing to decide yet.
#[derive(Clone, Copy, Debug)]
pub enum Note<'a> {
    /// A synchronous call is about to touch this, so a running job may take effect first.
    Access(&'a Footprint),
    /// The program's code is about to run for this task.
    Callback(TaskId),
    /// This handle calls back for this task.
    Tagged(HandleId, TaskId),
    /// The timer of this task fired or was cleared.
    TimerEnded(TaskId),
    /// The program did something that takes Node milliseconds: its first output, or loading a module.
    SlowStep,
    /// Something that no schedule controls takes part, such as a child process.
    Outside(&'static str),
    /// The program tried something that is not allowed: "to start ls, which --allow-child allows".
    Refused(&'a str),
    /// A synchronous call has computed for roughly this long.
    Computed(Duration),
    /// The program is about to write to standard output or standard error.
    Output,
    /// One of the program's modules is about to be compiled from this text.
    Compiling(&'a str),
    /// That is over.
    Compiled {
        /// Whether the module was refused.
        failed: bool,
    },
    /// This thread is about to do something that another can see: post a message, or end.
    Posting,
    /// From here on, the program could see other threads act while its own code runs, by this means.
    SeesThreads(&'static str),
    /// The test runner says where it is.
    Test(TestNote<'a>),
    /// This task was made. Like all the notes below, it is sent only while the trace is on.
    Created(TaskId),
    /// This phase begins.
    Phase(Phase),
    /// The callback of a ready descriptor is about to run.
    Delivering {
        /// The handle that watches it.
        handle: HandleId,
        /// The descriptor.
        fd: RawFd,
        /// What it is ready for.
        readiness: Interest,
    },
    /// That callback has returned.
    Delivered,
    /// This handle's descriptor is being read, written, watched anew or closed.
    Used(HandleId),
}

/// What a test runner tells the schedule.
#[derive(Clone, Copy, Debug)]
pub enum TestNote<'a> {
    /// `--test` has found these files. Each group would have a process of its own.
    Files(&'a [Vec<String>]),
    /// A test or a suite begins.
    Start {
        /// Names it within this process.
        id: u32,
        /// The id of the test or suite around it, or 0.
        parent: u32,
        /// Its own name.
        name: &'a str,
        /// Whether it only holds others.
        is_suite: bool,
        /// The file and the line that declare it.
        at: Option<(&'a str, u32)>,
    },
    /// The one with this id is over, and so are its hooks.
    End(u32, TestResult<&'a str>),
    /// The next timer to start is the runner's own limit on a test or a hook.
    Deadline,
}

/// How a test has ended.
#[derive(Clone, Copy, Debug)]
pub enum TestResult<Error> {
    /// Without a failure of its own.
    Passed,
    /// It did not run, or does not count.
    Skipped,
    /// With this error.
    Failed(Error),
}

/// Makes the schedule of a new thread, on that thread. The thread counts as ended once the result is dropped.
pub type ThreadSchedule = Box<dyn FnOnce() -> Rc<dyn Schedule> + Send>;

/// What a poll phase is waiting for.
#[derive(Clone, Copy, Debug)]
pub struct Wait {
    /// How long it may sleep, from the last whole millisecond. `None` is without end.
    pub timeout: Option<Duration>,
    /// A timer holds the loop.
    pub for_timers: bool,
    /// Something other than a timer or a pool job holds the loop.
    pub for_sources: bool,
}

/// Decides what the clock reads, when pool jobs take effect, and what each poll phase delivers.
pub trait Schedule {
    /// The monotonic clock.
    fn now(&self, reading: Reading) -> Duration;

    /// The time since the Unix epoch.
    fn wall_clock(&self) -> Duration;

    /// The same, as the program's `Date` reads it.
    fn date(&self) -> Duration {
        self.wall_clock()
    }

    /// The next value of `Math.random`, if the schedule decides those.
    fn random(&self) -> Option<f64> {
        None
    }

    /// Hears that the thread is about to block until another ends the wait, or for `time` at most. Returns whether
    /// that time has been made to pass instead, as it can on a virtual clock with no other thread.
    fn skip_wait(&self, _time: Option<Duration>) -> bool {
        false
    }

    /// The schedule for a thread that `task` is about to start.
    fn for_thread(&self, _task: TaskId) -> ThreadSchedule {
        Box::new(|| Rc::new(LiveSchedule))
    }

    /// Prefers that the clock has reached `time` when the loop starts.
    fn delay_start(&self, time: Duration);

    /// Takes a job, to return it from a later [`poll`](Self::poll).
    fn submit(&self, job: PoolJob, machine: &Machine, trace: &Trace);

    /// Fills `batch` with what this poll phase delivers, in order. It stays empty only if the time runs out.
    fn poll(&self, machine: &Machine, wait: Wait, batch: &mut Vec<Ready>);

    /// Lets every submitted job take effect, as the process is ending.
    fn join_pool(&self);

    /// Hears of something that may bear on later decisions.
    fn note(&self, _note: Note<'_>) {}
}

/// The schedule that asks the machine.
#[derive(Clone, Copy, Debug, Default)]
pub struct LiveSchedule;

impl Schedule for LiveSchedule {
    fn now(&self, _: Reading) -> Duration {
        sys::monotonic()
    }

    fn wall_clock(&self) -> Duration {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
    }

    fn delay_start(&self, time: Duration) {
        std::thread::sleep(time.saturating_sub(sys::monotonic()));
    }

    fn submit(&self, job: PoolJob, machine: &Machine, trace: &Trace) {
        machine.awaited.set((machine.awaited.get().0 + 1, job.info.is_quick()));
        pool::submit(job, Arc::clone(&machine.inbox), trace);
    }

    fn poll(&self, machine: &Machine, wait: Wait, batch: &mut Vec<Ready>) {
        machine.wait(wait.timeout, batch);
    }

    fn join_pool(&self) {
        pool::join();
    }
}
