//! The `require` function that each module is given.

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction, js_string};
use minode_engine::Properties;
use url::Url;

use super::{invoke_static, main_module, module_class, module_for, text_property};
use crate::modules::paths;
use crate::{Exports, call_method, errors, native_function, validate};

type Method = fn(&JsValue, &[JsValue], &JsObject, &mut Context) -> JsResult<JsValue>;

fn bind(body: Method, module: &JsObject) -> NativeFunction {
    NativeFunction::from_copy_closure_with_captures(body, module.clone())
}

pub(in crate::modules) fn make_require(module: &JsObject, context: &mut Context) -> JsResult<JsObject> {
    let class = module_class(context)?;
    let resolver = native_function("resolve", 2, bind(resolve, module), context);
    Exports::on(&resolver, context).native("paths", 1, bind(lookup_paths, module));
    let require = native_function("require", 1, bind(require, module), context);
    Exports::on(&require, context)
        .value("resolve", resolver)
        .value("main", main_module())
        .try_value("extensions", |context| class.read(js_string!("_extensions"), context))
        .try_value("cache", |context| class.read(js_string!("_cache"), context))
        .finish()
}

fn require(_: &JsValue, args: &[JsValue], module: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    call_method(module, js_string!("require"), &[args.get_or_undefined(0).clone()], context)
}

fn resolve(_: &JsValue, args: &[JsValue], module: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let request = validate::string(args.get_or_undefined(0), "request", context)?;
    let options = args.get_or_undefined(1).clone();
    if crate::modules::hooks::see_requires() {
        return crate::library::module_hooks::resolveRequired(request, module.clone().into(), false, options, context);
    }
    let args = [request.into(), module.clone().into(), false.into(), options];
    invoke_static(js_string!("_resolveFilename"), &args, context)
}

fn lookup_paths(_: &JsValue, args: &[JsValue], module: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let request = validate::string(args.get_or_undefined(0), "request", context)?;
    invoke_static(js_string!("_resolveLookupPaths"), &[request.into(), module.clone().into()], context)
}

/// `Module.prototype.require(id)`.
pub(super) fn require_method(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let id = validate::string(args.get_or_undefined(0), "id", context)?;
    if id.is_empty() {
        return Err(errors::invalid_arg_value("id", &id.into(), "must be a non-empty string", context));
    }
    invoke_static(js_string!("_load"), &[id.into(), this.clone(), false.into()], context)
}

/// `Module.createRequire(filename)`.
pub(super) fn create_require(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let given = args.get_or_undefined(0);
    let text = given.as_string().map(|text| text.to_std_string_lossy());
    let path = match text.or(text_property(given, js_string!("href"), context)?) {
        Some(path) if path.starts_with('/') => Some(path),
        other => other.and_then(|url| paths::from_url(&Url::parse(&url).ok()?)),
    };
    let Some(mut path) = path else {
        let reason = "must be a file URL object, file URL string, or absolute path string";
        return Err(errors::invalid_arg_value("filename", given, reason, context));
    };
    if path.ends_with('/') {
        path.push_str("noop.js");
    }
    make_require(&module_for(&path, &path, context)?, context).map(Into::into)
}
