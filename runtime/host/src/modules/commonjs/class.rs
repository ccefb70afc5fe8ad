//! The `Module` constructor and its instances.

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::object::FunctionObjectBuilder;
use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsSymbol, JsValue, NativeFunction, js_string};
use minode_engine::Properties;

use super::{compile, load, lookup, property, require, state};
use crate::modules::resolve::{builtin_name, needs_prefix};
use crate::modules::{esm, paths};
use crate::{Exports, builtins, call_method, define_lazy, new_object, string_array};

thread_local! {
    /// Keeps a module's parent out of its visible properties.
    static PARENT: JsSymbol = JsSymbol::new(Some(js_string!("parent"))).expect("symbols have not run out");
}

/// `require('module')`, made on first use.
pub fn module_class(context: &mut Context) -> JsResult<JsObject> {
    let state = state();
    if let Some(class) = state.class.get() {
        return Ok(class.clone());
    }
    let body = NativeFunction::from_fn_ptr(construct);
    let class: JsObject =
        FunctionObjectBuilder::new(context.realm(), body).name("Module").constructor(true).build().into();
    let prototype = Exports::on(&new_object(context), context)
        .raw_with_length("load", 1, load::load_into)
        .raw_with_length("require", 1, require::require_method)
        .raw_with_length("_compile", 2, compile::compile_method)
        .enumerable(false)
        .value("constructor", class.clone())
        .accessor("isPreloading", |_, _, _| Ok(super::state().preloading.get().into()), None)
        .accessor("parent", |this, _, context| parent_of(this, context), Some(set_parent))
        .finish()?;
    Exports::on(&class, context)
        .value("_cache", JsObject::with_null_proto())
        .value("_pathCache", JsObject::with_null_proto())
        .try_value("_extensions", compile::extensions)
        .part(lookup::statics)
        .raw_with_length("_load", 3, load::load)
        .raw("_preloadModules", load::preload)
        .raw("runMain", load::run_main)
        .raw_with_length("createRequire", 1, require::create_require)
        .function("isBuiltin", is_builtin)
        .function("syncBuiltinESMExports", esm::sync_builtins)
        .value("Module", class.clone())
        .enumerable(false)
        .part(compile::wrapper)
        .value("prototype", prototype)
        .finish()?;
    define_lazy(&class, js_string!("builtinModules"), true, builtin_modules, &[], context)?;
    Ok(state.class.get_or_init(|| class).clone())
}

fn is_builtin(name: JsValue) -> bool {
    name.as_string().is_some_and(|name| builtin_name(&name.to_std_string_lossy()).is_some())
}

fn builtin_modules(_: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let names =
        builtins::names().into_iter().map(|name| if needs_prefix(&name) { format!("node:{name}") } else { name });
    Ok(string_array(names, context))
}

/// With `new`, Boa passes the constructor as `this`. Subclasses in the old style pass their instance.
fn construct(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut module = this.to_object(context)?;
    if module.is_constructor() {
        let prototype = module.read(js_string!("prototype"), context)?.as_object();
        module = JsObject::new(context.root_shape(), prototype, OrdinaryObject).upcast();
    }
    let id = if args.get_or_undefined(0).is_undefined() { js_string!() } else { args[0].to_string(context)? };
    let (exports, children) = (new_object(context), JsArray::new(context)?);
    let parent = args.get_or_undefined(1);
    Exports::on(&module, context)
        .value("id", id.clone())
        .value("path", JsString::from(paths::dirname(&id.to_std_string_lossy())))
        .value("exports", exports)
        .value("filename", JsValue::null())
        .value("loaded", false)
        .value("children", children);
    let module = JsValue::from(module);
    set_parent(&module, std::slice::from_ref(parent), context)?;
    if let Some(children) = children_of(parent, context)? {
        children.push(module.clone(), context)?;
    }
    Ok(module)
}

pub(super) fn parent_of(module: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    module.to_object(context)?.get(PARENT.with(Clone::clone), context)
}

fn set_parent(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let parent = PropertyDescriptor::builder().value(args.get_or_undefined(0).clone()).writable(true);
    this.to_object(context)?.define_property_or_throw(PARENT.with(Clone::clone), parent, context)?;
    Ok(JsValue::undefined())
}

fn children_of(parent: &JsValue, context: &mut Context) -> JsResult<Option<JsArray>> {
    let children = property(parent, js_string!("children"), context)?;
    Ok(children.as_object().and_then(|children| JsArray::from_object(children).ok()))
}

/// Lists `child` among the children of `parent`, once.
pub(super) fn adopt(parent: &JsValue, child: &JsValue, context: &mut Context) -> JsResult<()> {
    // Its first parent has listed it, and searching a long list would cost more than the rest of `require`.
    if parent_of(child, context)? != *parent
        && let Some(children) = children_of(parent, context)?
        && children.index_of(child.clone(), None, context)?.is_none()
    {
        children.push(child.clone(), context)?;
    }
    Ok(())
}

/// Takes a module that failed to load off its parent's list.
pub(super) fn disown(parent: &JsValue, child: &JsValue, context: &mut Context) -> JsResult<()> {
    if let Some(children) = children_of(parent, context)?
        && let Some(index) = children.index_of(child.clone(), None, context)?
    {
        children.splice(index, Some(1), &[], context)?;
    }
    Ok(())
}

/// Gives a module its file, and the folders in which it looks for packages.
pub(super) fn place(module: &JsObject, filename: &str, context: &mut Context) -> JsResult<()> {
    let directory = JsString::from(paths::dirname(filename)).into();
    let folders = call_method(&module_class(context)?, js_string!("_nodeModulePaths"), &[directory], context)?;
    module.set(js_string!("filename"), JsString::from(filename), true, context)?;
    module.set(js_string!("paths"), folders, true, context).map(drop)
}

/// A module that is never loaded, from which code that has no file of its own can `require`.
pub(in crate::modules) fn module_for(id: &str, filename: &str, context: &mut Context) -> JsResult<JsObject> {
    let module = module_class(context)?.construct(&[JsString::from(id).into()], None, context)?;
    place(&module, filename, context)?;
    Ok(module)
}
