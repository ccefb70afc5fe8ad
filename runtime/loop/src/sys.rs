//! The Linux-only calls. A port supplies a level-triggered [`Poller`], an [`Alarm`] and [`monotonic`].

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd, RawFd};
use std::time::Duration;

use rustix::event::epoll::{self, CreateFlags, EventData, EventFlags};
use rustix::event::{EventfdFlags, Timespec, eventfd};
use rustix::io::{DupFlags, dup3};
use rustix::time::{ClockId, clock_gettime};

use crate::Interest;

/// The most descriptors that one wait reports.
pub(crate) const BATCH: usize = 1024;

/// No handle has this token, since slot map keys are never zero.
const ALARM_TOKEN: u64 = 0;

/// The machine's monotonic clock.
pub(crate) fn monotonic() -> Duration {
    Duration::try_from(clock_gettime(ClockId::Monotonic)).unwrap_or_default()
}

/// Keeps glibc from mapping an arena for each new thread, which costs more than starting the thread.
pub(crate) fn share_malloc_arena() {
    #[cfg(target_env = "gnu")]
    // SAFETY: this only sets a limit, and may be called at any time.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1)
    };
}

/// Lifts the ban that the allocator puts on huge pages at start-up, which children would otherwise inherit.
pub fn allow_huge_pages() {
    // A kernel without huge pages refuses.
    let _ = rustix::thread::disable_transparent_huge_pages(false);
}

/// Ends a [`Poller::wait`] from another thread.
pub(crate) struct Alarm(OwnedFd);

impl Alarm {
    pub(crate) fn new() -> io::Result<Self> {
        Ok(Self(eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?))
    }

    pub(crate) fn ring(&self) {
        // The only failure is a counter that has reached 2^64.
        let _ = rustix::io::write(&self.0, &1u64.to_ne_bytes());
    }
}

/// Reports a descriptor for as long as it is ready.
pub(crate) struct Poller(OwnedFd);

impl Poller {
    pub(crate) fn new(alarm: &Alarm) -> io::Result<Self> {
        let epoll = epoll::create(CreateFlags::CLOEXEC)?;
        // Edge-triggered, so that the alarm never has to be read.
        epoll::add(&epoll, &alarm.0, EventData::new_u64(ALARM_TOKEN), EventFlags::IN | EventFlags::ET)?;
        Ok(Self(epoll))
    }

    /// Starts afresh under the same number, so that later descriptors get the numbers that they would have had.
    pub(crate) fn reopen(&mut self, alarm: &Alarm) -> io::Result<()> {
        Ok(dup3(Self::new(alarm)?.0, &mut self.0, DupFlags::CLOEXEC)?)
    }

    pub(crate) fn change(&self, fd: RawFd, token: u64, old: Interest, new: Interest) -> io::Result<()> {
        // SAFETY: the number is only handed to `epoll_ctl`, which reports a closed one as EBADF.
        let fd = unsafe { BorrowedFd::borrow_raw(fd) };
        let mut flags = EventFlags::empty();
        flags.set(EventFlags::IN, new.readable);
        flags.set(EventFlags::OUT, new.writable);
        let data = EventData::new_u64(token);
        match (old.is_empty(), new.is_empty()) {
            (true, true) => {}
            (true, false) => epoll::add(&self.0, fd, data, flags)?,
            (false, false) => epoll::modify(&self.0, fd, data, flags)?,
            (false, true) => epoll::delete(&self.0, fd)?,
        }
        Ok(())
    }

    /// Calls `report` for each ready descriptor, in the kernel's order. A signal ends the wait early.
    pub(crate) fn wait(&self, timeout: Option<Duration>, mut report: impl FnMut(u64, Interest)) {
        // `epoll_wait` takes milliseconds as a C int.
        let longest = Duration::from_millis(i32::MAX as u64);
        let timeout = timeout.and_then(|timeout| Timespec::try_from(timeout.min(longest)).ok());
        let mut events = [MaybeUninit::<epoll::Event>::uninit(); BATCH];
        let Ok((ready, _)) = epoll::wait(&self.0, &mut events, timeout.as_ref()) else { return };
        for event in ready.iter() {
            let (token, flags) = (event.data.u64(), event.flags);
            if token == ALARM_TOKEN {
                continue;
            }
            // The next read or write is what tells the owner about an error or a hang-up.
            let broken = flags.intersects(EventFlags::ERR | EventFlags::HUP);
            let readable = broken || flags.contains(EventFlags::IN);
            let writable = broken || flags.contains(EventFlags::OUT);
            report(token, Interest { readable, writable });
        }
    }
}
