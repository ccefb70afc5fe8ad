//! The strings and bytes that streams carry outside object mode.

use boa_engine::value::TryFromJs;
use boa_engine::{Context, JsError, JsObject, JsResult, JsString, JsValue, js_string};
use minode_engine::extent_of;
use minode_host::errors;

use crate::bytes::{self, Bytes, Encoding};

/// The length of a string or of a view.
pub(super) fn size(chunk: &JsValue, context: &mut Context) -> usize {
    if let Some(array) = chunk.as_object().as_ref().and_then(JsObject::downcast_ref) {
        return extent_of(&array).len();
    }
    match chunk.as_string() {
        Some(text) => text.len(),
        None => Bytes::from_view(chunk, context).map_or(0, |bytes| bytes.len()),
    }
}

/// Any typed array or `DataView` as a `Buffer` over the same memory.
pub(super) fn as_buffer(chunk: &JsValue, context: &mut Context) -> JsResult<Option<JsValue>> {
    if bytes::is_buffer(chunk) {
        return Ok(Some(chunk.clone()));
    }
    Bytes::from_view(chunk, context).map(|bytes| bytes.to_buffer(context)).transpose()
}

pub(super) fn encode(text: &JsString, encoding: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    // As for `Buffer.from`, only a string names an encoding: `lines.forEach(stream.push, stream)` passes an index.
    let encoding = if encoding.is_string() { Encoding::try_from_js(encoding, context)? } else { Encoding::Utf8 };
    bytes::new_buffer(bytes::encode(text, encoding), context)
}

/// The text that `text`, read as `from`, is in `to`.
pub(super) fn transcode(text: &JsString, from: &JsValue, to: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    let (from, to) = (Encoding::try_from_js(from, context)?, Encoding::try_from_js(to, context)?);
    Ok(bytes::decode(&bytes::encode(text, from), to, context)?.into())
}

pub(super) fn check_encoding(name: &JsValue, context: &mut Context) -> JsResult<()> {
    if name.as_string().is_some_and(|name| Encoding::parse(&name).is_some()) {
        return Ok(());
    }
    let shown = match name.as_string() {
        Some(name) => name.to_std_string_lossy(),
        None => crate::inspect::inspect(name, context)?,
    };
    Err(errors::ERR_UNKNOWN_ENCODING.with([&shown]).into_js(context))
}

/// The encoding that hooks are told for a chunk of bytes.
pub(super) fn no_encoding() -> JsValue {
    js_string!("buffer").into()
}

pub(super) fn wrong_type(chunk: &JsValue, context: &mut Context) -> JsError {
    errors::invalid_arg_type("chunk", &["string", "Buffer", "TypedArray", "DataView"], chunk, context)
}
