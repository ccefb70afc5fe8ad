//! Typed array methods that Boa runs one property access at a time.

use std::ops::Range;

use boa_engine::builtins::typed_array::{TypedArray, TypedArrayKind};
use boa_engine::object::builtins::{JsArrayBuffer, JsTypedArray};
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue};

use crate::calls::Callable;
use crate::patch::{Itself, Patch, describe, forward_constructor, range_error, relative_index, type_error};

pub(super) fn install(context: &Context) {
    let all = context.intrinsics().constructors();
    for kind in [
        all.typed_int8_array(),
        all.typed_uint8_array(),
        all.typed_uint8clamped_array(),
        all.typed_int16_array(),
        all.typed_uint16_array(),
        all.typed_int32_array(),
        all.typed_uint32_array(),
        all.typed_bigint64_array(),
        all.typed_biguint64_array(),
        all.typed_float16_array(),
        all.typed_float32_array(),
        all.typed_float64_array(),
    ] {
        Patch::new(kind.constructor(), context).wrap(Itself, construct);
    }
    Patch::new(context.intrinsics().constructors().typed_array().prototype(), context)
        .wrap("fill", fill)
        .wrap("includes", |this, args, original, context| match find_byte(this, args, context)? {
            Some(found) => Ok(found.is_some().into()),
            None => original.run(this, args, context),
        })
        .wrap("indexOf", |this, args, original, context| match find_byte(this, args, context)? {
            Some(found) => Ok(found.map_or(JsValue::from(-1), JsValue::from)),
            None => original.run(this, args, context),
        });
}

/// Boa's refusal of a length does not say what was refused.
fn construct(new_target: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;
    let length = args.get_or_undefined(0);
    if new_target.is_object() && length.as_number().is_some_and(|length| length <= -1.0 || length > MAX_SAFE_INTEGER) {
        return Err(range_error(format!("Invalid typed array length: {}", describe(length))));
    }
    forward_constructor(new_target, args, original, context)
}

/// The typed array that `value` is, unless it has lost its memory.
pub(super) fn validate(value: &JsValue, context: &mut Context) -> JsResult<JsTypedArray> {
    let array = value.as_object().and_then(|object| JsTypedArray::from_object(object).ok());
    let array = array.ok_or_else(|| type_error("this is not a typed array."))?;
    // Boa's own check is private, and `at` begins with it.
    array.at(0, context).map(|_| array)
}

struct View {
    buffer: JsArrayBuffer,
    bytes: Range<usize>,
    length: usize,
}

/// The memory of a typed array that is not empty or shared, provided that converting `args` can run no script.
fn view(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<Option<View>> {
    let array = this.as_object().and_then(|object| JsTypedArray::from_object(object).ok());
    let Some(array) = array.filter(|_| !args.iter().any(JsValue::is_object)) else { return Ok(None) };
    let buffer = array.buffer(context)?.as_object().and_then(|buffer| JsArrayBuffer::from_object(buffer).ok());
    let (start, length) = (array.byte_offset(context)?, array.length(context)?);
    let bytes = start..start + array.byte_length(context)?;
    Ok(buffer.filter(|_| length > 0).map(|buffer| View { buffer, bytes, length }))
}

/// Lets Boa convert and store the first element, and copies its bytes to the rest.
fn fill(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let Some(view) = view(this, args, context)? else { return original.run(this, args, context) };
    let start = relative_index(args.get_or_undefined(1), view.length, context)?;
    let end = args.get(2).filter(|end| !end.is_undefined());
    let end = end.map_or(Ok(view.length), |end| relative_index(end, view.length, context))?.max(start);
    original.run(this, &[args.get_or_undefined(0).clone(), start.into(), end.min(start + 1).into()], context)?;
    let size = view.bytes.len() / view.length;
    if let Some(mut data) = view.buffer.data_mut() {
        let bytes = &mut data[view.bytes][start * size..end * size];
        let mut filled = size;
        while filled < bytes.len() {
            let count = filled.min(bytes.len() - filled);
            bytes.copy_within(..count, filled);
            filled += count;
        }
    }
    Ok(this.clone())
}

/// The outcome of a search, if it is for a byte in a `Uint8Array`.
fn find_byte(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<Option<Option<usize>>> {
    let kind = this.as_object().and_then(|array| array.downcast_ref::<TypedArray>().map(|array| array.kind()));
    let byte = args.get_or_undefined(0).as_i32().and_then(|byte| u8::try_from(byte).ok());
    let (Some(TypedArrayKind::Uint8), Some(byte)) = (kind, byte) else { return Ok(None) };
    let Some(view) = view(this, args, context)? else { return Ok(None) };
    let from = relative_index(args.get_or_undefined(1), view.length, context)?;
    let found =
        view.buffer.data().map(|data| memchr::memchr(byte, &data[view.bytes][from..]).map(|index| index + from));
    Ok(found)
}
