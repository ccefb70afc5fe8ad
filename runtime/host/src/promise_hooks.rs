//! Promises as `async_hooks` and `v8.promiseHooks` see them.
//!
//! Boa tells its host only of handlers. But it makes every promise through the `Promise` constructor, so while a program
//! listens, that and `then` are given bodies that report.

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::object::builtins::JsPromise;
use boa_engine::value::TryFromJs;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction, js_string};

use crate::modules::function_once;
use crate::{host, native_function};

/// The functions of `internal/async-hooks/promises.js`. Each takes a promise first.
#[derive(Clone, TryFromJs)]
#[boa(rename_all = "camelCase")]
pub(crate) struct Watcher {
    made: JsObject,
    resolved: JsObject,
    record_of: JsObject,
}

type Body = fn(&JsValue, &[JsValue], &NativeFunction, &mut Context) -> JsResult<JsValue>;

#[derive(Default)]
struct Watch {
    watcher: RefCell<Option<Watcher>>,
    /// The functions that have been given other bodies, with their own.
    replaced: RefCell<Vec<(JsObject, NativeFunction)>>,
    /// The promise whose `then` is about to derive another.
    parent: RefCell<Option<JsValue>>,
    /// The promise that a handler attached just now will settle.
    subject: RefCell<Option<JsValue>>,
    /// The promise that an `await` has made of a plain value.
    awaited: RefCell<Option<JsValue>>,
    /// The record for the first of an `await`'s two handlers.
    first_half: RefCell<Option<JsObject>>,
}

/// Starts or ends the reports.
pub(crate) fn watch(watcher: Option<Watcher>, context: &mut Context) -> JsResult<()> {
    let watch = host().state::<Watch>();
    for (function, own) in watch.replaced.take() {
        minode_engine::wrap_body(&function, |_| own);
    }
    if watcher.is_some() {
        let class = context.intrinsics().constructors().promise();
        let (constructor, prototype) = (class.constructor(), class.prototype());
        let then_method = prototype.get(js_string!("then"), context)?.to_object(context)?;
        for (function, body) in [(constructor, construct as Body), (then_method, then)] {
            let own =
                minode_engine::wrap_body(&function, |own| NativeFunction::from_copy_closure_with_captures(body, own));
            watch.replaced.borrow_mut().extend(own.map(|own| (function, own)));
        }
    }
    watch.watcher.replace(watcher);
    Ok(())
}

/// js-lib ends the process if a hook throws, so only a stopped runtime fails here.
fn tell(pick: fn(&Watcher) -> &JsObject, args: &[JsValue], context: &mut Context) -> Option<JsObject> {
    let watcher = host().state::<Watch>().watcher.borrow().clone()?;
    minode_engine::call(pick(&watcher), &JsValue::undefined(), args, context).ok()?.as_object()
}

fn construct(new_target: &JsValue, args: &[JsValue], own: &NativeFunction, context: &mut Context) -> JsResult<JsValue> {
    let watch = host().state::<Watch>();
    let derived_from = watch.parent.take();
    let Some(executor) = args.get_or_undefined(0).as_callable() else { return own.call(new_target, args, context) };
    let settlers = Rc::new(RefCell::new(Vec::new()));
    let kept = settlers.clone();
    let keep = move |args: &[JsValue], _: &mut Context| {
        kept.replace(args.to_vec());
        Ok(JsValue::undefined())
    };
    let promise = own.call(new_target, &[function_once(keep, context).into()], context)?;

    let is_awaited = derived_from.is_none() && minode_engine::is_awaiting(context);
    let awaiter = is_awaited.then(|| minode_engine::running_promise(context)).flatten().map(JsValue::from);
    let parent = derived_from.clone().or(awaiter.clone()).unwrap_or_default();
    tell(|watcher| &watcher.made, &[promise.clone(), parent], context);
    watch.first_half.take();
    watch.awaited.replace(awaiter.map(|_| promise.clone()));

    let reporting = |settle: JsValue| {
        let body = NativeFunction::from_copy_closure_with_captures(settle_and_tell, (promise.clone(), settle));
        JsValue::from(native_function("", 1, body, context))
    };
    let settlers: Vec<_> = settlers.take().into_iter().map(reporting).collect();
    if let Err(error) = minode_engine::call(&executor, &JsValue::undefined(), &settlers, context) {
        let reason = minode_engine::error_value(error, context)?;
        settlers.get_or_undefined(1).to_object(context)?.call(&JsValue::undefined(), &[reason], context)?;
    }
    if derived_from.is_some() {
        watch.subject.replace(Some(promise.clone()));
    }
    Ok(promise)
}

fn settle_and_tell(
    this: &JsValue,
    args: &[JsValue],
    (promise, settle): &(JsValue, JsValue),
    context: &mut Context,
) -> JsResult<JsValue> {
    tell(|watcher| &watcher.resolved, std::slice::from_ref(promise), context);
    let watch = host().state::<Watch>();
    let outer = watch.subject.replace(Some(promise.clone()));
    let result = settle.to_object(context)?.call(this, args, context);
    watch.subject.replace(outer);
    result
}

fn then(this: &JsValue, args: &[JsValue], own: &NativeFunction, context: &mut Context) -> JsResult<JsValue> {
    let watch = host().state::<Watch>();
    let outer = watch.subject.take();
    watch.parent.replace(Some(this.clone()));
    let result = own.call(this, args, context);
    watch.parent.take();
    watch.subject.replace(outer);
    result
}

/// The record under which a handler will run that is being attached, if a program listens.
#[cold]
pub(crate) fn record_for_handler(context: &mut Context) -> Option<JsObject> {
    let watch = host().state::<Watch>();
    watch.watcher.borrow().as_ref()?;
    let subject = watch.subject.borrow().clone();
    if let Some(subject) = subject {
        return tell(|watcher| &watcher.record_of, &[subject], context);
    }
    watch.first_half.take().or_else(|| {
        // As in V8, an `await` has a promise that nothing else sees.
        let promise = JsPromise::new_pending(context).0.into();
        let record = tell(|watcher| &watcher.made, &[promise, watch.awaited.take().unwrap_or_default()], context);
        watch.first_half.replace(record.clone());
        record
    })
}

/// A record for a handler that was attached before the program listened.
#[cold]
pub(crate) fn record_for_earlier_handler(context: &mut Context) -> Option<JsObject> {
    host().state::<Watch>().watcher.borrow().as_ref()?;
    tell(|watcher| &watcher.record_of, &[JsPromise::new_pending(context).0.into()], context)
}
