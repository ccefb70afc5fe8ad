//! How a transform joins its sides: a write is not acknowledged while its output is piling up.

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};
use minode_host::validate;

use super::state::Side;
use super::{Stream, notify};

/// `Transform.prototype._write`.
pub(super) fn write(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    transform(&Stream::with_side(this, Side::Read, context)?, args, context).map(|()| JsValue::undefined())
}

/// Takes the arguments of `_write`.
pub(super) fn transform(stream: &Stream, args: &[JsValue], context: &mut Context) -> JsResult<()> {
    let acknowledge = validate::function(args.get_or_undefined(2), "callback", context)?;
    let done = completion(stream, acknowledge, context);
    let args = [args.get_or_undefined(0).clone(), args.get_or_undefined(1).clone(), done];
    stream.invoke(js_string!("_transform"), &args, context).map(drop)
}

/// The callback for `_transform`. While data flows, each write needs the same one as the last.
fn completion(stream: &Stream, acknowledge: JsObject, context: &mut Context) -> JsValue {
    let facts = (acknowledge, stream.reader.gauge.length.get());
    let latest = &stream.reader.transform_callback;
    if let Some(done) = latest.update(|latest| latest.as_ref().filter(|it| it.0 == facts).map(|it| it.1.clone())) {
        return done;
    }
    let done = stream.callback(facts.clone(), transformed, context);
    latest.set(Some((facts, done.clone())));
    done
}

fn transformed(
    stream: &Stream,
    (acknowledge, length_before): &(JsObject, usize),
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<()> {
    let (error, output) = (args.get_or_undefined(0), args.get_or_undefined(1));
    if error.to_boolean() {
        return notify(acknowledge, std::slice::from_ref(error), context);
    }
    if !output.is_null_or_undefined() {
        stream.call_push(output, context)?;
    }

    let (reader, length) = (&stream.reader, stream.reader.gauge.length.get());
    if reader.ended.get() {
        // The transform pushed `null`: let that end travel downstream before taking more.
        stream.notify_later(Some(acknowledge.clone()), JsValue::undefined(), context);
    } else if stream.writer.ended.get() || length == *length_before || length < reader.gauge.high_water_mark.get() {
        notify(acknowledge, &[], context)?;
    } else {
        reader.parked_write.set(Some(acknowledge.clone()));
    }
    Ok(())
}

/// `Transform.prototype._read`.
pub(super) fn read(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    if let Some(acknowledge) = Stream::with_side(this, Side::Read, context)?.reader.parked_write.take() {
        notify(&acknowledge, &[], context)?;
    }
    Ok(JsValue::undefined())
}

/// `PassThrough.prototype._transform`.
pub(super) fn pass_through(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let done = validate::function(args.get_or_undefined(2), "callback", context)?;
    notify(&done, &[JsValue::null(), args.get_or_undefined(0).clone()], context).map(|()| JsValue::undefined())
}
