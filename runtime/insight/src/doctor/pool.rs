//! Trouble on the pool: calls that wait behind slow work, jobs that never end, and more threads than can run.
//!
//! Workers share the one pool, so this watch alone follows every thread.

use std::cmp::Reverse;
use std::num::NonZero;
use std::thread;
use std::time::Duration;

use minode_loop::trace::{Event, TaskId};
use minode_loop::{JobClass, JobId};
use rustc_hash::FxHashMap;

use super::Thread;
use super::finding::{Finding, Kind, Worst, WorstBy, worst_of};
use super::site::{self, NamedSite, Spot};
use crate::text::{counted, grouped, milliseconds};

/// A wait for a thread counts from this length.
const LONG_WAIT: Duration = Duration::from_millis(20);
/// A job is slow work from this length if it computes, and from the next if it does not. A busy machine can hold up
/// any quick job for a few time slices.
const SLOW_COMPUTING: Duration = Duration::from_millis(2);
const SLOW_IO: Duration = Duration::from_millis(100);
/// An unfinished job is stuck once it has run for half of the run, within these bounds.
const STUCK_AT_LEAST: Duration = Duration::from_millis(200);
const STUCK_AT_MOST: Duration = Duration::from_secs(2);
/// A computing job is stuck only once it has taken this many times its estimate.
const STUCK_COST_FACTOR: u32 = 20;
/// The pool is oversized with this many computing threads for each core, and never with fewer than the next.
const THREADS_PER_CORE: usize = 4;
const FEWEST_OVERSIZED: usize = 8;
/// How many of the sites ahead of a job are remembered.
const SITES_AHEAD: usize = 8;

/// A place in [`PoolWatch::sites`].
type Site = usize;
/// Something that is numbered within a thread, after that thread's number.
type OfThread<T> = (u32, T);

struct Job {
    task: OfThread<TaskId>,
    site: Site,
    label: &'static str,
    class: JobClass,
    cost: Duration,
    queued: Duration,
    started: Option<Duration>,
    /// What was in the pool when it joined, if that could make it wait.
    ahead: Vec<(Site, Load)>,
}

impl Job {
    fn computes(&self) -> bool {
        !self.cost.is_zero()
    }

    /// How long it has held its thread, if that is long enough to make it slow work.
    fn slow_time(&self, now: Duration) -> Duration {
        let held = self.started.map_or(Duration::ZERO, |started| now - started);
        if held >= if self.computes() { SLOW_COMPUTING } else { SLOW_IO } { held } else { Duration::ZERO }
    }
}

/// One site's use of the pool.
#[derive(Clone, Copy, Default)]
struct Load {
    /// Its jobs that are queued or running.
    jobs: u64,
    /// The time that its finished slow jobs held threads for.
    slow_time: Duration,
    computes: bool,
}

/// One asynchronous call, over all of its trips.
#[derive(Default)]
struct Call {
    waited: Duration,
    worked: Duration,
    looks_up: bool,
    unfinished: bool,
    /// The slow work that it waited behind.
    culprits: Vec<(Site, Load)>,
}

#[derive(Default)]
pub(super) struct PoolWatch {
    threads: usize,
    /// Each with the name of its worker.
    sites: Vec<(NamedSite, Option<String>)>,
    by_name: FxHashMap<(Spot, &'static str, Option<String>), Site>,
    by_trace: FxHashMap<OfThread<site::Site>, Site>,
    /// The jobs that are queued or running.
    jobs: FxHashMap<OfThread<JobId>, Job>,
    running: Vec<OfThread<JobId>>,
    loads: FxHashMap<Site, Load>,
    calls: FxHashMap<OfThread<TaskId>, (Site, Call)>,
    starved: WorstBy<Site, Call>,
    computing: usize,
    /// The most jobs that computed at once, and the site of the last of them.
    most_computing: Option<(usize, Site)>,
}

impl PoolWatch {
    pub(super) fn event(&mut self, thread: &mut Thread, now: Duration, event: &Event) {
        let id = thread.id;
        match *event {
            Event::PoolStarted { threads } => self.threads = threads,
            Event::JobQueued { job, task, label, class, cost } => {
                let (site, ahead) = (self.site_of(thread, task), self.ahead_of(class));
                let task = (id, task);
                self.queue((id, job), Job { task, site, label, class, cost, queued: now, started: None, ahead });
            }
            Event::Started { task } if !self.calls.is_empty() => self.end_call((id, task)),
            _ => {}
        }
    }

    /// Takes what the pool's own threads report, which may outlast the worker whose job it is.
    pub(super) fn progress(&mut self, thread: u32, now: Duration, event: &Event) {
        match *event {
            Event::JobStarted { job, .. } => self.start((thread, job), now),
            Event::JobFinished { job } => self.finish((thread, job), now),
            _ => {}
        }
    }

    /// Forgets a worker that has ended.
    pub(super) fn end_thread(&mut self, thread: u32) {
        self.by_trace.retain(|(id, _), _| *id != thread);
        self.calls.retain(|(id, _), _| *id != thread);
    }

    fn site_of(&mut self, thread: &mut Thread, task: TaskId) -> Site {
        let traced = site::Site::of(thread.tracker.task_mut(task));
        *self.by_trace.entry((thread.id, traced)).or_insert_with(|| {
            let named = traced.named(&thread.tracker.places);
            *self.by_name.entry((named.at.clone(), named.label, thread.name.clone())).or_insert_with(|| {
                self.sites.push((named, thread.name.clone()));
                self.sites.len() - 1
            })
        })
    }

    fn name(&self, site: Site) -> &NamedSite {
        &self.sites[site].0
    }

    fn finding(&self, kind: Kind, site: Site, count: u64, headline: String, fix: impl Into<String>) -> Finding {
        let (named, worker) = &self.sites[site];
        Finding { worker: worker.clone(), ..Finding::about(kind, named, count, headline, fix) }
    }

    /// Whether the task is a call that the pool has not finished with.
    pub(super) fn is_working_for(&self, task: OfThread<TaskId>) -> bool {
        self.calls.contains_key(&task)
    }

    /// Whether a thread is held by a job that is not computing.
    pub(super) fn is_blocked_on_io(&self) -> bool {
        self.running_jobs().any(|job| !job.computes())
    }

    fn running_jobs(&self) -> impl Iterator<Item = &Job> {
        self.running.iter().filter_map(|id| self.jobs.get(id))
    }

    /// How many threads a job of this class can be kept from.
    fn capacity(&self, class: JobClass) -> usize {
        if class == JobClass::Slow { self.threads.div_ceil(2) } else { self.threads }
    }

    fn ahead_of(&self, class: JobClass) -> Vec<(Site, Load)> {
        if self.jobs.len() < self.capacity(class) {
            return Vec::new();
        }
        let mut ahead: Vec<_> =
            self.loads.iter().filter(|(_, load)| load.jobs > 0).map(|(site, load)| (*site, *load)).collect();
        ahead.sort_by_key(|(site, load)| (Reverse(load.jobs), *site));
        ahead.truncate(SITES_AHEAD);
        ahead
    }

    fn queue(&mut self, id: OfThread<JobId>, job: Job) {
        let load = self.loads.entry(job.site).or_default();
        load.jobs += 1;
        load.computes |= job.computes();
        let (_, call) = self.calls.entry(job.task).or_insert_with(|| (job.site, Call::default()));
        call.looks_up |= job.class == JobClass::Slow;
        self.jobs.insert(id, job);
    }

    fn start(&mut self, id: OfThread<JobId>, now: Duration) {
        self.end_wait(id, now);
        let Some(job) = self.jobs.get_mut(&id) else { return };
        job.started = Some(now);
        self.running.push(id);
        self.computing += usize::from(job.computes());
        if self.computing > self.most_computing.map_or(0, |(most, _)| most) {
            self.most_computing = Some((self.computing, job.site));
        }
    }

    fn end_wait(&mut self, id: OfThread<JobId>, now: Duration) {
        let Some(job) = self.jobs.get(&id) else { return };
        let culprits = self.culprits(job, now);
        let Some((_, call)) = self.calls.get_mut(&job.task) else { return };
        call.waited += now - job.queued;
        if call.culprits.is_empty() {
            call.culprits = culprits;
        }
    }

    /// The sites that the job waited behind, if slow work of theirs filled at least half of the pool meanwhile.
    /// A long queue of quick jobs is only the pool at work.
    fn culprits(&self, job: &Job, now: Duration) -> Vec<(Site, Load)> {
        let wait = now - job.queued;
        if wait < LONG_WAIT {
            return Vec::new();
        }
        let slow_time_of = |(site, before): &(Site, Load)| {
            let running = self.running_jobs().filter(|other| other.site == *site);
            self.loads[site].slow_time - before.slow_time + running.map(|other| other.slow_time(now).min(wait)).sum()
        };
        let total: Duration = job.ahead.iter().map(slow_time_of).sum();
        if total * 2 < wait * self.capacity(job.class) as u32 {
            return Vec::new();
        }
        job.ahead.iter().filter(|ahead| slow_time_of(ahead) * 10 >= total).copied().collect()
    }

    fn finish(&mut self, id: OfThread<JobId>, now: Duration) {
        let Some(job) = self.jobs.remove(&id) else { return };
        self.running.retain(|other| *other != id);
        self.computing = self.computing.saturating_sub(usize::from(job.computes()));
        let load = self.loads.entry(job.site).or_default();
        load.jobs -= 1;
        load.slow_time += job.slow_time(now);
        if let (Some((_, call)), Some(started)) = (self.calls.get_mut(&job.task), job.started) {
            call.worked += now - started;
        }
    }

    fn end_call(&mut self, task: OfThread<TaskId>) {
        if let Some((site, call)) = self.calls.remove(&task).filter(|(_, call)| !call.culprits.is_empty()) {
            self.starved.add(site, call.waited, call);
        }
    }

    /// `length` is that of the run. `stopped` says that the process did not end by itself, and `exiting` that it was trying to.
    pub(super) fn findings(mut self, now: Duration, length: Duration, stopped: bool, exiting: bool) -> Vec<Finding> {
        let queued = self.jobs.iter().filter(|(_, job)| job.started.is_none());
        for (id, task) in queued.map(|(id, job)| (*id, job.task)).collect::<Vec<_>>() {
            self.end_wait(id, now);
            self.calls.entry(task).and_modify(|(_, call)| call.unfinished = true);
        }
        for task in self.calls.keys().copied().collect::<Vec<_>>() {
            self.end_call(task);
        }

        let mut findings = if stopped { self.stuck_jobs(now, length, exiting) } else { Vec::new() };
        let starved = self.starved.sorted();
        // A burst that delays another call delays its own later calls too, and one finding says both.
        let blamed_by_others = |site: Site| {
            starved
                .iter()
                .any(|(other, worst)| *other != site && worst.case.culprits.iter().any(|(each, _)| *each == site))
        };
        for (site, worst) in &starved {
            if !(worst.case.culprits.iter().all(|(each, _)| each == site) && blamed_by_others(*site)) {
                findings.push(self.starved_call(*site, &worst.case, worst.count));
            }
        }
        findings.extend(self.oversized());
        findings
    }

    fn starved_call(&self, site: Site, call: &Call, count: u64) -> Finding {
        let name = self.name(site);
        let headline = match call.unfinished {
            true => format!("{name} was still waiting for a thread after {}", milliseconds(call.waited)),
            false => format!("{name} took {}", milliseconds(call.waited + call.worked)),
        };
        let (chief, load) = call.culprits[0];
        let limit = counted((self.threads as u64 / 2).max(1), &format!("{} call", self.name(chief).label)).to_string();
        let fix = match load.computes {
            true => format!("keep at most {limit} in flight, and let the rest wait in a queue of your own."),
            false => format!("find out why {} blocks, and keep at most {limit} in flight.", self.name(chief).label),
        };
        let mut finding = self.finding(Kind::PoolStarved, site, count, headline, fix);
        for (culprit, load) in &call.culprits {
            let (jobs, threads) = (grouped(load.jobs), counted(self.threads as u64, "thread"));
            let (culprit, worker) = &self.sites[*culprit];
            let worker = worker.as_ref().map(|name| format!(", in worker {name}")).unwrap_or_default();
            finding.details.push(format!("Ahead of it, for {threads}: {jobs} × {culprit}{worker}."));
            finding.causes.push(culprit.at.clone());
        }
        if call.looks_up {
            finding.details.push("Each new connection to a host name starts with such a lookup, on the pool.".into());
            finding.fix += " An IP address, an open keep-alive connection and dns.resolve4 need no thread.";
        }
        finding.details.extend(worst_of(count, "call"));
        finding.times = vec![("waiting", call.waited), ("working", call.worked)];
        finding
    }

    fn stuck_jobs(&self, now: Duration, length: Duration, exiting: bool) -> Vec<Finding> {
        let patience = (length / 2).clamp(STUCK_AT_LEAST, STUCK_AT_MOST);
        let mut stuck = WorstBy::default();
        for job in self.running_jobs() {
            let held = job.slow_time(now);
            if held >= patience.max(job.cost.saturating_mul(STUCK_COST_FACTOR)) {
                stuck.add(job.site, held, (job.label, held));
            }
        }
        let describe = |(site, worst): (Site, &Worst<(&str, Duration)>)| {
            let (step, held) = worst.case;
            let headline = format!("{} has been in its {step} for {}", self.name(site), milliseconds(held));
            let fix = "a pool job cannot be cancelled or timed out. Open a pipe or a device with O_NONBLOCK and read it \
                       through net.Socket; keep calls on a mount that can hang behind a limiter.";
            let mut finding = self.finding(Kind::StuckJob, site, worst.count, headline, fix);
            finding.details.push(format!(
                "That line holds {} of the pool's {}.",
                worst.count,
                counted(self.threads as u64, "thread")
            ));
            if exiting {
                finding.details.push("The process is trying to exit, and waits for the job to end.".into());
            }
            finding
        };
        stuck.sorted().into_iter().map(describe).collect()
    }

    fn oversized(&self) -> Option<Finding> {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let (most, site) =
            self.most_computing.filter(|(most, _)| *most >= FEWEST_OVERSIZED.max(THREADS_PER_CORE * cores))?;
        let on = counted(cores as u64, "core");
        let headline = format!("{} had {most} threads computing at once on {on}", self.name(site));
        let fix = format!(
            "lower UV_THREADPOOL_SIZE, and keep at most {} in flight.",
            counted(cores as u64, "computing call")
        );
        let mut finding = self.finding(Kind::PoolOversized, site, 1, headline, fix);
        finding
            .details
            .push(format!("The work ends no sooner, and each call takes about {} times as long.", most / cores));
        Some(finding)
    }
}
