//! The global `console`, and the methods that instances of `Console` share with it.

mod methods;
mod state;

use std::cell::RefCell;

use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsSymbol, JsValue, NativeFunction, js_string};
use minode_host::{Exports, define_lazy, errors, host, library, new_object};
use rustc_hash::FxHashMap;

use crate::inspect::kind;
use methods::METHODS;
use state::{Console, Stream, wants_colors};

/// The diagnostics channels of the logging methods, once something has opened them.
#[derive(Default)]
struct Channels(RefCell<FxHashMap<String, JsObject>>);

fn channel(name: &str) -> Option<JsObject> {
    host().state::<Channels>().0.borrow().get(name).cloned()
}

/// The global's methods ignore `this`, so that they can be passed around.
fn global_console(context: &mut Context) -> JsResult<JsObject> {
    let object = new_object(context);
    let console = Console::attach(&object, [None, None], 2, context)?;
    let mut exports = Exports::on(&object, context);
    for (name, method) in METHODS {
        let body = NativeFunction::from_copy_closure_with_captures(
            move |_, args, console, context| method(console, args, context).map(|()| JsValue::undefined()),
            console.clone(),
        );
        exports.native(name, 0, body);
    }
    // These only ever speak to an inspector, so Node without one ignores them too.
    for name in ["profile", "profileEnd", "timeStamp"] {
        exports.raw(name, |_, _, _| Ok(JsValue::undefined()));
    }
    exports
        .enumerable(false)
        .accessor(
            "_stdout",
            |this, _, cx| stream(this, Stream::Out, cx),
            Some(|this, args, cx| redirect(this, args, Stream::Out, cx)),
        )
        .accessor(
            "_stderr",
            |this, _, cx| stream(this, Stream::Err, cx),
            Some(|this, args, cx| redirect(this, args, Stream::Err, cx)),
        );
    let tag = PropertyDescriptor::builder().value(js_string!("console")).writable(false).enumerable(false);
    object.insert_property(JsSymbol::to_string_tag(), tag.configurable(true));
    let load = |_: &[JsValue], context: &mut Context| library::console_class::Console.get(context);
    define_lazy(&object, js_string!("Console"), true, load, &[], context)?;
    Ok(object)
}

fn receiver(this: &JsValue, context: &mut Context) -> JsResult<Console> {
    Console::of(this, context)?.ok_or_else(|| errors::ERR_INVALID_THIS.with([&"Console"]).into_js(context))
}

fn stream(this: &JsValue, stream: Stream, context: &mut Context) -> JsResult<JsValue> {
    receiver(this, context)?.stream(stream, context)
}

fn redirect(this: &JsValue, args: &[JsValue], stream: Stream, context: &mut Context) -> JsResult<JsValue> {
    let outlet = library::console_outlet::outletFor(args.get_or_undefined(0).clone(), context)?;
    receiver(this, context)?.set_outlet(stream, outlet.as_object());
    Ok(JsValue::undefined())
}

fn prototype_methods(exports: &mut Exports<'_>) {
    for (name, method) in METHODS {
        let body = NativeFunction::from_copy_closure(move |this, args, context| {
            method(&receiver(this, context)?, args, context).map(|()| JsValue::undefined())
        });
        exports.native(name, 0, body);
    }
}

fn attach(object: JsObject, out: JsObject, err: JsObject, step: usize, context: &mut Context) -> JsResult<()> {
    Console::attach(&object, [Some(out), Some(err)], step, context).map(drop)
}

/// `[hasKeys, entries]` of a map, a set or an iterator over one.
fn preview(value: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let collection = value.as_object().ok_or_else(|| errors::invalid_arg_type("data", &["object"], &value, context))?;
    let (has_keys, entries) = match kind::pending(&collection) {
        Some(pending) => pending,
        None => (kind::Kind::of(&collection, context) == kind::Kind::Map, kind::entries(&collection)),
    };
    let entries: Vec<JsValue> =
        entries.into_iter().map(|(key, value)| JsArray::from_iter([key, value], context).into()).collect();
    let entries = JsArray::from_iter(entries, context);
    Ok(JsArray::from_iter([has_keys.into(), entries.into()], context).into())
}

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports
        .try_value("console", global_console)
        .raw("methods", |_, _, context| {
            Exports::on(&new_object(context), context).part(prototype_methods).finish().map(JsValue::from)
        })
        .function("attach", attach)
        .function("isConsole", |value: JsValue, context: &mut Context| {
            Console::of(&value, context).map(|found| found.is_some())
        })
        .function("observe", |name: String, channel: JsObject| {
            host().state::<Channels>().0.borrow_mut().insert(name, channel);
        })
        .function("wantsColors", |fd: i32| wants_colors(if fd == 1 { Stream::Out } else { Stream::Err }))
        .function("colorDepth", crate::stdio::color_depth)
        .function("preview", preview);
}
