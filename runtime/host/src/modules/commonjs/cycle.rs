//! Warns when a module in a cycle reads an export that has not been assigned yet.

use std::cell::OnceCell;

use boa_engine::builtins::proxy::Proxy;
use boa_engine::object::builtins::JsProxy;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};
use minode_engine::Properties;

use crate::host;

/// The proxy that stands in for the prototype of unfinished exports, and that prototype.
#[derive(Default)]
struct Watcher(OnceCell<(JsObject, JsObject)>);

/// Starts watching the exports of a module that is still loading, if they are a plain object.
pub(super) fn watch(exports: &JsValue, context: &mut Context) -> JsResult<()> {
    let plain = context.intrinsics().constructors().object().prototype();
    let Some(exports) = exports.as_object().filter(|exports| !exports.is::<Proxy>()) else { return Ok(()) };
    // Compiled ES modules read their imports late, by design.
    if exports.prototype().as_ref() != Some(&plain) || exports.read(js_string!("__esModule"), context)?.to_boolean() {
        return Ok(());
    }
    let watcher = host().state::<Watcher>();
    let proxy = match watcher.0.get() {
        Some((proxy, _)) => proxy.clone(),
        None => {
            let proxy = JsProxy::builder(crate::new_object(context)).get(read).build(context)?.into();
            watcher.0.get_or_init(|| (proxy, plain)).0.clone()
        }
    };
    exports.set_prototype(Some(proxy));
    Ok(())
}

/// Gives finished exports their prototype back.
pub(super) fn unwatch(exports: &JsValue) {
    if let Some((proxy, plain)) = host().state::<Watcher>().0.get()
        && let Some(exports) = exports.as_object().filter(|exports| exports.prototype().as_ref() == Some(proxy))
    {
        exports.set_prototype(Some(plain.clone()));
    }
}

fn read(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (target, name) = (args.get_or_undefined(0).to_object(context)?, args.get_or_undefined(1));
    let key = name.to_property_key(context)?;
    if key != PropertyKey::from(js_string!("__esModule")) && !target.has_property(key.clone(), context)? {
        let name =
            name.as_symbol().map_or_else(|| name.to_string(context), |symbol| Ok(symbol.descriptive_string()))?;
        let name = name.to_std_string_lossy();
        let message = format!("Accessing non-existent property '{name}' of module exports inside circular dependency");
        host().warn(&message, "Warning", context)?;
    }
    target.get(key, context)
}
