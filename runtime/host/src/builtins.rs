//! Loading js-lib files and native bindings, each once a runtime and on first use.

use std::cell::{OnceCell, RefCell};

use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, js_string};
use rustc_hash::FxHashMap;

use crate::boundary::lazy;
use crate::{Binding, Exports, async_context, errors, host, new_object, timers, validate};

/// `Promise` is among them since a library that a program puts in its place would settle in another order.
const PARAMETERS: [&str; 7] = ["module", "exports", "require", "internalBinding", "lazy", "process", "Promise"];
/// Further parameters, so that the fake timers of a program's tests do not stop the clock for the built-in modules.
const TIMERS: [&str; 7] =
    ["setTimeout", "clearTimeout", "setImmediate", "clearImmediate", "setInterval", "clearInterval", "queueMicrotask"];

/// Each maps an id to an object: the `module` of a file, the function of a file compiled ahead, a binding.
#[derive(Default)]
struct Loaded {
    modules: RefCell<FxHashMap<String, JsObject>>,
    compiled: RefCell<FxHashMap<String, JsObject>>,
    bindings: RefCell<FxHashMap<String, JsObject>>,
    tools: OnceCell<[JsValue; 3]>,
}

/// The modules that a program can load, without `node:`, sorted.
pub fn names() -> Vec<String> {
    let mut names: Vec<_> = minode_js_lib::ids().filter(|id| !id.starts_with("internal/")).collect();
    names.sort();
    names
}

/// Whether `id`, without `node:`, is a module that a program can load.
pub fn is_public(id: &str) -> bool {
    let plain = id.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"_/".contains(&byte));
    plain && !id.starts_with("internal/") && minode_js_lib::source(id).is_some()
}

/// Whether the file has been loaded, or is being loaded.
pub fn is_loaded(id: &str) -> bool {
    host().state::<Loaded>().modules.borrow().contains_key(id)
}

/// The ids of the js-lib files loaded so far, sorted.
pub fn loaded() -> Vec<String> {
    let mut ids: Vec<_> = host().state::<Loaded>().modules.borrow().keys().cloned().collect();
    ids.sort();
    ids
}

/// The exports of the js-lib file `id`, such as `fs` or `internal/fs/watch`.
pub fn require(id: &str, context: &mut Context) -> JsResult<JsValue> {
    let loaded = host().state::<Loaded>();
    let known = loaded.modules.borrow().get(id).cloned();
    let module = match known {
        Some(module) => module,
        None => load(id, &loaded, context).inspect_err(|_| drop(loaded.modules.borrow_mut().remove(id)))?,
    };
    module.get(js_string!("exports"), context)
}

/// Compiles a file without running it, so that processes forked later need not.
pub fn precompile(id: &str, context: &mut Context) -> JsResult<()> {
    let function = compile(id, context)?;
    host().state::<Loaded>().compiled.borrow_mut().insert(id.to_owned(), function);
    Ok(())
}

fn compile(id: &str, context: &mut Context) -> JsResult<JsObject> {
    let Some(source) = minode_js_lib::source(id) else {
        return Err(errors::ERR_UNKNOWN_BUILTIN_MODULE.with([&id]).into_js(context));
    };
    // The block lets a file declare a name that is also a parameter.
    let body = format!("'use strict';{{{source}\n}}");
    minode_engine::compile_function(&body, &format!("node:{id}"), &[&PARAMETERS[..], &TIMERS].concat(), context)
}

fn load(id: &str, loaded: &Loaded, context: &mut Context) -> JsResult<JsObject> {
    let compiled = loaded.compiled.borrow_mut().remove(id);
    let function = compiled.map_or_else(|| compile(id, context), Ok)?;
    let exports = JsValue::from(new_object(context));
    let module = Exports::on(&new_object(context), context).value("exports", exports.clone()).finish()?;
    loaded.modules.borrow_mut().insert(id.to_owned(), module.clone());

    let [require, binding, lazy] = match loaded.tools.get() {
        Some(tools) => tools.clone(),
        None => {
            let tools = make_tools(context)?;
            loaded.tools.get_or_init(|| tools).clone()
        }
    };
    let process = host().process(context)?.into();
    let promise = context.intrinsics().constructors().promise().constructor().into();
    let mut args = vec![module.clone().into(), exports.clone(), require, binding, lazy, process, promise];
    let timers = self::binding("timers", context)?;
    for name in TIMERS {
        args.push(timers.get(JsString::from(name), context)?);
    }
    minode_engine::call(&function, &exports, &args, context)?;
    Ok(module)
}

/// The `require`, `internalBinding` and `lazy` that every file is given.
fn make_tools(context: &mut Context) -> JsResult<[JsValue; 3]> {
    let tools = Exports::on(&new_object(context), context)
        .function("require", |id: String, context: &mut Context| require(&id, context))
        .function("internalBinding", |name: String, context: &mut Context| binding(&name, context))
        .nest("lazy", lazy::exports)
        .finish()?;
    let require = tools.get(js_string!("require"), context)?;
    Exports::on(&require.to_object(context)?, context).function("loaded", |id: String| is_loaded(&id));
    Ok([require, tools.get(js_string!("internalBinding"), context)?, tools.get(js_string!("lazy"), context)?])
}

/// What `internalBinding(name)` returns.
pub fn binding(name: &str, context: &mut Context) -> JsResult<JsObject> {
    let host = host();
    let loaded = host.state::<Loaded>();
    if let Some(binding) = loaded.bindings.borrow().get(name) {
        return Ok(binding.clone());
    }
    let Some(fill) = own_binding(name).or_else(|| (host.services.binding)(name)) else {
        return Err(errors::ERR_INVALID_MODULE.with([&format!("No such binding: {name}")]).into_js(context));
    };
    let binding = Exports::on(&new_object(context), context).part(fill).finish()?;
    Ok(loaded.bindings.borrow_mut().entry(name.to_owned()).or_insert(binding).clone())
}

fn own_binding(name: &str) -> Option<Binding> {
    Some(match name {
        "async_context" => async_context::exports,
        "examination" => crate::examination::exports,
        "errors" => errors::exports,
        "timers" => timers::exports,
        "validate" => validate::exports,
        _ => return None,
    })
}
