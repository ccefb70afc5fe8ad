//! Turning events into steps.

use std::mem::take;
use std::path::Path;
use std::time::Duration;

use minode_loop::JobId;
use minode_loop::trace::{Event, Phase, Position, TaskId, TaskKind};
use rustc_hash::FxHashMap;

use super::races::{Arrival, Moment, Race, Referee, Source, Timer};
use super::waits::{Waits, is_internal};
use super::why::{Why, rule};
use super::{BlockingCall, Explanation, Job, Step};
use crate::tracker::{Origin, Task, Tracker};
use crate::watch::{Ending, Reader};
use crate::{Line, Places};

/// How many different lines are remembered as having run in one step.
const LINES_PER_STEP: usize = 32;

/// What an [`Explainer`] keeps.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Also keep the runtime's own callbacks, which are otherwise folded into the call that caused them.
    pub all: bool,
    /// Also keep what the viewer needs: the contents of the queues, and the lines that each step ran.
    pub queues: bool,
    /// Have the script stopped after this many callbacks, since every one of them takes memory.
    pub max_steps: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { all: false, queues: false, max_steps: 1_000_000 }
    }
}

/// What is known about a task from before it runs.
#[derive(Default)]
struct Notes {
    /// The number of the callback that queued it, among all callbacks, and that callback's kind.
    cause: Option<(usize, TaskKind)>,
    /// The number of the drain in which it was queued.
    drain: u64,
    queued: Moment,
    timer: Option<Timer>,
    trips: Vec<(&'static str, u64)>,
    waited: Duration,
    computed: Duration,
}

/// The outermost callback in progress.
struct Current {
    task: TaskId,
    kind: TaskKind,
    ran: Moment,
    /// The index of the nearest step among its causes, and that step's kind.
    cause: Option<(usize, TaskKind)>,
    ticks_waiting: bool,
    microtasks_waiting: bool,
    ran_user_code: bool,
    ran_at: Vec<Line>,
}

/// The callback of the loop whose drain is in progress.
#[derive(Default)]
struct Opener {
    /// Its timing, until a step has been shown for it or for something in its drain.
    arrival: Option<Arrival>,
    /// Its label, if it was folded and nothing in its drain has been shown.
    folded: Option<&'static str>,
    /// When it was set, and its delay, if it is a timer.
    timer: Option<(Duration, Duration)>,
}

struct PoolJob {
    index: usize,
    task: TaskId,
    computes: bool,
}

/// Builds an [`Explanation`] from a trace. Each step is there to be read as soon as its callback has returned.
pub struct Explainer {
    options: Options,
    tracker: Tracker<Notes>,
    referee: Referee,
    waits: Waits,
    steps: Vec<Step>,
    races: Vec<Race>,
    jobs: Vec<Job>,
    in_pool: FxHashMap<JobId, PoolJob>,
    blocking_calls: Vec<BlockingCall>,
    /// For each finished callback, the step that shows it or the nearest cause of it that is shown.
    shown_as: Vec<Option<u32>>,
    folded: u64,
    current: Option<Current>,
    opener: Opener,
    drain: u64,
    /// How many of the user's ticks are queued.
    ticks: usize,
    microtasks: usize,
    /// Output that no step has taken yet.
    output: Vec<u8>,
}

impl Reader for Explainer {
    fn event(&mut self, time: Duration, event: &Event) {
        self.tracker.apply(time, event);
        if self.options.queues {
            self.waits.event(&self.tracker, event);
        }
        match *event {
            Event::Queued { task, kind, at, .. } => self.queued(task, kind, at),
            Event::TimerSet { task, delay, due } => self.timer_set(task, delay, due),
            Event::Started { task } => self.started(task),
            Event::Finished { threw, .. } if self.tracker.depth() == 0 => self.finished(threw),
            Event::Subscribed { at, .. } | Event::Exiting { at, .. } => self.passed(at),
            Event::Output { fd, ref bytes, at } => self.wrote(fd, bytes, at),
            Event::SyncStarted { label, at } => {
                self.passed(at);
                self.blocking_calls.push(BlockingCall {
                    label,
                    at: at.map(Line::from),
                    start: self.tracker.now,
                    end: None,
                });
            }
            Event::SyncFinished => {
                if let Some(call) = self.blocking_calls.iter_mut().rfind(|call| call.end.is_none()) {
                    call.end = Some(self.tracker.now);
                }
            }
            Event::PoolStarted { threads } => self.referee.threads = threads,
            Event::JobQueued { job, task, label, cost, .. } => self.job_queued(job, task, label, !cost.is_zero()),
            Event::JobStarted { job, thread } => self.update_job(job, |job, now| {
                (job.started, job.thread) = (Some(now), Some(thread));
            }),
            Event::JobFinished { job } => self.update_job(job, |job, now| job.finished = Some(now)),
            Event::JobDelivered { job } => self.job_delivered(job),
            _ => {}
        }
    }

    fn has_seen_enough(&self, _: Duration) -> bool {
        self.shown_as.len() > self.options.max_steps
    }
}

impl Explainer {
    /// An explainer for a run of `script`.
    pub fn new(script: &Path, options: Options) -> Self {
        Self {
            options,
            tracker: Tracker::new(script),
            referee: Referee::default(),
            waits: Waits::default(),
            steps: Vec::new(),
            races: Vec::new(),
            jobs: Vec::new(),
            in_pool: FxHashMap::default(),
            blocking_calls: Vec::new(),
            shown_as: Vec::new(),
            folded: 0,
            current: None,
            opener: Opener::default(),
            drain: 0,
            ticks: 0,
            microtasks: 0,
            output: Vec::new(),
        }
    }

    /// The steps so far. A later one may still mark an earlier one as racing.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Names for the lines of those steps.
    pub fn places(&self) -> &Places {
        &self.tracker.places
    }

    /// Ends the explanation. `silence` is how long the script lived after its last event.
    pub fn finish(mut self, ending: Ending, silence: Duration) -> Explanation {
        self.tracker.now += silence.max(Duration::from_nanos(1));
        self.finished(false);
        let rest = String::from_utf8_lossy(&take(&mut self.output)).into_owned();
        self.add_outside_output(rest);
        let Self { steps, races, jobs, blocking_calls, waits, referee, folded, tracker, .. } = self;
        let (waits, threads, places) = (waits.all, referee.threads, tracker.places);
        Explanation { steps, races, jobs, blocking_calls, waits, threads, folded, ending, places }
    }

    fn moment(&self) -> Moment {
        Moment { time: self.tracker.now, turn: self.tracker.turn, phase: self.tracker.phase }
    }

    /// Notes that the user's code was running at `at`.
    fn passed(&mut self, at: Option<Position>) {
        let (Some(current), Some(line)) = (&mut self.current, at.map(Line::from)) else { return };
        current.ran_user_code = true;
        if self.options.queues && current.ran_at.len() < LINES_PER_STEP && !current.ran_at.contains(&line) {
            current.ran_at.push(line);
        }
    }

    fn wrote(&mut self, fd: i32, bytes: &[u8], at: Option<Position>) {
        self.passed(at);
        self.referee.first_output.get_or_insert(self.tracker.now);
        if fd == 1 {
            self.output.extend_from_slice(bytes);
            if self.current.is_none() {
                let text = self.take_output();
                self.add_outside_output(text);
            }
        }
    }

    /// Takes the output so far, except for a last character whose other bytes are still to come.
    fn take_output(&mut self) -> String {
        let Some(last) = self.output.utf8_chunks().last() else { return String::new() };
        let unfinished = str::from_utf8(last.invalid()).is_err_and(|error| error.error_len().is_none());
        let whole = self.output.len() - if unfinished { last.invalid().len() } else { 0 };
        String::from_utf8_lossy(self.output.drain(..whole).as_slice()).into_owned()
    }

    fn add_outside_output(&mut self, printed: String) {
        let Moment { time, turn, phase } = self.moment();
        match self.steps.last_mut() {
            _ if printed.is_empty() => {}
            Some(last) if last.kind.is_none() => last.printed.push_str(&printed),
            _ => self.steps.push(Step {
                turn,
                phase,
                kind: None,
                label: "(no callback)",
                scheduled_at: None,
                cause: None,
                printed,
                why: Why::Rule(rule::OUTSIDE),
                races: false,
                threw: false,
                ran_at: Vec::new(),
                start: time,
                end: time + Duration::from_nanos(1),
            }),
        }
    }

    fn queued(&mut self, task: TaskId, kind: TaskKind, at: Option<Position>) {
        self.passed(at);
        self.microtasks += usize::from(kind == TaskKind::Microtask);
        let cause = self.current.as_ref().map(|current| (self.shown_as.len(), current.kind));
        let (queued, drain) = (self.moment(), self.drain);
        let task = self.tracker.task_mut(task);
        self.ticks += usize::from(is_users_tick(task));
        (task.notes.cause, task.notes.queued, task.notes.drain) = (cause, queued, drain);
    }

    fn timer_set(&mut self, task: TaskId, delay: u64, due: u64) {
        let (delay, due) = (Duration::from_millis(delay), self.tracker.since_start(Duration::from_millis(due)));
        let (queued, parent) = (self.moment(), self.opener.timer);
        let notes = &mut self.tracker.task_mut(task).notes;
        (notes.queued, notes.timer) = (queued, Some(Timer { delay, due, parent }));
    }

    fn job_queued(&mut self, job: JobId, id: TaskId, label: &'static str, computes: bool) {
        let queued = self.tracker.now;
        let task = self.tracker.task_mut(id);
        match task.notes.trips.last_mut() {
            Some((last, times)) if *last == label => *times += 1,
            _ => task.notes.trips.push((label, 1)),
        }
        self.in_pool.insert(job, PoolJob { index: self.jobs.len(), task: id, computes });
        let (call, at) = (task.label, task.at);
        self.jobs.push(Job { label, call, at, thread: None, queued, started: None, finished: None, delivered: None });
    }

    fn update_job(&mut self, job: JobId, update: impl FnOnce(&mut Job, Duration)) {
        if let Some(pooled) = self.in_pool.get(&job) {
            update(&mut self.jobs[pooled.index], self.tracker.now);
        }
    }

    fn job_delivered(&mut self, job: JobId) {
        let Some(pooled) = self.in_pool.remove(&job) else { return };
        let job = &mut self.jobs[pooled.index];
        job.delivered = Some(self.tracker.now);
        let (Some(started), Some(finished)) = (job.started, job.finished) else { return };
        let notes = &mut self.tracker.task_mut(pooled.task).notes;
        notes.waited += started - job.queued;
        if pooled.computes {
            notes.computed += finished.saturating_sub(started);
        }
    }

    /// A callback inside another one is a part of that one's step.
    fn started(&mut self, id: TaskId) {
        let ran = self.moment();
        let depth = self.tracker.depth();
        let task = self.tracker.task_mut(id);
        self.ticks = self.ticks.saturating_sub(usize::from(is_users_tick(task)));
        self.microtasks = self.microtasks.saturating_sub(usize::from(task.kind == TaskKind::Microtask));
        if depth > 1 {
            return;
        }
        if !task.is_drained() {
            self.drain += 1;
            let timer = task.notes.timer.map(|timer| (task.notes.queued.time, timer.delay));
            self.opener = Opener { arrival: arrival_of(task, ran), folded: None, timer };
        }
        let cause =
            task.notes.cause.and_then(|(callback, _)| *self.shown_as.get(callback)?).map(|index| index as usize);
        self.current = Some(Current {
            cause: cause.and_then(|index| Some((index, self.steps[index].kind?))),
            task: id,
            kind: task.kind,
            ran,
            ticks_waiting: self.ticks > 0,
            microtasks_waiting: self.microtasks > 0,
            ran_user_code: false,
            ran_at: Vec::new(),
        });
    }

    fn finished(&mut self, threw: bool) {
        let Some(current) = self.current.take() else { return };
        let printed = self.take_output();
        let end = self.tracker.now;
        let task = self.tracker.task_mut(current.task);
        let cause = current.cause.map(|(index, _)| index);
        let why = match self.opener.folded {
            Some(label) => Why::DrainedAfter(label),
            None => why_of(task, &current, self.drain, self.opener.arrival.as_ref()),
        };
        // A handle that uses the pool starts its count again for its next callback.
        (task.notes.waited, task.notes.computed) = Default::default();
        task.notes.trips.clear();

        // The entry script only loads an ES module. Its body is what the user knows as the script.
        let is_module_body = task.kind == TaskKind::Microtask && task.at.is_none() && current.ran_user_code;
        if let ([script], true) = (self.steps.as_mut_slice(), is_module_body && !self.options.all) {
            script.printed += &printed;
            script.ran_at.extend(current.ran_at);
            (script.why, script.end) = (Why::Rule(rule::MODULE), end);
            self.folded += 1;
            self.shown_as.push(Some(0));
            return;
        }
        if !(self.options.all || !is_internal(task) || current.ran_user_code || threw || !printed.is_empty()) {
            if self.opener.arrival.is_some() && !task.is_drained() {
                self.opener.folded = Some(task.label);
            }
            self.folded += 1;
            self.shown_as.push(cause.map(|index| index as u32));
            return;
        }
        let index = self.steps.len();
        self.shown_as.push(u32::try_from(index).ok());
        self.steps.push(Step {
            turn: current.ran.turn,
            phase: current.ran.phase,
            kind: Some(task.kind),
            label: task.label,
            scheduled_at: task.at,
            cause,
            printed,
            why,
            races: false,
            threw,
            ran_at: current.ran_at,
            start: current.ran.time,
            end,
        });
        self.opener.folded = None;
        if let Some(race) = self.opener.arrival.take().and_then(|arrival| self.referee.admit(index, arrival)) {
            self.steps[race.first].races = true;
            self.steps[race.second].races = true;
            self.races.push(race);
        }
    }
}

fn is_users_tick(task: &Task<Notes>) -> bool {
    task.kind == TaskKind::Tick && task.origin == Origin::User
}

/// The timing of a callback that the clock, the pool or the kernel has a say in.
fn arrival_of(task: &Task<Notes>, ran: Moment) -> Option<Arrival> {
    let Notes { queued, timer, ref trips, computed, .. } = task.notes;
    let source = match task.kind {
        TaskKind::Timeout | TaskKind::Interval => Source::Timer(timer?),
        TaskKind::Immediate => Source::Immediate,
        _ if !trips.is_empty() => Source::Pool { trips: trips.iter().map(|(_, times)| times).sum(), computed },
        TaskKind::Io if matches!(ran.phase, Phase::Poll | Phase::Check) => Source::Request,
        kind if kind.is_handle() && ran.phase == Phase::Poll => Source::Handle,
        _ => return None,
    };
    Some(Arrival { source, queued, ran })
}

fn why_of(task: &Task<Notes>, current: &Current, drain: u64, arrival: Option<&Arrival>) -> Why {
    let Notes { queued, ref trips, waited, .. } = task.notes;
    let Moment { time, turn, phase } = current.ran;
    if task.is_drained() {
        return Why::Rule(drain_rule(task, current, drain));
    }
    // The task's own notes may already speak of its next beat.
    if let Some(Source::Timer(timer)) = arrival.map(|arrival| arrival.source) {
        return Why::Timer { delay: timer.delay.as_millis() as u64, late: time.saturating_sub(timer.due) };
    }
    Why::Rule(match (task.kind, phase) {
        (TaskKind::Script, _) => rule::SCRIPT,
        (TaskKind::Immediate, _) if queued.phase == Phase::Check && queued.turn < turn => rule::NEXT_CHECK,
        (TaskKind::Immediate, _) if queued.phase == Phase::Poll => rule::CHECK_BEFORE_TIMERS,
        (TaskKind::Immediate, _) => rule::CHECK,
        (TaskKind::Process, _) => match task.label {
            "beforeExit" => rule::BEFORE_EXIT,
            "exit" => rule::EXIT,
            _ => rule::REJECTION,
        },
        _ if !trips.is_empty() => return Why::Pool { trips: trips.as_slice().into(), waited },
        (_, Phase::Close) => rule::CLOSE,
        (_, Phase::Pending) => rule::DEFERRED,
        _ => rule::READY,
    })
}

fn drain_rule(task: &Task<Notes>, current: &Current, drain: u64) -> &'static str {
    let queued_by = task.notes.cause.map(|(_, kind)| kind);
    match (task.kind, queued_by) {
        (_, Some(_)) if task.notes.drain != drain => rule::LEFT_OVER,
        (TaskKind::Tick, _) if task.origin != Origin::User => rule::LIBRARY,
        (TaskKind::Tick, Some(TaskKind::Tick)) => rule::TICK_FROM_TICK,
        (TaskKind::Tick, Some(TaskKind::Microtask)) => rule::TICK_FROM_MICROTASK,
        (TaskKind::Tick, _) if current.microtasks_waiting => rule::TICK_BEFORE_MICROTASKS,
        (TaskKind::Tick, _) => rule::TICK,
        _ if current.ticks_waiting => rule::MICROTASK_BEFORE_TICKS,
        (_, Some(TaskKind::Microtask)) if matches!(current.cause, Some((_, TaskKind::Microtask))) => {
            rule::MICROTASK_FROM_MICROTASK
        }
        _ if current.ran.phase == Phase::Main => rule::MICROTASK_AFTER_MAIN,
        _ => rule::MICROTASK,
    }
}
