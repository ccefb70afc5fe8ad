//! Built-in and CommonJS modules as ES modules see them.

use std::cell::{Cell, RefCell};
use std::ptr::NonNull;
use std::rc::Rc;

use boa_engine::module::{SyntheticModule, SyntheticModuleInitializer};
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, Module, js_string};
use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::graph::{Key, Kind, Record, registry};
use crate::modules::{commonjs, paths, source};

/// The names under which a CommonJS module's whole `exports` is imported.
const WHOLE: [&str; 2] = ["default", "module.exports"];

/// A built-in's exports are copied only once something imports them, since reading one may compile a file.
pub(super) struct Builtin {
    exports: JsObject,
    names: Vec<JsString>,
    provided: RefCell<FxHashSet<JsString>>,
    /// Boa lends this only to the module's evaluation, which notes it here.
    bindings: Cell<Option<NonNull<SyntheticModule>>>,
}

impl Builtin {
    /// Gives an export its value; with `None`, every export.
    pub fn provide(&self, name: Option<&str>, context: &mut Context) -> JsResult<()> {
        let wanted = name.map(JsString::from);
        for name in self.names.iter().filter(|name| wanted.as_ref().is_none_or(|wanted| wanted == *name)) {
            if self.provided.borrow_mut().insert(name.clone()) {
                self.copy(name, context)?;
            }
        }
        Ok(())
    }

    fn copy(&self, name: &JsString, context: &mut Context) -> JsResult<()> {
        let is_own = self.exports.has_own_property(name.clone(), context)?;
        let value = if is_own { self.exports.get(name.clone(), context)? } else { JsValue::undefined() };
        // SAFETY: it is boxed inside the `Module` that the record around `self` keeps alive, and Boa never moves it.
        self.bindings.get().map_or(Ok(()), |bindings| unsafe { bindings.as_ref() }.set_export(name, value))
    }
}

/// `Module.syncBuiltinESMExports()`.
pub(in crate::modules) fn sync_builtins(context: &mut Context) -> JsResult<()> {
    for record in registry().all() {
        if let Kind::Builtin(builtin) = &record.kind {
            let provided = builtin.provided.borrow().clone();
            provided.iter().try_for_each(|name| builtin.copy(name, context))?;
        }
    }
    Ok(())
}

pub(super) fn builtin(key: Key, exports: &JsValue, context: &mut Context) -> JsResult<Rc<Record>> {
    let exports = exports.to_object(context)?;
    let keys = exports.borrow().shape().keys();
    let is_enumerable =
        |key| exports.borrow().properties().get(key).is_some_and(|found| found.enumerable() == Some(true));
    let names = keys.iter().filter(|key| is_enumerable(key)).filter_map(|key| JsValue::from(key).as_string());
    let names: Vec<_> = names.filter(|name| *name != js_string!("default")).collect();

    let all = [&names[..], &[js_string!("default")]].concat();
    let builtin = Builtin { exports, names, provided: RefCell::default(), bindings: Cell::new(None) };
    let record = add(key, &all, Kind::Builtin(builtin), context);
    record.module.link(context)?;
    record.module.evaluate(context)?;
    Ok(record)
}

pub(super) fn commonjs(key: Key, path: String, text: &str, context: &mut Context) -> Rc<Record> {
    let mut names = IndexSet::from(WHOLE.map(str::to_owned));
    collect_names(&path, text, &mut names, &mut FxHashSet::default(), context);
    let all: Vec<_> = names.iter().map(|name| JsString::from(name.as_str())).collect();
    add(key, &all, Kind::CommonJs { path, names: names.into_iter().collect() }, context)
}

/// The names that a file's text shows it to export, with those of the files that it passes on.
fn collect_names(
    path: &str,
    text: &str,
    names: &mut IndexSet<String>,
    seen: &mut FxHashSet<String>,
    context: &mut Context,
) {
    let found = minode_engine::commonjs_exports(text);
    names.extend(found.names);
    for request in found.reexports {
        // What cannot be found or read adds no names. Running the file will report it.
        if let Ok(file) = commonjs::resolve_from(&request, path, context)
            && matches!(paths::extension(&file), ".js" | ".cjs")
            && seen.insert(file.clone())
            && let Ok(text) = source::read(&file, context)
        {
            collect_names(&file, &text, names, seen, context);
        }
    }
}

fn add(key: Key, names: &[JsString], kind: Kind, context: &mut Context) -> Rc<Record> {
    let steps =
        SyntheticModuleInitializer::from_copy_closure_with_captures(evaluate, (key.url.to_string(), key.kind.clone()));
    registry().add(Some(key.clone()), key.url, Module::synthetic(names, steps, None, None, context), kind)
}

fn evaluate(bindings: &SyntheticModule, (url, kind): &(String, String), context: &mut Context) -> JsResult<()> {
    let registry = registry();
    let key = url.parse().ok().map(|url| Key { url, kind: kind.clone() });
    let Some(record) = key.and_then(|key| registry.get(&key)) else { return Ok(()) };
    match &record.kind {
        Kind::Builtin(builtin) => {
            builtin.bindings.set(Some(NonNull::from(bindings)));
            bindings.set_export(&js_string!("default"), builtin.exports.clone().into())
        }
        Kind::CommonJs { path, names } => commonjs::load_file(path, registry.is_main(&record.url), context)
            .and_then(|exports| copy_exports(&exports, names, bindings, context)),
        Kind::Source { .. } | Kind::Value | Kind::SourcePhase => Ok(()),
    }
}

fn copy_exports(
    exports: &JsValue,
    names: &[String],
    bindings: &SyntheticModule,
    context: &mut Context,
) -> JsResult<()> {
    for name in names {
        let key = JsString::from(name.as_str());
        if WHOLE.contains(&name.as_str()) {
            bindings.set_export(&key, exports.clone())?;
        } else if let Some(object) = exports.as_object()
            && object.has_own_property(key.clone(), context)?
        {
            // As in Node, a getter that throws leaves its export undefined.
            bindings.set_export(&key, object.get(key.clone(), context).unwrap_or_default())?;
        }
    }
    Ok(())
}
