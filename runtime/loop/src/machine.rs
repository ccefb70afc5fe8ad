//! What is really ready: descriptors, wake-ups and finished jobs, before a schedule has had its say.

use std::cell::{Cell, RefCell};
use std::io;
use std::os::fd::RawFd;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use slotmap::{Key, KeyData};

use crate::sys::{self, Alarm, Poller};
use crate::{Finished, HandleId, Interest};

/// How long a thread spins for work or for a result before it sleeps. Sleeping and being woken takes about as long.
const SPIN_TIME: Duration = Duration::from_micros(30);

/// Returns whether `ready` came true within [`SPIN_TIME`].
pub(crate) fn spin_until(ready: impl Fn() -> bool) -> bool {
    let end = sys::monotonic() + SPIN_TIME;
    while !ready() && sys::monotonic() < end {
        std::hint::spin_loop();
    }
    ready()
}

/// One entry of a poll phase's batch.
pub enum Ready {
    /// A pool job whose completion is to run.
    Job(Finished),
    /// At least one [`Waker`](crate::Waker) was used. It is reported until it is delivered.
    Wakes,
    /// A watched descriptor. It is reported for as long as it is ready.
    Source(HandleId, Interest),
}

/// Where other threads leave news for a loop.
pub(crate) struct Inbox {
    finished: Mutex<Vec<Finished>>,
    has_finished: AtomicBool,
    woken: AtomicBool,
    /// Set before the loop's last look at the other two flags, and read after they are set: one side sees the
    /// other, so the alarm's system call is spent only on a loop that sleeps.
    sleeping: AtomicBool,
    alarm: Alarm,
}

impl Inbox {
    pub(crate) fn finish(&self, job: Finished) {
        let mut finished = self.finished.lock().unwrap_or_else(PoisonError::into_inner);
        finished.push(job);
        self.has_finished.store(true, SeqCst);
    }

    pub(crate) fn wake(&self) {
        self.woken.store(true, SeqCst);
        self.rouse();
    }

    pub(crate) fn rouse(&self) {
        if self.sleeping.swap(false, SeqCst) {
            self.alarm.ring();
        }
    }

    pub(crate) fn clear_wakes(&self) {
        self.woken.store(false, SeqCst);
    }

    fn has_news(&self) -> bool {
        self.has_finished.load(SeqCst) || self.woken.load(SeqCst)
    }

    /// Returns how many jobs there were.
    fn take(&self, batch: &mut Vec<Ready>) -> usize {
        let mut jobs = 0;
        if self.has_finished.load(SeqCst) {
            let mut finished = self.finished.lock().unwrap_or_else(PoisonError::into_inner);
            self.has_finished.store(false, SeqCst);
            jobs = finished.len();
            batch.extend(finished.drain(..).map(Ready::Job));
        }
        if self.woken.load(SeqCst) {
            batch.push(Ready::Wakes);
        }
        jobs
    }
}

/// Tells another thread whether a loop has been woken.
pub struct News(Arc<Inbox>);

impl News {
    /// Whether a wake-up or a finished job waits for the loop.
    pub fn is_waiting(&self) -> bool {
        self.0.has_news()
    }
}

/// A loop's view of the operating system and of other threads.
pub struct Machine {
    poller: RefCell<Poller>,
    watched: Cell<usize>,
    /// How many jobs are with the real pool, and whether the last was a quick one.
    pub(crate) awaited: Cell<(usize, bool)>,
    pub(crate) inbox: Arc<Inbox>,
}

impl Machine {
    pub(crate) fn new() -> io::Result<Self> {
        let inbox = Arc::new(Inbox {
            finished: Mutex::default(),
            has_finished: AtomicBool::new(false),
            woken: AtomicBool::new(false),
            sleeping: AtomicBool::new(false),
            alarm: Alarm::new()?,
        });
        Ok(Self {
            poller: RefCell::new(Poller::new(&inbox.alarm)?),
            watched: Cell::new(0),
            awaited: Cell::default(),
            inbox,
        })
    }

    pub(crate) fn reopen(&self) -> io::Result<()> {
        self.watched.set(0);
        self.poller.borrow_mut().reopen(&self.inbox.alarm)
    }

    pub(crate) fn change(&self, fd: RawFd, handle: HandleId, old: Interest, new: Interest) -> io::Result<()> {
        let result = self.poller.borrow().change(fd, handle.data().as_ffi(), old, new);
        // A descriptor that cannot be removed was closed, which removed it.
        if result.is_err() && !new.is_empty() {
            return result;
        }
        self.watched.set(self.watched.get() + usize::from(!new.is_empty()) - usize::from(!old.is_empty()));
        Ok(())
    }

    /// Whether any descriptor is being watched.
    pub fn is_watching(&self) -> bool {
        self.watched.get() > 0
    }

    /// A way for another thread to tell when this loop has something to do.
    pub fn news(&self) -> News {
        News(Arc::clone(&self.inbox))
    }

    /// Adds what is ready to `batch`, sleeping up to `timeout` (or without end) until something is.
    pub fn wait(&self, timeout: Option<Duration>, batch: &mut Vec<Ready>) {
        if timeout == Some(Duration::ZERO) {
            return self.wait_once(timeout, batch);
        }
        if let (1.., true) = self.awaited.get()
            && spin_until(|| self.inbox.has_news())
        {
            return self.wait_once(Some(Duration::ZERO), batch);
        }
        let before = batch.len();
        let deadline = timeout.map(|timeout| sys::monotonic().saturating_add(timeout));
        let mut remaining = timeout;
        while batch.len() == before && remaining != Some(Duration::ZERO) {
            self.inbox.sleeping.store(true, SeqCst);
            self.wait_once(if self.inbox.has_news() { Some(Duration::ZERO) } else { remaining }, batch);
            self.inbox.sleeping.store(false, SeqCst);
            remaining = deadline.map(|deadline| deadline.saturating_sub(sys::monotonic()));
        }
    }

    fn wait_once(&self, timeout: Option<Duration>, batch: &mut Vec<Ready>) {
        if self.watched.get() > 0 || timeout != Some(Duration::ZERO) {
            self.poller.borrow().wait(timeout, |token, readiness| {
                batch.push(Ready::Source(KeyData::from_ffi(token).into(), readiness));
            });
        }
        let (awaited, quick) = self.awaited.get();
        self.awaited.set((awaited - self.inbox.take(batch), quick));
    }
}
