//! ES modules: Boa's loader hooks, and the three ways in, which are the entry, `import()` and `require`.
//!
//! As in Node 24, a graph is read without the pool or a turn of the loop, and evaluated from a microtask.

mod checks;
pub mod delegates;
mod evaluation;
mod fetch;
mod graph;
mod meta;
mod required;
mod standalone;
mod start;
mod synthetic;

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::module::{ModuleLoader, ModuleRequest, Referrer};
use boa_engine::{Context, JsObject, JsResult, Module};
use minode_engine::ImportRequest;
use url::Url;

pub(crate) use evaluation::after_job;
pub(super) use fetch::{check_attributes, declared_format};
pub(super) use required::require;
pub use standalone::Standalone;
pub use start::import;
pub(super) use start::{Main, after_imports, run_main};
pub(super) use synthetic::sync_builtins;

use super::paths;
use crate::host;
use graph::registry;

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
        // The importer may be code in a context of `vm`.
        let outer = context.enter_realm(host().main_realm());
        let module = load(&referrer, ImportRequest::from(&request), context);
        context.enter_realm(outer);
        module
    }

    fn init_import_meta(self: Rc<Self>, meta: &JsObject, module: &Module, context: &mut Context) {
        if let Some(record) = registry().of_module(module) {
            meta::fill(meta, &record, context);
        }
    }
}

fn load(referrer: &Referrer, request: ImportRequest, context: &mut Context) -> JsResult<Module> {
    // No program code runs while a graph loads, so any other request is an `import()`.
    if let Some(importer) = registry().loading_importer(referrer) {
        return importer.load_edge(request, context);
    }
    let parent = base_url(referrer, context);
    Ok(match delegates::for_code(referrer, context) {
        Some(delegate) => start::delegated_import(delegates::ask(&delegate, &request, &parent, context)?, context),
        None => start::dynamic_import(&request, &parent, context),
    })
}

/// Whether the top level of an ES module is on the stack.
pub(crate) fn is_evaluating() -> bool {
    registry().is_evaluating()
}

/// What specifiers in the referring code are relative to.
///
/// Code made by `new Function` has no file, and borrows its caller's. Failing that it is in the working directory.
fn base_url(referrer: &Referrer, context: &mut Context) -> Url {
    let locate = |name: &str| match name.starts_with('/') {
        true => Some(paths::to_url(name)),
        false => Url::parse(name).ok().filter(|url| url.scheme() != "node"),
    };
    let own = referrer.path().and_then(|path| locate(minode_engine::source_name(path)));
    own.or_else(|| minode_engine::call_sites(CALLERS_SEARCHED, context).iter().find_map(|site| locate(&site.file)))
        .unwrap_or_else(|| paths::to_url("[eval]"))
}
