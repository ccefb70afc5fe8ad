//! The schedule on a worker's own thread.
//!
//! It has a world of its own, with timers, a pool and descriptors. That world never lets time pass by itself and makes
//! no choice: for both, it hands the baton to the [main thread](super::threads).

use std::cell::RefCell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use minode_loop::trace::{TaskId, Trace};
use minode_loop::{LiveSchedule, Machine, Note, PoolJob, Reading, Ready, Schedule, ThreadSchedule, Wait};

use super::baton::{Baton, Request, Rest, Stage};
use super::calendar::Calendar;
use super::contention::Touch;
use super::poll::Limit;
use super::pool::Trip;
use super::work::{Effort, Meter};
use super::{Choice, Plan, Slack, World, digest};

/// A worker's clock may be ahead of the main thread's by less than this when it does something that can be seen.
const LONGEST_LEAD: Duration = Duration::from_millis(1);

/// What a worker gets from the main thread.
pub(super) struct Heritage {
    pub(super) baton: Arc<Baton>,
    pub(super) calendar: Calendar,
    pub(super) meter: Meter,
    pub(super) slack: Slack,
    pub(super) seed: u64,
    pub(super) counts_choices: bool,
}

/// What makes a world a worker's.
pub(super) struct Link {
    baton: Arc<Baton>,
    /// The main thread's clock.
    calendar: Calendar,
    meter: Meter,
    charged_steps: u64,
    /// When it was let go, on its clock and on the machine's.
    freed: Option<(Duration, Instant)>,
}

impl Link {
    fn ask(&self, request: Request) -> usize {
        self.baton.pass(Stage::Asking(request));
        self.baton.await_turn();
        std::mem::take(&mut self.baton.lock().answer)
    }

    pub(super) fn choose(&self, choice: &Choice, detail: u64) -> usize {
        self.ask(Request::Choose(choice.clone(), detail))
    }

    /// Lets the main thread's jobs have their chance before this access, and has it noted there.
    pub(super) fn announce(&self, touch: &Touch) {
        self.ask(Request::Access(touch.clone()));
    }
}

impl World {
    pub(super) fn own_state(&self) -> u64 {
        let now = self.clock.now();
        digest((self.clock.digest(), self.pool.digest(now), self.sources.digest(now)))
    }

    /// Brings a worker's clock up to the main thread's, or to the machine's once it has been let go.
    fn follow_clock(&mut self) {
        let Some(link) = &mut self.link else { return };
        let now = self.clock.now().max(link.calendar.monotonic());
        if link.freed.is_none() && matches!(link.baton.lock().stage, Stage::Free(_)) {
            (link.freed, self.outside) = (Some((now, Instant::now())), true);
        }
        self.clock.jump(link.freed.map_or(now, |(then, since)| then + since.elapsed()));
    }

    fn leave(&mut self, why: &'static str) {
        self.link.iter().for_each(|link| link.baton.pass(Stage::Free(why)));
        self.follow_clock();
    }

    fn end_stint(&mut self, stage: Stage) {
        let state = self.own_state();
        let Some(link) = &mut self.link else { return };
        let steps = (link.meter.steps)();
        let mut progress = link.baton.lock();
        progress.effort += Effort::of_steps(steps - std::mem::replace(&mut link.charged_steps, steps));
        progress.state = state;
        drop(progress);
        link.baton.pass(stage);
        link.baton.await_turn();
        self.follow_clock();
    }

    /// Ends the stint before something that another thread can see, or could have got ahead of.
    fn pause(&mut self) {
        let now = self.clock.now();
        let is_ahead = self.link.as_ref().is_some_and(|link| now >= link.calendar.monotonic() + LONGEST_LEAD);
        let rest = Rest { news: None, until: Some(now), has_ready_source: None };
        self.end_stint(if is_ahead { Stage::Idle(rest) } else { Stage::Paused });
    }

    /// When a worker's poll has to look again: just before a computing job is due, so that messages come meanwhile.
    pub(super) fn next_job_alarm(&self) -> Option<Duration> {
        let times = self.pool.running.iter().map(|trip| trip.due.saturating_sub(Duration::from_micros(1)));
        times.filter(|&time| self.link.is_some() && time > self.clock.now()).min()
    }

    /// A worker's sleep. Returns whether the time ran out with nothing else to show.
    pub(super) fn rest(&mut self, machine: &Machine, limit: Limit) -> bool {
        let until = if let Limit::At(time) = limit { Some(time) } else { None };
        let mut sleeps = until.is_none_or(|time| time > self.clock.now());
        while sleeps {
            let has_ready_source = machine.is_watching().then(|| self.has_ready_source(machine));
            self.end_stint(Stage::Idle(Rest { news: Some(machine.news()), until, has_ready_source }));
            sleeps = self.link.as_ref().is_some_and(|link| std::mem::take(&mut link.baton.lock().is_probed));
        }
        until.is_some_and(|time| time <= self.clock.now())
            && !machine.news().is_waiting()
            && !self.has_ready_source(machine)
    }
}

pub(super) struct WorkerSchedule {
    baton: Arc<Baton>,
    world: RefCell<World>,
}

impl WorkerSchedule {
    /// Waits for the first stint.
    pub(super) fn begin(Heritage { baton, calendar, meter, slack, seed, counts_choices }: Heritage) -> Self {
        baton.await_turn();
        (meter.start)();
        let mut world = World { slack, seed, ..World::default() };
        world.choices.plan = counts_choices.then(Plan::default);
        world.clock.calendar.epoch = calendar.epoch;
        world.link = Some(Link { baton: Arc::clone(&baton), calendar, meter, charged_steps: 0, freed: None });
        world.follow_clock();
        Self { baton, world: RefCell::new(world) }
    }
}

impl Drop for WorkerSchedule {
    fn drop(&mut self) {
        self.baton.pass(Stage::Ended);
    }
}

impl Schedule for WorkerSchedule {
    fn now(&self, reading: Reading) -> Duration {
        let world = &mut *self.world.borrow_mut();
        world.follow_clock();
        world.read_clock(reading)
    }

    fn wall_clock(&self) -> Duration {
        // A replay has to start on the same date.
        minode_world::calendar::now();
        let now = self.now(Reading::Program);
        self.world.borrow().clock.calendar.date_at(now)
    }

    fn random(&self) -> Option<f64> {
        self.baton.lock().has_drawn = true;
        Some(self.world.borrow_mut().draw())
    }

    fn skip_wait(&self, _: Option<Duration>) -> bool {
        self.world.borrow_mut().leave("Atomics.wait in a worker");
        false
    }

    fn for_thread(&self, task: TaskId) -> ThreadSchedule {
        self.world.borrow_mut().leave("a worker's worker");
        LiveSchedule.for_thread(task)
    }

    fn delay_start(&self, time: Duration) {
        self.world.borrow_mut().delay_start(time);
    }

    fn submit(&self, job: PoolJob, _: &Machine, trace: &Trace) {
        self.world.borrow_mut().submit(job, trace);
    }

    fn poll(&self, machine: &Machine, wait: Wait, batch: &mut Vec<Ready>) {
        let world = &mut *self.world.borrow_mut();
        if world.pool.running.iter().any(Trip::is_on_thread) {
            world.leave("a worker's use of a pipe");
        }
        if !world.pool.is_empty() || world.has_ready_source(machine) {
            world.pause();
        }
        world.poll(machine, wait, batch);
    }

    fn join_pool(&self) {
        self.world.borrow_mut().join_pool();
    }

    fn note(&self, note: Note<'_>) {
        let world = &mut *self.world.borrow_mut();
        match note {
            Note::Posting | Note::Output => world.pause(),
            Note::Computed(estimate) => self.baton.lock().effort += Effort::of_job(estimate),
            Note::Access(footprint) if !footprint.is_empty() => {
                world.pause();
                world.access(footprint);
            }
            Note::SeesThreads(what) | Note::Outside(what) => world.leave(what),
            Note::Refused(_) => world.leave("a worker that was refused a child program or a peer"),
            _ => world.hear(note),
        }
    }
}
