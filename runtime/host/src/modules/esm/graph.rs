//! The modules loaded so far and their imports; linking and evaluating them.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use boa_engine::builtins::promise::PromiseState;
use boa_engine::module::Referrer;
use boa_engine::object::builtins::JsPromise;
use boa_engine::vm::SourcePath;
use boa_engine::{Context, JsError, JsObject, JsResult, JsString, JsValue, Module, NativeFunction, js_string};
use indexmap::IndexMap;
use minode_engine::{ImportRequest, ModuleOutline};
use rustc_hash::{FxHashMap, FxHashSet};
use url::Url;

use super::evaluation::{self, Progress};
use super::synthetic::Builtin;
use super::{checks, fetch};
use crate::modules::{commonjs, paths};
use crate::{host, native_function};

/// What tells one module from another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub url: Url,
    /// The `type` among the attributes of the import, if there is one.
    pub kind: String,
}

/// One module. It lives as long as the runtime, since a URL must always give the same one.
pub(super) struct Record {
    pub url: Url,
    pub module: Module,
    pub kind: Kind,
    /// What each import in its text led to.
    edges: RefCell<IndexMap<ImportRequest, Weak<Record>>>,
    linked: Cell<bool>,
    /// How many levels were new to its first `import()`, until that has settled.
    pub first_import: Cell<usize>,
    pub progress: Progress,
}

pub(super) enum Kind {
    /// The text is kept to show the line of an import that fails.
    Source {
        outline: ModuleOutline,
        text: String,
        /// The function of js-lib that fills in its `import.meta`, unless it has the usual one.
        fill_meta: Option<JsObject>,
    },
    CommonJs {
        path: String,
        names: Vec<String>,
    },
    Builtin(Builtin),
    /// JSON.
    Value,
    /// Its default export is what `import source` gives.
    SourcePhase,
}

#[derive(Default)]
pub(super) struct Registry {
    by_key: RefCell<FxHashMap<Key, Rc<Record>>>,
    by_module: RefCell<FxHashMap<Module, Rc<Record>>>,
    loading: Cell<bool>,
    /// How many evaluations are on the stack.
    evaluating: Cell<usize>,
    pub main: RefCell<Option<Url>>,
}

pub(super) fn registry() -> Rc<Registry> {
    host().state::<Registry>()
}

impl Registry {
    pub fn get(&self, key: &Key) -> Option<Rc<Record>> {
        self.by_key.borrow().get(key).cloned()
    }

    pub fn all(&self) -> Vec<Rc<Record>> {
        self.by_key.borrow().values().cloned().collect()
    }

    pub fn of_module(&self, module: &Module) -> Option<Rc<Record>> {
        self.by_module.borrow().get(module).cloned()
    }

    pub fn add(&self, key: Option<Key>, url: Url, module: Module, kind: Kind) -> Rc<Record> {
        let record = Rc::new(Record {
            url,
            module,
            kind,
            edges: RefCell::default(),
            linked: Cell::new(false),
            first_import: Cell::new(0),
            progress: Progress::default(),
        });
        self.by_key.borrow_mut().extend(key.map(|key| (key, record.clone())));
        self.by_module.borrow_mut().insert(record.module.clone(), record.clone());
        record
    }

    pub fn is_evaluating(&self) -> bool {
        self.evaluating.get() > 0
    }

    pub fn is_main(&self, url: &Url) -> bool {
        self.main.borrow().as_ref() == Some(url)
    }

    /// Runs a program's hooks, whose own imports are no part of the graph that is being loaded.
    pub fn outside_loading<T>(&self, hooks: impl FnOnce() -> T) -> T {
        let was_loading = self.loading.replace(false);
        let result = hooks();
        self.loading.set(was_loading);
        result
    }

    /// The module whose static imports Boa is asking for, if it is.
    pub fn loading_importer(&self, referrer: &Referrer) -> Option<Rc<Record>> {
        match referrer {
            Referrer::Module(module) if self.loading.get() => self.of_module(module),
            _ => None,
        }
    }
}

impl Record {
    pub fn outline(&self) -> Option<&ModuleOutline> {
        if let Kind::Source { outline, .. } = &self.kind { Some(outline) } else { None }
    }

    pub fn is_linked(&self) -> bool {
        self.linked.get()
    }

    /// The byte at which its first top-level `await` stands.
    pub fn top_level_await(&self) -> Option<usize> {
        self.outline()?.top_level_await
    }

    /// Its file, or its URL if it has none.
    pub fn name(&self) -> String {
        paths::from_url(&self.url).unwrap_or_else(|| self.url.to_string())
    }

    /// The module that an import in this one's text led to.
    pub fn imported(&self, request: &ImportRequest) -> Option<Rc<Self>> {
        self.edges.borrow().get(request)?.upgrade()
    }

    pub fn edges(&self) -> Vec<(ImportRequest, Rc<Self>)> {
        self.edges.borrow().iter().filter_map(|(request, to)| Some((request.clone(), to.upgrade()?))).collect()
    }

    /// Says where imports lead, so that they are not resolved.
    pub fn set_edges<'a>(&self, edges: impl IntoIterator<Item = (ImportRequest, &'a Rc<Self>)>) {
        self.edges.borrow_mut().extend(edges.into_iter().map(|(request, to)| (request, Rc::downgrade(to))));
    }

    pub fn load_edge(&self, request: ImportRequest, context: &mut Context) -> JsResult<Module> {
        let target = self.imported(&request).map_or_else(|| fetch::request(&request, Some(&self.url), context), Ok);
        let target = target.map_err(|error| checks::at_import(error, self, &request, context))?;
        self.set_edges([(request, &target)]);
        Ok(target.module.clone())
    }

    /// This module and all that it imports, by distance from it.
    fn levels(self: &Rc<Self>) -> Vec<Vec<Rc<Self>>> {
        let mut seen = FxHashSet::from_iter([Rc::as_ptr(self)]);
        let next = |level: &Vec<Rc<Self>>| {
            let edges = level.iter().flat_map(|record| Vec::from_iter(record.edges.borrow().values().cloned()));
            let fresh: Vec<_> = edges.filter_map(|to| to.upgrade()).filter(|to| seen.insert(Rc::as_ptr(to))).collect();
            Some(fresh).filter(|fresh| !fresh.is_empty())
        };
        std::iter::successors(Some(vec![self.clone()]), next).collect()
    }

    pub fn graph(self: &Rc<Self>) -> Vec<Rc<Self>> {
        self.levels().concat()
    }

    /// Reads and parses everything that this module imports.
    pub fn load(&self, context: &mut Context) -> JsResult<()> {
        let registry = registry();
        let was_loading = registry.loading.replace(true);
        // The executor runs each of Boa's loading jobs at once, so this has settled when it returns.
        let loaded = self.module.load(context);
        registry.loading.set(was_loading);
        match handled(loaded, context)?.state() {
            PromiseState::Rejected(reason) => Err(JsError::from_opaque(reason)),
            _ => Ok(()),
        }
    }

    /// Loads and links everything that this module imports. Returns how many levels of it were new.
    ///
    /// Boa panics if the graph [reaches a running module](Self::reaches_running_module), which from a microtask it cannot.
    pub fn link(self: &Rc<Self>, context: &mut Context) -> JsResult<usize> {
        if self.is_linked() {
            return Ok(0);
        }
        self.load(context)?;
        let levels = self.levels();
        let depth = levels.iter().filter(|level| level.iter().any(|record| !record.is_linked())).count();
        let unlinked: Vec<_> = levels.iter().flatten().filter(|record| !record.is_linked()).collect();
        unlinked.iter().try_for_each(|record| checks::imported_names(record, context))?;
        self.module.link(context)?;
        unlinked.iter().for_each(|record| record.linked.set(true));
        Ok(depth)
    }

    /// Evaluates a linked module. The caller must report a rejection, which does not count as unhandled.
    pub fn evaluate(self: &Rc<Self>, context: &mut Context) -> JsResult<JsPromise> {
        evaluation::evaluate(self, context)
    }

    /// Runs its body, whatever has become of its imports.
    pub fn run_alone(&self, context: &mut Context) -> JsResult<JsPromise> {
        if let imports @ 1.. = self.edges.borrow().len() {
            minode_engine::detach_imports(&self.module, imports)?;
        }
        let registry = registry();
        registry.evaluating.set(registry.evaluating.get() + 1);
        let promise = self.module.evaluate(context);
        registry.evaluating.set(registry.evaluating.get() - 1);
        promise
    }

    /// Whether evaluating this now would need a module whose own evaluation is further up the stack.
    pub fn reaches_running_module(self: &Rc<Self>, context: &mut Context) -> JsResult<bool> {
        let running = if registry().is_evaluating() { running_bodies(context) } else { Vec::new() };
        for record in self.graph() {
            let is_running = match &record.kind {
                Kind::Source { .. } => running.iter().any(|name| name == record.url.as_str()),
                Kind::CommonJs { path, .. } => match commonjs::cached(&JsString::from(path.as_str()), context)? {
                    Some(module) => module.get(js_string!("loaded"), context)?.as_boolean() == Some(false),
                    None => false,
                },
                Kind::Builtin(_) | Kind::Value | Kind::SourcePhase => false,
            };
            if is_running {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The names of the scripts and modules whose top-level code is on the stack.
fn running_bodies(context: &Context) -> Vec<String> {
    let bodies =
        context.stack_trace().map(|frame| frame.position()).filter(|at| at.function_name == js_string!("<main>"));
    bodies
        .filter_map(|at| match &at.path {
            SourcePath::Path(path) => Some(minode_engine::source_name(path).to_owned()),
            _ => None,
        })
        .collect()
}

/// Keeps a promise whose outcome is read directly from being reported as an unhandled rejection.
pub(super) fn handled(promise: JsPromise, context: &mut Context) -> JsResult<JsPromise> {
    if matches!(promise.state(), PromiseState::Rejected(_)) {
        ignore_rejection(&promise, context)?;
    }
    Ok(promise)
}

pub(super) fn ignore_rejection(promise: &JsPromise, context: &mut Context) -> JsResult<()> {
    let ignore = NativeFunction::from_fn_ptr(|_, _, _| Ok(JsValue::undefined()));
    promise.then(None, Some(native_function("", 0, ignore, context)), context).map(drop)
}
