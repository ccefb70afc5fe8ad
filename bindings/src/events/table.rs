//! The `_events` object, which maps each event to one listener or an array of them.

use std::ops::Range;

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsResult, JsValue, js_string};
use minode_engine::{Key, Properties};
use smallvec::{SmallVec, smallvec};

/// A copy of an event's listeners, which listeners cannot change by adding or removing others.
pub(super) type Snapshot = SmallVec<[JsValue; 4]>;

/// What the table holds for one event.
pub(super) enum Entry {
    Empty,
    One(JsObject),
    Many(JsObject),
}

impl Entry {
    pub(super) fn is_empty(&self) -> bool {
        matches!(self, Self::Empty)
    }

    pub(super) fn len(&self, context: &mut Context) -> JsResult<usize> {
        Ok(match self {
            Self::Empty => 0,
            Self::One(_) => 1,
            Self::Many(array) => array.read(js_string!("length"), context)?.to_u32(context)? as usize,
        })
    }

    /// The listener at `index`, which is below the length or zero.
    pub(super) fn at(&self, index: usize, context: &mut Context) -> JsResult<JsValue> {
        match self {
            Self::Empty => Ok(JsValue::undefined()),
            Self::One(listener) => Ok(listener.clone().into()),
            Self::Many(array) => array.element(index as u32, context),
        }
    }

    pub(super) fn snapshot(&self, context: &mut Context) -> JsResult<Snapshot> {
        match self {
            Self::Empty => Ok(Snapshot::new()),
            Self::One(listener) => Ok(smallvec![listener.clone().into()]),
            Self::Many(array) => (0..self.len(context)?).map(|index| array.element(index as u32, context)).collect(),
        }
    }
}

/// The listeners of `emitter` for `event`.
#[inline]
pub(super) fn entry(emitter: &JsObject, event: &PropertyKey, context: &mut Context) -> JsResult<Entry> {
    Table::of(emitter, context)?.map_or(Ok(Entry::Empty), |table| table.get(event, context))
}

/// An emitter's table. Its methods keep `_eventsCount` true.
pub(super) struct Table<'a> {
    emitter: &'a JsObject,
    events: JsObject,
}

impl<'a> Table<'a> {
    /// Absent when the constructor never ran and nothing has listened yet.
    #[inline]
    pub(super) fn of(emitter: &'a JsObject, context: &mut Context) -> JsResult<Option<Self>> {
        Ok(emitter.read(js_string!("_events"), context)?.into_object().map(|events| Self { emitter, events }))
    }

    pub(super) fn of_or_new(emitter: &'a JsObject, context: &mut Context) -> JsResult<Self> {
        Self::of(emitter, context)?.map_or_else(|| Self::install(emitter, context), Ok)
    }

    /// An inherited table does not count: `Child.prototype = new EventEmitter()` must not share listeners.
    pub(super) fn is_owned_by(emitter: &JsObject, context: &mut Context) -> JsResult<bool> {
        Ok(emitter.owns(js_string!("_events"), context)? && Table::of(emitter, context)?.is_some())
    }

    /// Gives `emitter` an empty table.
    pub(super) fn install(emitter: &'a JsObject, context: &mut Context) -> JsResult<Self> {
        let events = JsObject::new(context.root_shape(), None, OrdinaryObject).upcast();
        emitter.define(js_string!("_events"), events.clone(), context)?;
        emitter.define(js_string!("_eventsCount"), 0, context)?;
        Ok(Self { emitter, events })
    }

    #[inline]
    pub(super) fn get(&self, event: impl Key, context: &mut Context) -> JsResult<Entry> {
        Ok(match self.events.read(event, context)?.into_object() {
            None => Entry::Empty,
            Some(listener) if listener.is_callable() => Entry::One(listener),
            Some(array) => Entry::Many(array),
        })
    }

    pub(super) fn names(&self, context: &mut Context) -> JsResult<Vec<PropertyKey>> {
        self.events.own_property_keys(context)
    }

    /// Adds the first listener of `event`.
    pub(super) fn open(&self, event: &PropertyKey, listener: &JsValue, context: &mut Context) -> JsResult<()> {
        self.events.define(event, listener.clone(), context)?;
        self.count(1, context)
    }

    /// Puts `listener`, if any, in the place of `range` among the listeners of an event that has some.
    pub(super) fn splice(
        &self,
        event: &PropertyKey,
        entry: &Entry,
        range: Range<usize>,
        listener: Option<&JsValue>,
        context: &mut Context,
    ) -> JsResult<()> {
        let added = listener.map(std::slice::from_ref).unwrap_or_default();
        if let Entry::Many(array) = entry
            && entry.len(context)? + added.len() > range.len() + 1
            && array.splice(range.clone(), added)
        {
            return Ok(());
        }
        let mut listeners = entry.snapshot(context)?.into_vec();
        listeners.splice(range, added.iter().cloned());
        match listeners.as_slice() {
            [] => self.close(event, context),
            [only] => self.events.define(event, only.clone(), context),
            _ => self.events.define(event, JsArray::from_iter(listeners, context), context),
        }
    }

    /// Forgets an event that has listeners.
    pub(super) fn close(&self, event: &PropertyKey, context: &mut Context) -> JsResult<()> {
        self.events.remove(event, context)?;
        self.count(-1, context)
    }

    fn count(&self, change: i32, context: &mut Context) -> JsResult<()> {
        let count = self.emitter.read(js_string!("_eventsCount"), context)?.to_i32(context)?;
        self.emitter.assign(js_string!("_eventsCount"), count.saturating_add(change), context)
    }
}
