//! What keeps the loop from turning: one long callback, or a drain that does not end.
//!
//! Both are judged by processor time where that is possible, so that a busy machine is not blamed on the script.

use std::time::Duration;

use minode_loop::trace::{Event, Phase, TaskId, TaskKind};
use rustc_hash::FxHashMap;

use super::finding::{Finding, Kind, Worst, WorstBy, worst_of};
use super::{Site, Tracker};
use crate::Line;
use crate::text::{grouped, milliseconds};

/// The loop is held once a callback or a drain has computed for this long,
const LONG_COMPUTATION: Duration = Duration::from_millis(100);
/// or a callback has spent this long in the `Sync` calls of one line,
const LONG_SYNC: Duration = Duration::from_millis(50);
/// or it has taken this long for whatever reason.
const LONG_ANYWAY: Duration = Duration::from_secs(1);
/// A drain is a chain once this many of its callbacks have each queued the next.
const FEWEST_LINKS: u32 = 16;

/// A point in the run, on the clock and in processor time.
#[derive(Clone, Copy)]
struct Point {
    time: Duration,
    processor_time: Duration,
}

struct Callback {
    task: TaskId,
    start: Point,
    /// The time spent in `Sync` calls, by site.
    sync_times: Vec<(Site, Duration)>,
    /// The `Sync` calls in progress, outermost first.
    in_sync: Vec<(Site, Duration)>,
}

struct Drain {
    start: Point,
    /// When its last callback so far ended.
    end: Point,
    callbacks: u64,
    longest_callback: Duration,
    /// How often each site has continued a chain.
    links: FxHashMap<Site, u64>,
}

struct Block {
    callback: Site,
    held: Duration,
    sync: Option<(Site, Duration)>,
    unfinished: bool,
}

struct Chain {
    callbacks: u64,
    held: Duration,
    unfinished: bool,
}

#[derive(Default)]
pub(super) struct LoopWatch {
    pub processor_time: Duration,
    /// When something first waited for the loop. Start-up work before that delays nothing.
    awaited_since: Option<Duration>,
    callback: Option<Callback>,
    drain: Option<Drain>,
    blocks: WorstBy<Line, Block>,
    chains: WorstBy<Site, Chain>,
}

impl LoopWatch {
    pub(super) fn event(&mut self, tracker: &mut Tracker, event: &Event) {
        match *event {
            Event::Holding { task, holds: true } if self.awaited_since.is_none() => {
                // An immediate has no deadline and nobody waiting at its other end.
                self.awaited_since = (tracker.task_mut(task).kind != TaskKind::Immediate).then_some(tracker.now);
            }
            Event::Queued { task, .. } => {
                let links =
                    tracker.running().filter(|task| task.is_drained()).map(|task| task.notes.links.saturating_add(1));
                tracker.task_mut(task).notes.links = links.unwrap_or(0);
            }
            Event::Started { task } if tracker.depth() == 1 => self.start_callback(tracker, task),
            Event::Finished { .. } if tracker.depth() == 0 => drop(self.end_callback(tracker, false)),
            Event::SyncStarted { label, at } => self.start_sync(tracker, label, at.map(Line::from)),
            Event::SyncFinished => self.end_sync(tracker.now),
            Event::Phase { phase, .. } if phase != Phase::Main => {
                self.end_drain(false);
                self.awaited_since.get_or_insert(tracker.now);
            }
            Event::Exiting { .. } => {
                self.end_callback(tracker, false);
                self.end_drain(false);
            }
            _ => {}
        }
    }

    /// Judges what was in progress when the script was stopped. Returns whether it was holding the loop.
    pub(super) fn stop(&mut self, tracker: &Tracker, silence: Duration) -> bool {
        if self.callback.is_some() {
            self.processor_time += silence;
        }
        // Between two callbacks of one drain there is no silence to speak of.
        let draining = self.callback.is_some() || silence < LONG_COMPUTATION;
        while self.callback.as_ref().is_some_and(|callback| !callback.in_sync.is_empty()) {
            self.end_sync(tracker.now);
        }
        self.end_callback(tracker, true) | (self.end_drain(draining) && draining)
    }

    fn now(&self, tracker: &Tracker) -> Point {
        Point { time: tracker.now, processor_time: self.processor_time }
    }

    fn start_callback(&mut self, tracker: &mut Tracker, task: TaskId) {
        let start = self.now(tracker);
        if tracker.task_mut(task).is_drained() {
            let fresh = || Drain {
                start,
                end: start,
                callbacks: 0,
                longest_callback: Duration::ZERO,
                links: FxHashMap::default(),
            };
            self.drain.get_or_insert_with(fresh).callbacks += 1;
        } else {
            self.end_drain(false);
        }
        self.callback = Some(Callback { task, start, sync_times: Vec::new(), in_sync: Vec::new() });
    }

    fn start_sync(&mut self, tracker: &Tracker, label: &'static str, at: Option<Line>) {
        let at = at.or_else(|| tracker.running()?.at).unwrap_or(Line::SCRIPT);
        if let Some(callback) = &mut self.callback {
            callback.in_sync.push((Site { at, label }, tracker.now));
        }
    }

    fn end_sync(&mut self, now: Duration) {
        let Some(callback) = &mut self.callback else { return };
        let Some((site, since)) = callback.in_sync.pop().filter(|_| callback.in_sync.is_empty()) else { return };
        match callback.sync_times.iter_mut().find(|(known, _)| *known == site) {
            Some((_, total)) => *total += now - since,
            None => callback.sync_times.push((site, now - since)),
        }
    }

    /// How long something has kept others waiting, and how much of that it computed.
    fn held(&self, start: Point, end: Point, unfinished: bool) -> (Duration, Duration) {
        let since = match self.awaited_since {
            _ if unfinished => start.time,
            Some(awaited) => awaited.max(start.time),
            None => end.time,
        };
        let held = end.time.saturating_sub(since);
        (held, end.processor_time.saturating_sub(start.processor_time).min(held))
    }

    fn end_callback(&mut self, tracker: &Tracker, unfinished: bool) -> bool {
        let Some(callback) = self.callback.take() else { return false };
        let Some(task) = tracker.task(callback.task) else { return false };
        let end = self.now(tracker);
        if let Some(drain) = &mut self.drain {
            drain.end = end;
            drain.longest_callback = drain.longest_callback.max(tracker.now - callback.start.time);
            if task.notes.links >= FEWEST_LINKS {
                *drain.links.entry(Site::of(task)).or_default() += 1;
            }
        }
        // Once the loop has run dry, nothing waits for it any more.
        if tracker.phase == Phase::Exit && !unfinished {
            return false;
        }

        let (held, computed) = self.held(callback.start, end, unfinished);
        let longest_sync = callback.sync_times.into_iter().max_by_key(|(_, time)| *time);
        let sync = longest_sync.map(|(site, time)| (site, time.min(held))).filter(|(_, time)| *time * 3 >= held);
        let blocked =
            computed >= LONG_COMPUTATION || held >= LONG_ANYWAY || sync.is_some_and(|(_, time)| time >= LONG_SYNC);
        if blocked {
            let block = Block { callback: Site::of(task), held, sync, unfinished };
            self.blocks.add(sync.map_or(block.callback, |(site, _)| site).at, held, block);
        }
        blocked
    }

    fn end_drain(&mut self, unfinished: bool) -> bool {
        let Some(drain) = self.drain.take() else { return false };
        let Some((&site, _)) = drain.links.iter().max_by_key(|(site, count)| (**count, **site)) else { return false };
        let (held, computed) = self.held(drain.start, drain.end, unfinished);
        let starved = computed >= LONG_COMPUTATION && drain.longest_callback * 2 < held;
        if starved {
            self.chains.add(site, held, Chain { callbacks: drain.callbacks, held, unfinished });
        }
        starved
    }

    pub(super) fn findings(&self, tracker: &Tracker) -> Vec<Finding> {
        let blocks = self.blocks.sorted().into_iter().map(|(at, worst)| describe_block(tracker, at, worst));
        let chains = self.chains.sorted().into_iter().map(|(site, worst)| describe_chain(tracker, site, worst));
        blocks.chain(chains).collect()
    }
}

const STILL_RUNNING: &str = "It was still running when the script was stopped.";

fn describe_block(tracker: &Tracker, at: Line, worst: &Worst<Block>) -> Finding {
    let Block { callback, held, sync, unfinished } = worst.case;
    let culprit = match callback.at {
        Line::SCRIPT => callback.describe(tracker),
        _ => format!("the callback of {}", callback.describe(tracker)),
    };
    let mut finding = match sync {
        Some((site, time)) => {
            let headline = format!("{} held the loop for {}", site.describe(tracker), milliseconds(time));
            let fix = "use the call's asynchronous form, or make it once at start-up.";
            let mut finding = Finding::new(Kind::LoopBlocked, at, worst.count, headline, fix);
            finding.details.push(format!("That is {:.0}% of {culprit}.", 100.0 * time.div_duration_f64(held)));
            finding.causes.extend(Some(callback.at).filter(|line| *line != Line::SCRIPT));
            finding.times = vec![("sync", time), ("other", held - time)];
            finding
        }
        None => {
            let headline = format!("{culprit} held the loop for {}", milliseconds(held));
            let fix = "cut the work into slices that yield with setImmediate, or move it to a worker thread.";
            Finding::new(Kind::LoopBlocked, at, worst.count, headline, fix)
        }
    };
    finding.details.extend(unfinished.then(|| STILL_RUNNING.to_owned()));
    finding.details.extend(worst_of(worst.count, "callback"));
    finding
}

fn describe_chain(tracker: &Tracker, site: Site, worst: &Worst<Chain>) -> Finding {
    let Chain { callbacks, held, unfinished } = worst.case;
    let headline = format!("{} kept the loop from turning for {}", site.describe(tracker), milliseconds(held));
    let fix = "yield to the loop with setImmediate, or await the one from timers/promises.";
    let mut finding = Finding::new(Kind::LoopStarved, site.at, worst.count, headline, fix);
    finding.details.push(format!(
        "{} ticks and microtasks ran in a row; no timer or I/O can come between them.",
        grouped(callbacks)
    ));
    finding.details.extend(unfinished.then(|| STILL_RUNNING.to_owned()));
    finding.details.extend(worst_of(worst.count, "chain"));
    finding
}
