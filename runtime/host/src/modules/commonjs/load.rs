//! From a request to a module's exports, through the cache.

use super::class::{adopt, disown, module_for, parent_of, place};
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};
use minode_engine::Properties;

use super::{cycle, invoke_static, module_class, property, state, table, text_property};
use crate::errors::OrThrow;
use crate::modules::failure;
use crate::modules::resolve::{builtin_name, package};
use crate::modules::{Format, esm, hooks, paths, settings};
use crate::{builtins, call_method, host, library, validate};

/// Any other built-in takes Node long enough to load that a timer may fall due meanwhile.
const PRELOADED_IN_NODE: [&str; 9] = ["buffer", "events", "fs", "module", "path", "process", "timers", "url", "util"];

/// The exports of the built-in module that `specifier` names, with or without `node:`.
pub fn builtin(specifier: &str, context: &mut Context) -> JsResult<Option<JsValue>> {
    let Some(name) = builtin_name(specifier) else { return Ok(None) };
    if !PRELOADED_IN_NODE.contains(&name) && !builtins::is_loaded(name) {
        host().note_slow_step();
    }
    builtins::require(name, context).map(Some)
}

/// The entry of `require.cache` for a file.
pub(in crate::modules) fn cached(filename: &JsString, context: &mut Context) -> JsResult<Option<JsObject>> {
    Ok(table(js_string!("_cache"), context)?.get(filename.clone(), context)?.as_object())
}

/// Loads a file that no CommonJS module asked for.
pub(in crate::modules) fn load_file(path: &str, is_main: bool, context: &mut Context) -> JsResult<JsValue> {
    let parent = if is_main { JsValue::null() } else { JsValue::undefined() };
    invoke_static(js_string!("_load"), &[JsString::from(path).into(), parent, is_main.into()], context)
}

/// `Module._load(request, parent, isMain)`.
pub(super) fn load(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let request = validate::string(args.get_or_undefined(0), "request", context)?;
    let (parent, is_main) = (args.get_or_undefined(1), args.get_or_undefined(2).to_boolean());
    if hooks::see_requires() || hooks::is_provided(&request.to_std_string_lossy()) {
        return load_through_hooks(request, parent, is_main, context);
    }
    let key = property(parent, js_string!("path"), context)?.as_string().map(|folder| (folder, request.clone()));
    let known = key.as_ref().and_then(|key| state().resolved.borrow().get(key).cloned());
    if let Some(filename) = known
        && let Some(module) = cached(&filename, context)?
    {
        return reuse(&module, parent, context);
    }

    let mut filename = request.clone();
    if !filename.starts_with(boa_engine::js_str!("node:")) {
        let args = [request.into(), parent.clone(), is_main.into()];
        filename = invoke_static(js_string!("_resolveFilename"), &args, context)?.to_string(context)?;
    }
    let name = filename.to_std_string_lossy();
    // Only a name without `node:` can be replaced through the cache.
    if name.starts_with("node:") {
        return builtin(&name, context)?.ok_or_else(|| failure::unknown_builtin(&name).into_js(context));
    }
    if let Some(key) = key {
        state().resolved.borrow_mut().insert(key, filename.clone());
    }
    if let Some(module) = cached(&filename, context)? {
        return reuse(&module, parent, context);
    }
    builtin(&name, context)?.map_or_else(|| create(filename, parent, is_main, context), Ok)
}

fn load_through_hooks(request: JsString, parent: &JsValue, is_main: bool, context: &mut Context) -> JsResult<JsValue> {
    // A file that `import` has loaded is resolved already.
    let filename = match hooks::is_provided(&request.to_std_string_lossy()) {
        true => request,
        false => {
            library::module_hooks::resolveRequired(request, parent.clone(), is_main, JsValue::undefined(), context)?
                .to_string(context)?
        }
    };
    if let Some(module) = cached(&filename, context)? {
        return reuse(&module, parent, context);
    }
    let name = filename.to_std_string_lossy();
    if (name.starts_with("node:") || builtin_name(&name).is_some())
        && let Some(loaded) = hooks::load_required(&name, context)?
    {
        if loaded.format == Some(Format::Builtin) {
            return builtin(&name, context)?.ok_or_else(|| failure::unknown_builtin(&name).into_js(context));
        }
        hooks::provide(&name, loaded);
    }
    create(filename, parent, is_main, context)
}

fn reuse(module: &JsObject, parent: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    if state().evaluating.borrow().contains(module) {
        let filename = text_property(&module.clone().into(), js_string!("filename"), context)?.unwrap_or_default();
        let requirer = text_property(&parent_of(&module.clone().into(), context)?, js_string!("filename"), context)?;
        return Err(failure::require_cycle(&filename, requirer.as_deref()).into_js(context));
    }
    adopt(parent, &module.clone().into(), context)?;
    let exports = module.read(js_string!("exports"), context)?;
    if module.read(js_string!("loaded"), context)?.as_boolean() == Some(false) {
        cycle::watch(&exports, context)?;
    }
    Ok(exports)
}

fn create(filename: JsString, parent: &JsValue, is_main: bool, context: &mut Context) -> JsResult<JsValue> {
    let module = module_class(context)?.construct(&[filename.clone().into(), parent.clone()], None, context)?;
    if is_main {
        module.set(js_string!("id"), js_string!("."), true, context)?;
        state().main.replace(module.clone().into());
    }
    table(js_string!("_cache"), context)?.set(filename.clone(), module.clone(), true, context)?;
    if let Err(error) = call_method(&module, js_string!("load"), &[filename.clone().into()], context) {
        table(js_string!("_cache"), context)?.delete_property_or_throw(filename, context)?;
        disown(parent, &module.into(), context)?;
        return Err(error);
    }
    let exports = module.read(js_string!("exports"), context)?;
    cycle::unwatch(&exports);
    Ok(exports)
}

/// Forgets an entry file that has turned out to be an ES module.
pub(super) fn forget_main(filename: &str, context: &mut Context) -> JsResult<()> {
    state().main.take();
    table(js_string!("_cache"), context)?.delete_property_or_throw(JsString::from(filename), context).map(drop)
}

/// `Module.prototype.load(filename)`: hands the file to the handler for its longest known extension.
pub(super) fn load_into(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let module = this.to_object(context)?;
    let filename = validate::string(args.get_or_undefined(0), "filename", context)?.to_std_string_lossy();
    place(&module, &filename, context)?;
    let handlers = table(js_string!("_extensions"), context)?;
    let mut extension = js_string!(".js");
    for candidate in paths::extensions(&filename).map(JsString::from) {
        if handlers.get(candidate.clone(), context)?.to_boolean() {
            extension = candidate;
            break;
        }
    }
    call_method(&handlers, extension, &[this.clone(), args[0].clone()], context)?;
    module.set(js_string!("loaded"), true, true, context)?;
    Ok(JsValue::undefined())
}

/// `Module._preloadModules(requests)`, for `--require`.
pub(in crate::modules) fn preload(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Some(requests) = args.get_or_undefined(0).as_object() else { return Ok(JsValue::undefined()) };
    let parent = module_for("internal/preload", &paths::resolve("", "[preload]"), context)?;
    parent.set(js_string!("filename"), JsValue::null(), true, context)?;
    let count = requests.read(js_string!("length"), context)?.to_u32(context)?;
    state().preloading.set(true);
    let result = (0..count).try_for_each(|index| {
        call_method(&parent, js_string!("require"), &[requests.get(index, context)?], context).map(drop)
    });
    state().preloading.set(false);
    result.map(|()| JsValue::undefined())
}

/// `Module.runMain(path = process.argv[1])`.
pub(super) fn run_main(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut path = args.get_or_undefined(0).clone();
    if path.is_undefined() {
        path = host().process(context)?.read(js_string!("argv"), context)?.to_object(context)?.get(1, context)?;
    }
    let path = paths::resolve("", &validate::string(&path, "path", context)?.to_std_string_lossy());
    let found = invoke_static(
        js_string!("_findPath"),
        &[JsString::from(&*path).into(), JsValue::null(), true.into()],
        context,
    )?;
    let file = found.as_string().map(|file| file.to_std_string_lossy());
    let format = file.as_deref().map(package::declared_format).transpose().or_throw(context)?.flatten();
    let may_have_hooks = !settings().imports.is_empty() || !settings().loaders.is_empty();
    let is_wasm = file.as_deref().is_some_and(|file| paths::extension(file) == ".wasm");
    if may_have_hooks || is_wasm || format.and_then(Format::without_types) == Some(Format::Module) {
        return esm::run_main(esm::Main::File(file.unwrap_or(path)), context).map(|()| JsValue::undefined());
    }
    load_file(&path, true, context).map(|_| JsValue::undefined())
}
