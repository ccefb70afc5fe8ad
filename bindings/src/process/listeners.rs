//! The listeners that `process` starts with: they print warnings, and catch a signal while it has a listener.

use boa_engine::{Context, JsObject, JsResult, JsValue, js_string};
use minode_host::{Exports, call_method, host, library};

use super::{env, startup};

pub(super) fn install(process: &JsObject, context: &mut Context) -> JsResult<()> {
    let table = JsObject::with_null_proto();
    let mut listeners = Exports::on(&table, context);
    if !host().options().is_worker {
        listeners.function("newListener", start_signal).function("removeListener", stop_signal);
    }
    if !startup().flags.is_off("--warnings") && env::get("NODE_NO_WARNINGS").as_deref() != Some("1") {
        listeners.native("warning", 1, library::warnings::printWarning.forwarder());
    }
    let count = table.own_property_keys(context)?.len();
    Exports::on(process, context)
        .value("_events", table)
        .value("_eventsCount", count)
        .value("_maxListeners", JsValue::undefined())
        .finish()
        .map(drop)
}

fn start_signal(event: JsValue, context: &mut Context) -> JsResult<()> {
    if is_unheard_signal(&event, context)? {
        library::signals::startListening(event, context)?;
    }
    Ok(())
}

fn stop_signal(event: JsValue, context: &mut Context) -> JsResult<()> {
    if is_unheard_signal(&event, context)? {
        library::signals::stopListening(event, context)?;
    }
    Ok(())
}

/// The count is zero both before the first listener is added and after the last is removed.
fn is_unheard_signal(event: &JsValue, context: &mut Context) -> JsResult<bool> {
    if !event.as_string().is_some_and(|name| name.starts_with(boa_engine::js_str!("SIG"))) {
        return Ok(false);
    }
    let process = host().process(context)?;
    Ok(!call_method(&process, js_string!("listenerCount"), std::slice::from_ref(event), context)?.to_boolean())
}
