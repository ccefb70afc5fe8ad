//! Calls that use the pool, each written once as an `async` block and run either in the background or inline.
//!
//! ```text
//! async fn size_of(trips: Trips, path: PathBuf) -> io::Result<u64> {
//!     let job = Job::new("stat", { let path = path.clone(); move || std::fs::metadata(path) }).reads(path);
//!     Ok(trips.run(job).await?.len())
//! }
//! ```
//!
//! Each `await` is one trip. The next step is submitted from the previous one's completion, with no JavaScript between.

use std::cell::{Cell, RefCell};
use std::pin::{Pin, pin};
use std::rc::{Rc, Weak};
use std::task::{Poll, Waker};

use boa_engine::{Context, JsResult};
pub use minode_loop::{Footprint, Job, Resource};
use minode_loop::{Note, trace::TaskId};

use crate::{SyncCall, Task, TaskKind, host};

type Finish = Box<dyn FnOnce(&mut Context)>;

/// A call between its trips. The completion of its current job owns it.
struct Call {
    task: TaskId,
    steps: RefCell<Option<Pin<Box<dyn Future<Output = Finish>>>>>,
}

/// Runs the jobs of one call. Nothing else may be awaited inside the call, and only one job at a time.
#[derive(Clone)]
pub struct Trips(Option<Weak<Call>>);

impl Trips {
    /// Whether the jobs run inline, for a `Sync` call.
    pub fn is_sync(&self) -> bool {
        self.0.is_none()
    }

    /// Makes one trip.
    pub async fn run<W, T>(&self, mut job: Job<W>) -> T
    where
        W: FnOnce() -> T + Send + 'static,
        T: Send + 'static,
    {
        let Some(call) = self.0.as_ref().and_then(Weak::upgrade) else {
            note_access(&job.info.footprint);
            let output = (job.work)();
            if !job.info.cost.is_zero() {
                host().event_loop().schedule().note(Note::Computed(job.info.cost));
            }
            return output;
        };
        job.info.task = call.task;
        let slot = Rc::new(Cell::new(None));
        let filled = Rc::clone(&slot);
        host().event_loop().submit(job, move |output, context| {
            filled.set(Some(output));
            match call.advance() {
                Some(finish) => finish(context),
                // In Node each step is a callback, so it makes up for a drain that an error has skipped.
                None => crate::drain(context),
            }
        });
        std::future::poll_fn(|_| slot.take().map_or(Poll::Pending, Poll::Ready)).await
    }
}

impl Call {
    fn advance(&self) -> Option<Finish> {
        let mut steps = self.steps.borrow_mut();
        let Poll::Ready(finish) = poll_once(steps.as_mut()?.as_mut()) else { return None };
        *steps = None;
        Some(finish)
    }
}

fn poll_once<F: Future + ?Sized>(future: Pin<&mut F>) -> Poll<F::Output> {
    future.poll(&mut std::task::Context::from_waker(Waker::noop()))
}

/// Tells the schedule what a synchronous step is about to touch, so that a running job can take effect first.
pub fn note_access(footprint: &Footprint) {
    host().event_loop().schedule().note(Note::Access(footprint));
}

/// Starts a call and returns at once. `done` gets its result inside the door, from the poll phase that delivers
/// its last trip. A call that turns out to need no trip ends in the pending phase.
///
/// `label` is the user's name for the call (`fs.readFile`), and `resource` is what
/// `process.getActiveResourcesInfo()` calls it (`FSReqCallback`; empty to leave it out).
pub fn call<T: 'static, F: Future<Output = T> + 'static>(
    label: &'static str,
    resource: &'static str,
    context: &mut Context,
    steps: impl FnOnce(Trips) -> F,
    done: impl FnOnce(T, &mut Context) -> JsResult<()> + 'static,
) {
    let host = host();
    let task = host.new_task(TaskKind::Io, label, context);
    let request = host.event_loop().start_request(task.tag(resource, None));
    let call = Rc::new(Call { task: task.id(), steps: RefCell::new(None) });
    let steps = steps(Trips(Some(Rc::downgrade(&call))));
    call.steps.replace(Some(Box::pin(async move {
        let result = steps.await;
        Box::new(move |context: &mut Context| finish(&task, request, context, |context| done(result, context)))
            as Finish
    })));
    if let Some(finish) = call.advance() {
        host.event_loop().defer(finish);
    }
    crate::resources::announce(|| boa_engine::JsString::from(resource).into(), context);
}

fn finish(
    task: &Task,
    request: minode_loop::RequestId,
    context: &mut Context,
    done: impl FnOnce(&mut Context) -> JsResult<()>,
) {
    host().event_loop().finish_request(request);
    task.run(context, done);
}

/// Runs the same steps inline, blocking the loop. `label` is the user's name for the call (`fs.readFileSync`).
pub fn call_sync<F: Future>(label: &'static str, context: &Context, steps: impl FnOnce(Trips) -> F) -> F::Output {
    let _blocking = SyncCall::begin(label, context);
    match poll_once(pin!(steps(Trips(None)))) {
        Poll::Ready(result) => result,
        Poll::Pending => unreachable!("{label} awaited something other than a trip"),
    }
}
