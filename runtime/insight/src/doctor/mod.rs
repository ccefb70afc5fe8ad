//! Why a script is slow, or stuck.
//!
//! A [`Doctor`] is fed the trace and keeps only what is in flight and the worst case on each line, so it can follow a
//! server for as long as that runs.

mod exit;
mod finding;
mod hogs;
mod pool;

use std::path::Path;
use std::time::Duration;

use minode_loop::trace::Event;

use self::exit::ExitWatch;
pub use self::finding::{Diagnosis, Finding, Kind};
use self::hogs::LoopWatch;
use self::pool::PoolWatch;
use crate::Line;
use crate::tracker::{self, Task};
use crate::watch::{Ending, Reader};

/// How long an exit may wait for the pool before the script is stopped and the report is given.
const STUCK_EXIT: Duration = Duration::from_secs(2);

#[derive(Default)]
struct Notes {
    /// How many ticks and microtasks in a row led to this one.
    links: u32,
}

type Tracker = tracker::Tracker<Notes>;

/// A call in the user's code. Findings are grouped by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Site {
    at: Line,
    label: &'static str,
}

impl Site {
    fn of(task: &Task<Notes>) -> Self {
        Self { at: task.at.unwrap_or(Line::SCRIPT), label: task.label }
    }

    /// `fs.readFile at exam.js:6`.
    fn describe(self, tracker: &Tracker) -> String {
        match self.at {
            Line::SCRIPT => format!("the {}", self.label),
            line => format!("{} at {}", self.label, tracker.places.full(line)),
        }
    }
}

/// Builds a [`Diagnosis`] from a trace.
pub struct Doctor {
    tracker: Tracker,
    pool: PoolWatch,
    hogs: LoopWatch,
    exit: ExitWatch,
    callbacks: u64,
}

impl Reader for Doctor {
    fn event(&mut self, time: Duration, event: &Event) {
        self.tracker.apply(time, event);
        self.callbacks += u64::from(matches!(event, Event::Started { .. }));
        self.pool.event(&mut self.tracker, event);
        self.hogs.event(&mut self.tracker, event);
        self.exit.event(&self.tracker, event);
    }

    fn processor_time(&mut self, used: Duration) {
        self.hogs.processor_time = used;
    }

    fn has_seen_enough(&self, silence: Duration) -> bool {
        self.exit.is_exiting() && silence > STUCK_EXIT && self.pool.is_blocked_on_io()
    }
}

impl Doctor {
    /// A doctor for a run of `script`.
    pub fn new(script: &Path) -> Self {
        let (pool, hogs, exit) = Default::default();
        Self { tracker: Tracker::new(script), pool, hogs, exit, callbacks: 0 }
    }

    /// Ends the examination. `silence` is how long the script lived after its last event.
    pub fn finish(self, ending: Ending, silence: Duration) -> Diagnosis {
        let Self { mut tracker, pool, mut hogs, exit, callbacks } = self;
        tracker.now += silence;
        let stopped = !matches!(ending, Ending::Exited(_));
        let loop_is_held = stopped && hogs.stop(&tracker, silence);

        let mut findings = hogs.findings(&tracker);
        // While the loop cannot turn, everything that waits for it would be listed, and none of it is to blame.
        if !loop_is_held {
            findings.extend(exit.findings(&tracker, ending, |task| pool.is_working_for(task)));
        }
        findings.extend(pool.findings(&tracker, stopped, exit.is_exiting()));
        findings.sort_by_key(|finding| finding.kind);
        Diagnosis { findings, ending, callbacks, elapsed: tracker.now, places: tracker.places }
    }
}
