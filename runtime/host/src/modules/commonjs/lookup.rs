//! The static methods of `Module` that turn a request into a file name.

use super::class::{module_for, parent_of};
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};
use minode_engine::Properties;

use super::{invoke_static, property, state, table, text_property};
use crate::errors::OrThrow;
use crate::modules::failure;
use crate::modules::resolve::builtin_name;
use crate::modules::resolve::require::Search;
use crate::modules::{notices, paths, settings};
use crate::{Exports, define_lazy, errors, string_array, validate};

pub(super) fn statics(class: &mut Exports<'_>) {
    let object = class.object().clone();
    let load = |_: &[JsValue], context: &mut Context| Ok(string_array(global_paths(), context));
    if let Err(error) = define_lazy(&object, js_string!("globalPaths"), true, load, &[], class.context()) {
        class.fail(error);
    }
    class
        .raw_with_length("_findPath", 3, find_path)
        .function("_nodeModulePaths", node_module_paths)
        .raw_with_length("_resolveLookupPaths", 2, lookup_paths)
        .raw_with_length("_resolveFilename", 4, resolve_filename)
        .raw("_initPaths", init_paths);
}

fn node_module_paths(directory: JsString, context: &mut Context) -> JsValue {
    string_array(paths::node_module_paths(&directory.to_std_string_lossy()), context)
}

/// `NODE_PATH`, and the folders under the home directory and the installation.
fn global_paths() -> Vec<String> {
    let find = || {
        let listed = std::env::var("NODE_PATH").unwrap_or_default();
        let mut folders: Vec<_> = listed.split(':').filter(|folder| !folder.is_empty()).map(str::to_owned).collect();
        if let Ok(home) = std::env::var("HOME") {
            folders.extend([".node_modules", ".node_libraries"].map(|name| paths::resolve(&home, name)));
        }
        folders.extend(std::env::current_exe().map(|exe| paths::resolve(&exe.to_string_lossy(), "../../lib/node")));
        folders
    };
    state().global_paths.borrow_mut().get_or_insert_with(find).clone()
}

fn init_paths(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    state().global_paths.take();
    let folders = string_array(global_paths(), context);
    super::module_class(context)?.set(js_string!("globalPaths"), folders, true, context)?;
    Ok(JsValue::undefined())
}

/// The strings of a list of folders; nothing, if it is no array.
fn folder_list(list: &JsValue, context: &mut Context) -> JsResult<Vec<String>> {
    let Some(array) = list.as_object().filter(JsObject::is_array) else { return Ok(Vec::new()) };
    let length = array.read(js_string!("length"), context)?.to_u32(context)?;
    (0..length)
        .map(|index| match array.get(index, context)?.as_string() {
            Some(folder) => Ok(folder.to_std_string_lossy()),
            None => Err(errors::invalid_arg_type("paths", &["array of strings"], list, context)),
        })
        .collect()
}

fn text_argument(args: &[JsValue], context: &mut Context) -> JsResult<String> {
    Ok(validate::string(args.get_or_undefined(0), "request", context)?.to_std_string_lossy())
}

fn lookup_paths(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (request, parent) = (text_argument(args, context)?, args.get_or_undefined(1));
    if builtin_name(&request).is_some() {
        return Ok(JsValue::null());
    }
    if paths::is_relative(&request) {
        let file = text_property(parent, js_string!("filename"), context)?;
        return Ok(string_array([file.as_deref().map_or(".", paths::dirname)], context));
    }
    let mut folders = folder_list(&property(parent, js_string!("paths"), context)?, context)?;
    folders.extend(global_paths());
    Ok(string_array(folders, context))
}

fn extensions(context: &mut Context) -> JsResult<Vec<String>> {
    let keys = table(js_string!("_extensions"), context)?.own_property_keys(context)?;
    let names = keys.iter().filter_map(|key| if let PropertyKey::String(name) = key { Some(name) } else { None });
    Ok(names.map(JsString::to_std_string_lossy).collect())
}

/// `Module._findPath(request, paths, isMain)`: a file name, or false.
fn find_path(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let request = text_argument(args, context)?;
    let folders =
        if request.starts_with('/') { vec![String::new()] } else { folder_list(args.get_or_undefined(1), context)? };
    let cache = table(js_string!("_pathCache"), context)?;
    let key = JsString::from(format!("{request}\0{}", folders.join("\0")));
    let known = cache.get(key.clone(), context)?;
    if known.to_boolean() {
        return Ok(known);
    }

    let is_main = args.get_or_undefined(2).to_boolean();
    let preserve_symlinks = if is_main { settings().preserve_symlinks_main } else { settings().preserve_symlinks };
    let search = Search { request: &request, extensions: &extensions(context)?, preserve_symlinks };
    let found = search.run(&folders);
    notices::emit(context)?;
    let Some(file) = found.or_throw(context)? else { return Ok(false.into()) };
    let file = JsString::from(file);
    cache.set(key, file.clone(), false, context)?;
    Ok(file.into())
}

/// `Module._resolveFilename(request, parent, isMain, options)`.
fn resolve_filename(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (request, parent) = (text_argument(args, context)?, args.get_or_undefined(1));
    if builtin_name(&request).is_some() {
        return Ok(args[0].clone());
    }
    if let Some(file) = text_property(parent, js_string!("filename"), context)? {
        let preserve_symlinks = settings().preserve_symlinks;
        let search = Search { request: &request, extensions: &[], preserve_symlinks };
        if let Some(found) = search.within_own_package(&file).or_throw(context)? {
            return notices::emit(context).map(|()| JsString::from(found).into());
        }
    }
    let folders = match property(args.get_or_undefined(3), js_string!("paths"), context)? {
        none if none.is_undefined() && request.starts_with('/') => none,
        none if none.is_undefined() => {
            invoke_static(js_string!("_resolveLookupPaths"), &[args[0].clone(), parent.clone()], context)?
        }
        starts => folders_from(&request, &starts, context)?,
    };
    let is_main = args.get_or_undefined(2).clone();
    let found = invoke_static(js_string!("_findPath"), &[args[0].clone(), folders, is_main], context)?;
    if found.to_boolean() {
        return Ok(found);
    }
    Err(failure::with_require_stack(failure::not_found(&request), require_stack(parent, context)?).into_js(context))
}

/// Where to look when `require.resolve` is given folders to start from.
fn folders_from(request: &str, starts: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    if !starts.as_object().is_some_and(|starts| starts.is_array()) {
        return Err(errors::invalid_arg_value("options.paths", starts, "is invalid", context));
    }
    if paths::is_relative(request) {
        return Ok(starts.clone());
    }
    let starts = folder_list(starts, context)?;
    let folders = starts.iter().flat_map(|start| paths::node_module_paths(start).into_iter().chain(global_paths()));
    Ok(string_array(folders.collect::<indexmap::IndexSet<_>>(), context))
}

/// The files that led to a `require` in `parent`, from that one outwards.
pub(super) fn require_stack(parent: &JsValue, context: &mut Context) -> JsResult<Vec<String>> {
    let (mut files, mut seen) = (Vec::new(), Vec::new());
    let mut module = parent.clone();
    // Programs can assign `parent`, so the chain may be a ring.
    while module.is_object() && !seen.contains(&module) {
        let file = text_property(&module, js_string!("filename"), context)?;
        files.extend(file.or(text_property(&module, js_string!("id"), context)?));
        seen.push(module.clone());
        module = parent_of(&module, context)?;
    }
    Ok(files)
}

fn resolve(request: &str, parent: JsValue, is_main: bool, context: &mut Context) -> JsResult<String> {
    let args = [JsString::from(request).into(), parent, is_main.into()];
    Ok(invoke_static(js_string!("_resolveFilename"), &args, context)?.to_string(context)?.to_std_string_lossy())
}

/// The file that the command line's `path` stands for.
pub(in crate::modules) fn resolve_main(path: &str, context: &mut Context) -> JsResult<String> {
    resolve(path, JsValue::null(), true, context)
}

/// What `require.resolve(request)` gives in `file`.
pub(in crate::modules) fn resolve_from(request: &str, file: &str, context: &mut Context) -> JsResult<String> {
    resolve(request, module_for(file, file, context)?.into(), false, context)
}
