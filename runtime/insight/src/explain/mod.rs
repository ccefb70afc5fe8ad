//! Why a script's callbacks ran in the order that they did.
//!
//! An [`Explainer`] is fed the trace, one event at a time, and builds an [`Explanation`]. That can be written as a
//! [`Table`], as [JSON](write_json), as the [viewer's page](write_page) or as a [Perfetto trace](write_perfetto).

mod explainer;
mod json;
mod page;
mod perfetto;
mod races;
mod repeats;
mod table;
mod waits;
mod why;

use std::fmt::{self, Display};
use std::time::Duration;

use minode_loop::trace::{Phase, TaskKind};

pub use self::explainer::{Explainer, Options};
pub use self::json::write_json;
pub use self::page::{Outcome, Page, Search, write_page};
pub use self::perfetto::write_perfetto;
pub use self::races::{Race, Uncertainty};
pub use self::table::Table;
pub use self::waits::{Queue, Wait};
pub use self::why::Why;
use crate::text::grouped;
use crate::watch::Ending;
use crate::{Line, Places};

/// One run of a script, callback by callback. Times are counted from its start.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// The callbacks, in the order that they ran.
    pub steps: Vec<Step>,
    /// The pairs of steps that Node may run the other way round.
    pub races: Vec<Race>,
    /// Every trip to the pool, in the order that they were queued.
    pub jobs: Vec<Job>,
    /// Every call that blocked the loop.
    pub blocking_calls: Vec<BlockingCall>,
    /// What waited in which queue and when; empty unless [`Options::queues`] asked for it.
    pub waits: Vec<Wait>,
    /// The size of the pool, or 0 if it never started.
    pub threads: usize,
    /// How many of the runtime's own callbacks were left out.
    pub folded: u64,
    /// How the run ended.
    pub ending: Ending,
    /// Names for the lines above.
    pub places: Places,
}

/// One callback.
#[derive(Clone, Debug)]
pub struct Step {
    /// The loop's turn, which is 0 before the first.
    pub turn: u64,
    /// The phase in which, or in whose drain, it ran.
    pub phase: Phase,
    /// What sort of callback it is. None stands for output that no callback wrote.
    pub kind: Option<TaskKind>,
    /// The call that scheduled it, such as `fs.readFile`.
    pub label: &'static str,
    /// Where that call is.
    pub scheduled_at: Option<Line>,
    /// The index of the step that scheduled it, or that settled its promise.
    pub cause: Option<usize>,
    /// What it wrote to standard output.
    pub printed: String,
    /// Why it ran when it did.
    pub why: Why,
    /// Whether it is part of a [`Race`].
    pub races: bool,
    /// Whether it threw an error that it did not catch.
    pub threw: bool,
    /// Lines known to have run in it, because they printed or queued something; see [`Options::queues`].
    pub ran_at: Vec<Line>,
    /// When it began.
    pub start: Duration,
    /// When it returned.
    pub end: Duration,
}

impl Step {
    /// Where the loop stood: `after main`, `turn 4, poll`.
    pub fn when(&self) -> impl Display {
        fmt::from_fn(|out| match (self.phase, self.turn) {
            (Phase::Main, _) if self.kind == Some(TaskKind::Script) => out.write_str("main script"),
            (Phase::Main, _) => out.write_str("after main"),
            (Phase::Exit, _) => out.write_str("exit"),
            (Phase::Timers, 0) => out.write_str("first timers"),
            (phase, turn) => write!(out, "turn {}, {}", grouped(turn), phase_name(phase)),
        })
    }

    /// The callback's name and line: `setTimeout :6`.
    pub fn name<'a>(&'a self, places: &'a Places) -> impl Display {
        fmt::from_fn(|out| match self.scheduled_at {
            _ if self.kind == Some(TaskKind::Script) => out.write_str(places.script()),
            Some(line) => write!(out, "{} {}", self.label, places.short(line)),
            None => out.write_str(self.label),
        })
    }

    /// Whether both steps are the same callback, as far as a name and a line can tell.
    pub fn is_like(&self, other: &Self) -> bool {
        self.scheduled_at == other.scheduled_at && self.label == other.label
    }

    fn kind_name(&self) -> &'static str {
        match self.kind {
            Some(TaskKind::Script) => "script",
            Some(TaskKind::Tick) => "tick",
            Some(TaskKind::Microtask) => "microtask",
            Some(TaskKind::Timeout) => "timeout",
            Some(TaskKind::Interval) => "interval",
            Some(TaskKind::Immediate) => "immediate",
            Some(TaskKind::Io | TaskKind::Server | TaskKind::Accepted | TaskKind::Client | TaskKind::Handle) => "io",
            Some(TaskKind::Process) => "process",
            None => "output",
        }
    }
}

/// A phase's name in the reports. No JavaScript runs in idle or prepare, which count as the pending phase before them.
pub fn phase_name(phase: Phase) -> &'static str {
    match phase {
        Phase::Main => "main",
        Phase::Timers => "timers",
        Phase::Pending | Phase::Idle | Phase::Prepare => "pending",
        Phase::Poll => "poll",
        Phase::Check => "check",
        Phase::Close => "close",
        Phase::Exit => "exit",
    }
}

/// One trip to the pool.
#[derive(Clone, Debug)]
pub struct Job {
    /// The trip's name, such as `open`.
    pub label: &'static str,
    /// The call that it is a part of, such as `fs.readFile`.
    pub call: &'static str,
    /// Where that call is.
    pub at: Option<Line>,
    /// The thread that took it, counted from 0.
    pub thread: Option<usize>,
    /// When it joined the queue.
    pub queued: Duration,
    /// When a thread took it.
    pub started: Option<Duration>,
    /// When it left the thread.
    pub finished: Option<Duration>,
    /// When the poll phase picked it up.
    pub delivered: Option<Duration>,
}

/// A call such as `fs.readFileSync`.
#[derive(Clone, Debug)]
pub struct BlockingCall {
    /// The call's name.
    pub label: &'static str,
    /// Where it is.
    pub at: Option<Line>,
    /// When it began.
    pub start: Duration,
    /// When it returned.
    pub end: Option<Duration>,
}
