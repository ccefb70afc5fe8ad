//! Work for the pool, and what a schedule may know about it.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use smallvec::SmallVec;

use crate::trace::TaskId;

slotmap::new_key_type! {
    /// Names a job from its submission to its delivery.
    pub struct JobId;
}

/// Which of the pool's two queues a job waits in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum JobClass {
    /// Files and computation.
    Fast,
    /// Name lookups, which get at most half of the threads.
    Slow,
}

/// Something outside the job that it reads or changes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Resource {
    /// A file, or a directory with everything below it.
    Path(PathBuf),
    /// An open descriptor itself: its position, and whether it is open.
    Descriptor(i32),
}

impl<P: AsRef<Path> + ?Sized> From<&P> for Resource {
    fn from(path: &P) -> Self {
        Self::Path(path.as_ref().to_owned())
    }
}

impl From<PathBuf> for Resource {
    fn from(path: PathBuf) -> Self {
        Self::Path(path)
    }
}

/// What a job or a synchronous call touches. Two that share nothing written can run in either order.
#[derive(Clone, Debug, Default)]
pub struct Footprint {
    /// What it only looks at.
    pub reads: SmallVec<[Resource; 1]>,
    /// What it may change.
    pub writes: SmallVec<[Resource; 1]>,
    /// Whether it closes the descriptors that it changes, so that their numbers can be handed out again.
    pub closes: bool,
}

impl Footprint {
    /// Whether it touches nothing that is shared.
    pub fn is_empty(&self) -> bool {
        self.reads.is_empty() && self.writes.is_empty()
    }
}

/// The description of a job.
#[derive(Clone, Debug)]
pub struct JobInfo {
    /// The step's name, such as `open`.
    pub label: &'static str,
    /// The queue it waits in.
    pub class: JobClass,
    /// What it touches.
    pub footprint: Footprint,
    /// Roughly how long it computes on one core; zero for I/O.
    pub cost: Duration,
    /// The call that it is a step of.
    pub task: TaskId,
}

impl JobInfo {
    /// Whether it will probably be over in microseconds. It may still block.
    pub(crate) fn is_quick(&self) -> bool {
        self.class == JobClass::Fast && self.cost < Duration::from_micros(50)
    }
}

/// One trip to the pool.
pub struct Job<W> {
    /// Its description.
    pub info: JobInfo,
    /// What runs on the pool thread.
    pub work: W,
}

impl<W> Job<W> {
    /// A fast job that touches nothing shared.
    pub fn new<T>(label: &'static str, work: W) -> Self
    where
        W: FnOnce() -> T + Send + 'static,
    {
        let (footprint, task) = (Footprint::default(), TaskId::NONE);
        Self { info: JobInfo { label, class: JobClass::Fast, footprint, cost: Duration::ZERO, task }, work }
    }

    /// Puts the job in the slow queue.
    pub fn slow(mut self) -> Self {
        self.info.class = JobClass::Slow;
        self
    }

    /// Declares something that the job looks at.
    pub fn reads(mut self, resource: impl Into<Resource>) -> Self {
        self.info.footprint.reads.push(resource.into());
        self
    }

    /// Declares something that the job may change.
    pub fn writes(mut self, resource: impl Into<Resource>) -> Self {
        self.info.footprint.writes.push(resource.into());
        self
    }

    /// Declares that the job closes a descriptor that the program knows.
    pub fn closes(mut self, fd: i32) -> Self {
        self.info.footprint.closes = true;
        self.writes(Resource::Descriptor(fd))
    }

    /// Declares roughly how long the job computes.
    pub fn cost(mut self, cost: Duration) -> Self {
        self.info.cost = cost;
        self
    }
}

/// A submitted job, as a schedule holds it.
pub struct PoolJob {
    /// Its name in the loop and in the trace.
    pub id: JobId,
    /// Its description.
    pub info: JobInfo,
    pub(crate) work: Box<dyn FnOnce() -> Box<dyn Any + Send> + Send>,
}

impl PoolJob {
    /// Makes the job take effect, on the calling thread. A panic resumes when the job is delivered.
    pub fn run(self) -> Finished {
        Finished { id: self.id, output: catch_unwind(AssertUnwindSafe(self.work)) }
    }
}

/// A job that has taken effect and awaits its delivery.
pub struct Finished {
    /// The job's name.
    pub id: JobId,
    pub(crate) output: std::thread::Result<Box<dyn Any + Send>>,
}
