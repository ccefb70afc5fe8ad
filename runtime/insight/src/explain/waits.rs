//! A record of what stood in which queue, from which the viewer shows the queues at any step.

use std::time::Duration;

use minode_loop::trace::{Event, TaskId, TaskKind};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::Line;
use crate::tracker::{Origin, Task, Tracker};

/// Where a callback waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Queue {
    /// The `process.nextTick` queue.
    Ticks,
    /// The microtask queue.
    Microtasks,
    /// The timer lists.
    Timers,
    /// The immediates queue.
    Immediates,
    /// With the pool or the kernel.
    Io,
}

/// A callback's stay in a queue.
#[derive(Clone, Debug)]
pub struct Wait {
    /// The queue.
    pub queue: Queue,
    /// The call that put it there.
    pub label: &'static str,
    /// Where that call is.
    pub at: Option<Line>,
    /// When it joined.
    pub from: Duration,
    /// When it left, by running or by being cancelled.
    pub until: Option<Duration>,
    /// Whether it keeps the process alive meanwhile.
    pub holds: bool,
    /// Whether it is the runtime's own business.
    pub internal: bool,
    /// A timer's delay in milliseconds.
    pub delay: Option<u64>,
}

#[derive(Default)]
pub(super) struct Waits {
    pub all: Vec<Wait>,
    /// The index of each task's current stay.
    open: FxHashMap<TaskId, usize>,
    /// The stay of the running task. A promise job learns its name only once it runs.
    last_started: Option<usize>,
}

impl Waits {
    pub(super) fn event<Notes: Default>(&mut self, tracker: &Tracker<Notes>, event: &Event) {
        let now = tracker.now;
        match *event {
            Event::Queued { task, kind: TaskKind::Tick | TaskKind::Microtask | TaskKind::Immediate, .. } => {
                self.join(tracker, task, None);
            }
            Event::TimerSet { task, delay, .. } => self.join(tracker, task, Some(delay)),
            Event::Holding { task, .. } => self.set_holding(tracker, task),
            Event::Cancelled { task } => drop(self.leave(task, now)),
            Event::Started { task } if tracker.task(task).is_some_and(|task| queue_of(task) != Queue::Io) => {
                self.last_started = self.leave(task, now);
            }
            Event::Reacted { .. } => {
                if let (Some(index), Some(task)) = (self.last_started, tracker.running()) {
                    let wait = &mut self.all[index];
                    (wait.label, wait.at, wait.internal) = (task.label, task.at, is_internal(task));
                }
            }
            _ => {}
        }
    }

    fn join<Notes: Default>(&mut self, tracker: &Tracker<Notes>, id: TaskId, delay: Option<u64>) {
        let Some(task) = tracker.task(id) else { return };
        self.leave(id, tracker.now);
        self.open.insert(id, self.all.len());
        let (queue, holds, internal) = (queue_of(task), task.holds > 0, is_internal(task));
        self.all.push(Wait {
            queue,
            label: task.label,
            at: task.at,
            from: tracker.now,
            until: None,
            holds,
            internal,
            delay,
        });
    }

    fn leave(&mut self, id: TaskId, now: Duration) -> Option<usize> {
        let index = self.open.remove(&id)?;
        self.all[index].until = Some(now);
        Some(index)
    }

    /// I/O is listed for as long as it holds the loop. A timer or an immediate stays in its place either way.
    fn set_holding<Notes: Default>(&mut self, tracker: &Tracker<Notes>, id: TaskId) {
        let Some(task) = tracker.task(id) else { return };
        match (queue_of(task), self.open.get(&id), task.holds > 0) {
            (Queue::Io, None, true) => self.join(tracker, id, None),
            (Queue::Io, Some(_), false) => drop(self.leave(id, tracker.now)),
            (_, Some(&index), true) => self.all[index].holds = true,
            // A later `unref` must not rewrite what earlier steps showed.
            (_, Some(&index), false) => {
                let unreferenced = Wait { holds: false, from: tracker.now, ..self.all[index].clone() };
                self.leave(id, tracker.now);
                self.open.insert(id, self.all.len());
                self.all.push(unreferenced);
            }
            (_, None, _) => {}
        }
    }
}

fn queue_of<Notes>(task: &Task<Notes>) -> Queue {
    match task.kind {
        TaskKind::Tick => Queue::Ticks,
        TaskKind::Microtask => Queue::Microtasks,
        TaskKind::Timeout | TaskKind::Interval => Queue::Timers,
        TaskKind::Immediate => Queue::Immediates,
        _ => Queue::Io,
    }
}

/// Whether a task is the runtime's own business, unless its callback turns out to run the user's code.
pub(super) fn is_internal<Notes>(task: &Task<Notes>) -> bool {
    match (task.kind, task.origin) {
        (TaskKind::Script, _) | (_, Origin::User) => false,
        (kind, _) if kind.is_handle() => task.at.is_none(),
        (_, Origin::Library) => task.is_drained(),
        (_, Origin::Runtime) => true,
    }
}
