//! `setTimeout`, `setInterval` and `setImmediate`.

mod immediate_object;
mod immediates;
mod lists;
mod timeout_object;
mod timeouts;

use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, NativeFunction, js_string};
use minode_engine::symbol_for;

pub use immediates::native_immediate;
pub(crate) use immediates::{Immediates, queue_empty_immediate};
pub(crate) use timeouts::Timeouts;
pub use timeouts::refresh;

use crate::{Exports, RawFunction, errors, host, inspect_symbol, library, native_function};

const FUNCTIONS: [(&str, usize, RawFunction); 6] = [
    ("setTimeout", 2, timeout_object::set_timeout),
    ("clearTimeout", 1, timeout_object::clear_timeout),
    ("setImmediate", 1, immediate_object::set_immediate),
    ("clearImmediate", 1, immediate_object::clear_immediate),
    ("setInterval", 2, timeout_object::set_interval),
    ("clearInterval", 1, timeout_object::clear_timeout),
];

/// The six functions as they were made. Programs replace the globals, to fake time; `timers` keeps these.
#[derive(Default)]
struct Originals(std::cell::RefCell<Vec<JsObject>>);

/// How many referenced timers and how many referenced immediates are waiting.
pub fn referenced_counts() -> (usize, usize) {
    let host = host();
    (host.timeouts.referenced(), host.immediates.referenced())
}

pub(crate) fn globals(global: &mut Exports<'_>) {
    for (name, length, body) in FUNCTIONS {
        let function = native_function(name, length, NativeFunction::from_fn_ptr(body), global.context());
        if matches!(name, "setTimeout" | "setImmediate")
            && let Err(error) = add_promise_form(&function, name, global.context())
        {
            global.fail(error);
        }
        host().state::<Originals>().0.borrow_mut().push(function.clone().into());
        global.value(name, function);
    }
}

/// Tells `util.promisify` about the function's twin in `timers/promises`.
fn add_promise_form(function: &JsObject, name: &'static str, context: &mut Context) -> JsResult<()> {
    let get = NativeFunction::from_copy_closure(move |_, _, context| {
        library::timers_promises::FILE.load(context)?.get(JsString::from(name), context)
    });
    let property =
        PropertyDescriptor::builder().get(native_function(js_string!("get"), 0, get, context)).enumerable(true);
    function.define_property_or_throw(symbol_for("nodejs.util.promisify.custom"), property, context).map(drop)
}

pub(crate) fn exports(exports: &mut Exports<'_>) {
    for ((name, ..), function) in FUNCTIONS.iter().zip(host().state::<Originals>().0.borrow().iter()) {
        exports.value(name, function.clone());
    }
    exports.raw_with_length("queueMicrotask", 1, crate::drain::js_queue_microtask);
}

/// Shows `fields`, which are accessors, as the own properties that they are on Node.
fn inspect(this: &JsValue, name: &str, fields: &[&str], context: &mut Context) -> JsResult<JsValue> {
    let (object, shown) = (this.to_object(context)?, crate::new_object(context));
    for &field in fields {
        let value = object.get(JsString::from(field), context)?;
        Exports::on(&shown, context).value(field, value);
    }
    Ok(JsString::from(format!("{name} {}", (host().services().inspect)(&shown.into(), context)?)).into())
}

/// Starts the prototype of a class that only the runtime instantiates.
fn class_prototype(
    name: &'static str,
    fields: &'static [&str],
    dispose: RawFunction,
    context: &mut Context,
) -> JsObject {
    let prototype = crate::new_object(context);
    let show = NativeFunction::from_copy_closure(move |this, _, context| inspect(this, name, fields, context));
    let show = native_function("inspect", 0, show, context);
    Exports::on(&prototype, context).enumerable(false).keyed(inspect_symbol(), show);
    let refuse = NativeFunction::from_fn_ptr(|_, _, context| Err(errors::ERR_ILLEGAL_CONSTRUCTOR.into_js(context)));
    let constructor = native_function(JsString::from(name), 0, refuse, context);
    let dispose = native_function("[Symbol.dispose]", 0, NativeFunction::from_fn_ptr(dispose), context);
    Exports::on(&constructor, context).enumerable(false).value("prototype", prototype.clone());
    Exports::on(&prototype, context)
        .enumerable(false)
        .value("constructor", constructor)
        .keyed(boa_engine::JsSymbol::dispose(), JsValue::from(dispose));
    prototype
}

/// The object behind any proxies, which reactive state puts around the timers that it holds.
fn unwrapped(value: &boa_engine::JsValue, context: &mut Context) -> Option<boa_engine::JsObject> {
    let mut object = value.as_object()?;
    while let Some((target, _)) = minode_engine::proxy_parts(&object, context) {
        object = target.as_object()?;
    }
    Some(object)
}
