//! `minode explore`: runs a script under many schedules and lists the outputs that it can have.

mod always;
mod bounded;
mod cause;
mod exhaustive;
mod failure;
mod frontier;
mod gap;
mod guarantees;
mod knowledge;
mod names;
mod observer;
mod outcome;
mod report;
mod retrace;
mod run;
mod runs;
mod search;
mod seeds;
mod server;
mod shrink;
mod strategy;
pub mod suite;
mod text;

use std::io;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use minode_loop::trace::TraceSink;

pub(crate) use cause::Shift;
pub use cause::{Cause, Operation};
pub use failure::Failure;
pub(crate) use failure::own_line;
pub use gap::{Difference, Gap};
pub(crate) use names::Names;
pub use outcome::{Change, Ending, Outcome};
pub use report::Report;
pub use retrace::Retraced;
pub use seeds::Sample;
pub use strategy::Coverage;

use crate::controlled::{Controlled, Meter, Slack};
use observer::Observer;

/// The bounds of a search.
#[derive(Clone, Debug)]
pub struct Options {
    /// How late things may be.
    pub slack: Slack,
    /// The first seed of `Math.random`, and the search's own random choices.
    pub seed: u64,
    /// Only runs with up to this many late operations are tried.
    pub most_late: Option<usize>,
    /// What may be spent once every run with one late operation has been tried, if not all that is left.
    pub deeper: Option<Budget>,
    /// Whether orders that cannot show anything new are left out. Turning this off serves to check that.
    pub reduces: bool,
    /// The most schedules to try.
    pub most_runs: u64,
    /// The longest that the search may take.
    pub most_time: Duration,
    /// After this long, one run counts as hanging.
    pub run_timeout: Duration,
    /// How many runs go at once.
    pub jobs: usize,
    /// Whether twice as many go once the search has turned out to be long. A core then has one to go on with while the
    /// explorer is being woken for another.
    pub overlaps: bool,
    /// Stop at the first failing run.
    pub fail_fast: bool,
}

/// So many runs, or so much time if that is up sooner.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    runs: u64,
    time: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            slack: Slack::default(),
            seed: 0,
            most_late: None,
            deeper: None,
            reduces: true,
            most_runs: 100_000,
            most_time: Duration::from_secs(30),
            run_timeout: Duration::from_secs(5),
            jobs: 1,
            overlaps: false,
            fail_fast: false,
        }
    }
}

/// A runtime that is ready to run the script, on the explorer's schedule and with its trace reader.
pub trait Runner {
    /// Runs the script and ends the process. It is called in a forked child.
    fn run(&mut self) -> !;

    /// What a process that is about to be forked many times should call, so that its forks need not.
    fn before_forks(&self) -> fn();

    /// What a forked process has to call before it goes on with the script.
    fn after_fork(&self) -> fn();

    /// How many descriptors the runtime has opened that forks can share, one after another. `None` if it has others.
    fn shareable_descriptors(&self) -> fn() -> Option<usize>;

    /// Does ahead of the next runs what the first one [suggested](Controlled::suggest_warm_up).
    fn warm_up(&mut self, hints: &[String]);
}

/// The schedule and the trace reader that a [`Runner`] is built with, and the search that drives them.
pub struct Explorer {
    schedule: Rc<Controlled>,
    observer: Arc<Observer>,
}

impl Explorer {
    /// An explorer that names places from the folder of `script`.
    pub fn new(script: &Path, meter: Meter) -> Self {
        Self { schedule: Rc::new(Controlled::from_today(meter)), observer: Arc::new(Observer::new(script)) }
    }

    /// The same, for [retracing](Self::retrace) a run whose steps have these ids. Its runtime has to narrate.
    pub fn following(script: &Path, meter: Meter, route: Vec<u64>) -> Self {
        Self { observer: Arc::new(Observer::following(script, route)), ..Self::new(script, meter) }
    }

    /// The schedule for the runner's loop.
    pub fn schedule(&self) -> Rc<Controlled> {
        Rc::clone(&self.schedule)
    }

    /// The reader for the runner's trace.
    pub fn sink(&self) -> Arc<dyn TraceSink> {
        self.observer.clone()
    }

    /// Searches. Every run is a fork of this process, which therefore must have no other thread.
    pub fn explore(&self, runner: &mut dyn Runner, options: &Options) -> io::Result<Report> {
        search::search(&mut runs::Runs::new(self, runner, options)?, options)
    }
}
