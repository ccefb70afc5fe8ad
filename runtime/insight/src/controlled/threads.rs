//! Workers under the schedule, one thread at a time.
//!
//! A worker runs only while the main thread polls, for one *stint*: until it is about to do something that another
//! thread can see, or has nothing left to do. That covers a worker that computes and exchanges messages. One that does
//! more is let go, with all the others, and runs on the machine's own schedule from there.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use minode_loop::trace::{TaskId, Trace};
use minode_loop::{LiveSchedule, Machine, News, Note, PoolJob, Reading, Ready, Schedule, ThreadSchedule, Wait};
use rustix::time::{ClockId, clock_gettime};

use super::calendar::Calendar;
use super::clock::CALL_COST;
use super::overtaking::Arrival;
use super::poll::Limit;
use super::work::{Effort, GENEROSITY, Meter};
use super::{Choice, Format, Kind, Step, World, digest};

/// The least time that Node needs to start a worker.
const START_UP: Duration = Duration::from_millis(10);
/// A stint that uses more processor time than this may be spinning until another thread acts.
const LONGEST_STINT: Duration = Duration::from_secs(2);
const STINT_CHECK: Duration = Duration::from_millis(50);

#[derive(Default)]
enum Stage {
    /// It can go on.
    #[default]
    Paused,
    Running,
    /// It can go on once it is woken.
    Idle(News),
    /// It has been let go, because of this.
    Free(&'static str),
    Ended,
}

#[derive(Default)]
struct Progress {
    stage: Stage,
    /// What its last stint has computed.
    effort: Effort,
    has_drawn: bool,
}

/// Says whose turn it is, between the main thread and one worker.
#[derive(Default)]
struct Baton {
    progress: Mutex<Progress>,
    passed: Condvar,
}

impl Baton {
    fn lock(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A worker that has been let go or has ended stays so.
    fn pass(&self, stage: Stage) {
        let mut progress = self.lock();
        if !matches!(progress.stage, Stage::Free(_) | Stage::Ended) {
            progress.stage = stage;
        }
        self.passed.notify_all();
    }

    fn await_turn(&self) {
        drop(self.passed.wait_while(self.lock(), |progress| matches!(progress.stage, Stage::Paused | Stage::Idle(_))));
    }

    /// Lets the worker run, and waits until it stops.
    fn lend(&self) {
        let processor_time = || Duration::try_from(clock_gettime(ClockId::ProcessCPUTime)).unwrap_or_default();
        let limit = processor_time() + LONGEST_STINT;
        let is_running = |progress: &mut Progress| matches!(progress.stage, Stage::Running);
        self.pass(Stage::Running);
        while is_running(&mut self.lock()) {
            if processor_time() > limit {
                return self.pass(Stage::Free("a worker that computes for long"));
            }
            drop(self.passed.wait_timeout_while(self.lock(), STINT_CHECK, is_running));
        }
    }
}

/// A worker, as the main thread knows it.
struct Worker {
    baton: Arc<Baton>,
    task: TaskId,
    next: Step,
    /// When it has started up, until that time comes.
    starts_at: Option<Duration>,
    /// When it has to go on at the latest, while it can.
    latest: Option<Duration>,
}

#[derive(Default)]
pub(super) struct Threads {
    workers: Vec<Worker>,
    /// How the program could see a worker act between two polls, if it could.
    pub(super) seen_through: Option<&'static str>,
}

impl Threads {
    pub(super) fn is_empty(&self) -> bool {
        self.workers.is_empty()
    }

    /// When the next worker has started up.
    pub(super) fn next_start(&self) -> Option<Duration> {
        self.workers.iter().filter_map(|worker| worker.starts_at).min()
    }

    /// Whether the poll could last until `limit` with no worker going on.
    pub(super) fn can_wait(&self, now: Duration, limit: Limit) -> bool {
        self.workers.iter().filter_map(|worker| worker.latest).all(|latest| limit.allows(now, latest))
    }

    pub(super) fn digest(&self, now: Duration) -> u64 {
        let ahead = |time: Option<Duration>| time.map(|time| time.saturating_sub(now).as_millis());
        self.workers.iter().fold(0, |all, worker| digest((all, ahead(worker.starts_at), ahead(worker.latest))))
    }

    pub(super) fn let_go(&mut self, why: &'static str) {
        self.workers.drain(..).for_each(|worker| worker.baton.pass(Stage::Free(why)));
    }
}

impl World {
    pub(super) fn adopt_thread(&mut self, task: TaskId) -> ThreadSchedule {
        if self.format == Format::First {
            self.go_outside("a worker thread");
        }
        if self.outside {
            return LiveSchedule.for_thread(task);
        }
        let baton = Arc::<Baton>::default();
        let (next, starts_at) = (Step::first_of(self.lineage.of(task)), Some(self.clock.now() + START_UP));
        self.threads.workers.push(Worker { baton: Arc::clone(&baton), task, next, starts_at, latest: None });
        self.check_threads_are_unseen();

        let (calendar, meter) = (self.clock.calendar.clone(), self.meter);
        let random = fastrand::Rng::with_seed(digest((self.seed, self.threads.workers.len())));
        Box::new(move || Rc::new(WorkerSchedule::begin(baton, calendar, meter, random)))
    }

    pub(super) fn check_threads_are_unseen(&mut self) {
        if let Some(means) = self.threads.seen_through.filter(|_| !self.threads.is_empty()) {
            self.go_outside(means);
        }
    }

    /// Lets workers go on, stint by stint. `limit` is how long the poll would last if none did.
    /// Returns whether one that could go on was held back.
    pub(super) fn choose_stints(&mut self, machine: &Machine, limit: Limit) -> bool {
        loop {
            self.start_workers();
            let able = self.able_workers();
            let limit = if machine.news().is_waiting() { Limit::Now } else { limit };
            let may_stop = self.threads.can_wait(self.clock.now(), limit);
            let steps = able.iter().map(|&at| self.threads.workers[at].next);
            let choice = Choice::among(Kind::Thread, steps.chain(may_stop.then_some(Step::NONE)).collect());
            let chosen = self.choose(&choice, limit.situation(self.clock.now()));
            for (option, step) in choice.passed_over(chosen) {
                let task = self.threads.workers[able[option]].task;
                self.make_late(choice.operation_of(step), Arrival::Step(step), |names| names.of(task));
            }
            let Some(&at) = able.get(chosen) else { return chosen > 0 };
            let Worker { next: step, task, .. } = self.threads.workers[at];
            self.see_arrival(Arrival::Step(step), |names| names.of(task));
            self.remember(step);
            self.run_stint(at, Duration::ZERO);
        }
    }

    /// A worker's first stint ends before it says that it is online, so nothing can tell when that stint runs.
    fn start_workers(&mut self) {
        let now = self.clock.now();
        let has_started = |worker: &Worker| worker.starts_at.is_some_and(|time| time <= now);
        while let Some(at) = self.threads.workers.iter().position(has_started) {
            self.threads.workers[at].starts_at = None;
            self.run_stint(at, START_UP * GENEROSITY);
        }
    }

    fn able_workers(&mut self) -> Vec<usize> {
        let fresh = self.clock.now() + self.slack.io;
        for worker in &mut self.threads.workers {
            if matches!(&worker.baton.lock().stage, Stage::Idle(news) if news.is_waiting()) {
                worker.latest.get_or_insert(fresh);
            }
        }
        (0..self.threads.workers.len()).filter(|&at| self.threads.workers[at].latest.is_some()).collect()
    }

    /// `longest` is how long the stint may take on top of its steps.
    fn run_stint(&mut self, at: usize, longest: Duration) {
        let worker = &mut self.threads.workers[at];
        worker.next.number += 1;
        if let Some(latest) = worker.latest.take() {
            self.clock.allow_until(latest);
        }
        let baton = Arc::clone(&worker.baton);
        baton.lend();
        let mut progress = baton.lock();
        let longest = longest + std::mem::take(&mut progress.effort).most + self.slack.io;
        if matches!(progress.stage, Stage::Paused) {
            worker.latest = Some(self.clock.now() + longest);
        }
        if progress.has_drawn {
            self.note_draw();
        }
        if let Stage::Free(why) = progress.stage {
            drop(progress);
            self.go_outside(why);
        }
    }
}

/// The schedule on a worker's own thread.
struct WorkerSchedule {
    baton: Arc<Baton>,
    calendar: Calendar,
    meter: Meter,
    charged_steps: Cell<u64>,
    random: RefCell<fastrand::Rng>,
    /// How far its own readings have put its clock ahead of the main thread's.
    lead: Cell<Duration>,
    /// When it was let go, on its clock and on the machine's.
    freed: Cell<Option<(Duration, Instant)>>,
}

impl WorkerSchedule {
    /// Waits for the first stint.
    fn begin(baton: Arc<Baton>, calendar: Calendar, meter: Meter, random: fastrand::Rng) -> Self {
        baton.await_turn();
        (meter.start)();
        let (charged_steps, lead, freed) = Default::default();
        Self { baton, calendar, meter, charged_steps, random: RefCell::new(random), lead, freed }
    }

    fn is_free(&self) -> bool {
        matches!(self.baton.lock().stage, Stage::Free(_))
    }

    fn leave(&self, why: &'static str) {
        self.baton.pass(Stage::Free(why));
    }

    fn end_stint(&self, stage: Stage) {
        let steps = (self.meter.steps)();
        self.baton.lock().effort += Effort::of_steps(steps - self.charged_steps.replace(steps));
        self.baton.pass(stage);
        self.baton.await_turn();
    }
}

impl Drop for WorkerSchedule {
    fn drop(&mut self) {
        self.baton.pass(Stage::Ended);
    }
}

impl Schedule for WorkerSchedule {
    fn now(&self, reading: Reading) -> Duration {
        match reading {
            Reading::TimerStart { .. } => self.leave("a worker's timer"),
            Reading::Program => {
                self.lead.set(self.lead.get() + CALL_COST);
                self.baton.lock().effort.most += CALL_COST;
            }
            Reading::Timers { .. } | Reading::Passive => {}
        }
        let now = self.calendar.monotonic() + self.lead.get();
        if self.freed.get().is_none() && self.is_free() {
            self.freed.set(Some((now, Instant::now())));
        }
        self.freed.get().map_or(now, |(then, since)| then + since.elapsed())
    }

    fn wall_clock(&self) -> Duration {
        // A replay has to start on the same date.
        minode_world::calendar::now();
        self.calendar.date_at(self.now(Reading::Program))
    }

    fn random(&self) -> Option<f64> {
        self.baton.lock().has_drawn = true;
        Some(self.random.borrow_mut().f64())
    }

    fn skip_wait(&self, _: Option<Duration>) -> bool {
        self.leave("Atomics.wait in a worker");
        false
    }

    fn for_thread(&self, task: TaskId) -> ThreadSchedule {
        self.leave("a worker's worker");
        LiveSchedule.for_thread(task)
    }

    fn delay_start(&self, time: Duration) {
        std::thread::sleep(time.saturating_sub(self.now(Reading::Passive)));
    }

    fn submit(&self, job: PoolJob, machine: &Machine, trace: &Trace) {
        self.leave("a worker's use of the pool");
        LiveSchedule.submit(job, machine, trace);
    }

    fn poll(&self, machine: &Machine, wait: Wait, batch: &mut Vec<Ready>) {
        if machine.is_watching() {
            self.leave("a worker's socket");
        }
        let would_sleep = wait.timeout != Some(Duration::ZERO) && !machine.news().is_waiting();
        if would_sleep {
            self.end_stint(Stage::Idle(machine.news()));
        }
        LiveSchedule.poll(machine, wait, batch);
    }

    fn join_pool(&self) {}

    fn note(&self, note: Note<'_>) {
        match note {
            Note::Posting | Note::Output => self.end_stint(Stage::Paused),
            Note::Computed(estimate) => self.baton.lock().effort += Effort::of_job(estimate),
            Note::Access(footprint) if !footprint.is_empty() => self.leave("a worker's use of files"),
            Note::SeesThreads(what) | Note::Outside(what) => self.leave(what),
            Note::Refused(_) => self.leave("a worker that was refused a child program or a peer"),
            _ => {}
        }
    }
}
