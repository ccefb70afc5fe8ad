//! An exit that comes long after the work, because of a timer or a connection that then did nothing.

use std::time::Duration;

use minode_loop::examination::{Frame, Tick};
use minode_loop::trace::{Construct, Event, Phase, TaskId, TaskKind};

use super::Tracker;
use super::finding::{Finding, Kind};
use super::site::Site;
use crate::profile::is_own;
use crate::text::milliseconds;

const LATE: Duration = Duration::from_secs(1);
/// The user's code that computes for this long has done something, whether or not it shows.
const LONG_COMPUTATION: Duration = Duration::from_millis(20);

/// Something that has ceased to hold the loop.
#[derive(Clone, Copy)]
struct Holder {
    site: Site,
    kind: TaskKind,
    until: Duration,
}

/// What a timer's callback has led to.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Sequel {
    #[default]
    Nothing,
    /// A function has gone on that was waiting for it: for a race that it has won, or with nothing else going on.
    Awaited,
    /// A `Promise.race` or a `Promise.any` has been given its promise's outcome.
    Raced,
}

#[derive(Default)]
pub(super) struct LateWatch {
    /// When the program last did something that could matter.
    last_work: Duration,
    /// How long the user's code has computed since.
    computed: Duration,
    /// The timer that has last ceased to hold the loop by being due.
    released_timer: TaskId,
    /// Whether the latest callback outside a drain was one that the program meant to wait for.
    is_by_design: bool,
    /// The last of those that held the loop since the last work.
    holder: Option<Holder>,
    /// The latest timer that was set, unless the loop has called something else since.
    last_timer: Option<TaskId>,
    /// What the callback of the latest timer has led to.
    sequel: Sequel,
}

impl LateWatch {
    pub(super) fn event(&mut self, tracker: &Tracker, event: &Event) {
        let is_work = match *event {
            _ if tracker.phase == Phase::Exit => false,
            Event::Output { .. } | Event::JobQueued { .. } | Event::JobDelivered { .. } => true,
            Event::SyncStarted { .. } | Event::Transferred => true,
            Event::Queued { kind: TaskKind::Tick | TaskKind::Microtask, .. } => false,
            // A connection that is given up, by its peer or by a timer in the background, tidies up after itself.
            Event::Queued { .. } | Event::Cancelled { .. } | Event::Closed { .. } => self.is_by_design,
            Event::Started { task } if tracker.depth() == 1 => self.start(tracker, task),
            Event::Holding { task, holds: false } => self.release(tracker, task),
            Event::Reacted { .. } => {
                self.sequel = self.sequel_of(tracker);
                false
            }
            _ => false,
        };
        if is_work {
            self.note_work(tracker.now);
        }
        match *event {
            Event::TimerSet { task, .. } => self.last_timer = Some(task),
            Event::Started { task } if tracker.depth() == 1 && self.last_timer != Some(task) => {
                self.last_timer.take_if(|_| tracker.task(task).is_some_and(|task| !task.is_drained()));
            }
            _ => {}
        }
    }

    fn sequel_of(&self, tracker: &Tracker) -> Sequel {
        match tracker.running().and_then(|task| task.job).map(|job| job.construct) {
            Some(Construct::Race | Construct::Any) => Sequel::Raced,
            Some(Construct::Await) if self.sequel == Sequel::Raced => Sequel::Awaited,
            Some(Construct::Await) if self.last_timer == Some(self.released_timer) => Sequel::Awaited,
            _ => self.sequel,
        }
    }

    pub(super) fn sample(&mut self, tracker: &Tracker, tick: Tick, stack: &[Frame]) {
        if stack.iter().any(is_own) {
            self.computed += tick.computed;
        }
        if self.computed >= LONG_COMPUTATION {
            self.note_work(tracker.since_start(tick.time));
        }
    }

    fn note_work(&mut self, time: Duration) {
        (self.last_work, self.computed, self.holder) = (time, Duration::ZERO, None);
    }

    /// Returns whether the callback is work in itself.
    fn start(&mut self, tracker: &Tracker, id: TaskId) -> bool {
        let Some(task) = tracker.task(id).filter(|task| !task.is_drained()) else { return false };
        self.is_by_design = match task.kind {
            TaskKind::Timeout | TaskKind::Interval => task.holds > 0 || id == self.released_timer,
            TaskKind::Client | TaskKind::Accepted | TaskKind::Io => false,
            _ => true,
        };
        if task.kind == TaskKind::Timeout {
            self.sequel = Sequel::Nothing;
        }
        matches!(task.kind, TaskKind::Server | TaskKind::Handle)
    }

    /// Returns whether what has ended was work in itself, as a child is.
    fn release(&mut self, tracker: &Tracker, id: TaskId) -> bool {
        let Some(task) = tracker.task(id) else { return false };
        let is_late = tracker.now.saturating_sub(self.last_work) >= LATE;
        match task.kind {
            // One that is released inside a callback has been cleared or unreferenced.
            TaskKind::Timeout if tracker.depth() > 0 && tracker.running_id() != Some(id) => return false,
            TaskKind::Timeout => self.released_timer = id,
            TaskKind::Client | TaskKind::Accepted => {}
            // A request that was the first to end after a long wait is what was waited for.
            TaskKind::Io => return is_late && self.holder.is_none(),
            _ => return false,
        }
        // Of the two ends of a connection within the program, the client's is the one that was left open.
        let is_other_end = task.kind == TaskKind::Accepted && self.holder.is_some_and(|it| it.kind == TaskKind::Client);
        if is_late && !is_other_end {
            self.holder = Some(Holder { site: Site::of(task), kind: task.kind, until: tracker.now });
        }
        false
    }

    /// For a loop that has run dry.
    pub(super) fn finding(&self, tracker: &Tracker) -> Option<Finding> {
        let Holder { site, kind, until } = self.holder?;
        let (site, delay) = (site.named(&tracker.places), until.saturating_sub(self.last_work));
        let (detail, fix) = match kind {
            TaskKind::Timeout if self.sequel == Sequel::Awaited => return None,
            TaskKind::Timeout if self.sequel == Sequel::Raced => (
                "It was the loser of a Promise.race, which does not cancel those that lose.",
                "clear the timer in a finally once the other side has won, or unref() it, or use AbortSignal.timeout().",
            ),
            TaskKind::Timeout => (
                "Its callback then printed, wrote and started nothing.",
                "clear it with clearTimeout once it is not needed, or unref() it.",
            ),
            _ => (
                "Nothing was sent or received on it in that time, and then it was given up.",
                "end the connection once the work is done: with destroy() on it or on its agent or pool, or with \
                 server.closeAllConnections().",
            ),
        };
        let headline = format!("{site} held the exit for {} after the work was over", milliseconds(delay));
        let mut finding = Finding::about(Kind::LateExit, &site, 1, headline, fix);
        finding.details.push(detail.into());
        finding.times = vec![("working", self.last_work), ("idle", delay)];
        Some(finding)
    }
}
