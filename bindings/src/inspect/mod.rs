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
use minode_host::{Exports, Text, errors, lossy, validate};

pub(crate) use format::format_with;
pub(crate) use options::Options;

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

fn strip_control_characters(text: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let text = validate::string(&text, "str", context)?;
    Ok(JsString::from(text::strip_escapes(&lossy(&text))).into())
}

fn string_width(Text(text): Text) -> JsResult<usize> {
    Ok(text::display_width(&text))
}

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports
        .try_value("inspect", public::inspect_function)
        .raw("format", format)
        .raw("formatWithOptions", format_with_options)
        .function("stripVTControlCharacters", strip_control_characters)
        .function("stringWidth", string_width);
}
