//! The wording of Node's errors about arguments.

use boa_engine::{Context, JsError, JsObject, JsResult, JsValue, js_string};

use super::failure::property_text;
use super::{ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, ERR_MISSING_ARGS, ERR_OUT_OF_RANGE};
use crate::host;

const TYPE_NAMES: [&str; 9] =
    ["string", "function", "number", "object", "Function", "Object", "boolean", "bigint", "symbol"];

fn inspect(value: &JsValue, context: &mut Context) -> JsResult<String> {
    (host().services.inspect)(value, context)
}

fn shorten(text: String, longest: usize, kept: usize) -> String {
    if text.chars().count() > longest { text.chars().take(kept).chain("...".chars()).collect() } else { text }
}

pub(crate) fn class_name(object: &JsObject, context: &mut Context) -> JsResult<Option<String>> {
    let Some(class) = object.get(js_string!("constructor"), context)?.as_object() else { return Ok(None) };
    Ok(class.get(js_string!("name"), context)?.as_string().map(|name| name.to_std_string_lossy()))
}

/// What follows "Received" in a message about a wrong type: "type number (5)", "an instance of Map".
pub fn received(value: &JsValue, context: &mut Context) -> JsResult<String> {
    if let Some(function) = value.as_callable() {
        return Ok(format!("function {}", property_text(&function, js_string!("name"), context)?));
    }
    if let Some(object) = value.as_object() {
        return Ok(match class_name(&object, context)? {
            Some(name) => format!("an instance of {name}"),
            None if object.own_property_keys(context)?.is_empty() => inspect(value, context)?,
            None if object.prototype().is_none() => "[Object: null prototype]".to_owned(),
            None => "[Object]".to_owned(),
        });
    }
    if let Some(text) = value.as_string() {
        let text = shorten(text.to_std_string_lossy(), 28, 25);
        let quoted = if text.contains('\'') { serde_json::Value::from(text).to_string() } else { format!("'{text}'") };
        return Ok(format!("type string ({quoted})"));
    }
    let shown = inspect(value, context)?;
    Ok(if value.is_null_or_undefined() { shown } else { format!("type {} ({shown})", value.type_of()) })
}

fn either(items: &[String]) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [first, second] => format!("{first} or {second}"),
        [most @ .., last] => format!("{}, or {last}", most.join(", ")),
    }
}

/// Words a list of type names, class names and other things: "of type string or an instance of Buffer or URL".
fn expectation(expected: &[&str]) -> String {
    let (mut types, mut classes, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for &item in expected {
        if TYPE_NAMES.contains(&item) {
            types.push(item.to_lowercase());
        } else if item.starts_with(|first: char| first.is_ascii_uppercase()) && item.chars().all(char::is_alphanumeric)
        {
            classes.push(item.to_owned());
        } else {
            others.push(item.to_owned());
        }
    }
    if !classes.is_empty() && types.iter().any(|name| name == "object") {
        types.retain(|name| name != "object");
        classes.push("Object".to_owned());
    }
    let other_lead = match &others[..] {
        [only] if only.to_lowercase() == *only => "",
        [_] => "an ",
        _ => "one of ",
    };
    let type_lead = if types.len() > 1 { "one of type " } else { "of type " };
    let groups = [(type_lead, types), ("an instance of ", classes), (other_lead, others)];
    let phrases =
        groups.iter().filter(|(_, items)| !items.is_empty()).map(|(lead, items)| format!("{lead}{}", either(items)));
    phrases.collect::<Vec<_>>().join(" or ")
}

fn role(name: &str) -> &'static str {
    if name.contains('.') { "property" } else { "argument" }
}

/// `ERR_INVALID_ARG_TYPE`. `expected` holds type names (`string`), class names (`Buffer`) or free text.
pub fn invalid_arg_type(name: &str, expected: &[&str], actual: &JsValue, context: &mut Context) -> JsError {
    let subject = if name.ends_with(" argument") { name.to_owned() } else { format!("\"{name}\" {}", role(name)) };
    match received(actual, context) {
        Ok(actual) => {
            let message = format!("The {subject} must be {}. Received {actual}", expectation(expected));
            ERR_INVALID_ARG_TYPE.with([&message]).into_js(context)
        }
        Err(error) => error,
    }
}

/// `ERR_INVALID_ARG_VALUE`. `reason` completes "The argument 'name' …", as "is invalid" does.
pub fn invalid_arg_value(name: &str, value: &JsValue, reason: &str, context: &mut Context) -> JsError {
    match inspect(value, context) {
        Ok(shown) => {
            let message = format!("The {} '{name}' {reason}. Received {}", role(name), shorten(shown, 128, 128));
            ERR_INVALID_ARG_VALUE.with([&message]).into_js(context)
        }
        Err(error) => error,
    }
}

/// `ERR_OUT_OF_RANGE`. `range` completes "It must be …".
pub fn out_of_range(name: &str, range: &str, value: &JsValue, context: &mut Context) -> JsError {
    match inspect(value, context) {
        Ok(shown) => {
            let shown = group_digits(&shown).unwrap_or(shown);
            let message = format!("The value of \"{name}\" is out of range. It must be {range}. Received {shown}");
            ERR_OUT_OF_RANGE.with([&message]).into_js(context)
        }
        Err(error) => error,
    }
}

/// Writes a whole number or a BigInt beyond 2^32 with underscores.
fn group_digits(shown: &str) -> Option<String> {
    let unsigned = shown.strip_prefix('-').unwrap_or(shown);
    let digits = unsigned.strip_suffix('n').unwrap_or(unsigned);
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) || digits.parse::<f64>().ok()? <= 2f64.powi(32) {
        return None;
    }
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    Some(shown.replacen(digits, &groups.join("_"), 1))
}

/// `ERR_MISSING_ARGS`. Each item lists the names of one argument that could take several forms.
pub fn missing_args(arguments: &[&[&str]], context: &mut Context) -> JsError {
    let quote = |names: &&[&str]| names.iter().map(|name| format!("\"{name}\"")).collect::<Vec<_>>().join(" or ");
    let subject = match &arguments.iter().map(quote).collect::<Vec<_>>()[..] {
        [first, second] => format!("{first} and {second} arguments"),
        [most @ .., last] if !most.is_empty() => format!("{}, and {last} arguments", most.join(", ")),
        one => format!("{} argument", one.concat()),
    };
    ERR_MISSING_ARGS.with([&format!("The {subject} must be specified")]).into_js(context)
}
