//! Where objects of one shape find one property.

use boa_engine::object::shape::Shape;
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{JsObject, JsValue};

use super::cache::locate;
use super::{is_exotic, slot_of};
use crate::objects::watch;
use crate::patch::descriptor;
use crate::private_fields::shapes::was_reconfigured;
use crate::private_fields::{glance, header, header_mut, map_mut};

/// A longer chain is left to Boa.
const MOST_LINKS: usize = 16;

/// What a search for a property ends with.
#[derive(Clone, Copy)]
pub(super) enum Found {
    /// Both flags are false for a unique shape, whose attributes change in place.
    Data {
        slot: u32,
        is_writable: bool,
        is_plain: bool,
    },
    /// The slot is the getter's.
    Accessor {
        slot: u32,
    },
    Absent,
    /// Only the object can say.
    Unknown,
}

/// What an object has under a key.
pub(crate) enum Holding {
    /// It is `undefined` if the property is absent.
    Value(JsValue),
    Getter(JsValue),
    /// Only the object can say.
    Unknown,
}

/// Fixes an object's keys, their slots and its prototype. A unique shape gains keys in place, hence the count.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Outline {
    pub(super) shape: usize,
    slot_count: usize,
}

impl Outline {
    #[inline(always)]
    pub(super) fn of(object: &JsObject) -> Self {
        glance(object, |storage| Self { shape: storage.shape.to_addr_usize(), slot_count: storage.slots.len() })
    }
}

/// An outline, with the shape that must keep its address.
struct Stamp {
    outline: Outline,
    shape: Shape,
}

impl Stamp {
    fn of(object: &JsObject) -> Self {
        Self { outline: Outline::of(object), shape: object.borrow().shape().clone() }
    }
}

pub(super) struct Route {
    /// Held so that no other key takes its address.
    key: PropertyKey,
    start: Stamp,
    /// The prototypes that were searched, nearest first.
    above: Vec<(JsObject, Stamp)>,
    found: Found,
    is_own: bool,
    /// The shape that follows if the property is removed, or else if it is added: hidden, and enumerable.
    next_shapes: [Option<Shape>; 2],
}

/// Whether arrays or typed arrays might take `key` for a number.
fn may_be_numeric(key: &PropertyKey) -> bool {
    match key {
        PropertyKey::Index(_) => true,
        PropertyKey::Symbol(_) => false,
        PropertyKey::String(name) => {
            let first = name.code_unit_at(0).and_then(|unit| u8::try_from(unit).ok());
            matches!(first, Some(b'0'..=b'9' | b'-')) || name == "NaN" || name == "Infinity"
        }
    }
}

impl Found {
    fn of(slot: u32, property: &PropertyDescriptor, shape: &Shape) -> Self {
        if property.is_accessor_descriptor() {
            return Self::Accessor { slot };
        }
        let is_writable = shape.is_shared() && property.expect_writable();
        let is_plain = is_writable && property.expect_enumerable() && property.expect_configurable();
        Self::Data { slot, is_writable, is_plain }
    }
}

impl Route {
    /// Also lets scripts use routes from the nearest prototype on, if the way is long.
    #[cold]
    pub(super) fn trace(object: &JsObject, key: PropertyKey) -> Self {
        let (start, above, next_shapes) = (Stamp::of(object), Vec::new(), Default::default());
        let mut route = Self { key, start, above, found: Found::Unknown, is_own: false, next_shapes };
        while !may_be_numeric(&route.key) && route.above.len() < MOST_LINKS {
            let Stamp { shape, outline } = route.above.last().map_or(&route.start, |link| &link.1);
            if let Some((slot, property)) = locate(shape, outline.slot_count, &route.key) {
                route.found = Found::of(slot, &property, shape);
                route.is_own = route.above.is_empty();
                break;
            }
            match shape.prototype() {
                Some(prototype) if is_exotic(&prototype) => break,
                Some(prototype) => route.above.push((prototype.clone(), Stamp::of(&prototype))),
                None => {
                    route.found = Found::Absent;
                    break;
                }
            }
        }
        if let [(nearest, _), _, ..] = route.above.as_slice() {
            watch(nearest);
        }
        route
    }

    /// Whether the route is for an object with this outline, and nothing on the way has changed.
    #[inline(always)]
    pub(super) fn holds(&self, outline: Outline) -> bool {
        outline == self.start.outline && self.above.iter().all(|(object, stamp)| Outline::of(object) == stamp.outline)
    }

    #[inline(always)]
    pub(super) fn follow(&self, object: &JsObject) -> Holding {
        match self.found_for(object) {
            Found::Data { slot, .. } => Holding::Value(slot_of(self.holder(object), slot)),
            other => self.follow_to(other, object),
        }
    }

    #[inline(never)]
    fn follow_to(&self, found: Found, object: &JsObject) -> Holding {
        match found {
            Found::Accessor { slot } => Holding::Getter(slot_of(self.holder(object), slot)),
            Found::Absent => Holding::Value(JsValue::undefined()),
            _ => Holding::Unknown,
        }
    }

    /// Whether neither the object nor any of its `near` nearest prototypes has the property.
    #[inline]
    pub(super) fn is_beyond(&self, near: usize) -> bool {
        self.above.len() > near || matches!(self.found, Found::Absent)
    }

    #[inline]
    pub(super) fn passes(&self, prototype: &JsObject) -> bool {
        self.above.iter().any(|(object, _)| object == prototype)
    }

    #[inline]
    pub(super) fn found_for(&self, object: &JsObject) -> Found {
        if self.is_own() || !is_exotic(object) { self.found } else { Found::Unknown }
    }

    #[inline]
    pub(super) fn is_own(&self) -> bool {
        self.is_own
    }

    /// The object whose slot was found.
    #[inline]
    pub(super) fn holder<'a>(&'a self, object: &'a JsObject) -> &'a JsObject {
        self.above.last().map_or(object, |link| &link.0)
    }

    /// Adds the property to an object that lacks it and may gain it. Otherwise gives the value back.
    pub(super) fn add_to(&mut self, object: &JsObject, value: JsValue, enumerable: bool) -> Result<(), JsValue> {
        if self.is_own() || !header(&object.borrow()).is_extensible {
            return Err(value);
        }
        match &mut self.next_shapes[usize::from(enumerable)] {
            Some(shape) => {
                let mut object = object.borrow_mut();
                let storage = &mut header_mut(&mut object).storage;
                storage.slots.push(value);
                storage.shape = shape.clone();
            }
            unknown => {
                object.insert_property(self.key.clone(), descriptor(value, enumerable));
                *unknown = shared_shape(object);
            }
        }
        Ok(())
    }

    /// Removes a plain property of the object's own, and tells whether it was one.
    pub(super) fn remove_from(&mut self, object: &JsObject) -> bool {
        let (Found::Data { slot, is_plain: true, .. }, true) = (self.found, self.is_own()) else { return false };
        let mut inner = object.borrow_mut();
        match &mut self.next_shapes[0] {
            Some(shape) => {
                let storage = &mut header_mut(&mut inner).storage;
                storage.slots.remove(slot as usize);
                storage.shape = shape.clone();
            }
            // Boa would drop the change of attributes as it removes the key.
            None if was_reconfigured(inner.shape()) => return false,
            unknown => {
                map_mut(&mut inner).remove(&self.key);
                drop(inner);
                *unknown = shared_shape(object);
            }
        }
        true
    }
}

fn shared_shape(object: &JsObject) -> Option<Shape> {
    Some(object.borrow().shape().clone()).filter(Shape::is_shared)
}
