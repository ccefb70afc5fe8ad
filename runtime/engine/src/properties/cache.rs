//! What each thread remembers about shapes.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::mem::ManuallyDrop;
use std::rc::Rc;

use boa_engine::object::shape::Shape;
use boa_engine::object::{IndexedProperties, PropertyMap};
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{JsStr, JsString, JsValue};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::listing::Listing;
use super::routes;
use crate::private_fields::storage_mut;

/// A cache that is this full starts again.
pub(super) const MOST_ENTRIES: usize = 3584;

const NAME_HASHES: usize = 512;
const LONGEST_NAME: usize = 48;

/// Never dropped by its thread, whose heap may be gone by then.
type Cache<K, V> = ManuallyDrop<RefCell<FxHashMap<K, V>>>;

/// The address of the empty shape that a literal's descends from, the identity of its names, and their number.
type LiteralKey = (usize, usize, usize);

const fn empty<K, V>() -> Cache<K, V> {
    ManuallyDrop::new(RefCell::new(FxHashMap::with_hasher(FxBuildHasher)))
}

thread_local! {
    /// By the address of a shape.
    static LISTINGS: Cache<usize, Rc<Listing>> = const { empty() };
    /// Each with its names, so that no other string takes their address.
    static LITERALS: Cache<LiteralKey, (Shape, JsString)> = const { empty() };
    /// The latest name for each hash.
    static NAMES: RefCell<Vec<Option<JsString>>> = const { RefCell::new(Vec::new()) };
    /// Slots that hold their own numbers.
    static NUMBERED: RefCell<Vec<JsValue>> = const { RefCell::new(Vec::new()) };
}

/// Empties the thread's caches when it is dropped, which a context does before the heap goes.
pub(crate) struct Caches;

impl Drop for Caches {
    fn drop(&mut self) {
        empty_caches();
    }
}

/// Lets go of the shapes and prototypes that the caches keep alive.
pub(crate) fn empty_caches() {
    routes::forget_all();
    LISTINGS.with(|listings| listings.take());
    LITERALS.with(|literals| literals.take());
}

/// The listing of an object whose shape is shared.
pub(super) fn listing(shape: &Shape, make: impl FnOnce() -> Listing) -> Rc<Listing> {
    LISTINGS.with(|listings| {
        let listings = &mut *listings.borrow_mut();
        make_room(listings);
        listings.entry(shape.to_addr_usize()).or_insert_with(|| Rc::new(make())).clone()
    })
}

#[inline]
pub(super) fn literal_shape(key: LiteralKey) -> Option<Shape> {
    LITERALS.with(|literals| literals.borrow().get(&key).map(|(shape, _)| shape.clone()))
}

pub(super) fn remember_literal(key: LiteralKey, names: JsString, shape: Shape) {
    LITERALS.with(|literals| {
        let literals = &mut *literals.borrow_mut();
        make_room(literals);
        literals.insert(key, (shape, names));
    });
}

/// A name that was read from data, as the string that it was last time, so that the caches know it.
pub fn intern(name: JsStr<'_>) -> JsString {
    let Some(bytes) = name.as_latin1().filter(|bytes| bytes.len() <= LONGEST_NAME) else { return name.into() };
    NAMES.with_borrow_mut(|names| {
        names.resize(NAME_HASHES, None);
        match &mut names[FxBuildHasher.hash_one(bytes) as usize % NAME_HASHES] {
            Some(known) if known.as_str() == name => known.clone(),
            place => place.insert(name.into()).clone(),
        }
    })
}

#[inline]
fn make_room<K, V>(cache: &mut FxHashMap<K, V>) {
    if cache.len() >= MOST_ENTRIES {
        cache.clear();
    }
}

/// The slot of `key` in `shape`, and its attributes. Boa tells no slots, so this asks a map of numbered ones.
pub(super) fn locate(shape: &Shape, slot_count: usize, key: &PropertyKey) -> Option<(u32, PropertyDescriptor)> {
    NUMBERED.with_borrow_mut(|numbered| {
        numbered.extend((numbered.len()..slot_count).map(|slot| JsValue::from(slot as i32)));
        let mut map = PropertyMap::new(shape.clone(), IndexedProperties::default());
        std::mem::swap(&mut storage_mut(&mut map).slots, numbered);
        let property = map.get(key);
        std::mem::swap(&mut storage_mut(&mut map).slots, numbered);
        let property = property?;
        let setter = || Some(property.set()?.as_i32()? - 1);
        let slot = property.value().or(property.get()).and_then(JsValue::as_i32).or_else(setter)?;
        Some((slot as u32, property))
    })
}
