//! What can cut a script short: its `timeout`, and `breakOnSigint`.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use boa_engine::value::TryFromJs;
use boa_engine::{Context, JsError, JsResult, JsValue};
use minode_engine::Brake;
use minode_host::modules::function_once;
use minode_host::{errors, host};

/// How often the watching thread looks for a signal.
const SIGNAL_CHECKS: Duration = Duration::from_millis(5);

static HAS_SIGINT: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, TryFromJs)]
#[boa(rename_all = "camelCase")]
pub(super) struct Limits {
    /// In milliseconds.
    timeout: Option<u32>,
    break_on_sigint: bool,
}

/// While it lives, `SIGINT` only sets [`HAS_SIGINT`]. It holds the action to put back.
struct CaughtSigint(libc::sigaction);

impl CaughtSigint {
    fn begin() -> Self {
        extern "C" fn note(_: i32) {
            HAS_SIGINT.store(true, Ordering::SeqCst);
        }
        // SAFETY: zeroes are a valid action, and the handler only stores to an atomic.
        unsafe {
            let (mut action, mut earlier): (libc::sigaction, libc::sigaction) = std::mem::zeroed();
            action.sa_sigaction = note as extern "C" fn(i32) as usize;
            action.sa_flags = libc::SA_RESTART;
            libc::sigaction(libc::SIGINT, &action, &mut earlier);
            Self(earlier)
        }
    }
}

impl Drop for CaughtSigint {
    fn drop(&mut self) {
        // SAFETY: the action is the one that was in place before.
        unsafe { libc::sigaction(libc::SIGINT, &self.0, std::ptr::null_mut()) };
    }
}

/// Waits until the script has ended or must. Returns whether it must.
fn must_stop(limits: Limits, ended: &mpsc::Receiver<()>) -> bool {
    let (start, timeout) = (Instant::now(), limits.timeout.map(|timeout| Duration::from_millis(timeout.into())));
    loop {
        let left = timeout.unwrap_or(Duration::MAX).saturating_sub(start.elapsed());
        if left.is_zero() || (limits.break_on_sigint && HAS_SIGINT.load(Ordering::SeqCst)) {
            return true;
        }
        let wait = if limits.break_on_sigint { left.min(SIGNAL_CHECKS) } else { left };
        if ended.recv_timeout(wait) != Err(RecvTimeoutError::Timeout) {
            return false;
        }
    }
}

/// The flag of the innermost script that has a timeout.
#[derive(Default)]
struct Innermost(RefCell<Option<Arc<AtomicBool>>>);

pub(super) fn run_within(
    limits: Limits,
    work: impl FnOnce(&mut Context) -> JsResult<JsValue> + 'static,
    context: &mut Context,
) -> JsResult<JsValue> {
    if limits.timeout.is_none() && !limits.break_on_sigint {
        return work(context);
    }
    let host = host();
    let caught = limits.break_on_sigint.then(CaughtSigint::begin);
    host.event_loop().note_outside("a vm timeout");
    let expired = Arc::new(AtomicBool::new(false));
    let innermost = host.state::<Innermost>();
    let outer = innermost.0.replace(Some(expired.clone()));
    minode_engine::set_interrupt_flag(Some(expired.clone()));
    let body = function_once(|_, context| work(context), context);
    let result = Brake::with(context, |brake, context| {
        let result = std::thread::scope(|threads| {
            // Dropping the sender ends the watch.
            let (_running, ended) = mpsc::channel::<()>();
            let expired = &expired;
            let watch = move || {
                if must_stop(limits, &ended) {
                    expired.store(true, Ordering::SeqCst);
                    brake.pull();
                }
            };
            std::thread::Builder::new().spawn_scoped(threads, watch).map_err(JsError::from_rust)?;
            minode_engine::call(&body, &JsValue::undefined(), &[], context)
        });
        brake.release();
        if outer.as_ref().is_some_and(|outer| outer.load(Ordering::SeqCst)) {
            brake.pull();
        }
        result
    });
    innermost.0.replace(outer.clone());
    minode_engine::set_interrupt_flag(outer.or_else(|| host.options().is_worker.then(|| host.options().stop.clone())));

    let was_interrupted = caught.map(drop).is_some() && HAS_SIGINT.swap(false, Ordering::SeqCst);
    match result {
        Err(error) if minode_engine::is_termination(&error) && expired.load(Ordering::SeqCst) && !host.is_stopped() => {
            Err(match limits.timeout.filter(|_| !was_interrupted) {
                Some(timeout) => errors::ERR_SCRIPT_EXECUTION_TIMEOUT.with([&timeout]).into_js(context),
                None => errors::ERR_SCRIPT_EXECUTION_INTERRUPTED.into_js(context),
            })
        }
        other => other,
    }
}
