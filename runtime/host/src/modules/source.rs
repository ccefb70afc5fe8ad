//! Reads source files as people save them.

use boa_engine::{Context, JsError, JsResult, JsString, JsValue};

use crate::errors::OrThrow;
use crate::{SystemError, errors, host};

pub(super) const UTF16_ADVICE: &str = "The file is saved as UTF-16. Save it as UTF-8.";

/// UTF-8 text without its byte-order mark, or `None` for UTF-16, which Node cannot read either.
pub(super) fn decode(bytes: Vec<u8>) -> Option<String> {
    if matches!(bytes[..], [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [1..=127, 0, 1..=127, 0, ..]) {
        return None;
    }
    let mut text = String::from_utf8(bytes).unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into_owned());
    if text.starts_with('\u{FEFF}') {
        text.remove(0);
    }
    Some(text)
}

/// The text of `bytes`, which came from the file or stream `name`.
pub(super) fn text_of(bytes: Vec<u8>, name: &str, context: &mut Context) -> JsResult<String> {
    let unreadable = || errors::ERR_INVALID_MODULE.with([&format!("Cannot load {name}. {UTF16_ADVICE}")]);
    decode(bytes).ok_or_else(unreadable).or_throw(context)
}

pub(super) fn read(path: &str, context: &mut Context) -> JsResult<String> {
    let bytes = minode_world::files::read(path.as_ref())
        .map_err(|error| SystemError::new(error, "open").with_path(path).into_js(context))?;
    host().note_slow_step();
    text_of(bytes, path, context)
}

/// Parses a JSON module. A syntax error names the file.
pub(super) fn parse_json(text: &str, name: &str, context: &mut Context) -> JsResult<JsValue> {
    minode_engine::parse_json(&text.into(), context).or_else(|error| {
        let error = minode_engine::error_value(error, context)?.to_object(context)?;
        let message = error.get(JsString::from("message"), context)?.to_string(context)?.to_std_string_lossy();
        let class = context.intrinsics().constructors().syntax_error().constructor();
        Err(JsError::from_opaque(minode_engine::new_error(&class, &format!("{name}: {message}"), context).into()))
    })
}
