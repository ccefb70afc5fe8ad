//! What an explored run tells the explorer. It is written as it happens, so it survives a kill.

use std::fs::File;
use std::io::Write;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use super::{Kind, Step};
use crate::explore::Names;

/// A choice that a run came to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Point {
    pub(crate) at: u32,
    pub(crate) kind: Kind,
    /// Equal for two runs that have the same futures from here.
    pub(crate) state: u64,
    /// A short digest of the kinds and sizes of all choices so far, by which a replay notices a changed script.
    pub(crate) shape: u16,
    pub(crate) options: Vec<Step>,
    pub(crate) chosen: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Record {
    Point(Point),
    /// The last point's departure, in words.
    Departed(String),
    /// This trip only led to the call's next one.
    Quiet(Step),
    /// When this trip finishes can be seen: it calls back, computes, or competes for a thread.
    Loud(Step),
    /// It matters when this trip takes effect, or that this timer starts so many milliseconds late.
    Contended(Step),
    Outside(String),
    /// Why the run fails.
    Failure(String),
    /// The run broke one of Node's guarantees, which is a fault of ours.
    Violation(String),
    WarmUp(Vec<String>),
    /// The loop is held open, and nothing can ever happen.
    Stuck,
    /// The same choices did not lead to the same place.
    Diverged,
    /// Further points are not recorded.
    TooLong,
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

    pub(crate) fn new(file: File, names: Names) -> Self {
        Self { file: Arc::new(file), names: Arc::new(Mutex::new(names)) }
    }

    pub(crate) fn write(&self, record: &Record) {
        // A journal that cannot be written is cut short, which the explorer takes as a run that diverged.
        if let Ok(line) = serde_json::to_vec(record) {
            let _ = (&*self.file).write_all(&line);
        }
    }

    pub(crate) fn names(&self) -> MutexGuard<'_, Names> {
        self.names.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn read(bytes: &[u8]) -> impl Iterator<Item = Record> {
        serde_json::Deserializer::from_slice(bytes).into_iter().map_while(Result::ok)
    }
}
