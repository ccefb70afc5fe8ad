//! Objects that are used as dictionaries, from which a key is deleted in constant time.
//!
//! Boa moves every later property up when one is deleted. A dictionary leaves a gap instead, and closes its gaps once
//! they outnumber its properties. No inline cache remembers its slots, so none has to be told.

use boa_engine::object::PropertyMap;
use boa_engine::property::{NonMaxU32, PropertyKey};
use boa_engine::{Context, JsObject, JsResult, JsValue};

use super::changes::{guard_accessors, is_prototype, rebuild, renew_shape, slot_property};
use super::overrides::{self, Kind, This};
use super::watched;
use crate::inline_caches::forget_inherited;
use crate::patch::own_property;
use crate::private_fields::methods::{Access, Methods};
use crate::private_fields::shapes::unique_table;
use crate::private_fields::{header, header_mut};

/// An object with more slots than this becomes a dictionary when a key is deleted from it.
const MOST_SLOTS: usize = 24;
/// The same for a prototype, whose heirs would lose their caches.
const MOST_SLOTS_OF_PROTOTYPE: usize = 256;

/// Stands in a shape for a deleted key. Boa keeps indices elsewhere, so it neither lists nor looks for this one.
const GAP: PropertyKey = PropertyKey::Index(NonMaxU32::new(0).unwrap());

/// Makes `object` a dictionary if it is large, before a key is deleted from it.
pub(crate) fn prepare_to_delete(object: &JsObject, context: &mut Context) -> JsResult<()> {
    let slot_count = header(&object.borrow()).storage.slots.len();
    if slot_count <= MOST_SLOTS
        || !object.is_ordinary()
        || overrides::kind_of(object) == Some(Kind::Dictionary)
        || *object == context.global_object()
    {
        return Ok(());
    }
    if is_prototype(object, context)? {
        if slot_count <= MOST_SLOTS_OF_PROTOTYPE {
            return Ok(());
        }
        forget_inherited(|name| own_property(object, name).is_some(), context);
    }
    guard_accessors(object, context);
    close_gaps(object);
    watched::watch_prototype_if_unique(object);
    overrides::apply(object, Kind::Dictionary, |methods: &mut Methods<This>| {
        methods.get = |this, key, receiver, access| {
            watched::notice_conversion(key, &receiver);
            uncached(access, |access| (this.boa().get)(this, key, receiver, access))
        };
        methods.try_get =
            |this, key, receiver, access| uncached(access, |access| (this.boa().try_get)(this, key, receiver, access));
        methods.set = |this, key, value, receiver, access| {
            uncached(access, |access| watched::set(this, key, value, receiver, access))
        };
        methods.delete = delete;
    });
    Ok(())
}

pub(super) fn uncached<T>(access: &mut Access<'_>, operation: impl FnOnce(&mut Access<'_>) -> T) -> T {
    let outcome = operation(access);
    access.slot.forbid_caching();
    outcome
}

fn close_gaps(object: &JsObject) {
    rebuild(object, PropertyMap::from_prototype_unique_shape(object.prototype()));
}

fn delete(this: &This, key: &PropertyKey, access: &mut Access<'_>) -> JsResult<bool> {
    if !slot_property(this, key).is_some_and(|property| property.expect_configurable()) {
        return (this.boa().delete)(this, key, access);
    }
    let is_mostly_gaps = leave_gap(this, key);
    // The caches of native code go by the shape.
    if is_mostly_gaps {
        close_gaps(this)
    } else {
        renew_shape(this)
    }
    Ok(true)
}

/// Removes a property that the dictionary has, and tells whether gaps now outnumber the rest.
fn leave_gap(dictionary: &JsObject, key: &PropertyKey) -> bool {
    let dictionary = &mut *dictionary.borrow_mut();
    let storage = &mut header_mut(dictionary).storage;
    let table = &mut *unique_table(&storage.shape).expect("a dictionary has a unique shape").borrow_mut();
    let (position, slot) = table.map.remove(key).expect("the dictionary has the key");
    table.keys[position as usize].0 = GAP;
    // Whenever Boa moves slots, it expects to find each key of the list in the map.
    table.map.insert(GAP, (position, slot));
    storage.slots[slot.index as usize..][..slot.width() as usize].fill(JsValue::undefined());
    table.keys.len() > 2 * table.map.len() + MOST_SLOTS
}
