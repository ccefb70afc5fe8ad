//! Converting between paths and `file:` URLs.

use boa_engine::{Context, JsError, JsNativeError, JsObject, JsResult, JsString, JsValue, js_string};
use minode_engine::Properties;
use minode_host::{Exports, errors, lossy, validate};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use url::Url;

use super::class::{invalid_url, wrap};
use super::{text, usv};
use crate::path::{self, Flavor};

/// What the URL parser would drop, interpret or leave ambiguous in a path. It encodes the rest itself.
const SPECIAL: &AsciiSet =
    &CONTROLS.add(b' ').add(b'#').add(b'%').add(b'?').add(b'[').add(b'\\').add(b']').add(b'^').add(b'|').add(b'~');

/// `value`, if it is a `URL` of any implementation. The results of `url.parse` are not.
pub(super) fn as_url(value: &JsValue, context: &mut Context) -> JsResult<Option<JsObject>> {
    let Some(object) = value.as_object() else { return Ok(None) };
    let mut field = |name: &str| object.get(JsString::from(name), context);
    let is_url = field("href")?.to_boolean()
        && field("protocol")?.to_boolean()
        && field("auth")?.is_undefined()
        && field("path")?.is_undefined();
    Ok(is_url.then_some(object))
}

fn flavor(options: &JsValue, context: &mut Context) -> JsResult<Flavor> {
    let windows = options.as_object().map(|options| options.read(js_string!("windows"), context)).transpose()?;
    Ok(if windows.is_some_and(|windows| windows.to_boolean()) { Flavor::Windows } else { Flavor::Posix })
}

fn file_url(value: &JsValue, context: &mut Context) -> JsResult<Url> {
    let href = match as_url(value, context)? {
        Some(url) => usv(&url.read(js_string!("href"), context)?, context)?,
        None if value.is_string() => usv(value, context)?,
        None => return Err(errors::invalid_arg_type("path", &["string", "URL"], value, context)),
    };
    let url = Url::parse(&href).map_err(|_| invalid_url(&href, None, context))?;
    if url.scheme() != "file" {
        return Err(errors::ERR_INVALID_URL_SCHEME.into_js(context));
    }
    Ok(url)
}

fn invalid_path(url: &Url, fault: &str, context: &mut Context) -> JsError {
    let error = errors::ERR_INVALID_FILE_URL_PATH.with([&fault]).to_object(context);
    let input = wrap(url.clone(), None, context);
    Exports::on(&error, context).value("input", input);
    JsError::from_opaque(error.into())
}

/// The path, still percent-encoded.
fn encoded_path(url: &Url, flavor: Flavor, context: &mut Context) -> JsResult<String> {
    let backslashed = || url.path().replace('/', r"\");
    match (flavor, url.host_str(), url.path().as_bytes()) {
        (Flavor::Posix, None, _) => Ok(url.path().to_owned()),
        (Flavor::Posix, Some(_), _) => {
            Err(errors::ERR_INVALID_FILE_URL_HOST.with([&std::env::consts::OS]).into_js(context))
        }
        (Flavor::Windows, Some(host), _) => Ok(format!(r"\\{}{}", url::quirks::domain_to_unicode(host), backslashed())),
        (Flavor::Windows, None, [_, drive, b':', ..]) if drive.is_ascii_alphabetic() => Ok(backslashed().split_off(1)),
        (Flavor::Windows, None, _) => Err(invalid_path(url, "must be absolute", context)),
    }
}

fn file_url_to_path(url: JsValue, options: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let (url, flavor) = (file_url(&url, context)?, flavor(&options, context)?);
    let lower = url.path().to_ascii_lowercase();
    if lower.contains("%2f") || (flavor == Flavor::Windows && lower.contains("%5c")) {
        let separators = if flavor == Flavor::Windows { r"\ or /" } else { "/" };
        return Err(invalid_path(&url, &format!("must not include encoded {separators} characters"), context));
    }
    let path = encoded_path(&url, flavor, context)?;
    let decoded = percent_decode_str(&path).decode_utf8();
    decoded.map(text).map_err(|_| JsNativeError::uri().with_message("URI malformed").into())
}

fn file_url_to_path_buffer(url: JsValue, options: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let (url, flavor) = (file_url(&url, context)?, flavor(&options, context)?);
    let path = encoded_path(&url, flavor, context)?;
    crate::bytes::new_buffer(percent_decode_str(&path).collect::<Vec<u8>>(), context)
}

/// The host and the path, with forward slashes, that a Windows path names.
fn windows_location(given: &JsValue, context: &mut Context) -> JsResult<(String, String)> {
    let path = usv(given, context)?;
    let local = path.strip_prefix(r"\\?\").filter(|rest| !rest.starts_with(r"UNC\")).unwrap_or(&path);
    let Some(remote) = local.strip_prefix(r"\\?\UNC\").or_else(|| local.strip_prefix(r"\\")) else {
        let resolved = path::resolve(Flavor::Windows, &[text(local)], context)?.replace('\\', "/");
        return Ok((String::new(), format!("/{}", resolved.trim_start_matches('/'))));
    };
    match remote.split_once('\\') {
        None => Err(errors::invalid_arg_value("path", given, "Missing UNC resource path", context)),
        Some(("", _)) => Err(errors::invalid_arg_value("path", given, "Empty UNC servername", context)),
        Some((host, rest)) => Ok((host.to_owned(), format!("/{}", rest.replace('\\', "/")))),
    }
}

fn path_to_file_url(location: JsValue, options: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let given = lossy(&validate::string(&location, "path", context)?);
    let flavor = flavor(&options, context)?;
    let (host, mut path) = match flavor {
        Flavor::Posix => (String::new(), path::resolve(flavor, std::slice::from_ref(&location), context)?),
        Flavor::Windows => windows_location(&location, context)?,
    };
    if given.ends_with(['/', flavor.separator()]) && !path.ends_with('/') {
        path.push('/');
    }
    let href = format!("file://{host}{}", utf8_percent_encode(&path, SPECIAL));
    let url = Url::parse(&href).map_err(|_| invalid_url(&given, None, context))?;
    Ok(wrap(url, None, context))
}

pub(super) fn exports(exports: &mut Exports<'_>) {
    exports.method("pathToFileURL", 2, path_to_file_url).method("fileURLToPath", 1, file_url_to_path).method(
        "fileURLToPathBuffer",
        1,
        file_url_to_path_buffer,
    );
}
