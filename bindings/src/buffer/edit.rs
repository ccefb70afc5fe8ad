//! Methods that slice, copy, fill, swap and compare.

use boa_engine::{Context, JsArgs, JsResult, JsValue};
use minode_host::{Exports, errors, validate};

use super::arguments::{MAX_LENGTH, byte_array, coerced, not_byte_array, optional_index, receiver};
use crate::bytes::{self, Bytes, Encoding};

const UNDEFINED: &JsValue = &JsValue::undefined();

pub(super) fn define(prototype: &mut Exports<'_>) {
    prototype
        .raw_with_length("subarray", 2, subarray)
        .raw_with_length("slice", 2, subarray)
        .raw_with_length("copy", 4, copy)
        .raw_with_length("fill", 4, fill)
        .raw_with_length("equals", 1, equals)
        .raw_with_length("compare", 5, compare_ranges)
        .raw_with_length("swap16", 0, swap::<2>)
        .raw_with_length("swap32", 0, swap::<4>)
        .raw_with_length("swap64", 0, swap::<8>);
}

fn subarray(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let bytes = receiver(this, context)?;
    let len = bytes.len();
    let from_either_end =
        |index: i64| if index < 0 { len.saturating_add_signed(index as isize) } else { index as usize };
    let start = from_either_end(coerced(args.get_or_undefined(0), 0, context)?);
    let end = from_either_end(coerced(args.get_or_undefined(1), len, context)?);
    bytes.slice(start, end.max(start)).to_buffer(context)
}

fn copy(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut view = |value, name| Bytes::from_view(value, context).ok_or_else(|| not_byte_array(value, name, context));
    let (source, target) = (view(this, "source")?, view(args.get_or_undefined(0), "target")?);
    let target_start = copy_bound(args.get_or_undefined(1), "targetStart", 0, None, context)?;
    let source_start = copy_bound(args.get_or_undefined(2), "sourceStart", 0, Some(source.len()), context)?;
    let source_end = copy_bound(args.get_or_undefined(3), "sourceEnd", source.len(), None, context)?;
    Ok(target.slice(target_start, usize::MAX).copy_from(&source.slice(source_start, source_end)).into())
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
    let bytes = receiver(this, context)?;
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
    let mut filled = target.write(pattern);
    target.with_mut(|target| {
        while filled < target.len() {
            let count = filled.min(target.len() - filled);
            target.copy_within(..count, filled);
            filled += count;
        }
    });
    Ok(())
}

fn order(left: &Bytes, right: &Bytes) -> i32 {
    left.with(|left| right.with(|right| left.cmp(right))) as i32
}

fn equals(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let other = byte_array(args.get_or_undefined(0), "otherBuffer", context)?;
    Ok(receiver(this, context)?.with(|own| other.with(|other| own == other)).into())
}

/// `Buffer.compare`.
pub(super) fn compare_two(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let left = byte_array(args.get_or_undefined(0), "buf1", context)?;
    Ok(order(&left, &byte_array(args.get_or_undefined(1), "buf2", context)?).into())
}

fn compare_ranges(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (target, source) = (byte_array(args.get_or_undefined(0), "target", context)?, receiver(this, context)?);
    let mut range = |bytes: Bytes, at: usize, [start, end]: [&str; 2]| -> JsResult<Bytes> {
        let start = optional_index(args.get_or_undefined(at), start, MAX_LENGTH, context)?;
        let end = optional_index(args.get_or_undefined(at + 1), end, bytes.len(), context)?;
        Ok(bytes.slice(start.unwrap_or(0), end.unwrap_or(usize::MAX)))
    };
    let target = range(target, 1, ["targetStart", "targetEnd"])?;
    Ok(order(&range(source, 3, ["sourceStart", "sourceEnd"])?, &target).into())
}

fn swap<const WIDTH: usize>(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let bytes = receiver(this, context)?;
    if !bytes.len().is_multiple_of(WIDTH) {
        let message = format!("Buffer size must be a multiple of {}-bits", WIDTH * 8);
        return Err(errors::range_error("ERR_INVALID_BUFFER_SIZE", &message, context));
    }
    bytes.with_mut(|bytes| bytes.as_chunks_mut::<WIDTH>().0.iter_mut().for_each(|word| word.reverse()));
    Ok(this.clone())
}
