//! The controlled poll phase: which jobs have finished, which ready sources are delivered, and in what order.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use minode_loop::trace::TaskId;
use minode_loop::{HandleId, Machine, Ready, Wait};
use rustc_hash::FxHashSet;
use slotmap::SecondaryMap;

use super::clock::millis;
use super::overtaking::Arrival;
use super::pool::Trip;
use super::{Choice, Format, Gauge, Kind, Record, Step, World, digest};
use crate::explore::Shift;

/// What a turn costs, so that a chain of immediates lets timers fall due.
const TURN_COST: Duration = Duration::from_micros(5);
/// After this many turns running in which something was held back, each further one costs [`HELD_TURN_COST`]. That
/// keeps a program that polls for a result to some hundreds of schedules.
const CHEAP_HELD_TURNS: u32 = 16;
const HELD_TURN_COST: Duration = Duration::from_micros(250);
/// A program that makes this many empty turns running is waiting for something by a chain of immediates.
const SPINNING_TURNS: u32 = 16;
/// How often a real wait looks at blocked jobs.
pub(super) const BLOCKED_CHECK: Duration = Duration::from_millis(5);
/// How long the kernel gets to come up with something before a run counts as stuck.
const GRACE: Duration = Duration::from_millis(60);
/// After this many sleeps running for timers that do not hold the loop, only I/O is still awaited.
const MOST_IDLE_SLEEPS: u32 = 200;

/// The option of the finished jobs and the wake-ups, which come through one descriptor.
const JOBS_AND_WAKES: Step = Step { owner: 1, number: 0 };

/// A handle that may become ready.
#[derive(Clone, Copy)]
struct Source {
    task: TaskId,
    next: Step,
}

/// A source that is ready and has not been delivered.
#[derive(Clone, Copy)]
struct Waiting {
    /// The number of the first poll that found it so.
    since: u64,
    /// When it has to be delivered at the latest.
    latest: Duration,
}

/// A descriptor's place in the batch of a poll.
#[derive(Clone, Copy)]
pub(super) struct Delivery {
    pub(super) handle: HandleId,
    pub(super) task: TaskId,
    pub(super) step: Step,
    pub(super) ready_since: u64,
    pub(super) latest: Duration,
}

#[derive(Default)]
pub(super) struct Sources {
    known: SecondaryMap<HandleId, Source>,
    names: FxHashSet<u64>,
    /// `None` is the wake-ups.
    waiting: BTreeMap<Option<HandleId>, Waiting>,
    /// What is left of the last batch, in an explored run.
    batch: Vec<Delivery>,
    pub(super) polls: u64,
    held_turns: u32,
    /// How many polls running have neither waited nor delivered anything.
    empty_turns: u32,
    idle_sleeps: u32,
}

impl Sources {
    /// Returns whether the handle is a new one.
    pub(super) fn tag(&mut self, handle: HandleId, task: TaskId, mut name: u64) -> bool {
        if let Some(source) = self.known.get_mut(handle) {
            source.task = task;
            return false;
        }
        // One task can have several handles.
        while !self.names.insert(name) {
            name = digest(name);
        }
        self.known.insert(handle, Source { task, next: Step::first_of(name) });
        true
    }

    fn source(&self, handle: HandleId) -> Source {
        let untagged = || Source { task: TaskId::NONE, next: Step::first_of(digest(handle)) };
        self.known.get(handle).copied().unwrap_or_else(untagged)
    }

    pub(super) fn next_step(&self, handle: HandleId) -> Step {
        self.source(handle).next
    }

    fn step_of(&self, source: Option<HandleId>) -> Step {
        source.map_or(JOBS_AND_WAKES, |handle| self.next_step(handle))
    }

    /// Counts an event of the handle.
    fn deliver(&mut self, handle: HandleId, Waiting { since, latest }: Waiting) -> Delivery {
        let Source { task, next: step } = self.source(handle);
        self.known.insert(handle, Source { task, next: Step { number: step.number + 1, ..step } });
        Delivery { handle, task, step, ready_since: since, latest }
    }

    pub(super) fn take_delivery(&mut self, handle: HandleId) -> Option<Delivery> {
        self.batch.extract_if(.., |delivery| delivery.handle == handle).next()
    }

    pub(super) fn is_spinning(&self) -> bool {
        self.empty_turns >= SPINNING_TURNS
    }

    pub(super) fn ready_count(&self) -> usize {
        self.waiting.len()
    }

    pub(super) fn is_holding(&self, step: Step) -> bool {
        self.waiting.keys().any(|&source| self.step_of(source) == step)
    }

    pub(super) fn are_idle(&self) -> bool {
        self.waiting.is_empty() && self.batch.is_empty()
    }

    pub(super) fn digest(&self, now: Duration) -> u64 {
        let waiting = self.waiting.iter().map(|(&source, waiting)| {
            digest((self.step_of(source), millis(waiting.latest).saturating_sub(millis(now))))
        });
        self.batch.iter().fold(waiting.fold(0, u64::wrapping_add), |all, delivery| digest((all, delivery.step)))
    }
}

fn source_of(ready: &Ready) -> Option<HandleId> {
    match ready {
        Ready::Source(handle, _) => Some(*handle),
        Ready::Job(_) | Ready::Wakes => None,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Move {
    Finish(usize),
    /// Sleep until this computing job is due, and finish it.
    Await(usize),
    Stop,
}

impl Move {
    /// The place of the running trip that it finishes.
    fn trip(self) -> Option<usize> {
        match self {
            Self::Finish(at) | Self::Await(at) => Some(at),
            Self::Stop => None,
        }
    }
}

/// When a poll that delivers nothing ends.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Limit {
    Now,
    At(Duration),
    Never,
}

impl Limit {
    /// The limit, or `time` if that is sooner.
    pub(super) fn at_most(self, time: Option<Duration>) -> Self {
        match (self, time) {
            (Self::At(own), Some(time)) => Self::At(own.min(time)),
            (Self::Never, Some(time)) => Self::At(time),
            _ => self,
        }
    }

    pub(super) fn allows(self, now: Duration, latest: Duration) -> bool {
        match self {
            Self::Now => now < latest,
            Self::At(time) => time <= latest,
            Self::Never => false,
        }
    }

    pub(super) fn situation(self, now: Duration) -> Option<u64> {
        match self {
            Self::Now => Some(0),
            Self::At(time) => Some(millis(time).saturating_sub(millis(now))),
            Self::Never => None,
        }
    }
}

impl World {
    pub(super) fn poll(&mut self, machine: &Machine, wait: Wait, batch: &mut Vec<Ready>) {
        let limit = match wait.timeout {
            Some(Duration::ZERO) => Limit::Now,
            Some(timeout) => Limit::At(Duration::from_millis(millis(self.clock.now())) + timeout),
            None => Limit::Never,
        };
        self.clock.spend(if self.sources.held_turns > CHEAP_HELD_TURNS { HELD_TURN_COST } else { TURN_COST });
        self.count_poll();
        loop {
            self.settle_blocked();
            let held_worker = !self.threads.is_empty() && {
                let has_job = !self.pool.done.is_empty() || !self.pool.running.iter().all(Trip::is_blocked);
                let is_busy = has_job || !self.look(machine, Some(Duration::ZERO)).is_empty();
                self.choose_stints(machine, if is_busy { Limit::Now } else { limit })
            };
            // The wait is cut in two where a worker starts or wakes.
            let part = limit.at_most(self.threads.next_start(self.clock.now())).at_most(self.next_job_alarm());
            let ready = self.look(machine, Some(Duration::ZERO));
            self.note_ready(&ready);
            let held_job = self.choose_finished(part, !ready.is_empty());
            let held_source = self.choose_order(part, ready, batch);
            let has_held = held_worker || held_job || held_source;
            self.sources.held_turns = if has_held { self.sources.held_turns + 1 } else { 0 };
            let is_empty = batch.is_empty() && limit == Limit::Now;
            self.sources.empty_turns = if is_empty { self.sources.empty_turns.saturating_add(1) } else { 0 };
            if !batch.is_empty() {
                self.sources.idle_sleeps = 0;
                return;
            }
            if limit == Limit::Now || (self.sleep(machine, wait, part) && part == limit) {
                return;
            }
        }
    }

    fn count_poll(&mut self) {
        self.sources.batch.clear();
        self.sources.polls += 1;
        let polls = self.sources.polls;
        if polls.is_power_of_two() {
            self.set_gauge(Gauge::Turns, polls);
        }
        if self.choices.plan.as_ref().and_then(|plan| plan.most_turns).is_some_and(|most| polls > most) {
            self.give_up(Record::CutOff(polls - 1));
        }
    }

    /// The ready sources. Jobs of the real pool, which a REPL may have begun before it paused, join the finished list.
    fn look(&mut self, machine: &Machine, timeout: Option<Duration>) -> Vec<Ready> {
        let mut ready = Vec::new();
        machine.wait(timeout, &mut ready);
        for entry in ready.extract_if(.., |entry| matches!(entry, Ready::Job(_))) {
            if let Ready::Job(finished) = entry {
                self.pool.done.push((Step::NONE, finished));
            }
        }
        ready
    }

    /// Whether a descriptor is ready that is not being held back.
    pub(super) fn has_ready_source(&mut self, machine: &Machine) -> bool {
        let ready = if machine.is_watching() { self.look(machine, Some(Duration::ZERO)) } else { Vec::new() };
        ready.iter().filter_map(source_of).any(|handle| !self.sources.waiting.contains_key(&Some(handle)))
    }

    fn note_ready(&mut self, ready: &[Ready]) {
        let now = self.clock.now();
        let waiting = ready.iter().map(source_of).map(|source| {
            // A wake-up is never late: it comes from this thread, or from a worker whose stint was.
            let latest = if source.is_none() && self.format != Format::First { now } else { self.latest_for_io() };
            let fresh = Waiting { since: self.sources.polls, latest };
            (source, self.sources.waiting.get(&source).copied().unwrap_or(fresh))
        });
        self.sources.waiting = waiting.collect();
    }

    /// Whether the poll could last until `limit` without any running job finishing, or any worker going on.
    fn jobs_can_wait(&self, limit: Limit) -> bool {
        let now = self.clock.now();
        self.pool.running.iter().all(|trip| trip.is_blocked() || limit.allows(now, trip.latest))
            && self.threads.can_wait(now, limit)
    }

    /// The ways to go on filling the finished list, the default first.
    fn job_moves(&self, limit: Limit) -> Vec<Move> {
        let running = &self.pool.running;
        let able = || (0..running.len()).filter(|&at| !running[at].is_blocked());
        let Some(soonest) = able().min_by_key(|&at| running[at].due.max(self.clock.now())) else { return Vec::new() };
        let due = running[soonest].due;
        let default = match limit {
            _ if due <= self.clock.now() => Move::Finish(soonest),
            Limit::Now => Move::Stop,
            Limit::At(time) if time < due => Move::Stop,
            Limit::At(_) | Limit::Never => Move::Await(soonest),
        };
        let others = able().map(Move::Finish).chain(self.jobs_can_wait(limit).then_some(Move::Stop));
        [default].into_iter().chain(others.filter(|&other| other != default)).collect()
    }

    /// Finishes jobs one by one. Returns whether it stopped although one was due.
    fn choose_finished(&mut self, limit: Limit, sources_ready: bool) -> bool {
        loop {
            let limit = if sources_ready || !self.pool.done.is_empty() { Limit::Now } else { limit };
            let moves = self.job_moves(limit);
            let steps = moves.iter().map(|next| next.trip().map_or(Step::NONE, |at| self.pool.running[at].step));
            let choice = Choice::among(Kind::Finish, steps.collect());
            let chosen = self.choose(&choice, limit.situation(self.clock.now()));
            if chosen > 0 {
                self.report_moved_jobs(&choice, &moves, chosen);
            }
            match moves.get(chosen) {
                Some(&Move::Finish(at)) => self.finish(at),
                Some(&Move::Await(at)) => {
                    self.clock.jump(self.pool.running[at].due);
                    self.finish(at);
                }
                Some(Move::Stop) | None => return chosen > 0,
            }
        }
    }

    fn report_moved_jobs(&mut self, choice: &Choice, moves: &[Move], chosen: usize) {
        let late: Vec<_> = choice.passed_over(chosen).filter_map(|(option, _)| moves[option].trip()).collect();
        if let Some(hurried) = moves[chosen].trip().filter(|_| late.is_empty()) {
            let trip = &self.pool.running[hurried];
            self.report_shift(trip.step.owner, Shift::Quick, trip.describer());
        }
        for at in late {
            let trip = &self.pool.running[at];
            self.make_late(trip.step.owner, Arrival::Callback(trip.task), trip.describer());
        }
    }

    /// Fills the batch. Finished jobs and wake-ups come through one descriptor, so they stay together, the jobs first.
    /// Returns whether a ready source was held back.
    fn choose_order(&mut self, limit: Limit, mut ready: Vec<Ready>, batch: &mut Vec<Ready>) -> bool {
        if !self.pool.done.is_empty() && !ready.iter().any(|ready| matches!(ready, Ready::Wakes)) {
            ready.push(Ready::Wakes);
        }
        let mut order = 0;
        while !ready.is_empty() {
            let limit = if batch.is_empty() { limit } else { Limit::Now };
            let now = self.clock.now();
            let may_stop = self.pool.done.is_empty()
                && (!batch.is_empty() || self.jobs_can_wait(limit))
                && self.sources.waiting.values().all(|waiting| limit.allows(now, waiting.latest));
            let sources: Vec<_> = ready.iter().map(source_of).collect();
            let steps = sources.iter().map(|&source| self.sources.step_of(source));
            let choice = Choice::among(Kind::Deliver, steps.chain(may_stop.then_some(Step::NONE)).collect());
            let chosen = self.choose(&choice, (limit.situation(now), order));
            for (option, step) in choice.passed_over(chosen) {
                let task = sources[option].map_or(TaskId::NONE, |handle| self.sources.source(handle).task);
                self.make_late(choice.operation_of(step), Arrival::Step(step), |names| names.of(task));
            }
            let Some(&source) = sources.get(chosen) else { return true };
            let entry = ready.remove(chosen);
            if source.is_none() {
                order = self.pool.done.iter().fold(order, |all, (step, _)| digest((all, step)));
                batch.extend(self.pool.done.drain(..).map(|(_, finished)| Ready::Job(finished)));
            }
            if let Some(waiting) = self.sources.waiting.remove(&source) {
                self.clock.allow_until(waiting.latest);
                order = digest((order, choice.options[chosen]));
                let delivery = source.map(|handle| self.sources.deliver(handle, waiting));
                self.sources.batch.extend(delivery.filter(|_| self.choices.is_exploring()));
                batch.push(entry);
            }
        }
        false
    }

    /// Lets time pass with nothing delivered. Returns whether it ran out; if not, something may be ready.
    fn sleep(&mut self, machine: &Machine, wait: Wait, limit: Limit) -> bool {
        if self.link.is_some() && !self.outside {
            return self.rest(machine, limit);
        }
        let blocked = self.pool.running.iter().any(|trip| trip.is_blocked());
        let could_be_woken = wait.for_sources || blocked || self.link.is_some();
        let awaits_outside = self.outside && could_be_woken && self.sources.waiting.is_empty();
        self.sources.idle_sleeps = if wait.for_timers { 0 } else { self.sources.idle_sleeps.saturating_add(1) };
        let idle = self.sources.idle_sleeps > MOST_IDLE_SLEEPS
            && self.threads.next_start(self.clock.now()).is_none()
            && self.pool.running.iter().all(|trip| trip.is_blocked());
        let longest = match limit {
            Limit::At(time) if time <= self.clock.now() || !(awaits_outside || idle) => {
                self.clock.sleep_until(time);
                return true;
            }
            Limit::At(time) => Some(Duration::from_millis(millis(time) - millis(self.clock.now()))),
            Limit::Now | Limit::Never => None,
        };
        if self.choices.is_exploring() && !awaits_outside {
            if self.look(machine, Some(GRACE)).is_empty() {
                self.give_up(Record::Stuck);
            }
            return false;
        }
        let began = Instant::now();
        let look_again = self.pool.running.iter().any(Trip::is_on_thread).then_some(BLOCKED_CHECK);
        self.look(machine, longest.into_iter().chain(look_again).min());
        self.clock.jump(self.clock.now() + longest.map_or(began.elapsed(), |longest| longest.min(began.elapsed())));
        false
    }
}
