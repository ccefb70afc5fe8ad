//! A record of what stood in which queue, from which the viewer shows the queues at any step.

use std::time::Duration;

use minode_loop::trace::{Event, TaskId, TaskKind};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::ancestry::Birth;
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
    /// Names the task in any run that has had the same steps. A [`Rival`](super::Rival) refers to it by this.
    pub id: u64,
    /// The same for every stay of one task.
    pub task: TaskId,
    /// For each time that it was served, the index of the first step that came of that.
    pub steps: Vec<usize>,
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
    /// When a timer is due.
    pub due: Option<Duration>,
    birth: Birth,
}

#[derive(Default)]
pub(super) struct Waits {
    all: Vec<Wait>,
    /// The index of each task's current stay.
    open: FxHashMap<TaskId, usize>,
    /// The same for its latest, which may be over.
    latest: FxHashMap<TaskId, usize>,
    /// The same for the one that its latest callback has come of. An interval begins another at once.
    served: FxHashMap<TaskId, usize>,
    /// How many stays there were when the last callback ended, and so may have been shown.
    shown: usize,
}

impl Waits {
    /// `birth_of` reads a task's birth from its notes.
    pub fn event<Notes: Default>(&mut self, tracker: &Tracker<Notes>, event: &Event, birth_of: fn(&Notes) -> Birth) {
        let now = tracker.now;
        let stay = |id| {
            let task = tracker.task(id)?;
            Some(Wait {
                id: 0,
                task: id,
                steps: Vec::new(),
                queue: queue_of(task),
                label: task.label,
                at: task.lines().user(),
                from: now,
                until: None,
                holds: task.holds > 0,
                internal: is_internal(task),
                delay: None,
                due: None,
                birth: birth_of(&task.notes),
            })
        };
        match *event {
            Event::Queued { task, kind: TaskKind::Tick | TaskKind::Microtask | TaskKind::Immediate, .. } => {
                self.join(stay(task));
            }
            Event::TimerSet { task, delay, due } => {
                let due = tracker.since_start(Duration::from_millis(due));
                self.join(stay(task).map(|stay| Wait { delay: Some(delay), due: Some(due), ..stay }));
            }
            Event::Holding { task, .. } => stay(task).into_iter().for_each(|stay| self.set_holding(stay)),
            Event::Finished { .. } => self.shown = self.all.len(),
            Event::Cancelled { task } => self.leave(task, now),
            Event::Started { task } => {
                self.served.extend(self.latest.get(&task).map(|&index| (task, index)));
                if tracker.task(task).is_some_and(|task| queue_of(task) != Queue::Io) {
                    self.leave(task, now);
                }
            }
            // A promise job learns its name only once it runs.
            Event::Reacted { .. } => {
                let running = tracker.running_id().and_then(|id| Some((*self.latest.get(&id)?, stay(id)?)));
                if let Some((index, Wait { label, at, internal, .. })) = running {
                    self.all[index] = Wait { label, at, internal, ..self.all[index].clone() };
                }
            }
            _ => {}
        }
    }

    /// Notes that serving `tasks` has led to a step.
    pub fn led_to(&mut self, tasks: [TaskId; 2], step: usize) {
        for task in tasks {
            let Some(&index) = self.served.get(&task) else { continue };
            if self.all[index].steps.last() != Some(&step) {
                self.all[index].steps.push(step);
            }
        }
    }

    /// All the stays. `id_of` names a task by its birth and its label.
    pub fn finish(&mut self, id_of: impl Fn(Birth, &str) -> u64) -> Vec<Wait> {
        self.all.drain(..).map(|wait| Wait { id: id_of(wait.birth, wait.label), ..wait }).collect()
    }

    fn join(&mut self, stay: Option<Wait>) {
        let Some(stay) = stay else { return };
        self.leave(stay.task, stay.from);
        self.open.insert(stay.task, self.all.len());
        self.latest.insert(stay.task, self.all.len());
        self.all.push(stay);
    }

    fn leave(&mut self, id: TaskId, now: Duration) {
        if let Some(index) = self.open.remove(&id) {
            self.all[index].until = Some(now);
        }
    }

    /// I/O is listed for as long as it holds the loop. A timer or an immediate stays in its place either way.
    fn set_holding(&mut self, now: Wait) {
        match (now.queue, self.open.get(&now.task).copied()) {
            (Queue::Io, None) if now.holds => self.join(Some(now)),
            (Queue::Io, Some(_)) if !now.holds => self.leave(now.task, now.from),
            (Queue::Io, _) | (_, None) => {}
            (_, Some(index)) if index >= self.shown => self.all[index].holds = now.holds,
            // A later `ref` or `unref` must not rewrite what earlier steps showed.
            (_, Some(index)) if self.all[index].holds != now.holds => {
                self.join(Some(Wait { delay: self.all[index].delay, due: self.all[index].due, ..now }));
            }
            (_, Some(_)) => {}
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

/// Whether a task is the business of the runtime or of a package, although its callback may run the user's code.
fn is_internal<Notes>(task: &Task<Notes>) -> bool {
    match task.origin {
        _ if task.is_drained() => task.origin != Origin::User || !task.is_own(),
        _ if task.kind.is_handle() => task.at.is_none(),
        origin => origin == Origin::Runtime,
    }
}
