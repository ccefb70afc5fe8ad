//! Entering and leaving JavaScript.

use boa_engine::error::{EngineError, RuntimeLimitError};
use boa_engine::{Context, JsError, JsObject, JsResult, JsValue};

/// Address space only: pages are touched as recursion reaches them.
const STACK_BYTES: usize = 1 << 30;

/// Runs `work` on this thread, on a stack deep enough for the engine's recursion limit.
pub fn on_big_stack<R>(work: impl FnOnce() -> R) -> R {
    stacker::grow(STACK_BYTES, work)
}

/// Calls `function` for host code that handles the error itself instead of passing it on.
pub fn call(function: &JsObject, this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    function.call(this, args, context)
}

/// An error that no script can catch, which unwinds all running JavaScript.
pub fn termination() -> JsError {
    // No loop limit is ever set, so the engine cannot raise this one itself.
    RuntimeLimitError::LoopIteration.into()
}

/// Whether `error` came from [`termination`].
pub fn is_termination(error: &JsError) -> bool {
    matches!(error.as_engine(), Some(EngineError::RuntimeLimit(RuntimeLimitError::LoopIteration)))
}
