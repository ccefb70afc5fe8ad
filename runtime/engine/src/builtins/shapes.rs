//! Deleting and redefining properties without misleading Boa's inline caches.
//!
//! A cache remembers a slot number for the receiver's shape, and cannot be flushed. It goes wrong when a prototype's
//! slots move, and when an accessor redefines itself, for the old slot is then remembered with the new shape. So the
//! old slot is left in place under a hidden key, holding something that gives a cached access the right answer.

use boa_engine::builtins::function::OrdinaryFunction;
use boa_engine::builtins::proxy::Proxy;
use boa_engine::object::builtins::JsWeakMap;
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsStr, JsSymbol, JsValue, NativeFunction, js_str, js_string};

use crate::calls::Callable;
use crate::patch::{Patch, callable, describe, hidden, new_array, own_property, type_error};
use crate::properties::keys_by_slot;
use crate::realm::engine;

const HIDDEN_KEY: JsStr<'static> = js_str!("minode.vacatedSlot");

/// An object with more properties than this is a dictionary, which would fill with vacated slots.
const MOST_PROPERTIES: usize = 2048;
/// How far down the stack a running accessor is looked for.
const ACCESSOR_SEARCH_DEPTH: usize = 32;

/// What is known of an object's past.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    None,
    /// A property's attributes have changed, which Boa forgets when it next moves slots.
    Reconfigured,
    Prototype,
}

pub(crate) struct State {
    marks: JsWeakMap,
}

impl State {
    pub(crate) fn new(context: &mut Context) -> Self {
        Self { marks: JsWeakMap::new(context) }
    }
}

pub(super) fn install(context: &Context) {
    let object = context.intrinsics().constructors().object();
    Patch::new(object.constructor(), context)
        .wrap("create", |this, args, original, context| original.run(this, marked(args, 0, context)?, context))
        .wrap("defineProperties", define_properties)
        .replace("defineProperty", define_property)
        .wrap("freeze", |this, args, original, context| {
            reshape(this, args, context).and_then(|_| original.run(this, args, context))
        })
        .wrap("getOwnPropertyDescriptors", own_descriptors)
        .wrap("getOwnPropertySymbols", without_hidden_keys)
        .wrap("setPrototypeOf", |this, args, original, context| original.run(this, marked(args, 1, context)?, context));
    Patch::new(context.intrinsics().objects().reflect(), context)
        .wrap("defineProperty", reflect_define_property)
        .wrap("deleteProperty", reflect_delete_property)
        .wrap("ownKeys", without_hidden_keys)
        .wrap("setPrototypeOf", |this, args, original, context| original.run(this, marked(args, 1, context)?, context));
}

/// Whether `key` is the engine's own, and so must be left out of any list of an object's keys.
pub(crate) fn is_hidden_key(key: &PropertyKey) -> bool {
    matches!(key, PropertyKey::Symbol(symbol) if symbol.description().is_some_and(|text| text == HIDDEN_KEY))
}

fn mark_of(object: &JsObject, context: &mut Context) -> JsResult<Mark> {
    if object.is_callable() || own_property(object, &js_string!("constructor").into()).is_some() {
        return Ok(Mark::Prototype);
    }
    let is_prototype = engine(context).shapes.marks.get(object, context)?.as_boolean();
    Ok(is_prototype.map_or(Mark::None, |is_prototype| if is_prototype { Mark::Prototype } else { Mark::Reconfigured }))
}

fn mark(object: &JsObject, mark: Mark, context: &mut Context) -> JsResult<()> {
    if mark_of(object, context)? < mark {
        engine(context).shapes.marks.set(object, (mark == Mark::Prototype).into(), context)?;
    }
    Ok(())
}

/// `args`, once the one at `index` is known to be a prototype.
fn marked<'a>(args: &'a [JsValue], index: usize, context: &mut Context) -> JsResult<&'a [JsValue]> {
    args.get_or_undefined(index).as_object().map_or(Ok(()), |object| mark(&object, Mark::Prototype, context))?;
    Ok(args)
}

pub(crate) fn as_prototype(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    Ok(marked(args, 0, context)?.get_or_undefined(0).clone())
}

/// A built-in object keeps its shape when it gains a property or one becomes read-only. This gives it a new one.
pub(crate) fn reshape(_: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    args.get_or_undefined(0).as_object().inspect(renew_shape);
    Ok(args.get_or_undefined(0).clone())
}

fn renew_shape(object: &JsObject) {
    if object.borrow().shape().is_unique() {
        object.set_prototype(object.prototype());
    }
}

fn is_running(property: &PropertyDescriptor, context: &Context) -> bool {
    [property.get(), property.set()].into_iter().flatten().filter_map(JsValue::as_object).any(|accessor| {
        accessor.downcast_ref::<OrdinaryFunction>().is_some_and(|accessor| {
            let mut frames = context.stack_trace().take(ACCESSOR_SEARCH_DEPTH);
            frames.any(|frame| std::ptr::eq(&**frame.code_block(), accessor.codeblock()))
        })
    })
}

fn native(
    body: impl Fn(&JsValue, &[JsValue], &(JsValue, JsValue), &mut Context) -> JsResult<JsValue> + Copy + 'static,
    key: &PropertyKey,
    other: Option<&JsValue>,
    context: &Context,
) -> JsValue {
    let captures = (JsValue::from(key), other.cloned().unwrap_or_default());
    NativeFunction::from_copy_closure_with_captures(body, captures).to_js_function(context.realm()).into()
}

/// An accessor that looks `key` up afresh on the receiver, or if the receiver lacks its own, calls that of `fallback`.
fn forwarding_accessor(
    key: &PropertyKey,
    fallback: Option<&PropertyDescriptor>,
    context: &Context,
) -> PropertyDescriptor {
    let forward = |this: &JsValue, args: &[JsValue], (key, fallback): &(JsValue, JsValue), context: &mut Context| {
        let (receiver, key) = (this.to_object(context)?, key.to_property_key(context)?);
        let has_own_value = own_property(&receiver, &key).is_some_and(|own| own.is_data_descriptor());
        match (fallback.as_callable().filter(|_| !has_own_value), args.first()) {
            (Some(fallback), _) => fallback.call(this, args, context),
            (None, Some(value)) => receiver.set(key, value.clone(), false, context).map(JsValue::from),
            (None, None) => receiver.get(key, context),
        }
    };
    let accessor = |original: Option<&JsValue>| match original {
        Some(absent) if absent.is_undefined() => JsValue::undefined(),
        _ => native(forward, key, original, context),
    };
    let (get, set) =
        (accessor(fallback.and_then(PropertyDescriptor::get)), accessor(fallback.and_then(PropertyDescriptor::set)));
    let builder = PropertyDescriptor::builder().get(get).set(set);
    builder
        .enumerable(fallback.is_some_and(|old| old.expect_enumerable()))
        .configurable(fallback.is_none_or(|old| old.expect_configurable()))
        .build()
}

/// What a cached access should find where the property `old` used to be, when `new` takes its place.
fn stand_in(
    object: &JsObject,
    key: &PropertyKey,
    old: &PropertyDescriptor,
    new: Option<&PropertyDescriptor>,
    context: &Context,
) -> PropertyDescriptor {
    let Some(old_value) = old.value() else { return forwarding_accessor(key, None, context) };
    let inherited =
        || std::iter::successors(object.prototype(), JsObject::prototype).find_map(|holder| own_property(&holder, key));
    let value = match new.cloned().or_else(inherited) {
        Some(current) => current.value().unwrap_or(old_value).clone(),
        None => JsValue::undefined(),
    };
    if !value.is_callable() {
        return hidden(value);
    }
    // A method may be assigned again, as mocking libraries do, without any hook seeing it.
    let call_current = |this: &JsValue, args: &[JsValue], (key, _): &(JsValue, JsValue), context: &mut Context| {
        let method = this.to_object(context)?.get(key.to_property_key(context)?, context)?;
        callable(&method)?.call(this, args, context)
    };
    hidden(native(call_current, key, None, context))
}

fn properties(object: &JsObject) -> Vec<(PropertyKey, PropertyDescriptor)> {
    keys_by_slot(object)
        .into_iter()
        .filter_map(|key| own_property(object, &key).map(|property| (key, property)))
        .collect()
}

/// Deletes a configurable property, or changes it between data and accessor.
fn relocate(
    object: &JsObject,
    key: &PropertyKey,
    new: Option<PropertyDescriptor>,
    context: &mut Context,
) -> JsResult<()> {
    let mut wanted = properties(object);
    let Some(index) = wanted.iter().position(|(other, _)| other == key) else { return Ok(()) };
    let is_prototype = mark_of(object, context)? == Mark::Prototype && wanted.len() <= MOST_PROPERTIES;
    for (key, property) in wanted[index..].iter().rev() {
        if !property.expect_configurable() {
            let mut unlocked = property.clone();
            unlocked.fill_with(PropertyDescriptor::builder().configurable(true).build());
            object.insert_property(key.clone(), unlocked);
        }
        object.delete_property_or_throw(key.clone(), context)?;
    }
    let (_, old) = wanted.remove(index);
    let vacated = (is_prototype || is_running(&old, context)).then(|| JsSymbol::new(Some(HIDDEN_KEY.into()))).flatten();
    let vacated = vacated.map(|symbol| (symbol.into(), stand_in(object, key, &old, new.as_ref(), context)));
    // On a prototype no later property may move, so the new one goes last.
    let new_index = if is_prototype { wanted.len() } else { index };
    wanted.splice(new_index..new_index, new.map(|new| (key.clone(), new)));
    wanted.splice(index..index, vacated);
    // The earlier properties are written too, since Boa may have lost changes to their attributes.
    for (key, property) in wanted {
        object.insert_property(key, property);
    }
    Ok(())
}

/// An own property that is kept in a slot.
fn slot_property(object: &JsObject, key: &PropertyKey) -> Option<PropertyDescriptor> {
    if matches!(key, PropertyKey::Index(_)) { None } else { own_property(object, key) }
}

/// Deletes a property if Boa cannot be left to, and returns whether it did.
fn delete_with_care(object: &JsObject, key: &PropertyKey, context: &mut Context) -> JsResult<bool> {
    let Some(old) = slot_property(object, key).filter(PropertyDescriptor::expect_configurable) else {
        return Ok(false);
    };
    let needs_care = mark_of(object, context)? != Mark::None || is_running(&old, context);
    if needs_care {
        relocate(object, key, None, context)?;
    }
    Ok(needs_care)
}

fn reflect_delete_property(
    this: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let Some(object) = args.get_or_undefined(0).as_object() else { return original.run(this, args, context) };
    let key = args.get_or_undefined(1).to_property_key(context)?;
    if delete_with_care(&object, &key, context)? {
        return Ok(true.into());
    }
    original.run(this, &[object.into(), key.into()], context)
}

/// Takes an object, a key and whether the code is strict.
pub(crate) fn delete_operator(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let object = JsValue::from(args.get_or_undefined(0).to_object(context)?);
    let key = JsValue::from(args.get_or_undefined(1).to_property_key(context)?);
    let deleted = engine(context).originals.delete_property.call(this, &[object.clone(), key.clone()], context)?;
    if !deleted.to_boolean() && args.get_or_undefined(2).to_boolean() {
        return Err(type_error(format!("Cannot delete property '{}' of {}", describe(&key), describe(&object))));
    }
    Ok(deleted)
}

/// `Object.defineProperty`.
pub(crate) fn define(
    object: &JsObject,
    key: PropertyKey,
    new: PropertyDescriptor,
    context: &mut Context,
) -> JsResult<()> {
    let Some(old) = slot_property(object, &key) else { return add(object, key, new, context) };
    let changes_kind = !new.is_generic_descriptor() && new.is_data_descriptor() != old.is_data_descriptor();
    if changes_kind && old.expect_configurable() {
        let mut whole = PropertyDescriptor::builder().enumerable(old.expect_enumerable()).configurable(true).build();
        whole = if new.is_data_descriptor() { whole.into_data_defaulted() } else { whole.into_accessor_defaulted() };
        whole.fill_with(new);
        return relocate(object, &key, Some(whole), context);
    }
    let attributes =
        |property: &PropertyDescriptor| [property.writable(), property.enumerable(), property.configurable()];
    let changes_attributes =
        attributes(&new).iter().zip(attributes(&old)).any(|(new, old)| new.is_some() && *new != old);
    object.define_property_or_throw(key, new, context)?;
    if changes_attributes {
        renew_shape(object);
        mark(object, Mark::Reconfigured, context)?;
    }
    Ok(())
}

fn add(object: &JsObject, key: PropertyKey, new: PropertyDescriptor, context: &mut Context) -> JsResult<()> {
    if let Some(prototype) = object.prototype()
        && let Some(inherited) = slot_property(&prototype, &key)
    {
        renew_shape(object);
        // An inherited getter that stores its result on the receiver would be cached for the receiver's new shape.
        if is_running(&inherited, context) {
            prototype.insert_property(key.clone(), forwarding_accessor(&key, Some(&inherited), context));
        }
    }
    if !object.is::<Proxy>() && !object.is_extensible(context)? && !object.has_own_property(key.clone(), context)? {
        return Err(type_error(format!("Cannot define property {}, object is not extensible", describe(&key.into()))));
    }
    object.define_property_or_throw(key, new, context).map(drop)
}

fn descriptor(value: &JsValue, context: &mut Context) -> JsResult<PropertyDescriptor> {
    let object = value
        .as_object()
        .ok_or_else(|| type_error(format!("Property description must be an object: {}", describe(value))))?;
    object.to_property_descriptor(context)
}

fn define_property(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let object =
        args.get_or_undefined(0).as_object().ok_or_else(|| type_error("Object.defineProperty called on non-object"))?;
    let key = args.get_or_undefined(1).to_property_key(context)?;
    define(&object, key, descriptor(args.get_or_undefined(2), context)?, context)?;
    Ok(object.into())
}

fn reflect_define_property(
    this: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let Some(object) = args
        .get_or_undefined(0)
        .as_object()
        .filter(|object| object.is_ordinary() || object.is_callable() && !object.is::<Proxy>())
    else {
        return original.run(this, args, context);
    };
    let key = args.get_or_undefined(1).to_property_key(context)?;
    let new = descriptor(args.get_or_undefined(2), context)?;
    // No script runs when a property of an ordinary object is defined, so any error is a refusal.
    Ok(define(&object, key, new, context).is_ok().into())
}

fn define_properties(
    this: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let descriptors = args.get_or_undefined(1).as_object().filter(JsObject::is_ordinary);
    let (Some(object), Some(descriptors)) = (args.get_or_undefined(0).as_object(), descriptors) else {
        return original.run(this, args, context);
    };
    let mut definitions = Vec::new();
    for key in descriptors.own_property_keys(context)? {
        if own_property(&descriptors, &key).is_some_and(|property| property.expect_enumerable()) {
            definitions.push((key.clone(), descriptor(&descriptors.get(key, context)?, context)?));
        }
    }
    definitions.into_iter().try_for_each(|(key, new)| define(&object, key, new, context))?;
    Ok(object.into())
}

fn without_hidden_keys(
    this: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let keys = original.run(this, args, context)?;
    let is_hidden = |key: &JsValue| key.as_symbol().is_some_and(|symbol| is_hidden_key(&symbol.into()));
    let array = keys.to_object(context)?;
    if !array.borrow().properties().index_property_values().any(|key| key.value().is_some_and(is_hidden)) {
        return Ok(keys);
    }
    let all = (0..crate::patch::length_of(&array, context)?).map(|index| array.get(index, context));
    let mut shown = all.collect::<JsResult<Vec<_>>>()?;
    shown.retain(|key| !is_hidden(key));
    Ok(new_array(shown, context).into())
}

fn own_descriptors(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let descriptors = original.run(this, args, context)?.to_object(context)?;
    for key in descriptors.own_property_keys(context)?.into_iter().filter(is_hidden_key) {
        descriptors.delete_property_or_throw(key, context)?;
    }
    Ok(descriptors.into())
}
