//! What waits where at this moment, as the REPL shows it. It reads the trace, and keeps only what is still to happen.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use minode_loop::trace::{Event, TaskId, TaskKind};
use minode_loop::{JobClass, JobId};

use crate::explain::{self, Explainer};
use crate::text::{counted, harmless};
use crate::tracker::Tracker;
use crate::watch::Reader;

/// A list shows this many entries.
const MOST_SHOWN: usize = 12;
const SCRIPT: &str = "REPL";

/// A task that may still call back, with the events that say so.
struct Pending {
    queued: (Duration, Event),
    kind: TaskKind,
    /// Its delay and when it is due, if it is a timer that is set.
    timer: Option<(u64, u64)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Waiting(JobClass),
    Running(usize),
    Finished,
}

struct PoolJob {
    number: u64,
    task: TaskId,
    label: &'static str,
    stage: Stage,
}

/// The queues, the pool and the handles of a running program.
pub struct Board {
    tracker: Tracker<()>,
    files: Vec<Event>,
    pending: BTreeMap<TaskId, Pending>,
    jobs: BTreeMap<JobId, PoolJob>,
    job_count: u64,
    threads: usize,
}

impl Default for Board {
    fn default() -> Self {
        let tracker = Tracker::new(Path::new(SCRIPT));
        Self { tracker, files: Vec::new(), pending: BTreeMap::new(), jobs: BTreeMap::new(), job_count: 0, threads: 0 }
    }
}

impl Reader for Board {
    fn event(&mut self, time: Duration, event: &Event) {
        self.tracker.apply(time, event);
        match *event {
            Event::File { .. } => self.files.push(event.clone()),
            Event::Queued { task, kind, .. } => {
                self.pending.insert(task, Pending { queued: (time, event.clone()), kind, timer: None });
            }
            Event::TimerSet { task, delay, due } => self.set_timer(time, task, delay, due),
            Event::Started { task } if self.pending.get(&task).is_some_and(|task| !task.kind.is_handle()) => {
                self.pending.remove(&task);
            }
            Event::Cancelled { task } | Event::Closed { task } => drop(self.pending.remove(&task)),
            Event::PoolStarted { threads } => self.threads = threads,
            Event::JobQueued { job, task, label, class, .. } => {
                self.job_count += 1;
                self.jobs.insert(job, PoolJob { number: self.job_count, task, label, stage: Stage::Waiting(class) });
            }
            Event::JobStarted { job, thread } => self.set_stage(job, Stage::Running(thread)),
            Event::JobFinished { job } => self.set_stage(job, Stage::Finished),
            Event::JobDelivered { job } => drop(self.jobs.remove(&job)),
            _ => {}
        }
    }
}

impl Board {
    /// An interval or a refreshed timer comes back after it has fired.
    fn set_timer(&mut self, time: Duration, task: TaskId, delay: u64, due: u64) {
        let (kind, label) =
            self.tracker.task(task).map_or((TaskKind::Timeout, "timer"), |task| (task.kind, task.label));
        let queued = (time, Event::Queued { task, kind, label, at: None });
        self.pending.entry(task).or_insert(Pending { queued, kind, timer: None }).timer = Some((delay, due));
    }

    fn set_stage(&mut self, job: JobId, stage: Stage) {
        self.jobs.entry(job).and_modify(|job| job.stage = stage);
    }

    /// An explainer that can take over the trace from here, knowing what is already queued.
    pub fn explainer(&self, now: Duration) -> Explainer {
        let mut explainer =
            Explainer::new(Path::new(SCRIPT), explain::Options { is_prompt: true, ..Default::default() });
        let earliest = self.pending.values().map(|pending| pending.queued.0).min().unwrap_or(now);
        self.files.iter().for_each(|file| explainer.event(earliest, file));
        for (&task, Pending { queued: (time, queued), timer, .. }) in &self.pending {
            explainer.event(*time, queued);
            timer.iter().for_each(|&(delay, due)| explainer.event(*time, &Event::TimerSet { task, delay, due }));
        }
        explainer
    }

    /// The kind of a task that has yet to run.
    pub fn kind_of(&self, task: TaskId) -> Option<TaskKind> {
        self.pending.get(&task).map(|pending| pending.kind)
    }

    /// The jobs that have not finished, oldest first, each with the number that [`pool`](Self::pool) shows.
    pub fn unfinished_jobs(&self) -> Vec<(u64, JobId)> {
        let jobs = self.jobs.iter().filter(|(_, job)| job.stage != Stage::Finished);
        let mut jobs: Vec<_> = jobs.map(|(&id, job)| (job.number, id)).collect();
        jobs.sort_unstable();
        jobs
    }

    fn name(&self, task: TaskId) -> String {
        let Some(task) = self.tracker.task(task) else { return "callback".to_owned() };
        let place = task.lines().user().map(|line| format!(" {}", self.tracker.places.full(line)));
        harmless(&format!("{}{}", task.label, place.unwrap_or_default()))
    }

    /// What waits to be called, queue by queue. `now` is the loop's clock.
    pub fn queues(&self, now: Duration) -> String {
        let of_kind = |kind| {
            self.pending.iter().filter(move |(_, pending)| pending.kind == kind).map(|(&task, _)| self.name(task))
        };
        let mut timers: Vec<_> =
            self.pending.iter().filter_map(|(&task, pending)| Some((pending.timer?.1, task))).collect();
        timers.sort_unstable();
        let timers = timers.into_iter().map(|(due, task)| match due.saturating_sub(now.as_millis() as u64) {
            0 => format!("{}, due", self.name(task)),
            wait => format!("{}, in {wait} ms", self.name(task)),
        });
        let mut out = String::new();
        list(&mut out, "ticks", of_kind(TaskKind::Tick));
        list(&mut out, "microtasks", of_kind(TaskKind::Microtask));
        list(&mut out, "timers", timers);
        list(&mut out, "immediates", of_kind(TaskKind::Immediate));
        list(&mut out, "I/O", of_kind(TaskKind::Io));
        out
    }

    /// What each thread does, and what waits for one.
    pub fn pool(&self, is_held: impl Fn(JobId) -> bool) -> String {
        if self.threads == 0 {
            return "The pool has not been used yet.\n".to_owned();
        }
        let mut jobs: Vec<_> = self.jobs.iter().collect();
        jobs.sort_by_key(|(_, job)| job.number);
        let describe = |&(&id, job): &(&JobId, &PoolJob)| {
            let slow = if job.stage == Stage::Waiting(JobClass::Slow) { ", slow queue" } else { "" };
            let held = if is_held(id) { ", held" } else { "" };
            format!("#{} {} ({}){slow}{held}", job.number, self.name(job.task), job.label)
        };
        let mut out = String::new();
        for thread in 0..self.threads {
            let mut own = jobs.iter().filter(|(_, job)| job.stage == Stage::Running(thread)).map(describe).peekable();
            if thread < MOST_SHOWN || own.peek().is_some() {
                list(&mut out, &format!("thread {}", thread + 1), own);
            }
        }
        list(&mut out, "waiting", jobs.iter().filter(|(_, job)| matches!(job.stage, Stage::Waiting(_))).map(describe));
        list(&mut out, "finished", jobs.iter().filter(|(_, job)| job.stage == Stage::Finished).map(describe));
        out
    }

    /// What would hold a script's process open.
    pub fn alive(&self) -> String {
        let mut holders: Vec<_> = self.tracker.holders().map(|(task, _)| task).collect();
        holders.sort_unstable();
        if holders.is_empty() {
            return "Nothing holds the loop: a script would exit here.\n".to_owned();
        }
        let mut out = String::new();
        list(&mut out, "held by", holders.into_iter().map(|task| self.name(task)));
        out
    }
}

fn list(out: &mut String, heading: &str, mut entries: impl Iterator<Item = String>) {
    let mut lines: Vec<_> = entries.by_ref().take(MOST_SHOWN).collect();
    match entries.count() {
        0 if lines.is_empty() => lines.push("-".to_owned()),
        0 => {}
        more => lines.push(format!("… and {}", counted(more as u64, "other"))),
    }
    for (index, line) in lines.iter().enumerate() {
        let _ = writeln!(out, "{:<12}{line}", if index == 0 { heading } else { "" });
    }
}
