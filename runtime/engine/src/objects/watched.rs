//! Internal methods for the objects at which chains of prototypes end, which see every search that finds nothing before.
//!
//! They correct two faults. Boa converts an object to 0 or `''` while its own `toString` or `valueOf` is running. And
//! an object with a unique shape keeps that shape when it gains a property, so caches go on finding the inherited one.
//!
//! The nearest prototype of a long chain gets them too, because they cut the rest of a search short by a route.

use std::cell::Cell;

use boa_engine::builtins::proxy::Proxy;
use boa_engine::object::RecursionLimiter;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsResult, JsSymbol, JsValue, js_string};

use super::changes::{changing, renew_shape};
use super::overrides::{self, Kind, This};
use crate::calls::Callable;
use crate::patch::{Patch, describe, own_property};
use crate::private_fields::methods::{Access, Methods};
use crate::private_fields::shapes::with_keys;
use crate::properties::scripts::{Holding, add_past, find_beyond};

thread_local! {
    /// The key that an assignment was last refused for, and why.
    static LAST_REFUSAL: Cell<Option<(String, String)>> = const { Cell::new(None) };
}

pub(super) fn install(context: &Context) {
    let constructors = context.intrinsics().constructors();
    watch(&constructors.object().prototype());
    // Built-in functions have unique shapes, and scripts give them a `toString`, `call` or `bind` of their own.
    watch(&constructors.function().prototype());
    Patch::new(constructors.date().prototype(), context).wrap(JsSymbol::to_primitive(), date_to_primitive);
}

/// Does nothing to an array, or to an object that has methods of ours already.
pub(crate) fn watch(object: &JsObject) {
    if !object.is_array() && overrides::kind_of(object).is_none() {
        overrides::apply(object, Kind::Watched, |methods: &mut Methods<This>| {
            methods.get = get;
            methods.set = set;
            methods.delete = delete;
        });
    }
}

/// Lets an object see the assignments that it refuses, if some property of it may have only a getter.
pub(crate) fn watch_if_it_has_getters(object: &JsObject) {
    let has_accessors = with_keys(object.borrow().shape(), |keys| keys.iter().any(|(_, slot)| slot.width() > 1));
    if has_accessors && !object.is::<Proxy>() {
        watch(object);
    }
}

/// Lets the prototype of an object with a unique shape see the assignments that hide its properties.
pub(super) fn watch_prototype_if_unique(heir: &JsObject) {
    if heir.borrow().shape().is_unique() {
        heir.prototype().filter(|prototype| !prototype.is::<Proxy>()).inspect(watch);
    }
}

/// Each conversion begins by looking for `Symbol.toPrimitive`.
#[inline]
pub(super) fn notice_conversion(key: &PropertyKey, receiver: &JsValue) {
    if matches!(key, PropertyKey::Symbol(symbol) if *symbol == JsSymbol::to_primitive()) {
        allow_conversion(receiver);
    }
}

/// Takes `value` off Boa's list of the objects that are being converted, as the end of a conversion does.
fn allow_conversion(value: &JsValue) {
    if let Some(object) = value.as_object() {
        let cell: &boa_gc::GcRefCell<_> = object.as_ref();
        RecursionLimiter::new(cell).live = false;
    }
}

fn date_to_primitive(
    this: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    allow_conversion(this);
    original.run(this, args, context)
}

fn get(this: &This, key: &PropertyKey, receiver: JsValue, access: &mut Access<'_>) -> JsResult<JsValue> {
    notice_conversion(key, &receiver);
    // A search that finds nothing here ends at once if there is no prototype.
    let goes_on = access.slot.is_in_prototype() && this.prototype().is_some();
    match if goes_on { find_beyond(this, 0, key) } else { Holding::Unknown } {
        Holding::Value(value) => Ok(value),
        Holding::Getter(getter) if let Some(getter) = getter.as_object() => getter.call(&receiver, &[], access.context),
        _ => (this.boa().get)(this, key, receiver, access),
    }
}

pub(super) fn set(
    this: &This,
    key: PropertyKey,
    value: JsValue,
    receiver: JsValue,
    access: &mut Access<'_>,
) -> JsResult<bool> {
    let heir = receiver.as_object().filter(|receiver| receiver != &**this);
    let is_set = match heir {
        Some(heir) if heir.borrow().shape().is_shared() && add_past(this, &heir, &key, &value) => {
            watch_prototype_if_unique(&heir);
            true
        }
        Some(heir) => set_for(&heir, this, key.clone(), value, access)?,
        None => (this.boa().set)(this, key.clone(), value, receiver.clone(), access)?,
    };
    if !is_set {
        note_refusal(this, &key, &receiver);
    }
    Ok(is_set)
}

fn set_for(heir: &JsObject, this: &This, key: PropertyKey, value: JsValue, access: &mut Access<'_>) -> JsResult<bool> {
    let is_unique = heir.borrow().shape().is_unique();
    if is_unique && own_property(this, &key).is_some() {
        renew_shape(heir);
    }
    // The setter of `__proto__` would be remembered as belonging to the new prototype.
    let changes_prototype = matches!(&key, PropertyKey::String(name) if *name == js_string!("__proto__"));
    let is_set = (this.boa().set)(this, key, value, heir.clone().into(), access);
    if changes_prototype {
        access.slot.forbid_caching();
    }
    // A shape becomes unique with its 1,024th key.
    watch_prototype_if_unique(heir);
    is_set
}

/// Boa has one message for every assignment that it refuses, which is right for a property that is read-only.
fn note_refusal(holder: &JsObject, key: &PropertyKey, receiver: &JsValue) {
    let reason = match own_property(holder, key) {
        Some(property) if property.is_accessor_descriptor() => {
            format!("Cannot set property {key} of {} which has only a getter", describe(receiver))
        }
        None if holder.prototype().is_none() && receiver.is_object() => {
            format!("Cannot add property {key}, object is not extensible")
        }
        None if holder.prototype().is_none() => {
            format!("Cannot create property '{key}' on {} '{}'", receiver.type_of(), describe(receiver))
        }
        _ => return,
    };
    LAST_REFUSAL.set(Some((key.to_string(), reason)));
}

/// Why the assignment to `key` has just been refused, if not because the property is read-only.
pub(crate) fn refusal_of(key: &str) -> Option<String> {
    LAST_REFUSAL.take().filter(|(refused, _)| refused == key).map(|(_, reason)| reason)
}

fn delete(this: &This, key: &PropertyKey, access: &mut Access<'_>) -> JsResult<bool> {
    changing(this, key, access.context, |context| (this.boa().delete)(this, key, &mut Access::new(context)))
}
