//! Runs the resolver's futures on the loop: they are polled when a socket or a timer that they wait for is ready.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use futures_util::future::LocalBoxFuture;
use futures_util::stream::FuturesUnordered;
use futures_util::task::AtomicWaker;
use futures_util::{FutureExt, StreamExt};
use minode_host::{host, try_host};
use minode_loop::{HandleId, Interest};

#[derive(Default)]
struct Executor {
    running: RefCell<FuturesUnordered<LocalBoxFuture<'static, ()>>>,
    /// Futures may be spawned while others are being polled.
    spawned: RefCell<Vec<LocalBoxFuture<'static, ()>>>,
}

/// Notes that polling has to go round again.
struct Again(AtomicBool);

impl Wake for Again {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Starts a future, which must not call JavaScript. It does not hold the loop.
pub(super) fn spawn(future: impl Future<Output = ()> + 'static) {
    host().state::<Executor>().spawned.borrow_mut().push(future.boxed_local());
    run();
}

/// Polls the futures that have been woken, until all of them wait.
pub(super) fn run() {
    let executor = host().state::<Executor>();
    let Ok(mut running) = executor.running.try_borrow_mut() else { return };
    let again = Arc::new(Again(AtomicBool::new(false)));
    let waker = Waker::from(Arc::clone(&again));
    loop {
        running.extend(executor.spawned.take());
        let finished_one = running.poll_next_unpin(&mut Context::from_waker(&waker)) == Poll::Ready(Some(()));
        if !again.0.swap(false, Ordering::Relaxed) && !finished_one && executor.spawned.borrow().is_empty() {
            return;
        }
    }
}

#[derive(Default)]
struct Shared {
    waker: AtomicWaker,
    fired: AtomicBool,
}

impl Shared {
    fn fire(&self) {
        self.fired.store(true, Ordering::Relaxed);
        self.waker.wake();
        run();
    }
}

/// A handle of the loop that wakes a future. It holds only the handle's id, since hickory wants it `Send`.
pub(super) struct Trigger {
    handle: HandleId,
    shared: Arc<Shared>,
}

impl Trigger {
    fn new(open: impl FnOnce(Arc<Shared>) -> HandleId) -> Self {
        let shared = Arc::default();
        let handle = open(Arc::clone(&shared));
        host().event_loop().set_referenced(handle, false);
        Self { handle, shared }
    }

    /// Must be dropped before the descriptor is closed.
    pub(super) fn for_descriptor(fd: i32) -> Self {
        Self::new(|shared| host().event_loop().watch(fd, move |_, _| shared.fire()))
    }

    /// Has the future woken when the descriptor is ready.
    pub(super) fn wait_for(&self, interest: Interest, context: &Context<'_>) -> std::io::Result<()> {
        self.shared.waker.register(context.waker());
        host().event_loop().set_interest(self.handle, interest)
    }
}

impl Drop for Trigger {
    fn drop(&mut self) {
        try_host().inspect(|host| {
            host.event_loop().discard(self.handle);
        });
    }
}

/// Waits on the loop's clock.
pub(super) async fn sleep(duration: Duration) {
    let timer = Trigger::new(|shared| host().event_loop().timer(move |_| shared.fire()));
    host().event_loop().start_timer(timer.handle, duration.as_millis() as u64);
    std::future::poll_fn(|context| {
        timer.shared.waker.register(context.waker());
        if timer.shared.fired.load(Ordering::Relaxed) { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
}
