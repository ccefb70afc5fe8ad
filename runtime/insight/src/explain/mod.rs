//! Why a script's callbacks ran in the order that they did.
//!
//! An [`Explainer`] is fed the trace, one event at a time, and builds an [`Explanation`]. That can be written as a
//! [`Table`], as [JSON](write_json), as the [viewer's page](write_page) or as a [Perfetto trace](write_perfetto).

mod ancestry;
mod explainer;
mod json;
mod links;
mod order;
mod output;
mod page;
mod perfetto;
mod pool;
mod repeats;
mod table;
mod waits;
mod why;

use std::fmt::{self, Display};
use std::sync::Arc;
use std::time::Duration;

use minode_loop::trace::{Phase, TaskKind};

pub use self::explainer::{Explainer, Options};
pub use self::json::write_json;
pub use self::order::{Order, Rival, Source};
pub use self::output::Output;
pub use self::page::{Outcome, Page, Search, write_page};
pub use self::perfetto::write_perfetto;
pub use self::table::Table;
pub use self::waits::{Queue, Wait};
pub use self::why::Why;
use self::why::{Reason, rule};
use crate::text::grouped;
use crate::watch::Ending;
use crate::{Line, Places};

/// One run of a script, callback by callback. Times are counted from its start.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// The callbacks, in the order that they ran.
    pub steps: Vec<Step>,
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
    /// Why the order of some steps is unknown.
    pub undecided_because: Option<String>,
    /// How the run ended.
    pub ending: Ending,
    /// Where the time inside callbacks went, as the viewer takes it; empty unless [`Options::queues`] asked for it.
    pub samples: serde_json::Value,
    /// Names for the lines above.
    pub places: Places,
}

/// One callback.
#[derive(Clone, Debug)]
pub struct Step {
    /// Names the callback by its ancestry, so that it is the same in any run that has had the same causes.
    pub id: u64,
    /// Whether it is shown without [`Options::all`].
    pub is_own: bool,
    /// The loop's turn, which is 0 before the first.
    pub turn: u64,
    /// The phase in which, or in whose drain, it ran.
    pub phase: Phase,
    /// What sort of callback it is. None stands for output that no callback wrote.
    pub kind: Option<TaskKind>,
    /// The call or the construct that scheduled it, such as `fs.readFile`.
    call: &'static str,
    /// The event whose listener it ran, such as `http 'request'`.
    event: Option<Arc<str>>,
    /// The first of the user's own functions that ran in it.
    pub function: Option<Function>,
    /// Whether that says more than the step's own line, which for an `await` it does not.
    shows_function: bool,
    /// The user's line that scheduled it.
    pub scheduled_at: Option<Line>,
    /// The line of the package that did so for the user.
    pub via: Option<Line>,
    /// The index of the step that scheduled it, that settled its promise, or that sent what it has read.
    pub cause: Option<usize>,
    /// What it wrote.
    pub output: Output,
    /// Why it ran when it did.
    pub why: Why,
    /// Whether something else could have run in its place.
    pub order: Order,
    /// What it threw, or rejected a promise with, that nothing caught.
    pub error: Option<Box<StepError>>,
    /// Lines known to have run in it, because they printed or queued something; see [`Options::queues`].
    pub lines: Vec<Line>,
    /// When it began.
    pub start: Duration,
    /// When it returned.
    pub end: Duration,
    /// The id of the [`Wait`] that it comes of.
    wait: u64,
    source: Source,
}

/// A function of the user's.
#[derive(Clone, Debug)]
pub struct Function {
    /// Where it is defined.
    pub at: Line,
    /// Empty if it has none. The top level of a module has `None`.
    pub name: Option<Arc<str>>,
}

/// An error that nothing caught.
#[derive(Clone, Debug)]
pub struct StepError {
    /// With the name of its class.
    pub message: String,
    /// The user's line from which it came.
    pub at: Option<Line>,
    /// Whether it rejected a promise, and was not thrown out of the callback.
    pub is_rejection: bool,
}

impl Step {
    /// A step for output that no callback wrote.
    fn outside(turn: u64, phase: Phase, time: Duration, output: Output) -> Self {
        Self {
            id: crate::controlled::digest(time),
            is_own: false,
            turn,
            phase,
            kind: None,
            call: "(no callback)",
            event: None,
            function: None,
            shows_function: false,
            scheduled_at: None,
            via: None,
            cause: None,
            output,
            why: Reason::Rule(rule::OUTSIDE).into(),
            order: Order::Unknown,
            error: None,
            lines: Vec::new(),
            start: time,
            end: time + Duration::from_nanos(1),
            wait: 0,
            source: Source::Event,
        }
    }

    /// The event that it serves, or else the call or the construct that scheduled it.
    pub fn label(&self) -> &str {
        self.event.as_deref().unwrap_or(self.call)
    }

    /// The name of its function, if that has one.
    pub fn function_name(&self) -> Option<&str> {
        self.function.as_ref()?.name.as_deref().filter(|name| !name.is_empty())
    }

    fn is_drained(&self) -> bool {
        matches!(self.kind, Some(TaskKind::Tick | TaskKind::Microtask | TaskKind::Rejection))
    }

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

    /// The callback's name and line, and its function if that is elsewhere: `setTimeout :6 → poll :2`.
    pub fn name<'a>(&'a self, places: &'a Places) -> impl Display {
        fmt::from_fn(|out| {
            if self.kind == Some(TaskKind::Script) {
                return out.write_str(places.script());
            }
            out.write_str(self.label())?;
            let function = self.function.as_ref().filter(|_| self.shows_function);
            // A listener is known by where it is written, and not by where its emitter was made.
            let is_only_place = |function: &Function| self.event.is_some() || function.name.is_none();
            let line = self.scheduled_at.filter(|_| !function.is_some_and(is_only_place));
            if let Some(line) = line {
                write!(out, " {}", places.short(line))?;
            }
            match (function.map(|function| function.at), function.and(self.function_name())) {
                (Some(at), Some(name)) if line == Some(at) => write!(out, " → {name}"),
                (Some(at), Some(name)) => write!(out, " → {name} {}", places.short(at)),
                (Some(at), None) if line.is_none() => write!(out, " {}", places.short(at)),
                (Some(at), None) if line != Some(at) => write!(out, " → {}", places.short(at)),
                _ => Ok(()),
            }
        })
    }

    /// Whether both steps are the same callback, as far as a name and a line can tell.
    pub fn is_like(&self, other: &Self) -> bool {
        let function = |step: &Self| step.function.as_ref().map(|function| function.at);
        self.scheduled_at == other.scheduled_at && function(self) == function(other) && self.label() == other.label()
    }

    fn kind_name(&self) -> &'static str {
        match self.kind {
            Some(TaskKind::Script) => "script",
            Some(TaskKind::Tick) => "tick",
            Some(TaskKind::Microtask) => "microtask",
            Some(TaskKind::Timeout) => "timeout",
            Some(TaskKind::Interval) => "interval",
            Some(TaskKind::Immediate) => "immediate",
            Some(TaskKind::BeforeExit | TaskKind::Exit | TaskKind::Rejection) => "process",
            Some(_) => "io",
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
