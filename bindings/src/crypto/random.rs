//! Random bytes, integers and UUIDs, from the kernel's generator unless the run is sealed.

use std::cell::RefCell;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};
use minode_engine::Properties;
use minode_host::errors::{Failure, OrThrow, Outcome};
use minode_host::{Callback, Exports, errors, host, validate};

use super::failure::zeroes;
use super::work::Work;
use crate::bytes::{self, Bytes};

const MOST_BYTES: f64 = i32::MAX as f64;
/// The bytes that one `randomInt` uses.
const DRAW: usize = 6;
/// As in Node, where it decides which calls of `randomInt` make a trip to the pool.
const DRAWS_PER_REFILL: usize = 1024;
const UUID_BYTES: usize = 16;
const UUIDS_PER_REFILL: usize = 128;

pub(super) fn random_bytes(length: usize) -> Outcome<Vec<u8>> {
    let mut bytes = zeroes(length)?;
    minode_world::random::fill(&mut bytes).map_err(Failure::plain)?;
    Ok(bytes)
}

fn work(label: &'static str, length: usize, callback: Option<JsObject>) -> Work {
    Work { label, nanoseconds: 3 * length as u64, callback }
}

/// Fills `target`, and yields `result`. Nothing to fill needs no trip, and calls back at once.
fn fill(
    label: &'static str,
    target: Bytes,
    result: JsValue,
    callback: Option<JsObject>,
    context: &mut Context,
) -> JsResult<JsValue> {
    let length = target.len();
    if let Some(callback) = callback.as_ref().filter(|_| length == 0) {
        return callback.call(&JsValue::undefined(), &[JsValue::null(), result], context).map(|_| JsValue::undefined());
    }
    let present = move |bytes: Vec<u8>, context: &mut Context| {
        target.write(&bytes, context);
        Ok(result)
    };
    work(label, length, callback).run(move || random_bytes(length), present, context)
}

fn size(value: &JsValue, name: &str, unit: usize, most: f64, context: &mut Context) -> JsResult<usize> {
    let bytes = validate::number(value, name, context)? * unit as f64;
    if !(0.0..=most).contains(&bytes) {
        return Err(errors::out_of_range(name, &format!(">= 0 && <= {most}"), &bytes.into(), context));
    }
    Ok(bytes as usize)
}

fn new_random_buffer(length: JsValue, callback: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let length = size(&length, "size", 1, MOST_BYTES, context)?;
    let callback = Some(&callback).filter(|callback| !callback.is_undefined());
    let callback = callback.map(|callback| validate::function(callback, "callback", context)).transpose()?;
    let target = bytes::allocate(length, context)?;
    let buffer = target.to_buffer(context)?;
    fill("crypto.randomBytes", target, buffer, callback, context)
}

/// The part of a buffer that `(buffer, offset, size)` names. Both numbers count elements.
fn region(args: &[JsValue], context: &mut Context) -> JsResult<Bytes> {
    let buffer = args.get_or_undefined(0);
    let Some(view) = Bytes::from_value(buffer, context) else {
        return Err(errors::invalid_arg_type("buf", &["ArrayBuffer", "ArrayBufferView"], buffer, context));
    };
    let unit =
        buffer.to_object(context)?.read(js_string!("BYTES_PER_ELEMENT"), context)?.to_length(context)?.max(1) as usize;
    let given = |index: usize| args.get(index).filter(|value| !value.is_undefined());
    let start = given(1).map_or(Ok(0), |offset| size(offset, "offset", unit, view.len() as f64, context))?;
    let length = given(2).map_or(Ok(view.len() - start), |length| size(length, "size", unit, MOST_BYTES, context))?;
    if start + length > view.len() {
        return Err(errors::out_of_range(
            "size + offset",
            &format!("<= {}", view.len()),
            &(start + length).into(),
            context,
        ));
    }
    Ok(view.slice(start, start + length))
}

fn random_fill(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let place = (1..3).find(|&index| args.get_or_undefined(index).is_callable()).unwrap_or(3);
    let target = region(&args[..place.min(args.len())], context)?;
    let callback = validate::function(args.get_or_undefined(place), "callback", context)?;
    fill("crypto.randomFill", target, args[0].clone(), Some(callback), context)
}

fn random_fill_sync(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    fill("crypto.randomFillSync", region(args, context)?, args[0].clone(), None, context)
}

/// The bytes that `randomUUID` has yet to use.
#[derive(Default)]
struct UuidEntropy(RefCell<Vec<u8>>);

fn uuid_bytes(may_cache: bool) -> Outcome<Vec<u8>> {
    if !may_cache {
        return random_bytes(UUID_BYTES);
    }
    let entropy = host().state::<UuidEntropy>();
    let mut unused = entropy.0.borrow_mut();
    if unused.is_empty() {
        *unused = random_bytes(UUID_BYTES * UUIDS_PER_REFILL)?;
    }
    let kept = unused.len() - UUID_BYTES;
    Ok(unused.drain(kept..).collect())
}

fn random_uuid(options: JsValue, context: &mut Context) -> JsResult<String> {
    let mut may_cache = true;
    if !options.is_undefined() {
        let flag = validate::object(&options, "options", context)?.read(js_string!("disableEntropyCache"), context)?;
        may_cache = flag.is_undefined() || !validate::boolean(&flag, "options.disableEntropyCache", context)?;
    }
    let mut bytes = uuid_bytes(may_cache).or_throw(context)?;
    // Version 4, variant 1.
    bytes[6] = bytes[6] & 0x0f | 0x40;
    bytes[8] = bytes[8] & 0x3f | 0x80;
    let mut text = hex_simd::encode_to_string(bytes, hex_simd::AsciiCase::Lower);
    for dash in [8, 13, 18, 23] {
        text.insert(dash, '-');
    }
    Ok(text)
}

/// The bytes that `randomInt` has yet to use.
#[derive(Default)]
struct Entropy(RefCell<Vec<u8>>);

/// A uniform integer below `range`, or nothing if the entropy has run out.
fn draw_below(range: f64) -> Option<f64> {
    let range = (range as u64).max(1);
    // Draws from the last, incomplete stretch of `range` would favour small numbers.
    let limit = (1 << (8 * DRAW)) / range * range;
    let entropy = host().state::<Entropy>();
    let mut bytes = entropy.0.borrow_mut();
    loop {
        let start = bytes.len().checked_sub(DRAW)?;
        let draw = bytes.drain(start..).fold(0, |number, byte| number << 8 | u64::from(byte));
        if draw < limit {
            return Some((draw % range) as f64);
        }
    }
}

fn refill_entropy(Callback(callback): Callback, context: &mut Context) -> JsResult<JsValue> {
    const LENGTH: usize = DRAW * DRAWS_PER_REFILL;
    let store = |bytes, _: &mut Context| {
        host().state::<Entropy>().0.replace(bytes);
        Ok(JsValue::undefined())
    };
    work("crypto.randomInt", LENGTH, callback).run(|| random_bytes(LENGTH), store, context)
}

pub(super) fn exports(exports: &mut Exports<'_>) {
    exports
        .method("randomBytes", 2, new_random_buffer)
        .raw_with_length("randomFill", 4, random_fill)
        .raw_with_length("randomFillSync", 1, random_fill_sync)
        .method("randomUUID", 1, random_uuid)
        .function("drawBelow", draw_below)
        .function("refillEntropy", refill_entropy);
}
