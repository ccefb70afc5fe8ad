//! Making an object with all of its properties at once.

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue};

use super::{Key, cache};
use crate::objects::{Leaf, route_reads};
use crate::patch::{new_object, plain_object, type_error, visible};
use crate::private_fields::{header_mut, vm};

/// An object with one of `values` under each of `names`, which are distinct, are no indices and are joined by commas.
pub fn record(prototype: JsObject, names: &JsString, values: Vec<JsValue>, context: &Context) -> JsObject {
    fill(new_object(Some(prototype), context), names, values)
}

/// A [`record`] that is the result of an iterator.
pub fn iterator_result(names: &JsString, values: [JsValue; 2], context: &Context) -> JsObject {
    let result = fill(plain_object(context), names, values.into());
    route_reads(&result);
    result
}

/// The helper that stands for an object literal. It takes the names as [`record`] does, and then the values.
pub(crate) fn literal(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let names = args.get_or_undefined(0).as_string().ok_or_else(|| type_error("The names must be a string"))?;
    Ok(fill(plain_object(context), &names, args[1..].to_vec()).into())
}

pub(crate) struct Literal;

impl Leaf for Literal {
    const NAME: &str = "object";

    #[inline]
    fn answer(count: usize, context: &mut Context) -> Option<JsValue> {
        let empty = plain_object(context);
        let (names, values) = vm::arguments(count, context).split_first()?;
        Some(fill(empty, &names.as_string()?, values.to_vec()).into())
    }
}

fn fill(empty: JsObject, names: &JsString, values: Vec<JsValue>) -> JsObject {
    let key = (empty.borrow().shape().to_addr_usize(), names.identity(), values.len());
    if let Some(shape) = cache::literal_shape(key) {
        let mut object = empty.borrow_mut();
        let storage = &mut header_mut(&mut object).storage;
        (storage.shape, storage.slots) = (shape, values);
    } else {
        let count = values.len();
        for (name, value) in names.to_std_string_lossy().split(',').zip(values) {
            empty.insert_property(JsString::from(name), visible(value));
        }
        let shape = empty.borrow().shape().clone();
        if shape.is_shared() && shape.keys().len() == count {
            cache::remember_literal(key, names.clone(), shape);
        }
    }
    empty
}
