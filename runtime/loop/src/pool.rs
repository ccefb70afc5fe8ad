//! The process's real thread pool, which all loops share.

use std::os::unix::ffi::OsStrExt;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

use crate::machine::Inbox;
use crate::trace::{Event, Trace};
use crate::{PoolJob, PoolQueue, sys};

const DEFAULT_SIZE: usize = 4;
const MAX_SIZE: usize = 1024;

static POOL: OnceLock<Arc<Pool>> = OnceLock::new();

/// The pool size that `UV_THREADPOOL_SIZE` asks for right now.
pub fn configured_size() -> usize {
    std::env::var_os("UV_THREADPOOL_SIZE").map_or(DEFAULT_SIZE, |text| parse_size(text.as_bytes()))
}

/// Reads a size as C's `atoi` would, into an unsigned number.
fn parse_size(text: &[u8]) -> usize {
    let (negative, digits) = match text.trim_ascii_start() {
        [b'-', digits @ ..] => (true, digits),
        [b'+', digits @ ..] | digits => (false, digits),
    };
    let digits = digits.iter().take_while(|digit| digit.is_ascii_digit());
    match digits.fold(0, |size, digit| (size * 10 + usize::from(digit - b'0')).min(MAX_SIZE)) {
        0 => 1,
        _ if negative => MAX_SIZE,
        size => size,
    }
}

struct Submission {
    job: PoolJob,
    inbox: Arc<Inbox>,
    trace: Trace,
}

struct State {
    queue: PoolQueue<Submission>,
    running: usize,
    asleep: usize,
    /// A thread was told to wake and has not looked at the queue yet. It will wake the next one if need be.
    waking: bool,
}

struct Pool {
    state: Mutex<State>,
    work_waits: Condvar,
    all_done: Condvar,
}

/// Queues a job. The first call starts all the threads.
pub(crate) fn submit(job: PoolJob, inbox: Arc<Inbox>, trace: &Trace) {
    let pool = POOL.get_or_init(|| Pool::start(configured_size(), trace));
    let mut state = pool.lock();
    let class = job.info.class;
    state.queue.push(Submission { job, inbox, trace: trace.clone() }, class);
    pool.unlock_and_share(state);
}

/// Waits until no job is queued or running.
pub(crate) fn join() {
    if let Some(pool) = POOL.get() {
        drop(pool.all_done.wait_while(pool.lock(), |state| state.running > 0 || state.queue.has_work()));
    }
}

impl Pool {
    fn start(size: usize, trace: &Trace) -> Arc<Self> {
        let state = State { queue: PoolQueue::new(size), running: 0, asleep: 0, waking: false };
        let pool = Arc::new(Self { state: Mutex::new(state), work_waits: Condvar::new(), all_done: Condvar::new() });
        trace.emit(sys::monotonic, || Event::PoolStarted { threads: size });
        for index in 0..size {
            let pool = Arc::clone(&pool);
            let builder = thread::Builder::new().name("minode-pool".into());
            builder.spawn(move || pool.serve(index)).expect("the system refused to start a pool thread");
        }
        pool
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Sees to it that a sleeping thread comes for whatever is still queued.
    fn unlock_and_share(&self, mut state: MutexGuard<'_, State>) {
        let wake = state.asleep > 0 && !state.waking && state.queue.has_work();
        state.waking |= wake;
        drop(state);
        if wake {
            self.work_waits.notify_one();
        }
    }

    /// The lock is never held while a job runs. A job joins its loop's finished list before its thread takes
    /// another, so a job that had to wait for a thread cannot overtake all of those it waited for.
    fn serve(&self, thread: usize) {
        let mut state = self.lock();
        loop {
            let Some(Submission { job, inbox, trace }) = state.queue.take() else {
                state.asleep += 1;
                state = self.work_waits.wait(state).unwrap_or_else(PoisonError::into_inner);
                state.asleep -= 1;
                state.waking = false;
                continue;
            };
            state.running += 1;
            self.unlock_and_share(state);

            let (id, class) = (job.id, job.info.class);
            trace.emit(sys::monotonic, || Event::JobStarted { job: id, thread });
            let finished = job.run();
            trace.emit(sys::monotonic, || Event::JobFinished { job: id });
            inbox.finish(finished);
            inbox.rouse();

            state = self.lock();
            state.queue.release(class);
            state.running -= 1;
            if state.running == 0 && !state.queue.has_work() {
                self.all_done.notify_all();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::parse_size;

    #[test]
    fn sizes_are_read_like_atoi() {
        let sizes = [("0", 1), ("", 1), ("many", 1), ("3x", 3), (" +8", 8), ("-1", 1024), ("-0", 1), ("2000", 1024)];
        for (text, size) in sizes {
            assert_eq!(parse_size(text.as_bytes()), size, "{text:?}");
        }
    }
}
