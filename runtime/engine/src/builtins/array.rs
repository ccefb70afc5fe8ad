//! Array methods that overflow the native stack, and `push`.

use std::cell::RefCell;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};

use crate::calls::Callable;
use crate::headroom::provide_for;
use crate::helpers::MAX_DEPTH;
use crate::patch::{Patch, callable, length_of, stack_overflow};
use crate::properties::append_element;
use crate::realm::engine;
use crate::text::{TextBuilder, check_length};

thread_local! {
    /// The addresses of the arrays being joined.
    static JOINING: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) };
}

pub(super) fn install(context: &Context) {
    Patch::new(context.intrinsics().constructors().array().prototype(), context)
        .replace("join", |this, args, context| join_with(this, args, JsValue::to_string, context))
        .replace("toLocaleString", |this, args, context| {
            join_with(this, &[], |element, context| to_locale_string(element, args, context), context)
        })
        .wrap("flat", flat)
        .wrap("push", push);
    Patch::new(context.intrinsics().constructors().typed_array().prototype(), context).replace(
        "toLocaleString",
        |this, args, context| {
            let array = super::typed_array::validate(this, context)?;
            let length = array.length(context)? as u64;
            join_elements(
                &array,
                length,
                &js_string!(","),
                |element, context| to_locale_string(element, args, context),
                context,
            )
        },
    );
}

pub(super) fn address(object: &JsObject) -> usize {
    std::ptr::from_ref(&*object.borrow()).addr()
}

pub(super) fn is_array(value: &JsValue, context: &mut Context) -> JsResult<bool> {
    match value.as_object() {
        Some(object) if object.is::<boa_engine::builtins::proxy::Proxy>() => {
            Ok(engine(context).originals.is_array.call(value, std::slice::from_ref(value), context)?.to_boolean())
        }
        object => Ok(object.is_some_and(|object| object.is_array())),
    }
}

fn join_with(
    this: &JsValue,
    args: &[JsValue],
    to_text: impl Fn(&JsValue, &mut Context) -> JsResult<JsString>,
    context: &mut Context,
) -> JsResult<JsValue> {
    let array = this.to_object(context)?;
    let length = length_of(&array, context)?;
    let separator = args.first().filter(|separator| !separator.is_undefined());
    let separator = separator.map_or(Ok(js_string!(",")), |separator| separator.to_string(context))?;
    join_elements(&array, length, &separator, to_text, context)
}

/// An array met again inside itself joins as nothing.
fn join_elements(
    array: &JsObject,
    length: u64,
    separator: &JsString,
    to_text: impl Fn(&JsValue, &mut Context) -> JsResult<JsString>,
    context: &mut Context,
) -> JsResult<JsValue> {
    let (depth, is_cycle) = JOINING.with_borrow(|joining| (joining.len(), joining.contains(&address(array))));
    if is_cycle {
        return Ok(js_string!().into());
    } else if depth > MAX_DEPTH / 2 {
        return Err(stack_overflow());
    }
    check_length((length.saturating_sub(1) as usize).saturating_mul(separator.len()))?;

    JOINING.with_borrow_mut(|joining| joining.push(address(array)));
    let mut text = TextBuilder::new();
    let joined = (0..length).try_for_each(|index| {
        if index > 0 {
            text.push(separator.as_str());
        }
        let element = array.get(index, context)?;
        if element.is_null_or_undefined() { Ok(()) } else { text.try_push(to_text(&element, context)?.as_str()) }
    });
    JOINING.with_borrow_mut(Vec::pop);
    joined.map(|()| text.finish().into())
}

fn to_locale_string(element: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsString> {
    let method = callable(&element.to_object(context)?.get(js_string!("toLocaleString"), context)?)?;
    method
        .call(element, &[args.get_or_undefined(0).clone(), args.get_or_undefined(1).clone()], context)?
        .to_string(context)
}

fn flat(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    if args.get_or_undefined(0).as_number().is_some_and(|depth| depth > MAX_DEPTH as f64) {
        check_nesting(this, 0)?;
    }
    original.run(this, args, context)
}

fn check_nesting(value: &JsValue, depth: usize) -> JsResult<()> {
    let Some(array) = value.as_object().filter(JsObject::is_array) else { return Ok(()) };
    if depth > MAX_DEPTH {
        return Err(stack_overflow());
    }
    let array = array.borrow();
    let mut elements = array.properties().index_property_values();
    elements.try_for_each(|element| element.value().map_or(Ok(()), |value| check_nesting(value, depth + 1)))
}

fn push(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let pushed = match (this.as_object(), args) {
        (Some(array), [value]) => append_element(&array, value, context),
        _ => None,
    };
    let length = pushed.map_or_else(|| original.run(this, args, context), |length| Ok(length.into()))?;
    if args.last().is_some_and(JsValue::is_string) {
        provide_for(length.as_i32().unwrap_or(0) as usize);
    }
    Ok(length)
}
