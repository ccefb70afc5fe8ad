//! Routes for what scripts do and Boa's inline caches leave out: adding a property, missing one, and finding one beyond
//! the nearest prototype. The internal methods in `objects` ask here first.

use boa_engine::property::PropertyKey;
use boa_engine::{JsObject, JsValue};

use super::route::Found;
pub(crate) use super::route::Holding;
use super::routes::with_familiar_route;

/// What `object` has under `key`.
#[inline]
pub(crate) fn find(object: &JsObject, key: &PropertyKey) -> Holding {
    with_familiar_route(object, key, |route| Some(route.follow(object))).unwrap_or(Holding::Unknown)
}

/// The same, unless that is in `object` or in one of its `near` nearest prototypes.
#[inline]
pub(crate) fn find_beyond(object: &JsObject, near: usize, key: &PropertyKey) -> Holding {
    if matches!(key, PropertyKey::Index(_)) {
        return Holding::Unknown;
    }
    with_familiar_route(object, key, |route| route.is_beyond(near).then(|| route.follow(object)))
        .unwrap_or(Holding::Unknown)
}

/// Finishes an assignment that has come as far as `prototype` by giving `heir` the property, and tells whether it did.
#[inline]
pub(crate) fn add_past(prototype: &JsObject, heir: &JsObject, key: &PropertyKey, value: &JsValue) -> bool {
    if matches!(key, PropertyKey::Index(_)) {
        return false;
    }
    let added = with_familiar_route(heir, key, |route| match route.found_for(heir) {
        Found::Data { is_writable: true, .. } | Found::Absent if route.passes(prototype) => {
            route.add_to(heir, value.clone(), true).ok()
        }
        _ => None,
    });
    added.is_some()
}
