//! What every reader of the trace needs to know: which tasks exist, where they came from, and which one is running.

use std::path::Path;
use std::time::Duration;

use minode_loop::trace::{Construct, Event, Phase, Position, Route, TaskId, TaskKind};
use rustc_hash::FxHashMap;

use crate::{Line, Places};

/// The trace does not say when a fired timer or an unsettled promise is gone for good. So once this many are known,
/// the old ones are forgotten, which keeps a server's trace in bounded memory.
const REMEMBERED: u64 = 50_000;
/// An `await` that never resumes is worth a report, so those are kept for longer.
const REMEMBERED_AWAITS: u64 = 10 * REMEMBERED;

/// What a tick is called that the user has not queued.
const LIBRARY_TICK: &str = "tick";

/// Who made a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The user's code itself.
    User,
    /// The library, inside a call from the user's code.
    Library,
    /// The runtime, with no user code on the stack.
    Runtime,
}

impl Origin {
    fn of(at: Option<Position>) -> Self {
        match at {
            Some(position) if position.direct => Self::User,
            Some(_) => Self::Library,
            None => Self::Runtime,
        }
    }
}

/// Where something was done. What was done with no such frame on the stack has that of the task that was running.
#[derive(Clone, Copy, Default)]
pub(crate) struct Lines {
    /// The innermost line outside minode.
    pub at: Option<Line>,
    /// The innermost line outside `node_modules` too.
    pub own: Option<Line>,
}

impl Lines {
    /// The line to show: the user's own, or else the package's.
    pub fn user(self) -> Option<Line> {
        self.own.or(self.at)
    }

    /// The package's line, if it stands under one of the user's.
    pub fn via(self) -> Option<Line> {
        self.at.filter(|_| self.own.is_some() && self.own != self.at)
    }
}

/// What a microtask does for a promise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PromiseJob {
    pub construct: Construct,
    pub part: Part,
    pub route: Route,
}

/// Some constructs take several jobs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    /// It calls a handler or resumes a function.
    Whole,
    /// A `finally` waits for what its callback has returned.
    Waiting,
    /// It calls the `then` of a promise that another was resolved with.
    Adopting,
    /// That promise passes its outcome to the other.
    Passing,
}

impl PromiseJob {
    fn label(self) -> &'static str {
        match self.construct {
            _ if self.route == Route::Thenable => "thenable",
            Construct::Then => "promise.then",
            Construct::Catch => "promise.catch",
            Construct::Finally => "promise.finally",
            Construct::All => "Promise.all",
            Construct::AllSettled => "Promise.allSettled",
            Construct::Any => "Promise.any",
            Construct::Race => "Promise.race",
            Construct::Await => "await",
            Construct::Yield => "yield",
            Construct::ForAwait => "for await",
            Construct::GeneratorReturn => "return in a generator",
            Construct::AsyncReturn | Construct::HandlerReturn => "return of a promise",
            Construct::Resolve => "resolve with a promise",
            Construct::Other => "promise job",
        }
    }

    /// The part that this job's construct goes on with, if that is why the job subscribes as `construct`.
    fn sequel(self, construct: Construct, has_frame: bool) -> Option<Part> {
        match (self.construct, self.part, construct) {
            (Construct::Finally, Part::Whole, Construct::HandlerReturn) => Some(Part::Adopting),
            _ if has_frame => None,
            (Construct::Finally, Part::Whole, Construct::Then) => Some(Part::Waiting),
            (_, Part::Adopting, Construct::Then) => Some(Part::Passing),
            _ => None,
        }
    }
}

/// A task, with a reader's own notes on it.
pub(crate) struct Task<Notes> {
    pub kind: TaskKind,
    pub label: &'static str,
    /// The line that made it; for the runtime's own tasks, the line of the task that did.
    pub at: Option<Line>,
    /// The same, leaving out packages.
    pub own: Option<Line>,
    pub origin: Origin,
    /// A promise job has one from when it runs.
    pub job: Option<PromiseJob>,
    /// How many handles, timers and requests of its own hold the loop open.
    pub holds: u32,
    /// Whether it is a timer that is set or a handle that is open.
    pub live: bool,
    pub notes: Notes,
}

impl<Notes> Task<Notes> {
    /// Whether it runs in a drain, rather than in a phase of the loop.
    pub fn is_drained(&self) -> bool {
        matches!(self.kind, TaskKind::Tick | TaskKind::Microtask)
    }

    pub fn lines(&self) -> Lines {
        Lines { at: self.at, own: self.own }
    }

    /// Whether a call or a construct in the user's own code has made it, with no package between.
    pub fn is_own(&self) -> bool {
        self.origin != Origin::Runtime && self.own.is_some() && self.own == self.at
    }

    fn runs_once(&self) -> bool {
        self.is_drained() || self.kind == TaskKind::Immediate
    }
}

/// A handler that waits for a promise.
#[derive(Clone, Copy)]
struct Reaction {
    construct: Construct,
    part: Part,
    lines: Lines,
    origin: Origin,
}

/// Follows a trace. A reader passes each event to [`apply`](Self::apply) before looking at it.
pub(crate) struct Tracker<Notes> {
    pub places: Places,
    pub turn: u64,
    pub phase: Phase,
    /// The time of the last event, counted from the first. No two events share one.
    pub now: Duration,
    epoch: Option<Duration>,
    tasks: FxHashMap<TaskId, Task<Notes>>,
    reactions: FxHashMap<u64, Reaction>,
    /// The callbacks in progress, outermost first.
    running: Vec<TaskId>,
    /// A task that has run for the last time. It stays until the next one starts, so that readers can still see it.
    spent: Option<TaskId>,
    sweep_tasks_at: u64,
}

impl<Notes: Default> Tracker<Notes> {
    pub fn new(script: &Path) -> Self {
        Self {
            places: Places::new(script),
            turn: 0,
            phase: Phase::Main,
            now: Duration::ZERO,
            epoch: None,
            tasks: FxHashMap::default(),
            reactions: FxHashMap::default(),
            running: Vec::new(),
            spent: None,
            sweep_tasks_at: REMEMBERED,
        }
    }

    pub fn apply(&mut self, time: Duration, event: &Event) {
        let epoch = *self.epoch.get_or_insert(time);
        self.now = time.saturating_sub(epoch).max(self.now + Duration::from_nanos(1));
        match *event {
            Event::File { ref name, .. } => self.places.add(name),
            Event::Phase { turn, phase } => (self.turn, self.phase) = (turn, phase),
            Event::Queued { task, kind, label, at } => self.add_task(task, kind, label, at),
            Event::TimerSet { task, .. } => self.task_or(task, TaskKind::Timeout).live = true,
            Event::Holding { task, holds } => self.set_holding(task, holds),
            Event::Cancelled { task } | Event::Closed { task } => self.task_mut(task).live = false,
            Event::Started { task } => self.start(task),
            Event::Finished { task, .. } => self.finish(task),
            Event::Subscribed { reaction, construct, at } => self.subscribe(reaction, construct, at),
            Event::Reacted { reaction, route, waiter } => self.react(reaction, route, waiter.map(Line::from)),
            _ => {}
        }
    }

    /// A time on the loop's clock, as a time of this trace.
    pub fn since_start(&self, time: Duration) -> Duration {
        time.saturating_sub(self.epoch.unwrap_or_default())
    }

    /// How many callbacks are in progress, one inside another.
    pub fn depth(&self) -> usize {
        self.running.len()
    }

    /// The innermost task in progress.
    pub fn running(&self) -> Option<&Task<Notes>> {
        self.tasks.get(self.running.last()?)
    }

    pub fn running_id(&self) -> Option<TaskId> {
        self.running.last().copied()
    }

    pub fn task(&self, id: TaskId) -> Option<&Task<Notes>> {
        self.tasks.get(&id)
    }

    /// The task, or a nameless stand-in if it has been forgotten.
    pub fn task_mut(&mut self, id: TaskId) -> &mut Task<Notes> {
        self.task_or(id, TaskKind::Io)
    }

    /// The tasks that hold the loop open, in no order.
    pub fn holders(&self) -> impl Iterator<Item = (TaskId, &Task<Notes>)> {
        self.tasks.iter().filter(|(_, task)| task.holds > 0).map(|(id, task)| (*id, task))
    }

    fn task_or(&mut self, id: TaskId, kind: TaskKind) -> &mut Task<Notes> {
        self.tasks.entry(id).or_insert_with(|| Task {
            kind,
            label: "callback",
            at: None,
            own: None,
            origin: Origin::Runtime,
            job: None,
            holds: 0,
            live: false,
            notes: Notes::default(),
        })
    }

    pub fn lines_for(&self, at: Option<Position>) -> Lines {
        let inherited = self.running().map(Task::lines).unwrap_or_default();
        Lines {
            at: at.map(Line::from).or(inherited.at),
            own: at.and_then(|at| at.own).map(Line::from).or(inherited.own),
        }
    }

    fn add_task(&mut self, id: TaskId, kind: TaskKind, label: &'static str, at: Option<Position>) {
        if id.0 >= self.sweep_tasks_at {
            self.sweep_tasks(id);
        }
        let origin = Origin::of(at);
        let label = if kind == TaskKind::Tick && origin != Origin::User { LIBRARY_TICK } else { label };
        let Lines { at, own } = self.lines_for(at);
        self.tasks.insert(
            id,
            Task { kind, label, at, own, origin, job: None, holds: 0, live: false, notes: Notes::default() },
        );
    }

    fn sweep_tasks(&mut self, newest: TaskId) {
        let running = &self.running;
        self.tasks.retain(|id, task| {
            task.is_drained() || task.live || task.holds > 0 || id.0 + REMEMBERED > newest.0 || running.contains(id)
        });
        // Waiting as long as the table is big keeps the cost for each task constant.
        self.sweep_tasks_at = newest.0 + REMEMBERED.max(self.tasks.len() as u64 / 2);
    }

    fn set_holding(&mut self, id: TaskId, holds: bool) {
        let task = self.task_mut(id);
        task.holds = if holds { task.holds + 1 } else { task.holds.saturating_sub(1) };
        task.live |= holds && task.kind.is_handle();
    }

    fn start(&mut self, id: TaskId) {
        if let Some(spent) = self.spent.take() {
            self.tasks.remove(&spent);
        }
        let task = self.task_mut(id);
        task.live &= task.kind.is_handle();
        self.running.push(id);
    }

    fn finish(&mut self, id: TaskId) {
        self.running.pop();
        if self.running.is_empty() && self.task_mut(id).runs_once() {
            self.spent = Some(id);
        }
    }

    fn subscribe(&mut self, id: u64, construct: Construct, at: Option<Position>) {
        if id.is_multiple_of(REMEMBERED) {
            self.reactions.retain(|old, reaction| {
                id - old < if reaction.construct.awaits() { REMEMBERED_AWAITS } else { REMEMBERED }
            });
        }
        let running = self.running().and_then(|task| Some((task.job?, task.lines(), task.origin)));
        let sequel = running.and_then(|(job, lines, origin)| {
            Some(Reaction { construct: job.construct, part: job.sequel(construct, at.is_some())?, lines, origin })
        });
        let origin = match (construct, at, running) {
            (Construct::Other, Some(_), _) => Origin::Library,
            // The handler has left the stack, and was the running job's.
            (Construct::HandlerReturn, None, Some((_, _, origin))) => origin,
            _ => Origin::of(at),
        };
        let adopts = matches!(construct, Construct::AsyncReturn | Construct::HandlerReturn | Construct::Resolve);
        let part = if adopts { Part::Adopting } else { Part::Whole };
        self.reactions.insert(id, sequel.unwrap_or(Reaction { construct, part, lines: self.lines_for(at), origin }));
    }

    /// A promise job is anonymous until it runs and names the handler that it calls.
    fn react(&mut self, id: u64, route: Route, waiter: Option<Line>) {
        let (Some(reaction), Some(&running)) = (self.reactions.remove(&id), self.running.last()) else { return };
        let task = self.task_mut(running);
        // A finalization callback passes the same hook.
        if task.kind != TaskKind::Microtask {
            return;
        }
        let job = PromiseJob { construct: reaction.construct, part: reaction.part, route };
        task.label = job.label();
        task.job = Some(job);
        task.at = reaction.lines.at.or(task.at);
        task.own = waiter.or(reaction.lines.own).or(task.own);
        task.origin = reaction.origin;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_is_followed_in_bounded_memory() {
        let mut tracker = Tracker::<()>::new(Path::new("server.js"));
        let server = TaskId(1);
        tracker
            .apply(Duration::ZERO, &Event::Queued { task: server, kind: TaskKind::Handle, label: "listen", at: None });
        tracker.apply(Duration::ZERO, &Event::Holding { task: server, holds: true });
        for id in 2..8 * REMEMBERED {
            let task = TaskId(id);
            let events = [
                Event::Queued { task, kind: TaskKind::Timeout, label: "setTimeout", at: None },
                Event::TimerSet { task, delay: 1, due: 1 },
                Event::Started { task },
                Event::Subscribed { reaction: id, construct: Construct::Then, at: None },
                Event::Finished { task, threw: false },
            ];
            events.iter().for_each(|event| tracker.apply(Duration::ZERO, event));
        }
        assert!(tracker.tasks.len().max(tracker.reactions.len()) as u64 <= 2 * REMEMBERED + 1);
        assert_eq!(tracker.holders().map(|(_, task)| task.label).collect::<Vec<_>>(), ["listen"]);
    }
}
