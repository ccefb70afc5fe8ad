//! Sorting that tolerates any comparator. Rust's sort, which Boa uses, panics on an inconsistent one.

use boa_engine::object::builtins::JsTypedArray;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue};

use super::sizes::check_elements;
use super::timsort;
use crate::calls::Callable;
use crate::patch::{Patch, length_of, new_array, type_error};

pub(super) fn install(context: &Context) {
    let constructors = context.intrinsics().constructors();
    Patch::new(constructors.array().prototype(), context).replace("sort", sort).replace("toSorted", to_sorted);
    Patch::new(constructors.typed_array().prototype(), context)
        .wrap("sort", sort_typed)
        .wrap("toSorted", to_sorted_typed);
}

fn comparator(args: &[JsValue]) -> JsResult<Option<JsObject>> {
    match args.get_or_undefined(0) {
        absent if absent.is_undefined() => Ok(None),
        given => given
            .as_callable()
            .map(Some)
            .ok_or_else(|| type_error("The comparison function must be either a function or undefined")),
    }
}

fn sorted(mut values: Vec<JsValue>, comparator: Option<&JsObject>, context: &mut Context) -> JsResult<Vec<JsValue>> {
    let count = values.len();
    values.retain(|value| !value.is_undefined());
    let mut values = match comparator {
        Some(comparator) => timsort::sort(values, &mut |a, b| {
            Ok(comparator.call(&JsValue::undefined(), &[a.clone(), b.clone()], context)?.to_number(context)? < 0.0)
        })?,
        None if values.len() < 2 => values,
        None => {
            let with_text = |value: JsValue| Ok((value.to_string(context)?, value));
            let mut keyed = values.into_iter().map(with_text).collect::<JsResult<Vec<_>>>()?;
            keyed.sort_by(|a, b| a.0.cmp(&b.0));
            keyed.into_iter().map(|(_, value)| value).collect()
        }
    };
    values.resize(count, JsValue::undefined());
    Ok(values)
}

fn read_all(array: &JsObject, length: u64, context: &mut Context) -> JsResult<Vec<JsValue>> {
    (0..length).map(|index| array.get(index, context)).collect()
}

fn write_all(array: &JsObject, values: Vec<JsValue>, context: &mut Context) -> JsResult<()> {
    values.into_iter().enumerate().try_for_each(|(index, value)| array.set(index, value, true, context).map(drop))
}

fn sort(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let comparator = comparator(args)?;
    let array = this.to_object(context)?;
    let length = length_of(&array, context)?;
    if length < 2 {
        return Ok(array.into());
    }
    let mut values = Vec::new();
    for index in 0..length {
        if array.has_property(index, context)? {
            values.push(array.get(index, context)?);
        }
    }
    let present = values.len() as u64;
    write_all(&array, sorted(values, comparator.as_ref(), context)?, context)?;
    for hole in present..length {
        array.delete_property_or_throw(hole, context)?;
    }
    Ok(array.into())
}

fn to_sorted(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let comparator = comparator(args)?;
    let array = this.to_object(context)?;
    let length = length_of(&array, context)?;
    check_elements(length)?;
    let values = sorted(read_all(&array, length, context)?, comparator.as_ref(), context)?;
    Ok(new_array(values, context).into())
}

fn sort_typed(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let Some(comparator) = comparator(args)? else { return original.run(this, &[], context) };
    let array = super::typed_array::validate(this, context)?;
    let values = read_all(&array, array.length(context)? as u64, context)?;
    write_all(&array, sorted(values, Some(&comparator), context)?, context)?;
    Ok(this.clone())
}

fn to_sorted_typed(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let comparator = comparator(args)?;
    // Sorting the copy by value first is harmless: it is how a copy of the right type is to be had.
    let copy = original.run(this, &[], context)?;
    if let (Some(comparator), Some(source), Some(target)) = (comparator, this.as_object(), copy.as_object()) {
        let length = JsTypedArray::from_object(target.clone())?.length(context)?;
        let values = sorted(read_all(&source, length as u64, context)?, Some(&comparator), context)?;
        write_all(&target, values, context)?;
    }
    Ok(copy)
}
