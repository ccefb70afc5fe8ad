//! `StringDecoder`.

use boa_engine::{Context, JsArgs, JsData, JsObject, JsResult, JsString, JsSymbol, JsValue, js_string};
use boa_gc::{Finalize, Trace};
use minode_host::{Exports, host};

use super::arguments::{any_view, coerced};
use super::invalid_this;
use crate::bytes::{self, Bytes, Decoder, Encoding};

#[derive(Trace, Finalize, JsData)]
struct State(#[unsafe_ignore_trace] Decoder);

/// The state sits in a property, because old subclasses call the constructor on an object of their own.
struct StateKey(JsSymbol);

impl Default for StateKey {
    fn default() -> Self {
        Self(JsSymbol::new(Some(js_string!("decoder"))).expect("fewer than 2^64 symbols exist"))
    }
}

/// Fills in the prototype. The constructor is JavaScript, since Boa hides `this` from a native one.
pub(super) fn define_methods(prototype: &mut Exports<'_>) {
    prototype
        .raw_with_length("write", 1, |this, args, context| Ok(write(this, args.get_or_undefined(0), context)?.into()))
        .raw_with_length("end", 1, end)
        .raw_with_length("text", 2, text)
        .accessor("lastChar", last_char, None)
        .accessor("lastNeed", last_need, None)
        .accessor("lastTotal", last_total, None);
}

fn last_char(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut held = with_decoder(this, context, |decoder, _| Ok(decoder.held().to_vec()))?;
    held.resize(4, 0);
    bytes::new_buffer(held, context)
}

fn last_need(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    with_decoder(this, context, |decoder, _| Ok((decoder.held_total() - decoder.held().len()).into()))
}

fn last_total(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    with_decoder(this, context, |decoder, _| Ok(decoder.held_total().into()))
}

/// `initializeDecoder(instance, encoding)`.
pub(super) fn initialize(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let encoding: Encoding = args.get_or_undefined(1).try_js_into(context)?;
    let instance = args.get_or_undefined(0).to_object(context)?;
    let state = JsObject::new(context.root_shape(), None, State(Decoder::new(encoding))).upcast();
    instance.set(js_string!("encoding"), JsString::from(encoding.name()), true, context)?;
    Exports::on(&instance, context).enumerable(false).keyed(host().state::<StateKey>().0.clone(), state);
    Ok(JsValue::undefined())
}

fn with_decoder<T>(
    this: &JsValue,
    context: &mut Context,
    action: impl FnOnce(&mut Decoder, &mut Context) -> JsResult<T>,
) -> JsResult<T> {
    let state = this.to_object(context)?.get(host().state::<StateKey>().0.clone(), context)?;
    let Some(state) = state.as_object().and_then(|state| state.downcast::<State>().ok()) else {
        return Err(invalid_this("StringDecoder", context));
    };
    let mut decoder = state.borrow().data().0.clone();
    let result = action(&mut decoder, context);
    state.borrow_mut().data_mut().0 = decoder;
    result
}

fn write(this: &JsValue, chunk: &JsValue, context: &mut Context) -> JsResult<JsString> {
    match chunk.as_string() {
        Some(text) => Ok(text),
        None => write_bytes(this, &any_view(chunk, "buf", context)?, context),
    }
}

fn write_bytes(this: &JsValue, chunk: &Bytes, context: &mut Context) -> JsResult<JsString> {
    with_decoder(this, context, |decoder, context| chunk.with(|chunk| decoder.write(chunk, context)))
}

fn end(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let chunk = args.get_or_undefined(0);
    let text = if chunk.is_undefined() { JsString::default() } else { write(this, chunk, context)? };
    let rest = with_decoder(this, context, Decoder::end)?;
    Ok(JsString::concat(text.as_str(), rest.as_str()).into())
}

/// Forgets what is held, and starts again from an offset in a chunk.
fn text(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let chunk = any_view(args.get_or_undefined(0), "buf", context)?;
    let offset = coerced(args.get_or_undefined(1), 0, context)?.max(0) as usize;
    with_decoder(this, context, Decoder::end)?;
    Ok(write_bytes(this, &chunk.slice(offset, usize::MAX), context)?.into())
}
