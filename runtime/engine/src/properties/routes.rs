//! The routes that each thread remembers, by a shape and a key.

use std::cell::RefCell;
use std::mem::ManuallyDrop;

use boa_engine::JsObject;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Key;
use super::cache::MOST_ENTRIES;
use super::route::{Outline, Route};

const HINT_BITS: u32 = 11;

/// Of the lookups that scripts make without a route, one in this many is given one. Most computed keys never come again.
const ADMISSION: u32 = 8;

/// The address of a shape and the identity of a key.
type RouteKey = (usize, usize);

struct Routes {
    all: Vec<(usize, Route)>,
    places: FxHashMap<RouteKey, u16>,
    /// For each hash, the place of the route that was last used.
    hints: [u16; 1 << HINT_BITS],
    strangers: u32,
}

thread_local! {
    /// Never dropped by its thread, whose heap may be gone by then.
    static ROUTES: ManuallyDrop<RefCell<Routes>> = const { ManuallyDrop::new(RefCell::new(Routes::NONE)) };
}

#[inline(always)]
fn hint_for((shape, identity): RouteKey) -> usize {
    const MIXER: usize = 0x9e37_79b9_7f4a_7c15;
    (shape.wrapping_mul(MIXER).rotate_left(32) ^ identity).wrapping_mul(MIXER) >> (usize::BITS - HINT_BITS)
}

impl Routes {
    const NONE: Self =
        Self { all: Vec::new(), places: FxHashMap::with_hasher(FxBuildHasher), hints: [0; _], strangers: 0 };

    /// The place of a route that still holds.
    #[inline(never)]
    fn search(&mut self, outline: Outline, identity: usize) -> Option<usize> {
        let id = (outline.shape, identity);
        let place = *self.places.get(&id)?;
        self.hints[hint_for(id)] = place;
        Some(place.into()).filter(|place: &usize| self.all[*place].1.holds(outline))
    }

    #[cold]
    #[inline(never)]
    fn search_or_trace(&mut self, object: &JsObject, identity: usize, key: &dyn Key) -> &mut Route {
        let place = self.search(Outline::of(object), identity).unwrap_or_else(|| self.trace(object, identity, key));
        &mut self.all[place].1
    }

    fn search_or_admit(&mut self, object: &JsObject, key: &dyn Key) -> Option<&mut Route> {
        let place = self.search(Outline::of(object), key.identity()).or_else(|| {
            self.strangers = (self.strangers + 1) % ADMISSION;
            (self.strangers == 0).then(|| self.trace(object, key.identity(), key))
        })?;
        Some(&mut self.all[place].1)
    }

    #[inline(always)]
    fn hinted(&mut self, object: &JsObject, identity: usize) -> Option<&mut Route> {
        let outline = Outline::of(object);
        let (known, route) = self.all.get_mut(usize::from(self.hints[hint_for((outline.shape, identity))]))?;
        (*known == identity && route.holds(outline)).then_some(route)
    }

    fn trace(&mut self, object: &JsObject, identity: usize, key: &dyn Key) -> usize {
        if self.all.len() >= MOST_ENTRIES {
            self.all.clear();
            self.places.clear();
        }
        let entry = (identity, Route::trace(object, key.to_key()));
        let place = *self.places.entry((Outline::of(object).shape, identity)).or_insert(self.all.len() as u16);
        match self.all.get_mut(usize::from(place)) {
            Some(outdated) => *outdated = entry,
            None => self.all.push(entry),
        }
        place.into()
    }
}

/// Lends `work` the way from `object` to `key`. No JavaScript may run in there.
#[inline(always)]
pub(super) fn with_route<T>(
    object: &JsObject,
    identity: usize,
    key: &dyn Key,
    work: impl FnOnce(&mut Route) -> T,
) -> T {
    ROUTES.with(
        #[inline(always)]
        |routes| {
            let routes = &mut *routes.borrow_mut();
            work(match routes.hinted(object, identity) {
                Some(route) => route,
                None => routes.search_or_trace(object, identity, key),
            })
        },
    )
}

/// Like [`with_route`], but mostly does nothing for a key that has no route yet.
#[inline(always)]
pub(super) fn with_familiar_route<T>(
    object: &JsObject,
    key: &impl Key,
    work: impl FnOnce(&mut Route) -> Option<T>,
) -> Option<T> {
    ROUTES.with(
        #[inline(always)]
        |routes| {
            let routes = &mut *routes.borrow_mut();
            work(match routes.hinted(object, key.identity()) {
                Some(route) => route,
                None => routes.search_or_admit(object, key)?,
            })
        },
    )
}

pub(super) fn forget_all() {
    ROUTES.with(|routes| routes.replace(Routes::NONE));
}
