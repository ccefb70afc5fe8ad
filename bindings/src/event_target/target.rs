//! The methods of `EventTarget`.

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};
use minode_engine::Properties;
use minode_host::{Exports, errors, library, lossy, validate};

use super::event::Event;
use super::keys;
use super::list::{Listener, Manner};
use super::registry::Registry;

pub(super) fn methods(prototype: &mut Exports<'_>) {
    prototype.table(&[
        (&["addEventListener"], 2, add_event_listener),
        (&["removeEventListener"], 2, remove_event_listener),
        (&["dispatchEvent"], 1, dispatch_event),
    ]);
}

/// The options of `addEventListener`.
#[derive(Default)]
struct Options {
    manner: Manner,
    signal: JsValue,
}

impl Options {
    fn read(given: &JsValue, context: &mut Context) -> JsResult<Self> {
        if given.is_null_or_undefined() || given.is_boolean() {
            return Ok(Self {
                manner: Manner { captures: given.to_boolean(), ..Manner::default() },
                ..Self::default()
            });
        }
        let given = given.as_object().map_or_else(|| validate::object(given, "options", context), Ok)?;
        let is_once = given.read(js_string!("once"), context)?.to_boolean();
        let captures = given.read(js_string!("capture"), context)?.to_boolean();
        let is_passive = given.read(js_string!("passive"), context)?.to_boolean();
        let signal = given.read(js_string!("signal"), context)?;
        let is_insistent = given.read(&keys().insistent, context)?.to_boolean();
        Ok(Self { manner: Manner { captures, is_once, is_passive, is_insistent, is_bare: false }, signal })
    }
}

/// `None` for a listener that is null or undefined.
fn to_callback(given: &JsValue, context: &mut Context) -> JsResult<Option<JsObject>> {
    if given.is_object() || given.is_null_or_undefined() {
        return Ok(given.as_object());
    }
    Err(errors::invalid_arg_type("listener", &["EventListener"], given, context))
}

fn to_type(given: &JsValue, context: &mut Context) -> JsResult<JsString> {
    if given.is_symbol() {
        let message = "Value is a Symbol and cannot be converted to a string.";
        return Err(errors::ERR_INVALID_ARG_TYPE.with([&message]).into_js(context));
    }
    given.to_string(context)
}

fn type_and_listener<'a>(args: &'a [JsValue], context: &mut Context) -> JsResult<&'a [JsValue; 2]> {
    args.first_chunk().ok_or_else(|| errors::missing_args(&[&["type"], &["listener"]], context))
}

fn add(
    registry: &Registry,
    target: &JsValue,
    [kind, callback]: &[JsValue; 2],
    Options { manner, signal }: Options,
    context: &mut Context,
) -> JsResult<()> {
    let signal = validate::abort_signal(&signal, "options.signal", context)?;
    let Some(callback) = to_callback(callback, context)? else {
        return library::mishaps::warnOfNoListener(target.clone(), kind.clone(), callback.clone(), context).map(drop);
    };
    let kind = to_type(kind, context)?;
    if let Some(signal) = signal {
        if signal.read(js_string!("aborted"), context)?.to_boolean() {
            return Ok(());
        }
        let (registry, kind, callback) = (registry.value(), kind.clone(), callback.clone());
        library::event_target::removeOnAbort(signal, registry, kind, callback, manner.captures, context)?;
    }
    registry.add(target, &kind, &Listener::new(callback, manner, None), context)
}

fn add_event_listener(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let registry = Registry::of(this, context)?;
    let named = type_and_listener(args, context)?;
    let options = Options::read(args.get_or_undefined(2), context)?;
    add(&registry, this, named, options, context).map(|()| JsValue::undefined())
}

/// `on` and `once`, for a target that also has an emitter's methods.
pub(super) fn add_bare_listener(
    target: JsValue,
    kind: JsValue,
    callback: JsValue,
    is_once: bool,
    context: &mut Context,
) -> JsResult<()> {
    let options = Options { manner: Manner { is_once, is_bare: true, ..Manner::default() }, ..Options::default() };
    add(&Registry::of(&target, context)?, &target, &[kind, callback], options, context)
}

fn remove_event_listener(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let registry = Registry::of(this, context)?;
    let [kind, callback] = type_and_listener(args, context)?;
    if let Some(callback) = to_callback(callback, context)? {
        let (kind, options) = (to_type(kind, context)?, args.get_or_undefined(2));
        let captures = match options.as_object() {
            Some(options) => options.read(js_string!("capture"), context)?.to_boolean(),
            None => options.as_boolean() == Some(true),
        };
        registry.forget(&kind, &callback, captures, context)?;
    }
    Ok(JsValue::undefined())
}

fn dispatch_event(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (registry, target) = (Registry::of(this, context)?, this.to_object(context)?);
    let given = args.first().ok_or_else(|| errors::missing_args(&[&["event"]], context))?;
    let event = Event::find(given, context)?;
    let event = event.ok_or_else(|| errors::invalid_arg_type("event", &["Event"], given, context))?;
    if event.state().is_dispatching {
        let kind = lossy(&event.state().kind);
        return Err(errors::ERR_EVENT_RECURSION.with([&kind]).into_js(context));
    }
    event.state().target = Some(target.clone());
    // A subclass may have a `type` of its own.
    if let Some(kind) = event.object.read(js_string!("type"), context)?.as_string() {
        registry.deliver(&target, &kind, given, |_| Ok(event.clone()), context)?;
    }
    let is_prevented = event.state().is_prevented();
    Ok((!is_prevented).into())
}
