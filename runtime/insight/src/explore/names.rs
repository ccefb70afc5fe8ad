//! Words for the things that a schedule moves, taken from the trace.

use std::path::Path;

use minode_loop::trace::{Event, Position, TaskId};
use rustc_hash::FxHashMap;

use crate::controlled::Step;

/// A call as the user knows it.
#[derive(Clone, Copy)]
struct Origin {
    label: &'static str,
    at: Option<Position>,
}

#[derive(Default)]
pub(crate) struct Names {
    files: FxHashMap<u32, String>,
    origins: FxHashMap<TaskId, Origin>,
    running: Vec<TaskId>,
    sync_call: Option<Origin>,
    turn: u64,
}

impl Names {
    pub(super) fn read(&mut self, event: &Event) {
        match *event {
            Event::File { file, ref name } => {
                let short = Path::new(&**name).file_name().unwrap_or_default();
                self.files.insert(file, short.to_string_lossy().into_owned());
            }
            Event::Phase { turn, .. } => self.turn = turn,
            Event::Queued { task, label, at, .. } => {
                self.origins.insert(task, Origin { label, at: at.or_else(|| self.inherited()) });
            }
            Event::Started { task } => self.running.push(task),
            Event::Finished { .. } => drop(self.running.pop()),
            Event::SyncStarted { label, at } => {
                self.sync_call = Some(Origin { label, at: at.or_else(|| self.inherited()) })
            }
            Event::SyncFinished => self.sync_call = None,
            _ => {}
        }
    }

    /// What the runtime does on its own is placed where the user's call was.
    fn inherited(&self) -> Option<Position> {
        self.origins.get(self.running.last()?)?.at
    }

    fn show(&self, origin: Origin) -> String {
        match origin.at.and_then(|at| Some((self.files.get(&at.file)?, at.line))) {
            Some((file, line)) => format!("{} ({file}:{line})", origin.label),
            None => origin.label.to_owned(),
        }
    }

    pub(crate) fn of(&self, task: TaskId) -> String {
        self.origins.get(&task).map_or_else(|| "something inside minode".to_owned(), |&origin| self.show(origin))
    }

    pub(crate) fn trip(&self, step: Step, label: &str) -> String {
        let task = TaskId(step.task);
        match self.origins.get(&task) {
            Some(origin) if !origin.label.ends_with(label) => format!("the {label} of {}", self.of(task)),
            _ => self.of(task),
        }
    }

    /// `None` stands for the pool's completions and messages from other threads.
    pub(crate) fn source(&self, task: Option<TaskId>) -> String {
        task.map_or_else(
            || "the batch of finished jobs and messages".to_owned(),
            |task| format!("the event of {}", self.of(task)),
        )
    }

    pub(crate) fn sync_call(&self) -> String {
        self.sync_call.map_or_else(|| "a synchronous call".to_owned(), |origin| self.show(origin))
    }

    pub(crate) fn poll(&self) -> String {
        if self.turn == 1 { "the first poll".to_owned() } else { format!("the poll of turn {}", self.turn) }
    }

    pub(crate) fn pass(&self) -> String {
        if self.turn == 0 { "at the first timers pass".to_owned() } else { format!("at the end of turn {}", self.turn) }
    }
}
