//! The `buffer` module's free functions: `atob`, `btoa`, `isUtf8`, `isAscii` and `transcode`.

use boa_engine::{Context, JsArgs, JsError, JsResult, JsString, JsValue, js_string};
use minode_engine::Properties;
use minode_host::{Exports, errors};

use super::arguments::byte_array;
use crate::bytes::{self, Bytes, Encoding};

const INVALID_CHARACTER: &str = "Invalid character";

pub(super) fn define(module: &mut Exports<'_>) {
    module
        .raw_with_length("transcode", 3, transcode)
        .raw_with_length("isUtf8", 1, |_, args, context| Ok(input_bytes(args, context)?.with(is_utf8).into()))
        .raw_with_length("isAscii", 1, |_, args, context| Ok(input_bytes(args, context)?.with(<[u8]>::is_ascii).into()))
        .raw_with_length("btoa", 1, btoa)
        .raw_with_length("atob", 1, atob);
}

fn is_utf8(bytes: &[u8]) -> bool {
    encoding_rs::Encoding::utf8_valid_up_to(bytes) == bytes.len()
}

fn input_bytes(args: &[JsValue], context: &mut Context) -> JsResult<Bytes> {
    let input = args.get_or_undefined(0);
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

fn transcode(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let source = byte_array(args.get_or_undefined(0), "source", context)?;
    let text_encoding = |index| {
        let encoding = Encoding::from_optional(args.get_or_undefined(index));
        encoding.filter(|encoding| !matches!(encoding, Encoding::Base64 | Encoding::Base64Url | Encoding::Hex))
    };
    let Some((from, to)) = text_encoding(1).zip(text_encoding(2)) else {
        let message = "Unable to transcode Buffer [U_ILLEGAL_ARGUMENT_ERROR]";
        return Err(errors::error("U_ILLEGAL_ARGUMENT_ERROR", message, context));
    };
    let text = source.with(|source| bytes::decode(source, from, context))?;
    let highest = match to {
        Encoding::Ascii => '\x7f',
        Encoding::Latin1 => '\u{ff}',
        _ => return bytes::new_buffer(bytes::encode(&text, to), context),
    };
    let narrowed =
        text.as_str().code_points_lossy().map(|character| if character <= highest { character } else { '?' });
    bytes::new_buffer(narrowed.map(|character| character as u8).collect::<Vec<_>>(), context)
}
