//! Node's errors, for Rust and, as `internalBinding('errors')`, for js-lib.
//!
//! There is one way to fail: a function throws, and a callback is given the error. Code that has no context, as on the
//! pool, returns an [`Outcome`], and its caller throws that with [`OrThrow`].

mod arguments;
mod binding;
mod catalogue;
mod errno;
mod failure;
mod system;

use boa_engine::{Context, JsError, JsNativeError, JsValue, js_string};

pub(crate) use arguments::class_name;
pub use arguments::{invalid_arg_type, invalid_arg_value, missing_args, out_of_range, received};
pub(crate) use binding::exports;
pub use catalogue::*;
pub use errno::{ERRNOS, errno_message, errno_name};
pub use failure::{ErrorClass, Failure, Field, OrThrow, Outcome};
pub use system::{SystemError, errno_error, errno_of};

use crate::Exports;

/// What V8 throws when recursion goes too deep.
pub fn stack_overflow() -> JsError {
    JsNativeError::range().with_message("Maximum call stack size exceeded").into()
}

/// The error with which an aborted operation fails. `cause` is the signal's reason, or undefined.
pub fn abort_error(cause: &JsValue, context: &mut Context) -> JsError {
    let error = Failure::fixed("The operation was aborted", &[]).to_object(context);
    minode_engine::set_stack_name(&error, "AbortError", context);
    let mut properties = Exports::on(&error, context);
    properties.value("code", js_string!("ABORT_ERR")).value("name", js_string!("AbortError"));
    if !cause.is_undefined() {
        properties.enumerable(false).value("cause", cause.clone());
    }
    JsError::from_opaque(error.into())
}
