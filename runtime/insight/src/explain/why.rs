//! The reasons for which a callback runs when it does, in plain words.

use std::fmt;
use std::time::Duration;

use minode_loop::trace::{Construct, Route};

use crate::text::{counted, grouped, milliseconds};
use crate::tracker::{Part, PromiseJob};

/// A delay shorter than this is the machine's ordinary noise, and is not mentioned.
const NOTEWORTHY: Duration = Duration::from_millis(25);

/// Why a callback ran when it did.
#[derive(Clone, Debug, PartialEq)]
pub struct Why {
    pub(super) reason: Reason,
    /// The folded callback in whose drain it runs, which the reason is then about.
    pub(super) after: Option<&'static str>,
    /// The index of the step that was ahead of it in its queue.
    pub(super) behind: Option<u32>,
    /// The rule that puts it here, if the reason does not.
    pub(super) rule: Option<&'static str>,
    /// Who had filled the buffer of a stream that it has emptied.
    pub(super) emptied: Option<Cause>,
    /// How much waits in the buffer that one of its writes has filled, and that buffer's limit.
    pub(super) filled: Option<(u64, u64)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Reason {
    /// A rule of the loop or the drain, which needs no figures.
    Rule(&'static str),
    /// A timer fell due, and ran `late` after that. Its delay is in milliseconds.
    Timer { delay: u64, late: Duration },
    /// A call came back from the pool. It has made each kind of trip so many times in a row.
    Pool { trips: Box<[(&'static str, u64)]>, waited: Duration },
    /// The other end of a connection has written, or has ended it.
    Sent { by: Cause, is_end: bool },
    /// `queueMicrotask` was called.
    Queued { by: Cause },
    /// `by` has settled the promise, unless that had settled before. `leads_on` if the job has queued another.
    Promise { job: PromiseJob, by: Option<Cause>, leads_on: bool },
}

/// What has brought a step about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cause {
    Script,
    /// By its index.
    Step(u32),
    /// A callback that is folded. If it is in the drain of a step, this is the step and the count of jobs since.
    Library(Option<(u32, u32)>),
}

pub(super) mod rule {
    pub const SCRIPT: &str = "synchronous code runs to its end first";
    pub const MODULE: &str = "an ES module's body runs first, as a microtask";
    pub const LATER_MODULE: &str = "a module's body runs as a microtask, once what it imports has run";
    pub const TICK: &str = "ticks drain as soon as the running code returns";
    pub const TICK_BEFORE_MICROTASKS: &str = "ticks drain before the waiting microtasks";
    pub const TICK_FROM_TICK: &str = "a tick queued by a tick joins the same drain";
    pub const TICK_FROM_MICROTASK: &str = "it had to wait for the microtask queue to empty";
    pub const LEFT_OVER: &str = "an uncaught error put it off to this drain";
    pub const LIBRARY: &str = "the library put it off by a tick";
    pub const MICROTASK_AFTER_MAIN: &str = "microtasks drain before the loop starts";
    pub const MICROTASK: &str = "microtasks drain after every callback";
    pub const MICROTASK_BEFORE_TICKS: &str = "once begun, microtasks drain ahead of waiting ticks";
    pub const CHECK: &str = "check follows poll";
    pub const CHECK_BEFORE_TIMERS: &str = "queued in poll, and check comes before timers";
    pub const NEXT_CHECK: &str = "queued in check, so it waited a turn";
    pub const READY: &str = "poll found its event waiting";
    pub const DEFERRED: &str = "it ended at once, so its callback was deferred";
    pub const CLOSE: &str = "close callbacks follow check";
    pub const BEFORE_EXIT: &str = "nothing holds the loop open";
    pub const EXIT: &str = "the process is ending";
    pub const REJECTION: &str = "rejections are reported when the drain is empty";
    pub const OUTSIDE: &str = "written between callbacks: by a child, a thread or a queued write";
}

impl From<Reason> for Why {
    fn from(reason: Reason) -> Self {
        Self { reason, after: None, behind: None, rule: None, emptied: None, filled: None }
    }
}

impl fmt::Display for Why {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(label) = self.after {
            write!(out, "after {label}: ")?;
        }
        self.reason.fmt(out)?;
        if let Some(index) = self.behind {
            write!(out, "; behind {}", Cause::Step(index))?;
        }
        if let Some(rule) = self.rule {
            write!(out, "; {rule}")?;
        }
        if let Some(filler) = self.emptied {
            write!(out, "; the buffer that {filler} filled is empty again")?;
        }
        match self.filled {
            Some((waiting, limit)) => {
                write!(out, "; write() returned false: {} buffered, limit {}", grouped(waiting), grouped(limit))
            }
            None => Ok(()),
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Script => out.write_str("the script"),
            Self::Step(index) => write!(out, "step {}", index + 1),
            Self::Library(None) => out.write_str("library code"),
            Self::Library(Some((index, jobs))) => {
                write!(out, "library code, {} after {},", counted(jobs.into(), "job"), Self::Step(index))
            }
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Rule(rule) => out.write_str(rule),
            Self::Timer { delay, late } => {
                match delay {
                    1 => out.write_str("its 1 ms had passed (0 means 1)")?,
                    _ => write!(out, "its {} ms had passed", grouped(delay))?,
                }
                if late >= NOTEWORTHY { write!(out, "; it ran {} late", milliseconds(late)) } else { Ok(()) }
            }
            Self::Pool { ref trips, waited } => write_trips(out, trips, waited),
            Self::Sent { by, is_end: false } => write!(out, "poll found what {by} had sent"),
            Self::Sent { by, is_end: true } => write!(out, "poll found that {by} had ended the other side"),
            Self::Queued { by } => write!(out, "{by} queued it"),
            Self::Promise { job, by, leads_on } => write_promise_job(out, job, by, leads_on),
        }
    }
}

fn write_trips(out: &mut fmt::Formatter<'_>, trips: &[(&str, u64)], waited: Duration) -> fmt::Result {
    write!(out, "{}", counted(trips.iter().map(|(_, times)| times).sum(), "pool trip"))?;
    for (index, (label, times)) in trips.iter().enumerate() {
        write!(out, "{} {label}", if index == 0 { ':' } else { ',' })?;
        if *times > 1 {
            write!(out, " × {}", grouped(*times))?;
        }
    }
    if waited >= NOTEWORTHY { write!(out, "; waited {} for a thread", milliseconds(waited)) } else { Ok(()) }
}

fn write_promise_job(out: &mut fmt::Formatter<'_>, job: PromiseJob, by: Option<Cause>, leads_on: bool) -> fmt::Result {
    use Construct::{All, AllSettled, Any, AsyncReturn, Await, Finally, ForAwait, HandlerReturn, Race};

    const ADOPTS: &str = "must call its then first: 1 of 2 extra microtasks";
    let is_error = matches!(job.route, Route::Error | Route::PastError);
    let (settled, outcome) = if is_error { ("rejected", "error") } else { ("fulfilled", "value") };
    match (job.construct, job.part, by) {
        _ if job.route == Route::Thenable => out.write_str("a thenable's then is called from a microtask of its own"),
        _ if matches!(job.route, Route::PastValue | Route::PastError) && job.part == Part::Whole => {
            write!(out, "it has no handler for the {outcome}, but passing that on takes a microtask")
        }
        (Finally, Part::Waiting, _) => out.write_str("finally awaits what its callback returned"),
        (Finally, Part::Adopting, _) => out.write_str("finally hands on a promise, whose then must be called first"),
        (Finally, Part::Passing, _) => write!(out, "finally passes the {outcome} on, in its last extra microtask"),
        (AsyncReturn, Part::Adopting, _) => write!(out, "an async function that returns a promise {ADOPTS}"),
        (HandlerReturn, Part::Adopting, _) => write!(out, "a handler that returns a promise {ADOPTS}"),
        (_, Part::Adopting, _) => write!(out, "a promise that is resolved with another {ADOPTS}"),
        (_, Part::Passing, _) => write!(out, "the inner promise passes its {outcome} out: 2 of 2"),
        (All | AllSettled | Any | Race, ..) => {
            match by {
                Some(by) => write!(out, "{by} {settled} one of its promises")?,
                None => write!(out, "one of its promises was already {settled}")?,
            }
            if leads_on { out.write_str(", which settles it") } else { Ok(()) }
        }
        (Construct::Yield, ..) => out.write_str("an async generator awaits each value that passes through a yield"),
        (Construct::GeneratorReturn, ..) => out.write_str("an async generator awaits what it returns"),
        (ForAwait, _, None) => out.write_str("the iterator's answer was ready, but each round still awaits it"),
        (ForAwait, _, Some(by)) => write!(out, "{by} gave the iterator's answer"),
        (Await, _, None) => out.write_str("what it awaits was ready, but an await still takes a microtask"),
        (Await, _, Some(by)) => write!(out, "{by} {settled} what it awaits"),
        (_, _, None) => write!(out, "its promise was already {settled}"),
        (_, _, Some(by)) => write!(out, "{by} {settled} its promise"),
    }
}
