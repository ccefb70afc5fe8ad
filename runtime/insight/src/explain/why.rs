//! The reasons for which a callback runs when it does, in plain words.

use std::fmt;
use std::time::Duration;

use crate::text::{counted, grouped, milliseconds};

/// A delay shorter than this is the machine's ordinary noise, and is not mentioned.
const NOTEWORTHY: Duration = Duration::from_millis(25);

/// Why a callback ran when it did.
#[derive(Clone, Debug, PartialEq)]
pub enum Why {
    /// A rule of the loop or the drain, which needs no figures.
    Rule(&'static str),
    /// It is in the drain of the named callback, which is not shown because it ran none of the user's code.
    DrainedAfter(&'static str),
    /// A timer fell due.
    Timer {
        /// Its delay in milliseconds.
        delay: u64,
        /// How long after its deadline it ran.
        late: Duration,
    },
    /// A call came back from the pool.
    Pool {
        /// Each kind of trip that it made, and how many times in a row.
        trips: Box<[(&'static str, u64)]>,
        /// How long those trips waited for a thread in all.
        waited: Duration,
    },
}

pub(super) mod rule {
    pub const SCRIPT: &str = "synchronous code runs to its end first";
    pub const MODULE: &str = "an ES module's body runs first, as a microtask";
    pub const TICK: &str = "ticks drain as soon as the running code returns";
    pub const TICK_BEFORE_MICROTASKS: &str = "ticks drain before the waiting microtasks";
    pub const TICK_FROM_TICK: &str = "a tick queued by a tick joins the same drain";
    pub const TICK_FROM_MICROTASK: &str = "it had to wait for the microtask queue to empty";
    pub const LEFT_OVER: &str = "an uncaught error put it off to this drain";
    pub const LIBRARY: &str = "the library queued it for the call on that line";
    pub const MICROTASK_AFTER_MAIN: &str = "microtasks drain before the loop starts";
    pub const MICROTASK: &str = "microtasks drain after every callback";
    pub const MICROTASK_FROM_MICROTASK: &str = "a microtask queued by a microtask joins the same drain";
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

impl fmt::Display for Why {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rule(rule) => out.write_str(rule),
            Self::DrainedAfter(label) => write!(out, "it drains after the runtime's callback for {label}"),
            Self::Timer { delay, late } => {
                match delay {
                    1 => out.write_str("its 1 ms had passed (0 means 1)")?,
                    _ => write!(out, "its {} ms had passed", grouped(*delay))?,
                }
                if *late >= NOTEWORTHY { write!(out, "; it ran {} late", milliseconds(*late)) } else { Ok(()) }
            }
            Self::Pool { trips, waited } => {
                write!(out, "{}", counted(trips.iter().map(|(_, times)| times).sum(), "pool trip"))?;
                for (index, (label, times)) in trips.iter().enumerate() {
                    write!(out, "{} {label}", if index == 0 { ':' } else { ',' })?;
                    if *times > 1 {
                        write!(out, " × {}", grouped(*times))?;
                    }
                }
                if *waited >= NOTEWORTHY {
                    write!(out, "; waited {} for a thread", milliseconds(*waited))
                } else {
                    Ok(())
                }
            }
        }
    }
}
