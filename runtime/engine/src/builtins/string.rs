//! String searches, which in Boa start from the beginning each time, and the functions that can make a string too long.

use boa_engine::builtins::proxy::Proxy;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};

use super::append::append_text;
use super::regexp::{Captures, Replacement, is_regexp};
use crate::calls::Callable;
use crate::patch::{Patch, describe, integer, length_of, new_array, range_error, type_error};
use crate::text::{TextBuilder, check_length, find, substring};

pub(super) fn install(context: &Context) {
    let string = context.intrinsics().constructors().string();
    let globals = Patch::new(context.global_object(), context);
    // The global object of a `vm` context is a proxy, which has no properties of its own.
    if !context.global_object().is::<Proxy>() {
        globals.wrap("encodeURI", within_limit).wrap("encodeURIComponent", within_limit).wrap("escape", within_limit);
    }
    Patch::new(string.constructor(), context).replace("raw", raw);
    Patch::new(string.prototype(), context)
        .replace("concat", concat)
        .wrap("normalize", within_limit)
        .wrap("toUpperCase", within_limit)
        .replace("includes", includes)
        .replace("indexOf", index_of)
        .replace("repeat", repeat)
        .wrap("padEnd", pad)
        .wrap("padStart", pad)
        .wrap("replace", |this, args, original, context| replace(this, args, 1, original, context))
        .wrap("replaceAll", |this, args, original, context| replace(this, args, usize::MAX, original, context))
        .wrap("split", split);
}

fn receiver(this: &JsValue, method: &str, context: &mut Context) -> JsResult<JsString> {
    if this.is_null_or_undefined() {
        return Err(type_error(format!("String.prototype.{method} called on null or undefined")));
    }
    this.to_string(context)
}

fn search(text: &JsString, args: &[JsValue], context: &mut Context) -> JsResult<Option<usize>> {
    let needle = args.get_or_undefined(0).to_string(context)?;
    let from = integer(args.get_or_undefined(1), context)?.clamp(0, text.len() as i64);
    Ok(find(text.as_str(), needle.as_str(), from as usize))
}

fn index_of(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = receiver(this, "indexOf", context)?;
    Ok(search(&text, args, context)?.map_or(JsValue::from(-1), JsValue::from))
}

fn includes(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = receiver(this, "includes", context)?;
    if is_regexp(args.get_or_undefined(0), context)? {
        return Err(type_error("First argument to String.prototype.includes must not be a regular expression"));
    }
    Ok(search(&text, args, context)?.is_some().into())
}

fn repeat(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = receiver(this, "repeat", context)?;
    let count = integer(args.get_or_undefined(0), context)?;
    if count < 0 || count == i64::MAX {
        return Err(range_error(format!("Invalid count value: {}", describe(args.get_or_undefined(0)))));
    }
    check_length(text.len().saturating_mul(count as usize))?;
    let mut once = TextBuilder::new();
    once.push(text.as_str());
    let repeated = match once {
        TextBuilder::Latin1(units) => TextBuilder::Latin1(units.repeat(count as usize)),
        TextBuilder::Utf16(units) => TextBuilder::Utf16(units.repeat(count as usize)),
    };
    Ok(repeated.finish().into())
}

fn pad(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let text = receiver(this, "padStart", context)?;
    let length = args.get_or_undefined(0).to_length(context)? as usize;
    if length <= text.len() {
        return Ok(text.into());
    }
    let filler = args.get(1).filter(|filler| !filler.is_undefined());
    let filler = filler.map_or(Ok(js_string!(" ")), |filler| filler.to_string(context))?;
    check_length(if filler.is_empty() { 0 } else { length })?;
    original.run(&text.into(), &[length.into(), filler.into()], context)
}

fn concat(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let first = receiver(this, "concat", context)?;
    args.iter().try_fold(first, |text, more| append_text(&text, &more.to_string(context)?)).map(JsValue::from)
}

fn raw(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let pieces = args.get_or_undefined(0).to_object(context)?.get(js_string!("raw"), context)?.to_object(context)?;
    let mut text = TextBuilder::new();
    for index in 0..length_of(&pieces, context)? {
        if let Some(substitution) = args.get(index as usize).filter(|_| index > 0) {
            text.try_push(substitution.to_string(context)?.as_str())?;
        }
        text.try_push(pieces.get(index, context)?.to_string(context)?.as_str())?;
    }
    Ok(text.finish().into())
}

/// For a function whose result is at most a few times as long as what it is given.
fn within_limit(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let result = original.run(this, args, context)?;
    check_length(result.as_string().map_or(0, |text| text.len())).map(|()| result)
}

/// The starts of the occurrences of `needle` that do not overlap.
fn occurrences<'a>(text: &'a JsString, needle: &'a JsString) -> impl Iterator<Item = usize> + 'a {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = find(text.as_str(), needle.as_str(), from)?;
        from = start + needle.len().max(1);
        Some(start)
    })
}

/// An object may bring its own way to replace or split, which Boa's method looks up.
fn replace(
    this: &JsValue,
    args: &[JsValue],
    limit: usize,
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    if args.get_or_undefined(0).is_object() {
        return original.run(this, args, context);
    }
    let text = receiver(this, "replace", context)?;
    let needle = args.get_or_undefined(0).to_string(context)?;
    let replacement = Replacement::new(args.get_or_undefined(1), context)?;
    let matches = occurrences(&text, &needle).take(limit).map(|start| Captures::whole(start..start + needle.len()));
    Ok(replacement.apply(&text, matches, context)?.into())
}

fn split(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let separator = args.get_or_undefined(0);
    if separator.is_object() || separator.is_undefined() {
        return original.run(this, args, context);
    }
    let text = receiver(this, "split", context)?;
    let limit = split_limit(args.get_or_undefined(1), context)?;
    let separator = separator.to_string(context)?;
    let pieces: Vec<JsValue> = if separator.is_empty() {
        (0..text.len().min(limit)).map(|index| substring(&text, index..index + 1).into()).collect()
    } else {
        let mut start = 0;
        let ends = occurrences(&text, &separator).chain([text.len()]).take(limit);
        ends.map(|end| substring(&text, std::mem::replace(&mut start, end + separator.len())..end).into()).collect()
    };
    Ok(new_array(pieces, context).into())
}

pub(super) fn split_limit(limit: &JsValue, context: &mut Context) -> JsResult<usize> {
    Ok(if limit.is_undefined() { u32::MAX } else { limit.to_u32(context)? } as usize)
}
