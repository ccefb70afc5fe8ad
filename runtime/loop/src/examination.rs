//! What a tool can ask for beyond the [trace](crate::trace): samples of the stack, and a census of what is waiting.

use std::sync::Arc;
use std::time::Duration;

use crate::trace::{Position, TaskId, Trace};

/// Shows each frame of a stack to its argument, from the innermost.
pub type StackWalk<'a> = &'a dyn Fn(&mut dyn FnMut(Frame<&str>));

/// Takes the samples and the observations of one thread.
pub trait Examiner: Send + Sync {
    /// How often it wants a sample. A repeatable run gives none, since the machine's clock has no part in it.
    fn interval(&self) -> Option<Duration>;

    /// Whether it wants [observations](Observation).
    fn observes(&self) -> bool;

    /// Takes a sample. A signal handler calls this, on a thread that may have been stopped anywhere, so it must not
    /// allocate or wait for a lock.
    fn sample(&self, tick: Tick, stack: StackWalk<'_>);

    /// Takes an observation.
    fn observe(&self, observation: Observation);

    /// The trace and the examiner for a new worker, if workers are followed.
    fn for_worker(&self, name: &str) -> Option<(Trace, Arc<dyn Examiner>)>;
}

/// The time that a sample stands for, which is that since the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tick {
    /// When it was taken, on the monotonic clock.
    pub time: Duration,
    /// How much time has passed.
    pub elapsed: Duration,
    /// How much of it the thread has spent on a processor.
    pub computed: Duration,
    /// Whether the thread has gone to sleep meanwhile, and not merely been made to wait for a processor.
    pub has_slept: bool,
    /// Whether the engine is collecting garbage.
    pub is_collecting: bool,
}

/// What decides for how long some code runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pace {
    /// Its work.
    Free,
    /// Its work, but it stands beside an `if` that reads the clock.
    Checked,
    /// The clock, which a loop around it watches.
    Spinning,
}

/// A call in progress. Its places are those of the original, if there is a source map.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Frame<Text = String> {
    /// The function's name, which may be empty.
    pub name: Text,
    /// A path or a URL. It starts with `node:` for the library, and is empty for a native function.
    pub file: Text,
    /// The line that it is at.
    pub line: u32,
    /// The line on which the function starts.
    pub start_line: u32,
    /// The column there.
    pub start_column: u32,
    /// What decides for how long it stays where it is.
    pub pace: Pace,
}

/// Something that the runtime has seen of the program's objects. A subject is an object that it keeps an eye on.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Observation {
    /// There is a new subject, which was made at `at`.
    Watching { subject: u64, at: Option<Position> },
    /// The subject, which is one event of one emitter, was given another listener and now has `count`. `code` is the
    /// same for listeners that have the same text.
    Listening { subject: u64, count: u32, code: u64, at: Option<Position> },
    /// The program has begun, at `at`, to use a task that was made for it earlier.
    Adopted { task: TaskId, at: Option<Position> },
    /// The program has been given the descriptor of a file, at `at`.
    FileOpened { fd: i32, at: Option<Position> },
    /// It is closing that.
    FileClosed { fd: i32 },
    /// How things stand. One is taken a few times a second while the loop turns, and one at the exit.
    Census {
        /// What is wrong with the subjects. Those that are not named are well.
        ailments: Vec<Ailment>,
        /// The subjects that will not be named again.
        forgotten: Vec<u64>,
        /// Before the exit, this is empty unless a promise has been parked for some time.
        waits: Vec<Wait>,
    },
}

/// What can be wrong with a subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Trouble {
    /// A hook of a stream has not called back.
    HookOwes,
    /// The `read` of a stream has not pushed.
    ReadOwes,
    /// A transform is full, and nothing reads from it.
    OutputUnread,
    /// Nothing reads the response to an `http` request.
    ResponseUnread,
    /// Nothing reads the body of a `fetch`, which is too large to be taken in.
    BodyUnread,
    /// Nothing reads a child's pipe, which is full.
    PipeUnread,
    /// Nothing reads what a connection has received.
    SocketUnread,
    /// A request has no response, and `end()` has not been called on it.
    RequestUnended,
    /// A request has been sent, and has no response.
    Unanswered,
    /// A child is running, and its standard input has not been ended.
    InputOpen,
    /// The lines of a `readline` were asked for after it had closed.
    LinesOver,
    /// An event has many listeners.
    ManyListeners,
}

/// What is wrong with one subject.
#[derive(Clone, Debug, PartialEq)]
pub struct Ailment {
    /// The subject.
    pub subject: u64,
    /// The kind.
    pub trouble: Trouble,
    /// The hook, the request, the pipe or the event.
    pub name: String,
    /// Where the hook is written.
    pub at: Option<Position>,
    /// How many writes or requests wait behind it, or how many listeners there are.
    pub count: u32,
    /// The code that most of those listeners have.
    pub code: u64,
    /// For how long it has been so, at least.
    pub age: Duration,
}

/// An `await` that has not resumed, or a promise that has not been settled by the code that made it.
#[derive(Clone, Debug, PartialEq)]
pub struct Wait {
    /// Which it is.
    pub kind: WaitKind,
    /// Where it is.
    pub at: Option<Position>,
    /// The name of the function that it is in.
    pub function: String,
    /// Where that function starts, unless it is the library's.
    pub start: Option<Position>,
    /// Where it ends.
    pub end: Option<Position>,
    /// For how long it has waited, at least.
    pub age: Duration,
    /// The places in the census of those that it waits for.
    pub on: Vec<u32>,
}

/// What sort of thing a [`Wait`] is.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum WaitKind {
    /// An `await`.
    Await,
    /// A promise whose executor started nothing, so only other code of the program can settle it.
    Parked,
    /// A promise whose executor made the asynchronous call `label`.
    Call { label: &'static str },
    /// A promise whose executor listened for `event`.
    Event { event: String },
    /// A promise of the library's.
    Library,
}
