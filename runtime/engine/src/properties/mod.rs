//! Inline caches for native code, which Boa has only for scripts.
//!
//! Boa hashes a name for each object of a prototype chain and builds a descriptor for what it finds. Here a shape and a
//! name lead straight to a slot. Whatever the caches cannot vouch for is left to Boa.

mod cache;
mod elements;
mod listing;
mod literal;
mod route;
mod routes;
pub(crate) mod scripts;

use std::ops::Range;

use boa_engine::builtins::proxy::Proxy;
use boa_engine::module::ModuleNamespace;
use boa_engine::native_function::NativeFunctionPointer;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsResult, JsString, JsSymbol, JsValue};

pub use self::cache::intern;
pub(crate) use self::cache::{Caches, empty_caches};
pub(crate) use self::elements::append_element;
pub use self::elements::dense_element;
pub use self::listing::{Field, Listing};
pub(crate) use self::literal::{Literal, literal};
pub use self::literal::{iterator_result, record};
use self::route::{Found, Holding};
use self::routes::with_route;
use crate::builtins::array_storage::splice_elements;
use crate::calls::Callable;
use crate::inline_caches::switch_off_in_caller;
use crate::objects;
use crate::patch::{hidden, type_error};
use crate::private_fields::{address_of_string, glance, header_mut, native_body};

/// The name of a property. Caches know a string by its address, so they help only with one that is used again.
pub trait Key {
    /// A number that no other key has while this one lives.
    fn identity(&self) -> usize;

    /// The key as Boa takes it.
    fn to_key(&self) -> PropertyKey;
}

impl Key for JsString {
    #[inline]
    fn identity(&self) -> usize {
        address_of_string(self)
    }

    fn to_key(&self) -> PropertyKey {
        self.clone().into()
    }
}

impl Key for JsSymbol {
    #[inline]
    fn identity(&self) -> usize {
        // No address is odd.
        (self.hash() as usize) << 1 | 1
    }

    fn to_key(&self) -> PropertyKey {
        self.clone().into()
    }
}

impl Key for PropertyKey {
    #[inline]
    fn identity(&self) -> usize {
        match self {
            Self::String(name) => name.identity(),
            Self::Symbol(symbol) => symbol.identity(),
            // Elements have no slots, so one route serves them all.
            Self::Index(_) => 0,
        }
    }

    fn to_key(&self) -> PropertyKey {
        self.clone()
    }
}

impl<K: Key> Key for &K {
    #[inline]
    fn identity(&self) -> usize {
        K::identity(self)
    }

    fn to_key(&self) -> PropertyKey {
        K::to_key(self)
    }
}

/// The operations on properties that callbacks, streams and requests repeat.
pub trait Properties {
    /// `object[key]`.
    fn read(&self, key: impl Key, context: &mut Context) -> JsResult<JsValue>;

    /// Whether `object[key]` is a native function with this body, which the caller may then do the work of itself. No
    /// JavaScript runs, and `false` proves nothing.
    fn has_native(&self, key: impl Key, body: NativeFunctionPointer) -> bool;

    /// `object[index]`.
    fn element(&self, index: u32, context: &mut Context) -> JsResult<JsValue>;

    /// `object[key] = value`. A refusal is ignored.
    fn assign(&self, key: impl Key, value: impl Into<JsValue>, context: &mut Context) -> JsResult<()>;

    /// Gives the object a plain property of its own, whatever it inherits. A refusal is ignored.
    fn define(&self, key: impl Key, value: impl Into<JsValue>, context: &mut Context) -> JsResult<()>;

    /// Like [`define`](Self::define), for a property that is not enumerable.
    fn define_hidden(&self, key: impl Key, value: impl Into<JsValue>, context: &mut Context) -> JsResult<()>;

    /// `delete object[key]`, which throws if it is refused.
    fn remove(&self, key: impl Key, context: &mut Context) -> JsResult<()>;

    /// Puts `items` in the place of `range` of an array without holes, and tells whether this was one that allows it.
    fn splice(&self, range: Range<usize>, items: &[JsValue]) -> bool;

    /// `key in object`.
    fn has(&self, key: impl Key, context: &mut Context) -> JsResult<bool>;

    /// `Object.hasOwn(object, key)`.
    fn owns(&self, key: impl Key, context: &mut Context) -> JsResult<bool>;
}

impl Properties for JsObject {
    #[inline]
    fn read(&self, key: impl Key, context: &mut Context) -> JsResult<JsValue> {
        match look_up(self, key.identity(), &key) {
            Holding::Value(value) => Ok(value),
            other => read_by_calling(self, other, &key, context),
        }
    }

    #[inline]
    fn has_native(&self, key: impl Key, body: NativeFunctionPointer) -> bool {
        body_under(self, key.identity(), &key).is_some_and(|found| std::ptr::fn_addr_eq(found, body))
    }

    #[inline]
    fn element(&self, index: u32, context: &mut Context) -> JsResult<JsValue> {
        dense_element(self, index as usize).map_or_else(|| self.get(index, context), Ok)
    }

    #[inline]
    fn assign(&self, key: impl Key, value: impl Into<JsValue>, context: &mut Context) -> JsResult<()> {
        let refused = store_by_route(self, key.identity(), &key, value.into());
        refused.or_else(|value| self.set(key.to_key(), value, false, context).map(drop))
    }

    #[inline]
    fn define(&self, key: impl Key, value: impl Into<JsValue>, context: &mut Context) -> JsResult<()> {
        define(self, key.identity(), &key, value.into(), true, context)
    }

    #[inline]
    fn define_hidden(&self, key: impl Key, value: impl Into<JsValue>, context: &mut Context) -> JsResult<()> {
        define(self, key.identity(), &key, value.into(), false, context)
    }

    fn remove(&self, key: impl Key, context: &mut Context) -> JsResult<()> {
        objects::prepare_to_delete(self, context)?;
        if self.borrow().shape().is_shared() && with_route(self, key.identity(), &key, |route| route.remove_from(self))
        {
            return Ok(());
        }
        let key = key.to_key();
        let is_deleted = objects::delete(self, &key, context)?;
        if is_deleted { Ok(()) } else { Err(type_error(format!("Cannot delete property '{key}'"))) }
    }

    fn splice(&self, range: Range<usize>, items: &[JsValue]) -> bool {
        splice_elements(self, range, items)
    }

    fn has(&self, key: impl Key, context: &mut Context) -> JsResult<bool> {
        match with_route(self, key.identity(), &key, |route| route.found_for(self)) {
            Found::Unknown => self.has_property(key.to_key(), context),
            found => Ok(!matches!(found, Found::Absent)),
        }
    }

    fn owns(&self, key: impl Key, context: &mut Context) -> JsResult<bool> {
        match with_route(self, key.identity(), &key, |route| (route.found_for(self), route.is_own())) {
            (Found::Unknown, _) => self.has_own_property(key.to_key(), context),
            (_, is_own) => Ok(is_own),
        }
    }
}

/// Whether the object has properties that its shape does not list. It may share that shape with an ordinary one.
#[inline]
fn is_exotic(object: &JsObject) -> bool {
    !object.is_ordinary() && (object.is::<Proxy>() || object.is::<ModuleNamespace>())
}

#[inline(always)]
fn slot_of(object: &JsObject, slot: u32) -> JsValue {
    glance(object, |storage| storage.slots[slot as usize].clone())
}

#[inline(never)]
fn look_up(object: &JsObject, identity: usize, key: &dyn Key) -> Holding {
    with_route(object, identity, key, |route| route.follow(object))
}

#[inline(never)]
fn body_under(object: &JsObject, identity: usize, key: &dyn Key) -> Option<NativeFunctionPointer> {
    with_route(object, identity, key, |route| match route.found_for(object) {
        Found::Data { slot, .. } => glance(route.holder(object), |storage| native_body(&storage.slots[slot as usize])),
        _ => None,
    })
}

#[inline(never)]
fn read_by_calling(object: &JsObject, holding: Holding, key: &dyn Key, context: &mut Context) -> JsResult<JsValue> {
    match holding {
        Holding::Getter(getter) if let Some(getter) = getter.as_object() => {
            getter.run(&object.clone().into(), &[], context)
        }
        _ => object.get(key.to_key(), context),
    }
}

/// `object[key] = value` in strict code, which throws if it is refused.
pub(crate) fn assign_strictly(
    object: &JsObject,
    key: &PropertyKey,
    value: JsValue,
    context: &mut Context,
) -> JsResult<()> {
    let refused = store_by_route(object, key.identity(), key, value);
    refused.or_else(|value| object.set(key.clone(), value, true, context).map(drop))
}

/// Assigns where the caches can vouch for it, and otherwise gives the value back.
fn store_by_route(object: &JsObject, identity: usize, key: &dyn Key, value: JsValue) -> Result<(), JsValue> {
    with_route(object, identity, key, |route| match route.found_for(object) {
        // An array's length is more than a slot.
        Found::Data { slot, is_writable: true, .. } if route.is_own() && !object.is_array() => {
            store(object, slot, value)
        }
        Found::Data { is_writable: true, .. } | Found::Absent => route.add_to(object, value, true),
        _ => Err(value),
    })
}

fn define(
    object: &JsObject,
    identity: usize,
    key: &dyn Key,
    value: JsValue,
    enumerable: bool,
    context: &mut Context,
) -> JsResult<()> {
    let mut hides_accessor = false;
    // A dictionary would only fill the cache.
    let refused = if object.borrow().shape().is_unique() {
        Err(value)
    } else {
        with_route(object, identity, key, |route| match route.found_for(object) {
            Found::Data { slot, is_plain: true, .. } if route.is_own() && enumerable => store(object, slot, value),
            Found::Unknown => Err(value),
            found => {
                hides_accessor = matches!(found, Found::Accessor { .. });
                route.add_to(object, value, enumerable)
            }
        })
    };
    if hides_accessor {
        switch_off_in_caller(&key.to_key(), context);
    }
    let Err(value) = refused else { return Ok(()) };
    if enumerable {
        return object.create_data_property(key.to_key(), value, context).map(drop);
    }
    object.insert_property(key.to_key(), hidden(value));
    Ok(())
}

fn store(object: &JsObject, slot: u32, value: JsValue) -> Result<(), JsValue> {
    header_mut(&mut object.borrow_mut()).storage.slots[slot as usize] = value;
    Ok(())
}
