//! How a runtime ends: `beforeExit`, `exit`, and the exit code.

use std::cell::{Cell, RefCell};
use std::sync::atomic::Ordering;

use boa_engine::{Context, JsError, JsResult, JsValue, js_string};
use minode_loop::trace::{Event, Phase};

use crate::{Host, Task, TaskKind, drain, host};

type Hook = Box<dyn FnOnce(&mut Context)>;

#[derive(Default)]
pub(crate) struct Ending {
    code: Cell<Option<i32>>,
    fallback: Cell<Option<i32>>,
    exiting: Cell<bool>,
    /// The code with which a worker's runtime was ended.
    ended: Cell<Option<i32>>,
    hooks: RefCell<Vec<Hook>>,
}

impl Ending {
    pub(crate) fn ended(&self) -> Option<i32> {
        self.ended.get()
    }

    pub(crate) fn is_exiting(&self) -> bool {
        self.exiting.get()
    }
}

/// `process.exitCode`.
pub fn code() -> Option<i32> {
    host().ending.code.get()
}

/// Sets `process.exitCode`.
pub fn set_code(code: Option<i32>) {
    host().ending.code.set(code);
}

/// Sets the code for a loop that runs dry with no exit code set: 13 while a top-level `await` has not settled.
pub fn set_fallback_code(code: Option<i32>) {
    host().ending.fallback.set(code);
}

/// Runs `hook` however the runtime ends, after the `exit` event. The hook added last runs first.
pub fn at_exit(hook: impl FnOnce(&mut Context) + 'static) {
    host().ending.hooks.borrow_mut().push(Box::new(hook));
}

/// Emits `exit`, unless that has been done.
pub(crate) fn announce(host: &Host, context: &mut Context) -> JsResult<()> {
    if host.ending.exiting.replace(true) {
        return Ok(());
    }
    if let Some(process) = host.process.get() {
        process.set(js_string!("_exiting"), true, false, context)?;
    }
    host.emit("exit", &[host.ending.code.get().unwrap_or(0).into()], context).map(drop)
}

/// Ends the runtime with no further event. On the main thread it ends the process; in a worker it returns the error
/// with which the caller unwinds JavaScript.
pub fn now(code: i32, context: &mut Context) -> JsError {
    let host = host();
    let event_loop = host.event_loop();
    if host.ending.ended.get().is_none() {
        host.ending.ended.set(Some(code));
        crate::examination::end((!host.is_stopped()).then_some(context));
        event_loop.emit(|| Event::Exiting { code, at: host.position(context) });
        host.options().stop.store(true, Ordering::Relaxed);
        event_loop.halt();
        host.ending.hooks.take().into_iter().rev().for_each(|hook| hook(context));
    }
    if !host.options().is_worker {
        event_loop.schedule().join_pool();
        let code = minode_world::finish().map_or_else(report_unfinished, |()| code);
        let _ = std::io::Write::flush(&mut std::io::stdout());
        #[cfg(counting)]
        write_counts();
        // SAFETY: `_exit` has no requirements. Unlike `exit` it does not free the JavaScript heap, object by object.
        unsafe { libc::_exit(code) };
    }
    minode_engine::termination()
}

/// Saves the counts that guide the `dist` build, which LLVM would leave to a handler that `_exit` skips.
#[cfg(counting)]
fn write_counts() {
    unsafe extern "C" {
        safe fn __llvm_profile_write_file() -> libc::c_int;
    }
    __llvm_profile_write_file();
}

/// Gives the exit code for a sealed run whose files could not be kept.
fn report_unfinished(error: std::io::Error) -> i32 {
    eprintln!("minode: {error}");
    1
}

/// Emits `beforeExit` until the loop stays dry, and then `exit`.
pub(crate) fn wind_down(host: &Host, context: &mut Context) {
    let event_loop = host.event_loop();
    loop {
        event_loop.enter(Phase::Exit);
        Task::new(TaskKind::BeforeExit, "beforeExit", context)
            .run(context, |context| host.emit("beforeExit", &[JsValue::from(code().unwrap_or(0))], context));
        if !event_loop.is_alive() {
            break;
        }
        event_loop.run(context);
    }
    set_code(code().or(host.ending.fallback.get()));
    let task = Task::new(TaskKind::Exit, "exit", context);
    let _ = host.enter(&task, context, |context| announce(host, context));
    drain::run_microtasks(host, context);
}
