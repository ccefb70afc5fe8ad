//! `DisposableStack` and its relatives, and the support of `using`, compiled when first needed.

use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, NativeFunction, js_string};

use crate::compile::compile_function;
use crate::patch::{Patch, accessor, hidden, own_value};

const GLOBALS: [&str; 3] = ["AsyncDisposableStack", "DisposableStack", "SuppressedError"];

/// What `disposal.js` returns in this realm. It is kept on the realm's object of helpers.
fn load(helpers: &JsObject, context: &mut Context) -> JsResult<JsObject> {
    let key = js_string!("loadedDisposal");
    if let Some(loaded) = own_value(helpers, &key.clone().into()).and_then(|loaded| loaded.as_object()) {
        return Ok(loaded);
    }
    let function = compile_function(include_str!("disposal.js"), "node:internal/disposal", &[], context)?;
    let loaded = function.call(&JsValue::undefined(), &[], context)?.to_object(context)?;
    helpers.insert_property(key, hidden(loaded.clone()));
    Ok(loaded)
}

pub(crate) fn install(helpers: &JsObject, context: &mut Context) -> JsResult<()> {
    Patch::new(helpers.clone(), context)
        .add("disposal", 0, |helpers, _, context| load(&helpers.to_object(context)?, context).map(JsValue::from));

    for name in GLOBALS {
        // The accessors stay in place and keep the value with the classes, so that no cache is misled.
        let get = move |_: &JsValue, _: &[JsValue], helpers: &JsObject, context: &mut Context| {
            load(helpers, context)?.get(JsString::from(name), context)
        };
        let set = move |_: &JsValue, args: &[JsValue], helpers: &JsObject, context: &mut Context| {
            let value = args.first().cloned().unwrap_or_default();
            load(helpers, context)?.set(JsString::from(name), value, true, context).map(JsValue::from)
        };
        let get = NativeFunction::from_copy_closure_with_captures(get, helpers.clone());
        let set = NativeFunction::from_copy_closure_with_captures(set, helpers.clone());
        context.global_object().define_property_or_throw(
            JsString::from(name),
            accessor(get, Some(set), context.realm()),
            context,
        )?;
    }
    Ok(())
}
