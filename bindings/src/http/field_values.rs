//! Header names and values as JavaScript gives them: checking them, and listing them.

use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};
use minode_engine::Listing;
use minode_engine::Properties;
use minode_host::{Exports, errors};
use smallvec::SmallVec;

use super::framing::{is_field_byte, is_relaxed_field_byte, is_token_byte};

/// Names with their values, not yet checked.
pub(super) type Pairs = SmallVec<[(JsValue, JsValue); 4]>;

pub(super) fn exports(exports: &mut Exports) {
    exports
        .raw_with_length("validateHeaderName", 1, |_, args, context| {
            let label = args.get_or_undefined(1).as_string().map(|label| label.to_std_string_lossy());
            check_name(args.get_or_undefined(0), label.as_deref().unwrap_or("Header name"), context)?;
            Ok(JsValue::undefined())
        })
        .raw_with_length("validateHeaderValue", 2, |_, args, context| {
            let name = args.get_or_undefined(0).to_string(context)?;
            check_value(&name, args.get_or_undefined(1), "header", Strictness::Strict, context)?;
            Ok(JsValue::undefined())
        })
        .raw_with_length("isValidHeaderName", 1, |_, args, _| Ok(as_token(args.get_or_undefined(0)).is_some().into()))
        .raw_with_length("isValidHeaderValue", 1, |_, args, context| {
            let (value, strictness) = (args.get_or_undefined(0), Strictness::of(args.get_or_undefined(1), context)?);
            Ok((!value.is_undefined() && !value.is_symbol() && strictness.allows(&value.to_string(context)?)).into())
        })
        .function("listHeaders", |headers: JsValue, context: &mut Context| {
            let entries: Vec<JsValue> = (pairs(&headers, context)?.into_iter())
                .map(|(name, value)| JsArray::from_iter([name, value], context).into())
                .collect();
            JsResult::Ok(JsValue::from(JsArray::from_iter(entries, context)))
        });
}

fn consists_of(text: &JsString, is_allowed: impl Fn(u8) -> bool + Copy) -> bool {
    match text.as_str().as_latin1() {
        Some(bytes) => bytes.iter().all(|&byte| is_allowed(byte)),
        None => text.iter().all(|unit| u8::try_from(unit).is_ok_and(is_allowed)),
    }
}

/// Whether values may hold control characters. Those that end a line are never allowed.
#[derive(Clone, Copy, Default)]
pub(super) enum Strictness {
    #[default]
    Strict,
    Relaxed,
}

impl Strictness {
    /// What the options of a server or a request ask for.
    pub(super) fn of(options: &JsValue, context: &mut Context) -> JsResult<Self> {
        let Some(options) = options.as_object() else { return Ok(Self::Strict) };
        let named = options.read(js_string!("httpValidation"), context)?.as_string();
        let is_relaxed = named.is_some_and(|name| name == "relaxed" || name == "insecure")
            || options.read(js_string!("insecureHTTPParser"), context)?.to_boolean();
        Ok(if is_relaxed { Self::Relaxed } else { Self::Strict })
    }

    pub(super) fn allows(self, text: &JsString) -> bool {
        match self {
            Self::Strict => consists_of(text, is_field_byte),
            Self::Relaxed => consists_of(text, is_relaxed_field_byte),
        }
    }
}

fn as_token(value: &JsValue) -> Option<JsString> {
    value.as_string().filter(|text| !text.is_empty() && consists_of(text, is_token_byte))
}

/// Requires a token. `label` says what it is for.
pub(super) fn check_name(name: &JsValue, label: &str, context: &mut Context) -> JsResult<JsString> {
    if let Some(name) = as_token(name) {
        return Ok(name);
    }
    let shown = name.to_string(context)?.to_std_string_lossy();
    Err(errors::ERR_INVALID_HTTP_TOKEN.with([&label, &shown]).into_js(context))
}

/// Requires a value whose text is safe to send, and gives that text. `kind` is "header" or "trailer".
pub(super) fn check_value(
    name: &JsString,
    value: &JsValue,
    kind: &str,
    strictness: Strictness,
    context: &mut Context,
) -> JsResult<JsString> {
    if value.is_undefined() {
        return Err(errors::ERR_HTTP_INVALID_HEADER_VALUE.with([&name.display_lossy()]).into_js(context));
    }
    let text = value.to_string(context)?;
    if strictness.allows(&text) {
        return Ok(text);
    }
    Err(errors::ERR_INVALID_CHAR.with([&format!("{kind} content [\"{}\"]", name.display_lossy())]).into_js(context))
}

/// Whether two names are the same but for ASCII case.
pub(super) fn same_name(first: &JsString, second: &JsString) -> bool {
    let fold = |unit: u16| u8::try_from(unit).map_or(unit, |byte| byte.to_ascii_lowercase().into());
    first.len() == second.len() && first.iter().map(fold).eq(second.iter().map(fold))
}

/// The elements of `value`, if it is an array.
pub(super) fn elements(value: &JsValue, context: &mut Context) -> JsResult<Option<Vec<JsValue>>> {
    let Some(array) = value.as_object().filter(JsObject::is_array) else { return Ok(None) };
    let mut elements = Vec::new();
    for index in 0..JsArray::from_object(array.clone())?.length(context)? {
        let element = array.get(index, context)?;
        // A hole is an error to every caller, so a huge sparse array need not be walked.
        let is_hole = element.is_undefined();
        elements.push(element);
        if is_hole {
            break;
        }
    }
    Ok(Some(elements))
}

/// Lists headers given as an object, as an array of pairs, or as an array of names and values in turn.
pub(super) fn pairs(headers: &JsValue, context: &mut Context) -> JsResult<Pairs> {
    let Some(entries) = elements(headers, context)? else { return own_entries(&headers.to_object(context)?, context) };
    if entries.first().is_some_and(JsValue::is_object) {
        let split = |entry: &JsValue| {
            let entry = entry.to_object(context)?;
            Ok((entry.get(0, context)?, entry.get(1, context)?))
        };
        return entries.iter().map(split).collect();
    }
    let (pairs, odd) = entries.as_chunks();
    if odd.iter().any(|name| !name.is_undefined()) {
        return Err(errors::invalid_arg_value("headers", headers, "is invalid", context));
    }
    Ok(pairs.iter().map(|[name, value]| (name.clone(), value.clone())).collect())
}

/// What `Object.entries` lists.
pub(super) fn own_entries(object: &JsObject, context: &mut Context) -> JsResult<Pairs> {
    let mut entries = Pairs::new();
    let listing = Listing::of(object, context)?;
    for field in listing.fields() {
        if !matches!(field.key, PropertyKey::Symbol(_)) && listing.is_enumerable(field, object, context)? {
            entries.push((JsValue::from(field.key.clone()), listing.read(field, object, context)?));
        }
    }
    Ok(entries)
}
