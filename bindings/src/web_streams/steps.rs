//! How web streams wait.

use boa_engine::builtins::promise::ResolvingFunctions;
use boa_engine::object::builtins::{JsFunction, JsPromise};
use boa_engine::{Context, JsArgs, JsError, JsObject, JsResult, JsString, JsValue, NativeFunction, js_string};
use boa_gc::{Finalize, GcRefCell, Trace};
use minode_engine::{Callable, Properties, error_value};
use minode_host::errors::{ERR_INVALID_STATE, ErrorClass};
use minode_host::native_function;
pub(super) use minode_host::queue_microtask_native as later;

/// A promise with the means to settle it.
#[derive(Clone, Trace, Finalize)]
pub(super) struct Deferred {
    pub promise: JsPromise,
    settlers: ResolvingFunctions,
}

impl Deferred {
    pub fn new(context: &mut Context) -> Self {
        let (promise, settlers) = JsPromise::new_pending(context);
        Self { promise, settlers }
    }

    pub fn resolve(&self, value: JsValue, context: &mut Context) -> JsResult<()> {
        self.settlers.resolve.run(&JsValue::undefined(), &[value], context).map(drop)
    }

    pub fn fulfil(&self, context: &mut Context) -> JsResult<()> {
        self.resolve(JsValue::undefined(), context)
    }

    pub fn reject(&self, error: JsValue, context: &mut Context) -> JsResult<()> {
        self.settlers.reject.run(&JsValue::undefined(), &[error], context).map(drop)
    }
}

/// What goes on with a promise's value or error.
pub(super) type Reaction<T, R = ()> = fn(&T, JsValue, &mut Context) -> JsResult<R>;

/// A handler for a promise.
pub(super) fn handler<T: Trace + 'static, R: Into<JsValue> + 'static>(
    owner: T,
    react: Reaction<T, R>,
    context: &Context,
) -> JsFunction {
    let body = NativeFunction::from_copy_closure_with_captures(
        move |_, args, owner, context| react(owner, args.get_or_undefined(0).clone(), context).map(Into::into),
        owner,
    );
    native_function(js_string!("step"), 0, body, context)
}

/// A handler that gives undefined.
pub(super) fn ignore(context: &Context) -> JsFunction {
    handler((), |_, _, _| Ok(JsValue::undefined()), context)
}

/// Goes on with `done` or `failed` when `promise` settles.
pub(super) fn when<T: Clone + Trace + 'static>(
    promise: &JsPromise,
    owner: &T,
    done: Reaction<T>,
    failed: Reaction<T>,
    context: &mut Context,
) -> JsResult<()> {
    let (done, failed) = (handler(owner.clone(), done, context), handler(owner.clone(), failed, context));
    promise.then(Some(done), Some(failed), context).map(drop)
}

/// Reports the outcome of a `start` method. Adopting a promise takes two microtasks more than [`Stepper::report`] does.
pub(super) fn after_start<T: Clone + Trace + 'static>(
    result: JsValue,
    owner: &T,
    done: Reaction<T>,
    failed: Reaction<T>,
    context: &mut Context,
) -> JsResult<()> {
    if result.is_undefined() {
        let owner = owner.clone();
        later(move |context| done(&owner, result, context), context);
        return Ok(());
    }
    let started = Deferred::new(context);
    started.resolve(result, context)?;
    when(&started.promise, owner, done, failed, context)
}

/// The handlers for the promises of one owner's steps, made when the first step returns something.
#[derive(Default, Trace, Finalize)]
pub(super) struct Handlers(GcRefCell<Option<(JsFunction, JsFunction)>>);

/// What calls a `pull`, `write` or `transform` again and again.
pub(super) trait Stepper: Clone + Trace + 'static {
    fn handlers(&self) -> &Handlers;
    fn step_done(&self, context: &mut Context) -> JsResult<()>;
    fn step_failed(&self, error: JsValue, context: &mut Context) -> JsResult<()>;

    /// Reports a step's outcome, a microtask after it is known.
    fn report(&self, result: JsResult<JsValue>, context: &mut Context) -> JsResult<()> {
        let owner = self.clone();
        match result {
            Ok(result) if result.is_undefined() => later(move |context| owner.step_done(context), context),
            Ok(result) => {
                let (done, failed) = (self.handlers().0.borrow_mut())
                    .get_or_insert_with(|| {
                        let done = handler(self.clone(), |owner, _, context| owner.step_done(context), context);
                        (done, handler(owner, Self::step_failed, context))
                    })
                    .clone();
                JsPromise::resolve(result, context)?.then(Some(done), Some(failed), context)?;
            }
            Err(error) => {
                let error = error_value(error, context)?;
                later(move |context| owner.step_failed(error, context), context);
            }
        }
        Ok(())
    }
}

/// Calls a function of a program's, whose error the caller may handle.
pub(super) fn call(function: &JsObject, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    minode_engine::call(function, &JsValue::undefined(), args, context)
}

/// Calls a `cancel`, `close` or `abort` that js-lib has wrapped, so that it gives a promise or nothing.
pub(super) fn last_step(step: Option<&JsObject>, reason: JsValue, context: &mut Context) -> JsResult<JsPromise> {
    let result = step.map(|step| call(step, &[reason], context)).transpose()?;
    JsPromise::resolve(result.unwrap_or_default(), context)
}

/// A member of an object that js-lib has made, if it is a function.
pub(super) fn member(owner: &JsValue, name: JsString, context: &mut Context) -> JsResult<Option<JsObject>> {
    Ok(owner.to_object(context)?.read(name, context)?.as_callable())
}

pub(super) fn invalid_state(problem: &str, context: &mut Context) -> JsValue {
    ERR_INVALID_STATE.with([&problem]).of_class(ErrorClass::TypeError).to_value(context)
}

pub(super) fn throw_invalid_state<T>(problem: &str, context: &mut Context) -> JsResult<T> {
    Err(JsError::from_opaque(invalid_state(problem, context)))
}
