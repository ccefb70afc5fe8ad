//! The methods of the stream classes: their arguments and return values.

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};
use minode_engine::{Callable, Properties};
use minode_host::{Exports, Method, errors, method_of, validate};

use super::queue::End;
use super::state::Side;
use super::write::Written;
use super::{Stream, chunk, fields, notify, transform};
use crate::events;

const LIFE: &[Method] = &[
    (&["destroy"], 2, |this, args, context| {
        let (error, callback) = (args.get_or_undefined(0).clone(), args.get_or_undefined(1).as_callable());
        Stream::of(this, context)?.destroy(error, callback, context)?;
        Ok(this.clone())
    }),
    (&["_undestroy"], 0, |this, _, context| {
        Stream::of(this, context)?.revive();
        Ok(JsValue::undefined())
    }),
    (&["_destroy"], 2, |_, args, context| {
        let callback = validate::function(args.get_or_undefined(1), "callback", context)?;
        notify(&callback, &args[..1], context).map(|()| JsValue::undefined())
    }),
];

const READABLE: &[Method] = &[
    (&["push"], 2, push),
    (&["unshift"], 2, |this, args, context| offer(this, args, End::Front, context)),
    (&["read"], 1, read),
    (&["_read"], 1, |_, _, context| Err(errors::ERR_METHOD_NOT_IMPLEMENTED.with([&"_read()"]).into_js(context))),
    (&["on", "addListener"], 2, on),
    (&["removeListener", "off"], 2, remove_listener),
    (&["removeAllListeners"], 1, remove_all_listeners),
    (&["pause"], 0, |this, _, context| readable(this, context)?.pause(context).map(|()| this.clone())),
    (&["resume"], 0, |this, _, context| {
        readable(this, context)?.resume(context);
        Ok(this.clone())
    }),
    (&["isPaused"], 0, |this, _, context| {
        let stream = readable(this, context)?;
        Ok((stream.reader.paused.get() == Some(true) || stream.reader.flowing.get() == Some(false)).into())
    }),
    (&["setEncoding"], 1, |this, args, context| {
        readable(this, context)?.set_encoding(args.get_or_undefined(0), context).map(|()| this.clone())
    }),
];

const WRITABLE: &[Method] = &[
    (&["write"], 3, write),
    (&["_write"], 3, write_as_batch),
    (&["end"], 3, end),
    (&["cork"], 0, |this, _, context| {
        let stream = writable(this, context)?;
        stream.writer.corked.set(stream.writer.corked.get().saturating_add(1));
        Ok(JsValue::undefined())
    }),
    (&["uncork"], 0, |this, _, context| writable(this, context)?.uncork(context).map(|()| JsValue::undefined())),
    (&["setDefaultEncoding"], 1, set_default_encoding),
];

const TRANSFORM: &[Method] = &[
    (&["_write"], 3, transform::write),
    (&["_read"], 0, transform::read),
    (&["_transform"], 3, |_, _, context| {
        Err(errors::ERR_METHOD_NOT_IMPLEMENTED.with([&"_transform()"]).into_js(context))
    }),
];

pub(super) fn define_readable(prototype: JsObject, context: &mut Context) {
    Exports::on(&prototype, context).table(LIFE);
    Exports::on(&prototype, context).table(READABLE);
    fields::define_public(&prototype, Side::Read, context);
}

pub(super) fn define_writable(prototype: JsObject, context: &mut Context) -> JsResult<()> {
    Exports::on(&prototype, context).table(LIFE);
    Exports::on(&prototype, context).table(WRITABLE);
    fields::define_public(&prototype, Side::Write, context);
    prototype.define(js_string!("_writev"), JsValue::null(), context)
}

pub(super) fn define_transform(prototype: JsObject, context: &mut Context) {
    Exports::on(&prototype, context).table(TRANSFORM);
}

pub(super) fn define_pass_through(prototype: JsObject, context: &mut Context) {
    Exports::on(&prototype, context).table(&[(&["_transform"], 3, transform::pass_through)]);
}

fn readable(this: &JsValue, context: &mut Context) -> JsResult<Stream> {
    Stream::with_side(this, Side::Read, context)
}

fn writable(this: &JsValue, context: &mut Context) -> JsResult<Stream> {
    Stream::with_side(this, Side::Write, context)
}

fn offer(this: &JsValue, args: &[JsValue], end: End, context: &mut Context) -> JsResult<JsValue> {
    let chunk = args.get_or_undefined(0).clone();
    Ok(readable(this, context)?.offer(chunk, args.get_or_undefined(1), end, context)?.into())
}

pub(super) fn push(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    offer(this, args, End::Back, context)
}

pub(super) fn read(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let size = args.get_or_undefined(0);
    let size = if size.is_number() || size.is_string() { size.to_number(context)? } else { f64::NAN };
    readable(this, context)?.read(size.is_finite().then_some(size as i64), context)
}

/// What a stream does about a change to the listeners of one event.
type Reaction = fn(&Stream, &mut Context) -> JsResult<()>;

/// Runs `EventEmitter`'s own `method`, then the reaction for `data` or `readable` if the event is one of those.
fn change_listeners(
    this: &JsValue,
    method: JsString,
    args: &[JsValue],
    [for_data, for_readable]: [Reaction; 2],
    context: &mut Context,
) -> JsResult<JsValue> {
    let emitter_prototype = events::emitter_prototype(context);
    let result = method_of(&emitter_prototype, method, context)?.run(this, args, context)?;
    let reaction = match args.get_or_undefined(0).as_string() {
        Some(event) if event == js_string!("data") => for_data,
        Some(event) if event == js_string!("readable") => for_readable,
        _ => return Ok(result),
    };
    reaction(&readable(this, context)?, context)?;
    Ok(result)
}

fn on(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let reactions = [Stream::data_listener_added, Stream::readable_listener_added];
    change_listeners(this, js_string!("on"), args, reactions, context)
}

fn remove_listener(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let reactions = [Stream::data_listener_removed, Stream::readable_listener_removed];
    change_listeners(this, js_string!("removeListener"), args, reactions, context)
}

fn remove_all_listeners(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let reactions = [|_: &Stream, _: &mut Context| Ok(()), Stream::readable_listener_removed];
    let result = change_listeners(this, js_string!("removeAllListeners"), args, reactions, context)?;
    if args.get_or_undefined(0).is_undefined() {
        readable(this, context)?.readable_listener_removed(context)?;
    }
    Ok(result)
}

/// Splits the `[encoding][, callback]` that follow a chunk.
fn encoding_and_callback(args: &[JsValue]) -> (JsValue, Option<JsObject>) {
    match args.get_or_undefined(1).as_callable() {
        Some(callback) => (JsValue::null(), Some(callback)),
        None => (args.get_or_undefined(1).clone(), args.get_or_undefined(2).as_callable()),
    }
}

fn write(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (encoding, callback) = encoding_and_callback(args);
    let written = writable(this, context)?.write(args.get_or_undefined(0), encoding, callback, context)?;
    Ok(matches!(written, Written::Taken(true)).into())
}

fn end(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (chunk, (encoding, callback)) = match args.get_or_undefined(0).as_callable() {
        Some(callback) => (&JsValue::null(), (JsValue::null(), Some(callback))),
        None => (args.get_or_undefined(0), encoding_and_callback(args)),
    };
    writable(this, context)?.end(chunk, encoding, callback, context)?;
    Ok(this.clone())
}

/// The default `_write`, for a stream that has only `_writev`.
fn write_as_batch(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Some(writev) = this.to_object(context)?.read(js_string!("_writev"), context)?.as_callable() else {
        return Err(errors::ERR_METHOD_NOT_IMPLEMENTED.with([&"_write()"]).into_js(context));
    };
    let entry = super::write::entry(args.get_or_undefined(0), args.get_or_undefined(1), context)?;
    let batch = JsArray::from_iter([entry.into()], context);
    writev.run(this, &[batch.into(), args.get_or_undefined(2).clone()], context)?;
    Ok(JsValue::undefined())
}

fn set_default_encoding(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut encoding = args.get_or_undefined(0).clone();
    if let Some(name) = encoding.as_string() {
        encoding = JsString::from(name.to_std_string_lossy().to_lowercase()).into();
    }
    chunk::check_encoding(&encoding, context)?;
    writable(this, context)?.writer.gauge.default_encoding.set(encoding);
    Ok(this.clone())
}
