//! From a specifier to a parsed module: finds its format, checks its attributes and reads it.

use std::rc::Rc;

use crate::errors;
use boa_engine::module::ModuleRequest;
use boa_engine::{Context, JsResult, Module};
use url::Url;

use super::graph::{Kind, Record, registry};
use super::synthetic;
use crate::errors::{OrThrow, Outcome};
use crate::modules::failure;
use crate::modules::resolve::{import, package};
use crate::modules::{Format, commonjs, paths, source};

/// The module that `request` names from `parent`.
pub(super) fn request(request: &ModuleRequest, parent: &Url, context: &mut Context) -> JsResult<Rc<Record>> {
    let specifier = request.specifier().to_std_string_lossy();
    let url = import::locate(&specifier, parent).and_then(|url| import::verify(url, parent)).or_throw(context)?;
    check_attributes(request, &url).or_throw(context)?;
    at(url, context)
}

/// The module at a resolved URL.
pub(super) fn at(url: Url, context: &mut Context) -> JsResult<Rc<Record>> {
    if let Some(record) = registry().get(&url) {
        return Ok(record);
    }
    match url.scheme() {
        "file" => file(url, context),
        "data" => data(url, context),
        "node" => {
            let exports = commonjs::builtin(url.as_str(), context)?;
            let exports = exports.ok_or_else(|| failure::unknown_builtin(url.as_str())).or_throw(context)?;
            synthetic::builtin(url, &exports, context)
        }
        scheme => {
            // Node's own list differs for the schemes of the web.
            let schemes = if scheme.starts_with("http") { "file and data" } else { "file, data, and node" };
            Err(errors::ERR_UNSUPPORTED_ESM_URL_SCHEME.with([&schemes, &scheme]).into_js(context))
        }
    }
}

/// The ES module at `url`, compiled from `text` unless it is known already.
pub(super) fn source_module(url: Url, text: String, context: &mut Context) -> JsResult<Rc<Record>> {
    if let Some(record) = registry().get(&url).filter(|record| record.outline().is_some()) {
        return Ok(record);
    }
    let module = crate::host().compile_module(|| minode_engine::compile_module(&text, url.as_str(), context))?;
    Ok(registry().add(url, module, Kind::Source(minode_engine::module_outline(&text))))
}

fn file(url: Url, context: &mut Context) -> JsResult<Rc<Record>> {
    let path = import::file_path(&url, None).or_throw(context)?;
    let text = source::read(&path, context)?;
    let extension = paths::extension(&path);
    if extension == ".json" {
        // `require` and `import` share one value, unless the URL asks for a copy of its own.
        let value = match url.query().or(url.fragment()) {
            None => commonjs::load_file(&path, false, context)?,
            Some(_) => source::parse_json(&text, &path, context)?,
        };
        return Ok(registry().add(url, Module::from_value_as_default(value, context), Kind::Json));
    }
    if !matches!(extension, "" | ".js" | ".cjs" | ".mjs") {
        return Err(errors::ERR_UNKNOWN_FILE_EXTENSION.with([&extension, &path]).into_js(context));
    }
    match package::declared_format(&path).or_throw(context)? {
        Some(Format::Module) => source_module(url, text, context),
        None if minode_engine::has_module_syntax(&text) => source_module(url, text, context),
        _ => Ok(synthetic::commonjs(url, path, &text, context)),
    }
}

/// The media type of a `data:` URL, whether it is in base64, and its body.
fn data_parts(url: &Url) -> Option<(&str, bool, &str)> {
    let (header, body) = url[url::Position::BeforePath..url::Position::AfterQuery].split_once(',')?;
    Some((header.split(';').next()?, header.ends_with(";base64"), body))
}

fn data(url: Url, context: &mut Context) -> JsResult<Rc<Record>> {
    let invalid = || errors::ERR_INVALID_URL.failure().field("input", url.as_str());
    let (media_type, is_base64, body) = data_parts(&url).ok_or_else(invalid).or_throw(context)?;
    let mut bytes: Vec<u8> = percent_encoding::percent_decode_str(body).collect();
    if is_base64 {
        bytes = base64_simd::forgiving_decode_to_vec(&bytes).map_err(|_| invalid()).or_throw(context)?;
    }
    let text = source::text_of(bytes, url.as_str(), context)?;
    match media_type.trim().to_ascii_lowercase().as_str() {
        "text/javascript" | "application/javascript" => source_module(url, text, context),
        "application/json" => {
            let value = source::parse_json(&text, url.as_str(), context)?;
            Ok(registry().add(url, Module::from_value_as_default(value, context), Kind::Json))
        }
        other => Err(errors::ERR_UNKNOWN_MODULE_FORMAT.with([&other, &url]).into_js(context)),
    }
}

/// JSON needs `with { type: 'json' }`, and nothing else may have an attribute.
fn check_attributes(request: &ModuleRequest, url: &Url) -> Outcome<()> {
    for attribute in request.attributes() {
        let (key, value) = (attribute.key().to_std_string_lossy(), attribute.value().to_std_string_lossy());
        if key != "type" || value != "json" {
            return Err(errors::ERR_IMPORT_ATTRIBUTE_UNSUPPORTED.with([&key, &value, &url]));
        }
    }
    let is_json = match url.scheme() {
        "data" => data_parts(url).is_some_and(|(media_type, ..)| media_type == "application/json"),
        _ => paths::extension(url.path()) == ".json",
    };
    match (is_json, request.attributes().is_empty()) {
        (true, true) => Err(errors::ERR_IMPORT_ATTRIBUTE_MISSING.with([url])),
        (false, false) => Err(errors::ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE.with([url])),
        _ => Ok(()),
    }
}
