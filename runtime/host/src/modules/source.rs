//! Reads source files as people save them.

use boa_engine::{Context, JsError, JsResult, JsString, JsValue};
use url::Url;

use crate::errors::{Failure, OrThrow, Outcome};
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

fn read_file(path: &str) -> Outcome<Vec<u8>> {
    Ok(minode_world::files::read(path.as_ref()).map_err(|error| SystemError::new(error, "open").with_path(path))?)
}

pub(super) fn read(path: &str, context: &mut Context) -> JsResult<String> {
    let bytes = read_file(path).or_throw(context)?;
    host().note_slow_step();
    text_of(bytes, path, context)
}

/// The media type of a `data:` URL, whether it is in base64, and its body.
pub(super) fn data_parts(url: &Url) -> Outcome<(&str, bool, &str)> {
    let whole = &url[url::Position::BeforePath..url::Position::AfterQuery];
    let (header, body) = whole.split_once(',').ok_or_else(|| invalid_url(url))?;
    Ok((header.split(';').next().unwrap_or_default(), header.ends_with(";base64"), body))
}

fn invalid_url(url: &Url) -> Failure {
    errors::ERR_INVALID_URL.failure().field("input", url.as_str())
}

/// What a `file:` or `data:` URL holds.
pub(super) fn bytes_at(url: &Url) -> Outcome<Vec<u8>> {
    match url.scheme() {
        "file" => read_file(&super::resolve::import::file_path(url, None)?),
        "data" => {
            let (_, is_base64, body) = data_parts(url)?;
            let bytes: Vec<u8> = percent_encoding::percent_decode_str(body).collect();
            if is_base64 {
                base64_simd::forgiving_decode_to_vec(&bytes).map_err(|_| invalid_url(url))
            } else {
                Ok(bytes)
            }
        }
        scheme => {
            // Node's own list differs for the schemes of the web.
            let schemes = if scheme.starts_with("http") { "file and data" } else { "file, data, and node" };
            Err(errors::ERR_UNSUPPORTED_ESM_URL_SCHEME.with([&schemes, &scheme]))
        }
    }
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
