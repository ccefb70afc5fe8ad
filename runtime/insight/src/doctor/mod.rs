//! Why a script is slow, or stuck.
//!
//! A [`Doctor`] is fed the trace, samples of the stack, and a census of what is waiting. It keeps only what is in flight
//! and the worst case on each line, so it can follow a server for as long as that runs.

mod block;
mod cost;
mod crash;
mod deadlock;
mod exit;
mod finding;
mod handover;
mod hogs;
mod holdups;
mod late;
mod leaks;
mod pool;
mod site;
mod streams;
mod waits;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use minode_loop::examination::{Frame, Observation, Tick, Wait};
use minode_loop::trace::Event;

use self::crash::CrashWatch;
use self::exit::ExitWatch;
pub use self::finding::{Diagnosis, Finding, Kind};
use self::hogs::LoopWatch;
use self::late::LateWatch;
use self::leaks::LeakWatch;
use self::pool::PoolWatch;
pub use self::site::Spot;
use self::streams::StreamWatch;
use crate::profile::Profiles;
use crate::tracker;
use crate::watch::{Ending, MAIN_THREAD, Reader, Wants};

/// How long an exit may wait for the pool before the script is stopped and the report is given.
const STUCK_EXIT: Duration = Duration::from_secs(2);
/// What could still go on counts as stuck once it has stood still for a quarter of the run, within these bounds.
const PATIENCE_AT_LEAST: Duration = Duration::from_millis(500);
const PATIENCE_AT_MOST: Duration = Duration::from_secs(2);

#[derive(Default)]
struct Notes {
    /// How many ticks and microtasks in a row led to this one.
    links: u32,
}

type Tracker = tracker::Tracker<Notes>;

/// How a thread's run has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Finale {
    /// Its loop ran dry, so nothing that waits will ever go on.
    Dry,
    /// It was ended before that, and what has stood still for this long counts as stuck.
    Cut { patience: Duration },
}

/// What is known of one thread.
struct Thread {
    id: u32,
    /// That of a worker.
    name: Option<String>,
    tracker: Tracker,
    hogs: LoopWatch,
    exit: ExitWatch,
    late: LateWatch,
    leaks: LeakWatch,
    streams: StreamWatch,
    crash: CrashWatch,
    /// Those of the latest census.
    waits: Vec<Wait>,
}

impl Thread {
    fn new(id: u32, name: Option<String>, script: &Path) -> Self {
        let (exit, late, leaks, streams, crash, waits) = Default::default();
        let (tracker, hogs) = (Tracker::new(script), LoopWatch::new(name.is_some()));
        Self { id, name, tracker, hogs, exit, late, leaks, streams, crash, waits }
    }

    fn event(&mut self, time: Duration, event: &Event) {
        self.tracker.apply(time, event);
        self.hogs.event(&mut self.tracker, event);
        self.exit.event(&self.tracker, event);
        self.late.event(&self.tracker, event);
        self.leaks.event(&self.tracker, event);
        self.crash.event(&self.tracker, event);
    }

    /// `ending` is that of the process, unless the thread has ended before it.
    fn findings(mut self, ending: Option<Ending>, pool: &PoolWatch) -> Vec<Finding> {
        let tracker = &self.tracker;
        let is_stopped = !matches!(ending, None | Some(Ending::Exited(_)));
        let sleeper = self.hogs.sleeper(tracker);
        let loop_is_held = is_stopped && self.hogs.stop(tracker);
        let finale = match self.exit.has_run_dry() {
            true => Finale::Dry,
            false => Finale::Cut { patience: (tracker.now / 4).clamp(PATIENCE_AT_LEAST, PATIENCE_AT_MOST) },
        };
        let late = self.late.finding(tracker).filter(|_| finale == Finale::Dry);
        let inferred =
            if finale == Finale::Dry { handover::link(&mut self.waits, &tracker.places) } else { Vec::new() };
        let chains = waits::Chains::new(&self.waits, &inferred, &tracker.places);
        let mut stuck = self.streams.findings(tracker, finale, late.is_some(), chains.may_wait_for_stream());
        stuck.extend(chains.findings(finale, &stuck, &self.streams.closed_readers(tracker, finale)));
        let leaks = self.leaks.findings(tracker);

        // What is held up, or never gets to its clean-up, keeps everything else open too. None of that is to blame.
        let mut holders = match ending {
            Some(Ending::Stopped(stop)) if !loop_is_held => {
                let holdups = self.streams.holdups(tracker, finale);
                let holders = self.exit.findings(tracker, stop, &holdups, |task| pool.is_working_for((self.id, task)));
                sleeper.filter(|_| !holders.is_empty()).map_or(holders, |sleeper| vec![sleeper])
            }
            _ => Vec::from_iter(late),
        };
        holders.retain(|holder| stuck.is_empty() && leaks.iter().all(|leak| leak.at != holder.at));
        if let Some(holder) = holders.first_mut().filter(|_| finale != Finale::Dry) {
            let parked = chains.long_parked(finale);
            // A worker may be meant to wait for good, so for one this is only a lead.
            if self.id == MAIN_THREAD {
                stuck.extend(parked);
            } else {
                holder.details.extend(parked.iter().map(|parked| format!("In this worker, {}.", parked.headline)));
            }
        }

        let crash = self.crash.finding(tracker, ending.filter(|_| self.id == MAIN_THREAD));
        let findings = self.hogs.findings(tracker).into_iter().chain(stuck).chain(leaks).chain(holders).chain(crash);
        findings.map(|finding| Finding { worker: self.name.clone(), ..finding }).collect()
    }
}

/// Builds a [`Diagnosis`] from a trace.
pub struct Doctor {
    script: PathBuf,
    /// Those that have not ended.
    threads: BTreeMap<u32, Thread>,
    /// The one that is being heard.
    speaker: u32,
    pool: PoolWatch,
    /// Those of the workers that have ended.
    findings: Vec<Finding>,
    /// The latest worker to die of an error, and where that was thrown. Its parent dies of it too, unless it listens.
    failed_worker: Option<(String, Spot)>,
    callbacks: u64,
    /// The time of the latest event.
    now: Duration,
    /// If this is set, every sample is kept in it.
    pub profiles: Option<Profiles>,
}

impl Reader for Doctor {
    fn wants(&self) -> Wants {
        let usual = Wants { samples: Some(Wants::USUAL_INTERVAL), observations: true, workers: true, ..Wants::TRACE };
        Wants { samples: self.profiles.as_ref().map_or(usual.samples, |profiles| profiles.wants().samples), ..usual }
    }

    fn thread(&mut self, id: u32, new_name: Option<&str>) {
        self.speaker = id;
        if let Some(name) = new_name {
            self.threads.insert(id, Thread::new(id, Some(name.to_owned()), &self.script));
        }
        self.profiles.iter_mut().for_each(|profiles| profiles.thread(id, new_name));
    }

    fn event(&mut self, time: Duration, event: &Event) {
        self.now = self.now.max(time);
        self.callbacks += u64::from(matches!(event, Event::Started { .. }));
        self.pool.progress(self.speaker, self.now, event);
        let Some(thread) = self.threads.get_mut(&self.speaker) else { return };
        thread.event(time, event);
        self.pool.event(thread, self.now, event);
        if matches!(event, Event::Exiting { .. }) && self.speaker != MAIN_THREAD {
            self.end_thread(self.speaker, None);
            self.pool.end_thread(self.speaker);
        }
    }

    fn sample(&mut self, tick: Tick, stack: Vec<Frame>) {
        self.profiles.iter_mut().for_each(|profiles| profiles.sample(tick, stack.clone()));
        if let Some(thread) = self.threads.get_mut(&self.speaker) {
            thread.crash.sample(&stack);
            thread.late.sample(&thread.tracker, tick, &stack);
            thread.hogs.sample(&thread.tracker, tick, stack);
        }
    }

    fn observation(&mut self, observation: Observation) {
        let Some(thread) = self.threads.get_mut(&self.speaker) else { return };
        thread.leaks.observation(&thread.tracker, &observation);
        thread.streams.observation(&thread.tracker, &observation);
        match observation {
            Observation::Census { waits, .. } => thread.waits = waits,
            Observation::Adopted { task, at } => {
                let lines = thread.tracker.lines_for(at);
                let task = thread.tracker.task_mut(task);
                (task.at, task.own) = (lines.at.or(task.at), lines.own.or(task.own));
            }
            _ => {}
        }
    }

    fn has_seen_enough(&self, silence: Duration) -> bool {
        self.threads[&MAIN_THREAD].exit.is_exiting() && silence > STUCK_EXIT && self.pool.is_blocked_on_io()
    }
}

impl Doctor {
    /// A doctor for a run of `script`.
    pub fn new(script: &Path) -> Self {
        let threads = BTreeMap::from([(MAIN_THREAD, Thread::new(MAIN_THREAD, None, script))]);
        let (pool, findings, failed_worker, callbacks, now, profiles) = Default::default();
        let (script, speaker) = (script.to_owned(), MAIN_THREAD);
        Self { script, threads, speaker, pool, findings, failed_worker, callbacks, now, profiles }
    }

    /// Workers of one name run the same code, so a finding of one stands for the others' too.
    fn end_thread(&mut self, id: u32, ending: Option<Ending>) {
        let Some(thread) = self.threads.remove(&id) else { return };
        let known = self.findings.len();
        if let Some(failure) = thread.name.clone().zip(thread.crash.thrown_at(&thread.tracker)) {
            self.failed_worker = Some(failure);
        }
        for mut finding in thread.findings(ending, &self.pool) {
            let origin =
                self.failed_worker.as_ref().filter(|(_, at)| finding.kind == Kind::Crashed && *at == finding.at);
            if let Some((name, _)) = origin {
                finding.worker = Some(name.clone());
                finding.details.push("Nothing listens for the worker's 'error', so its parent died of it too.".into());
            }
            let is_same =
                |old: &&mut Finding| (old.kind, &old.at, &old.worker) == (finding.kind, &finding.at, &finding.worker);
            match self.findings[..known].iter_mut().find(is_same) {
                Some(same) => same.count += finding.count,
                None => self.findings.push(finding),
            }
        }
    }

    /// Ends the examination. `silence` is how long the script lived after its last event.
    pub fn finish(mut self, ending: Ending, silence: Duration) -> Diagnosis {
        let now = self.now + silence;
        self.threads.values_mut().for_each(|thread| thread.tracker.now = thread.tracker.since_start(now));
        let main = &self.threads[&MAIN_THREAD];
        let (elapsed, exiting) = (main.tracker.now, main.exit.is_exiting());
        // The workers of a server that is in service are meant to keep running too.
        let is_in_service = matches!(ending, Ending::Stopped(stop) if main.exit.is_in_service(&main.tracker, stop));
        for id in Vec::from_iter(self.threads.keys().rev().copied()) {
            self.end_thread(id, Some(ending));
        }
        let Self { mut findings, pool, callbacks, .. } = self;
        let is_cause =
            |finding: &Finding| finding.worker.is_some() && !matches!(finding.kind, Kind::Leak | Kind::WillNotExit);
        let (has_cause, is_stopped) = (findings.iter().any(is_cause), !matches!(ending, Ending::Exited(_)));
        let is_excused = |finding: &Finding| is_in_service || exiting || (has_cause && finding.worker.is_none());
        findings.retain(|finding| finding.kind != Kind::WillNotExit || !is_excused(finding));
        findings.extend(pool.findings(now, elapsed, is_stopped, exiting));
        findings.sort_by_key(|finding| finding.kind);
        Diagnosis { findings, ending, callbacks, elapsed }
    }
}
