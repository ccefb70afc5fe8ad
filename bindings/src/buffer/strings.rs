//! Methods that read and write text.

use boa_engine::{Context, JsArgs, JsError, JsResult, JsValue, NativeFunction};
use minode_host::{Exports, Receiver, errors, native_function};

use super::arguments::{coerced, optional_index, out_of_bounds};
use crate::bytes::{self, Bytes, Encoding};

/// The prefixes of methods such as `hexSlice` and `hexWrite`.
const PREFIXES: [(&str, Encoding); 7] = [
    ("ascii", Encoding::Ascii),
    ("base64", Encoding::Base64),
    ("base64url", Encoding::Base64Url),
    ("latin1", Encoding::Latin1),
    ("hex", Encoding::Hex),
    ("ucs2", Encoding::Utf16Le),
    ("utf8", Encoding::Utf8),
];

pub(super) fn define(prototype: &mut Exports<'_>) {
    for (prefix, encoding) in PREFIXES {
        let slice =
            NativeFunction::from_copy_closure(move |this, args, context| slice_as(encoding, this, args, context));
        let write =
            NativeFunction::from_copy_closure(move |this, args, context| write_as(encoding, this, args, context));
        prototype.native(&format!("{prefix}Slice"), 2, slice).native(&format!("{prefix}Write"), 3, write);
    }
    let to_string = native_function("toString", 3, NativeFunction::from_fn_ptr(to_string), prototype.context());
    prototype
        .value("toString", to_string.clone())
        .value("toLocaleString", to_string)
        .raw_with_length("write", 4, write);
}

fn to_string(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let bytes = Bytes::from_this(this, context)?;
    let start = coerced(args.get_or_undefined(1), 0, context)?.max(0) as usize;
    let end = coerced(args.get_or_undefined(2), bytes.len(), context)?.max(0) as usize;
    let (bytes, name) = (bytes.slice(start, end), args.get_or_undefined(0));
    let encoding =
        if name.is_undefined() || bytes.is_empty() { Encoding::Utf8 } else { Encoding::named_by(name, context)? };
    bytes.to_text(encoding, context).map(JsValue::from)
}

fn slice_as(encoding: Encoding, this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let bytes = Bytes::from_this(this, context)?;
    let start = coerced(args.get_or_undefined(0), 0, context)?;
    let end = coerced(args.get_or_undefined(1), bytes.len(), context)?;
    if start < 0 || !(0..=bytes.len() as i64).contains(&end) {
        return Err(index_out_of_range(context));
    }
    bytes.slice(start as usize, end as usize).to_text(encoding, context).map(JsValue::from)
}

/// The arguments are `string[, offset[, length]][, encoding]`.
fn write(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let bytes = Bytes::from_this(this, context)?;
    let [text, offset, length, encoding] = [0, 1, 2, 3].map(|index| args.get_or_undefined(index));
    let mut index = |value, name| optional_index(value, name, bytes.len(), context);
    let (offset, length, encoding) = if offset.is_undefined() {
        (None, None, encoding)
    } else if offset.is_string() && length.is_undefined() {
        (None, None, offset)
    } else if length.is_string() {
        (index(offset, "offset")?, None, length)
    } else {
        (index(offset, "offset")?, index(length, "length")?, encoding)
    };
    let encoding = if encoding.to_boolean() { Encoding::named_by(encoding, context)? } else { Encoding::Utf8 };
    let target = bytes.slice(offset.unwrap_or(0), usize::MAX).slice(0, length.unwrap_or(usize::MAX));
    write_text(&target, text, encoding, context)
}

fn write_as(encoding: Encoding, this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let bytes = Bytes::from_this(this, context)?;
    // Node refuses a bad range in these three, where the others shorten the length to fit.
    let strict = matches!(encoding, Encoding::Ascii | Encoding::Latin1 | Encoding::Utf8);
    let offset = coerced(args.get_or_undefined(1), 0, context)?;
    if offset > bytes.len() as i64 || (strict && offset < 0) {
        return Err(out_of_bounds(Some("offset"), context));
    }
    let rest = bytes.slice(offset as usize, usize::MAX);
    let length = coerced(args.get_or_undefined(2), rest.len(), context)?;
    if strict && !(0..=rest.len() as i64).contains(&length) {
        return Err(out_of_bounds(Some("length"), context));
    }
    if offset < 0 || length < 0 {
        return Err(index_out_of_range(context));
    }
    write_text(&rest.slice(0, length as usize), args.get_or_undefined(0), encoding, context)
}

fn write_text(target: &Bytes, text: &JsValue, encoding: Encoding, context: &mut Context) -> JsResult<JsValue> {
    let Some(text) = text.as_string() else {
        return Err(errors::ERR_INVALID_ARG_TYPE.with([&"argument must be a string"]).into_js(context));
    };
    Ok(target.write(bytes::whole_characters(&bytes::encode(&text, encoding), encoding, target.len()), context).into())
}

fn index_out_of_range(context: &mut Context) -> JsError {
    errors::ERR_OUT_OF_RANGE.with([&"Index out of range"]).into_js(context)
}
