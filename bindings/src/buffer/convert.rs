//! The `buffer` module's free functions: `atob`, `btoa`, `isUtf8`, `isAscii` and `transcode`.

use boa_engine::{Context, JsError, JsResult, JsString, JsValue, js_string};
use minode_engine::Properties;
use minode_host::errors::Failure;
use minode_host::{Exports, errors};

use super::arguments::byte_array;
use crate::bytes::{self, Bytes, Encoding};

const INVALID_CHARACTER: &str = "Invalid character";

pub(super) fn define(module: &mut Exports<'_>) {
    module
        .method("transcode", 3, transcode)
        .method("isUtf8", 1, test(is_utf8))
        .method("isAscii", 1, test(<[u8]>::is_ascii))
        .raw_with_length("btoa", 1, btoa)
        .raw_with_length("atob", 1, atob);
}

fn is_utf8(bytes: &[u8]) -> bool {
    encoding_rs::Encoding::utf8_valid_up_to(bytes) == bytes.len()
}

fn test(holds: fn(&[u8]) -> bool) -> impl Fn(JsValue, &mut Context) -> JsResult<bool> + Copy {
    move |input, context| Ok(holds(input_bytes(&input, context)?.read(context)))
}

fn input_bytes(input: &JsValue, context: &mut Context) -> JsResult<Bytes> {
    let bytes = bytes::typed_array(input).and_then(|_| Bytes::from_view(input, context));
    bytes
        .or_else(|| Bytes::from_array_buffer(input))
        .ok_or_else(|| errors::invalid_arg_type("input", &["ArrayBuffer", "Buffer", "TypedArray"], input, context))
}

/// The argument of `atob` or `btoa`, whose characters must each fit in a byte.
fn binary_string(args: &[JsValue], context: &mut Context) -> JsResult<Vec<u8>> {
    let text = args.first().ok_or_else(|| errors::missing_args(&[&["input"]], context))?.to_string(context)?;
    text.iter().map(u8::try_from).collect::<Result<_, _>>().map_err(|_| invalid_character(INVALID_CHARACTER, context))
}

fn btoa(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    Ok(bytes::decode(&binary_string(args, context)?, Encoding::Base64, context)?.into())
}

fn atob(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = binary_string(args, context)?;
    if let Ok(decoded) = base64_simd::forgiving_decode_to_vec(&text) {
        return Ok(bytes::decode(&decoded, Encoding::Latin1, context)?.into());
    }
    let only_digits = text.iter().all(|byte| byte.is_ascii_alphanumeric() || b"+/ \t\n\x0c\r".contains(byte));
    let message = if only_digits { "The string to be decoded is not correctly encoded." } else { INVALID_CHARACTER };
    Err(invalid_character(message, context))
}

fn invalid_character(message: &str, context: &mut Context) -> JsError {
    let args = [JsString::from(message).into(), js_string!("InvalidCharacterError").into()];
    let class = context.global_object().read(js_string!("DOMException"), context);
    let exception = class.and_then(|class| class.to_object(context)?.construct(&args, None, context));
    exception.map_or_else(|error| error, |exception| JsError::from_opaque(exception.into()))
}

fn transcode(source: JsValue, from: JsValue, to: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let source = byte_array(&source, "source", context)?;
    let text_encoding = |name| {
        let encoding = Encoding::from_optional(name);
        encoding.filter(|encoding| !matches!(encoding, Encoding::Base64 | Encoding::Base64Url | Encoding::Hex))
    };
    let Some((from, to)) = text_encoding(&from).zip(text_encoding(&to)) else {
        let message = "Unable to transcode Buffer [U_ILLEGAL_ARGUMENT_ERROR]";
        return Err(Failure::plain(message)
            .field("code", "U_ILLEGAL_ARGUMENT_ERROR")
            .field("errno", 1)
            .into_js(context));
    };
    let text = source.to_text(from, context)?;
    let highest = match to {
        Encoding::Ascii => '\x7f',
        Encoding::Latin1 => '\u{ff}',
        _ => return bytes::new_buffer(bytes::encode(&text, to), context),
    };
    let narrowed =
        text.as_str().code_points_lossy().map(|character| if character <= highest { character } else { '?' });
    bytes::new_buffer(narrowed.map(|character| character as u8).collect::<Vec<_>>(), context)
}
