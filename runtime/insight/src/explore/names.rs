//! Words for the things that a schedule moves, taken from the trace.

use std::path::Path;
use std::time::Duration;

use minode_loop::trace::{Event, TaskId, TaskKind};
use rustc_hash::FxHashMap;

use super::Operation;
use super::cause::Verb;
use crate::tracker::{Lines, Tracker};
use crate::{Line, Places};

/// How many tasks of its label a task's line had made before it.
type Earlier = u32;

pub(crate) struct Names {
    tracker: Tracker<Earlier>,
    made: FxHashMap<(&'static str, Option<Line>), Earlier>,
    /// The last synchronous call of the running callback.
    sync_call: Option<(&'static str, Lines)>,
}

impl Names {
    pub(super) fn new(script: &Path) -> Self {
        Self { tracker: Tracker::new(script), made: FxHashMap::default(), sync_call: None }
    }

    pub(super) fn read(&mut self, time: Duration, event: &Event) {
        self.tracker.apply(time, event);
        match *event {
            Event::Queued { task, kind, label, .. } if !matches!(kind, TaskKind::Tick | TaskKind::Microtask) => {
                let task = self.tracker.task_mut(task);
                let made = self.made.entry((label, task.own)).or_default();
                task.notes = std::mem::replace(made, *made + 1);
            }
            Event::SyncStarted { label, at } => self.sync_call = Some((label, self.tracker.lines_for(at))),
            Event::SyncFinished => self.sync_call = None,
            _ => {}
        }
    }

    pub(crate) fn places(&self) -> &Places {
        &self.tracker.places
    }

    /// The user's own line from which the running callback descends.
    pub(super) fn running_line(&self) -> Option<String> {
        self.tracker.running()?.own.map(|line| self.places().full(line).to_string())
    }

    fn operation(&self, call: &str, Lines { at, own }: Lines, verb: Verb) -> Operation {
        let show = |line: Line| self.places().full(line).to_string();
        let in_package = |line| show(line).rsplit("node_modules/").next().unwrap_or_default().to_owned();
        let via = at.filter(|_| own.is_some() && own != at).map(in_package);
        Operation { call: call.to_owned(), at: own.or(at).map(show), via, path: None, earlier: 0, verb }
    }

    pub(crate) fn of(&self, task: TaskId) -> Operation {
        let Some(task) = self.tracker.task(task) else {
            return self.operation("a signal", Lines::default(), Verb::Runs);
        };
        Operation { earlier: task.notes, ..self.operation(task.label, task.lines(), task.kind.into()) }
    }

    /// The synchronous call in progress, or else the running callback.
    pub(crate) fn running_code(&self) -> Operation {
        match (self.sync_call, self.tracker.running()) {
            (Some((label, lines)), _) => self.operation(label, lines, Verb::Runs),
            (None, Some(task)) => self.operation(&format!("the code of {}", task.label), task.lines(), Verb::Runs),
            (None, None) => self.operation("the script", Lines::default(), Verb::Runs),
        }
    }

    /// Whether a callback of the task that begins now comes from the loop, and not after or inside another.
    pub(crate) fn arrives_by_itself(&self, task: TaskId) -> bool {
        let comes_from_loop =
            |kind: TaskKind| !matches!(kind, TaskKind::Tick | TaskKind::Microtask) && !kind.is_process_event();
        self.tracker.depth() == 0 && self.tracker.task(task).is_some_and(|task| comes_from_loop(task.kind))
    }
}
