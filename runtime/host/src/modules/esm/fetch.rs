//! From a specifier to a parsed module: finds its format, checks its attributes and reads it.

use std::rc::Rc;

use boa_engine::module::ModuleRequest;
use boa_engine::{Context, JsObject, JsResult, JsString, Module};
use url::Url;

use super::graph::{Kind, Record, registry};
use super::synthetic;
use crate::errors::{self, OrThrow, Outcome};
use crate::modules::hooks::{self, Loaded};
use crate::modules::resolve::{import, package};
use crate::modules::{Format, commonjs, failure, paths, source, typescript};
use crate::{Exports, host, lossy};

/// The module that `request` names from `parent`.
pub(super) fn request(request: &ModuleRequest, parent: &Url, context: &mut Context) -> JsResult<Rc<Record>> {
    let specifier = lossy(request.specifier());
    let attributes: Vec<_> = request.attributes().iter().map(|pair| (lossy(pair.key()), lossy(pair.value()))).collect();
    if hooks::see_imports() {
        return through_hooks(&specifier, Some(parent), &attributes, context);
    }
    let url = import::resolve(&specifier, parent).or_throw(context)?;
    // A URL of no known format is refused when it is read.
    check_attributes(&attributes, declared_format(&url).ok().flatten(), url.as_str()).or_throw(context)?;
    at(url, context)
}

/// The entry module, which nothing imports.
pub(super) fn entry(url: Url, context: &mut Context) -> JsResult<Rc<Record>> {
    if hooks::see_imports() { through_hooks(url.as_str(), None, &[], context) } else { at(url, context) }
}

/// The URL that `import.meta.resolve` gives. Unlike an import, it may name a file that is missing, or a folder.
pub(super) fn resolve_only(specifier: &str, parent: &Url, context: &mut Context) -> JsResult<Url> {
    let found = match hooks::see_imports() {
        true => {
            hooks::resolve_import(specifier, Some(parent), JsObject::with_null_proto(), context).map(|(url, _)| url)
        }
        false => import::resolve(specifier, parent).or_throw(context),
    };
    found.or_else(|error| {
        let Some(object) = error.as_opaque().and_then(|error| error.as_object()) else { return Err(error) };
        let url = object.get(JsString::from("url"), context)?.as_string();
        url.and_then(|url| Url::parse(&lossy(&url)).ok()).ok_or(error)
    })
}

fn through_hooks(
    specifier: &str,
    parent: Option<&Url>,
    attributes: &[(String, String)],
    context: &mut Context,
) -> JsResult<Rc<Record>> {
    let given = JsObject::with_null_proto();
    for (key, value) in attributes {
        Exports::on(&given, context).value(key, JsString::from(&**value));
    }
    let (url, resolved) = registry().outside_loading(|| hooks::resolve_import(specifier, parent, given, context))?;
    if let Some(record) = registry().get(&url) {
        return Ok(record);
    }
    let loaded = registry().outside_loading(|| hooks::load_import(&url, resolved, context))?;
    translate(url, loaded, true, context)
}

fn at(url: Url, context: &mut Context) -> JsResult<Rc<Record>> {
    if let Some(record) = registry().get(&url) {
        return Ok(record);
    }
    let format = declared_format(&url).or_throw(context)?;
    let text = if format == Some(Format::Builtin) { None } else { Some(read(&url, context)?) };
    translate(url, Loaded { format, text }, false, context)
}

fn read(url: &Url, context: &mut Context) -> JsResult<String> {
    let bytes = source::bytes_at(url).or_throw(context)?;
    if url.scheme() == "file" {
        host().note_slow_step();
    }
    source::text_of(bytes, &paths::from_url(url).unwrap_or_else(|| url.to_string()), context)
}

/// The format that a URL's name or package declares. With `None`, its syntax decides.
pub(in crate::modules) fn declared_format(url: &Url) -> Outcome<Option<Format>> {
    match url.scheme() {
        "node" => Ok(Some(Format::Builtin)),
        "data" => match source::data_parts(url)?.0.trim().to_ascii_lowercase().as_str() {
            "text/javascript" | "application/javascript" => Ok(Some(Format::Module)),
            "application/json" => Ok(Some(Format::Json)),
            other => Err(errors::ERR_UNKNOWN_MODULE_FORMAT.with([&other, &url])),
        },
        "file" => {
            let path = import::file_path(url, None)?;
            match (package::declared_format(&path)?, paths::extension(&path)) {
                (None, ".json") => Ok(Some(Format::Json)),
                (None, extension) if !matches!(extension, "" | ".js") => {
                    Err(errors::ERR_UNKNOWN_FILE_EXTENSION.with([&extension, &path]))
                }
                (format, _) => Ok(format),
            }
        }
        _ => Ok(None),
    }
}

/// Makes a module of its source. What hooks gave stands in for the file wherever that would be read again.
fn translate(url: Url, loaded: Loaded, is_from_hooks: bool, context: &mut Context) -> JsResult<Rc<Record>> {
    let path = paths::from_url(&url);
    if loaded.format == Some(Format::Builtin) {
        let exports = commonjs::builtin(url.as_str(), context)?;
        let exports = exports.ok_or_else(|| failure::unknown_builtin(url.as_str())).or_throw(context)?;
        return synthetic::builtin(url, &exports, context);
    }
    let text = loaded.text.map_or_else(|| read(&url, context), Ok)?;
    if loaded.format == Some(Format::Json) {
        // `require` and `import` share one value, unless the URL asks for a copy of its own.
        let value = match path.as_ref().filter(|_| !is_from_hooks && url.query().or(url.fragment()).is_none()) {
            Some(path) => commonjs::load_file(path, false, context)?,
            None => source::parse_json(&text, path.as_deref().unwrap_or(url.as_str()), context)?,
        };
        return Ok(registry().add(url, Module::from_value_as_default(value, context), Kind::Json));
    }
    let (text, format) = typescript::prepare(text, url.as_str(), loaded.format, context)?;
    if format.map_or_else(|| minode_engine::has_module_syntax(&text), |format| format == Format::Module) {
        return source_module(url, text, context);
    }
    let path = path.unwrap_or_else(|| url.to_string());
    let record = synthetic::commonjs(url, path.clone(), &text, context);
    if is_from_hooks {
        hooks::provide(&path, Loaded { format: Some(Format::CommonJs), text: Some(text) });
    }
    Ok(record)
}

/// The ES module at `url`, compiled from `text` unless it is known already.
pub(super) fn source_module(url: Url, text: String, context: &mut Context) -> JsResult<Rc<Record>> {
    if let Some(record) = registry().get(&url).filter(|record| record.outline().is_some()) {
        return Ok(record);
    }
    let module = host().compile_module(&text, || minode_engine::compile_module(&text, url.as_str(), context))?;
    let outline = minode_engine::module_outline(&text);
    Ok(registry().add(url, module, Kind::Source { outline, text }))
}

/// JSON needs `with { type: 'json' }`, and nothing else may have an attribute.
pub(in crate::modules) fn check_attributes(
    attributes: &[(String, String)],
    format: Option<Format>,
    url: &str,
) -> Outcome<()> {
    if let Some((key, value)) = attributes.iter().find(|(key, value)| key != "type" || value != "json") {
        return Err(errors::ERR_IMPORT_ATTRIBUTE_UNSUPPORTED.with([key, value, &url]));
    }
    match (format == Some(Format::Json), attributes.is_empty()) {
        (true, true) => Err(errors::ERR_IMPORT_ATTRIBUTE_MISSING.with([&url])),
        (false, false) => Err(errors::ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE.with([&url])),
        _ => Ok(()),
    }
}
