//! What happens to an error that nothing caught.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use boa_engine::{Context, JsError, JsObject, JsResult, JsString, JsValue, js_string};
use minode_loop::trace::Event;

use crate::{Host, Thrown, exit, host, narration, timers};

/// The exit code when an `uncaughtException` listener throws.
const HANDLER_FAILED: i32 = 7;

/// How the error came to be uncaught.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// It was thrown.
    Exception,
    /// It rejected a promise.
    Rejection,
}

/// Takes an error that nothing caught.
pub type Reporter = Rc<dyn Fn(&JsValue, &mut Context)>;

#[derive(Default)]
pub(crate) struct Handlers {
    pub(crate) capture: RefCell<Option<JsObject>>,
    reporter: RefCell<Option<Reporter>>,
    last_resort: RefCell<Option<Reporter>>,
    aborts: Cell<bool>,
}

/// Makes an error that no capture callback takes end the process with `SIGABRT`, which leaves a core file.
pub fn abort_on_uncaught() {
    host().state::<Handlers>().aborts.set(true);
}

/// Sends a fatal error to `reporter` rather than to standard error, as a worker does.
pub fn set_reporter(reporter: Reporter) {
    host().state::<Handlers>().reporter.replace(Some(reporter));
}

/// Gives errors that no listener takes to `handler`, after which the runtime goes on, as a REPL does.
pub fn set_last_resort(handler: Reporter) {
    host().state::<Handlers>().last_resort.replace(Some(handler));
}

/// Deals with `error` as an uncaught exception. Returns only if a listener took it, or in a worker.
pub fn raise(error: JsError, context: &mut Context) -> Thrown {
    if let Ok(value) = minode_engine::error_value(error, context) {
        raise_value(value, Origin::Exception, context);
    }
    Thrown
}

/// Like [`raise`], for a value.
pub fn raise_value(error: JsValue, origin: Origin, context: &mut Context) {
    narration::report_error(&host(), &error, None, context);
    raise_reported(error, origin, context);
}

/// The same for an error that the trace has been told of.
pub(crate) fn raise_reported(error: JsValue, origin: Origin, context: &mut Context) {
    let host = host();
    if host.is_stopped() {
        return;
    }
    let handlers = host.state::<Handlers>();
    if handlers.aborts.get() && handlers.capture.borrow().is_none() {
        report(&host, &error, context);
        std::process::abort();
    }
    match offer(&host, &error, origin, context) {
        // The empty immediate ensures another check phase, and so a drain for what the thrower queued.
        Ok(true) => timers::queue_empty_immediate(&host, context),
        Ok(false) => {
            if !host.ending.is_exiting() {
                exit::set_code(Some(1));
                // The first error is the one to show.
                let _ = exit::announce(&host, context);
            }
            report(&host, &error, context);
            // A worker whose `exit` listener throws keeps the code that it was ending with.
            exit::now(exit::code().unwrap_or(i32::from(!host.options().is_worker)), context);
        }
        Err(failure) => {
            if let Ok(failure) = minode_engine::error_value(failure, context) {
                report(&host, &failure, context);
                exit::now(if host.options().is_worker { 1 } else { HANDLER_FAILED }, context);
            }
        }
    }
}

/// Returns whether anything took the error.
fn offer(host: &Host, error: &JsValue, origin: Origin, context: &mut Context) -> JsResult<bool> {
    let origin = if origin == Origin::Rejection { "unhandledRejection" } else { "uncaughtException" };
    let args = [error.clone(), JsString::from(origin).into()];
    host.emit("uncaughtExceptionMonitor", &args, context)?;
    let capture = host.state::<Handlers>().capture.borrow().clone();
    match capture {
        Some(capture) => minode_engine::call(&capture, &JsValue::undefined(), &args[..1], context).map(|_| true),
        None if host.emit("uncaughtException", &args, context)? => Ok(true),
        None => {
            let last_resort = host.state::<Handlers>().last_resort.borrow().clone();
            Ok(last_resort.map(|handler| handler(error, context)).is_some())
        }
    }
}

fn report(host: &Host, error: &JsValue, context: &mut Context) {
    let reporter = host.state::<Handlers>().reporter.borrow().clone();
    if let Some(reporter) = reporter {
        return reporter(error, context);
    }
    let frame = minode_engine::error_frame(error, context).unwrap_or_default();
    let shown = match error.as_string() {
        Some(text) => text.to_std_string_lossy(),
        None => (host.services.inspect)(error, context).unwrap_or_else(|_| error.display().to_string()),
    };
    print_fatal(host, &frame, &without_brackets(shown, error, context), context);
}

/// `inspect` puts an error with no stack frames in brackets. On Node a fatal one always has some of Node's own.
fn without_brackets(shown: String, error: &JsValue, context: &mut Context) -> String {
    let stack = error.as_object().and_then(|error| error.get(js_string!("stack"), context).ok()?.as_string());
    let stack = stack.map(|stack| stack.to_std_string_lossy()).filter(|stack| !stack.is_empty());
    stack.and_then(|stack| Some(format!("{stack}{}", shown.strip_prefix(&format!("[{stack}]"))?))).unwrap_or(shown)
}

/// Reports a panic. No JavaScript can run after one.
pub(crate) fn report_fault(host: &Host, fault: &str, context: &Context) {
    print_fatal(host, "", &format!("minode: {fault}"), context);
}

/// Goes past `process.stderr`, which may be patched or broken.
fn print_fatal(host: &Host, frame: &str, message: &str, context: &Context) {
    host.event_loop()
        .emit(|| Event::Fatal { message: crate::modules::source_maps::map_stack(message), frame: frame.to_owned() });
    let gap = if frame.is_empty() && message.contains("^\n") { "" } else { "\n" };
    let text = format!("{frame}{gap}{message}\n\nminode v{}\n", env!("CARGO_PKG_VERSION"));
    host.note_output(2, text.as_bytes(), context);
    // If this fails too, nowhere is left to say so.
    let _ = std::io::Write::write_all(&mut std::io::stderr(), text.as_bytes());
}
