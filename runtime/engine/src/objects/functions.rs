//! The functions and operators that delete or redefine a property, or change a prototype.

use boa_engine::builtins::proxy::Proxy;
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue};

use super::changes::{changing, guard_accessors, note_prototype, renew_shape};
use super::dictionary::prepare_to_delete;
use super::proxy::innermost_target;
use super::watched::watch;
use crate::calls::Callable;
use crate::inline_caches::switch_off_in_caller;
use crate::patch::{Patch, Setter, describe, type_error, visible};
use crate::private_fields::methods::{Access, methods};
use crate::properties::Listing;

pub(super) fn install(context: &Context) {
    let object = context.intrinsics().constructors().object();
    Patch::new(object.constructor(), context)
        .wrap("create", create)
        .wrap("defineProperties", define_properties)
        .replace("defineProperty", define_property)
        .wrap("freeze", freeze)
        .wrap("setPrototypeOf", set_prototype_of);
    Patch::new(object.prototype(), context)
        .wrap("__defineGetter__", define_accessor)
        .wrap("__defineSetter__", define_accessor)
        .wrap(Setter("__proto__"), |this, args, original, context| {
            changing_prototype(this, context, |context| original.run(this, args, context))
        });
    Patch::new(context.intrinsics().objects().reflect(), context)
        .replace("defineProperty", reflect_define_property)
        .replace("deleteProperty", reflect_delete_property)
        .wrap("setPrototypeOf", set_prototype_of);
}

fn create(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let object = original.run(this, args, context)?;
    if args.get_or_undefined(0).is_null() {
        object.as_object().inspect(watch);
    }
    Ok(object)
}

fn freeze(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let frozen = original.run(this, args, context);
    args.get_or_undefined(0).as_object().inspect(renew_shape);
    frozen
}

fn set_prototype_of(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    changing_prototype(args.get_or_undefined(0), context, |context| original.run(this, args, context))
}

fn changing_prototype(
    object: &JsValue,
    context: &mut Context,
    change: impl FnOnce(&mut Context) -> JsResult<JsValue>,
) -> JsResult<JsValue> {
    let Some(object) = object.as_object().as_ref().map(innermost_target) else { return change(context) };
    let root = context.intrinsics().constructors().object().prototype();
    if let Some(old) = object.prototype().filter(|old| *old != root) {
        guard_accessors(&old, context);
    }
    let outcome = change(context)?;
    note_prototype(&object, context).map(|()| outcome)
}

/// The helper around an object literal that has a `__proto__`.
pub(crate) fn inherits(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let literal = args.get_or_undefined(0);
    note_prototype(&literal.to_object(context)?, context).map(|()| literal.clone())
}

/// The helper around the object of a `with`, whose properties a bare `delete name` removes, and around an object
/// literal that has a getter.
pub(crate) fn watched(_: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    args.get_or_undefined(0).as_object().filter(|object| !object.is::<Proxy>()).inspect(watch);
    Ok(args.get_or_undefined(0).clone())
}

/// `Reflect.deleteProperty`.
pub(crate) fn delete(object: &JsObject, key: &PropertyKey, context: &mut Context) -> JsResult<bool> {
    let delete = |context: &mut Context| (methods(object).delete)(object, key, &mut Access::new(context));
    if matches!(key, PropertyKey::Index(_)) {
        return delete(context);
    }
    prepare_to_delete(object, context)?;
    changing(object, key, context, delete)
}

/// Takes an object, a key and whether the code is strict.
pub(crate) fn delete_operator(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let object = args.get_or_undefined(0).to_object(context)?;
    let key = args.get_or_undefined(1).to_property_key(context)?;
    let is_deleted = delete(&object, &key, context)?;
    if !is_deleted && args.get_or_undefined(2).to_boolean() {
        let (key, object) = (describe(&key.into()), describe(&object.into()));
        return Err(type_error(format!("Cannot delete property '{key}' of {object}")));
    }
    Ok(is_deleted.into())
}

fn target_and_key(function: &str, args: &[JsValue], context: &mut Context) -> JsResult<(JsObject, PropertyKey)> {
    let target = args.get_or_undefined(0).as_object();
    let target = target.ok_or_else(|| type_error(format!("{function} called on non-object")))?;
    Ok((target, args.get_or_undefined(1).to_property_key(context)?))
}

fn reflect_delete_property(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (object, key) = target_and_key("Reflect.deleteProperty", args, context)?;
    delete(&object, &key, context).map(JsValue::from)
}

fn try_define(object: &JsObject, key: &PropertyKey, new: PropertyDescriptor, context: &mut Context) -> JsResult<bool> {
    changing(object, key, context, |context| (methods(object).define)(object, key, new, &mut Access::new(context)))
}

/// For a native accessor that gives its receiver a plain property of its own name. A refusal is ignored.
pub fn hide_accessor(receiver: &JsObject, name: JsString, value: JsValue, context: &mut Context) -> JsResult<()> {
    let key = name.into();
    switch_off_in_caller(&key, context);
    try_define(receiver, &key, visible(value), context).map(drop)
}

/// `Object.defineProperty`.
pub(crate) fn define(
    object: &JsObject,
    key: PropertyKey,
    new: PropertyDescriptor,
    context: &mut Context,
) -> JsResult<()> {
    let has_only_getter = new.get().is_some() && new.set().is_none_or(JsValue::is_undefined);
    if try_define(object, &key, new, context)? {
        if has_only_getter && !object.is::<Proxy>() && *object != context.global_object() {
            watch(object);
        }
        return Ok(());
    }
    let name = describe(&key.clone().into());
    Err(type_error(if object.is::<Proxy>() {
        format!("'defineProperty' on proxy: trap returned falsish for property '{name}'")
    } else if object.has_own_property(key, context)? {
        format!("Cannot redefine property: {name}")
    } else {
        format!("Cannot define property {name}, object is not extensible")
    }))
}

fn descriptor(value: &JsValue, context: &mut Context) -> JsResult<PropertyDescriptor> {
    let object = value
        .as_object()
        .ok_or_else(|| type_error(format!("Property description must be an object: {}", describe(value))))?;
    object.to_property_descriptor(context)
}

fn define_property(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (object, key) = target_and_key("Object.defineProperty", args, context)?;
    define(&object, key, descriptor(args.get_or_undefined(2), context)?, context)?;
    Ok(object.into())
}

fn reflect_define_property(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (object, key) = target_and_key("Reflect.defineProperty", args, context)?;
    try_define(&object, &key, descriptor(args.get_or_undefined(2), context)?, context).map(JsValue::from)
}

fn define_properties(
    this: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let (Some(object), Some(descriptors)) =
        (args.get_or_undefined(0).as_object(), args.get_or_undefined(1).as_object())
    else {
        return original.run(this, args, context);
    };
    let listing = Listing::of(&descriptors, context)?;
    let mut definitions = Vec::new();
    for field in listing.fields() {
        if listing.is_enumerable(field, &descriptors, context)? {
            definitions.push((field.key.clone(), descriptor(&listing.read(field, &descriptors, context)?, context)?));
        }
    }
    definitions.into_iter().try_for_each(|(key, new)| define(&object, key, new, context))?;
    Ok(object.into())
}

/// `__defineGetter__` and `__defineSetter__`.
fn define_accessor(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let (Some(object), Some(function)) = (this.as_object(), args.get_or_undefined(1).as_callable()) else {
        return original.run(this, args, context);
    };
    let key = args.get_or_undefined(0).to_property_key(context)?;
    changing(&object, &key, context, |context| original.run(this, &[key.clone().into(), function.into()], context))
}
