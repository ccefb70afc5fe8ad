//! The `querystring` module's parsing and escaping.

use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue};
use minode_engine::Listing;
use minode_host::{Callback, Exports, Text, caught, errors, lossy};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::{text, usv};

/// What `encodeURIComponent` encodes.
const COMPONENT: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'!')
    .remove(b'\'')
    .remove(b'(')
    .remove(b')')
    .remove(b'*')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

fn escape(value: &JsValue, context: &mut Context) -> JsResult<String> {
    let mut units = value.to_string(context)?.to_vec().into_iter();
    let mut plain = String::with_capacity(units.len());
    while let Some(unit) = units.next() {
        // Node pairs a surrogate with whatever follows it.
        let pair = |low: u16| char::from_u32(0x10000 + (u32::from(unit & 0x3ff) << 10 | u32::from(low & 0x3ff)));
        let Some(character) = char::from_u32(unit.into()).or_else(|| pair(units.next()?)) else {
            return Err(errors::ERR_INVALID_URI.into_js(context));
        };
        plain.push(character);
    }
    Ok(utf8_percent_encode(&plain, COMPONENT).to_string())
}

fn unescape(encoded: &str) -> JsValue {
    text(percent_decode_str(encoded).decode_utf8_lossy())
}

fn unescape_buffer(encoded: JsString, decode_spaces: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let encoded = if decode_spaces.to_boolean() { lossy(&encoded).replace('+', " ") } else { lossy(&encoded) };
    crate::bytes::new_buffer(percent_decode_str(&encoded).collect::<Vec<u8>>(), context)
}

/// Decodes with the script's function if it gave one, and if that does not throw.
fn decode(encoded: &str, custom: Option<&JsObject>, context: &mut Context) -> JsResult<JsValue> {
    let Some(custom) = custom.filter(|_| !encoded.is_empty()) else { return Ok(unescape(&encoded.replace('+', " "))) };
    let encoded = encoded.replace('+', "%20");
    let decoded = minode_engine::call(custom, &JsValue::undefined(), &[text(&*encoded)], context);
    Ok(caught(decoded)?.unwrap_or_else(|| unescape(&encoded)))
}

fn parse(
    Text(query): Text,
    Text(separator): Text,
    Text(equals): Text,
    limit: JsValue,
    Callback(custom): Callback,
    context: &mut Context,
) -> JsResult<JsValue> {
    let limit = limit.to_length(context)? as usize;
    let fields: Vec<&str> =
        if separator.is_empty() { vec![&query] } else { query.split(&separator).take(limit).collect() };

    let mut values: indexmap::IndexMap<PropertyKey, Vec<JsValue>> = indexmap::IndexMap::new();
    for field in fields.into_iter().filter(|field| !field.is_empty()) {
        let (name, value) = field.split_once(&equals).unwrap_or((field, ""));
        let name = decode(name, custom.as_ref(), context)?.to_property_key(context)?;
        values.entry(name).or_default().push(decode(value, custom.as_ref(), context)?);
    }
    let result = minode_host::new_object(context);
    result.set_prototype(None);
    for (name, mut values) in values {
        let value = if values.len() == 1 { values.swap_remove(0) } else { JsArray::from_iter(values, context).into() };
        result.create_data_property(name, value, context)?;
    }
    Ok(result.into())
}

/// Only strings, finite numbers, bigints and booleans have a text.
fn encode(value: &JsValue, custom: Option<&JsObject>, context: &mut Context) -> JsResult<String> {
    let has_text =
        value.is_string() || value.is_bigint() || value.is_boolean() || value.as_number().is_some_and(f64::is_finite);
    let plain = text(if has_text { value.to_string(context)? } else { JsString::default() });
    match custom {
        Some(custom) => usv(&custom.call(&JsValue::undefined(), &[plain], context)?, context),
        None => escape(&plain, context),
    }
}

fn stringify(
    object: JsObject,
    Text(separator): Text,
    Text(equals): Text,
    Callback(custom): Callback,
    context: &mut Context,
) -> JsResult<JsValue> {
    let mut fields = Vec::new();
    let listing = Listing::of(&object, context)?;
    for field in listing.fields() {
        if matches!(field.key, PropertyKey::Symbol(_)) || !listing.is_enumerable(field, &object, context)? {
            continue;
        }
        let name = encode(&JsValue::from(&field.key), custom.as_ref(), context)?;
        let value = listing.read(field, &object, context)?;
        let list = value.as_object().and_then(|list| JsArray::from_object(list).ok());
        for index in 0..list.as_ref().map_or(Ok(1), |list| list.length(context))? {
            let item = list.as_ref().map_or_else(|| Ok(value.clone()), |list| list.get(index, context))?;
            fields.push(format!("{name}{equals}{}", encode(&item, custom.as_ref(), context)?));
        }
    }
    Ok(text(fields.join(&separator)))
}

pub(super) fn exports(exports: &mut Exports<'_>) {
    exports
        .raw_with_length("escape", 1, |_, args, context| escape(args.get_or_undefined(0), context).map(text))
        .raw_with_length("unescape", 2, |_, args, context| Ok(unescape(&usv(args.get_or_undefined(0), context)?)))
        .function("unescapeBuffer", unescape_buffer)
        .function("parseQuery", parse)
        .function("stringifyQuery", stringify);
}
