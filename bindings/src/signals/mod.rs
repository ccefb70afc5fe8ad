//! Signals by name, and listening for them.

use std::sync::atomic::{AtomicUsize, Ordering};

use boa_engine::{Context, JsObject, JsResult, JsValue, NativeFunction};
use minode_host::errors::{OrThrow, errno_error, errno_of};
use minode_host::{Exports, Task, TaskKind, host, native_function};

/// Each signal's name and number. Of two names for one number, the usual one comes first.
pub(crate) const SIGNALS: [(&str, i32); 33] = [
    ("SIGHUP", libc::SIGHUP),
    ("SIGINT", libc::SIGINT),
    ("SIGQUIT", libc::SIGQUIT),
    ("SIGILL", libc::SIGILL),
    ("SIGTRAP", libc::SIGTRAP),
    ("SIGABRT", libc::SIGABRT),
    ("SIGIOT", libc::SIGIOT),
    ("SIGBUS", libc::SIGBUS),
    ("SIGFPE", libc::SIGFPE),
    ("SIGKILL", libc::SIGKILL),
    ("SIGUSR1", libc::SIGUSR1),
    ("SIGSEGV", libc::SIGSEGV),
    ("SIGUSR2", libc::SIGUSR2),
    ("SIGPIPE", libc::SIGPIPE),
    ("SIGALRM", libc::SIGALRM),
    ("SIGTERM", libc::SIGTERM),
    ("SIGCHLD", libc::SIGCHLD),
    ("SIGSTKFLT", libc::SIGSTKFLT),
    ("SIGCONT", libc::SIGCONT),
    ("SIGSTOP", libc::SIGSTOP),
    ("SIGTSTP", libc::SIGTSTP),
    ("SIGTTIN", libc::SIGTTIN),
    ("SIGTTOU", libc::SIGTTOU),
    ("SIGURG", libc::SIGURG),
    ("SIGXCPU", libc::SIGXCPU),
    ("SIGXFSZ", libc::SIGXFSZ),
    ("SIGVTALRM", libc::SIGVTALRM),
    ("SIGPROF", libc::SIGPROF),
    ("SIGWINCH", libc::SIGWINCH),
    ("SIGIO", libc::SIGIO),
    ("SIGPOLL", libc::SIGPOLL),
    ("SIGPWR", libc::SIGPWR),
    ("SIGSYS", libc::SIGSYS),
];

/// How many listeners each signal has, in all threads. Signal handlers read it.
static LISTENERS: [AtomicUsize; 32] = [const { AtomicUsize::new(0) }; 32];

/// Runs `clean_up` when `signal` is about to end the process because nobody listens for it.
///
/// # Safety
/// `clean_up` runs in a signal handler, so it must be async-signal-safe.
pub(crate) unsafe fn before_dying_of(signal: i32, clean_up: impl Fn() + Send + Sync + 'static) {
    let handler = move || {
        if LISTENERS.get(signal as usize).is_some_and(|count| count.load(Ordering::SeqCst) == 0) {
            clean_up();
            minode_loop::take_default_action(signal);
        }
    };
    // SAFETY: besides `clean_up`, the handler reads an atomic and makes async-signal-safe calls.
    let _ = unsafe { signal_hook::low_level::register(signal, handler) };
}

fn numbers(context: &mut Context) -> JsObject {
    let table = JsObject::with_null_proto();
    for (name, number) in SIGNALS {
        Exports::on(&table, context).value(name, number);
    }
    table
}

/// Returns a function that stops listening.
fn listen(signal: i32, listener: JsObject, context: &mut Context) -> JsResult<JsValue> {
    let failure = |errno| errno_error(errno, "uv_signal_start", None);
    let count = LISTENERS.get(signal as usize).ok_or_else(|| failure(-libc::EINVAL)).or_throw(context)?;
    let host = host();
    let task = Task::new(TaskKind::Handle, "process.on(signal)", context);
    let tag = task.tag("SignalWrap", None);
    let deliver = move |context: &mut Context| drop(task.call(&listener, &JsValue::undefined(), &[], context));
    let handle =
        host.event_loop().signal(signal, deliver).map_err(|error| failure(errno_of(error))).or_throw(context)?;
    host.event_loop().set_referenced(handle, false);
    host.event_loop().set_tag(handle, tag);
    count.fetch_add(1, Ordering::SeqCst);
    let stop = NativeFunction::from_copy_closure(move |_, _, _| {
        count.fetch_sub(1, Ordering::SeqCst);
        minode_host::host().event_loop().close(handle, |_| {});
        Ok(JsValue::undefined())
    });
    Ok(native_function("stop", 0, stop, context).into())
}

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports.function("numbers", numbers).function("listen", listen);
}
