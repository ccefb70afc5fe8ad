//! ES modules: Boa's loader hooks, and the three ways in, which are the entry, `import()` and `require`.
//!
//! As in Node 24, a graph is read without the pool or a turn of the loop, and evaluated from a microtask.

mod checks;
mod fetch;
mod graph;
mod meta;
mod start;
mod synthetic;

use std::cell::RefCell;
use std::rc::Rc;

use crate::errors;
use boa_engine::builtins::promise::PromiseState;
use boa_engine::module::{ModuleLoader, ModuleRequest, Referrer};
use boa_engine::{Context, JsObject, JsResult, JsValue, Module, js_string};
use url::Url;

pub(super) use fetch::{check_attributes, declared_format};
pub(super) use start::{Main, after_imports, run_main};
pub(super) use synthetic::sync_builtins;

use super::paths;
use crate::modules::failure;
use graph::{Record, registry};

/// How far up the stack an `import()` without a file looks for one.
const CALLERS_SEARCHED: usize = 4;

/// Boa's module loader.
#[derive(Default)]
pub(crate) struct Loader {}

impl ModuleLoader for Loader {
    async fn load_imported_module(
        self: Rc<Self>,
        referrer: Referrer,
        request: ModuleRequest,
        context: &RefCell<&mut Context>,
    ) -> JsResult<Module> {
        let context = &mut **context.borrow_mut();
        // No program code runs while a graph loads, so any other request is an `import()`.
        match registry().loading_importer(&referrer) {
            Some(importer) => importer.load_edge(&request, context),
            None => start::dynamic_import(&request, &base_url(&referrer, context), context),
        }
    }

    fn init_import_meta(self: Rc<Self>, meta: &JsObject, module: &Module, context: &mut Context) {
        if let Some(record) = registry().of_module(module) {
            meta::fill(meta, &record.url, context);
        }
    }
}

/// What specifiers in the referring code are relative to.
///
/// Code made by `new Function` has no file, and borrows its caller's. Failing that it is in the working directory.
fn base_url(referrer: &Referrer, context: &mut Context) -> Url {
    let locate = |name: &str| match name.split_once(':') {
        Some(("file" | "data", _)) => Url::parse(name).ok(),
        _ => name.starts_with('/').then(|| paths::to_url(name)),
    };
    let own = referrer.path().and_then(|path| locate(minode_engine::source_name(path)));
    own.or_else(|| minode_engine::call_sites(CALLERS_SEARCHED, context).iter().find_map(|site| locate(&site.file)))
        .unwrap_or_else(|| paths::to_url("[eval]"))
}

/// Evaluates an ES module for `require`, and returns its exports.
pub(super) fn require(
    filename: &str,
    text: String,
    requirer: Option<&str>,
    context: &mut Context,
) -> JsResult<JsValue> {
    let record = fetch::source_module(paths::to_url(filename), text, context)?;
    record.load(context)?;
    if record.reaches_running_module(context)? {
        return Err(failure::require_cycle(filename, requirer).into_js(context));
    }
    record.link(context)?;
    if record.graph().iter().any(|member| member.outline().is_some_and(|outline| outline.top_level_await.is_some())) {
        return Err(errors::ERR_REQUIRE_ASYNC_MODULE.with([&filename]).into_js(context));
    }
    match record.evaluate(context)?.state() {
        PromiseState::Rejected(reason) => Err(checks::evaluation_error(reason, context)),
        _ => exports_for_require(&record, context),
    }
}

/// Code compiled to CommonJS finds a default export only where `__esModule` is set, so a second module adds it.
fn exports_for_require(record: &Record, context: &mut Context) -> JsResult<JsValue> {
    let namespace = record.module.namespace(context);
    if namespace.has_property(js_string!("module.exports"), context)? {
        return namespace.get(js_string!("module.exports"), context);
    }
    if !namespace.has_property(js_string!("default"), context)?
        || namespace.has_property(js_string!("__esModule"), context)?
    {
        return Ok(namespace.into());
    }
    let original = serde_json::Value::from(record.url.as_str());
    let text =
        format!("export * from {original}; export {{ default }} from {original}; export const __esModule = true;");
    let mut url = record.url.clone();
    url.set_fragment(Some("require"));
    let marked = fetch::source_module(url, text, context)?;
    marked.link(context)?;
    marked.evaluate(context)?;
    Ok(marked.module.namespace(context).into())
}
