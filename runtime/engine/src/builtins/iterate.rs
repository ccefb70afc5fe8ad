//! The iteration protocol, which Boa keeps to itself.

use std::ops::ControlFlow;

use boa_engine::builtins::iterable::create_iter_result_object;
use boa_engine::builtins::proxy::Proxy;
use boa_engine::{
    Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsSymbol, JsValue, NativeFunction, Trace, js_string,
};

use crate::calls::call;
use crate::patch::{Patch, callable, describe, hidden, new_array, type_error};

pub(super) fn install(context: &Context) {
    let dispose = NativeFunction::from_fn_ptr(|this, _, context| {
        close(&this.to_object(context)?, context).map(|()| JsValue::undefined())
    });
    let prototype = context.intrinsics().constructors().iterator().prototype();
    prototype.insert_property(JsSymbol::dispose(), hidden(dispose.to_js_function(context.realm())));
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

fn close(iterator: &JsObject, context: &mut Context) -> JsResult<()> {
    match iterator.get(js_string!("return"), context)?.as_callable() {
        Some(method) => call(&method, &iterator.clone().into(), &[], context).map(drop),
        None => Ok(()),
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

/// An iterator that is no longer asked once it has ended.
#[derive(Trace, Finalize, JsData)]
struct Fuse {
    /// With its `next`.
    iterator: Option<(JsObject, JsObject)>,
}

/// Boa's destructuring goes on calling `next` after the end. This is for patterns that run code between
/// values, which therefore cannot be taken in advance.
pub(crate) fn fuse(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let iterable = args.get_or_undefined(0);
    if !is_iterable_object(iterable, context)? {
        return Ok(iterable.clone());
    }
    let iterator = iterator_of(iterable, context)?.to_object(context)?;
    let next = callable(&iterator.get(js_string!("next"), context)?)?;
    let fuse = JsObject::new(context.root_shape(), None, Fuse { iterator: Some((iterator, next)) }).upcast();
    let itself = NativeFunction::from_fn_ptr(|this, _, _| Ok(this.clone()));
    fuse.insert_property(JsSymbol::iterator(), hidden(itself.to_js_function(context.realm())));
    Patch::new(fuse.clone(), context).add("next", 0, fused_next).add("return", 0, |this, _, context| {
        take_iterator(this).map_or(Ok(()), |(iterator, _)| close(&iterator, context)).map(|()| this.clone())
    });
    Ok(fuse.into())
}

fn take_iterator(fuse: &JsValue) -> Option<(JsObject, JsObject)> {
    fuse.as_object()?.downcast_mut::<Fuse>()?.iterator.take()
}

fn fused_next(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    if let Some((iterator, next)) = take_iterator(this)
        && let Some(value) = step(&iterator, &next, context)?
    {
        if let Some(mut fuse) = this.to_object(context)?.downcast_mut::<Fuse>() {
            fuse.iterator = Some((iterator, next));
        }
        return Ok(create_iter_result_object(value, false, context));
    }
    Ok(create_iter_result_object(JsValue::undefined(), true, context))
}
