//! `emit`.

use std::cell::Cell;

use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsArgs, JsError, JsObject, JsResult, JsValue, js_error, js_string};
use minode_engine::{Callable, Properties};
use minode_host::{host, invoke, library, narration};

use super::Shared;
use super::table::{self, Entry};

/// About as deep as Node gets. The engine counts only JavaScript calls, and listeners can be native all the way down.
const MAX_NESTING: u32 = 3000;

thread_local! {
    static NESTING: Cell<u32> = const { Cell::new(0) };
}

/// `args` is the event followed by what its listeners receive.
pub(super) fn emit(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let outer = NESTING.get();
    if outer >= MAX_NESTING {
        return Err(js_error!(RangeError: "Maximum call stack size exceeded"));
    }
    NESTING.set(outer + 1);
    let result = dispatch(this, args, context);
    NESTING.set(outer);
    result
}

fn dispatch(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let emitter = this.to_object(context)?;
    let event = args.get_or_undefined(0).to_property_key(context)?;
    let payload = args.get(1..).unwrap_or_default();

    let is_error = matches!(&event, PropertyKey::String(name) if name == &js_string!("error"));
    if is_error {
        tell_monitors(&emitter, payload, context)?;
    }

    let entry = table::entry(&emitter, &event, context)?;
    if let Entry::Empty = entry {
        return if is_error { Err(unhandled(payload, context)?) } else { Ok(false.into()) };
    }
    for listener in entry.snapshot(context)? {
        let listener = listener.as_callable().ok_or_else(|| js_error!(TypeError: "listener is not a function"))?;
        let result = narration::emitting(&emitter, &event, || listener.run(this, payload, context))?;
        if result.is_object() {
            watch_for_rejection(&emitter, result, args, context)?;
        }
    }
    Ok(true.into())
}

fn tell_monitors(emitter: &JsObject, payload: &[JsValue], context: &mut Context) -> JsResult<()> {
    let monitor = host().state::<Shared>().error_monitor.clone();
    if !table::entry(emitter, &monitor.clone().into(), context)?.is_empty() {
        invoke(emitter, js_string!("emit"), &[&[monitor.into()], payload].concat(), context)?;
    }
    Ok(())
}

/// What an `error` event that nobody listens to throws.
fn unhandled(payload: &[JsValue], context: &mut Context) -> JsResult<JsError> {
    let reason = payload.get_or_undefined(0).clone();
    let error_class = context.intrinsics().constructors().error().constructor();
    if reason.instance_of(&error_class.into(), context)? {
        return Ok(JsError::from_opaque(reason));
    }
    library::mishaps::unhandledError(reason, context).map(JsError::from_opaque)
}

fn watch_for_rejection(emitter: &JsObject, result: JsValue, args: &[JsValue], context: &mut Context) -> JsResult<()> {
    let captures = host().state::<Shared>().captures.clone();
    if emitter.read(captures, context)?.to_boolean() {
        let args = JsArray::from_iter(args.iter().cloned(), context).into();
        library::mishaps::captureRejection(emitter.clone(), result, args, context)?;
    }
    Ok(())
}
