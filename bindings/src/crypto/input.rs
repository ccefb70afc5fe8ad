//! Arguments that stand for bytes, and results that may be wanted as text.

use boa_engine::{Context, JsResult, JsValue};
use minode_host::errors::{self, OrThrow};

use super::key::Key;
use crate::bytes::{self, Bytes, Chunk, Encoding};

const BINARY: [&str; 5] = ["string", "ArrayBuffer", "Buffer", "TypedArray", "DataView"];

/// The data of an `update`, which is read in place. An encoding that Node does not know counts as UTF-8.
pub(super) fn chunk(value: &JsValue, encoding: &JsValue, name: &str, context: &mut Context) -> JsResult<Chunk> {
    let Some(text) = value.as_string() else {
        let view = Bytes::from_view(value, context).map(Chunk::View);
        return view.ok_or_else(|| {
            errors::invalid_arg_type(name, &["string", "Buffer", "TypedArray", "DataView"], value, context)
        });
    };
    let parsed = encoding.as_string().and_then(|name| Encoding::parse(&name)).unwrap_or_default();
    if parsed == Encoding::Hex && text.len() % 2 == 1 {
        let reason = format!("is invalid for data of length {}", text.len());
        return Err(errors::invalid_arg_value("encoding", encoding, &reason, context));
    }
    Ok(Chunk::Text(text, parsed))
}

fn copy(value: &JsValue, context: &mut Context) -> Option<Vec<u8>> {
    match value.as_string() {
        Some(text) => Some(bytes::encode(&text, Encoding::Utf8).into_owned()),
        None => Bytes::from_value(value, context).map(|view| view.to_vec()),
    }
}

/// A copy of a string, a buffer or a view.
pub(super) fn binary(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Vec<u8>> {
    copy(value, context).ok_or_else(|| errors::invalid_arg_type(name, &BINARY, value, context))
}

/// Like [`binary`], or the bytes of a secret `KeyObject`.
pub(super) fn secret(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Vec<u8>> {
    match Key::inside(value) {
        Some(key) => key.secret().map(<[u8]>::to_vec).or_throw(context),
        None => copy(value, context).ok_or_else(|| {
            errors::invalid_arg_type(name, &[&BINARY[..], &["KeyObject", "CryptoKey"]].concat(), value, context)
        }),
    }
}

/// The encoding that a result is wanted in. Anything that names none asks for a Buffer.
pub(super) fn output_encoding(name: &JsValue, context: &mut Context) -> JsResult<Option<Encoding>> {
    Ok(if name.to_boolean() { Encoding::parse(&name.to_string(context)?) } else { None })
}

pub(super) fn output(result: &[u8], encoding: Option<Encoding>, context: &mut Context) -> JsResult<JsValue> {
    match encoding {
        Some(encoding) => bytes::decode(result, encoding, context).map(JsValue::from),
        None => bytes::new_buffer(result, context),
    }
}
