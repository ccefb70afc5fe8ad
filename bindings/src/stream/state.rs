//! What a stream remembers. The two sides of a duplex stream share one [`Life`].

use std::cell::Cell;
use std::collections::VecDeque;

use boa_engine::{JsObject, JsString, JsValue, js_string};
use boa_gc::{Finalize, GcRefCell, Trace};

use super::queue::ReadQueue;

/// One direction of a stream.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Read,
    Write,
}

impl Side {
    /// The property through which scripts see this side.
    #[inline]
    pub(super) fn key(self) -> JsString {
        match self {
            Self::Read => js_string!("_readableState"),
            Self::Write => js_string!("_writableState"),
        }
    }
}

/// When a step runs. What a hook reports before it has returned waits for a tick.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Timing {
    Now,
    NextTick,
}

impl Timing {
    pub(super) fn deferred_if(defer: bool) -> Self {
        if defer { Self::NextTick } else { Self::Now }
    }
}

/// A cell for a value that the collector must see. Reading clones, so no borrow outlives the call.
#[derive(Default, Trace, Finalize)]
pub(crate) struct Held<T: Trace + 'static = JsValue>(GcRefCell<T>);

impl<T: Trace + Default> Held<T> {
    /// A copy of the value.
    pub(crate) fn get(&self) -> T
    where
        T: Clone,
    {
        self.0.borrow().clone()
    }

    pub(super) fn set(&self, value: T) {
        *self.0.borrow_mut() = value;
    }

    pub(super) fn take(&self) -> T {
        std::mem::take(&mut *self.0.borrow_mut())
    }

    /// `change` must not run JavaScript.
    pub(super) fn update<R>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        change(&mut self.0.borrow_mut())
    }
}

impl Held {
    #[inline]
    pub(super) fn is_truthy(&self) -> bool {
        let value = self.0.borrow();
        !value.is_undefined() && (value.is_object() || value.to_boolean())
    }

    #[inline]
    pub(super) fn object(&self) -> Option<JsObject> {
        self.0.borrow().as_object()
    }

    pub(super) fn is_false(&self) -> bool {
        self.0.borrow().as_boolean() == Some(false)
    }
}

/// All the state of one stream.
#[derive(Default, Trace, Finalize)]
pub(crate) struct StreamState {
    pub(crate) life: Life,
    pub(crate) reader: Reader,
    pub(crate) writer: Writer,
    pub(super) chart: super::probe::Chart,
}

/// Construction, failure and closing.
#[derive(Default, Trace, Finalize)]
pub(crate) struct Life {
    /// False while `_construct` is at work.
    pub(crate) constructed: Cell<bool>,
    pub(crate) destroyed: Cell<bool>,
    /// `_destroy` has called back.
    pub(crate) closed: Cell<bool>,
    pub(crate) close_emitted: Cell<bool>,
    pub(crate) error_emitted: Cell<bool>,
    pub(crate) emit_close: Cell<bool>,
    pub(crate) auto_destroy: Cell<bool>,
    /// The first error.
    pub(crate) error: Held,
    /// The error and callback of a `destroy` that waits for `_construct`.
    pub(super) postponed_destroy: Held<Option<(JsValue, Option<JsObject>)>>,
}

impl Life {
    pub(super) fn has_failed(&self) -> bool {
        self.error.is_truthy()
    }

    /// Neither destroyed nor failed.
    pub(crate) fn is_sound(&self) -> bool {
        !self.destroyed.get() && !self.has_failed()
    }

    pub(super) fn record(&self, error: &JsValue) {
        if error.to_boolean() && !self.has_failed() {
            self.error.set(error.clone());
        }
    }
}

/// What the two sides have in common: a measured amount of waiting data.
#[derive(Default, Trace, Finalize)]
pub(crate) struct Gauge {
    /// The stream has this side.
    pub(crate) present: Cell<bool>,
    /// `false` once the `readable` or `writable` option or property has switched this side off.
    pub(crate) enabled: Held,
    pub(crate) object_mode: Cell<bool>,
    pub(crate) high_water_mark: Cell<usize>,
    /// In bytes, characters or objects.
    pub(crate) length: Cell<usize>,
    /// `_read`, `_write` or `_final` has not returned yet.
    pub(crate) in_hook: Cell<bool>,
    pub(super) default_encoding: Held,
}

impl Gauge {
    /// Whether more data is welcome. An empty side always takes some, even with a mark of zero.
    pub(crate) fn has_room(&self) -> bool {
        self.length.get() < self.high_water_mark.get() || self.is_empty()
    }

    /// Whether no data waits.
    pub(crate) fn is_empty(&self) -> bool {
        self.length.get() == 0
    }

    pub(super) fn is_in_use(&self) -> bool {
        self.present.get() && !self.enabled.is_false()
    }

    pub(super) fn add(&self, size: usize) {
        self.length.set(self.length.get().saturating_add(size));
    }

    pub(super) fn subtract(&self, size: usize) {
        self.length.set(self.length.get().saturating_sub(size));
    }
}

/// The readable side.
#[derive(Default, Trace, Finalize)]
pub(crate) struct Reader {
    pub(crate) gauge: Gauge,
    pub(super) queue: ReadQueue,
    /// `None` until something consumes or pauses the stream.
    pub(crate) flowing: Cell<Option<bool>>,
    /// Whether `pause` or `resume` was called last.
    pub(crate) paused: Cell<Option<bool>>,
    /// The source has pushed `null`.
    pub(crate) ended: Cell<bool>,
    /// It did so with nobody to tell, so a later `readable` listener is told.
    pub(super) end_unannounced: Cell<bool>,
    pub(crate) end_emitted: Cell<bool>,
    /// `_read` was called and nothing was pushed since.
    pub(crate) reading: Cell<bool>,
    /// A tick that fills the queue is on its way.
    pub(crate) reading_more: Cell<bool>,
    pub(crate) resume_scheduled: Cell<bool>,
    /// The consumer came away short, so the next data is announced.
    pub(crate) need_readable: Cell<bool>,
    /// A `readable` event is on its way.
    pub(crate) emitted_readable: Cell<bool>,
    pub(crate) readable_listening: Cell<bool>,
    pub(crate) data_listening: Cell<bool>,
    pub(crate) data_emitted: Cell<bool>,
    pub(super) decoder: Held,
    pub(super) encoding: Held,
    /// The array of destinations, made on first use.
    pub(super) pipes: Held,
    /// The destination whose `drain` is awaited, or with several pipes a `Set` of them.
    pub(super) awaited: Held,
    pub(super) awaits_many: Cell<bool>,
    /// The write callback that a transform holds back until its output is read.
    pub(super) parked_write: Held<Option<JsObject>>,
    /// The latest callback given to `_transform`, after the write callback and the length that it was made for.
    pub(super) transform_callback: Held<Option<((JsObject, usize), JsValue)>>,
}

/// A write that `_write` has not seen yet.
#[derive(Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct Write {
    pub(super) chunk: JsValue,
    pub(super) encoding: JsValue,
    pub(super) callback: Option<JsObject>,
    pub(super) size: usize,
}

/// Finished writes with the same callback, which share one tick.
#[derive(Trace, Finalize)]
pub(super) struct Receipts {
    pub(super) callback: JsObject,
    pub(super) count: Cell<usize>,
}

/// The writable side.
#[derive(Default, Trace, Finalize)]
pub(crate) struct Writer {
    pub(crate) gauge: Gauge,
    pub(super) backlog: Held<VecDeque<Write>>,
    pub(crate) decode_strings: Cell<bool>,
    pub(crate) corked: Cell<usize>,
    pub(crate) need_drain: Cell<bool>,
    /// `_write` or `_writev` has not called back yet.
    pub(crate) writing: Cell<bool>,
    /// The size and callback of that write.
    pub(super) active_size: Cell<usize>,
    pub(super) active_callback: Held<Option<JsObject>>,
    /// The backlog is being handed over, further up the stack.
    pub(super) flushing: Cell<bool>,
    /// Writes and closing steps that have not been acknowledged. `finish` waits for zero.
    pub(super) outstanding: Cell<usize>,
    /// A tick that acknowledges writes is on its way.
    pub(super) acknowledging: Cell<bool>,
    pub(super) receipts: Held<Option<boa_gc::Gc<Receipts>>>,
    /// `end` was called.
    pub(crate) ending: Cell<bool>,
    /// `end` has returned.
    pub(crate) ended: Cell<bool>,
    pub(crate) final_called: Cell<bool>,
    pub(crate) prefinished: Cell<bool>,
    pub(crate) finished: Cell<bool>,
    pub(super) end_callbacks: Held<Vec<JsObject>>,
    /// The function that `_write` calls back, made on first use.
    pub(super) on_written: Held,
}

impl Writer {
    pub(super) fn backlog_len(&self) -> usize {
        self.backlog.update(|backlog| backlog.len())
    }

    pub(super) fn owe(&self) {
        self.outstanding.set(self.outstanding.get().saturating_add(1));
    }

    pub(super) fn settle(&self) {
        self.outstanding.set(self.outstanding.get().saturating_sub(1));
    }
}
