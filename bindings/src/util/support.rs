//! Small conversions that formatting and comparing share.

use boa_engine::{Context, JsError, JsNativeError, JsObject, JsResult, JsValue, NativeFunction};
use minode_host::{RawFunction, native_function};

use crate::inspect::text::lossy;

/// `String(value)`, which unlike a template accepts a symbol.
pub(crate) fn text_of(value: &JsValue, context: &mut Context) -> JsResult<String> {
    match value.as_symbol() {
        Some(symbol) => Ok(lossy(&symbol.descriptive_string())),
        None => Ok(lossy(&value.to_string(context)?)),
    }
}

/// Turns what a script threw into `None`. Errors that no script could catch are passed on.
pub(crate) fn caught<T>(result: JsResult<T>) -> JsResult<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.as_engine().is_some() => Err(error),
        Err(_) => Ok(None),
    }
}

/// What V8 throws when recursion goes too deep.
pub(crate) fn stack_overflow() -> JsError {
    JsNativeError::range().with_message("Maximum call stack size exceeded").into()
}

/// A free-standing function object.
pub(crate) fn raw_function(name: &str, length: usize, body: RawFunction, context: &Context) -> JsObject {
    native_function(name, length, NativeFunction::from_fn_ptr(body), context).into()
}
