//! How a thread ends, and what keeps it from ending.

use std::time::Duration;

use minode_loop::trace::{Event, Phase, TaskId, TaskKind};

use super::finding::{Finding, Kind};
use super::holdups::Holdup;
use super::site::Site;
use super::{Notes, Tracker};
use crate::text::grouped;
use crate::tracker::Task;
use crate::watch::Stop;

/// A server counts as busy if it was called in the last fifth of the run, or within this time if that is less.
const RECENTLY: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct ExitWatch {
    exiting: bool,
    /// Whether the exit came from `process.exit()` or an uncaught error, and not from a loop that ran dry.
    cut_short: bool,
    has_served: bool,
    /// When a handle last had an event.
    last_traffic: Duration,
    has_own_clients: bool,
    /// The site of the last server that was closed.
    closed_server: Option<Site>,
}

impl ExitWatch {
    pub(super) fn event(&mut self, tracker: &Tracker, event: &Event) {
        match *event {
            Event::Queued { kind, .. } => self.has_own_clients |= kind == TaskKind::Client,
            Event::Started { task } if tracker.phase == Phase::Poll => {
                if let Some(handle) = tracker.task(task).filter(|task| task.kind.is_handle()) {
                    self.has_served |= handle.kind == TaskKind::Server;
                    self.last_traffic = tracker.now;
                }
            }
            Event::Closed { task } => {
                let server = tracker.task(task).filter(|task| task.kind == TaskKind::Server);
                self.closed_server = server.map(Site::of).or(self.closed_server);
            }
            Event::Fatal { .. } => self.cut_short = true,
            Event::Exiting { .. } => {
                self.exiting = true;
                self.cut_short |= tracker.phase != Phase::Exit;
            }
            _ => {}
        }
    }

    pub(super) fn is_exiting(&self) -> bool {
        self.exiting
    }

    pub(super) fn has_run_dry(&self) -> bool {
        self.exiting && !self.cut_short
    }

    /// What held a thread when it was stopped. `on_pool` tells the calls that are waiting for the pool, which has
    /// findings of its own.
    pub(super) fn findings(
        &self,
        tracker: &Tracker,
        stop: Stop,
        holdups: &[Holdup],
        on_pool: impl Fn(TaskId) -> bool,
    ) -> Vec<Finding> {
        if self.exiting || self.is_in_service(tracker, stop) {
            return Vec::new();
        }
        let mut holders: Vec<_> = tracker.holders().filter(|(id, _)| !on_pool(*id)).collect();
        if holdups.iter().any(Holdup::is_request) {
            holders.retain(|(_, task)| !matches!(task.kind, TaskKind::Server | TaskKind::Accepted));
        }
        holders.sort_by_key(|(id, task)| (Site::of(task).at, *id));
        let by_line = holders.chunk_by(|(_, one), (_, other)| Site::of(one).at == Site::of(other).at);
        let mut findings = Vec::from_iter(by_line.map(|holders| self.describe_holders(tracker, holders)));
        if !findings.is_empty() {
            holdups.iter().for_each(|holdup| holdup.explain(&mut findings));
        }
        findings
    }

    /// A server that others use is meant to run until it is stopped, and so is everything beside it. One that only
    /// the script's own clients used, some time ago, has more likely been forgotten.
    pub(super) fn is_in_service(&self, tracker: &Tracker, stop: Stop) -> bool {
        let listening = tracker.holders().any(|(_, task)| task.kind == TaskKind::Server);
        let busy = tracker.now - self.last_traffic <= RECENTLY.min(tracker.now / 5);
        listening && self.has_served && (busy || stop == Stop::Interrupted || !self.has_own_clients)
    }

    /// Names one line's holders by the oldest: the others are more of it, or its parts, such as a child's pipes.
    fn describe_holders(&self, tracker: &Tracker, holders: &[(TaskId, &Task<Notes>)]) -> Finding {
        let (_, oldest) = holders[0];
        let site = Site::of(oldest);
        let count = holders.iter().filter(|(_, task)| task.label == site.label).count() as u64;
        let name = site.named(&tracker.places);
        let headline = match count {
            1 => format!("{name} keeps the process alive"),
            _ => format!("{} × {name} keep the process alive", grouped(count)),
        };
        let fix = match oldest.kind {
            TaskKind::Interval => "clear it with clearInterval once it has done its work, or unref() it.",
            TaskKind::Timeout => "clear it with clearTimeout once it is not needed, or unref() it.",
            TaskKind::Immediate => "stop queueing it once the work is done.",
            TaskKind::Server => "call close() on it once the work is done, on the error paths too.",
            TaskKind::Client | TaskKind::Accepted => {
                "end the connection, or the pool that keeps it, once the work is done."
            }
            _ if site.label.starts_with("child") => {
                "kill() the child once it is not needed, or disconnect() or unref() it."
            }
            _ if site.label == "stdin" => {
                "close the readline, or call process.stdin.pause(), once no more input is wanted."
            }
            _ if site.label.starts_with("port") => {
                "a port with a 'message' listener stays open: close() or unref() it once no more is to come."
            }
            _ if site.label == "new Worker" => "terminate() it once its work is done, or unref() it.",
            kind if kind.is_handle() => "close it once it is not needed, or unref() it.",
            _ => "close or end it once it is not needed, or give it a timeout.",
        };
        let mut finding = Finding::about(Kind::WillNotExit, &name, count, headline, fix);
        if oldest.kind == TaskKind::Accepted && self.closed_server.is_some_and(|server| server.at == site.at) {
            finding.details.push("server.close() has stopped the listening, and is waiting for this to end.".into());
            finding.fix =
                "end the open connections too: destroy the sockets, or call server.closeAllConnections().".into();
        }
        finding
    }
}
