//! Warnings that native code gives.

use std::cell::RefCell;

use boa_engine::{Context, JsResult, JsString, js_string};

use super::invoke;
use crate::host;

/// Calls `process.emitWarning(message, kind, code)`.
pub fn emit_warning(message: &str, kind: &str, code: Option<&str>, context: &mut Context) -> JsResult<()> {
    let args: Vec<_> = [message, kind].into_iter().chain(code).map(|text| JsString::from(text).into()).collect();
    invoke(&host().process(context)?, js_string!("emitWarning"), &args, context).map(drop)
}

/// Emits a `DeprecationWarning`, unless one with this code has been emitted before.
pub fn deprecate_once(code: &'static str, message: &str, context: &mut Context) -> JsResult<()> {
    #[derive(Default)]
    struct Given(RefCell<Vec<&'static str>>);

    let given = host().state::<Given>();
    if given.0.borrow().contains(&code) {
        return Ok(());
    }
    given.0.borrow_mut().push(code);
    emit_warning(message, "DeprecationWarning", Some(code), context)
}
