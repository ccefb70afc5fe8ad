//! `indexOf`, `lastIndexOf` and `includes`.

use boa_engine::{Context, JsArgs, JsResult, JsValue};
use memchr::memmem;
use minode_host::{Exports, Receiver, errors};

use super::arguments::coerced;
use crate::bytes::{self, Bytes, Encoding};

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Forward,
    Backward,
}

pub(super) fn define(prototype: &mut Exports<'_>) {
    prototype
        .raw_with_length("indexOf", 4, |this, args, context| {
            search(this, args, Direction::Forward, context).map(position)
        })
        .raw_with_length("lastIndexOf", 4, |this, args, context| {
            search(this, args, Direction::Backward, context).map(position)
        })
        .raw_with_length("includes", 4, |this, args, context| {
            Ok(search(this, args, Direction::Forward, context)?.is_some().into())
        });
}

fn position(found: Option<usize>) -> JsValue {
    found.map_or(JsValue::from(-1), JsValue::from)
}

/// The arguments are `value[, start[, end]][, encoding]`.
fn search(this: &JsValue, args: &[JsValue], direction: Direction, context: &mut Context) -> JsResult<Option<usize>> {
    let haystack = Bytes::from_this(this, context)?;
    let rest = args.get(1..).unwrap_or_default();
    let (bounds, encoding) = rest.split_at(rest.iter().take(2).take_while(|bound| !bound.is_string()).count());
    let len = haystack.len() as f64;
    let start = match bounds.get_or_undefined(0).to_number(context)?.trunc() {
        start if start.is_nan() && direction == Direction::Forward => 0.0,
        start if start.is_nan() => len,
        start if start < 0.0 => start + len,
        start => start,
    };
    let end = coerced(bounds.get_or_undefined(1), haystack.len(), context)?.max(0) as usize;
    let (needle, unit) = needle(args.get_or_undefined(0), encoding.get_or_undefined(0), context)?;
    let window = haystack.slice(0, end);
    let haystack = window.read(context);
    Ok(match direction {
        _ if needle.is_empty() => Some((start as usize).min(haystack.len())),
        _ if needle.len() < unit => None,
        Direction::Forward => find_from(haystack, whole_units(&needle, unit), start as usize, unit),
        Direction::Backward if start < 0.0 => None,
        Direction::Backward => find_back_from(haystack, whole_units(&needle, unit), start as usize, unit),
    })
}

/// The bytes to look for, and the size of the units that a match must be aligned to.
fn needle(value: &JsValue, encoding: &JsValue, context: &mut Context) -> JsResult<(Vec<u8>, usize)> {
    let unit = |encoding| if encoding == Encoding::Utf16Le { 2 } else { 1 };
    if value.is_number() {
        return Ok((vec![value.to_uint8(context)?], 1));
    }
    if let Some(text) = value.as_string() {
        let encoding = if encoding.is_undefined() { Encoding::Utf8 } else { Encoding::named_by(encoding, context)? };
        return Ok((bytes::encode(&text, encoding).into_owned(), unit(encoding)));
    }
    match Bytes::from_uint8_array(value) {
        Some(needle) => Ok((needle.to_vec(), Encoding::from_optional(encoding).map_or(1, unit))),
        None => Err(errors::invalid_arg_type("value", &["number", "string", "Buffer", "Uint8Array"], value, context)),
    }
}

fn whole_units(bytes: &[u8], unit: usize) -> &[u8] {
    &bytes[..bytes.len() / unit * unit]
}

fn find_from(haystack: &[u8], needle: &[u8], start: usize, unit: usize) -> Option<usize> {
    let mut start = start / unit * unit;
    loop {
        let found = start + memmem::find(haystack.get(start..)?, needle)?;
        if found.is_multiple_of(unit) {
            return Some(found);
        }
        start = found + 1;
    }
}

fn find_back_from(haystack: &[u8], needle: &[u8], start: usize, unit: usize) -> Option<usize> {
    let mut end = start.saturating_add(needle.len()).min(haystack.len());
    loop {
        let found = memmem::rfind(&haystack[..end], needle)?;
        if found.is_multiple_of(unit) {
            return Some(found);
        }
        end = found + needle.len() - 1;
    }
}
