//! Deprecation warnings that are given once.

use std::cell::RefCell;

use boa_engine::{Context, JsResult};
use minode_host::host;

#[derive(Default)]
struct Given(RefCell<Vec<&'static str>>);

/// Emits a `DeprecationWarning`, unless one with this code has been emitted before.
pub(crate) fn deprecate_once(code: &'static str, message: &str, context: &mut Context) -> JsResult<()> {
    let given = host().state::<Given>();
    if given.0.borrow().contains(&code) {
        return Ok(());
    }
    given.0.borrow_mut().push(code);
    crate::process::emit_warning(message, "DeprecationWarning", Some(code), context)
}
