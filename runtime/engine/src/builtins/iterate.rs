//! The iteration protocol, which Boa keeps to itself.

use std::ops::ControlFlow;

use boa_engine::{Context, JsObject, JsResult, JsSymbol, JsValue, js_string};

use crate::calls::call;
use crate::patch::{callable, describe, type_error};

/// Gives each value of `iterable` to `visit`.
pub(crate) fn for_each(
    iterable: &JsValue,
    context: &mut Context,
    mut visit: impl FnMut(JsValue, &mut Context) -> JsResult<()>,
) -> JsResult<()> {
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
    let iterator = method.call(iterable, &[], context)?;
    drive(&iterator, context, |value, context| visit(value, context).map(ControlFlow::Continue)).map(drop)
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
    loop {
        let step = next.call(iterator, &[], context)?;
        let step = step
            .as_object()
            .ok_or_else(|| type_error(format!("Iterator result {} is not an object", describe(&step))))?;
        if step.get(js_string!("done"), context)?.to_boolean() {
            return Ok(ControlFlow::Continue(()));
        }
        match visit(step.get(js_string!("value"), context)?, context) {
            Ok(ControlFlow::Continue(())) => {}
            Ok(ControlFlow::Break(())) => return close(&object, context).map(ControlFlow::Break),
            Err(error) if error.as_engine().is_some() => return Err(error),
            Err(error) => return close(&object, context).or(Ok(())).and(Err(error)),
        }
    }
}

fn close(iterator: &JsObject, context: &mut Context) -> JsResult<()> {
    match iterator.get(js_string!("return"), context)?.as_callable() {
        Some(method) => call(&method, &iterator.clone().into(), &[], context).map(drop),
        None => Ok(()),
    }
}
