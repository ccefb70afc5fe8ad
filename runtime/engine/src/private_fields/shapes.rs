//! The insides of shapes: their tables of properties and their histories.

use std::cell::RefCell;
use std::ptr;
use std::rc::Rc;

use boa_engine::JsObject;
use boa_engine::object::shape::{RootShape, Shape, SharedShape};
use boa_engine::property::PropertyKey;
use boa_gc::{GcRefCell, WeakGc};
use rustc_hash::FxHashMap;

/// Where a property's value is kept, and with what attributes.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub(crate) index: u32,
    attributes: u8,
}

impl Slot {
    const ACCESSOR: u8 = 0b0001_1000;
    const IN_PROTOTYPE: u8 = 0b0010_0000;
    const NOT_CACHEABLE: u8 = 0b1000_0000;

    pub(super) const NONE: Self = Self { index: 0, attributes: 0 };

    /// An accessor takes one place for its getter and one for its setter.
    pub(crate) fn width(self) -> u32 {
        if self.attributes & Self::ACCESSOR == 0 { 1 } else { 2 }
    }

    pub(crate) fn is_in_prototype(self) -> bool {
        self.attributes & Self::IN_PROTOTYPE != 0
    }

    pub(crate) fn forbid_caching(&mut self) {
        self.attributes |= Self::NOT_CACHEABLE;
    }
}

/// Boa's `PropertyTableInner`.
pub(crate) struct Table {
    /// The position of each key in `keys`, and its slot.
    pub(crate) map: FxHashMap<PropertyKey, (u32, Slot)>,
    /// In the order of their slots.
    pub(crate) keys: Vec<(PropertyKey, Slot)>,
}

/// What Boa's `UniqueShape` points to.
pub(super) struct Unique {
    pub(super) table: RefCell<Table>,
    pub(super) prototype: GcRefCell<Option<JsObject>>,
}

/// What Boa's `SharedShape` points to.
pub(super) struct Shared {
    transitions: GcRefCell<Transitions>,
    pub(super) property_count: u32,
    pub(super) prototype: Option<JsObject>,
    /// It may go on with the keys of later shapes.
    table: Rc<RefCell<Table>>,
    previous: Option<SharedShape>,
    pub(super) transition_count: u16,
    /// The kind of transition that led here.
    flags: u8,
}

struct Transitions {
    _by_property: Option<Box<()>>,
    by_prototype: Option<Box<PrototypeTransitions>>,
}

struct PrototypeTransitions {
    map: FxHashMap<Option<JsObject>, WeakGc<()>>,
    _insertions: u8,
}

pub(super) enum Inside<'a> {
    Unique(&'a Unique),
    Shared(&'a Shared),
}

pub(super) fn inside(shape: &Shape) -> Inside<'_> {
    let address = shape.to_addr_usize();
    // SAFETY: that is the address of what the shape points to and keeps alive, which has its mirror's layout.
    unsafe {
        if shape.is_unique() {
            Inside::Unique(&*ptr::with_exposed_provenance(address))
        } else {
            Inside::Shared(&*ptr::with_exposed_provenance(address))
        }
    }
}

/// The table of a unique shape, which no other object has.
pub(crate) fn unique_table(shape: &Shape) -> Option<&RefCell<Table>> {
    match inside(shape) {
        Inside::Unique(unique) => Some(&unique.table),
        Inside::Shared(_) => None,
    }
}

/// Lends `read` the shape's keys with their slots, in the order of those.
pub(crate) fn with_keys<T>(shape: &Shape, read: impl FnOnce(&[(PropertyKey, Slot)]) -> T) -> T {
    match inside(shape) {
        Inside::Unique(unique) => read(&unique.table.borrow().keys),
        Inside::Shared(shared) => read(&shared.table.borrow().keys[..shared.property_count as usize]),
    }
}

/// Whether a change to some property's attributes is among the steps that led to a shared shape.
pub(crate) fn was_reconfigured(shape: &Shape) -> bool {
    const RECONFIGURED: u8 = 1;
    let mut step = Some(shape.clone());
    while let Some(Inside::Shared(shared)) = step.as_ref().map(inside) {
        if shared.flags == RECONFIGURED {
            return true;
        }
        step = shared.previous.clone().map(Shape::from);
    }
    false
}

/// Whether `new`, `Object.create` or a class has made an object that inherits from `prototype` and may still exist.
pub(crate) fn has_instances(root: &RootShape, prototype: &JsObject) -> bool {
    let root = Shape::from(root.shape().clone());
    let Inside::Shared(root) = inside(&root) else { return false };
    let transitions = root.transitions.borrow();
    transitions.by_prototype.as_ref().is_some_and(|known| known.map.contains_key(&Some(prototype.clone())))
}
