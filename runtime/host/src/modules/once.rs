//! A Rust closure as a JavaScript function that runs once.

use std::cell::RefCell;

use boa_engine::object::builtins::JsFunction;
use boa_engine::{Context, JsResult, JsValue, NativeFunction};
use boa_gc::{Finalize, Trace};

use crate::native_function;

type Body = Box<dyn FnOnce(&[JsValue], &mut Context) -> JsResult<JsValue>>;

/// Not traced, so what the closure holds stays alive until it has run or the function is collected.
#[derive(Trace, Finalize)]
struct Pending(#[unsafe_ignore_trace] RefCell<Option<Body>>);

/// A function whose first call runs `body`. Later calls return undefined.
pub fn function_once(
    body: impl FnOnce(&[JsValue], &mut Context) -> JsResult<JsValue> + 'static,
    context: &Context,
) -> JsFunction {
    let run = |_: &JsValue, args: &[JsValue], pending: &Pending, context: &mut Context| {
        pending.0.take().map_or(Ok(JsValue::undefined()), |body| body(args, context))
    };
    let pending = Pending(RefCell::new(Some(Box::new(body))));
    native_function("", 0, NativeFunction::from_copy_closure_with_captures(run, pending), context)
}
