//! Loader hooks. js-lib runs a program's hooks; this is where the loader asks them, and the steps that end their chains.

use std::cell::{Cell, RefCell};

use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, js_string};
use minode_engine::Properties;
use rustc_hash::FxHashMap;
use url::Url;

use super::resolve::import;
use super::{Format, esm, source};
use crate::errors::{self, OrThrow, Outcome};
use crate::{host, library, lossy};

/// A module's source, as the last step of loading gives it.
#[derive(Default)]
pub(super) struct Loaded {
    /// `None` leaves it to the syntax.
    pub format: Option<Format>,
    /// `None` for a built-in, and for a file that is yet to be read.
    pub text: Option<String>,
    /// The source of WebAssembly, unless it is yet to be read.
    pub bytes: JsValue,
}

#[derive(Default)]
struct Hooks {
    see_imports: Cell<bool>,
    see_requires: Cell<bool>,
    /// The conditions that a hook has passed down, in place of the usual ones.
    conditions: RefCell<Option<Vec<String>>>,
    /// What hooks have given for CommonJS files that are about to run.
    provided: RefCell<FxHashMap<String, Loaded>>,
}

/// Says which kinds of loading have hooks to ask.
pub fn set_registered(for_imports: bool, for_requires: bool) {
    let hooks = host().state::<Hooks>();
    hooks.see_imports.set(for_imports);
    hooks.see_requires.set(for_requires);
}

pub(super) fn see_imports() -> bool {
    host().state::<Hooks>().see_imports.get()
}

pub(super) fn see_requires() -> bool {
    host().state::<Hooks>().see_requires.get()
}

/// Runs a resolution with a hook's own conditions.
pub fn with_conditions<T>(conditions: Option<Vec<String>>, resolve: impl FnOnce() -> T) -> T {
    let hooks = host().state::<Hooks>();
    let outer = hooks.conditions.replace(conditions);
    let result = resolve();
    hooks.conditions.replace(outer);
    result
}

/// Whether `condition` holds for `kind` of loading, or is among those that a hook has passed down.
pub(super) fn accepts(condition: &str, kind: &str) -> bool {
    let given = host().state::<Hooks>().conditions.borrow().clone();
    given.unwrap_or_else(|| usual_conditions(kind)).iter().any(|given| given == condition)
}

/// The conditions that hold unless a hook passes others, in Node's order. `kind` is `import` or `require`.
pub fn usual_conditions(kind: &str) -> Vec<String> {
    let (before, after): (&[&str], &[&str]) = match kind {
        "require" => (&["require", "node", "node-addons"], &["module-sync"]),
        _ => (&["node", "import", "module-sync", "node-addons"], &[]),
    };
    let settings = super::settings();
    let extra = settings.conditions.iter().map(String::as_str);
    let holds = |condition: &&str| match *condition {
        "node-addons" => !settings.refuses_addons,
        "module-sync" => !settings.never_requires_modules,
        _ => true,
    };
    let (before, after) = (before.iter().copied().filter(holds), after.iter().copied().filter(holds));
    before.chain(extra).chain(after).map(str::to_owned).collect()
}

pub(super) fn provide(filename: &str, loaded: Loaded) {
    host().state::<Hooks>().provided.borrow_mut().insert(filename.to_owned(), loaded);
}

pub(super) fn is_provided(filename: &str) -> bool {
    host().state::<Hooks>().provided.borrow().contains_key(filename)
}

/// What hooks make of a file that `require` is about to read, if there are any.
pub(super) fn load_required(filename: &str, context: &mut Context) -> JsResult<Option<Loaded>> {
    let provided = host().state::<Hooks>().provided.borrow_mut().remove(filename);
    if provided.is_some() || !see_requires() {
        return Ok(provided);
    }
    let result = library::module_hooks::loadRequired(filename.into(), context)?.to_object(context)?;
    loaded_from(&result, filename, context).map(Some)
}

/// What the hooks' `resolve` gave: an object with `url`, and perhaps `format` and `importAttributes`.
pub(super) fn resolve_import(
    specifier: &str,
    parent: Option<&Url>,
    attributes: JsObject,
    context: &mut Context,
) -> JsResult<(Url, JsObject)> {
    let parent = parent.map(|parent| JsString::from(parent.as_str()).into()).unwrap_or_default();
    let resolved =
        library::module_hooks::resolveImport(specifier.into(), parent, attributes, context)?.to_object(context)?;
    let url = lossy(&resolved.read(js_string!("url"), context)?.to_string(context)?);
    Ok((parse_url(&url).or_throw(context)?, resolved))
}

pub(super) fn load_import(url: &Url, resolved: JsObject, context: &mut Context) -> JsResult<Loaded> {
    let result = library::module_hooks::loadImport(resolved, context)?.to_object(context)?;
    loaded_from(&result, url.as_str(), context)
}

fn loaded_from(result: &JsObject, name: &str, context: &mut Context) -> JsResult<Loaded> {
    let format = result.read(js_string!("format"), context)?.as_string().map(|format| lossy(&format));
    let known =
        |format: String| Format::named(&format).ok_or_else(|| errors::ERR_UNKNOWN_MODULE_FORMAT.with([&format, &name]));
    let bytes = result.read(js_string!("source"), context)?;
    Ok(Loaded {
        format: format.map(known).transpose().or_throw(context)?,
        text: bytes.as_string().map(|text| lossy(&text)),
        bytes,
    })
}

/// A URL, or Node's error for text that is none.
pub fn parse_url(url: &str) -> Outcome<Url> {
    Url::parse(url).map_err(|_| errors::ERR_INVALID_URL.failure().field("input", url))
}

/// The last step of `resolve` for an import.
pub fn default_resolve(specifier: &str, parent: &str) -> Outcome<String> {
    Ok(import::resolve(specifier, &parse_url(parent)?)?.into())
}

/// The format that a URL's name or package declares.
pub fn declared_format(url: &str) -> Outcome<Option<Format>> {
    esm::declared_format(&parse_url(url)?)
}

/// The format of an imported module that declares none, which its syntax decides.
pub fn detect_format(text: String, name: &str, has_types: bool, context: &mut Context) -> JsResult<Format> {
    let (code, _) = super::typescript::prepare(text, name, has_types.then_some(Format::TypeScript), context)?;
    let format = if Format::is_module(None, &code) { Format::Module } else { Format::CommonJs };
    Ok(if has_types { Format::with_types(Some(format)) } else { format })
}

/// The last step of `load`: the bytes at a `file:` or `data:` URL.
pub fn default_source(url: &str) -> Outcome<Vec<u8>> {
    host().note_slow_step();
    source::bytes_at(&parse_url(url)?)
}

/// Fails unless the attributes of an import fit the format of its module.
pub fn check_attributes(
    attributes: &JsValue,
    format: Option<Format>,
    url: &str,
    context: &mut Context,
) -> JsResult<()> {
    let attributes = attributes.to_json(context)?.unwrap_or_default();
    let pairs = attributes.as_object().into_iter().flatten();
    let pairs: Vec<_> =
        pairs.map(|(key, value)| (key.clone(), value.as_str().unwrap_or_default().to_owned())).collect();
    esm::check_attributes(&pairs, format, url).or_throw(context)
}

/// The kind of source that a hook has named.
pub fn format_named(name: &str) -> Option<Format> {
    Format::named(name)
}
