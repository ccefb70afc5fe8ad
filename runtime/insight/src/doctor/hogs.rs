//! What keeps the loop from turning: one long callback, or a drain that does not end.
//!
//! Both are judged by their samples, at [what they would cost on Node](super::cost).

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use minode_loop::examination::{Frame, Pace, Tick};
use minode_loop::trace::{Event, Phase, TaskId, TaskKind};
use rustc_hash::FxHashMap;

use super::Tracker;
use super::block::{Block, STILL_RUNNING, estimate_sentence};
use super::cost::{Cost, Hot, Meter, Tally, Work};
use super::finding::{Finding, Kind, Worst, WorstBy, worst_of};
use super::site::{Site, Spot};
use crate::profile::is_own;
use crate::text::{grouped, milliseconds};

/// The loop is held once a callback or a drain would take this long on Node,
const LONG: Duration = Duration::from_millis(100);
/// or a callback has spent this long in the `Sync` calls of one line.
const LONG_SYNC: Duration = Duration::from_millis(50);
/// What has not ended may never do so. It counts once it has run for this long, or for a third of the run.
const LONG_UNFINISHED: Duration = Duration::from_secs(1);
/// A drain is a chain once this many of its callbacks have each queued the next.
const FEWEST_LINKS: u32 = 16;
/// A chain goes on by the clock if one in this many of its samples finds it looking at one.
const CLOCK_SHARE: u32 = 20;
/// How many other callers of a hot line are named.
const MOST_CALLERS: usize = 5;

struct Callback {
    task: TaskId,
    start: Duration,
    meter: Meter,
    tally: Tally,
    /// The user's frame, if the latest sample found it in `Atomics.wait`.
    asleep_in: Option<Frame>,
}

#[derive(Default)]
struct Drain {
    start: Duration,
    /// When its last callback so far ended.
    end: Duration,
    callbacks: u64,
    cost: Cost,
    /// How much of the cost had the clock in sight.
    clocked: Duration,
    /// Whether one of its callbacks has a finding of its own.
    has_block: bool,
    /// How often each site has continued a chain.
    links: FxHashMap<Site, u64>,
}

struct Chain {
    callbacks: u64,
    held: Duration,
    /// There is none if the chain runs by the clock, or has not ended.
    estimate: Option<Cost>,
    unfinished: bool,
}

#[derive(Default)]
pub(super) struct LoopWatch {
    is_worker: bool,
    /// Whether anything has waited for the loop yet. Start-up work before that delays nothing.
    is_awaited: bool,
    /// The kind of the latest task that did not run in a drain.
    root: Option<TaskKind>,
    callback: Option<Callback>,
    drain: Option<Drain>,
    blocks: WorstBy<Spot, Block>,
    /// The user's lines from which each hot line was reached.
    callers: BTreeMap<Spot, BTreeSet<Spot>>,
    chains: WorstBy<Site, Chain>,
}

/// Whether a task is run at a time of its own, or for somebody at the other end.
fn is_punctual(kind: TaskKind) -> bool {
    matches!(kind, TaskKind::Timeout | TaskKind::Interval | TaskKind::Server | TaskKind::Accepted | TaskKind::Client)
}

fn is_sleep(work: Work, stack: &[Frame]) -> bool {
    work == Work::Blocking && stack.first().is_some_and(|leaf| leaf.name.ends_with("wait"))
}

impl LoopWatch {
    pub(super) fn new(is_worker: bool) -> Self {
        Self { is_worker, ..Self::default() }
    }

    pub(super) fn event(&mut self, tracker: &mut Tracker, event: &Event) {
        match *event {
            // An immediate has no deadline and nobody waiting at its other end.
            Event::Holding { task, holds: true }
                if !self.is_awaited && tracker.task_mut(task).kind != TaskKind::Immediate =>
            {
                self.begin_to_count();
            }
            Event::Queued { task, .. } => {
                let links =
                    tracker.running().filter(|task| task.is_drained()).map(|task| task.notes.links.saturating_add(1));
                tracker.task_mut(task).notes.links = links.unwrap_or(0);
            }
            Event::Started { task } if tracker.depth() == 1 => self.start_callback(tracker, task),
            Event::Finished { .. } if tracker.depth() == 0 => drop(self.end_callback(tracker, false)),
            Event::Phase { phase, .. } if phase != Phase::Main => {
                self.end_drain(tracker, false);
                self.is_awaited = true;
            }
            Event::Exiting { .. } => {
                self.end_callback(tracker, false);
                self.end_drain(tracker, false);
            }
            _ => {}
        }
    }

    pub(super) fn sample(&mut self, tracker: &Tracker, tick: Tick, stack: Vec<Frame>) {
        let now = tracker.since_start(tick.time);
        let (work, cost) = match (&mut self.callback, &self.drain) {
            (Some(callback), None) => callback.meter.read(tick, &stack, now.saturating_sub(callback.start)),
            (Some(callback), Some(drain)) => callback.meter.read(tick, &stack, now.saturating_sub(drain.start)),
            // Between two callbacks of a drain, or else the drain is over and the loop asleep.
            (None, Some(_)) if !tick.has_slept => Meter::default().read(tick, &stack, tick.computed),
            (None, _) => return,
        };
        if let Some(drain) = &mut self.drain {
            drain.cost += cost;
            if stack.iter().any(|frame| frame.pace != Pace::Free) {
                drain.clocked += cost.here;
            }
        }
        if let Some(callback) = &mut self.callback {
            callback.asleep_in = stack.iter().find(|frame| is_sleep(work, &stack) && is_own(frame)).cloned();
            callback.tally.add(work, stack, cost);
        }
    }

    /// For a worker that has been stopped in `Atomics.wait`: that, and none of its handles, is why it goes on.
    pub(super) fn sleeper(&self, tracker: &Tracker) -> Option<Finding> {
        let frame = self.callback.as_ref().filter(|_| self.is_worker)?.asleep_in.as_ref()?;
        let at = Spot::of_frame(&tracker.places, frame);
        let headline = format!("Atomics.wait at {at} keeps the process alive");
        let fix = "call Atomics.notify on that cell from another thread, or give the wait a timeout.";
        let mut finding = Finding::new(Kind::WillNotExit, at, 1, headline, fix);
        finding.details.push("Until it returns, the worker handles no message.".into());
        Some(finding)
    }

    /// Judges what was in progress when the script was stopped. Returns whether it was holding the loop.
    pub(super) fn stop(&mut self, tracker: &Tracker) -> bool {
        // Between two callbacks of one drain there is no silence to speak of.
        let is_recent = |drain: &Drain| tracker.now.saturating_sub(drain.end) < LONG;
        let draining = self.callback.is_some() || self.drain.as_ref().is_some_and(is_recent);
        self.end_callback(tracker, true) | (self.end_drain(tracker, draining) && draining)
    }

    fn begin_to_count(&mut self) {
        self.is_awaited = true;
        self.callback.iter_mut().for_each(|callback| callback.tally = Tally::default());
        self.drain.iter_mut().for_each(|drain| (drain.cost, drain.clocked) = Default::default());
    }

    fn start_callback(&mut self, tracker: &mut Tracker, id: TaskId) {
        let (start, task) = (tracker.now, tracker.task_mut(id));
        if task.is_drained() {
            self.drain.get_or_insert_with(|| Drain { start, end: start, ..Drain::default() }).callbacks += 1;
        } else {
            let kind = task.kind;
            self.end_drain(tracker, false);
            self.root = Some(kind);
        }
        self.callback =
            Some(Callback { task: id, start, meter: Meter::default(), tally: Tally::default(), asleep_in: None });
    }

    /// Whether holding the loop now keeps anything waiting. Long work is what a worker is for, and once the loop has run
    /// dry nothing waits for it any more.
    fn delays_others(&self, tracker: &Tracker) -> bool {
        let has_duties = || self.root.is_some_and(is_punctual) || tracker.holders().any(|(_, it)| is_punctual(it.kind));
        self.is_awaited && tracker.phase != Phase::Exit && (!self.is_worker || has_duties())
    }

    fn seems_endless(tracker: &Tracker, start: Duration, cost: Cost) -> bool {
        tracker.now.saturating_sub(start) >= LONG_UNFINISHED.min(tracker.now / 3) && cost.here >= LONG_SYNC
    }

    fn end_callback(&mut self, tracker: &Tracker, unfinished: bool) -> bool {
        let Some(Callback { task, start, tally, .. }) = self.callback.take() else { return false };
        let Some(task) = tracker.task(task) else { return false };
        if let Some(drain) = &mut self.drain {
            drain.end = tracker.now;
            if task.notes.links >= FEWEST_LINKS {
                *drain.links.entry(Site::of(task)).or_default() += 1;
            }
        }
        let is_endless = unfinished && Self::seems_endless(tracker, start, tally.total);
        if !is_endless && (tally.total.on_node < LONG_SYNC || !self.delays_others(tracker)) {
            return false;
        }
        let is_guilty = |(rank, hot): &(usize, Hot)| match rank {
            // Sleeping until there is work is how some workers wait for it.
            _ if self.is_worker && is_sleep(hot.work, &hot.stack) => false,
            _ if hot.work == Work::Blocking && hot.work_time >= LONG_SYNC => true,
            0 => is_endless || tally.total.on_node >= LONG,
            _ => hot.cost.on_node >= LONG.max(tally.total.on_node / 4),
        };
        let guilty = Vec::from_iter(tally.hot_lines().into_iter().enumerate().filter(is_guilty));
        let is_blocked = !guilty.is_empty();
        let running = unfinished.then(|| tracker.now.saturating_sub(start));
        for (_, hot) in guilty {
            let block = Block::new(&tracker.places, Site::of(task), hot, tally.total, running);
            let callers = self.callers.entry(block.at.clone()).or_default();
            callers.extend(block.caller.clone().filter(|_| callers.len() <= MOST_CALLERS));
            self.blocks.add(block.at.clone(), tally.total.on_node, block);
        }
        self.drain.iter_mut().for_each(|drain| drain.has_block |= is_blocked);
        is_blocked
    }

    fn end_drain(&mut self, tracker: &Tracker, unfinished: bool) -> bool {
        let Some(drain) = self.drain.take() else { return false };
        let Some((&site, _)) = drain.links.iter().max_by_key(|(site, count)| (**count, **site)) else { return false };
        let held = drain.end.saturating_sub(drain.start);
        let is_endless = unfinished && Self::seems_endless(tracker, drain.start, drain.cost);
        let is_clocked = drain.clocked * CLOCK_SHARE >= drain.cost.here && drain.cost.here * 4 >= LONG;
        let is_long = if is_clocked { held >= LONG } else { drain.cost.on_node >= LONG };
        let is_starved = is_endless || (is_long && !drain.has_block && self.delays_others(tracker));
        if is_starved {
            let estimate = Some(drain.cost).filter(|_| !is_clocked && !is_endless);
            self.chains.add(site, held, Chain { callbacks: drain.callbacks, held, estimate, unfinished });
        }
        is_starved
    }

    pub(super) fn findings(&self, tracker: &Tracker) -> Vec<Finding> {
        let describe = |(at, worst): (Spot, &Worst<Block>)| worst.case.describe(worst.count, &self.callers[&at]);
        let chains = self.chains.sorted().into_iter().map(|(site, worst)| describe_chain(tracker, site, worst));
        self.blocks.sorted().into_iter().map(describe).chain(chains).collect()
    }
}

fn describe_chain(tracker: &Tracker, site: Site, worst: &Worst<Chain>) -> Finding {
    let Chain { callbacks, held, estimate, unfinished } = worst.case;
    let site = site.named(&tracker.places);
    let headline = match estimate {
        Some(cost) => format!("{site} would keep Node's loop from turning for about {}", milliseconds(cost.on_node)),
        None => format!("{site} kept the loop from turning for {}", milliseconds(held)),
    };
    let fix = "yield to the loop with setImmediate, or await the one from timers/promises.";
    let mut finding = Finding::about(Kind::LoopStarved, &site, worst.count, headline, fix);
    finding.estimate = estimate.map(|cost| cost.on_node);
    finding.details.push(format!(
        "{} ticks and microtasks ran in a row; no timer or I/O can come between them.",
        grouped(callbacks)
    ));
    finding.details.extend(estimate.map(estimate_sentence));
    finding.details.extend(unfinished.then(|| STILL_RUNNING.to_owned()));
    finding.details.extend(worst_of(worst.count, "chain"));
    finding
}
