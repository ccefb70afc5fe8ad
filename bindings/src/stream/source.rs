//! Feeding a stream from an iterator, for `Readable.from`.

use std::cell::Cell;

use boa_engine::object::builtins::{JsFunction, JsPromise};
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction, js_error, js_string};
use boa_gc::{Finalize, Gc, Trace};
use minode_engine::{Properties, error_value};
use minode_host::{call_method, errors, invoke, native_function};

use super::is_thenable;
use super::state::Held;

#[derive(Trace, Finalize)]
struct Source {
    stream: JsObject,
    iterator: JsObject,
    is_async: bool,
    is_pulling: Cell<bool>,
    /// What goes on after a promise, and what takes its rejection. They are made for the first one.
    handlers: Held<Option<(JsFunction, JsFunction)>>,
}

/// Makes the stream's `_read`. Plain values from a plain iterator cost no microtask.
pub(super) fn puller(stream: JsObject, iterator: JsObject, is_async: bool, context: &mut Context) -> JsObject {
    let source =
        Gc::new(Source { stream, iterator, is_async, is_pulling: Cell::new(false), handlers: Held::default() });
    let start: Body = |source, _, context| if source.is_pulling.replace(true) { Ok(()) } else { pull(source, context) };
    bind(&source, start, context).into()
}

type Body = fn(&Gc<Source>, &JsValue, &mut Context) -> JsResult<()>;

/// A function that runs `body` with its first argument, and destroys the stream if that throws.
fn bind(source: &Gc<Source>, body: Body, context: &mut Context) -> JsFunction {
    let function = NativeFunction::from_copy_closure_with_captures(
        move |_, args, source, context| {
            if let Err(error) = body(source, args.get_or_undefined(0), context) {
                invoke(&source.stream, js_string!("destroy"), &[error_value(error, context)?], context)?;
            }
            Ok(JsValue::undefined())
        },
        source.clone(),
    );
    native_function("", 0, function, context)
}

fn pull(source: &Gc<Source>, context: &mut Context) -> JsResult<()> {
    loop {
        let result = call_method(&source.iterator, js_string!("next"), &[], context)?;
        if source.is_async {
            return wait_for(source, result, context);
        }
        let Some(value) = source.unpack(&result, context)? else { return Ok(()) };
        if is_thenable(&value, context)? {
            return wait_for(source, value, context);
        }
        if !source.push(value, context)? {
            return Ok(());
        }
    }
}

fn wait_for(source: &Gc<Source>, promise: JsValue, context: &mut Context) -> JsResult<()> {
    let (go_on, fail) = source.handlers.get().unwrap_or_else(|| {
        let rethrow: Body = |_, error, _| Err(boa_engine::JsError::from_opaque(error.clone()));
        let handlers = (bind(source, resume, context), bind(source, rethrow, context));
        source.handlers.set(Some(handlers.clone()));
        handlers
    });
    JsPromise::resolve(promise, context)?.then(Some(go_on), Some(fail), context).map(drop)
}

/// `settled` is an async iterator's result, or the value of a promise that a plain one gave.
fn resume(source: &Gc<Source>, settled: &JsValue, context: &mut Context) -> JsResult<()> {
    let value = if source.is_async { source.unpack(settled, context)? } else { Some(settled.clone()) };
    let Some(value) = value else { return Ok(()) };
    if source.push(value, context)? { pull(source, context) } else { Ok(()) }
}

impl Source {
    /// The value in an iterator's result. The last result has none, and ends the stream.
    fn unpack(&self, result: &JsValue, context: &mut Context) -> JsResult<Option<JsValue>> {
        if result.is_null_or_undefined() {
            return Err(js_error!(TypeError: "Iterator result {} is not an object", result.display()));
        }
        let result = result.to_object(context)?;
        if result.read(js_string!("done"), context)?.to_boolean() {
            return call_method(&self.stream, js_string!("push"), &[JsValue::null()], context).map(|_| None);
        }
        result.read(js_string!("value"), context).map(Some)
    }

    /// Tells whether more is welcome.
    fn push(&self, value: JsValue, context: &mut Context) -> JsResult<bool> {
        if value.is_null() {
            return Err(errors::ERR_STREAM_NULL_VALUES.into_js(context));
        }
        let wants_more = call_method(&self.stream, js_string!("push"), &[value], context)?.to_boolean();
        self.is_pulling.set(wants_more);
        Ok(wants_more)
    }
}
