//! The one trace: typed events from the loop, the pool and the host, which every tool reads.

use std::sync::Arc;
use std::time::Duration;

use crate::{JobClass, JobId};

/// Names anything that calls back: a script, a tick, a timer, an asynchronous call, a handle.
///
/// Ids count up from 1 in order of creation, whether or not a trace is being taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TaskId(pub u64);

impl TaskId {
    /// Stands for no task.
    pub const NONE: Self = Self(0);
}

/// What sort of thing a task is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TaskKind {
    /// The entry script, or a line typed at the prompt.
    Script,
    /// A `process.nextTick` callback.
    Tick,
    /// A promise reaction or a `queueMicrotask` callback.
    Microtask,
    /// A timer that fires once.
    Timeout,
    /// A timer that repeats.
    Interval,
    /// A `setImmediate` callback.
    Immediate,
    /// A call that calls back once: from the pool, or when a connect, write or query ends.
    Io,
    /// A handle that waits for others: a listening socket, or one for datagrams.
    Server,
    /// The handle of a connection that a server has accepted.
    Accepted,
    /// The handle of a connection that the program makes.
    Client,
    /// The handle of standard output or standard error, which waits for nothing.
    Output,
    /// Any other handle, such as a pipe, a child or a signal listener.
    Handle,
    /// The `beforeExit` event.
    BeforeExit,
    /// The `exit` event.
    Exit,
    /// The `unhandledRejection` or `rejectionHandled` event.
    Rejection,
}

impl TaskKind {
    /// Whether it is a handle, which may call back any number of times.
    pub fn is_handle(self) -> bool {
        matches!(self, Self::Server | Self::Accepted | Self::Client | Self::Output | Self::Handle)
    }

    /// Whether it is an event of the process's life, which nobody has scheduled.
    pub fn is_process_event(self) -> bool {
        matches!(self, Self::BeforeExit | Self::Exit | Self::Rejection)
    }
}

/// What has attached a handler to a promise, or has resolved one with something that has a `then`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "those without a comment are named as they are written")]
pub enum Construct {
    Then,
    Catch,
    Finally,
    All,
    AllSettled,
    Any,
    Race,
    Await,
    Yield,
    ForAwait,
    /// A `return` in an async generator, which awaits its value.
    GeneratorReturn,
    /// An async function has returned a promise.
    AsyncReturn,
    /// A promise's handler has.
    HandlerReturn,
    /// A promise's `resolve` was called with another.
    Resolve,
    /// The engine's own business, as in an `import()`.
    Other,
}

impl Construct {
    /// Whether a function is suspended until the handler is called.
    pub fn awaits(self) -> bool {
        matches!(self, Self::Await | Self::Yield | Self::ForAwait | Self::GeneratorReturn)
    }
}

/// What a promise job does with its handler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Route {
    /// It calls it with a value.
    Value,
    /// It calls it with an error.
    Error,
    /// There is none for the value, which is passed on.
    PastValue,
    /// There is none for the error, which is passed on.
    PastError,
    /// It is the `then` of an object that is no promise.
    Thenable,
}

/// A part of a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    /// Before the loop starts.
    Main,
    /// Due timers. Turn 0 is the pass before the first turn.
    Timers,
    /// Callbacks deferred from earlier I/O.
    Pending,
    /// Idle handles.
    Idle,
    /// Prepare handles.
    Prepare,
    /// Waiting for descriptors and the pool, then their callbacks.
    Poll,
    /// Check handles, which run immediates.
    Check,
    /// Close callbacks.
    Close,
    /// After the loop has run dry.
    Exit,
}

/// A place in the user's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// Announced by an earlier [`Event::File`].
    pub file: u32,
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1.
    pub column: u32,
    /// Whether this is the innermost frame, and not one that has called into the library.
    pub direct: bool,
    /// The innermost frame outside `node_modules`, which may be this one.
    pub own: Option<OwnLine>,
}

/// A line that the user has written, and not the author of a package.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OwnLine {
    /// Announced by an earlier [`Event::File`].
    pub file: u32,
    /// Counted from 1.
    pub line: u32,
}

/// Something that happened. An event's cause is the innermost task that has started and not finished.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Event {
    /// Gives a file the number by which positions name it.
    File { file: u32, name: Arc<str> },
    /// A phase begins.
    Phase { turn: u64, phase: Phase },
    /// A task was made. `at` is the innermost user frame; there is none if the runtime acted on its own.
    Queued { task: TaskId, kind: TaskKind, label: &'static str, at: Option<Position> },
    /// A timer was started, refreshed or repeated. Both numbers are in milliseconds; `due` is on the loop's clock.
    TimerSet { task: TaskId, delay: u64, due: u64 },
    /// A timer or an immediate was cleared.
    Cancelled { task: TaskId },
    /// A callback of the task begins.
    Started { task: TaskId },
    /// That callback returned, or threw an error that nothing caught.
    Finished { task: TaskId, threw: bool },
    /// A handler was attached to a promise.
    Subscribed { reaction: u64, construct: Construct, at: Option<Position> },
    /// That promise had settled before, so the reaction is queued at once.
    AlreadySettled { reaction: u64 },
    /// The running microtask is this reaction. If it is a package's, `waiter` is the user's `await` that it serves.
    Reacted { reaction: u64, route: Route, waiter: Option<OwnLine> },
    /// The first of the user's own functions in this callback begins or goes on. A module's body has no name. This and
    /// the events down to `ReadOver` are sent only in a run that is narrated.
    Entered { at: OwnLine, name: Option<Arc<str>> },
    /// What follows is done by a listener of this event. `source` is a word for the emitter, such as `http`.
    Emitting { source: Arc<str>, name: Arc<str> },
    /// A promise was rejected while it had no handler.
    Rejected { rejection: u32 },
    /// A write has filled a stream's buffer, and so returns false. Both sizes are in bytes or in objects.
    Filled { stream: u64, waiting: u64, limit: u64 },
    /// That buffer is empty again, and the stream is about to emit `drain`.
    Emptied { stream: u64 },
    /// Bytes were written to one direction of a TCP connection. None stand for its end.
    Sent { link: u64, bytes: u64 },
    /// They were read at its other end, which has led to every callback until `ReadOver`.
    Received { link: u64, bytes: u64 },
    /// That read has been dealt with.
    ReadOver,
    /// Nothing has caught an error. `rejection` is set if it was not thrown just now, but has rejected a promise.
    Threw { message: String, at: Option<OwnLine>, rejection: Option<u32> },
    /// The task's handle, timer, immediate or request began or ceased to hold the loop open.
    Holding { task: TaskId, holds: bool },
    /// The task's handle was closed.
    Closed { task: TaskId },
    /// The pool has started its threads.
    PoolStarted { threads: usize },
    /// One step of the task's call joined the pool's queue. `cost` is not zero if it computes.
    JobQueued { job: JobId, task: TaskId, label: &'static str, class: JobClass, cost: Duration },
    /// A pool thread, counted from 0, took the job.
    JobStarted { job: JobId, thread: usize },
    /// The job left its thread and joined the finished list.
    JobFinished { job: JobId },
    /// The poll phase ran the job's completion.
    JobDelivered { job: JobId },
    /// A call that blocks the loop begins.
    SyncStarted { label: &'static str, at: Option<Position> },
    /// That call returned.
    SyncFinished,
    /// The program wrote to standard output (1) or standard error (2).
    Output { fd: i32, bytes: Box<[u8]>, at: Option<Position> },
    /// Data was written to or read from a connection, a pipe or a port. It is sent only for an examiner that observes.
    Transferred,
    /// An error that nothing handled is ending the process. `frame` starts with its `file:line`, if that is known.
    Fatal { message: String, frame: String },
    /// The process is ending. It still has to wait for the pool's jobs.
    Exiting { code: i32, at: Option<Position> },
}

/// A reader of the trace. Pool threads call it too.
pub trait TraceSink: Send + Sync {
    /// Takes one event, with the time on the schedule's clock.
    fn record(&self, time: Duration, event: Event);

    /// Whether the event's time matters to this reader. If not, it gets zero: reading the clock is most of the cost
    /// of an event.
    fn wants_time(&self, _event: &Event) -> bool {
        true
    }
}

/// Where events go, if anywhere.
#[derive(Clone, Default)]
pub struct Trace(Option<Arc<dyn TraceSink>>);

impl Trace {
    /// A trace that `sink` reads.
    pub fn to(sink: Arc<dyn TraceSink>) -> Self {
        Self(Some(sink))
    }

    /// Whether anything reads the trace.
    #[inline]
    pub fn is_on(&self) -> bool {
        self.0.is_some()
    }

    /// Records an event. With no reader neither closure runs.
    #[inline]
    pub fn emit(&self, time: impl FnOnce() -> Duration, event: impl FnOnce() -> Event) {
        if let Some(sink) = &self.0 {
            record(&**sink, time, event);
        }
    }
}

/// Out of line, so that making events does not weigh on the code around each `emit`.
#[cold]
#[inline(never)]
fn record(sink: &dyn TraceSink, time: impl FnOnce() -> Duration, event: impl FnOnce() -> Event) {
    let event = event();
    sink.record(if sink.wants_time(&event) { time() } else { Duration::ZERO }, event);
}
