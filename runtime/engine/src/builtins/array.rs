//! Array methods that overflow the native stack, or move elements one property at a time.

use std::cell::RefCell;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};

use crate::calls::Callable;
use crate::headroom::provide_for;
use crate::helpers::MAX_DEPTH;
use crate::patch::{
    Patch, callable, integer, length_of, new_array, own_property, own_value, relative_index, stack_overflow,
};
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
        .wrap("push", push)
        .wrap("splice", splice)
        .wrap("unshift", unshift);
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

/// An array met again inside itself joins as nothing.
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
    let (depth, is_cycle) = JOINING.with_borrow(|joining| (joining.len(), joining.contains(&address(&array))));
    if is_cycle {
        return Ok(js_string!().into());
    } else if depth > MAX_DEPTH / 2 {
        return Err(stack_overflow());
    }
    check_length((length.saturating_sub(1) as usize).saturating_mul(separator.len()))?;

    JOINING.with_borrow_mut(|joining| joining.push(address(&array)));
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
    method.call(element, args, context)?.to_string(context)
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

/// The elements of an array that is no different from a literal: no holes, accessors, subclass or other properties.
fn plain_elements(this: &JsValue, context: &mut Context) -> JsResult<Option<(JsObject, Vec<JsValue>)>> {
    use boa_engine::object::IndexPropertyValues::{SparseElement, SparseProperty};
    let Some(array) = this.as_object().filter(JsObject::is_array) else { return Ok(None) };
    let length = js_string!("length").into();
    let is_plain = array.is_extensible(context)?
        && array.prototype() == Some(context.intrinsics().constructors().array().prototype())
        && array.borrow().shape().keys().len() == 1
        && own_property(&array, &length).is_some_and(|length| length.writable() == Some(true));
    let elements: Option<Vec<_>> = match array.borrow().properties().index_property_values() {
        SparseElement(_) | SparseProperty(_) => None,
        dense => is_plain.then(|| dense.filter_map(|element| element.value().cloned()).collect()),
    };
    let elements = elements.filter(|elements| own_value(&array, &length) == Some(elements.len().into()));
    Ok(elements.map(|elements| (array, elements)))
}

/// Element storage is private, but two arrays can exchange everything that they hold.
fn set_elements(array: &JsObject, elements: Vec<JsValue>, context: &mut Context) {
    let replacement = new_array(elements, context);
    std::mem::swap(&mut *array.borrow_mut(), &mut *replacement.borrow_mut());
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

fn unshift(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let Some((array, mut elements)) = plain_elements(this, context)? else { return original.run(this, args, context) };
    elements.splice(..0, args.iter().cloned());
    let length = elements.len();
    set_elements(&array, elements, context);
    Ok(length.into())
}

fn splice(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    // Rebuilding costs for every element, where Boa's way costs much more but only for those that move.
    const REBUILD_RATIO: usize = 12;
    let length = this
        .as_object()
        .filter(JsObject::is_array)
        .and_then(|array| own_value(&array, &js_string!("length").into())?.as_number());
    let (Some(length), Some(start)) = (length, args.first()) else { return original.run(this, args, context) };
    if args.iter().take(2).any(|bound| !bound.is_number()) {
        return original.run(this, args, context);
    }
    let (length, items) = (length as usize, args.get(2..).unwrap_or_default());
    let start = relative_index(start, length, context)?;
    let count = args.get(1).map_or(Ok(i64::MAX), |count| integer(count, context))?;
    let count = count.clamp(0, (length - start) as i64) as usize;
    let moved = if count == items.len() { count } else { length - start };
    let plain = if moved.saturating_mul(REBUILD_RATIO) > length { plain_elements(this, context)? } else { None };
    let Some((array, mut elements)) = plain else { return original.run(this, args, context) };
    let removed: Vec<_> = elements.splice(start..start + count, items.iter().cloned()).collect();
    set_elements(&array, elements, context);
    Ok(new_array(removed, context).into())
}
