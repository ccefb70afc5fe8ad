//! What an explored run tells the explorer. It is written as it happens, so it survives a kill.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use super::{Checkpoint, Choice, Mark, Step};
use crate::explain::Rival;
use crate::explore::{Cause, Failure, Names};

/// A choice that a run came to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Point {
    pub(crate) at: u32,
    /// A short digest of the kinds and sizes of all choices so far, by which a replay notices a changed script.
    pub(crate) shape: u16,
    pub(crate) choice: Choice,
    pub(crate) chosen: usize,
    pub(crate) situation: Situation,
}

/// Where a run stands. Two runs with the same episodes behind them and the same `state` have the same futures.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Situation {
    /// Those since the last choice.
    pub(crate) episodes: Vec<Episode>,
    pub(crate) state: u64,
    /// For a choice of the next job, if some have no thread.
    pub(crate) crowd: Option<Crowd>,
    /// How many moments with nothing in flight have parted the run's choices so far.
    pub(crate) stretch: u32,
}

/// A part of a run that uses sockets: one socket's event, or what a phase does between two such events.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Episode {
    /// A digest of all that the program could have seen in it.
    pub(crate) seen: u64,
    pub(crate) kind: EpisodeKind,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum EpisodeKind {
    Socket(Step),
    /// Writes that end and sockets that close, with none of the program's code.
    Aftermath,
    Other,
}

/// The jobs that only the lack of a thread keeps from being options.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Crowd {
    /// The state as it would be if every job had a thread.
    pub(crate) state: u64,
    pub(crate) queued: Vec<Step>,
}

/// What a run has shown of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Fact {
    /// This trip only led to the call's next one.
    QuietTrip(Step),
    /// This event of a socket ran none of the program's code.
    QuietEvent(Step),
    /// When this step happens can be seen: it calls the program, or computes.
    Loud(Step),
    /// It matters when this trip takes effect, when this event comes, or that this timer starts so many
    /// milliseconds late.
    Contended(Step),
    /// This call had or wanted a thread while there were too few.
    Crowded(u64),
    /// Threads ran short in a way that the [crowd](Crowd) at a choice does not describe.
    Jammed,
    /// The program has [ways to look](super::telltales) at a connection from outside its callbacks.
    Telltales,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Record {
    Point(Point),
    Fact(Fact),
    /// How an operation has left its default place. A later record for the same operation replaces this.
    Cause(u64, Box<Cause>),
    Checkpoint(Checkpoint),
    Outside(String),
    Refused(String),
    /// The program has called `Math.random`.
    Drew,
    /// Why the run fails.
    Failure(Failure),
    /// Whether the last module to be compiled was refused.
    Compiled {
        failed: bool,
    },
    /// The run broke one of Node's guarantees, which is a fault of ours.
    Violation(String),
    /// The run has had the next step of the route that it is to follow.
    Followed,
    /// It has had this instead.
    Strayed(Box<Rival>),
    WarmUp(Vec<String>),
    /// Nothing that the program saw depended on the date.
    Undated,
    /// The process is ending by itself.
    Ended(Situation),
    /// The loop is held open, and nothing can ever happen.
    Stuck,
    /// The loop has made as many turns as the plan allows.
    CutOff(u64),
    /// The same choices did not lead to the same place.
    Diverged,
    /// Further points are not recorded.
    TooLong,
    /// What `--test` has found.
    TestFiles(Vec<Vec<String>>),
    Mark(Mark),
    /// What was recorded before this is of no interest.
    ScopeOpened,
    /// The tests that the run is about are over, and it ends here.
    ScopeClosed,
}

/// The numbers at the start of a journal, which can be read while the run goes on.
#[derive(Clone, Copy)]
pub(crate) enum Gauge {
    /// The run's process.
    Process,
    /// The machine's monotonic clock, in milliseconds, at the last mark or compiled module; all ones while compiling.
    LastLoad,
    /// The loop has made at least this many turns.
    Turns,
}

impl Gauge {
    /// Where the records begin.
    pub(crate) const END: u64 = Self::Turns.offset() + 8;

    const fn offset(self) -> u64 {
        self as u64 * 8
    }

    pub(crate) fn set(self, journal: &File, value: u64) -> io::Result<()> {
        journal.write_all_at(&value.to_ne_bytes(), self.offset())
    }

    pub(crate) fn get(self, journal: &File) -> io::Result<u64> {
        let mut bytes = [0; 8];
        journal.read_exact_at(&mut bytes, self.offset())?;
        Ok(u64::from_ne_bytes(bytes))
    }

    /// The present, as [`LastLoad`](Self::LastLoad) counts.
    pub(crate) fn now() -> u64 {
        let now = rustix::time::clock_gettime(rustix::time::ClockId::Monotonic);
        now.tv_sec as u64 * 1000 + now.tv_nsec as u64 / 1_000_000
    }
}

/// The writing end, which the schedule and the trace reader share.
#[derive(Clone)]
pub(crate) struct Journal {
    file: Arc<File>,
    names: Arc<Mutex<Names>>,
}

impl Journal {
    /// The most choices of one run that the search can branch on.
    pub(crate) const MOST_POINTS: u32 = 20_000;

    pub(crate) fn new(file: Arc<File>, names: Names) -> Self {
        Self { file, names: Arc::new(Mutex::new(names)) }
    }

    pub(crate) fn write(&self, record: &Record) {
        // A journal that cannot be written is cut short, which the explorer takes as a run that diverged.
        if let Ok(line) = serde_json::to_vec(record) {
            let _ = (&*self.file).write_all(&line);
        }
    }

    pub(super) fn set(&self, gauge: Gauge, value: u64) {
        // At worst, the run is then given less time.
        let _ = gauge.set(&self.file, value);
    }

    pub(crate) fn names(&self) -> MutexGuard<'_, Names> {
        self.names.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn read(bytes: &[u8]) -> impl Iterator<Item = Record> {
        serde_json::Deserializer::from_slice(bytes).into_iter().map_while(Result::ok)
    }
}
