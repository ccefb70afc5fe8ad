//! From a specifier to a parsed module: finds its format, checks its attributes and reads it.

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, Module, js_string};
use minode_engine::{ImportRequest, Properties};
use rustc_hash::FxHashMap;
use url::Url;

use super::graph::{Key, Kind, Record, registry};
use super::{delegates, synthetic};
use crate::errors::{self, OrThrow, Outcome};
use crate::modules::hooks::{self, Loaded};
use crate::modules::resolve::{import, package};
use crate::modules::{Format, commonjs, failure, notices, paths, source, typescript};
use crate::{host, library, lossy, text_of};

/// What each `import()` has led to. Asked again it gives the same, even if the file has gone.
#[derive(Default)]
struct Imported(RefCell<FxHashMap<(Url, ImportRequest), Rc<Record>>>);

/// The `WebAssembly.Module` behind each module that has one.
#[derive(Default)]
struct Sources(RefCell<FxHashMap<Module, JsValue>>);

/// [`request`] for an `import()`.
pub(super) fn dynamic_request(asked: &ImportRequest, parent: &Url, context: &mut Context) -> JsResult<Rc<Record>> {
    if hooks::see_imports() {
        return request(asked, Some(parent), context);
    }
    let (imported, key) = (host().state::<Imported>(), (parent.clone(), asked.clone()));
    let known = imported.0.borrow().get(&key).cloned();
    let record = known.map_or_else(|| request(asked, Some(parent), context), Ok)?;
    imported.0.borrow_mut().insert(key, record.clone());
    Ok(record)
}

/// The module that `asked` names from `parent`. Only the entry has no parent.
pub(super) fn request(asked: &ImportRequest, parent: Option<&Url>, context: &mut Context) -> JsResult<Rc<Record>> {
    let record = if hooks::see_imports() {
        through_hooks(asked, parent, context)?
    } else {
        let url = match parent {
            Some(parent) => resolve(&asked.specifier, parent, context)?,
            None => hooks::parse_url(&asked.specifier).or_throw(context)?,
        };
        at(url, &asked.attributes, context)?
    };
    if asked.is_source_phase { source_of(&record, context) } else { Ok(record) }
}

fn resolve(specifier: &str, parent: &Url, context: &mut Context) -> JsResult<Url> {
    let found = import::resolve(specifier, parent);
    notices::emit(context)?;
    found.or_throw(context)
}

/// The URL that `import.meta.resolve` gives. Unlike an import, it may name a file that is missing, or a folder.
pub(super) fn resolve_only(specifier: &str, parent: &Url, context: &mut Context) -> JsResult<Url> {
    let found = match hooks::see_imports() {
        true => {
            hooks::resolve_import(specifier, Some(parent), JsObject::with_null_proto(), context).map(|(url, _)| url)
        }
        false => resolve(specifier, parent, context),
    };
    found.or_else(|error| {
        let Some(object) = error.as_opaque().and_then(|error| error.as_object()) else { return Err(error) };
        let url = object.get(JsString::from("url"), context)?.as_string();
        url.and_then(|url| Url::parse(&lossy(&url)).ok()).ok_or(error)
    })
}

fn through_hooks(asked: &ImportRequest, parent: Option<&Url>, context: &mut Context) -> JsResult<Rc<Record>> {
    let given = delegates::attributes_of(asked, context);
    let (url, resolved) =
        registry().outside_loading(|| hooks::resolve_import(&asked.specifier, parent, given, context))?;
    let attributes = resolved.read(js_string!("importAttributes"), context)?.to_object(context)?;
    let kind = attributes.read(js_string!("type"), context)?.as_string().map(|kind| lossy(&kind));
    let key = Key { url, kind: kind.unwrap_or_default() };
    if let Some(record) = registry().get(&key) {
        return Ok(record);
    }
    let loaded = registry().outside_loading(|| hooks::load_import(&key.url, resolved, context))?;
    translate(key, loaded, true, context)
}

fn at(url: Url, attributes: &[(String, String)], context: &mut Context) -> JsResult<Rc<Record>> {
    let kind = attributes.iter().find(|(key, _)| key == "type").map(|(_, kind)| kind.clone());
    let key = Key { url, kind: kind.unwrap_or_default() };
    check_attribute_names(attributes, key.url.as_str()).or_throw(context)?;
    if let Some(record) = registry().get(&key) {
        return Ok(record);
    }
    let format = declared_format(&key.url).or_throw(context)?;
    check_attributes(attributes, format, key.url.as_str()).or_throw(context)?;
    translate(key, Loaded { format, ..Loaded::default() }, false, context)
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
            "application/wasm" => Ok(Some(Format::Wasm)),
            other => Err(errors::ERR_UNKNOWN_MODULE_FORMAT.with([&other, &url])),
        },
        "file" => {
            let path = import::file_path(url, None)?;
            match (package::declared_format(&path)?, paths::extension(&path)) {
                (None, ".json") => Ok(Some(Format::Json)),
                (None, ".wasm") => Ok(Some(Format::Wasm)),
                (Some(Format::Module), "") if source::bytes_at(url)?.starts_with(b"\0asm") => Ok(Some(Format::Wasm)),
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
fn translate(key: Key, loaded: Loaded, is_from_hooks: bool, context: &mut Context) -> JsResult<Rc<Record>> {
    let url = key.url.clone();
    let path = paths::from_url(&url);
    if loaded.format == Some(Format::Builtin) {
        let exports = commonjs::builtin(url.as_str(), context)?;
        let exports = exports.ok_or_else(|| failure::unknown_builtin(url.as_str())).or_throw(context)?;
        return synthetic::builtin(key, &exports, context);
    }
    if loaded.format == Some(Format::Wasm) {
        return wasm_module(key, loaded.bytes, context);
    }
    let text = loaded.text.map_or_else(|| read(&url, context), Ok)?;
    if loaded.format == Some(Format::Json) {
        // `require` and `import` share one value, unless the URL asks for a copy of its own.
        let value = match path.as_ref().filter(|_| !is_from_hooks && url.query().or(url.fragment()).is_none()) {
            Some(path) => commonjs::load_file(path, false, context)?,
            None => source::parse_json(&text, path.as_deref().unwrap_or(url.as_str()), context)?,
        };
        return Ok(registry().add(Some(key), url, Module::from_value_as_default(value, context), Kind::Value));
    }
    let (text, format) = typescript::prepare(text, url.as_str(), loaded.format, context)?;
    if Format::is_module(format, &text) {
        if let Some(path) = path.filter(|_| format.is_none()) {
            warn_if_typeless(&path, context)?;
        }
        return compile(key, text, None, context);
    }
    let path = path.unwrap_or_else(|| url.to_string());
    let record = synthetic::commonjs(key, path.clone(), &text, context);
    if is_from_hooks {
        hooks::provide(&path, Loaded { format: Some(Format::CommonJs), text: Some(text), ..Loaded::default() });
    }
    Ok(record)
}

/// For a file that only its syntax has shown to be an ES module. A package is told once, unless it is a dependency.
fn warn_if_typeless(path: &str, context: &mut Context) -> JsResult<()> {
    if matches!(paths::extension(path), ".js" | ".ts")
        && !path.contains("/node_modules/")
        && let Ok(Some(package)) = package::scope_of(path)
        && notices::is_first(package.path.clone())
    {
        let message = format!(
            "Module type of {} is not specified and it doesn't parse as CommonJS.\nReparsing as ES module because \
             module syntax was detected. This incurs a performance overhead.\nTo eliminate this warning, add \
             \"type\": \"module\" to {}.",
            paths::to_url(path),
            package.path
        );
        notices::warn("Warning", Some("MODULE_TYPELESS_PACKAGE_JSON"), message);
    }
    notices::emit(context)
}

/// js-lib writes a module that imports what the binary does, and exports what its instance does.
fn wasm_module(key: Key, bytes: JsValue, context: &mut Context) -> JsResult<Rc<Record>> {
    let wrapper = library::module_wasm::wrap(key.url.as_str().into(), bytes, context)?.to_object(context)?;
    let text = text_of(&wrapper.read(js_string!("text"), context)?, context)?;
    let fill_meta = wrapper.read(js_string!("fillMeta"), context)?.as_object();
    let record = compile(key, text, fill_meta, context)?;
    let compiled = wrapper.read(js_string!("compiled"), context)?;
    host().state::<Sources>().0.borrow_mut().insert(record.module.clone(), compiled);
    Ok(record)
}

/// A module whose default export is what `import source` gives for `record`.
fn source_of(record: &Record, context: &mut Context) -> JsResult<Rc<Record>> {
    let key = Key { url: record.url.clone(), kind: "source".to_owned() };
    let source = host().state::<Sources>().0.borrow().get(&record.module).cloned();
    let source = source.ok_or_else(|| errors::ERR_SOURCE_PHASE_NOT_DEFINED.with([&record.url])).or_throw(context)?;
    Ok(registry().get(&key).unwrap_or_else(|| {
        registry().add(Some(key), record.url.clone(), Module::from_value_as_default(source, context), Kind::SourcePhase)
    }))
}

/// The ES module at `url`, compiled from `text` unless it is known already.
pub(super) fn source_module(url: Url, text: String, context: &mut Context) -> JsResult<Rc<Record>> {
    let key = Key { url, kind: String::new() };
    match registry().get(&key).filter(|record| record.outline().is_some()) {
        Some(record) => Ok(record),
        None => compile(key, text, None, context),
    }
}

fn compile(key: Key, text: String, fill_meta: Option<JsObject>, context: &mut Context) -> JsResult<Rc<Record>> {
    let url = key.url.clone();
    let module = host().compile_module(&text, || minode_engine::compile_module(&text, url.as_str(), context))?;
    let outline = minode_engine::module_outline(&text);
    Ok(registry().add(Some(key), url, module, Kind::Source { outline, text, fill_meta }))
}

fn check_attribute_names(attributes: &[(String, String)], url: &str) -> Outcome<()> {
    let unknown = attributes.iter().find(|(key, _)| key != "type");
    unknown.map_or(Ok(()), |(key, value)| Err(errors::ERR_IMPORT_ATTRIBUTE_UNSUPPORTED.with([key, value, &url])))
}

/// JSON needs `with { type: 'json' }`, and nothing else may have an attribute.
pub(in crate::modules) fn check_attributes(
    attributes: &[(String, String)],
    format: Option<Format>,
    url: &str,
) -> Outcome<()> {
    check_attribute_names(attributes, url)?;
    match (format == Some(Format::Json), attributes.first()) {
        (_, Some((key, kind))) if kind != "json" => {
            Err(errors::ERR_IMPORT_ATTRIBUTE_UNSUPPORTED.with([key, kind, &url]))
        }
        (true, None) => Err(errors::ERR_IMPORT_ATTRIBUTE_MISSING.with([&url])),
        (false, Some(_)) => Err(errors::ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE.with([&url])),
        _ => Ok(()),
    }
}
