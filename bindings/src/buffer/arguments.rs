//! Argument checks that Buffer's methods share.

use boa_engine::{Context, JsError, JsResult, JsValue};
use minode_host::{Receiver, errors, validate};

use crate::bytes::Bytes;

/// The largest size that a Buffer may be asked for.
pub(super) const MAX_LENGTH: usize = (1 << 53) - 1;

impl Receiver for Bytes {
    fn from_this(this: &JsValue, context: &mut Context) -> JsResult<Self> {
        Self::required(this, "buffer", context)
    }
}

/// An argument that must be a `Uint8Array`.
pub(super) fn byte_array(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Bytes> {
    Bytes::from_uint8_array(value).ok_or_else(|| not_byte_array(value, name, context))
}

pub(super) fn not_byte_array(value: &JsValue, name: &str, context: &mut Context) -> JsError {
    errors::invalid_arg_type(name, &["Buffer", "Uint8Array"], value, context)
}

/// An integer from 0 to `max`, or `None` for `undefined`.
pub(super) fn optional_index(
    value: &JsValue,
    name: impl std::fmt::Display,
    max: usize,
    context: &mut Context,
) -> JsResult<Option<usize>> {
    if value.is_undefined() {
        return Ok(None);
    }
    Ok(Some(validate::integer(value, name, 0..=max as i64, context)? as usize))
}

/// `value` as a whole number, with `undefined` as `default` and what is not a number as 0.
pub(super) fn coerced(value: &JsValue, default: usize, context: &mut Context) -> JsResult<i64> {
    Ok(if value.is_undefined() { default as i64 } else { value.to_number(context)? as i64 })
}

/// `ERR_BUFFER_OUT_OF_BOUNDS`, which may name the argument at fault.
pub(super) fn out_of_bounds(name: Option<&str>, context: &mut Context) -> JsError {
    let message = match name {
        Some(name) => format!("\"{name}\" is outside of buffer bounds"),
        None => "Attempt to access memory outside buffer bounds".to_owned(),
    };
    errors::ERR_BUFFER_OUT_OF_BOUNDS.with([&message]).into_js(context)
}
