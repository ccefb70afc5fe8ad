//! Node's argument checks, for Rust and, as `internalBinding('validate')`, for js-lib.

use std::fmt::Display;
use std::ops::RangeInclusive;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};

use crate::Exports;
use crate::errors::{invalid_arg_type, invalid_arg_value, out_of_range};

const MAX_SAFE: i64 = (1 << 53) - 1;

/// Every integer that a JavaScript number holds exactly.
pub const SAFE_INTEGERS: RangeInclusive<i64> = -MAX_SAFE..=MAX_SAFE;
/// The range of a signed 32-bit integer.
pub const INT32: RangeInclusive<i64> = i32::MIN as i64..=i32::MAX as i64;
/// The range of an unsigned 32-bit integer.
pub const UINT32: RangeInclusive<i64> = 0..=u32::MAX as i64;

fn typed<T>(
    found: Option<T>,
    expected: &str,
    value: &JsValue,
    name: impl Display,
    context: &mut Context,
) -> JsResult<T> {
    found.ok_or_else(|| invalid_arg_type(&name.to_string(), &[expected], value, context))
}

/// Requires a string.
pub fn string(value: &JsValue, name: impl Display, context: &mut Context) -> JsResult<JsString> {
    typed(value.as_string(), "string", value, name, context)
}

/// Requires a function.
pub fn function(value: &JsValue, name: impl Display, context: &mut Context) -> JsResult<JsObject> {
    typed(value.as_callable(), "Function", value, name, context)
}

/// Requires a boolean.
pub fn boolean(value: &JsValue, name: impl Display, context: &mut Context) -> JsResult<bool> {
    typed(value.as_boolean(), "boolean", value, name, context)
}

/// Requires an object that is neither an array nor a function.
pub fn object(value: &JsValue, name: impl Display, context: &mut Context) -> JsResult<JsObject> {
    typed(
        value.as_object().filter(|object| !object.is_array() && !object.is_callable()),
        "Object",
        value,
        name,
        context,
    )
}

/// Requires an array.
pub fn array(value: &JsValue, name: impl Display, context: &mut Context) -> JsResult<JsObject> {
    typed(value.as_object().filter(JsObject::is_array), "Array", value, name, context)
}

/// Requires a number, NaN included.
pub fn number(value: &JsValue, name: impl Display, context: &mut Context) -> JsResult<f64> {
    typed(value.as_number(), "number", value, name, context)
}

/// Requires a number within the bounds that are given.
pub fn number_within(
    value: &JsValue,
    name: impl Display,
    min: Option<f64>,
    max: Option<f64>,
    context: &mut Context,
) -> JsResult<f64> {
    let found = number(value, &name, context)?;
    if min.is_none_or(|min| found >= min) && max.is_none_or(|max| found <= max) {
        return Ok(found);
    }
    let bounds = [(">=", min), ("<=", max)].into_iter();
    let bounds: Vec<_> =
        bounds.filter_map(|(sign, bound)| Some(format!("{sign} {}", JsValue::from(bound?).display()))).collect();
    Err(out_of_range(&name.to_string(), &bounds.join(" && "), value, context))
}

/// Requires an integer in `range`.
pub fn integer(
    value: &JsValue,
    name: impl Display,
    range: RangeInclusive<i64>,
    context: &mut Context,
) -> JsResult<i64> {
    let found = number(value, &name, context)?;
    if found.fract() != 0.0 {
        return Err(out_of_range(&name.to_string(), "an integer", value, context));
    }
    if !range.contains(&(found as i64)) {
        return Err(out_of_range(
            &name.to_string(),
            &format!(">= {} && <= {}", range.start(), range.end()),
            value,
            context,
        ));
    }
    Ok(found as i64)
}

/// Requires one of `choices`.
pub fn one_of(value: &JsValue, name: impl Display, choices: &[JsValue], context: &mut Context) -> JsResult<()> {
    if choices.iter().any(|choice| JsValue::same_value_zero(choice, value)) {
        return Ok(());
    }
    let show = |choice: &JsValue| match choice.as_string() {
        Some(text) => format!("'{}'", text.display_lossy()),
        None => choice.display().to_string(),
    };
    let reason = format!("must be one of: {}", choices.iter().map(show).collect::<Vec<_>>().join(", "));
    Err(invalid_arg_value(&name.to_string(), value, &reason, context))
}

/// Requires undefined or something shaped like an `AbortSignal`.
pub fn abort_signal(value: &JsValue, name: impl Display, context: &mut Context) -> JsResult<Option<JsObject>> {
    match value.as_object() {
        Some(signal) if signal.has_property(js_string!("aborted"), context)? => Ok(Some(signal)),
        _ => typed(value.is_undefined().then_some(None), "AbortSignal", value, name, context),
    }
}

/// The name that js-lib passed, converted only if a message needs it.
struct Name<'a>(&'a JsValue);

impl Display for Name<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.as_string().unwrap_or_default().display_lossy().fmt(formatter)
    }
}

/// Runs a check on `(value, name, …)` and returns the value.
fn check<T>(args: &[JsValue], test: impl FnOnce(&JsValue, Name<'_>) -> JsResult<T>) -> JsResult<JsValue> {
    test(args.get_or_undefined(0), Name(args.get_or_undefined(1)))?;
    Ok(args.get_or_undefined(0).clone())
}

fn bounds(args: &[JsValue]) -> (Option<f64>, Option<f64>) {
    (args.get_or_undefined(2).as_number(), args.get_or_undefined(3).as_number())
}

fn check_integer(args: &[JsValue], widest: RangeInclusive<i64>, context: &mut Context) -> JsResult<JsValue> {
    let (min, max) = bounds(args);
    let range = min.map_or(*widest.start(), |min| min as i64)..=max.map_or(*widest.end(), |max| max as i64);
    check(args, |value, name| integer(value, name, range, context))
}

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports
        .raw("checkString", |_, args, context| check(args, |value, name| string(value, name, context)))
        .raw("checkFunction", |_, args, context| check(args, |value, name| function(value, name, context)))
        .raw("checkBoolean", |_, args, context| check(args, |value, name| boolean(value, name, context)))
        .raw("checkObject", |_, args, context| check(args, |value, name| object(value, name, context)))
        .raw("checkArray", |_, args, context| check(args, |value, name| array(value, name, context)))
        .raw("checkAbortSignal", |_, args, context| check(args, |value, name| abort_signal(value, name, context)))
        .raw("checkNumber", |_, args, context| {
            let (min, max) = bounds(args);
            check(args, |value, name| number_within(value, name, min, max, context))
        })
        .raw("checkInteger", |_, args, context| check_integer(args, SAFE_INTEGERS, context))
        .raw("checkInt32", |_, args, context| check_integer(args, INT32, context))
        .raw("checkUint32", |_, args, context| check_integer(args, UINT32, context))
        .raw("checkOneOf", |_, args, context| {
            let choices: Vec<JsValue> = args.get_or_undefined(2).try_js_into(context)?;
            check(args, |value, name| one_of(value, name, &choices, context))
        });
}
