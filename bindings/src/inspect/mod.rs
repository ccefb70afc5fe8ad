//! `util.inspect` and `util.format`, with Node's layout.
//!
//! An object passes through four steps: [`label`] names it, [`outline`] picks its heading and braces, [`contents`]
//! turns what it holds into entries, and [`layout`] arranges those on lines. [`walk`] drives them.

mod contents;
mod error;
mod format;
pub(crate) mod kind;
mod label;
mod layout;
mod options;
mod outline;
mod public;
mod style;
pub(crate) mod text;
mod walk;

use boa_engine::{Context, JsArgs, JsResult, JsString, JsValue};
use minode_host::{Exports, errors, validate};

pub(crate) use format::format_with;
pub(crate) use options::Options;
pub(crate) use public::custom_symbol;

/// `util.inspect(value)`.
pub fn inspect(value: &JsValue, context: &mut Context) -> JsResult<String> {
    let options = Options::current(context)?;
    inspect_with(value, &options, context)
}

/// `util.inspect(value, options)`.
pub(crate) fn inspect_with(value: &JsValue, options: &Options, context: &mut Context) -> JsResult<String> {
    walk::Inspector::new(options, context).value(value, 0)
}

fn format(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let options = Options::current(context)?;
    Ok(JsString::from(format_with(args, &options, context)?).into())
}

fn format_with_options(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let overrides = args.get_or_undefined(0);
    if !overrides.is_object() || overrides.is_callable() {
        return Err(errors::invalid_arg_type("inspectOptions", &["object"], overrides, context));
    }
    let options = Options::from_js(overrides, context)?;
    Ok(JsString::from(format_with(&args[1..], &options, context)?).into())
}

fn strip_control_characters(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = validate::string(args.get_or_undefined(0), "str", context)?;
    Ok(JsString::from(text::strip_escapes(&text::lossy(&text))).into())
}

fn string_width(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    Ok(text::display_width(&crate::util::text_of(args.get_or_undefined(0), context)?).into())
}

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports
        .try_value("inspect", public::inspect_function)
        .raw("format", format)
        .raw("formatWithOptions", format_with_options)
        .raw("stripVTControlCharacters", strip_control_characters)
        .raw("stringWidth", string_width);
}
