//! The modules of `vm`, which a program compiles and links by itself.

use std::rc::Rc;

use boa_engine::builtins::promise::PromiseState;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsObject, JsResult, JsValue};
use minode_engine::{ImportRequest, Origin};
use url::Url;

use super::delegates;
use super::graph::{Kind, Record, registry};

/// A module that no URL leads to. Like any other, it lives as long as the runtime.
#[derive(Clone)]
pub struct Standalone(Rc<Record>);

impl Standalone {
    /// Compiles `text` in the current realm. `fill_meta` is given its `import.meta`, and `importer` is its
    /// [delegate](delegates).
    pub fn compile(
        text: String,
        origin: Origin<'_>,
        fill_meta: JsObject,
        importer: JsObject,
        context: &mut Context,
    ) -> JsResult<Self> {
        let module = minode_engine::compile_module_at(&text, origin, context)?;
        if let Some(path) = module.path() {
            delegates::assign(path, None, importer);
        }
        let url = Url::parse(origin.name).or_else(|_| Url::parse("vm:module")).expect("the second is a URL");
        let kind = Kind::Source { outline: minode_engine::module_outline(&text), text, fill_meta: Some(fill_meta) };
        Ok(Self(registry().add(None, url, module, kind)))
    }

    /// What it imports, each once.
    pub fn requests(&self) -> Vec<&ImportRequest> {
        let statements = self.0.outline().into_iter().flat_map(|outline| &outline.imports);
        statements.map(|statement| &statement.request).collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }

    /// Says what its [requests](Self::requests) lead to.
    pub fn set_dependencies(&self, modules: &[Self]) {
        self.0.set_edges(self.requests().into_iter().cloned().zip(modules.iter().map(|module| &module.0)));
    }

    /// Binds its imports. Every module that it reaches must have its dependencies.
    pub fn link(&self, context: &mut Context) -> JsResult<()> {
        self.0.link(context).map(drop)
    }

    /// Evaluates it, once it is linked.
    pub fn evaluate(&self, context: &mut Context) -> JsResult<JsPromise> {
        self.0.evaluate(context)
    }

    /// What it threw, given that its evaluation has begun and is no longer on the stack. `Ok(false)` until it has ended.
    pub fn outcome(&self, context: &mut Context) -> JsResult<Result<bool, JsValue>> {
        Ok(match self.evaluate(context)?.state() {
            PromiseState::Rejected(reason) => Err(reason),
            state => Ok(state != PromiseState::Pending),
        })
    }

    /// Its namespace, once it is linked.
    pub fn namespace(&self, context: &mut Context) -> JsObject {
        self.0.module.namespace(context)
    }

    /// Whether its own text has a top-level `await`.
    pub fn has_top_level_await(&self) -> bool {
        self.0.top_level_await().is_some()
    }
}
