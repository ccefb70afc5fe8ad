//! What carries a session's records.

use std::cell::Cell;
use std::rc::Rc;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction, js_string};
use minode_host::{invoke, native_function, next_tick_native};
use rustix::io::Errno;

use crate::bytes::new_buffer;
use crate::net::{Done, Stream, Written};

/// The layer below a session.
#[derive(Clone)]
pub(super) enum Lower {
    Stream(Stream),
    /// The library's adapter for any other Duplex, with `write`, `shutdown` and `setReading`.
    Script(JsObject),
}

impl Lower {
    pub(super) fn write(
        &self,
        records: &[u8],
        done: impl FnOnce() -> Done,
        context: &mut Context,
    ) -> Result<Written, Errno> {
        match self {
            Self::Stream(stream) => stream.write(&[records], done, context),
            Self::Script(adapter) => {
                let records = new_buffer(records, context).map_err(|_| Errno::NOMEM)?;
                call_later(adapter, js_string!("write"), &[records, callback(done(), context)], context);
                Ok(Written::Queued)
            }
        }
    }

    pub(super) fn shutdown(&self, done: Done, context: &mut Context) -> Result<(), Errno> {
        match self {
            Self::Stream(stream) => stream.shutdown(done, context),
            Self::Script(adapter) => {
                call_later(adapter, js_string!("shutdown"), &[callback(done, context)], context);
                Ok(())
            }
        }
    }

    pub(super) fn set_reading(&self, on: bool, context: &mut Context) {
        match self {
            Self::Stream(stream) if on => stream.read_start(context),
            Self::Stream(stream) => stream.read_stop(context),
            Self::Script(adapter) => call_later(adapter, js_string!("setReading"), &[on.into()], context),
        }
    }
}

/// Calls a method on a tick. A Duplex may answer a write at once, and must not find the session in the middle of one.
pub(super) fn call_later(target: &JsObject, method: JsString, args: &[JsValue], context: &mut Context) {
    fn call(args: &[JsValue], context: &mut Context) -> JsResult<()> {
        let [target, method, args @ ..] = args else { return Ok(()) };
        invoke(&target.to_object(context)?, method.to_string(context)?, args, context).map(drop)
    }
    next_tick_native(call, &[&[target.clone().into(), method.into()], args].concat(), context);
}

/// `done` as a Node-style callback, which counts only once.
pub(super) fn callback(done: Done, context: &Context) -> JsValue {
    #[derive(boa_gc::Trace, boa_gc::Finalize)]
    struct Once(#[unsafe_ignore_trace] Rc<Cell<Option<Done>>>);

    let call = |_: &JsValue, args: &[JsValue], once: &Once, context: &mut Context| {
        let outcome = if args.get_or_undefined(0).to_boolean() { Err(Errno::PIPE) } else { Ok(()) };
        if let Some(done) = once.0.take() {
            done(outcome, context);
        }
        Ok(JsValue::undefined())
    };
    let body = NativeFunction::from_copy_closure_with_captures(call, Once(Rc::new(Cell::new(Some(done)))));
    native_function("done", 1, body, context).into()
}
