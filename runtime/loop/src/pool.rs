//! The process's real thread pool, which all loops share.
//!
//! Waking a thread costs more than most file operations do. So one thread that has run out of work spins for a moment
//! before it sleeps, and while quick jobs flow a second one only keeps watch, and joins in when the flow slows.

use std::os::unix::ffi::OsStrExt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use crate::machine::{Inbox, spin_until};
use crate::trace::{Event, Trace};
use crate::{PoolJob, PoolQueue, sys};

const DEFAULT_SIZE: usize = 4;
const MAX_SIZE: usize = 1024;
/// How often the watching thread looks, which is the most that a job waits behind a blocked one.
const WATCH_TIME: Duration = Duration::from_micros(200);
/// With fewer jobs than this begun between two looks, more threads are worth waking.
const QUICK_FLOW: u64 = 12;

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

struct Workload {
    queue: PoolQueue<Submission>,
    running: usize,
    /// Jobs, queued or running, that are known to take long.
    heavy: usize,
    /// How many jobs have been begun.
    begun: u64,
    asleep: usize,
    /// A thread was told to wake and has not looked at the queue yet. It will wake the next one if need be.
    waking: bool,
    spinning: bool,
    /// One of the sleepers will look again within [`WATCH_TIME`].
    watching: bool,
    joining: bool,
}

type Locked<'a> = MutexGuard<'a, Workload>;

struct Pool {
    state: Mutex<Workload>,
    /// Tells the spinning thread to look at the queue.
    submitted: AtomicBool,
    work_waits: Condvar,
    all_done: Condvar,
}

/// Queues a job. The first call starts all the threads.
pub(crate) fn submit(job: PoolJob, inbox: Arc<Inbox>, trace: &Trace) {
    let pool = POOL.get_or_init(|| Pool::start(configured_size(), trace));
    let mut state = pool.lock();
    let class = job.info.class;
    state.heavy += usize::from(!job.info.is_quick());
    state.queue.push(Submission { job, inbox, trace: trace.clone() }, class);
    pool.unlock_and_share(state);
    pool.submitted.store(true, Ordering::Release);
}

/// Waits until no job is queued or running.
pub(crate) fn join() {
    if let Some(pool) = POOL.get() {
        let mut state = pool.lock();
        state.joining = true;
        drop(pool.all_done.wait_while(state, |state| state.running > 0 || state.queue.has_work()));
    }
}

impl Pool {
    fn start(size: usize, trace: &Trace) -> Arc<Self> {
        let state = Mutex::new(Workload {
            queue: PoolQueue::new(size),
            running: 0,
            heavy: 0,
            begun: 0,
            asleep: 0,
            waking: false,
            spinning: false,
            watching: false,
            joining: false,
        });
        let (work_waits, all_done) = (Condvar::new(), Condvar::new());
        let pool = Arc::new(Self { state, submitted: AtomicBool::new(false), work_waits, all_done });
        trace.emit(sys::monotonic, || Event::PoolStarted { threads: size });
        sys::share_malloc_arena();
        for index in 0..size {
            let pool = Arc::clone(&pool);
            let builder = thread::Builder::new().name("minode-pool".into());
            builder.spawn(move || pool.serve(index)).expect("the system refused to start a pool thread");
        }
        pool
    }

    fn lock(&self) -> Locked<'_> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Sees to it that some thread comes for whatever is still queued.
    fn unlock_and_share(&self, mut state: Locked<'_>) {
        let is_watched = state.watching && state.running > 0 && state.heavy == 0;
        let wake = state.asleep > 0 && !state.waking && !state.spinning && !is_watched && state.queue.has_work();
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
        let mut may_spin = false;
        loop {
            let Some(Submission { job, inbox, trace }) = state.queue.take() else {
                state = if may_spin && !state.spinning { self.spin(state, &mut may_spin) } else { self.sleep(state) };
                continue;
            };
            state.running += 1;
            state.begun += 1;
            self.unlock_and_share(state);

            let (id, class) = (job.id, job.info.class);
            may_spin = job.info.is_quick();
            trace.emit(sys::monotonic, || Event::JobStarted { job: id, thread });
            let finished = job.run();
            trace.emit(sys::monotonic, || Event::JobFinished { job: id });
            inbox.finish(finished);
            inbox.rouse();

            state = self.lock();
            state.queue.release(class);
            state.running -= 1;
            state.heavy -= usize::from(!may_spin);
            if state.joining && state.running == 0 {
                self.all_done.notify_all();
            }
        }
    }

    fn spin<'a>(&'a self, mut state: Locked<'a>, found_work: &mut bool) -> Locked<'a> {
        state.spinning = true;
        self.submitted.store(false, Ordering::Relaxed);
        drop(state);
        *found_work = spin_until(|| self.submitted.load(Ordering::Acquire));
        state = self.lock();
        state.spinning = false;
        state
    }

    /// Sleeps until told to wake. While others are at work and none keeps watch, this one does.
    fn sleep<'a>(&'a self, mut state: Locked<'a>) -> Locked<'a> {
        state.asleep += 1;
        let mut was_told = false;
        if !state.watching && state.heavy == 0 && (state.running > 0 || state.spinning) {
            state.watching = true;
            loop {
                let before = state.begun;
                let waited = self.work_waits.wait_timeout(state, WATCH_TIME).unwrap_or_else(PoisonError::into_inner);
                (state, was_told) = (waited.0, !waited.1.timed_out());
                if was_told || state.waking || state.begun - before < QUICK_FLOW {
                    break;
                }
            }
            state.watching = false;
        }
        if !was_told && !state.waking && !state.queue.has_work() {
            state = self.work_waits.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        state.asleep -= 1;
        state.waking = false;
        state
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
