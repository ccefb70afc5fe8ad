//! The part of the trace that says what a callback is about: its function, its event, its promise job and its error.
//!
//! Most of it costs time at every call, so it is sent only in a run that is [narrated](crate::Options::narrates).

mod errors;
mod events;
pub(crate) mod promises;

use std::cell::Cell;

use boa_engine::{Context, JsResult};
use minode_engine::{Probes, UserFunction};
use minode_loop::trace::{Event, TaskId};

pub(crate) use self::errors::report_error;
pub use self::events::{emitting, name_event};
use crate::{Host, host};

thread_local! {
    static IS_ON: Cell<bool> = const { Cell::new(false) };
    /// The running callback has not come to any of the user's own functions yet.
    static IS_NAMELESS: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread's run is narrated.
#[inline]
pub fn is_on() -> bool {
    IS_ON.get()
}

/// Sends an event that only a narrated run has.
#[inline]
pub fn tell(event: impl FnOnce() -> Option<Event>) {
    if is_on()
        && let Some(event) = event()
    {
        host().event_loop().emit(|| event);
    }
}

/// Sets up a runtime whose trace is on.
pub(crate) fn install(narrates: bool, context: &mut Context) -> JsResult<()> {
    IS_ON.set(narrates);
    if narrates {
        minode_engine::set_probes(Probes {
            wants_entry: || IS_NAMELESS.get(),
            entered: |function, _| name_function(function),
            returning: promises::note_return,
        });
    }
    promises::watch_methods(context)
}

/// Reports that a callback of `task` begins. One inside another is a part of that.
#[cold]
pub(crate) fn begin_callback(host: &Host, task: TaskId) {
    host.event_loop().emit(|| Event::Started { task });
    if is_on() && host.running_task() == TaskId::NONE {
        IS_NAMELESS.set(true);
        promises::forget_return(host);
    }
}

fn name_function(UserFunction { at, name }: UserFunction) {
    let host = host();
    // A source map may show that it came into a bundle from a package.
    if let Some(at) = host.own_line(at) {
        name_event();
        IS_NAMELESS.set(false);
        host.event_loop().emit(|| Event::Entered { at, name: name.map(|name| (*name).into()) });
    }
}
