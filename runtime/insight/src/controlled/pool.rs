//! A model of the thread pool, in which jobs take effect one at a time.
//!
//! A job that holds a thread takes effect as late as it can: when it finishes. It goes earlier only by choice, just
//! before something that it conflicts with.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use minode_loop::trace::{Event, TaskId, Trace};
use minode_loop::{Finished, Footprint, JobClass, JobId, JobInfo, PoolJob, PoolQueue};

use super::blocking::{Blocking, may_block};
use super::clock::{CALL_COST, millis};
use super::contention::{Accesses, Touch};
use super::journal::Crowd;
use super::work::GENEROSITY;
use super::{Choice, Fact, Kind, Record, Step, World, digest};
use crate::explore::{Names, Operation};

/// The number in the step of a synchronous call, which is no trip.
const SYNCHRONOUS: u32 = u32::MAX;

enum Progress {
    Waiting(PoolJob),
    Blocked(Blocking),
    Effected(Finished),
}

pub(super) struct Trip {
    pub(super) step: Step,
    pub(super) task: TaskId,
    id: JobId,
    class: JobClass,
    cost: Duration,
    touch: Touch,
    /// The file that its call is about.
    path: Option<Rc<Path>>,
    thread: usize,
    /// Kept from finishing by the user.
    held: bool,
    /// When it finishes in the default order.
    pub(super) due: Duration,
    /// When it has finished at the latest.
    pub(super) latest: Duration,
    /// `None` only while it is taking effect.
    progress: Option<Progress>,
}

impl Trip {
    pub(super) fn is_blocked(&self) -> bool {
        self.held || self.is_on_thread()
    }

    /// Whether it is asleep in the kernel, on a real thread.
    pub(super) fn is_on_thread(&self) -> bool {
        matches!(self.progress, Some(Progress::Blocked(_)))
    }

    fn is_waiting(&self) -> bool {
        matches!(self.progress, Some(Progress::Waiting(_)))
    }

    /// Whether it is over as soon as it is let finish, and waits for its thread in the one main queue.
    fn is_plain(&self) -> bool {
        self.cost.is_zero() && self.class == JobClass::Fast && !self.is_blocked()
    }

    /// Puts the call into words.
    pub(super) fn describer(&self) -> impl Fn(&Names) -> Operation + use<> {
        let (task, path) = (self.task, self.path.clone());
        move |names| names.of(task).on(path.as_deref())
    }

    fn digest(&self, now: Duration) -> u64 {
        digest((self.step, self.is_waiting(), self.is_blocked(), millis(self.latest).saturating_sub(millis(now))))
    }
}

/// A call that has not called back yet. Its trips share one allowance of lateness.
struct Call {
    trips: u32,
    latest: Duration,
    /// The file that its trips have last named.
    path: Option<Rc<Path>>,
}

#[derive(Default)]
pub(super) struct Pool {
    /// Made by the first job, which is when the size is read.
    queue: Option<PoolQueue<Trip>>,
    free_threads: Vec<usize>,
    /// Oldest first.
    pub(super) running: Vec<Trip>,
    /// The finished list, which the next poll takes whole.
    pub(super) done: Vec<(Step, Finished)>,
    /// Queued jobs that are to be held once they have a thread.
    held: BTreeSet<JobId>,
    calls: BTreeMap<TaskId, Call>,
    accesses: Accesses,
    trace: Trace,
}

impl Pool {
    fn queued(&self) -> impl Iterator<Item = &Trip> {
        self.queue.iter().flat_map(PoolQueue::iter)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.running.is_empty() && self.done.is_empty()
    }

    pub(super) fn has_no_calls(&self) -> bool {
        self.calls.is_empty()
    }

    pub(super) fn calls_under_way(&self) -> usize {
        self.calls.len()
    }

    pub(super) fn has_call(&self, task: TaskId) -> bool {
        self.calls.contains_key(&task)
    }

    /// The trips that have yet to finish.
    pub(super) fn steps_under_way(&self) -> impl Iterator<Item = Step> {
        self.running.iter().chain(self.queued()).map(|trip| trip.step)
    }

    /// The job's place among the running ones.
    pub(super) fn find(&self, job: JobId) -> Option<usize> {
        self.running.iter().position(|trip| trip.id == job)
    }

    pub(super) fn is_held(&self, job: JobId) -> bool {
        self.held.contains(&job) || self.find(job).is_some_and(|at| self.running[at].held)
    }

    /// Returns whether the job is here to be held or let go.
    pub(super) fn set_held(&mut self, job: JobId, held: bool) -> bool {
        match self.find(job) {
            Some(at) => self.running[at].held = held,
            None if !self.queued().any(|trip| trip.id == job) => return false,
            None if held => drop(self.held.insert(job)),
            None => drop(self.held.remove(&job)),
        }
        true
    }

    /// The running jobs count as a set, since any of them can be next.
    pub(super) fn digest(&self, now: Duration) -> u64 {
        let queued = self.queued().fold(0, |all, trip| digest((all, trip.step)));
        digest((self.digest_with(self.running.iter(), now), queued))
    }

    fn digest_with<'a>(&self, running: impl Iterator<Item = &'a Trip>, now: Duration) -> u64 {
        let running = running.map(|trip| trip.digest(now)).fold(0, u64::wrapping_add);
        let done = self.done.iter().fold(0, |all, (step, _)| digest((all, step)));
        digest((running, done, self.accesses.digest()))
    }

    /// `others` is a digest of all that is not the pool's.
    pub(super) fn crowd(&self, others: u64, now: Duration) -> Option<Crowd> {
        self.queued().next()?;
        let state = digest((others, self.digest_with(self.running.iter().chain(self.queued()), now)));
        Some(Crowd { state, queued: self.queued().map(|trip| trip.step).collect() })
    }
}

impl World {
    fn emit(&self, event: Event) {
        self.pool.trace.emit(|| self.clock.now(), || event);
    }

    /// When I/O that is asked for now has come at the latest.
    pub(super) fn latest_for_io(&self) -> Duration {
        self.clock.now() + self.clock.affordable(self.slack.io)
    }

    pub(super) fn submit(&mut self, job: PoolJob, trace: &Trace) {
        if self.pool.queue.is_none() {
            let threads = minode_loop::pool_size();
            (self.pool.queue, self.pool.trace) = (Some(PoolQueue::new(threads)), trace.clone());
            self.pool.free_threads = (0..threads).rev().collect();
            self.emit(Event::PoolStarted { threads });
        }
        let now = self.clock.now();
        let JobInfo { task, class, cost, .. } = job.info;
        let touch =
            if self.choices.are_counted() { Touch::new(&job.info.footprint, self.format) } else { Touch::default() };
        let latest = self.latest_for_io();
        let call = self.pool.calls.entry(task).or_insert(Call { trips: 0, latest, path: None });
        let step = Step { owner: self.lineage.of(task), number: call.trips };
        let latest = call.latest;
        call.trips += 1;
        if let Some(path) = touch.path() {
            call.path = Some(path.into());
        }
        let path = call.path.clone();
        if step.number > 0 {
            self.report(Fact::QuietTrip(Step { number: step.number - 1, ..step }));
        }
        if !cost.is_zero() {
            self.report(Fact::Loud(step));
        }
        let (id, progress) = (job.id, Some(Progress::Waiting(job)));
        let trip =
            Trip { step, task, id, class, cost, touch, path, thread: 0, held: false, due: now, latest, progress };
        let is_plain = trip.is_plain();
        self.pool.queue.as_mut().expect("made above").push(trip, class);
        self.fill_threads();
        if self.choices.is_recording() && self.pool.queued().next().is_some() {
            let running = &self.pool.running;
            running.iter().map(|trip| trip.step).chain([step]).for_each(|step| self.report(Fact::Crowded(step.owner)));
            if !is_plain || running.len() < 2 || !running.iter().all(Trip::is_plain) {
                self.report(Fact::Jammed);
            }
        }
    }

    fn fill_threads(&mut self) {
        while let Some(&thread) = self.pool.free_threads.last()
            && let Some(mut trip) = self.pool.queue.as_mut().and_then(PoolQueue::take)
        {
            self.pool.free_threads.pop();
            let now = self.clock.now();
            (trip.thread, trip.held) = (thread, self.pool.held.remove(&trip.id));
            trip.due = if trip.cost < Duration::from_millis(1) { now } else { now + trip.cost };
            let overrun = self.clock.affordable(trip.cost.saturating_mul(GENEROSITY - 1));
            trip.latest = trip.latest.max(now + self.slack.stall) + trip.cost + overrun;
            trip.progress = trip.progress.map(|progress| match progress {
                Progress::Waiting(job) if may_block(&job.info.footprint) => Progress::Blocked(Blocking::start(job)),
                other => other,
            });
            self.emit(Event::JobStarted { job: trip.id, thread });
            self.pool.running.push(trip);
            self.settle_blocked();
        }
    }

    /// Finds out which blocked jobs have got through. One that has may have freed another.
    pub(super) fn settle_blocked(&mut self) {
        let latest = self.latest_for_io();
        let mut settle = |trip: &mut Trip| {
            let Some(Progress::Blocked(blocking)) = &trip.progress else { return false };
            let Some(finished) = blocking.settle() else { return false };
            (trip.progress, trip.latest) = (Some(Progress::Effected(finished)), latest);
            self.choices.record(|| Record::Fact(Fact::Loud(trip.step)));
            true
        };
        while self.pool.running.iter_mut().any(&mut settle) {}
    }

    pub(super) fn end_call(&mut self, task: TaskId) {
        if let Some(call) = self.pool.calls.remove(&task) {
            self.report(Fact::Loud(Step { owner: self.lineage.of(task), number: call.trips - 1 }));
            if self.pool.calls.is_empty() {
                self.pool.accesses.clear();
            }
        }
    }

    /// A synchronous call is about to touch `footprint`.
    pub(super) fn access(&mut self, footprint: &Footprint) {
        self.clock.spend(CALL_COST);
        let is_shared = (self.link.is_some() || !self.threads.is_empty()) && !footprint.is_empty();
        if self.pool.calls.is_empty() && !is_shared {
            return;
        }
        let now = self.clock.now();
        while let Some(overdue) = self.pool.running.iter().position(|trip| trip.latest < now && !trip.is_blocked()) {
            self.finish(overdue);
        }
        if self.choices.are_counted() {
            let touch = Touch::new(footprint, self.format);
            if is_shared && self.link.is_none() {
                self.let_workers_go_first(&touch);
            }
            self.touch(&touch, &|names| names.running_code().on(touch.path()));
        }
    }

    /// Something that is not one of this pool's jobs touches files now.
    pub(super) fn touch(&mut self, touch: &Touch, toucher: &dyn Fn(&Names) -> Operation) {
        if !self.pool.calls.is_empty() {
            self.remember("access");
            self.let_rivals_go_first(None, touch, toucher);
            self.overtake_at_file(touch, toucher);
            self.record_access(Step { owner: self.history, number: SYNCHRONOUS }, touch);
        }
        self.link.iter().for_each(|link| link.announce(touch));
    }

    /// Offers each job that conflicts with `touch` the chance to take effect before it. One that is still queued gets
    /// its chance through a running job that finishes and frees a thread.
    ///
    /// `toucher` is the place of a running trip, or `None` for a synchronous call, and `late` puts it into words.
    fn let_rivals_go_first(&mut self, toucher: Option<usize>, touch: &Touch, late: &dyn Fn(&Names) -> Operation) {
        loop {
            let needs_thread = toucher.is_none() && self.pool.queued().any(|trip| trip.touch.conflicts_with(touch));
            let is_rival = |trip: &Trip| trip.is_waiting() && trip.touch.conflicts_with(touch);
            let running = &self.pool.running;
            let movers =
                (0..running.len()).filter(|&at| is_rival(&running[at]) || (needs_thread && !running[at].is_blocked()));
            let movers: Vec<_> = movers.collect();
            let own = toucher.map_or(Step::NONE, |at| running[at].step);
            let subject = if toucher.is_some() { own.owner } else { self.lineage.new_name() };
            let options = [own].into_iter().chain(movers.iter().map(|&at| running[at].step)).collect();
            let Some(chosen) = self.choose(&Choice::about(Kind::Effect, subject, options), own).checked_sub(1) else {
                return;
            };

            let mover = &self.pool.running[movers[chosen]];
            self.report_overtaking(subject, late, mover.describer());
            if is_rival(mover) { self.take_effect(movers[chosen]) } else { self.finish(movers[chosen]) }
        }
    }

    /// `first` is about to touch a file that late trips have yet to.
    fn overtake_at_file(&mut self, touch: &Touch, first: impl Fn(&Names) -> Operation) {
        for at in 0..self.pool.running.len() {
            let trip = &self.pool.running[at];
            if self.is_late(trip.step.owner) && trip.is_waiting() && trip.touch.conflicts_with(touch) {
                self.report_overtaking(trip.step.owner, trip.describer(), &first);
                self.lose_file(trip.step.owner);
            }
        }
    }

    fn record_access(&mut self, step: Step, touch: &Touch) {
        // A synchronous call cannot move, so it matters only to calls that were under way before it.
        let is_trip = |step: &Step| step.number != SYNCHRONOUS;
        let is_rival = |other: Step| other.owner != step.owner && (is_trip(&other) || is_trip(&step));
        let rivals = self.pool.accesses.add(step, touch, is_rival);
        for rival in rivals.iter().copied().chain(rivals.first().map(|_| step)).filter(is_trip) {
            self.report(Fact::Contended(rival));
        }
    }

    fn take_effect(&mut self, at: usize) {
        let trip = &mut self.pool.running[at];
        let Some(Progress::Waiting(job)) = trip.progress.take_if(|progress| matches!(progress, Progress::Waiting(_)))
        else {
            return;
        };
        if self.choices.are_counted() {
            let (step, task, touch, describer) = (trip.step, trip.task, trip.touch.clone(), trip.describer());
            self.let_rivals_go_first(Some(at), &touch, &describer);
            self.link.iter().for_each(|link| link.announce(&touch));
            self.overtake_at_file(&touch, |names| names.of(task).on(touch.path()));
            self.record_access(step, &touch);
            if touch.closes() {
                self.pool.accesses.forget_descriptors(&touch);
            }
        }
        self.pool.running[at].progress = Some(Progress::Effected(job.run()));
    }

    /// Moves a running job that is not blocked to the finished list, and gives its thread the next job.
    pub(super) fn finish(&mut self, at: usize) {
        self.take_effect(at);
        let trip = self.pool.running.remove(at);
        if let Some(Progress::Effected(finished)) = trip.progress {
            self.pool.done.push((trip.step, finished));
        }
        self.see_trip_end(trip.step.owner);
        self.emit(Event::JobFinished { job: trip.id });
        self.clock.allow_until(trip.latest);
        self.pool.free_threads.push(trip.thread);
        self.pool.queue.iter_mut().for_each(|queue| queue.release(trip.class));
        self.fill_threads();
    }

    pub(super) fn join_pool(&mut self) {
        while !self.pool.running.is_empty() {
            self.pool.running.iter_mut().for_each(|trip| trip.held = false);
            self.settle_blocked();
            match self.pool.running.iter().position(|trip| !trip.is_blocked()) {
                Some(at) => self.finish(at),
                None if self.choices.is_exploring() && !self.outside => self.give_up(Record::Stuck),
                None => std::thread::sleep(super::poll::BLOCKED_CHECK),
            }
        }
    }
}
