//! The system calls behind [`watch`](super::watch). Several are Linux's alone.

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::ptr;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::pipe::{PipeFlags, fcntl_setpipe_size, pipe_with};
use rustix::process::{Pid, Signal, getpid, getppid, set_parent_process_death_signal, setpgid, setsid};

const PIPE_BYTES: usize = 1 << 20;

const STOP_SIGNALS: [Signal; 4] = [Signal::INT, Signal::TERM, Signal::HUP, Signal::QUIT];

/// A pipe so large that a script's writes rarely have to queue, which would part them from their callback.
pub(crate) fn roomy_pipe() -> io::Result<(OwnedFd, OwnedFd)> {
    let (read_end, write_end) = pipe_with(PipeFlags::CLOEXEC)?;
    // The system may allow less, and the usual size works too.
    let _ = fcntl_setpipe_size(&write_end, PIPE_BYTES);
    Ok((read_end, write_end))
}

pub(crate) fn has_no_writer(pipe: impl AsFd) -> io::Result<bool> {
    let mut watched = [PollFd::new(&pipe, PollFlags::IN)];
    poll(&mut watched, Some(&Timespec::default()))?;
    Ok(watched[0].revents().contains(PollFlags::HUP))
}

pub(crate) fn has_one_thread() -> bool {
    std::fs::read_dir("/proc/self/task").ok().is_none_or(|threads| threads.count() == 1)
}

/// Ends a process that has run a script. `exit` would first free the JavaScript heap, and a fork would copy it for that.
pub(crate) fn exit_at_once(code: i32) -> ! {
    // There is nobody left to tell of a failure.
    let _ = io::Write::flush(&mut io::stdout());
    // SAFETY: `_exit` has no requirements.
    unsafe { libc::_exit(code) }
}

/// Forks, and returns the child's id in the parent. The child dies with its parent.
///
/// The child leads a session of its own. So it gets the terminal's signals once, through us, and can be signalled
/// together with its descendants. Unlike a background process group, it may still read from the terminal.
pub(crate) fn fork_session() -> io::Result<Option<Pid>> {
    assert!(has_one_thread(), "a thread was started before the fork");
    fork_with(|| setsid().map(drop))
}

/// Forks a process that [`fork_session`] has made, and that is known to have one thread. The child leads a group. A
/// session would cost far more, since the kernel's scheduler keeps a group of its own for each.
pub(crate) fn fork_group() -> io::Result<Option<Pid>> {
    fork_with(|| setpgid(None, None))
}

fn fork_with(detach: fn() -> rustix::io::Result<()>) -> io::Result<Option<Pid>> {
    let parent = getpid();
    // SAFETY: the process has one thread, so the child inherits no lock that another thread holds.
    let child = unsafe { libc::fork() };
    if child < 0 {
        return Err(io::Error::last_os_error());
    }
    if child == 0 {
        detach().expect("a new process leads no group");
        set_parent_process_death_signal(Some(Signal::KILL)).expect("SIGKILL is a valid signal");
        // The parent may have died before that was set.
        if getppid() != Some(parent) {
            std::process::exit(1);
        }
        minode_world::janitor::disown();
    }
    Ok(Pid::from_raw(child))
}

/// Holds back the signals that stop a watch, and the child's exit, so that they can be waited for.
///
/// A handler would do too, but a child forked later would inherit it.
pub(crate) struct BlockedSignals {
    blocked: libc::sigset_t,
    before: libc::sigset_t,
}

impl BlockedSignals {
    pub(crate) fn new() -> Self {
        let (mut blocked, mut before) = (MaybeUninit::zeroed(), MaybeUninit::zeroed());
        // SAFETY: both sets are zeroed, which is a valid value, and outlive the calls.
        unsafe {
            libc::sigemptyset(blocked.as_mut_ptr());
            for signal in STOP_SIGNALS.into_iter().chain([Signal::CHILD]) {
                libc::sigaddset(blocked.as_mut_ptr(), signal.as_raw());
            }
            libc::pthread_sigmask(libc::SIG_BLOCK, blocked.as_ptr(), before.as_mut_ptr());
            Self { blocked: blocked.assume_init(), before: before.assume_init() }
        }
    }

    /// Sleeps until a child exits or `patience` is over, or until a stop signal comes, which it returns.
    pub(crate) fn wait(&self, patience: Duration) -> Option<Signal> {
        let patience = libc::timespec { tv_sec: patience.as_secs() as _, tv_nsec: patience.subsec_nanos() as _ };
        // SAFETY: the set and the time are valid, and the signal's details may be left out.
        let caught = unsafe { libc::sigtimedwait(&self.blocked, ptr::null_mut(), &patience) };
        STOP_SIGNALS.into_iter().find(|signal| signal.as_raw() == caught)
    }
}

impl Drop for BlockedSignals {
    fn drop(&mut self) {
        // SAFETY: `before` is the mask that the system gave us.
        unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &self.before, ptr::null_mut()) };
    }
}
