//! Signals as loop events: a handler writes the number to a pipe, which the poll phase reads last.

use std::collections::BTreeMap;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};
use std::ptr;
use std::rc::{Rc, Weak};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use rustix::pipe::{PipeFlags, pipe_with};
use signal_hook::SigId;

use crate::handle::{Handle, Kind};
use crate::{HandleId, Interest, Loop};

/// For each signal ever listened for: the number of listeners in all loops, and whether it takes its default action.
static LISTENERS: Mutex<BTreeMap<i32, (usize, Arc<AtomicBool>)>> = Mutex::new(BTreeMap::new());

const FAULTS: [i32; 4] = [libc::SIGBUS, libc::SIGFPE, libc::SIGILL, libc::SIGSEGV];
const IGNORED_BY_DEFAULT: [i32; 4] = [libc::SIGCHLD, libc::SIGCONT, libc::SIGURG, libc::SIGWINCH];

/// Keeps a signal from taking its default action, and has it reported to one loop.
pub(crate) struct Subscription {
    forwarder: Rc<Forwarder>,
}

/// The handler of one signal for one loop.
pub(crate) struct Forwarder {
    signal: i32,
    action: SigId,
}

/// A loop's pipe, and the signals that are written to it.
pub(crate) struct SignalPipe {
    reader: Rc<OwnedFd>,
    writer: Arc<OwnedFd>,
    forwarders: BTreeMap<i32, Weak<Forwarder>>,
}

/// Makes a write past the file size limit fail with `EFBIG` rather than kill the process. Children are not affected.
pub fn survive_file_size_limit() -> io::Result<()> {
    signal_hook::flag::register(libc::SIGXFSZ, Arc::default()).map(drop)
}

/// Ends or stops the process as `signal` would if it had no handler. It may be called in that signal's handler.
pub fn take_default_action(signal: i32) {
    let (mut handled, mut only, mut mask) = (MaybeUninit::zeroed(), MaybeUninit::zeroed(), MaybeUninit::zeroed());
    let default = MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: every value is zeroed, which is valid for it and makes an action `SIG_DFL`. All calls are
    // async-signal-safe.
    unsafe {
        libc::sigaction(signal, default.as_ptr(), handled.as_mut_ptr());
        libc::sigaddset(only.as_mut_ptr(), signal);
        libc::pthread_sigmask(libc::SIG_UNBLOCK, only.as_ptr(), mask.as_mut_ptr());
        libc::raise(signal);
        // The process was stopped, and has been continued.
        libc::pthread_sigmask(libc::SIG_SETMASK, mask.as_ptr(), ptr::null_mut());
        libc::sigaction(signal, handled.as_ptr(), ptr::null_mut());
    }
}

impl Forwarder {
    fn new(signal: i32, writer: Arc<OwnedFd>) -> io::Result<Self> {
        let number = u8::try_from(signal).ok().filter(|_| !matches!(signal, libc::SIGKILL | libc::SIGSTOP));
        let number = number.ok_or(io::Error::from_raw_os_error(libc::EINVAL))?;
        let forward = move |details: &libc::siginfo_t| {
            // After a real fault, which the kernel marks with a positive code, the instruction would only be tried again.
            if FAULTS.contains(&signal) && details.si_code > 0 {
                take_default_action(signal);
            }
            // A full pipe holds 65,536 undelivered signals; one more can be dropped.
            let _ = rustix::io::write(&writer, &[number]);
        };
        // SAFETY: the handler makes only async-signal-safe calls, cannot panic, and does not return from a fault.
        let action = unsafe { signal_hook_registry::register_unchecked(signal, forward) }?;

        let mut listeners = LISTENERS.lock().unwrap_or_else(PoisonError::into_inner);
        let (count, use_default) = listeners.entry(signal).or_insert_with(|| {
            let use_default = Arc::new(AtomicBool::new(false));
            // The handler stays installed for good, so it has to stand in for the default action.
            if !IGNORED_BY_DEFAULT.contains(&signal) {
                let is_due = Arc::clone(&use_default);
                let stand_in = move || {
                    if is_due.load(Ordering::SeqCst) {
                        take_default_action(signal);
                    }
                };
                // SAFETY: the handler reads an atomic and makes async-signal-safe calls.
                let _ = unsafe { signal_hook_registry::register_signal_unchecked(signal, stand_in) };
            }
            (0, use_default)
        });
        *count += 1;
        use_default.store(false, Ordering::SeqCst);
        Ok(Self { signal, action })
    }
}

impl Drop for Forwarder {
    fn drop(&mut self) {
        signal_hook::low_level::unregister(self.action);
        let mut listeners = LISTENERS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((count, use_default)) = listeners.get_mut(&self.signal) {
            *count -= 1;
            use_default.store(*count == 0, Ordering::SeqCst);
        }
    }
}

impl<C: 'static> Loop<C> {
    /// Makes an active handle whose callback runs once for each delivery of `signal`, at the end of a poll batch.
    /// When the last such handle is closed, the signal has its default action again.
    pub fn signal(&self, signal: i32, callback: impl Fn(&mut C) + 'static) -> io::Result<HandleId> {
        let mut slot = self.signal_pipe.borrow_mut();
        let pipe = match &mut *slot {
            Some(pipe) => pipe,
            None => slot.insert(self.open_signal_pipe()?),
        };
        let forwarder = match pipe.forwarders.get(&signal).and_then(Weak::upgrade) {
            Some(forwarder) => forwarder,
            None => Rc::new(Forwarder::new(signal, Arc::clone(&pipe.writer))?),
        };
        pipe.forwarders.insert(signal, Rc::downgrade(&forwarder));

        let id = self.open(Kind::Signal { subscription: Subscription { forwarder }, callback: Rc::new(callback) });
        let state = &mut *self.state.borrow_mut();
        state.signals.push(id);
        self.update(state, id, |handle| handle.active = true);
        Ok(id)
    }

    /// How many descriptors the loop has for signals. `None` while a signal waits in them.
    pub fn idle_signal_descriptors(&self) -> Option<usize> {
        let Some(pipe) = &*self.signal_pipe.borrow() else { return Some(0) };
        (rustix::io::ioctl_fionread(&pipe.reader) == Ok(0)).then_some(2)
    }

    /// Drops the signals that wait, as those of an earlier fork do, with which this process shares the pipe.
    pub fn forget_signals(&self) {
        if let Some(pipe) = &*self.signal_pipe.borrow() {
            while rustix::io::read(&pipe.reader, &mut [0; 512]).is_ok_and(|count| count > 0) {}
        }
    }

    fn open_signal_pipe(&self) -> io::Result<SignalPipe> {
        let (reader, writer) = pipe_with(PipeFlags::CLOEXEC | PipeFlags::NONBLOCK)?;
        let (this, reader) = (Weak::clone(&self.this), Rc::new(reader));
        let watched = Rc::clone(&reader);
        let id = self.watch_last(reader.as_raw_fd(), move |_, context| {
            let mut numbers = [0; 512];
            let count = rustix::io::read(&watched, &mut numbers).unwrap_or(0);
            if let Some(this) = this.upgrade() {
                numbers[..count].iter().for_each(|&number| this.deliver_signal(number.into(), context));
            }
        });
        self.set_referenced(id, false);
        self.set_interest(id, Interest::READABLE)?;
        Ok(SignalPipe { reader, writer: Arc::new(writer), forwarders: BTreeMap::new() })
    }

    fn deliver_signal(&self, signal: i32, context: &mut C) {
        let listeners = self.state.borrow().signals.clone();
        for id in listeners {
            let listens = matches!(
                self.state.borrow().handles.get(id),
                Some(Handle { kind: Kind::Signal { subscription, .. }, active: true, .. })
                    if subscription.forwarder.signal == signal
            );
            if listens {
                self.call(id, context);
            }
        }
    }
}
