//! Methods that slice, copy, fill, swap and compare.

use boa_engine::{Context, JsArgs, JsResult, JsValue};
use minode_host::{Exports, Receiver, This, errors, validate};

use super::arguments::{MAX_LENGTH, byte_array, coerced, not_byte_array, optional_index};
use crate::bytes::{self, Bytes, Encoding};

const UNDEFINED: &JsValue = &JsValue::undefined();

pub(super) fn define(prototype: &mut Exports<'_>) {
    prototype
        .method("subarray", 2, subarray)
        .method("slice", 2, subarray)
        .method("copy", 4, copy)
        .raw_with_length("fill", 4, fill)
        .method("equals", 1, equals)
        .method("compare", 5, compare_ranges)
        .method("swap16", 0, swap::<2>)
        .method("swap32", 0, swap::<4>)
        .method("swap64", 0, swap::<8>);
}

fn subarray(This(bytes): This<Bytes>, start: JsValue, end: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let len = bytes.len();
    let from_either_end =
        |index: i64| if index < 0 { len.saturating_add_signed(index as isize) } else { index as usize };
    let start = from_either_end(coerced(&start, 0, context)?);
    let end = from_either_end(coerced(&end, len, context)?);
    bytes.slice(start, end.max(start)).to_buffer(context)
}

fn copy(
    This(this): This<JsValue>,
    target: JsValue,
    target_start: JsValue,
    source_start: JsValue,
    source_end: JsValue,
    context: &mut Context,
) -> JsResult<usize> {
    let mut view = |value, name| Bytes::from_view(value, context).ok_or_else(|| not_byte_array(value, name, context));
    let (source, target) = (view(&this, "source")?, view(&target, "target")?);
    let target_start = copy_bound(&target_start, "targetStart", 0, None, context)?;
    let source_start = copy_bound(&source_start, "sourceStart", 0, Some(source.len()), context)?;
    let source_end = copy_bound(&source_end, "sourceEnd", source.len(), None, context)?;
    Ok(target.slice(target_start, usize::MAX).copy_from(&source.slice(source_start, source_end), context))
}

/// `copy` converts its bounds to numbers, and reads those that are not finite as 0.
fn copy_bound(
    value: &JsValue,
    name: &str,
    default: usize,
    max: Option<usize>,
    context: &mut Context,
) -> JsResult<usize> {
    if value.is_undefined() {
        return Ok(default);
    }
    let bound = Some(value.to_number(context)?.floor()).filter(|bound| bound.is_finite()).unwrap_or(0.0);
    if bound >= 0.0 && max.is_none_or(|max| bound <= max as f64) {
        return Ok(bound as usize);
    }
    let range = max.map_or(">= 0".to_owned(), |max| format!(">= 0 && <= {max}"));
    Err(errors::out_of_range(name, &range, &bound.into(), context))
}

fn fill(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let bytes = Bytes::from_this(this, context)?;
    let [value, start, end, encoding] = [0, 1, 2, 3].map(|index| args.get_or_undefined(index));
    let (start, end, encoding) = match value.is_string() {
        true if start.is_undefined() || start.is_string() => (UNDEFINED, UNDEFINED, start),
        true if end.is_string() => (start, UNDEFINED, end),
        _ if start.is_undefined() => (UNDEFINED, UNDEFINED, encoding),
        _ => (start, end, encoding),
    };
    let pattern = fill_pattern(value, encoding, context)?;
    let start = optional_index(start, "offset", MAX_LENGTH, context)?.unwrap_or(0);
    let end = optional_index(end, "end", bytes.len(), context)?.unwrap_or(usize::MAX);
    repeat_into(&bytes.slice(start, end), &pattern, value, context)?;
    Ok(this.clone())
}

/// The bytes that filling with `value` repeats.
pub(super) fn fill_pattern(value: &JsValue, encoding: &JsValue, context: &mut Context) -> JsResult<Vec<u8>> {
    if let Some(text) = value.as_string() {
        if !encoding.is_null_or_undefined() {
            validate::string(encoding, "encoding", context)?;
        }
        let encoding: Encoding = encoding.try_js_into(context)?;
        return Ok(if text.is_empty() { vec![0] } else { bytes::encode(&text, encoding).into_owned() });
    }
    match Bytes::from_view(value, context) {
        Some(pattern) => Ok(pattern.to_vec()),
        None => Ok(vec![value.to_uint8(context)?]),
    }
}

/// Fills `target` with `pattern`, which was made from `value`.
pub(super) fn repeat_into(target: &Bytes, pattern: &[u8], value: &JsValue, context: &mut Context) -> JsResult<()> {
    if pattern.is_empty() && !target.is_empty() {
        return Err(errors::invalid_arg_value("value", value, "is invalid", context));
    }
    let mut filled = target.write(pattern, context);
    let target = target.edit(context);
    while filled < target.len() {
        let count = filled.min(target.len() - filled);
        target.copy_within(..count, filled);
        filled += count;
    }

    Ok(())
}

fn order(left: &Bytes, right: &Bytes, context: &Context) -> i32 {
    left.read(context).cmp(right.read(context)) as i32
}

fn equals(This(bytes): This<Bytes>, other: JsValue, context: &mut Context) -> JsResult<bool> {
    let other = byte_array(&other, "otherBuffer", context)?;
    Ok(bytes.read(context) == other.read(context))
}

/// `Buffer.compare`.
pub(super) fn compare_two(left: JsValue, right: JsValue, context: &mut Context) -> JsResult<i32> {
    Ok(order(&byte_array(&left, "buf1", context)?, &byte_array(&right, "buf2", context)?, context))
}

fn compare_ranges(
    This(source): This<Bytes>,
    target: JsValue,
    target_start: JsValue,
    target_end: JsValue,
    source_start: JsValue,
    source_end: JsValue,
    context: &mut Context,
) -> JsResult<i32> {
    let target = byte_array(&target, "target", context)?;
    let mut range = |bytes: Bytes, side: &str, start: JsValue, end: JsValue| -> JsResult<Bytes> {
        let start = optional_index(&start, format_args!("{side}Start"), MAX_LENGTH, context)?;
        let end = optional_index(&end, format_args!("{side}End"), bytes.len(), context)?;
        Ok(bytes.slice(start.unwrap_or(0), end.unwrap_or(usize::MAX)))
    };
    let target = range(target, "target", target_start, target_end)?;
    Ok(order(&range(source, "source", source_start, source_end)?, &target, context))
}

fn swap<const WIDTH: usize>(This(this): This<JsValue>, context: &mut Context) -> JsResult<JsValue> {
    let bytes = Bytes::from_this(&this, context)?;
    if !bytes.len().is_multiple_of(WIDTH) {
        return Err(errors::ERR_INVALID_BUFFER_SIZE.with([&(WIDTH * 8)]).into_js(context));
    }
    bytes.edit(context).as_chunks_mut::<WIDTH>().0.iter_mut().for_each(|word| word.reverse());
    Ok(this)
}
