//! Entering and leaving JavaScript.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use boa_engine::error::{EngineError, RuntimeLimitError};
use boa_engine::native_function::NativeFunctionObject;
use boa_engine::{Context, JsError, JsObject, JsResult, JsValue};

use crate::errors::{error_value, user_position};
use crate::patch::stack_overflow;
use crate::private_fields::{self, Native, vm};

/// Address space only: pages are touched as recursion reaches them.
const STACK_BYTES: usize = 256 << 20;

/// Boa counts only the frames of scripts, and native functions can call each other without end.
const MAX_NATIVE_DEPTH: u32 = 20_000;

thread_local! {
    static NATIVE_DEPTH: Cell<u32> = const { Cell::new(0) };
    /// `Some` inside [`catch_panic`], where it receives the panic's description.
    static PANIC: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Runs `work` on this thread, on a stack deep enough for the engine's recursion limit.
pub fn on_big_stack<R>(work: impl FnOnce() -> R) -> R {
    corosensei::on_stack(corosensei::stack::DefaultStack::new(STACK_BYTES).expect("no address space for a stack"), work)
}

/// Calling a function from native code.
pub trait Callable {
    /// `function.call(this, ...args)`. A native function is spared the trip over Boa's stack.
    fn run(&self, this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue>;
}

impl Callable for JsObject {
    fn run(&self, this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let body = with_direct(self, context, |native| native.body.clone());
        let Some(body) = body else { return self.call(this, args, context) };
        let outer = NATIVE_DEPTH.get();
        if outer >= MAX_NATIVE_DEPTH {
            return Err(stack_overflow());
        }
        NATIVE_DEPTH.set(outer + 1);
        let _leave = Leave(outer);
        body.call(this, args, context)
    }
}

/// Lends `look` a native function whose body can be run without Boa's help.
#[inline(always)]
pub(crate) fn with_direct<T>(function: &JsObject, context: &Context, look: impl FnOnce(&Native) -> T) -> Option<T> {
    let function = function.downcast_ref::<NativeFunctionObject>()?;
    let native = private_fields::native(&function);
    // Constructors ask Boa which function is running.
    (native.constructor.is_none() && native.realm.as_ref() == Some(context.realm())).then(|| look(native))
}

/// Restores the depth of native calls.
struct Leave(u32);

impl Drop for Leave {
    fn drop(&mut self) {
        NATIVE_DEPTH.set(self.0);
    }
}

/// Calls `function` for host code that handles the error itself instead of passing it on.
///
/// A stack overflow comes back as an ordinary `RangeError`.
pub fn call(function: &JsObject, this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    without_leftovers(context, |context| function.run(this, args, context)).map_err(|error| match error.as_engine() {
        Some(_) => error_value(error, context).map_or_else(|termination| termination, JsError::from_opaque),
        None => error,
    })
}

/// Runs native code that may stop an error from going further.
///
/// When an error crosses two JavaScript frames on its way to native code, Boa leaves their operands on its stack, where
/// the script beneath would take them for its own.
#[inline]
pub(crate) fn without_leftovers<R>(context: &mut Context, work: impl FnOnce(&mut Context) -> R) -> R {
    let height = vm::stack_height(context);
    let result = work(context);
    vm::drop_above(height, context);
    result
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

/// Runs `work`, and turns a panic into one line that names the script position.
///
/// # Errors
/// After a panic, when the context is only good for dropping.
pub fn catch_panic<R>(context: &mut Context, work: impl FnOnce(&mut Context) -> R) -> Result<R, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            PANIC.with_borrow_mut(|slot| match slot {
                Some(description) => *description = info.to_string().replace('\n', " "),
                None => report(info),
            });
        }));
    });
    let outer = PANIC.replace(Some(String::new()));
    let result = panic::catch_unwind(AssertUnwindSafe(|| work(context)));
    let description = PANIC.replace(outer).unwrap_or_default();
    // Unwinding pops none of the VM's frames, so they still say where the script was.
    result.map_err(|_| match user_position(context) {
        Some(at) => format!("internal error at {}:{}:{} ({description})", at.file, at.line, at.column),
        None => format!("internal error ({description})"),
    })
}
