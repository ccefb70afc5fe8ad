//! The insides of shapes: their tables of properties and their histories.

use std::cell::RefCell;
use std::mem::{self, ManuallyDrop};
use std::ptr;
use std::rc::Rc;

use boa_engine::JsObject;
use boa_engine::object::shape::{RootShape, Shape, SharedShape};
use boa_engine::property::PropertyKey;
use boa_gc::{Gc, GcRefCell, WeakGc};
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
    by_property: Option<Box<TransitionMap<AddedProperty>>>,
    by_prototype: Option<Box<TransitionMap<Option<JsObject>>>>,
}

struct TransitionMap<K> {
    map: FxHashMap<K, WeakShared>,
    _insertions: u8,
}

/// Boa's `TransitionKey`.
struct AddedProperty {
    _key: PropertyKey,
    _attributes: u8,
}

/// A weak pointer to a shared shape, which works alike whatever it is said to point to.
type WeakShared = WeakGc<()>;

fn upgrade(shape: &WeakShared) -> Option<Shape> {
    // SAFETY: a `SharedShape` is one pointer, and this one was made from such a pointer.
    shape.upgrade().map(|pointer| unsafe { mem::transmute::<Gc<()>, SharedShape>(pointer) }.into())
}

impl Shared {
    /// The shapes that have been made from this one and are still there.
    pub(super) fn successors(&self) -> Vec<(WeakShared, Shape)> {
        let transitions = self.transitions.borrow();
        let by_property = transitions.by_property.iter().flat_map(|known| known.map.values());
        let by_prototype = transitions.by_prototype.iter().flat_map(|known| known.map.values());
        by_property.chain(by_prototype).filter_map(|weak| Some((weak.clone(), upgrade(weak)?))).collect()
    }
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

/// A prototype whose count does not include this copy, and the shape that it leads to.
type Uncounted = (ManuallyDrop<Option<JsObject>>, WeakShared);

/// Runs a collection during which no shape holds the prototypes of its successors.
///
/// A shape keeps such a prototype until the successor is gone, which is never if the prototype leads back to an object
/// of that shape. The prototypes of a realm all do.
pub(crate) fn collect_unused_prototypes(root: &RootShape) {
    let root = Shape::from(root.shape().clone());
    // The root is named by `None`.
    let mut taken: Vec<(Option<WeakShared>, Vec<Uncounted>)> = Vec::new();
    let mut unvisited = vec![(None, root.clone())];
    while let Some((weak, shape)) = unvisited.pop() {
        let Inside::Shared(shared) = inside(&shape) else { continue };
        unvisited.extend(shared.successors().into_iter().map(|(weak, successor)| (Some(weak), successor)));
        if let Some(known) = &mut shared.transitions.borrow_mut().by_prototype {
            // SAFETY: the copy is never dropped, and is read below only if its object has survived.
            let uncount = |(prototype, successor)| (ManuallyDrop::new(unsafe { ptr::read(&prototype) }), successor);
            taken.push((weak, known.map.drain().map(uncount).collect()));
        }
    }
    boa_gc::force_collect();
    for (weak, entries) in taken {
        if let Some(shape) = weak.as_ref().map_or_else(|| Some(root.clone()), upgrade)
            && let Inside::Shared(shared) = inside(&shape)
            && let Some(known) = &mut shared.transitions.borrow_mut().by_prototype
        {
            // A shape holds its own prototype, which has therefore survived with it.
            let survivors = entries.into_iter().filter(|(_, successor)| successor.is_upgradable());
            known.map.extend(survivors.map(|(prototype, successor)| (Option::clone(&prototype), successor)));
        }
    }
}

/// Whether `new`, `Object.create` or a class has made an object that inherits from `prototype` and may still exist.
pub(crate) fn has_instances(root: &RootShape, prototype: &JsObject) -> bool {
    let root = Shape::from(root.shape().clone());
    let Inside::Shared(root) = inside(&root) else { return false };
    let transitions = root.transitions.borrow();
    transitions.by_prototype.as_ref().is_some_and(|known| known.map.contains_key(&Some(prototype.clone())))
}
