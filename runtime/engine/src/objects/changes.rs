//! Deleting and redefining properties without misleading Boa's inline caches, or losing attributes.

use boa_engine::builtins::function::OrdinaryFunction;
use boa_engine::builtins::proxy::Proxy;
use boa_engine::native_function::NativeFunctionObject;
use boa_engine::object::PropertyMap;
use boa_engine::object::builtins::JsWeakMap;
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, js_string};

use super::overrides::{self, Kind};
use super::watched::{watch, watch_prototype_if_unique};
use crate::inline_caches::{forget_inherited, switch_off};
use crate::patch::own_property;
use crate::private_fields::shapes::{has_instances, was_reconfigured, with_keys};
use crate::private_fields::{header, header_mut, storage_mut};
use crate::realm::engine;

/// How far down the stack a running accessor is looked for.
const ACCESSOR_SEARCH_DEPTH: usize = 64;

/// The objects that have been made the prototype of an object that already existed. Boa's shapes know the others.
pub(crate) struct Prototypes(JsWeakMap);

impl Prototypes {
    pub(crate) fn new(context: &mut Context) -> Self {
        Self(JsWeakMap::new(context))
    }
}

/// Whether some object may inherit directly from this one.
pub(super) fn is_prototype(object: &JsObject, context: &mut Context) -> JsResult<bool> {
    Ok(has_instances(context.root_shape(), object)
        || object.is_constructor()
        || own_property(object, &js_string!("constructor").into()).is_some()
        || engine(context).prototypes.0.has(object, context)?)
}

/// Takes note of the prototype that `object` has just been given.
pub(super) fn note_prototype(object: &JsObject, context: &mut Context) -> JsResult<()> {
    watch_prototype_if_unique(object);
    match object.prototype() {
        Some(prototype) => mark_prototype(&prototype, context),
        None if object.is::<Proxy>() => Ok(()),
        None => {
            watch(object);
            Ok(())
        }
    }
}

pub(super) fn mark_prototype(prototype: &JsObject, context: &mut Context) -> JsResult<()> {
    engine(context).prototypes.0.set(prototype, true.into(), context).map(drop)
}

/// A unique shape stays the same when it gains a property or one's attributes change. This gives its object a new one.
pub(super) fn renew_shape(object: &JsObject) {
    let object = &mut *object.borrow_mut();
    if object.shape().is_unique() {
        let is_extensible = std::mem::replace(&mut header_mut(object).is_extensible, true);
        object.set_prototype(object.prototype());
        header_mut(object).is_extensible = is_extensible;
    }
}

/// Moves the object's named properties, in their order, into `map`, whose shape the object then takes.
pub(super) fn rebuild(object: &JsObject, mut map: PropertyMap) {
    let object = &mut *object.borrow_mut();
    with_keys(object.shape(), |keys| {
        // An index among them is what a dictionary leaves of a deleted property.
        for (key, _) in keys.iter().filter(|(key, _)| !matches!(key, PropertyKey::Index(_))) {
            map.insert(key, object.properties().get(key).expect("the shape has the key"));
        }
    });
    let (old, new) = (&mut header_mut(object).storage, storage_mut(&mut map));
    std::mem::swap(&mut old.shape, &mut new.shape);
    std::mem::swap(&mut old.slots, &mut new.slots);
}

/// An own property that is kept in a slot.
pub(super) fn slot_property(object: &JsObject, key: &PropertyKey) -> Option<PropertyDescriptor> {
    if matches!(key, PropertyKey::Index(_)) { None } else { own_property(object, key) }
}

/// Runs `change`, which may add, delete or redefine the property `key` of `object`, and sees to the caches afterwards.
pub(super) fn changing<T>(
    object: &JsObject,
    key: &PropertyKey,
    context: &mut Context,
    change: impl FnOnce(&mut Context) -> JsResult<T>,
) -> JsResult<T> {
    let is_unique = object.borrow().shape().is_unique();
    if is_unique && overrides::kind_of(object) == Some(Kind::Dictionary) {
        return change(context);
    }
    let Some(old) = slot_property(object, key) else {
        before_adding(object, key, context);
        let outcome = change(context);
        watch_prototype_if_unique(object);
        return outcome;
    };
    // To move slots, Boa replays the history of a shared shape, from which it drops any change of attributes.
    if old.expect_configurable() && was_reconfigured(object.borrow().shape()) {
        rebuild(object, PropertyMap::from_prototype_with_shared_shape(context.root_shape(), object.prototype()));
    }
    let outcome = change(context);
    match slot_property(object, key) {
        Some(new) if new.is_data_descriptor() == old.is_data_descriptor() => {
            if new.writable() != old.writable() {
                renew_shape(object);
            }
            if has_setter(&old) && !has_setter(&new) {
                // A cache would ignore an assignment that has to be refused.
                rebuild(object, PropertyMap::from_prototype_unique_shape(object.prototype()));
                watch_prototype_if_unique(object);
                forget_inherited(|name| name == key, context);
            }
        }
        _ => {
            guard_accessor(key, &old, context);
            guard_accessors(object, context);
            if is_prototype(object, context)? {
                forget_inherited(|name| name == key || own_property(object, name).is_some(), context);
            }
        }
    }
    outcome
}

fn has_setter(property: &PropertyDescriptor) -> bool {
    property.set().is_some_and(JsValue::is_object)
}

fn before_adding(object: &JsObject, key: &PropertyKey, context: &Context) {
    if let Some(inherited) = object.prototype().and_then(|prototype| slot_property(&prototype, key)) {
        renew_shape(object);
        guard_accessor(key, &inherited, context);
    }
}

/// Keeps each running accessor of `holder` out of the caches, since it is no longer where it was found.
pub(super) fn guard_accessors(holder: &JsObject, context: &Context) {
    let holder = holder.borrow();
    with_keys(holder.shape(), |keys| {
        if keys.len() == header(&holder).storage.slots.len() {
            return;
        }
        for (key, _) in keys.iter().filter(|(_, slot)| slot.width() > 1) {
            holder.properties().get(key).inspect(|property| guard_accessor(key, property, context));
        }
    });
}

fn guard_accessor(key: &PropertyKey, property: &PropertyDescriptor, context: &Context) {
    let PropertyKey::String(name) = key else { return };
    for function in [property.get(), property.set()].into_iter().flatten().filter_map(JsValue::as_object) {
        guard_callers(&function, name, context);
    }
}

fn guard_callers(accessor: &JsObject, name: &JsString, context: &Context) {
    let frames = || context.stack_trace().take(ACCESSOR_SEARCH_DEPTH).map(|frame| frame.code_block());
    if let Some(accessor) = accessor.downcast_ref::<OrdinaryFunction>() {
        let calls = frames().zip(frames().skip(1));
        for (_, caller) in calls.filter(|(callee, _)| std::ptr::eq(&***callee, accessor.codeblock())) {
            switch_off(caller, name);
        }
    } else if !accessor.is::<NativeFunctionObject>() {
        // A bound function or a proxy has no frame of its own to be known by.
        frames().for_each(|block| switch_off(block, name));
    }
}
