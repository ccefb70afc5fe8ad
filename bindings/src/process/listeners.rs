//! The listeners that `process` starts with: they print warnings, and catch a signal while it has a listener.

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction, js_string};
use minode_host::modules::invoke;
use minode_host::{Exports, host};

use super::{call_library, env, library_function, startup};

pub(super) fn install(process: &JsObject, context: &mut Context) -> JsResult<()> {
    let table = JsObject::with_null_proto();
    let mut listeners = Exports::on(&table, context);
    if !host().options().is_worker {
        listeners.raw("newListener", start_signal).raw("removeListener", stop_signal);
    }
    if !startup().flags.is_off("--warnings") && env::get("NODE_NO_WARNINGS").as_deref() != Some("1") {
        listeners.native("warning", 1, printer());
    }
    let count = table.own_property_keys(context)?.len();
    Exports::on(process, context)
        .value("_events", table)
        .value("_eventsCount", count)
        .value("_maxListeners", JsValue::undefined())
        .finish()
        .map(drop)
}

fn printer() -> NativeFunction {
    library_function("internal/process/warnings", "printWarning")
}

fn is_signal(event: &JsValue) -> bool {
    event.as_string().is_some_and(|name| name.starts_with(boa_engine::js_str!("SIG")))
}

fn start_signal(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    follow_signal("startListening", args.get_or_undefined(0), context)
}

fn stop_signal(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    follow_signal("stopListening", args.get_or_undefined(0), context)
}

/// The count is zero both before the first listener is added and after the last is removed.
fn follow_signal(action: &str, event: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    let event = std::slice::from_ref(event);
    if is_signal(&event[0])
        && !invoke(&host().process(context)?, js_string!("listenerCount"), event, context)?.to_boolean()
    {
        call_library("internal/signals", action, event, context)?;
    }
    Ok(JsValue::undefined())
}
