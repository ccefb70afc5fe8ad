//! `util.format`: `%` placeholders, and the remaining arguments joined by spaces.

use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsResult, JsSymbol, JsValue, js_string};
use minode_engine::Properties;
use minode_host::{lossy_ref, text_of};

use super::inspect_with;
use super::label::{chain, is_builtin_prototype};
use super::options::{Compact, Options};
use super::walk::numeral;

const USUAL_LINE: usize = 128;

/// Formats `args` as `console.log` does.
pub(crate) fn format_with(args: &[JsValue], options: &Options, context: &mut Context) -> JsResult<String> {
    let (mut out, mut rest) = (String::with_capacity(USUAL_LINE), args.iter());
    if let Some(first) = rest.next() {
        match first.as_string() {
            Some(template) if args.len() > 1 => {
                substitute(&mut out, &lossy_ref(&template), &mut rest, options, context)?
            }
            _ => add_argument(&mut out, first, options, context)?,
        }
    }
    for value in rest {
        out.push(' ');
        add_argument(&mut out, value, options, context)?;
    }
    Ok(out)
}

fn add_argument(out: &mut String, value: &JsValue, options: &Options, context: &mut Context) -> JsResult<()> {
    match value.as_string() {
        Some(text) => out.push_str(&lossy_ref(&text)),
        None => out.push_str(&inspect_with(value, options, context)?),
    }
    Ok(())
}

fn substitute(
    out: &mut String,
    mut rest: &str,
    args: &mut std::slice::Iter<'_, JsValue>,
    options: &Options,
    context: &mut Context,
) -> JsResult<()> {
    while let Some((literal, tail)) = rest.split_once('%') {
        out.push_str(literal);
        let mut letters = tail.chars();
        match letters.next() {
            Some('%') => out.push('%'),
            Some(letter @ ('s' | 'd' | 'i' | 'f' | 'j' | 'o' | 'O' | 'c')) if let Some(value) = args.next() => {
                out.push_str(&placeholder(letter, value, options, context)?);
            }
            other => out.extend(std::iter::once('%').chain(other)),
        }
        rest = letters.as_str();
    }
    out.push_str(rest);
    Ok(())
}

fn placeholder(letter: char, value: &JsValue, options: &Options, context: &mut Context) -> JsResult<String> {
    let parsers = context.intrinsics().objects();
    let parser = if letter == 'i' { parsers.parse_int() } else { parsers.parse_float() };
    match letter {
        's' => as_text(value, options, context),
        'd' | 'i' if value.is_bigint() => numeral(value, options, context),
        'd' | 'i' | 'f' if value.is_symbol() => Ok("NaN".to_owned()),
        'd' => numeral(&value.to_number(context)?.into(), options, context),
        'i' | 'f' => {
            let number = parser.call(&JsValue::undefined(), std::slice::from_ref(value), context)?;
            numeral(&number, options, context)
        }
        'j' => as_json(value, context),
        'O' => inspect_with(value, options, context),
        'o' => {
            let mut detailed = options.clone();
            (detailed.show_hidden, detailed.show_proxy, detailed.depth) = (true, true, Some(4.0));
            inspect_with(value, &detailed, context)
        }
        _ => Ok(String::new()),
    }
}

fn as_text(value: &JsValue, options: &Options, context: &mut Context) -> JsResult<String> {
    if value.is_number() || value.is_bigint() {
        return numeral(value, options, context);
    }
    match value.as_object() {
        Some(object) if !object.is_callable() && !describes_itself(&object, context)? => {
            let mut brief = options.clone();
            (brief.depth, brief.colors, brief.compact) = (Some(0.0), false, Compact::Levels(3.0));
            inspect_with(value, &brief, context)
        }
        _ => text_of(value, context),
    }
}

/// Whether a script has given `object` its own way of becoming a string.
fn describes_itself(object: &JsObject, context: &mut Context) -> JsResult<bool> {
    let Some(object) = super::kind::proxy_target(object, context) else { return Ok(false) };
    let mut methods: Vec<PropertyKey> = Vec::new();
    for key in [PropertyKey::from(js_string!("toString")), JsSymbol::to_primitive().into()] {
        if object.get(key.clone(), context)?.is_callable() {
            methods.push(key);
        }
    }
    for link in chain(&object, context)? {
        for method in &methods {
            if link.has_own_property(method.clone(), context)? {
                return Ok(link == object || !is_builtin_prototype(&link, context)?);
            }
        }
    }
    Ok(false)
}

fn as_json(value: &JsValue, context: &mut Context) -> JsResult<String> {
    let json = context.intrinsics().objects().json();
    let stringify = json.read(js_string!("stringify"), context)?.to_object(context)?;
    let error = match minode_engine::call(&stringify, &json.into(), std::slice::from_ref(value), context) {
        Ok(text) => return text_of(&text, context),
        Err(error) => minode_engine::error_value(error, context)?,
    };
    if error.is_object() && text_of(&error, context)?.starts_with("TypeError: Converting circular structure") {
        return Ok("[Circular]".to_owned());
    }
    Err(boa_engine::JsError::from_opaque(error))
}
