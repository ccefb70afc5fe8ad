//! Workers under the schedule, one thread at a time, as the main thread sees them.
//!
//! A worker runs while the main thread polls or touches a file, for one *stint*: until it is about to do something that
//! another thread can see, or has nothing left to do. Its own loop has [a schedule](super::worker) like the main
//! thread's, whose choices are made here. A worker that does what this cannot order is let go, with all the others.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use minode_loop::trace::TaskId;
use minode_loop::{LiveSchedule, Machine, Schedule, ThreadSchedule};

use super::baton::{Baton, Request, Rest, Stage};
use super::contention::Touch;
use super::overtaking::Arrival;
use super::poll::Limit;
use super::work::GENEROSITY;
use super::worker::{Heritage, WorkerSchedule};
use super::{Choice, Fact, Format, Kind, Step, World, digest};
use crate::explore::{Names, Shift};

/// The least time that Node needs to start a worker.
const START_UP: Duration = Duration::from_millis(10);

struct Worker {
    baton: Arc<Baton>,
    task: TaskId,
    next: Step,
    /// When it has started up, until that time comes.
    starts_at: Option<Duration>,
    /// When it has to go on at the latest, while it can.
    latest: Option<Duration>,
}

impl Worker {
    /// When its own timer or job wakes it, if it is asleep.
    fn wakes_at(&self) -> Option<Duration> {
        match &self.baton.lock().stage {
            Stage::Idle(rest) if self.latest.is_none() => rest.until,
            _ => None,
        }
    }

    fn has_been_woken(&self, now: Duration) -> bool {
        let is_watching = matches!(self.baton.lock().stage, Stage::Idle(Rest { has_ready_source: Some(false), .. }));
        if is_watching {
            self.baton.lock().is_probed = true;
            self.baton.lend();
        }
        let Stage::Idle(Rest { news, until, has_ready_source }) = &self.baton.lock().stage else { return false };
        news.as_ref().is_some_and(|news| news.is_waiting())
            || until.is_some_and(|time| time <= now)
            || *has_ready_source == Some(true)
    }
}

#[derive(Default)]
pub(super) struct Threads {
    workers: Vec<Worker>,
    adopted: usize,
    /// How the program could see a worker act between two polls, if it could.
    pub(super) seen_through: Option<&'static str>,
}

impl Threads {
    pub(super) fn is_empty(&self) -> bool {
        self.workers.is_empty()
    }

    /// When the next worker has started up or wakes by itself.
    pub(super) fn next_start(&self, now: Duration) -> Option<Duration> {
        let times = self.workers.iter().filter_map(|worker| worker.starts_at.or_else(|| worker.wakes_at()));
        times.filter(|&time| time > now).min()
    }

    /// Whether the poll could last until `limit` with no worker going on.
    pub(super) fn can_wait(&self, now: Duration, limit: Limit) -> bool {
        self.workers.iter().filter_map(|worker| worker.latest).all(|latest| limit.allows(now, latest))
    }

    pub(super) fn digest(&self, now: Duration) -> u64 {
        let ahead = |time: Option<Duration>| time.map(|time| time.saturating_sub(now).as_millis());
        self.workers.iter().fold(0, |all, worker| {
            let times = [worker.starts_at, worker.latest, worker.wakes_at()].map(ahead);
            digest((all, times, worker.baton.lock().state))
        })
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
        self.threads.adopted += 1;
        self.check_threads_are_unseen();

        let heritage = Heritage {
            baton,
            calendar: self.clock.calendar.clone(),
            meter: self.meter,
            slack: self.slack,
            seed: digest((self.seed, self.threads.adopted)),
            counts_choices: self.choices.are_counted(),
        };
        Box::new(move || Rc::new(WorkerSchedule::begin(heritage)))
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
            let able = self.able_workers();
            let now = self.clock.now();
            let is_wanted = machine.news().is_waiting() || self.has_ready_source(machine);
            let limit = if is_wanted { Limit::Now } else { limit.at_most(self.threads.next_start(now)) };
            let may_stop = self.threads.can_wait(now, limit);
            let sleepers = if may_stop { self.workers_that_wake_just_after(limit) } else { Vec::new() };
            let step_of = |&at: &usize| self.threads.workers[at].next;
            let steps =
                able.iter().map(step_of).chain(may_stop.then_some(Step::NONE)).chain(sleepers.iter().map(step_of));
            let choice = Choice::among(Kind::Thread, steps.collect());
            let chosen = self.choose(&choice, limit.situation(now));
            for (option, step) in choice.passed_over(chosen) {
                let task = self.threads.workers[able[option]].task;
                self.make_late(choice.operation_of(step), Arrival::Step(step), |names| names.of(task));
            }
            if let Some(&at) = chosen.checked_sub(able.len() + 1).and_then(|sleeper| sleepers.get(sleeper)) {
                let Worker { task, next, .. } = self.threads.workers[at];
                self.report_shift(choice.operation_of(next), Shift::Quick, |names| names.of(task).inside("a timer"));
                self.clock.jump(self.threads.workers[at].wakes_at().unwrap_or(now));
                self.go_on_with(at);
            } else if let Some(&at) = able.get(chosen) {
                self.go_on_with(at);
            } else {
                return chosen > 0;
            }
        }
    }

    /// Those that would get ahead of the main thread's next callback if it stalled.
    fn workers_that_wake_just_after(&self, limit: Limit) -> Vec<usize> {
        let end = match limit {
            Limit::Now => self.clock.now(),
            Limit::At(time) => time,
            Limit::Never => return Vec::new(),
        };
        let is_near = |time: Duration| time > end && time <= end + self.slack.stall;
        let is_first = self.threads.workers.iter().all(|worker| worker.wakes_at() != Some(end));
        (0..self.threads.workers.len())
            .filter(|&at| is_first && self.threads.workers[at].wakes_at().is_some_and(is_near))
            .collect()
    }

    /// The main thread is about to touch a file, which any worker that can go on might do first.
    pub(super) fn let_workers_go_first(&mut self, touch: &Touch) {
        loop {
            let able = self.able_workers();
            let steps = [Step::NONE].into_iter().chain(able.iter().map(|&at| self.threads.workers[at].next));
            let subject = self.lineage.new_name();
            let chosen = self.choose(&Choice::about(Kind::Effect, subject, steps.collect()), "worker");
            let Some(at) = chosen.checked_sub(1).map(|option| able[option]) else { return self.remember("access") };
            let task = self.threads.workers[at].task;
            self.report_overtaking(subject, |names| names.running_code().on(touch.path()), |names| names.of(task));
            self.go_on_with(at);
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
        self.start_workers();
        let (now, fresh) = (self.clock.now(), self.latest_for_io());
        for worker in self.threads.workers.iter_mut().filter(|worker| worker.latest.is_none()) {
            worker.latest = worker.has_been_woken(now).then_some(fresh);
        }
        (0..self.threads.workers.len()).filter(|&at| self.threads.workers[at].latest.is_some()).collect()
    }

    fn go_on_with(&mut self, at: usize) {
        let Worker { next: step, task, .. } = self.threads.workers[at];
        self.see_arrival(Arrival::Step(step), |names| names.of(task));
        self.remember(step);
        self.run_stint(at, Duration::ZERO);
    }

    /// `longest` is how long the stint may take on top of its steps.
    fn run_stint(&mut self, at: usize, longest: Duration) {
        let worker = &mut self.threads.workers[at];
        worker.next.number += 1;
        if let Some(latest) = worker.latest.take() {
            self.clock.allow_until(latest);
        }
        let (baton, task, name) = (Arc::clone(&worker.baton), worker.task, worker.next.owner);
        while let Some(request) = baton.lend() {
            match request {
                Request::Choose(choice, detail) => {
                    let answer = self.choose_for_worker(task, name, &choice, detail);
                    baton.lock().answer = answer;
                }
                Request::Access(touch) => self.touch(&touch, &|names| names.of(task).inside("a call").on(touch.path())),
            }
        }
        let mut progress = baton.lock();
        let longest = self.clock.affordable(longest + std::mem::take(&mut progress.effort).most + self.slack.io);
        if progress.has_drawn {
            self.note_draw();
        }
        match progress.stage {
            Stage::Paused => self.threads.workers[at].latest = Some(self.clock.now() + longest),
            Stage::Idle(Rest { has_ready_source: Some(_), .. }) if !self.has_telltales => {
                self.has_telltales = true;
                self.report(Fact::Telltales);
            }
            Stage::Ended => drop(self.threads.workers.remove(at)),
            Stage::Free(why) => {
                drop(progress);
                self.go_outside(why);
            }
            Stage::Idle(_) | Stage::Running | Stage::Asking(_) => {}
        }
    }

    /// Nothing is known of a worker's steps, so none of its options is left out and no two of its pasts count as one.
    fn choose_for_worker(&mut self, task: TaskId, name: u64, own: &Choice, detail: u64) -> usize {
        let rename =
            |&step: &Step| if step == Step::NONE { step } else { Step { owner: digest((name, step.owner)), ..step } };
        let subject = own.subject.map(|subject| digest((name, subject)));
        let choice = Choice { kind: own.kind, subject, options: own.options.iter().map(rename).collect() };
        if choice.kind == Kind::TimerStart {
            choice.options[1..].iter().for_each(|&step| self.report(Fact::Contended(step)));
        }
        let chosen = self.choose(&choice, (name, detail));
        self.remember((name, choice.kind, chosen));
        let is_in_line = choice.passed_over(chosen).next().is_some();
        let (what, shift) = match choice.kind {
            Kind::Timers => ("a timer", Shift::Due),
            Kind::Start | Kind::TimerStart => ("a timer", Shift::Late),
            Kind::Deliver => ("a socket", Shift::Late),
            Kind::Finish if !is_in_line => ("a call", Shift::Quick),
            _ => ("a call", Shift::Late),
        };
        for operation in choice.moved_by(chosen) {
            self.report_shift(operation, shift, |names: &Names| names.of(task).inside(what));
        }
        chosen
    }
}
