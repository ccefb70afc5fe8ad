//! Words for the things that a schedule moves, taken from the trace.

use std::path::Path;
use std::time::Duration;

use minode_loop::trace::{Event, TaskId};

use crate::Line;
use crate::controlled::Step;
use crate::tracker::Tracker;

pub(crate) struct Names {
    tracker: Tracker<()>,
    sync_call: Option<(&'static str, Option<Line>)>,
}

impl Names {
    pub(super) fn new(script: &Path) -> Self {
        Self { tracker: Tracker::new(script), sync_call: None }
    }

    pub(super) fn read(&mut self, time: Duration, event: &Event) {
        self.tracker.apply(time, event);
        match *event {
            Event::SyncStarted { label, at } => self.sync_call = Some((label, at.map(Line::from))),
            Event::SyncFinished => self.sync_call = None,
            _ => {}
        }
    }

    fn show(&self, label: &str, at: Option<Line>) -> String {
        at.map_or_else(|| label.to_owned(), |line| format!("{label} ({})", self.tracker.places.full(line)))
    }

    pub(crate) fn of(&self, task: TaskId) -> String {
        self.tracker
            .task(task)
            .map_or_else(|| "something inside minode".to_owned(), |task| self.show(task.label, task.at))
    }

    pub(crate) fn trip(&self, step: Step, label: &str) -> String {
        let task = TaskId(step.task);
        match self.tracker.task(task) {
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
        self.sync_call.map_or_else(|| "a synchronous call".to_owned(), |(label, at)| self.show(label, at))
    }

    pub(crate) fn poll(&self) -> String {
        if self.tracker.turn == 1 {
            "the first poll".to_owned()
        } else {
            format!("the poll of turn {}", self.tracker.turn)
        }
    }

    pub(crate) fn pass(&self) -> String {
        if self.tracker.turn == 0 {
            "at the first timers pass".to_owned()
        } else {
            format!("at the end of turn {}", self.tracker.turn)
        }
    }
}
