//! Boa's jobs that can wait: finalization callbacks and `Atomics.waitAsync`. As in Node, none holds the loop.

use std::cell::RefCell;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Poll, Wake};

use boa_engine::job::{NativeAsyncJob, TimeoutJob};
use boa_engine::{Context, JsResult, JsValue};

use crate::{Task, TaskKind, host, uncaught};

type Lent = RefCell<&'static mut Context>;

/// A job that has begun. Boa's future borrows the cell through which each poll lends it the context.
struct Begun {
    /// Declared first, so that it is dropped before the cell.
    future: Pin<Box<dyn Future<Output = JsResult<JsValue>>>>,
    cell: std::rc::Rc<Lent>,
}

/// Hides the lifetime of the context for the length of one poll.
///
/// # Safety
/// The result must be used only while the borrow that it came from lasts.
unsafe fn lend(context: &mut Context) -> &'static mut Context {
    // SAFETY: the caller's promise.
    unsafe { &mut *std::ptr::from_mut(context) }
}

impl Begun {
    fn new(job: NativeAsyncJob, context: &mut Context) -> Self {
        // SAFETY: only the future uses the cell: in `call` below, and in `poll`, which refills it first.
        let cell = std::rc::Rc::new(RefCell::new(unsafe { lend(context) }));
        // SAFETY: the cell is on the heap, and `Begun` keeps it there until the future has been dropped.
        let borrowed: &'static Lent = unsafe { &*std::rc::Rc::as_ptr(&cell) };
        Self { future: Box::pin(job.call(borrowed)), cell }
    }

    fn poll(&mut self, waker: &std::task::Waker, context: &mut Context) -> Poll<JsResult<JsValue>> {
        // SAFETY: as in `new`. Boa's jobs hold no borrow of the cell across an await.
        *self.cell.borrow_mut() = unsafe { lend(context) };
        self.future.as_mut().poll(&mut std::task::Context::from_waker(waker))
    }
}

struct LoopWaker {
    waker: minode_loop::Waker,
    is_woken: AtomicBool,
}

impl Wake for LoopWaker {
    fn wake(self: Arc<Self>) {
        self.is_woken.store(true, Ordering::Relaxed);
        self.waker.wake();
    }
}

/// The jobs that wait, which one wake handle polls together.
#[derive(Default)]
struct Waiting {
    jobs: RefCell<Vec<Begun>>,
    waker: std::cell::OnceCell<Arc<LoopWaker>>,
}

/// Runs one of Boa's asynchronous jobs as far as it goes now, and the rest from the poll phase once it can go on.
pub fn run_engine_job(job: NativeAsyncJob, context: &mut Context) {
    if let Err(error) = advance(Begun::new(job, context), context) {
        uncaught::raise(error, context);
    }
}

fn advance(mut job: Begun, context: &mut Context) -> JsResult<()> {
    let waiting = host().state::<Waiting>();
    match job.poll(&waiting.waker.get_or_init(open_waker).clone().into(), context) {
        Poll::Ready(result) => result.map(drop),
        Poll::Pending => {
            waiting.jobs.borrow_mut().push(job);
            Ok(())
        }
    }
}

fn open_waker() -> Arc<LoopWaker> {
    let host = host();
    let (handle, waker) = host.event_loop().waker(|context| {
        run_woken(context);
    });
    host.event_loop().set_referenced(handle, false);
    Arc::new(LoopWaker { waker, is_woken: AtomicBool::new(false) })
}

/// Lets the waiting jobs go on if one of them can, and tells whether that was so. The loop may have run dry first.
pub(crate) fn run_woken(context: &mut Context) -> bool {
    let waiting = host().state::<Waiting>();
    let is_woken = waiting.waker.get().is_some_and(|waker| waker.is_woken.swap(false, Ordering::Relaxed));
    for job in if is_woken { waiting.jobs.take() } else { Vec::new() } {
        Task::new(TaskKind::Io, "engine job", context).run(context, |context| advance(job, context));
    }
    is_woken
}

pub(crate) fn start_timeout(job: TimeoutJob, context: &Context) {
    let event_loop = host().event_loop().clone();
    let task = Task::new(TaskKind::Timeout, "Atomics.waitAsync", context);
    let (delay, token) = (job.timeout().as_millis(), job.cancellation_token().clone());
    let job = RefCell::new(Some(job));
    let timer = event_loop.timer(move |context| {
        if let Some(job) = job.take() {
            let token = job.cancellation_token().clone();
            task.run(context, |context| {
                token.cancel(context);
                job.call(context)
            });
        }
    });
    event_loop.set_referenced(timer, false);
    event_loop.start_timer(timer, delay);
    token.push_callback(move |_| {
        event_loop.discard(timer);
    });
}
