//! The iteration protocol, which Boa keeps to itself.

use std::ops::ControlFlow;

use boa_engine::builtins::iterable::create_iter_result_object;
use boa_engine::builtins::proxy::Proxy;
use boa_engine::object::FunctionObjectBuilder;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsArgs, JsError, JsObject, JsResult, JsSymbol, JsValue, NativeFunction, js_string};

use crate::calls::call;
use crate::errors::error_value;
use crate::patch::{callable, describe, hidden, new_array, type_error};
use crate::private_fields::vm::innermost_iteration;

pub(super) fn install(context: &Context) {
    let dispose = NativeFunction::from_fn_ptr(|this, _, context| {
        call_return(&this.to_object(context)?, context).map(|_| JsValue::undefined())
    });
    let dispose = FunctionObjectBuilder::new(context.realm(), dispose).name("[Symbol.dispose]").build();
    let prototype = context.intrinsics().constructors().iterator().prototype();
    prototype.insert_property(JsSymbol::dispose(), hidden(dispose));

    let dispose = FunctionObjectBuilder::new(context.realm(), NativeFunction::from_fn_ptr(dispose_async));
    let prototype = context.intrinsics().objects().iterator_prototypes().async_iterator();
    prototype.insert_property(JsSymbol::async_dispose(), hidden(dispose.name("[Symbol.asyncDispose]").build()));
}

/// Calls an async iterator's `return`, and gives a promise of `undefined` that waits for its result.
fn dispose_async(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let returned = this.to_object(context).and_then(|iterator| call_return(&iterator, context));
    let promise = match returned {
        Ok(None) => JsPromise::resolve(JsValue::undefined(), context)?,
        Ok(Some(result)) => {
            let discard =
                NativeFunction::from_fn_ptr(|_, _, _| Ok(JsValue::undefined())).to_js_function(context.realm());
            JsPromise::resolve(result, context)?.then(Some(discard), None, context)?
        }
        Err(error) => JsPromise::reject(JsError::from_opaque(error_value(error, context)?), context)?,
    };
    Ok(promise.into())
}

/// Gives each value of `iterable` to `visit`.
pub(crate) fn for_each(
    iterable: &JsValue,
    context: &mut Context,
    mut visit: impl FnMut(JsValue, &mut Context) -> JsResult<()>,
) -> JsResult<()> {
    drive(&iterator_of(iterable, context)?, context, |value, context| visit(value, context).map(ControlFlow::Continue))
        .map(drop)
}

fn iterator_of(iterable: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    let method = if iterable.is_null_or_undefined() {
        None
    } else {
        iterable.to_object(context)?.get(JsSymbol::iterator(), context)?.as_callable()
    };
    let Some(method) = method else {
        let shown = match iterable.as_object() {
            None if !iterable.is_undefined() => format!("{} {}", iterable.type_of(), describe(iterable)),
            _ => iterable.type_of().to_owned(),
        };
        return Err(type_error(format!("{shown} is not iterable (cannot read property Symbol(Symbol.iterator))")));
    };
    method.call(iterable, &[], context)
}

pub(crate) fn collect(iterable: &JsValue, context: &mut Context) -> JsResult<Vec<JsValue>> {
    let mut values = Vec::new();
    for_each(iterable, context, |value, _| {
        values.push(value);
        Ok(())
    })?;
    Ok(values)
}

/// Steps `iterator` until it ends or `visit` breaks or fails, in which cases it is closed.
pub(crate) fn drive(
    iterator: &JsValue,
    context: &mut Context,
    mut visit: impl FnMut(JsValue, &mut Context) -> JsResult<ControlFlow<()>>,
) -> JsResult<ControlFlow<()>> {
    let object =
        iterator.as_object().ok_or_else(|| type_error("Result of the Symbol.iterator method is not an object"))?;
    let next = callable(&object.get(js_string!("next"), context)?)?;
    while let Some(value) = step(&object, &next, context)? {
        match visit(value, context) {
            Ok(ControlFlow::Continue(())) => {}
            Ok(ControlFlow::Break(())) => return close(&object, context).map(ControlFlow::Break),
            Err(error) if error.as_engine().is_some() => return Err(error),
            Err(error) => return close(&object, context).or(Ok(())).and(Err(error)),
        }
    }
    Ok(ControlFlow::Continue(()))
}

fn step(iterator: &JsObject, next: &JsObject, context: &mut Context) -> JsResult<Option<JsValue>> {
    let result = next.call(&iterator.clone().into(), &[], context)?;
    let result = result
        .as_object()
        .ok_or_else(|| type_error(format!("Iterator result {} is not an object", describe(&result))))?;
    if result.get(js_string!("done"), context)?.to_boolean() {
        return Ok(None);
    }
    result.get(js_string!("value"), context).map(Some)
}

/// What the iterator's `return` gives, if it has one.
fn call_return(iterator: &JsObject, context: &mut Context) -> JsResult<Option<JsValue>> {
    let method = iterator.get(js_string!("return"), context)?;
    if method.is_null_or_undefined() {
        return Ok(None);
    }
    call(&callable(&method)?, &iterator.clone().into(), &[], context).map(Some)
}

fn close(iterator: &JsObject, context: &mut Context) -> JsResult<()> {
    match call_return(iterator, context)? {
        Some(result) if !result.is_object() => Err(type_error(format!("{} is not an object", describe(&result)))),
        _ => Ok(()),
    }
}

/// Takes an iterable and how many of its values a pattern needs, and gives those in an array.
///
/// When `next` throws during destructuring, Boa closes the iterator of the loop around it instead.
pub(crate) fn take(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let iterable = args.get_or_undefined(0);
    if !is_iterable_object(iterable, context)? {
        return Ok(iterable.clone());
    }
    let count = args.get_or_undefined(1).as_number().map_or(usize::MAX, |count| count as usize);
    let mut values = Vec::new();
    let _ = drive(&iterator_of(iterable, context)?, context, |value, _| {
        values.push(value);
        Ok(if values.len() < count { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    Ok(new_array(values, context).into())
}

/// Arrays need no help, and what cannot be iterated is left to fail where the pattern stands.
fn is_iterable_object(value: &JsValue, context: &mut Context) -> JsResult<bool> {
    let object = value.as_object().filter(|object| !object.is_array());
    object.map_or(Ok(false), |object| Ok(object.is::<Proxy>() || object.has_property(JsSymbol::iterator(), context)?))
}

/// The default of an element of an array pattern. If the iterator has ended, it keeps Boa from asking it again.
pub(crate) fn ended(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let realm = context.realm().clone();
    if let Some(iteration) = innermost_iteration(context).filter(|iteration| iteration.is_done) {
        let next = NativeFunction::from_fn_ptr(|_, _, context| {
            Ok(create_iter_result_object(JsValue::undefined(), true, context))
        });
        iteration.next = next.to_js_function(&realm).into();
    }
    Ok(JsValue::undefined())
}
