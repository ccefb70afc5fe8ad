//! The controlled poll phase: which jobs have finished, which ready sources are delivered, and in what order.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use minode_loop::trace::TaskId;
use minode_loop::{HandleId, Machine, Ready, Wait};
use slotmap::SecondaryMap;

use super::clock::millis;
use super::pool::Trip;
use super::{Kind, Record, Step, World, digest};

/// What a turn costs, so that a chain of immediates lets timers fall due.
const TURN_COST: Duration = Duration::from_micros(5);
/// After this many turns running in which something was held back, each further one costs [`HELD_TURN_COST`]. That
/// keeps a program that polls for a result to some hundreds of schedules.
const CHEAP_HELD_TURNS: u32 = 16;
const HELD_TURN_COST: Duration = Duration::from_micros(250);
/// How often a real wait looks at blocked jobs.
pub(super) const BLOCKED_CHECK: Duration = Duration::from_millis(5);
/// How long the kernel gets to come up with something before a run counts as stuck.
const GRACE: Duration = Duration::from_millis(60);
/// After this many sleeps running for timers that do not hold the loop, only I/O is still awaited.
const MOST_IDLE_SLEEPS: u32 = 200;

#[derive(Default)]
pub(super) struct Sources {
    /// When each source that was ready but held back has to be delivered at the latest. `None` is the wake-ups.
    latest: BTreeMap<Option<HandleId>, Duration>,
    tasks: SecondaryMap<HandleId, TaskId>,
    held_turns: u32,
    idle_sleeps: u32,
}

impl Sources {
    pub(super) fn name(&mut self, handle: HandleId, task: TaskId) {
        self.tasks.insert(handle, task);
    }

    fn task(&self, source: Option<HandleId>) -> Option<TaskId> {
        source.map(|handle| self.tasks.get(handle).copied().unwrap_or_default())
    }

    pub(super) fn digest(&self, now: Duration) -> u64 {
        self.latest.iter().fold(0, |all, (source, &latest)| digest((all, source, millis(latest.saturating_sub(now)))))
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

/// When a poll that delivers nothing ends.
#[derive(Clone, Copy, PartialEq)]
enum Limit {
    Now,
    At(Duration),
    Never,
}

impl Limit {
    fn allows(self, now: Duration, latest: Duration) -> bool {
        match self {
            Self::Now => now < latest,
            Self::At(time) => time <= latest,
            Self::Never => false,
        }
    }

    fn situation(self, now: Duration) -> Option<u64> {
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
        loop {
            self.settle_blocked();
            let ready = self.look(machine, Some(Duration::ZERO));
            self.note_ready(&ready);
            let held_job = self.choose_finished(limit, !ready.is_empty());
            let held_source = self.choose_order(limit, ready, batch);
            self.sources.held_turns = if held_job || held_source { self.sources.held_turns + 1 } else { 0 };
            if !batch.is_empty() {
                self.sources.idle_sleeps = 0;
                return;
            }
            if limit == Limit::Now || self.sleep(machine, wait, limit) {
                return;
            }
        }
    }

    /// The ready sources. Jobs of the real pool, which a REPL may have begun before it paused, join the finished list.
    fn look(&mut self, machine: &Machine, timeout: Option<Duration>) -> Vec<Ready> {
        let mut ready = Vec::new();
        machine.wait(timeout, &mut ready);
        for entry in ready.extract_if(.., |entry| matches!(entry, Ready::Job(_))) {
            if let Ready::Job(finished) = entry {
                self.pool.done.push((Step::default(), finished));
            }
        }
        ready
    }

    fn note_ready(&mut self, ready: &[Ready]) {
        let fresh = self.clock.now() + self.slack.io;
        let latest =
            ready.iter().map(source_of).map(|source| (source, *self.sources.latest.get(&source).unwrap_or(&fresh)));
        self.sources.latest = latest.collect();
    }

    /// Whether the poll could last until `limit` without any running job finishing.
    fn jobs_can_wait(&self, limit: Limit) -> bool {
        self.pool.running.iter().all(|trip| trip.is_blocked() || limit.allows(self.clock.now(), trip.latest))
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
            let trip_of = |choice: Move| match choice {
                Move::Finish(at) | Move::Await(at) => Some((self.pool.running[at].step, self.pool.running[at].label)),
                Move::Stop => None,
            };
            let trips: Vec<_> = moves.iter().copied().map(trip_of).collect();
            let options: Vec<_> = trips.iter().map(|trip| trip.map(|(step, _)| step).unwrap_or_default()).collect();
            let chosen = self.choose(Kind::Finish, limit.situation(self.clock.now()), &options);
            if chosen > 0 {
                self.choices.describe(|names| {
                    let name = |(step, label)| names.trip(step, label);
                    match (trips[chosen], trips[0]) {
                        (Some(early), Some(usual)) if early != usual && name(early) == name(usual) => {
                            format!("a later {} finishes before an earlier one", name(early).trim_start_matches("the "))
                        }
                        (Some(early), Some(usual)) if early != usual => {
                            format!("{} finishes before {}", name(early), name(usual))
                        }
                        (Some(early), _) => format!("{} finishes early, in time for {}", name(early), names.poll()),
                        (None, late) => format!("{} misses {}", late.map(name).unwrap_or_default(), names.poll()),
                    }
                });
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
                && self.sources.latest.values().all(|&latest| limit.allows(now, latest));
            let sources: Vec<_> = ready.iter().map(source_of).collect();
            let options = sources.iter().map(|source| Step { task: digest(source), trip: 0 });
            let options: Vec<_> = options.chain(may_stop.then(Step::default)).collect();
            let chosen = self.choose(Kind::Deliver, (limit.situation(now), order), &options);
            if chosen > 0 {
                let (usual, early) =
                    (self.sources.task(sources[0]), sources.get(chosen).map(|&early| self.sources.task(early)));
                self.choices.describe(|names| match early {
                    Some(early) => format!("{} comes before {}", names.source(early), names.source(usual)),
                    None => format!("{} misses {}", names.source(usual), names.poll()),
                });
            }
            let Some(&source) = sources.get(chosen) else { return true };
            let entry = ready.remove(chosen);
            if source.is_none() {
                order = self.pool.done.iter().fold(order, |all, (step, _)| digest((all, step)));
                batch.extend(self.pool.done.drain(..).map(|(_, finished)| Ready::Job(finished)));
            }
            if let Some(latest) = self.sources.latest.remove(&source) {
                self.clock.allow_until(latest);
                order = digest((order, source));
                // Native code may consume it without calling the program, which would leave no mark otherwise.
                self.remember(source);
                batch.push(entry);
            }
        }
        false
    }

    /// Lets time pass with nothing delivered. Returns whether it ran out; if not, something may be ready.
    fn sleep(&mut self, machine: &Machine, wait: Wait, limit: Limit) -> bool {
        let blocked = self.pool.running.iter().any(|trip| trip.is_blocked());
        let awaits_outside = self.outside && (wait.for_sources || blocked) && self.sources.latest.is_empty();
        self.sources.idle_sleeps = if wait.for_timers { 0 } else { self.sources.idle_sleeps.saturating_add(1) };
        let idle =
            self.sources.idle_sleeps > MOST_IDLE_SLEEPS && self.pool.running.iter().all(|trip| trip.is_blocked());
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
                self.give_up();
            }
            return false;
        }
        let began = Instant::now();
        let look_again = self.pool.running.iter().any(Trip::is_on_thread).then_some(BLOCKED_CHECK);
        self.look(machine, longest.into_iter().chain(look_again).min());
        self.clock.jump(self.clock.now() + longest.map_or(began.elapsed(), |longest| longest.min(began.elapsed())));
        false
    }

    /// Ends an explored run that would wait for ever.
    pub(super) fn give_up(&mut self) -> ! {
        self.choices.record(|| Record::Stuck);
        std::process::exit(1)
    }
}
