//! The listeners of one type in their order, any of which is found and removed in constant time.

use boa_engine::{JsObject, JsValue};
use boa_gc::{Finalize, Gc, GcRefCell, Trace};
use rustc_hash::FxHashMap;

/// How a listener was added.
#[derive(Clone, Copy, Default)]
pub(super) struct Manner {
    pub captures: bool,
    pub is_once: bool,
    pub is_passive: bool,
    /// It runs even after `stopImmediatePropagation`.
    pub is_insistent: bool,
    /// It was added as to an emitter, and so is given the event's value instead of the event.
    pub is_bare: bool,
}

/// What an `onTYPE` property was last set to.
pub(super) type Handler = Gc<GcRefCell<JsValue>>;

#[derive(Trace, Finalize)]
pub(super) struct Listener {
    pub callback: JsObject,
    #[unsafe_ignore_trace]
    pub manner: Manner,
    /// Only for the listener behind an `onTYPE` property.
    pub handler: Option<Handler>,
    links: GcRefCell<Links>,
}

#[derive(Default, Trace, Finalize)]
struct Links {
    previous: Option<Gc<Listener>>,
    /// It is kept after removal, so that a dispatch that stands here can go on.
    next: Option<Gc<Listener>>,
    is_removed: bool,
}

impl Listener {
    pub fn new(callback: JsObject, manner: Manner, handler: Option<Handler>) -> Gc<Self> {
        Gc::new(Self { callback, manner, handler, links: GcRefCell::default() })
    }

    pub fn next(&self) -> Option<Gc<Self>> {
        self.links.borrow().next.clone()
    }

    pub fn is_removed(&self) -> bool {
        self.links.borrow().is_removed
    }

    /// An `onTYPE` property that holds no function keeps its place, but does not count.
    pub fn is_listening(&self) -> bool {
        self.handler.as_ref().is_none_or(|handler| handler.borrow().is_callable())
    }
}

#[derive(Trace, Finalize)]
pub(super) struct List {
    /// Orders the lists of a target by when each was begun.
    pub rank: u64,
    first: Option<Gc<Listener>>,
    last: Option<Gc<Listener>>,
    /// By callback, and by whether it captures.
    index: FxHashMap<(JsObject, bool), Gc<Listener>>,
}

impl List {
    pub fn new(rank: u64) -> Self {
        Self { rank, first: None, last: None, index: FxHashMap::default() }
    }

    pub fn len(&self) -> usize {
        self.index.len()
    }

    pub fn first(&self) -> Option<Gc<Listener>> {
        self.first.clone()
    }

    pub fn iter(&self) -> impl Iterator<Item = Gc<Listener>> + use<> {
        std::iter::successors(self.first(), |listener| listener.next())
    }

    /// Returns whether it was new.
    pub fn append(&mut self, listener: &Gc<Listener>) -> bool {
        let key = (listener.callback.clone(), listener.manner.captures);
        if self.index.contains_key(&key) {
            return false;
        }
        self.index.insert(key, listener.clone());
        let previous = self.last.replace(listener.clone());
        match &previous {
            Some(previous) => previous.links.borrow_mut().next = Some(listener.clone()),
            None => self.first = Some(listener.clone()),
        }
        listener.links.borrow_mut().previous = previous;
        true
    }

    /// Returns whether it was there.
    pub fn remove(&mut self, callback: &JsObject, captures: bool) -> bool {
        let Some(listener) = self.index.remove(&(callback.clone(), captures)) else { return false };
        let mut links = listener.links.borrow_mut();
        links.is_removed = true;
        let (previous, next) = (links.previous.take(), links.next.clone());
        match &previous {
            Some(previous) => previous.links.borrow_mut().next.clone_from(&next),
            None => self.first.clone_from(&next),
        }
        match next {
            Some(next) => next.links.borrow_mut().previous = previous,
            None => self.last = previous,
        }
        true
    }
}
