//! The methods of `EventEmitter.prototype`.

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};
use minode_host::{Exports, Method, invoke, new_object, validate};

use super::dispatch;
use super::listeners::{self, Place};
use super::table::{self, Snapshot, Table};

const METHODS: &[Method] = &[
    (&["setMaxListeners"], 1, set_max_listeners),
    (&["getMaxListeners"], 0, |this, _, context| listeners::max_listeners(&this.to_object(context)?, context)),
    (&["emit"], 1, dispatch::emit),
    (&["addListener", "on"], 2, |this, args, context| add(this, args, Place::Last, context)),
    (&["prependListener"], 2, |this, args, context| add(this, args, Place::First, context)),
    (&["once"], 2, |this, args, context| add_once(this, args, js_string!("on"), context)),
    (&["prependOnceListener"], 2, |this, args, context| add_once(this, args, js_string!("prependListener"), context)),
    (&["removeListener", "off"], 2, remove_listener),
    (&["removeAllListeners"], 1, remove_all_listeners),
    (&["listeners"], 1, unwrapped_listeners),
    (&["rawListeners"], 1, |this, args, context| Ok(JsArray::from_iter(stored(this, args, context)?, context).into())),
    (&["listenerCount"], 2, listener_count),
    (&["eventNames"], 0, event_names),
];

pub(super) fn prototype(context: &mut Context) -> JsObject {
    let prototype = new_object(context);
    Exports::on(&prototype, context)
        .value("_events", JsValue::undefined())
        .value("_eventsCount", 0)
        .value("_maxListeners", JsValue::undefined())
        .table(METHODS);
    prototype
}

fn set_max_listeners(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let limit = args.get_or_undefined(0);
    validate::number_within(limit, "setMaxListeners", Some(0.0), None, context)?;
    this.to_object(context)?.set(js_string!("_maxListeners"), limit.clone(), true, context)?;
    Ok(this.clone())
}

fn add(this: &JsValue, args: &[JsValue], place: Place, context: &mut Context) -> JsResult<JsValue> {
    let listener = args.get_or_undefined(1);
    validate::function(listener, "listener", context)?;
    listeners::add(&this.to_object(context)?, args.get_or_undefined(0), listener, place, context)?;
    Ok(this.clone())
}

/// Goes through the emitter's own `adder`, which a subclass may have replaced.
fn add_once(this: &JsValue, args: &[JsValue], adder: JsString, context: &mut Context) -> JsResult<JsValue> {
    let listener = validate::function(args.get_or_undefined(1), "listener", context)?;
    let (emitter, event) = (this.to_object(context)?, args.get_or_undefined(0));
    let wrapper = listeners::wrap_once(&emitter, event, listener, context)?;
    invoke(&emitter, adder, &[event.clone(), wrapper], context)?;
    Ok(this.clone())
}

fn remove_listener(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let listener = args.get_or_undefined(1);
    validate::function(listener, "listener", context)?;
    listeners::remove(&this.to_object(context)?, args.get_or_undefined(0), listener, context)?;
    Ok(this.clone())
}

fn remove_all_listeners(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let emitter = this.to_object(context)?;
    match args.first() {
        Some(event) => listeners::clear_event(&emitter, event, context)?,
        None => listeners::clear(&emitter, context)?,
    }
    Ok(this.clone())
}

fn stored(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<Snapshot> {
    let event = args.get_or_undefined(0).to_property_key(context)?;
    table::entry(&this.to_object(context)?, &event, context)?.snapshot(context)
}

fn unwrapped_listeners(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut all = stored(this, args, context)?;
    for listener in &mut all {
        *listener = listeners::unwrapped(listener, context)?;
    }
    Ok(JsArray::from_iter(all, context).into())
}

fn listener_count(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let wanted = args.get_or_undefined(1);
    if wanted.is_null_or_undefined() {
        let event = args.get_or_undefined(0).to_property_key(context)?;
        return Ok(table::entry(&this.to_object(context)?, &event, context)?.len(context)?.into());
    }
    let mut count = 0;
    for listener in stored(this, args, context)? {
        count += u32::from(listeners::stands_for(&listener, wanted, context)?);
    }
    Ok(count.into())
}

fn event_names(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let emitter = this.to_object(context)?;
    let names = Table::of(&emitter, context)?.map(|table| table.names(context)).transpose()?;
    Ok(JsArray::from_iter(names.into_iter().flatten().map(JsValue::from), context).into())
}
