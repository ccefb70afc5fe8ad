//! The `timeout` of a script.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use boa_engine::{Context, JsError, JsResult, JsValue};
use minode_engine::Brake;
use minode_host::modules::function_once;
use minode_host::{errors, host};

/// The flag of the innermost script that has a timeout.
#[derive(Default)]
struct Innermost(RefCell<Option<Arc<AtomicBool>>>);

pub(super) fn run_within(
    milliseconds: u32,
    work: impl FnOnce(&mut Context) -> JsResult<JsValue> + 'static,
    context: &mut Context,
) -> JsResult<JsValue> {
    let host = host();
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
                if ended.recv_timeout(Duration::from_millis(milliseconds.into())) == Err(RecvTimeoutError::Timeout) {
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

    match result {
        Err(error) if minode_engine::is_termination(&error) && expired.load(Ordering::SeqCst) && !host.is_stopped() => {
            Err(errors::ERR_SCRIPT_EXECUTION_TIMEOUT.with([&milliseconds]).into_js(context))
        }
        other => other,
    }
}
