//! What a pipe does for each chunk.

use boa_engine::{Context, JsObject, JsResult, JsValue, NativeFunction, js_string};
use minode_engine::Callable;
use minode_host::{invoke, method_of, native_function};

/// Makes the `data` listener that writes to `destination`, and calls `on_full` when that wants no more.
pub(super) fn forwarder(destination: JsObject, on_full: JsObject, context: &mut Context) -> JsObject {
    let body = NativeFunction::from_copy_closure_with_captures(forward, (destination, on_full));
    native_function("ondata", 1, body, context).into()
}

fn forward(
    _: &JsValue,
    args: &[JsValue],
    (destination, on_full): &(JsObject, JsObject),
    context: &mut Context,
) -> JsResult<JsValue> {
    let (this, chunk) = (destination.clone().into(), args.get(..1).unwrap_or_default());
    let written = method_of(destination, js_string!("write"), context)
        .and_then(|write| minode_engine::call(&write, &this, chunk, context));
    match written {
        Ok(answer) if answer.as_boolean() == Some(false) => drop(on_full.run(&JsValue::undefined(), &[], context)?),
        Ok(_) => {}
        Err(error) => {
            let error = minode_engine::error_value(error, context)?;
            invoke(destination, js_string!("destroy"), &[error], context)?;
        }
    }
    Ok(JsValue::undefined())
}
