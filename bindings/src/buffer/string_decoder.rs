//! `StringDecoder`.

use boa_engine::{Context, JsData, JsObject, JsResult, JsString, JsValue, js_string};
use boa_gc::{Finalize, Trace};
use minode_host::errors::OrThrow;
use minode_host::{Exports, Hidden, HiddenState, This};

use super::arguments::coerced;
use crate::bytes::{self, Bytes, Decoder, Encoding};

#[derive(Trace, Finalize, JsData)]
struct StringDecoder(#[unsafe_ignore_trace] Decoder);

impl HiddenState for StringDecoder {
    const CLASS: &'static str = "StringDecoder";
}

type Instance = Hidden<StringDecoder>;

/// Fills in the prototype. The constructor is JavaScript, since Boa hides `this` from a native one.
pub(super) fn define_methods(prototype: &mut Exports<'_>) {
    prototype
        .method("write", 1, |This(this), chunk: JsValue, context: &mut Context| write(&this, &chunk, context))
        .method("end", 1, end)
        .method("text", 2, text)
        .getter("lastChar", last_char)
        .getter("lastNeed", |This(this): This<Instance>| {
            let state = this.state();
            state.0.held_total() - state.0.held().len()
        })
        .getter("lastTotal", |This(this): This<Instance>| this.state().0.held_total());
}

fn last_char(This(this): This<Instance>, context: &mut Context) -> JsResult<JsValue> {
    let mut held = this.state().0.held().to_vec();
    held.resize(4, 0);
    bytes::new_buffer(held, context)
}

pub(super) fn initialize(instance: JsObject, encoding: Encoding, context: &mut Context) -> JsResult<()> {
    instance.set(js_string!("encoding"), JsString::from(encoding.name()), true, context)?;
    Hidden::attach(instance, StringDecoder(Decoder::new(encoding)), context).map(drop)
}

fn write(this: &Instance, chunk: &JsValue, context: &mut Context) -> JsResult<JsString> {
    match chunk.as_string() {
        Some(text) => Ok(text),
        None => write_bytes(this, &Bytes::required(chunk, "buf", context)?, context),
    }
}

fn write_bytes(this: &Instance, chunk: &Bytes, context: &mut Context) -> JsResult<JsString> {
    let text = this.state().0.write(chunk.read(context));
    text.or_throw(context)
}

fn end(This(this): This<Instance>, chunk: JsValue, context: &mut Context) -> JsResult<JsString> {
    let text = if chunk.is_undefined() { JsString::default() } else { write(&this, &chunk, context)? };
    let rest = this.state().0.end();
    Ok(JsString::concat(text.as_str(), rest.or_throw(context)?.as_str()))
}

/// Forgets what is held, and starts again from an offset in a chunk.
fn text(This(this): This<Instance>, chunk: JsValue, offset: JsValue, context: &mut Context) -> JsResult<JsString> {
    let chunk = Bytes::required(&chunk, "buf", context)?;
    let offset = coerced(&offset, 0, context)?.max(0) as usize;
    drop(this.state().0.end());
    write_bytes(&this, &chunk.slice(offset, usize::MAX), context)
}
