//! Node's errors, for Rust and, as `internalBinding('errors')`, for js-lib.

mod arguments;
mod binding;
mod errno;
mod system;

use boa_engine::{Context, JsError, JsObject, JsResult, JsString, JsValue, js_string};

pub(crate) use arguments::class_name;
pub use arguments::{invalid_arg_type, invalid_arg_value, missing_args, out_of_range, received};
pub(crate) use binding::exports;
pub use errno::{ERRNOS, errno_message, errno_name};
pub use system::{SystemError, errno_error, errno_of};

use crate::Exports;

/// An instance of `class` with a `code`, which its stack and its `toString` show too.
pub fn coded(class: &JsObject, code: &str, message: &str, context: &mut Context) -> JsObject {
    let error = minode_engine::new_error(class, message, context);
    let name = text_of(&error, js_string!("name"), context).unwrap_or_default();
    minode_engine::set_stack_name(&error, &format!("{name} [{code}]"), context);
    Exports::on(&error, context).value("code", JsString::from(code)).enumerable(false).raw("toString", to_string);
    error
}

fn text_of(error: &JsObject, key: JsString, context: &mut Context) -> JsResult<String> {
    Ok(error.get(key, context)?.to_string(context)?.to_std_string_lossy())
}

fn to_string(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let error = this.to_object(context)?;
    let name = text_of(&error, js_string!("name"), context)?;
    let code = text_of(&error, js_string!("code"), context)?;
    let message = text_of(&error, js_string!("message"), context)?;
    Ok(JsString::from(format!("{name} [{code}]: {message}")).into())
}

fn throw(class: &JsObject, code: &str, message: &str, context: &mut Context) -> JsError {
    JsError::from_opaque(coded(class, code, message, context).into())
}

/// An `Error` with a `code`.
pub fn error(code: &str, message: &str, context: &mut Context) -> JsError {
    throw(&context.intrinsics().constructors().error().constructor(), code, message, context)
}

/// A `TypeError` with a `code`.
pub fn type_error(code: &str, message: &str, context: &mut Context) -> JsError {
    throw(&context.intrinsics().constructors().type_error().constructor(), code, message, context)
}

/// A `RangeError` with a `code`.
pub fn range_error(code: &str, message: &str, context: &mut Context) -> JsError {
    throw(&context.intrinsics().constructors().range_error().constructor(), code, message, context)
}

/// The error for a part of Node that minode does not have.
pub fn not_built(api: &str, context: &mut Context) -> JsError {
    error("ERR_NOT_IMPLEMENTED", &format!("{api} is not implemented in minode"), context)
}

/// The error with which an aborted operation fails. `cause` is the signal's reason, or undefined.
pub fn abort_error(cause: &JsValue, context: &mut Context) -> JsError {
    let class = context.intrinsics().constructors().error().constructor();
    let error = minode_engine::new_error(&class, "The operation was aborted", context);
    minode_engine::set_stack_name(&error, "AbortError", context);
    let mut properties = Exports::on(&error, context);
    properties.value("code", js_string!("ABORT_ERR")).value("name", js_string!("AbortError"));
    if !cause.is_undefined() {
        properties.enumerable(false).value("cause", cause.clone());
    }
    JsError::from_opaque(error.into())
}
